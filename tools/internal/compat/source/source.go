// Package source lists the public functions of a module, and digests the source
// that each depends on. It works on any Python, admitted or not, and runs nothing.
//
// A function depends on each top-level name that it mentions, through imports,
// and on what those depend on. It depends on a method if it depends on the class
// and the method's name is used as an attribute. It also depends on what the
// modules concerned do as they are imported. Comments, docstrings and layout do
// not count. Names that are computed at run time are not followed.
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
	attributes []string // all that it uses, of any object
	methods    []string // of a class: those that count only if they are named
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
	seen, attributes, waiting := map[Name]bool{}, map[string]bool{}, map[string][]Name{}
	for todo := []Name{root}; len(todo) > 0; {
		name := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[name] {
			continue
		}
		seen[name] = true
		u := t.unit(name)
		todo = append(todo, u.uses...)
		for _, a := range u.attributes {
			attributes[a], todo = true, append(todo, waiting[a]...)
			delete(waiting, a)
		}
		for _, m := range u.methods {
			if method := (Name{name.Module, name.Name + "." + m}); attributes[m] {
				todo = append(todo, method)
			} else {
				waiting[m] = append(waiting[m], method)
			}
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
			if f != m.Source || m.err != nil {
				h.Write([]byte(f.Digest()))
			}
		}
	case name.Name == everything:
		for _, bound := range slices.Sorted(maps.Keys(m.bindings)) {
			u.uses = append(u.uses, Name{name.Module, bound})
			for _, def := range m.methods(bound) {
				u.attributes = append(u.attributes, def.Name)
			}
		}
	case isMethod:
		u.uses, u.attributes = append(u.uses, Name{name.Module, class}), strings.Split(method, ".") // an override may run instead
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
		for _, subclass := range m.subclasses[name.Name] {
			u.uses = append(u.uses, Name{name.Module, subclass})
		}
		u.statements = m.bindings[name.Name]
	}
	u.statements = slices.Clone(u.statements)
	for i, s := range u.statements {
		u.statements[i] = u.trim(m, s)
		h.Write([]byte(syntax.Unparse(u.statements[i]) + "\x00"))
		t.scan(u, m, u.statements[i])
	}
	h.Sum(u.sum[:0])
	return u
}

// trim returns s without its docstring, and a class without the methods that only their name can reach.
func (u *unit) trim(m *module, s syntax.Stmt) syntax.Stmt {
	undocumented := func(body []syntax.Stmt) []syntax.Stmt {
		if _, ok := syntax.Docstring(body[:1]); ok {
			return body[1:]
		}
		return body
	}
	switch s := s.(type) {
	case *syntax.FunctionDef:
		def := *s
		def.Body = undocumented(s.Body)
		return &def
	case *syntax.ClassDef:
		class, byName := *s, m.callsByName(s)
		class.Body = nil
		for _, member := range undocumented(s.Body) {
			if def, ok := member.(*syntax.FunctionDef); ok && byName && !isSpecial(def.Name) {
				u.methods = append(u.methods, def.Name)
			} else {
				class.Body = append(class.Body, new(unit).trim(m, member))
			}
		}
		return &class
	}
	return s
}

func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") || strings.HasPrefix(name, "_") && strings.HasSuffix(name, "_")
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
				for _, word := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("[]|,. ", c) }) {
					if u.attributes = append(u.attributes, word); m.isType(word) {
						u.uses = append(u.uses, Name{m.Name, word})
					}
				}
			}
		case *syntax.MatchClass:
			u.attributes = append(u.attributes, n.KwdAttrs...)
		case *syntax.Name, *syntax.Attribute:
			dotted := closure.Dotted(n)
			if dotted == "" {
				u.attributes = append(u.attributes, n.(*syntax.Attribute).Attr)
				break
			}
			parts := strings.Split(dotted, ".")
			if u.attributes = append(u.attributes, parts[1:]...); len(m.bindings[parts[0]])+len(m.imports[parts[0]])+len(m.stars) > 0 {
				u.uses = append(u.uses, Name{m.Name, parts[0]})
			}
			if _, isClass := s.(*syntax.ClassDef); isClass {
				u.attributes = append(u.attributes, parts[0]) // as in `size = property(_size)`
			}
			if dotted == "globals" || dotted == "eval" || dotted == "exec" {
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
