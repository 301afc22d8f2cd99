package vc

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// The body of a Forall, Exists or Build is run once, for a bound index. Its
// steps are then quantified, in their order. Two things need care.
//
// all and any stop early, so a goal of the body is asked only for an index
// that is reached, and beyond that index the body's checks may be false. Each
// fact of the body is therefore stated under the checks that came before it.
//
// If the body raises something that can be seen, there is a first index at
// which it raises or stops. That index is named, and decides how the whole ends.

const (
	maxBinders = 20  // deeper variables are borrowed from the top of logic.MaxDepth
	maxUnroll  = 64  // the longest constant range that is run element by element
	maxCopies  = 256 // and the most copies of any code that this may make
)

// spare returns a variable that no quantifier in v's scope binds.
func (g *generator) spare(v term, sort *logic.Sort) term { return g.Bound(logic.MaxDepth-1-v.N, sort) }

// quantify runs body with v bound, and quantifies its steps. body returns the
// condition under which v is reached.
func (g *generator) quantify(v term, body func() term) {
	outer, bound := g.steps, g.bound
	g.steps, g.bound = nil, append(slices.Clone(bound), v)
	reached := body()
	g.bound = bound
	var checks []term
	if g.assume && g.unit.Cycle != "" || slices.ContainsFunc(g.steps, func(s step) bool { return s.kind == scope }) {
		checks = []term{reached} // termination is known only that far, and is no check
	}
	g.steps = append(outer, g.quantified(g.steps, v, reached, checks, nil)...)
}

func (g *generator) quantified(steps []step, v, reached term, checks, facts []term) (out []step) {
	all := func(hypotheses []term, t term) term {
		return g.Forall([]term{v}, g.Implies(g.And(hypotheses...), t))
	}
	for _, s := range steps {
		switch t := s.term; s.kind {
		case scope:
			s.scope = g.quantified(s.scope, v, reached, slices.Clip(checks), slices.Clip(facts))
		case goal:
			s.term = all(slices.Concat(checks, facts, []term{reached}), t)
		case checked:
			s.term = all([]term{reached}, t)
			if checks = append(checks, t); len(g.bound) == 0 {
				continue // of use only as a condition of later facts
			}
		case fact:
			s.term, facts = all(checks, t), append(facts, t)
		case truth:
			if s.term = all(nil, t); s.term != t {
				facts = append(facts, t)
			}
		}
		out = append(out, s)
	}
	return out
}

func (g *generator) binder(n *ir.Node) term {
	bounds := g.operands(n.Args[:2])
	if bounds == nil {
		return nil
	}
	lo, hi := bounds[0], bounds[1]
	if count, ok := g.unrollable(g.Sub(hi, lo), maxUnroll); ok {
		return g.unroll(n, lo, count)
	} else if len(g.bound) >= maxBinders {
		return g.fail(n, TooLarge, "")
	}
	offset := g.Small(0)
	if n.Op == ir.Build {
		offset, lo, hi = lo, offset, g.Sub(hi, lo)
	}
	i, before, mark := g.Bound(len(g.bound), g.Int), g.st.fork(), len(g.exits)
	var value, goesOn term // goesOn: the body completes and does not stop the search
	var inside *path
	g.quantify(i, func() term {
		g.branch(g.InRange(lo, i, hi))
		inside = g.st.pc
		g.set(g.cell(n.Var), g.Add(offset, i))
		if value, goesOn = g.eval(n.Args[2]), g.False; value == nil {
			value = g.arbitrary("never", partOrSelf(n.Type))
		} else if goesOn = g.since(inside, g.st.pc); n.Op != ir.Build {
			goesOn = g.And(goesOn, g.Eq(value, g.Lit(n.Op == ir.Forall)))
		}
		if n.Op == ir.Build {
			return g.True
		}
		return g.upTo(lo, i, i, goesOn)
	})
	g.st = before
	if raises := g.take(mark, func(*exit) bool { return true }); len(raises) > 0 {
		g.firstFailure(lo, hi, i, goesOn, inside, raises)
		value = map[ir.Op]term{ir.Build: value, ir.Forall: goesOn, ir.Exists: g.Not(goesOn)}[n.Op]
	}
	switch {
	case g.st.pc == nil:
		return nil
	case n.Op == ir.Build:
		return g.table(g.sort(n.Type), hi, i, value)
	case n.Op == ir.Exists:
		return g.Not(g.forall(lo, i, hi, g.Not(value)))
	}
	return g.forall(lo, i, hi, value)
}

