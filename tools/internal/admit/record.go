package admit

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// attribute is a field of a class's records.
type attribute struct {
	name  string
	owner *class
	at    syntax.Node
	typ   *ir.Type
	shape *shape // nil if the type was inferred

	unmodelled *diag.Diagnostic // why it may hold an unseen object
	shadows    bool             // it cannot even be read or assigned
	absent     *diag.Diagnostic // why an instance may lack it
	givenNone  bool             // a method assigns it None, or a parameter whose default is None

	// These are of a dataclass or NamedTuple, but that any class may give an initial value.
	initial     *ir.Node
	factory     syntax.Expr
	keywordOnly bool
	hidden      map[string]bool // which of init, compare and repr leave it out
}

// inClass returns a lowerer for the body of c, whose needs are those of the class of.
func (s *Session) inClass(c, of *class) *lowerer {
	l := s.lowerer(c.unit, c.def, &of.global.needs)
	l.class, l.scope = c, c.scope
	return l
}

// recordType returns the type of the instances of exactly c.
func (l *lowerer) recordType(c *class) *ir.Type {
	l.needs.need(c.global)
	if n := len(l.s.layouts); n > 0 {
		add(&l.s.layouts[n-1].mentions, c)
	}
	if c.typ == nil && c.fault == nil && !c.busy {
		top := l.s.inClass(c, c)
		c.busy, l.s.layouts = true, append(l.s.layouts, c)
		c.fault = top.guard(func() { c.typ = top.layOut(c) })
		l.s.layouts = l.s.layouts[:len(l.s.layouts)-1]
		if c.busy = false; c.fault == nil {
			l.s.classes[c.typ] = c
		}
	}
	// Every attribute on a cycle of classes is refused, whichever class is asked for first.
	if len(l.s.layouts) > 0 && c.reachesBusy(map[*class]bool{}) {
		panic(l.refusal("unsupported-recursive-type", "refer to other objects by an index or key", "`%s` contains itself", c.name))
	}
	if c.fault != nil {
		panic(l.because(c.fault, "the class `"+c.name+"`"))
	}
	return c.typ
}

func (c *class) reachesBusy(seen map[*class]bool) bool {
	if seen[c] {
		return false
	}
	seen[c] = true
	return c.busy || slices.ContainsFunc(c.mentions, func(k *class) bool { return k.reachesBusy(seen) })
}

func (l *lowerer) layOut(c *class) *ir.Type {
	if c.foreign != nil {
		panic(c.foreign)
	}
	decl := ir.Decl{Module: c.unit.module.Name, Name: c.name}
	switch c.kind {
	case enumClass:
		decl.Names = l.enumMembers(c)
		return ir.EnumOf(decl)
	case tupleClass:
		decl.Flavor = ir.NamedTuple
		l.declaredFields(c)
	case dataClass:
		if decl.Flavor = ir.Dataclass; slices.ContainsFunc(c.lineage(), func(k *class) bool { return k.options["frozen"] }) {
			decl.Flavor = ir.FrozenDataclass
		}
		if _, generator := c.find("__init__"); generator != c.nearestDataclass() {
			panic(l.refusal("unsupported-dataclass", "let @dataclass write __init__, or make it an ordinary class", "the __init__ of the dataclass `%s` is not written for its fields", c.name))
		}
		l.declaredFields(c)
	default:
		decl.Flavor = ir.Object
		l.assignedFields(c)
	}
	if c.unit.origin == ir.Prelude {
		decl.Flavor = ir.Internal
	}
	l.markAbsent(c)
	var types []*ir.Type
	for _, a := range c.attributes {
		if parts(a.typ) > maxAttributeParts {
			l.span = spanOf(a.at)
			a.typ, a.unmodelled = ir.UnionOf(Unseen(), ir.None), l.tooLarge(a.name)
		}
		decl.Names, types = append(decl.Names, a.name), append(types, a.typ)
	}
	return ir.RecordOf(decl, types...)
}

func isClassVar(s *syntax.AnnAssign) bool {
	head, _, _ := strings.Cut(strings.Trim(syntax.Unparse(s.Annotation), `'"`), "[")
	return head == "ClassVar" || strings.HasSuffix(head, ".ClassVar")
}

// nearestDataclass returns the first of c and its bases that has the decorator itself.
func (c *class) nearestDataclass() *class {
	for c != nil && c.options == nil {
		c = c.base
	}
	return c
}

