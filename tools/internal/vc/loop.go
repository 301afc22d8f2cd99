package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// maxLoopUnroll is the most iterations of a For with no written invariant that
// are run one by one.
const maxLoopUnroll = 8

func (g *generator) loop(n *ir.Node) term {
	var count term
	if n.Op == ir.For {
		if count = g.eval(n.Args[0]); count == nil {
			return nil
		}
	}
	pc, mark := g.st.pc, len(g.exits)
	g.set(g.cell(n.Loop.Counter), g.Small(0))
	if times, ok := g.iterations(n, count); ok {
		copies := g.unrolled
		g.unrolled *= 4 * max(times, 1)
		for range times {
			g.iterate(n)
		}
		g.unrolled = copies
	} else {
		g.cutLoop(n, count)
	}
	g.eval(n.Args[2])
	breaks := g.take(mark, func(x *exit) bool { return x.kind == breaking && x.loop == n.Loop })
	return g.resume(pc, mark, append(slices.Concat(breaks...), g.here(nil))...)
}

func (g *generator) iterations(n *ir.Node, count term) (int, bool) {
	if count == nil || len(n.Loop.Invariants) > 0 || len(n.Loop.Decreases) > 0 {
		return 0, false
	}
	return g.unrollable(count, maxLoopUnroll)
}

// iterate runs the body once, up to the next test.
func (g *generator) iterate(n *ir.Node) {
	pc, mark := g.st.pc, len(g.exits)
	g.act.loops = append(g.act.loops, n.Loop)
	g.eval(n.Args[1])
	g.act.loops = g.act.loops[:len(g.act.loops)-1]
	continues := g.take(mark, func(x *exit) bool { return x.kind == continuing && x.loop == n.Loop })
	if g.resume(pc, mark, append(slices.Concat(continues...), g.here(nil))...) != nil {
		g.set(g.cell(n.Loop.Counter), g.Add(g.load(n.Loop.Counter), g.Small(1)))
	}
}

// cutLoop proves the invariants by induction, and leaves the state in which
// the test fails.
func (g *generator) cutLoop(n *ir.Node, count term) {
	loop := n.Loop
	defer func(outer []term) { g.loopEntry = outer }(g.loopEntry)
	g.loopEntry = slices.Clone(g.st.env)
	if site := (Site{g.act.fn, n}); !slices.Contains(g.out.Loops, site) {
		g.out.Loops = append(g.out.Loops, site)
	}
	if g.checkInvariants(n, InvariantEntry); g.st.pc == nil {
		return
	}
	if g.havoc(n); g.st.pc == nil {
		return
	}
	k := g.fresh("loop_index", g.Int)
	g.set(g.cell(loop.Counter), k)
	g.know(g.NonNeg(k))
	if count != nil {
		g.know(g.Or(g.Le(k, count), g.And(g.Not(g.decide(g.NonNeg(count))), g.Eq(k, g.Small(0)))))
	}
	for _, c := range slices.Concat(loop.Invariants, g.hints.Invariants[loop]) {
		g.know(g.clause(c, true))
	}
	g.observe(loop)
	head, observed := slices.Clone(g.st.env), g.observed
	var test term
	if count != nil {
		test = g.Lt(k, count)
	} else if test = g.eval(n.Args[0]); test == nil {
		return
	}
	before, steps, exits := g.st.fork(), g.mark(), len(g.exits)
	g.branch(test)
	g.iterate(n)
	if len(g.exits) > exits { // those who left need the body's facts
		steps = g.mark()
	}
	back := g.st
	g.checkInvariants(n, InvariantKept)
	g.checkMeasure(n, head)
	g.closeScope(steps)
	if g.st = back; len(g.exits) == exits {
		g.st = before
		g.branch(test)
	}
	g.cut()
	g.st, g.observed = before, observed
	g.branch(g.Not(test))
}

// checkInvariants asks for each invariant. It does so even where safety is
// assumed, since a hint has been proved nowhere else.
func (g *generator) checkInvariants(n *ir.Node, code string) {
	saved, before, all := g.context, g.st, g.mark()
	written := len(n.Loop.Invariants)
	for i, c := range slices.Concat(n.Loop.Invariants, g.hints.Invariants[n.Loop]) {
		own, st := g.mark(), g.st
		g.assume, g.blame = false, Obligation{Clause: c, ClauseOf: g.act.fn, Loop: n.Loop}
		g.require(g.clause(c, false), Obligation{Code: code, At: g.at(n)})
		if i >= written { // a false guess must not excuse the others
			g.closeScope(own)
			g.st = st
		}
	}
	if code == InvariantEntry && len(g.bound) == 0 {
		g.closeScope(all)
	}
	g.context, g.st = saved, before
}

func (g *generator) checkMeasure(n *ir.Node, head []term) {
	measure := n.Loop.Decreases
	if len(measure) == 0 {
		if n.Op == ir.For || g.hints.Terminates[n.Loop] || g.assume {
			return
		}
		measure = g.hints.Measures[n.Loop]
	}
	if g.st.pc == nil {
		return
	}
	saved, now := g.context, g.st.env
	g.blame = Obligation{Loop: n.Loop, Measure: true}
	after := g.measure(measure)
	g.st.env = slices.Clone(head)
	before := g.measure(measure)
	g.st.env = now
	g.require(g.smaller(after, before), Obligation{Code: Termination, At: g.at(n)})
	g.context = saved
}

func (g *generator) measure(parts []*ir.Node) (values []term) {
	for _, n := range parts {
		v := g.pure(n, nil, false)
		if v == nil || v.Sort != g.Int {
			break
		}
		values = append(values, v)
	}
	return values
}

// smaller is the well-founded order on measures: lexicographic, where the part
// that shrinks was not negative.
func (g *generator) smaller(after, before []term) term {
	out := g.False
	for i := min(len(after), len(before)) - 1; i >= 0; i-- {
		out = g.Or(g.And(g.Lt(after[i], before[i]), g.NonNeg(before[i])), g.And(g.Le(after[i], before[i]), out))
	}
	return out
}

// observe records the loop's variables, to show the state that defeats a proof.
func (g *generator) observe(loop *ir.Loop) {
	if len(g.bound) > 0 || g.act.fn.Origin == ir.Prelude {
		return
	}
	g.observed = []Observed{{"loop_index()", g.load(loop.Counter)}}
	for _, b := range g.act.fn.InOrder(loop.Scope) {
		if b.Expr.Op != ir.Load || b.Expr.Var == loop.Counter {
			continue
		}
		switch v := g.st.get(g.cell(b.Expr.Var)); {
		case v == nil:
		case b.Expr.Type == ir.Int || b.Expr.Type == ir.Bool:
			g.observed = append(g.observed, Observed{b.Name, v})
		case b.Expr.Type.IsSeq():
			g.observed = append(g.observed, Observed{"len(" + b.Name + ")", g.Len(v)})
		}
	}
}
