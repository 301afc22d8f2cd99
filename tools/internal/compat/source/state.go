package source

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// isSteady reports whether what name means follows from the statement that binds
// it, whatever else its module does and in whichever order.
func (m *module) isSteady(name string) bool {
	bound := m.bindings[name]
	if len(bound) == 0 {
		return !m.isGlobal(name) && len(m.imports[name]) <= 1
	}
	last := bound[len(bound)-1]
	overloaded := !slices.ContainsFunc(bound[:len(bound)-1], func(s syntax.Stmt) bool {
		def, ok := s.(*syntax.FunctionDef)
		return !ok || !slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return lastPart(d) == "overload" })
	})
	return overloaded && len(m.imports[name]) == 0 && !m.isGlobal(name) && m.isInert(last)
}

// isGlobal reports whether some function may rebind name.
func (m *module) isGlobal(name string) bool {
	if m.globals == nil {
		m.globals = map[string]bool{}
		for _, s := range m.body {
			syntax.Walk(s, func(n syntax.Node) {
				if g, ok := n.(*syntax.Global); ok {
					for _, declared := range g.Names {
						m.globals[declared] = true
					}
				}
			})
		}
	}
	return m.globals[name]
}

// isInert reports whether s makes nothing that other statements could change, as a list could be.
func (m *module) isInert(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.FunctionDef:
		return !slices.ContainsFunc(s.DecoratorList, func(d syntax.Expr) bool { return !m.isPlainDecorator(d) })
	case *syntax.ClassDef:
		return !slices.ContainsFunc(s.DecoratorList, func(d syntax.Expr) bool { return !m.isPlainDecorator(d) }) &&
			!slices.ContainsFunc(s.Body, func(member syntax.Stmt) bool { return !m.isInert(member) })
	case *syntax.Pass, *syntax.TypeAlias:
		return true
	case *syntax.ExprStmt:
		_, isText := s.Value.(*syntax.Constant)
		return isText
	case *syntax.Assign, *syntax.AnnAssign:
		value, inert := closure.AssignedValue(s), true
		if value == nil {
			return true
		}
		syntax.Inspect(value, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Name:
				inert = inert && !slices.ContainsFunc(m.bindings[n.ID], func(b syntax.Stmt) bool { return b.Pos().Line > s.Pos().Line })
			case *syntax.Call:
				root, _, _ := strings.Cut(closure.Dotted(n.Func), ".")
				makers := strings.Fields("compile getLogger TypeVar ParamSpec NewType frozenset tuple namedtuple object auto field property")
				inert = inert && slices.Contains(makers, lastPart(n.Func)) && len(m.bindings[root]) == 0
			case *syntax.Lambda:
				return false
			case *syntax.Subscript: // the lists in Callable[[int], int] are only notation
				syntax.Walk(n.Slice, func(part syntax.Node) {
					_, isCall := part.(*syntax.Call)
					inert = inert && !isCall
				})
				inert = inert && closure.Dotted(n.Value) != ""
				return false
			case *syntax.Constant, *syntax.Tuple, *syntax.Attribute, *syntax.BinOp, *syntax.UnaryOp, *syntax.Keyword, *syntax.JoinedStr, *syntax.FormattedValue:
			default:
				inert = false
			}
			return inert
		})
		return inert
	}
	return false
}

// isPlainDecorator reports whether d gives an object that no other definition adds to.
func (m *module) isPlainDecorator(d syntax.Expr) bool {
	if call, ok := d.(*syntax.Call); ok {
		d = call.Func
	}
	plain := "property cached_property setter deleter staticmethod classmethod abstractmethod overload override final " +
		"dataclass total_ordering unique lru_cache cache wraps contextmanager runtime_checkable"
	return slices.Contains(strings.Fields(plain), lastPart(d)) && len(m.bindings[closure.Dotted(d)]) == 0
}

func lastPart(e syntax.Expr) string {
	name := closure.Dotted(e)
	return name[strings.LastIndexByte(name, '.')+1:]
}

