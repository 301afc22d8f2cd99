package admit

// A module may fill a table as it is imported:
//
//	SQUARES = []
//	for n in range(10):
//		SQUARES.append(n * n)
//
// Such a constant is computed by running those top-level statements, and the
// ones that feed them, as the body of a function.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// topStatement returns the top-level statement that holds a mention, or nil if that is a def or class.
func topStatement(at *closure.Mention) syntax.Stmt {
	for ; at.Parent.Parent != nil; at = at.Parent {
		if _, deferred := at.Node.(*syntax.Lambda); deferred {
			return nil
		}
	}
	switch at.Node.(type) {
	case *syntax.FunctionDef, *syntax.ClassDef:
		return nil
	}
	return at.Node.(syntax.Stmt)
}

// builders returns the top-level statements that make c, which starts at type t, or nil if only its own does.
func (s *Session) builders(c *constant, t *ir.Type) []syntax.Stmt {
	u := c.unit
	if incomplete(t) {
		t = ir.ListOf(ir.Int) // what is put into it later is checked when that is known
	}
	chosen, last := map[syntax.Stmt]bool{c.Stmt: true}, c.Stmt
	for _, at := range u.mentionsOf(c.Name) {
		if top := topStatement(at); closure.Dotted(at.Node) == c.Name && top != nil && top != c.Stmt && !s.onlyRead(u, at, t, 0) {
			chosen[top], last = true, top
		}
	}
	if last == c.Stmt {
		return nil
	}
	body := u.tree.Body[:slices.Index(u.tree.Body, last)+1]
	for known := 0; known < len(chosen); {
		known = len(chosen)
		for _, stmt := range body {
			closure.Stores(stmt, func(name string, _ syntax.Node) {
				b := u.scope.Names[name]
				chosen[stmt] = chosen[stmt] || b != nil && b.Unstable != "" &&
					slices.ContainsFunc(u.mentionsOf(name), func(at *closure.Mention) bool { return chosen[topStatement(at)] })
			})
			if !chosen[stmt] {
				delete(chosen, stmt)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(body), func(stmt syntax.Stmt) bool { return !chosen[stmt] })
}

// build lowers the statements that make c to a call that returns it.
func (l *lowerer) build(c *constant) *ir.Node {
	at := spanOf(c.Stmt)
	result := &syntax.Return{Span: at, Value: &syntax.Name{Span: at, ID: c.Name}}
	def := &syntax.FunctionDef{Span: at, Name: c.Name, NamePos: at.From, Args: &syntax.Arguments{}, Body: append(slices.Clone(c.builders), result)}
	for name := range closure.Locals(def) {
		if l.unit.scan().Globals[name] != nil || closure.IsBuiltin(name) {
			panic(l.rebound(name, l.unit, "the statements that build `"+c.Name+"` bind it, and so does something else"))
		}
	}
	for _, stmt := range c.builders { // replay runs them too
		l.needs.need(&global{Binding: &closure.Binding{Name: c.Name, Stmt: stmt}, unit: c.unit})
	}
	fn := &function{unit: c.unit, def: def, name: "<building " + c.Name + ">", global: c.global, builds: true}
	call := l.invoke(fn, request{}, nil, l.synthesize(nil, nil))
	if call.Op == ir.Call && call.Func.Body.Any(func(n *ir.Node) bool {
		return n.Op == ir.Assign && n.Var.Name != "" && n.Var.Name != c.Name && holdsMutable(n.Var.Type)
	}) {
		panic(l.refusal("mutated-constant", "build it in a function, or with a comprehension", "another name may keep a part of the constant `%s`", c.Name))
	}
	return call
}
