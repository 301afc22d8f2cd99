package admit

// Operators and methods of lists, tuples and bytearrays.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func sliceOf(seq, lo, hi *ir.Node) *ir.Node { return ir.New(ir.Slice, seq.Type, seq, lo, hi) }

// concatenated returns a + b, of the kind of a, for evaluated sequences or tuples.
func (l *lowerer) concatenated(a, b *ir.Node) *ir.Node {
	if a.Type.IsProduct() && b.Type.IsProduct() {
		return l.withFields(a, func(front []*ir.Node) *ir.Node {
			return l.withFields(b, func(back []*ir.Node) *ir.Node { return tupleOf(slices.Concat(front, back)...) })
		})
	}
	a, b = l.asSequence(a), l.asSequence(b)
	t := holding(a.Type, join(a.Type.Elem(), b.Type.Elem()))
	return ir.New(ir.Concat, t, a.As(t), copyAs(b, holding(t, b.Type.Elem())).As(t))
}

// repeated returns seq * n for evaluated operands.
func (l *lowerer) repeated(seq, n *ir.Node) *ir.Node {
	o := l.origin(seq)
	single := o.Op == ir.MakeSeq && len(o.Args) == 1 && seq.Op == ir.Load && seq.Var.Name == "" || isLiteral(lengthOf(seq), 1)
	if seq.Type.Elem() == ir.Never {
		return then([]*ir.Node{l.prelude("machine_index", n)}, anyValue(seq.Type))
	}
	if !single {
		return fresh(l.prelude("repeated", asList(seq), n), seq.Type)
	}
	if _, small := l.knownSmall(n); !small {
		n = l.prelude("repetitions", n, ir.NewInt(1))
	}
	element := itemOf(seq, ir.NewInt(0))
	if o.Op == ir.MakeSeq && o.Args[0].Op == ir.Const && !holdsMutable(o.Args[0].Type) {
		element = o.Args[0]
	}
	return copyAs(forIndices(ir.Build, n, func(*ir.Node) *ir.Node { return element }), seq.Type)
}

// searchable returns a list and a value that is Eq to just those of its elements where seq matches x.
func (l *lowerer) searchable(seq, x *ir.Node) (list, wanted *ir.Node) {
	if elem := seq.Type.Elem(); l.commonPlain(elem, x.Type) == elem {
		return asList(seq), x.As(elem)
	}
	flags := forIndices(ir.Build, lengthOf(seq), func(i *ir.Node) *ir.Node { return l.same(itemOf(seq, i), x) })
	return flags.As(ir.ListOf(ir.Bool)), ir.NewBool(true)
}

// searchMethod lowers count and index.
func (l *lowerer) searchMethod(seq *ir.Node, name string, call *syntax.Call) *ir.Node {
	if name == "count" {
		l.soleArgument(call)
	}
	args := l.arguments(call, "value", "start?", "stop?", "/")[:len(call.Args)]
	return l.with(l.exprs(args...), func(ops []*ir.Node) *ir.Node {
		list, wanted := l.searchable(seq, ops[0])
		operands := []*ir.Node{list, wanted}
		for _, bound := range ops[1:] {
			operands = append(operands, l.integer(bound))
		}
		return l.model("list."+name, operands...)
	})
}

// storable returns the place and the value to use for putting an evaluated value into a list or bytearray.
func (l *lowerer) storable(place, value *ir.Node) (_, _ *ir.Node) {
	if place.Type == ir.ByteArray {
		return place, l.prelude("octet", l.integer(value))
	}
	return l.admitInto(place, 0, value)
}

func (l *lowerer) push(place, value *ir.Node) *ir.Node {
	place, value = l.storable(place, value)
	return l.update(place, ir.New(ir.Push, place.Type, place, value))
}

func (l *lowerer) listMethod(list *ir.Node, name string, call *syntax.Call) *ir.Node {
	switch name {
	case "append":
		return l.with1(l.expr(l.soleArgument(call)), func(x *ir.Node) *ir.Node { return l.push(list, x) })
	case "extend":
		return l.extend(list, l.soleArgument(call))
	case "insert":
		args := l.exprs(l.arguments(call, "index", "object", "/")...)
		return l.with2(args[0], args[1], func(i, x *ir.Node) *ir.Node {
			list, x := l.storable(list, x)
			at := ir.NewInt(0)
			if !isLiteral(i, 0) {
				at = l.prelude("insertion_index", l.integer(i), lengthOf(list))
			}
			return l.replace(list, l.prelude("inserted", asList(list), at, x))
		})
	case "pop":
		i := ir.NewInt(-1)
		if e := l.arguments(call, "index?", "/")[0]; e != nil {
			i = l.integer(l.expr(e))
		}
		return l.with1(i, func(i *ir.Node) *ir.Node { return l.pop(list, i) })
	case "remove":
		return l.with1(l.expr(l.soleArgument(call)), func(x *ir.Node) *ir.Node {
			if list.Type == ir.ByteArray {
				_, x = l.storable(list, x)
			}
			return l.with1(x, func(x *ir.Node) *ir.Node {
				within, wanted := l.searchable(list, x)
				return l.removeAt(list, l.prelude("index_of", within, wanted))
			})
		})
	case "reverse":
		l.arguments(call)
		if list.Type.Elem() == ir.Never {
			return l.update(list, anyValue(list.Type))
		}
		return l.replace(list, l.prelude("mirrored", asList(list)))
	case "sort":
		if familyOf(list.Type) == listFamily {
			args := l.arguments(call, "*", "key?", "reverse?")
			return l.sortMethod(list, args[0], args[1])
		}
	}
	return nil
}

