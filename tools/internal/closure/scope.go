package closure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Binding is what one name of a module or class body is bound to.
type Binding struct {
	Name   string
	Stmt   syntax.Stmt   // a def, class, assignment or import
	Alias  *syntax.Alias // of an import, the item
	Origin string        // of an import, the absolute name of the module
	// TypingOnly marks a name that is bound under `if TYPE_CHECKING`, and so not at run time.
	TypingOnly bool
	// Accelerator is the C module that may replace this def of a standard module.
	Accelerator string
	// Unstable, if set, says why the name may not always mean what Stmt makes it.
	Unstable string
}

// Scope is the names of a module or class body.
type Scope struct {
	Names map[string]*Binding
	// Open, if set, says why any name that is not in Names may be bound all the same.
	Open string
	// Extra holds further imports that bind a name to what it already was.
	Extra map[string][]*Binding
}

// NewScope returns the names that the statements of a class body bind.
func NewScope(body []syntax.Stmt) *Scope {
	b := binder{Scope: &Scope{Names: map[string]*Binding{}}}
	b.statements(body, false)
	for _, member := range b.Names {
		if member.TypingOnly {
			member.Unstable = "it is bound only for type checkers"
		}
	}
	Statements(body, func(s syntax.Stmt) {
		if global, ok := s.(*syntax.Global); ok {
			for _, name := range global.Names {
				delete(b.Names, name)
			}
		}
	})
	return b.Scope
}

// Scope returns the names that top-level statements of module m bind.
func (fs *Files) Scope(m *Module, body []syntax.Stmt) *Scope { return fs.scope(m, body, nil) }

func (fs *Files) scope(m *Module, body []syntax.Stmt, active []*Module) *Scope {
	b := binder{&Scope{Names: map[string]*Binding{}, Extra: map[string][]*Binding{}}, fs, m, append(active, m)}
	b.statements(body, false)
	return b.Scope
}

// Absolute returns the name of the module that a from-import in m names, or "" if it is above the top package.
func (m *Module) Absolute(s *syntax.ImportFrom) string {
	if s.Level == 0 {
		return s.Module
	}
	parts := strings.Split(m.Name, ".")
	keep := len(parts) - s.Level
	if m.IsPackage {
		keep++
	}
	if keep < 1 {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[:keep], ".")+"."+s.Module, ".")
}

// ImportBindings returns what an import statement in m binds. A star is named "*".
func (m *Module) ImportBindings(s syntax.Stmt) []*Binding {
	var out []*Binding
	switch s := s.(type) {
	case *syntax.Import:
		for _, a := range s.Names {
			out = append(out, &Binding{Name: BoundName(a), Stmt: s, Alias: a, Origin: a.Name})
		}
	case *syntax.ImportFrom:
		for _, a := range s.Names {
			out = append(out, &Binding{Name: BoundName(a), Stmt: s, Alias: a, Origin: m.Absolute(s)})
		}
	}
	return out
}

// Target returns the module that an import binds, or the module and the name in it.
func (b *Binding) Target() (module, name string) {
	switch _, from := b.Stmt.(*syntax.ImportFrom); {
	case from:
		return b.Origin, b.Alias.Name
	case b.Alias.Asname == "":
		return b.Name, ""
	}
	return b.Origin, ""
}

type binder struct {
	*Scope
	files  *Files
	module *Module
	active []*Module // the modules whose star imports are being followed
}

const unimplemented = "it has overloads and no implementation"

func (b *binder) statements(body []syntax.Stmt, typingOnly bool) {
	for _, s := range body {
		direct := map[syntax.Node]bool{}
		switch s := s.(type) {
		case *syntax.FunctionDef:
			// The implementation replaces the overloads above it, but one below it replaces the implementation.
			if prev := b.Names[s.Name]; Decorated(s, "overload") && (typingOnly || prev == nil || prev.Unstable == unimplemented) {
				if !typingOnly {
					b.Names[s.Name] = &Binding{Name: s.Name, Stmt: s, Unstable: unimplemented}
				}
				continue
			} else if len(s.DecoratorList) > 0 && IsAccessor(s, s.DecoratorList[0]) && prev != nil {
				continue
			}
			direct[s] = true
		case *syntax.ClassDef:
			direct[s] = true
		case *syntax.TypeAlias:
			direct[s.Name] = true
		case *syntax.AnnAssign:
			if s.Value == nil {
				b.stores(&syntax.ExprStmt{Span: s.Span, Value: s.Annotation}, nil, typingOnly)
				continue
			}
			direct[s.Target] = true
		case *syntax.Assign:
			for _, t := range s.Targets {
				syntax.Inspect(t, func(n syntax.Node) bool {
					direct[n] = true
					return true
				})
			}
		case *syntax.Import, *syntax.ImportFrom:
			if b.module != nil {
				b.imports(s, typingOnly)
				continue
			}
		case *syntax.If:
			if lastName(s.Test) == "TYPE_CHECKING" && !b.mayBeTrue(Dotted(s.Test)) {
				b.statements(s.Body, true)
				b.statements(s.Orelse, typingOnly)
				continue
			}
			if isMain(s) { // it does not run on import, and a script's own imports change nothing
				s := *s
				s.Body = slices.DeleteFunc(slices.Clone(s.Body), func(s syntax.Stmt) bool {
					_, from := s.(*syntax.ImportFrom)
					_, plain := s.(*syntax.Import)
					return from || plain
				})
				b.stores(&s, nil, typingOnly)
				continue
			}
		}
		b.stores(s, direct, typingOnly)
	}
}

