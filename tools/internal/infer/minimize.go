package infer

import (
	"context"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// Minimize drops the hinted invariants that a complete proof can do without.
func Minimize(ctx context.Context, prog *ir.Program, f *ir.Func, backend prover.Backend, found *Found) (*Found, error) {
	g := &Guesser{prog: prog, unit: f, backend: backend}
	var hinted []*ir.Clause
	for _, site := range found.Conditions.Loops {
		hinted = append(hinted, found.Hints.Invariants[site.Node.Loop]...)
	}
	var drop func(unwanted []*ir.Clause) error
	drop = func(unwanted []*ir.Clause) error {
		unwanted = slices.DeleteFunc(slices.Clone(unwanted), func(c *ir.Clause) bool { return !holds(found.Hints, c) })
		if len(unwanted) == 0 {
			return nil
		}
		fewer, err := g.without(ctx, found.Hints, unwanted)
		if half := len(unwanted) / 2; fewer != nil {
			found = fewer
		} else if err == nil && half > 0 {
			if err = drop(unwanted[half:]); err == nil {
				err = drop(unwanted[:half])
			}
		}
		return err
	}
	err := drop(hinted)
	return found, err
}

func holds(hints vc.Hints, c *ir.Clause) bool {
	for _, clauses := range hints.Invariants {
		if slices.Contains(clauses, c) {
			return true
		}
	}
	return false
}

// without returns a complete proof that lacks the unwanted invariants, and any that rest on them, or nil.
func (g *Guesser) without(ctx context.Context, hints vc.Hints, unwanted []*ir.Clause) (*Found, error) {
	hints.Invariants = maps.Clone(hints.Invariants)
	for {
		for loop, clauses := range hints.Invariants {
			hints.Invariants[loop] = slices.DeleteFunc(slices.Clone(clauses), func(c *ir.Clause) bool { return slices.Contains(unwanted, c) })
		}
		// The function's own goals go first, since most attempts end there.
		own := func(ob *vc.Obligation) bool { return !holds(hints, ob.Clause) }
		fewer, err := g.check(ctx, hints, prover.Glance, own)
		if err != nil || fewer.any(own) {
			return nil, err
		}
		if err := g.glance(ctx, fewer, func(*vc.Obligation) bool { return true }); err != nil {
			return nil, err
		}
		unwanted = nil
		for id, ob := range fewer.Conditions.Obligations {
			if !fewer.Outcomes[id].Proved {
				unwanted = append(unwanted, ob.Clause)
			}
		}
		if unwanted == nil {
			return fewer, nil
		}
	}
}
