package eval

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/native"
)

// eval returns the value of n, which means nothing if the machine's signal is set.
func (fr *Frame) eval(n *ir.Node) ir.Value {
	m := fr.m
	m.spend(1)
	switch n.Op {
	case ir.Const:
		return n.Value
	case ir.Load:
		return fr.cell(n).read()
	case ir.Old:
		return fr.old(n)
	case ir.Raised:
		return fr.raised != nil && (len(n.Classes) == 0 || fr.raised.Class.Extends(n.Classes...))
	case ir.Same:
		return fr.cell(n.Args[0]) == fr.cell(n.Args[1])
	case ir.Add, ir.Sub, ir.Mul, ir.FloorDiv, ir.Mod, ir.Lt, ir.Le:
		if a, b, ok := fr.pair(n.Args[0], n.Args[1]); ok {
			return m.arithmetic(n, a, b)
		}
	case ir.And, ir.Or:
		if holds, ok := fr.test(n.Args[0]); ok && holds == (n.Op == ir.And) {
			return fr.eval(n.Args[1])
		}
		return n.Op == ir.Or
	case ir.Cond:
		if holds, ok := fr.test(n.Args[0]); holds {
			return typed(n, fr.eval(n.Args[1]))
		} else if ok {
			return typed(n, fr.eval(n.Args[2]))
		}
	case ir.Block:
		var v ir.Value
		for _, a := range n.Args {
			if v = fr.eval(a); m.signal != normal {
				break
			}
		}
		return typed(n, v)
	case ir.Assign:
		if v := fr.eval(n.Args[0]); m.signal == normal {
			fr.assign(n.Var, v)
		}
	case ir.Update:
		fr.update(n)
	case ir.Call:
		return fr.call(n)
	case ir.Len, ir.Index, ir.Item, ir.Contains, ir.Has, ir.Lookup:
		return fr.inspect(n)
	case ir.Forall, ir.Exists, ir.Build:
		return fr.binder(n)
	case ir.While, ir.For:
		fr.loop(n)
	case ir.Break:
		m.signal, m.loops = breaking, n.N
	case ir.Continue:
		m.signal = continuing
	case ir.Return:
		if v := fr.eval(n.Args[0]); m.signal == normal {
			m.signal, m.result = returning, v
		}
	case ir.Raise:
		m.raise(n)
	case ir.Exhausted:
		m.signal, m.thrown = raising, thrown{ir.Exception{Class: n.Classes[0]}, n}
	case ir.Reraise:
		m.signal, m.thrown = raising, m.caught
	case ir.Try:
		return typed(n, fr.try(n))
	case ir.Finally:
		return typed(n, fr.finally(n))
	case ir.Stuck:
		reason, _ := n.Value.(string)
		panic(Outcome{Kind: Stuck, Node: n, Reason: reason})
	case ir.Ghost:
	default:
		return fr.strict(n)
	}
	return nil
}

// typed drops the value of a statement.
func typed(n *ir.Node, v ir.Value) ir.Value {
	if n.Type == ir.None {
		return nil
	}
	return v
}

// raise throws the exception of the operation n.
func (m *machine) raise(n *ir.Node) {
	e, ok := n.Throws()
	if !ok {
		giveUp("internal error: " + n.Op.String() + " is out of range")
	}
	m.signal, m.thrown = raising, thrown{e, n}
}

func (fr *Frame) test(n *ir.Node) (holds, ok bool) {
	v := fr.eval(n)
	if fr.m.signal != normal {
		return false, false
	}
	return fr.m.decide(v, n), true
}

func (fr *Frame) pair(x, y *ir.Node) (a, b ir.Value, ok bool) {
	if a = fr.eval(x); fr.m.signal == normal {
		b = fr.eval(y)
	}
	return a, b, fr.m.signal == normal
}

// strict evaluates an operation that needs all its operands.
func (fr *Frame) strict(n *ir.Node) ir.Value {
	m := fr.m
	if n.Op == ir.MakeSeq || n.Op == ir.MakeProduct || n.Op == ir.Native {
		args := make(ir.Seq, len(n.Args))
		if !fr.operands(n, args) || n.Op != ir.Native {
			return args
		}
		return m.native(n, args)
	}
	var args [3]ir.Value
	if !fr.operands(n, args[:]) {
		return nil
	}
	return m.apply(n, args[0], args[1], args[2])
}

func (fr *Frame) operands(n *ir.Node, values []ir.Value) bool {
	for i, a := range n.Args {
		if values[i] = fr.eval(a); fr.m.signal != normal {
			return false
		}
	}
	return true
}

