package witness

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Concolic search reruns an input with a shadow for each of its integers,
// Booleans and characters, and gets back the decisions of that run, those in
// the contract and in the prelude included. For a decision, the solver is asked
// for values that keep all the earlier ones and reverse this one. Each answer is
// judged like a sample, and may be explored in turn.
//
// There are far more decisions than questions to spend, so both choices are led
// by novelty: the next input is the one with a branch whose other side has been
// reached or asked for least often, and those branches are the ones reversed.

const (
	maxLeaves    = 64  // scalars in an input that is explored
	maxDecisions = 400 // recorded in one run
	reshapes     = 48  // variants of an answer that gets further
	maxReversals = 12  // asked about in one batch
)

// side is one way out of a branch in the code.
type side struct {
	site  *ir.Node
	holds bool
}

// path is a traced run.
type path struct {
	trial
	unknowns  []unknown
	decisions []eval.Decision
	asked     []bool
}

// unknown is a scalar of the input.
type unknown struct {
	v      *ir.Var
	value  ir.Value
	ranged bool // it lies in 0..most
	most   int64
}

type explorer struct {
	*search
	paths  []*path
	traced int // how many of the seeds
	// visits counts the runs that took a side, and the questions that aimed at it.
	visits  map[side]int
	reached map[side]bool
}

func newExplorer(s *search) *explorer {
	return &explorer{search: s, visits: map[side]int{}, reached: map[side]bool{}}
}

func (e *explorer) explore(batches int) {
	if e.solver == nil || batches == 0 {
		return
	}
	for ; e.traced < len(e.seeds) && e.active(); e.traced++ {
		e.trace(e.seeds[e.traced], false)
	}
	for ; batches > 0 && e.active() && len(e.found) == 0; batches-- {
		p, reversals := e.choose()
		if p == nil {
			return
		}
		answers, err := ask(e.ctx, e.solver, p, reversals)
		if err != nil {
			e.solver = nil
			return
		}
		for _, values := range answers {
			next := 0
			in := e.mapScalars(p.input, func(unknown) ir.Value { next++; return values[next-1] })
			if t := e.try(in, p.order, 10*sampleSteps); t.Fault == "" && e.trace(t, false) {
				e.reshape(t)
			}
		}
	}
}

// mapScalars replaces each integer, Boolean, character and enum member of in.
func (e *explorer) mapScalars(in eval.Input, replace func(unknown) ir.Value) eval.Input {
	visit := func(t *ir.Type, v ir.Value) (ir.Value, bool) {
		switch {
		case t == ir.Int || t == ir.Bool:
			return replace(unknown{value: v}), true
		case t.Kind == ir.KEnum:
			return replace(unknown{value: v, ranged: true, most: int64(len(t.Decl.Names) - 1)}), true
		case isText(t):
			codes := slices.Clone(v.(ir.Seq))
			for i, c := range codes {
				codes[i] = replace(unknown{value: c, ranged: true, most: maxCode(t)})
			}
			return codes, true
		}
		return nil, false
	}
	return newInput(e.Func, rewrite(signature(e.Func), ir.Seq(in.Args), visit).(ir.Seq), in.Aliasing)
}

// reshape tries an input that has got further than others with one argument drawn
// afresh, since what stops it next may be a length, which no solver can change.
func (e *explorer) reshape(t trial) {
	for i := 0; i < reshapes && e.active() && len(e.found) == 0; i++ {
		at := i % len(t.input.Args)
		if kind := e.Func.Params[at].Var.Type; kind == ir.Int || kind == ir.Bool {
			continue
		}
		in := newInput(e.Func, with(t.input.Args, at, e.sampler.Next().Args[at]), t.input.Aliasing)
		if next := e.try(in, t.order, sampleSteps); next.Fault == "" && !next.Spent {
			e.trace(next, true)
		}
	}
}

// trace records the path of t, and reports whether it takes a side that none has taken.
func (e *explorer) trace(t trial, onlyIfNew bool) (isNew bool) {
	if leaves(ir.Seq(t.input.Args)) > maxLeaves {
		return false
	}
	p := &path{trial: t}
	shadowed := e.mapScalars(t.input, func(u unknown) ir.Value {
		u.v = &ir.Var{Type: ir.Bool}
		if _, ok := u.value.(*big.Int); ok {
			u.v.Type = ir.Int
		}
		p.unknowns = append(p.unknowns, u)
		return &eval.Shadow{Value: u.value, Term: u.v.Load()}
	})
	trace := &eval.Trace{Limit: maxDecisions}
	e.steps -= e.Judge(shadowed, eval.Options{Python: e.Python, Steps: 2 * sampleSteps, Order: t.order, Trace: trace}).Steps
	p.decisions, p.asked = trace.Decisions, make([]bool, len(trace.Decisions))
	isNew = slices.ContainsFunc(p.decisions, func(d eval.Decision) bool { return !e.reached[side{d.Site, d.Holds}] })
	if onlyIfNew && !isNew {
		return false
	}
	taken := map[side]bool{}
	for _, d := range p.decisions {
		if s := (side{d.Site, d.Holds}); !taken[s] {
			taken[s], e.reached[s] = true, true
			e.visits[s]++
		}
	}
	e.paths = append(e.paths, p)
	return isNew
}

// choose returns the most promising path and the decisions of it to reverse, in order.
func (e *explorer) choose() (best *path, reversals []int) {
	other := func(d eval.Decision) side { return side{d.Site, !d.Holds} }
	bestScore := 0.0
	for _, p := range e.paths {
		score, counted := 0.0, map[side]bool{}
		for i, d := range p.decisions {
			if s := other(d); !p.asked[i] && !counted[s] {
				counted[s] = true
				n := float64(1 + e.visits[s])
				score += 1 / (n * n)
			}
		}
		// Among equals the later path wins: it is larger, or was itself an answer.
		if score > 0 && score >= bestScore {
			best, bestScore = p, score
		}
	}
	if best == nil {
		return nil, nil
	}
	// A branch inside a loop is most telling at its last visit, so later ones rank first.
	rank, repeats := make([]int, len(best.decisions)), map[side]int{}
	for i, d := range slices.Backward(best.decisions) {
		if s := other(d); !best.asked[i] {
			rank[i] = e.visits[s] + 2*repeats[s]
			repeats[s]++
			reversals = append(reversals, i)
		}
	}
	slices.SortStableFunc(reversals, func(i, j int) int { return cmp.Compare(rank[i], rank[j]) })
	reversals = reversals[:min(len(reversals), maxReversals)]
	for _, i := range reversals {
		best.asked[i] = true
	}
	for s := range repeats {
		if slices.ContainsFunc(reversals, func(i int) bool { return other(best.decisions[i]) == s }) {
			e.visits[s]++
		}
	}
	slices.Sort(reversals)
	return best, reversals
}
