package infer

import (
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// This file reads code as expressions. It is rough on purpose: a mistake only
// makes a candidate that is then dropped.

// unknown stands for a value that no expression describes.
var unknown = &ir.Var{Name: "?", Type: ir.Int}

func unknownOf(t *ir.Type) *ir.Node { return &ir.Node{Op: ir.Load, Type: t, Var: unknown} }

// bindings give assigned variables as expressions. A nil one has some other value.
type bindings map[*ir.Var]*ir.Node

const maxExpression = 120

// expand replaces the chosen variables of e by their expressions.
func (b bindings) expand(e *ir.Node, chosen func(*ir.Var) bool) *ir.Node {
	return e.Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.Load && chosen(n.Var) {
			return b[n.Var]
		}
		return nil
	})
}

func everything(*ir.Var) bool { return true }

// assign records v = value, where the expressions speak of current values.
func (b bindings) assign(v *ir.Var, value *ir.Node) {
	earlier := bindings{v: b[v]}
	if value != nil {
		value = simplify(b.expand(value, func(w *ir.Var) bool { return w.Name == "" }))
	}
	b[v] = value
	for w, e := range b {
		if e != nil && mentions(e, v) {
			b[w] = earlier.expand(e, everything)
		}
		if e = b[w]; e != nil && (earlier[v] == nil && mentions(e, v) || w == v && (!effectFree(e) || e.Has(ir.Shuffle) || size(e) > maxExpression)) {
			b[w] = nil
		}
	}
}

// until runs n up to target, and reports whether that is inside it.
func (b bindings) until(n, target *ir.Node) bool {
	switch inside := n.Any(func(m *ir.Node) bool { return m == target }); {
	case n == target:
		return true
	case n.Op == ir.Block || inside && n.Loop == nil:
		for _, a := range n.Args {
			if (n.Op != ir.Cond || a.Any(func(m *ir.Node) bool { return m == target })) && b.until(a, target) {
				return true
			}
		}
		return false
	case n.Op == ir.Assign && !n.Args[0].Has(ir.For, ir.While):
		b.assign(n.Var, n.Args[0])
		return false
	case n.Op == ir.Update && n.Args[0].Op == ir.Load:
		b.assign(n.Args[0].Var, n.Args[1])
		return false
	default:
		for _, v := range n.Modified() {
			b.assign(v, nil)
		}
		return inside && (b.until(n.Args[1], target) || b.until(n.Args[2], target))
	}
}

// simplify inlines the temporaries of e, and takes apart what it has just put together.
func simplify(e *ir.Node) *ir.Node {
	if len(e.Args) == 0 {
		return e
	}
	root := e
	e = e.Rewrite(func(n *ir.Node) *ir.Node {
		if n == root {
			return nil
		}
		return simplify(n)
	})
	switch a := e.Args[0]; {
	case e.Op == ir.Block && e.Type != ir.None:
		value := e.Args[len(e.Args)-1]
		for _, s := range slices.Backward(e.Args[:len(e.Args)-1]) {
			if s.Op == ir.Assign && !s.Args[0].Has(ir.Shuffle) {
				value = bindings{s.Var: s.Args[0]}.expand(value, everything)
			} else if !effectFree(s) {
				return e
			}
		}
		if size(value) < 4*maxExpression {
			return simplify(value)
		}
	case e.Op == ir.Field && a.Op == ir.MakeProduct:
		return a.Args[e.N]
	case e.Op == ir.Len && a.Op == ir.MakeSeq:
		return ir.NewInt(int64(len(a.Args)))
	case e.Op == ir.Cast && a.Op == ir.Cast && a.Args[0].Type == e.Type:
		return a.Args[0]
	case e.Op == ir.Add && len(e.Args) == 2:
		return add(a, e.Args[1])
	}
	return e
}

// round is one way through an iteration, in terms of the values at its start.
type round struct {
	tests  []*ir.Node
	values bindings
	end    ir.Op // Block while it runs, then Continue, Break or Return
}

func (r round) repeats() bool { return r.end == ir.Block || r.end == ir.Continue }

func (r round) test() (all *ir.Node) {
	for _, t := range r.tests {
		all = and(all, t)
	}
	return all
}

func (r round) value(e *ir.Node) *ir.Node {
	if v := simplify(r.values.expand(simplify(e), everything)); effectFree(v) && size(v) <= maxExpression {
		return v
	}
	return unknownOf(e.Type)
}

func (r round) when(test *ir.Node) round {
	return round{append(slices.Clip(r.tests), test), maps.Clone(r.values), r.end}
}

func (r round) forget(n *ir.Node) {
	for _, v := range n.Modified() {
		r.values[v] = unknownOf(v.Type)
	}
}

const maxRounds = 24

// rounds returns the ways through the body of the loop n.
func rounds(n *ir.Node) []round { return round{values: bindings{}, end: ir.Block}.run(n.Args[1]) }

func (r round) run(n *ir.Node) []round {
	if r.end != ir.Block {
		return []round{r}
	}
	switch n.Op {
	case ir.Block:
		out := []round{r}
		for _, s := range n.Args {
			var next []round
			for _, r := range out {
				next = append(next, r.run(s)...)
			}
			out = next[:min(len(next), maxRounds)]
		}
		return out
	case ir.Cond:
		test := r.value(n.Args[0])
		r.forget(n.Args[0])
		return append(r.when(test).run(n.Args[1]), r.when(not(test)).run(n.Args[2])...)
	case ir.Assign, ir.Update:
		target, value := n.Var, r.value(n.Args[len(n.Args)-1])
		if r.forget(n); n.Op == ir.Update {
			target = n.Args[0].Var
		}
		if target != nil {
			r.values[target] = value
		}
	case ir.Break, ir.Continue:
		r.end = n.Op
	case ir.Return, ir.Raise, ir.Stuck:
		r.end = ir.Return
	case ir.For:
		return r.search(n)
	default:
		r.forget(n)
	}
	return []round{r}
}

// search runs an inner For as the question whether some iteration leaves it.
func (r round) search(n *ir.Node) (out []round) {
	count, counter := r.value(n.Args[0]), n.Loop.Counter
	inner := round{values: maps.Clone(r.values), end: ir.Block}
	vc.Repeating(n.Args[1], inner.forget)
	j := &ir.Var{Type: ir.Int}
	inner.values[counter] = j.Load()
	rest := round{r.tests, maps.Clone(inner.values), r.end}
	for _, way := range inner.run(n.Args[1]) {
		if way.repeats() || way.test() == nil {
			continue
		}
		found := ir.NewBinder(ir.Exists, ir.Bool, j, ir.NewInt(0), count, way.test())
		for v, e := range way.values {
			if mentions(e, j) {
				way.values[v] = unknownOf(v.Type)
			}
		}
		if way.tests = append(slices.Clip(r.tests), found); way.end == ir.Break {
			way.end = ir.Block
		}
		out, rest = append(out, way), rest.when(not(found))
	}
	rest.values[counter] = unknownOf(ir.Int)
	return append(out, rest.run(n.Args[2])...)
}
