// Package source lists the public functions of a module, and digests the source
// that each depends on. It works on any Python, admitted or not, and runs nothing.
//
// A function depends on each top-level name that it mentions, through imports,
// and on what those depend on. A class counts whole, with its subclasses. A name
// that is rebound, or may hold something that changes, depends on all of its
// module. Every name also depends on the statements that its module runs for
// their effect. Comments and layout do not count, and neither do docstrings
// unless one may be read. Names that are computed at run time are not followed.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strconv"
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
	words   *regexp.Regexp
}

// New returns the tree of files.
func New(files *closure.Files) *Tree {
	return &Tree{files: files, modules: map[string]*module{}, units: map[Name]*unit{}}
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
	readsDocs  bool
}

// Shape returns the body of the function name, apart from how its locals are spelt.
func (t *Tree) Shape(name Name) (text string) {
	if t.words == nil {
		t.words = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\.?[\pL_][\pL\pN_]*`)
	}
	name.Name = strings.TrimSuffix(name.Name, ".setter")
	for _, s := range t.unit(name).statements {
		locals, numbers := map[string]int{}, map[string]int{}
		if def, ok := s.(*syntax.FunctionDef); ok {
			locals, s = closure.Locals(def), &syntax.FunctionDef{Args: &syntax.Arguments{}, Body: def.Body}
		}
		text += t.words.ReplaceAllStringFunc(syntax.Unparse(s), func(word string) string {
			if locals[word] == 0 {
				return word
			}
			if numbers[word] == 0 {
				numbers[word] = len(numbers) + 1
			}
			return "$" + strconv.Itoa(numbers[word])
		})
	}
	return text
}

// Digest identifies the source that root depends on.
func (t *Tree) Digest(root Name) string {
	seen, readsDocs := map[Name]bool{}, false
	for todo := []Name{root}; len(todo) > 0; {
		name := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[name] {
			continue
		}
		seen[name] = true
		u := t.unit(name)
		if todo = append(todo, u.uses...); u.readsDocs && !readsDocs {
			readsDocs = true
			for earlier := range seen {
				todo = append(todo, Name{earlier.Module, everything})
			}
		} else if readsDocs {
			todo = append(todo, Name{name.Module, everything})
		}
	}
	h, nothing := sha256.New(), sha256.Sum256(nil)
	for _, name := range slices.SortedFunc(maps.Keys(seen), func(a, b Name) int { return strings.Compare(a.Module+":"+a.Name, b.Module+":"+b.Name) }) {
		if u := t.unit(name); u.sum != nothing {
			h.Write([]byte(name.Module + ":" + name.Name + "\x00"))
			h.Write(u.sum[:])
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}

func (t *Tree) unit(name Name) *unit {
	if u := t.units[name]; u != nil {
		return u
	}
	u, m, h := &unit{}, t.module(name.Module), sha256.New()
	if t.units[name] = u; m == nil {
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
			u.uses = append(u.uses, t.imported(b, nil)...)
		}
		for _, star := range m.stars {
			u.uses = append(u.uses, Name{star, name.Name})
		}
		for _, subclass := range m.heirs(name.Name) {
			u.uses = append(u.uses, Name{name.Module, subclass})
		}
		if !m.isSteady(name.Name) {
			u.uses = append(u.uses, Name{name.Module, everything})
		}
		u.statements = m.bindings[name.Name]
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

// undocumented returns s without the docstrings of its definitions.
func undocumented(s syntax.Stmt) syntax.Stmt {
	rest := func(body []syntax.Stmt) (out []syntax.Stmt) {
		if _, ok := syntax.Docstring(body[:1]); ok {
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
				u.uses = append(u.uses, t.imported(b, []string{})...)
			}
		case *syntax.Constant: // it may be an annotation, or the name of an attribute
			if text, ok := closure.String(n); ok && len(text) < 100 {
				u.readsDocs = u.readsDocs || strings.Contains(text, "__doc__")
				for _, word := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("[]|,. ", c) }) {
					if m.isType(word) {
						u.uses = append(u.uses, Name{m.Name, word})
					}
				}
			}
		case *syntax.Name, *syntax.Attribute:
			dotted := closure.Dotted(n)
			if dotted == "" {
				u.readsDocs = u.readsDocs || n.(*syntax.Attribute).Attr == "__doc__"
				break
			}
			parts := strings.Split(dotted, ".")
			u.readsDocs = u.readsDocs || slices.Contains(parts, "__doc__") || slices.Contains(parts, "getdoc")
			if len(m.bindings[parts[0]])+len(m.imports[parts[0]])+len(m.stars) > 0 {
				u.uses = append(u.uses, Name{m.Name, parts[0]})
			}
			mangled := strings.HasPrefix(parts[0], "__") && !strings.HasSuffix(parts[0], "__")
			if mangled || dotted == "globals" || dotted == "eval" || dotted == "exec" || dotted == "sys.modules" {
				u.uses = append(u.uses, Name{m.Name, everything})
			}
			for _, b := range m.imports[parts[0]] {
				u.uses = append(u.uses, t.imported(b, parts[1:])...)
			}
			return false
		}
		return true
	})
}

// imported returns what is used by taking attributes of the name that b binds. If
// attributes is nil, the name is only bound; if it is empty, it may be used in any way.
func (t *Tree) imported(b *closure.Binding, attributes []string) (uses []Name) {
	name, member := b.Target()
	path := attributes
	if member != "" {
		path = slices.Concat([]string{member}, attributes)
	}
	for _, part := range path {
		if t.module(name) != nil {
			uses = append(uses, Name{name, part})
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

// Unmodelled identifies the code that a call of name runs, which may be external.
func (t *Tree) Unmodelled(name Name) string {
	if t.module(name.Module) == nil {
		return ""
	}
	return t.Digest(name)
}
