// Package source lists the public functions of a module, and digests the source
// that each depends on. It works on any Python, admitted or not, and runs nothing.
//
// A function depends on each top-level name that it mentions, through imports,
// and on what those depend on. A class counts whole, with its subclasses. A name
// that is rebound, or may hold something that changes, depends on all of its
// module. Every name also depends on the statements that its module runs for
// their effect. Comments and layout do not count, and neither do docstrings
// unless one may be read. Names that are computed at run time are not followed.
//
// Other modules count through those of their statements that may change, patch or
// subclass something that the function depends on (outside.go).
package source

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Name is a top-level name of a module, or a method, as in "Bucket.take".
type Name struct{ Module, Name string }

// Tree is one version of the source. It is not safe for concurrent use.
type Tree struct {
	files   *closure.Files
	modules map[string]*module
	units   map[Name]*unit
	digests map[view]string
	same    map[comparison]bool
	outside map[string][]*outsider // by the module whose import runs them
}

// New returns the tree of files.
func New(files *closure.Files) *Tree {
	return &Tree{
		files: files, modules: map[string]*module{}, units: map[Name]*unit{},
		outside: map[string][]*outsider{}, digests: map[view]string{}, same: map[comparison]bool{},
	}
}

// The names that stand for more than one binding.
const (
	atImport   = "<import>" // the statements that do something as the module is imported
	everything = "*"
)

// A unit is the source of one name.
type unit struct {
	statements []syntax.Stmt
	sum        [sha256.Size]byte
	uses       []Name
	patches    []Name // of other modules
	habits     Habit

	name   Name
	key    string  // name, as one string
	number int     // in the order that the tree made its units
	next   []*unit // those of uses, once they are needed
	sameIn *Tree   // one in which this unit is known to be no different
}

// Habit is a set of ways in which code can see more than what it names and is passed.
type Habit uint16

// The habits.
const (
	ReadsException Habit = 1 << iota // the one that is being handled
	ReadsLocals                      // those of its caller
	Swallows                         // exceptions, as a context manager
	ImportsByName                    // a module of the tree
	ImportsAbove                     // from above its top package, where a model does not follow
	importsUnknown                   // from further up still, where nothing is known
	readsDocs
	readsGlobals
	readsSubclasses
)

// habitOf returns what the mention of a name or an attribute suggests.
func habitOf(word string) Habit {
	switch word {
	case "exc_info", "format_exc", "print_exc", "sys.exception":
		return ReadsException
	case "f_locals":
		return ReadsLocals
	case "__doc__", "getdoc":
		return readsDocs
	case "globals", "f_globals", "sys.modules":
		return readsGlobals
	case "__subclasses__", "__init_subclass__", "metaclass":
		return readsSubclasses
	}
	return 0
}

func (t *Tree) newUnit(name Name) *unit {
	t.units[name] = &unit{name: name, key: name.Module + ":" + name.Name, number: len(t.units)}
	return t.units[name]
}

func (t *Tree) unit(name Name) *unit {
	if u := t.units[name]; u != nil {
		return u
	}
	u, m, h := t.newUnit(name), t.module(name.Module), sha256.New()
	if m == nil {
		return u
	}
	if name.Name != atImport {
		u.uses = append(u.uses, Name{name.Module, atImport})
	}
	class, method, isMethod := strings.Cut(name.Name, ".")
	switch {
	case name.Name == atImport:
		u.statements = m.effects
		for _, f := range m.Files() {
			if f != m.Lean && (f != m.Source || m.err != nil) { // a proof in Lean changes no claim
				h.Write([]byte(f.Digest()))
			}
		}
	case name.Name == everything:
		for _, bound := range slices.Concat(slices.Sorted(maps.Keys(m.bindings)), slices.Sorted(maps.Keys(m.imports))) {
			u.uses = append(u.uses, Name{name.Module, bound})
		}
		for _, s := range m.body {
			h.Write([]byte(syntax.Unparse(s) + "\x00"))
		}
	case isMethod:
		u.uses = append(u.uses, Name{name.Module, class})
		for _, def := range m.methods(class) {
			if def.Name == method {
				u.statements = append(u.statements, def)
			}
		}
	default:
		for _, b := range m.imports[name.Name] {
			target, member := b.Target()
			h.Write([]byte(target + ":" + member + "\x00"))
			u.habits |= m.habitOfImport(b)
		}
		u.uses, u.statements = append(u.uses, t.related(m, name.Name)...), m.bindings[name.Name]
	}
	u.statements = slices.Clone(u.statements)
	for i, s := range u.statements {
		u.statements[i] = undocumented(s)
		h.Write([]byte(syntax.Unparse(u.statements[i]) + "\x00"))
		t.scan(u, m, u.statements[i])
	}
	h.Sum(u.sum[:0])
	return u
}

