package certify

// This file decides whether the inequalities that hold have a rational solution, by
// the general simplex method of Dutertre and de Moura. Each integer atom and each sum
// of them that is bounded has a column. A failure is a row whose bounds add up to a
// false inequality, which is all that the checker is told.

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

var one = big.NewRat(1, 1)

// entry is a multiple of a column. A list of them is in order of column.
type entry struct {
	*column
	times *big.Rat
}

type column struct {
	index  int
	atom   term    // or nil for a sum
	sum    []entry // of atoms, with whole coefficients that have no common factor
	row    []entry // what it equals, if it is basic
	value  *big.Rat
	limits [2]*limit // lower and upper
}

const lower, upper = 0, 1

// limit is a bound on a column, and the multiple of a literal that says it.
type limit struct {
	value *big.Rat
	multiple
}

// multiple is a literal's inequality times a positive number.
type multiple struct {
	literal
	times *big.Rat
}

// inequality says that scale*column <= limit, or 0 <= limit if there is no column.
type inequality struct {
	column       *column
	scale, limit *big.Rat
	literal      literal
}

type arithmetic struct {
	budget  *int
	columns []*column
	sums    map[string]*column
	forms   map[term]form
	undo    []func()
	marks   []int
	splits  int
	random  *rand.Rand
}

// form is a sum of atoms and a constant.
type form struct {
	entries  []entry
	constant *big.Rat
}

func newArithmetic(budget *int) arithmetic {
	return arithmetic{budget: budget, sums: map[string]*column{}, forms: map[term]form{}, random: rand.New(rand.NewPCG(0, 0))}
}

// combine returns x + k*y.
func combine(x []entry, k *big.Rat, y []entry) []entry {
	out := make([]entry, 0, len(x)+len(y))
	for _, e := range y {
		for ; len(x) > 0 && x[0].index < e.index; x = x[1:] {
			out = append(out, x[0])
		}
		c := product(k, e.times)
		if len(x) > 0 && x[0].column == e.column {
			c, x = plus(c, x[0].times), x[1:]
		}
		if c.Sign() != 0 {
			out = append(out, entry{e.column, c})
		}
	}
	return append(out, x...)
}

