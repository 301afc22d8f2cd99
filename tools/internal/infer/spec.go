package infer

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// spec is what the function being proved says it wants. An invariant is often
// that, about the loop's variables and the part of the input that is done.
type spec struct {
	unit         *ir.Func
	given        []*ir.Node // the Boolean parts of its requires
	formulas     []*ir.Node // those of its ensures, and of what its callees require
	values       []*ir.Node // the folds, tables and formulas that it names
	indexed      []indexed
	literals     []int64
	moduli       []int64
	total, power *ir.Func // the prelude's sum and **, if they are used
}

// indexed is a call that a clause makes for each value of a quantifier's index.
type indexed struct {
	index *ir.Var
	value *ir.Node
}

func newSpec(f *ir.Func) *spec {
	s := &spec{unit: f}
	for _, c := range f.Requires {
		s.read(simplify(c.Expr), true)
	}
	s.given, s.formulas = s.formulas, nil
	for _, c := range f.Ensures {
		s.read(simplify(c.Expr), true)
	}
	for _, h := range inlined(f) {
		if h.Origin != ir.Prelude || h == f {
			s.scan(h)
		}
		for _, callee := range h.Callees() {
			if callee.Origin == ir.Prelude && callee.Name == "total" {
				s.total = callee
			} else if callee.Origin == ir.Prelude && callee.Name == "power" {
				s.power = callee
			}
		}
	}
	s.formulas, s.values = distinct(s.formulas), distinct(s.values)
	slices.Sort(s.literals)
	slices.Sort(s.moduli)
	s.literals, s.moduli = slices.Compact(s.literals), slices.Compact(s.moduli)
	return s
}

// scan collects the constants of f, and what its code computes or demands.
func (s *spec) scan(f *ir.Func) {
	f.Walk(func(n *ir.Node) bool {
		if v, ok := number(n); ok {
			s.literals = append(s.literals, v)
		}
		if n.Op == ir.Mod {
			if m, ok := number(n.Args[1]); ok && m > 1 {
				s.moduli = append(s.moduli, m)
			}
		}
		return true
	})
	f.Body.Walk(func(n *ir.Node) bool {
		switch {
		case n.Op == ir.Call && n.Func.Origin != ir.Prelude:
			args := bindings{}
			for i, p := range n.Func.Params {
				args[p.Var] = n.Args[i]
			}
			for _, c := range n.Func.Requires {
				s.read(simplify(args.expand(c.Expr, everything)), true)
			}
		case n.Op == ir.Assign || n.Op == ir.Return:
			if e := simplify(n.Args[0]); e.Has(ir.Call, ir.Build, ir.Forall, ir.Exists, ir.Contains) {
				s.name(e)
			}
		case n.Op == ir.Cond && n.Args[0].Has(ir.Forall, ir.Exists), n.Op == ir.Cond && n.Args[2].Type == ir.Never:
			s.read(simplify(n.Args[0]), false)
		}
		return n.Op != ir.Build && n.Op != ir.Forall && n.Op != ir.Exists
	})
}

// read adds the formula n and its parts. If n is not asserted outright, its
// negation may be what holds.
func (s *spec) read(n *ir.Node, asserted bool) {
	connective := n.Op == ir.Not || n.Op == ir.Or || n.Op == ir.And || n.Op == ir.Cond || n.Op == ir.Eq && n.Args[0].Type == ir.Bool
	if n.Op != ir.And && effectFree(n) {
		if s.formulas = append(s.formulas, n); !asserted && !connective {
			s.formulas = append(s.formulas, not(n))
			s.name(n)
		}
	}
	if n.Op == ir.Forall {
		n.Args[2].Walk(func(m *ir.Node) bool {
			if m.Op == ir.Call && mentions(m, n.Var) && !mentions(m, s.unit.Result) && effectFree(m) {
				s.indexed = append(s.indexed, indexed{n.Var, m})
			}
			return m.Op != ir.Call
		})
	}
	for _, a := range n.Args {
		if connective {
			s.read(a, asserted && n.Op == ir.And)
		} else if n.Op == ir.Eq || n.Op == ir.Le || n.Op == ir.Lt {
			s.name(a)
		}
	}
}

func (s *spec) name(e *ir.Node) {
	if !effectFree(e) || e.Op == ir.Const || e.Op == ir.Len {
		return
	}
	if !mentions(e, s.unit.Result) {
		s.values = append(s.values, e)
	}
	for _, a := range e.Args {
		if a.Has(ir.Call, ir.Build, ir.Forall, ir.Exists) && e.Op != ir.Call && e.Var == nil {
			s.name(a)
		}
	}
}

