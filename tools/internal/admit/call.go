package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) call(call *syntax.Call) *ir.Node {
	attr, _ := call.Func.(*syntax.Attribute)
	if attr != nil {
		if n := l.specialMethod(attr, call); n != nil {
			return n
		}
	}
	if word := closure.Dotted(call.Func); l.clause != nil && isContractWord(word) && l.external(call.Func) != "contract."+word && l.unit.origin != ir.Prelude {
		panic(l.refusal("contract-malformed", "rename yours", "`%s` is both your name and a word of contracts", word))
	}
	switch callee := l.static(call.Func).(type) {
	case library:
		return l.callLibrary(string(callee), call)
	case *function:
		if callee.kind == classMethod && attr != nil {
			return l.callFunction(callee, l.classOf(attr.Value), nil, call)
		}
		if callee.kind != property && callee.kind != classMethod && !callee.isInit() {
			return l.callFunction(callee, nil, nil, call)
		}
	case *class:
		return l.construct(callee, call)
	case *newType:
		return l.expr(l.arguments(call, "x", "/")[0])
	case *constant:
		if method, ok := callee.soleValue().(*syntax.Attribute); ok { // a bound method, as in `match = re.compile(...).match`
			return l.method(l.boundReceiver(callee, method), method.Attr, call)
		}
	case unusable:
		return l.expr(call.Func)
	case nil:
		if attr != nil {
			return l.each(attr.Value, func(recv *ir.Node) *ir.Node { return l.method(recv, attr.Attr, call) })
		}
		if lambda, ok := call.Func.(*syntax.Lambda); ok {
			return l.inline(lambda, call)
		}
	}
	return l.each(call.Func, func(callee *ir.Node) *ir.Node {
		if l.hasDunder(callee.Type, "__call__") {
			return l.method(callee, "__call__", call)
		}
		panic(l.refusal("unsupported-function-value", "call a function by its name", "a %s is called", callee.Type))
	})
}

// apply calls the callable expression fn (a lambda, a function's name, str.lower, d.get) on args.
func (l *lowerer) apply(fn syntax.Expr, args ...*ir.Node) *ir.Node {
	return l.expr(l.synthesize(fn, args))
}

func (l *lowerer) synthesize(fn syntax.Expr, args []*ir.Node) *syntax.Call {
	call := &syntax.Call{Span: l.span, Func: fn}
	for _, a := range args {
		call.Args = append(call.Args, l.quote(a))
	}
	return call
}

// inline lowers a call of a lambda that is written in place.
func (l *lowerer) inline(lambda *syntax.Lambda, call *syntax.Call) *ir.Node {
	params := parameters(lambda.Args)
	if len(call.Keywords) > 0 || len(call.Args) != len(params) || lambda.Args.Kwarg != nil ||
		slices.ContainsFunc(params, func(p *parameter) bool { return p.kind > ir.PositionalOnly || p.byDefault != nil }) {
		panic(l.refusal("unsupported-call", "give the lambda one plain parameter for each argument", "this lambda does not fit its call"))
	}
	syntax.Walk(lambda.Body, func(n syntax.Node) {
		if _, ok := n.(*syntax.NamedExpr); ok {
			panic(l.refusal("unsupported-walrus", "use a def", "`:=` in a lambda is not modelled"))
		}
	})
	if len(params) == 0 {
		return l.within(nil, func() *ir.Node { return l.expr(lambda.Body) })
	}
	targets := make([]syntax.Expr, len(params))
	for i, p := range params {
		targets[i] = &syntax.Name{ID: p.name}
	}
	return l.with(l.exprs(call.Args...), func(args []*ir.Node) *ir.Node {
		return l.bindAllIn(targets, args, func() *ir.Node { return l.expr(lambda.Body) })
	})
}

