package admit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// entity is what a name means, if that is known without running anything: a
// library, *module, *function, *class, *constant, *typeVar, *newType, logger,
// caught, known, *building or unusable.
type entity any

// library is a built-in, such as "len", or a dotted name outside the user's files.
type library string

// module is a user's module, with its sidecars. Any unit may be nil.
type module struct {
	*closure.Module
	source, proofs, stub *unit
	imported             []*module // lazily: itself and all that importing it may import
	derived              []*class
	patches              map[patchKey]*diag.Diagnostic
}

// unit is one file's namespace.
type unit struct {
	module  *module
	file    *closure.File
	origin  ir.Origin // Assumed for a stub
	rank    int       // of a prelude file
	tree    *syntax.Module
	fault   *diag.Diagnostic // why there is no tree
	scope   *closure.Scope
	ghosts  *closure.Scope // the imports of contract lines
	globals map[*closure.Binding]*global

	imports  []*closure.Binding
	mentions map[string][]*closure.Mention
	defs     map[string][]*syntax.FunctionDef // lazily, by qualified name
	renamed  map[string][]string              // the other names that imports give to each name
}

// global is a name of a module or class body.
type global struct {
	*closure.Binding
	unit    *unit
	owner   *class
	meaning entity
	fault   *diag.Diagnostic
	busy    bool
	needs   needs
}

func (u *unit) pos(n syntax.Node) *ir.Pos {
	return &ir.Pos{File: u.file.Path, Line: n.Pos().Line, Col: n.Pos().Col, EndLine: n.End().Line, EndCol: n.End().Col}
}

func (u *unit) syntaxFault(e *syntax.Error) *diag.Diagnostic {
	return u.refusal(syntax.Span{From: e.Pos, To: e.Pos}, e.Code, "", "%s", e.Msg)
}

func (u *unit) scan() *closure.Effects {
	if u.fault != nil {
		return &closure.Effects{}
	}
	return u.file.Effects()
}

// module returns the user's module of that name, or nil.
func (s *Session) module(name string) *module {
	m, ok := s.modules[name]
	if !ok {
		if files := s.files.Module(name); files != nil {
			m = &module{Module: files}
			m.source, m.proofs, m.stub = s.unit(m, files.Source, ir.User), s.unit(m, files.Proofs, ir.Sidecar), s.unit(m, files.Contracts, ir.Assumed)
		}
		s.modules[name] = m
	}
	return m
}

func (s *Session) unit(m *module, file *closure.File, origin ir.Origin) *unit {
	if file == nil {
		return nil
	}
	u := &unit{module: m, file: file, origin: origin, globals: map[*closure.Binding]*global{}}
	tree, err := file.Parse()
	if err == nil && origin != ir.Prelude {
		err = tree.CheckVersion(s.python.Minor)
	}
	if e := (*syntax.Error)(nil); errors.As(err, &e) {
		u.fault, tree = u.syntaxFault(e), &syntax.Module{}
	} else if err != nil {
		u.fault, tree = u.refusal(fileStart(), "unreadable-file", "", "%v", err), &syntax.Module{}
	}
	u.tree, u.ghosts = tree, s.files.Scope(m.Module, tree.ContractImports)
	if u.scope = u.ghosts; u.fault == nil { // or else both are empty
		u.scope = s.files.ScopeOf(m.Module, file)
	}
	return u
}

func fileStart() syntax.Span {
	return syntax.Span{From: syntax.Pos{Line: 1, Col: 1}, To: syntax.Pos{Line: 1, Col: 1}}
}

func (u *unit) global(b *closure.Binding) *global {
	g := u.globals[b]
	if g == nil {
		g = &global{Binding: b, unit: u}
		u.globals[b] = g
	}
	return g
}

