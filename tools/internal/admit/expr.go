package admit

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) modelled(e syntax.Expr) *ir.Node {
	if c, ok := e.(*syntax.Constant); ok {
		if n, quoted := c.Value.(*ir.Node); quoted {
			return n
		}
	}
	return l.at(e, func() *ir.Node { return l.expression(e) })
}

func (l *lowerer) expression(e syntax.Expr) *ir.Node {
	switch e := e.(type) {
	case *syntax.Constant:
		return l.literal(e.Value)
	case *syntax.Name:
		return l.name(e)
	case *syntax.Attribute:
		return l.attributeOf(e, func(n *ir.Node) *ir.Node { return n })
	case *syntax.Subscript:
		if c, ok := l.static(e.Value).(*class); ok {
			return l.enumByName(c, e.Slice)
		}
		return l.each(e.Value, func(base *ir.Node) *ir.Node { return l.item(base, e.Slice) })
	case *syntax.Call:
		return l.call(e)
	case *syntax.BinOp:
		left := l.expr(e.Left)
		return l.binary(e.Op, left, l.expr(e.Right))
	case *syntax.UnaryOp:
		return l.unary(e)
	case *syntax.Compare:
		return l.comparison(e)
	case *syntax.BoolOp:
		return l.logical(e.Op, e.Values)
	case *syntax.IfExp:
		cond, a, b := l.fork(e.Test, func() *ir.Node { return l.anyExpr(e.Body) }, func() *ir.Node { return l.anyExpr(e.Orelse) })
		return choose(cond, a, b)
	case *syntax.Implies:
		cond, yes, no := l.test(e)
		l.env = l.merge(yes, no)
		return cond
	case *syntax.Iff:
		left := l.truth(l.expr(e.Left))
		return ir.New(ir.Eq, ir.Bool, left, l.truth(l.expr(e.Right)))
	case *syntax.NamedExpr:
		return l.walrus(e)
	case *syntax.JoinedStr:
		return l.fstring(e)
	case *syntax.List, *syntax.Tuple, *syntax.Set, *syntax.Dict:
		return l.display(e)
	case *syntax.ListComp, *syntax.SetComp, *syntax.DictComp, *syntax.GeneratorExp, *syntax.Quantifier:
		return l.comprehension(e)
	case *syntax.Lambda:
		panic(l.refusal("unsupported-function-value", "assign it to a name, or pass it straight to a built-in such as map or sorted", "this lambda is used as a value"))
	case *syntax.Yield, *syntax.YieldFrom:
		panic(l.refusal("unsupported-yield", "use it as a statement", "the value of a yield is not modelled"))
	case *syntax.Await:
		panic(l.refusal("unsupported-async", "move the logic to a plain function", "`await` is not modelled"))
	case *syntax.Starred:
		panic(l.refusal("unsupported-star", "pass the items one by one", "`*` is not modelled here"))
	}
	panic(l.refusal("unsupported-expression", "", "`%.40s` is not modelled", syntax.Unparse(e)))
}

// scalar returns the value of a literal, or nil if it is not modelled.
func scalar(value any) *ir.Node {
	switch v := value.(type) {
	case nil:
		return ir.NewNone()
	case bool:
		return ir.NewBool(v)
	case *big.Int:
		return ir.NewConst(ir.Int, v)
	case float64:
		return ir.NewConst(ir.Float, v)
	case []rune:
		return ir.NewConst(ir.Str, ir.StrValue(v))
	case []byte:
		octets := make([]rune, len(v))
		for i, b := range v {
			octets[i] = rune(b)
		}
		return ir.NewConst(ir.Bytes, ir.StrValue(octets))
	}
	return nil
}

func (l *lowerer) literal(value any) *ir.Node {
	if n := scalar(value); n != nil {
		return n
	}
	if _, ok := value.(complex128); ok {
		panic(l.refusal("unsupported-complex", "use a pair of numbers", "complex numbers are not modelled"))
	}
	panic(l.refusal("unsupported-ellipsis", "use None", "`...` is not modelled as a value"))
}

func (l *lowerer) name(e *syntax.Name) *ir.Node {
	if x := l.scope.lookup(e.ID); x != nil {
		return l.read(x)
	}
	return l.entityValue(l.static(e), e.ID)
}

// each evaluates e and calls body for each type that it can have, with a place if e is one.
func (l *lowerer) each(e syntax.Expr, body func(*ir.Node) *ir.Node) *ir.Node {
	rest := func(n *ir.Node) *ir.Node {
		if isUnseen(n.Type) {
			panic(l.unseenUse(e))
		}
		return l.split(n, body)
	}
	if a, ok := e.(*syntax.Attribute); ok && l.env != nil {
		return l.attributeOf(a, rest)
	}
	return rest(l.expr(e))
}

// item lowers base[index].
func (l *lowerer) item(base *ir.Node, index syntax.Expr) *ir.Node {
	if base.Type == ir.None {
		return then([]*ir.Node{l.indexEffects(index)}, raise("TypeError"))
	}
	if l.hasDunder(base.Type, "__getitem__") {
		return l.dunder(base, "__getitem__", l.expr(index))
	}
	return l.subscript(base, index)
}

func (l *lowerer) indexEffects(index syntax.Expr) *ir.Node {
	slice, ok := index.(*syntax.Slice)
	if !ok {
		return l.expr(index)
	}
	var parts []*ir.Node
	for _, e := range []syntax.Expr{slice.Lower, slice.Upper, slice.Step} {
		if e != nil {
			parts = append(parts, l.expr(e))
		}
	}
	return then(parts, ir.NewNone())
}

