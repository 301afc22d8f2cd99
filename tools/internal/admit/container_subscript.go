package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// subscript lowers base[index], as a place if it is one. base is no union, and is as [lowerer.with] gives it.
func (l *lowerer) subscript(base *ir.Node, index syntax.Expr) *ir.Node {
	t := base.Type
	if s, ok := index.(*syntax.Slice); ok {
		return l.withBounds(base, s, func(b sliceBounds) *ir.Node { return l.slice(base, b) })
	}
	if t.Decl.Module == "re" && t.Kind == ir.KRecord {
		if group := l.textMethod(base, "__getitem__", &syntax.Call{Span: l.span, Args: []syntax.Expr{index}}); group != nil {
			return group
		}
	}
	i := l.expr(index)
	switch {
	case i.Type == ir.Never:
		return i
	case t.Kind == ir.KDict:
		return l.dictSubscript(base, i)
	case isTuple(t):
		if k, known := l.knownSmall(i); known && -len(t.Args) <= k && k < len(t.Args) {
			return fieldOf(base, (k+len(t.Args))%len(t.Args))
		}
		base = l.varTuple(base)
	case !t.IsSeq():
		return then([]*ir.Node{i}, l.typeError(base, "a subscript"))
	}
	at := func(i *ir.Node) *ir.Node {
		if base.Type.Elem() == ir.Never {
			return then([]*ir.Node{i}, raise("IndexError"))
		}
		return elementOf(base, ir.New(ir.Index, base.Type.Elem(), base, i))
	}
	if i = l.integer(i); l.readsOnly(i) {
		return at(i)
	}
	return l.with1(i, at)
}

// sliceBounds holds the evaluated parts of a slice. Each is an Int, or the constant None.
type sliceBounds struct{ lo, hi, step *ir.Node }

func (l *lowerer) withBounds(base *ir.Node, s *syntax.Slice, body func(sliceBounds) *ir.Node) *ir.Node {
	if t := base.Type; !isTuple(t) && (!t.IsSeq() || t.Decl.Name != "") {
		return then([]*ir.Node{l.indexEffects(s)}, l.typeError(base, "a slice"))
	}
	var parts []*ir.Node
	for _, e := range []syntax.Expr{s.Lower, s.Upper, s.Step} {
		if e == nil {
			parts = append(parts, ir.NewNone())
		} else {
			parts = append(parts, l.expr(e))
		}
	}
	return l.splitAll(parts, func(parts []*ir.Node) *ir.Node {
		bounds := make([]*ir.Node, len(parts))
		for i, n := range parts {
			switch v := l.knownInt(n); {
			case v != nil:
				bounds[i] = bigConst(v)
			case n.Type == ir.None:
				bounds[i] = ir.NewNone()
			case isInteger(n.Type):
				bounds[i] = l.integer(n)
			case i < 2 && parts[2].Type != ir.None:
				panic(l.refusal("unsupported-subscript", "", "a slice cannot be bounded by a %s", n.Type))
			default:
				return l.typeError(n, "a slice")
			}
		}
		if bounds[2].Type == ir.None {
			bounds[2] = ir.NewInt(1)
		}
		return l.with(bounds, func(b []*ir.Node) *ir.Node { return body(sliceBounds{b[0], b[1], b[2]}) })
	})
}

// indices returns the range of the indices that b picks from n elements, as slice.indices does.
func (l *lowerer) indices(b sliceBounds, n *ir.Node) *iteration {
	it, forwards := &iteration{}, below(ir.NewInt(0), b.step)
	bound := func(given, ifForwards, ifBackwards *ir.Node) *ir.Node {
		if given.Type == ir.None {
			return l.hold(it, choose(forwards, ifForwards, ifBackwards))
		}
		return l.hold(it, l.prelude("clamped_for", given, n, b.step))
	}
	start := bound(b.lo, ir.NewInt(0), minus(n, ir.NewInt(1)))
	return l.stride(it, start, bound(b.hi, n, ir.NewInt(-1)), b.step)
}

func (l *lowerer) slice(base *ir.Node, b sliceBounds) *ir.Node {
	if base.Type.IsProduct() {
		if picked := pickedFields(b, len(base.Type.Args)); picked != nil {
			fields := make([]*ir.Node, len(picked))
			for i, k := range picked {
				fields[i] = fieldOf(base, k)
			}
			return tupleOf(fields...)
		}
		return l.with1(l.varTuple(base), func(base *ir.Node) *ir.Node { return l.slice(base, b) })
	}
	switch {
	case isLiteral(b.step, 1):
		return sliceOf(base, b.lo, b.hi)
	case isLiteral(b.step, -1) && b.lo.Type == ir.None && b.hi.Type == ir.None && base.Type.Elem() != ir.Never:
		return copyAs(l.prelude("mirrored", asList(base)), base.Type)
	}
	it := l.indices(b, lengthOf(base))
	return l.after(it.setup, copyAs(forIndices(ir.Build, it.count, func(i *ir.Node) *ir.Node { return itemOf(base, it.at(i)) }), base.Type))
}