// find returns the top-level name of u, or nil if it has none.
func (l *lowerer) find(u *unit, name string) *global {
	if u == nil {
		return nil
	}
	if u.fault != nil {
		panic(l.because(u.fault, "`"+name+"`"))
	}
	b, why := u.scope.Names[name], ""
	if b == nil {
		why = u.scope.Open
	} else {
		why = b.Unstable
	}
	if u.origin != ir.Prelude {
		if at := u.scan().Globals[name]; at != nil {
			why = fmt.Sprintf("line %d rebinds it", at.Pos().Line)
		} else if at := u.scan().Dynamic; at != nil {
			why = fmt.Sprintf("line %d may bind any name", at.Pos().Line)
		}
	}
	if why != "" {
		panic(l.rebound(name, u, why))
	}
	if b == nil {
		return nil
	}
	return u.global(b)
}

func (l *lowerer) rebound(name string, u *unit, why string) *diag.Diagnostic {
	return l.refusal("rebound-name", "bind it once, at the top level, or pass it as an argument", "`%s` has no fixed meaning in %s: %s", name, u.module.Name, why)
}

// globalName returns the meaning of a name that is not local.
func (l *lowerer) globalName(name string) entity {
	u := l.unit
	m := u.module
	var g *global
	switch u.origin {
	case ir.Assumed:
		if g = l.find(u, name); g == nil || m.source != nil && m.source.scope.Names[name] != nil && g.Alias == nil {
			g = l.find(m.source, name)
		}
	case ir.Sidecar:
		if g = l.find(u, name); g == nil {
			g = l.find(m.source, name)
		}
	default:
		g = l.find(u, name)
	}
	if g == nil && (l.clause != nil || u.origin == ir.Sidecar) {
		g = l.ghostName(name)
	}
	switch {
	case g != nil:
		return l.meaning(g)
	case closure.IsBuiltin(name) || name == "__name__":
		return l.library(name)
	case u.origin == ir.Prelude && l.s.preludeDef(name) != nil:
		return l.s.preludeDef(name)
	case l.clause != nil && isContractWord(name):
		return library("contract." + name)
	}
	panic(l.refusal("undefined-name", "define or import it; a contract may use a `#@ import` line", "`%s` is not defined", name))
}

// ghostName finds a name that only contracts can see.
func (l *lowerer) ghostName(name string) *global {
	m := l.unit.module
	for _, u := range []*unit{l.unit, m.source} {
		if u != nil && u.ghosts.Names[name] != nil {
			if closure.IsBuiltin(name) {
				panic(l.refusal("sidecar-shadows", "import it under another name", "the contract import `%s` shadows a built-in", name))
			}
			return u.global(u.ghosts.Names[name])
		}
	}
	if m.proofs != nil && m.proofs.fault != nil && (closure.IsBuiltin(name) || isContractWord(name)) {
		return nil
	}
	return l.find(m.proofs, name)
}

// meaning returns what g is bound to, and records that the code needs it.
func (l *lowerer) meaning(g *global) entity {
	if add(&l.needs.globals, g); !l.typing {
		l.needs.need(g)
	}
	if g.Accelerator != "" {
		l.suppose("`" + g.Name + "` is the def as written, though " + g.Accelerator + " may replace it on import")
	}
	if g.TypingOnly && !l.typing {
		panic(l.refusal("undefined-name", "import it outside `if TYPE_CHECKING`", "`%s` is not bound at run time", g.Name))
	}
	if g.unit.origin == ir.Sidecar && l.unit.origin != ir.Sidecar && (l.clause == nil || !l.clause.ghost) {
		panic(l.refusal("ghost-name", "use ghost_ensures, an invariant or a proof line", "`%s` is a sidecar's, which code, requires and ensures cannot name", g.Name))
	}
	if g.busy {
		panic(l.refusal("cyclic-definition", "", "`%s` is defined in terms of itself", g.Name))
	}
	if g.meaning == nil && g.fault == nil {
		top := l.s.inStatement(g)
		top.typing, g.busy = g.TypingOnly, true
		g.fault = top.guard(func() {
			meaning := top.define(g)
			top.checkShadowing(g, meaning)
			g.meaning = meaning
		})
		g.busy = false
	}
	if g.fault != nil {
		panic(l.because(g.fault, "`"+g.Name+"`"))
	}
	return g.meaning
}

