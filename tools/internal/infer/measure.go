package infer

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

const maxMeasures = 14

// loopMeasures returns guesses at what the While n makes smaller, the likeliest first.
func loopMeasures(f *ir.Func, n *ir.Node) [][]*ir.Node {
	modified := n.Modified()
	changes := func(e *ir.Node) bool { return reads(e, func(v *ir.Var) bool { return slices.Contains(modified, v) }) }
	visible := func(v *ir.Var) bool { return !slices.Contains(modified, v) || inScope(n.Loop, v) }
	gaps := slices.DeleteFunc(distances(n.Args[0], true), func(e *ir.Node) bool { return !changes(e) })
	var singles []*ir.Node
	if len(gaps) == 2 && n.Args[0].Op == ir.And {
		singles = append(singles, add(gaps[0], gaps[1]))
	}
	singles = append(singles, gaps...)
	n.Args[1].Walk(func(m *ir.Node) bool {
		for side := 1; m.Op == ir.Cond && side <= 2; side++ {
			if leaves(m.Args[side]) {
				singles = append(singles, distances(m.Args[0], side == 2)...)
			}
		}
		return m.Loop == nil
	})
	if len(gaps) > 1 {
		singles = append(singles, add(gaps[0], gaps[len(gaps)-1]))
	}
	total, limit := ir.NewInt(0), int64(0)
	f.Walk(func(m *ir.Node) bool {
		v, _ := number(m)
		limit = max(limit, v)
		return true
	})
	var rising []*ir.Node
	for _, b := range f.InOrder(n.Loop.Scope) {
		if own := sizes(b.Expr); changes(b.Expr) && own != nil {
			singles, total, rising = append(singles, own...), add(total, own[0]), append(rising, sub(ir.NewInt(limit), own[0]))
		}
	}
	if singles = append(singles, total); limit > 1 {
		singles = append(singles, rising...)
	}
	return combine(slices.DeleteFunc(singles, func(e *ir.Node) bool {
		return !changes(e) || !effectFree(e) || reads(e, func(v *ir.Var) bool { return !visible(v) })
	}))
}

// recursionMeasures is loopMeasures for a function that calls itself.
func recursionMeasures(f *ir.Func) [][]*ir.Node {
	if f.Cycle == "" {
		return nil
	}
	var singles []*ir.Node
	for _, p := range f.Params {
		singles = append(singles, sizes(p.Var.Load())...)
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Lt || n.Op == ir.Le || n.Op == ir.Eq {
			singles = slices.Concat(singles, distances(n, true), distances(n, false))
		}
		return true
	})
	local := func(v *ir.Var) bool { return !isParam(f, v) }
	return combine(slices.DeleteFunc(singles, func(e *ir.Node) bool { return !effectFree(e) || reads(e, local) }))
}

// combine returns each distinct guess alone, then sums and pairs of the first few.
func combine(singles []*ir.Node) (out [][]*ir.Node) {
	singles = distinct(singles)
	singles = singles[:min(len(singles), maxMeasures)]
	for _, e := range singles {
		out = append(out, []*ir.Node{e})
	}
	few := slices.DeleteFunc(slices.Clone(singles), func(e *ir.Node) bool { return e.Op == ir.Cond })
	for i, a := range few[:min(len(few), 3)] {
		for _, b := range few[:i] {
			out = append(out, []*ir.Node{add(b, a)}, []*ir.Node{b, a}, []*ir.Node{a, b})
		}
	}
	return out
}

func sizes(e *ir.Node) []*ir.Node {
	switch {
	case e.Type == ir.Int:
		return []*ir.Node{e, abs(e)}
	case e.Type.IsSeq() || e.Type.IsMap():
		return []*ir.Node{length(e)}
	}
	return nil
}

// distances returns integers that are not negative while test has the given
// value, and may be what brings it to an end.
func distances(test *ir.Node, value bool) []*ir.Node {
	switch a := test.Args; test.Op {
	case ir.Not:
		return distances(a[0], !value)
	case ir.And, ir.Or:
		return slices.Concat(distances(a[0], value), distances(a[1], value))
	case ir.Lt, ir.Le:
		if !value {
			return []*ir.Node{sub(a[0], a[1])}
		} else if a[0].Op == ir.Mul && equal(a[0].Args[0], a[0].Args[1]) {
			return []*ir.Node{sub(a[1], a[0].Args[0])}
		}
		return []*ir.Node{sub(a[1], a[0])}
	case ir.Eq:
		if !value && a[0].Type == ir.Int {
			return []*ir.Node{sub(a[0], a[1]), sub(a[1], a[0]), abs(sub(a[0], a[1]))}
		}
	}
	return nil
}

// leaves reports whether n ends by leaving the innermost loop.
func leaves(n *ir.Node) bool {
	for n.Op == ir.Block && len(n.Args) > 0 {
		n = n.Args[len(n.Args)-1]
	}
	return n.Op == ir.Break || n.Op == ir.Return || n.Op == ir.Raise
}