// annotationHead returns the annotation e without its quotes and type arguments.
func annotationHead(e syntax.Expr) syntax.Expr {
	if text, ok := closure.String(e); ok {
		if inner, err := syntax.ParseExpr(strings.TrimSpace(text)); err == nil {
			e = respan(inner, spanOf(e))
		}
	}
	if applied, ok := e.(*syntax.Subscript); ok {
		return applied.Value
	}
	return e
}

// fieldMarker returns the library name that heads the annotation e, through quotes and aliases, or "".
func (l *lowerer) fieldMarker(e syntax.Expr, depth int) (name string) {
	e = annotationHead(e)
	outer := l.frame
	_ = catch(func() { // what does not resolve is no marker
		switch meaning := l.static(e).(type) {
		case library:
			name = string(meaning)
		case *constant:
			if value := meaning.soleValue(); value != nil && depth < maxAliasDepth {
				name = l.s.lowerer(meaning.unit, value, l.needs).fieldMarker(value, depth+1)
			}
		}
	})
	l.frame = outer
	return name
}

// declaredFields reads the annotated fields of a dataclass or NamedTuple.
func (l *lowerer) declaredFields(c *class) {
	var classVars []string
	for _, k := range slices.Backward(c.lineage()) {
		if k.options == nil && k.kind != tupleClass {
			continue
		}
		in, keywordOnly := l.s.inClass(k, c), k.options["kw_only"]
		closure.Statements(k.def.Body, func(stmt syntax.Stmt) {
			s, ok := stmt.(*syntax.AnnAssign)
			if !ok || !s.Simple {
				return
			}
			if in.span = s.Span; !slices.Contains(k.def.Body, stmt) {
				panic(in.refusal("unsupported-dataclass", "declare it unconditionally", "this field is declared only on some paths"))
			}
			probe := l.s.lowerer(k.unit, s, &needs{})
			probe.class, probe.scope = k, k.scope
			_, quoted := closure.String(s.Annotation) // postponed annotations would quote it twice, which makes it a field
			switch marker := probe.fieldMarker(s.Annotation, 0); {
			case isClassVar(s) != (marker == "typing.ClassVar"), isClassVar(s) && quoted:
				panic(in.refusal("unsupported-dataclass", "import ClassVar from typing at run time, and write it under that name, without quotes", "whether this is a field depends on how `ClassVar` is found"))
			case isClassVar(s) && slices.ContainsFunc(c.attributes, func(a *attribute) bool { return a.name == k.mangle(closure.Dotted(s.Target)) }):
				panic(in.refusal("unsupported-dataclass", "rename one of them", "this class variable replaces a field"))
			case isClassVar(s) && k.kind == tupleClass:
				panic(in.refusal("unsupported-dataclass", "remove the annotation", "a NamedTuple takes a ClassVar for a field"))
			case isClassVar(s):
				classVars = append(classVars, k.mangle(closure.Dotted(s.Target)))
				return
			case slices.Contains(classVars, k.mangle(closure.Dotted(s.Target))):
				panic(in.refusal("unsupported-dataclass", "rename one of them", "this field takes the place of a class variable"))
			case marker == "dataclasses.KW_ONLY" && in.external(s.Annotation) == marker:
				keywordOnly = true
				return
			case marker == "dataclasses.InitVar" || marker == "dataclasses.KW_ONLY" || strings.Contains(syntax.Unparse(s.Annotation), "InitVar"):
				panic(in.refusal("unsupported-dataclass", "use a class method, or field(kw_only=True)", "the pseudo-field `%s` is not modelled", syntax.Unparse(s.Annotation)))
			}
			a := in.declaredField(c, s, keywordOnly)
			if i := slices.IndexFunc(c.attributes, func(b *attribute) bool { return b.name == a.name }); i >= 0 {
				c.attributes[i] = a
			} else {
				c.attributes = append(c.attributes, a)
			}
		})
	}
}