// heirs returns the classes of the module that may derive directly from the class name.
func (m *module) heirs(name string) (heirs []string) {
	if m.class(name) == nil {
		return nil
	}
	for base, classes := range m.subclasses {
		// A base that is computed, or is a variable, may be any class.
		if base == name || base == "" || len(m.bindings[base]) > 0 && m.class(base) == nil {
			heirs = append(heirs, classes...)
		}
	}
	slices.Sort(heirs)
	return heirs
}

// ClassMayVary reports whether def, which is name, is a class method that may be called on a subclass.
func (t *Tree) ClassMayVary(name Name, def *syntax.FunctionDef) bool {
	class, _, _ := strings.Cut(name.Name, ".")
	return def != nil && slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return lastPart(d) == "classmethod" }) &&
		len(t.module(name.Module).heirs(class)) > 0
}

// Line returns where name is last bound, or 1.
func (t *Tree) Line(name Name) int {
	if m := t.module(name.Module); m != nil && len(m.bindings[name.Name]) > 0 {
		return m.bindings[name.Name][len(m.bindings[name.Name])-1].Pos().Line
	}
	return 1
}

// Members identifies all that the class name declares, other than the code of
// methods that are compared by themselves or only run when one of those calls them.
func (t *Tree) Members(name Name) (text string) {
	m := t.module(name.Module)
	if m == nil || m.class(name.Name) == nil {
		return ""
	}
	class := *undocumented(m.class(name.Name)).(*syntax.ClassDef)
	var methods, aliased []string
	for _, s := range class.Body {
		if value := closure.AssignedValue(s); value != nil {
			syntax.Walk(value, func(n syntax.Node) { aliased = append(aliased, closure.Dotted(n)) })
		}
	}
	class.Body = slices.DeleteFunc(class.Body, func(s syntax.Stmt) bool {
		def, isDef := s.(*syntax.FunctionDef)
		if !isDef {
			_, isPass := s.(*syntax.Pass)
			return isPass
		}
		special := strings.HasPrefix(def.Name, "_") && strings.HasSuffix(def.Name, "_")
		if special || def.Name[0] != '_' && len(class.Bases) > 0 { // a new one may override
			methods = append(methods, def.Name)
		}
		hook := special && !strings.HasSuffix(def.Name, "__")
		return !hook && !slices.Contains(aliased, def.Name) && !slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return lastPart(d) == "deleter" })
	})
	syntax.Walk(&class, func(n syntax.Node) {
		used, ok := n.(*syntax.Name)
		if !ok || used.ID == name.Name {
			return
		}
		// Another class has an entry of its own, unless it is a private base.
		if other := m.class(used.ID); other != nil {
			if used.ID[0] == '_' && other.Pos().Line < class.Pos().Line {
				text += t.Members(Name{name.Module, used.ID})
			}
		} else if len(m.bindings[used.ID]) > 0 || slices.ContainsFunc(m.imports[used.ID], func(b *closure.Binding) bool { return t.module(b.Origin) != nil }) {
			text += t.Digest(Name{name.Module, used.ID})
		}
	})
	slices.Sort(methods)
	return text + syntax.Unparse(&class) + strings.Join(slices.Compact(methods), " ")
}

// Annotations returns those of the parameters of def, which is name, with the
// aliases and the fields of the classes that they mention.
func (t *Tree) Annotations(name Name, def *syntax.FunctionDef) (text string) {
	seen := map[Name]bool{}
	var spell func(module string, n syntax.Node)
	spell = func(module string, n syntax.Node) {
		written := syntax.Unparse(n)
		text += written + "\n"
		for _, word := range strings.FieldsFunc(written, func(c rune) bool { return strings.ContainsRune("[]|,.'\" :=", c) }) {
			home, _, _ := t.Resolve(Name{module, word})
			if home.Name == "" || seen[home] {
				continue
			}
			seen[home] = true
			for _, s := range t.module(home.Module).bindings[home.Name] {
				members := []syntax.Stmt{s}
				if class, ok := s.(*syntax.ClassDef); ok {
					members = class.Body
				}
				for _, member := range members {
					if _, isField := member.(*syntax.AnnAssign); isField || closure.AssignedValue(member) != nil {
						spell(home.Module, member)
					}
				}
			}
		}
	}
	for _, p := range def.Args.All() {
		if p.Annotation != nil {
			spell(name.Module, p.Annotation)
		}
	}
	return text
}