// checkShadowing refuses a sidecar's name that code would take to mean something else.
func (l *lowerer) checkShadowing(g *global, meaning entity) {
	if g.unit.origin != ir.Sidecar || g.owner != nil {
		return
	}
	theirs := l.find(g.unit.module.source, g.Name)
	if theirs != nil && l.meaning(theirs) != meaning || closure.IsBuiltin(g.Name) || isContractWord(g.Name) {
		panic(l.refusal("sidecar-shadows", "rename it", "the sidecar's `%s` shadows a name of its module or a built-in", g.Name))
	}
}

// define works out what a top-level statement binds g to.
func (l *lowerer) define(g *global) entity {
	switch s := g.Stmt.(type) {
	case *syntax.FunctionDef:
		return l.function(g, s)
	case *syntax.ClassDef:
		return l.defineClass(g, s)
	case *syntax.Import, *syntax.ImportFrom:
		for _, b := range g.unit.scope.Extra[g.Name] {
			g.needs.need(g.unit.global(b))
		}
		return l.imported(g.Binding)
	}
	return l.defineValue(g)
}

// imported returns what an import binds.
func (l *lowerer) imported(b *closure.Binding) entity {
	from, name := b.Target()
	if from == "" {
		panic(l.refusal("missing-import", "pass the package's root with --path", "this relative import goes above the top package"))
	}
	m := l.importModule(from)
	if name == "" {
		return m
	}
	if pkg, ok := m.(*module); ok {
		// `from . import sub` in a package's __init__ names the submodule, not itself.
		if own := pkg.source; own == nil || own.scope.Names[name] == nil || own.scope.Names[name] == b {
			if sub := l.s.module(from + "." + name); sub != nil {
				return sub
			}
		}
	}
	return l.member(m, name)
}

// importModule returns the module of that name.
func (l *lowerer) importModule(name string) entity {
	top, _, _ := strings.Cut(name, ".")
	switch {
	case l.unit.origin == ir.Prelude && l.s.preludeModule(name) != nil:
		return l.s.preludeModule(name)
	case l.unit.origin == ir.Prelude:
		return l.library(name)
	case top == "typing_extensions":
		return l.library("typing")
	}
	m := l.s.module(name)
	if closure.IsStandard(top) {
		if shadow := l.s.module(top); shadow != nil && shadow.source != nil {
			panic(l.refusal("shadowed-module", "rename "+shadow.Source.Path, "`%s` may be the standard module or yours", top))
		}
		return l.library(name)
	}
	if m == nil { // a namespace package, or a missing module
		m = &module{Module: &closure.Module{Name: name, IsPackage: true}}
		l.s.namespaces[name] = cmp.Or(l.s.namespaces[name], m)
		return l.s.namespaces[name]
	}
	return m
}

func (l *lowerer) library(name string) entity {
	lib := library(strings.TrimPrefix(name, "builtins."))
	add(&l.needs.libraries, lib)
	return lib
}

// member returns the attribute name of a module, library or class, or nil if that takes evaluation.
func (l *lowerer) member(of entity, name string) entity {
	switch of := of.(type) {
	case library:
		// A stub may give contracts to what the prelude does not model.
		if m := l.s.module(string(of)); l.unit.origin != ir.Prelude && m != nil && m.source == nil && m.stub.scope.Names[name] != nil {
			return l.member(m, name)
		}
		return l.library(string(of) + "." + name)
	case *class:
		return l.classMember(of, l.mangle(name))
	case *building:
		if name = l.mangle(name); of.locals[name] == nil && l.instanceMember(of.class, name) != nil {
			return l.classMember(of.class, name)
		}
	case *module:
		g := l.find(of.source, name)
		if of.source == nil {
			g = l.find(of.stub, name)
		}
		if g == nil && (l.clause != nil || l.unit.origin == ir.Sidecar) {
			g = l.find(of.proofs, name)
		}
		if g != nil {
			return l.meaning(g)
		}
		if sub := l.submodule(of, name); sub != nil {
			return sub
		}
		if of.source == nil && of.stub == nil {
			panic(l.refusal("missing-import", "add it to deps or --path, or describe it in a .contracts.pyi file", "the module `%s` is not among the sources", of.Name))
		}
		panic(l.refusal("undefined-name", "", "`%s` has no `%s`", of.Name, name))
	}
	return nil
}

