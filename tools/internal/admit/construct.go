package admit

// An __init__ is lowered to a function that takes no self and returns the new
// record. Until self is first used as a whole, each of its attributes is a
// local; then the record is made, and the rest runs as any method does.

import (
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// building is what self means in an __init__ before the record is made.
type building struct {
	class  *class
	names  []string
	locals map[string]*local
}

// construct lowers a call of the class c.
func (l *lowerer) construct(c *class, call *syntax.Call) *ir.Node {
	switch {
	case c.kind == exceptionClass:
		l.classShape(c)
	case c.kind == enumClass:
		return l.enumByValue(c, l.expr(l.arguments(call, "value")[0]))
	case l.abstractness(c) == surelyAbstract:
		panic(l.refusal("unsupported-abstract", "call a concrete subclass", "`%s` is abstract", c.name))
	case l.abstractness(c) == maybeAbstract:
		panic(l.refusal("unsupported-abstract", "define its methods with def and the standard decorators", "a member of `%s` may be abstract", c.name))
	}
	l.checkCreation(c)
	t := l.recordType(c)
	if c.kind != plainClass {
		return l.withArguments(nil, call, l.heldArgument, func(args []argument) *ir.Node { return l.makeRecord(c, args) })
	}
	if g := l.inherited(c, "__init__"); g != nil {
		return l.invoke(l.methodOf(g), request{class: c}, nil, call)
	}
	l.arguments(call)
	return l.assemble(c, t, func(string) *ir.Node { return nil })
}

// checkCreation refuses to make an object if that, or dropping it, runs code other than __init__.
func (l *lowerer) checkCreation(c *class) {
	for _, name := range []string{"__new__", "__del__"} {
		if l.inherited(c, name) != nil {
			panic(l.refusal("unsupported-class-hook", "do the work in __init__ or in a class method", "`%s` has `%s`, so making one is not modelled", c.name, name))
		}
	}
}

// methodOf returns the function that the member g is.
func (l *lowerer) methodOf(g *global) *function {
	fn, ok := l.classGlobal(g).(*function)
	if !ok {
		panic(l.refusal("unsupported-attribute", "define it with def", "`%s.%s` is not a method", g.owner.name, g.Name))
	}
	return fn
}

// makeRecord is the __init__ of a dataclass or NamedTuple.
func (l *lowerer) makeRecord(c *class, args []argument) *ir.Node {
	var params []*parameter
	for _, keywordOnly := range []bool{false, true} {
		for _, a := range c.attributes {
			if a.keywordOnly != keywordOnly || a.hidden["init"] {
				continue
			}
			p := &parameter{name: a.name, kind: map[bool]ir.ParamKind{true: ir.KeywordOnly}[keywordOnly]}
			if params = append(params, p); a.initial != nil || a.factory != nil {
				p.byDefault = &syntax.Constant{}
			}
		}
	}
	values, problem := l.place(params, args)
	if problem != "" {
		panic(l.badCall(c.name, problem))
	}
	l.inherited(c, "__init__")
	for _, a := range c.attributes {
		l.checkSlot(c, a.name)
	}
	record := l.assemble(c, c.typ, func(name string) *ir.Node {
		if i := slices.IndexFunc(params, func(p *parameter) bool { return p.name == name }); i >= 0 {
			return values[i]
		}
		return nil
	})
	return l.with1(record, func(self *ir.Node) *ir.Node {
		var stmts []*ir.Node
		// Whether __init__ calls the hook is settled when @dataclass writes it.
		if _, writer := c.find("__init__"); writer != nil && l.inherited(writer, "__post_init__") != nil {
			stmts = append(stmts, l.dunder(self, "__post_init__"))
		}
		for _, clause := range l.invariantsOf(c, self) {
			stmts = append(stmts, when(not(clause.Expr), ir.NewStuck("class-invariant", "the new "+c.name+" may break the invariant "+clause.Text)))
		}
		return then(stmts, self)
	})
}

// assemble returns the record whose fields have the values given, or else their initial ones.
func (l *lowerer) assemble(c *class, t *ir.Type, given func(name string) *ir.Node) *ir.Node {
	fields := make([]*ir.Node, len(c.attributes))
	for i, a := range c.attributes {
		value := given(a.name)
		switch {
		case a.shadows:
			panic(l.because(a.unmodelled, "the attribute `"+a.name+"`"))
		case value != nil && a.unmodelled != nil && !value.Type.Widens(a.typ):
			panic(l.because(a.unmodelled, "the attribute `"+a.name+"`"))
		case value != nil:
		case a.initial != nil:
			value = a.initial
		case a.factory != nil:
			in := l.s.inClass(a.owner, c)
			in.span = spanOf(a.at)
			value = in.callback(a.factory)
		default:
			panic(l.refusal("unsupported-init", "assign every attribute on every path, before self is used", "the attribute `%s` of `%s` is not assigned here", a.name, c.name))
		}
		fields[i] = l.coerce(value, a.typ, "the attribute `"+a.name+"`")
	}
	return ir.New(ir.MakeProduct, t, fields...)
}

func (l *lowerer) beginConstruction() entity {
	in := l.inst
	l.checkCreation(in.class)
	self := &building{class: in.class, locals: map[string]*local{}}
	for _, g := range slices.Backward(in.fn.class.initialisers()) {
		for _, store := range g.owner.selfStores(g.Stmt.(*syntax.FunctionDef)) {
			// Assigning the name of a property runs its setter.
			if member, _ := in.class.find(store.name); self.locals[store.name] == nil && (member == nil || closure.AssignedValue(member.Stmt) != nil) {
				self.names = append(self.names, store.name)
				self.locals[store.name] = &local{name: in.fn.params[0].name + "." + store.name, stores: 2}
			}
		}
	}
	if l.scope.names[in.fn.params[0].name].stores > 1 {
		panic(l.refusal("unsupported-init", "use another name", "self is rebound"))
	}
	return self
}

func (l *lowerer) self() *binding {
	return l.binding(l.env, l.scope.lookup(l.inst.fn.params[0].name))
}

// underConstruction returns the local that the attribute e of a new object is, or nil.
func (l *lowerer) underConstruction(e syntax.Expr) *local {
	a, ok := e.(*syntax.Attribute)
	if !ok {
		return nil
	}
	if name, ok := a.Value.(*syntax.Name); ok && l.scope.lookup(name.ID) != nil {
		if self, ok := l.binding(l.env, l.scope.lookup(name.ID)).static.(*building); ok {
			x := self.locals[l.mangle(a.Attr)]
			if x != nil && (l.inst == nil || !l.inst.fn.isInit()) {
				panic(l.refusal("unsupported-init", "pass the value as an argument", "a nested function uses `%s` before the object is complete", x.name))
			}
			return x
		}
	}
	return nil
}

// initialise assigns an attribute of the object under construction.
func (l *lowerer) initialise(x *local, at syntax.Span, name string, value *ir.Node) *ir.Node {
	c := l.inst.class
	var hint *ir.Type
	if c.typ != nil && slices.Contains(c.typ.Decl.Names, name) {
		hint = c.typ.Args[slices.Index(c.typ.Decl.Names, name)]
	}
	l.checkSlot(c, name)
	if c.exception != nil && checksAttribute(c.exception, name, value.Type) {
		panic(l.refusal("unsupported-exception", "use another name", "a built-in exception checks or converts what is assigned to `%s`", name))
	}
	return l.assign(x, at, value, hint)
}

// checkSlot refuses to assign an attribute that is no plain storage, or for which __slots__ may leave no room.
func (l *lowerer) checkSlot(c *class, name string) {
	if name == "__class__" || name == "__dict__" || name == "__weakref__" {
		panic(l.refusal("unsupported-class-hook", "remove it", "assigning `%s` changes what the object is", name))
	}
	hidden := false // by a class attribute of a subclass
	for _, k := range c.lineage() {
		if member := k.members[name]; member != nil && closure.AssignedValue(member.Stmt) != nil {
			hidden = true
		}
		g := k.members["__slots__"]
		if g == nil {
			return
		}
		slots, _ := closure.Strings(g.soleValue())
		if one, ok := closure.String(g.soleValue()); ok {
			slots = []string{one}
		}
		if !hidden && slices.ContainsFunc(slots, func(slot string) bool { return k.mangle(slot) == name }) {
			return
		}
	}
	panic(l.refusal("unsupported-attribute", "add it to __slots__", "`%s` has no slot `%s`", c.name, name))
}

// attributeSoFar reads an attribute of the object under construction.
func (l *lowerer) attributeSoFar(x *local) *ir.Node {
	if _, name, _ := strings.Cut(x.name, "."); resetsAttribute(l.inst.class.exception, name) {
		panic(l.refusal("unsupported-exception", "keep the value in a local", "the __init__ of a built-in exception may have replaced `%s`", x.name))
	}
	if has(l.binding(l.env, x).view, ir.Unbound) {
		panic(l.refusal("unsupported-init", "assign it first, on every path", "`%s` may not be assigned here", x.name))
	}
	return l.read(x)
}

// firstWholeUse returns the index of the first statement of an __init__ that needs self to be an object.
func firstWholeUse(fn *function, self *building) int {
	name := fn.params[0].name
	for i, s := range fn.def.Body {
		whole := false
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Call:
				if a, ok := n.Func.(*syntax.Attribute); ok && a.Attr == "__init__" && len(n.Args) > 0 && closure.Dotted(n.Args[0]) == name {
					return false // Base.__init__(self, ...)
				}
			case *syntax.Attribute:
				if closure.Dotted(n.Value) == name {
					g, _ := self.class.find(fn.class.mangle(n.Attr))
					whole = whole || self.locals[fn.class.mangle(n.Attr)] == nil && n.Attr != "__class__" && (g == nil || needsInstance(g))
					return false
				}
				whole = whole || isSuper(n.Value) && n.Attr != "__init__"
			case *syntax.Name:
				whole = whole || n.ID == name
			}
			return true
		})
		if whole {
			return i
		}
	}
	return len(fn.def.Body)
}

