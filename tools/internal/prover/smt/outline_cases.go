package smt

// This file makes an outline cheap to check. A checker that does not learn from
// conflicts may take twice as long for each use that it does not need, and for
// each that it looks at before it knows which way the program branched. So the
// uses are cut to a minimal core, and a large core is divided on the condition
// of an if-then-else, and cut again on each side.

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// Case is a part of an outline.
type Case struct {
	Uses       []Use
	On         *logic.Term // if set, the case is divided on this condition
	Then, Else *Case
}

const (
	smallCase    = 5  // the most uses of a case that is not worth dividing
	maxBranches  = 4  // how deeply the cases of if-then-elses nest
	maxDivisions = 10 // how deeply all cases nest
	maxAtoms     = 40 // how many ways of dividing one case are compared
)

// pending is a case that is yet to be cut, and the lifted formulas that hold in it.
type pending struct {
	*Case
	assumed []*logic.Term
}

// divide makes p's two sides, if it is divided on c.
func (p pending) divide(b *logic.Builder, c *logic.Term) []pending {
	assumed := slices.Clip(p.assumed)
	return []pending{{&Case{Uses: p.Uses}, append(assumed, c)}, {&Case{Uses: p.Uses}, append(assumed, b.Not(c))}}
}

// trim cuts and divides the outlines that from found. If thorough, it also tries
// dividing on conditions that choose no value.
func (s *Solver) trim(ctx context.Context, options string, from *outliner, outlines map[int]*Outline, thorough bool) error {
	var level []pending
	for _, id := range slices.Sorted(maps.Keys(outlines)) {
		if o := outlines[id]; len(o.Uses) > 1 {
			level = append(level, pending{&o.Case, []*logic.Term{from.b.Not(from.lift(o.Goal))}})
		}
	}
	cut := func(cases []pending) error { return s.cut(ctx, options, newOutliner(from.b, from.check), cases) }
	for depth := 0; len(level) > 0; depth++ {
		if err := cut(level); err != nil {
			return err
		}
		var next []pending
		for _, p := range level {
			if len(p.Uses) <= smallCase {
				continue
			}
			if depth < maxBranches {
				p.On = from.undecided(p)
			}
			if p.On == nil && thorough && depth < maxDivisions {
				if err := p.choose(from.b, cut); err != nil {
					return err
				}
			}
			if p.On != nil {
				sides := p.divide(from.b, p.On)
				p.Then, p.Else, next = sides[0].Case, sides[1].Case, append(next, sides...)
			}
		}
		level = next
	}
	return nil
}

// choose tries dividing p on each of its atoms, and sets p.On to the best, if any helps.
func (p pending) choose(b *logic.Builder, cut func([]pending) error) error {
	var atoms []*logic.Term
	var sides []pending
	seen := map[*logic.Term]bool{}
	visit := func(t *logic.Term) {
		compound := t.Op == logic.Not || t.Op == logic.And || t.Op == logic.Or
		if t.Sort == b.Bool && !compound && len(atoms) < maxAtoms && !slices.Contains(atoms, b.Not(t)) {
			atoms, sides = append(atoms, t), append(sides, p.divide(b, t)...)
		}
	}
	p.assumed[0].Walk(seen, visit)
	for _, u := range p.Uses {
		u.says.Walk(seen, visit)
	}
	err := cut(sides)
	// Cubes stand for the checker's time, which grows faster than the number of uses.
	cost := func(p pending) int { return len(p.Uses) * len(p.Uses) * len(p.Uses) }
	least := cost(p)
	for i, atom := range atoms {
		if total := cost(sides[2*i]) + cost(sides[2*i+1]); total < least {
			p.On, least = atom, total
		}
	}
	return err
}

// cut drops the uses that each case can do without.
func (s *Solver) cut(ctx context.Context, options string, o *outliner, cases []pending) error {
	for _, p := range cases {
		o.scoped(func() {
			for i, u := range p.Uses {
				o.command("assert", list("!", o.print(u.says), ":named", "u"+strconv.Itoa(i)))
			}
			o.refute(o.b.And(p.assumed...), `(echo "-")`)
		})
	}
	const minimize = "(set-option :smt.core.minimize "
	cores, err := s.refutations(ctx, options+minimize+"true)\n"+o.out.String()+minimize+"false)\n", len(cases))
	for i, r := range cores {
		if r == nil {
			continue
		}
		var kept []Use
		for j, u := range cases[i].Uses {
			if slices.Contains(r.core, "u"+strconv.Itoa(j)) {
				kept = append(kept, u)
			}
		}
		cases[i].Uses = kept
	}
	return err
}

// undecided returns the open condition that chooses a value in the most uses of
// p, if it does so in several.
func (o *outliner) undecided(p pending) (best *logic.Term) {
	counts := map[*logic.Term]int{nil: 1}
	for _, u := range p.Uses {
		terms := slices.Concat(u.Outer, u.Values, []*logic.Term{o.lift(u.Formula)})
		seen, counted := map[*logic.Term]bool{}, map[*logic.Term]bool{}
		for _, root := range terms {
			root.Walk(seen, func(t *logic.Term) {
				if t.Op != logic.Ite || t.Free != 0 || t.Sort == o.b.Bool {
					return
				}
				if c := t.Args[0]; !counted[c] && !slices.Contains(p.assumed, c) && !slices.Contains(p.assumed, o.b.Not(c)) {
					counted[c] = true
					if counts[c]++; counts[c] > counts[best] {
						best = c
					}
				}
			})
		}
	}
	return best
}