// guesses returns the candidates that the spec suggests for l.
func (s *spec) guesses(l *loop, tier int) (out []*ir.Node) {
	into := s.carrier(l.fn)
	offer := func(valid, formula *ir.Node) {
		if l.moves(formula) && l.visible(formula) && !obvious(formula) {
			out = append(out, implies(valid, formula))
		}
	}
	for _, f := range s.given {
		offer(nil, into(f))
		offer(nil, l.onCopies(into(f)))
	}
	results := s.results(l, tier)
	for _, f := range s.formulas {
		meanings := []view{{expr: s.unit.Result.Load()}}
		if mentions(f, s.unit.Result) {
			meanings = results
		}
		for _, r := range meanings {
			whole := l.resolve(bindings{s.unit.Result: r.expr}.expand(into(f), everything))
			if !l.visible(whole) {
				continue
			}
			first := len(out)
			offer(r.valid, whole)
			stated := len(out) > first
			for _, part := range append(l.restricted(whole, tier), l.onCopies(whole)) {
				if offer(r.valid, part); stated && tier == 1 && whole.Op == ir.Forall && len(out) > first+1 {
					l.partOf[out[len(out)-1]] = out[first]
				}
			}
		}
	}
	for _, e := range s.indexed {
		for _, v := range l.ofType(e.value.Type, true) {
			for _, i := range l.indexes() {
				for _, at := range []*ir.Node{i, sub(i, ir.NewInt(1))} {
					offer(v.valid, eq(v.expr, l.resolve(bindings{e.index: at}.expand(into(e.value), everything))))
				}
			}
		}
	}
	for _, e := range s.values {
		if e = l.resolve(into(e)); l.moves(e) || !l.visible(e) || e.Op == ir.Load {
			continue
		}
		rest := l.onCopies(e)
		offer(nil, eq(rest, e))
		for _, v := range l.ofType(e.Type, true) {
			for _, part := range l.restricted(e, tier) {
				offer(v.valid, eq(v.expr, part))
				if first := l.initial(v.expr); e.Type == ir.Int && !isNumber(first, 0) {
					offer(v.valid, eq(v.expr, add(first, part)))
				}
			}
			for _, whole := range remainders(v.expr, rest) {
				if rest != e {
					offer(v.valid, eq(whole, e))
				}
			}
		}
	}
	return out
}

// maxFolds bounds the spec's integers that are measured beside the variables.
const maxFolds = 3

// folds returns the counts and sums that the spec names, of the part that is done.
func (s *spec) folds(l *loop) (out []*ir.Node) {
	for _, e := range s.values {
		if e = l.resolve(e); e.Type != ir.Int || e.Op != ir.Call || l.moves(e) || !l.visible(e) || len(l.progress) == 0 {
			continue
		}
		for _, v := range l.views {
			if v.moves || !v.expr.Type.IsSeq() || len(out) == maxFolds {
				continue
			}
			if part := prefix(e, v.expr, l.progress[0].hi); part != e {
				out = append(out, part)
			}
		}
	}
	return out
}

// obvious reports whether formula is trivial, or one that the sample's bounds cover.
func obvious(formula *ir.Node) bool {
	plain := func(e *ir.Node) bool {
		for (e.Op == ir.Add || e.Op == ir.Sub) && isNumber(e.Args[1], 1) || e.Op == ir.Len {
			e = e.Args[0]
		}
		return e.Op == ir.Load || e.Op == ir.Const
	}
	a := formula.Args
	return (formula.Op == ir.Lt || formula.Op == ir.Le) && plain(a[0]) && plain(a[1]) || formula.Op == ir.Eq && equal(a[0], a[1])
}

// remainders returns ways to combine what is done with what is left.
func remainders(done, left *ir.Node) []*ir.Node {
	switch t := done.Type; {
	case t == ir.Int && left.Op == ir.Mod:
		var out []*ir.Node
		for _, e := range remainders(done, left.Args[0]) {
			out = append(out, ir.New(ir.Mod, t, e, left.Args[1]))
		}
		return out
	case t == ir.Int:
		return []*ir.Node{add(done, left), mul(done, left)}
	case t.IsSeq():
		return []*ir.Node{ir.New(ir.Concat, t, done, left), ir.New(ir.Concat, t, left, done)}
	}
	return nil
}

// carrier returns how to restate an expression of the unit inside f, which the
// unit passes some of its variables to.
func (s *spec) carrier(f *ir.Func) func(*ir.Node) *ir.Node {
	passed := bindings{}
	s.unit.Walk(func(n *ir.Node) bool {
		for i, a := range n.Args {
			if n.Op == ir.Call && n.Func == f && f != s.unit && a.Op == ir.Load {
				passed[a.Var] = f.Params[i].Var.Load()
			}
		}
		return true
	})
	return func(e *ir.Node) *ir.Node {
		return e.Rewrite(func(n *ir.Node) *ir.Node {
			switch {
			case n.Op == ir.Old && passed[n.Var] != nil:
				return &ir.Node{Op: ir.Old, Type: n.Type, Var: passed[n.Var].Var}
			case n.Op == ir.Load:
				return passed[n.Var]
			}
			return nil
		})
	}
}

