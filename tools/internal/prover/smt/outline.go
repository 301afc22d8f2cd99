package smt

// This file has Z3 find the outline of a proof, for a checker that is poor at
// choosing instances of quantifiers. Nothing here is trusted: a wrong outline
// only makes the checker fail, and a fact that the goal may not use is dropped.
//
// Each quantifier inside a formula is replaced by a predicate of its free
// variables, and two axioms tie them together: the predicate implies the body
// for all values, and the body at some witnesses implies the predicate. Every
// quantifier that Z3 sees is then a whole, named assertion, so the steps of
// its proof that instantiate one can be read off without following the rest.

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// Outline is a list of uses from which a goal follows with no more reasoning
// about quantifiers.
type Outline struct {
	*Lifter
	Goal *logic.Term
	Uses []Use
}

// Rule is a way to use a formula.
type Rule uint8

// The rules.
const (
	Given    Rule = iota // the formula is a fact, taken at Values if it is a Forall
	Instance             // at Outer, the quantifier implies its body at Values
	Witness              // at Outer, its body at the counterexample implies the quantifier
)

// Use is one step of an Outline.
type Use struct {
	Rule    Rule
	Formula *logic.Term
	Outer   []*logic.Term // the values of FreeVars(Formula)
	Values  []*logic.Term // the values of Formula.Vars

	says *logic.Term // with its quantifiers lifted
}

// FreeVars returns the variables that are free in t, outermost first.
func FreeVars(t *logic.Term) []*logic.Term { return freeVars(t) }

// Outliner returns the dialect of a Z3 that can answer [Solver.Outlines].
func Outliner() *Dialect {
	d := Z3()
	d.warm = "(set-option :produce-proofs true)\n(set-option :produce-unsat-cores true)\n" + d.warm
	return d
}