// mayBeTrue reports whether a name, or a module's attribute, has visibly been bound to something other than False.
func (b *binder) mayBeTrue(dotted string) bool {
	name, attr, _ := strings.Cut(dotted, ".")
	own := b.Names[name]
	if own == nil {
		return false
	} else if _, guarded := own.Stmt.(*syntax.Try); guarded { // around its import
		return false
	} else if own.Alias == nil {
		value, _ := AssignedValue(own.Stmt).(*syntax.Constant)
		return value == nil || value.Value != false
	}
	from, item := own.Target()
	path := strings.TrimSuffix(strings.ReplaceAll(from+"."+item+"."+attr, "..", "."), ".")
	if IsStandard(from) || !strings.Contains(path, ".") {
		return false
	}
	dot := strings.LastIndexByte(path, '.')
	m := b.files.Module(path[:dot])
	if m == nil || m.Source == nil || slices.Contains(b.active, m) {
		return false
	}
	tree, err := m.Source.Parse()
	return err == nil && (&binder{b.files.scope(m, tree.Body, b.active), b.files, m, append(b.active, m)}).mayBeTrue(path[dot+1:])
}

func isMain(s *syntax.If) bool {
	test, ok := s.Test.(*syntax.Compare)
	if !ok || Dotted(test.Left) != "__name__" || len(test.Ops) > 1 || test.Ops[0] != syntax.Eq {
		return false
	}
	name, _ := String(test.Comparators[0])
	return name == "__main__"
}

// stores binds the names that s does. Only those of the direct nodes are stable.
func (b *binder) stores(s syntax.Stmt, direct map[syntax.Node]bool, typingOnly bool) {
	Stores(s, func(name string, at syntax.Node) {
		binding := &Binding{Name: name, Stmt: s, TypingOnly: typingOnly}
		if !direct[at] {
			binding.Unstable = fmt.Sprintf("line %d binds or deletes it as the module runs", at.Pos().Line)
		}
		b.bind(binding)
	})
	Statements([]syntax.Stmt{s}, func(s syntax.Stmt) {
		if from, ok := s.(*syntax.ImportFrom); ok && from.Names[0].Name == "*" && !b.accelerates(from) {
			b.open(s)
		}
	})
}

// accelerates handles `from _bisect import *` in bisect: by the standard
// library's own rule, that binds only C versions of the defs above it.
func (b *binder) accelerates(s *syntax.ImportFrom) bool {
	if b.module == nil || !IsStandard(b.module.Name) || s.Module != "_"+b.module.Name {
		return false
	}
	for _, binding := range b.Names {
		if _, ok := binding.Stmt.(*syntax.FunctionDef); ok {
			binding.Accelerator = s.Module
		}
	}
	return true
}

// IsAccessor reports whether the decorator d makes def the setter or deleter of the property of its name.
func IsAccessor(def *syntax.FunctionDef, d syntax.Expr) bool {
	return Dotted(d) == def.Name+".setter" || Dotted(d) == def.Name+".deleter"
}

func (b *binder) imports(s syntax.Stmt, typingOnly bool) {
	for _, binding := range b.module.ImportBindings(s) {
		if binding.TypingOnly = typingOnly; binding.Name != "*" {
			b.bind(binding)
			continue
		}
		names, known := b.exports(binding.Origin)
		if !known {
			b.open(s)
		}
		for _, name := range names {
			b.bind(&Binding{Name: name, Stmt: s, Alias: &syntax.Alias{Name: name}, Origin: binding.Origin, TypingOnly: typingOnly})
		}
	}
}

// exports returns what a star import of a module binds.
func (b *binder) exports(name string) (names []string, known bool) {
	m := b.files.Module(name)
	if m == nil {
		names = standardExports(name)
		return names, names != nil
	}
	if m.Source == nil || slices.Contains(b.active, m) || b.files.MayLoad(name, b.module.Name) {
		return nil, false
	}
	tree, err := m.Source.Parse()
	if err != nil {
		return nil, false
	}
	scope := b.files.scope(m, tree.Body, b.active)
	if all := scope.Names["__all__"]; all != nil && !all.TypingOnly {
		mentions := 0
		syntax.Walk(tree, func(n syntax.Node) {
			if Dotted(n) == "__all__" {
				mentions++
			}
		})
		names, known = Strings(AssignedValue(all.Stmt))
		return names, known && mentions == 1
	}
	for name, binding := range scope.Names {
		if name[0] != '_' && !binding.TypingOnly {
			names = append(names, name)
		}
	}
	effects := m.Source.Effects()
	for name := range effects.Globals {
		if name[0] != '_' && scope.Names[name] == nil {
			names = append(names, name)
		}
	}
	// A package also exports whichever submodules happen to have been imported.
	return names, scope.Open == "" && effects.Dynamic == nil && !m.IsPackage
}