// removeAt removes the element at an index that is in range.
func (l *lowerer) removeAt(list, at *ir.Node) *ir.Node {
	if list.Type.Elem() == ir.Never {
		return then([]*ir.Node{at}, ir.NewNone())
	}
	return l.replace(list, l.prelude("removed", asList(list), at))
}

func (l *lowerer) pop(list, i *ir.Node) *ir.Node {
	if list.Type.Elem() == ir.Never {
		return then([]*ir.Node{l.prelude("machine_index", i)}, raise("IndexError"))
	}
	taken := temp(list.Type.Elem())
	take := func(i, remove *ir.Node) *ir.Node {
		return ir.NewBlock(taken.Assign(ir.New(ir.Index, taken.Type, list, i)), remove, taken.Load())
	}
	switch k, known := l.knownSmall(i); {
	case known && k == -1:
		return take(i, l.update(list, sliceOf(list, ir.NewNone(), i)))
	case known && k == 0:
		return take(i, l.update(list, sliceOf(list, ir.NewInt(1), ir.NewNone())))
	}
	return l.with1(l.prelude("pop_index", i, lengthOf(list)), func(at *ir.Node) *ir.Node { return take(at, l.removeAt(list, at)) })
}

// extend lowers list.extend(e).
func (l *lowerer) extend(list *ir.Node, e syntax.Expr) *ir.Node {
	var more *ir.Node
	if list.Type == ir.ByteArray {
		more = l.octetsOf(e)
	} else {
		more = l.feeding(list, e, l.listOf(e))
	}
	if more.Op == ir.MakeSeq && len(more.Args) == 1 {
		return l.with1(more.Args[0], func(x *ir.Node) *ir.Node { return l.push(list, x) })
	}
	return l.with1(more, func(more *ir.Node) *ir.Node {
		return l.replace(list, l.concatenated(list, more))
	})
}

// feeding returns elements, which are those of e, for a method that adds them
// to the container at place. Python adds those of a lazy e as they come.
func (l *lowerer) feeding(place *ir.Node, e syntax.Expr, elements *ir.Node) *ir.Node {
	if !l.isLazy(e) {
		return elements
	}
	return l.blindTo(place, l.early(elements))
}

// blindTo returns n, which runs while the container at place is half changed, and so must not read it.
func (l *lowerer) blindTo(place, n *ir.Node) *ir.Node {
	root := place.Root()
	var checks []*ir.Node
	for _, v := range freeVariables(n) {
		switch {
		case root == nil || !holdsMutable(v.Type):
		case v == root && l.readsPlace(n, place):
			panic(l.refusal("unsupported-evaluation-order", "make a list first", "this reads the container that it is changing"))
		case v == root:
		case l.mayShare(v, root):
			stuck := ir.NewStuck("lazy-evaluation", "this may read the container that it is changing")
			checks = append(checks, choose(ir.New(ir.Same, ir.Bool, v.Load(), root.Load()), stuck, ir.NewNone()))
		default:
			// A change that comes first makes package alias refuse other references to the container.
			checks = append(checks, l.update(place, place))
		}
	}
	return then(checks, n)
}

// readsPlace reports whether n reads place, or anything but other fields of its root.
func (l *lowerer) readsPlace(n, place *ir.Node) (found bool) {
	n.Walk(func(m *ir.Node) bool {
		if m.Root() != place.Root() {
			return true
		}
		for found = found || !apart(m, place); m.Op != ir.Load; m = m.Args[0] {
			found = found || len(m.Args) > 1 && l.readsPlace(m.Args[1], place)
		}
		return false
	})
	return found
}

func (l *lowerer) sortMethod(list *ir.Node, key, reverse syntax.Expr) *ir.Node {
	backwards := ir.NewBool(false)
	if reverse != nil {
		backwards = l.sortDirection(reverse)
	}
	return l.with1(backwards, func(backwards *ir.Node) *ir.Node {
		if isNoneLiteral(key) {
			return l.replace(list, l.sorted(list, nil, backwards))
		}
		// The list looks empty to the key function.
		before := temp(list.Type)
		result := l.blindTo(list, ir.NewBlock(before.Assign(anyValue(list.Type)), l.sorted(before.Load(), key, backwards)))
		result = result.Rewrite(func(n *ir.Node) *ir.Node {
			if n.Op == ir.Assign && n.Var == before {
				return before.Assign(ir.New(ir.Copy, list.Type, list))
			}
			return nil
		})
		return l.replace(list, result)
	})
}
