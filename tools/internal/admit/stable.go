package admit

// A function is proved against the module as its declarations leave it. This
// file refuses it if any code that may be imported with it visibly undoes that:
// by assigning an attribute of a module, class, function or frozen constant, or
// by doing anything to a mutable constant but read it (see stable_read.go).
//
// Values are not followed. Where the x of `x.a = ...` is not known, it may be any
// module, class or function that escapes, which is to be used as a value anywhere.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// patchKey is an attribute of an entity; all of them if attr is "".
type patchKey struct {
	of   entity
	attr string
}

// These stand in a patchKey where no one entity does.
type (
	anyEscaped struct{ classes bool }           // whichever class, or else module or function, escapes
	anyFrozen  struct{ class *syntax.ClassDef } // any frozen instance of the class, or of any class if nil
	escaped    struct{ entity }                 // not a patch: where the entity escapes, if it does
)

// peek returns what e means anywhere in u, whatever is local there, or nil.
func (s *Session) peek(u *unit, e syntax.Expr) (meanings []entity) {
	l := s.lowerer(u, e, &needs{})
	try := func(find func() entity) {
		var meaning entity
		if l.guard(func() { meaning = find() }) == nil && meaning != nil {
			meanings = append(meanings, meaning)
		}
	}
	switch e := e.(type) {
	case *syntax.Name:
		try(func() entity { return l.globalName(e.ID) })
		for _, b := range u.importsOf(func(b *closure.Binding) bool { return b.Name == e.ID && b != u.scope.Names[e.ID] }) {
			try(func() entity { return l.imported(b) })
		}
	case *syntax.Attribute:
		for _, base := range s.peek(u, e.Value) {
			if pkg, ok := base.(*module); ok {
				l.needs.imports = []string{pkg.Name + "." + e.Attr} // if there is such a module, it may have been imported
			}
			try(func() entity { return l.member(base, e.Attr) })
		}
	case *syntax.Subscript:
		if closure.Dotted(e.Value) == "sys.modules" {
			name, ok := closure.String(e.Slice)
			if !ok {
				name = u.module.Name
			}
			try(func() entity { return l.importModule(name) })
		}
	case *syntax.Call:
		if f := closure.Dotted(e.Func); len(e.Args) > 0 && (f == "__import__" || strings.HasSuffix(f, "import_module")) {
			if name, ok := closure.String(e.Args[0]); ok || closure.Dotted(e.Args[0]) == "__name__" {
				try(func() entity { return l.importModule(cmp.Or(name, u.module.Name)) })
			}
		}
	}
	return meanings
}

func (u *unit) importsOf(pick func(*closure.Binding) bool) []*closure.Binding {
	if u.imports == nil {
		for _, stmt := range u.scan().Imports {
			u.imports = append(u.imports, u.module.ImportBindings(stmt)...)
		}
	}
	var out []*closure.Binding
	for _, b := range u.imports {
		if pick(b) {
			out = append(out, b)
		}
	}
	return out
}

// patchesOf returns the attributes of modules, classes and functions that m's code assigns.
func (s *Session) patchesOf(m *module) map[patchKey]*diag.Diagnostic {
	if m.patches != nil || m.source == nil {
		return m.patches
	}
	m.patches = map[patchKey]*diag.Diagnostic{}
	u := m.source
	for _, p := range u.scan().Patches {
		keys := s.patched(u, p)
		if len(keys) == 0 {
			continue
		}
		why := u.refusal(p.At, "rebound-name", "bind it once, where it is defined", "`%s` is assigned from outside", strings.TrimSuffix(syntax.Unparse(p.Base)+"."+p.Attr, "."))
		for _, key := range keys {
			switch m.patches[key] = why; key.of.(type) {
			case anyClass:
				m.patches[key] = u.refusal(p.At, "rebound-name", "keep it in an instance", "the class attribute `%s` may be assigned here", p.Attr)
			case anyFrozen:
				m.patches[key] = u.refusal(p.At, "mutated-constant", "make a new object instead", "a frozen constant may be changed here")
			}
		}
	}
	return m.patches
}

