package admit

import (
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
		case c.kind == plainClass && !c.assigns(c.method("__init__"), a.name, 0),
			a.hidden["init"] && a.initial == nil && a.factory == nil && !c.assigns(c.method("__post_init__"), a.name, 0):
			a.absent = a.owner.unit.refusal(a.at, "unsupported-init", "assign it on every path, or give it a default", "a new `%s` may have no attribute `%s`", c.name, a.name)
		}
		for _, k := range c.lineage() {
			for _, p := range k.unit.scan().Patches {
				if at, ok := p.At.(*syntax.Attribute); ok && at.Ctx == syntax.Del && k.mangle(p.Attr) == a.name {
					if owner, _ := p.Where.Receiver(closure.Dotted(p.Base)); owner == k.def || owner == nil {
						a.absent = k.unit.refusal(at, "unsupported-attribute", "set it to None", "the attribute `%s` may have been deleted", a.name)
					}
				}
			}
		}
	}
}

// method returns the def of that name that c, which may be nil, has or inherits; or nil.
func (c *class) method(name string) *global {
	if g, _ := c.find(name); g != nil && needsInstance(g) {
		return g
	}
	return nil
}

// maxAssignDepth bounds how many calls deep an assignment is looked for.
const maxAssignDepth = 8

// assigns reports whether the method g, which may be nil, gives an instance of c that attribute whenever it returns.
func (c *class) assigns(g *global, name string, depth int) bool {
	if g == nil || depth > maxAssignDepth || len(g.Stmt.(*syntax.FunctionDef).Args.All()) == 0 {
		return false
	}
	def := g.Stmt.(*syntax.FunctionDef)
	a := &assignment{class: c, owner: g.owner, self: def.Args.All()[0].Arg, name: name, depth: depth}
	return a.block(def.Body) && !a.escaped
}

// assignment follows one attribute through one method.
type assignment struct {
	class, owner *class // of the object, and of the method
	self, name   string
	depth        int
	escaped      bool // a return may come first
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
		return a.block(s.Body) && !slices.ContainsFunc(s.Items, func(item *syntax.WithItem) bool {
			call, ok := item.ContextExpr.(*syntax.Call)
			return ok && lastPart(closure.Dotted(call.Func)) == "suppress"
		})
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
		return s.Value != nil && (a.stores(s.Target) || a.calls(s.Value))
	case *syntax.Assign:
		return slices.ContainsFunc(s.Targets, a.stores) || a.calls(s.Value)
	case *syntax.ExprStmt:
		return a.calls(s.Value)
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

// stores reports whether assigning target assigns the attribute, itself or through a property.
func (a *assignment) stores(target syntax.Expr) (found bool) {
	syntax.Walk(target, func(n syntax.Node) {
		if store, ok := n.(*syntax.Attribute); ok && store.Ctx == syntax.Store && closure.Dotted(store.Value) == a.self {
			name := a.owner.mangle(store.Attr)
			getter := a.class.method(name)
			found = found || name == a.name || getter != nil && a.class.assigns(getter.owner.setters[name], a.name, a.depth+1)
		}
	})
	return found
}

// calls reports whether e is a call that assigns the attribute: of a method of the object or of a base, or of setattr.
func (a *assignment) calls(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	if !ok {
		return false
	}
	onSelf := len(call.Args) > 0 && closure.Dotted(call.Args[0]) == a.self
	if callee := lastPart(closure.Dotted(call.Func)); onSelf && len(call.Args) == 3 && oneOf("setattr __setattr__", callee) {
		name, _ := closure.String(call.Args[1])
		return name == a.name
	}
	method, ok := call.Func.(*syntax.Attribute)
	switch {
	case !ok:
		return false
	case closure.Dotted(method.Value) == a.self:
		return a.class.assigns(a.class.method(a.owner.mangle(method.Attr)), a.name, a.depth+1)
	}
	return (onSelf || isSuper(method.Value)) && a.class.assigns(a.owner.base.method(method.Attr), a.name, a.depth+1)
}
