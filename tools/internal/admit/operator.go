package admit

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// dunderName returns the middle of the name of an operator's method.
func dunderName(op syntax.Operator) string {
	return map[syntax.Operator]string{
		syntax.Add: "add", syntax.Sub: "sub", syntax.Mult: "mul", syntax.MatMult: "matmul", syntax.Div: "truediv",
		syntax.FloorDiv: "floordiv", syntax.Mod: "mod", syntax.Pow: "pow", syntax.LShift: "lshift", syntax.RShift: "rshift",
		syntax.BitOr: "or", syntax.BitXor: "xor", syntax.BitAnd: "and", syntax.USub: "neg", syntax.UAdd: "pos", syntax.Invert: "invert",
	}[op]
}

// className returns the name by which the prelude knows the class of a type that is no union.
func className(t *ir.Type) string {
	switch {
	case t.Decl.Name != "":
		return t.Decl.Name
	case t == ir.None:
		return "NoneType"
	}
	if name, ok := map[ir.Kind]string{
		ir.KList: "list", ir.KVarTuple: "tuple", ir.KTuple: "tuple", ir.KDict: "dict", ir.KSet: "set", ir.KFrozenSet: "frozenset",
	}[t.Kind]; ok {
		return name
	}
	return t.String()
}

func isNumeric(t *ir.Type) bool { return t == ir.Int || t == ir.Bool || t == ir.Float }

func isObject(t *ir.Type) bool { return t.Kind == ir.KRecord || t.Kind == ir.KEnum }

// intArithmetic returns a op b on Ints, or nil if op is not one of the IR's own.
func intArithmetic(op syntax.Operator, a, b *ir.Node) *ir.Node {
	var code ir.Op
	var fold func(z, x, y *big.Int) *big.Int
	switch op {
	case syntax.Add:
		code, fold = ir.Add, (*big.Int).Add
	case syntax.Sub:
		code, fold = ir.Sub, (*big.Int).Sub
	case syntax.Mult:
		code, fold = ir.Mul, (*big.Int).Mul
	case syntax.FloorDiv:
		code = ir.FloorDiv
	case syntax.Mod:
		code = ir.Mod
	default:
		return nil
	}
	if fold != nil && a.Op == ir.Const && b.Op == ir.Const {
		return ir.NewConst(ir.Int, fold(new(big.Int), a.Value.(*big.Int), b.Value.(*big.Int)))
	}
	return ir.New(code, ir.Int, a, b)
}

// binary returns a op b for any operands.
func (l *lowerer) binary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if a.Type == ir.Int && b.Type == ir.Int {
		if n := intArithmetic(op, a, b); n != nil {
			return n
		}
	}
	return l.splitAll([]*ir.Node{a, b}, func(ops []*ir.Node) *ir.Node { return l.binaryOn(op, ops[0], ops[1]) })
}

func (l *lowerer) binaryOn(op syntax.Operator, a, b *ir.Node) *ir.Node {
	formats := op == syntax.Mod && (a.Type == ir.Str || a.Type == ir.Bytes || a.Type == ir.ByteArray)
	name := dunderName(op)
	if l.mixin(b.Type) != nil && a.Type != b.Type && l.hasDunder(b.Type, "__r"+name+"__") {
		panic(l.refusal("unsupported-operator", "use its value", "whether Python asks the %s on the right first is not modelled", b.Type))
	}
	if !formats && (isObject(a.Type) || isObject(b.Type)) {
		if n := l.objectBinary(name, a, b); n != nil {
			return n
		}
	}
	if l.mixin(a.Type) == ir.Int {
		return l.binary(op, l.attribute(a, "value"), b)
	} else if l.mixin(b.Type) == ir.Int && !formats {
		return l.binary(op, a, l.attribute(b, "value"))
	}
	switch bools := a.Type == ir.Bool && b.Type == ir.Bool; {
	case bools && op == syntax.BitAnd:
		return and(a, b)
	case bools && op == syntax.BitOr:
		return or(a, b)
	case bools && op == syntax.BitXor:
		return not(ir.New(ir.Eq, ir.Bool, a, b))
	case a.Type == ir.Bool:
		return l.binary(op, l.integer(a), b)
	case b.Type == ir.Bool && !formats:
		return l.binary(op, a, l.integer(b))
	case a.Type == ir.Int && b.Type == ir.Int && intArithmetic(op, a, b) != nil:
		return intArithmetic(op, a, b)
	case !formats && neverCombine(op, a.Type, b.Type):
		return raise("TypeError")
	}
	if n := l.textBinary(op, a, b); n != nil {
		return n
	}
	if n := l.containerBinary(op, a, b); n != nil {
		return n
	}
	if n := l.model(className(a.Type)+".__"+name+"__", a, b); n != nil {
		return n
	}
	if n := l.model(className(b.Type)+".__r"+name+"__", b, a); n != nil {
		return n
	}
	panic(l.refusal("unsupported-operator", "convert the operands to one type first", "%s %s %s is not modelled", a.Type, op, b.Type))
}

