package witness

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// shrink greedily replaces t by simpler inputs with the same fault. Each
// proposal is less than its original in a well-founded order, so this ends even
// without the budget.
func (s *search) shrink(t trial) trial {
	limit := max(sampleSteps, 2*t.Steps)
	for improved := true; improved; {
		improved = false
		for in := range simplerInputs(s.Func, t.input) {
			if s.steps <= 0 || s.ctx.Err() != nil {
				return t
			}
			if s.steps -= leaves(ir.Seq(in.Args)); ir.Identical(ir.Seq(in.Args), ir.Seq(t.input.Args)) && slices.Equal(in.Aliasing, t.input.Aliasing) {
				continue
			}
			if next := s.judge(in, t.order, limit); next.Fault == t.Fault {
				t, improved = next, true
				break
			}
		}
	}
	return t
}

func simplerInputs(f *ir.Func, in eval.Input) iter.Seq[eval.Input] {
	return func(yield func(eval.Input) bool) {
		args := ir.Seq(in.Args)
		if in.Aliasing != nil && !yield(eval.Input{Args: args}) {
			return
		}
		propose := func(args ir.Seq) bool { return yield(newInput(f, args, in.Aliasing)) }
		for i, p := range f.Params {
			if in.Group(i) == i && !simpler(p.Var.Type, args[i], func(v ir.Value) bool { return propose(with(args, i, v)) }) {
				return
			}
		}
		simplerTogether(signature(f), args, propose)
	}
}

// simplerTogether changes related arguments in step: it drops one position from
// every sequence while counts follow, or changes a value wherever it occurs.
func simplerTogether(t *ir.Type, args ir.Seq, yield func(ir.Seq) bool) {
	const positions = 16
	for at := range positions {
		for _, counts := range []bool{false, true} {
			next, cut := slices.Clone(args), false
			for i, a := range args {
				if items, ok := a.(ir.Seq); ok && t.Args[i].IsSeq() && at < len(items) {
					next[i], cut = slices.Concat(items[:at], items[at+1:]), true
				} else if n, ok := a.(*big.Int); ok && counts && t.Args[i] == ir.Int && n.Sign() > 0 {
					next[i] = new(big.Int).Sub(n, big.NewInt(1))
				}
			}
			if cut && !yield(next) {
				return
			}
		}
	}
	if leaves(args) > maxLeaves {
		return
	}
	var seen []ir.Value
	more := true
	rewrite(t, args, func(u *ir.Type, old ir.Value) (ir.Value, bool) {
		if u != ir.Int && u != ir.Str {
			return old, isText(u)
		}
		if more && !slices.ContainsFunc(seen, func(v ir.Value) bool { return ir.Identical(v, ir.Variant{Type: u, Value: old}) }) {
			seen = append(seen, ir.Variant{Type: u, Value: old})
			more = simpler(u, old, func(replacement ir.Value) bool {
				return yield(rewrite(t, args, func(w *ir.Type, v ir.Value) (ir.Value, bool) {
					if w == u && ir.Identical(v, old) {
						return replacement, true
					}
					return v, isText(w)
				}).(ir.Seq))
			})
		}
		return old, true
	})
}

// rewrite returns v with each outermost part for which replace reports true replaced.
func rewrite(t *ir.Type, v ir.Value, replace func(*ir.Type, ir.Value) (ir.Value, bool)) ir.Value {
	if w, ok := replace(t, v); ok {
		return w
	}
	each := func(items ir.Seq, typeOf func(int) *ir.Type) ir.Seq {
		out := make(ir.Seq, len(items))
		for i, e := range items {
			out[i] = rewrite(typeOf(i), e, replace)
		}
		return out
	}
	switch v := v.(type) {
	case ir.Variant:
		return ir.Variant{Type: v.Type, Value: rewrite(v.Type, v.Value, replace)}
	case ir.Seq:
		return each(v, func(i int) *ir.Type { return part(t, i) })
	case ir.Map:
		return newMap(each(v.Keys, func(int) *ir.Type { return t.Args[0] }), each(v.Values, func(int) *ir.Type { return t.Args[1] }))
	}
	return v
}

