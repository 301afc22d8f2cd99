package admit

// Python's <, <=, > and >=, and the types that they order totally.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func comparisonMethod(op syntax.Operator) string {
	return map[syntax.Operator]string{syntax.Eq: "__eq__", syntax.Lt: "__lt__", syntax.LtE: "__le__", syntax.Gt: "__gt__", syntax.GtE: "__ge__"}[op]
}

// mirroredComparison returns the operator that means op with its operands swapped.
func mirroredComparison(op syntax.Operator) syntax.Operator {
	return map[syntax.Operator]syntax.Operator{syntax.Eq: syntax.Eq, syntax.Lt: syntax.Gt, syntax.LtE: syntax.GtE, syntax.Gt: syntax.Lt, syntax.GtE: syntax.LtE}[op]
}

func orderInts(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if op == syntax.Gt || op == syntax.GtE {
		a, b, op = b, a, mirroredComparison(op)
	}
	if op == syntax.Lt {
		return below(a, b)
	}
	return atMost(a, b)
}

// order lowers a < b, <=, > or >= for evaluated operands of any types.
func (l *lowerer) order(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if x, y := l.soleCode(a), l.soleCode(b); x != nil && y != nil {
		return orderInts(op, x, y)
	}
	return l.splitAll([]*ir.Node{a, b}, func(ops []*ir.Node) *ir.Node { return l.orderMembers(op, ops[0], ops[1]) })
}

func (l *lowerer) orderMembers(op syntax.Operator, a, b *ir.Node) *ir.Node {
	s, t := a.Type, b.Type
	if isObject(s) || isObject(t) {
		if result := l.orderRecords(op, a, b); result != nil {
			return result
		}
	}
	if l.mixin(s) != nil || l.mixin(t) != nil {
		return l.with2(l.unmixed(a), l.unmixed(b), func(a, b *ir.Node) *ir.Node { return l.order(op, a, b) })
	}
	switch f := familyOf(s); {
	case s.Decl.Name != "" && !s.IsProduct() && s.Kind != ir.KEnum:
		panic(l.refusal("unsupported-ordering", "", "%s on %s is not modelled", op, s))
	case f == noFamily || f == dictFamily || f != familyOf(t):
		return raise("TypeError")
	case isInteger(s) && isInteger(t):
		return orderInts(op, l.integer(a), l.integer(b))
	case f == numberFamily:
		return l.floatComparison(op, a, b)
	case f == setFamily:
		if op == syntax.Gt || op == syntax.GtE {
			a, b, op = b, a, mirroredComparison(op)
		}
		if op == syntax.LtE {
			return l.keysWithin(a, b)
		}
		return and(l.keysWithin(a, b), not(l.keysWithin(b, a)))
	case s.IsProduct() && t.IsProduct():
		return l.orderFields(op, a, b)
	}
	return l.with2(l.asSequence(a), l.asSequence(b), func(a, b *ir.Node) *ir.Node { return l.orderSequences(op, a, b) })
}

// orderRecords lowers a comparison by the methods of a class. It returns nil for a tuple or an enumeration that has none.
func (l *lowerer) orderRecords(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if isObject(a.Type) && (b.Type == a.Type || !isObject(b.Type)) {
		if result := l.dunder(a, comparisonMethod(op), b); result != nil {
			return result
		}
	}
	// An int or str answers for itself, so the mirrored method of a member that is one may not be asked.
	if isObject(b.Type) && l.mixin(b.Type) == nil && (b.Type == a.Type || !isObject(a.Type)) {
		if result := l.dunder(b, comparisonMethod(mirroredComparison(op)), a); result != nil {
			return result
		}
	}
	for _, t := range []*ir.Type{a.Type, b.Type} {
		if !isObject(t) || t.Kind == ir.KEnum && !l.hasOwnOrder(t) {
			continue
		}
		if _, ordered := l.comparedFields(t); !ordered || !isTuple(t) && a.Type != b.Type {
			panic(l.refusal("unsupported-ordering", "", "%s on %s and %s is not modelled", op, a.Type, b.Type))
		}
	}
	if a.Type == b.Type && a.Type.IsProduct() {
		return l.orderFields(op, a, b)
	}
	return nil
}

