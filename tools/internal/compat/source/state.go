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
	return overloaded && len(m.imports[name]) == 0 && !m.isGlobal(name) && m.isInert(last) && !m.isPatched(name)
}

// isPatched reports whether some code of the module sets an attribute of name.
func (m *module) isPatched(name string) bool {
	return slices.ContainsFunc(m.patches(), func(p closure.Patch) bool {
		root, _, _ := strings.Cut(closure.Dotted(p.Base), ".")
		if class := m.class(name); class != nil && class.Pos().Line <= p.At.Pos().Line && p.At.Pos().Line <= class.End().Line {
			base := syntax.Unparse(p.Base)
			return root == name || root == "cls" || strings.HasPrefix(base, "type(") || strings.Contains(base, ".__class__")
		}
		return root == name
	})
}

// isBoundLater reports whether e, which s evaluates, mentions a name that a later statement binds.
func (m *module) isBoundLater(e syntax.Expr, s syntax.Stmt) (later bool) {
	syntax.Inspect(e, func(n syntax.Node) bool {
		if name, ok := n.(*syntax.Name); ok {
			later = later || slices.ContainsFunc(m.bindings[name.ID], func(b syntax.Stmt) bool { return b.Pos().Line > s.Pos().Line })
		}
		_, isLambda := n.(*syntax.Lambda)
		return !isLambda
	})
	return later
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
		return !slices.ContainsFunc(s.DecoratorList, func(d syntax.Expr) bool { return !m.isPlainDecorator(d) }) &&
			!slices.ContainsFunc(slices.Concat(s.Args.Defaults, s.Args.KwDefaults), func(d syntax.Expr) bool {
				switch d.(type) {
				case *syntax.List, *syntax.Dict, *syntax.Set:
					return true
				}
				return d != nil && m.isBoundLater(d, s)
			})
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
				inert = inert && !m.isBoundLater(n, s)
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
