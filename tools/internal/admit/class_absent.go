package admit

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// A record has all its fields, but an object has only the attributes that were
// assigned and not deleted. This file finds those that an argument may lack.

// markAbsent says, of each attribute of c that an instance may lack, why.
func (l *lowerer) markAbsent(c *class) {
	for _, a := range c.attributes {
		switch {
		case a.initial != nil && c.kind == plainClass || c.unit.origin != ir.User:
			continue
		case c.kind == plainClass && !assignedBy(c.initialisers(), a.name),
			a.hidden["init"] && a.initial == nil && a.factory == nil && l.inherited(c, "__post_init__") == nil:
			a.absent = a.owner.unit.refusal(a.at, "unsupported-init", "assign it on every path, or give it a default", "a new `%s` may have no attribute `%s`", c.name, a.name)
		}
		for _, k := range c.lineage() {
			for _, p := range k.unit.scan().Patches {
				if at, ok := p.At.(*syntax.Attribute); ok && at.Ctx == syntax.Del && k.mangle(p.Attr) == a.name {
					if owner, _ := p.Where.Receiver(closure.Dotted(p.Base)); owner == k.def {
						a.absent = k.unit.refusal(at, "unsupported-attribute", "set it to None", "the attribute `%s` may have been deleted", a.name)
					}
				}
			}
		}
	}
}

// assignedBy reports whether the first of a chain of __init__ methods assigns name whenever it returns.
func assignedBy(inits []*global, name string) bool {
	if len(inits) == 0 {
		return false
	}
	def := inits[0].Stmt.(*syntax.FunctionDef)
	a := &assignment{inits: inits, self: def.Args.All()[0].Arg, name: name}
	return a.block(def.Body) && !a.escaped
}

// assignment follows one attribute through one __init__.
type assignment struct {
	inits      []*global
	self, name string
	escaped    bool // a return may come first
}

// block reports whether body, if it completes, has assigned the attribute.
func (a *assignment) block(body []syntax.Stmt) bool { return slices.ContainsFunc(body, a.statement) }

func (a *assignment) statement(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.Raise:
		return true
	case *syntax.Return:
		a.escaped = true
	case *syntax.Assert:
		test, ok := s.Test.(*syntax.Constant)
		return ok && test.Value == false
	case *syntax.If:
		return a.all(s.Body, s.Orelse)
	case *syntax.With:
		return a.block(s.Body)
	case *syntax.For:
		a.all(s.Body, s.Orelse)
	case *syntax.While:
		a.all(s.Body, s.Orelse)
	case *syntax.Try:
		paths := [][]syntax.Stmt{slices.Concat(s.Body, s.Orelse)}
		for _, h := range s.Handlers {
			paths = append(paths, h.Body)
		}
		return a.block(s.Finalbody) || a.all(paths...)
	case *syntax.Match:
		var paths [][]syntax.Stmt
		for _, c := range s.Cases {
			paths = append(paths, c.Body)
		}
		last := s.Cases[len(s.Cases)-1]
		wild, ok := last.Pattern.(*syntax.MatchAs)
		return a.all(paths...) && ok && wild.Pattern == nil && last.Guard == nil
	case *syntax.AnnAssign:
		return s.Value != nil && a.simple(s)
	case *syntax.Assign, *syntax.ExprStmt:
		return a.simple(s)
	}
	return false
}

func (a *assignment) all(paths ...[]syntax.Stmt) bool {
	assigned := true
	for _, path := range paths {
		assigned = a.block(path) && assigned
	}
	return assigned
}

// simple reports whether s assigns the attribute, itself or by a base's __init__ or a method of the class.
func (a *assignment) simple(s syntax.Stmt) (found bool) {
	owner := a.inits[0].owner
	syntax.Walk(s, func(n syntax.Node) {
		switch n, ok := n.(*syntax.Attribute); {
		case !ok:
		case n.Attr == "__init__":
			found = found || assignedBy(a.inits[1:], a.name)
		case closure.Dotted(n.Value) != a.self:
		case owner.mangle(n.Attr) == a.name:
			found = found || n.Ctx == syntax.Store
		default:
			if g, _ := owner.find(owner.mangle(n.Attr)); g != nil && needsInstance(g) {
				def := cmp.Or(g.owner.setters[owner.mangle(n.Attr)], g).Stmt.(*syntax.FunctionDef)
				found = found || slices.ContainsFunc(g.owner.selfStores(def), func(store selfStore) bool { return store.name == a.name })
			}
		}
	})
	return found
}
