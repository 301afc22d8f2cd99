package certify

// This file turns a rational solution into a whole one, or rules it out, by splitting
// on a sum of atoms whose value is a fraction. Splitting on one atom at a time can go
// on for ever. So the sum is sought as in "Cuts from Proofs" (Dillig, Dillig and Aiken):
// the bounds that the solution meets exactly are solved over the integers by Euclid's
// algorithm, and a variable of that solution which cannot be whole is the sum.

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// fractional returns a sum that is negative in the current solution, but above -1.
// It is nil if the solution is whole.
func (a *arithmetic) fractional() *logic.Sum {
	first := slices.IndexFunc(a.columns, func(c *column) bool { return c.atom != nil && !c.value.IsInt() })
	if first < 0 {
		return nil
	}
	var fixed, boxed, met []*column
	for _, c := range a.columns {
		switch {
		case c.row == nil && !c.value.IsInt():
			return split(c.sum)
		case c.reaches(lower) && c.reaches(upper):
			fixed = append(fixed, c)
		case c.limits[lower] != nil && c.limits[upper] != nil:
			boxed = append(boxed, c)
		case c.reaches(lower) || c.reaches(upper):
			met = append(met, c)
		}
	}
	// A sum made of columns that are bounded on both sides can be split only so often,
	// and the fewer it takes, the more likely that both cases fail at once.
	tries := [][]*column{fixed}
	for _, c := range boxed {
		tries = append(tries, append(slices.Clip(fixed), c))
	}
	tries = append(tries, slices.Concat(fixed, boxed))
	if a.splits++; a.splits%3 == 0 {
		tries = append(tries, slices.Concat(fixed, boxed, met))
	}
	for _, columns := range tries {
		if sum := a.obstacle(columns); sum != nil {
			return split(sum)
		}
	}
	return split(a.columns[first].sum)
}

// split returns the claim that a sum is above its value, or below if that is nearer to zero.
func split(entries []entry) *logic.Sum {
	if (form{entries, new(big.Rat)}).value().Sign() > 0 {
		entries = combine(nil, negative(one), entries)
	}
	sum := sumOf(entries, floor(negative(form{entries, new(big.Rat)}.value())))
	return &sum
}

func sumOf(entries []entry, constant *big.Int) logic.Sum {
	sum := logic.Sum{Num: constant}
	for _, e := range entries {
		sum.Coeffs, sum.Terms = append(sum.Coeffs, e.times.Num()), append(sum.Terms, e.atom)
	}
	return sum
}

func floor(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

// obstacle returns a sum of atoms that is a fraction wherever the columns have their
// current values, or nil.
func (a *arithmetic) obstacle(columns []*column) []entry {
	rows := make([][]entry, len(columns))
	for i, c := range columns {
		rows[i] = c.sum
	}
	// The variables are changed as the rows are solved. Each keeps the name of an atom's column.
	stands, solved := map[*column][]entry{}, map[*column]bool{}
	meaning := func(c *column) []entry {
		if stands[c] == nil {
			return c.sum
		}
		return stands[c]
	}
	for i := 0; i < len(rows) && *a.budget > 0; {
		*a.budget -= len(rows[i])
		free := slices.DeleteFunc(slices.Clone(rows[i]), func(e entry) bool { return solved[e.column] })
		if len(free) == 0 {
			i++
			continue
		}
		least := slices.MinFunc(free, func(e, f entry) int { return e.times.Num().CmpAbs(f.times.Num()) })
		if len(free) == 1 {
			if solved[least.column] = true; !(form{meaning(least.column), new(big.Rat)}).value().IsInt() {
				return meaning(least.column)
			}
			continue
		}
		var shift []entry
		for _, e := range free {
			if e.column != least.column {
				q := new(big.Rat).SetInt(floor(ratio(e.times, least.times)))
				shift, stands[least.column] = append(shift, entry{e.column, q}), combine(meaning(least.column), q, meaning(e.column))
			}
		}
		for j := i; j < len(rows); j++ {
			if k := coefficient(rows[j], least.column); k != nil {
				rows[j] = combine(rows[j], negative(k), shift)
				*a.budget -= len(shift)
			}
		}
	}
	return nil
}

// scatter moves to another whole solution, in which fewer values are equal by chance.
func (a *arithmetic) scatter() {
	users := map[*column][]entry{}
	for _, basic := range a.columns {
		for _, e := range basic.row {
			users[e.column] = append(users[e.column], entry{basic, e.times})
		}
		*a.budget -= len(basic.row)
	}
	for _, c := range a.columns {
		if c.row != nil {
			continue
		}
		moved, stride := append(users[c], entry{c, one}), big.NewInt(1)
		for _, e := range moved {
			stride = lcm(stride, e.times.Denom())
		}
		room := [2]int64{-20, 20} // in strides
		for _, e := range moved {
			for side, l := range e.limits {
				if l == nil {
					continue
				}
				gap := ratio(minus(l.value, e.value), product(e.times, new(big.Rat).SetInt(stride)))
				if e.times.Sign() < 0 {
					side = 1 - side
				}
				if n := new(big.Int).Quo(gap.Num(), gap.Denom()); n.CmpAbs(big.NewInt(room[side])) < 0 {
					room[side] = n.Int64()
				}
			}
		}
		by := new(big.Rat).SetInt(stride.Mul(stride, big.NewInt(room[lower]+a.random.Int64N(room[upper]-room[lower]+1))))
		for _, e := range moved {
			e.value = plus(e.value, product(e.times, by))
		}
		*a.budget -= 4 * len(moved)
	}
}

func lcm(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, new(big.Rat).SetFrac(x, y).Denom()) }
