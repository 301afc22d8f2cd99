package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// setOf returns a map to None whose keys are the elements of e. It is only read.
func (l *lowerer) setOf(e syntax.Expr) *ir.Node {
	if l.generatorOf(e) == nil && !l.isFused(e) {
		if n := l.expr(e); familyOf(n.Type) == setFamily {
			return n
		}
	}
	return l.setOfList(l.bagOf(e))
}

// setOfList returns dict.fromkeys(list).
func (l *lowerer) setOfList(list *ir.Node) *ir.Node {
	if list.Type == ir.Never {
		return list
	}
	t := ir.DictOf(list.Type.Elem(), ir.None)
	l.requireHashable(t.Elem())
	switch {
	case t.Elem() == ir.Never:
		return then([]*ir.Node{list}, emptyMap(t))
	case !l.plain(t.Elem()):
		return l.dictOf(l.mapped(list, func(x *ir.Node) *ir.Node { return tupleOf(x, ir.NewNone()) }))
	case list.Op != ir.MakeSeq:
		return l.prelude("set_of", list)
	}
	set := emptyMap(t)
	for _, x := range list.Args {
		set = ir.New(ir.Put, t, set, x, ir.NewNone())
	}
	return set
}

// setBinary returns a op b, of the kind of a, or nil. The operands are evaluated maps to None.
func (l *lowerer) setBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if op != syntax.BitOr && op != syntax.BitAnd && op != syntax.Sub && op != syntax.BitXor {
		return nil
	}
	t := ir.DictOf(join(a.Type.Elem(), b.Type.Elem()), ir.None)
	if !l.plain(t.Elem()) {
		panic(l.refusal("unsupported-operator", "", "%s on sets of %s is not modelled: equal elements can differ", op, t.Elem()))
	}
	x, y := asDict(a).As(t), asDict(b).As(t)
	var result *ir.Node
	switch {
	case t.Elem() == ir.Never:
		result = emptyMap(t)
	case op == syntax.BitOr:
		result = l.prelude("merged", x, y)
	case op == syntax.BitXor:
		result = l.prelude("either", x, y)
	default:
		result = l.prelude("sifted", x, y, ir.NewBool(op == syntax.BitAnd))
	}
	return copyAs(result, holding(a.Type, t.Args...))
}

func (l *lowerer) setMethod(set *ir.Node, name string, call *syntax.Call) *ir.Node {
	operators := map[string]syntax.Operator{
		"union": syntax.BitOr, "intersection": syntax.BitAnd, "difference": syntax.Sub, "symmetric_difference": syntax.BitXor,
	}
	if op, ok := operators[name]; ok {
		return l.combined(op, set, call)
	}
	switch name {
	case "issubset", "issuperset", "isdisjoint":
		e := l.soleArgument(call)
		other := l.setOf(e)
		if l.isLazy(e) {
			other = l.early(other) // these may stop before its end
		}
		return l.with1(other, func(other *ir.Node) *ir.Node {
			switch name {
			case "issubset":
				return l.keysWithin(set, other)
			case "issuperset":
				return l.keysWithin(other, set)
			}
			return forIndices(ir.Forall, lengthOf(set), func(i *ir.Node) *ir.Node { return not(l.has(other, itemOf(keysOf(set), i))) })
		})
	}
	if set.Type.Kind == ir.KFrozenSet {
		return nil
	}
	switch name {
	case "add", "discard", "remove":
		return l.with1(l.expr(l.soleArgument(call)), func(x *ir.Node) *ir.Node {
			if name == "add" {
				return l.put(set, x, ir.NewNone())
			}
			return l.removeKey(set, x, name == "remove")
		})
	case "pop":
		l.arguments(call)
		keys := keysOf(set)
		return choose(isEmpty(set), raise("KeyError"), l.with1(itemOf(ir.New(ir.Shuffle, keys.Type, keys), ir.NewInt(0)), func(x *ir.Node) *ir.Node {
			return then([]*ir.Node{l.update(set, ir.New(ir.Remove, set.Type, set, x))}, x)
		}))
	}
	updates := map[string]syntax.Operator{
		"update": syntax.BitOr, "intersection_update": syntax.BitAnd, "difference_update": syntax.Sub, "symmetric_difference_update": syntax.BitXor,
	}
	op, ok := updates[name]
	if !ok {
		return nil
	}
	e := l.soleArgument(call)
	return l.with1(l.feeding(set, e, l.setOf(e)), func(other *ir.Node) *ir.Node { return l.replace(set, l.setBinary(op, set, other)) })
}

