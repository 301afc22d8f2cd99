package lean

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// theorem is a statement, from its binders on, and the text that proves it.
type theorem struct {
	statement, proof string
	proposition      string // the statement as one term
	certified        bool   // the proof needs the checker, and no tactic but the simplest
}

// name depends on nothing but the statement, so it survives edits elsewhere.
func (t theorem) name() string { return fmt.Sprintf("goal_%.6x", sha256.Sum256([]byte(t.statement))) }

func (t theorem) String() string {
	return "theorem " + t.name() + t.statement + " :=" + t.proof + "\n"
}

// plain states that goal follows from facts, as a person would want to read it.
func plain(facts []*logic.Term, goal *logic.Term) theorem {
	p := newPrinter()
	for _, f := range facts {
		p.count(f)
	}
	p.count(goal)
	for _, f := range facts {
		p.assume("h", p.term(f).text)
	}
	conclusion := p.term(goal).text
	var proposition strings.Builder
	for _, binder := range slices.Concat(p.variables, p.lets, p.hypotheses) {
		if !strings.HasPrefix(binder, "let ") {
			binder = "∀ " + binder + ","
		}
		proposition.WriteString(binder + " ")
	}
	return theorem{statement: p.statement(conclusion), proof: " by\n  sorry", proposition: proposition.String() + conclusion}
}

// proof turns an outline into a theorem. Its hypotheses are the facts that the
// outline uses, and the definition of a predicate for each quantifier inside a
// formula. The proof takes the outline's instances of those, and decides the rest
// without quantifiers. So an outline decides which facts are stated, but can add none.
type proof struct {
	*printer
	*smt.Lifter
	// formula and operand give a term of the outline the form in which it is printed.
	formula, operand func(*logic.Term) *logic.Term

	quantifiers map[*logic.Term]*quantifier
	given       map[*logic.Term]string
	choices     []string // bind the witnesses, and name long terms that hold one
	quantified  []string // the names of the hypotheses that are
}

// quantifier holds the names that stand for one.
type quantifier struct {
	truth, definition string
	witnesses         []string
	suffices          string // that the body at the witnesses implies truth
}

func newProof(l *smt.Lifter) *proof {
	p := &proof{printer: newPrinter(), Lifter: l, formula: l.Lift, operand: l.Lift}
	p.proof, p.quantifiers, p.given = p, map[*logic.Term]*quantifier{}, map[*logic.Term]string{}
	return p
}

// theorem ends the proof of goal, whose last lines are given.
func (p *proof) theorem(goal string, last ...string) theorem {
	var lines []string
	if len(p.lets) > 0 {
		intro := "intro"
		for _, binder := range slices.Concat(p.lets, p.hypotheses) {
			intro += " " + wordPattern().FindString(strings.TrimPrefix(binder, "let "))
		}
		lines = append(lines, intro)
	}
	return theorem{statement: p.statement(goal), proof: " by\n  " + strings.Join(slices.Concat(lines, p.choices, last), "\n  ")}
}

// body returns what a formula says once its own variables, if any, have values.
func (p *proof) body(t *logic.Term) *logic.Term {
	if t.Op == logic.Forall {
		return p.formula(t.Args[0])
	}
	return p.formula(t)
}

func (p *proof) opened(t *logic.Term) string {
	return p.quantify("∀", t.Vars, ", ", p.term(p.body(t)).text)
}

// countUses notes that the uses will be printed.
func (p *proof) countUses(uses []smt.Use) {
	seen := map[*logic.Term]bool{}
	for _, u := range uses {
		if !seen[u.Formula] {
			seen[u.Formula] = true
			p.count(p.body(u.Formula))
		}
		for _, v := range slices.Concat(u.Outer, u.Values) {
			p.count(p.operand(v))
		}
	}
}

// use returns a proof of what u gives: an implication, unless its rule is Given.
func (p *proof) use(u smt.Use) phrase {
	var operands []phrase
	for _, v := range slices.Concat(u.Outer, u.Values) {
		operands = append(operands, p.term(p.operand(v)))
	}
	outer, values := operands[:len(u.Outer)], operands[len(u.Outer):]
	switch {
	case u.Rule == smt.Instance:
		definition := call(p.quantifier(u.Formula).definition, outer...)
		return phrase{"fun h => " + call("Iff.mp", slices.Concat([]phrase{definition, call("h")}, values)...).text, levelBinder}
	case u.Rule == smt.Witness:
		return call(p.chosen(u.Formula).suffices, outer...)
	case p.given[u.Formula] == "":
		if p.given[u.Formula] = p.assume("h", p.opened(u.Formula)); u.Formula.Op == logic.Forall {
			p.quantified = append(p.quantified, p.given[u.Formula])
		}
	}
	return call(p.given[u.Formula], values...)
}

func (p *proof) quantifier(t *logic.Term) *quantifier {
	if p.quantifiers[t] == nil {
		outer := smt.FreeVars(t)
		q := &quantifier{truth: p.declare("q", outer, t.Sort)}
		q.definition = p.assume("d", p.quantify("∀", outer, ", ", call(q.truth, p.terms(outer)...).text+" ↔ "+p.opened(t)))
		p.quantifiers[t], p.quantified = q, append(p.quantified, q.definition)
	}
	return p.quantifiers[t]
}

// chosen is quantifier, once a witness has been chosen for each variable of t.
func (p *proof) chosen(t *logic.Term) *quantifier {
	q, outer := p.quantifier(t), smt.FreeVars(t)
	for len(q.witnesses) < len(t.Vars) {
		implication := call("Iff.mpr", call(q.definition, p.terms(outer)...))
		if q.suffices != "" {
			implication = call(q.suffices, p.terms(outer)...)
		}
		exists := call("hardest", implication).text
		for i := len(outer) - 1; i >= 0; i-- {
			exists = "Classical.axiomOfChoice " + p.quantify("fun", outer[i:i+1], " => ", exists)
		}
		witness := p.name("w")
		q.witnesses, q.suffices = append(q.witnesses, witness), p.name("s")
		p.choices = append(p.choices, fmt.Sprintf("refine Exists.elim (%s) fun %s %s => ?_", exists, witness, q.suffices))
		p.quantified = append(p.quantified, q.suffices)
	}
	return q
}

// holdsWitness reports whether t has a meaning only inside the proof.
func (p *proof) holdsWitness(t *logic.Term) (found bool) {
	if p != nil {
		t.Walk(map[*logic.Term]bool{}, func(part *logic.Term) {
			s, ok := p.Standins[part.Name]
			found = found || ok && s.Var >= 0
		})
	}
	return found
}

// standin returns the name in Lean of a function that the outline made up, or "".
func (p *proof) standin(name string) string {
	if p == nil {
		return ""
	}
	switch s, ok := p.Standins[name]; {
	case !ok:
		return ""
	case s.Var < 0:
		return p.quantifier(s.Of).truth
	default:
		return p.chosen(s.Of).witnesses[s.Var]
	}
}
