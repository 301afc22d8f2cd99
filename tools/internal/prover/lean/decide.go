package lean

// This file has the two ways to finish a proof from an outline.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/lean/certify"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// certified returns a theorem that is proved by a certificate, if one is found in that much work.
func certified(o *smt.Outline, work int) (theorem, bool) {
	p, s := newProof(o.Lifter), certify.NewShaper(o.Builder)
	p.shaped, p.variables = true, []string{"(sound : Checker.Sound)"}
	p.formula = func(t *logic.Term) *logic.Term { return s.Shape(o.Lift(t)) }
	p.operand = func(t *logic.Term) *logic.Term { return s.Operand(o.Lift(t)) }
	goal := p.formula(o.Goal)
	hypotheses, uses := []certify.Hypothesis{{Formula: s.Not(goal), Proof: s.Proof("denial")}}, map[*logic.Term]smt.Use{}
	for i, u := range o.Uses {
		if proof := s.Proof(fmt.Sprint("use", i)); !native(u.Formula) {
			hypotheses, uses[proof] = append(hypotheses, certify.Hypothesis{Formula: p.instance(s, u), Proof: proof}), u
		}
	}
	c := s.Refute(hypotheses, work)
	if c == nil {
		return theorem{}, false
	}
	var needed []*logic.Term
	var used []smt.Use
	c.Proof.Walk(map[*logic.Term]bool{}, func(t *logic.Term) {
		if u, ok := uses[t]; ok {
			needed, used = append(needed, t), append(used, u)
		}
	})
	p.countUses(used)
	for _, t := range slices.Concat(c.Ints, c.Props, []*logic.Term{goal, c.Proof}) {
		p.count(t)
	}
	conclusion := p.term(goal).text
	for i, u := range used {
		if p.text[needed[i]] = p.use(u); u.Rule != smt.Given {
			p.text[needed[i]] = call(map[smt.Rule]string{smt.Instance: "implies", smt.Witness: "follows"}[u.Rule], p.text[needed[i]])
		}
	}
	start := "exact Classical.byContradiction fun denial =>"
	if goal.Op == logic.Not {
		start = "exact fun denial =>"
	}
	t := p.theorem(conclusion, fmt.Sprintf("%s Checker.refuted sound (nat_lit %d) (nat_lit %d) (nat_lit %d) (nat_lit 0x%x) (nat_lit 0x%x)", start, len(c.Ints)-1, c.Root, c.Base, c.Table, c.Steps),
		"  "+array(p.terms(c.Ints), 0, "(0 : Int)").at(levelAtom), "  "+array(p.terms(c.Props), 0, "True").at(levelAtom),
		"  "+p.term(c.Proof).at(levelAtom), "  (fun h => h) (Eq.refl (Int.ofNat Checker.one)) (Eq.refl true)")
	t.certified = true
	return t, true
}

// native reports whether t is about a prover's own multiplication, which a certificate has no use for.
func native(t *logic.Term) (found bool) {
	t.Walk(map[*logic.Term]bool{}, func(part *logic.Term) { found = found || part.Name == logic.NativeTimes })
	return found
}

// instance returns the shaped formula that u gives.
func (p *proof) instance(s *certify.Shaper, u smt.Use) *logic.Term {
	values := map[int]*logic.Term{}
	for i, v := range smt.FreeVars(u.Formula) {
		values[v.N] = p.operand(u.Outer[i])
	}
	for i, v := range u.Formula.Vars {
		if u.Rule == smt.Witness {
			values[v.N] = s.Substitute(s.Shape(p.Standin(u.Formula, i)), values)
		} else {
			values[v.N] = p.operand(u.Values[i])
		}
	}
	body := s.Substitute(p.body(u.Formula), values)
	if u.Rule == smt.Given {
		return body
	}
	untrue := s.Not(s.Substitute(p.formula(u.Formula), values))
	if u.Rule == smt.Instance {
		return s.Or(untrue, body)
	}
	return s.Not(s.And(body, untrue))
}

// array returns a search tree of the items, whose numbers start from first.
func array(items []phrase, first int, filler string) phrase {
	switch half := len(items) / 2; {
	case len(items) == 0:
		return call("Lean.RArray.leaf", call(filler))
	case half == 0:
		return call("Lean.RArray.leaf", items[0])
	default:
		pivot := phrase{fmt.Sprint("nat_lit ", first+half), levelApply}
		return call("Lean.RArray.branch", pivot, array(items[:half], first, filler), array(items[half:], first+half, filler))
	}
}

const (
	// tactic also knows the laws of rings. Only heartbeats limit it.
	tactic = "grind (splits := 200) (gen := 100) -verbose only"
	// unionLemmas tell it what Z3 knows of unions without being told.
	unionLemmas = " [usr inLeft_is, usr inRight_is, usr isLeft_in, usr isRight_in]"
)

// ground returns a theorem that leaves the outline's instances to Lean's own tactic.
func ground(o *smt.Outline) theorem {
	p := newProof(o.Lifter)
	p.count(p.formula(o.Goal))
	p.countUses(o.Uses)
	goal, had := p.term(p.formula(o.Goal)).text, map[string]bool{}
	var lines []string
	for _, u := range o.Uses {
		if use := p.use(u); use.text != p.given[u.Formula] && !had[use.text] {
			had[use.text], lines = true, append(lines, "have "+p.name("i")+" := "+use.text)
		}
	}
	if len(p.quantified) > 0 {
		lines = append(lines, "clear "+strings.Join(p.quantified, " "))
	}
	t := p.theorem(goal, append(lines, tactic)...)
	if strings.Contains(t.String(), "Union2") {
		t.proof += unionLemmas
	}
	return t
}
