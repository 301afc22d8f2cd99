package admit

// The functions of operator, functools, copy and heapq that the prelude cannot express.

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// libraryCall lowers a call of a library function, or returns nil.
func (l *lowerer) libraryCall(name string, call *syntax.Call) *ir.Node {
	switch module, function, _ := strings.Cut(name, "."); {
	case module == "operator":
		return l.operatorCall(function, call)
	case module == "collections":
		return l.collectionCall(function, call)
	case name == "copy.copy" || name == "copy.deepcopy":
		return l.split(l.expr(l.soleArgument(call)), func(n *ir.Node) *ir.Node {
			nested := func(t *ir.Type) bool { return t.Contains(isObject) || holdsMutable(t) }
			if isObject(n.Type) || function == "deepcopy" && slices.ContainsFunc(n.Type.Args, nested) {
				panic(l.refusal("unsupported-operand", "build the copy with a comprehension or a constructor", "%s of a %s is not modelled", name, n.Type))
			}
			return fresh(n, n.Type)
		})
	case name == "functools.reduce":
		return l.reduceCall(call)
	case name == "heapq.nlargest" || name == "heapq.nsmallest":
		args := l.arguments(call, "n", "iterable", "key?")
		return l.with1(l.integer(l.expr(args[0])), func(n *ir.Node) *ir.Node {
			// With n <= 0 nothing is iterated.
			all := l.early(l.sortedCall(args[1], args[2], l.quote(ir.NewBool(function == "nlargest"))))
			return sliceOf(all, ir.NewNone(), greater(n, ir.NewInt(0)))
		})
	}
	return nil
}

func (l *lowerer) operatorCall(name string, call *syntax.Call) *ir.Node {
	arithmetic := map[string]syntax.Operator{
		"add": syntax.Add, "sub": syntax.Sub, "mul": syntax.Mult, "truediv": syntax.Div, "floordiv": syntax.FloorDiv, "mod": syntax.Mod,
		"pow": syntax.Pow, "lshift": syntax.LShift, "rshift": syntax.RShift, "and_": syntax.BitAnd, "or_": syntax.BitOr, "xor": syntax.BitXor,
	}
	comparisons := map[string]syntax.Operator{
		"eq": syntax.Eq, "ne": syntax.NotEq, "lt": syntax.Lt, "le": syntax.LtE, "gt": syntax.Gt, "ge": syntax.GtE,
	}
	unary := map[string]syntax.Operator{"neg": syntax.USub, "pos": syntax.UAdd, "invert": syntax.Invert, "not_": syntax.Not}
	if op, ok := unary[name]; ok {
		return l.expr(&syntax.UnaryOp{Span: call.Span, Op: op, Operand: l.soleArgument(call)})
	}
	if op, ok := arithmetic[name]; ok {
		args := l.exprs(l.arguments(call, "a", "b", "/")...)
		return l.binary(op, args[0], args[1])
	}
	if op, ok := comparisons[name]; ok {
		args := l.exprs(l.arguments(call, "a", "b", "/")...)
		return l.compare(op, args[0], args[1])
	}
	if name == "getitem" {
		args := l.arguments(call, "a", "b", "/")
		return l.expr(&syntax.Subscript{Span: call.Span, Value: args[0], Slice: args[1]})
	}
	return nil
}

// callback is [lowerer.apply] for a callable that Python evaluates once and a built-in calls for each element.
func (l *lowerer) callback(fn syntax.Expr, args ...*ir.Node) *ir.Node {
	if getter := l.callOf(fn, "operator.itemgetter"); getter != nil && len(args) == 1 {
		return l.getter(getter, args[0], func(x syntax.Expr, key *ir.Node) syntax.Expr {
			return &syntax.Subscript{Span: getter.Span, Value: x, Slice: l.quote(key)}
		})
	}
	if getter := l.callOf(fn, "operator.attrgetter"); getter != nil && len(args) == 1 {
		return l.getter(getter, args[0], func(x syntax.Expr, path *ir.Node) syntax.Expr {
			if path.Op != ir.Const || path.Type != ir.Str {
				panic(l.refusal("unsupported-callable", "use a lambda", "attrgetter is modelled for string literals"))
			}
			for name := range strings.SplitSeq(string(path.Value.(ir.Seq).Runes()), ".") {
				if l.mangle(name) != name {
					panic(l.refusal("unsupported-callable", "use a lambda", "attrgetter does not mangle the private name `%s`", name))
				}
				x = &syntax.Attribute{Span: getter.Span, Value: x, Attr: name}
			}
			return x
		})
	}
	l.checkCallback(fn)
	return l.apply(fn, args...)
}

