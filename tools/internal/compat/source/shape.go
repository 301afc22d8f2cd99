package source

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Shape returns the body of the function root, the functions others, and all that
// those name, apart from how locals are spelt. Unlike a digest, it leaves out
// contracts, root's annotations, and the methods that none of this code mentions.
func (t *Tree) Shape(root Name, others ...Name) string {
	s := t.newShaper()
	for i, name := range append([]Name{root}, others...) {
		s.visit(Name{name.Module, strings.TrimSuffix(name.Name, ".setter")}, i == 0)
	}
	return s.finish(func(string) bool { return false })
}

// ClassShape is [Tree.Shape] for a class, with those of its methods that may be called, other than except.
func (t *Tree) ClassShape(class Name, called func(method string) bool, except Name) string {
	s := t.newShaper()
	s.seen[except] = true
	s.visit(class, false)
	return s.finish(called)
}

func (t *Tree) newShaper() *shaper {
	return &shaper{Tree: t, seen: map[Name]bool{}, attributes: map[string]bool{}}
}

// finish adds the methods that are called, special or mentioned, of each class that was met.
func (s *shaper) finish(called func(method string) bool) string {
	for known := 0; known < len(s.seen); {
		known = len(s.seen)
		for _, class := range s.classes {
			for _, def := range s.module(class.Module).methods(class.Name) {
				if s.attributes[def.Name] || isSpecial(def.Name) || called(def.Name) {
					s.visit(Name{class.Module, class.Name + "." + def.Name}, false)
				}
			}
		}
	}
	return s.text.String()
}

// wordPattern matches a string, an attribute or a name.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\.?[\pL_][\pL\pN_]*`)
})

type shaper struct {
	*Tree
	text       strings.Builder
	seen       map[Name]bool
	classes    []Name
	attributes map[string]bool // those that are mentioned
}

func (s *shaper) visit(name Name, isRoot bool) {
	m := s.module(name.Module)
	if s.seen[name] || m == nil {
		return
	}
	s.seen[name] = true
	u := s.unit(name)
	statements := u.statements
	switch class, _, isMethod := strings.Cut(name.Name, "."); {
	case name.Name == atImport:
		return
	case name.Name == everything:
		statements = slices.DeleteFunc(slices.Clone(m.body), func(stmt syntax.Stmt) bool { return len(m.running(stmt)) == 0 })
	case isMethod:
		s.visit(Name{name.Module, class}, false)
	default:
		if m.class(name.Name) != nil {
			s.classes = append(s.classes, name)
		}
		for _, b := range m.imports[name.Name] {
			if target, member := b.Target(); s.module(target) == nil {
				s.text.WriteString(target + ":" + member + "\n")
			}
		}
		for _, used := range s.related(m, name.Name) {
			s.visit(used, false)
		}
	}
	for _, stmt := range statements {
		s.write(m, undocumented(stmt), isRoot)
	}
}

func (s *shaper) write(m *module, stmt syntax.Stmt, isRoot bool) {
	numbers := map[string]int{}
	switch original := stmt.(type) {
	case *syntax.ClassDef:
		class := *original
		class.Body = slices.DeleteFunc(slices.Clone(class.Body), func(member syntax.Stmt) bool {
			_, isDef := member.(*syntax.FunctionDef)
			return isDef
		})
		stmt = &class
	case *syntax.FunctionDef:
		def := &syntax.FunctionDef{Name: original.Name, Args: original.Args, Body: original.Body, DecoratorList: original.DecoratorList}
		if stmt = def; isRoot {
			def.Name, def.Args = "", &syntax.Arguments{}
		}
		for local := range maps.Keys(closure.Locals(original)) {
			numbers[local] = 0
		}
		for i, p := range original.Args.All() {
			numbers[p.Arg] = -1 - i
		}
	}
	syntax.Walk(stmt, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Attribute:
			s.attributes[n.Attr] = true
		case *syntax.Keyword: // it is spelt like a local, but is none
			s.text.WriteString(n.Arg + "=")
		case *syntax.FormattedValue: // it is inside a string, but may be a local
			s.spell(n.Value, numbers)
		}
	})
	s.spell(stmt, numbers)
	mentions := &unit{}
	s.scan(mentions, m, stmt)
	for _, used := range mentions.uses {
		s.visit(used, false)
	}
}

// spell writes n with a number for each local. Those whose number is 0 get one as they are met.
func (s *shaper) spell(n syntax.Node, numbers map[string]int) {
	s.text.WriteString(wordPattern().ReplaceAllStringFunc(syntax.Unparse(n), func(word string) string {
		number, isLocal := numbers[word]
		if !isLocal {
			return word
		} else if number == 0 {
			numbers[word] = slices.Max(append(slices.Collect(maps.Values(numbers)), 0)) + 1
		}
		return "$" + strconv.Itoa(numbers[word])
	}) + "\n")
}