func product(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
func plus(x, y *big.Rat) *big.Rat    { return new(big.Rat).Add(x, y) }
func minus(x, y *big.Rat) *big.Rat   { return new(big.Rat).Sub(x, y) }
func ratio(x, y *big.Rat) *big.Rat   { return new(big.Rat).Quo(x, y) }
func negative(x *big.Rat) *big.Rat   { return new(big.Rat).Neg(x) }

func coefficient(entries []entry, of *column) *big.Rat {
	if i, ok := slices.BinarySearchFunc(entries, of.index, func(e entry, index int) int { return e.index - index }); ok {
		return entries[i].times
	}
	return nil
}

func (f form) plus(k *big.Rat, g form) form {
	return form{combine(f.entries, k, g.entries), plus(f.constant, product(k, g.constant))}
}

// value returns that of f in the current solution.
func (f form) value() *big.Rat {
	sum := f.constant
	for _, e := range f.entries {
		sum = plus(sum, product(e.times, e.value))
	}
	return sum
}

// form returns that of a shaped integer term.
func (a *arithmetic) form(t term) form {
	f, ok := a.forms[t]
	switch {
	case ok:
		return f
	case t.IsNum():
		f = form{constant: new(big.Rat).SetInt(t.Num)}
	case t.Name == add:
		f = a.form(t.Args[0]).plus(one, a.form(t.Args[1]))
	case t.Name == sub:
		f = a.form(t.Args[0]).plus(negative(one), a.form(t.Args[1]))
	case t.Name == mul:
		f = form{constant: new(big.Rat)}.plus(a.form(t.Args[0]).constant, a.form(t.Args[1]))
	default:
		c := &column{index: len(a.columns), atom: t, value: new(big.Rat)}
		a.columns, c.sum = append(a.columns, c), []entry{{c, one}}
		f = form{c.sum, new(big.Rat)}
	}
	a.forms[t] = f
	return f
}

// inequality returns what the comparison t says.
func (a *arithmetic) inequality(t term, l literal) *inequality {
	f := a.form(t.Args[0]).plus(negative(one), a.form(t.Args[1]))
	out := &inequality{limit: negative(f.constant), literal: l}
	if len(f.entries) == 0 {
		return out
	}
	factor := new(big.Int)
	for _, e := range f.entries {
		factor.GCD(nil, nil, factor, e.times.Num())
	}
	if out.scale = new(big.Rat).SetInt(factor); f.entries[0].times.Sign() < 0 {
		out.scale.Neg(out.scale)
	}
	out.column = a.columnOf(combine(nil, ratio(one, out.scale), f.entries))
	return out
}

func (a *arithmetic) columnOf(sum []entry) *column {
	if len(sum) == 1 {
		return sum[0].column
	}
	var key strings.Builder
	for _, e := range sum {
		fmt.Fprint(&key, e.index, "*", e.times, " ")
	}
	if a.sums[key.String()] == nil {
		c := &column{index: len(a.columns), sum: sum, value: form{sum, new(big.Rat)}.value()}
		for _, e := range sum {
			if e.row == nil {
				c.row = combine(c.row, one, []entry{e})
			} else {
				c.row = combine(c.row, e.times, e.row)
			}
		}
		a.columns, a.sums[key.String()] = append(a.columns, c), c
	}
	return a.sums[key.String()]
}

func (a *arithmetic) push() { a.marks = append(a.marks, len(a.undo)) }

// pop takes back the bounds since that push. The solution still meets the rest.
func (a *arithmetic) pop(level int) {
	for _, undo := range slices.Backward(a.undo[a.marks[level]:]) {
		undo()
	}
	a.undo, a.marks = a.undo[:a.marks[level]], a.marks[:level]
}

// beyond reports whether x is on the wrong side of the limit on that side, if there is one.
func (c *column) beyond(side int, x *big.Rat) bool {
	return c.limits[side] != nil && x.Cmp(c.limits[side].value) == 2*side-1
}

func (c *column) reaches(side int) bool {
	return c.limits[side] != nil && c.value.Cmp(c.limits[side].value) == 0
}

// restrict adds the bound that l, which is q's literal or its negation, gives.
// It returns a contradiction, if that is plain at once.
func (a *arithmetic) restrict(q *inequality, l literal) []multiple {
	c, side, value := q.column, lower, q.limit
	if l != q.literal {
		value = plus(value, one)
	}
	if (l == q.literal) == (q.scale.Sign() > 0) {
		side = upper
	}
	made := &limit{ratio(value, q.scale), multiple{l, new(big.Rat).Abs(ratio(one, q.scale))}}
	old := c.limits[side]
	switch {
	case c.beyond(1-side, made.value):
		return []multiple{made.multiple, c.limits[1-side].multiple}
	case old != nil && made.value.Cmp(old.value) != 1-2*side:
		return nil
	}
	c.limits[side], a.undo = made, append(a.undo, func() { c.limits[side] = old })
	if c.row == nil && c.beyond(side, c.value) {
		a.move(c, minus(made.value, c.value))
	}
	return nil
}

// move adds to the value of a column that is not basic.
func (a *arithmetic) move(c *column, by *big.Rat) {
	c.value = plus(c.value, by)
	*a.budget -= len(a.columns) / 16
	for _, basic := range a.columns {
		if k := coefficient(basic.row, c); k != nil {
			basic.value = plus(basic.value, product(k, by))
			*a.budget--
		}
	}
}

// infeasible finds a solution, or returns multiples whose sum shows that there is none.
// Taking the first column that will do, each time, is Bland's rule, and cannot cycle.
func (a *arithmetic) infeasible() []multiple {
	for *a.budget > 0 {
		*a.budget -= len(a.columns) / 8
		i := slices.IndexFunc(a.columns, func(c *column) bool { return c.row != nil && (c.beyond(lower, c.value) || c.beyond(upper, c.value)) })
		if i < 0 {
			break
		}
		basic, side := a.columns[i], lower
		if basic.beyond(upper, basic.value) {
			side = upper
		}
		blocking := func(e entry) int {
			if e.times.Sign() > 0 {
				return 1 - side
			}
			return side
		}
		i = slices.IndexFunc(basic.row, func(e entry) bool { return !e.reaches(blocking(e)) })
		if i < 0 {
			sum := []multiple{basic.limits[side].multiple}
			for _, e := range basic.row {
				m := e.limits[blocking(e)].multiple
				sum = append(sum, multiple{m.literal, new(big.Rat).Abs(product(m.times, e.times))})
			}
			return sum
		}
		a.move(basic.row[i].column, ratio(minus(basic.limits[side].value, basic.value), basic.row[i].times))
		a.pivot(basic, basic.row[i])
	}
	return nil
}

// pivot makes the column of e basic, in place of one whose row holds e.
func (a *arithmetic) pivot(basic *column, e entry) {
	zero := combine(basic.row, negative(one), []entry{{basic, one}})
	zero, basic.row = combine(nil, negative(ratio(one, e.times)), zero), nil // now e's coefficient is -1
	for _, c := range a.columns {
		if k := coefficient(c.row, e.column); k != nil {
			c.row = combine(c.row, k, zero)
			*a.budget -= len(zero)
		}
	}
	e.row = combine(zero, one, []entry{{e.column, one}})
}
