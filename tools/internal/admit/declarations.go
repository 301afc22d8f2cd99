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
	x := extraction{s: s, used: map[*unit][]*global{}, modules: map[string]bool{}, seen: map[*needs]bool{}}
	x.follow(&in.needs)
	for known := 0; known < x.count; { // what a class's body runs depends on which members are used
		known = x.count
		for _, u := range slices.SortedFunc(maps.Keys(x.used), func(a, b *unit) int { return strings.Compare(a.file.Path, b.file.Path) }) {
			for _, g := range x.used[u] {
				x.followDefinition(g)
			}
		}
	}
	used := x.used
	for _, name := range slices.Sorted(maps.Keys(x.modules)) {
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

// extraction gathers the globals that replay needs.
type extraction struct {
	s       *Session
	used    map[*unit][]*global
	count   int
	modules map[string]bool
	seen    map[*needs]bool
}

func (x *extraction) imports(name string) {
	for !closure.IsStandard(name) && name != "" && name != "typing_extensions" {
		x.modules[name], name = true, name[:max(0, strings.LastIndexByte(name, '.'))]
	}
}

func (x *extraction) follow(n *needs) {
	if x.seen[n] {
		return
	}
	x.seen[n] = true
	for _, name := range n.imports {
		x.imports(name)
	}
	for _, part := range n.parts {
		x.follow(part)
	}
	for _, g := range n.runs {
		if g.unit.origin == ir.Prelude || g.TypingOnly || slices.Contains(x.used[g.unit], g) || !x.admitted(g) {
			continue
		}
		x.used[g.unit], x.count = append(x.used[g.unit], g), x.count+1
		x.imports(g.unit.module.Name)
		x.imports(g.Origin)
		x.follow(&g.needs)
		switch meaning := g.meaning.(type) {
		case *module:
			x.imports(meaning.Name)
		case *class:
			if meaning.typ == nil {
				break
			}
			if init := x.s.initialiser(meaning); init != nil {
				x.follow(&init.needs)
			}
		}
	}
}

// admitted reports whether running g's statement runs only admitted code. Admission also looks at names that it goes on to refuse.
func (x *extraction) admitted(g *global) bool {
	switch meaning := g.meaning.(type) {
	case *constant:
		return meaning.why == nil
	case *function:
		return catch(func() { x.s.signature(meaning) }) == nil
	}
	return g.fault == nil
}

// followDefinition follows the names that running g's statement evaluates.
func (x *extraction) followDefinition(g *global) {
	var parts []syntax.Expr
	switch s := g.Stmt.(type) {
	case *syntax.FunctionDef:
		parts = slices.Concat(s.DecoratorList, s.Args.Defaults, s.Args.KwDefaults)
	case *syntax.ClassDef:
		parts = slices.Concat(s.DecoratorList, s.Bases)
		for _, stmt := range s.Body {
			if field, ok := stmt.(*syntax.AnnAssign); ok && isClassVar(field) {
				parts = append(parts, annotationHead(field.Annotation)) // @dataclass looks this name up
			}
		}
	default:
		if standIn := g.standInText(); standIn == "" {
			parts = append(parts, closure.AssignedValue(s))
		}
	}
	l := x.s.lowerer(g.unit, g.Stmt, &needs{})
	l.class = g.owner
	for _, e := range parts {
		if e == nil {
			continue
		}
		syntax.Inspect(e, func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.Name, *syntax.Attribute:
				l.staticIfAny(n.(syntax.Expr))
			case *syntax.Lambda, *syntax.ListComp, *syntax.SetComp, *syntax.DictComp, *syntax.GeneratorExp:
				return false // these have names of their own, and were lowered
			}
			return true
		})
	}
	x.follow(l.needs)
}

// standInText returns a statement to run in place of g's, whose arguments admission does not look at, or "".
func (g *global) standInText() string {
	if _, isCall := closure.AssignedValue(g.Stmt).(*syntax.Call); !isCall || g.owner != nil {
		return ""
	}
	switch g.meaning.(type) {
	case *typeVar:
		return g.Name + " = __import__('typing').TypeVar('" + g.Name + "')"
	case *newType:
		return g.Name + " = __import__('typing').NewType('" + g.Name + "', object)"
	case logger:
		return g.Name + " = __import__('logging').getLogger(__name__)"
	}
	return ""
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
		if g := e.globals[slices.IndexFunc(e.globals, func(g *global) bool { return g.Stmt == s })]; g.standInText() != "" {
			e.put(s.Pos().Line, g.standInText())
			return
		}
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
			some.Module = "typing"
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
		if def, ok := s.(*syntax.FunctionDef); ok && !runsUnasked(def.Name) && !slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return closure.IsAccessor(def, d) }) { // it may override an abstract method
			e.lines[first-1] = indent + "def " + def.Name + "(*_, **__): raise NotImplementedError"
		}
	}
}

// runsUnasked reports whether Python calls a method of this name when replay makes, copies or drops an object.
func runsUnasked(name string) bool {
	return slices.Contains(strings.Fields("__new__ __del__ __copy__ __deepcopy__ __reduce__ __reduce_ex__ __getstate__ __setstate__ __getnewargs__ __set_name__"), name)
}

// harmless reports whether running the statement s of a class body runs none of the user's code, or is part of the class's layout.
func (e *excerpt) harmless(def *syntax.ClassDef, s syntax.Stmt) bool {
	if field, ok := s.(*syntax.AnnAssign); ok && (field.Value == nil || !isClassVar(field) && slices.ContainsFunc(e.globals, func(g *global) bool {
		c, ok := g.meaning.(*class)
		return ok && c.def == def && c.typ != nil && (c.kind == tupleClass || c.options != nil)
	})) {
		return true
	}
	safe := true
	syntax.Inspect(s, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FunctionDef:
			safe = safe && !runsUnasked(n.Name)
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
