package product

import (
	"cmp"
	"iter"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

const (
	maxSites      = 8 // of one version, that are tried as loops
	minRough      = 2 // built-ins on text, with fewer of which a proof is quick as it is
	maxAlignments = 4 // ways to expand them that are tried
)

// A Trial runs a product on sample inputs. It reports whether the loops kept in
// step, and how many of Product.Relations held throughout.
type Trial func(*Product) (inStep bool, relations int)

// Products yields the products of c that are worth trying to prove, the most
// promising first. It uses try to discard those whose loops are not in step.
func (l *Linker) Products(c *Case, twins [][2]*ir.Func, try Trial) iter.Seq[*Product] {
	return func(yield func(*Product) bool) {
		if old, updated := c.Funcs[0], c.Funcs[1]; len(twins) == 0 && old.Cycle != "" && updated.Cycle != "" && c.SameArguments() &&
			old.Result.Type == updated.Result.Type && old.Pure() && updated.Pure() && !old.Varies && !updated.Varies &&
			!slices.ContainsFunc(slices.Concat(l.Shares(old), l.Shares(updated)), IsWhole) && !yield(l.Build(c, Plan{induct: true})) {
			return
		}
		if len(l.sharedBuiltins(c)) >= minRough {
			base := Plan{Twins: twins, abstract: true, rough: true}
			apart := l.Build(c, base)
			inStep, _ := l.inStep(c, base, apart, try)
			if apart.shapes == [2]string{} {
				inStep = []*Product{apart}
			}
			if len(inStep) > 0 && !apart.Lopsided && !yield(inStep[0]) {
				return
			}
		}
		for _, abstract := range []bool{true, false} {
			base := Plan{Twins: twins, abstract: abstract}
			apart := l.Build(c, base)
			loopless := apart.shapes == [2]string{}
			if loopless && (!yield(apart) || Effectful(c.Funcs[0]) && !apart.abstract) {
				return
			}
			inStep, loose := l.inStep(c, base, apart, try)
			for _, p := range inStep {
				if !yield(p) {
					return
				}
			}
			if !loopless && !yield(apart) || loose != nil && !yield(l.Build(c, *loose)) {
				return
			}
			// A built-in that meets a closed form is a loop with an invariant to find.
			for i, sites := range apart.sites {
				if loopless && len(sites) > 0 && len(apart.sites[1-i]) == 0 {
					if base.expand = set(sites[:1]); !yield(l.Build(c, base)) {
						return
					}
				}
			}
			if !apart.abstract {
				return
			}
		}
	}
}

// inStep returns the products whose loops keep in step, the simplest first and then
// those in which the most relations hold; and a plan in which they do not.
func (l *Linker) inStep(c *Case, base Plan, apart *Product, try Trial) (viable []*Product, loose *Plan) {
	size, relations := map[*Product]int{}, map[*Product]int{}
	for plan := range l.alignments(c, base, apart) {
		plans := []Plan{plan, plan, plan, plan}
		plans[1].rest, plans[2].peel[0], plans[3].peel[1] = restIteration, true, true
		known := len(viable)
		for i, variant := range plans {
			p := l.Build(c, variant)
			inStep, held := try(p)
			if size[p], relations[p] = len(plan.expand), held; inStep {
				viable = append(viable, p)
			}
			if inStep && i == 0 {
				break
			}
		}
		if len(viable) == known && loose == nil {
			plan.rest = restLoop
			loose = &plan
		}
	}
	slices.SortStableFunc(viable, func(p, q *Product) int { return cmp.Or(size[p]-size[q], relations[q]-relations[p]) })
	return viable[:min(len(viable), maxAlignments)], loose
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
					if len(x.sites)+len(y.sites) == size && x.shape == y.shape && x.shape != "" && !callAlike(x.sites, y.sites) &&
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

// callAlike reports whether xs and ys call one built-in, whose contract then says more than its loop.
func callAlike(xs, ys []*ir.Node) bool {
	return slices.ContainsFunc(xs, func(x *ir.Node) bool {
		return x.Op == ir.Call && slices.ContainsFunc(ys, func(y *ir.Node) bool { return y.Op == ir.Call && x.Func.ID == y.Func.ID })
	})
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
