package infer

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// tiers is how many sets of candidates are tried. The first is what most
// loops need; the second adds the kinds that are many and seldom matter.
const tiers = 2

// maxGuesses bounds the candidates of one loop that reach the prover.
const maxGuesses = 90

// guess is a candidate invariant, and what to try in its place if it fails.
type guess struct {
	clause *ir.Clause
	weaker *guess
}

// chain returns the guess of the first expression, backed by the others.
func chain(exprs ...*ir.Node) *guess {
	if len(exprs) == 0 {
		return nil
	}
	return &guess{&ir.Clause{Expr: exprs[0]}, chain(exprs[1:]...)}
}

// candidates returns this tier's guesses for the loops at sites, simplest first.
func (g *Guesser) candidates(sites []vc.Site) map[*ir.Loop][]*guess {
	if g.loops == nil {
		for _, site := range sites {
			g.loops = append(g.loops, newLoop(site))
		}
	}
	spec := newSpec(g.unit)
	for _, l := range g.loops {
		var formulas []*ir.Node
		for _, c := range g.given[l.node.Loop] {
			formulas = append(formulas, c.Expr)
		}
		if g.onlyGiven(l) {
			l.prepare(distinct(formulas), spec)
			l.guards, l.columns, l.trials = l.guards[:1], nil, l.trials[:len(distinct(formulas))]
			continue
		}
		formulas = slices.Concat(formulas, spec.guesses(l, max(g.tier, 1)), l.searches(), l.pointwise(), l.collections(), l.sums(spec.total), l.scalings(spec.power))
		if g.tier > 1 {
			formulas = slices.Concat(formulas, l.elements(), l.extrema())
		}
		l.prepare(distinct(formulas), spec)
	}
	g.observe()
	out := map[*ir.Loop][]*guess{}
	for _, l := range g.loops {
		if g.onlyGiven(l) {
			out[l.node.Loop] = l.survivors()
			continue
		}
		numeric, others := l.numeric(spec, g.tier), l.survivors()
		others = others[:min(len(others), maxGuesses*2/3)]
		written := map[string]bool{}
		for _, c := range l.node.Loop.Invariants {
			written[key(c.Expr)] = true
		}
		out[l.node.Loop] = slices.DeleteFunc(slices.Concat(numeric[:min(len(numeric), maxGuesses-len(others))], others), func(c *guess) bool {
			k := key(c.clause.Expr)
			again := written[k]
			written[k] = true
			return again || l.runsItself(c)
		})
	}
	return out
}

// runsItself reports whether stating c would run l again, and so state c again without end.
func (l *loop) runsItself(c *guess) bool {
	return c != nil && (l.runsItself(c.weaker) || c.clause.Expr.Any(func(n *ir.Node) bool {
		return n.Op == ir.Call && !n.Func.ByContract() && n.Func.Cycle == "" && slices.Contains(inlined(n.Func), l.fn)
	}))
}

// onlyGiven reports whether l runs two versions in step, and this is the extra
// tier that such a function starts with.
func (g *Guesser) onlyGiven(l *loop) bool { return g.tier == 0 && g.hints.Terminates[l.node.Loop] }

// searches says that no iteration so far has met a reason to leave, or to
// change a variable that still has its first value.
func (l *loop) searches() (out []*ir.Node) {
	var never []*ir.Node
	if l.node.Op == ir.While {
		for _, test := range conjuncts(simplify(l.node.Args[0])) {
			never = append(never, not(test))
		}
	}
	for _, r := range l.rounds {
		if test := r.test(); test != nil {
			never = append(never, test, r.tests[len(r.tests)-1])
		}
	}
	for _, p := range l.progress {
		for _, test := range distinct(never) {
			j := &ir.Var{Type: ir.Int}
			if then := l.at(p, test, j.Load()); then != nil && effectFree(then) && then.Has(ir.Index, ir.Item, ir.Call, ir.Mod, ir.Slice) {
				none := ir.NewBinder(ir.Forall, ir.Bool, j, p.lo, p.hi, not(then))
				out = append(out, none, not(none))
			}
		}
	}
	return out
}

