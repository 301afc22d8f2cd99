package admit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// request is what one instance of a function is for.
type request struct {
	types    []*ir.Type // of the parameters, and then of the captured locals
	typeArgs bindings
	declared bool   // the types are those of the annotations
	class    *class // what cls is, or the class that an __init__ builds
	promoted bool   // an argument is an int for a float, or a bool for an int
	byBody   bool   // a method that is called without the ensures that its class invariant would give it
	partial  bool   // an __init__ that is asked only for the attributes that it sets
	captured []*local
	statics  env // the captured names that are no values
}

// instance is a function at one list of parameter types.
type instance struct {
	request
	fn    *function
	key   string
	f     *ir.Func
	needs needs

	busy      bool // it is being lowered
	recursive bool // it was called while busy
	infers    bool // its result type is that of its returns
	cut       bool // an __init__ that uses self as a whole
	settled   bool
	fault     *diag.Diagnostic // why it cannot be called
	sharing   *diag.Diagnostic // why it cannot be proved for all arguments
	note      *diag.Diagnostic // why its contract is assumed
	wider     map[int]*ir.Type // the types that it needs its arguments to have
}

// wantsWider notes that the object passed for p must be able to hold more, and reports whether a caller may arrange that.
func (in *instance) wantsWider(p *ir.Param, t *ir.Type) bool {
	i := slices.Index(in.f.Params, p)
	if in.fn.outer == nil || i < 0 {
		return false
	}
	if in.wider == nil {
		in.wider = map[int]*ir.Type{}
	}
	in.wider[i] = join(t, cmp.Or(in.wider[i], p.Var.Type))
	return true
}

// maxNesting bounds the instances of one function that are being lowered at once, which polymorphic recursion would not.
const maxNesting = 12

// instantiate returns fn lowered as requested.
func (s *Session) instantiate(fn *function, r request) *instance {
	var keys []string
	if !r.declared {
		for _, t := range r.types {
			keys = append(keys, t.Key())
		}
	}
	if r.class != nil && r.class != fn.class {
		keys = append(keys, "for "+r.class.unit.module.Name+"."+r.class.name)
	}
	if r.partial {
		keys = append(keys, "attributes")
	}
	if r.byBody {
		keys = append(keys, "body")
	}
	key := strings.Join(keys, ", ")
	if in := fn.instances[key]; in != nil {
		in.recursive = in.recursive || in.busy
		return in
	}
	in := &instance{request: r, fn: fn, key: key, busy: true, f: s.header(fn, r, key)}
	if fn.instances == nil {
		fn.instances = map[string]*instance{}
	}
	fn.instances[key], s.instances[in.f], s.created = in, in, append(s.created, in)
	l := s.around(fn, fn.unit)
	l.inst, l.needs, l.tables = in, &in.needs, newTables()
	if fn.nesting++; fn.nesting > maxNesting || len(key) > maxTypeKey {
		in.fault = l.refusal("unsupported-recursive-type", "", "calls of `%s` need ever more types", fn.name)
	} else {
		in.fault = l.guard(l.lowerFunction)
	}
	fn.nesting--
	in.busy = false
	return in
}

