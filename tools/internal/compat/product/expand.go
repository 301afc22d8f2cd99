package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/alias"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A scope copies the body of one call into a version's code.
type scope struct {
	*side
	copier
	outermost bool // it holds only the call of the version itself
	builtin   bool // the body is the prelude's
	chase     bool // the body only wraps a loop that is wanted
	result    *ir.Var
	exit      *ir.Class            // raised to return
	old       map[*ir.Var]*ir.Node // the entry values of the callee's parameters
	reraise   *ir.Var              // the thrower of what the innermost handler caught
}

func (s *side) newScope() *scope {
	sc := &scope{side: s, old: map[*ir.Var]*ir.Node{}}
	sc.copier = copier{vars: map[*ir.Var]*ir.Var{}, ghostless: true, special: sc.translate}
	return sc
}

// translate returns the copy of n, unless that is a plain one.
func (sc *scope) translate(n *ir.Node) *ir.Node {
	switch n.Op {
	case ir.Assign:
		return sc.assign(sc.variable(n.Var), n.Args[0])
	case ir.Return:
		return ir.NewBlock(sc.assign(sc.result, n.Args[0]), ir.NewRaise(sc.exit))
	case ir.Call:
		return sc.call(n)
	case ir.Same:
		return ir.NewBool(sc.same(sc.variable(n.Args[0].Var), sc.variable(n.Args[1].Var)))
	case ir.Shuffle:
		return sc.order(sc.plain(n))
	case ir.Forall, ir.Exists, ir.Build:
		return sc.binder(n)
	case ir.While, ir.For:
		return sc.copyLoop(n)
	case ir.Handler, ir.Reraise, ir.Finally:
		if sc.effects {
			return sc.keepThrower(n)
		}
	}
	return nil
}

// order gives a set that is an argument, and that the version never changes, one
// order for all its iterations in both versions.
func (sc *scope) order(n *ir.Node) *ir.Node {
	keys := n.Args[0]
	if keys.Op != ir.Keys || keys.Args[0].Op != ir.Load || !slices.Contains(sc.shared(), keys.Args[0].Var) {
		return n
	}
	set := keys.Args[0].Var
	if _, mixed := sc.groups[set]; mixed {
		return n
	}
	if sc.orders[set] == nil {
		sc.orders[set] = sc.declare("", n)
	}
	return sc.orders[set].Load()
}

// copyLoop copies a loop. Its invariants become mere candidates, since they may be false.
func (sc *scope) copyLoop(n *ir.Node) *ir.Node {
	m := new(*n)
	m.Args = sc.nodes(n.Args)
	clauses := sc.clauseCopier(sc.vars)
	link, usable := clauses.special, true
	clauses.ghostless = true
	clauses.special = func(n *ir.Node) *ir.Node {
		switch {
		case n.Op == ir.Old && sc.old[n.Var] != nil:
			return sc.old[n.Var]
		case n.Op == ir.Old, n.Op == ir.Same, n.Op == ir.Call && n.Func.Origin != ir.Prelude && (n.Func.Deep || n.Func.Cycle != ""):
			usable = false
			return n
		}
		return link(n)
	}
	if m.Loop = clauses.loop(n.Loop); !usable {
		m.Loop.Decreases = nil
	}
	for _, c := range n.Loop.Invariants {
		usable = true
		if candidate := clauses.node(c.Expr); usable && !sc.builtin {
			sc.Candidates[m.Loop] = append(sc.Candidates[m.Loop], candidate)
		}
	}
	return m
}

// wanted notes n as something that could be a loop, and reports whether the plan makes it one.
func (sc *scope) wanted(n *ir.Node) bool {
	if !sc.builtin && !slices.Contains(sc.sites[sc.index], n) {
		sc.sites[sc.index] = append(sc.sites[sc.index], n)
	}
	return sc.plan.expand[n]
}

