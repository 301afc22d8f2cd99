package witness

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Concolic search reruns an input with a shadow for each of its integers, Booleans,
// characters and lengths, and gets back the decisions of that run, those in
// the contract and in the prelude included. For a decision, the solver is asked
// for values that keep all the earlier ones and reverse this one. Each answer is
// judged like a sample, and may be explored in turn.
//
// There are far more decisions than questions to spend, so both choices are led
// by novelty: the next input is the one with a branch whose other side has been
// reached or asked for least often, and those branches are the ones reversed.

const (
	maxLeaves    = 64   // scalars in a sample that is explored
	maxLength    = 1100 // of a sequence that the solver resizes
	maxDecisions = 4000 // recorded in one run
	maxReversals = 12   // asked about in one batch
	reshapes     = 48   // variants of an answer that gets further
	// Products of unknowns make every question slow, and seldom get an answer.
	maxHard     = 2
	answerSteps = 10 * sampleSteps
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

type explorer struct {
	*search
	paths  []*path
	hard   int // how many batches were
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
		e.keep(e.trace(e.seeds[e.traced]), false)
	}
	for ; batches > 0 && e.solver != nil && e.active() && len(e.found) == 0; batches-- {
		p, reversals := e.choose()
		if p == nil {
			return
		}
		for _, in := range e.answers(p, reversals) {
			if t := e.try(in, p.order, answerSteps); t.Fault == "" && e.keep(e.trace(t), false) {
				e.reshape(t)
			}
		}
	}
}

// answers returns the inputs that the solver proposes, in the order of [ask].
func (e *explorer) answers(p *path, reversals []int) (inputs []eval.Input) {
	answers, hard, err := ask(e.ctx, e.solver, p, reversals)
	if hard {
		e.hard++
	}
	if err != nil || e.hard == maxHard {
		e.solver = nil
	}
	for _, values := range answers {
		if in := p.with(e.Func, values); leaves(ir.Seq(in.Args)) <= 2*maxLength {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// reshape tries an input that has got further than others with one argument drawn
// afresh, since what stops it next may be beyond the solver: a float, a
// member of a union, the size of a dictionary.
func (e *explorer) reshape(t trial) {
	for i := 0; i < reshapes && e.active() && len(e.found) == 0; i++ {
		at := i % len(t.input.Args)
		if kind := e.Func.Params[at].Var.Type; kind == ir.Int || kind == ir.Bool {
			continue
		}
		in := newInput(e.Func, with(t.input.Args, at, e.sampler.Next().Args[at]), t.input.Aliasing)
		if next := e.try(in, t.order, sampleSteps); next.Fault == "" && !next.Spent {
			e.keep(e.trace(next), true)
		}
	}
}

// trace runs t again with shadows.
func (e *explorer) trace(t trial) *path {
	p, trace := &path{trial: t}, &eval.Trace{Limit: maxDecisions}
	steps := min(answerSteps, 4*t.Steps+sampleSteps)
	e.steps -= e.Judge(p.shadowed(e.Func, trace), eval.Options{Python: e.Python, Steps: steps, Order: t.order, Trace: trace}).Steps
	p.decisions, p.asked = trace.Decisions, make([]bool, len(trace.Decisions))
	return p
}

// keep adds a path to those to explore, and reports whether it takes a side that none has taken.
func (e *explorer) keep(p *path, onlyIfNew bool) (isNew bool) {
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