// neverCombine reports whether op on these built-in types is sure to raise TypeError.
func neverCombine(op syntax.Operator, a, b *ir.Type) bool {
	if a.Decl.Name != "" || b.Decl.Name != "" {
		return false
	}
	repeats := func(seq, count *ir.Type) bool {
		return op == syntax.Mult && count == ir.Int && (seq.IsSeq() || seq.Kind == ir.KTuple)
	}
	bitwise := op == syntax.BitOr || op == syntax.BitAnd || op == syntax.BitXor
	if familyOf(a) != familyOf(b) || a == ir.None || op == syntax.MatMult {
		return !repeats(a, b) && !repeats(b, a)
	}
	switch familyOf(a) {
	case numberFamily:
		return (a == ir.Float || b == ir.Float) && (bitwise || op == syntax.LShift || op == syntax.RShift)
	case setFamily:
		return !bitwise && op != syntax.Sub
	case dictFamily:
		return op != syntax.BitOr
	}
	return op != syntax.Add
}

func (l *lowerer) unary(e *syntax.UnaryOp) *ir.Node {
	if e.Op == syntax.Not {
		cond, yes, no := l.test(e)
		l.env = l.merge(yes, no)
		return cond
	}
	name := "__" + dunderName(e.Op) + "__"
	return l.split(l.expr(e.Operand), func(n *ir.Node) *ir.Node {
		switch {
		case n.Type == ir.Float && e.Op == syntax.USub && n.Op == ir.Const:
			return ir.NewConst(ir.Float, -n.Value.(float64))
		case n.Type == ir.Float && e.Op == syntax.UAdd:
			return n
		case n.Type == ir.Float && e.Op == syntax.USub:
			return l.needModel("float.__neg__", n)
		case l.hasDunder(n.Type, name):
			return l.dunder(n, name)
		case n.Type.Decl.Name != "":
			panic(l.refusal("unsupported-operator", "", "%s on %s is not modelled", e.Op, n.Type))
		}
		if n = l.integer(n); e.Op == syntax.UAdd || n.Type == ir.Never {
			return n
		}
		return intArithmetic(syntax.Sub, ir.NewInt(map[syntax.Operator]int64{syntax.Invert: -1}[e.Op]), n)
	})
}

// comparison lowers a chain, in which each operand is evaluated at most once.
func (l *lowerer) comparison(e *syntax.Compare) *ir.Node {
	if n := l.typeComparison(e); n != nil {
		return n
	}
	if c, ok := e.Comparators[0].(*syntax.Constant); ok && c.Value == nil && len(e.Ops) == 1 && (e.Ops[0] == syntax.Is || e.Ops[0] == syntax.IsNot) && !l.s.options.Opaque {
		return l.compare(e.Ops[0], l.anyExpr(e.Left), ir.NewNone())
	}
	var link func(left *ir.Node, i int) *ir.Node
	link = func(left *ir.Node, i int) *ir.Node {
		op, operand := e.Ops[i], e.Comparators[i]
		if i == len(e.Ops)-1 {
			if op == syntax.In || op == syntax.NotIn {
				return l.membership(op, left, operand)
			}
			return l.compare(op, left, l.expr(operand))
		}
		return l.with1(left, func(left *ir.Node) *ir.Node {
			return l.with1(l.expr(operand), func(right *ir.Node) *ir.Node {
				first, before := l.coerce(l.compare(op, left, right), ir.Bool, "a link of this comparison"), l.env
				rest, after := l.under(before, func() *ir.Node { return l.coerce(link(right, i+1), ir.Bool, "a link of this comparison") })
				l.env = l.merge(before, after)
				return and(first, rest)
			})
		})
	}
	return link(l.expr(e.Left), 0)
}

func (l *lowerer) membership(op syntax.Operator, item *ir.Node, container syntax.Expr) *ir.Node {
	n := l.with1(item, func(item *ir.Node) *ir.Node { return l.contains(item, container) })
	if op == syntax.NotIn {
		return not(n)
	}
	return n
}

