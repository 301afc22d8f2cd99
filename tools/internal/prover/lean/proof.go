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
	return theorem{p.statement(conclusion), " by\n  sorry", proposition.String() + conclusion}
}

// proof turns an outline into a theorem. Its hypotheses are the facts that the
// outline uses, and the definition of a predicate for each quantifier inside a
// formula. The proof takes the outline's instances of those, forgets all that is
// quantified, and leaves the rest to a decision procedure. So an outline decides
// which facts are stated, but can add none.
type proof struct {
	*printer
	standins    map[string]smt.Standin
	quantifiers map[*logic.Term]*quantifier
	given       map[*logic.Term]string
	choices     []string // bind the witnesses, and name long terms that hold one
	forget      []string
}

// quantifier holds the names that stand for one.
type quantifier struct {
	truth, definition string
	witnesses         []string
	suffices          string // that the body at the witnesses implies truth
}

const (
	// tactic decides linear arithmetic with uninterpreted functions. Only heartbeats limit it.
	tactic = "grind (splits := 200) (gen := 100) -verbose only"
	// unionLemmas tell it what Z3 knows of unions without being told.
	unionLemmas = " [usr inLeft_is, usr inRight_is, usr isLeft_in, usr isRight_in]"
)

func outlined(o *smt.Outline) theorem {
	p := &proof{printer: newPrinter(), standins: o.Standins, quantifiers: map[*logic.Term]*quantifier{}, given: map[*logic.Term]string{}}
	p.proof = p
	p.count(o.Goal)
	for _, u := range o.Uses {
		if p.uses[u.Formula] == 0 {
			p.count(u.Formula)
		}
		for _, v := range slices.Concat(u.Outer, u.Values) {
			p.count(v)
		}
	}
	goal := p.term(o.Goal).text
	var instances []string
	for _, u := range o.Uses {
		if text := p.use(u); text != "" {
			instances = append(instances, "have "+p.name("i")+" := "+text)
		}
	}
	var lines []string
	if len(p.lets) > 0 {
		intro := "intro"
		for _, binder := range slices.Concat(p.lets, p.hypotheses) {
			intro += " " + wordPattern().FindString(strings.TrimPrefix(binder, "let "))
		}
		lines = append(lines, intro)
	}
	if lines = slices.Concat(lines, p.choices, instances); len(p.forget) > 0 {
		lines = append(lines, "clear "+strings.Join(p.forget, " "))
	}
	t := theorem{statement: p.statement(goal), proof: " by\n  " + strings.Join(append(lines, tactic), "\n  ")}
	if strings.Contains(t.statement+t.proof, "Union2") {
		t.proof += unionLemmas
	}
	return t
}

// use returns a proof of what u gives, or nothing if a hypothesis says it already.
func (p *proof) use(u smt.Use) string {
	outer, values := p.terms(u.Outer), p.terms(u.Values)
	switch u.Rule {
	case smt.Instance:
		return "fun h => " + call("Iff.mp", slices.Concat([]phrase{call(p.quantifier(u.Formula).definition, outer...), call("h")}, values)...).text
	case smt.Witness:
		return call(p.chosen(u.Formula).suffices, outer...).text
	}
	if u.Formula.Op != logic.Forall {
		if p.given[u.Formula] == "" {
			p.given[u.Formula] = p.assume("h", p.term(u.Formula).text)
		}
		return ""
	}
	if p.given[u.Formula] == "" {
		p.given[u.Formula] = p.assume("h", p.forall(u.Formula))
		p.forget = append(p.forget, p.given[u.Formula])
	}
	return call(p.given[u.Formula], values...).text
}

func (p *proof) quantifier(t *logic.Term) *quantifier {
	if p.quantifiers[t] == nil {
		outer := smt.FreeVars(t)
		q := &quantifier{truth: p.declare("q", outer, t.Sort)}
		q.definition = p.assume("d", p.quantify("∀", outer, ", ", call(q.truth, p.terms(outer)...).text+" ↔ "+p.forall(t)))
		p.quantifiers[t], p.forget = q, append(p.forget, q.definition)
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
		p.forget = append(p.forget, q.suffices)
	}
	return q
}

// holdsWitness reports whether t has a meaning only inside the proof.
func (p *proof) holdsWitness(t *logic.Term) (found bool) {
	if p != nil {
		t.Walk(map[*logic.Term]bool{}, func(part *logic.Term) {
			s, ok := p.standins[part.Name]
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
	switch s, ok := p.standins[name]; {
	case !ok:
		return ""
	case s.Var < 0:
		return p.quantifier(s.Of).truth
	default:
		return p.chosen(s.Of).witnesses[s.Var]
	}
}