// simpler yields values of t that are simpler than v, the boldest first, and
// reports whether yield asked for more each time.
func simpler(t *ir.Type, v ir.Value, yield func(ir.Value) bool) bool {
	switch v := v.(type) {
	case bool:
		return !v || yield(false)
	case *big.Int:
		return simplerInt(v, yield)
	case float64:
		return simplerFloat(v, yield)
	case ir.Variant:
		if least := simplest(t).(ir.Variant); least.Type != v.Type && !yield(least) {
			return false
		}
		return simpler(v.Type, v.Value, func(w ir.Value) bool { return yield(ir.Variant{Type: v.Type, Value: w}) })
	case ir.Map:
		return cuts(len(v.Keys), func(lo, hi int) bool {
			return yield(ir.Map{Keys: slices.Concat(v.Keys[:lo], v.Keys[hi:]), Values: slices.Concat(v.Values[:lo], v.Values[hi:])})
		}) && simplerParts(ir.ListOf(t.Args[0]), v.Keys, func(keys ir.Value) bool { return yield(newMap(keys.(ir.Seq), v.Values)) }) &&
			simplerParts(ir.ListOf(t.Args[1]), v.Values, func(values ir.Value) bool { return yield(ir.Map{Keys: v.Keys, Values: values.(ir.Seq)}) })
	case ir.Seq:
		return (t.IsProduct() || cuts(len(v), func(lo, hi int) bool { return yield(slices.Concat(v[:lo], v[hi:])) })) && simplerParts(t, v, yield)
	}
	return true
}

// cuts yields ranges to remove from n elements, halving in length.
func cuts(n int, yield func(lo, hi int) bool) bool {
	for size := n; size > 0; size /= 2 {
		for hi := n; hi >= size; hi -= size {
			if !yield(hi-size, hi) {
				return false
			}
			if n > maxLeaves {
				break
			}
		}
	}
	return true
}

func simplerParts(t *ir.Type, items ir.Seq, yield func(ir.Value) bool) bool {
	if len(items) > maxLeaves {
		filler := simplest(t.Elem())
		if isText(t) {
			filler = items[0]
		}
		uniform := slices.Repeat(ir.Seq{filler}, len(items))
		return ir.Identical(uniform, items) || yield(uniform)
	}
	for i, e := range items {
		put := func(v ir.Value) bool { return yield(with(items, i, v)) }
		if t == ir.Str && !simplerCode(e.(*big.Int), put) || t != ir.Str && !simpler(part(t, i), e, put) {
			return false
		}
	}
	return true
}

// simplerCode prefers characters that are easy to read, not low ones.
func simplerCode(code *big.Int, yield func(ir.Value) bool) bool {
	for _, c := range "ab01A -\u00e9" {
		if code.Int64() == int64(c) {
			break
		}
		if !yield(big.NewInt(int64(c))) {
			return false
		}
	}
	return true
}

func simplerInt(n *big.Int, yield func(ir.Value) bool) bool {
	if n.Sign() < 0 && !yield(new(big.Int).Neg(n)) {
		return false
	}
	for _, k := range []int64{0, 1, -1, 2} {
		if small := big.NewInt(k); small.CmpAbs(n) < 0 && (k >= 0 || n.Sign() < 0) && !yield(small) {
			return false
		}
	}
	// Bisect towards zero. For a huge number, a few bold tries and the last step are enough.
	for shift := 1; shift < n.BitLen(); shift++ {
		if shift == 8 && n.BitLen() > 128 {
			shift = n.BitLen() - 1
		}
		step := new(big.Int).Quo(n, new(big.Int).Lsh(big.NewInt(1), uint(shift)))
		if !yield(step.Sub(n, step)) {
			return false
		}
	}
	return true
}

func simplerFloat(x float64, yield func(ir.Value) bool) bool {
	for _, y := range []float64{0, 1, -1, 0.5, math.Trunc(x)} {
		if ir.Identical(x, y) {
			break
		}
		if !yield(y) {
			return false
		}
	}
	return true
}