func needsInstance(g *global) bool {
	def, ok := g.Stmt.(*syntax.FunctionDef)
	return ok && !slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool {
		return closure.Dotted(d) == "staticmethod" || closure.Dotted(d) == "classmethod"
	})
}

func isSuper(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	return ok && closure.Dotted(call.Func) == "super"
}

func (l *lowerer) initBody(body []syntax.Stmt) *ir.Node {
	in := l.inst
	l.checkInitTries(body)
	split := firstWholeUse(in.fn, l.self().static.(*building))
	in.cut = split < len(body)
	before := l.cited(l.entryProofs(), body[:split])
	if !in.cut || in.partial || l.env == nil {
		return before
	}
	made := l.at(body[split], func() *ir.Node {
		return l.assign(l.target(in.fn.params[0].name), spanOf(in.fn.params[0].at), l.constructed(), nil)
	})
	return l.sequence([]*ir.Node{before, made, l.block(body[split:])})
}

// checkInitTries refuses what would lose a store: the record is made at a return,
// and a base's __init__ hands over its attributes only if it returns.
func (l *lowerer) checkInitTries(body []syntax.Stmt) {
	closure.Statements(body, func(s syntax.Stmt) {
		if try, ok := s.(*syntax.Try); ok {
			syntax.Walk(try, func(n syntax.Node) {
				_, returns := n.(*syntax.Return)
				if a, ok := n.(*syntax.Attribute); ok && a.Attr == "__init__" || returns && len(try.Finalbody) > 0 {
					panic(l.unit.refusal(n, "unsupported-init", "move it out of the try statement", "in an __init__, this is not modelled inside `try`"))
				}
			})
		}
	})
}