func (s *Session) header(fn *function, r request, key string) *ir.Func {
	u := fn.unit
	f := &ir.Func{
		ID: u.module.Name + ":" + fn.name, Module: u.module.Name, Name: fn.name, Origin: u.origin, Spelling: fn.spelling,
		Pos:    u.pos(syntax.Span{From: fn.def.NamePos, To: syntax.Pos{Line: fn.def.NamePos.Line, Col: fn.def.NamePos.Col + len([]rune(fn.def.Name))}}),
		Result: &ir.Var{Name: "result", Type: ir.Never}, Contract: fn.hasContract() && !r.partial,
	}
	if fn.outer != nil {
		f.ID = fn.outer.f.ID + fn.name[len(fn.outer.fn.name):]
	}
	if key != "" {
		f.ID += "<" + key + ">"
	}
	if u.origin != ir.Prelude && fn.outer == nil && (f.Module == "prelude" || f.Module == "native") {
		f.ID = "./" + f.ID // those prefixes are taken
	}
	if u.origin == ir.Prelude {
		const linesPerFile = 100_000
		f.Rank = u.rank*linesPerFile + fn.def.From.Line
		f.ID = "prelude" + f.ID[len(u.module.Name):]
	}
	for i, p := range fn.explicit() {
		param := &ir.Param{Var: &ir.Var{Name: p.name, Type: r.types[i]}, Kind: p.kind}
		if p.value != nil && p.value.Type.Widens(r.types[i]) {
			value, _ := s.lowerer(u, fn.def, &needs{}).constant(as(p.value, r.types[i]))
			param.Default = &ir.Node{Op: ir.Const, Type: r.types[i], Value: value, Name: p.value.Name}
		}
		f.Params = append(f.Params, param)
	}
	for _, x := range r.captured {
		f.Params = append(f.Params, &ir.Param{Var: &ir.Var{Name: x.name, Type: r.types[len(f.Params)]}, Kind: ir.Captured})
	}
	return f
}

// explicit returns the parameters that are values: not cls, nor the self that an __init__ builds.
func (fn *function) explicit() []*parameter {
	if len(fn.params) > 0 && (fn.kind == classMethod || fn.isInit()) {
		return fn.params[1:]
	}
	return fn.params
}

func (fn *function) isInit() bool { return fn.kind == method && fn.def.Name == "__init__" }

// declaredRequest returns the request for fn at the types of its annotations.
func (s *Session) declaredRequest(fn *function) request { return s.requestAt(fn, bindings{}) }

// requestAt is declaredRequest where some type variables are already bound.
func (s *Session) requestAt(fn *function, typeArgs bindings) request {
	s.signature(fn)
	l := s.around(fn, fn.unit)
	r := request{declared: true, typeArgs: typeArgs}
	if fn.kind == classMethod || fn.isInit() {
		r.class = fn.class
	}
	for i, p := range fn.explicit() {
		l.span = spanOf(p.at)
		if i == 0 && fn.takesSelf() {
			self, outer := Unseen(), l.frame
			if why := catch(func() { self = l.receivers(fn) }); why != nil {
				p.shape, l.frame = &shape{form: unknownForm, why: why}, outer
			}
			r.types = append(r.types, self)
			continue
		}
		l.sample(p.shape, r.typeArgs)
		r.declared = r.declared && !p.shape.has(variableForm)
		t := l.declaredType(p, r.typeArgs)
		if isUnseen(t) {
			if p.kind == ir.Variadic {
				l.resolve(p.shape, r.typeArgs)
			}
			if !s.options.Opaque {
				t = ir.UnionOf(t, l.tested(fn, p.name))
			}
			l.suppose("`" + p.name + "` is " + strings.Replace(t.String(), "object", "any object that is not modelled", 1))
		}
		r.types = append(r.types, t)
	}
	return r
}

func (fn *function) takesSelf() bool {
	return (fn.kind == method || fn.kind == property) && !fn.isInit()
}

// declaredType returns the type of a parameter, which includes that of its default.
func (l *lowerer) declaredType(p *parameter, bound bindings) *ir.Type {
	t := l.held(p.shape, bound)
	if p.value != nil && !p.value.Type.Widens(t) && l.unit.origin != ir.Prelude {
		return ir.UnionOf(t, p.value.Type)
	}
	return t
}

// maxPasses bounds the passes over one body, or one loop.
const maxPasses = 24

