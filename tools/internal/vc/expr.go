package vc

import (
	"cmp"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// eval runs n and returns its value, or nil if it leaves the state dead.
func (g *generator) eval(n *ir.Node) term {
	if g.work++; g.work > maxWork {
		g.st.pc = nil
	}
	if g.st.pc == nil {
		return nil
	}
	v := g.dispatch(n)
	switch {
	case g.st.pc == nil:
		return nil
	case v == nil || n.Type == ir.Never:
		g.require(g.False, Obligation{Code: "return-type", Detail: "a value is not of its declared type", At: g.at(n)})
		return nil
	case n.Type == ir.None:
		return g.Make()
	}
	return v
}

func (g *generator) dispatch(n *ir.Node) term {
	switch n.Op {
	case ir.Const:
		return g.constant(n.Type, n.Value)
	case ir.Load:
		if n.Var == g.act.fn.Result && g.act.raised != nil {
			g.require(g.False, Obligation{Code: ClauseRaises, Detail: "NameError", At: g.at(n)})
			return nil
		}
		return g.load(n.Var)
	case ir.Old:
		if n.N == 1 {
			return cmp.Or(state{env: g.loopEntry}.get(g.cell(n.Var)), g.load(n.Var))
		}
		return g.act.old[n.Var]
	case ir.Raised:
		e := g.act.raised
		return g.Lit(e != nil && (len(n.Classes) == 0 || e.Class.Extends(n.Classes...)))
	case ir.Same:
		return g.same(n.Args[0].Var, n.Args[1].Var)
	case ir.And, ir.Or, ir.Cond:
		return g.conditional(n)
	case ir.Forall, ir.Exists, ir.Build:
		return g.binder(n)
	case ir.Call:
		return g.call(n)
	case ir.While, ir.For:
		return g.loop(n)
	}
	if n.Op >= ir.Block {
		return g.statement(n)
	}
	if args := g.operands(n.Args); args != nil {
		return g.operation(n, args)
	}
	return nil
}

// operands returns the values of nodes, or nil if the state dies.
func (g *generator) operands(nodes []*ir.Node) []term {
	args := make([]term, len(nodes))
	for i, a := range nodes {
		if args[i] = g.eval(a); args[i] == nil {
			return nil
		}
	}
	return args
}

func (g *generator) operation(n *ir.Node, args []term) term {
	var a, b, c term
	for i, p := range []*term{&a, &b, &c}[:min(len(args), 3)] {
		*p = args[i]
	}
	switch n.Op {
	case ir.Not:
		return g.Not(a)
	case ir.Eq:
		return g.Eq(a, b)
	case ir.Add:
		return g.Add(a, b)
	case ir.Sub:
		return g.Sub(a, b)
	case ir.Mul:
		return g.Mul(a, b)
	case ir.FloorDiv:
		g.ensure(n, g.Not(g.Eq(b, g.Small(0))))
		return g.Div(a, b)
	case ir.Mod:
		g.ensure(n, g.Not(g.Eq(b, g.Small(0))))
		return g.Mod(a, b)
	case ir.Lt:
		return g.Lt(a, b)
	case ir.Le:
		return g.Le(a, b)

	case ir.MakeSeq:
		return g.Seq(g.sort(n.Type), args...)
	case ir.Len:
		return g.length(a)
	case ir.Index:
		return g.index(n, a, b)
	case ir.Item:
		return g.item(a, b)
	case ir.SetIndex:
		g.ensureIndex(n, a, b)
		return g.update(a, b, c)
	case ir.Push:
		return g.Push(a, b)
	case ir.Concat:
		return g.Concat(a, b)
	case ir.Slice:
		return g.Slice(a, g.clamp(b, a, g.Small(0)), g.clamp(c, a, g.length(a)))
	case ir.Contains:
		return g.Contains(a, b)
	case ir.Copy:
		return a

	case ir.MakeProduct:
		return g.Make(args...)
	case ir.Field:
		return g.Get(a, n.N)
	case ir.SetField:
		return g.withField(a, n.N, b)

	case ir.Has:
		return g.Has(a, b)
	case ir.Lookup:
		g.ensure(n, g.Has(a, b))
		return g.Lookup(a, b)
	case ir.Put:
		return g.Raw(logic.Put, a.Sort, a, b, c)
	case ir.Remove:
		return g.Raw(logic.Remove, a.Sort, a, b)
	case ir.Keys:
		return g.keys(a)
	case ir.Shuffle:
		return g.shuffle(a)

	case ir.Cast:
		return g.cast(a, n.Args[0].Type, n.Type)
	case ir.Is:
		return g.is(a, n.Args[0].Type, n.Of)
	case ir.Native:
		return g.native(n, args)
	}
	return g.fail(n, "internal", "no meaning for "+n.Op.String())
}

// conditional runs And, Or and Cond.
func (g *generator) conditional(n *ir.Node) term {
	test := g.eval(n.Args[0])
	if test == nil {
		return nil
	}
	yes, no := n.Args[1], n.Args[len(n.Args)-1]
	switch {
	case n.Op == ir.And:
		no = ir.NewBool(false)
	case n.Op == ir.Or:
		yes = ir.NewBool(true)
	case g.unobserved(yes): // go on as a machine with no limit would
		return g.eval(no)
	case g.unobserved(no):
		return g.eval(yes)
	}
	side := func(branch *ir.Node) term {
		if v := g.eval(branch); n.Type != ir.None {
			return v
		}
		return g.Make()
	}
	// Only the shape of a Boolean is kept as written: it is what lore learns from.
	if n.Op == ir.Cond || !simple(n.Args[1]) {
		test = g.decide(test)
	}
	return g.either(test, func() term { return side(yes) }, func() term { return side(no) })
}

// simple reports whether n can be evaluated on any path at no cost.
func simple(n *ir.Node) bool {
	return !n.Any(func(m *ir.Node) bool { return m.Op > ir.Le || m.Op == ir.FloorDiv || m.Op == ir.Mod })
}

// either runs yes where test holds and no elsewhere, and merges them.
func (g *generator) either(test term, yes, no func() term) term {
	switch test {
	case g.True:
		return yes()
	case g.False:
		return no()
	}
	before, mark := g.st.fork(), len(g.exits)
	g.branch(test)
	first := yes()
	x := g.here(first)
	g.st = before
	g.branch(g.Not(test))
	second := no()
	return g.resume(before.pc, mark, x, g.here(second))
}

func (g *generator) withField(product term, n int, value term) term {
	fields := make([]term, len(product.Sort.Args))
	for i := range fields {
		fields[i] = g.Get(product, i)
	}
	fields[n] = value
	return g.Make(fields...)
}
