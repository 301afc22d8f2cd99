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
	smallCase   = 5 // the most uses of a case that is not worth dividing
	maxDivision = 4 // how deeply cases nest
)

// pending is a case that is yet to be cut, and the lifted formulas that hold in it.
type pending struct {
	*Case
	goal    *logic.Term
	assumed []*logic.Term
}

// trim cuts and divides the outlines that from found.
func (s *Solver) trim(ctx context.Context, options string, from *outliner, outlines map[int]*Outline) error {
	var level []pending
	for _, id := range slices.Sorted(maps.Keys(outlines)) {
		if o := outlines[id]; len(o.Uses) > 1 {
			level = append(level, pending{&o.Case, o.Goal, []*logic.Term{from.b.Not(from.lift(o.Goal))}})
		}
	}
	for depth := 0; len(level) > 0; depth++ {
		if err := s.cut(ctx, options, newOutliner(from.b, from.check), level); err != nil {
			return err
		}
		var next []pending
		for _, p := range level {
			if len(p.Uses) <= smallCase || depth == maxDivision {
				continue
			}
			if p.On = from.undecided(p); p.On != nil {
				p.Then, p.Else = &Case{Uses: p.Uses}, &Case{Uses: p.Uses}
				assumed := slices.Clip(p.assumed)
				next = append(next, pending{p.Then, p.goal, append(assumed, p.On)}, pending{p.Else, p.goal, append(assumed, from.b.Not(p.On))})
			}
		}
		level = next
	}
	return nil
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