func (m *module) habitOfImport(b *closure.Binding) Habit {
	switch from, ok := b.Stmt.(*syntax.ImportFrom); {
	case b.Origin == "":
		return ImportsAbove | importsUnknown
	case ok && m.Absolute(from) == "":
		return ImportsAbove
	}
	return 0
}

// related returns what a top-level name depends on, other than what its own statements mention.
func (t *Tree) related(m *module, name string) (uses []Name) {
	for _, b := range m.imports[name] {
		uses = append(uses, t.imported(b, nil)...)
	}
	for _, other := range m.stars {
		uses = append(uses, Name{other, name})
	}
	for _, subclass := range m.heirs(name) {
		uses = append(uses, Name{m.Name, subclass})
	}
	if len(m.bindings[name])+len(m.imports[name]) == 0 && t.module(m.Name+"."+name) == nil && !closure.IsBuiltin(name) {
		uses = append(uses, Name{m.Name, "__getattr__"})
	}
	if !m.isSteady(name) {
		uses = append(uses, Name{m.Name, everything})
	}
	return uses
}

// undocumented returns s without the docstrings of its definitions.
func undocumented(s syntax.Stmt) syntax.Stmt {
	rest := func(body []syntax.Stmt) (out []syntax.Stmt) {
		if _, ok := syntax.Docstring(body[:min(len(body), 1)]); ok {
			body = body[1:]
		}
		for _, s := range body {
			out = append(out, undocumented(s))
		}
		return out
	}
	switch s := s.(type) {
	case *syntax.FunctionDef:
		def := *s
		def.Body = rest(s.Body)
		return &def
	case *syntax.ClassDef:
		class := *s
		class.Body = rest(s.Body)
		return &class
	}
	return s
}

// scan adds to u what s mentions.
func (t *Tree) scan(u *unit, m *module, s syntax.Stmt) {
	syntax.Inspect(s, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Import, *syntax.ImportFrom:
			for _, b := range m.ImportBindings(n.(syntax.Stmt)) {
				u.uses, u.habits = append(u.uses, t.imported(b, []string{})...), u.habits|m.habitOfImport(b)
			}
		case *syntax.Constant: // it may be an annotation, or the name of an attribute
			if text, ok := closure.String(n); ok && len(text) < 100 {
				if strings.Contains(text, "__doc__") {
					u.habits |= readsDocs
				}
				for _, word := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("[]|,. ", c) }) {
					if m.isType(word) {
						u.uses = append(u.uses, Name{m.Name, word})
					}
				}
			}
		case *syntax.Call:
			if name := lastPart(n.Func); (name == "setattr" || name == "delattr") && len(n.Args) > 0 {
				t.notePatch(u, m, n.Args[0])
			} else if (name == "import_module" || name == "__import__") && len(n.Args) > 0 {
				if module, ok := closure.String(n.Args[0]); ok && t.module(module) != nil {
					u.uses, u.habits = append(u.uses, Name{module, everything}), u.habits|ImportsByName
				}
			}
		case *syntax.Keyword:
			u.habits |= habitOf(n.Arg) & readsSubclasses
		case *syntax.FunctionDef:
			if u.habits |= habitOf(n.Name) & readsSubclasses; swallows(n) {
				u.habits |= Swallows
			}
		case *syntax.Name, *syntax.Attribute:
			dotted := closure.Dotted(n)
			if a, ok := n.(*syntax.Attribute); ok && a.Ctx != syntax.Load {
				t.notePatch(u, m, a)
			}
			if dotted == "" {
				u.habits |= habitOf(n.(*syntax.Attribute).Attr)
				break
			}
			parts := strings.Split(dotted, ".")
			for _, word := range append(parts, strings.Join(parts[:min(len(parts), 2)], ".")) {
				u.habits |= habitOf(word)
			}
			if len(m.bindings[parts[0]])+len(m.imports[parts[0]])+len(m.stars) > 0 || m.isGlobal(parts[0]) {
				u.uses = append(u.uses, Name{m.Name, parts[0]})
			}
			mangled := strings.HasPrefix(parts[0], "__") && !strings.HasSuffix(parts[0], "__")
			if mangled || dotted == "globals" || dotted == "eval" || dotted == "exec" || dotted == "sys.modules" {
				u.uses = append(u.uses, Name{m.Name, everything})
			}
			u.uses = append(u.uses, t.through(m, parts[0], parts[1:], map[Name]bool{})...)
			return false
		}
		return true
	})
}