func (l *lowerer) callLibrary(name string, call *syntax.Call) *ir.Node {
	if word, ok := strings.CutPrefix(name, "contract."); ok {
		return l.contractCall(word, call)
	}
	for _, hook := range []func(string, *syntax.Call) *ir.Node{l.specialCall, l.textCall, l.builtinCall} {
		if n := hook(name, call); n != nil {
			return n
		}
	}
	// An unbound method, as in map(str.lower, names).
	if class, attr, ok := strings.Cut(name, "."); ok && closure.IsBuiltin(class) && len(call.Args) > 0 && !isStaticBuiltin(attr) {
		rest := &syntax.Call{Span: call.Span, Func: call.Func, Args: call.Args[1:], Keywords: call.Keywords}
		return l.each(call.Args[0], func(recv *ir.Node) *ir.Node {
			if className(recv.Type) != class {
				panic(l.refusal("unsupported-call", "call the method on the object", "`%s` is applied to a %s", name, recv.Type))
			}
			return l.method(recv, attr, rest)
		})
	}
	return l.modelCall(name, nil, call)
}

func isStaticBuiltin(attr string) bool { return strings.HasPrefix(attr, "from") || attr == "maketrans" }

// method lowers recv.name(...) for an evaluated receiver that is no union.
func (l *lowerer) method(recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	if lacksAttribute(recv.Type, name) {
		return raise("AttributeError")
	}
	if c := l.s.classes[recv.Type]; c != nil {
		if n := l.objectMethod(c, recv, name, call); n != nil {
			return n
		}
	}
	if n := l.textMethod(recv, name, call); n != nil {
		return n
	}
	if n := l.containerMethod(recv, name, call); n != nil {
		return n
	}
	if recv.Type == ir.Bool && !strings.HasPrefix(name, "__") {
		return l.with1(l.integer(recv), func(n *ir.Node) *ir.Node { return l.method(n, name, call) })
	}
	return l.modelCall(className(recv.Type)+"."+name, recv, call)
}

// lacksAttribute reports whether no supported Python gives t that attribute.
func lacksAttribute(t *ir.Type, name string) bool {
	const numeric = "as_integer_ratio bit_count bit_length conjugate denominator from_bytes from_number fromhex hex imag is_integer numerator real to_bytes"
	return name[0] != '_' && (t == ir.None || isNumeric(t) && !slices.Contains(strings.Fields(numeric), name))
}

// argument is one evaluated argument of a call.
type argument struct {
	keyword string
	value   *ir.Node
	rest    bool // the sequence after a *, whose length is not known
}

// withArguments evaluates the arguments of call, after recv unless that is nil, and then body.
func (l *lowerer) withArguments(recv *ir.Node, call *syntax.Call, lower func(i int, keyword string, e syntax.Expr) *ir.Node, body func([]argument) *ir.Node) *ir.Node {
	var args []argument
	if recv != nil {
		args = append(args, argument{value: recv})
	}
	for _, e := range call.Args {
		if star, ok := e.(*syntax.Starred); ok {
			args = append(args, argument{value: l.starred(star.Value), rest: true})
		} else {
			args = append(args, argument{value: lower(len(args), "", e)})
		}
	}
	for _, k := range call.Keywords {
		if k.Arg == "" {
			panic(l.refusal("unsupported-kwargs", "name each keyword", "`**` in a call is not modelled"))
		}
		args = append(args, argument{keyword: k.Arg, value: lower(-1, k.Arg, k.Value)})
	}
	values := make([]*ir.Node, len(args))
	for i, a := range args {
		values[i] = a.value
	}
	if len(call.Args) == 1 && hasStarred(call.Args) {
		l.checkLateUnpacking(call, values[len(values)-len(call.Keywords)-1:])
	}
	return l.with(values, func(values []*ir.Node) *ir.Node {
		var spread []argument
		for i, a := range args {
			if a.value = values[i]; !a.rest || a.value.Type.Kind != ir.KTuple {
				spread = append(spread, a)
				continue
			}
			for k := range a.value.Type.Args {
				spread = append(spread, argument{value: field(a.value, k)})
			}
		}
		return body(spread)
	})
}

// checkLateUnpacking refuses `f(*e, k=v)` if it matters that Python iterates e only after it has evaluated v.
func (l *lowerer) checkLateUnpacking(call *syntax.Call, values []*ir.Node) {
	star, lazy := values[0], l.isLazy(call.Args[0].(*syntax.Starred).Value)
	for _, v := range values[1:] {
		if l.disturbs(v, star) || lazy && (l.disturbs(star, v) || !total(v) && (!quiet(star) || !l.readsOnly(star))) {
			panic(l.refusal("unsupported-evaluation-order", "make a list first", "the keywords are evaluated before what follows `*` is iterated"))
		}
	}
}

