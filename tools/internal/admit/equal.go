package admit

// Python's ==, < and `in`. On most types == is the IR's Eq: those are called
// plain here. It is not where 1 == True == 1.0, where a NaN can be, where a map
// has an order, or where a class has its own idea, and there it is spelt out.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// family groups the types whose values can equal each other.
type family uint8

const (
	noFamily family = iota // a value equals only values of its own type
	numberFamily
	strFamily
	bytesFamily
	listFamily
	tupleFamily
	setFamily
	dictFamily
)

func familyOf(t *ir.Type) family {
	switch t.Kind {
	case ir.KBool, ir.KInt, ir.KFloat:
		return numberFamily
	case ir.KStr:
		return strFamily
	case ir.KBytes, ir.KByteArray:
		return bytesFamily
	case ir.KSet, ir.KFrozenSet:
		return setFamily
	case ir.KDict:
		return dictFamily
	}
	switch {
	case t.Kind == ir.KList && t.Decl.Name == "":
		return listFamily
	case t.Kind == ir.KVarTuple || isTuple(t):
		return tupleFamily
	}
	return noFamily
}

// related reports whether values of two types, which are no unions, can be equal by their contents.
func related(a, b *ir.Type) bool {
	if a.Kind == ir.KList && b.Kind == ir.KList {
		return a.Decl.Name == b.Decl.Name
	}
	return a == b || familyOf(a) != noFamily && familyOf(a) == familyOf(b)
}

// plain reports whether == on two values of t is Eq.
func (l *lowerer) plain(t *ir.Type) bool {
	return !t.Contains(func(t *ir.Type) bool {
		switch t.Kind {
		case ir.KRecord:
			eq, _ := l.comparedFields(t)
			return !eq
		case ir.KUnion:
			for i, m := range t.Args {
				if slices.ContainsFunc(t.Args[:i], func(k *ir.Type) bool { return related(k, m) || l.mixes(k, m) }) {
					return true
				}
			}
		}
		return t == ir.Float || t.IsMap()
	})
}

// mixes reports whether one of two types is an IntEnum or a StrEnum, whose members may equal the other's values.
func (l *lowerer) mixes(a, b *ir.Type) bool {
	return a != b && a != ir.None && b != ir.None && (l.mixin(a) != nil || l.mixin(b) != nil)
}

// unmixed returns a member of an IntEnum or a StrEnum as its value, and anything else as it is.
func (l *lowerer) unmixed(n *ir.Node) *ir.Node {
	if l.mixin(n.Type) != nil {
		return l.attribute(n, "value")
	}
	return n
}

// commonPlain returns a plain type that holds the values of both types, or nil.
func (l *lowerer) commonPlain(a, b *ir.Type) *ir.Type {
	if t := join(a, b); l.plain(t) && a.Widens(t) && b.Widens(t) {
		return t
	}
	return nil
}

// equal lowers a == b for evaluated operands of any types.
func (l *lowerer) equal(a, b *ir.Node) *ir.Node {
	if x, y := l.soleCode(a), l.soleCode(b); x != nil && y != nil {
		return identical(x, y)
	}
	if t := l.commonPlain(a.Type, b.Type); t != nil {
		return identical(a.As(t), b.As(t))
	}
	return l.splitAll([]*ir.Node{a, b}, func(ops []*ir.Node) *ir.Node { return l.equalMembers(ops[0], ops[1], false) })
}

// same is how containers compare their elements: `a is b or a == b`.
func (l *lowerer) same(a, b *ir.Node) *ir.Node {
	if l.commonPlain(a.Type, b.Type) != nil {
		return l.with2(a, b, l.equal)
	}
	return l.splitAll([]*ir.Node{a, b}, func(ops []*ir.Node) *ir.Node { return l.equalMembers(ops[0], ops[1], true) })
}

// soleCode returns the code point of a str whose form shows it to have exactly one, or nil.
func (l *lowerer) soleCode(n *ir.Node) *ir.Node {
	if n.Type != ir.Str {
		return nil
	}
	if o := l.origin(n); n.Op == ir.Const && len(n.Value.(ir.Seq)) == 1 || o.Op == ir.MakeSeq && len(o.Args) == 1 {
		return itemOf(n, ir.NewInt(0))
	}
	return nil
}