func (l *lowerer) lowerFunction() {
	in := l.inst
	fn := in.fn
	if fn.global != nil {
		in.needs.need(fn.global)
	}
	contract, contractUnit := fn.contract()
	for _, e := range fn.def.ContractErrors {
		panic(fn.unit.syntaxFault(e))
	}
	for _, e := range contract.ContractErrors {
		panic(contractUnit.syntaxFault(e))
	}
	if contract != fn.def && optsIn(fn.def) {
		panic(contractUnit.refusal(contract, "contract-misplaced", "keep the contract in one file", "`%s` has contract lines in both its source and its stub", fn.name))
	}
	l.checkOutline()
	l.checkPrivateNames()
	l.checkReceivingClass()
	l.resultType()
	l.openScope()
	l.declareMutations(contract, contractUnit)
	start, first := l.frame, len(l.s.created)
	var why *diag.Diagnostic
	if fn.unit.origin == ir.Assumed {
		why = l.refusal("missing-contract", "give it a clause in its stub", "`%s` has no source, and its stub assumes nothing", fn.name)
	} else if l.s.provesPrelude || !slices.ContainsFunc(contract.Clauses, isTrigger) || fn.unit.origin != ir.Prelude {
		why = catch(func() { l.lowerBody(start, first) })
	}
	l.frame = start
	assumable := contractUnit.origin == ir.Assumed && len(contract.Clauses) > 0 && !in.infers
	// A fault in the stub's own lines is no reason to take its word.
	if why != nil && (!assumable || fn.unit.origin != ir.Assumed && why.Pos.File == contractUnit.file.Path) {
		panic(why)
	}
	if why != nil {
		l.s.forget(first)
		in.assume(why)
	}
	l.lowerContract(contract, contractUnit)
	if fn.cached {
		l.checkCached()
	}
	if fn.generator && !in.f.Pure() {
		panic(l.refusal("unsupported-yield", "build and return a list", "the generator `%s` changes an argument", fn.name))
	}
}

// isTrigger marks a lemma, whose body matters only to its own proof.
func isTrigger(c *syntax.Clause) bool { return c.Kind == syntax.Trigger }

// assume makes the instance's contract stand in for a body that is not admitted.
func (in *instance) assume(why *diag.Diagnostic) {
	in.f.Origin, in.f.Body, in.f.Summary = ir.Assumed, nil, ir.Summary{}
	for _, p := range in.f.Params {
		p.Writes = p.Mutates
	}
	if in.fn.unit.origin != ir.Assumed {
		in.note = why
	}
}

// resultType sets the declared type of the result, or arranges for it to be inferred.
func (l *lowerer) resultType() {
	in := l.inst
	fn := in.fn
	if fn.unit.origin != ir.Prelude && slices.ContainsFunc(in.f.Params, func(p *ir.Param) bool { return p.Var.Type.Contains(isRecord) }) {
		l.sample(fn.result, in.typeArgs) // a variable that no argument has bound may be that of its class
	}
	switch sh := fn.result; {
	case fn.isInit():
		if in.infers = in.partial; !in.partial {
			in.f.Result.Type = l.recordType(in.class)
		}
	case fn.outer != nil, in.promoted, sh.has(unknownForm),
		!in.declared && !in.f.Contract && fn.unit.origin != ir.Prelude && sh.has(abstractForm, classForm, variableForm):
		in.infers = true
	case sh.has(abstractForm) && fn.unit.origin == ir.Prelude:
		in.infers = true
	default:
		l.span = spanOf(cmp.Or[syntax.Node](fn.def.Returns, fn.def))
		outer := l.frame
		in.infers = catch(func() { in.f.Result.Type = l.resolve(sh, in.typeArgs) }) != nil
		l.frame = outer
	}
}

// openScope binds the parameters, and what a nested function captures.
func (l *lowerer) openScope() {
	in := l.inst
	l.scope = &scope{parent: l.scope, names: map[string]*local{}}
	for name, stores := range closure.Locals(in.fn.def) {
		l.scope.names[name] = &local{name: name, stores: stores}
	}
	closure.Statements(in.fn.def.Body, func(s syntax.Stmt) {
		if g, ok := s.(*syntax.Global); ok {
			for _, name := range g.Names {
				l.scope.names[name] = nil
			}
		}
	})
	l.env = maps.Clone(in.statics)
	if l.env == nil {
		l.env = env{}
	}
	explicit := len(in.fn.explicit())
	for i, p := range in.f.Params {
		x := l.scope.names[p.Var.Name]
		if i >= explicit {
			x = in.captured[i-explicit]
		}
		l.env[x] = l.entry(x, p.Var)
	}
	if explicit < len(in.fn.params) {
		var self entity = in.class
		if in.fn.isInit() {
			self = l.beginConstruction()
		}
		l.env[l.scope.names[in.fn.params[0].name]] = &binding{static: self}
	}
}

