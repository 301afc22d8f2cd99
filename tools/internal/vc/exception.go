package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

func (g *generator) thrown(n *ir.Node, e ir.Exception) exit {
	return exit{target: target{kind: raising, exception: e}, site: g.at(n)}
}

// ensure raises the exception of the operation n unless ok holds.
func (g *generator) ensure(n *ir.Node, ok term) {
	e, _ := n.Throws()
	g.raiseIf(g.Not(ok), g.thrown(n, e))
}

func (g *generator) caught(class *ir.Class) bool {
	return slices.ContainsFunc(g.handlers, func(h *ir.Node) bool { return h.Swallows(class) })
}

// visible reports whether a handler or the contract can see e.
func (g *generator) visible(e ir.Exception) bool {
	return g.caught(e.Class) || g.permits && g.unit.Permits(e)
}

// unobserved reports whether n only says that memory has run out.
func (g *generator) unobserved(n *ir.Node) bool {
	for n.Op == ir.Block && len(n.Args) > 0 {
		n = n.Args[0]
	}
	return n.Op == ir.Exhausted && !g.visible(ir.Exception{Class: n.Classes[0]})
}

// raiseIf raises x where cond holds, and goes on elsewhere.
func (g *generator) raiseIf(cond term, x exit) {
	switch {
	case g.st.pc == nil:
	case g.visible(x.exception) || x.exhaustion:
		g.leaveIf(g.decide(cond), x)
	default:
		g.require(g.Not(cond), Obligation{Code: Exception, Detail: x.exception.Class.Name, At: x.site})
	}
}

func (g *generator) leaveIf(cond term, x exit) {
	before := g.st
	g.branch(cond)
	g.leave(x)
	g.st = before
	g.branch(g.Not(cond))
}

// guarded runs the first operand of the Try or Finally n.
func (g *generator) guarded(n *ir.Node) term {
	handlers := g.handlers
	g.handlers = append(slices.Clip(handlers), n)
	v := g.eval(n.Args[0])
	g.handlers = handlers
	return v
}

func (g *generator) try(n *ir.Node) term {
	pc, mark := g.st.pc, len(g.exits)
	v := g.guarded(n)
	caught := make([][][]exit, len(n.Args))
	for i, h := range n.Args[2:] {
		caught[i] = g.take(mark, func(x *exit) bool { return x.kind == raising && x.exception.Class.Extends(h.Classes...) })
	}
	result := func(v term) exit {
		if n.Type == ir.None || v != nil && v.Sort != g.sort(n.Type) {
			v = nil
		}
		return g.here(v)
	}
	if other := g.eval(n.Args[1]); n.Args[1].Type == n.Type {
		v = other
	}
	ends := []exit{result(v)}
	for i, h := range n.Args[2:] {
		groups := caught[i]
		if len(groups) > 1 && !h.Has(ir.Reraise) {
			groups = [][]exit{slices.Concat(groups...)}
		}
		for _, group := range groups {
			x := g.join(group)
			g.st, g.act.caught = x.state, append(g.act.caught, x)
			ends = append(ends, result(g.eval(h.Args[0])))
			g.act.caught = g.act.caught[:len(g.act.caught)-1]
		}
	}
	return g.resume(pc, mark, ends...)
}

func (g *generator) finally(n *ir.Node) term {
	mark := len(g.exits)
	v := g.guarded(n)
	normal := g.st
	for _, group := range g.take(mark, func(*exit) bool { return true }) {
		x := g.join(group)
		g.st = x.state
		if g.eval(n.Args[1]); x.kind == raising {
			g.raiseIf(g.True, x)
		} else {
			g.leave(x)
		}
	}
	g.st = normal
	g.eval(n.Args[1])
	return v
}