func (l *lowerer) equalMembers(a, b *ir.Node, inside bool) *ir.Node {
	s, t := a.Type, b.Type
	if !l.plainRecord(s) || !l.plainRecord(t) {
		return l.equalObjects(a, b, inside)
	}
	if l.mixes(s, t) {
		return l.with2(l.unmixed(a), l.unmixed(b), l.equal)
	}
	switch common := l.commonPlain(s, t); {
	case !related(s, t):
		return ir.NewBool(false)
	case common != nil:
		return identical(a.As(common), b.As(common))
	case isInteger(s) && isInteger(t):
		return identical(l.integer(a), l.integer(b))
	case familyOf(s) == numberFamily:
		eq := l.floatComparison(syntax.Eq, a, b)
		if inside && s == t {
			eq = or(eq, choose(identical(a, b), ir.NewStuck("nan-identity", "whether a NaN matches itself here depends on which object it is"), ir.NewBool(false)))
		}
		return eq
	case s.IsMap():
		return l.equalMaps(a, b)
	case s.IsProduct() && t.IsProduct():
		eq := ir.NewBool(len(s.Args) == len(t.Args))
		for i := range min(len(s.Args), len(t.Args)) {
			eq = and(eq, l.same(fieldOf(a, i), fieldOf(b, i)))
		}
		return eq
	}
	return l.with2(l.asSequence(a), l.asSequence(b), func(a, b *ir.Node) *ir.Node {
		if common := l.commonPlain(ir.ListOf(a.Type.Elem()), ir.ListOf(b.Type.Elem())); common != nil {
			return identical(asList(a).As(common), asList(b).As(common))
		}
		return and(identical(lengthOf(a), lengthOf(b)), forIndices(ir.Forall, lengthOf(a), func(i *ir.Node) *ir.Node {
			return l.same(itemOf(a, i), itemOf(b, i))
		}))
	})
}

// plainRecord reports whether t is no record, or one whose == compares its fields.
func (l *lowerer) plainRecord(t *ir.Type) bool {
	if t.Kind != ir.KRecord {
		return true
	}
	eq, _ := l.comparedFields(t)
	return eq
}

// equalObjects lowers == where an operand has its own __eq__, or none.
func (l *lowerer) equalObjects(a, b *ir.Node, inside bool) *ir.Node {
	if a.Type.Kind != ir.KRecord {
		a, b = b, a // a built-in type gives NotImplemented
	}
	if !inside && (b.Type == a.Type || b.Type.Kind != ir.KRecord) {
		if eq := l.dunder(a, "__eq__", b); eq != nil {
			return l.coerce(eq, ir.Bool, "the result of __eq__")
		}
		if b.Type != a.Type && !isTuple(a.Type) && (a.Type.Decl.Flavor != ir.Internal || b.Type == ir.None) {
			return ir.NewBool(false)
		}
	}
	panic(l.refusal("unsupported-equality", "compare their attributes, or use a dataclass",
		"comparing %s with %s depends on the identity of objects", a.Type, b.Type))
}

func (l *lowerer) equalMaps(a, b *ir.Node) *ir.Node {
	if a.Type.Decl.Name != "" && a.Type.Decl.Name == b.Type.Decl.Name {
		if eq := l.equalCollections(a, b); eq != nil {
			return eq
		}
	}
	eq := and(l.keysWithin(a, b), l.keysWithin(b, a))
	if a.Type.Kind != ir.KDict {
		return eq
	}
	return and(eq, forIndices(ir.Forall, lengthOf(a), func(i *ir.Node) *ir.Node {
		key := itemOf(keysOf(a), i)
		return l.same(ir.New(ir.Lookup, a.Type.Args[1], a, key), l.lookup(b, key))
	}))
}

// forIndices returns a Forall, Exists or Build over 0 <= i < count.
func forIndices(op ir.Op, count *ir.Node, body func(i *ir.Node) *ir.Node) *ir.Node {
	i := temp(ir.Int)
	step, t := body(i.Load()), ir.Bool
	if op == ir.Build {
		t = ir.ListOf(step.Type)
	}
	return ir.NewBinder(op, t, i, ir.NewInt(0), count, step)
}

