package admit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// class is a class statement. An instance of exactly this class is a record, and
// the class as an annotation is the union of the subclasses that are known.
type class struct {
	unit    *unit
	def     *syntax.ClassDef
	name    string // qualified
	global  *global
	scope   *scope // its type parameters
	base    *class
	members map[string]*global
	setters map[string]*global

	kind      classKind
	options   map[string]bool  // of @dataclass, if it has that decorator itself
	abstract  bool             // its metaclass is ABCMeta
	foreign   *diag.Diagnostic // why its instances and what it inherits are not modelled
	protocol  bool
	borrowed  []string // see mixinMethods
	mixin     *ir.Type // of an enumeration whose members are also ints or strs
	exception *ir.Class

	typ        *ir.Type // lazily, as are the rest
	fault      *diag.Diagnostic
	busy       bool
	attributes []*attribute
	mentions   []*class   // the classes that its attributes name
	values     []*ir.Node // of an enumeration's members
	ordinals   map[string]int
}

type classKind uint8

const (
	plainClass classKind = iota
	dataClass
	tupleClass
	enumClass
	exceptionClass
)

func (c *class) mangle(name string) string {
	if owner := strings.TrimLeft(c.def.Name, "_"); owner != "" && strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") {
		return "_" + owner + name
	}
	return name
}

// lineage returns c and its bases, nearest first.
func (c *class) lineage() (classes []*class) {
	for ; c != nil; c = c.base {
		classes = append(classes, c)
	}
	return classes
}

func (c *class) extends(base *class) bool { return slices.Contains(c.lineage(), base) }

func (l *lowerer) defineClass(g *global, def *syntax.ClassDef) entity {
	c := &class{unit: l.unit, def: def, name: def.Name, global: g, members: map[string]*global{}, setters: map[string]*global{}}
	if g.owner != nil {
		c.name = g.owner.name + "." + def.Name
	}
	l.declare(typeParams(l.unit, def.TypeParams))
	c.scope = l.scope
	for name, b := range closure.NewScope(def.Body).Names {
		c.members[c.mangle(name)] = &global{Binding: b, unit: l.unit, owner: c}
	}
	for _, s := range def.Body {
		if m, ok := s.(*syntax.FunctionDef); ok && len(m.DecoratorList) > 0 && closure.Dotted(m.DecoratorList[0]) == m.Name+".setter" {
			if delete(c.setters, c.mangle(m.Name)); len(m.DecoratorList) == 1 {
				c.setters[c.mangle(m.Name)] = &global{Binding: &closure.Binding{Name: m.Name, Stmt: m}, unit: l.unit, owner: c}
			}
		}
	}
	l.inherit(c)
	c.borrow(c.borrowed...)
	for _, d := range def.DecoratorList {
		l.decorateClass(c, d)
	}
	l.span = def.Span
	hooks := "__getattr__ __getattribute__ __setattr__ __delattr__ __class__"
	if c.kind == enumClass {
		hooks += " __new__ __init__ __eq__ __ne__ __hash__ _missing_ _ignore_ _generate_next_value_ name value"
	}
	if c.kind == tupleClass {
		// Much that reads a tuple would not call these, or would call the tuple's own in their place.
		hooks += " __iter__ __len__ __getitem__ __reversed__ __contains__ __lt__ __le__ __gt__ __ge__ __radd__ __rmul__ __iadd__ __imul__"
	}
	for _, name := range strings.Fields(hooks) {
		if hook := c.members[name]; hook != nil {
			panic(l.unit.refusal(hook.Stmt, "unsupported-class-hook", "remove it, or move the logic to functions", "`%s` defines `%s`, which changes what its objects are", c.name, name))
		}
	}
	l.checkNamespace(c)
	l.checkInheritedMethods(c)
	l.checkImportOrder(def)
	return c
}

