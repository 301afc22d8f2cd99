package logic

import (
	"cmp"
	"math/big"
	"slices"
)

var zero, one, minusOne = big.NewInt(0), big.NewInt(1), big.NewInt(-1)

// Sum is Num plus the sum of Coeffs[i] * Terms[i]. Terms are in order of ID.
type Sum struct {
	Num    *big.Int
	Coeffs []*big.Int
	Terms  []*Term
}

// Linear returns the integer t as a sum.
func (t *Term) Linear() Sum {
	if t.Op == Linear && len(t.Args) <= flatLimit {
		return Sum{t.Num, t.Coeffs, t.Args}
	}
	return Sum{zero, []*big.Int{one}, []*Term{t}}
}

// IsNum reports whether t is a numeral, which is then t.Num.
func (t *Term) IsNum() bool { return t.Op == Linear && len(t.Args) == 0 }

// Num returns the numeral n.
func (b *Builder) Num(n *big.Int) *Term { return b.intern(Term{Op: Linear, Sort: b.Int, Num: n}) }

// Small returns the numeral n.
func (b *Builder) Small(n int) *Term { return b.Num(big.NewInt(int64(n))) }

// AddScaled returns x + k*y.
func (b *Builder) AddScaled(x *Term, k *big.Int, y *Term) *Term {
	p, q := x.Linear(), y.Linear()
	scaled := func(c *big.Int) *big.Int {
		if k == one {
			return c
		}
		return new(big.Int).Mul(k, c)
	}
	out := Term{Op: Linear, Sort: b.Int, Num: new(big.Int).Add(p.Num, scaled(q.Num))}
	add := func(c *big.Int, t *Term) {
		if c.Sign() != 0 {
			out.Coeffs, out.Args = append(out.Coeffs, c), append(out.Args, t)
		}
	}
	for i, j := 0, 0; i < len(p.Terms) || j < len(q.Terms); {
		switch {
		case j == len(q.Terms) || i < len(p.Terms) && p.Terms[i].ID < q.Terms[j].ID:
			add(p.Coeffs[i], p.Terms[i])
			i++
		case i == len(p.Terms) || q.Terms[j].ID < p.Terms[i].ID:
			add(scaled(q.Coeffs[j]), q.Terms[j])
			j++
		default:
			add(new(big.Int).Add(p.Coeffs[i], scaled(q.Coeffs[j])), p.Terms[i])
			i, j = i+1, j+1
		}
	}
	if len(out.Args) == 1 && out.Num.Sign() == 0 && out.Coeffs[0].Cmp(one) == 0 {
		return out.Args[0]
	}
	return b.intern(out)
}

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term { return b.AddScaled(x, one, y) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term { return b.AddScaled(x, minusOne, y) }

// Neg returns -x.
func (b *Builder) Neg(x *Term) *Term { return b.Sub(b.Small(0), x) }

// NonNeg returns x >= 0.
func (b *Builder) NonNeg(x *Term) *Term {
	if x.IsNum() {
		return b.Lit(x.Num.Sign() >= 0)
	}
	return b.Raw(NonNeg, b.Bool, x)
}

// Le returns x <= y.
func (b *Builder) Le(x, y *Term) *Term { return b.NonNeg(b.Sub(y, x)) }

// Lt returns x < y.
func (b *Builder) Lt(x, y *Term) *Term { return b.NonNeg(b.Sub(b.Sub(y, x), b.Small(1))) }

// Mul returns x * y. Small products are multiplied out into ordered monomials,
// so that polynomial identities need no nonlinear reasoning.
func (b *Builder) Mul(x, y *Term) *Term {
	p, q := x.Linear(), y.Linear()
	if len(p.Terms)*len(q.Terms) > flatLimit {
		return b.monomial(x, y)
	}
	sum := b.AddScaled(b.Small(0), p.Num, y)
	for i, s := range p.Terms {
		sum = b.AddScaled(sum, new(big.Int).Mul(p.Coeffs[i], q.Num), s)
		for j, t := range q.Terms {
			sum = b.AddScaled(sum, new(big.Int).Mul(p.Coeffs[i], q.Coeffs[j]), b.monomial(s, t))
		}
	}
	return sum
}

func (b *Builder) monomial(x, y *Term) *Term {
	var factors []*Term
	for _, t := range []*Term{x, y} {
		for ; t.Op == Times && len(factors) < flatLimit; t = t.Args[0] {
			factors = append(factors, t.Args[1])
		}
		factors = append(factors, t)
	}
	slices.SortFunc(factors, func(s, t *Term) int { return cmp.Compare(s.ID, t.ID) })
	product := factors[0]
	for _, f := range factors[1:] {
		product = b.Raw(Times, b.Int, product, f)
	}
	return product
}

// Div returns Python's x // y.
func (b *Builder) Div(x, y *Term) *Term {
	switch {
	case !y.IsNum() || y.Num.Sign() == 0:
		return b.Raw(Div, b.Int, x, y)
	case y.Num.Sign() < 0:
		return b.Div(b.Neg(x), b.Neg(y))
	case x.IsNum():
		return b.Num(new(big.Int).Div(x.Num, y.Num))
	case y.Num.Cmp(one) == 0:
		return x
	}
	if quotient, rest := b.multiples(x, y.Num); rest != x {
		return b.Add(quotient, b.Div(rest, y))
	}
	return b.intern(Term{Op: DivBy, Sort: b.Int, Args: []*Term{x}, Num: y.Num})
}

// Mod returns Python's x % y.
func (b *Builder) Mod(x, y *Term) *Term {
	switch {
	case !y.IsNum() || y.Num.Sign() == 0:
		return b.Raw(Mod, b.Int, x, y)
	case y.Num.Sign() < 0:
		return b.Neg(b.Mod(b.Neg(x), b.Neg(y)))
	case x.IsNum():
		return b.Num(new(big.Int).Mod(x.Num, y.Num))
	}
	if _, rest := b.multiples(x, y.Num); rest != x {
		return b.Mod(rest, y)
	}
	return b.intern(Term{Op: ModBy, Sort: b.Int, Args: []*Term{x}, Num: y.Num})
}

// multiples splits x into k*quotient + rest, taking the terms whose coefficients k divides.
func (b *Builder) multiples(x *Term, k *big.Int) (quotient, rest *Term) {
	sum := x.Linear()
	quotient, rest = b.Small(0), x
	for i, c := range sum.Coeffs {
		if q, r := new(big.Int).QuoRem(c, k, new(big.Int)); r.Sign() == 0 && sum.Terms[i] != x {
			quotient, rest = b.AddScaled(quotient, q, sum.Terms[i]), b.AddScaled(rest, new(big.Int).Neg(c), sum.Terms[i])
		}
	}
	return quotient, rest
}