// starred lowers the e of *e to a tuple.
func (l *lowerer) starred(e syntax.Expr) *ir.Node {
	if n, why := l.attempt(func() *ir.Node { return l.expr(e) }); why == nil {
		if e = l.quote(n); n.Type.Kind == ir.KTuple || n.Type.Kind == ir.KVarTuple || n.Type == ir.Never {
			return n
		}
	}
	list := l.listOf(e)
	if list.Type == ir.Never {
		return list
	}
	return ir.New(ir.Copy, ir.VarTupleOf(list.Type.Elem()), list)
}

// heldArgument lowers an argument of the user's own code, which may be an unseen object.
func (l *lowerer) heldArgument(_ int, _ string, e syntax.Expr) *ir.Node { return l.anyExpr(e) }

// place returns the value of each parameter, nil where the default applies, or else what is wrong with the call.
func (l *lowerer) place(params []*parameter, args []argument) (values []*ir.Node, problem string) {
	values = make([]*ir.Node, len(params))
	variadic := slices.IndexFunc(params, func(p *parameter) bool { return p.kind == ir.Variadic })
	var extra []argument
	next := 0
	for _, a := range args {
		i := slices.IndexFunc(params, func(p *parameter) bool {
			return p.name == a.keyword && (p.kind == ir.Positional || p.kind == ir.KeywordOnly)
		})
		switch {
		case a.keyword != "" && (i < 0 || values[i] != nil):
			return nil, "the keyword `" + a.keyword + "` is unknown or repeated"
		case a.keyword != "":
			values[i] = a.value
		case next == variadic:
			extra = append(extra, a)
		case a.rest:
			return nil, "the number of arguments after `*` is not known"
		case next == len(params) || params[next].kind == ir.KeywordOnly:
			return nil, "there are too many arguments"
		default:
			values[next] = a.value
			next++
		}
	}
	if variadic >= 0 {
		values[variadic] = gather(extra)
	}
	for i, p := range params {
		if values[i] == nil && p.byDefault == nil {
			return nil, "`" + p.name + "` is not given"
		}
	}
	return values, ""
}

// gather returns the tuple that a *args parameter receives.
func gather(args []argument) *ir.Node {
	elem := ir.Never
	for _, a := range args {
		if t := a.value.Type; a.rest {
			elem = join(elem, t.Elem())
		} else {
			elem = join(elem, t)
		}
	}
	t := ir.VarTupleOf(elem)
	out := ir.New(ir.MakeSeq, t)
	for i, a := range args {
		switch {
		case a.rest && i == 0:
			out = as(a.value, t)
		case a.rest:
			out = ir.New(ir.Concat, t, out, as(a.value, t))
		case out.Op == ir.MakeSeq:
			out.Args = append(out.Args, as(a.value, elem))
		default:
			out = ir.New(ir.Push, t, out, as(a.value, elem))
		}
	}
	return out
}

func (l *lowerer) badCall(name, problem string) *diag.Diagnostic {
	return l.refusal("bad-call", "", "this call does not fit `%s`: %s", name, problem)
}

// arguments matches call to parameter names; an absent one is nil. "/" and "*"
// are as in a def, and a "?" suffix marks an optional one. It refuses a call
// that does not fit, or whose keywords, if evaluated in the order of names,
// could be told from Python's order.
func (l *lowerer) arguments(call *syntax.Call, names ...string) []syntax.Expr {
	var params []*parameter
	kind := ir.Positional
	for _, name := range names {
		switch name {
		case "/":
			for _, p := range params {
				p.kind = ir.PositionalOnly
			}
		case "*":
			kind = ir.KeywordOnly
		default:
			p := &parameter{name: strings.TrimSuffix(name, "?"), kind: kind}
			if params = append(params, p); p.name != name {
				p.byDefault = call
			}
		}
	}
	var args []argument
	written := map[*ir.Node]syntax.Expr{}
	note := func(keyword string, e syntax.Expr) {
		token := &ir.Node{N: len(args)}
		_, starred := e.(*syntax.Starred)
		args, written[token] = append(args, argument{keyword, token, starred}), e
	}
	for _, e := range call.Args {
		note("", e)
	}
	for _, k := range call.Keywords {
		if k.Arg == "" {
			panic(l.refusal("unsupported-kwargs", "name each keyword", "`**` in a call is not modelled"))
		}
		note(k.Arg, k.Value)
	}
	tokens, problem := l.place(params, args)
	if problem != "" {
		panic(l.refusal("unsupported-call", "", "this call of `%s` is not modelled: %s", closure.Dotted(call.Func), problem))
	}
	out, last := make([]syntax.Expr, len(params)), -1
	for i, token := range tokens {
		if out[i] = written[token]; token == nil || inert(out[i], call) {
			continue
		}
		if token.N < last {
			panic(l.refusal("unsupported-call", "write them in the order of the signature", "the order of these keywords could matter"))
		}
		last = token.N
	}
	return out
}

