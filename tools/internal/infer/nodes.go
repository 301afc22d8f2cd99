package infer

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// This file builds and compares the expressions that candidates are made of.

func number(n *ir.Node) (int64, bool) {
	if v, ok := n.Value.(*big.Int); ok && n.Op == ir.Const && n.Type == ir.Int && v.BitLen() < 31 {
		return v.Int64(), true
	}
	return 0, false
}

func isNumber(n *ir.Node, value int64) bool {
	v, ok := number(n)
	return ok && v == value
}

func add(a, b *ir.Node) *ir.Node {
	x, xok := number(a)
	y, yok := number(b)
	switch {
	case xok && yok:
		return ir.NewInt(x + y)
	case xok && x == 0:
		return b
	case yok && y == 0:
		return a
	case yok && y < 0:
		return sub(a, ir.NewInt(-y))
	}
	return ir.New(ir.Add, ir.Int, a, b)
}

func sub(a, b *ir.Node) *ir.Node {
	if y, ok := number(b); ok && (y <= 0 || a.Op == ir.Const) {
		return add(a, ir.NewInt(-y))
	}
	return ir.New(ir.Sub, ir.Int, a, b)
}

func mul(a, b *ir.Node) *ir.Node {
	if isNumber(a, 1) {
		return b
	}
	return ir.New(ir.Mul, ir.Int, a, b)
}

func abs(a *ir.Node) *ir.Node {
	return ir.New(ir.Cond, ir.Int, lt(a, ir.NewInt(0)), ir.New(ir.Sub, ir.Int, ir.NewInt(0), a), a)
}

func length(a *ir.Node) *ir.Node { return ir.New(ir.Len, ir.Int, a) }
func lt(a, b *ir.Node) *ir.Node  { return ir.New(ir.Lt, ir.Bool, a, b) }
func le(a, b *ir.Node) *ir.Node  { return ir.New(ir.Le, ir.Bool, a, b) }
func eq(a, b *ir.Node) *ir.Node  { return ir.New(ir.Eq, ir.Bool, a, b) }

func not(a *ir.Node) *ir.Node {
	switch a.Op {
	case ir.Not:
		return a.Args[0]
	case ir.Exists:
		return ir.NewBinder(ir.Forall, ir.Bool, a.Var, a.Args[0], a.Args[1], not(a.Args[2]))
	}
	return ir.New(ir.Not, ir.Bool, a)
}

// and and or treat nil as the test that always holds, and never holds.
func and(a, b *ir.Node) *ir.Node { return junction(ir.And, a, b) }
func or(a, b *ir.Node) *ir.Node  { return junction(ir.Or, a, b) }

func junction(op ir.Op, a, b *ir.Node) *ir.Node {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	return ir.New(op, ir.Bool, a, b)
}

func implies(a, b *ir.Node) *ir.Node {
	if a == nil {
		return b
	}
	return or(not(a), b)
}

// forall returns body(j) for lo <= j < hi.
func forall(lo, hi *ir.Node, body func(j *ir.Node) *ir.Node) *ir.Node {
	j := &ir.Var{Type: ir.Int}
	return ir.NewBinder(ir.Forall, ir.Bool, j, lo, hi, body(j.Load()))
}

func index(s, i *ir.Node) *ir.Node { return ir.New(ir.Index, s.Type.Elem(), s, i) }

// each returns body(x) for every element x of the sequence s.
func each(s *ir.Node, body func(x *ir.Node) *ir.Node) *ir.Node {
	return forall(ir.NewInt(0), length(s), func(j *ir.Node) *ir.Node { return body(ir.New(ir.Item, s.Type.Elem(), s, j)) })
}

func conjuncts(n *ir.Node) []*ir.Node {
	if n.Op == ir.And {
		return slices.Concat(conjuncts(n.Args[0]), conjuncts(n.Args[1]))
	}
	return []*ir.Node{n}
}

// key is the same for expressions that differ only in the variables that they bind.
func key(n *ir.Node) string {
	var out strings.Builder
	bound := map[*ir.Var]int{}
	n.Walk(func(m *ir.Node) bool {
		if m.Var != nil && m.Op != ir.Load && m.Op != ir.Old && bound[m.Var] == 0 {
			bound[m.Var] = len(bound) + 1
		}
		op := m.Op
		if op == ir.Item {
			op = ir.Index
		}
		out.Write([]byte{byte(op), byte(len(m.Args)), byte(m.N), byte(bound[m.Var])})
		switch {
		case m.Var != nil && bound[m.Var] == 0:
			fmt.Fprintf(&out, "%p", m.Var)
		case m.Op == ir.Const:
			fmt.Fprint(&out, m.Type.Key(), m.Value)
		case m.Op == ir.Call:
			out.WriteString(m.Func.ID)
		case m.Op == ir.Is:
			out.WriteString(m.Of.Key())
		case m.Op == ir.Cast || m.Op == ir.Native:
			out.WriteString(m.Type.Key() + m.Name)
		}
		return true
	})
	return out.String()
}

func equal(a, b *ir.Node) bool {
	return a == b || a.Type == b.Type && len(a.Args) == len(b.Args) && a.Op == b.Op && key(a) == key(b)
}

func distinct(nodes []*ir.Node) []*ir.Node {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool {
		k := key(n)
		again := seen[k]
		seen[k] = true
		return again
	})
}

// reads reports whether a variable that is free in n satisfies pred.
func reads(n *ir.Node, pred func(*ir.Var) bool) bool {
	var own []*ir.Var
	return n.Any(func(m *ir.Node) bool {
		if m.Var != nil && m.Op != ir.Load && m.Op != ir.Old {
			own = append(own, m.Var)
		}
		return m.Op == ir.Load && !slices.Contains(own, m.Var) && pred(m.Var)
	})
}

func mentions(n *ir.Node, v *ir.Var) bool { return reads(n, func(w *ir.Var) bool { return w == v }) }

// effectFree reports whether n can stand in a clause.
func effectFree(n *ir.Node) bool {
	return !n.Any(func(m *ir.Node) bool {
		switch m.Op {
		case ir.Call:
			return !m.Func.Pure() || m.Func.Varies
		case ir.Block, ir.Raise, ir.Stuck, ir.Exhausted:
			return false
		case ir.Assign:
			return true
		}
		return m.Op > ir.Block || m.Op == ir.Raised
	})
}

// replace returns n with to in place of each part that equals from.
func replace(n, from, to *ir.Node) *ir.Node {
	return n.Rewrite(func(m *ir.Node) *ir.Node {
		if equal(m, from) {
			return to
		}
		return nil
	})
}

func size(n *ir.Node) (count int) {
	n.Walk(func(*ir.Node) bool {
		count++
		return count < 1000
	})
	return count
}

func isParam(f *ir.Func, v *ir.Var) bool {
	return slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return p.Var == v })
}

func inScope(loop *ir.Loop, v *ir.Var) bool {
	return v == loop.Counter || slices.ContainsFunc(loop.Scope, func(b ir.Binding) bool { return b.Expr.Root() == v })
}
