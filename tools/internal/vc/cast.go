package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// is returns whether x, a value of t, holds a member of of.
func (g *generator) is(x term, t, of *ir.Type) term {
	var yes, no []term
	for i, m := range t.Members() {
		test := g.True
		if t.Kind == ir.KUnion {
			test = g.Is(x, i)
		}
		if slices.Contains(of.Members(), m) {
			yes = append(yes, test)
		} else {
			no = append(no, test)
		}
	}
	// Of two members the first is tested, so that opposite tests are opposite terms.
	if len(no) < len(yes) || len(no) == 1 && len(yes) == 1 && !slices.Contains(of.Members(), t.Args[0]) {
		return g.Not(g.Or(no...))
	}
	return g.Or(yes...)
}

// member returns x, a value of t, as the member m that it is known to hold.
func (g *generator) member(x term, t, m *ir.Type) term {
	if t.Kind != ir.KUnion {
		return x
	}
	return g.As(x, slices.Index(t.Args, m))
}

// cast is the value of ir.Cast. It returns nil if no value of from has an image.
func (g *generator) cast(x term, from, to *ir.Type) term {
	switch {
	case from == to:
		return x
	case from.Kind == ir.KUnion:
		var out term
		for _, m := range slices.Backward(from.Args) {
			if y := g.cast(g.member(x, from, m), m, to); y != nil && out != nil {
				out = g.Ite(g.is(x, from, m), y, out)
			} else if y != nil {
				out = y
			}
		}
		return out
	case from == ir.Never:
		return g.arbitrary("never", to)
	case from.In(to) == nil:
		return nil
	case to.Kind == ir.KUnion:
		return g.Inject(g.sort(to), slices.Index(to.Args, from.In(to)), g.cast(x, from, from.In(to)))
	case from.IsProduct():
		parts := make([]term, len(from.Args))
		for i, a := range from.Args {
			parts[i] = g.cast(g.Get(x, i), a, partType(to, i))
		}
		if to.IsSeq() {
			return g.Seq(g.sort(to), parts...)
		}
		return g.Make(parts...)
	case from.IsSeq():
		return g.castSeq(x, from.Elem(), to.Elem())
	}
	return g.castMap(x, from, to)
}

func (g *generator) castSeq(x term, from, to *ir.Type) term {
	sort := g.SortOf(logic.SeqSort, g.sort(to))
	switch {
	case from == to:
		return x
	case from == ir.Never:
		return g.Seq(sort)
	case x.Op == logic.Seq:
		elems := make([]term, len(x.Args))
		for i, e := range x.Args {
			elems[i] = g.cast(e, from, to)
		}
		return g.Seq(sort, elems...)
	}
	var elem term
	i := g.Bound(len(g.bound), g.Int)
	g.quantify(i, func() term {
		elem = g.cast(g.At(x, i), from, to)
		return g.True
	})
	return g.table(sort, g.Len(x), i, elem)
}

func (g *generator) castMap(x term, from, to *ir.Type) term {
	if slices.Contains(from.Args, ir.Never) {
		return g.Raw(logic.Empty, g.sort(to))
	}
	m := g.fresh("widened", g.sort(to))
	g.know(g.Define(g.Keys(m), g.castSeq(g.Keys(x), from.Elem(), to.Elem())))
	k := g.Bound(len(g.bound), g.sort(from.Elem()))
	var entry term
	g.quantify(k, func() term {
		key := g.cast(k, from.Elem(), to.Elem())
		value := g.Define(g.Lookup(m, key), g.cast(g.Lookup(x, k), from.Args[1], to.Args[1]))
		entry = g.Implies(g.Has(x, k), g.And(g.Has(m, key), value))
		return g.True
	})
	g.know(g.Forall([]term{k}, entry))
	return m
}
