// Package infer finds loop invariants and termination measures.
//
// It proposes many candidates: relations that fit the states seen while
// running the function, the contract restricted to the part already done, and
// what the loop's own code suggests. Those that a run falsifies are dropped.
// The rest are handed to package vc as if the user had written them, and the
// ones that cannot be proved are dropped until the remainder hold together
// (Houdini). So nothing here is trusted.
package infer

import (
	"context"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// Found is a set of hints, with the conditions that they give. Each hinted
// invariant has been proved, and Outcomes holds that and whatever else was.
type Found struct {
	Hints      vc.Hints
	Conditions *vc.Conditions
	Outcomes   map[int]prover.Outcome
}

// Guesser proposes ever larger sets of hints for one function.
type Guesser struct {
	prog          *ir.Program
	unit          *ir.Func
	backend       prover.Backend
	given         map[*ir.Loop][]*ir.Clause
	hints         vc.Hints
	budget, spent uint64 // solver steps: no further tier is begun once they are spent
	begun         bool
	tier          int
	insisted      int
	loops         []*loop
}

// New returns a Guesser for f, which also tries the given candidates.
func New(prog *ir.Program, f *ir.Func, backend prover.Backend, budget uint64, given map[*ir.Loop][]*ir.Clause, terminates map[*ir.Loop]bool) *Guesser {
	g := &Guesser{prog: prog, unit: f, backend: backend, budget: budget, given: given, hints: vc.Hints{Terminates: terminates}}
	if len(given) > 0 && len(terminates) > 0 {
		g.tier = -1
	}
	return g
}

// First returns the hints that cost nothing: the likeliest measures.
func (g *Guesser) First() vc.Hints {
	g.hints.Measures = map[*ir.Loop][]*ir.Node{}
	for _, f := range inlined(g.unit) {
		f.Body.Walk(func(n *ir.Node) bool {
			if n.Op == ir.While && len(n.Loop.Decreases) == 0 {
				if guesses := loopMeasures(f, n); len(guesses) > 0 {
					g.hints.Measures[n.Loop] = guesses[0]
				}
			}
			return true
		})
	}
	return g.hints
}

// inlined returns f and the functions whose bodies its proof may run.
func inlined(f *ir.Func) []*ir.Func {
	out := []*ir.Func{f}
	for i := 0; i < len(out) && i < 200; i++ {
		for _, h := range out[i].Callees() {
			if !h.ByContract() && h.Cycle == "" && !slices.Contains(out, h) {
				out = append(out, h)
			}
		}
	}
	return out
}

// Next returns hints that may prove more than last, whose goals had those
// outcomes; or nil if there are none.
func (g *Guesser) Next(ctx context.Context, last *vc.Conditions, outcomes map[int]prover.Outcome) (*Found, error) {
	if g.tier++; g.tier > tiers || g.spent > g.budget || g.begun && len(last.Loops) == 0 {
		return nil, nil
	}
	found := &Found{g.hints, last, outcomes}
	onlyMeasures := !found.any(func(ob *vc.Obligation) bool { return !ob.Measure })
	if !g.begun && (onlyMeasures || len(last.Loops) == 0) {
		g.begun = true
		var err error
		if found, err = g.measures(ctx, found); err != nil || len(last.Loops) == 0 || !found.any(func(*vc.Obligation) bool { return true }) {
			return found, err
		}
	}
	g.begun = true
	found, err := g.houdini(ctx, g.candidates(last.Loops))
	if err != nil {
		return nil, err
	}
	return g.measures(ctx, found)
}

// any reports whether an obligation that satisfies pred is open.
func (f *Found) any(pred func(*vc.Obligation) bool) bool {
	for id, ob := range f.Conditions.Obligations {
		if !f.Outcomes[id].Proved && pred(ob) {
			return true
		}
	}
	return false
}

// check generates the conditions for hints and tries the wanted obligations.
func (g *Guesser) check(ctx context.Context, hints vc.Hints, effort prover.Effort, wanted func(*vc.Obligation) bool) (*Found, error) {
	c := vc.Generate(g.prog, g.unit, hints)
	steps := logic.Select(c.Query.Steps, func(id int) bool { return wanted(c.Obligations[id]) })
	outcomes, err := g.backend.Prove(ctx, c.Query, steps, effort)
	for _, o := range outcomes {
		g.spent += o.Steps
	}
	return &Found{hints, c, outcomes}, err
}

// glance tries the wanted obligations of found that are still open.
func (g *Guesser) glance(ctx context.Context, found *Found, wanted func(*vc.Obligation) bool) error {
	q := found.Conditions.Query
	outcomes, err := g.backend.Prove(ctx, q, logic.Select(q.Steps, func(id int) bool {
		return wanted(found.Conditions.Obligations[id]) && !found.Outcomes[id].Proved
	}), prover.Glance)
	maps.Copy(found.Outcomes, outcomes)
	return err
}

// houdini keeps the largest subset of the candidates that is inductive.
func (g *Guesser) houdini(ctx context.Context, candidates map[*ir.Loop][]*guess) (*Found, error) {
	for {
		guessed := map[*ir.Clause]*guess{}
		g.hints.Invariants = map[*ir.Loop][]*ir.Clause{}
		for loop, guesses := range candidates {
			for _, c := range guesses {
				guessed[c.clause] = c
				g.hints.Invariants[loop] = append(g.hints.Invariants[loop], c.clause)
			}
		}
		isGuess := func(ob *vc.Obligation) bool { return guessed[ob.Clause] != nil }
		found, err := g.check(ctx, g.hints, prover.Glance, isGuess)
		if err == nil {
			err = g.insist(ctx, found)
		}
		if err != nil || !found.any(isGuess) {
			return found, err
		}
		failed := map[*ir.Clause]bool{}
		for id, ob := range found.Conditions.Obligations {
			failed[ob.Clause] = failed[ob.Clause] || !found.Outcomes[id].Proved
		}
		for loop, guesses := range candidates {
			var kept []*guess
			for _, c := range guesses {
				if failed[c.clause] && g.spent > g.budget/2 {
					c = nil
				} else if failed[c.clause] {
					c = c.weaker
				}
				if c != nil && g.spent <= 3*g.budget {
					kept = append(kept, c)
				}
			}
			candidates[loop] = kept
		}
	}
}

// maxInsisted is how many goals of one function that ran out of steps get more.
const maxInsisted = 4

func (g *Guesser) insist(ctx context.Context, found *Found) error {
	q := found.Conditions.Query
	outcomes, err := g.backend.Prove(ctx, q, logic.Select(q.Steps, func(id int) bool {
		if !found.Outcomes[id].Spent || g.insisted >= maxInsisted {
			return false
		}
		g.insisted++
		return true
	}), prover.Again)
	for id, o := range outcomes {
		if found.Outcomes[id] = o; o.Proved {
			g.insisted--
		}
	}
	return err
}

// measures tries further measures for the loops and the recursion that need them.
func (g *Guesser) measures(ctx context.Context, found *Found) (*Found, error) {
	isMeasure := func(ob *vc.Obligation) bool { return ob.Measure }
	err := g.glance(ctx, found, isMeasure)
	if err != nil {
		return nil, err
	}
	best, last := g.hints, found
	best.Measures = maps.Clone(best.Measures)
	improved := false
	for round := 0; ; round++ {
		trial, more := best, false
		trial.Measures = maps.Clone(best.Measures)
		opens := func(f *Found, loop *ir.Loop) bool {
			return f.any(func(ob *vc.Obligation) bool { return ob.Measure && ob.Loop == loop })
		}
		var tried []*ir.Loop
		for _, site := range found.Conditions.Loops {
			if n := site.Node; n.Op == ir.While && len(n.Loop.Decreases) == 0 && opens(last, n.Loop) {
				if guesses := loopMeasures(site.Func, n); round+1 < len(guesses) {
					trial.Measures[n.Loop], tried, more = guesses[round+1], append(tried, n.Loop), true
				}
			}
		}
		if guesses := recursionMeasures(g.unit); len(g.unit.Decreases) == 0 && opens(last, nil) && round < len(guesses) {
			trial.Measure, tried, more = guesses[round], append(tried, nil), true
		}
		if !more {
			break
		}
		if last, err = g.check(ctx, trial, prover.Glance, isMeasure); err != nil {
			return nil, err
		}
		for _, loop := range slices.DeleteFunc(tried, func(l *ir.Loop) bool { return opens(last, l) }) {
			if improved = true; loop == nil {
				best.Measure = trial.Measure
			} else {
				best.Measures[loop] = trial.Measures[loop]
			}
		}
	}
	if !improved {
		return found, nil
	}
	g.hints = best
	return &Found{best, vc.Generate(g.prog, g.unit, best), map[int]prover.Outcome{}}, nil
}