// binder copies a Forall, Exists or Build, as a loop if that is wanted or if its body now has effects.
func (sc *scope) binder(n *ir.Node) *ir.Node {
	wanted := sc.wanted(n)
	m := sc.plain(n)
	body := m.Args[2]
	if modified := body.Modified(); !wanted && !slices.Contains(modified, sc.world) && !slices.Contains(modified, sc.diverged) {
		return m
	}
	start, out, counter := temp(ir.Int), &ir.Var{Name: "collected", Type: n.Type}, temp(ir.Int)
	first, each := ir.NewBool(n.Op == ir.Forall), (*ir.Node)(nil)
	stop := &ir.Node{Op: ir.Break, Type: ir.Never}
	switch n.Op {
	case ir.Build:
		element := temp(n.Type.Elem())
		first, each = ir.New(ir.MakeSeq, n.Type), do(element.Assign(body), out.Assign(ir.New(ir.Push, n.Type, out.Load(), element.Load())))
	case ir.Forall:
		each = when(not(body), out.Assign(ir.NewBool(false)), stop)
	default:
		each = when(body, out.Assign(ir.NewBool(true)), stop)
	}
	loop := ir.New(ir.For, ir.None, sub(m.Args[1], start.Load()), do(m.Var.Assign(add(start.Load(), counter.Load())), each), ir.NewNone())
	loop.Loop, loop.Pos = &ir.Loop{Counter: counter}, n.Pos
	return ir.NewBlock(start.Assign(m.Args[0]), out.Assign(first), loop, out.Load())
}

func isLoop(n *ir.Node) bool { return n.Op == ir.While || n.Op == ir.For }

func hasLoop(f *ir.Func) bool {
	return reaches(f, func(_ *ir.Func, n *ir.Node) bool { return isLoop(n) })
}

func (sc *scope) call(n *ir.Node) *ir.Node {
	g := n.Func
	switch {
	case slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return a.Type == ir.Never }):
		return ir.NewBlock(sc.nodes(n.Args[:slices.IndexFunc(n.Args, func(a *ir.Node) bool { return a.Type == ir.Never })+1])...)
	case sc.plan.Plain:
		return sc.plain(n)
	case g.Body == nil:
		return sc.unmodelled(n)
	case sc.plan.induct && (g == sc.c.Funcs[0] || g == sc.c.Funcs[1] && !sc.outermost):
		g = sc.c.Funcs[0]
	case sc.outermost && (g.Cycle == "" || sc.twins[g] != nil || sc.plan.induct):
		return sc.inline(n, false)
	case sc.twins[g] != nil:
		return sc.twinCall(n)
	case g.Cycle != "":
	case g.Origin == ir.Prelude && hasLoop(g) && (sc.chase || sc.wanted(n)):
		return sc.inline(n, true)
	case sc.mustInline(g):
		return sc.inline(n, false)
	}
	m := sc.plain(n)
	m.Func = sc.link(g)
	return m
}

// mustInline reports whether g has in it something that the product treats specially.
func (sc *scope) mustInline(g *ir.Func) bool {
	return reaches(g, func(owner *ir.Func, n *ir.Node) bool {
		if n.Op == ir.Call && (n.Func.Body == nil || sc.twins[n.Func] != nil) {
			return true
		}
		return owner.Origin != ir.Prelude && g.Origin != ir.Prelude &&
			(isLoop(n) || n.Op == ir.Shuffle || n.Op == ir.Same || n.Op == ir.Build || n.Op == ir.Forall || n.Op == ir.Exists ||
				n.Op == ir.Call && n.Func.Origin == ir.Prelude && hasLoop(n.Func))
	})
}

// inline returns the body of the callee of n in place of the call. It ends in a
// load of the result.
func (sc *scope) inline(n *ir.Node, chase bool) *ir.Node {
	g := n.Func
	inner := sc.newScope()
	inner.builtin, inner.result, inner.exit = g.Origin == ir.Prelude, temp(g.Result.Type), sc.signal()
	inner.chase = chase && !g.Body.Has(ir.While, ir.For)
	var before, after []*ir.Node
	for i, p := range g.Params {
		arg := n.Args[i]
		reassigned := arg.Op == ir.Load && slices.ContainsFunc(n.Args[i+1:], func(a *ir.Node) bool { return slices.Contains(a.Modified(), arg.Var) })
		if arg.Op == ir.Load && !reassigned {
			inner.vars[p.Var] = sc.variable(arg.Var)
		} else if before = append(before, sc.assign(inner.variable(p.Var), arg)); p.Writes && arg.IsPlace() {
			after = append(after, ir.New(ir.Update, ir.None, sc.node(arg), inner.variable(p.Var).Load()))
		}
		if v := inner.variable(p.Var); !p.Writes {
			inner.old[p.Var] = v.Load()
		} else if sc.outermost {
			inner.old[p.Var] = sc.entry[v]
		}
	}
	if inner.builtin {
		for _, c := range g.Requires {
			before = append(before, insist(sc.clauseCopier(inner.vars).node(c.Expr), CodeUnmodelled, "a call of "+g.Spelling+" may be outside what is modelled"))
		}
	}
	sc.initialise(inner.result)
	body := catch(inner.tail(g.Body), inner.exit)
	if len(after) > 0 {
		body = ir.New(ir.Finally, ir.None, body, do(after...))
	}
	if g.Result.Type == ir.Never {
		return ir.NewBlock(append(before, body, ir.NewStuck(CodeUnmodelled, g.Name+" may return"))...)
	}
	return ir.NewBlock(append(before, body, inner.result.Load())...)
}