// results returns what the result may be, at l's head.
func (s *spec) results(l *loop, tier int) (out []view) {
	t := s.unit.Result.Type
	l.fn.Body.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Return && n.Args[0].Type == t {
			if e := l.resolve(n.Args[0]); l.moves(e) && effectFree(e) && l.visible(e) {
				out = append(out, view{expr: e})
			}
		}
		return true
	})
	for _, v := range l.views {
		if v.moves && v.expr.Type.Widens(t) {
			out = append(out, view{v.expr.As(t), v.valid, true})
		}
		if one := ir.NewInt(1); v.moves && v.expr.Type == ir.Int && t == ir.Int && tier > 1 {
			out = append(out, view{sub(v.expr, one), v.valid, true}, view{add(v.expr, one), v.valid, true})
		}
	}
	return out
}

// onCopies returns e about the variables that start as copies of its own.
func (l *loop) onCopies(e *ir.Node) *ir.Node {
	return e.Rewrite(func(n *ir.Node) *ir.Node {
		for _, v := range l.views {
			if first := l.before[v.expr.Var]; n.Op == ir.Load && v.moves && v.expr.Op == ir.Load && first != nil && equal(first, n) && !l.moves(n) {
				return v.expr
			}
		}
		return nil
	})
}

// restricted returns versions of e that speak of a part of what e does.
func (l *loop) restricted(e *ir.Node, tier int) (out []*ir.Node) {
	e = l.inOrder(e)
	var seqs, limits []*ir.Node
	e.Walk(func(n *ir.Node) bool {
		for _, v := range l.views {
			if !v.moves && equal(v.expr, n) && n.Type == ir.Int {
				limits = append(limits, n)
			} else if !v.moves && equal(v.expr, n) && n.Type.IsSeq() {
				seqs = append(seqs, n)
			}
		}
		return true
	})
	seqs, limits = distinct(seqs), distinct(limits)
	var ends []*ir.Node
	for _, i := range l.indexes() {
		ends = append(ends, i, add(i, ir.NewInt(1)))
		for _, n := range limits {
			out = append(out, replace(e, n, sub(i, ir.NewInt(1))))
		}
	}
	for _, v := range l.views {
		if v.moves && v.valid == nil && v.expr.Type.IsSeq() && (tier > 1 || l.node.Op == ir.While) {
			ends = append(ends, length(v.expr))
		}
	}
	for _, i := range distinct(ends) {
		out = append(out, rebound(e, 1, i), rebound(e, 0, i))
		all := e
		for _, s := range seqs {
			all = prefix(all, s, i)
			out = append(out, prefix(e, s, i), all, suffix(e, s, i))
		}
		for _, n := range limits {
			out = append(out, replace(e, n, i))
		}
	}
	return slices.DeleteFunc(out, func(n *ir.Node) bool { return n == e })
}

// inOrder returns e about the order in which the loop walks a set.
func (l *loop) inOrder(e *ir.Node) *ir.Node {
	l.fn.Body.Walk(func(n *ir.Node) bool {
		if _, assigned := l.before[n.Var]; n.Op == ir.Assign && assigned && n.Args[0].Op == ir.Shuffle && mentions(l.node, n.Var) {
			e = replace(e, l.resolve(n.Args[0].Args[0]), n.Var.Load())
		}
		return true
	})
	return e
}

// rebound returns e with bound as the start (0) or end (1) of its outermost binders.
func rebound(e *ir.Node, which int, bound *ir.Node) *ir.Node {
	return e.Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op != ir.Forall && n.Op != ir.Exists && n.Op != ir.Build {
			return nil
		}
		changed := *n
		changed.Args = slices.Clone(n.Args)
		changed.Args[which] = bound
		return &changed
	})
}

// suffix returns e about s[start:], where e uses s as a whole.
func suffix(e, s, start *ir.Node) *ir.Node {
	return e.Rewrite(func(n *ir.Node) *ir.Node {
		if (n.Op == ir.Len || n.Op == ir.Item || n.Op == ir.Index || n.Op == ir.Slice) && equal(n.Args[0], s) {
			return n
		} else if equal(n, s) {
			return ir.New(ir.Slice, s.Type, s, start, ir.NewNone())
		}
		return nil
	})
}

// prefix returns e about s[:end].
func prefix(e, s, end *ir.Node) *ir.Node {
	return e.Rewrite(func(n *ir.Node) *ir.Node {
		switch {
		case n.Op == ir.Len && equal(n.Args[0], s):
			return end
		case (n.Op == ir.Item || n.Op == ir.Index) && equal(n.Args[0], s):
			return index(s, prefix(n.Args[1], s, end))
		case equal(n, s):
			return ir.New(ir.Slice, s.Type, s, ir.NewNone(), end)
		}
		return nil
	})
}
