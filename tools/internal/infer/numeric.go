package infer

import (
	"math"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// numeric returns the relations between integers that fit every row of the sample.
func (l *loop) numeric(s *spec, tier int) []*guess {
	l.idle = make([]bool, len(l.columns))
	for i := range l.columns {
		l.idle[i] = l.derived(i)
	}
	out := slices.Concat(l.equalities(tier > 1), l.bounds(s))
	if tier > 1 {
		out = slices.Concat(out, l.congruences(s.moduli), l.triples())
	}
	return out
}

// form is a sum of columns with coefficients.
type form [][2]int

// span returns the least and greatest value of f, over the rows with at least
// that many iterations done. With no such row, least is above greatest.
func (l *loop) span(f form, iterations int64, visit func(int64)) (least, greatest int64) {
	least, greatest = math.MaxInt64, math.MinInt64
	for _, row := range l.rows {
		if row[0] < iterations || slices.ContainsFunc(f, func(t [2]int) bool { return row[t[0]] == missing }) {
			continue
		}
		var v int64
		for _, t := range f {
			v += int64(t[1]) * row[t[0]]
		}
		if least, greatest = min(least, v), max(greatest, v); visit != nil {
			visit(v)
		}
	}
	return least, greatest
}

// sides returns the positive and negative parts of f + constant, and when they can be read.
func sides(columns []view, f form, constant int64) (plus, minus, valid *ir.Node) {
	plus, minus = ir.NewInt(0), ir.NewInt(0)
	for _, t := range f {
		c := columns[t[0]]
		if valid = and(valid, c.valid); t[1] > 0 {
			plus = add(plus, mul(ir.NewInt(int64(t[1])), c.expr))
		} else {
			minus = add(minus, mul(ir.NewInt(int64(-t[1])), c.expr))
		}
	}
	if constant > 0 {
		return add(plus, ir.NewInt(constant)), minus, valid
	}
	return plus, add(minus, ir.NewInt(-constant)), valid
}

// atLeast returns f >= bound.
func (l *loop) atLeast(f form, bound int64, guard *ir.Node) *ir.Node {
	compare := le
	if bound == 1 {
		compare, bound = lt, 0
	}
	plus, minus, valid := sides(l.columns, f, -bound)
	return implies(and(guard, valid), compare(minus, plus))
}

// lower returns guesses that f is at least one of bounds, which descend.
func (l *loop) lower(f form, bounds []int64) (out []*guess) {
	options := func(iterations int64, guard *ir.Node) (exprs []*ir.Node) {
		least, _ := l.span(f, iterations, nil)
		for _, b := range bounds {
			if b <= least && len(exprs) < 3 {
				exprs = append(exprs, l.atLeast(f, b, guard))
			}
		}
		return exprs
	}
	always := options(0, nil)
	if len(always) > 0 {
		out = append(out, chain(always...))
	}
	// A bound may hold only once the test has been passed.
	if later := options(1, l.guards[1]); len(always) == 0 && len(later) > 0 && l.held[1] > 0 {
		out = append(out, chain(later...))
	}
	return out
}

// derived reports whether bounds on column i would say nothing new: it is the
// counter of a While, or it does not change and an earlier column is as good.
func (l *loop) derived(i int) bool {
	for j, c := range l.columns[:i] {
		if least, greatest := l.span(form{{i, 1}, {j, -1}}, 0, nil); !c.moves && !l.columns[i].moves && least == greatest && -1 <= least && least <= 1 {
			return true
		}
	}
	return i == 0 && l.node.Op == ir.While
}

func (l *loop) bounds(s *spec) (out []*guess) {
	near := []int64{1, 0, -1}
	var above, below []int64
	for _, v := range append(slices.Clone(s.literals), 0, 1, -1) {
		above, below = append(above, v), append(below, -v, 1-v)
	}
	descending := func(values []int64) []int64 {
		slices.Sort(values)
		slices.Reverse(values)
		return slices.Compact(values)
	}
	above, below = descending(above), descending(below)
	for i, a := range l.columns {
		if !a.moves || l.idle[i] {
			continue
		}
		if least, _ := l.span(form{{i, 1}}, 0, nil); i > 0 && (a.expr.Op != ir.Len || least > 0) {
			out = append(out, l.lower(form{{i, 1}}, above)...)
		}
		if i > 0 {
			out = append(out, l.lower(form{{i, -1}}, below)...)
		}
		for j, b := range l.columns {
			if b.moves && j >= i || l.idle[j] || j == 0 && i > 0 && l.copies(i) {
				continue
			}
			if least, greatest := l.span(form{{i, 1}, {j, -1}}, 0, nil); least != greatest || j > 0 && !l.copies(j) {
				out = slices.Concat(out, l.lower(form{{i, 1}, {j, -1}}, near), l.lower(form{{i, -1}, {j, 1}}, near))
			}
		}
	}
	return out
}

// copies reports whether column j always equals the counter.
func (l *loop) copies(j int) bool {
	least, greatest := l.span(form{{j, 1}, {0, -1}}, 0, nil)
	return least == 0 && greatest == 0
}

// eachTriple visits a + b - c for changing a and b.
func (l *loop) eachTriple(visit func(form)) {
	for i, a := range l.columns {
		for j, b := range l.columns[:i] {
			for k := range l.columns {
				if a.moves && b.moves && k != i && k != j && !l.idle[j] && !l.idle[k] && (l.idle[0] || !l.copies(i)) {
					visit(form{{i, 1}, {j, 1}, {k, -1}})
				}
			}
		}
	}
}

// triples returns tight bounds on the sum of two integers by a third.
func (l *loop) triples() (out []*guess) {
	l.eachTriple(func(f form) {
		if least, greatest := l.span(f, 1, nil); least < greatest && greatest == 0 {
			out = append(out, l.lower(form{{f[0][0], -1}, {f[1][0], -1}, {f[2][0], 1}}, []int64{0})...)
		} else if least < greatest && least == 0 {
			out = append(out, l.lower(f, []int64{0})...)
		}
	})
	return out
}

// congruences returns the small sums whose remainder never varies, though they do.
func (l *loop) congruences(moduli []int64) (out []*guess) {
	test := func(f form) {
		for _, m := range moduli {
			remainders := map[int64]bool{}
			least, greatest := l.span(f, 0, func(v int64) { remainders[(v%m+m)%m] = true })
			if plus, minus, valid := sides(l.columns, f, 0); len(remainders) == 1 && least < greatest {
				remainder := ir.New(ir.Mod, ir.Int, sub(plus, minus), ir.NewInt(m))
				out = append(out, chain(implies(valid, eq(remainder, ir.NewInt((least%m+m)%m)))))
			}
		}
	}
	for i, a := range l.columns {
		for j := 0; a.moves && j < len(l.columns); j++ {
			if j == i {
				test(form{{i, 1}})
			} else if j < i || !l.columns[j].moves {
				test(form{{i, 1}, {j, -1}})
			}
		}
	}
	l.eachTriple(test)
	return out
}
