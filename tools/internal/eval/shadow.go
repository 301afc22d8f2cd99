package eval

import (
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A concolic run is an ordinary run in which some integers and Booleans carry a
// term that says how they follow from the input. Shapes stay concrete: a list
// has a known length, and its elements may be shadows. Whenever control depends
// on a shadow the run records the condition, and a solver can then be asked for
// an input that agrees up to some decision and takes the other way.
//
// Terms are IR over Const, Load, Not, And, Eq and the operations on integers.
// Where a term would be too deep, or passes through a native function, the value
// goes on without one. The trace is then incomplete, which costs a wasted
// question and nothing else, since every answer is run again.

// maxTermDepth bounds the terms of values that loops accumulate.
const maxTermDepth = 96

// Shadow stands for an Int or a Bool anywhere in the Input of a run with a Trace.
type Shadow struct {
	Value ir.Value
	Term  *ir.Node
	depth int
}

// Decision is a condition on the input that a run depended on.
type Decision struct {
	Term  *ir.Node
	Holds bool
	Site  *ir.Node // the code that asked
}

// Trace collects the first Limit decisions of a run.
type Trace struct {
	Limit     int
	Decisions []Decision

	lengths map[*ir.Value]*Shadow // by the start of a sequence's storage
}

// WithLength returns a copy of s whose Len is the value of term, so that the run
// also records what depends on that. A sequence made from it has no such term.
func (t *Trace) WithLength(s ir.Seq, term *ir.Node) ir.Seq {
	if t.lengths == nil {
		t.lengths = map[*ir.Value]*Shadow{}
	}
	storage := make(ir.Seq, len(s)+1)
	t.lengths[&storage[0]] = &Shadow{Value: small(int64(len(s))), Term: term}
	return storage[:copy(storage, s)]
}

func (m *machine) length(s ir.Seq) ir.Value {
	n := small(int64(len(s)))
	if m.Trace != nil && cap(s) > 0 {
		if shadow := m.Trace.lengths[&s[:1][0]]; shadow != nil && ir.Identical(shadow.Value, n) {
			return shadow
		}
	}
	return n
}

func concrete(v ir.Value) ir.Value {
	if s, ok := v.(*Shadow); ok {
		return s.Value
	}
	return v
}

// plain returns v without shadows at any depth.
func (m *machine) plain(v ir.Value) ir.Value {
	if m.Trace == nil {
		return v
	}
	switch v := v.(type) {
	case ir.Seq:
		m.spend(len(v) / 4)
		out := make(ir.Seq, len(v))
		for i, e := range v {
			out[i] = m.plain(e)
		}
		return out
	case ir.Map:
		return ir.Map{Keys: m.plain(v.Keys).(ir.Seq), Values: m.plain(v.Values).(ir.Seq)}
	case ir.Variant:
		return ir.Variant{Type: v.Type, Value: m.plain(v.Value)}
	}
	return concrete(v)
}

func scalarType(v ir.Value) *ir.Type {
	if _, ok := v.(bool); ok {
		return ir.Bool
	}
	return ir.Int
}

// derive returns result, the value of op(operands), with its term if it has one.
func (m *machine) derive(op ir.Op, result ir.Value, operands ...ir.Value) ir.Value {
	depth := 0
	for _, v := range operands {
		if s, ok := v.(*Shadow); ok {
			depth = max(depth, s.depth+1)
		}
	}
	if depth == 0 || depth > maxTermDepth || len(m.Trace.Decisions) >= m.Trace.Limit {
		return result
	}
	m.spend(4)
	term := &ir.Node{Op: op, Type: scalarType(result), Args: make([]*ir.Node, len(operands))}
	for i, v := range operands {
		if s, ok := v.(*Shadow); ok {
			term.Args[i] = s.Term
		} else {
			term.Args[i] = ir.NewConst(scalarType(v), v)
		}
	}
	return &Shadow{Value: result, Term: term, depth: depth}
}

// decide returns the truth of v, on which the code at site depends.
func (m *machine) decide(v ir.Value, site *ir.Node) bool {
	if holds, ok := v.(bool); ok {
		return holds
	}
	s := v.(*Shadow)
	holds := s.Value.(bool)
	if t := m.Trace; len(t.Decisions) < t.Limit {
		t.Decisions = append(t.Decisions, Decision{s.Term, holds, site})
	}
	return holds
}

// pin returns the integer v, on whose exact value the code at site depends.
func (m *machine) pin(v ir.Value, site *ir.Node) *big.Int {
	if s, ok := v.(*Shadow); ok {
		m.decide(m.equal(s, s.Value), site)
	}
	return concrete(v).(*big.Int)
}

func (m *machine) not(v ir.Value) ir.Value {
	if holds, ok := v.(bool); ok {
		return !holds
	}
	return m.derive(ir.Not, !concrete(v).(bool), v)
}

// both is a conjunction that decides nothing.
func (m *machine) both(a, b ir.Value) ir.Value {
	switch {
	case a == true || b == false:
		return b
	case b == true || a == false:
		return a
	}
	return m.derive(ir.And, concrete(a).(bool) && concrete(b).(bool), a, b)
}