// pickedFields returns the indices that a slice with constant bounds and no step picks from n, or nil.
func pickedFields(b sliceBounds, n int) []int {
	ends := []int{0, n}
	for i, bound := range []*ir.Node{b.lo, b.hi} {
		v := literalInt(bound)
		switch {
		case bound.Type == ir.None:
		case v == nil || v.BitLen() > 31:
			return nil
		case v.Sign() < 0:
			ends[i] = max(int(v.Int64())+n, 0)
		default:
			ends[i] = min(int(v.Int64()), n)
		}
	}
	if !isLiteral(b.step, 1) {
		return nil
	}
	picked := []int{}
	for k := ends[0]; k < ends[1]; k++ {
		picked = append(picked, k)
	}
	return picked
}

// changeable returns the TypeError of changing an element of base, or nil if it can be.
func (l *lowerer) changeable(base *ir.Node, index syntax.Expr) *ir.Node {
	switch t := base.Type; {
	case t.Kind == ir.KList || t == ir.ByteArray || t.Kind == ir.KDict:
		return nil
	case t.IsSeq() || isTuple(t):
		if _, sliced := index.(*syntax.Slice); !sliced {
			return then([]*ir.Node{l.expr(index)}, raise("TypeError"))
		}
	}
	panic(l.refusal("unsupported-subscript", "", "the elements of a %s cannot be changed", base.Type))
}

// storeSubscript lowers base[index] = value, where value has been evaluated.
func (l *lowerer) storeSubscript(base *ir.Node, index syntax.Expr, value *ir.Node) *ir.Node {
	if failure := l.changeable(base, index); failure != nil {
		return failure
	}
	if s, ok := index.(*syntax.Slice); ok {
		return l.withBounds(base, s, func(b sliceBounds) *ir.Node { return l.storeSlice(base, b, value) })
	}
	return l.with1(l.expr(index), func(i *ir.Node) *ir.Node {
		if base.Type.Kind == ir.KDict {
			return l.put(base, i, value)
		}
		return l.with1(l.integer(i), func(i *ir.Node) *ir.Node {
			if base.Type == ir.ByteArray {
				return l.update(base, ir.New(ir.SetIndex, base.Type, base, i, l.prelude("octet_at", i, l.integer(value))))
			}
			place, stored := l.admitInto(base, 0, value)
			return l.update(place, ir.New(ir.SetIndex, place.Type, place, i, stored))
		})
	})
}

func (l *lowerer) storeSlice(base *ir.Node, b sliceBounds, value *ir.Node) *ir.Node {
	var more *ir.Node
	switch {
	case base.Type != ir.ByteArray:
		more = l.elements(l.iterateValue(value))
	case isLiteral(b.step, 1):
		more = l.octetsOf(l.quote(value))
	default:
		panic(l.refusal("unsupported-subscript", "write the loop out", "assigning to a stepped slice of a bytearray is not modelled"))
	}
	if more.Type == ir.Never {
		return l.early(more)
	}
	if isLiteral(b.step, 1) && b.lo.Type == ir.None && b.hi.Type == ir.None {
		return l.replace(base, fresh(more, more.Type))
	}
	it := l.indices(b, lengthOf(base))
	t := ir.ListOf(join(base.Type.Elem(), more.Type.Elem()))
	if t.Elem() == ir.Never {
		return l.after(it.setup, then([]*ir.Node{more}, ir.NewNone()))
	}
	return l.after(it.setup, l.replace(base, l.prelude("spliced", asList(base).As(t), it.start, it.stop, b.step, more.As(t))))
}

// deleteSubscript lowers del base[index].
func (l *lowerer) deleteSubscript(base *ir.Node, index syntax.Expr) *ir.Node {
	if failure := l.changeable(base, index); failure != nil {
		return failure
	}
	s, sliced := index.(*syntax.Slice)
	if !sliced {
		return l.with1(l.expr(index), func(i *ir.Node) *ir.Node {
			if base.Type.Kind == ir.KDict {
				return l.removeKey(base, i, !isCounter(base.Type))
			}
			return l.removeAt(base, l.prelude("removal_index", l.integer(i), lengthOf(base)))
		})
	}
	return l.withBounds(base, s, func(b sliceBounds) *ir.Node {
		it := l.indices(b, lengthOf(base))
		rest := ir.New(ir.Concat, base.Type, sliceOf(base, ir.NewNone(), it.start), sliceOf(base, greater(it.start, it.stop), ir.NewNone()))
		if !isLiteral(b.step, 1) && base.Type.Elem() != ir.Never {
			rest = l.prelude("kept", forIndices(ir.Build, lengthOf(base), func(i *ir.Node) *ir.Node {
				return tupleOf(not(it.inRange(i)), itemOf(base, i))
			}))
		}
		return l.after(it.setup, l.replace(base, rest))
	})
}