// constructed returns what an __init__ yields here: the record, or the attributes that it has set so far.
func (l *lowerer) constructed() *ir.Node {
	in := l.inst
	if l.env == nil {
		return unreachable()
	}
	self, ok := l.self().static.(*building)
	if !ok {
		return l.read(l.target(in.fn.params[0].name))
	}
	given := func(name string) *ir.Node {
		if x := self.locals[name]; x != nil && l.binding(l.env, x).view != ir.Unbound && !resetsAttribute(in.class.exception, name) {
			return l.attributeSoFar(x)
		}
		return nil
	}
	if !in.partial {
		return l.assemble(in.class, in.f.Result.Type, given)
	}
	decl := ir.Decl{Module: in.f.Module, Name: in.fn.name, Flavor: ir.Internal}
	var values []*ir.Node
	for _, name := range self.names {
		if value := given(name); value != nil {
			decl.Names, values = append(decl.Names, name), append(values, value)
		}
	}
	t := ir.RecordOf(decl, typesOf(values)...)
	if old := in.f.Result.Type; old != ir.Never && slices.Equal(old.Decl.Names, decl.Names) {
		for i := range values {
			t = withArg(t, i, join(t.Args[i], old.Args[i]))
			values[i] = as(values[i], t.Args[i])
		}
	} else if l.returns > 0 {
		panic(l.refusal("unsupported-init", "assign every attribute on every path", "the paths through this __init__ set different attributes"))
	}
	in.f.Result.Type = t
	return ir.New(ir.MakeProduct, t, values...)
}

// initialiseBase lowers super().__init__(...), in which base is where the search starts.
func (l *lowerer) initialiseBase(base *class, call *syntax.Call) *ir.Node {
	self, ok := l.self().static.(*building)
	if !ok || !l.inst.fn.isInit() {
		panic(l.refusal("unsupported-init", "call it at the start of __init__", "the base's __init__ is called after self has been used"))
	}
	attributes := l.initialiseAs(base, self.class, call)
	if attributes.Type.Kind != ir.KRecord {
		return attributes
	}
	return l.with1(attributes, func(attributes *ir.Node) *ir.Node {
		var stmts []*ir.Node
		for i, name := range attributes.Type.Decl.Names {
			if self.locals[name] == nil {
				panic(l.refusal("unsupported-init", "", "the base's attribute `%s` is not known here", name))
			}
			stmts = append(stmts, l.initialise(self.locals[name], call.Span, name, field(attributes, i)))
		}
		return l.sequence(stmts)
	})
}