// pointwise describes the lists that get one element in each iteration.
func (l *loop) pointwise() (out []*ir.Node) {
	for _, view := range l.views {
		s := view.expr
		if s.Op != ir.Load || !s.Type.IsSeq() || !view.moves {
			continue
		}
		first := l.initial(s)
		// part returns operand i of the rounds' changes to s, if they all do op.
		part := func(op ir.Op, i int) *ir.Node {
			if !l.always(s.Var, func(next *ir.Node) bool { return next.Op == op && equal(next.Args[0], s) }) {
				return nil
			}
			return replace(l.byRound(func(r round) *ir.Node {
				value := r.values[s.Var].Args[i]
				if op == ir.Concat && value.Op == ir.MakeSeq && len(value.Args) == 1 {
					return value.Args[0]
				}
				return value
			}), s, first)
		}
		for _, p := range l.progress {
			j := &ir.Var{Type: ir.Int}
			stored := func(where, what *ir.Node) {
				if where != nil && what != nil && what.Type == s.Type.Elem() {
					out = append(out, ir.NewBinder(ir.Forall, ir.Bool, j, p.lo, p.hi, eq(index(s, where), what)))
				}
			}
			then := func(e *ir.Node) *ir.Node {
				if e == nil {
					return nil
				}
				return l.at(p, e, j.Load())
			}
			done := sub(j.Load(), p.lo)
			if !p.up {
				done = sub(p.start(), j.Load())
			}
			for _, op := range []ir.Op{ir.Push, ir.Concat} {
				stored(add(simplify(length(first)), done), then(part(op, 1)))
			}
			stored(then(part(ir.SetIndex, 1)), then(part(ir.SetIndex, 2)))
		}
		if first.Op == ir.MakeSeq && len(first.Args) == 0 {
			continue
		}
		same := func(j *ir.Node) *ir.Node { return eq(index(s, j), index(first, j)) }
		out = append(out, forall(ir.NewInt(0), simplify(length(first)), same))
		for _, i := range l.indexes() {
			out = append(out, forall(i, length(s), same), forall(ir.NewInt(0), i, same), forall(ir.NewInt(0), add(i, ir.NewInt(1)), same))
			for _, j := range l.indexes() {
				if j != i && !equal(i, j) {
					out = append(out, forall(i, add(j, ir.NewInt(1)), same))
				}
			}
		}
	}
	return out
}

// byRound returns the expression that is value(r) in each round r that repeats, or nil.
func (l *loop) byRound(value func(round) *ir.Node) (e *ir.Node) {
	for _, r := range slices.Backward(l.rounds) {
		if !r.repeats() {
			continue
		}
		if v := value(r); e == nil || equal(e, v) || e.Type != v.Type || r.test() == nil {
			e = v
		} else {
			e = ir.New(ir.Cond, e.Type, r.test(), v, e)
		}
	}
	return e
}

// sums says that an integer is the total of what was added to it.
func (l *loop) sums(total *ir.Func) (out []*ir.Node) {
	for _, view := range l.ofType(ir.Int, true) {
		v, j := view.expr, &ir.Var{Type: ir.Int}
		if total == nil || v.Op != ir.Load || len(l.progress) == 0 {
			continue
		}
		added := l.byRound(func(r round) *ir.Node {
			switch next := r.values[v.Var]; {
			case next == nil:
				return ir.NewInt(0)
			case next.Op == ir.Add && equal(next.Args[0], v):
				return next.Args[1]
			}
			return unknownOf(ir.Int)
		})
		if p := l.progress[0]; added != nil && added.Op != ir.Const {
			if term := l.at(p, added, j.Load()); term != nil {
				terms := ir.NewBinder(ir.Build, ir.ListOf(ir.Int), j, p.lo, p.hi, term)
				out = append(out, eq(v, add(l.initial(v), ir.NewCall(total, terms))))
			}
		}
	}
	return out
}

// scalings describes the integers that each iteration multiplies or divides by a constant.
func (l *loop) scalings(power *ir.Func) (out []*ir.Node) {
	for _, view := range l.ofType(ir.Int, true) {
		v := view.expr
		if power == nil || v.Op != ir.Load {
			continue
		}
		next := l.byRound(func(r round) *ir.Node { return cmp.Or(r.values[v.Var], v) })
		if next == nil || next.Op != ir.Mul && next.Op != ir.FloorDiv || !equal(next.Args[0], v) || l.moves(next.Args[1]) {
			continue
		}
		scale, first := ir.NewCall(power, next.Args[1], l.counter()), l.initial(v)
		if next.Op == ir.Mul {
			out = append(out, eq(v, mul(first, scale)))
		} else {
			out = append(out, le(mul(v, scale), first), lt(first, mul(add(v, ir.NewInt(1)), scale)))
		}
	}
	return out
}

// extrema says that a comparison which the body makes now holds of every
// element so far, as it does of a running minimum or of its position.
func (l *loop) extrema() (out []*ir.Node) {
	for _, r := range l.rounds {
		for _, test := range r.tests {
			test.Walk(func(n *ir.Node) bool {
				for side := 0; side < 2 && (n.Op == ir.Lt || n.Op == ir.Le) && len(l.progress) > 0; side++ {
					p, j, best := l.progress[0], &ir.Var{Type: ir.Int}, l.resolve(n.Args[1-side])
					if seen := l.at(p, n.Args[side], j.Load()); seen != nil && mentions(seen, j) && l.moves(best) && l.visible(best) {
						first := l.initial(best)
						out = append(out, le(best, first), le(first, best),
							ir.NewBinder(ir.Forall, ir.Bool, j, p.lo, p.hi, le(best, seen)), ir.NewBinder(ir.Forall, ir.Bool, j, p.lo, p.hi, le(seen, best)))
					}
				}
				return n.Type == ir.Bool && n.Var == nil
			})
		}
	}
	return out
}