// Outlines returns, by ID, an outline for each goal of steps that Z3 can prove.
// A Full effort may give other outlines than a Short one.
func (s *Solver) Outlines(ctx context.Context, q *logic.Query, steps []logic.Step, effort prover.Effort) (map[int]*Outline, error) {
	found := map[int]*Outline{}
	ways := attempts(prover.Short)
	if effort == prover.Full {
		// Z3 may have proved a goal in its usual form, and be unlucky in this one.
		ways = slices.Concat(ways, attempts(prover.Full), attempts(prover.Again), ways)
	}
	// The checker cannot follow all of the solver's own nonlinear arithmetic, so that comes last.
	for _, native := range []bool{false, true} {
		for i, a := range ways {
			if steps = logic.Select(steps, func(id int) bool { return found[id] == nil }); len(steps) == 0 || a.Native != native {
				continue
			}
			facts := q.Background(steps, a.Extras)
			if a.Native && !a.models && !slices.ContainsFunc(facts, func(f logic.Fact) bool { return strings.HasPrefix(f.Name, "native_") }) {
				continue
			}
			w, outline := way{s, q.Builder, a, s.seed, found}, way.outline
			if effort == prover.Full {
				w.seed, outline = s.seed+i, way.narrowed
			}
			if err := outline(w, ctx, facts, steps); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// way is one attempt to add to the outlines that are found.
type way struct {
	*Solver
	b *logic.Builder
	attempt
	seed  int
	found map[int]*Outline
}

func (w way) limit() uint64 { return max(w.budget/w.share, 1) }

func (w way) ask(ctx context.Context, script string, n int) ([]*refutation, error) {
	return w.refutations(ctx, w.dialect.options(w.attempt, w.limit(), w.seed)+script, n)
}

func (w way) outline(ctx context.Context, facts []logic.Fact, steps []logic.Step) error {
	o := newOutliner(w.b, w.dialect.check(w.limit()))
	script := o.script(facts, steps)
	proofs, err := w.ask(ctx, script, len(o.asked))
	if err != nil {
		return err
	}
	for id, outline := range o.read(proofs) {
		if w.found[id] = outline; w.Native {
			o.addProducts(outline, facts)
		}
	}
	return nil
}

// narrowed outlines each goal from only the facts that Z3 needs for it in its usual form.
func (w way) narrowed(ctx context.Context, background []logic.Fact, steps []logic.Step) (err error) {
	logic.Goals(steps, func(goal logic.Step, given []*logic.Term) {
		if err != nil {
			return
		}
		facts, p := slices.Clone(background), newPrinter(w.b, "")
		for _, f := range given {
			facts = append(facts, logic.Fact{Term: f})
		}
		for _, f := range facts {
			p.use(f.Term)
		}
		for i, f := range facts {
			p.command("assert", list("!", p.term(f.Term), ":named", "f"+strconv.Itoa(i)))
		}
		p.command("assert", list("not", p.term(goal.Goal)))
		var cores []*refutation
		if cores, err = w.ask(ctx, p.out.String()+w.dialect.check(w.limit())+"(get-unsat-core)\n(echo \"-\")\n", 1); err != nil {
			return
		}
		var needed []logic.Fact
		for i, f := range facts {
			if cores[0] == nil || slices.Contains(cores[0].core, "f"+strconv.Itoa(i)) {
				needed = append(needed, f)
			}
		}
		err = w.outline(ctx, needed, []logic.Step{goal})
	})
	return err
}

// addProducts tells the checker, of each product in an outline, what Z3's
// nonlinear arithmetic knows without being told: its value and its sign.
func (o *outliner) addProducts(outline *Outline, facts []logic.Fact) {
	seen := map[*logic.Term]bool{}
	visit := func(t *logic.Term) {
		for _, f := range facts {
			if t.Op == logic.Times && t.Free == 0 && (f.Name == "native_times" || f.Name == "times_signs") {
				outline.Uses = append(outline.Uses, Use{Rule: Given, Formula: f.Term, Values: t.Args})
			}
		}
	}
	for _, u := range outline.Uses {
		u.says.Walk(seen, visit)
	}
	outline.Goal.Walk(seen, visit)
}

// outliner writes one script and reads its reply.
type outliner struct {
	*printer
	*Lifter
	tied     map[signed]bool // whose axioms are in scope
	axioms   []axiom         // by the number in their names
	reaches  []reach         // of each axiom
	asked    []asked
	meanings map[string]*logic.Term // for each function in the script, a term that applies it
	types    map[string]*logic.Sort
}

type signed struct {
	term  *logic.Term
	holds bool
}

// axiom is a use whose terms may hold the variables of the assertion.
type axiom struct {
	Use
	vars []*logic.Term
}

// reach holds the goals that may use an axiom: from first up to end, by their order of asking.
type reach struct{ first, end int }

type asked struct {
	id   int
	goal *logic.Term
}

func newOutliner(b *logic.Builder, check string) *outliner {
	return &outliner{
		printer: newPrinter(b, check), Lifter: NewLifter(b),
		tied: map[signed]bool{}, meanings: map[string]*logic.Term{}, types: map[string]*logic.Sort{},
	}
}

func (o *outliner) script(facts []logic.Fact, steps []logic.Step) string {
	for _, f := range facts {
		o.give(f.Term)
	}
	o.walk(steps)
	return o.out.String()
}

func (o *outliner) walk(steps []logic.Step) {
	for _, s := range steps {
		switch {
		case s.Fact != nil:
			o.give(s.Fact)
		case s.Goal != nil:
			o.scoped(func() {
				o.tie(s.Goal, false)
				o.command("assert", o.print(o.b.Not(o.Lift(s.Goal))))
				o.out.WriteString(o.check + "(get-unsat-core)\n(get-proof)\n")
				o.asked = append(o.asked, asked{s.ID, s.Goal})
			})
		default:
			o.scoped(func() { o.walk(s.Scope) })
		}
	}
}

func (o *outliner) give(fact *logic.Term) {
	switch fact.Op {
	case logic.And:
		for _, part := range fact.Args {
			o.give(part)
		}
	case logic.Forall:
		o.tie(fact.Args[0], true)
		body, values, triggers := o.opened(fact)
		o.assert(axiom{Use{Rule: Given, Formula: fact, Values: values}, fact.Vars}, body, triggers)
	default:
		o.tie(fact, true)
		o.assert(axiom{Use: Use{Rule: Given, Formula: fact}}, o.Lift(fact), nil)
	}
}

// opened returns the lifted body of q and its triggers, after a change of
// variables, and the old variables in terms of the new.
func (o *outliner) opened(q *logic.Term) (body *logic.Term, values []*logic.Term, triggers [][]*logic.Term) {
	body, values, chosen := o.Lift(q.Args[0]), q.Vars, q.Triggers
	if len(chosen) == 0 {
		both := o.b.Make(append([]*logic.Term{q.Args[0]}, q.Vars...)...)
		both, chosen = chooseTriggers(o.b, &logic.Term{Vars: q.Vars, Args: []*logic.Term{both}})
		values = both.Args[1:]
		for i, v := range q.Vars {
			if values[i] != v {
				body = o.b.Replace(body, v, values[i])
			}
		}
	}
	for _, trigger := range chosen {
		triggers = append(triggers, o.liftAll(trigger))
	}
	return body, o.liftAll(values), triggers
}

// tie asserts the axioms of the quantifiers in t that matter when t is known to
// hold, or to fail.
func (o *outliner) tie(t *logic.Term, holds bool) {
	key := signed{t, holds}
	if o.tied[key] {
		return
	}
	o.tied[key] = true
	o.onClose(func() { delete(o.tied, key) })
	for i, a := range t.Args {
		switch {
		case t.Op == logic.Not:
			o.tie(a, !holds)
		case t.Op == logic.And, t.Op == logic.Or, t.Op == logic.Forall, t.Op == logic.Ite && i > 0:
			o.tie(a, holds)
		default:
			o.tie(a, true)
			o.tie(a, false)
		}
	}
	if t.Op != logic.Forall {
		return
	}
	truth, outer := o.Lift(t), freeVars(t)
	if !holds {
		body := o.Lift(t.Args[0])
		for i, v := range t.Vars {
			body = o.b.Replace(body, v, o.Standin(t, i))
		}
		o.assert(axiom{Use{Rule: Witness, Formula: t, Outer: outer}, outer}, o.b.Implies(body, truth), [][]*logic.Term{{truth}})
		return
	}
	body, values, triggers := o.opened(t)
	for i := range triggers {
		if len(outer) > 0 {
			triggers[i] = append(triggers[i], truth)
		}
	}
	o.assert(axiom{Use{Rule: Instance, Formula: t, Outer: outer, Values: values}, slices.Concat(outer, t.Vars)}, o.b.Implies(truth, body), triggers)
}

// assert names an assertion by its number: as a member of unsatisfiable cores if
// it has no variables, and otherwise as a quantifier.
func (o *outliner) assert(a axiom, body *logic.Term, triggers [][]*logic.Term) {
	n := len(o.axioms)
	name := "a" + strconv.Itoa(n)
	a.says, o.reaches = body, append(o.reaches, reach{len(o.asked), math.MaxInt})
	o.onClose(func() { o.reaches[n].end = len(o.asked) })
	if o.axioms = append(o.axioms, a); len(a.vars) == 0 {
		o.command("assert", list("!", o.print(body), ":named", name))
		return
	}
	parts := []string{"!", o.print(body), ":qid", name}
	for _, trigger := range triggers {
		terms := make([]string, len(trigger))
		for i, t := range trigger {
			o.print(t)
			terms[i] = o.pattern(t)
		}
		parts = append(parts, ":pattern", list(terms...))
	}
	o.command("assert", list("forall", o.binders(a.vars), list(parts...)))
}

// print returns the text of t, and records what the names in it mean.
func (o *outliner) print(t *logic.Term) string {
	if text, ok := o.text[t]; ok {
		return text
	}
	o.uses[t] = 2 // any long term may come again
	for _, a := range t.Args {
		o.print(a)
	}
	if o.types[o.sort(t.Sort)] = t.Sort; t.IsApplication() {
		o.meanings[o.symbol(t)] = t
	} else if t.Op == logic.Ite && t.Free == 0 && t.Sort != o.b.Bool {
		name := o.name("c")
		o.command("declare-fun", name, "()", o.sort(t.Sort))
		o.command("assert", o.equation(name, t))
		o.meanings[name] = t
		return remember(o.printer, o.text, t, name)
	}
	if t.Op == logic.Eq && t.Free != 0 {
		for i, a := range t.Args {
			if a.Op == logic.Ite && a.Free != 0 && a.Sort != o.b.Bool {
				return remember(o.printer, o.text, t, o.equation(o.term(t.Args[1-i]), a))
			}
		}
	}
	return o.term(t)
}

// equation prints x = t, for an if-then-else t, as a choice between equations.
// Otherwise Z3 would take its own rewriting of t as the value of an instance,
// and a checker would have to find out by cases that the two are the same.
func (o *outliner) equation(x string, t *logic.Term) string {
	parts := []string{"ite", o.term(t.Args[0])}
	for _, branch := range t.Args[1:] {
		// A long one has a name, and may be shared.
		if text := o.term(branch); strings.HasPrefix(text, "(ite ") {
			parts = append(parts, o.equation(x, branch))
		} else {
			parts = append(parts, list("=", x, text))
		}
	}
	return list(parts...)
}
