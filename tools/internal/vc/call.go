package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

const (
	maxInlined = 8      // how deep functions that have a proof of their own are inlined
	foldSteps  = 50_000 // for running a call with constant arguments
	foldSize   = 512    // elements of its result
	foldBits   = 1 << 16
)

// call binds the arguments, runs the callee, and copies written places back.
func (g *generator) call(n *ir.Node) term {
	f, args := n.Func, g.operands(n.Args)
	if args == nil {
		return nil
	}
	caller, callee, saved := g.act, newActivation(f), g.context
	var copied []int
	for i, a := range n.Args {
		if f.Params[i].Writes && a.IsPlace() && a.Op != ir.Load {
			if copied, args[i] = append(copied, i), g.eval(a); args[i] == nil {
				return nil
			}
		}
	}
	cells, mark := g.cells, len(g.exits)
	for i, a := range n.Args {
		p := f.Params[i].Var
		rebound := func(m *ir.Node) bool { return m.Op == ir.Assign && m.Var == a.Var }
		if a.Op == ir.Load && a.Type.Contains((*ir.Type).Mutable) && !slices.ContainsFunc(n.Args[i:], func(m *ir.Node) bool { return m.Any(rebound) }) {
			callee.cells[p], args[i] = g.cell(a.Var), g.load(a.Var)
		} else {
			callee.cells[p] = g.newCell(args[i])
		}
		callee.old[p] = args[i]
	}
	if g.splitsObject(n, callee) {
		return g.fail(n, Aliasing, "")
	}
	g.site, g.act = g.at(n), callee
	v := g.invoke(n, args)
	g.act, g.context = caller, saved
	copyBack := func() {
		for _, i := range copied {
			g.store(n, n.Args[i], g.st.get(callee.cells[f.Params[i].Var]))
		}
		g.st.env = g.st.env[:min(len(g.st.env), cells)]
	}
	normal := g.st
	for i, end := mark, len(g.exits); i < end; i++ {
		g.st = g.exits[i].state
		copyBack()
		g.exits[i].state = g.st
	}
	g.st = normal
	copyBack()
	g.cells = cells
	return v
}

// splitsObject reports whether n passes one object for a written parameter and
// for another, in two cells.
func (g *generator) splitsObject(n *ir.Node, callee *activation) bool {
	object := func(a *ir.Node) int {
		for a.Op == ir.Cast {
			a = a.Args[0]
		}
		if a.Op != ir.Load {
			return -1
		}
		return g.cell(a.Var)
	}
	for i, p := range n.Func.Params {
		for j, q := range n.Func.Params {
			if p.Writes && object(n.Args[i]) >= 0 && object(n.Args[i]) == object(n.Args[j]) && callee.cells[p.Var] != callee.cells[q.Var] {
				return true
			}
		}
	}
	return false
}

// invoke runs the current activation, which is that of the call n.
func (g *generator) invoke(n *ir.Node, args []term) term {
	f := n.Func
	if g.active[f] > 2*fuel { // its own requires or measure calls it
		if g.assume {
			return g.arbitrary(f.Name, n.Type)
		}
		return g.fail(n, Termination, f.Name)
	}
	g.active[f]++
	defer func() { g.active[f]-- }()
	recursive := f.Cycle != "" && f.Cycle == g.unit.Cycle
	for _, c := range f.Requires { // a recursive callee's are not yet known to be total
		g.require(g.clause(c, !recursive), Obligation{Code: Precondition, Detail: spelling(f), At: g.site, Clause: c, ClauseOf: f})
	}
	if recursive && !g.assume {
		g.checkRecursion(f)
	}
	inline := !f.ByContract() && f.Cycle == ""
	trusted := inline && f.NeedsProof() && f.Origin != ir.Prelude
	if !inline || trusted {
		g.overflow(n, recursive)
	}
	if g.st.pc == nil {
		return nil
	} else if v := g.fold(n, args); v != nil && !recursive {
		return v
	}
	if !inline || trusted && g.inlined >= maxInlined {
		return g.contract(n, args, recursive)
	}
	if trusted {
		g.assume, g.handlers, g.permits, g.inlined = true, nil, false, g.inlined+1
	}
	v := g.body()
	if v != nil && deterministic(f) && f.Body.Has(ir.While, ir.For) { // two runs of one loop agree
		g.know(g.Define(g.application(f, args), v))
	}
	return v
}

func spelling(f *ir.Func) string {
	if f.Spelling != "" {
		return f.Spelling
	}
	return f.Name
}

func deterministic(f *ir.Func) bool { return f.Pure() && !f.Varies }

// body runs that of the current activation, and returns its result.
func (g *generator) body() term {
	pc, mark := g.st.pc, len(g.exits)
	if g.eval(g.act.fn.Body) != nil {
		g.fail(g.act.fn.Body, "return-type", "the body ends without a return")
	}
	return g.resume(pc, mark, slices.Concat(g.take(mark, func(x *exit) bool { return x.kind == returning })...)...)
}

