package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// function runs the unit for one aliasing of its arguments.
func (g *generator) function() {
	f := g.unit
	g.reset()
	g.act = newActivation(f)
	g.entry, g.foreign = g.act, map[int]int{}
	for i, p := range f.Params {
		first := slices.IndexFunc(f.Params, func(q *ir.Param) bool {
			return q.Var.Type == p.Var.Type && g.aliasing[slices.Index(f.Params, q)] == g.aliasing[i]
		})
		if first == i {
			g.set(g.cell(p.Var), g.arbitrary(p.Var.Name, p.Var.Type))
		} else {
			g.act.cells[p.Var] = g.cell(f.Params[first].Var)
		}
		g.act.old[p.Var] = g.load(p.Var)
		if q := f.Params[g.aliasing[i]]; q.Var.Type != p.Var.Type {
			g.foreign[g.cell(p.Var)], g.foreign[g.cell(q.Var)] = g.aliasing[i], g.aliasing[i]
			g.know(g.coincide(p.Var, q.Var))
		}
	}
	for _, c := range f.Requires {
		g.know(g.clause(c, false))
	}
	g.permits = true
	if g.st.pc != nil && g.eval(f.Body) != nil {
		g.fail(f.Body, "return-type", "the body ends without a return")
	}
	for _, group := range g.take(0, func(*exit) bool { return true }) {
		if x := g.join(group); !x.exhaustion {
			g.finish(x)
		}
	}
}

func newActivation(f *ir.Func) *activation {
	return &activation{fn: f, cells: map[*ir.Var]int{}, old: map[*ir.Var]term{}}
}

// coincide returns what is known of one object that has the types of both p and q.
func (g *generator) coincide(p, q *ir.Var) term {
	var cases []term
	for _, a := range p.Type.Members() {
		for _, b := range q.Type.Members() {
			if !ir.MayCoincide(a, b) {
				continue
			}
			x, y := g.member(g.load(p), p.Type, a), g.member(g.load(q), q.Type, b)
			both := g.And(g.is(g.load(p), p.Type, a), g.is(g.load(q), q.Type, b))
			switch {
			case a == b:
				both = g.And(both, g.Eq(x, y))
			case disjoint(a.Elem(), b.Elem()) || a.Kind == ir.KDict && disjoint(a.Args[1], b.Args[1]):
				both = g.And(both, g.Eq(g.length(x), g.Small(0)), g.Eq(g.length(y), g.Small(0)))
			}
			cases = append(cases, both)
		}
	}
	return g.Or(cases...)
}

// disjoint reports whether no object has both types.
func disjoint(t, u *ir.Type) bool {
	tuple := func(t *ir.Type) bool { return t.Kind == ir.KTuple || t.Kind == ir.KVarTuple }
	return !slices.ContainsFunc(t.Members(), func(a *ir.Type) bool {
		return slices.ContainsFunc(u.Members(), func(b *ir.Type) bool { return a.Kind == b.Kind || tuple(a) && tuple(b) })
	})
}

// same is the value of ir.Same.
func (g *generator) same(p, q *ir.Var) term {
	a, b := g.cell(p), g.cell(q)
	if x, ok := g.foreign[a]; a == b {
		return g.True
	} else if y, also := g.foreign[b]; ok && also && x == y {
		return g.True
	}
	var cases []term
	for _, m := range p.Type.Members() {
		if m.Mutable() {
			continue
		}
		identical := g.True
		if m != ir.None {
			identical = g.fresh("is", g.Bool)
		}
		if m != ir.None || m.In(q.Type) != nil {
			cases = append(cases, g.And(g.is(g.load(p), p.Type, m), g.Or(g.Lit(m != ir.None), g.is(g.load(q), q.Type, m)), identical))
		}
	}
	return g.Or(cases...)
}

// finish checks the unit's promises where x leaves it. The state is then dead.
func (g *generator) finish(x exit) {
	f, saved, mark := g.unit, g.context, g.mark()
	g.st, g.context, g.act = x.state, context{unrolled: 1}, g.entry
	if x.kind == raising && !f.Permits(x.exception) {
		g.require(g.False, Obligation{Code: Exception, Detail: x.exception.Class.Name, At: x.site})
	}
	for _, c := range g.promises(x) {
		g.require(g.clause(c, false), Obligation{Code: Postcondition, At: x.site, Clause: c, ClauseOf: f})
	}
	for i, p := range f.Params {
		declared := slices.ContainsFunc(f.Params, func(q *ir.Param) bool {
			return q.Mutates && g.aliasing[slices.Index(f.Params, q)] == g.aliasing[i]
		})
		if p.Writes && !declared && g.st.pc != nil {
			g.require(g.Eq(g.load(p.Var), g.act.old[p.Var]), Obligation{Code: Mutation, Detail: p.Var.Name, At: x.site})
		}
	}
	g.closeScope(mark)
	g.st, g.context, g.act.raised = x.state, saved, nil
	g.cut()
}

// promises makes the way that x ends the current activation visible to its
// ensures, and returns those that speak of it.
func (g *generator) promises(x exit) []*ir.Clause {
	f := g.act.fn
	if g.st.pc != nil {
		g.set(g.cell(f.Result), x.value)
	}
	if g.act.raised = nil; x.kind != raising {
		return f.Ensures
	}
	g.act.raised = &x.exception
	return slices.DeleteFunc(slices.Clone(f.Ensures), func(c *ir.Clause) bool { return !c.AsksRaised() })
}

// clause returns the value of c in the current activation. That it has one is
// checked, unless assume says that it was proved elsewhere.
func (g *generator) clause(c *ir.Clause, assume bool) term {
	if v := g.pure(c.Expr, c, assume); v != nil {
		return v
	}
	return g.False
}

// pure evaluates n, a contract expression, and leaves the variables as they
// were. It returns nil if n certainly fails.
func (g *generator) pure(n *ir.Node, c *ir.Clause, assume bool) term {
	if g.st.pc == nil {
		return nil
	}
	saved, before := g.context, g.st
	g.st = before.fork() // callers keep copies of the state that share its variables
	g.handlers, g.permits, g.inClause, g.assume = nil, false, true, g.assume || assume
	if g.blame.Clause == nil && !g.assume {
		g.blame.Clause, g.blame.ClauseOf = c, g.act.fn
	}
	v := g.eval(n)
	if v != nil {
		before.lore = g.st.lore
	}
	g.context, g.st = saved, before
	return v
}
