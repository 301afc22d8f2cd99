package admit

// To compare two versions, code that is not modelled need not be understood,
// only be the same and be run in the same way. With [Options.Opaque], a call
// that is refused becomes a step: a call of an ir.Opaque function that is named
// after the callee. What a step returns is an unseen object (unseen.go), and
// what would be refused of one is a further step.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// takesSteps reports whether what is refused here may become a step.
func (l *lowerer) takesSteps() bool {
	return l.s.options.Opaque && l.inst != nil && l.clause == nil && l.unit.origin == ir.User && l.depth == 0
}

// anyExpr is expr where an unseen object may stand.
func (l *lowerer) anyExpr(e syntax.Expr) *ir.Node {
	if !l.takesSteps() {
		return l.modelled(e)
	}
	n, why := l.attempt(func() *ir.Node { return l.modelled(e) })
	if why == nil {
		return n
	}
	if n, _ = l.attempt(func() *ir.Node { return l.at(e, func() *ir.Node { return l.stepFor(e, why) }) }); n == nil {
		panic(why)
	}
	return n
}

// stepFor lowers e, which was refused, as a step.
func (l *lowerer) stepFor(e syntax.Expr, why *diag.Diagnostic) *ir.Node {
	onUnseen := func(name string, result *ir.Type, operands ...syntax.Expr) *ir.Node {
		args := l.stepArguments(&syntax.Call{Args: operands})
		if !slices.ContainsFunc(args, func(a argument) bool { return isUnseen(a.value.Type) }) {
			panic(why)
		}
		return l.step("builtins", name, result, args)
	}
	switch e := e.(type) {
	case *syntax.Call:
		args := func() []argument { return l.stepArguments(e) }
		if module, name := l.reference(e.Func); name != "" {
			return l.step(module, name, l.stepResult(e.Func), args())
		}
		callee, name := e.Func, "<call>"
		if method, ok := callee.(*syntax.Attribute); ok {
			callee, name = method.Value, "<call>."+l.mangle(method.Attr)
		}
		recv := argument{value: l.anyExpr(callee)}
		return l.step("builtins", name, Unseen(), append([]argument{recv}, args()...))
	case *syntax.Name, *syntax.Attribute:
		if module, name := l.reference(e); name != "" {
			return l.step(module, name, Unseen(), []argument{{"<read>", ir.NewNone(), false}})
		}
		if a, ok := e.(*syntax.Attribute); ok {
			return onUnseen("<attribute>."+l.mangle(a.Attr), Unseen(), a.Value)
		}
	case *syntax.Subscript:
		return onUnseen("<item>", Unseen(), e.Value, e.Slice)
	case *syntax.BinOp:
		return onUnseen("<"+e.Op.String()+">", Unseen(), e.Left, e.Right)
	case *syntax.UnaryOp:
		return onUnseen("<unary "+e.Op.String()+">", Unseen(), e.Operand)
	case *syntax.Compare:
		if op := e.Ops[0]; len(e.Ops) == 1 {
			result := map[bool]*ir.Type{true: ir.Bool, false: Unseen()}[op >= syntax.Is]
			return onUnseen("<"+op.String()+">", result, e.Left, e.Comparators[0])
		}
	case *syntax.JoinedStr:
		parts := &syntax.JoinedStr{Span: e.Span}
		for _, part := range e.Values {
			if f, ok := part.(*syntax.FormattedValue); ok && f.FormatSpec == nil {
				value := l.anyExpr(f.Value)
				if isUnseen(value.Type) {
					value = l.step("builtins", "<format "+string(max(f.Conversion, '-'))+">", ir.Str, []argument{{value: value}})
					f = &syntax.FormattedValue{Conversion: -1}
				}
				part = &syntax.FormattedValue{Span: e.Span, Value: l.quote(value), Conversion: f.Conversion}
			}
			parts.Values = append(parts.Values, part)
		}
		return l.fstring(parts)
	}
	panic(why)
}