// patched returns what p may assign.
func (s *Session) patched(u *unit, p closure.Patch) (keys []patchKey) {
	name := closure.Dotted(p.Base)
	root, _, _ := strings.Cut(name, ".")
	owner, method := p.Where.Receiver(name)
	if p.Forced && !closure.IsInitialiser(method) {
		keys = append(keys, patchKey{anyFrozen{owner}, p.Attr})
	}
	if method != nil && !closure.TakesClass(method) && p.Attr != closure.Fields && s.givenClass(u, method) {
		keys = append(keys, patchKey{anyClass{}, p.Attr})
	}
	if at := p.Where.Binder(name); at != nil && method == nil && p.Attr != "" && at.Node.(*syntax.FunctionDef).Name == "__set_name__" {
		keys = append(keys, patchKey{anyClass{}, p.Attr}) // Python gives it the class that holds the object
	}
	if p.Attr == closure.Fields || method != nil && !closure.TakesClass(method) && name != "cls" || s.isInstance(u, p.Where, name) {
		return keys
	}
	attr := p.Attr
	if oneOf("__code__ __defaults__ __kwdefaults__", attr) {
		attr = "__code__"
	}
	var bases []entity
	if method != nil {
		bases = s.peek(u, &syntax.Name{Span: owner.Span, ID: owner.Name})
	} else if root == "" || !p.Where.Shadowed(root) {
		bases = s.peek(u, p.Base)
	}
	if member, ok := p.Base.(*syntax.Attribute); ok && (attr == "_value_" || attr == "_name_") {
		bases, attr = s.peek(u, member.Value), ""
	}
	if attr != "" && (method != nil || name == "cls" || isReflection(p.Base)) {
		return append(keys, patchKey{anyClass{}, attr})
	}
	exact := len(bases) > 0 && (method != nil || !p.Where.MayBeShadowed(root))
	for _, base := range bases {
		switch base := base.(type) {
		case *constant:
			exact = false
		case *function:
			if at, ok := p.At.(*syntax.Attribute); ok && at.Attr == "__globals__" {
				keys = append(keys, patchKey{base.unit.module, attr})
			}
		}
		keys = append(keys, patchKey{base, attr})
		if _, isClass := base.(*class); isClass && oneOf("__name__ __qualname__", attr) {
			keys = append(keys, patchKey{base, ""})
		}
	}
	if at, _ := p.At.(*syntax.Attribute); !exact && (at == nil || at.Attr != "__class__") {
		keys = append(keys, patchKey{anyEscaped{}, attr})
		if _, call := p.At.(*syntax.Call); !p.Forced || call { // the __dict__ of a class cannot be written
			keys = append(keys, patchKey{anyEscaped{classes: true}, attr})
		}
	}
	return keys
}

// givenClass reports whether u calls method with a class for its self, as in `A.m(A)`.
func (s *Session) givenClass(u *unit, method *syntax.FunctionDef) bool {
	isClass := func(e entity) bool { _, ok := e.(*class); return ok }
	return slices.ContainsFunc(u.scan().Unbound[method.Name], func(call *syntax.Call) bool {
		return slices.ContainsFunc(s.peek(u, call.Func.(*syntax.Attribute).Value), isClass) && slices.ContainsFunc(s.peek(u, call.Args[0]), isClass)
	})
}

// isInstance reports whether, at this place, name is a local that is declared or made as an instance of a user's class.
func (s *Session) isInstance(u *unit, at *closure.Mention, name string) bool {
	if at = at.Binder(name); at == nil {
		return false
	}
	def := at.Node.(*syntax.FunctionDef)
	isClass := func(e syntax.Expr) bool {
		return slices.ContainsFunc(s.peek(u, e), func(e entity) bool {
			c, ok := e.(*class)
			return ok && !c.protocol
		})
	}
	found := slices.ContainsFunc(def.Args.All(), func(a *syntax.Arg) bool { return a.Arg == name && a.Annotation != nil && isClass(a.Annotation) })
	if params := def.Args.All(); oneOf("__get__ __set__ __delete__", def.Name) && len(params) > 1 && params[1].Arg == name {
		found = true // a class is given to a descriptor only if a metaclass holds that
	}
	closure.Statements(def.Body, func(stmt syntax.Stmt) {
		if assign, ok := stmt.(*syntax.Assign); ok && closure.Dotted(assign.Targets[0]) == name {
			call, ok := assign.Value.(*syntax.Call)
			found = ok && (isClass(call.Func) || isReflection(call.Func) && !isReflection(call) || strings.HasSuffix(closure.Dotted(call.Func), ".__new__"))
		}
	})
	return found && at.Locals()[name] == 1
}

// reflections are the attributes that give classes without naming them.
const reflections = "__class__ __base__ __bases__ __mro__ __subclasses__ mro"

// isReflection reports whether e gives a class without naming it.
func isReflection(e syntax.Node) bool {
	switch e := e.(type) {
	case *syntax.Call:
		return closure.Dotted(e.Func) == "type" && len(e.Args) == 1 || isReflection(e.Func) && closure.Dotted(e.Func) != "" && !strings.HasSuffix(closure.Dotted(e.Func), "__class__")
	case *syntax.Subscript:
		return isReflection(e.Value)
	case *syntax.Name:
		return e.ID == "__class__"
	case *syntax.Attribute:
		return oneOf(reflections, e.Attr)
	}
	return false
}

