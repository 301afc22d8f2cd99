package source

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// An outsider is a top-level statement that may change what the names of another
// module mean: a plug-in that registers itself, a patch, or a subclass.
type outsider struct {
	name    Name // of a unit that holds just this statement
	touches []Name
	empty   bool // a subclass that adds nothing, and so matters only to code that lists subclasses
	units   map[*Tree][]*unit
}

// touched returns the units in t of the names that o touches.
func (o *outsider) touched(t *Tree) []*unit {
	units := o.units[t]
	for _, name := range o.touches[len(units):] {
		units = append(units, t.unit(name))
		o.units[t] = units
	}
	return units
}

// touching returns the outsiders that run when module is imported, and touch what r holds, which may be of another tree.
func (t *Tree) touching(module string, r *reach) (found []Name) {
	all, known := t.outside[module]
	if !known {
		for _, loaded := range t.loaded(module) {
			all = append(all, t.outsiders(t.module(loaded))...)
		}
		t.outside[module] = all
	}
	for _, o := range all {
		if (!o.empty || r.habits&readsSubclasses != 0) && slices.ContainsFunc(o.touched(r.tree), r.has) {
			found = append(found, o.name)
		}
	}
	return found
}

// Meddling identifies what the statements of a module may do to the function home, which it
// imports. It is empty if they do nothing, or if they count as part of home's own source.
func (t *Tree) Meddling(module string, home Name) (text string) {
	if m := t.module(module); m == nil || module == home.Module || len(t.outsiders(m)) == 0 || slices.Contains(t.loaded(home.Module), module) {
		return ""
	}
	for _, name := range t.touching(module, t.dependencies(home, "")) {
		if name.Module == module {
			text += name.Name + t.Shape(name)
		}
	}
	return text
}

// loaded returns the modules that importing one may run, each after those that it imports.
func (t *Tree) loaded(name string) (order []string) {
	seen := map[*module]bool{nil: true}
	var load func(m *module)
	load = func(m *module) {
		if !seen[m] {
			seen[m] = true
			for _, other := range t.loads(m) {
				load(other)
			}
			order = append(order, m.Name)
		}
	}
	load(t.module(name))
	return order
}

// loads returns the packages around m and the modules that it imports, under a condition or not.
func (t *Tree) loads(m *module) []*module {
	if m.loads != nil {
		return m.loads
	}
	m.loads = []*module{}
	add := func(name string) {
		for end := range len(name) + 1 {
			if end == len(name) || name[end] == '.' {
				m.loads = append(m.loads, t.module(name[:end]))
			}
		}
	}
	add(m.Name)
	closure.Statements(m.body, func(s syntax.Stmt) {
		for _, b := range m.ImportBindings(s) {
			if _, member := b.Target(); b.Origin != "" {
				add(strings.TrimSuffix(b.Origin+"."+member, "."))
			}
		}
	})
	return m.loads
}

// Setup returns the top-level statements of a module that may configure code outside the tree.
func (t *Tree) Setup(module string) (text string) {
	m := t.module(module)
	if m == nil {
		return ""
	}
	for _, s := range m.effects {
		if closure.AssignedValue(s) != nil && !m.isDiscarded(s) && !storesInside(s) {
			continue
		}
		external := false
		syntax.Walk(s, func(n syntax.Node) {
			external = external || slices.ContainsFunc(m.imports[closure.Dotted(n)], func(b *closure.Binding) bool { return t.module(b.Origin) == nil })
		})
		if external {
			text += syntax.Unparse(s) + "\n"
		}
	}
	return text
}

// storesInside reports whether n sets or deletes an attribute or an item.
func storesInside(n syntax.Node) (stores bool) {
	syntax.Walk(n, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Attribute:
			stores = stores || n.Ctx != syntax.Load
		case *syntax.Subscript:
			stores = stores || n.Ctx != syntax.Load
		}
	})
	return stores
}

