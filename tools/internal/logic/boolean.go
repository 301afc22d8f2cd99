package logic

import (
	"math/big"
	"slices"
)

// Lit returns true or false.
func (b *Builder) Lit(value bool) *Term {
	if value {
		return b.True
	}
	return b.False
}

// Not returns the negation of t.
func (b *Builder) Not(t *Term) *Term {
	switch t.Op {
	case True, False:
		return b.Lit(t.Op == False)
	case Not:
		return t.Args[0]
	case NonNeg:
		return b.Lt(t.Args[0], b.Small(0))
	}
	return b.Raw(Not, b.Bool, t)
}

// And returns the conjunction of terms.
func (b *Builder) And(terms ...*Term) *Term { return b.junction(And, b.True, b.False, terms) }

// Or returns the disjunction of terms.
func (b *Builder) Or(terms ...*Term) *Term { return b.junction(Or, b.False, b.True, terms) }

// Implies returns p => q.
func (b *Builder) Implies(p, q *Term) *Term { return b.Or(b.Not(p), q) }

// flatLimit bounds how far sums and junctions are flattened, so that a chain
// of n operations costs n and not n squared.
const flatLimit = 12

func (b *Builder) junction(op Op, unit, zero *Term, terms []*Term) *Term {
	var args []*Term
	for _, t := range terms {
		parts := []*Term{t}
		if t.Op == op && len(t.Args) <= flatLimit {
			parts = t.Args
		}
		for _, p := range parts {
			recent := args[max(0, len(args)-flatLimit):]
			if p == zero || slices.ContainsFunc(recent, func(q *Term) bool { return opposite(p, q) }) {
				return zero
			}
			if p != unit && !slices.Contains(recent, p) {
				args = append(args, p)
			}
		}
	}
	switch len(args) {
	case 0:
		return unit
	case 1:
		return args[0]
	}
	return b.Raw(op, b.Bool, args...)
}

// opposite reports whether p is plainly the negation of q.
func opposite(p, q *Term) bool {
	if p.Op != NonNeg || q.Op != NonNeg {
		return p.Op == Not && p.Args[0] == q || q.Op == Not && q.Args[0] == p
	}
	x, y := p.Args[0].Linear(), q.Args[0].Linear()
	return slices.Equal(x.Terms, y.Terms) && new(big.Int).Add(x.Num, y.Num).Cmp(minusOne) == 0 &&
		slices.EqualFunc(x.Coeffs, y.Coeffs, func(c, d *big.Int) bool { return c.CmpAbs(d) == 0 && c.Sign() != d.Sign() })
}

// Ite returns x if c, else y.
func (b *Builder) Ite(c, x, y *Term) *Term {
	switch {
	case c == b.True || x == y:
		return x
	case c == b.False:
		return y
	case c.Op == Not:
		return b.Ite(c.Args[0], y, x)
	case x == b.True:
		return b.Or(c, y)
	case x == b.False:
		return b.And(b.Not(c), y)
	case y == b.True:
		return b.Implies(c, x)
	case y == b.False:
		return b.And(c, x)
	case x.Sort == b.Int && chosen(y) && b.Sub(x, y).IsNum():
		// A run of conditional steps is then one sum, and needs no case split for each.
		return b.Add(y, b.Ite(c, b.Sub(x, y), b.Small(0)))
	case x.Op == Make && y.Op == Make:
		fields := make([]*Term, len(x.Args))
		for i := range fields {
			fields[i] = b.Ite(c, x.Args[i], y.Args[i])
		}
		return b.Make(fields...)
	case x.Op == Seq && y.Op == Seq && len(x.Args) == 1 && len(y.Args) == 1:
		return b.Seq(x.Sort, b.Ite(c, x.Args[0], y.Args[0]))
	}
	return b.Raw(Ite, x.Sort, c, x, y)
}

// chosen reports whether the integer t is, or adds up, earlier choices.
func chosen(t *Term) bool {
	return t.Op == Ite || t.Op == Linear && slices.ContainsFunc(t.Args, func(a *Term) bool { return a.Op == Ite || a.Op == Linear })
}

