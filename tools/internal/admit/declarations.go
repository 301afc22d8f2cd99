package admit

import (
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Declaration is the part of a module that a function depends on. Its
// annotations may name what is left out, so it must be compiled as under
// `from __future__ import annotations`.
type Declaration struct {
	Module, File string
	IsPackage    bool
	Kind         DeclarationKind
	Source       string // every other line is blank, so line numbers hold
}

// DeclarationKind says which file of a module a Declaration is from.
type DeclarationKind uint8

// The kinds. A sidecar's text runs in its module's namespace, after the source's.
const (
	SourceText DeclarationKind = iota
	ProofsText
)

// Declarations returns the top-level statements that f and its contract depend
// on, by module name. A module that is only imported has an empty one.
func (s *Session) Declarations(f *ir.Func) (declarations []Declaration) {
	in := s.instances[f]
	if in == nil || in.fn == nil {
		return nil
	}
	used, modules := map[*unit][]*global{}, map[string]bool{}
	imports := func(name string) {
		for !closure.IsStandard(name) && name != "" && name != "typing_extensions" {
			modules[name], name = true, name[:max(0, strings.LastIndexByte(name, '.'))]
		}
	}
	seen := map[*needs]bool{}
	var visit func(n *needs)
	visit = func(n *needs) {
		for _, name := range n.imports {
			imports(name)
		}
		for _, g := range n.globals {
			if g.unit.origin == ir.Prelude || g.TypingOnly || slices.Contains(used[g.unit], g) {
				continue
			}
			used[g.unit] = append(used[g.unit], g)
			imports(g.unit.module.Name)
			imports(g.Origin)
			switch meaning := g.meaning.(type) {
			case *module:
				imports(meaning.Name)
			case *class:
				if init := s.initialiser(meaning); init != nil {
					init.needs.walk(seen, visit)
				}
			}
		}
	}
	in.needs.walk(seen, visit)
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		m := s.module(name)
		if m == nil || m.source == nil {
			declarations = append(declarations, Declaration{Module: name, IsPackage: true})
			continue
		}
		declarations = append(declarations, Declaration{name, m.source.file.Path, m.IsPackage, SourceText, m.source.excerpt(used[m.source])})
		for _, u := range []*unit{m.stub, m.proofs} {
			if len(used[u]) > 0 {
				declarations = append(declarations, Declaration{name, u.file.Path, m.IsPackage, ProofsText, u.excerpt(used[u])})
			}
		}
	}
	return declarations
}

// initialiser returns the admitted __init__ or __post_init__ that making an instance of c runs, or nil.
func (s *Session) initialiser(c *class) (in *instance) {
	name := map[classKind]string{plainClass: "__init__", dataClass: "__post_init__"}[c.kind]
	l := s.inClass(c, c)
	if g, _ := c.find(name); g == nil || l.guard(func() {
		fn := l.methodOf(g)
		r := s.declaredRequest(fn)
		if fn.isInit() {
			r.class = c
		}
		in = s.instantiate(fn, r)
		s.settle(in.f)
	}) != nil || in.fault != nil {
		return nil
	}
	return in
}

// Constructor returns the function that calling the ordinary class of the record type t runs, or nil if none is admitted.
func (s *Session) Constructor(t *ir.Type) *ir.Func {
	if c := s.classes[t]; c != nil && c.kind == plainClass {
		if in := s.initialiser(c); in != nil {
			return in.f
		}
	}
	return nil
}

// excerpt returns u's text with only the statements that bind the globals.
func (u *unit) excerpt(globals []*global) string {
	e := excerpt{u, make([]string, len(u.tree.Lines)+1), globals}
	closure.Statements(u.tree.Body, e.topLevel)
	for _, s := range u.tree.ContractImports {
		if text := e.importText(s); text != "" {
			e.lines = append(e.lines, text)
		}
	}
	return strings.Join(e.lines, "\n") + "\n"
}

type excerpt struct {
	unit    *unit
	lines   []string
	globals []*global
}