// lowerBody makes passes over the body until no type grows.
func (l *lowerer) lowerBody(start frame, first int) {
	in := l.inst
	f := in.f
	for range maxPasses {
		l.frame, l.pass = start, pass{}
		result := f.Result.Type
		var body *ir.Node
		why := catch(func() { body = l.functionBody() })
		grew := f.Result.Type != result
		if why == nil {
			f.Body = then(l.prologue(), body)
			grew = markWrites(f) && in.recursive || grew
		}
		if grew && in.recursive { // what called it saw too little
			l.s.forget(first)
		}
		if l.dirty || grew && (in.recursive || l.returns > 1 || l.misfit != nil) {
			continue
		}
		if why = cmp.Or(l.refused, why); why == nil && l.returns == 0 {
			why = l.misfit
		}
		if why != nil {
			panic(why)
		}
		return
	}
	panic(l.unstableTypes())
}

func (l *lowerer) functionBody() *ir.Node {
	def := l.inst.fn.def
	var body *ir.Node
	if l.inst.fn.isInit() {
		body = l.initBody(def.Body)
	} else if l.inst.fn.generator {
		body = l.generatorBody(def)
	} else {
		body = l.cited(l.entryProofs(), def.Body)
	}
	if l.env == nil {
		return body
	}
	end := syntax.Span{From: def.Body[len(def.Body)-1].Pos(), To: def.To}
	return then([]*ir.Node{body}, l.at(end, func() *ir.Node { return l.leave(ir.NewNone(), "the result of falling off the end") }))
}

// markWrites sets Param.Writes, which lowering a call needs, and reports whether any was new.
func markWrites(f *ir.Func) (grew bool) {
	f.Body.Walk(func(n *ir.Node) bool {
		n.Updated(func(place *ir.Node) {
			for _, p := range f.Params {
				if p.Var == place.Root() && !p.Writes {
					p.Writes, grew = true, true
				}
			}
		})
		return true
	})
	return grew
}

// leave returns the statement `return value`.
func (l *lowerer) leave(value *ir.Node, what string) *ir.Node {
	in := l.inst
	if in.fn.isInit() {
		value = then([]*ir.Node{l.coerce(value, ir.None, "the result of __init__")}, l.constructed())
	}
	if in.fn.generator && value.Type != ir.Never {
		value = then([]*ir.Node{value}, l.read(l.yielded))
	}
	if value.Type == ir.Never {
		return value
	}
	result := in.f.Result
	if has(value.Type, NotImplemented()) && strings.HasPrefix(in.fn.def.Name, "__") {
		result.Type = ir.UnionOf(result.Type, NotImplemented())
	}
	if !in.infers {
		value = l.asAnnotated(value, result.Type)
	} else if value = l.roughlyDeclared(value, what); value.Type == ir.Never {
		return value
	} else {
		if result.Type = join(result.Type, value.Type); len(result.Type.Key()) > maxTypeKey {
			panic(l.unstableTypes())
		}
	}
	// No one else holds a container of a type that no argument or constant has.
	private := func(t *ir.Type) bool {
		return len(in.needs.shared) == 0 && !value.Any(func(n *ir.Node) bool { return n.Op == ir.Const && n.Name != "" }) &&
			!slices.ContainsFunc(in.f.Params, func(p *ir.Param) bool { return p.Var.Type.Contains(func(m *ir.Type) bool { return m.Widens(t) }) })
	}
	out, why := l.attempt(func() *ir.Node { return l.convert(value, result.Type, what, private) })
	if why != nil {
		l.misfit = cmp.Or(l.misfit, why)
		return then([]*ir.Node{value}, stuck(why))
	}
	if l.returns++; (!in.infers || in.f.Contract) && !in.fn.isInit() && in.fn.result.has(literalForm) {
		out = l.with1(out, func(n *ir.Node) *ir.Node {
			return choose(l.restriction(in.fn.result, n, in.typeArgs), n, ir.NewStuck("type-mismatch", what+" is not one of the declared literals"))
		})
	}
	return ir.New(ir.Return, ir.Never, out)
}