// usedAsValue reports whether the module, class or function that at gives may get another name there.
func usedAsValue(at *closure.Mention) bool {
	switch p := at.Parent.Node.(type) {
	case *syntax.Attribute, *syntax.Compare, *syntax.FormattedValue, *syntax.Arg, *syntax.ExceptHandler, *syntax.Raise,
		*syntax.MatchClass, *syntax.ClassDef, *syntax.FunctionDef, *syntax.TypeAlias, *syntax.TypeParam:
		return false
	case *syntax.AnnAssign:
		return p.Value == at.Node
	case *syntax.Call:
		if method, ok := p.Func.(*syntax.Attribute); ok && method.Attr == "__new__" {
			return false
		}
		return p.Func != at.Node && !oneOf("isinstance issubclass super hasattr getattr", closure.Dotted(p.Func))
	case *syntax.Assign:
		return p.Value == at.Node
	case *syntax.Tuple, *syntax.List, *syntax.BinOp, *syntax.Subscript:
		return usedAsValue(at.Parent)
	}
	return true
}

// escapes reports whether m's code uses e as a value. If e is anyClass, that is a class that it does not name.
func (s *Session) escapes(m *module, e entity) bool {
	u, key := m.source, patchKey{of: escaped{e}}
	if u == nil {
		return false
	}
	if where, done := s.patchesOf(m)[key]; done {
		return where != nil
	}
	m.patches[key] = nil
	search := func(names []string, gives func(*closure.Mention) bool) {
		for _, name := range names {
			for _, at := range u.mentionsOf(name) {
				for whole := true; whole; { // from a name to the call or subscript that it heads
					if usedAsValue(at) && gives(at) {
						m.patches[key] = u.refusal(at.Node, "rebound-name", "", "it is used as a value")
						return
					}
					call, _ := at.Parent.Node.(*syntax.Call)
					item, _ := at.Parent.Node.(*syntax.Subscript)
					at, whole = at.Parent, call != nil && call.Func == at.Node || item != nil && item.Value == at.Node
				}
			}
		}
	}
	named := func(at *closure.Mention) bool {
		return slices.Contains(s.peek(u, at.Node.(syntax.Expr)), e) && !at.Shadowed(closure.Dotted(at.Node))
	}
	switch e := e.(type) {
	case anyClass:
		search(strings.Fields("type "+reflections), func(at *closure.Mention) bool { return isReflection(at.Node) })
	case *class:
		search(s.namesFor(u, e.def.Name), named)
		for _, stmt := range e.def.Body {
			if def, ok := stmt.(*syntax.FunctionDef); ok && u == e.unit && closure.TakesClass(def) && len(def.Args.All()) > 0 {
				search([]string{def.Args.All()[0].Arg}, func(at *closure.Mention) bool {
					_, method := at.Receiver(closure.Dotted(at.Node))
					return method == def
				})
			}
		}
	case *function:
		search(s.namesFor(u, e.def.Name), named)
	case *module:
		search(append(s.namesFor(u, lastPart(e.Name)), "modules", "import_module", "__import__"), named)
	case library:
		search(append(s.namesFor(u, lastPart(string(e))), "modules", "import_module", "__import__"), named)
	}
	return m.patches[key] != nil
}

// namesFor returns the identifiers by which u may know what was defined under name.
func (s *Session) namesFor(u *unit, name string) []string {
	if u.renamed == nil {
		u.renamed = map[string][]string{}
		for _, m := range s.importClosure(u.module) {
			if m.source == nil {
				continue
			}
			for _, b := range m.source.importsOf(func(b *closure.Binding) bool { return b.Alias.Asname != "" }) {
				old := lastPart(b.Alias.Name)
				u.renamed[old] = append(u.renamed[old], b.Name)
			}
		}
	}
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, next := range u.renamed[names[i]] {
			add(&names, next)
		}
	}
	return names
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// replacedBySubmodule returns why g, a name of a package, may become the submodule of that name, or nil.
func (s *Session) replacedBySubmodule(root *module, g *global) *diag.Diagnostic {
	pkg := g.unit.module
	if g.owner != nil || !pkg.IsPackage || g.unit != pkg.source {
		return nil
	}
	sub := s.module(pkg.Name + "." + g.Name)
	if sub == nil || g.meaning == entity(sub) || !slices.Contains(s.importClosure(root), sub) {
		return nil
	}
	// Only the first import of the submodule binds the name, as in `from .a import a`.
	if g.unit.importsOf(func(b *closure.Binding) bool {
		return strings.HasPrefix(b.Origin+".", sub.Name+".") && slices.Contains(g.unit.tree.Body, b.Stmt) && !g.Stmt.Pos().Before(b.Stmt.Pos())
	}) != nil {
		return nil
	}
	return g.unit.refusal(g.Stmt, "rebound-name", "rename one of them", "importing the module `%s` rebinds `%s`", sub.Name, g.Name)
}