func (l *lowerer) declaredField(c *class, s *syntax.AnnAssign, keywordOnly bool) *attribute {
	a := &attribute{name: l.mangle(closure.Dotted(s.Target)), owner: l.class, at: s, keywordOnly: keywordOnly, hidden: map[string]bool{}}
	if g, _ := c.find(a.name); g != nil && (g.Stmt != syntax.Stmt(s) || g.Unstable != "") {
		if _, redeclared := g.Stmt.(*syntax.AnnAssign); !redeclared || g.Unstable != "" || !g.owner.extends(l.class) {
			panic(l.refusal("unsupported-dataclass", "rename one of them", "`%s` is both a field and another member of `%s`", a.name, c.name))
		}
	}
	l.annotate(a, l.shape(s.Annotation))
	initial := s.Value
	if call, ok := initial.(*syntax.Call); ok && l.external(call.Func) == "dataclasses.field" && c.kind == dataClass {
		initial = nil
		for _, k := range call.Keywords {
			switch k.Arg {
			case "default":
				initial = k.Value
			case "default_factory":
				a.factory = k.Value
				_, _ = l.attempt(func() *ir.Node { return l.apply(k.Value) }) // replay needs what it calls
			case "kw_only":
				a.keywordOnly = l.flag(k)
			case "metadata":
				l.expr(k.Value)
			default:
				a.hidden[k.Arg] = !l.flag(k)
			}
		}
	}
	if g, _ := c.find(a.name); a.hidden["init"] && g != nil && g.owner.options == nil {
		panic(l.refusal("unsupported-dataclass", "make `"+g.owner.name+"` a dataclass too", "`%s` replaces a field that __init__ does not assign", g.owner.name))
	}
	for _, k := range l.class.base.lineage() { // with no default, the class holds nothing that hides the base's member
		if g := k.members[a.name]; initial == nil && g != nil && (k.options == nil || closure.AssignedValue(g.Stmt) == nil) {
			panic(l.refusal("unsupported-dataclass", "rename one of them", "`%s` is both a field and a member of `%s`", a.name, k.name))
		}
	}
	if initial != nil {
		if a.initial = l.evaluate(l.expr(initial), c.def); holdsMutable(a.initial.Type) || l.isDescriptor(a.initial.Type) {
			panic(l.refusal("mutated-constant", "use field(default_factory=...)", "the default of `%s` is one object for all instances", a.name))
		}
		if !a.initial.Type.Widens(a.typ) {
			a.typ = ir.UnionOf(a.typ, a.initial.Type)
		}
	}
	return a
}

func (l *lowerer) annotate(a *attribute, sh *shape) {
	bound := bindings{}
	l.sample(sh, bound)
	a.shape, a.typ = sh, l.held(sh, bound)
	a.unmodelled = sh.unmodelled()
}

// initialisers returns the __init__ methods that run when c is called, as far as syntax shows.
func (c *class) initialisers() (inits []*global) {
	for k := c; k != nil; {
		g, _ := k.find("__init__")
		if g == nil {
			break
		}
		def, ok := g.Stmt.(*syntax.FunctionDef)
		if !ok || len(def.Args.All()) == 0 {
			break
		}
		inits, k = append(inits, g), nil
		syntax.Walk(def, func(n syntax.Node) {
			if a, ok := n.(*syntax.Attribute); ok && a.Attr == "__init__" {
				k = g.owner.base
			}
		})
	}
	return inits
}

// selfStore is an assignment of an attribute of self.
type selfStore struct {
	name  string
	owner *class
	in    *syntax.FunctionDef
	stmt  syntax.Stmt
	value syntax.Expr // what is assigned, or nil if no one expression is
}

// selfStores returns the assignments of attributes of self in the method def of c.
func (c *class) selfStores(def *syntax.FunctionDef) (stores []selfStore) {
	params := def.Args.All()
	closure.Statements(def.Body, func(s syntax.Stmt) {
		var targets []syntax.Expr
		switch s := s.(type) {
		case *syntax.Assign:
			targets = s.Targets
		case *syntax.AnnAssign:
			targets = []syntax.Expr{s.Target}
		case *syntax.AugAssign:
			targets = []syntax.Expr{s.Target}
		case *syntax.For:
			targets = []syntax.Expr{s.Target}
		}
		for _, t := range targets {
			syntax.Walk(t, func(n syntax.Node) {
				if a, ok := n.(*syntax.Attribute); ok && a.Ctx == syntax.Store && len(params) > 0 && closure.Dotted(a.Value) == params[0].Arg {
					stores = append(stores, selfStore{c.mangle(a.Attr), c, def, s, assignedTo(a, t, closure.AssignedValue(s))})
				}
			})
		}
	})
	return stores
}

// assignedTo returns the part of value, which may be nil, that `target = value` gives to a; or nil.
func assignedTo(a *syntax.Attribute, target, value syntax.Expr) syntax.Expr {
	if target == syntax.Expr(a) {
		return value
	}
	targets, _ := displayed(target)
	if values, plain := displayed(value); plain && !hasStarred(targets) && len(values) == len(targets) {
		for i, t := range targets {
			if part := assignedTo(a, t, values[i]); part != nil {
				return part
			}
		}
	}
	return nil
}

