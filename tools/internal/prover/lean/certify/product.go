package certify

// This file deals with products of unknowns, which the simplex takes for atoms. Each
// is first multiplied out into monomials with sorted factors. Then, if a solution
// gives one the wrong value, two sums that are not negative in it are multiplied, to get
// a linear inequality about monomials that the solution breaks. That cannot be complete.

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// expansion is a sum of monomials, and the proof that some product equals it.
type expansion struct{ sum, proof term }

func isSum(t term) bool { return t.IsNum() || t.Name == add || t.Name == sub || t.Name == mul }

// sorted reports whether x times y is a monomial.
func sorted(x, y term) bool {
	if x.Op == logic.Times {
		return sorted(x.Args[1], y) && sorted(x.Args[0], x.Args[1]) && x.Args[1].Op != logic.Times
	}
	return !isSum(x) && !isSum(y) && y.Op != logic.Times && x.ID <= y.ID
}

func (s *solver) expand(x, y term) expansion {
	b := s.b
	e, ok := s.expansions[[2]term{x, y}]
	switch s.work--; {
	case ok:
		return e
	case sorted(x, y):
		e = expansion{b.Raw(logic.Times, b.Int, x, y), s.Proof("times_sorted", x, y)}
	case x.Name == mul:
		e = s.expand(x.Args[1], y)
		e = expansion{b.Apply(mul, b.Int, x.Args[0], e.sum), s.Proof("times_mul", x.Args[0], e.proof)}
	case x.Name == add, x.Name == sub:
		p, q := s.expand(x.Args[0], y), s.expand(x.Args[1], y)
		e = expansion{b.Apply(x.Name, b.Int, p.sum, q.sum), s.Proof(map[string]string{add: "times_add", sub: "times_sub"}[x.Name], p.proof, q.proof)}
	case x.IsNum(): // a product in y is an atom, with an expansion of its own
		e = expansion{b.Apply(mul, b.Int, x, y), s.Proof("times_numeral", x, y)}
	case x.Op == logic.Times && !isSum(y):
		p := s.expand(x.Args[0], y)
		e = s.expand(p.sum, x.Args[1])
		e.proof = s.Proof("times_past", p.proof, e.proof)
	default:
		e = s.expand(y, x)
		e.proof = s.Proof("times_flip", e.proof)
	}
	s.expansions[[2]term{x, y}] = e
	return e
}

// multiplyOut states what the product t is.
func (s *solver) multiplyOut(t term) {
	if e := s.expand(t.Args[0], t.Args[1]); e.sum != t {
		s.state(Hypothesis{s.equation(t, e.sum), s.Proof("equal_of", e.proof)})
	}
}

func degree(t term) int {
	if t.Op == logic.Times {
		return degree(t.Args[0]) + degree(t.Args[1])
	}
	return 1
}

// guess returns the value of a sum of monomials, and how many of them are new. Those are
// given the value that they should have.
func (s *solver) guess(t term) (value *big.Rat, unknown int) {
	if _, known := s.forms[t]; known || len(t.Args) == 0 {
		return s.form(t).value(), 0
	}
	s.work--
	x, m := s.guess(t.Args[0])
	y, n := s.guess(t.Args[1])
	switch {
	case t.Name == add:
		return plus(x, y), m + n
	case t.Name == sub:
		return minus(x, y), m + n
	case t.Op == logic.Times:
		return product(x, y), m + n + max(1, degree(t)-2)
	}
	return product(x, y), m + n
}

const (
	lemmasAtOnce = 6
	maxProducts  = 120 // few searches that get this far succeed, and their numbers grow
)

// candidate is a product of two sums. If exact, u is zero; otherwise neither is negative.
type candidate struct {
	u, v  term
	exact bool
	cost  int
}

// multiply states products that the solution breaks, given the applications that matter in it.
func (s *solver) multiply(applications []term) {
	var atoms []term
	wrong := false
	for _, t := range applications {
		if t.Op == logic.Times && sorted(t.Args[0], t.Args[1]) {
			wrong = wrong || s.form(t).value().Cmp(product(s.form(t.Args[0]).value(), s.form(t.Args[1]).value())) != 0
			atoms = append(atoms, t.Args...)
		}
	}
	if !wrong || len(s.products) >= maxProducts {
		return
	}
	found := s.candidates(distinct(atoms))
	slices.SortStableFunc(found, func(x, y candidate) int { return cmp.Compare(x.cost, y.cost) })
	s.rounds++
	for _, c := range found[:min(len(found), lemmasAtOnce)] {
		if c.cost > found[0].cost {
			break
		}
		zero, e := s.b.Small(0), s.expand(c.u, c.v)
		holds := func(t term) term { return s.b.Apply(atMost, s.b.Bool, zero, t) }
		if s.products[e.sum] = true; c.exact {
			s.state(Hypothesis{s.Or(s.Not(s.equation(zero, c.u)), s.equation(zero, e.sum)), s.Proof("times_zero", e.proof)})
		} else {
			s.state(Hypothesis{s.Or(s.Not(s.And(holds(c.u), holds(c.v))), holds(e.sum)), s.Proof("times_sign", e.proof)})
		}
	}
}

// candidates returns the products that the solution breaks, of what is known about the atoms.
// The cheapest need no new monomial. Tangents never run out, so they take turns with those that do.
func (s *solver) candidates(atoms []term) (found []candidate) {
	try := func(u, v term, exact bool, cost int) {
		if value, unknown := s.guess(s.expand(u, v).sum); unknown <= 2 && (value.Sign() < 0 || exact && value.Sign() > 0) {
			found = append(found, candidate{u, v, exact, cost + unknown*(1+cost)})
		}
	}
	var bounds, tangents []term
	for _, x := range atoms {
		for _, sign := range []*big.Rat{one, negative(one)} {
			value := s.form(x).value()
			if tangents = append(tangents, s.beyond(s.form(x).entries, sign, value)); value.Sign() != -sign.Sign() {
				bounds = append(bounds, s.beyond(s.form(x).entries, sign, big.NewRat(int64(value.Sign()), 1)))
			}
		}
	}
	made := func(l *limit) bool {
		return slices.ContainsFunc(s.of(l.literal).term.Args, func(a term) bool { return s.products[a] })
	}
	for _, c := range s.columns {
		if !slices.ContainsFunc(c.sum, func(e entry) bool { return e.atom.Op == logic.Times || slices.Contains(atoms, e.atom) }) {
			continue
		}
		if c.reaches(lower) && c.reaches(upper) {
			for _, x := range atoms {
				try(s.beyond(c.sum, one, c.value), x, true, 0)
			}
			continue
		}
		for side, sign := range []*big.Rat{one, negative(one)} {
			if l := c.limits[side]; l != nil && !made(l) {
				bounds = append(bounds, s.beyond(c.sum, sign, l.value))
			}
		}
	}
	bounds = distinct(bounds)
	factors := distinct(slices.Concat(bounds, tangents))
	for i, u := range factors {
		for _, v := range factors[:i+1] {
			if i < len(bounds) {
				try(u, v, false, 1)
			} else {
				try(u, v, false, 2+s.rounds%2*4)
			}
		}
	}
	return found
}

// beyond returns how far a sum is above a limit, or below it if sign is -1.
func (s *solver) beyond(sum []entry, sign, limit *big.Rat) term {
	return s.sum(sumOf(combine(nil, sign, sum), floor(negative(product(sign, limit)))), unchanged)
}

func distinct(terms []term) (out []term) {
	for _, t := range terms {
		if !slices.Contains(out, t) {
			out = append(out, t)
		}
	}
	return out
}