// outsiders returns those of m, in order.
func (t *Tree) outsiders(m *module) []*outsider {
	if m.sorted {
		return m.outsiders
	}
	m.sorted = true
	for _, s := range m.body {
		touches := t.touchedBy(m, s)
		if len(touches) == 0 {
			continue
		}
		s = undocumented(s)
		sum := sha256.Sum256([]byte(syntax.Unparse(s)))
		name := Name{m.Name, fmt.Sprintf("<%x>", sum)}
		if m.outsiders = append(m.outsiders, &outsider{name, touches, isEmpty(s), map[*Tree][]*unit{}}); t.units[name] == nil {
			u := t.newUnit(name)
			u.statements, u.sum, u.uses = []syntax.Stmt{s}, sum, []Name{{m.Name, atImport}}
			closure.Stores(s, func(name string, _ syntax.Node) { u.uses = append(u.uses, Name{m.Name, name}) })
			t.scan(u, m, s)
		}
	}
	return m.outsiders
}

// touchedBy returns the names of other modules whose meaning the top-level statement s of m may change.
func (t *Tree) touchedBy(m *module, s syntax.Stmt) (touches []Name) {
	touch := func(name Name) {
		if name.Name == everything {
			name.Name = atImport // on which every name of the module depends
		}
		if name.Module != m.Name {
			touches = append(touches, name)
		}
	}
	ran := &unit{statements: []syntax.Stmt{s}}
	for _, part := range m.running(s) {
		t.scan(ran, m, part)
	}
	named := t.named(slices.DeleteFunc(ran.uses, func(name Name) bool { return name.Name == atImport || name.Name == everything })...)
	for _, u := range append(named.units, ran) {
		if owner := t.module(u.name.Module); owner != nil && len(owner.imports[u.name.Name]) == 0 && !owner.isSteady(u.name.Name) {
			touch(u.name)
		}
		for _, patched := range u.patches {
			touch(patched)
			if home, _, _ := t.Resolve(patched); home.Name != "" {
				touch(home)
			}
		}
	}
	if class, ok := s.(*syntax.ClassDef); ok {
		for _, base := range t.Lineage(Name{m.Name, class.Name}) {
			touch(base)
		}
	}
	return touches
}

// running returns the parts of the top-level statement s that may change something as it runs.
func (m *module) running(s syntax.Stmt) (parts []syntax.Stmt) {
	decorators := func(list []syntax.Expr) {
		for _, d := range list {
			if !m.isPlainDecorator(d) {
				parts = append(parts, &syntax.ExprStmt{Value: d})
			}
		}
	}
	switch s := s.(type) {
	case *syntax.Import, *syntax.ImportFrom:
	case *syntax.FunctionDef:
		decorators(s.DecoratorList)
		for _, value := range slices.Concat(s.Args.Defaults, s.Args.KwDefaults) {
			if value != nil {
				parts = append(parts, m.running(&syntax.ExprStmt{Value: value})...)
			}
		}
	case *syntax.ClassDef:
		decorators(s.DecoratorList)
		for _, keyword := range s.Keywords { // a metaclass is called
			parts = append(parts, &syntax.ExprStmt{Value: keyword.Value})
		}
		for _, member := range s.Body {
			parts = append(parts, m.running(member)...)
		}
	case *syntax.If:
		for _, inner := range slices.Concat([]syntax.Stmt{&syntax.ExprStmt{Value: s.Test}}, s.Body, s.Orelse) {
			parts = append(parts, m.running(inner)...)
		}
	default:
		acts := storesInside(s)
		syntax.Walk(s, func(n syntax.Node) {
			switch n.(type) {
			case *syntax.Call, *syntax.AugAssign:
				acts = true
			}
		})
		if acts {
			parts = append(parts, s)
		}
	}
	return parts
}

// isEmpty reports whether s, which has no docstring, is a class with nothing of its own.
func isEmpty(s syntax.Stmt) bool {
	class, ok := s.(*syntax.ClassDef)
	return ok && len(class.Keywords)+len(class.DecoratorList) == 0 && !slices.ContainsFunc(class.Body, func(s syntax.Stmt) bool {
		_, isPass := s.(*syntax.Pass)
		return !isPass
	})
}

// Lineage returns the class name, and the classes in the tree that it derives from. It returns nil if name is no class.
func (t *Tree) Lineage(name Name) []Name {
	if m := t.module(name.Module); m == nil || m.class(name.Name) == nil {
		return nil
	}
	found := []Name{name}
	for i := 0; i < len(found); i++ {
		m := t.module(found[i].Module)
		for _, base := range m.class(found[i].Name).Bases {
			if home, ok := t.classOf(m, baseName(base)); ok && !slices.Contains(found, home) {
				found = append(found, home)
			}
		}
	}
	return found
}