// overflow lets a call that can recurse run out of stack, if that can be caught.
func (g *generator) overflow(n *ir.Node, recursive bool) {
	class := ir.Builtin("RecursionError")
	if f := n.Func; g.st.pc == nil || f.Origin == ir.Prelude || !f.Deep && !recursive || !g.caught(class) {
		return
	}
	g.either(g.fresh("overflows", g.Bool), func() term {
		g.scramble(n, func(p *ir.Param) bool { return p.Writes })
		return g.leave(exit{target: target{kind: raising, exception: ir.Exception{Class: class}, exhaustion: true}, site: g.site})
	}, func() term { return g.Make() })
}

// scramble gives the chosen parameters of the current activation unknown contents.
func (g *generator) scramble(n *ir.Node, chosen func(*ir.Param) bool) {
	for _, p := range g.act.fn.Params {
		if chosen(p) && g.st.pc != nil {
			g.overwrite(n, g.cell(p.Var), g.sameClass(g.arbitrary(p.Var.Name, p.Var.Type), g.load(p.Var), p.Var.Type))
		}
	}
}

// checkRecursion asks that the measure of the callee f is below the unit's.
func (g *generator) checkRecursion(f *ir.Func) {
	if g.st.pc == nil {
		return
	}
	saved, callee, env := g.context, g.act, g.st.env
	if g.blame.Clause == nil {
		g.blame.Measure = true
	}
	after := g.measure(g.measureOf(f))
	// The measure's own variables must not share cells with the callee's.
	g.act, g.st.env = newActivation(g.unit), slices.Clone(env)
	for _, p := range g.unit.Params {
		g.act.old[p.Var] = g.entry.old[p.Var]
		g.set(g.cell(p.Var), g.entry.old[p.Var])
	}
	before := g.measure(g.measureOf(g.unit))
	g.act, g.st.env = callee, env
	g.require(g.smaller(after, before), Obligation{Code: Termination, Detail: f.Name, At: g.site})
	g.context = saved
}

// measureOf returns f's measure. All the functions of a cycle are proved apart,
// so they must agree on it: only one that calls itself alone may take a hint.
func (g *generator) measureOf(f *ir.Func) []*ir.Node {
	mutual := slices.ContainsFunc(g.unit.Callees(), func(h *ir.Func) bool { return h != g.unit && h.Cycle == g.unit.Cycle })
	if len(f.Decreases) > 0 {
		return f.Decreases
	} else if g.hints.Measure != nil && !mutual {
		return g.hints.Measure
	}
	for _, p := range f.Params {
		if t := p.Var.Type; t == ir.Int {
			return []*ir.Node{p.Var.Load()}
		} else if t.IsSeq() {
			return []*ir.Node{ir.New(ir.Len, ir.Int, p.Var.Load())}
		}
	}
	return nil
}

// fold runs n, a Call or a Native, if its arguments are constants.
func (g *generator) fold(n *ir.Node, args []term) term {
	f := n.Func
	if f != nil && (!deterministic(f) || f.Origin != ir.Prelude && (f.ByContract() || f.Cycle == "")) {
		return nil
	}
	constant := *n
	constant.Args = make([]*ir.Node, len(args))
	for i, a := range args {
		v, ok := g.value(a, n.Args[i].Type)
		if !ok {
			return nil
		}
		constant.Args[i] = ir.NewConst(n.Args[i].Type, v)
	}
	if f != nil && f.Result.Type == ir.None { // a lemma is called for its facts
		return nil
	}
	out := eval.Expr(&constant, eval.Options{Python: g.prog.Python, Steps: foldSteps, Size: foldBits})
	if s, ok := out.Value.(ir.Seq); out.Kind != eval.Returned || out.Varied || ok && len(s) > foldSize {
		return nil
	}
	v := g.constant(n.Type, out.Value)
	if f == nil {
		g.emit(truth, g.Define(g.nativeTerm(n, args), v))
	} else if f.ByContract() || f.Cycle != "" {
		g.know(g.Define(g.application(f, args), v))
	}
	return v
}

func (g *generator) application(f *ir.Func, args []term) term {
	g.applied[f] = true
	return g.Apply(f.ID, g.sort(f.Result.Type), args...)
}

func (g *generator) nativeTerm(n *ir.Node, args []term) term {
	name := "native:" + n.Name + ":" + n.Type.Key()
	for _, a := range n.Args {
		name += ":" + a.Type.Key()
	}
	return g.Apply(name, g.sort(n.Type), args...)
}

func (g *generator) native(n *ir.Node, args []term) term {
	if n.Name == "float.code" || n.Name == "float.from_code" {
		return args[0]
	} else if v := g.fold(n, args); v != nil {
		return v
	}
	return g.declare(g.nativeTerm(n, args), n.Type)
}