// checkNamespace refuses a class whose body can bind names without spelling them.
func (l *lowerer) checkNamespace(c *class) {
	for _, s := range c.def.Body {
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Lambda:
				return false
			}
			call, ok := n.(*syntax.Call)
			if name, isName := n.(*syntax.Name); isName && name.ID == "__annotations__" ||
				ok && (closure.Dotted(call.Func) == "exec" || len(call.Args) == 0 && oneOf("locals vars", closure.Dotted(call.Func))) {
				panic(l.unit.refusal(n, "rebound-name", "assign each member by name", "this may bind any member of `%s`", c.name))
			}
			return true
		})
	}
}

func (l *lowerer) inherit(c *class) {
	for _, k := range c.def.Keywords {
		if l.span = k.Span; k.Arg != "metaclass" || l.external(k.Value) != "abc.ABCMeta" {
			panic(l.refusal("unsupported-metaclass", "use an ordinary class", "`%s` changes how `%s` is made", syntax.Unparse(k), c.name))
		}
		c.abstract = true
	}
	var parents []*ir.Class
	bases := 0
	for _, e := range c.def.Bases {
		l.span = spanOf(e)
		if generic, ok := e.(*syntax.Subscript); ok {
			e = generic.Value
		}
		meaning := l.static(e)
		name, _ := meaning.(library)
		base, _ := meaning.(*class)
		switch {
		case name == "object" || name == "typing.Generic":
		case name == "abc.ABC":
			c.abstract = true
		case name == "typing.NamedTuple":
			c.kind, bases = tupleClass, bases+1
		case name == "enum.Enum" || name == "enum.IntEnum" || name == "enum.StrEnum":
			c.kind, bases = enumClass, bases+1
			c.mixin = cmp.Or(c.mixin, map[library]*ir.Type{"enum.IntEnum": ir.Int, "enum.StrEnum": ir.Str}[name])
		case (name == "int" || name == "str") && len(c.def.Bases) == 2 && l.external(c.def.Bases[1]) == "enum.Enum":
			c.mixin = map[library]*ir.Type{"int": ir.Int, "str": ir.Str}[name]
		case base != nil && base.members["__init_subclass__"] != nil:
			panic(l.refusal("unsupported-class-hook", "remove it", "`%s` has `__init_subclass__`, which may change `%s`", base.name, c.name))
		case name == "typing.Protocol":
			c.abstract, c.protocol = true, true
		case mixinMethods(string(name)) != "":
			c.abstract, c.borrowed = true, append(c.borrowed, strings.Fields(mixinMethods(string(name)))...)
		case base != nil && base.kind != enumClass && base.kind != tupleClass:
			if bases++; base.exception != nil {
				parents = append(parents, base.exception)
			}
			c.base, c.kind, c.abstract = base, base.kind, c.abstract || base.abstract
			c.foreign = cmp.Or(c.foreign, base.foreign)
		case builtinException(string(name)) != nil:
			parents = append(parents, builtinException(string(name)))
		default:
			c.foreign = l.refusal("unsupported-base", "hold the object in an attribute instead", "the base `%s` of `%s` is not modelled", syntax.Unparse(e), c.name)
			if !leavesMethodsAlone(string(name)) {
				panic(c.foreign)
			}
		}
	}
	// Among exceptions, a user's base must come first, so that its __init__ is the one that runs.
	userFirst := c.base == nil || len(parents) > 0 && parents[0] == c.base.exception
	exceptional := len(parents) > 0
	if bases > 1 || exceptional && (!userFirst || c.kind != plainClass && c.kind != exceptionClass) || c.borrowed != nil && (bases > 0 || exceptional) {
		c.foreign = l.refusal("unsupported-multiple-inheritance", "inherit from one class", "`%s` has several bases", c.name)
	}
	if c.foreign != nil && (c.kind != plainClass || exceptional) {
		panic(c.foreign)
	}
	if exceptional {
		c.kind, c.exception = exceptionClass, ir.ClassOf(c.unit.module.Name, c.name, parents...)
	}
}

