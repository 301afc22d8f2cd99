package certify

// This file states what the built-in functions mean, at the terms that occur. Each
// proof names theorems of lemmas.lean, and its formula is their conclusion, part
// for part.

import (
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// unless is the claim `otherwise ∨ x = y`, with its proof.
type unless struct{ otherwise, x, y, proof term }

// conclude states u, with its equation in the form that suits the sort.
func (s *solver) conclude(u unless) {
	switch u.x.Sort {
	case s.b.Int:
		u.proof = s.Proof("to_equal", u.proof)
	case s.b.Bool:
		u.proof = s.Proof("to_agree", u.proof)
	}
	s.state(Hypothesis{s.Or(u.otherwise, s.equation(u.x, u.y)), u.proof})
}

// reduces states an equation that holds by computation.
func (s *solver) reduces(x, y term) {
	name := "reflexive"
	switch x.Sort {
	case s.b.Int:
		name = "equal_self"
	case s.b.Bool:
		name = "agree_self"
	}
	s.state(Hypothesis{s.equation(x, y), s.Proof(name, y)})
}

// introduce states the lemmas of t and of its parts.
func (s *solver) introduce(t term) {
	b := s.b
	if s.known[t] {
		return
	}
	s.known[t] = true
	for _, a := range t.Args {
		if a.Sort == b.Bool {
			s.literal(a)
		} else {
			s.introduce(a)
		}
	}
	switch {
	case t == b.True:
		s.state(Hypothesis{t, s.Proof("True.intro")})
	case t.Name == choose:
		s.conclude(unless{s.Not(t.Args[0]), t, t.Args[1], s.Proof("choose_first", t.Args...)})
		s.conclude(unless{t.Args[0], t, t.Args[2], s.Proof("choose_second", t.Args...)})
		if t.Sort == b.Int {
			s.between(t)
		}
	case t.Op == logic.Times:
		s.multiplyOut(t)
	case t.Name == quotient:
		multiple, most := b.Apply(mul, b.Int, t.Args[1], t), new(big.Int).Sub(t.Args[1].Num, big.NewInt(1))
		bounds := s.And(b.Apply(atMost, b.Bool, multiple, t.Args[0]), b.Apply(atMost, b.Bool, t.Args[0], b.Apply(add, b.Int, multiple, b.Num(most))))
		s.state(Hypothesis{bounds, s.Proof("quotient_bounds", t.Args[0], s.Proof(most.String()))})
	}
	switch kind := t.Sort.Kind; {
	case t.Op == logic.Make:
		for i, a := range t.Args {
			s.reduces(s.half(t, i), a)
		}
	case t.Op == logic.Inject && t.N == 0:
		s.state(Hypothesis{s.isLeft(t), s.Proof("True.intro")})
		s.reduces(s.half(t, 0), t.Args[0])
	case t.Op == logic.Inject:
		s.state(Hypothesis{s.Not(s.isLeft(t)), s.Proof("not_false")})
		s.reduces(s.half(t, 1), t.Args[0])
	case kind == logic.SumSort:
		s.conclude(unless{s.Not(s.isLeft(t)), b.Inject(t.Sort, 0, s.half(t, 0)), t, s.Proof("left_or", t)})
		s.conclude(unless{s.isLeft(t), b.Inject(t.Sort, 1, s.half(t, 1)), t, s.Proof("right_or", t)})
	case kind == logic.IntSort:
		s.form(t)
	}
}

// between states the bounds of a choice between constants, so that a sum of many needs no cases.
func (s *solver) between(t term) {
	b, x, y := s.b, t.Args[1], t.Args[2]
	if len(s.form(x).entries)+len(s.form(y).entries) > 0 {
		return
	}
	name := "choose_rising"
	if s.form(x).constant.Cmp(s.form(y).constant) > 0 {
		name, x, y = "choose_falling", y, x
	}
	bounds := s.And(b.Apply(atMost, b.Bool, x, t), b.Apply(atMost, b.Bool, t, y))
	s.state(Hypothesis{s.Or(s.Not(b.Apply(atMost, b.Bool, x, y)), bounds), s.Proof(name, t.Args...)})
}

// unpair states that t, if it is a pair or the unit, is made of its fields. Few proofs need that.
func (s *solver) unpair(t term) {
	switch {
	case t.Sort.Kind != logic.ProductSort || t.Op == logic.Make:
	case len(t.Sort.Args) == 0:
		s.reduces(s.b.Make(), t)
	default:
		s.reduces(s.b.Make(s.half(t, 0), s.half(t, 1)), t)
	}
}
