package smt

import (
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// Lifter puts functions in place of the quantifiers inside formulas.
type Lifter struct {
	Builder *logic.Builder
	// Standins gives the meaning of the functions that it has made up, by name.
	Standins map[string]Standin
	lifted   map[*logic.Term]*logic.Term
}

// NewLifter returns a Lifter for the terms of b.
func NewLifter(b *logic.Builder) *Lifter {
	return &Lifter{b, map[string]Standin{}, map[*logic.Term]*logic.Term{}}
}

// Standin is a function of the free variables of a quantifier: its truth if Var
// is negative, and otherwise that variable's value in a counterexample, if any.
type Standin struct {
	Of  *logic.Term
	Var int
}

// Standin returns the function for the quantifier q and that Var, at q's free variables.
func (l *Lifter) Standin(q *logic.Term, v int) *logic.Term {
	name, sort := fmt.Sprintf("#%d.%d", q.ID, v), l.Builder.Bool
	if l.Standins[name] = (Standin{q, v}); v >= 0 {
		sort = q.Vars[v].Sort
	}
	return l.Builder.Apply(name, sort, freeVars(q)...)
}

// Lift returns t with a predicate in place of each quantifier.
func (l *Lifter) Lift(t *logic.Term) *logic.Term {
	if l.lifted[t] != nil {
		return l.lifted[t]
	}
	if t.Op == logic.Forall {
		l.lifted[t] = l.Standin(t, -1)
	} else {
		l.lifted[t] = rebuild(l.Builder, t, l.liftAll(t.Args))
	}
	return l.lifted[t]
}

func (l *Lifter) liftAll(terms []*logic.Term) []*logic.Term {
	out := make([]*logic.Term, len(terms))
	for i, t := range terms {
		out[i] = l.Lift(t)
	}
	return out
}

// rebuild returns t with other operands.
func rebuild(b *logic.Builder, t *logic.Term, a []*logic.Term) *logic.Term {
	if slices.Equal(a, t.Args) {
		return t
	}
	switch t.Op {
	case logic.Linear:
		sum := b.Num(t.Num)
		for i, c := range t.Coeffs {
			sum = b.AddScaled(sum, c, a[i])
		}
		return sum
	case logic.DivBy:
		return b.Div(a[0], b.Num(t.Num))
	case logic.ModBy:
		return b.Mod(a[0], b.Num(t.Num))
	case logic.Get:
		return b.Get(a[0], t.N)
	case logic.Inject:
		return b.Inject(t.Sort, t.N, a[0])
	case logic.Is:
		return b.Is(a[0], t.N)
	case logic.As:
		return b.As(a[0], t.N)
	case logic.Apply:
		return b.Apply(t.Name, t.Sort, a...)
	}
	return b.Raw(t.Op, t.Sort, a...)
}
