package admit

import (
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// nestedFunction returns the function that a def or lambda inside a function makes.
// It is instantiated at each call, with the outer locals that it reads as
// further arguments, so it sees their values at the time of the call.
func (l *lowerer) nestedFunction(at syntax.Node, def *syntax.FunctionDef) *function {
	if fn := l.nested[at]; fn != nil {
		return fn
	}
	fn := &function{unit: l.unit, def: def, name: l.inst.fn.name + ".<locals>." + def.Name, outer: l.inst, scope: l.scope}
	for _, other := range l.nested {
		if other.def.Name == def.Name {
			fn.name = fmt.Sprintf("%s.<locals>.%s#%d", l.inst.fn.name, def.Name, len(l.nested))
		}
	}
	for _, e := range def.ContractErrors {
		panic(l.unit.syntaxFault(e))
	}
	for _, c := range def.Clauses {
		if c.Kind != syntax.Decreases {
			panic(l.unit.refusal(c, "contract-misplaced", "move the function to the top level", "a nested function can have no clause but `decreases`"))
		}
	}
	outer := l.span
	l.decorate(fn)
	l.span = outer
	l.s.signature(fn) // its defaults are evaluated here, whether or not it is called
	l.checkAnnotationsRun(fn)
	l.nested[at] = fn
	return fn
}

// checkAnnotationsRun refuses a nested def whose annotations may raise, where Python evaluates them with the def.
func (l *lowerer) checkAnnotationsRun(fn *function) {
	postponed := slices.ContainsFunc(l.unit.tree.Body, func(s syntax.Stmt) bool {
		from, ok := s.(*syntax.ImportFrom)
		return ok && from.Module == "__future__" && slices.ContainsFunc(from.Names, func(a *syntax.Alias) bool { return a.Name == "annotations" })
	})
	if postponed || l.s.python.Minor >= 14 || l.unit.origin != ir.User {
		return
	}
	in := l.s.around(fn, fn.unit)
	in.env = l.env
	annotations := []syntax.Expr{fn.def.Returns}
	for _, a := range fn.def.Args.All() {
		annotations = append(annotations, a.Annotation)
	}
	for _, e := range annotations {
		if e != nil {
			in.span = spanOf(e)
			in.evaluatedType(e)
		}
	}
}

// captures adds to r what a nested function, and those that it calls, read from outside, and returns the values.
func (l *lowerer) captures(fn *function, r *request) (values []*ir.Node) {
	if fn.outer == nil {
		return nil
	}
	r.statics = env{}
	var visit func(g *function)
	visit = func(g *function) {
		for _, x := range g.free() {
			b := l.binding(l.env, x)
			switch {
			case r.statics[x] != nil || slices.Contains(r.captured, x) || x.constant != nil:
			case b.static != nil && x.stores > 1, b.static == nil && has(b.view, ir.Unbound):
				panic(l.refusal("unsupported-capture", "pass it as an argument", "`%s` reads `%s`, which may be unassigned or rebound to another function", g.def.Name, x.name))
			case b.static != nil:
				r.statics[x] = b
				if inner, ok := b.static.(*function); ok && inner.outer != nil {
					visit(inner)
				}
			default:
				r.captured = append(r.captured, x)
			}
		}
	}
	visit(fn)
	for _, x := range r.captured {
		values = append(values, l.read(x))
	}
	if fn.cached && slices.ContainsFunc(r.captured, fn.seesRebound) {
		panic(l.refusal("unsupported-cache", "pass it as an argument", "the cached `%s` reads a local that is rebound", fn.def.Name))
	}
	return values
}

// seesRebound reports whether the outer local x may be assigned more than once in the life of the nested fn.
func (fn *function) seesRebound(x *local) bool {
	again := x.stores > 1
	for in := fn.outer; in != nil; in = in.fn.outer {
		for _, loop := range loopsOf(in.fn.def) {
			closure.Stores(loop, func(name string, _ syntax.Node) { again = again || name == x.name })
		}
	}
	return again
}

// free returns the outer locals that fn names, in order of first mention.
func (fn *function) free() (locals []*local) {
	var walk func(n syntax.Node, hidden func(string) bool)
	hide := func(hidden func(string) bool, names map[string]int) func(string) bool {
		return func(name string) bool { return names[name] > 0 || hidden(name) }
	}
	comprehension := func(n syntax.Node, generators []*syntax.Comprehension, hidden func(string) bool) {
		names := map[string]int{}
		for _, g := range generators {
			closure.Stores(g.Target, func(name string, _ syntax.Node) { names[name]++ })
		}
		walk(generators[0].Iter, hidden)
		syntax.Children(n, func(child syntax.Node) { walk(child, hide(hidden, names)) })
	}
	walk = func(n syntax.Node, hidden func(string) bool) {
		switch n := n.(type) {
		case *syntax.Name:
			if x := fn.scope.lookup(n.ID); x != nil && !hidden(n.ID) {
				add(&locals, x)
			}
			return
		case *syntax.FunctionDef:
			hidden = hide(hidden, closure.Locals(n))
		case *syntax.Lambda:
			hidden = hide(hidden, closure.Locals(lambdaDef("", n)))
		case *syntax.ListComp:
			comprehension(n, n.Generators, hidden)
			return
		case *syntax.SetComp:
			comprehension(n, n.Generators, hidden)
			return
		case *syntax.DictComp:
			comprehension(n, n.Generators, hidden)
			return
		case *syntax.GeneratorExp:
			comprehension(n, n.Generators, hidden)
			return
		case *syntax.Quantifier:
			comprehension(n, n.Generators, hidden)
			return
		}
		syntax.Children(n, func(child syntax.Node) { walk(child, hidden) })
	}
	walk(fn.def, func(string) bool { return false })
	return locals
}