// reference returns the module and the name in it that the dotted name e is, unless it starts with a local value.
func (l *lowerer) reference(e syntax.Expr) (module, name string) {
	dotted := closure.Dotted(e)
	root, rest, _ := strings.Cut(dotted, ".")
	b := l.unit.scope.Names[root]
	switch x := l.scope.lookup(root); {
	case dotted == "":
		return "", ""
	case x != nil:
		lib, ok := l.binding(l.env, x).static.(library)
		if !ok {
			return "", ""
		}
		dotted = strings.TrimSuffix(string(lib)+"."+rest, ".")
	case b == nil && !closure.IsBuiltin(root), slices.Contains(strings.Fields("super locals globals vars dir eval exec breakpoint"), root):
		return "", "" // these see the frame, which a step does not
	case b == nil:
		return "builtins", dotted
	case b.Alias == nil || b.Unstable != "":
		return l.unit.module.Name, dotted
	default:
		from, item := b.Target()
		dotted = strings.Join(slices.DeleteFunc([]string{from, item, rest}, func(s string) bool { return s == "" }), ".")
	}
	for dot := len(dotted); dot > 0; dot = strings.LastIndexByte(dotted[:dot], '.') {
		if dot < len(dotted) && l.s.module(dotted[:dot]) != nil {
			return dotted[:dot], dotted[dot+1:]
		}
	}
	if module, name, ok := strings.Cut(dotted, "."); ok && module != "inspect" && !strings.HasPrefix(dotted, "sys._") {
		return module, name
	}
	return "", ""
}

// stepResult returns the type that a callee is taken to return.
func (l *lowerer) stepResult(callee syntax.Expr) *ir.Type {
	t, outer := Unseen(), l.frame
	_ = catch(func() { // if its declaration is not modelled, neither is its result
		switch meaning := l.static(callee).(type) {
		case library:
			if exact := map[library]*ir.Type{"print": ir.None, "len": ir.Int, "int": ir.Int, "float": ir.Float, "bool": ir.Bool, "isinstance": ir.Bool, "hasattr": ir.Bool}[meaning]; exact != nil {
				t = exact
			}
		case *function:
			if l.s.signature(meaning); !meaning.result.has(unknownForm, variableForm, abstractForm, classForm) && !meaning.generator {
				t = l.resolve(meaning.result, nil)
				l.suppose("`" + meaning.name + "`, which is not modelled, returns what its annotation says")
			}
		}
	})
	l.frame = outer
	return t
}

func (l *lowerer) stepArguments(call *syntax.Call) (args []argument) {
	for _, e := range call.Args {
		args = append(args, argument{value: l.anyExpr(e)})
	}
	for _, k := range call.Keywords {
		args = append(args, argument{keyword: cmp.Or(k.Arg, "**"), value: l.anyExpr(k.Value)})
	}
	return args
}

// step returns a call of the unmodelled code module.name.
func (l *lowerer) step(module, name string, result *ir.Type, args []argument) *ir.Node {
	f := &ir.Func{Module: module, Name: name, Origin: ir.Opaque, Pos: l.pos(), Result: &ir.Var{Name: "result", Type: result}}
	var keys []string
	var values []*ir.Node
	for _, a := range args {
		t := a.value.Type
		if t.Contains(func(m *ir.Type) bool { return l.s.classes[m] != nil }) {
			panic(l.refusal("unsupported-unseen", "pass built-in values", "unmodelled code could call the methods of %s", t))
		}
		p := &ir.Param{Var: &ir.Var{Name: a.keyword, Type: t}, Kind: ir.PositionalOnly, Mutates: holdsMutable(t), Writes: holdsMutable(t)}
		if a.keyword != "" {
			p.Kind = ir.KeywordOnly
		}
		f.Params, keys, values = append(f.Params, p), append(keys, a.keyword+"="+t.Key()), append(values, a.value)
	}
	f.ID = module + ":" + name + "<" + strings.Join(keys, ", ") + " -> " + result.Key() + ">"
	return l.with(values, func(values []*ir.Node) *ir.Node {
		n := ir.NewCall(l.s.sameStep(f), slices.Clone(values)...)
		n.Pos = l.pos()
		return n
	})
}