// callbackObject returns the object that the callable fn is, or is a method of. It is nil for a function or a class.
func (l *lowerer) callbackObject(fn syntax.Expr) *ir.Node {
	if isNoneLiteral(fn) || l.staticIfAny(fn) != nil {
		return nil
	}
	if method, ok := fn.(*syntax.Attribute); ok {
		fn = method.Value
	}
	object, _ := l.attempt(func() *ir.Node { return l.expr(fn) }) // what is no value is judged where it is called
	return object
}

// checkCallback refuses a callable that cannot be evaluated afresh for each element, or for none.
func (l *lowerer) checkCallback(fn syntax.Expr) {
	object := l.callbackObject(fn)
	if object == nil {
		return
	}
	method, _ := fn.(*syntax.Attribute)
	made := !object.IsPlace() && object.Op != ir.Const && holdsMutable(object.Type)
	looksUp := method != nil && oneOf("get count index", method.Attr) && !isObject(object.Type) && !slices.ContainsFunc(object.Type.Args, holdsMutable)
	if !total(object) || object.Type.Kind == ir.KUnion || made && !looksUp || method != nil && lacksAttribute(object.Type, method.Attr) {
		panic(l.refusal("unsupported-callable", "use a lambda, or assign the object to a variable first", "the object that is called here has to be computed"))
	}
}

// callbackFirst evaluates fn and then source, as map does. It returns what stands for fn from then on.
func (l *lowerer) callbackFirst(fn syntax.Expr, source func() *iteration) (syntax.Expr, *iteration) {
	object := l.callbackObject(fn)
	if object == nil {
		return fn, source()
	}
	first := &iteration{}
	object = l.hold(first, object)
	it := source()
	if object.Op == ir.Load && ir.NewBlock(it.setup...).Any(func(n *ir.Node) bool { return n.Op == ir.Assign && n.Var == object.Var }) {
		panic(l.refusal("unsupported-evaluation-order", "assign it to a variable first", "an argument rebinds the object that is called"))
	}
	it.setup = slices.Concat(first.setup, it.setup)
	held := l.quote(object)
	if method, ok := fn.(*syntax.Attribute); ok {
		held = &syntax.Attribute{Span: method.Span, Value: held, Attr: method.Attr}
	}
	l.checkCallback(held)
	return held, it
}

// getter applies an itemgetter or attrgetter to x.
func (l *lowerer) getter(call *syntax.Call, x *ir.Node, get func(x syntax.Expr, key *ir.Node) syntax.Expr) *ir.Node {
	keys := l.exprs(call.Args...)
	if len(keys) == 0 || len(call.Keywords) > 0 || slices.ContainsFunc(keys, func(k *ir.Node) bool { return !total(k) || k.Any(l.isVariable) }) {
		panic(l.refusal("unsupported-callable", "use a lambda", "this getter is modelled for constants and parameters"))
	}
	return l.with1(x, func(x *ir.Node) *ir.Node {
		parts := make([]*ir.Node, len(keys))
		for i, key := range keys {
			parts[i] = l.expr(get(l.quote(x), key))
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return tupleOf(parts...)
	})
}

// isVariable reports whether n reads something that can change.
func (l *lowerer) isVariable(n *ir.Node) bool {
	return n.Op == ir.Load && (l.param(n.Var) == nil || holdsMutable(n.Type))
}

func (l *lowerer) reduceCall(call *syntax.Call) *ir.Node {
	args := l.arguments(call, "function", "iterable", "initial?", "/")
	fn, it := l.callbackFirst(args[0], func() *iteration { return l.iterate(args[1]) })
	step := func(acc, x *ir.Node) *ir.Node { return l.callback(fn, acc, x) }
	if args[2] != nil {
		return l.accumulate(it, l.expr(args[2]), step)
	}
	it = l.settled(it)
	rest := it.derived(func(i *ir.Node) *ir.Node { return it.at(plus(i, ir.NewInt(1))) })
	rest.setup, rest.count = nil, minus(it.count, ir.NewInt(1))
	return l.after(it.setup, choose(atMost(it.count, ir.NewInt(0)), raise("TypeError"), l.accumulate(rest, it.at(ir.NewInt(0)), step)))
}

// mergeCall returns the elements of heapq.merge. An input that is not sorted is outside the model.
func (l *lowerer) mergeCall(call *syntax.Call) *ir.Node {
	l.keywords(call)
	rows := make([]*ir.Node, len(call.Args))
	for i, e := range call.Args {
		rows[i] = l.constructor("list", e)
	}
	return l.with(rows, func(rows []*ir.Node) *ir.Node {
		all, inOrder := listOfNodes(), ir.NewBool(true)
		for _, row := range rows {
			all, inOrder = l.concatenated(all, row), and(inOrder, l.same(row, l.sorted(row, nil, ir.NewBool(false))))
		}
		merged := l.with1(all, func(all *ir.Node) *ir.Node { return l.sorted(all, nil, ir.NewBool(false)) })
		return choose(inOrder, merged, ir.NewStuck("unsorted-merge", "an input of merge() may not be sorted"))
	})
}
