package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// iteration is an iterable as a count and an element for each index.
type iteration struct {
	setup []*ir.Node                // runs once, first
	count *ir.Node                  // an Int; may be negative
	at    func(i *ir.Node) *ir.Node // the element for 0 <= i < count; a MakeProduct for zip and the like
	// counter is the value of a range's element, or of enumerate's index, for any i. It is nil otherwise.
	counter func(i *ir.Node) *ir.Node
	walks   []*ir.Var // the mutable containers that count and at read
	// live says that if those change, evaluating count and at afresh at each step is what Python does.
	live bool
}

// iterate lowers an expression that is about to be iterated.
func (l *lowerer) iterate(e syntax.Expr) *iteration {
	panic(l.refusal("unsupported-iteration", "", "cannot iterate this"))
}

// listOf lowers list(e). Its result is only read, so it need not be a copy.
func (l *lowerer) listOf(e syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-iteration", "", "cannot iterate this"))
}

// builtinCall lowers a call of a built-in or library function, such as "len" or
// "math.gcd". It returns nil, having lowered nothing, to leave it to the prelude.
func (l *lowerer) builtinCall(name string, call *syntax.Call) *ir.Node { return nil }

// containerMethod lowers recv.name(...) or returns nil. recv is no union, and is as [lowerer.with] gives it.
func (l *lowerer) containerMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node { return nil }

// display lowers a List, Tuple, Set or Dict.
func (l *lowerer) display(e syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-display", "", "cannot build this"))
}

// comprehension lowers a ListComp, SetComp, DictComp, Quantifier, or a GeneratorExp used as a value.
func (l *lowerer) comprehension(e syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-comprehension", "", "cannot build this"))
}

// subscript lowers base[index], as a place if it is one. base is no union, and is as [lowerer.with] gives it.
func (l *lowerer) subscript(base *ir.Node, index syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-subscript", "", "cannot index a %s", base.Type))
}

// storeSubscript lowers base[index] = value, where value has been evaluated.
func (l *lowerer) storeSubscript(base *ir.Node, index syntax.Expr, value *ir.Node) *ir.Node {
	panic(l.refusal("unsupported-subscript", "", "cannot assign into a %s", base.Type))
}

// deleteSubscript lowers del base[index].
func (l *lowerer) deleteSubscript(base *ir.Node, index syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-subscript", "", "cannot delete from a %s", base.Type))
}

// containerBinary lowers a op b, or returns nil. The operands are evaluated and are no unions.
func (l *lowerer) containerBinary(op syntax.Operator, a, b *ir.Node) *ir.Node { return nil }

// containerInPlace lowers the statement `place op= value` for a list, bytearray, set or dict.
func (l *lowerer) containerInPlace(op syntax.Operator, place *ir.Node, value syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-operator", "", "%s= on a %s is not modelled", op, place.Type))
}

// equal lowers a == b for evaluated operands of any types.
func (l *lowerer) equal(a, b *ir.Node) *ir.Node { return ir.New(ir.Eq, ir.Bool, a, b) }

// order lowers a < b, <=, > or >= for evaluated operands of any types, other than two Ints.
func (l *lowerer) order(op syntax.Operator, a, b *ir.Node) *ir.Node {
	panic(l.refusal("unsupported-operator", "", "%s on %s and %s is not modelled", op, a.Type, b.Type))
}

// contains lowers `item in container`, where item has been evaluated.
func (l *lowerer) contains(item *ir.Node, container syntax.Expr) *ir.Node {
	panic(l.refusal("unsupported-operator", "", "`in` is not modelled here"))
}