func (l *lowerer) hasOwnOrder(t *ir.Type) bool {
	return slices.ContainsFunc([]string{"__lt__", "__le__", "__gt__", "__ge__"}, func(name string) bool { return l.hasDunder(t, name) })
}

func (l *lowerer) orderFields(op syntax.Operator, a, b *ir.Node) *ir.Node {
	m, n := len(a.Type.Args), len(b.Type.Args)
	result := orderInts(op, ir.NewInt(int64(m)), ir.NewInt(int64(n)))
	for i := min(m, n) - 1; i >= 0; i-- {
		x, y := fieldOf(a, i), fieldOf(b, i)
		result = choose(l.same(x, y), result, l.truth(l.order(op, x, y)))
	}
	return result
}

// orderSequences compares the first elements that differ, or else the lengths.
func (l *lowerer) orderSequences(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if a.Type == b.Type && a.Type.Elem() != ir.Never && l.soleCode(a) == nil && l.soleCode(b) == nil && l.plain(a.Type) && l.sortable(a.Type) {
		// In a total order one predicate serves for all four, so facts about one apply to the others.
		if op == syntax.Gt || op == syntax.LtE {
			a, b = b, a
		}
		less := l.prelude("precedes", asList(a), asList(b))
		if op == syntax.LtE || op == syntax.GtE {
			return not(less)
		}
		return less
	}
	shorter, byLength := lesser(lengthOf(a), lengthOf(b)), orderInts(op, lengthOf(a), lengthOf(b))
	var first *ir.Node
	switch common := l.commonPlain(ir.ListOf(a.Type.Elem()), ir.ListOf(b.Type.Elem())); {
	case a.Type.Elem() == ir.Never || b.Type.Elem() == ir.Never:
		return byLength
	case l.soleCode(a) != nil || l.soleCode(b) != nil:
		x, y := itemOf(a, ir.NewInt(0)), itemOf(b, ir.NewInt(0))
		return choose(and(below(ir.NewInt(0), shorter), not(identical(x, y))), orderInts(op, x, y), byLength)
	case common != nil:
		first = l.prelude("mismatch", asList(a).As(common), asList(b).As(common))
	default:
		flags := forIndices(ir.Build, shorter, func(i *ir.Node) *ir.Node { return l.same(itemOf(a, i), itemOf(b, i)) })
		first = l.prelude("position", flags, ir.NewBool(false))
	}
	return l.with1(first, func(i *ir.Node) *ir.Node {
		return choose(below(i, shorter), l.truth(l.order(op, itemOf(a, i), itemOf(b, i))), byLength)
	})
}

// sortable reports whether < is a strict weak order on the values of t that hold no NaN.
func (l *lowerer) sortable(t *ir.Type) bool {
	members := t.Members()
	switch {
	case !slices.ContainsFunc(members, func(m *ir.Type) bool { return familyOf(m) != numberFamily }):
		return true
	case l.mixin(t) != nil:
		return !l.hasOwnOrder(t)
	case t.Kind == ir.KRecord:
		if eq, ordered := l.comparedFields(t); !eq || !ordered {
			return false
		}
	case t.Kind != ir.KTuple && (!t.IsSeq() || t.Decl.Name != ""):
		return false
	}
	return !slices.ContainsFunc(t.Args, func(a *ir.Type) bool { return !l.sortable(a) })
}

// orderable returns whether the evaluated n holds no NaN. It refuses a type that is not sortable.
func (l *lowerer) orderable(n *ir.Node) *ir.Node {
	t := n.Type
	switch {
	case !l.sortable(t):
		panic(l.refusal("unsupported-ordering", "", "< is not known to be a total order on %s", t))
	case !t.Contains(func(t *ir.Type) bool { return t == ir.Float }):
		return ir.NewBool(true)
	case t.Kind == ir.KUnion:
		return l.split(n, l.orderable)
	case t == ir.Float:
		return l.floatComparison(syntax.Eq, n, n)
	case t.IsSeq():
		return forIndices(ir.Forall, lengthOf(n), func(i *ir.Node) *ir.Node { return l.orderable(itemOf(n, i)) })
	}
	all := ir.NewBool(true)
	for i := range t.Args {
		all = and(all, l.orderable(fieldOf(n, i)))
	}
	return all
}
