package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// write is the way from a variable to a part of it that is replaced: field
// numbers, and anyElement for an element or a map's value.
type write []int

const anyElement = -1

// havoc forgets what the iterations of the loop n can change. Fields that they
// leave alone, and the length of a list whose elements alone they replace, stay.
func (g *generator) havoc(n *ir.Node) {
	var order []*ir.Var
	writes, rebound := map[int][]write{}, map[int]bool{}
	add := func(v *ir.Var, w write) {
		cell := g.cell(v)
		if writes[cell] == nil {
			order = append(order, v)
		}
		writes[cell] = append(writes[cell], w)
	}
	collect := func(m *ir.Node) bool {
		m.Updated(func(place *ir.Node) { add(place.Root(), written(m, place)) })
		if m.Op == ir.Assign {
			add(m.Var, nil)
			rebound[g.cell(m.Var)] = true
		} else if m.Loop != nil {
			add(m.Loop.Counter, nil)
		}
		return true
	}
	if n.Op == ir.While {
		n.Args[0].Walk(collect)
	}
	Repeating(n.Args[1], func(m *ir.Node) { m.Walk(collect) })
	for _, v := range order {
		if cell := g.cell(v); g.st.get(cell) != nil {
			now := g.changed(v.Name, g.st.get(cell), v.Type, writes[cell])
			if !rebound[cell] {
				g.sameClass(now, g.st.get(cell), v.Type)
			}
			g.set(cell, now)
		} else if v.Name != "" {
			g.set(cell, g.arbitrary(v.Name, v.Type))
		}
	}
}

// sameClass returns now, the later contents of the object that held old, which
// is None or an instance of a class if it was before.
func (g *generator) sameClass(now, old term, t *ir.Type) term {
	for i, m := range t.Args {
		if t.Kind == ir.KUnion && (m == ir.None || m.Kind == ir.KRecord) {
			g.know(g.Eq(g.Is(now, i), g.Is(old, i)))
		}
	}
	return now
}

// Repeating visits the statements of a loop's body, except for those after
// which the loop is certainly left.
func Repeating(n *ir.Node, visit func(*ir.Node)) {
	switch {
	case n.Op == ir.Block && len(n.Args) > 0 && !n.Has(ir.Continue) &&
		slices.Contains([]ir.Op{ir.Break, ir.Return}, n.Args[len(n.Args)-1].Op):
	case n.Op == ir.Block, n.Op == ir.Cond:
		for _, a := range n.Args {
			Repeating(a, visit)
		}
	default:
		visit(n)
	}
}

// written returns the part that n replaces when it updates place.
func written(n, place *ir.Node) write {
	w, whole := route(place)
	if whole && n.Op == ir.Update {
		if v := n.Args[1]; v.Op == ir.SetIndex && samePlace(v.Args[0], place) {
			return append(w, anyElement)
		} else if v.Op == ir.SetField && samePlace(v.Args[0], place) {
			return append(w, v.N)
		}
	}
	return w
}

// route returns the way to place, up to the first Cast; and whether that is all.
func route(place *ir.Node) (write, bool) {
	if place.Op == ir.Load {
		return nil, true
	}
	w, whole := route(place.Args[0])
	switch {
	case !whole || place.Op == ir.Cast:
		return w, false
	case place.Op == ir.Field:
		return append(w, place.N), true
	}
	return append(w, anyElement), true
}

func samePlace(a, b *ir.Node) bool {
	return a == b || a.Op == b.Op && a.Var == b.Var && a.N == b.N && a.IsPlace() && slices.EqualFunc(a.Args, b.Args, samePlace)
}

// below returns the writes that go through part, from there on.
func below(writes []write, part int) (out []write) {
	for _, w := range writes {
		if w[0] == part {
			out = append(out, w[1:])
		}
	}
	return out
}

func replaces(writes []write) bool {
	return slices.ContainsFunc(writes, func(w write) bool { return len(w) == 0 })
}

// changed returns what old, a value of t, may be after any number of writes.
func (g *generator) changed(name string, old term, t *ir.Type, writes []write) term {
	switch {
	case len(writes) == 0:
		return old
	case replaces(writes):
		return g.arbitrary(name, t)
	case t.IsProduct():
		fields := make([]term, len(t.Args))
		for i, a := range t.Args {
			fields[i] = g.changed(name, g.Get(old, i), a, below(writes, i))
		}
		return g.Make(fields...)
	}
	now := g.arbitrary(name, t)
	if now.Sort.Kind == logic.MapSort {
		g.know(g.Define(g.Keys(now), g.Keys(old)))
		return now
	}
	g.know(g.Eq(g.Len(now), g.length(old)))
	if t.Elem().IsSeq() && !replaces(below(writes, anyElement)) {
		i := g.Bound(len(g.bound), g.Int)
		rows := g.Eq(g.Len(g.At(now, i)), g.Len(g.At(old, i)))
		g.know(g.Forall([]term{i}, g.Implies(g.InRange(g.Small(0), i, g.Len(now)), rows)))
	}
	return now
}