// Eq returns x = y.
func (b *Builder) Eq(x, y *Term) *Term {
	if y.ID < x.ID {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.True
	case x == b.True:
		return y
	case x == b.False:
		return b.Not(y)
	case x.Sort == b.Int && b.Sub(x, y).IsNum():
		return b.Lit(b.Sub(x, y).Num.Sign() == 0)
	case x.Op == Inject && y.Op == Inject && x.N != y.N, x.Op == Seq && y.Op == Seq && len(x.Args) != len(y.Args):
		return b.False
	case x.Op == y.Op && (x.Op == Seq || x.Op == Inject):
		parts := make([]*Term, len(x.Args))
		for i := range parts {
			parts[i] = b.Eq(x.Args[i], y.Args[i])
		}
		return b.And(parts...)
	case x.Sort.Kind == ProductSort && (x.Op == Make || y.Op == Make || len(x.Sort.Args) == 0):
		return b.sameParts(x, y)
	case x.Sort.Extensional():
		return b.Raw(Same, b.Bool, x, y)
	}
	return b.Raw(Eq, b.Bool, x, y)
}

// Define returns x = y in a form that suits a hypothesis better than a goal.
func (b *Builder) Define(x, y *Term) *Term {
	if x.Sort.Extensional() {
		return b.Raw(Eq, b.Bool, x, y)
	}
	return b.Eq(x, y)
}

// sameParts returns the equality of two products or sums by their parts.
func (b *Builder) sameParts(x, y *Term) *Term {
	parts := make([]*Term, len(x.Sort.Args))
	for i := range parts {
		if x.Sort.Kind == ProductSort {
			parts[i] = b.Eq(b.Get(x, i), b.Get(y, i))
		} else {
			parts[i] = b.Implies(b.Is(x, i), b.And(b.Is(y, i), b.Eq(b.As(x, i), b.As(y, i))))
		}
	}
	return b.And(parts...)
}

// Forall returns body for all vars. Without triggers, a quantifier that is a
// disjunct of the body is merged into this one.
func (b *Builder) Forall(vars []*Term, body *Term, triggers ...[]*Term) *Term {
	if len(triggers) == 0 {
		parts := []*Term{body}
		if body.Op == Or {
			parts = slices.Clone(body.Args)
		}
		if inner := parts[len(parts)-1]; inner.Op == Forall && len(inner.Triggers) == 0 && inner.Vars[0].N > vars[len(vars)-1].N &&
			body.Free>>inner.Vars[0].N == 0 && inner.Free>>vars[0].N != 0 {
			parts[len(parts)-1] = inner.Args[0]
			vars, body = slices.Concat(vars, inner.Vars), b.Or(parts...)
		}
		vars = slices.DeleteFunc(slices.Clone(vars), func(v *Term) bool { return body.Free&v.Free == 0 })
	}
	if len(vars) == 0 || body == b.True {
		return body
	}
	return b.intern(Term{Op: Forall, Sort: b.Bool, Vars: vars, Args: []*Term{body}, Triggers: triggers})
}

// Exists returns body for some vars.
func (b *Builder) Exists(vars []*Term, body *Term) *Term {
	parts := []*Term{body}
	if body.Op == And {
		parts = body.Args
	}
	negated := make([]*Term, len(parts))
	for i, p := range parts {
		negated[i] = b.Not(p)
	}
	return b.Not(b.Forall(vars, b.Or(negated...)))
}

// InRange returns lo <= i < hi.
func (b *Builder) InRange(lo, i, hi *Term) *Term { return b.And(b.Le(lo, i), b.Lt(i, hi)) }

// Replace returns t with to in place of from, which must hold a bound variable.
// No binder in t that encloses from may bind a variable of to.
func (b *Builder) Replace(t, from, to *Term) *Term {
	done := map[*Term]*Term{from: to}
	var visit func(*Term) *Term
	all := func(terms []*Term) []*Term {
		out := make([]*Term, len(terms))
		for i, a := range terms {
			out[i] = visit(a)
		}
		return out
	}
	visit = func(t *Term) *Term {
		if t.Free&from.Free != from.Free {
			return t
		}
		if done[t] == nil {
			var triggers [][]*Term
			for _, trigger := range t.Triggers {
				triggers = append(triggers, all(trigger))
			}
			done[t] = b.rebuild(t, all(t.Args), triggers)
		}
		return done[t]
	}
	return visit(t)
}

func (b *Builder) rebuild(t *Term, args []*Term, triggers [][]*Term) *Term {
	switch t.Op {
	case Not:
		return b.Not(args[0])
	case And:
		return b.And(args...)
	case Or:
		return b.Or(args...)
	case NonNeg:
		return b.NonNeg(args[0])
	case Linear:
		sum := b.Num(t.Num)
		for i, a := range args {
			sum = b.AddScaled(sum, t.Coeffs[i], a)
		}
		return sum
	}
	changed := *t
	changed.Args, changed.Triggers = args, triggers
	return b.intern(changed)
}
