package vc

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// This file answers easy questions from what is known on the current path, so
// that an index known not to be negative is emitted plain, and most bounds
// checks never reach a prover. It shows t >= 0 by subtracting multiples of
// known non-negative sums until a constant is left. It may always fail.

const (
	loreWindow = 96  // how many of the latest entries are consulted
	loreDepth  = 4   // how many of them one argument may use
	loreSteps  = 120 // per question
)

// learn adds t, which holds on the current path, to its lore.
func (g *generator) learn(t term) {
	switch {
	case t.Op == logic.And:
		for _, a := range t.Args {
			g.learn(a)
		}
		return
	case t.Op == logic.Not && t.Args[0].Op == logic.Or:
		for _, a := range t.Args[0].Args {
			g.learn(g.Not(a))
		}
		return
	case t.Op == logic.Eq && t.Args[0].Sort == g.Int:
		g.learn(g.And(g.Le(t.Args[0], t.Args[1]), g.Le(t.Args[1], t.Args[0])))
	case t.Op == logic.Not && t.Args[0].Op == logic.Eq && t.Args[0].Args[0].Sort == g.Int:
		if x, y := t.Args[0].Args[0], t.Args[0].Args[1]; g.holds(g.Le(x, y)) {
			g.learn(g.Lt(x, y))
		} else if g.holds(g.Le(y, x)) {
			g.learn(g.Lt(y, x))
		}
	case t.Op == logic.True, t.Op == logic.Forall:
		return
	}
	g.st.lore = &path{parent: g.st.lore, cond: t, depth: g.st.lore.len() + 1}
}

// decide returns true or false if lore settles t, and otherwise t.
func (g *generator) decide(t term) term {
	if g.holds(t) {
		return g.True
	} else if g.holds(g.Not(t)) {
		return g.False
	}
	return t
}

func (g *generator) holds(t term) bool {
	if t.Op == logic.True || t.Op == logic.False {
		return t.Op == logic.True
	}
	q := question{generator: g, steps: loreSteps}
	return q.holds(t)
}

// numeral returns the value of t if lore has it, and otherwise t.
func (g *generator) numeral(t term) term {
	for p, n := g.st.lore, 0; p != nil && n < loreWindow && !t.IsNum(); p, n = p.parent, n+1 {
		if c := p.cond; c.Op == logic.Eq && c.Args[0].Sort == g.Int {
			zero := g.Sub(c.Args[0], c.Args[1])
			for _, same := range []term{g.Sub(t, zero), g.Add(t, zero)} {
				if same.IsNum() {
					return same
				}
			}
		}
	}
	return t
}

type question struct {
	*generator
	steps int
}

func (q *question) holds(t term) bool {
	if q.steps--; q.steps < 0 {
		return false
	}
	for p, n := q.st.lore, 0; p != nil && n < loreWindow; p, n = p.parent, n+1 {
		if p.cond == t {
			return true
		}
	}
	fails := func(a term) bool { return !q.holds(a) }
	refuted := func(a term) bool { return q.holds(q.Not(a)) }
	switch t.Op {
	case logic.True:
		return true
	case logic.And:
		return !slices.ContainsFunc(t.Args, fails)
	case logic.Or:
		return slices.ContainsFunc(t.Args, q.holds)
	case logic.NonNeg:
		return q.nonNeg(t.Args[0], loreDepth)
	case logic.Eq:
		x, y := t.Args[0], t.Args[1]
		return x.Sort == q.Int && q.holds(q.Le(x, y)) && q.holds(q.Le(y, x))
	case logic.Not:
		switch a := t.Args[0]; {
		case a.Op == logic.And:
			return slices.ContainsFunc(a.Args, refuted)
		case a.Op == logic.Or:
			return !slices.ContainsFunc(a.Args, func(c term) bool { return !refuted(c) })
		case a.Op == logic.Eq && a.Args[0].Sort == q.Int:
			return q.holds(q.Lt(a.Args[0], a.Args[1])) || q.holds(q.Lt(a.Args[1], a.Args[0]))
		}
	}
	return false
}

func (q *question) nonNeg(t term, depth int) bool {
	if t.IsNum() {
		return t.Num.Sign() >= 0
	}
	if q.steps--; q.steps < 0 || depth == 0 {
		return false
	}
	sum := t.Linear()
	last := len(sum.Terms) - 1 // the newest, which is defined from older ones
	atom, c := sum.Terms[last], sum.Coeffs[last]
	// With known >= 0, t >= 0 follows from k*t - |c|*known > -k, which has no atom.
	using := func(known term) bool {
		other := known.Linear()
		i := slices.Index(other.Terms, atom)
		if i < 0 || other.Coeffs[i].Sign() != c.Sign() {
			return false
		}
		k := new(big.Int).Abs(other.Coeffs[i])
		rest := q.AddScaled(q.Num(new(big.Int).Sub(k, big.NewInt(1))), k, t)
		return q.nonNeg(q.AddScaled(rest, new(big.Int).Neg(new(big.Int).Abs(c)), known), depth-1)
	}
	if slices.ContainsFunc(q.bounds(atom), using) {
		return true
	}
	for p, n := q.st.lore, 0; p != nil && n < loreWindow && q.steps > 0; p, n = p.parent, n+1 {
		if p.cond.Op == logic.NonNeg && using(p.cond.Args[0]) {
			return true
		}
	}
	if atom.Op == logic.Ite {
		side := func(cond, value term) bool {
			lore := q.st.lore
			defer func() { q.st.lore = lore }()
			q.st.lore = &path{parent: lore, cond: cond}
			return q.nonNeg(q.AddScaled(t, c, q.Sub(value, atom)), depth-1)
		}
		return side(atom.Args[0], atom.Args[1]) && side(q.Not(atom.Args[0]), atom.Args[2])
	}
	return false
}

// bounds returns sums that are non-negative because of what atom is.
func (q *question) bounds(atom term) []term {
	switch atom.Op {
	case logic.Len:
		return []term{atom}
	case logic.ModBy:
		return []term{atom, q.Sub(q.Sub(q.Num(atom.Num), q.Small(1)), atom)}
	case logic.DivBy:
		rest := q.Sub(atom.Args[0], q.Mul(q.Num(atom.Num), atom))
		return []term{rest, q.Sub(q.Sub(q.Num(atom.Num), q.Small(1)), rest)}
	case logic.Mod:
		if q.nonNeg(q.Sub(atom.Args[1], q.Small(1)), 2) {
			return []term{atom, q.Sub(q.Sub(atom.Args[1], q.Small(1)), atom)}
		}
	case logic.Clamp:
		if q.nonNeg(atom.Args[1], 2) {
			return []term{atom, q.Sub(atom.Args[1], atom)}
		}
	}
	return nil
}