// initialiseAs runs the __init__ that base has or inherits, for a new object of class c, and returns the attributes that it sets.
func (l *lowerer) initialiseAs(base, c *class, call *syntax.Call) *ir.Node {
	var g *global
	if base != nil {
		g = l.inherited(base, "__init__")
	}
	switch {
	case g == nil && c.exception != nil:
		return l.exceptionArguments(c.exception, call)
	case g == nil:
		l.arguments(call)
		return ir.NewNone()
	}
	n := l.invoke(l.methodOf(g), request{class: c, partial: true}, nil, call)
	if n.Any(func(m *ir.Node) bool {
		return l.s.instances[m.Func] != nil && l.s.instances[m.Func].partial && l.s.instances[m.Func].cut
	}) {
		panic(l.refusal("unsupported-init", "let it only assign attributes", "`%s.__init__` uses self before the object is complete", g.owner.name))
	}
	return n
}

func (c *class) hasInvariant() bool {
	return slices.ContainsFunc(c.lineage(), func(k *class) bool { return len(k.def.Clauses) > 0 })
}

// checkInheritedMethods refuses a class that adds an invariant which the methods that it inherits are not proved to keep.
func (l *lowerer) checkInheritedMethods(c *class) {
	if len(c.def.Clauses) == 0 {
		return
	}
	for _, k := range c.base.lineage() {
		for _, name := range slices.Sorted(maps.Keys(k.members)) {
			if g, _ := c.find(name); g == k.members[name] && isPublic(name) && name != "__post_init__" && needsInstance(g) {
				panic(l.refusal("unsupported-base", "override the method, or move the invariant to the base", "`%s` inherits `%s.%s`, which need not keep the invariant that it adds", c.name, k.name, name))
			}
		}
	}
}

func isPublic(name string) bool {
	return name[0] != '_' || len(name) > 4 && name[1] == '_' && name[len(name)-2:] == "__"
}

// keepsInvariant reports whether fn is a public method, or the __init__, of a class with an invariant.
func (fn *function) keepsInvariant() bool {
	if fn.class == nil || fn.kind != method && fn.kind != property || !isPublic(fn.def.Name) {
		return false
	}
	return fn.class.hasInvariant()
}

// knownByBody reports whether a caller learns more from fn's body than from the class invariant, its only promise.
func (fn *function) knownByBody() bool {
	def, u := fn.contract()
	promises := slices.ContainsFunc(def.Clauses, func(c *syntax.Clause) bool { return c.Kind == syntax.Ensures || c.Kind == syntax.GhostEnsures })
	return fn.keepsInvariant() && !promises && u.origin != ir.Assumed && len(loopsOf(fn.def)) == 0
}

// underInvariant reports whether a method may be subject to a class invariant.
func (s *Session) underInvariant(u *unit, def *syntax.FunctionDef, in []*syntax.ClassDef) bool {
	inner := in[len(in)-1]
	if !isPublic(def.Name) || !needsInstance(&global{Binding: &closure.Binding{Stmt: def}}) {
		return false
	}
	return len(inner.Clauses) > 0 || slices.ContainsFunc(s.derivedClasses(u.module), func(c *class) bool {
		return c.def == inner && c.hasInvariant()
	})
}

// keepInvariant adds the class invariants to a method's contract: it may assume them, and must restore them.
func (l *lowerer) keepInvariant() {
	in := l.inst
	fn, f := in.fn, in.f
	if !fn.keepsInvariant() {
		return
	}
	self, establishes := f.Result, fn.isInit() || fn.def.Name == "__post_init__"
	if !fn.isInit() {
		p := f.Params[0]
		if def, _ := fn.contract(); len(def.Clauses) == 0 {
			p.Mutates = p.Writes
		}
		self = p.Var
	}
	if !establishes {
		f.Requires = append(l.invariantsOf(fn.class, self.Load()), f.Requires...)
	}
	// Another argument that changes may be self, or a part of it.
	if (establishes || slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return p.Mutates })) && !in.byBody {
		f.Ensures = append(f.Ensures, l.invariantsOf(fn.class, self.Load())...)
	}
}

// invariantsOf lowers the class invariants of c for the object self.
func (l *lowerer) invariantsOf(c *class, self *ir.Node) (clauses []*ir.Clause) {
	outer, outerClass := l.frame, l.class
	defer func() { l.frame, l.class = outer, outerClass }()
	for _, k := range slices.Backward(c.lineage()) {
		l.unit, l.class, l.scope = k.unit, k, k.scope
		l.within(map[string]*binding{"self": standIn(self)}, func() *ir.Node {
			for _, clause := range k.def.Clauses {
				clauses = append(clauses, l.condition(clause, clauseContext{entry: true}))
			}
			return nil
		})
	}
	return clauses
}