// leavesMethodsAlone reports whether the defs of a subclass of this standard class stay as they are written.
func leavesMethodsAlone(base string) bool {
	return slices.Contains(strings.Fields("dict list set frozenset tuple str bytes int float typing.Dict typing.List typing.IO typing.TextIO "+
		"typing.BinaryIO collections.OrderedDict io.RawIOBase io.TextIOBase io.BufferedIOBase logging.Handler"), base)
}

// mixinMethods lists the methods that an abstract container of the standard
// library gives its subclasses, and with a ! those that it requires of them.
func mixinMethods(base string) string {
	const set = "!__contains__ !__iter__ !__len__ __le__ __lt__ __eq__ __gt__ __ge__ __and__ __or__ __sub__ __xor__ __rand__ __ror__ __rsub__ __rxor__ __hash__ "
	const sequence = "!__getitem__ !__len__ __contains__ __iter__ __reversed__ "
	const mapping = "!__getitem__ !__iter__ !__len__ __contains__ __eq__ __hash__ __reversed__ "
	name, ok := strings.CutPrefix(strings.Replace(base, "typing.", "collections.abc.", 1), "collections.abc.")
	if !ok || base == "typing.Set" {
		return ""
	}
	return map[string]string{
		"Iterable": "!__iter__", "Sized": "!__len__", "Container": "!__contains__", "Collection": "!__contains__ !__iter__ !__len__",
		"Iterator": "!__next__ __iter__", "Hashable": "!__hash__", "Sequence": sequence, "Mapping": mapping, "Set": set, "AbstractSet": set,
		"MutableSequence": sequence + "!__setitem__ !__delitem__ !insert __iadd__", "MutableMapping": mapping + "!__setitem__ !__delitem__",
		"MutableSet": set + "!add !discard __ior__ __iand__ __ixor__ __isub__",
	}[name]
}

// borrow gives c members that come from the standard library, so that a use of one is refused and not taken for its absence.
func (c *class) borrow(names ...string) {
	for _, name := range names {
		if g, _ := c.find(name); g == nil && name[0] != '!' {
			b := &closure.Binding{Name: name, Stmt: &syntax.Pass{Span: c.def.Span}, Unstable: "the standard library supplies it"}
			c.members[name] = &global{Binding: b, unit: c.unit, owner: c}
		}
	}
}

func (l *lowerer) decorateClass(c *class, d syntax.Expr) {
	l.span = spanOf(d)
	head, call := d, &syntax.Call{}
	if applied, ok := d.(*syntax.Call); ok {
		head, call = applied.Func, applied
	}
	name := ""
	_ = catch(func() { name = l.external(head) }) // whatever else it is, it is refused below
	switch {
	case (name == "typing.final" || name == "enum.unique" || name == "typing.runtime_checkable") && head == d:
		return
	case name == "functools.total_ordering" && head == d && c.options == nil:
		c.borrow("__lt__", "__le__", "__gt__", "__ge__")
		return
	case name != "dataclasses.dataclass" || c.kind != plainClass && c.kind != dataClass || len(call.Args) > 0:
		panic(l.refusal("unsupported-decorator", "remove it", "the decorator `@%s` may change what `%s` is", syntax.Unparse(head), c.name))
	}
	c.kind, c.options = dataClass, map[string]bool{"init": true, "eq": true, "repr": true, "match_args": true}
	for _, k := range call.Keywords {
		c.options[k.Arg] = l.flag(k)
	}
}

// flag returns the value of a keyword that must be True or False.
func (l *lowerer) flag(k *syntax.Keyword) bool {
	value := l.expr(k.Value)
	if k.Arg == "" || value.Op != ir.Const || value.Type != ir.Bool {
		panic(l.refusal("unsupported-dataclass", "write True or False", "the option `%s` is computed", k.Arg))
	}
	return value.Value == true
}

