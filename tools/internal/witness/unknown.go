package witness

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// unknown is an integer, Boolean, character, enum member or length in an input.
type unknown struct {
	v      *ir.Var
	ranged bool // it lies in 0..most
	most   int64
}

// visitor replaces the unknowns of an input, always in the same order.
type visitor struct {
	scalar func(u unknown, v ir.Value) ir.Value
	length func(t *ir.Type, items ir.Seq) ir.Seq // after the items
}

func (w visitor) input(f *ir.Func, in eval.Input) eval.Input {
	return newInput(f, rewrite(signature(f), ir.Seq(in.Args), w.visit).(ir.Seq), in.Aliasing)
}

func (w visitor) visit(t *ir.Type, v ir.Value) (ir.Value, bool) {
	switch {
	case t == ir.Int || t == ir.Bool:
		return w.scalar(unknown{}, v), true
	case t.Kind == ir.KEnum:
		return w.scalar(unknown{ranged: true, most: int64(len(t.Decl.Names) - 1)}, v), true
	case t.IsSeq() && passable(t.Elem()):
		items := slices.Clone(v.(ir.Seq))
		for i, e := range items {
			if isText(t) {
				items[i] = w.scalar(unknown{ranged: true, most: maxCode(t)}, e)
			} else {
				items[i] = rewrite(t.Elem(), e, w.visit)
			}
		}
		return w.length(t, items), true
	}
	return nil, false
}

// shadowed lists the unknowns of p, and returns its input with a shadow for each.
func (p *path) shadowed(f *ir.Func, trace *eval.Trace) eval.Input {
	add := func(u unknown, t *ir.Type) *ir.Node {
		u.v = &ir.Var{Type: t}
		p.unknowns = append(p.unknowns, u)
		return u.v.Load()
	}
	return visitor{
		scalar: func(u unknown, v ir.Value) ir.Value {
			if _, ok := v.(bool); ok {
				return &eval.Shadow{Value: v, Term: add(u, ir.Bool)}
			}
			return &eval.Shadow{Value: v, Term: add(u, ir.Int)}
		},
		length: func(_ *ir.Type, items ir.Seq) ir.Seq {
			return trace.WithLength(items, add(unknown{ranged: true, most: int64(max(maxLength, len(items)))}, ir.Int))
		},
	}.input(f, p.input)
}

// with returns the input of p with new values for some unknowns, by index. A
// sequence grows by repeating its last element.
func (p *path) with(f *ir.Func, values map[int]ir.Value) eval.Input {
	index := -1
	next := func(old ir.Value) ir.Value {
		if index++; values[index] != nil {
			return values[index]
		}
		return old
	}
	return visitor{
		scalar: func(_ unknown, v ir.Value) ir.Value { return next(v) },
		length: func(t *ir.Type, items ir.Seq) ir.Seq {
			n := int(next(big.NewInt(int64(len(items)))).(*big.Int).Int64())
			filler := simplest(t.Elem())
			if len(items) > 0 {
				filler = items[len(items)-1]
			} else if t == ir.Str {
				filler = big.NewInt('a')
			}
			return slices.Concat(items[:min(n, len(items))], slices.Repeat(ir.Seq{filler}, max(0, n-len(items))))
		},
	}.input(f, p.input)
}
