package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

func (g *generator) statement(n *ir.Node) term {
	switch n.Op {
	case ir.Block:
		v := g.Make()
		for _, a := range n.Args {
			v = g.eval(a)
		}
		return v
	case ir.Assign:
		if v := g.eval(n.Args[0]); v != nil {
			g.set(g.cell(n.Var), v)
		}
	case ir.Update:
		g.eval(n.Args[0])
		g.store(n, n.Args[0], g.eval(n.Args[1]))
	case ir.Break:
		return g.leave(exit{target: target{kind: breaking, loop: g.act.loops[len(g.act.loops)-1-n.N]}})
	case ir.Continue:
		return g.leave(exit{target: target{kind: continuing, loop: g.act.loops[len(g.act.loops)-1]}})
	case ir.Return:
		x := exit{target: target{kind: returning}, value: g.eval(n.Args[0]), site: g.at(n)}
		if x.value != nil && g.act == g.entry && !slices.ContainsFunc(g.handlers, func(h *ir.Node) bool { return h.Op == ir.Finally }) {
			x.state = g.st.fork()
			g.finish(x)
		}
		return g.leave(x)
	case ir.Raise:
		g.ensure(n, g.False)
	case ir.Reraise:
		g.raiseIf(g.True, g.act.caught[len(g.act.caught)-1])
	case ir.Try:
		return g.try(n)
	case ir.Finally:
		return g.finally(n)
	case ir.Stuck:
		message, _ := n.Value.(string)
		g.require(g.False, Obligation{Code: n.Name, Detail: message, At: g.at(n)})
	case ir.Exhausted:
		g.raiseIf(g.True, g.thrown(n, ir.Exception{Class: n.Classes[0]}))
	case ir.Ghost:
		g.pure(n.Args[0], nil, false)
	default:
		return g.fail(n, "internal", "no meaning for "+n.Op.String())
	}
	return g.Make()
}

// store writes value to place, for the statement n.
func (g *generator) store(n, place *ir.Node, value term) {
	if g.st.pc == nil {
		return
	} else if value == nil {
		g.fail(n, "return-type", "a container is given a value of another type")
		return
	} else if place.Op == ir.Load {
		g.overwrite(n, g.cell(place.Var), value)
		return
	}
	args := g.operands(place.Args)
	if args == nil {
		return
	}
	switch holder := args[0]; place.Op {
	case ir.Index, ir.Item:
		g.ensureIndex(ir.New(ir.Index, place.Type, place.Args...), holder, args[1])
		value = g.update(holder, args[1], value)
	case ir.Lookup:
		value = g.Raw(logic.Put, holder.Sort, holder, args[1], value)
	case ir.Field:
		value = g.withField(holder, place.N, value)
	case ir.Cast:
		value = g.cast(value, place.Type, place.Args[0].Type)
	}
	g.store(n, place.Args[0], value)
}

// overwrite changes the object in cell.
func (g *generator) overwrite(n *ir.Node, cell int, value term) {
	if _, shared := g.foreign[cell]; shared {
		g.fail(n, Aliasing, "")
		return
	}
	g.set(cell, value)
}
