package smt

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// chooseTriggers returns an equivalent body for the quantifier q, and the
// patterns on which a solver should instantiate it.
//
// A pattern cannot hold arithmetic, so a variable that occurs only as in
// xs[i + 1] is first shifted. The candidates are then the smallest applications
// over the variables. Each one that covers all variables is a trigger, unless
// its instances would match it again and another will do. If none covers all,
// several are combined.
func chooseTriggers(b *logic.Builder, q *logic.Term) (*logic.Term, [][]*logic.Term) {
	body, all := q.Args[0], uint64(0)
	for _, v := range q.Vars {
		all |= v.Free
	}
	apps := applications(body, all)
	for _, v := range q.Vars {
		if !slices.ContainsFunc(apps, func(t *logic.Term) bool { return t.Free&v.Free != 0 && t.Matchable() }) {
			body = shift(b, body, v, apps)
			apps = applications(body, all)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(apps), func(t *logic.Term) bool { return !t.Matchable() })
	candidates = slices.DeleteFunc(candidates, func(t *logic.Term) bool { return holdsSmaller(t, t.Free&all, all) })
	safe := slices.DeleteFunc(slices.Clone(candidates), func(t *logic.Term) bool {
		return slices.ContainsFunc(apps, func(u *logic.Term) bool { return loops(t, u, all) })
	})
	if triggers := cover(safe, all); triggers != nil {
		return body, triggers
	}
	return body, cover(candidates, all)
}

// applications returns those in body that hold one of vars, and no variable of
// an inner quantifier.
func applications(body *logic.Term, vars uint64) []*logic.Term {
	type visit struct {
		term  *logic.Term
		inner uint64
	}
	var out []*logic.Term
	seen := map[visit]bool{}
	var walk func(t *logic.Term, inner uint64)
	walk = func(t *logic.Term, inner uint64) {
		if t.Free&vars&^inner == 0 || seen[visit{t, inner}] {
			return
		}
		seen[visit{t, inner}] = true
		if t.IsApplication() && t.Op != logic.Seq && t.Op != logic.Same && t.Free&inner == 0 && !slices.Contains(out, t) {
			out = append(out, t)
		}
		for _, v := range t.Vars {
			inner |= v.Free
		}
		for _, a := range t.Args {
			walk(a, inner)
		}
	}
	walk(body, 0)
	return out
}

// shift changes the variable v so that some operand ±v + c becomes plain v.
func shift(b *logic.Builder, body, v *logic.Term, apps []*logic.Term) *logic.Term {
	for _, t := range apps {
		for _, a := range t.Args {
			if a.Op != logic.Linear {
				continue
			}
			i := slices.Index(a.Args, v)
			if i < 0 || a.Coeffs[i].CmpAbs(big.NewInt(1)) != 0 {
				continue
			}
			if rest := b.AddScaled(a, new(big.Int).Neg(a.Coeffs[i]), v); rest.Free>>v.N == 0 {
				return b.Replace(body, v, b.AddScaled(b.Small(0), a.Coeffs[i], b.Sub(v, rest)))
			}
		}
	}
	return body
}

// holdsSmaller reports whether an application inside t covers the same variables.
func holdsSmaller(t *logic.Term, covered, all uint64) bool {
	return slices.ContainsFunc(t.Args, func(a *logic.Term) bool {
		return a.Free&all == covered && (a.IsApplication() && a.Op != logic.Seq || holdsSmaller(a, covered, all))
	})
}

// loops reports whether u is a larger instance of the pattern t.
func loops(t, u *logic.Term, vars uint64) bool {
	if t == u || t.Symbol() != u.Symbol() {
		return false
	}
	larger := false
	for i, a := range t.Args {
		switch other := u.Args[i]; {
		case a == other:
		case a.Op != logic.Bound || a.Free&vars == 0:
			return false
		case other.Op != logic.Bound && other.Free&vars != 0:
			larger = true
		}
	}
	return larger
}

const maxTriggers = 6

// cover returns triggers made of candidates that each hold all of vars.
func cover(candidates []*logic.Term, vars uint64) (triggers [][]*logic.Term) {
	for _, t := range candidates {
		if t.Free&vars == vars {
			triggers = append(triggers, []*logic.Term{t})
		}
	}
	// A term that only a call can supply may never turn up, so the parts are offered too.
	if slices.ContainsFunc(triggers, func(t []*logic.Term) bool { return t[0].Op != logic.Apply }) {
		return triggers
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(t *logic.Term) bool { return t.Free&vars == vars })
	var extend func(chosen []*logic.Term, missing uint64)
	extend = func(chosen []*logic.Term, missing uint64) {
		if missing == 0 {
			triggers = append(triggers, slices.Clone(chosen))
			return
		}
		for _, t := range candidates {
			if t.Free&missing&-missing != 0 && len(triggers) < maxTriggers {
				extend(append(chosen, t), missing&^t.Free)
			}
		}
	}
	var held uint64
	for _, t := range candidates {
		held |= t.Free
	}
	if held&vars == vars {
		extend(nil, vars)
	}
	return triggers
}
