package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// builtinCall lowers a call of a built-in or library function, such as "len" or
// "math.gcd". It returns nil, having lowered nothing, to leave it to the prelude.
func (l *lowerer) builtinCall(name string, call *syntax.Call) *ir.Node {
	switch name {
	case "len":
		return l.lenCall(l.soleArgument(call))
	case "abs":
		return l.split(l.expr(l.soleArgument(call)), l.absolute)
	case "divmod":
		return l.splitAll(l.exprs(l.arguments(call, "a", "b", "/")...), l.quotientAndRemainder)
	case "pow":
		if args := l.arguments(call, "base", "exp", "mod?"); args[2] == nil {
			return l.binary(syntax.Pow, l.expr(args[0]), l.expr(args[1]))
		}
	case "math.gcd", "math.lcm":
		return l.divisorCall(name, call)
	case "all", "any":
		return l.quantify(l.soleArgument(call), name == "any")
	case "sum", "math.prod":
		return l.sumCall(name, call)
	case "min", "max":
		return l.extremumCall(name == "max", call)
	case "sorted":
		args := l.arguments(call, "iterable", "/", "*", "key?", "reverse?")
		return l.sortedCall(args[0], args[1], args[2])
	case "next":
		return l.nextCall(call)
	case "list", "tuple", "set", "frozenset":
		return l.constructor(name, l.arguments(call, "iterable?", "/")[0])
	case "bytes", "bytearray":
		return l.bytesCall(name, call)
	case "dict":
		return l.dictCall(call)
	case "set.union", "set.intersection":
		if len(call.Args) == 1 && hasStarred(call.Args) && len(call.Keywords) == 0 {
			return l.combinedAll(name == "set.union", l.listOf(call.Args[0].(*syntax.Starred).Value))
		}
	case "dict.fromkeys":
		return l.fromKeysCall(call)
	}
	if isIterator(name) || name == "range" {
		panic(l.storedIterator(name + "()"))
	}
	return l.libraryCall(name, call)
}

func (l *lowerer) soleArgument(call *syntax.Call) syntax.Expr { return l.arguments(call, "x", "/")[0] }

// isNoneLiteral reports whether an optional argument is absent or written None.
func isNoneLiteral(e syntax.Expr) bool {
	c, ok := e.(*syntax.Constant)
	return e == nil || ok && c.Value == nil
}

func (l *lowerer) lenCall(e syntax.Expr) *ir.Node {
	if members := l.enumeration(e); members != nil {
		return lengthOf(members)
	}
	if stored := l.storedAt(e); stored != nil && !stored.lazy || l.callOf(e, "range") != nil {
		it := l.iterate(e)
		return l.after(it.setup, l.prelude("machine_index", greater(it.count, ir.NewInt(0))))
	}
	if dict, _ := l.dictView(e); dict != nil {
		return lengthOf(dict)
	}
	return l.split(l.expr(e), func(n *ir.Node) *ir.Node {
		if length := l.dunder(n, "__len__"); length != nil {
			return l.prelude("checked_length", l.integer(length))
		}
		switch {
		case isTuple(n.Type):
			return ir.NewInt(int64(len(n.Type.Args)))
		case n.Type.IsSeq() || n.Type.IsMap():
			return lengthOf(n)
		}
		return l.typeError(n, "len()")
	})
}

// typeError is the TypeError that an operation raises on a scalar. Any other operand is refused.
func (l *lowerer) typeError(n *ir.Node, operation string) *ir.Node {
	l.requireScalar(n, operation)
	return then([]*ir.Node{n}, raise("TypeError"))
}

func (l *lowerer) requireScalar(n *ir.Node, operation string) {
	if n.Type != ir.None && !isNumeric(n.Type) {
		panic(l.refusal("unsupported-operand", "", "%s of a %s is not modelled", operation, n.Type))
	}
}

// unconvertible is the TypeError of taking a value as an iterable or an index. A built-in does
// that after all its arguments are evaluated, and its model as it comes to each. So the
// error is outside the model in a statement where a later argument could raise first.
func (l *lowerer) unconvertible() *ir.Node {
	out := raise("TypeError")
	l.walkStatement(func(n syntax.Node) {
		call, ok := n.(*syntax.Call)
		if !ok || len(call.Args) == 0 {
			return
		}
		later := slices.Clone(call.Args[1:])
		for _, k := range call.Keywords {
			later = append(later, k.Value)
		}
		if _, own := l.staticIfAny(call.Func).(*function); !own && slices.ContainsFunc(later, func(e syntax.Expr) bool { return !inert(e, call) }) {
			out = ir.NewStuck("type-mismatch", "a value here may be of a type that the operation does not take")
		}
	})
	return out
}

