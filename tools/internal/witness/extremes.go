package witness

import (
	"iter"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Extremes yields base with one argument, or one part of it, made very large:
// past the digit limit, or as long as a literal of the program says.
func (s *Sampler) Extremes(base eval.Input) iter.Seq[eval.Input] {
	return func(yield func(eval.Input) bool) {
		// Sequences come first, since a huge integer often only exhausts a loop.
		for _, integers := range []bool{false, true} {
			for _, args := range s.extremes(signature(s.f), ir.Seq(base.Args), integers) {
				if !yield(newInput(s.f, args.(ir.Seq), base.Aliasing)) {
					return
				}
			}
		}
	}
}

func (s *Sampler) extremes(t *ir.Type, v ir.Value, integers bool) []ir.Value {
	var out []ir.Value
	digits := s.python.DigitLimit
	switch {
	case !passable(t):
	case t.Kind == ir.KUnion:
		for _, member := range slices.DeleteFunc(slices.Clone(t.Args), func(m *ir.Type) bool { return !passable(m) }) {
			for _, w := range s.extremes(member, simplest(member), integers) {
				out = append(out, ir.Variant{Type: member, Value: w})
			}
		}
	case t.IsProduct():
		for i, field := range v.(ir.Seq) {
			for _, w := range s.extremes(t.Args[i], field, integers) {
				out = append(out, with(v.(ir.Seq), i, w))
			}
		}
	case t == ir.Int && integers:
		for _, n := range s.longCounts() {
			out = append(out, big.NewInt(int64(n+1)))
		}
		if digits > 0 {
			out = append(out, power(10, int64(digits)))
		}
	case t.IsSeq() && passable(t.Elem()):
		filler := simplest(t.Elem())
		if isText(t) {
			if filler = big.NewInt('1'); !integers && digits > 0 {
				out = append(out, slices.Repeat(ir.Seq{filler}, digits+1))
			}
		} else {
			for _, w := range s.extremes(t.Elem(), filler, integers) {
				out = append(out, ir.Seq{w})
			}
		}
		for _, n := range s.longCounts() {
			if !integers {
				long := slices.Repeat(ir.Seq{filler}, n+1)
				out = append(out, long, slices.Clip(long[1:]))
			}
		}
	}
	return out
}

// longCounts returns the literals that are too large for an ordinary sample to
// count up to, but not for a run with many steps.
func (s *Sampler) longCounts() (counts []int) {
	for _, known := range s.literals.values[ir.Int] {
		if n := known.(*big.Int); n.Sign() > 0 && 8 < n.BitLen() && n.BitLen() <= 17 {
			counts = append(counts, int(n.Int64()))
		}
	}
	return counts
}