// test lowers e as a condition, and returns the bindings where it holds and where it does not.
func (l *lowerer) test(e syntax.Expr) (cond *ir.Node, yes, no env) {
	switch e := e.(type) {
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			cond, no, yes = l.test(e.Operand)
			return not(cond), yes, no
		}
	case *syntax.Implies:
		return l.test(&syntax.BoolOp{Span: e.Span, Op: syntax.Or, Values: []syntax.Expr{&syntax.UnaryOp{Op: syntax.Not, Operand: e.Left}, e.Right}})
	case *syntax.BoolOp:
		cond, yes, no = l.test(e.Values[0])
		for _, next := range e.Values[1:] {
			if l.env = yes; e.Op == syntax.Or {
				l.env = no
			}
			if l.env == nil {
				break
			}
			more, moreYes, moreNo := l.test(next)
			if e.Op == syntax.And {
				cond, yes, no = and(cond, more), moreYes, l.merge(no, moreNo)
			} else {
				cond, yes, no = or(cond, more), l.merge(yes, moreYes), moreNo
			}
		}
		return cond, yes, no
	}
	cond = l.at(e, func() *ir.Node {
		if w, ok := e.(*syntax.NamedExpr); ok { // so that the test is of the name
			assign := l.assignWalrus(w)
			return then([]*ir.Node{assign}, l.truth(l.anyExpr(w.Target)))
		}
		return l.truth(l.anyExpr(e))
	})
	return cond, l.narrow(l.env, cond, true), l.narrow(l.env, cond, false)
}

// assume lowers e as a condition, and narrows names to where it holds, until the enclosing bindIn ends.
func (l *lowerer) assume(e syntax.Expr) *ir.Node {
	cond, yes, _ := l.test(e)
	l.env = yes
	return cond
}

// fork lowers a condition and the code for each outcome.
func (l *lowerer) fork(test syntax.Expr, ifTrue, ifFalse func() *ir.Node) (cond, a, b *ir.Node) {
	cond, yes, no := l.test(test)
	a, yes = l.under(yes, ifTrue)
	b, no = l.under(no, ifFalse)
	l.env = l.merge(yes, no)
	return cond, a, b
}

// under lowers code that starts with the bindings e, and returns those that it ends with.
func (l *lowerer) under(e env, lower func() *ir.Node) (*ir.Node, env) {
	if l.env = e; e == nil {
		return unreachable(), nil
	}
	n := lower()
	if n.Type == ir.Never {
		return n, nil
	}
	return n, l.env
}

// logical lowers `and` or `or` for its value, which is one of the operands.
func (l *lowerer) logical(op syntax.Operator, operands []syntax.Expr) *ir.Node {
	if len(operands) == 1 {
		return l.anyExpr(operands[0])
	}
	first := l.expr(operands[0])
	if first.Type == ir.Never {
		return first
	}
	goesOn := op == syntax.And
	cond, before := l.truth(first), l.env
	rest, after := l.under(l.narrow(before, cond, goesOn), func() *ir.Node { return l.logical(op, operands[1:]) })
	l.env = l.merge(l.narrow(before, cond, !goesOn), after)
	if first.Type == ir.Bool && (rest.Type == ir.Bool || rest.Type == ir.Never) {
		return connect(map[bool]ir.Op{true: ir.And, false: ir.Or}[goesOn], first, rest)
	}
	return l.with1(first, func(first *ir.Node) *ir.Node {
		if goesOn { // a record with no __bool__ is never false
			falsy := filter(first.Type, func(m *ir.Type) bool { return !l.alwaysTrue(m) })
			return choose(l.truth(first), rest, narrowed(first, falsy))
		}
		return choose(l.truth(first), narrowed(first, without(first.Type, ir.None)), rest)
	})
}

// narrowed returns n, which is known to hold a member of t.
func narrowed(n *ir.Node, t *ir.Type) *ir.Node {
	if t == ir.Never {
		return unreachable()
	}
	return n.As(t)
}

func (l *lowerer) walrus(e *syntax.NamedExpr) *ir.Node {
	assign := l.assignWalrus(e)
	return then([]*ir.Node{assign}, l.anyExpr(e.Target))
}

func (l *lowerer) assignWalrus(e *syntax.NamedExpr) *ir.Node {
	x := l.scope.lookup(e.Target.ID)
	if x == nil || l.clause != nil {
		panic(l.refusal("unsupported-walrus", "repeat the expression", "`:=` is not admitted here"))
	}
	value := l.anyExpr(e.Value)
	if l.env == nil {
		return value
	} else if l.depth == 0 {
		before := l.binding(l.env, x)
		assign := l.bind(e.Target, value)
		if l.env != nil && before.view != ir.Unbound && l.statementReads(x) {
			// An expression may be lowered more than once, and what it reads first must then still be right.
			l.set(x, l.mergeBindings(before, l.binding(l.env, x)))
		}
		return assign
	}
	if x.stores > 1 || l.entries[x] != nil && l.entries[x].view != ir.Unbound {
		panic(l.refusal("unsupported-walrus", "write the comprehension as a loop", "`%s` is assigned both inside and outside a comprehension", x.name))
	}
	if !x.hidden {
		x.hidden, l.dirty = true, true
	}
	assign := l.assign(x, e.Target.Span, value, nil)
	l.inner[assign.Var] = true
	return assign
}

// statementReads reports whether the statement being lowered may read x.
func (l *lowerer) statementReads(x *local) (found bool) {
	captured := false
	for _, fn := range l.nested {
		captured = captured || slices.Contains(fn.free(), x)
	}
	l.walkStatement(func(n syntax.Node) {
		if use, ok := n.(*syntax.Name); ok && use.Ctx == syntax.Load {
			read := l.scope.lookup(use.ID)
			found = found || read == x || captured && read != nil && l.binding(l.env, read).static != nil
		}
	})
	return found
}
