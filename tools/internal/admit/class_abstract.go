package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// abstractness is what is known of whether calling a class raises TypeError.
type abstractness uint8

const (
	notAbstract abstractness = iota
	maybeAbstract
	surelyAbstract
)

func (l *lowerer) abstractness(c *class) (most abstractness) {
	if c.protocol {
		return surelyAbstract
	}
	for _, k := range c.lineage() {
		for _, name := range k.borrowed {
			if g, _ := c.find(name[1:]); name[0] == '!' && g == nil {
				return surelyAbstract
			}
		}
		if !k.abstract {
			continue
		}
		closure.Statements(k.def.Body, func(s syntax.Stmt) {
			closure.Stores(s, func(name string, _ syntax.Node) {
				if winner, _ := c.find(k.mangle(name)); winner != nil && winner.owner == k {
					member := l.memberAbstractness(k, s)
					if def, ok := s.(*syntax.FunctionDef); winner.Unstable != "" || ok && closure.Decorated(def, "overload") {
						member = min(member, maybeAbstract) // another statement may replace it
					}
					most = max(most, member)
				}
			})
		})
	}
	return most
}

// memberAbstractness judges a statement in the body of c by what its decorators, or the functions that it calls, resolve to.
func (l *lowerer) memberAbstractness(c *class, s syntax.Stmt) (most abstractness) {
	meaning := func(e syntax.Expr) (name string) {
		if call, ok := e.(*syntax.Call); ok {
			e = call.Func
		}
		in := l.s.lowerer(c.unit, s, &needs{})
		in.class, in.scope = c, c.scope
		_ = catch(func() { name = in.external(e) }) // what does not resolve is no library's
		return name
	}
	if def, ok := s.(*syntax.FunctionDef); ok {
		for _, d := range def.DecoratorList {
			if name := meaning(d); strings.HasPrefix(name, "abc.abstract") {
				return surelyAbstract
			} else if name == "" && !closure.IsAccessor(def, d) {
				most = maybeAbstract
			}
		}
	} else if value := closure.AssignedValue(s); value != nil {
		syntax.Walk(value, func(n syntax.Node) {
			switch n := n.(type) {
			case *syntax.Call:
				if strings.HasPrefix(meaning(n), "abc.abstract") {
					most = maybeAbstract
				}
			case *syntax.Name: // another name for a method, which may outlive its override
				if g := c.members[c.mangle(n.ID)]; g != nil && g.Stmt.End().Before(s.Pos()) && l.memberAbstractness(c, g.Stmt) != notAbstract {
					most = maybeAbstract
				}
			}
		})
	}
	return most
}

// isCollection reports whether c, which may be nil, could be a container of collections.abc with items, by inheritance or registration.
func (l *lowerer) isCollection(c *class) bool {
	return slices.ContainsFunc(c.lineage(), func(k *class) bool { return slices.Contains(k.borrowed, "!__getitem__") }) ||
		c != nil && l.registers(c, func(base entity) bool {
			name, _ := base.(library)
			return mixinMethods(string(name)) != ""
		})
}

// checkNominal refuses to test whether a t is an instance of base if ABCMeta may say so of a class that does not inherit from it.
func (l *lowerer) checkNominal(base *class, t *ir.Type) {
	for _, m := range t.Members() {
		c := l.s.classes[m]
		if !base.abstract || c == base {
			continue
		}
		hooked := slices.ContainsFunc(l.subclasses(base), func(k *class) bool { return l.inherited(k, "__subclasshook__") != nil })
		if hooked || !c.extends(base) && l.registers(c, func(e entity) bool { k, _ := e.(*class); return k.extends(base) }) {
			panic(l.refusal("unsupported-class-hook", "inherit from it instead", "`%s` has virtual subclasses", base.name))
		}
	}
}

// registers reports whether a module that this one or c's may import mentions `register` of a class that pick accepts.
func (l *lowerer) registers(c *class, pick func(entity) bool) (found bool) {
	modules := l.s.importClosure(l.unit.module)
	if c != nil && c.unit.origin != ir.Prelude {
		modules = slices.Concat(modules, l.s.importClosure(c.unit.module))
	}
	for _, m := range modules {
		if m.source == nil || m.source.tree == nil || !strings.Contains(m.source.tree.Source, "register") {
			continue
		}
		for _, s := range m.source.tree.Body {
			syntax.Walk(s, func(n syntax.Node) {
				if a, ok := n.(*syntax.Attribute); ok && a.Attr == "register" {
					meanings, refusedClass := l.s.peek(m.source, a.Value), false
					if b := m.source.scope.Names[closure.Dotted(a.Value)]; b != nil && meanings == nil {
						_, refusedClass = b.Stmt.(*syntax.ClassDef)
					}
					found = found || refusedClass || slices.ContainsFunc(meanings, pick)
				}
			})
		}
	}
	return found
}