// assignedFields finds the attributes of an ordinary class: those that __init__
// assigns, and those that start as a class attribute. One whose type is not
// modelled holds an unseen object, so that only the methods that use it are refused.
func (l *lowerer) assignedFields(c *class) {
	var inInit, anywhere []selfStore
	for _, g := range slices.Backward(c.initialisers()) {
		inInit = append(inInit, g.owner.selfStores(g.Stmt.(*syntax.FunctionDef))...)
	}
	for _, k := range c.lineage() {
		for _, s := range k.def.Body {
			if def, ok := s.(*syntax.FunctionDef); ok {
				anywhere = append(anywhere, k.selfStores(def)...)
			}
		}
	}
	seen := map[string]bool{}
	for i, store := range slices.Concat(inInit, anywhere) {
		g, _ := c.find(store.name)
		if seen[store.name] || g == nil && i >= len(inInit) || g != nil && closure.AssignedValue(g.Stmt) == nil {
			continue
		}
		seen[store.name] = true
		named := func(stores []selfStore) []selfStore {
			return slices.DeleteFunc(slices.Clone(stores), func(s selfStore) bool { return s.name != store.name })
		}
		a := &attribute{name: store.name, owner: store.owner, at: store.stmt}
		in := l.s.inClass(store.owner, c)
		in.span = spanOf(store.stmt)
		if why := catch(func() { in.typeAttribute(c, a, named(inInit), named(anywhere)) }); why != nil {
			// A class attribute that is not modelled may be a descriptor.
			a.typ, a.unmodelled, a.shadows, a.initial = ir.UnionOf(Unseen(), ir.None), why, g != nil, nil
		}
		c.attributes = append(c.attributes, a)
	}
}

// typeAttribute takes the type of an attribute from its annotation, or else from what __init__ assigns to it.
func (l *lowerer) typeAttribute(c *class, a *attribute, inInit, anywhere []selfStore) {
	if g := l.inherited(c, a.name); g != nil {
		if a.initial = l.entityValue(l.classGlobal(g), a.name); holdsMutable(a.initial.Type) || isObject(a.initial.Type) && a.initial.Type.Kind != ir.KEnum {
			panic(l.refusal("mutated-constant", "assign it in __init__ only", "`%s` starts as one object for all instances", a.name))
		}
	}
	var annotated *shape
	for _, k := range c.lineage() {
		stmts := slices.Clone(k.def.Body)
		for _, store := range anywhere {
			if store.owner == k {
				stmts = append(stmts, store.stmt)
			}
		}
		for i, stmt := range stmts {
			if s, ok := stmt.(*syntax.AnnAssign); ok && annotated == nil && (i >= len(k.def.Body) || k.mangle(closure.Dotted(s.Target)) == a.name) {
				if sh := l.s.inClass(k, c).shape(s.Annotation); sh.form != unknownForm || sh.name != "Any" {
					annotated = sh
				}
			}
		}
	}
	switch p := l.copiedParameter(inInit); {
	case annotated != nil:
		l.annotate(a, annotated)
	case p != nil:
		if l.annotate(a, p.shape); p.value != nil && !p.value.Type.Widens(a.typ) {
			a.typ = ir.UnionOf(a.typ, p.value.Type)
		}
		a.givenNone = p.value != nil && p.value.Type == ir.None
	case len(inInit) > 0:
		a.typ = l.inferAttribute(c, a.name, inInit)
	default:
		a.typ = ir.Never
	}
	if a.initial != nil && !a.initial.Type.Widens(a.typ) {
		a.typ = join(a.typ, a.initial.Type)
	}

	if a.shape == nil && (incomplete(a.typ) || a.typ == ir.None && len(anywhere) > len(inInit)) {
		panic(l.refusal("missing-annotation", "annotate it, as in `self.items: list[int] = []`", "the type of the attribute `%s` does not follow from its first value", a.name))
	}
	for _, store := range anywhere { // with no annotation to forbid it, a method may reset it, as to None
		switch t := literalType([]selfStore{store}); {
		case annotated != nil:
		case t != nil:
			a.typ, a.givenNone = join(a.typ, t), a.givenNone || t == ir.None
		case store.showsNone():
			a.typ, a.givenNone = join(a.typ, ir.None), true
		case ir.Int.Widens(a.typ) && store.showsFloat():
			a.typ = join(a.typ, ir.Float)
		}
	}
}