// floatComparison compares two numbers, at least one of them a float.
func (l *lowerer) floatComparison(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if a.Type != ir.Float {
		a, b, op = b, a, mirroredComparison(op)
	}
	if b.Type == ir.Bool {
		b = l.integer(b)
	}
	if result := l.model("float."+comparisonMethod(op), a, b); result != nil {
		return result
	}
	panic(l.refusal("unsupported-float", "", "%s on %s and %s is not modelled", op, a.Type, b.Type))
}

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
	if isObject(b.Type) && (b.Type == a.Type || !isObject(a.Type)) {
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

// contains lowers `item in container`, where item has been evaluated.
func (l *lowerer) contains(item *ir.Node, container syntax.Expr) *ir.Node {
	if elts, ok := displayed(container); ok && len(elts) <= maxUnrolled {
		if _, isSet := container.(*syntax.Set); !isSet || l.hashable(item.Type) {
			return l.with(l.exprs(elts...), func(ops []*ir.Node) *ir.Node {
				if isSet {
					l.requireHashable(tupleOf(ops...).Type)
				}
				return l.amongNodes(item, ops)
			})
		}
	}
	if dict, view := l.dictView(container); view == "keys" {
		return l.with1(dict, func(dict *ir.Node) *ir.Node { return l.has(dict, item) })
	} else if view == "items" {
		l.requireHashable(item.Type)
	}
	if l.callOf(container, "range") != nil && isInteger(item.Type) {
		it := l.iterate(container)
		return l.after(it.setup, l.with1(l.integer(item), it.inRange))
	}
	if l.enumeration(container) != nil {
		panic(l.refusal("unsupported-operator", "use isinstance, or compare values", "what `in` means for an enumeration depends on the version of Python"))
	}
	if l.isFused(container) {
		return l.among(l.iterate(container), item)
	}
	return l.split(l.expr(container), func(c *ir.Node) *ir.Node { return l.containsValue(c, item) })
}

// displayed returns the elements of a list, tuple or set display that unpacks nothing.
func displayed(e syntax.Expr) (elts []syntax.Expr, ok bool) {
	switch e := e.(type) {
	case *syntax.List:
		elts = e.Elts
	case *syntax.Tuple:
		elts = e.Elts
	case *syntax.Set:
		elts = e.Elts
	default:
		return nil, false
	}
	return elts, !hasStarred(elts)
}

func (it *iteration) inRange(n *ir.Node) *ir.Node {
	inside := choose(below(ir.NewInt(0), it.step), and(atMost(it.start, n), below(n, it.stop)), and(below(it.stop, n), atMost(n, it.start)))
	if isLiteral(it.step, 1) {
		return inside
	}
	return and(inside, identical(floorMod(minus(n, it.start), it.step), ir.NewInt(0)))
}

func (l *lowerer) amongNodes(item *ir.Node, nodes []*ir.Node) *ir.Node {
	found := ir.NewBool(false)
	for _, n := range nodes {
		found = or(found, l.same(item, n))
	}
	return found
}

func (l *lowerer) among(it *iteration, item *ir.Node) *ir.Node {
	return l.after(it.setup, l.binder(ir.Exists, it, func(x *ir.Node) *ir.Node { return l.same(x, item) }))
}

func (l *lowerer) containsValue(c, item *ir.Node) *ir.Node {
	if found := l.dunder(c, "__contains__", item); found != nil {
		return l.truth(found)
	}
	switch t := c.Type; {
	case t.IsMap():
		return l.has(c, item)
	case isTuple(t):
		return l.withFields(c, func(fields []*ir.Node) *ir.Node { return l.amongNodes(item, fields) })
	case t == ir.Str || familyOf(t) == bytesFamily:
		if code := l.soleCode(item); code != nil && t == ir.Str {
			return ir.New(ir.Contains, ir.Bool, c, code)
		}
		if found := l.model(t.String()+".__contains__", c, item); found != nil {
			return found
		}
		if t == ir.Str {
			return l.typeError(item, "`in`")
		}
		panic(l.refusal("unsupported-operator", "", "looking for a %s in a %s is not modelled", item.Type, t))
	case !t.IsSeq():
		return l.typeError(c, "`in`")
	case t.Elem() == ir.Never:
		return ir.NewBool(false)
	case l.commonPlain(t.Elem(), item.Type) == t.Elem():
		return ir.New(ir.Contains, ir.Bool, c, item.As(t.Elem()))
	}
	return l.among(l.iterateValue(c), item)
}
