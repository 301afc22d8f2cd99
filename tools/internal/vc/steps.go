package vc

import (
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

type stepKind uint8

const (
	goal    stepKind = iota
	checked          // a fact because it was a goal, here or in another proof
	fact             // true if the checks before it are
	truth            // true whatever else is
	scope
)

type step struct {
	kind  stepKind
	term  term
	ob    *Obligation
	scope []step
}

func (g *generator) emit(kind stepKind, t term) {
	if t != g.True {
		g.steps = append(g.steps, step{kind: kind, term: t})
	}
}

// know records that t holds on the current path.
func (g *generator) know(t term) {
	if g.st.pc != nil {
		g.emit(fact, g.Implies(g.st.pc.all, t))
		g.learn(t)
	}
}

// cut ends the current path, whose runs need no more attention.
func (g *generator) cut() {
	g.know(g.False)
	g.st.pc = nil
}

// require asks for t on the current path, and goes on as if it held.
func (g *generator) require(t term, ob Obligation) {
	if g.st.pc == nil || g.decide(t) == g.True {
		return
	}
	claim := g.Implies(g.st.pc.all, t)
	if !g.assume && claim != g.True {
		if g.blame.Clause != nil || g.blame.Measure {
			if ob.Code == Exception {
				ob.Code = ClauseRaises
			}
			ob.Clause, ob.ClauseOf, ob.Loop, ob.Measure = g.blame.Clause, g.blame.ClauseOf, g.blame.Loop, g.blame.Measure
		}
		ob.Aliasing, ob.State = g.aliasing, g.observed
		g.steps = append(g.steps, step{kind: goal, term: claim, ob: &ob})
	}
	g.emit(checked, claim)
	if g.learn(t); t == g.False {
		g.st.pc = nil
	}
}

// fail asks that n is never reached, even where safety is assumed.
func (g *generator) fail(n *ir.Node, code, detail string) term {
	assume := g.assume
	g.assume = false
	g.require(g.False, Obligation{Code: code, Detail: detail, At: g.at(n)})
	g.assume = assume
	return nil
}

// at returns where to report n.
func (g *generator) at(n *ir.Node) Site {
	if g.act.fn.Origin == ir.Prelude && g.act.fn != g.unit && g.site.Func != nil {
		return g.site
	}
	return Site{g.act.fn, n}
}

type mark struct{ steps, undo int }

func (g *generator) mark() mark { return mark{len(g.steps), len(g.undo)} }

// closeScope confines the facts since m to the goals since m.
func (g *generator) closeScope(m mark) {
	inner := slices.Clone(g.steps[m.steps:])
	g.steps = append(g.steps[:m.steps], step{kind: scope, scope: inner})
	g.forget(m)
}

func (g *generator) forget(m mark) {
	for _, t := range g.undo[m.undo:] {
		delete(g.expanded, t)
	}
	g.undo = g.undo[:m.undo]
}

// once reports whether the truths about t have yet to be stated in this scope.
func (g *generator) once(t term) bool {
	_, done := g.expanded[t]
	if !done {
		g.remember(t, expansion{})
	}
	return !done
}

func (g *generator) remember(t term, x expansion) {
	g.expanded[t], g.undo = x, append(g.undo, t)
}

func (g *generator) export(steps []step) []logic.Step {
	var out []logic.Step
	for _, s := range steps {
		if s.kind != scope && s.term.Free != 0 {
			g.out.Err = fmt.Errorf("a variable has left its quantifier in the conditions of %s", g.unit.ID)
		}
		switch s.kind {
		case goal:
			out = append(out, logic.Step{Goal: s.term, ID: len(g.out.Obligations)})
			g.out.Obligations = append(g.out.Obligations, s.ob)
		case scope:
			out = append(out, logic.Step{Scope: g.export(s.scope)})
		default:
			out = append(out, logic.Step{Fact: s.term})
		}
	}
	return out
}