// tail copies a statement after which the function ends, so that a Return need not jump.
func (sc *scope) tail(n *ir.Node) *ir.Node {
	switch {
	case n.Op == ir.Return:
		return sc.assign(sc.result, n.Args[0])
	case n.Op == ir.Block && len(n.Args) > 0:
		last := len(n.Args) - 1
		return do(append(sc.nodes(n.Args[:last]), sc.tail(n.Args[last]))...)
	case n.Op == ir.Cond:
		return ir.New(ir.Cond, ir.None, sc.node(n.Args[0]), sc.tail(n.Args[1]), sc.tail(n.Args[2]))
	}
	return do(sc.node(n))
}

// The identities of objects that are not known to be an argument.
const (
	fresh   = -1
	unknown = -2
)

func (s *side) identityOf(v *ir.Var) *ir.Node {
	if s.identity == nil {
		return number(fresh)
	}
	return s.identityVar(v).Load()
}

func (s *side) identityVar(v *ir.Var) *ir.Var {
	if s.identity[v] == nil {
		s.identity[v] = s.declare("", number(unknown))
	}
	return s.identity[v]
}

// assign copies `dst = n`, and keeps track of which argument the object is.
func (sc *scope) assign(dst *ir.Var, n *ir.Node) *ir.Node {
	if sc.identity == nil || !slices.ContainsFunc(dst.Type.Members(), (*ir.Type).Mutable) {
		return dst.Assign(sc.node(n))
	}
	return sc.trace(dst, n, func(value *ir.Node) *ir.Node { return value })
}

// trace is assign for `dst = cast(n)`.
func (sc *scope) trace(dst *ir.Var, n *ir.Node, cast func(*ir.Node) *ir.Node) *ir.Node {
	set := func(value, identity *ir.Node) *ir.Node {
		return do(dst.Assign(cast(value)), sc.identityVar(dst).Assign(identity))
	}
	if n.Type == ir.Never {
		return do(sc.node(n))
	}
	switch n.Op {
	case ir.Load:
		return set(sc.node(n), sc.identityOf(sc.variable(n.Var)))
	case ir.Cast:
		return sc.trace(dst, n.Args[0], func(value *ir.Node) *ir.Node { return cast(value.As(n.Type)) })
	case ir.Cond:
		if n.Type != ir.None {
			return ir.New(ir.Cond, ir.None, sc.node(n.Args[0]), sc.trace(dst, n.Args[1], cast), sc.trace(dst, n.Args[2], cast))
		}
	case ir.Block:
		if last := len(n.Args) - 1; n.Type != ir.None {
			return do(append(sc.nodes(n.Args[:last]), sc.trace(dst, n.Args[last], cast))...)
		}
	case ir.Call:
		if !slices.ContainsFunc(sc.sharing.Shares(n.Func), func(s alias.Share) bool { return s.Holder == alias.Result && s.Path == "" && s.From >= 0 }) {
			break
		}
		if n.Func.Body == nil || sc.plan.Lemma != nil || !sc.outermost && (n.Func.Cycle != "" || sc.twins[n.Func] != nil) {
			return set(sc.node(n), number(unknown))
		}
		body := sc.inline(n, false)
		return set(body, sc.identityOf(body.Args[len(body.Args)-1].Var))
	case ir.Index, ir.Item, ir.Lookup, ir.Field, ir.Try, ir.Finally, ir.Native:
		return set(sc.node(n), number(unknown))
	}
	return set(sc.node(n), number(fresh))
}
