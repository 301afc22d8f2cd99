package infer

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Equalities are the linear dependencies among the columns of the sample. The
// columns are taken in turn, those that the loop leaves alone first, and each is
// reduced by the independent ones before it. The arithmetic is modulo a prime,
// and small integer coefficients are recovered at the end.

const (
	prime          = 1<<31 - 1
	maxCoefficient = 20_000
	maxDenominator = 12
	maxFactors     = 9
)

// vector is a combination of columns: its value in each row, and its coefficients.
type vector struct {
	values []int64
	of     map[int]int64
	pivot  int
}

type basis struct {
	columns []view // 0 is the constant 1
	vectors []vector
}

func residue(v int64) int64 { return (v%prime + prime) % prime }

func inverse(v int64) int64 {
	out := int64(1)
	for e := prime - 2; e > 0; e >>= 1 {
		if e&1 != 0 {
			out = out * v % prime
		}
		v = v * v % prime
	}
	return out
}

// add returns the dependency that the column completes, or nil if there is none.
func (b *basis) add(column view, values []int64) map[int]int64 {
	v := vector{values: make([]int64, len(values)), of: map[int]int64{len(b.columns): 1}}
	b.columns = append(b.columns, column)
	for i, x := range values {
		v.values[i] = residue(x)
	}
	for _, w := range b.vectors {
		k := prime - v.values[w.pivot]*inverse(w.values[w.pivot])%prime
		for i, x := range w.values {
			v.values[i] = (v.values[i] + k*x) % prime
		}
		for i, x := range w.of {
			v.of[i] = (v.of[i] + k*x) % prime
		}
	}
	if v.pivot = slices.IndexFunc(v.values, func(x int64) bool { return x != 0 }); v.pivot < 0 {
		return v.of
	}
	b.vectors = append(b.vectors, v)
	return nil
}

// equation returns the dependency with small coefficients, or nil.
func (b *basis) equation(dependency map[int]int64) *ir.Node {
scales:
	for scale := int64(1); scale <= maxDenominator; scale++ {
		var f form
		var constant int64
		for i := len(b.columns) - 1; i >= 0; i-- {
			c := (dependency[i]*scale+prime/2)%prime - prime/2
			switch {
			case max(c, -c) > maxCoefficient:
				continue scales
			case i == 0:
				constant = c
			case c != 0:
				f = append(f, [2]int{i, int(c)})
			}
		}
		plus, minus, _ := sides(b.columns, f, constant)
		return eq(plus, minus)
	}
	return nil
}

// equalities returns those that involve what the loop changes. If products is
// set, they may also hold products of two columns, and the lesser of two.
func (l *loop) equalities(products bool) (out []*guess) {
	var usable []int
	for _, moves := range []bool{false, true} {
		for i, c := range l.columns {
			if c.moves == moves && c.valid == nil && slices.ContainsFunc(l.rows, func(row []int64) bool { return row[i] != missing }) {
				usable = append(usable, i)
			}
		}
	}
	rows := slices.DeleteFunc(slices.Clone(l.rows), func(row []int64) bool {
		return slices.ContainsFunc(usable, func(i int) bool { return row[i] == missing })
	})
	if len(rows) == 0 {
		return nil
	}
	var b basis
	offer := func(column view, value func(row []int64) int64) (independent bool) {
		values := make([]int64, len(rows))
		for r, row := range rows {
			values[r] = value(row)
		}
		dependency := b.add(column, values)
		for i, c := range dependency {
			// Only a plain column is worth describing.
			if c != 0 && b.columns[i].moves && i <= len(usable) {
				if e := b.equation(dependency); e != nil && (len(b.columns) <= len(usable)+1 || i != slices.Index(usable, 0)+1) {
					out = append(out, chain(e))
					break
				}
			}
		}
		return dependency == nil
	}
	offer(view{}, func([]int64) int64 { return 1 })
	var factors []int
	for _, i := range usable {
		if offer(l.columns[i], func(row []int64) int64 { return row[i] }) {
			factors = append(factors, i)
		}
	}
	if !products || len(factors) > maxFactors {
		return out
	}
	for at, i := range factors {
		for _, j := range factors[:at+1] {
			x, y := l.columns[i], l.columns[j]
			if !x.moves || len(b.vectors) > len(rows)/3 {
				continue
			}
			offer(view{expr: mul(x.expr, y.expr)}, func(row []int64) int64 { return row[i] * row[j] })
			if lesser := ir.New(ir.Cond, ir.Int, lt(x.expr, y.expr), x.expr, y.expr); i == 0 && !y.moves {
				offer(view{expr: lesser}, func(row []int64) int64 { return min(row[i], row[j]) })
			}
		}
	}
	return out
}
