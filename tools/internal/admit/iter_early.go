package admit

// Evaluation ahead of the point where Python would do it, and when that is exact.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// settled returns it with its elements computed beforehand, so that at can be used freely.
func (l *lowerer) settled(it *iteration) *iteration {
	if !it.lazy {
		return it
	}
	rest := *it
	rest.setup = nil
	return l.precomputed(&iteration{setup: it.setup, walks: it.walks, frozen: it.frozen}, l.elements(&rest))
}

// precomputed makes it walk list, whose elements Python would compute one at a time.
func (l *lowerer) precomputed(it *iteration, list *ir.Node) *iteration {
	it.frozen = slices.Concat(it.frozen, freeVariables(list))
	return it.over(l.hold(it, l.early(list)))
}

// freeVariables returns the variables that n reads and does not bind.
func freeVariables(n *ir.Node) []*ir.Var {
	bound := n.Modified()
	var free []*ir.Var
	n.Walk(func(m *ir.Node) bool {
		switch {
		case m.Op == ir.Forall || m.Op == ir.Exists || m.Op == ir.Build:
			bound = append(bound, m.Var)
		case m.Op == ir.Load && !slices.Contains(bound, m.Var) && !slices.Contains(free, m.Var):
			free = append(free, m.Var)
		}
		return true
	})
	return free
}

// early returns n for evaluation sooner than Python would evaluate it, if it
// would at all. That is exact as long as n has no effect and does not raise. So
// an effect is refused, and an exception is outside the model.
func (l *lowerer) early(n *ir.Node) *ir.Node {
	if !l.readsOnly(n) {
		panic(l.refusal("unsupported-evaluation-order", "write the loop out", "a side effect here would happen in between the steps of an iterator"))
	}
	if quiet(n) {
		return n
	}
	stuck := ir.NewStuck("lazy-evaluation", "this may raise part of the way through an iterator")
	if n.Type == ir.Never {
		return stuck
	}
	v := temp(n.Type)
	handler := &ir.Node{Op: ir.Handler, Type: ir.Never, Args: []*ir.Node{stuck}, Classes: []*ir.Class{ir.Builtin("BaseException")}}
	return ir.NewBlock(ir.New(ir.Try, ir.None, v.Assign(n), ir.NewNone(), handler), v.Load())
}

// interleaved returns result, which works on all of list, the elements of e,
// where Python works on each as it comes. If both can raise, the order shows.
func (l *lowerer) interleaved(e syntax.Expr, list, result *ir.Node) *ir.Node {
	if l.isLazy(e) && !quiet(list) && !quiet(result) {
		return l.early(result)
	}
	return result
}

// quiet reports whether the form of n shows that it cannot raise, nor leave the model.
func quiet(n *ir.Node) bool {
	return !n.Any(func(m *ir.Node) bool {
		switch m.Op {
		case ir.Call:
			f := m.Func
			asks := slices.ContainsFunc(f.Ensures, (*ir.Clause).AsksRaised)
			partial := slices.ContainsFunc(f.Requires, func(c *ir.Clause) bool { return !isBool(c.Expr, true) })
			return f.Origin != ir.Prelude || asks || partial || len(f.Ensures) == 0 && (f.Body == nil || slices.Contains(f.Callees(), f) || !quiet(f.Body))
		case ir.FloorDiv, ir.Mod:
			return literalInt(m.Args[1]) == nil || isLiteral(m.Args[1], 0)
		case ir.Lookup:
			key := m.Args[1] // a dict has its own keys
			return key.Op != ir.Item || key.Args[0].Op != ir.Keys || key.Args[0].Args[0] != m.Args[0]
		}
		_, throws := m.Throws()
		return throws || m.Op == ir.Reraise || m.Op == ir.Exhausted || m.Op == ir.Stuck
	})
}
