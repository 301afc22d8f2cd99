package product

import (
	"iter"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

const (
	maxSites      = 8 // of one version, that are tried as loops
	maxAlignments = 4 // ways to expand them that are tried
)

// Trial says what running a product on sample inputs showed.
type Trial int

// The results of a trial.
const (
	Passed    Trial = iota
	OutOfStep       // it was stuck at CodeOutOfStep
	Untried         // no run came to an end
)

// Products yields the products of c that are worth trying to prove, the most
// promising first. It uses try to discard those whose loops are not in step.
func (l *Linker) Products(c *Case, twins [][2]*ir.Func, try func(*Product) Trial) iter.Seq[*Product] {
	return func(yield func(*Product) bool) {
		if old, updated := c.Funcs[0], c.Funcs[1]; len(twins) == 0 && old.Cycle != "" && updated.Cycle != "" && c.SameArguments() &&
			old.Result.Type == updated.Result.Type && old.Pure() && updated.Pure() && !old.Varies && !updated.Varies &&
			!slices.ContainsFunc(slices.Concat(l.Shares(old), l.Shares(updated)), IsWhole) && !yield(l.Build(c, Plan{induct: true})) {
			return
		}
		for _, abstract := range []bool{true, false} {
			base := Plan{Twins: twins, abstract: abstract}
			apart := l.Build(c, base)
			loopless := apart.shapes == [2]string{}
			if loopless && !yield(apart) {
				return
			}
			var loose []Plan
			for plan := range l.alignments(c, base, apart) {
				inStep := false
				for _, variant := range variants(plan) {
					p := l.Build(c, variant)
					trial := try(p)
					if trial != OutOfStep && !yield(p) {
						return
					}
					if inStep = trial == Passed || trial == Untried && variant.rest == restIteration; inStep {
						break
					}
				}
				if !inStep {
					plan.rest = restLoop
					loose = append(loose, plan)
				}
			}
			if !loopless && !yield(apart) || len(loose) > 0 && !yield(l.Build(c, loose[0])) || !apart.abstract {
				return
			}
		}
	}
}

func variants(plan Plan) []Plan {
	all := []Plan{plan, plan, plan, plan}
	all[1].peel[0], all[2].peel[1], all[3].rest = true, true, restIteration
	return all
}

// alignments yields plans that run loops in lockstep. Those come first in which,
// with the fewest expansions, every loop has a partner.
func (l *Linker) alignments(c *Case, base Plan, apart *Product) iter.Seq[Plan] {
	return func(yield func(Plan) bool) {
		base.lockstep = true
		left := maxAlignments
		offer := func(sites ...*ir.Node) bool {
			plan := base
			plan.expand = set(sites)
			left--
			return yield(plan) && left > 0
		}
		if apart.shapes[0] == apart.shapes[1] && apart.shapes[0] != "" && !offer() {
			return
		}
		type expansion struct {
			sites []*ir.Node
			shape string
		}
		var options [2][]expansion
		for i := range options {
			for _, sites := range subsets(apart.sites[i][:min(len(apart.sites[i]), maxSites)]) {
				plan := base
				plan.expand = set(sites)
				b, _ := l.prepare(c, plan)
				options[i] = append(options[i], expansion{sites, b.shapes[i]})
			}
		}
		for size := 1; size <= 3; size++ {
			for _, x := range options[0] {
				for _, y := range options[1] {
					if len(x.sites)+len(y.sites) == size && x.shape == y.shape && x.shape != "" &&
						(apart.shapes[0] != apart.shapes[1] || x.shape != apart.shapes[0]) && !offer(slices.Concat(x.sites, y.sites)...) {
						return
					}
				}
			}
		}
		if apart.shapes[0] != apart.shapes[1] && apart.shapes[0] != "" && apart.shapes[1] != "" {
			offer()
		}
	}
}

func set(nodes []*ir.Node) map[*ir.Node]bool {
	members := map[*ir.Node]bool{}
	for _, n := range nodes {
		members[n] = true
	}
	return members
}

// subsets returns those of at most two nodes, the smaller first.
func subsets(nodes []*ir.Node) [][]*ir.Node {
	all := [][]*ir.Node{nil}
	for _, n := range nodes {
		all = append(all, []*ir.Node{n})
	}
	for i, n := range nodes {
		for _, m := range nodes[:i] {
			all = append(all, []*ir.Node{m, n})
		}
	}
	return all
}
