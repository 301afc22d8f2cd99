package source

// This file says which names a module offers its callers, and where each is defined.

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// exported returns the names in __all__. Without that, it returns those with no leading
// underscore that the module defines, or that a package imports from its own modules.
func (t *Tree) exported(name string) []string {
	m := t.module(name)
	if m == nil || m.exports != nil {
		return cmp.Or(m, &module{}).exports
	}
	m.exports = []string{} // for star imports in a cycle
	names, listed := m.all()
	if !listed {
		closure.Statements(m.body, func(s syntax.Stmt) {
			switch s := s.(type) {
			case *syntax.FunctionDef:
				names = append(names, s.Name)
			case *syntax.ClassDef:
				names = append(names, s.Name)
			case *syntax.Assign, *syntax.AnnAssign:
				if value := closure.AssignedValue(s); t.makesFunction(m, value) || t.isAlias(m, value) {
					closure.Stores(s, func(name string, _ syntax.Node) { names = append(names, name) })
				}
			case *syntax.ImportFrom:
				if origin := m.Absolute(s); m.IsPackage && strings.HasPrefix(origin, name+".") && slices.Contains(m.tree.Body, syntax.Stmt(s)) {
					for _, b := range m.ImportBindings(s) {
						if b.Name == everything {
							names = append(names, t.exported(origin)...)
						} else if home, _, _ := t.Resolve(Name{name, b.Name}); home.Name != "" {
							names = append(names, b.Name)
						}
					}
				}
			}
		})
	}
	seen := map[string]bool{}
	m.exports = slices.DeleteFunc(append(m.exports, names...), func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again || name == "" || !listed && name[0] == '_'
	})
	return m.exports
}

// Exports reports whether the module of name exports it, or for a method its class.
func (t *Tree) Exports(name Name) bool {
	top, _, _ := strings.Cut(name.Name, ".")
	return slices.Contains(t.exported(name.Module), top)
}

// Classes returns the classes that a module exports.
func (t *Tree) Classes(name string) (classes []Name) {
	for _, exported := range t.exported(name) {
		if home, _, _ := t.Resolve(Name{name, exported}); home.Name != "" && t.module(home.Module).class(home.Name) != nil {
			classes = append(classes, Name{name, exported})
		}
	}
	return classes
}

// Public returns the functions that a module exports, and the public and special
// methods of its exported classes, with those that they inherit from private ones.
func (t *Tree) Public(name string) (public []Name) {
	for _, exported := range t.exported(name) {
		home, def, _ := t.Resolve(Name{name, exported})
		if def != nil || home.Name == "" && len(t.module(name).imports[exported]) > 0 || home.Name != "" && t.isComputed(home) {
			public = append(public, Name{name, exported})
		}
		if home.Name != "" {
			for _, method := range t.Methods(home) {
				public = append(public, Name{name, exported + "." + method})
			}
		}
	}
	return public
}

// Methods returns those of a class that code outside its module may call: the public
// and special ones and the hooks, with those that it inherits from private classes.
func (t *Tree) Methods(class Name) (names []string) {
	m := t.module(class.Module)
	for _, owner := range m.lineage(class.Name) {
		for _, def := range m.methods(owner) {
			if !slices.Contains(names, def.Name) && (def.Name[0] != '_' || strings.HasSuffix(def.Name, "__") || t.isHook(class, def.Name)) {
				names = append(names, def.Name)
			}
		}
	}
	return names
}

func isSpecial(method string) bool {
	return strings.HasPrefix(method, "_") && strings.HasSuffix(method, "_")
}

// isHook reports whether a base class in another module may call a private method
// of class. A base outside the tree is taken to call those that nothing here does.
func (t *Tree) isHook(class Name, method string) bool {
	if strings.HasPrefix(method, "__") || isSpecial(method) {
		return false
	}
	calls := func(m *module) bool { return bytes.Contains(m.Source.Data, []byte("."+method)) }
	for _, owner := range t.Lineage(class) {
		m := t.module(owner.Module)
		if owner.Module != class.Module && calls(m) {
			return true
		}
		for _, base := range m.class(owner.Name).Bases {
			root, _, _ := strings.Cut(baseName(base), ".")
			foreign := slices.ContainsFunc(m.imports[root], func(b *closure.Binding) bool {
				return t.module(b.Origin) == nil && !slices.Contains([]string{"abc", "enum", "typing"}, b.Origin)
			})
			if foreign && !calls(t.module(class.Module)) {
				return true
			}
		}
	}
	return false
}