// escapesIn reports whether one of these modules uses e as a value.
func (s *Session) escapesIn(world []*module, e entity) bool {
	return slices.ContainsFunc(world, func(m *module) bool { return s.escapes(m, e) })
}

// frozenKeys returns the fields of the frozen objects in a value of type t.
func (s *Session) frozenKeys(t *ir.Type) (keys []patchKey) {
	t.Contains(func(part *ir.Type) bool {
		if c := s.classes[part]; c != nil && part.Kind == ir.KRecord && part.Decl.Flavor == ir.FrozenDataclass {
			for _, attr := range append([]string{"", closure.Fields}, part.Decl.Names...) {
				keys = append(keys, patchKey{anyFrozen{}, attr})
				for _, k := range c.lineage() {
					keys = append(keys, patchKey{anyFrozen{k.def}, attr})
				}
			}
		}
		return false
	})
	return keys
}

// checkStable returns why code of module root that has these needs cannot count on them, or nil.
func (s *Session) checkStable(root *module, n *needs) *diag.Diagnostic {
	var keys []patchKey
	for _, g := range n.globals {
		if g.unit.origin == ir.Prelude {
			continue
		}
		if why := s.replacedBySubmodule(root, g); why != nil {
			return why
		}
		var owner entity = g.unit.module
		if g.owner != nil {
			owner = g.owner
		}
		keys = append(keys, patchKey{owner, g.Name})
		switch meaning := g.meaning.(type) {
		case *function:
			keys = append(keys, patchKey{meaning, "__code__"})
		case *constant:
			if meaning.value != nil {
				keys = append(keys, s.frozenKeys(meaning.value.Type)...)
			}
		case *class:
			keys = append(keys, patchKey{meaning, ""})
		}
	}
	for _, lib := range n.libraries {
		owner, name := "builtins", string(lib)
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			owner, name = name[:dot], name[dot+1:]
		} else {
			keys = append(keys, patchKey{root, name})
		}
		keys = append(keys, patchKey{library(owner), name})
	}
	if len(keys)+len(n.attributes)+len(n.shared) == 0 {
		return nil
	}
	world := s.importClosure(root)
	for _, m := range world {
		if len(s.patchesOf(m)) == 0 {
			continue
		}
		for _, key := range keys {
			if why := s.assigns(world, m, key, true); why != nil {
				return why
			}
		}
		for _, key := range n.attributes {
			if why := s.assigns(world, m, key, !n.isField(key.attr)); why != nil {
				return why
			}
		}
	}
	for _, c := range n.shared {
		if why := s.changes(root, c); why != nil {
			return why
		}
	}
	return nil
}

// isField reports whether the code knows name as an attribute of instances, which hides one of their class.
func (n *needs) isField(name string) bool {
	return slices.ContainsFunc(n.attributes, func(key patchKey) bool {
		c, ok := key.of.(*class)
		return ok && key.attr == name && slices.ContainsFunc(c.attributes, func(a *attribute) bool { return a.name == name })
	})
}

// assigns returns where m, one of the modules of world, assigns key, or nil.
// If indirect, that may be through a value that is not known.
func (s *Session) assigns(world []*module, m *module, key patchKey, indirect bool) *diag.Diagnostic {
	if why := cmp.Or(m.patches[key], m.patches[patchKey{key.of, ""}]); why != nil {
		return why
	}
	_, isClass := key.of.(*class)
	named := m.patches[patchKey{anyEscaped{isClass}, key.attr}]
	why := cmp.Or(named, m.patches[patchKey{anyEscaped{isClass}, ""}])
	if why == nil || !indirect {
		return nil
	}
	if named == nil { // much code copies the attributes of instances by computed names, so look no further than these
		world = []*module{world[0], m}
	}
	switch of := key.of.(type) {
	case *class:
		if s.escapesIn(world, of) || (m == of.unit.module || m == world[0]) && s.escapes(m, anyClass{}) {
			return why
		}
	case *function:
		if named != nil && s.escapesIn(world, of) {
			return named
		}
	case *module, library:
		if s.escapesIn(world, of) {
			return why
		}
	}
	return nil
}

func (u *unit) mentionsOf(name string) []*closure.Mention {
	if u.mentions == nil {
		u.mentions = closure.Mentions(u.tree)
	}
	return u.mentions[name]
}