// collections says that a set or dict holds just the elements seen so far.
func (l *loop) collections() (out []*ir.Node) {
	for _, c := range l.views {
		for _, source := range l.views {
			m, s := c.expr, source.expr
			if !c.moves || source.moves || !m.Type.IsMap() || !s.Type.IsSeq() || len(l.progress) == 0 || c.valid != nil || source.valid != nil {
				continue
			}
			element := func(j *ir.Node) *ir.Node { return index(s, j) }
			if s.Type == ir.Str && m.Type.Elem() == ir.Str {
				element = func(j *ir.Node) *ir.Node { return ir.New(ir.MakeSeq, ir.Str, index(s, j)) }
			} else if m.Type.Elem() != s.Type.Elem() {
				continue
			}
			p := l.progress[0]
			out = append(out, forall(p.lo, p.hi, func(j *ir.Node) *ir.Node { return ir.New(ir.Has, ir.Bool, m, element(j)) }),
				each(ir.New(ir.Keys, ir.ListOf(m.Type.Elem()), m), func(k *ir.Node) *ir.Node {
					return not(forall(p.lo, p.hi, func(j *ir.Node) *ir.Node { return not(eq(element(j), k)) }))
				}))
		}
	}
	return out
}

// indexes returns the integers that may say how far the loop has come.
func (l *loop) indexes() (out []*ir.Node) {
	if l.node.Op == ir.For {
		out = append(out, l.counter())
	}
	for _, v := range l.ofType(ir.Int, true) {
		if v.valid == nil {
			out = append(out, v.expr)
		}
	}
	return distinct(out)
}

// elements bounds the elements of containers by the integers in sight.
func (l *loop) elements() (out []*ir.Node) {
	one := ir.NewInt(1)
	scalars := slices.Concat([]view{{expr: ir.NewInt(0)}}, l.ofType(ir.Int, true), l.ofType(ir.Int, false))
	for _, c := range l.views {
		s, t := c.expr, c.expr.Type
		offer := func(valid, formula *ir.Node) { out = append(out, implies(and(c.valid, valid), formula)) }
		every := func(body func(x *ir.Node) *ir.Node) *ir.Node { return each(s, body) }
		switch {
		case t.Kind == ir.KDict && t.Args[1] == ir.Int && c.moves:
			every = func(body func(x *ir.Node) *ir.Node) *ir.Node {
				return each(ir.New(ir.Keys, ir.ListOf(t.Elem()), s), func(k *ir.Node) *ir.Node { return body(ir.New(ir.Lookup, ir.Int, s, k)) })
			}
		case !t.IsSeq():
			continue
		case !c.moves:
			for _, v := range l.ofType(t.Elem(), true) {
				offer(v.valid, ir.New(ir.Contains, ir.Bool, s, v.expr))
			}
			if len(l.progress) == 0 {
				continue
			}
			every = func(body func(x *ir.Node) *ir.Node) *ir.Node {
				return forall(ir.NewInt(0), l.progress[0].hi, func(j *ir.Node) *ir.Node { return body(index(s, j)) })
			}
		default:
			for _, source := range l.ofType(t, false) {
				offer(source.valid, every(func(x *ir.Node) *ir.Node { return ir.New(ir.Contains, ir.Bool, source.expr, x) }))
			}
		}
		if t.Args[len(t.Args)-1] != ir.Int || t == ir.Str {
			continue
		}
		for _, v := range scalars {
			if e := v.expr; c.moves || v.moves {
				offer(v.valid, every(func(x *ir.Node) *ir.Node { return le(e, x) }))
				offer(v.valid, every(func(x *ir.Node) *ir.Node { return le(x, e) }))
				offer(v.valid, every(func(x *ir.Node) *ir.Node { return lt(x, e) }))
				offer(v.valid, every(func(x *ir.Node) *ir.Node { return and(le(e, x), le(x, add(e, one))) }))
			}
		}
		if t.IsSeq() && c.moves {
			offer(nil, forall(ir.NewInt(0), length(s), func(j *ir.Node) *ir.Node {
				return forall(ir.NewInt(0), j, func(i *ir.Node) *ir.Node { return le(index(s, i), index(s, j)) })
			}))
			for _, source := range l.ofType(t, false) {
				for _, i := range l.indexes() {
					offer(lt(i, length(source.expr)), every(func(x *ir.Node) *ir.Node { return le(x, index(source.expr, i)) }))
				}
			}
		}
	}
	return out
}