// swallows reports whether def is a context manager, or the end of one, that may stop an exception.
func swallows(def *syntax.FunctionDef) (may bool) {
	isManager := closure.Decorated(def, "contextmanager")
	if !isManager && def.Name != "__exit__" {
		return false
	}
	closure.Statements(def.Body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.Return:
			may = may || isManager || s.Value != nil && !slices.Contains([]string{"None", "False"}, syntax.Unparse(s.Value))
		case *syntax.Try:
			for _, h := range s.Handlers {
				_, raises := h.Body[len(h.Body)-1].(*syntax.Raise)
				may = may || isManager && !raises
			}
		}
	})
	return may
}

// notePatch records that u may rebind target, or an attribute of it, if that is imported.
func (t *Tree) notePatch(u *unit, m *module, target syntax.Expr) {
	parts := strings.Split(closure.Dotted(target), ".")
	imports := m.imports[parts[0]]
	for _, s := range u.statements { // an import may be a function's own
		syntax.Walk(s, func(n syntax.Node) {
			if s, ok := n.(syntax.Stmt); ok {
				imports = slices.Concat(imports, m.ImportBindings(s))
			}
		})
	}
	for _, b := range imports {
		if b.Name == parts[0] {
			u.patches = append(u.patches, t.imported(b, parts[1:])...)
		}
	}
}

// imported returns what is used by taking attributes of the name that b binds. If
// attributes is nil, the name is only bound; if it is empty, it may be used in any way.
func (t *Tree) imported(b *closure.Binding, attributes []string) []Name {
	return t.follow(b, attributes, map[Name]bool{})
}

// through is imported for whichever imports give m a name, which may be a module's.
func (t *Tree) through(m *module, name string, attributes []string, active map[Name]bool) (uses []Name) {
	if m == nil || active[Name{m.Name, name}] {
		return nil
	}
	active[Name{m.Name, name}] = true
	for _, b := range m.imports[name] {
		uses = append(uses, t.follow(b, attributes, active)...)
	}
	for _, star := range m.stars {
		uses = append(uses, t.through(t.module(star), name, attributes, active)...)
	}
	return uses
}

func (t *Tree) follow(b *closure.Binding, attributes []string, active map[Name]bool) (uses []Name) {
	name, member := b.Target()
	path := attributes
	if member != "" {
		path = slices.Concat([]string{member}, attributes)
	}
	for i, part := range path {
		if m := t.module(name); m != nil {
			if uses = append(uses, Name{name, part}); attributes != nil {
				uses = append(uses, t.through(m, part, path[i+1:], active)...)
			}
		}
		if name += "." + part; t.module(name) == nil && len(uses) > 0 {
			return uses
		}
	}
	switch {
	case t.module(name) == nil:
	case attributes == nil:
		uses = append(uses, Name{name, atImport})
	default:
		uses = append(uses, Name{name, everything}, Name{b.Origin, everything})
	}
	return uses
}