// parameter returns the parameter of the method that e names, if it is never rebound; or nil.
func (s selfStore) parameter(e syntax.Expr) *syntax.Arg {
	for _, p := range s.in.Args.All() {
		if p.Arg == closure.Dotted(e) && closure.Locals(s.in)[p.Arg] == 1 {
			return p
		}
	}
	return nil
}

// showsNone reports whether the store copies an optional parameter that the method never tests.
func (s selfStore) showsNone() bool {
	p := s.parameter(s.value)
	if p == nil || p.Annotation == nil {
		return false
	}
	uses := 0
	syntax.Walk(s.in, func(n syntax.Node) {
		if name, ok := n.(*syntax.Name); ok && name.ID == p.Arg {
			uses++
		}
	})
	text := strings.Trim(syntax.Unparse(p.Annotation), `'"`)
	return uses == 1 && (strings.HasSuffix(text, "| None") || strings.HasPrefix(text, "None |") ||
		strings.HasPrefix(strings.TrimPrefix(text, "typing."), "Optional["))
}

// showsFloat reports whether the text of the store shows that it may make a number a float, as `self.total /= 2` does.
func (s selfStore) showsFloat() bool {
	var shows func(e syntax.Expr) bool
	shows = func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Constant:
			_, ok := e.Value.(float64)
			return ok
		case *syntax.Name:
			p := s.parameter(e)
			return p != nil && closure.Dotted(p.Annotation) == "float"
		case *syntax.Call:
			return closure.Dotted(e.Func) == "float"
		case *syntax.UnaryOp:
			return e.Op != syntax.Not && shows(e.Operand)
		case *syntax.BinOp:
			return e.Op == syntax.Div || shows(e.Left) || shows(e.Right)
		case *syntax.IfExp:
			return shows(e.Body) || shows(e.Orelse)
		}
		return false
	}
	if update, ok := s.stmt.(*syntax.AugAssign); ok {
		return update.Op == syntax.Div || shows(update.Value)
	}
	return shows(s.value)
}

// copiedParameter returns p if the one store is `self.x = p`.
func (l *lowerer) copiedParameter(stores []selfStore) *parameter {
	if len(stores) != 1 {
		return nil
	}
	name := closure.Dotted(stores[0].value)
	i := slices.IndexFunc(stores[0].in.Args.All(), func(a *syntax.Arg) bool { return a.Arg == name })
	if i < 1 || closure.Locals(stores[0].in)[name] != 1 {
		return nil
	}
	return l.s.signature(l.classGlobal(stores[0].owner.members["__init__"]).(*function))[i]
}

// inferAttribute returns the type that __init__ gives an attribute.
func (l *lowerer) inferAttribute(c *class, name string, stores []selfStore) *ir.Type {
	if t := literalType(stores); t != nil {
		return t
	}
	fn := l.classGlobal(c.initialisers()[0]).(*function)
	r := l.s.declaredRequest(fn)
	r.class, r.partial = c, true
	in := l.s.instantiate(fn, r)
	if in.busy || in.fault != nil {
		panic(cmp.Or(in.fault, l.refusal("unsupported-recursive-type", "annotate the attribute", "the type of `%s` depends on itself", name)))
	}
	i := slices.Index(in.f.Result.Type.Decl.Names, name)
	if i < 0 {
		panic(l.refusal("missing-annotation", "annotate it, or assign it before self is used", "the type of the attribute `%s` is not known", name))
	}
	return in.f.Result.Type.Args[i]
}

// literalType returns the type of what the stores assign, if each assigns a literal.
func literalType(stores []selfStore) *ir.Type {
	t := ir.Never
	for _, store := range stores {
		c, ok := store.value.(*syntax.Constant)
		if !ok || scalar(c.Value) == nil {
			return nil
		}
		t = join(t, scalar(c.Value).Type)
	}
	return t
}