// inert reports whether it cannot matter when the argument e of call is evaluated.
func inert(e syntax.Expr, call *syntax.Call) bool {
	switch e := e.(type) {
	case *syntax.Constant, *syntax.Lambda:
		return true
	case *syntax.Name:
		kept := true
		for _, k := range call.Keywords {
			closure.Stores(k.Value, func(name string, _ syntax.Node) { kept = kept && name != e.ID })
		}
		return kept
	}
	return false
}

// callFunction lowers a call of a def. class is what cls is, and recv what self is.
func (l *lowerer) callFunction(fn *function, class *class, recv *ir.Node, call *syntax.Call) *ir.Node {
	if fn.unit.origin == ir.Prelude {
		return l.overloaded(fn.name, []*function{fn}, recv, call, true)
	}
	return l.invoke(fn, request{class: class}, recv, call)
}

func (l *lowerer) invoke(fn *function, r request, recv *ir.Node, call *syntax.Call) *ir.Node {
	l.admitted(fn, func() { l.s.signature(fn) })
	return l.withArguments(recv, call, l.heldArgument, func(args []argument) *ir.Node {
		for _, a := range args {
			if l.s.around(fn, fn.unit).mangle(a.keyword) != a.keyword {
				panic(l.badCall(fn.name, "Python mangles the parameter `"+a.keyword+"`, but not the keyword"))
			}
		}
		params := fn.explicit()
		values, problem := l.place(params, args)
		if problem != "" {
			panic(l.badCall(fn.name, problem))
		}
		for i, p := range params {
			if values[i] == nil {
				values[i] = l.defaulted(fn, p)
			}
		}
		values = append(values, l.captures(fn, &r)...)
		for range maxPasses {
			l.admitted(fn, func() { l.s.fit(fn, &r, values) })
			in := l.s.instantiate(fn, r)
			if len(in.wider) == 0 {
				return l.enter(in, values, call)
			}
			for i, t := range in.wider {
				if values[i] = l.widen(values[i], t); values[i] == nil {
					panic(l.refusal("type-mismatch", "annotate the container with all the types that it holds", "`%s` puts values of another type into a container", fn.name))
				}
			}
		}
		panic(l.unstableTypes())
	})
}

// admitted runs f, which looks at fn's declaration, and restates its refusal as that of this call.
func (l *lowerer) admitted(fn *function, f func()) {
	if why := catch(f); why != nil {
		panic(l.because(why, "`"+fn.name+"`"))
	}
}

func (l *lowerer) defaulted(fn *function, p *parameter) *ir.Node {
	switch {
	case p.value == nil:
		panic(l.refusal("unsupported-default", "pass it, or write its value in the stub", "the default of `%s` is not known", p.name))
	case p.mutableDefault && !l.s.onlyReads(fn, p.name, p.value.Type, 0):
		panic(l.refusal("mutated-constant", "use None as the default", "the default of `%s` is one object for all calls, and `%s` may change it", p.name, fn.name))
	}
	value := *p.value
	return &value
}