func (e *excerpt) uses(s syntax.Stmt) bool {
	return slices.ContainsFunc(e.globals, func(g *global) bool { return g.Stmt == s })
}

func (e *excerpt) topLevel(s syntax.Stmt) {
	if !e.uses(s) {
		return
	}
	switch s := s.(type) {
	case *syntax.Import, *syntax.ImportFrom:
		e.put(s.Pos().Line, e.importText(s))
	case *syntax.FunctionDef, *syntax.ClassDef:
		if e.unit.origin == ir.Assumed {
			return
		}
		first := syntax.FirstLine(s)
		copy(e.lines[first-1:], e.unit.tree.Lines[first-1:s.End().Line])
		if class, ok := s.(*syntax.ClassDef); ok {
			e.prune(class)
		}
	default:
		for i, line := range strings.Split(e.unit.tree.Text(s), "\n") {
			e.put(s.Pos().Line+i, line)
		}
	}
}

func (e *excerpt) put(line int, text string) {
	if e.lines[line-1] != "" {
		text = "; " + text
	}
	e.lines[line-1] += text
}

// importText returns an import of only those items of s that are used.
func (e *excerpt) importText(s syntax.Stmt) string {
	var items []*syntax.Alias
	for _, g := range e.globals {
		if g.Stmt == s {
			items = append(items, g.Alias)
		}
	}
	slices.SortFunc(items, func(a, b *syntax.Alias) int { return strings.Compare(a.Name, b.Name) })
	if items == nil {
		return ""
	}
	if from, ok := s.(*syntax.ImportFrom); ok {
		some := *from
		if some.Names = items; some.Module == "typing_extensions" {
			return "" // only annotations and no-ops are taken from it
		}
		return strings.TrimSpace(syntax.Unparse(&some))
	}
	return strings.TrimSpace(syntax.Unparse(&syntax.Import{Names: items}))
}

// prune replaces by `pass` each unused statement of a class whose definition would run code.
func (e *excerpt) prune(class *syntax.ClassDef) {
	for _, s := range class.Body {
		first, last := syntax.FirstLine(s), s.End().Line
		indent := e.unit.tree.Lines[first-1]
		indent = indent[:len(indent)-len(strings.TrimLeft(indent, " \t"))]
		if inner, ok := s.(*syntax.ClassDef); ok && e.uses(s) {
			e.prune(inner)
		}
		if e.uses(s) || e.harmless(class, s) || len(indent) != s.Pos().Col-1 {
			continue
		}
		clear(e.lines[first-1 : last])
		e.lines[first-1] = indent + "pass"
		if def, ok := s.(*syntax.FunctionDef); ok && !slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return closure.IsAccessor(def, d) }) { // it may override an abstract method
			e.lines[first-1] = indent + "def " + def.Name + "(*_, **__): raise NotImplementedError"
		}
	}
}

// harmless reports whether running the statement s of a class body runs none of the user's code, or is part of the class's layout.
func (e *excerpt) harmless(def *syntax.ClassDef, s syntax.Stmt) bool {
	if field, ok := s.(*syntax.AnnAssign); ok && (field.Value == nil || !isClassVar(field) && slices.ContainsFunc(e.globals, func(g *global) bool {
		c, ok := g.meaning.(*class)
		return ok && c.def == def && (c.kind == tupleClass || c.options != nil)
	})) {
		return true
	}
	safe := true
	syntax.Inspect(s, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FunctionDef:
			for _, d := range n.DecoratorList {
				safe = safe && slices.Contains([]string{"property", "staticmethod", "classmethod"}, closure.Dotted(d))
			}
			for _, d := range slices.Concat(n.Args.Defaults, n.Args.KwDefaults) {
				_, literal := d.(*syntax.Constant)
				safe = safe && (d == nil || literal)
			}
			return false
		case *syntax.Name:
			safe = safe && n.Ctx == syntax.Store
		case *syntax.ClassDef, *syntax.Import, *syntax.ImportFrom:
			safe = false
		}
		return true
	})
	return safe
}
