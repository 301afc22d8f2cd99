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
	had         map[string]string
	instances   []string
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
	p := &proof{printer: newPrinter(), standins: o.Standins, quantifiers: map[*logic.Term]*quantifier{}, given: map[*logic.Term]string{}, had: map[string]string{}}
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
	steps, _ := p.cases(&o.Case)
	var lines []string
	if len(p.lets) > 0 {
		intro := "intro"
		for _, binder := range slices.Concat(p.lets, p.hypotheses) {
			intro += " " + wordPattern().FindString(strings.TrimPrefix(binder, "let "))
		}
		lines = append(lines, intro)
	}
	lines = slices.Concat(lines, p.choices, p.instances)
	if len(p.forget) > 0 {
		lines = append(lines, "clear "+strings.Join(p.forget, " "))
	}
	t := theorem{statement: p.statement(goal), proof: " by\n  " + strings.Join(append(lines, steps...), "\n  ")}
	if strings.Contains(t.statement+t.proof, "Union2") {
		t.proof = strings.ReplaceAll(t.proof, tactic, tactic+unionLemmas)
	}
	return t
}

// cases returns the lines that prove c, and the names of what they use.
func (p *proof) cases(c *smt.Case) (lines, used []string) {
	for _, u := range c.Uses {
		used = append(used, p.use(u))
	}
	if c.On == nil {
		return []string{tactic}, used
	}
	lines = []string{"by_cases " + p.name("c") + " : " + p.term(c.On).text}
	for _, side := range []*smt.Case{c.Then, c.Else} {
		steps, needed := p.cases(side)
		spare := slices.DeleteFunc(slices.Clone(used), func(name string) bool { return slices.Contains(needed, name) })
		if slices.Sort(spare); len(spare) > 0 {
			steps = slices.Insert(steps, 0, "clear "+strings.Join(slices.Compact(spare), " "))
		}
		lines = append(lines, "· "+steps[0])
		for _, step := range steps[1:] {
			lines = append(lines, "  "+step)
		}
	}
	return lines, used
}

// use returns the name of what u gives.
func (p *proof) use(u smt.Use) string {
	outer, values := p.terms(u.Outer), p.terms(u.Values)
	switch {
	case u.Rule == smt.Instance:
		definition := call(p.quantifier(u.Formula).definition, outer...)
		return p.have("fun h => " + call("Iff.mp", slices.Concat([]phrase{definition, call("h")}, values)...).text)
	case u.Rule == smt.Witness:
		return p.have(call(p.chosen(u.Formula).suffices, outer...).text)
	case p.given[u.Formula] != "":
	case u.Formula.Op == logic.Forall:
		p.given[u.Formula] = p.assume("h", p.forall(u.Formula))
		p.forget = append(p.forget, p.given[u.Formula])
	default:
		p.given[u.Formula] = p.assume("h", p.term(u.Formula).text)
	}
	if len(values) == 0 {
		return p.given[u.Formula]
	}
	return p.have(call(p.given[u.Formula], values...).text)
}

func (p *proof) have(term string) string {
	if p.had[term] == "" {
		p.had[term] = p.name("i")
		p.instances = append(p.instances, "have "+p.had[term]+" := "+term)
	}
	return p.had[term]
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