// fit chooses the types at which a user's function is called. One with a
// contract is called at its declared types. So is any other, except that a
// parameter whose annotation leaves a choice takes the type of its argument.
func (s *Session) fit(fn *function, r *request, values []*ir.Node) {
	l := s.around(fn, fn.unit)
	params, contract := fn.explicit(), fn.hasContract() && !r.partial
	r.byBody = contract && fn.knownByBody()
	r.types, r.typeArgs, r.declared = make([]*ir.Type, len(values)), bindings{}, fn.outer == nil
	for i, p := range params {
		l.unify(p.shape, values[i].Type, r.typeArgs)
	}
	for i, v := range values {
		if r.types[i] = v.Type; i >= len(params) || fn.outer != nil {
			continue
		}
		p := params[i]
		l.span = spanOf(p.at)
		switch {
		case i == 0 && fn.takesSelf():
			all := ir.Never
			_ = catch(func() { all = l.receivers(fn) }) // the class may have instances only in the caller's module
			if contract && v.Type.Widens(all) || all == v.Type {
				r.types[i] = all
			} else {
				r.declared = false
			}
		case p.shape.has(unknownForm), p.shape.unmodelled() != nil, isUnseen(v.Type) && !s.options.Opaque, !contract && p.shape.has(variableForm, abstractForm):
			r.declared = false
		case !contract && !p.shape.has(classForm) && promotes(v.Type, l.declaredType(p, nil)):
			r.declared, r.promoted = false, true
		case p.shape.has(classForm) && !contract && l.declaredType(p, nil) != v.Type:
			r.declared = false
		default:
			r.types[i] = l.declaredType(p, r.typeArgs)
			r.declared = r.declared && !p.shape.has(variableForm)
		}
	}
}

// promotes reports whether t fits declared only as type checkers see it, with a bool for an int or an int for a float.
func promotes(t, declared *ir.Type) bool {
	var loosen func(*ir.Type) *ir.Type
	loosen = func(d *ir.Type) *ir.Type {
		switch {
		case d == ir.Float:
			return ir.UnionOf(d, ir.Int, ir.Bool)
		case d == ir.Int:
			return ir.UnionOf(d, ir.Bool)
		case d.Kind == ir.KUnion || d.Kind == ir.KList || d.Kind == ir.KVarTuple || d.Kind == ir.KTuple:
			args := make([]*ir.Type, len(d.Args))
			for i, a := range d.Args {
				args[i] = loosen(a)
			}
			return ir.MakeType(d.Kind, args, d.Decl)
		}
		return d
	}
	return !t.Widens(declared) && t.Widens(loosen(declared))
}

// enter returns the call of an instance on evaluated values.
func (l *lowerer) enter(in *instance, values []*ir.Node, call *syntax.Call) *ir.Node {
	if in.fault != nil {
		panic(l.because(in.fault, "`"+in.fn.name+"`"))
	}
	f := in.f
	// The prelude can reach the user's code only through the methods of an argument.
	if f.Origin != ir.Prelude || slices.ContainsFunc(values, func(v *ir.Node) bool { return v.Type.Contains(isObject) }) {
		add(&l.needs.parts, &in.needs)
	}
	args := make([]*ir.Node, len(values))
	for i, p := range f.Params {
		args[i] = l.passArgument(values[i], p, f)
	}
	return l.with(args, func(args []*ir.Node) *ir.Node {
		for i, p := range f.Params {
			if p.Writes && args[i].Op == ir.Const && args[i].Name != "" {
				l.update(args[i], args[i])
			}
		}
		n := ir.NewCall(f, slices.Clone(args)...)
		if n.Pos = l.pos(); in.fn.generator {
			return l.runEarly(n, call)
		}
		return n
	})
}

// passArgument converts one argument. An object that the callee changes must already be held at the parameter's type.
func (l *lowerer) passArgument(value *ir.Node, p *ir.Param, f *ir.Func) *ir.Node {
	t := p.Var.Type
	what := "the argument `" + p.Var.Name + "` of `" + f.Name + "`"
	if p.Writes && value.IsPlace() {
		held := image(value.Type, t)
		if without(filter(value.Type, func(m *ir.Type) bool { return holdsMutable(m) && m.Widens(t) }), t) != ir.Never {
			if value = l.widen(value, join(value.Type, held)); value == nil {
				panic(l.refusal("type-mismatch", "annotate both with the same type", "%s may be given values that its own type excludes", what))
			}
		}
	}
	return l.coerce(l.asAnnotated(value, t), t, what)
}