func partOrSelf(t *ir.Type) *ir.Type {
	if t.IsSeq() {
		return t.Elem()
	}
	return t
}

// upTo returns that holds, a formula in i, is true from lo up to end.
func (g *generator) upTo(lo, end, i, holds term) term {
	j := g.spare(i, g.Int)
	return g.Forall([]term{j}, g.Implies(g.InRange(lo, j, end), g.Replace(holds, i, j)))
}

// firstFailure leaves with the exception, if any, that ends the binder.
func (g *generator) firstFailure(lo, hi, i, goesOn term, inside *path, raises [][]exit) {
	first := g.fresh("first", g.Int)
	stops := g.Lt(first, hi)
	g.know(g.And(g.Le(lo, first), g.upTo(lo, first, i, g.Implies(g.Lt(i, hi), goesOn)), g.Implies(stops, g.Not(g.Replace(goesOn, i, first)))))
	for _, group := range raises {
		x := g.join(group)
		g.leaveIf(g.And(stops, g.Replace(g.since(inside, x.pc), i, first)), x)
	}
}

// forall returns that body holds for lo <= i < hi. If i only picks a key of a
// map, it speaks of the keys instead, which is how maps are known.
func (g *generator) forall(lo, i, hi, body term) term {
	if hi.Op == logic.Len && lo == g.Small(0) {
		s := hi.Args[0]
		if keys := cmp.Or(g.shuffles[s], s); keys.Op == logic.Keys {
			spare, key := g.spare(i, s.Sort.Args[0]), g.Bound(i.N, s.Sort.Args[0])
			if byKey := g.Replace(body, g.At(s, i), spare); byKey.Free&i.Free == 0 {
				return g.Forall([]term{key}, g.Implies(g.Has(keys.Args[0], key), g.Replace(byKey, spare, key)))
			}
		}
	}
	if body.Free&i.Free == 0 {
		return g.Implies(g.Lt(lo, hi), body)
	}
	return g.Forall([]term{i}, g.Implies(g.InRange(lo, i, hi), body))
}

// unrollable returns count, if it is a small constant.
func (g *generator) unrollable(count term, limit int) (int, bool) {
	if count = g.numeral(count); !count.IsNum() || g.Le(count, g.Small(min(limit, maxCopies/g.unrolled))) != g.True {
		return 0, false
	} else if count.Num.Sign() < 0 {
		return 0, true
	}
	return int(count.Num.Int64()), true
}

func (g *generator) unroll(n *ir.Node, lo term, count int) term {
	defer func(copies int) { g.unrolled = copies }(g.unrolled)
	g.unrolled *= max(count, 1)
	element := func(k int) term {
		g.set(g.cell(n.Var), g.Add(lo, g.Small(k)))
		return g.eval(n.Args[2])
	}
	if n.Op == ir.Build {
		elems := make([]term, count)
		for k := range elems {
			if elems[k] = element(k); elems[k] == nil {
				return nil
			}
		}
		return g.Seq(g.sort(n.Type), elems...)
	}
	neutral := g.Lit(n.Op == ir.Forall)
	var from func(k int) term
	from = func(k int) term {
		if k == count {
			return neutral
		}
		v := element(k)
		if v == nil {
			return nil
		}
		return g.either(g.Eq(v, neutral), func() term { return from(k + 1) }, func() term { return g.Not(neutral) })
	}
	return from(0)
}