// submodule returns pkg.name if the current module or function is sure to have imported it.
func (l *lowerer) submodule(pkg *module, name string) entity {
	full := pkg.Name + "." + name
	loaded := l.s.files.SurelyLoaded(append([]string{l.unit.module.Name}, l.needs.imports...))
	if l.typing || l.clause != nil || l.unit.origin != ir.User { // this code is never run
		for _, m := range l.s.importClosure(l.unit.module) {
			loaded = append(loaded, m.Name)
		}
	}
	if slices.ContainsFunc(loaded, func(name string) bool { return strings.HasPrefix(name+".", full+".") }) {
		return l.importModule(full)
	}
	return nil
}

// importClosure returns m and the user's modules that its code and contracts may import.
func (s *Session) importClosure(m *module) []*module {
	if m.imported != nil {
		return m.imported
	}
	list, seen := []*module{m}, map[*module]bool{m: true}
	reach := func(name string) {
		for !closure.IsStandard(name) {
			if next := s.module(name); next != nil && !seen[next] {
				seen[next], list = true, append(list, next)
			}
			dot := strings.LastIndexByte(name, '.')
			if dot < 0 {
				return
			}
			name = name[:dot]
		}
	}
	reach(m.Name)
	for i := 0; i < len(list); i++ {
		for _, u := range list[i].units() {
			for _, stmt := range slices.Concat(u.scan().Imports, u.tree.ContractImports) {
				for _, b := range list[i].ImportBindings(stmt) {
					if _, name := b.Target(); b.Origin != "" && name != "" {
						reach(b.Origin + "." + name)
					} else if b.Origin != "" {
						reach(b.Origin)
					}
				}
			}
		}
	}
	m.imported = list
	return list
}

func (m *module) units() []*unit {
	return slices.DeleteFunc([]*unit{m.source, m.proofs, m.stub}, func(u *unit) bool { return u == nil })
}

// static returns what e means if it is a name, or an attribute of a module or
// class, that is known without evaluation. Otherwise it returns nil.
func (l *lowerer) static(e syntax.Expr) entity {
	switch e := e.(type) {
	case *syntax.Name:
		if x := l.scope.lookup(e.ID); x != nil {
			return l.binding(l.env, x).static
		}
		outer := l.span
		l.span = e.Span
		meaning := l.nonlocal(l.mangle(e.ID))
		l.span = outer
		return meaning
	case *syntax.Attribute:
		if e.Attr == "__class__" {
			return l.dynamicClass(e.Value)
		}
		return l.member(l.static(e.Value), l.mangle(e.Attr))
	case *syntax.Call:
		if closure.Dotted(e.Func) == "type" {
			return l.dynamicClass(l.typeOperand(e))
		}
	}
	return nil
}

// nonlocal looks a name up in the class body that is being run, if any, and then in the module.
func (l *lowerer) nonlocal(name string) entity {
	if l.inst == nil && l.class != nil && l.depth == 0 && !l.inMethod {
		if g := l.class.members[name]; g != nil && (g.Stmt.End().Before(l.span.From) || g.Unstable != "" && !l.typing) {
			return l.classGlobal(g)
		}
	}
	return l.globalName(name)
}

// external returns the built-in or library name that e means, such as "range" or "math.gcd", or "".
func (l *lowerer) external(e syntax.Expr) string {
	static := l.static
	if l.takesSteps() {
		static = l.staticIfAny
	}
	name, _ := static(e).(library)
	return string(name)
}

// mangle returns the name that a private name stands for in the current class.
func (l *lowerer) mangle(name string) string {
	if l.class == nil {
		return name
	}
	return l.class.mangle(name)
}