// locate returns the top-level name that a dotted name of m is, if it is one in the tree.
func (t *Tree) locate(m *module, dotted string) Name {
	parts := strings.Split(dotted, ".")
	if len(parts) == 1 {
		return Name{m.Name, dotted}
	}
	if imports := m.imports[parts[0]]; len(imports) == 1 {
		origin, member := imports[0].Target()
		if module := strings.Join(slices.Concat([]string{origin}, strings.Fields(member), parts[1:len(parts)-1]), "."); t.module(module) != nil {
			return Name{module, parts[len(parts)-1]}
		}
	}
	return Name{}
}

// isAlias reports whether value is the name of a function or a class in the tree.
func (t *Tree) isAlias(m *module, value syntax.Expr) bool {
	home, def, _ := t.Resolve(t.locate(m, closure.Dotted(value)))
	return def != nil || t.Lineage(home) != nil
}

// Instances returns the classes of the objects that a module makes for its public
// names, as in `default = _Registry()` or `register = _default.register`.
func (t *Tree) Instances(name string) (classes []Name) {
	m := t.module(name)
	if m == nil {
		return nil
	}
	for _, s := range m.body {
		public := false
		closure.Stores(s, func(name string, _ syntax.Node) { public = public || !m.hides(name) })
		value := closure.AssignedValue(s)
		if root, _, _ := strings.Cut(closure.Dotted(value), "."); len(m.bindings[root]) > 0 {
			value = closure.AssignedValue(m.bindings[root][0])
		}
		if call, ok := value.(*syntax.Call); ok && public {
			if class, ok := t.classOf(m, closure.Dotted(call.Func)); ok {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// classOf returns the class in the tree that a dotted name means in m.
func (t *Tree) classOf(m *module, dotted string) (home Name, ok bool) {
	name := t.locate(m, dotted)
	// An import for annotations alone counts too.
	if imports := m.imports[dotted]; len(imports) > 0 && m.class(dotted) == nil {
		name.Module, name.Name = imports[0].Target()
	}
	home, _, _ = t.Resolve(name)
	return home, home.Name != "" && t.module(home.Module).class(home.Name) != nil
}

// isComputed reports whether name is a function that no def of its own makes.
func (t *Tree) isComputed(name Name) bool {
	m := t.module(name.Module)
	return slices.ContainsFunc(m.bindings[name.Name], func(s syntax.Stmt) bool { return t.makesFunction(m, closure.AssignedValue(s)) })
}

// makesFunction reports whether value is a lambda, or the call of a decorator or factory.
func (t *Tree) makesFunction(m *module, value syntax.Expr) (makes bool) {
	call, isCall := value.(*syntax.Call)
	if !isCall {
		_, makes = value.(*syntax.Lambda)
		return makes
	}
	if slices.Contains([]string{"partial", "cache", "lru_cache", "wraps"}, lastPart(call.Func)) || t.makesFunction(m, call.Func) {
		return true
	}
	if _, def, _ := t.Resolve(Name{m.Name, closure.Dotted(call.Func)}); def != nil {
		var inner []string
		closure.Statements(def.Body, func(s syntax.Stmt) {
			switch s := s.(type) {
			case *syntax.FunctionDef:
				inner = append(inner, s.Name)
			case *syntax.Return:
				_, isLambda := s.Value.(*syntax.Lambda)
				makes = makes || isLambda || s.Value != nil && slices.Contains(inner, closure.Dotted(s.Value))
			}
		})
	}
	return makes
}

// lineage returns a class and its private ancestors in the module, the nearest first.
func (m *module) lineage(name string) []string {
	classes := []string{name}
	for i := 0; i < len(classes); i++ {
		if class := m.class(classes[i]); class != nil {
			for _, base := range class.Bases {
				if parent := baseName(base); m.class(parent) != nil && m.hides(parent) && !slices.Contains(classes, parent) {
					classes = append(classes, parent)
				}
			}
		}
	}
	return classes
}

// hides reports whether name is private, by its spelling or by being left out of __all__.
func (m *module) hides(name string) bool {
	names, listed := m.all()
	return name[0] == '_' || listed && !slices.Contains(names, name)
}

// listed returns the names in __all__, if it is made of literals alone.
func (m *module) listed() (names []string, known bool) {
	for _, s := range m.bindings["__all__"] {
		value := closure.AssignedValue(s)
		if more, ok := s.(*syntax.AugAssign); ok {
			value = more.Value
		}
		listed, ok := closure.Strings(value)
		if !ok {
			return nil, false
		}
		names, known = append(names, listed...), true
	}
	for _, s := range m.effects {
		syntax.Walk(s, func(n syntax.Node) { known = known && !strings.HasPrefix(closure.Dotted(n), "__all__.") })
	}
	if !known {
		return nil, false
	}
	return names, true
}

// Resolve follows imports and plain aliases from name to where it is defined, and
// returns its def if it has one. Gone is set only if nothing can have that name.
func (t *Tree) Resolve(name Name) (home Name, def *syntax.FunctionDef, gone bool) {
	if name.Name == "" {
		return Name{}, nil, false
	}
	top, method, isMethod := strings.Cut(name.Name, ".")
	at := Name{name.Module, top}
	for hops := 0; hops < 32; hops++ {
		m := t.module(at.Module)
		if m == nil || m.tree == nil {
			return Name{}, nil, m == nil && hops == 0
		}
		bound := m.bindings[at.Name]
		imports := slices.DeleteFunc(slices.Clone(m.imports[at.Name]), func(b *closure.Binding) bool { return slices.Contains(m.tree.ContractImports, b.Stmt) })
		stars := m.stars
		if len(bound)+len(imports) == 0 {
			stars = slices.DeleteFunc(slices.Clone(stars), func(other string) bool { return t.withholds(other, at.Name) })
		}
		alias := len(bound) == 1 && t.locate(m, closure.Dotted(closure.AssignedValue(bound[0]))).Name != ""
		switch {
		case (alias || len(bound) == 0 && len(imports) > 0) && t.mayRebind(m, at.Name, imports):
			return Name{}, nil, false
		case len(bound) == 0 && len(imports) == 1:
			at.Module, at.Name = imports[0].Target()
		case len(bound) == 0 && len(imports) == 0 && len(stars) == 1 && t.listsPlainly(stars[0]):
			at.Module = stars[0]
		case len(bound) == 0:
			return Name{}, nil, len(stars)+len(imports) == 0 && !t.mayBind(m, at.Name)
		case alias:
			at = t.locate(m, closure.Dotted(closure.AssignedValue(bound[0])))
		case isMethod:
			return t.method(at, method)
		default:
			closure.Statements(bound, func(s syntax.Stmt) {
				if found, ok := s.(*syntax.FunctionDef); ok && found.Name == at.Name {
					def = found
				}
			})
			return at, def, false
		}
	}
	return Name{}, nil, false
}

// mayRebind reports whether a function or a star import may replace a name of m that is an alias or is imported.
func (t *Tree) mayRebind(m *module, name string, imports []*closure.Binding) bool {
	return m.isGlobal(name) || slices.ContainsFunc(m.stars, func(star string) bool {
		other := t.module(star)
		return other != nil && len(other.bindings[name]) > 0 && !t.withholds(star, name) &&
			!slices.ContainsFunc(imports, func(b *closure.Binding) bool { return b.Origin == star && b.Alias.Name == name })
	})
}

// withholds reports whether a star import of a module surely does not bind name.
func (t *Tree) withholds(module, name string) bool {
	m := t.module(module)
	if m == nil || m.tree == nil {
		return false
	} else if names, listed := m.all(); listed {
		return !slices.Contains(names, name)
	}
	return len(m.bindings["__all__"])+len(m.imports["__all__"]) == 0 && strings.HasPrefix(name, "_")
}

// listsPlainly reports whether a module has no __all__, or one made of literals.
func (t *Tree) listsPlainly(module string) bool {
	m := t.module(module)
	if m == nil {
		return true
	}
	_, listed := m.all()
	return listed || len(m.bindings["__all__"])+len(m.imports["__all__"]) == 0
}

// mayBind reports whether m may have name, though no top-level statement binds it.
func (t *Tree) mayBind(m *module, name string) bool {
	if m.tree == nil || len(m.bindings["__getattr__"])+len(m.imports["__getattr__"]) > 0 || m.isGlobal(name) || t.module(m.Name+"."+name) != nil {
		return true
	}
	return t.Habits(Name{m.Name, atImport})&readsGlobals != 0 || t.mayPatch(m, "", name) || slices.ContainsFunc(m.effects, func(s syntax.Stmt) bool {
		text := syntax.Unparse(s)
		return slices.ContainsFunc([]string{"setattr", "exec", "vars()", "locals()"}, func(word string) bool { return strings.Contains(text, word) })
	})
}

// mayPatch reports whether code that is imported with m may set an attribute of its
// class owner, or if that is empty of m itself.
func (t *Tree) mayPatch(m *module, owner, attribute string) bool {
	for _, loaded := range t.loaded(m.Name) {
		for _, patch := range t.module(loaded).patches() {
			base := closure.Dotted(patch.Base)
			if patch.Attr == attribute && base != "self" || patch.Attr == "" && owner != "" && lastPart(patch.Base) == owner {
				return true
			}
		}
	}
	return false
}

// Exists reports whether the module of name surely has it once it is imported.
func (t *Tree) Exists(name Name) bool {
	top, _, _ := strings.Cut(name.Name, ".")
	m := t.module(name.Module)
	return len(m.bindings[top]) == 0 || leavesBound(m.bindings[top], top, len(m.imports[top]) > 0 && slices.Contains(m.body, m.imports[top][0].Stmt))
}

// leavesBound reports whether name is bound whenever body ends, given whether it is at first.
func leavesBound(body []syntax.Stmt, name string, bound bool) bool {
	for _, s := range body {
		switch s := s.(type) {
		case *syntax.Raise:
			return true
		case *syntax.If:
			bound = leavesBound(s.Body, name, bound) && leavesBound(s.Orelse, name, bound)
		case *syntax.Try:
			handled := !slices.ContainsFunc(s.Handlers, func(h *syntax.ExceptHandler) bool { return !leavesBound(h.Body, name, bound) })
			bound = leavesBound(s.Finalbody, name, handled && leavesBound(slices.Concat(s.Body, s.Orelse), name, bound))
		case *syntax.With:
			bound = leavesBound(s.Body, name, bound)
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Assign, *syntax.AnnAssign, *syntax.Import, *syntax.ImportFrom, *syntax.Delete:
			_, deletes := s.(*syntax.Delete)
			closure.Stores(s, func(stored string, _ syntax.Node) { bound = stored == name && !deletes || stored != name && bound })
		}
	}
	return bound
}

// BrokenImport returns a top-level statement of a module that is sure to raise, though
// the module's earlier version, which is in before, had none: a `raise`, or the import
// of a name that has been removed since. The name is empty for a `raise`.
func (t *Tree) BrokenImport(module string, before *Tree, earlier string) (at syntax.Stmt, missing Name) {
	m, old := t.module(module), before.module(earlier)
	raises := func(s syntax.Stmt) bool {
		_, ok := s.(*syntax.Raise)
		return ok
	}
	if m == nil || m.tree == nil || old == nil || slices.ContainsFunc(old.body, raises) {
		return nil, Name{}
	}
	for _, s := range m.tree.Body {
		if raises(s) {
			return s, Name{}
		}
		for _, b := range m.ImportBindings(s) {
			missing.Module, missing.Name = b.Target()
			if missing.Name == "" || t.module(missing.Module) == nil {
				continue
			}
			if home, _, _ := before.Resolve(missing); home.Name != "" {
				if _, _, gone := t.Resolve(missing); gone {
					return s, missing
				}
			}
		}
	}
	return nil, Name{}
}

func (t *Tree) method(class Name, method string) (home Name, def *syntax.FunctionDef, gone bool) {
	m := t.module(class.Module)
	for _, owner := range m.lineage(class.Name) {
		for _, def := range m.methods(owner) {
			if def.Name == method {
				return Name{class.Module, owner + "." + method}, def, false
			}
		}
	}
	c := m.class(class.Name)
	if c == nil || len(c.Bases)+len(c.Keywords) > 0 || strings.HasPrefix(method, "__") || len(m.bindings[class.Name]) > 1 ||
		slices.ContainsFunc(c.DecoratorList, func(d syntax.Expr) bool { return !m.isPlainDecorator(d) }) || t.mayPatch(m, class.Name, method) {
		return Name{}, nil, false
	}
	// It may have become an attribute.
	gone = true
	syntax.Walk(c, func(n syntax.Node) {
		text := closure.Dotted(n)
		if def, ok := n.(*syntax.FunctionDef); ok {
			text = def.Name
		}
		gone = gone && text != method && text != "__getattr__" && !strings.HasSuffix(text, "."+method)
	})
	return Name{}, nil, gone
}
