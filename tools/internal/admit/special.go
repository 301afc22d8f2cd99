package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// specialCall lowers the library functions that are about types or have no modelled effect, or returns nil.
func (l *lowerer) specialCall(name string, call *syntax.Call) *ir.Node {
	switch name {
	case "bool":
		if arg := l.arguments(call, "x?", "/")[0]; arg != nil {
			return l.truth(l.expr(arg))
		}
		return ir.NewBool(false)
	case "isinstance":
		args := l.arguments(call, "object", "classinfo", "/")
		return l.with1(l.anyExpr(args[0]), func(n *ir.Node) *ir.Node { return l.isInstance(n, args[1]) })
	case "callable":
		return l.each(l.arguments(call, "object", "/")[0], func(n *ir.Node) *ir.Node {
			l.checkParticular(n.Type)
			return ir.NewBool(l.hasDunder(n.Type, "__call__"))
		})
	case "typing.cast":
		args := l.arguments(call, "typ", "val")
		l.evaluatedType(args[0])
		return l.anyExpr(args[1])
	case "typing.assert_never":
		return then(l.exprs(l.arguments(call, "arg", "/")...), ir.NewStuck("unsupported-library", "assert_never is reached"))
	case "dataclasses.replace":
		if len(call.Args) != 1 {
			l.arguments(call, "obj", "/")
		}
		return l.each(call.Args[0], func(old *ir.Node) *ir.Node {
			if c := l.s.classes[old.Type]; c == nil || c.kind != dataClass {
				panic(l.badCall(name, "it takes a dataclass"))
			}
			return l.replaceFields(old, &syntax.Call{Span: call.Span, Keywords: call.Keywords})
		})
	case "warnings.warn":
		return l.warning(call)
	}
	if method, ok := strings.CutPrefix(name, "logging."); ok {
		return l.logging(method, call)
	}
	return nil
}

// evaluatedType refuses a type expression that code evaluates, unless that is sure to succeed.
func (l *lowerer) evaluatedType(e syntax.Expr) {
	syntax.Inspect(e, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Name, *syntax.Attribute:
			if l.static(n.(syntax.Expr)) != nil {
				return false
			}
		case *syntax.Subscript:
			if l.takesTypeArguments(n.Value) {
				return true
			}
		case *syntax.Tuple, *syntax.List, *syntax.Constant:
			return true
		case *syntax.BinOp:
			_, quotedLeft := closure.String(n.Left)
			if _, quotedRight := closure.String(n.Right); n.Op == syntax.BitOr && !quotedLeft && !quotedRight {
				return true
			}
		}
		panic(l.badAnnotation(syntax.Unparse(e)))
	})
}

// takesTypeArguments reports whether e names something generic.
func (l *lowerer) takesTypeArguments(e syntax.Expr) bool {
	switch meaning := l.static(e).(type) {
	case library:
		return !closure.IsBuiltin(string(meaning)) || oneOf("dict enumerate frozenset list set tuple type", string(meaning))
	case *class:
		return len(meaning.def.TypeParams) > 0 || slices.ContainsFunc(meaning.def.Bases, func(base syntax.Expr) bool {
			_, applied := base.(*syntax.Subscript)
			return applied
		})
	case *constant:
		return l.shape(e).has(unknownForm)
	}
	return false
}

// discard lowers e, whose value is only shown to a person, for what evaluating it may do.
func (l *lowerer) discard(e syntax.Expr) *ir.Node {
	if l.env == nil {
		return unreachable()
	}
	switch meaning := l.static(e).(type) {
	case caught, *class, *function:
		return ir.NewNone()
	case library:
		if closure.IsBuiltin(string(meaning)) || meaning == "__name__" || isLogLevel(string(meaning)) {
			return ir.NewNone()
		}
	}
	switch e := e.(type) {
	case *syntax.JoinedStr:
		var effects []*ir.Node
		for _, part := range e.Values {
			if f, ok := part.(*syntax.FormattedValue); ok {
				effects = append(effects, l.discardField(f))
			}
		}
		return then(effects, ir.NewNone())
	case *syntax.Call:
		if name := l.external(e.Func); (name == "str" || name == "repr") && len(e.Args) == 1 && len(e.Keywords) == 0 && l.showsCaught(e.Args[0]) {
			return ir.NewNone()
		} else if name == "type" && len(e.Args) == 1 && len(e.Keywords) == 0 {
			return l.discard(e.Args[0])
		}
	case *syntax.Attribute:
		if e.Attr == "__class__" || e.Attr == "__name__" && (l.callOf(e.Value, "type") != nil || strings.HasSuffix(closure.Dotted(e.Value), ".__class__")) {
			return l.discard(e.Value)
		}
	}
	return l.expr(e)
}