// compare returns a op b for any comparison operator.
func (l *lowerer) compare(op syntax.Operator, a, b *ir.Node) *ir.Node {
	if a.Type == ir.Int && b.Type == ir.Int {
		if n := l.intComparison(op, a, b); n != nil {
			return n
		}
	}
	if op == syntax.In || op == syntax.NotIn {
		return l.membership(op, a, l.quote(b))
	}
	return l.with2(a, b, func(a, b *ir.Node) *ir.Node {
		switch op {
		case syntax.Is:
			return l.identity(a, b)
		case syntax.IsNot:
			return not(l.identity(a, b))
		case syntax.Eq:
			return l.equal(a, b)
		case syntax.NotEq:
			return l.unequal(a, b)
		}
		return l.order(op, a, b)
	})
}

func (l *lowerer) intComparison(op syntax.Operator, a, b *ir.Node) *ir.Node {
	swappable := total(a) && l.readsOnly(b) || total(b) && l.readsOnly(a)
	switch {
	case op == syntax.Eq:
		return ir.New(ir.Eq, ir.Bool, a, b)
	case op == syntax.NotEq:
		return not(ir.New(ir.Eq, ir.Bool, a, b))
	case op == syntax.Lt:
		return ir.New(ir.Lt, ir.Bool, a, b)
	case op == syntax.LtE:
		return ir.New(ir.Le, ir.Bool, a, b)
	case op == syntax.Gt && swappable:
		return ir.New(ir.Lt, ir.Bool, b, a)
	case op == syntax.GtE && swappable:
		return ir.New(ir.Le, ir.Bool, b, a)
	case op == syntax.Gt:
		return not(ir.New(ir.Le, ir.Bool, a, b))
	case op == syntax.GtE:
		return not(ir.New(ir.Lt, ir.Bool, a, b))
	}
	return nil
}

func (l *lowerer) unequal(a, b *ir.Node) *ir.Node {
	own := func(t *ir.Type) bool {
		return l.hasDunder(t, "__ne__") || l.hasDunder(t, "__eq__") && t.Decl.Flavor == ir.NamedTuple
	}
	if !slices.ContainsFunc(slices.Concat(a.Type.Members(), b.Type.Members()), own) {
		return not(l.truth(l.equal(a, b)))
	}
	if a.Type != b.Type || !l.hasDunder(a.Type, "__ne__") {
		panic(l.refusal("unsupported-operator", "write `not (a == b)`", "!= on %s and %s is not modelled", a.Type, b.Type))
	}
	return l.dunder(a, "__ne__", b)
}

// identity returns `a is b` for evaluated operands.
func (l *lowerer) identity(a, b *ir.Node) *ir.Node {
	singleton := func(t *ir.Type) bool { return t == ir.None || t == ir.Bool || t.Kind == ir.KEnum }
	if singleton(a.Type) {
		a, b = b, a
	}
	if b.Type != ir.None {
		l.checkParticular(a.Type, b.Type)
	} else if slices.ContainsFunc(a.Type.Members(), l.isAny) { // it may stand for None
		return is(a.As(ir.UnionOf(a.Type, ir.None)), ir.None)
	}
	switch {
	case b.Type == ir.None:
		return is(a, ir.None)
	case singleton(b.Type) && has(a.Type, b.Type):
		return and(is(a, b.Type), ir.New(ir.Eq, ir.Bool, a.As(b.Type), b))
	case singleton(b.Type):
		return ir.NewBool(false)
	case a.Type.Kind == ir.KUnion || b.Type.Kind == ir.KUnion:
		return l.splitAll([]*ir.Node{a, b}, func(ops []*ir.Node) *ir.Node { return l.identity(ops[0], ops[1]) })
	case className(a.Type) != className(b.Type):
		return ir.NewBool(false)
	}
	p, q := l.wholeParam(a), l.wholeParam(b)
	if p == nil || q == nil || !a.Type.Mutable() || !p.Writes && !q.Writes {
		panic(l.refusal("unsupported-identity", "use ==; `is` is admitted for None, bool, enumerations, and two parameters of which one is in `mutates`", "whether two %s are one object is not modelled", a.Type))
	}
	if p == q {
		return ir.NewBool(true)
	}
	return ir.New(ir.Same, ir.Bool, p.Var.Load(), q.Var.Load())
}

// wholeParam returns the parameter whose object n is, or nil.
func (l *lowerer) wholeParam(n *ir.Node) *ir.Param {
	if !n.IsPlace() || placeDepth(n) > 0 {
		return nil
	}
	return l.param(n.Root())
}
