// Package product turns two versions of a function into one function that can be
// proved, or searched for a failing input, like any other.
//
// The product runs both versions, each on its own copy of the arguments, and is
// stuck unless they end alike. Every way of building it is an interleaving of
// the two runs, so a poor [Plan] can lose a proof but never make a false one.
//
//   - expand.go inlines helpers, and turns comprehensions and built-ins into loops.
//   - step.go replaces a call that both versions make by an unknown function.
//   - weave.go runs loops in lockstep, and relate.go guesses what stays true there.
//   - restrict.go guesses what stays true in a loop that has no partner.
//   - fuse.go moves a fold of a list into the loop that builds it.
//   - plan.go chooses among these.
package product

import (
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/alias"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// The codes of the product's obligations, which are [ir.Stuck] nodes.
const (
	CodeDomain      = "narrower-domain"
	CodeException   = "different-exception"
	CodeResult      = "different-result"
	CodeArguments   = "different-mutation"
	CodeSharing     = "different-sharing"
	CodeTermination = "different-termination"
	CodeSteps       = "different-steps"
	CodeOutOfStep   = "loops-out-of-step"
	CodeUnmodelled  = "comparison-not-modelled"
)

// Case is one way to call both versions.
type Case struct {
	// Funcs are the old and the new version.
	Funcs [2]*ir.Func
	// Given are the arguments that the caller writes.
	Given []*ir.Var
	// Aliasing says which of those are one object.
	Aliasing ir.Aliasing
	// Args gives each parameter of each version a load of one of Given, which
	// may be cast, or its default.
	Args [2][]*ir.Node

	assumed *ir.Node // of the product's parameters; see [Linker.Split]
}

// Plan says how to build a product.
type Plan struct {
	// Twins are pairs of functions, old and new, that are known to agree wherever
	// the old one's requires hold. A call of either is left uninterpreted.
	Twins [][2]*ir.Func
	// Plain leaves every call as it is, with its contract. Such a product can be
	// run; it can be proved if both versions are of one program.
	Plain bool
	// DomainOnly runs neither version, and only asks that the new one admits the call.
	DomainOnly bool
	// Lemma, if set, is used on the arguments before either version runs.
	Lemma *ir.Func

	// induct asks only that the old version satisfies the new one's recursive
	// equation. If both end, that has just one solution.
	induct   bool
	abstract bool              // identical helpers are twins too
	rough    bool              // so are the built-ins on text that both versions call
	expand   map[*ir.Node]bool // the comprehensions and built-ins to turn into loops
	lockstep bool
	peel     [2]bool // the version does an iteration of each loop before the other starts
	rest     rest
}

// Product is two versions as one function.
type Product struct {
	Func *ir.Func
	// Params gives the parameter of Func for each of Case.Given.
	Params []int
	// Candidates are invariants worth trying.
	Candidates map[*ir.Loop][]*ir.Node
	// Relations are those of Candidates that relate the two versions.
	Relations map[*ir.Loop][]*ir.Node
	// Lockstep holds the loops that end exactly if both versions' loops do, and so need not end.
	Lockstep map[*ir.Loop]bool
	// Needs are the recursive functions and the uninterpreted built-ins that it calls, which must be proved total.
	Needs []*ir.Func
	// Rough is set if built-ins are left uninterpreted, so that what it leaves open says little.
	Rough bool
	// Lopsided is set if a version has a step that the other lacks.
	Lopsided bool

	sites    [2][]*ir.Node // what could be expanded
	shapes   [2]string     // how the loops nest
	abstract bool          // Plan.abstract made a difference
}

type builder struct {
	*Linker
	*Product
	c    *Case
	plan Plan

	prologue  []*ir.Node
	codes     map[*ir.Class]int
	signals   int
	groups    map[*ir.Var]int // of copies of arguments that are one object of several types
	orders    map[*ir.Var]*ir.Var
	steps     map[string]*step
	twins     map[*ir.Func]*[2]*ir.Func
	described []*ir.Func  // goals that show that the model describes each built-in that is a step
	caught    []*ir.Class // all that the versions have handlers for
	effects   bool        // some step changes the world
}

// A side is one version within the product.
type side struct {
	*builder
	index  int
	f      *ir.Func
	args   []*ir.Var // its view of Case.Given
	result *ir.Var
	code   *ir.Node
	// status is 0 while the version runs, or the code of what it has raised.
	status *ir.Var
	// world stands for all that unmodelled code has done, and thrower for the
	// world in which the exception now in flight was raised by such code.
	world, thrower *ir.Var
	// diverged says that a call did not return, and frozen holds the world at the time.
	diverged, frozen *ir.Var
	// identity holds, for a variable, the number of the argument that is its
	// object. It is nil if the result is never an argument.
	identity map[*ir.Var]*ir.Var
	folded   []*ir.Node           // guesses about the folds that were moved
	entry    map[*ir.Var]*ir.Node // the initial values of args
}

// Build returns the product for c.
func (l *Linker) Build(c *Case, plan Plan) *Product {
	b, sides := l.prepare(c, plan)
	var body []*ir.Node
	if !plan.DomainOnly {
		body = append(body, b.weave(sides, [2]*ir.Node{sides[0].code, sides[1].code}))
		body = append(body, b.observe(sides[0], sides[1])...)
	}
	body = append(body, ir.New(ir.Return, ir.Never, ir.NewNone()))
	b.Func.Body = ir.NewBlock(slices.Concat(b.prologue, body)...)
	ir.Summarize([]*ir.Func{b.Func})
	b.Needs = provable(b.Func)
	if plan.induct {
		b.Needs = append(b.Needs, provable(&ir.Func{Body: ir.NewCall(l.link(c.Funcs[1]))})...)
	}
	b.Needs = slices.DeleteFunc(b.Needs, func(g *ir.Func) bool { return g.Origin == ir.Prelude || !g.NeedsProof() || g.Module == stepModule })
	b.Needs = append(b.Needs, b.described...)
	return b.Product
}

// provable returns the functions that a proof of f may look into or rely on.
func provable(f *ir.Func) []*ir.Func {
	all := f.Callees()
	for i := 0; i < len(all); i++ {
		for _, g := range all[i].Callees() {
			if !slices.Contains(all, g) && all[i].Module != stepModule {
				all = append(all, g)
			}
		}
	}
	return all
}

// prepare makes the product's signature, and the code of each version.
func (l *Linker) prepare(c *Case, plan Plan) (*builder, [2]*side) {
	old := c.Funcs[0]
	b := &builder{
		Linker: l, c: c, plan: plan, codes: map[*ir.Class]int{}, groups: map[*ir.Var]int{},
		orders: map[*ir.Var]*ir.Var{}, steps: map[string]*step{},
		Product: &Product{
			Func:       &ir.Func{ID: "<compat>:" + old.Name, Module: old.Module, Name: old.Name, Pos: c.Funcs[1].Pos, Contract: true, Result: temp(ir.None)},
			Candidates: map[*ir.Loop][]*ir.Node{}, Relations: map[*ir.Loop][]*ir.Node{}, Lockstep: map[*ir.Loop]bool{}, Rough: plan.rough,
		},
	}
	b.findTwins()
	for i, v := range c.Given {
		first := c.Aliasing[i]
		if first != i && !b.mixed(i) {
			b.Params = append(b.Params, b.Params[first])
			continue
		}
		b.Params = append(b.Params, len(b.Func.Params))
		b.Func.Params = append(b.Func.Params, &ir.Param{Var: v})
		if b.mixed(i) {
			b.groups[v] = first
		}
		if first != i {
			b.Func.Requires = append(b.Func.Requires, &ir.Clause{Expr: oneObject(c.Given[first].Load(), v.Load())})
		}
	}
	b.Func.Requires = append(b.Func.Requires, b.domain(0)...)
	if c.assumed != nil {
		b.Func.Requires = append(b.Func.Requires, &ir.Clause{Expr: c.assumed})
	}
	if l.DomainKey(old) != l.DomainKey(c.Funcs[1]) || !c.SameArguments() {
		for _, clause := range b.domain(1) {
			check := insist(clause.Expr, CodeDomain, "the new version may not admit the call: `requires "+clause.Text+"`")
			check.Args[1].Walk(func(n *ir.Node) bool { n.Pos = clause.Expr.Pos; return true })
			b.prologue = append(b.prologue, check)
		}
	}
	if plan.Lemma != nil {
		b.prologue = append(b.prologue, ir.New(ir.Ghost, ir.None, ir.NewCall(plan.Lemma, b.arguments(0, b.shared())...)))
	}
	return b, [2]*side{b.newSide(0), b.newSide(1)}
}

// SameArguments reports whether both versions get the same for each parameter.
func (c *Case) SameArguments() bool {
	return slices.EqualFunc(c.Args[0], c.Args[1], func(a, b *ir.Node) bool {
		return a.Op == b.Op && a.Type == b.Type && a.Root() == b.Root() && (a.Op != ir.Const || ir.Identical(a.Value, b.Value))
	})
}

// mixed reports whether argument i is one object with another of a different type.
func (b *builder) mixed(i int) bool {
	for j, v := range b.c.Given {
		widened := func(arg *ir.Node) bool { return arg.Op == ir.Cast && (arg.Root() == v || arg.Root() == b.c.Given[i]) }
		if j != i && b.c.Aliasing[j] == b.c.Aliasing[i] && (v.Type != b.c.Given[i].Type || slices.ContainsFunc(b.c.Args[1], widened)) {
			return true
		}
	}
	return false
}

// oneObject returns something that holds if x and y, of different types, are one object.
func oneObject(x, y *ir.Node) *ir.Node {
	options := ir.NewBool(false)
	for _, m := range x.Type.Members() {
		for _, n := range y.Type.Members() {
			if ir.MayCoincide(m, n) {
				options = or(options, and(holds(x, m), holds(y, n), alike(x.As(m), y.As(n))))
			}
		}
	}
	return options
}

// holds says that x is of the member type m.
func holds(x *ir.Node, m *ir.Type) *ir.Node {
	if x.Type == m {
		return ir.NewBool(true)
	}
	return is(x, m)
}

// shared returns the product's own variable for each given argument.
func (b *builder) shared() []*ir.Var {
	vars := make([]*ir.Var, len(b.Params))
	for i, p := range b.Params {
		vars[i] = b.Func.Params[p].Var
	}
	return vars
}

// arguments returns what a version is called with, if vars hold the given arguments.
func (b *builder) arguments(version int, vars []*ir.Var) []*ir.Node {
	var args []*ir.Node
	for _, arg := range b.c.Args[version] {
		if i := slices.Index(b.c.Given, arg.Root()); i >= 0 {
			arg = vars[i].Load().As(arg.Type)
		}
		args = append(args, arg)
	}
	return args
}

// domain returns the requires of a version, as said of the product's parameters.
func (b *builder) domain(version int) []*ir.Clause {
	return b.requires(b.c.Funcs[version], b.arguments(version, b.shared()))
}

// requires returns the requires of f, as said of args, which have no effects.
func (b *builder) requires(f *ir.Func, args []*ir.Node) []*ir.Clause {
	argument := func(v *ir.Var) int { return slices.IndexFunc(f.Params, func(p *ir.Param) bool { return p.Var == v }) }
	c := b.clauseCopier(map[*ir.Var]*ir.Var{})
	link := c.special
	c.special = func(n *ir.Node) *ir.Node {
		switch {
		case n.Op == ir.Same:
			return ir.NewBool(b.same(args[argument(n.Args[0].Var)].Root(), args[argument(n.Args[1].Var)].Root()))
		case (n.Op == ir.Load || n.Op == ir.Old) && argument(n.Var) >= 0:
			return args[argument(n.Var)]
		case b.plan.Plain:
			return nil
		}
		return link(n)
	}
	return c.clauses(f.Requires)
}

// same reports whether two variables of the product stand for one object.
func (b *builder) same(v, w *ir.Var) bool {
	g, mixed := b.groups[v]
	h, alsoMixed := b.groups[w]
	return v != nil && v == w || mixed && alsoMixed && g == h
}

func (b *builder) declare(name string, value *ir.Node) *ir.Var {
	v := &ir.Var{Name: name, Type: value.Type}
	b.prologue = append(b.prologue, v.Assign(value))
	return v
}

func (b *builder) newSide(index int) *side {
	f := b.c.Funcs[index]
	s := &side{
		builder: b, index: index, f: f, args: b.shared(), entry: map[*ir.Var]*ir.Node{},
		status: b.declare("", number(0)), world: b.declare("", number(0)), thrower: b.declare("", number(0)),
		diverged: b.declare("", ir.NewBool(false)), frozen: b.declare("", number(0)),
	}
	for i, arg := range b.c.Args[index] {
		given := slices.Index(b.c.Given, arg.Root())
		if given < 0 || !f.Params[i].Writes || s.entry[s.args[given]] != nil {
			continue
		}
		original := s.args[given]
		value := original.Load().As(arg.Type) // the version may widen its parameter, and store more in it
		own := b.declare(original.Name, value)
		s.entry[own] = value
		if g, mixed := b.groups[original]; mixed {
			b.groups[own] = g
		}
		for j := range s.args {
			if s.args[j] == original {
				s.args[j] = own
			}
		}
	}
	if slices.ContainsFunc(b.sharing.Shares(f), IsWhole) {
		s.identity = map[*ir.Var]*ir.Var{}
		for i, v := range s.args {
			s.identity[v] = b.declare("", number(b.c.Aliasing[i]))
		}
	}
	s.result = temp(f.Result.Type)
	top := s.newScope()
	top.outermost = true
	for _, v := range s.args {
		top.vars[v] = v
	}
	s.initialise(s.result)
	s.code = s.guardMixed(top.assign(s.result, ir.NewCall(f, b.arguments(index, s.args)...)))
	if s.code = b.prune(s.code); b.plan.lockstep {
		s.code = s.fuse(s.code)
	}
	b.shapes[index] = shape(s.code)
	return s
}

// IsWhole reports whether share says that the result may be an argument itself.
func IsWhole(share alias.Share) bool {
	return share.Holder == alias.Result && share.Path == "" && share.From >= 0 && share.FromPath == ""
}

// Shares returns what a call of f may hand out or store.
func (l *Linker) Shares(f *ir.Func) []alias.Share { return l.sharing.Shares(f) }

// initialise gives v a value before it is first assigned, so that it can be read on any path.
func (b *builder) initialise(v *ir.Var) {
	if v.Type != ir.Never && !slices.ContainsFunc(b.prologue, func(n *ir.Node) bool { return n.Var == v }) {
		b.prologue = slices.Insert(b.prologue, 0, v.Assign(ir.NewConst(v.Type, zero(v.Type))))
	}
}

// guardMixed makes it an obligation that no object of several types is written.
func (s *side) guardMixed(code *ir.Node) *ir.Node {
	return code.Rewrite(func(n *ir.Node) (replaced *ir.Node) {
		n.Updated(func(place *ir.Node) {
			if _, mixed := s.groups[place.Root()]; mixed {
				replaced = ir.NewStuck(CodeUnmodelled, "arguments of different types may be one object, which is written; say that they are not, as in `requires a is not b`")
			}
		})
		return replaced
	})
}

// signal returns a new exception that no handler of the user's can catch.
func (b *builder) signal() *ir.Class {
	b.signals++
	return ir.ClassOf(stepModule, "signal"+strconv.Itoa(b.signals))
}

// codeOf returns the status of a version that has raised class.
func (b *builder) codeOf(class *ir.Class) *ir.Node {
	if b.codes[class] == 0 {
		b.codes[class] = len(b.codes) + 1
	}
	return number(b.codes[class])
}

// inStep returns the obligations that both versions have had the same effects so far.
func (b *builder) inStep(x, y *side) []*ir.Node {
	var checks []*ir.Node
	if len(b.steps) > 0 {
		checks = append(checks, insist(eq(x.diverged.Load(), y.diverged.Load()), CodeTermination,
			"one version may call a function that does not end, where the other does not"))
	}
	if b.effects {
		checks = append(checks, insist(and(eq(x.world.Load(), y.world.Load()), eq(x.frozen.Load(), y.frozen.Load())), CodeSteps,
			"the versions may not make the same calls of unmodelled code, in the same order and with equal arguments"))
	}
	return checks
}

// observe returns the obligations that both versions ended alike.
func (b *builder) observe(x, y *side) []*ir.Node {
	checks := b.inStep(x, y)
	sameEnd := eq(x.status.Load(), y.status.Load())
	for class := range b.codes {
		if class.Module == unknownModule && sameEnd.Op == ir.Eq {
			sameEnd = and(sameEnd, or(x.running(), eq(x.thrower.Load(), y.thrower.Load())))
		}
	}
	checks = append(checks, insist(sameEnd, CodeException, "one version may raise an exception that the other does not"))
	if x.result.Type != ir.Never && y.result.Type != ir.Never {
		returned := []*ir.Node{insist(alike(x.result.Load(), y.result.Load()), CodeResult, "the results may differ")}
		for _, m := range x.result.Type.Members() {
			if m.Mutable() && (x.identity != nil || y.identity != nil) {
				same := eq(x.identityOf(x.result), y.identityOf(y.result))
				if known := and(le(number(fresh), x.identityOf(x.result)), le(number(fresh), y.identityOf(y.result))); b.plan.Lemma == nil && b.plan.Plain {
					same = or(not(known), same) // only a definite difference is worth a replay
				} else {
					same = and(known, same)
				}
				returned = append(returned, when(holds(x.result.Load(), m),
					insist(same, CodeSharing, "one version may return an argument itself where the other returns another object")))
			}
		}
		checks = append(checks, when(x.running(), returned...))
	}
	for i, v := range x.args {
		if v != y.args[i] && slices.Index(x.args, v) == i {
			checks = append(checks, insist(alike(v.Load(), y.args[i].Load()), CodeArguments, "`"+v.Name+"` may be left with different contents"))
		}
	}
	return checks
}

func (s *side) running() *ir.Node { return eq(s.status.Load(), number(0)) }
