package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// fuel is how many nested times one function's contract and body are expanded.
const fuel = 2

// expansion records that a call's facts have been stated in the current scope.
type expansion struct {
	depth    int // of nested expansion, at the time
	unfolded bool
	promise  term // what holds if it returns
}

// ending is how a call known by its contract ends: it raises raises[tag-1], or,
// if tag is 0, returns result.
type ending struct {
	result, tag term
	raises      []ir.Exception
}

// contract is a call of the current activation's function that does not run
// its body. Its requires have been asked for.
func (g *generator) contract(n *ir.Node, args []term, recursive bool) term {
	f := n.Func
	end := ending{raises: g.mayRaise(f), tag: g.Small(0)}
	if deterministic(f) {
		if end.result = g.application(f, args); len(end.raises) > 0 {
			end.tag = g.Apply(f.ID+":raises", g.Int, args...)
		}
	} else if end.result = g.fresh(f.Name, g.sort(f.Result.Type)); len(end.raises) > 0 {
		end.tag = g.fresh("raises", g.Int)
	}
	if g.scramble(n, func(p *ir.Param) bool { return p.Mutates }); g.st.pc == nil {
		return nil
	}
	unfold := !recursive && g.unfolds(f)
	known, done := g.expanded[end.result]
	switch {
	case g.active[f] > fuel && g.assume:
		known.promise = nil
		g.declare(end.result, f.Result.Type)
	case done && known.depth <= g.active[f] && (known.unfolded || !unfold):
	case deterministic(f) && !recursive && g.allTyped(f, args):
		known = expansion{g.active[f], unfold, g.everywhere(end, unfold)}
		g.remember(end.result, known)
	default:
		known.promise = g.promise(end, unfold)
	}
	for i, e := range end.raises {
		g.raiseIf(g.Eq(end.tag, g.Small(i+1)), exit{target: target{kind: raising, exception: e}, site: g.site})
	}
	if known.promise != nil {
		g.learn(known.promise)
	}
	if !inhabited(f.Result.Type) {
		g.cut()
	}
	return end.result
}

func (g *generator) allTyped(f *ir.Func, args []term) bool {
	return slices.EqualFunc(args, f.Params, func(a term, p *ir.Param) bool { return g.surelyTyped(a, p.Var.Type) })
}

// unfolds reports whether this call of f is known by its body as well.
func (g *generator) unfolds(f *ir.Func) bool {
	switch {
	case f.Body == nil || !f.Pure() || f.Result.Type == ir.None || g.active[f] > fuel-min(len(g.bound), 1):
		return false
	case !f.ByContract():
		return f.Cycle != ""
	case f.Body.Has(ir.While, ir.For):
		return false
	case f.Origin == ir.Prelude:
		return g.unit.Origin == ir.Prelude && len(g.bound) == 0
	}
	return f.Origin == ir.Sidecar || g.inClause
}

// everywhere states the facts of a deterministic call under its requires
// alone, so that they serve every path and every quantifier that makes the call.
// It returns what holds if the call returns, or nil if that rests on where it is made.
func (g *generator) everywhere(end ending, unfold bool) term {
	saved, st, steps := g.context, g.st, g.steps
	g.st, g.steps = state{pc: &path{all: g.True}, env: slices.Clone(st.env)}, nil
	if end.result.Free == 0 {
		g.bound = nil
	}
	for _, c := range g.act.fn.Requires {
		g.branch(g.clause(c, true))
	}
	promise := g.promise(end, unfold)
	// A loop's invariants are proved only for the values that a binder reaches.
	loops := end.result.Free != 0 && slices.ContainsFunc(g.steps, func(s step) bool { return s.kind == scope })
	for _, s := range g.steps {
		if !loops && (s.kind == checked || s.kind == fact) {
			s.kind = truth
		}
		steps = append(steps, s)
	}
	if g.context, g.st, g.steps = saved, st, steps; loops {
		return nil
	}
	return promise
}

// promise states what the contract says of each way to end, and returns what
// it says of returning.
func (g *generator) promise(end ending, unfold bool) term {
	saved, before := g.context, g.st.fork()
	g.assume, g.handlers, g.permits = true, nil, false
	g.declare(end.result, g.act.fn.Result.Type)
	g.know(g.InRange(g.Small(0), end.tag, g.Small(len(end.raises)+1)))
	var promised []term
	first := len(g.steps)
	for tag := len(end.raises); tag >= 0; tag-- {
		x := exit{value: end.result}
		if tag > 0 {
			x = exit{target: target{kind: raising, exception: end.raises[tag-1]}}
		}
		g.st, promised = before.fork(), nil
		g.branch(g.Eq(end.tag, g.Small(tag)))
		for _, c := range g.promises(x) {
			promised = append(promised, g.clause(c, true))
			g.know(promised[len(promised)-1])
		}
	}
	if unfold && g.st.pc != nil {
		if v := g.body(); v != nil {
			g.know(g.Eq(end.result, v))
		}
	}
	if len(g.bound) > 0 { // these follow from the requires, so no later fact need wait for them
		g.steps = append(g.steps[:first], slices.DeleteFunc(g.steps[first:], func(s step) bool { return s.kind == checked })...)
	}
	g.context, g.st = saved, before
	return g.And(promised...)
}

// mayRaise returns the exceptions that f's contract lets out.
func (g *generator) mayRaise(f *ir.Func) []ir.Exception {
	raises := f.MayRaise()
	if f.Origin == ir.Assumed || f.Origin == ir.Opaque {
		// Unseen code may raise any subclass: tell apart those that anything names.
		named := slices.Clone(raises)
		for _, h := range ir.Closure(g.unit) {
			h.Walk(func(n *ir.Node) bool {
				for _, class := range n.Classes {
					for _, e := range named {
						if sub := (ir.Exception{Class: class, Explicit: e.Explicit}); class.Extends(e.Class) && !slices.Contains(raises, sub) {
							raises = append(raises, sub)
						}
					}
				}
				return true
			})
		}
	}
	return slices.DeleteFunc(raises, func(e ir.Exception) bool { return f.Origin != ir.Opaque && !f.Permits(e) })
}