func (m *machine) native(n *ir.Node, args ir.Seq) ir.Value {
	v, err := native.Apply(m.Python, n.Name, m.plain(args).(ir.Seq))
	if err != nil {
		giveUp(n.Name + ": " + err.Error())
	}
	for _, x := range append(args, v) {
		switch x := x.(type) {
		case ir.Seq:
			m.allocate(len(x))
		case *big.Int:
			m.fit(x)
		}
	}
	m.spend(8)
	return v
}

// inspect evaluates an operation that keeps no reference to its container.
func (fr *Frame) inspect(n *ir.Node) ir.Value {
	m := fr.m
	var temporary cell
	c := &temporary
	if a := n.Args[0]; a.Op == ir.Load {
		c = fr.cell(a)
	} else if c.value = fr.eval(a); m.signal != normal {
		return nil
	}
	whole := c.value
	if n.Op == ir.Len {
		return m.length(elements(whole))
	}
	c.borrowed++
	key := fr.eval(n.Args[1])
	if c.borrowed--; m.signal != normal {
		return nil
	}
	switch n.Op {
	case ir.Contains, ir.Has:
		return m.contains(elements(whole), key)
	case ir.Lookup:
		if i := m.search(n, elements(whole), key); i >= 0 {
			return whole.(ir.Map).Values[i]
		}
		m.raise(n)
	default:
		if i := m.index(n, whole.(ir.Seq), key); i >= 0 {
			return whole.(ir.Seq)[i]
		}
	}
	return nil
}

func (fr *Frame) binder(n *ir.Node) ir.Value {
	m := fr.m
	i, end, ok := fr.pair(n.Args[0], n.Args[1])
	if !ok {
		return nil
	}
	// A hook may evaluate a clause that shares its bound variable with running code.
	if c := fr.find(n.Var); c != nil {
		defer fr.assign(n.Var, c.value)
	}
	built := ir.Seq{}
	for ; m.decide(m.integers(ir.Lt, i, end), n); i = m.integers(ir.Add, i, small(1)) {
		fr.assign(n.Var, i)
		switch v := fr.eval(n.Args[2]); {
		case m.signal != normal:
			return nil
		case n.Op == ir.Build:
			if built = append(built, v); len(built) > m.Size {
				m.allocate(len(built))
			}
		case m.decide(v, n.Args[2]) == (n.Op == ir.Exists):
			return n.Op == ir.Exists
		}
	}
	if n.Op == ir.Build {
		return slices.Clip(built)
	}
	return n.Op == ir.Forall
}

func (fr *Frame) loop(n *ir.Node) {
	m := fr.m
	var count ir.Value
	if n.Op == ir.For {
		if count = fr.eval(n.Args[0]); m.signal != normal {
			return
		}
	}
	for i := int64(0); ; i++ {
		counter := small(i)
		fr.assign(n.Loop.Counter, counter)
		if m.AtLoop != nil && !m.inClause {
			m.AtLoop(fr, n)
		}
		var more, ok bool
		if n.Op == ir.For {
			more = m.decide(m.integers(ir.Lt, counter, count), n)
		} else if more, ok = fr.test(n.Args[0]); !ok {
			return
		}
		if !more {
			fr.eval(n.Args[2])
			return
		}
		switch fr.eval(n.Args[1]); m.signal {
		case normal, continuing:
			m.signal = normal
		case breaking:
			if m.loops--; m.loops < 0 {
				m.signal = normal
			}
			return
		default:
			return
		}
	}
}

func (fr *Frame) try(n *ir.Node) ir.Value {
	m := fr.m
	if fr.eval(n.Args[0]); m.signal == normal {
		return fr.eval(n.Args[1])
	}
	for _, h := range n.Args[2:] {
		if m.signal == raising && m.thrown.Class.Extends(h.Classes...) {
			outer := m.caught
			m.signal, m.caught = normal, m.thrown
			v := fr.eval(h.Args[0])
			m.caught = outer
			return v
		}
	}
	return nil
}

func (fr *Frame) finally(n *ir.Node) ir.Value {
	m := fr.m
	v := fr.eval(n.Args[0])
	ended, loops, result, exception := m.signal, m.loops, m.result, m.thrown
	m.signal = normal
	if fr.eval(n.Args[1]); m.signal == normal {
		m.signal, m.loops, m.result, m.thrown = ended, loops, result, exception
	}
	return v
}