// generates reports whether @dataclass gives c itself a method of that name.
func (c *class) generates(name string) bool {
	option := map[string]string{
		"__init__": "init", "__eq__": "eq", "__hash__": "eq", "__repr__": "repr",
		"__lt__": "order", "__le__": "order", "__gt__": "order", "__ge__": "order",
	}[name]
	return c.options[option] && c.members[name] == nil
}

// find returns the member that instances of c inherit, or else the dataclass that generates it.
func (c *class) find(name string) (*global, *class) {
	for ; c != nil; c = c.base {
		if g := c.members[name]; g != nil {
			return g, nil
		} else if c.generates(name) {
			return nil, c
		}
	}
	return nil, nil
}

// anyClass is what `cls.x = ...` and the like may patch.
type anyClass struct{}

// inherited is find that records that the classes on the way must stay as they are.
func (l *lowerer) inherited(c *class, name string) *global {
	l.needs.need(c.global)
	add(&l.needs.attributes, patchKey{anyClass{}, name})
	for _, k := range c.lineage() {
		add(&l.needs.attributes, patchKey{k, name})
	}
	if c.foreign != nil && c.members[name] == nil {
		panic(l.because(c.foreign, "the class `"+c.name+"`"))
	}
	g, _ := c.find(name)
	return g
}

func (l *lowerer) classGlobal(g *global) entity {
	if g.Unstable != "" {
		panic(l.rebound(g.Name, g.unit, g.Unstable))
	}
	l.needs.need(g.owner.global)
	return l.meaning(g)
}

// classMember returns the meaning of C.name.
func (l *lowerer) classMember(c *class, name string) entity {
	if name == "__name__" {
		return known{strConst(c.def.Name)}
	}
	if c.kind == enumClass {
		t := l.recordType(c)
		if i, ok := c.ordinals[name]; ok {
			return known{ordinal(t, i)}
		}
	}
	g := l.inherited(c, name)
	if g != nil && !g.isSlot() {
		return l.classGlobal(g)
	}
	panic(l.refusal("unsupported-attribute", "", "the class attribute `%s.%s` is not modelled", c.name, name))
}

// isSlot reports whether the member g is a field whose class holds a descriptor in place of its default.
func (g *global) isSlot() bool {
	field, ok := g.Stmt.(*syntax.AnnAssign)
	return ok && (g.owner.kind == tupleClass || g.owner.options["slots"]) && !isClassVar(field)
}

// known is a value that a class has by the way it is made, such as a member of an enumeration.
type known struct{ value *ir.Node }

// memberFor returns the member that def is, or the class on the way to it.
func (c *class) memberFor(def *syntax.FunctionDef, inner []*syntax.ClassDef) *global {
	if len(inner) > 0 {
		return c.members[c.mangle(inner[0].Name)]
	}
	if g := c.setters[c.mangle(def.Name)]; g != nil && g.Stmt == syntax.Stmt(def) {
		return g
	}
	return c.members[c.mangle(def.Name)]
}

// classOf returns the class that e is, or nil.
func (l *lowerer) classOf(e syntax.Expr) *class {
	switch meaning := l.static(e).(type) {
	case *class:
		return meaning
	case *building:
		return meaning.class
	}
	return nil
}

// dynamicClass returns the class of the object that the name e holds, if it can have only one.
func (l *lowerer) dynamicClass(e syntax.Expr) entity {
	name, ok := e.(*syntax.Name)
	if !ok || l.scope.lookup(name.ID) == nil {
		return nil
	}
	b := l.binding(l.env, l.scope.lookup(name.ID))
	if self, ok := b.static.(*building); ok {
		return self.class
	}
	if c := l.s.classes[b.view]; c != nil {
		return c
	}
	return nil
}

func (l *lowerer) classShape(c *class) *shape {
	if c.kind == exceptionClass {
		panic(l.refusal("unsupported-exception-value", "pass what you need of it", "only the class of an exception is modelled, so `%s` is no type", c.name))
	}
	return &shape{form: classForm, class: c}
}

