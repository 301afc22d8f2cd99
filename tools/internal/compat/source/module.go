package source

import (
	"bytes"
	"slices"
	"strings"
	"sync"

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
	tree       *syntax.Module
	exports    []string
	patches    func() []closure.Patch
	loads      []*module // some may be nil
	all        func() (names []string, known bool)
	outsiders  []*outsider
	sorted     bool // outsiders is set
}

// module returns nil if there is no such module.
func (t *Tree) module(name string) *module {
	m, ok := t.modules[name]
	if ok {
		return m
	}
	if found := t.files.Module(name); found != nil {
		m = &module{Module: found, bindings: map[string][]syntax.Stmt{}, imports: map[string][]*closure.Binding{}, subclasses: map[string][]string{}}
		m.all, m.patches = sync.OnceValues(m.listed), func() []closure.Patch { return nil }
	}
	if t.modules[name] = m; m == nil || m.Source == nil {
		return m
	}
	tree, err := m.Source.Parse()
	if m.err = err; err != nil {
		return m
	}
	m.patches = func() []closure.Patch { return m.Source.Effects().Patches }
	m.tree, m.body = tree, slices.DeleteFunc(slices.Concat(tree.ContractImports, tree.Body), isMainGuard)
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

// ImportBindings also follows a relative import to the folder that the module's top
// package is in, which is a package too if it is imported with no __init__.py.
func (m *module) ImportBindings(s syntax.Stmt) []*closure.Binding {
	bindings := m.Module.ImportBindings(s)
	from, ok := s.(*syntax.ImportFrom)
	if !ok || m.Absolute(from) != "" {
		return bindings
	}
	const folder = "folder"
	inside := &closure.Module{Name: folder + "." + m.Name, IsPackage: m.IsPackage}
	for _, b := range bindings {
		b.Origin = strings.TrimPrefix(inside.Absolute(from), folder+".")
		if from.Module == "" && b.Origin != "" { // `from . import x` is then `import x`
			b.Stmt, b.Origin, b.Alias = &syntax.Import{}, b.Alias.Name, &syntax.Alias{Name: b.Alias.Name, Asname: b.Name}
		}
	}
	return bindings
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
		case *syntax.ClassDef:
			acts = acts || slices.ContainsFunc(n.Body, func(member syntax.Stmt) bool {
				_, isExpr := member.(*syntax.ExprStmt)
				return isExpr && t.acts(m, member)
			})
			return false
		case *syntax.FunctionDef, *syntax.Lambda:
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
	acts = acts || m.isDiscarded(s)
	// Which of an import and another binding of one name comes last matters.
	for _, b := range m.ImportBindings(s) {
		acts = acts || len(m.bindings[b.Name]) > 0
	}
	return acts
}

// isDiscarded reports whether s gives the result of a call to a private name that nothing reads.
func (m *module) isDiscarded(s syntax.Stmt) (discarded bool) {
	if _, isCall := closure.AssignedValue(s).(*syntax.Call); isCall && !m.isInert(s) {
		closure.Stores(s, func(name string, _ syntax.Node) {
			discarded = name == "_" || name[0] == '_' && bytes.Count(m.Source.Data, []byte(name)) == 1
		})
	}
	return discarded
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
