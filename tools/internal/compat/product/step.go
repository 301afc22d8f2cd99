package product

import (
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A call that both versions make need not be understood. It is enough that its
// outcome is a function of its arguments, which the prover is told nothing else
// about. The outcome includes what it raised, how it left its arguments, and
// whether it ended at all.
//
// Unmodelled code also takes and returns a number that stands for the world. A
// proof holds for every such function, including those that never give the same
// number twice, so equal worlds mean equal histories.

const (
	stepModule    = "<compat>"
	unknownModule = "<unmodelled>"

	// An unknown exception is split into cases by which handlers catch it.
	maxCaught = 5
	// A helper with more nodes is worth not inlining.
	smallHelper = 80
)

// A step is an uninterpreted function. It takes how the arguments are aliased,
// the world, and the arguments.
type step struct {
	f         *ir.Func
	raises    []*ir.Class // by status, from 1; any other status is a return
	writes    []int       // the parameters
	diverge   bool
	effectful bool
}

// The fields of a step's outcome. The written arguments follow.
const (
	statusField = iota
	divergedField
	worldField
	resultField
	writtenFields
)

// findTwins decides which calls are steps.
func (b *builder) findTwins() {
	b.twins = map[*ir.Func]*[2]*ir.Func{}
	if b.plan.Plain {
		return
	}
	for _, pair := range b.plan.Twins {
		b.twins[pair[0]], b.twins[pair[1]] = &pair, &pair
	}
	reached := [2][]*ir.Func{Reached(b.c.Funcs[0]), Reached(b.c.Funcs[1])}
	for _, g := range slices.Concat(reached[:]...) {
		b.effects = b.effects || g.Body == nil
		walkCode(g.Body, func(n *ir.Node) bool {
			for _, class := range n.Classes {
				if n.Op == ir.Handler && g.Origin != ir.Prelude && !slices.Contains(b.caught, class) {
					b.caught = append(b.caught, class)
				}
			}
			return true
		})
	}
	if b.plan.rough {
		b.twinBuiltins()
	}
	for _, g := range reached[0][1:] {
		if g.Origin == ir.Prelude || g.Body == nil || b.twins[g] != nil || !CanBeTwin(g) || Partial(g) {
			continue
		}
		if g.Cycle == "" && (!b.plan.abstract || !hasLoop(g) && len(g.Nodes()) <= smallHelper) {
			continue
		}
		for _, h := range reached[1][1:] {
			if b.twins[h] == nil && h.Origin != ir.Prelude && b.Key(g) == b.Key(h) {
				if b.twins[g] == nil {
					b.twins[g] = &[2]*ir.Func{g, h}
				}
				b.twins[h] = b.twins[g]
				b.abstract = b.abstract || g.Cycle == ""
			}
		}
	}
}

// sharedBuiltins returns the built-ins on text that the code of both versions calls. Their
// contracts are most of what a prover reads, and a change that leaves the calls alone needs none.
func (l *Linker) sharedBuiltins(c *Case) (pairs [][2]*ir.Func) {
	isText := func(t *ir.Type) bool { return t == ir.Str || t == ir.Bytes }
	var called [2][]*ir.Func
	for i, f := range c.Funcs {
		reaches(f, func(owner *ir.Func, n *ir.Node) bool {
			if g := n.Func; n.Op == ir.Call && owner.Origin != ir.Prelude && g.Origin == ir.Prelude && !slices.Contains(called[i], g) {
				called[i] = append(called[i], g)
			}
			return false
		})
	}
	for _, g := range called[0] {
		onText := isText(g.Result.Type) || slices.ContainsFunc(g.Params, func(p *ir.Param) bool { return isText(p.Var.Type) })
		i := slices.IndexFunc(called[1], func(h *ir.Func) bool { return l.Key(g) == l.Key(h) })
		if i >= 0 && onText && g.Body != nil && g.Result.Type != ir.Never && len(g.Requires) == 0 && g.Pure() && !g.Varies && CanBeTwin(g) && (g.Contract || g.Cycle == "") {
			pairs = append(pairs, [2]*ir.Func{g, called[1][i]})
		}
	}
	return pairs
}

func (b *builder) twinBuiltins() {
	for _, pair := range b.sharedBuiltins(b.c) {
		b.twins[pair[0]], b.twins[pair[1]] = &pair, &pair
		if g := pair[0]; !g.Contract && Partial(g) {
			b.described = append(b.described, anyCall(b.link(g)))
		}
	}
}

// anyCall returns a function that calls g with any arguments, and lets it end in any way.
func anyCall(g *ir.Func) *ir.Func {
	f := &ir.Func{ID: stepModule + ":" + g.ID, Module: stepModule, Name: g.Name, Contract: true, Result: temp(ir.None)}
	var args []*ir.Node
	for _, p := range g.Params {
		v := new(*p.Var)
		f.Params, args = append(f.Params, &ir.Param{Var: v}), append(args, v.Load())
	}
	try := []*ir.Node{do(ir.NewCall(g, args...), ir.NewNone()), ir.NewNone(), handler(ir.Builtin("BaseException"), ir.NewNone())}
	f.Body = ir.NewBlock(ir.New(ir.Try, ir.None, try...), ir.New(ir.Return, ir.Never, ir.NewNone()))
	ir.Summarize([]*ir.Func{f})
	return f
}

// CanBeTwin reports whether the outcome of f is a function of its arguments and the world.
func CanBeTwin(f *ir.Func) bool {
	return !reaches(f, func(_ *ir.Func, n *ir.Node) bool {
		return n.Op == ir.Shuffle || (n.Op == ir.Try || n.Op == ir.Finally) && n.Swallows(ir.Builtin("RecursionError")) &&
			n.Args[0].Any(func(m *ir.Node) bool { return m.Op == ir.Call && m.Func.Body != nil && recurses(m.Func) })
	})
}

func recurses(f *ir.Func) bool {
	return slices.ContainsFunc(Reached(f), func(g *ir.Func) bool { return g.Cycle != "" && g.Origin != ir.Prelude })
}

// Effectful reports whether f may run unmodelled code.
func Effectful(f *ir.Func) bool {
	return slices.ContainsFunc(Reached(f), func(g *ir.Func) bool { return g.Body == nil })
}

// stepOf returns the step for the calls of any of funcs, which have one signature.
func (b *builder) stepOf(key string, funcs ...*ir.Func) *step {
	if s := b.steps[key]; s != nil {
		return s
	}
	g, s := funcs[0], &step{}
	b.steps[key] = s
	raise := func(class *ir.Class) {
		if !slices.Contains(s.raises, class) {
			s.raises = append(s.raises, class)
		}
	}
	for _, h := range funcs {
		s.diverge = s.diverge || recurses(h) || reaches(h, func(owner *ir.Func, n *ir.Node) bool { return n.Op == ir.While && owner.Origin != ir.Prelude })
		for _, e := range h.Raises {
			raise(e.Class)
		}
		if recurses(h) && (!CanBeTwin(b.c.Funcs[0]) || !CanBeTwin(b.c.Funcs[1])) {
			raise(ir.Builtin("RecursionError")) // a caller may be able to see it
		}
	}
	if s.effectful = slices.ContainsFunc(funcs, Effectful); s.effectful {
		s.raises = b.unknownClasses()
	}
	fields := []*ir.Type{ir.Int, ir.Bool, ir.Int, orNone(g.Result.Type)}
	params := []*ir.Param{{Var: temp(ir.Int)}, {Var: temp(ir.Int)}}
	for i, p := range g.Params {
		params = append(params, &ir.Param{Var: new(*p.Var)})
		if slices.ContainsFunc(funcs, func(h *ir.Func) bool { return h.Params[i].Writes }) {
			s.writes, fields = append(s.writes, i), append(fields, p.Var.Type)
		}
	}
	s.f = &ir.Func{
		ID: stepModule + ":step" + strconv.Itoa(len(b.steps)), Module: stepModule, Name: g.Name, Pos: g.Pos, Params: params,
		Result: temp(ir.TupleOf(fields...)), Contract: true, Ensures: []*ir.Clause{{Expr: ir.NewBool(true)}},
	}
	if s.effectful {
		// Any function will do for trying invariants on.
		s.f.Body = ir.New(ir.Return, ir.Never, ir.NewConst(s.f.Result.Type, zero(s.f.Result.Type)))
	} else {
		s.f.Body = s.run(g)
	}
	return s
}

func orNone(t *ir.Type) *ir.Type {
	if t == ir.Never {
		return ir.None
	}
	return t
}

// run returns a body for the step, by which invariants can be tried on sample inputs.
func (s *step) run(g *ir.Func) *ir.Node {
	status, result := temp(ir.Int), temp(orNone(g.Result.Type))
	code := []*ir.Node{status.Assign(number(0)), result.Assign(ir.NewConst(result.Type, zero(result.Type)))}
	var args []*ir.Node
	for _, p := range s.f.Params[2:] {
		v := temp(p.Var.Type)
		code, args = append(code, v.Assign(p.Var.Load())), append(args, v.Load())
	}
	try := []*ir.Node{result.Assign(ir.NewCall(g, args...)), ir.NewNone()}
	for _, class := range escaping(try[0]) {
		try = append(try, handler(class, status.Assign(number(1+slices.Index(s.raises, class)))))
	}
	outcome := []*ir.Node{status.Load(), ir.NewBool(false), s.f.Params[1].Var.Load(), result.Load()}
	for _, i := range s.writes {
		outcome = append(outcome, args[i])
	}
	return ir.NewBlock(append(code, ir.New(ir.Try, ir.None, try...), ir.New(ir.Return, ir.Never, ir.New(ir.MakeProduct, s.f.Result.Type, outcome...)))...)
}

// unknownClasses returns an exception class for each set of handlers that could catch one.
func (b *builder) unknownClasses() []*ir.Class {
	var classes []*ir.Class
	caught := b.caught[:min(len(b.caught), maxCaught)]
	for set := range 1 << len(caught) {
		bases := []*ir.Class{ir.Builtin("BaseException")}
		for i, class := range caught {
			if set>>i&1 != 0 {
				bases = append(bases, class)
			}
		}
		class, complete := ir.ClassOf(unknownModule, "Error"+strconv.Itoa(set), bases...), true
		for i, other := range caught {
			complete = complete && class.Extends(other) == (set>>i&1 != 0)
		}
		if complete {
			classes = append(classes, class)
		}
	}
	return classes
}

// unmodelled returns the call n as a step. One that the other version cannot take must not be
// reached, and saying so at once spares the search for a proof that their histories agree.
func (sc *scope) unmodelled(n *ir.Node) *ir.Node {
	others := Reached(sc.c.Funcs[1-sc.index])
	if !slices.ContainsFunc(others, func(g *ir.Func) bool { return g.Body == nil && sc.Key(g) == sc.Key(n.Func) }) {
		why := "only one version calls " + n.Func.Name + " in this way, and it is not modelled"
		if slices.ContainsFunc(others, func(g *ir.Func) bool { return g.ID == n.Func.ID }) {
			why = n.Func.Name + " is not modelled, and it or something that it uses has changed"
		}
		stuck := ir.NewStuck(CodeSteps, why)
		stuck.Pos, sc.Lopsided = n.Pos, true
		// It stays a branch, so that the code after it keeps its types.
		return ir.NewBlock(when(ir.NewBool(true), stuck), sc.step(n, sc.stepOf(sc.Key(n.Func), n.Func), nil))
	}
	return sc.step(n, sc.stepOf(sc.Key(n.Func), n.Func), nil)
}

func (sc *scope) twinCall(n *ir.Node) *ir.Node {
	pair := sc.twins[n.Func]
	var domain *ir.Func
	if slices.Contains(sc.plan.Twins, *pair) {
		domain = pair[0]
	}
	return sc.step(n, sc.stepOf(sc.Key(pair[0]), pair[:]...), domain)
}

// step returns the call n as a use of s, which is valid where the requires of domain hold.
func (sc *scope) step(n *ir.Node, s *step, domain *ir.Func) *ir.Node {
	effectful := s.effectful
	if effectful && len(sc.caught) > maxCaught {
		return ir.NewStuck(CodeUnmodelled, "unmodelled code is called under handlers for more than "+strconv.Itoa(maxCaught)+" exception classes")
	}
	var code, args []*ir.Node
	places, aliasing := sc.nodes(n.Args), 0
	for i, arg := range places {
		// Written arguments of which one variable is passed twice share a cell.
		first := slices.IndexFunc(places, func(a *ir.Node) bool { return a.Op == ir.Load && arg.Op == ir.Load && sc.same(a.Var, arg.Var) })
		if aliasing *= len(places) + 1; len(s.writes) > 0 && first >= 0 && first < i && arg.Type.Contains((*ir.Type).Mutable) {
			aliasing += first + 1
		}
		if arg.Op != ir.Load || slices.ContainsFunc(places[i+1:], func(a *ir.Node) bool { return slices.Contains(a.Modified(), arg.Var) }) {
			v := temp(arg.Type)
			code, arg = append(code, v.Assign(arg)), v.Load()
		}
		args = append(args, arg)
	}
	if domain != nil {
		for _, c := range sc.requires(domain, args) {
			code = append(code, insist(c.Expr, CodeUnmodelled, "a call of "+domain.Name+" may not meet `requires "+c.Text+"`, outside which its versions were not compared"))
		}
	}
	world := number(0)
	if effectful {
		world = sc.world.Load()
	}
	outcome := temp(s.f.Result.Type)
	code = append(code, outcome.Assign(ir.NewCall(s.f, slices.Concat([]*ir.Node{number(aliasing), world}, args)...)))
	if effectful {
		code = append(code, sc.world.Assign(field(outcome.Load(), worldField)))
	}
	if s.diverge {
		code = append(code, when(and(field(outcome.Load(), divergedField), not(sc.diverged.Load())),
			sc.diverged.Assign(ir.NewBool(true)), sc.frozen.Assign(sc.world.Load())))
	}
	for k, i := range s.writes {
		if n.Func.Params[i].Writes && places[i].IsPlace() {
			code = append(code, ir.New(ir.Update, ir.None, places[i], field(outcome.Load(), writtenFields+k)))
		}
	}
	for k, class := range s.raises {
		throw := []*ir.Node{ir.NewRaise(class)}
		if effectful {
			throw = slices.Insert(throw, 0, sc.thrower.Assign(sc.world.Load()))
		}
		code = append(code, when(eq(field(outcome.Load(), statusField), number(k+1)), throw...))
	}
	if n.Func.Result.Type == ir.Never {
		return ir.NewBlock(append(code, ir.NewStuck(CodeUnmodelled, n.Func.Name+" may return"))...)
	}
	return ir.NewBlock(append(code, field(outcome.Load(), resultField))...)
}

// keepThrower copies n so that an unknown exception that is set aside, and then
// raised again, is still told from any other.
func (sc *scope) keepThrower(n *ir.Node) *ir.Node {
	if n.Op == ir.Reraise {
		return ir.NewBlock(sc.thrower.Assign(sc.reraise.Load()), n)
	}
	m, saved := new(*n), temp(ir.Int)
	save := saved.Assign(sc.thrower.Load())
	if n.Op == ir.Finally {
		m.Args = []*ir.Node{sc.node(n.Args[0]), do(save, sc.node(n.Args[1]), sc.thrower.Assign(saved.Load()))}
		return m
	}
	defer func(outer *ir.Var) { sc.reraise = outer }(sc.reraise)
	sc.reraise = saved
	m.Args = []*ir.Node{ir.NewBlock(save, sc.thrower.Assign(number(0)), sc.node(n.Args[0]))}
	return m
}