// asAnnotated takes an unseen object to be of the type t that it is annotated with, which may be nil.
func (l *lowerer) asAnnotated(n *ir.Node, t *ir.Type) *ir.Node {
	if !l.takesSteps() || t == nil || !has(n.Type, Unseen()) || has(t, Unseen()) {
		return n
	}
	l.suppose("what unmodelled code returns has the type that it is annotated with where it is returned, assigned or passed")
	return l.split(n, func(n *ir.Node) *ir.Node {
		if n.Type != Unseen() {
			return n
		}
		return l.step("builtins", "<as annotated>", t, []argument{{value: n}})
	})
}

// sameStep returns the first step that had f's ID.
func (s *Session) sameStep(f *ir.Func) *ir.Func {
	if s.steps[f.ID] == nil {
		s.steps[f.ID], s.instances[f] = f, &instance{f: f}
	}
	return s.steps[f.ID]
}

// unseenTruth returns bool(n) for an unseen object.
func (l *lowerer) unseenTruth(n *ir.Node) *ir.Node {
	if !l.takesSteps() {
		panic(l.unseenUse(nil))
	}
	return l.step("builtins", "bool", ir.Bool, []argument{{value: n}})
}

// withStatement lowers `with` on objects of unmodelled code.
func (l *lowerer) withStatement(items []*syntax.WithItem, body []syntax.Stmt) *ir.Node {
	if len(items) == 0 {
		return l.block(body)
	}
	manager, failed := temp(Unseen()), temp(ir.Bool)
	made := manager.Assign(l.coerce(l.anyExpr(items[0].ContextExpr), manager.Type, "the context manager"))
	if l.callOf(items[0].ContextExpr, "open") == nil {
		l.suppose("a context manager does not swallow exceptions, nor act on their class")
	}
	entered := temp(Unseen())
	enter := entered.Assign(l.step("builtins", "<enter>", Unseen(), []argument{{value: manager.Load()}}))
	var stmts []*ir.Node
	if items[0].OptionalVars != nil {
		stmts = append(stmts, l.bind(items[0].OptionalVars, entered.Load()))
	}
	note := &ir.Node{Op: ir.Handler, Type: ir.None, Classes: []*ir.Class{ir.Builtin("BaseException")}}
	note.Args = []*ir.Node{ir.NewBlock(failed.Assign(ir.NewBool(true)), ir.New(ir.Reraise, ir.Never))}
	inner := ir.New(ir.Try, ir.None, l.sequence(append(stmts, l.withStatement(items[1:], body))), ir.NewNone(), note)
	exit := l.step("builtins", "<exit>", ir.None, []argument{{value: manager.Load()}, {value: failed.Load()}})
	return ir.NewBlock(made, enter, failed.Assign(ir.NewBool(false)), ir.New(ir.Finally, ir.None, inner, exit))
}

// unseenLoop lowers a for loop over an unseen object, or returns nil.
func (l *lowerer) unseenLoop(s *syntax.For) *ir.Node {
	before := l.frame
	if _, why := l.attempt(func() *ir.Node { return l.iterate(s.Iter).count }); why == nil {
		l.frame = before
		return nil
	}
	iterator, item := temp(Unseen()), temp(ir.UnionOf(Unseen(), ir.None))
	start := iterator.Assign(l.step("builtins", "iter", Unseen(), []argument{{value: l.coerce(l.anyExpr(s.Iter), Unseen(), "the iterable")}}))
	more := ir.NewBlock(item.Assign(l.step("builtins", "<next>", item.Type, []argument{{value: iterator.Load()}})), is(item.Load(), Unseen()))
	first := &syntax.Assign{Span: spanOf(s.Target), Targets: []syntax.Expr{s.Target}, Value: l.quote(item.Load().As(Unseen()))}
	return ir.NewBlock(start, l.whileLoop(s, &syntax.While{Test: l.quote(more), Body: append([]syntax.Stmt{first}, s.Body...), Orelse: s.Orelse, Clauses: s.Clauses}))
}
