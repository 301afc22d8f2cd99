package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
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
					most = max(most, l.memberAbstractness(k, s))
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

// isCollection reports whether c, which may be nil, could be a collections.abc.Sequence or Mapping by inheritance or registration.
func (c *class) isCollection() bool {
	return slices.ContainsFunc(c.lineage(), func(k *class) bool {
		source := k.unit.tree.Source
		return slices.Contains(k.borrowed, "!__getitem__") || strings.Contains(source, "Sequence.register") || strings.Contains(source, "Mapping.register")
	})
}
