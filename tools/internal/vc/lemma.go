package vc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// lemmas states the prelude's lemmas whose triggers may occur in the query.
func (g *generator) lemmas() (out []logic.Fact) {
	waiting := slices.DeleteFunc(slices.Clone(g.prog.Lemmas), func(l *ir.Func) bool {
		return g.unit.Origin == ir.Prelude && l.Rank >= g.unit.Rank
	})
	// The program may hold other functions' lemmas, in any order.
	slices.SortFunc(waiting, func(a, b *ir.Func) int { return cmp.Or(a.Rank-b.Rank, cmp.Compare(a.ID, b.ID)) })
	unused := func(n *ir.Node) bool {
		return n.Any(func(m *ir.Node) bool {
			return m.Op == ir.Call && (m.Func.ByContract() || m.Func.Cycle != "") && !g.applied[m.Func]
		})
	}
	for i := 0; i < len(waiting); i++ {
		if l := waiting[i]; slices.ContainsFunc(l.Triggers, func(t []*ir.Node) bool { return !slices.ContainsFunc(t, unused) }) {
			out = append(out, logic.Fact{Name: l.ID, Term: g.lemma(l)})
			waiting, i = slices.Delete(waiting, i, i+1), -1
		}
	}
	return out
}

// lemma returns the contract of l for all arguments.
func (g *generator) lemma(l *ir.Func) term {
	g.reset()
	g.act, g.steps, g.assume, g.foreign, g.work = newActivation(l), nil, true, nil, 0
	g.forget(mark{})
	var all uint64
	for i, p := range l.Params {
		v := g.Bound(i, g.sort(p.Var.Type))
		g.bound, g.act.old[p.Var], all = append(g.bound, v), v, all|v.Free
		g.set(g.cell(p.Var), v)
		g.branch(g.typed(v, p.Var.Type, len(l.Params)))
	}
	for _, c := range l.Requires {
		g.branch(g.clause(c, true))
	}
	// The triggers' own facts are not repeated: whoever wrote such a term has them.
	steps := g.steps
	var triggers [][]term
	for _, trigger := range l.Triggers {
		var terms []term
		var covered uint64
		for _, n := range trigger {
			for _, t := range matchable(g.pure(n, nil, true)) {
				terms, covered = append(terms, t), covered|t.Free
				if t.Op == logic.Apply && t.Name != "" {
					g.remember(t, expansion{unfolded: true})
				}
			}
		}
		if covered == all {
			triggers = append(triggers, terms)
		} else {
			g.out.Err = fmt.Errorf("a trigger of %s cannot be matched, or omits a parameter: %v", l.ID, terms)
		}
	}
	g.steps = slices.Clip(steps)
	for _, c := range l.Ensures {
		g.know(g.clause(c, true))
	}
	var parts []term
	for _, s := range g.steps {
		if s.kind == goal || s.kind == scope {
			g.out.Err = fmt.Errorf("the contract of %s runs a loop", l.ID)
			return g.True
		}
		parts = append(parts, s.term)
	}
	return g.Forall(g.bound, g.And(parts...), triggers...)
}

// matchable returns the largest parts of t that can be in a trigger.
func matchable(t term) (out []term) {
	if t == nil || t.Free == 0 || t.Op == logic.Forall {
		return nil
	} else if t.IsApplication() && t.Matchable() {
		return []term{t}
	}
	for _, a := range t.Args {
		for _, part := range matchable(a) {
			if !slices.Contains(out, part) {
				out = append(out, part)
			}
		}
	}
	return out
}