// subclasses returns c and those of its subclasses that the current module can know of.
func (l *lowerer) subclasses(c *class) []*class {
	found := []*class{c}
	if c.kind == enumClass || c.kind == tupleClass {
		return found
	}
	for _, m := range l.s.importClosure(l.unit.module) {
		for _, k := range l.s.derivedClasses(m) {
			if k != c && k.extends(c) {
				found = append(found, k)
			}
		}
	}
	return found
}

// derivedClasses returns the admitted top-level classes of m that have a user's class as their base.
func (s *Session) derivedClasses(m *module) []*class {
	if m.derived != nil || m.source == nil {
		return m.derived
	}
	m.derived = []*class{}
	for _, stmt := range m.source.tree.Body {
		if def, ok := stmt.(*syntax.ClassDef); ok && len(def.Bases) > 0 {
			for _, meaning := range s.peek(m.source, &syntax.Name{Span: def.Span, ID: def.Name}) {
				if c, ok := meaning.(*class); ok && c.def == def && c.base != nil {
					m.derived = append(m.derived, c)
				}
			}
		}
	}
	return m.derived
}

// domain returns the type that the class c stands for in an annotation.
func (l *lowerer) domain(c *class) *ir.Type {
	if c.protocol {
		panic(l.refusal("unsupported-protocol", "name the classes that implement it", "any class may satisfy the protocol `%s`", c.name))
	}
	return l.unionOf(c, c.name+" stands for", func(*class) bool { return true })
}

// receivers returns the type of self in the method fn.
func (l *lowerer) receivers(fn *function) *ir.Type {
	name := fn.class.mangle(fn.def.Name)
	if fn.class.kind == exceptionClass {
		l.classShape(fn.class)
	}
	return l.unionOf(fn.class, "self in "+fn.name+" is of", func(c *class) bool {
		g, _ := c.find(name)
		return g == fn.class.members[name]
	})
}

// Every later pass spells a type out, so the graph of a large program's classes must be cut somewhere.
const (
	maxSubclasses     = 32
	maxUnionParts     = 400
	maxAttributeParts = 100
)

// parts returns the size of t as a tree.
func parts(t *ir.Type) (n int) {
	t.Contains(func(*ir.Type) bool {
		n++
		return n > maxUnionParts
	})
	return n
}

func (l *lowerer) tooLarge(name string) *diag.Diagnostic {
	return l.refusal("unsupported-union", "pass the parts that are needed", "the type of `%s` has too many classes or parts", name)
}

// unionOf returns the union of the concrete, admitted classes under c that pick accepts.
func (l *lowerer) unionOf(c *class, subject string, pick func(*class) bool) *ir.Type {
	var types []*ir.Type
	var refused *diag.Diagnostic
	all := l.subclasses(c)
	if len(all) > maxSubclasses {
		panic(l.tooLarge(c.name))
	}
	for _, k := range all {
		if l.abstractness(k) == surelyAbstract || !pick(k) {
			continue
		}
		outer := l.frame
		why := catch(func() { types = append(types, l.recordType(k)) })
		if l.frame = outer; why != nil && (k == c || why.Code == "unsupported-recursive-type") {
			panic(why)
		} else if why != nil {
			refused = why
		}
	}
	switch {
	case types == nil && refused != nil:
		panic(refused)
	case types == nil:
		panic(l.refusal("unsupported-abstract", "import a concrete subclass, with a `#@ import` line if need be", "no concrete subclass of `%s` is known here", c.name))
	}
	t := ir.UnionOf(types...)
	if len(types) > 1 && parts(t) > maxUnionParts {
		panic(l.tooLarge(c.name))
	}
	if len(all) > 1 || c.kind == plainClass {
		l.suppose(subject + " exactly " + t.String() + ", and no other subclass")
	}
	return t
}