func (l *lowerer) showsCaught(e syntax.Expr) bool {
	_, ok := l.static(e).(caught)
	if ok {
		l.suppose("a caught exception can be formatted without another being raised")
	}
	return ok
}

func (l *lowerer) discardField(f *syntax.FormattedValue) *ir.Node {
	if f.FormatSpec == nil && l.env != nil && l.showsCaught(f.Value) {
		return ir.NewNone()
	}
	if f.FormatSpec != nil {
		return l.expr(&syntax.JoinedStr{Span: f.Span, Values: []syntax.Expr{f}})
	}
	value := l.discard(f.Value)
	if alwaysShown(value.Type) {
		return value
	}
	shown := &syntax.FormattedValue{Span: f.Span, Value: l.quote(value), Conversion: f.Conversion}
	return l.expr(&syntax.JoinedStr{Span: f.Span, Values: []syntax.Expr{shown}})
}

// alwaysShown reports whether formatting a value of t cannot fail, as an int's can.
func alwaysShown(t *ir.Type) bool {
	if t == ir.Str || t == ir.Bytes || t == ir.ByteArray {
		return true
	}
	return t != ir.Int && !isObject(t) && !slices.ContainsFunc(t.Args, func(a *ir.Type) bool { return !alwaysShown(a) })
}

// instancesOf returns the members of t that are instances of the class, or tuple or union of classes, that e names.
func (l *lowerer) instancesOf(e syntax.Expr, t *ir.Type, exactly bool) *ir.Type {
	l.checkParticular(t)
	var parts []syntax.Expr
	switch e := e.(type) {
	case *syntax.Tuple:
		parts = e.Elts
	case *syntax.BinOp:
		if e.Op == syntax.BitOr && (!isNoneLiteral(e.Left) || !isNoneLiteral(e.Right)) {
			parts = []syntax.Expr{e.Left, e.Right}
			for i, part := range parts {
				if c, ok := part.(*syntax.Constant); ok && c.Value == nil {
					parts[i] = &syntax.Call{Func: &syntax.Name{ID: "type"}, Args: []syntax.Expr{c}}
				} else if !l.joinable(part) {
					panic(l.refusal("unsupported-class-value", "use one tuple of classes", "| may not accept `%s`", syntax.Unparse(part)))
				}
			}
		}
	case *syntax.Call:
		if c, ok := soleArgumentOf(l.callOf(e, "type")).(*syntax.Constant); ok && scalar(c.Value) != nil {
			return filter(t, func(m *ir.Type) bool { return m == scalar(c.Value).Type })
		}
	}
	if parts != nil && !exactly {
		found := ir.Never
		for _, part := range parts {
			found = ir.UnionOf(found, l.instancesOf(part, t, false))
		}
		return found
	}
	switch meaning := l.static(e).(type) {
	case *class:
		if meaning.protocol {
			l.domain(meaning)
		}
		if !exactly {
			l.checkNominal(meaning, t)
		}
		return filter(t, func(m *ir.Type) bool { return l.s.classes[m] == meaning || !exactly && l.s.classes[m].extends(meaning) })
	case library:
		return filter(t, func(m *ir.Type) bool { return l.isLibraryInstance(m, string(meaning), exactly) })
	case *constant:
		if value := meaning.soleValue(); value != nil && !meaning.doing {
			meaning.doing = true
			defer func() { meaning.doing = false }()
			top := l.s.inStatement(meaning.global)
			found := top.instancesOf(value, t, exactly)
			top.checkImportOrder(meaning.Stmt)
			return found
		}
	}
	panic(l.refusal("unsupported-class-value", "name the classes", "`%s` is not a class that is modelled", syntax.Unparse(e)))
}

// joinable reports whether e, which names classes, is no tuple of them.
func (l *lowerer) joinable(e syntax.Expr) bool {
	if c, ok := l.static(e).(*constant); ok && !c.doing {
		c.doing = true
		defer func() { c.doing = false }()
		return l.s.inStatement(c.global).joinable(c.soleValue())
	}
	_, tuple := e.(*syntax.Tuple)
	return !tuple
}