// enumMembers evaluates the members of an enumeration, and returns the names of those that are no aliases.
func (l *lowerer) enumMembers(c *class) (names []string) {
	c.ordinals = map[string]int{}
	for _, s := range c.def.Body {
		l.span = spanOf(s)
		closure.Stores(s, func(name string, _ syntax.Node) {
			g := c.members[c.mangle(name)]
			if def, ok := s.(*syntax.FunctionDef); ok {
				l.checkNoMember(def)
				return
			} else if g == nil || strings.HasPrefix(name, "__") {
				return
			}
			if g.Unstable != "" || g.soleValue() == nil || name[0] == '_' && strings.HasSuffix(name, "_") || strings.HasPrefix(name, "_"+c.def.Name+"__") {
				panic(l.refusal("unsupported-enum", "give each member one plain assignment", "`%s` is not modelled as a member", name))
			}
			value := l.enumValue(c, name, g.soleValue())
			if l.isDescriptor(value.Type) {
				panic(l.refusal("unsupported-enum", "give the members int or str values", "`%s` is a descriptor, and so no member", name))
			}
			if c.mixin != nil && value.Type != c.mixin {
				panic(l.refusal("unsupported-enum", "write a value of that type", "the value of `%s` is converted to %s", name, c.mixin))
			}
			i := slices.IndexFunc(c.values, func(v *ir.Node) bool { return v.Type == value.Type && ir.Identical(v.Value, value.Value) })
			if i < 0 {
				i, names, c.values = len(names), append(names, name), append(c.values, value)
			}
			c.ordinals[name], g.meaning = i, known{value}
			l.needs.need(g)
		})
	}
	if t := join(typesOf(c.values)...); len(names) == 0 || !l.plainKey(t) || !l.plain(t) {
		panic(l.refusal("unsupported-enum", "give the members int or str values", "the members of `%s` are not modelled", c.name))
	}
	return names
}

// checkNoMember refuses a def in an enumeration whose decorator may turn it into a member.
func (l *lowerer) checkNoMember(def *syntax.FunctionDef) {
	for _, d := range def.DecoratorList {
		head := d
		if call, ok := d.(*syntax.Call); ok {
			head = call.Func
		}
		probe := l.s.lowerer(l.unit, d, &needs{})
		if name, _ := probe.staticIfAny(head).(library); name == "enum.member" || name == "" && !closure.IsAccessor(def, d) {
			panic(l.refusal("unsupported-enum", "use only the standard decorators", "`@%s` may make `%s` a member", syntax.Unparse(head), def.Name))
		}
	}
}

func (l *lowerer) enumValue(c *class, name string, e syntax.Expr) *ir.Node {
	if l.callOf(e, "enum.auto") == nil {
		return l.evaluate(l.expr(e), c.def)
	}
	l.arguments(e.(*syntax.Call))
	if l.external(c.def.Bases[0]) == "enum.StrEnum" {
		return l.evaluate(l.needModel("str.lower", strConst(name)), c.def)
	}
	last := ir.NewInt(0)
	for i, v := range c.values { // the versions of Python agree only while the values ascend
		if v.Type != ir.Int || i > 0 && v.Value.(*big.Int).Cmp(last.Value.(*big.Int)) < 0 || len(c.values) != len(c.ordinals) {
			panic(l.refusal("unsupported-enum", "write the value", "auto() follows values that are not ascending ints"))
		}
		last = v
	}
	return intArithmetic(syntax.Add, last, ir.NewInt(1))
}

// comparedFields reports whether == on the record type t compares its fields as a tuple, and whether < does.
func (l *lowerer) comparedFields(t *ir.Type) (eq, order bool) {
	c := l.s.classes[t]
	if c == nil || c.kind != tupleClass && c.kind != dataClass {
		return l.isAny(t), false
	}
	generated := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			l.inherited(c, name)
			g, by := c.find(name)
			return g != nil || c.kind == dataClass && (by == nil || by != c.nearestDataclass())
		})
	}
	all := !slices.ContainsFunc(c.attributes, func(a *attribute) bool { return a.hidden["compare"] || isUnseen(a.typ) || a.absent != nil })
	eq = all && generated("__eq__", "__hash__")
	return eq, eq && generated("__lt__", "__le__", "__gt__", "__ge__")
}

// defaultRepr reports whether repr, str and format of the record or enumeration t are those that Python generates, over all fields.
func (l *lowerer) defaultRepr(t *ir.Type) bool {
	c := l.s.classes[t]
	if c == nil || c.kind == plainClass || c.mixin != nil || c.members["__qualname__"] != nil || l.hasDunder(t, "__repr__") || l.hasDunder(t, "__str__") || l.hasDunder(t, "__format__") {
		return false
	}
	return c.kind != dataClass || c.generates("__repr__") && !slices.ContainsFunc(c.attributes, func(a *attribute) bool { return a.hidden["repr"] || a.absent != nil })
}
