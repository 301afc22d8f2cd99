package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// function is a def, or a lambda that has been given a name.
type function struct {
	unit   *unit
	def    *syntax.FunctionDef
	name   string // qualified
	global *global
	class  *class
	kind   functionKind
	stub   *syntax.FunctionDef // its declaration in the module's .contracts.pyi

	outer *instance // of a nested function
	scope *scope    // the names around it

	generator bool
	builds    bool   // it is the top-level statements that fill a table
	cached    bool   // by functools.lru_cache
	native    string // in the prelude
	spelling  string
	intrinsic bool

	params    []*parameter // lazily
	result    *shape
	fault     *diag.Diagnostic
	nesting   int
	instances map[string]*instance
}

type functionKind uint8

const (
	plainFunction functionKind = iota
	method
	staticMethod
	classMethod
	property
)

// parameter is a declared parameter.
type parameter struct {
	name      string
	kind      ir.ParamKind
	at        syntax.Node
	shape     *shape
	byDefault syntax.Expr
	value     *ir.Node // of the default

	mutableDefault bool
}

func lambdaDef(name string, e *syntax.Lambda) *syntax.FunctionDef {
	return &syntax.FunctionDef{
		Span: e.Span, Name: name, NamePos: e.From, Args: e.Args,
		Body: []syntax.Stmt{&syntax.Return{Span: spanOf(e.Body), Value: e.Body}},
	}
}

// function returns the function that a def in a module or class body makes.
func (l *lowerer) function(g *global, def *syntax.FunctionDef) *function {
	fn := &function{unit: l.unit, def: def, name: def.Name, global: g, class: g.owner}
	if c := g.owner; c != nil {
		fn.name, fn.kind, fn.scope = c.name+"."+def.Name, method, c.scope
	}
	l.decorate(fn)
	if fn.kind == method && def.Name == "__new__" {
		fn.kind = staticMethod
	} else if fn.kind == method && closure.TakesClass(def) {
		fn.kind = classMethod
	}
	if stub := l.unit.module.stub; stub != nil && l.unit.origin == ir.User {
		if stub.fault != nil {
			panic(stub.fault)
		}
		fn.stub = stub.declaration(fn.name)
		for _, other := range stub.defs[fn.name] {
			if other != fn.stub && optsIn(other) {
				panic(stub.refusal(other, "stub-mismatch", "put all its clauses on one def", "the stub gives `%s` two contracts", fn.name))
			}
		}
	}
	return fn
}

// declaration returns the def of a qualified name, or nil.
func (u *unit) declaration(name string) (found *syntax.FunctionDef) {
	if u.defs == nil {
		u.defs = map[string][]*syntax.FunctionDef{}
		eachDef(u.tree.Body, "", func(qualified string, def *syntax.FunctionDef, _ []*syntax.ClassDef) {
			u.defs[qualified] = append(u.defs[qualified], def)
		}, nil)
	}
	for _, def := range u.defs[name] {
		if found == nil || optsIn(def) {
			found = def
		}
	}
	return found
}

// eachDef visits the functions and methods of a module, with the classes around each.
func eachDef(body []syntax.Stmt, prefix string, visit func(string, *syntax.FunctionDef, []*syntax.ClassDef), in []*syntax.ClassDef) {
	closure.Statements(body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.FunctionDef:
			name := prefix + s.Name
			if i := slices.IndexFunc(s.DecoratorList, func(d syntax.Expr) bool { return closure.IsAccessor(s, d) }); i >= 0 {
				name = prefix + closure.Dotted(s.DecoratorList[i])
			}
			visit(name, s, in)
		case *syntax.ClassDef:
			eachDef(s.Body, prefix+s.Name+".", visit, append(slices.Clip(in), s))
		}
	})
}