func isInteger(t *ir.Type) bool { return t.Widens(ir.UnionOf(ir.Int, ir.Bool)) }

func (l *lowerer) absolute(n *ir.Node) *ir.Node {
	if isInteger(n.Type) {
		return l.with1(l.integer(n), func(n *ir.Node) *ir.Node {
			return choose(below(n, ir.NewInt(0)), minus(ir.NewInt(0), n), n)
		})
	}
	if result := l.dunder(n, "__abs__"); result != nil {
		return result
	}
	if result := l.model("abs", n); result != nil {
		return result
	}
	return l.typeError(n, "abs()")
}

func (l *lowerer) quotientAndRemainder(ops []*ir.Node) *ir.Node {
	for _, n := range ops {
		if familyOf(n.Type) != numberFamily {
			return l.typeError(n, "divmod()")
		}
	}
	return tupleOf(l.binary(syntax.FloorDiv, ops[0], ops[1]), l.binary(syntax.Mod, ops[0], ops[1]))
}

// divisorCall lowers math.gcd and math.lcm, which take any number of arguments.
func (l *lowerer) divisorCall(name string, call *syntax.Call) *ir.Node {
	if len(call.Keywords) > 0 {
		return nil
	}
	unit := ir.NewInt(0)
	if name == "math.lcm" {
		unit = ir.NewInt(1)
	}
	if hasStarred(call.Args) {
		return l.accumulate(l.iterate(&syntax.List{Span: call.Span, Elts: call.Args}), unit, func(acc, n *ir.Node) *ir.Node {
			return l.model(name, acc, l.integer(n))
		})
	}
	return l.with(l.exprs(call.Args...), func(ops []*ir.Node) *ir.Node {
		for len(ops) < 2 {
			ops = append(ops, unit)
		}
		result := l.integer(ops[0])
		for _, n := range ops[1:] {
			result = l.model(name, result, l.integer(n))
		}
		return result
	})
}

// constructor lowers list, tuple, set or frozenset of an optional iterable.
func (l *lowerer) constructor(name string, e syntax.Expr) *ir.Node {
	if e == nil {
		e = &syntax.List{Span: l.span}
	}
	var n *ir.Node
	if name == "list" || name == "tuple" {
		n = l.listOf(e)
	} else {
		n = l.setOf(e)
	}
	if n.Type == ir.Never {
		return n
	}
	return fresh(n, map[string]func(*ir.Type) *ir.Type{
		"list": ir.ListOf, "tuple": ir.VarTupleOf, "set": ir.SetOf, "frozenset": ir.FrozenSetOf,
	}[name](n.Type.Elem()))
}

func (l *lowerer) bytesCall(name string, call *syntax.Call) *ir.Node {
	t := ir.Bytes
	if name == "bytearray" {
		t = ir.ByteArray
	}
	switch {
	case len(call.Args) > 1 || len(call.Keywords) > 0:
		return nil // it encodes a str
	case len(call.Args) == 0:
		return ir.New(ir.MakeSeq, t)
	case !l.isFused(call.Args[0]):
		if n := l.expr(call.Args[0]); isInteger(n.Type) {
			return copyAs(l.prelude("zeros", l.integer(n)), t)
		} else if slices.ContainsFunc(n.Type.Members(), isInteger) {
			panic(l.refusal("unsupported-operand", "narrow it first", "%s() of a %s is not modelled", name, n.Type))
		}
	}
	return fresh(l.octetsOf(call.Args[0]), t)
}

// octetsOf returns the elements of an iterable, checked to be bytes, as a list.
func (l *lowerer) octetsOf(e syntax.Expr) *ir.Node {
	if !l.isFused(e) {
		if n := l.expr(e); familyOf(n.Type) == bytesFamily {
			return asList(n)
		}
	}
	list := l.listOf(e)
	if list.Type == ir.Never {
		return list
	}
	if !isInteger(list.Type.Elem()) {
		panic(l.refusal("unsupported-operand", "to convert a str, use its encode method", "bytes are made of int, not of %s", list.Type.Elem()))
	}
	return l.interleaved(e, list, l.prelude("octets", l.integers(list)))
}

func (l *lowerer) nextCall(call *syntax.Call) *ir.Node {
	args := l.arguments(call, "iterator", "default?", "/")
	if !l.isLazy(args[0]) {
		panic(l.storedIterator("an iterator"))
	}
	absent := raise("StopIteration")
	first := func(absent *ir.Node) *ir.Node {
		return l.with1(l.early(l.listOf(args[0])), func(list *ir.Node) *ir.Node {
			return choose(isEmpty(list), absent, itemOf(list, ir.NewInt(0)))
		})
	}
	if args[1] == nil {
		return first(absent)
	}
	return l.with1(l.early(l.expr(args[1])), first)
}