func soleArgumentOf(call *syntax.Call) syntax.Expr {
	if call == nil || len(call.Args) != 1 || len(call.Keywords) > 0 {
		return nil
	}
	return call.Args[0]
}

func (l *lowerer) isLibraryInstance(t *ir.Type, name string, exactly bool) bool {
	own := className(t)
	if isObject(t) || t.Decl.Name != "" {
		own = ""
	}
	builtin := strings.Fields("int bool float complex str bytes bytearray list tuple dict set frozenset range slice type memoryview")
	abstract := strings.TrimPrefix(strings.TrimPrefix(name, "typing."), "collections.abc.")
	foreign := t.Decl.Name != "" && l.s.classes[t] == nil && t.Kind != ir.KDict
	switch {
	case name == "object":
		return !exactly
	case foreign:
	case slices.Contains(builtin, name):
		return own == name || !exactly && (l.mixin(t) != nil && name == l.mixin(t).String() || name == "int" && t == ir.Bool || name == "tuple" && isTuple(t) || name == "dict" && t.Kind == ir.KDict)
	case builtinException(name) != nil:
		return false
	case name == "enum.Enum":
		return !exactly && t.Kind == ir.KEnum
	case exactly, l.mixin(t) != nil, l.isCollection(l.s.classes[t]), slices.ContainsFunc(l.s.classes[t].lineage(), func(k *class) bool { return k.borrowed != nil }):
	case abstract == "Sequence":
		return t.IsSeq() || isTuple(t)
	case abstract == "Mapping" || abstract == "MutableMapping":
		return t.Kind == ir.KDict
	case (abstract == "Iterable" || abstract == "Collection" || abstract == "Sized") && (!isObject(t) || isTuple(t)):
		return t.IsSeq() || t.IsMap() || isTuple(t)
	case (name == "numbers.Number" || name == "numbers.Real") && !isObject(t):
		return isNumeric(t)
	}
	panic(l.refusal("unsupported-class-value", "test for a built-in type", "whether a %s is a `%s` is not modelled", t, name))
}

// typeComparison lowers `type(x) == T`, `type(x) is type(y)` and `type(x) in (T, U)`, or returns nil.
func (l *lowerer) typeComparison(e *syntax.Compare) *ir.Node {
	op, left, right := e.Ops[0], e.Left, e.Comparators[0]
	membership := op == syntax.In || op == syntax.NotIn
	if len(e.Ops) > 1 || !membership && op != syntax.Eq && op != syntax.NotEq && op != syntax.Is && op != syntax.IsNot {
		return nil
	}
	if l.typeOperand(left) == nil && !membership {
		left, right = right, left
	}
	if l.typeOperand(left) == nil {
		return nil
	}
	classes := []syntax.Expr{right}
	if list, ok := right.(*syntax.List); ok && membership {
		classes = list.Elts
	} else if tuple, ok := right.(*syntax.Tuple); ok && membership {
		classes = tuple.Elts
	} else if membership {
		return nil
	}
	n := l.with1(l.expr(l.typeOperand(left)), func(n *ir.Node) *ir.Node {
		if other := l.typeOperand(right); other != nil {
			return l.splitAll([]*ir.Node{n, l.expr(other)}, func(ops []*ir.Node) *ir.Node {
				a, b := ops[0].Type, ops[1].Type
				l.checkParticular(a, b)
				family := func(t *ir.Type) string {
					name, _, _ := strings.Cut(strings.ReplaceAll(className(t), "[", "("), "(")
					return name
				}
				return ir.NewBool(family(a) == family(b) && a.Decl.Module == b.Decl.Module)
			})
		}
		found := ir.Never
		for _, class := range classes {
			found = ir.UnionOf(found, l.instancesOf(class, n.Type, true))
		}
		return is(n, found)
	})
	if op == syntax.NotEq || op == syntax.IsNot || op == syntax.NotIn {
		return not(n)
	}
	return n
}

// typeOperand returns the x of type(x) or x.__class__, or nil.
func (l *lowerer) typeOperand(e syntax.Expr) syntax.Expr {
	if a, ok := e.(*syntax.Attribute); ok && a.Attr == "__class__" {
		return a.Value
	}
	return soleArgumentOf(l.callOf(e, "type"))
}