func (l *lowerer) decorate(fn *function) {
	fn.generator = fn.unit.origin != ir.Prelude && isGenerator(fn.def)
	for _, d := range fn.def.DecoratorList {
		l.span = spanOf(d)
		head, args := d, []syntax.Expr(nil)
		call, _ := d.(*syntax.Call)
		if call != nil {
			head, args = call.Func, call.Args
		}
		if fn.unit.origin == ir.Prelude && fn.mark(closure.Dotted(head), args) {
			continue
		}
		if fn.class != nil && fn.class.setters[fn.class.mangle(fn.def.Name)] == fn.global {
			fn.name += ".setter"
			l.methodOf(l.inherited(fn.class, fn.class.mangle(fn.def.Name)))
			continue
		}
		name := ""
		_ = catch(func() { name = l.external(head) }) // whatever else it is, it is refused below
		kinds := map[string]functionKind{"staticmethod": staticMethod, "classmethod": classMethod, "property": property}
		switch {
		case kinds[name] != plainFunction && fn.kind == method && call == nil && !fn.cached && !fn.isInit():
			fn.kind = kinds[name]
		case slices.Contains([]string{"abc.abstractmethod", "typing.final", "typing.override", "typing.no_type_check"}, name) && call == nil:
		case (name == "functools.cache" && call == nil || name == "functools.lru_cache") && !fn.isInit():
			fn.cached = true
			if call != nil {
				l.checkCacheOptions(call, fn.outer != nil)
			}
		default:
			panic(l.refusal("unsupported-decorator", "move the logic to an undecorated function, and put the contract there", "the decorator `@%s` may change what `%s` does", syntax.Unparse(head), fn.name))
		}
	}
}

// mark applies one of the prelude's own decorators.
func (fn *function) mark(decorator string, args []syntax.Expr) bool {
	text := ""
	if len(args) == 1 {
		text, _ = closure.String(args[0])
	}
	switch decorator {
	case "models":
		if fn.spelling == "" {
			fn.spelling = text
		}
	case "native":
		fn.native = text
	case "intrinsic":
		fn.intrinsic = true
	default:
		return false
	}
	return true
}

// contract returns the def that holds fn's clauses, and the file that it is in.
func (fn *function) contract() (*syntax.FunctionDef, *unit) {
	if fn.stub != nil && optsIn(fn.stub) {
		return fn.stub, fn.unit.module.stub
	}
	return fn.def, fn.unit
}

// optsIn reports whether a def has a contract line above or inside it.
func optsIn(def *syntax.FunctionDef) bool {
	found := len(def.Clauses)+len(def.ContractErrors) > 0
	closure.Statements(def.Body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.Proof:
			found = true
		case *syntax.For:
			found = found || len(s.Clauses) > 0
		case *syntax.While:
			found = found || len(s.Clauses) > 0
		case *syntax.FunctionDef:
			found = found || optsIn(s)
		case *syntax.ClassDef:
			found = found || len(s.Clauses) > 0
			eachDef(s.Body, "", func(_ string, def *syntax.FunctionDef, _ []*syntax.ClassDef) { found = found || optsIn(def) }, nil)
		}
	})
	return found
}

// hasContract reports whether fn is verified on its own, at its declared types.
func (fn *function) hasContract() bool {
	def, _ := fn.contract()
	return fn.outer == nil && (optsIn(def) || fn.keepsInvariant())
}

// around returns a lowerer for what is evaluated where fn is defined.
func (s *Session) around(fn *function, u *unit) *lowerer {
	owner := fn
	for owner.global == nil {
		owner = owner.outer.fn
	}
	l := s.lowerer(u, fn.def, &owner.global.needs)
	l.class, l.scope, l.inMethod = owner.class, fn.scope, fn.outer != nil
	l.declare(typeParams(u, fn.def.TypeParams))
	return l
}

// signature returns fn's parameters, with their annotations parsed and their defaults computed.
func (s *Session) signature(fn *function) []*parameter {
	if fn.result == nil && fn.fault == nil {
		l := s.around(fn, fn.unit)
		fn.fault = l.refusal("cyclic-definition", "", "a default of `%s` calls it", fn.name)
		fn.fault = l.guard(func() { l.parseSignature(fn) })
	}
	if fn.fault != nil {
		panic(fn.fault)
	}
	return fn.params
}