// combined lowers union, intersection and the differences, whose arguments are any iterables.
func (l *lowerer) combined(op syntax.Operator, set *ir.Node, call *syntax.Call) *ir.Node {
	if op == syntax.BitXor {
		l.soleArgument(call)
	}
	if len(call.Keywords) == 0 && len(call.Args) == 1 && hasStarred(call.Args) {
		return l.combinedWithEach(op, set, l.iterateValue(l.listOf(call.Args[0].(*syntax.Starred).Value)))
	}
	if len(call.Keywords) > 0 || hasStarred(call.Args) {
		panic(l.refusal("unsupported-call", "", "this method is modelled only for arguments passed one by one"))
	}
	var others []*ir.Node
	for _, e := range call.Args {
		other := l.setOf(e)
		if l.isLazy(e) || len(call.Args) > 1 {
			other = l.early(other)
		}
		others = append(others, other)
	}
	return l.with(others, func(others []*ir.Node) *ir.Node {
		if len(others) == 0 {
			return fresh(set, set.Type)
		}
		result := set
		for _, other := range others {
			result = l.setBinary(op, result, other)
		}
		return result
	})
}

func (l *lowerer) combinedWithEach(op syntax.Operator, set *ir.Node, others *iteration) *ir.Node {
	return l.accumulate(others, fresh(set, set.Type), func(acc, other *ir.Node) *ir.Node {
		return l.setBinary(op, acc, l.setOf(l.quote(other)))
	})
}

// combinedAll lowers set.union(*sets) and set.intersection(*sets).
func (l *lowerer) combinedAll(union bool, sets *ir.Node) *ir.Node {
	op := syntax.BitAnd
	if union {
		op = syntax.BitOr
	}
	return l.with1(sets, func(sets *ir.Node) *ir.Node {
		if sets.Type.Elem().Kind != ir.KSet {
			panic(l.refusal("unsupported-call", "call the method on a set", "this needs sets, not %s", sets.Type.Elem()))
		}
		return choose(isEmpty(sets), raise("TypeError"), l.combinedWithEach(op, itemOf(sets, ir.NewInt(0)), l.iterateValue(sets)))
	})
}

// viewAsSet returns the set that stands for the keys() or items() that call
// makes, if that is at once combined or compared with a set or another such view.
func (l *lowerer) viewAsSet(call *syntax.Call) *ir.Node {
	setLike := func(e syntax.Expr) bool {
		if dict, view := l.dictView(e); dict != nil {
			return view != "values" && l.readsOnly(dict)
		}
		n, refused := l.attempt(func() *ir.Node { return l.expr(e) })
		return refused == nil && n.Type.Kind == ir.KSet && l.readsOnly(n)
	}
	var operands []syntax.Expr
	note := func(pair ...syntax.Expr) {
		if len(pair) == 2 && slices.Contains(pair, syntax.Expr(call)) {
			operands = pair
		}
	}
	l.walkFunction(func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.BinOp:
			note(n.Left, n.Right)
		case *syntax.Compare:
			if !slices.Contains([]syntax.Operator{syntax.In, syntax.NotIn, syntax.Is, syntax.IsNot}, n.Ops[0]) {
				note(append([]syntax.Expr{n.Left}, n.Comparators...)...)
			}
		}
	})
	if operands == nil || !setLike(operands[0]) || !setLike(operands[1]) {
		return nil
	}
	return l.constructor("set", call)
}
