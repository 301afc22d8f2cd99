package certify

import (
	"math/big"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

type term = *logic.Term

// Constant starts the name of an Apply that stands for a constant of Lean, which
// the rest of the name spells.
const Constant = "@"

// ProofSort names the sort of proofs, and of what else is neither a value nor a formula.
const ProofSort = "Proof"

// Lambda names the constant that stands for a function: its variables, then its body.
const Lambda = "fun"

const (
	add      = Constant + "Int.add"
	sub      = Constant + "Int.sub"
	mul      = Constant + "Int.mul"
	quotient = Constant + "Int.ediv"
	atMost   = Constant + "Int.le"
	equal    = Constant + "equal"  // of integers: each is at most the other
	agree    = Constant + "agree"  // of propositions: each implies the other
	choose   = Constant + "choose" // if-then-else
)

// Shaper rewrites terms so that each part is one application in Lean. Nothing is
// simplified after that, so Go and Lean agree on what a substitution gives.
//
// In a shaped term, connectives, products and unions have two parts, numerals are
// not negative, a negation is never directly under another nor an operand of a
// function.
type Shaper struct {
	b      *logic.Builder
	shaped map[term]term
}

// NewShaper returns a Shaper for the terms of b.
func NewShaper(b *logic.Builder) *Shaper { return &Shaper{b, map[term]term{}} }

// Shape returns a term that means what t does. It must hold no quantifier.
func (s *Shaper) Shape(t term) term {
	if s.shaped[t] == nil {
		s.shaped[t] = s.compose(t)
	}
	return s.shaped[t]
}

// Operand is Shape, for a term that is passed to a function or a fact.
func (s *Shaper) Operand(t term) term {
	if t = s.Shape(t); t.Op == logic.Not {
		return s.And(t, t)
	}
	return t
}

func (s *Shaper) compose(t term) term {
	b := s.b
	switch t.Op {
	case logic.False:
		return s.Not(b.True)
	case logic.Bound:
		return b.Bound(t.N, s.sort(t.Sort))
	case logic.Not:
		return s.Not(s.Shape(t.Args[0]))
	case logic.And:
		return nest(t.Args, s.Shape, s.And)
	case logic.Or:
		return nest(t.Args, s.Shape, s.Or)
	case logic.Linear:
		return s.sum(logic.Sum{Num: t.Num, Coeffs: t.Coeffs, Terms: t.Args}, s.Shape)
	case logic.NonNeg:
		return s.nonNegative(t.Args[0].Linear(), s.Shape)
	case logic.Ite:
		if c := s.Shape(t.Args[0]); c.Op == logic.Not {
			return b.Apply(choose, s.sort(t.Sort), s.Not(c), s.Operand(t.Args[2]), s.Operand(t.Args[1]))
		}
	case logic.Make:
		if len(t.Args) > 0 {
			return nest(t.Args, s.Operand, func(x, y term) term { return b.Make(x, y) })
		}
	}
	a := make([]term, len(t.Args))
	for i, arg := range t.Args {
		a[i] = s.Operand(arg)
	}
	switch t.Op {
	case logic.Eq:
		return s.equation(a[0], a[1])
	case logic.Ite:
		return b.Apply(choose, a[1].Sort, a...)
	case logic.DivBy:
		return b.Apply(quotient, b.Int, a[0], b.Num(t.Num))
	case logic.ModBy:
		k := b.Num(t.Num)
		return b.Apply(sub, b.Int, a[0], b.Apply(mul, b.Int, k, b.Apply(quotient, b.Int, a[0], k)))
	case logic.Inject:
		return s.inject(s.sort(t.Sort), len(t.Sort.Args), t.N, a[0])
	case logic.Get, logic.Is, logic.As:
		return s.member(t, a[0])
	}
	return b.With(t, s.sort(t.Sort), a)
}

// nest joins the parts from the right.
func nest[T any](parts []T, each func(T) T, pair func(x, y T) T) T {
	if len(parts) == 1 {
		return each(parts[0])
	}
	return pair(each(parts[0]), nest(parts[1:], each, pair))
}

func (s *Shaper) sort(of *logic.Sort) *logic.Sort {
	switch {
	case len(of.Args) == 0:
		return of
	case of.Kind == logic.SeqSort:
		return s.b.SortOf(of.Kind, s.sort(of.Args[0]))
	}
	return nest(of.Args, s.sort, func(x, y *logic.Sort) *logic.Sort { return s.b.SortOf(of.Kind, x, y) })
}

// inject returns x as alternative n of a union, which had that many before it was shaped.
func (s *Shaper) inject(union *logic.Sort, alternatives, n int, x term) term {
	switch {
	case alternatives == 1:
		return x
	case n == 0:
		return s.b.Inject(union, 0, x)
	}
	return s.b.Inject(union, 1, s.inject(union.Args[1], alternatives-1, n-1, x))
}

// member returns the field, alternative or test t of the shaped x.
func (s *Shaper) member(t, x term) term {
	var tests []term
	for i := range min(t.N+1, len(t.Args[0].Sort.Args)-1) {
		if i == t.N {
			tests, x = append(tests, s.isLeft(x)), s.half(x, 0)
		} else {
			tests, x = append(tests, s.Not(s.isLeft(x))), s.half(x, 1)
		}
	}
	switch {
	case t.Op != logic.Is:
		return x
	case len(tests) == 0:
		return s.b.True
	}
	return nest(tests, unchanged, s.And)
}

func (s *Shaper) isLeft(union term) term {
	return s.b.With(&logic.Term{Op: logic.Is}, s.b.Bool, []term{union})
}

// half returns a field of a pair, or an alternative of a union.
func (s *Shaper) half(x term, n int) term {
	op := logic.Get
	if x.Sort.Kind == logic.SumSort {
		op = logic.As
	}
	return s.b.With(&logic.Term{Op: op, N: n}, x.Sort.Args[n], []term{x})
}

func unchanged(t term) term { return t }

// sum returns the shaped sum, given how to shape its terms.
func (s *Shaper) sum(sum logic.Sum, shape func(term) term) term {
	plus, minus := s.side(sum, 1, shape), s.side(sum, -1, shape)
	if minus == s.b.Small(0) {
		return plus
	}
	return s.b.Apply(sub, s.b.Int, plus, minus)
}

// side adds up the parts of sum that have that sign, without the sign.
func (s *Shaper) side(sum logic.Sum, sign int, shape func(term) term) term {
	b := s.b
	var parts []term
	for i, c := range sum.Coeffs {
		if size := b.Num(new(big.Int).Abs(c)); c.Sign() == sign && size == b.Small(1) {
			parts = append(parts, shape(sum.Terms[i]))
		} else if c.Sign() == sign {
			parts = append(parts, b.Apply(mul, b.Int, size, shape(sum.Terms[i])))
		}
	}
	if sum.Num.Sign() == sign {
		parts = append(parts, b.Num(new(big.Int).Abs(sum.Num)))
	}
	if len(parts) == 0 {
		return b.Small(0)
	}
	return nest(parts, unchanged, func(x, y term) term { return b.Apply(add, b.Int, x, y) })
}

// nonNegative returns 0 <= sum. A strict comparison is the negation of the opposite one.
func (s *Shaper) nonNegative(sum logic.Sum, shape func(term) term) term {
	if sum.Num.Sign() < 0 {
		sum.Num = new(big.Int).Add(sum.Num, big.NewInt(1))
		return s.Not(s.b.Apply(atMost, s.b.Bool, s.side(sum, 1, shape), s.side(sum, -1, shape)))
	}
	return s.b.Apply(atMost, s.b.Bool, s.side(sum, -1, shape), s.side(sum, 1, shape))
}

func (s *Shaper) equation(x, y term) term {
	switch x.Sort {
	case s.b.Int:
		return s.b.Apply(equal, s.b.Bool, x, y)
	case s.b.Bool:
		return s.b.Apply(agree, s.b.Bool, x, y)
	}
	return s.b.Raw(logic.Eq, s.b.Bool, x, y)
}

// Not negates a shaped term.
func (s *Shaper) Not(t term) term {
	if t.Op == logic.Not {
		return t.Args[0]
	}
	return s.b.Raw(logic.Not, s.b.Bool, t)
}

// And joins shaped terms.
func (s *Shaper) And(p, q term) term { return s.b.Raw(logic.And, s.b.Bool, p, q) }

// Or joins shaped terms.
func (s *Shaper) Or(p, q term) term { return s.b.Raw(logic.Or, s.b.Bool, p, q) }

// connective returns the And or Or that t is or unfolds to, or nil.
func (s *Shaper) connective(t term) term {
	switch {
	case t.Op == logic.And, t.Op == logic.Or:
		return t
	case t.Name == equal:
		return s.And(s.b.Apply(atMost, t.Sort, t.Args...), s.b.Apply(atMost, t.Sort, t.Args[1], t.Args[0]))
	case t.Name == agree:
		return s.And(s.Or(s.Not(t.Args[0]), t.Args[1]), s.Or(s.Not(t.Args[1]), t.Args[0]))
	}
	return nil
}

// Substitute returns the shaped t with shaped values for the variables of those depths.
func (s *Shaper) Substitute(t term, values map[int]term) term {
	done := map[term]term{}
	var visit func(term) term
	visit = func(t term) term {
		switch {
		case t.Free == 0:
			return t
		case t.Op == logic.Bound:
			return values[t.N]
		case done[t] == nil:
			args := make([]term, len(t.Args))
			for i, a := range t.Args {
				args[i] = visit(a)
			}
			done[t] = s.b.With(t, t.Sort, args)
		}
		return done[t]
	}
	return visit(t)
}

// Proof returns the proof that applies a theorem or hypothesis of that name.
func (s *Shaper) Proof(name string, args ...term) term {
	return s.b.Apply(Constant+name, s.b.Opaque(ProofSort), args...)
}

func isConstant(t term) bool { return strings.HasPrefix(t.Name, Constant) }