// AssignedValue returns the right side of an assignment or type alias, or nil.
func AssignedValue(s syntax.Stmt) syntax.Expr {
	switch s := s.(type) {
	case *syntax.Assign:
		return s.Value
	case *syntax.AnnAssign:
		return s.Value
	case *syntax.TypeAlias:
		return s.Value
	}
	return nil
}

// String returns the value of a string literal.
func String(e syntax.Expr) (string, bool) {
	if c, ok := e.(*syntax.Constant); ok {
		text, ok := c.Value.([]rune)
		return string(text), ok
	}
	return "", false
}

// Strings returns the values of a list or tuple display of string literals.
func Strings(e syntax.Expr) (values []string, ok bool) {
	var elts []syntax.Expr
	switch e := e.(type) {
	case *syntax.List:
		elts = e.Elts
	case *syntax.Tuple:
		elts = e.Elts
	default:
		return nil, false
	}
	for _, elt := range elts {
		value, ok := String(elt)
		if !ok {
			return nil, false
		}
		values = append(values, value)
	}
	return values, true
}

// open records a star import that may bind any name.
func (b *binder) open(s syntax.Stmt) {
	b.Open = fmt.Sprintf("the star import on line %d may bind it", s.Pos().Line)
	for _, binding := range b.Names {
		binding.Unstable = b.Open
	}
}

func (b *binder) bind(next *Binding) {
	prev := b.Names[next.Name]
	switch {
	case prev == nil || (prev.TypingOnly || prev.Unstable == unimplemented) && !next.TypingOnly:
		b.Names[next.Name] = next
	case next.TypingOnly && !prev.TypingOnly:
	case prev.Alias != nil && next.Alias != nil && sameTarget(prev, next):
		b.Extra[next.Name] = append(b.Extra[next.Name], next)
	default:
		next.Unstable = fmt.Sprintf("it is bound on line %d and again on line %d", prev.Stmt.Pos().Line, next.Stmt.Pos().Line)
		b.Names[next.Name] = next
	}
}

func sameTarget(a, b *Binding) bool {
	moduleA, nameA := a.Target()
	moduleB, nameB := b.Target()
	return moduleA == moduleB && nameA == nameB
}

// SurelyLoaded returns the modules that have been imported once these have.
func (fs *Files) SurelyLoaded(names []string) []string {
	return fs.loaded(names, nil, func(body []syntax.Stmt, visit func(syntax.Stmt)) {
		for _, s := range body {
			visit(s)
		}
	})
}

// MayLoad reports whether the module other may start to run while the module name is running.
func (fs *Files) MayLoad(name, other string) bool {
	return slices.Contains(fs.loaded([]string{name}, withPackages(name)[1:], func(body []syntax.Stmt, visit func(syntax.Stmt)) {
		for _, s := range body {
			if test, ok := s.(*syntax.If); ok && (lastName(test.Test) == "TYPE_CHECKING" || isMain(test)) {
				Statements(test.Orelse, visit)
			} else {
				Statements([]syntax.Stmt{s}, visit)
			}
		}
	}), other)
}

// loaded returns the modules, less those already started, that importing names
// imports if each module runs just the statements that run visits.
func (fs *Files) loaded(names, started []string, run func([]syntax.Stmt, func(syntax.Stmt))) (found []string) {
	seen := map[string]bool{}
	for _, name := range started {
		seen[name] = true
	}
	var load func(name string)
	load = func(name string) {
		for _, name := range withPackages(name) {
			if seen[name] || IsStandard(name) {
				continue
			}
			seen[name] = true
			m := fs.Module(name)
			if m == nil {
				continue
			}
			if found = append(found, name); m.Source == nil {
				continue
			}
			if tree, err := m.Source.Parse(); err == nil {
				run(tree.Body, func(s syntax.Stmt) {
					for _, b := range m.ImportBindings(s) {
						if _, item := b.Target(); b.Origin != "" && item != "" {
							load(b.Origin + "." + item)
						} else {
							load(b.Origin)
						}
					}
				})
			}
		}
	}
	for _, name := range names {
		load(name)
	}
	return found
}

// withPackages returns the name of a module and those of the packages around it.
func withPackages(name string) (names []string) {
	for name != "" {
		names = append(names, name)
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
	}
	return names
}
