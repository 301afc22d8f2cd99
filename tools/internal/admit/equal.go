package admit

// Python's ==. On most types it is the IR's Eq: those are called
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

// mixes reports whether one of two types is an IntEnum, a StrEnum or a type variable, whose values may equal the other's values.
func (l *lowerer) mixes(a, b *ir.Type) bool {
	return a != b && a != ir.None && b != ir.None && (l.mixin(a) != nil || l.mixin(b) != nil || l.isAny(a) || l.isAny(b))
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
		l.checkParticular(s, t)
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