func parameters(args *syntax.Arguments) []*parameter {
	var params []*parameter
	more := func(kind ir.ParamKind, args ...*syntax.Arg) {
		for _, a := range args {
			params = append(params, &parameter{name: a.Arg, kind: kind, at: a})
		}
	}
	more(ir.PositionalOnly, args.Posonlyargs...)
	more(ir.Positional, args.Args...)
	for i, d := range args.Defaults {
		params[len(params)-len(args.Defaults)+i].byDefault = d
	}
	if args.Vararg != nil {
		more(ir.Variadic, args.Vararg)
	}
	for i, a := range args.Kwonlyargs {
		more(ir.KeywordOnly, a)
		params[len(params)-1].byDefault = args.KwDefaults[i]
	}
	return params
}

func (l *lowerer) parseSignature(fn *function) {
	def := fn.def
	switch {
	case def.IsAsync:
		panic(l.refusal("unsupported-async", "move the logic to a plain function", "`async def` is not modelled"))
	case def.Args.Kwarg != nil:
		l.span = def.Args.Kwarg.Span
		panic(l.refusal("unsupported-kwargs", "name each keyword parameter", "`**%s` is not modelled", def.Args.Kwarg.Arg))
	case fn.class != nil && fn.kind != staticMethod && len(def.Args.Posonlyargs)+len(def.Args.Args) == 0 && (!fn.takesSelf() || len(def.Args.All()) > 0):
		panic(l.refusal("bad-call", "give it a first parameter of its own", "`%s` has no parameter for its object or class", fn.name))
	}
	params, declared, types := parameters(def.Args), def, l
	if fn.stub != nil {
		declared, types = fn.stub, l.s.around(fn, fn.unit.module.stub)
		types.declare(typeParams(types.unit, fn.stub.TypeParams))
		types.span = fn.stub.Span
		if !slices.EqualFunc(params, parameters(declared.Args), func(a, b *parameter) bool { return a.name == b.name && a.kind == b.kind }) {
			panic(types.refusal("stub-mismatch", "copy the parameter list from the source", "the stub of `%s` has other parameters than its def", fn.name))
		}
	}
	parse := func(e, fallback syntax.Expr) *shape {
		if e == nil {
			return l.shape(fallback)
		}
		return types.shape(e)
	}
	for i, a := range declared.Args.All() {
		p := params[i]
		p.shape = parse(a.Annotation, p.at.(*syntax.Arg).Annotation)
		if p.kind == ir.Variadic {
			p.shape = &shape{form: containerForm, typ: ir.VarTupleOf(ir.Never), args: []*shape{p.shape}}
		}
		if p.byDefault != nil && (fn.unit.origin != ir.Assumed || !isEllipsis(p.byDefault)) {
			p.value = l.defaultValue(fn, p)
		}
	}
	fn.params = params
	if fn.result = parse(declared.Returns, def.Returns); fn.generator {
		fn.result = yieldedShape(fn.result)
	}
}

func (l *lowerer) defaultValue(fn *function, p *parameter) *ir.Node {
	l.span = spanOf(p.byDefault)
	if fn.outer != nil {
		syntax.Walk(p.byDefault, func(n syntax.Node) {
			if name, ok := n.(*syntax.Name); ok && l.scope.lookup(name.ID) != nil {
				panic(l.refusal("unsupported-default", "pass it as an argument", "the default of `%s` reads a local", p.name))
			}
		})
	}
	value := l.evaluate(l.expr(p.byDefault), fn.def)
	if holdsMutable(value.Type) {
		if value.Name == "" {
			value.Name = fn.unit.module.Name + "." + fn.name + "." + p.name
		}
		p.mutableDefault = true
	}
	return value
}
