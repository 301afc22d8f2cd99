package source

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// A module is the top-level statements of one, sorted by what they are for.
type module struct {
	*closure.Module
	err        error
	body       []syntax.Stmt
	bindings   map[string][]syntax.Stmt // other than plain imports
	imports    map[string][]*closure.Binding
	stars      []string // the modules that are imported with *
	subclasses map[string][]string
	effects    []syntax.Stmt
	globals    map[string]bool // those that a function declares
}

// module returns nil if there is no such module.
func (t *Tree) module(name string) *module {
	m, ok := t.modules[name]
	if ok {
		return m
	}
	if found := t.files.Module(name); found != nil {
		m = &module{Module: found, bindings: map[string][]syntax.Stmt{}, imports: map[string][]*closure.Binding{}, subclasses: map[string][]string{}}
	}
	if t.modules[name] = m; m == nil || m.Source == nil {
		return m
	}
	tree, err := m.Source.Parse()
	if m.err = err; err != nil {
		return m
	}
	m.body = slices.DeleteFunc(slices.Concat(tree.ContractImports, tree.Body), isMainGuard)
	for _, s := range m.body {
		m.add(s)
	}
	for _, s := range m.body {
		if t.acts(m, s) {
			m.effects = append(m.effects, s)
		}
	}
	return m
}

func isMainGuard(s syntax.Stmt) bool {
	guard, ok := s.(*syntax.If)
	return ok && len(guard.Orelse) == 0 && strings.ReplaceAll(syntax.Unparse(guard.Test), `"`, "'") == "__name__ == '__main__'"
}

func (m *module) add(s syntax.Stmt) {
	closure.Statements([]syntax.Stmt{s}, func(inner syntax.Stmt) {
		for _, b := range m.ImportBindings(inner) {
			if b.Name == everything {
				m.stars = append(m.stars, b.Origin)
			} else {
				m.imports[b.Name] = append(m.imports[b.Name], b)
			}
		}
	})
	switch s := s.(type) {
	case *syntax.Import, *syntax.ImportFrom:
		return
	case *syntax.ClassDef:
		for _, base := range s.Bases {
			m.subclasses[baseName(base)] = append(m.subclasses[baseName(base)], s.Name)
		}
	}
	closure.Stores(s, func(name string, _ syntax.Node) {
		if !slices.Contains(m.bindings[name], s) {
			m.bindings[name] = append(m.bindings[name], s)
		}
	})
}

func baseName(base syntax.Expr) string {
	if generic, ok := base.(*syntax.Subscript); ok {
		base = generic.Value
	}
	return closure.Dotted(base)
}

// acts reports whether the top-level statement s may do more than bind new names.
func (t *Tree) acts(m *module, s syntax.Stmt) (acts bool) {
	syntax.Inspect(s, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Lambda:
			return false
		case *syntax.ExprStmt:
			_, isText := n.Value.(*syntax.Constant)
			acts = acts || !isText
		case *syntax.AugAssign:
			acts = acts || closure.Dotted(n.Target) != "__all__"
		case *syntax.Attribute:
			acts = acts || n.Ctx != syntax.Load
		case *syntax.Subscript:
			acts = acts || n.Ctx != syntax.Load
		case *syntax.Call:
			root, _, _ := strings.Cut(closure.Dotted(n.Func), ".")
			acts = acts || root == "" || len(m.bindings[root]) > 0 || root == "setattr" || root == "exec" ||
				slices.ContainsFunc(m.imports[root], func(b *closure.Binding) bool { return !closure.IsStandard(b.Origin) })
		case *syntax.ImportFrom:
			acts = acts || n.Names[0].Name == everything || n.Module == "__future__"
		}
		return !acts
	})
	// Which of an import and another binding of one name comes last matters.
	for _, b := range m.ImportBindings(s) {
		acts = acts || len(m.bindings[b.Name]) > 0
	}
	return acts
}

func (m *module) class(name string) *syntax.ClassDef {
	for _, s := range slices.Backward(m.bindings[name]) {
		if class, ok := s.(*syntax.ClassDef); ok {
			return class
		}
	}
	return nil
}

// isType reports whether name may be what an annotation in quotes means.
func (m *module) isType(name string) bool {
	return len(m.imports[name]) > 0 || slices.ContainsFunc(m.bindings[name], func(s syntax.Stmt) bool {
		_, isDef := s.(*syntax.FunctionDef)
		return !isDef
	})
}

func (m *module) methods(class string) (defs []*syntax.FunctionDef) {
	if c := m.class(class); c != nil {
		for _, s := range c.Body {
			if def, ok := s.(*syntax.FunctionDef); ok {
				defs = append(defs, def)
			}
		}
	}
	return defs
}

// Fault returns why a module cannot be read, or nil.
func (t *Tree) Fault(name string) error {
	if m := t.module(name); m != nil {
		return m.err
	}
	return nil
}