// roughlyDeclared holds a contract's result to as much of its annotation as is known, where the whole is not modelled.
func (l *lowerer) roughlyDeclared(value *ir.Node, what string) *ir.Node {
	fn := l.inst.fn
	if !l.inst.f.Contract || fn.isInit() || fn.unit.origin == ir.Prelude {
		return value
	}
	wrong := l.excluded(fn.result, value.Type)
	if wrong == ir.Never {
		return value
	}
	why := l.refusal("type-mismatch", "return a value of the declared type, or widen the annotation", "%s is %s, which the annotation excludes", what, wrong)
	if wrong == value.Type {
		l.misfit = cmp.Or(l.misfit, why)
	}
	return l.with1(value, func(n *ir.Node) *ir.Node {
		return choose(is(n, wrong), stuck(why), narrowed(n, without(n.Type, wrong)))
	})
}

// excluded returns the members of t that sh surely does not stand for.
func (l *lowerer) excluded(sh *shape, t *ir.Type) *ir.Type {
	return filter(t, func(m *ir.Type) bool {
		return !isUnseen(m) && !slices.ContainsFunc(sh.alternatives(), func(a *shape) bool { return l.mayDescribe(a, m) })
	})
}

// mayDescribe reports whether sh may stand for t, where neither is a union.
func (l *lowerer) mayDescribe(sh *shape, t *ir.Type) bool {
	switch sh.form {
	case exactForm, literalForm:
		return t == sh.typ
	case containerForm:
		if sh.typ.Kind == ir.KTuple && isTuple(t) {
			return slices.EqualFunc(sh.args, t.Args, func(field *shape, t *ir.Type) bool { return l.excluded(field, t) != t })
		}
		return t.Kind == sh.typ.Kind || familyOf(t) == tupleFamily && familyOf(sh.typ) == tupleFamily
	case abstractForm:
		return t != ir.None && !isNumeric(t)
	case classForm:
		return sh.class.protocol || l.s.classes[t].extends(sh.class)
	}
	return sh.why == nil || sh.doubtful || t != ir.None && (sh.name != "Iterator" || isObject(t))
}

// checkPrivateNames refuses a method that spells one variable both as `__x` and as `_C__x`.
func (l *lowerer) checkPrivateNames() {
	if l.class == nil {
		return
	}
	spelling := map[string]string{}
	note := func(name string, _ syntax.Node) {
		if other, ok := spelling[l.mangle(name)]; ok && other != name {
			panic(l.refusal("unsupported-name", "use one spelling", "`%s` and `%s` are one name in this class", other, name))
		}
		spelling[l.mangle(name)] = name
	}
	syntax.Walk(l.inst.fn.def, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Name:
			note(n.ID, n)
		case *syntax.Arg:
			note(n.Arg, n)
		case syntax.Stmt:
			closure.Stores(n, note)
		}
	})
}

// checkReceivingClass deals with a contract that is proved for one class, of a class method or __init__ that subclasses inherit.
func (l *lowerer) checkReceivingClass() {
	in := l.inst
	fn := in.fn
	if in.class == nil || !in.f.Contract || len(fn.params) == 0 {
		return
	}
	uses, inherited := false, len(l.subclasses(fn.class)) > 1
	syntax.Walk(fn.def, func(n syntax.Node) {
		name, ok := n.(*syntax.Name)
		uses = uses || ok && (name.ID == fn.params[0].name || name.ID == "super")
	})
	if uses && inherited && fn.kind == classMethod {
		panic(l.refusal("unsupported-class-value", "name the class instead, in a static method", "the contract of `%s` cannot be proved at once for each subclass that `%s` may be", fn.name, fn.params[0].name))
	}
	if uses && (inherited || fn.kind == classMethod) {
		l.suppose(fn.name + " is called for exactly " + in.class.name + ", and no subclass")
	}
}