// exported returns the names in __all__, or else the definitions with no leading underscore.
func (t *Tree) exported(name string) []string {
	m := t.module(name)
	if m == nil {
		return nil
	}
	names, listed := m.all()
	if !listed {
		closure.Statements(m.body, func(s syntax.Stmt) {
			switch s := s.(type) {
			case *syntax.FunctionDef:
				names = append(names, s.Name)
			case *syntax.ClassDef:
				names = append(names, s.Name)
			case *syntax.Assign, *syntax.AnnAssign:
				if _, isLambda := closure.AssignedValue(s).(*syntax.Lambda); isLambda {
					closure.Stores(s, func(name string, _ syntax.Node) { names = append(names, name) })
				}
			}
		})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again || name == "" || !listed && name[0] == '_'
	})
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
		if def != nil || home.Name == "" && len(t.module(name).imports[exported]) > 0 || home.Name != "" && t.module(home.Module).isLambda(home.Name) {
			public = append(public, Name{name, exported})
		}
		if home.Name == "" {
			continue
		}
		seen := map[string]bool{}
		for _, class := range t.module(home.Module).lineage(home.Name) {
			for _, method := range t.module(home.Module).methods(class) {
				if !seen[method.Name] && (method.Name[0] != '_' || strings.HasSuffix(method.Name, "__")) {
					seen[method.Name], public = true, append(public, Name{name, exported + "." + method.Name})
				}
			}
		}
	}
	return public
}

func (m *module) isLambda(name string) bool {
	return slices.ContainsFunc(m.bindings[name], func(s syntax.Stmt) bool {
		_, ok := closure.AssignedValue(s).(*syntax.Lambda)
		return ok
	})
}

// lineage returns a class and its private ancestors in the module, the nearest first.
func (m *module) lineage(name string) []string {
	classes := []string{name}
	for i := 0; i < len(classes); i++ {
		if class := m.class(classes[i]); class != nil {
			for _, base := range class.Bases {
				if parent := baseName(base); m.class(parent) != nil && parent[0] == '_' && !slices.Contains(classes, parent) {
					classes = append(classes, parent)
				}
			}
		}
	}
	return classes
}

// all returns the names in __all__, if it is made of literals alone.
func (m *module) all() (names []string, known bool) {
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
	top, method, isMethod := strings.Cut(name.Name, ".")
	at := Name{name.Module, top}
	for hops := 0; hops < 32; hops++ {
		m := t.module(at.Module)
		if m == nil || m.err != nil {
			return Name{}, nil, m == nil && hops == 0
		}
		bound, imports := m.bindings[at.Name], m.imports[at.Name]
		switch {
		case len(bound) == 0 && len(imports) == 1:
			at.Module, at.Name = imports[0].Target()
		case len(bound) == 0 && len(imports) == 0 && len(m.stars) == 1:
			at.Module = m.stars[0]
		case len(bound) == 0:
			dynamic := len(m.bindings["__getattr__"])+len(m.stars)+len(imports) > 0 || slices.ContainsFunc(m.effects, func(s syntax.Stmt) bool {
				text := syntax.Unparse(s)
				return strings.Contains(text, "globals") || strings.Contains(text, "setattr") || strings.Contains(text, "exec")
			})
			return Name{}, nil, !dynamic
		case len(bound) == 1 && isName(closure.AssignedValue(bound[0])):
			at.Name = closure.Dotted(closure.AssignedValue(bound[0]))
		case isMethod:
			return m.method(at, method)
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

func isName(e syntax.Expr) bool {
	_, ok := e.(*syntax.Name)
	return ok
}

func (m *module) method(class Name, method string) (home Name, def *syntax.FunctionDef, gone bool) {
	for _, owner := range m.lineage(class.Name) {
		for _, def := range m.methods(owner) {
			if def.Name == method {
				return Name{class.Module, owner + "." + method}, def, false
			}
		}
	}
	c := m.class(class.Name)
	if c == nil || len(c.Bases) > 0 || strings.HasPrefix(method, "__") {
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

// Generator starts the [Kind] of a def that yields.
const Generator = "a generator"

// Kind says how callers use def, where its parameters and its body's results do not.
func Kind(def *syntax.FunctionDef) string {
	kind := "a function"
	if def == nil {
		return kind
	}
	for _, s := range def.Body {
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.Yield, *syntax.YieldFrom:
				kind = Generator
			case *syntax.FunctionDef, *syntax.Lambda:
				return false
			}
			return true
		})
	}
	for _, d := range def.DecoratorList {
		switch lastPart(d) {
		case "property", "cached_property":
			kind += " that is read as an attribute"
		case "staticmethod", "classmethod":
			kind += " that takes no instance"
		}
	}
	if def.IsAsync {
		kind += " that is awaited"
	}
	return kind
}
