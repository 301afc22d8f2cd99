package lean

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

var problems = flag.Int("problems", 60, "how many random problems to certify")

const plenty = 30_000_000

// judged returns what Lean says of each theorem.
func judged(t *testing.T, theorems []theorem) (verdicts []error) {
	t.Helper()
	var s source
	var audits []audit
	for i, th := range theorems {
		th.statement = fmt.Sprintf(" (distinct%d : Unit)%s", i, th.statement)
		audits = append(audits, s.prove(th))
	}
	said, err := run(t.Context(), fixture.Program(t, "lean"), &s, 20_000)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range audits {
		verdicts = append(verdicts, said.accepted(a))
	}
	return verdicts
}

func given(b *logic.Builder, goal *logic.Term, facts ...*logic.Term) *smt.Outline {
	o := &smt.Outline{Lifter: smt.NewLifter(b), Goal: goal}
	for _, f := range facts {
		o.Uses = append(o.Uses, smt.Use{Formula: f})
	}
	return o
}

func TestAnOutlineIsNotTrusted(t *testing.T) {
	t.Parallel()
	b := logic.NewBuilder()
	x, one, two := b.Bound(0, b.Int), b.Small(1), b.Small(2)
	p := func(x *logic.Term) *logic.Term { return b.Apply("p", b.Bool, x) }
	all := b.Forall([]*logic.Term{x}, p(x))
	at := func(rule smt.Rule, x *logic.Term) smt.Use {
		return smt.Use{Rule: rule, Formula: all, Values: []*logic.Term{x}}
	}
	for _, c := range []struct {
		name   string
		goal   *logic.Term
		uses   []smt.Use
		proved bool
	}{
		{"the right instance", p(one), []smt.Use{at(smt.Given, one)}, true},
		{"another instance", p(one), []smt.Use{at(smt.Given, two)}, false},
		{"an instance of what is not given", p(one), []smt.Use{at(smt.Instance, one)}, false},
		{"one case for all", all, []smt.Use{{Formula: p(one)}, {Rule: smt.Witness, Formula: all}}, false},
		{"division of naturals", b.Eq(b.Div(b.Sub(b.Ite(p(one), one, two), b.Small(5)), two), b.Small(0)), nil, false},
		{"division of integers", b.Eq(b.Div(b.Sub(b.Ite(p(one), one, two), b.Small(5)), two), b.Small(-2)), nil, true},
	} {
		o := &smt.Outline{Lifter: smt.NewLifter(b), Goal: c.goal, Uses: c.uses}
		theorems := []theorem{ground(o)}
		if certificate, found := certified(o, plenty); found != c.proved {
			t.Errorf("%s: that a certificate is found is %t", c.name, found)
		} else if found {
			theorems = append(theorems, certificate)
		}
		for _, err := range judged(t, theorems) {
			if (err == nil) != c.proved {
				t.Errorf("%s: %v", c.name, err)
			}
		}
	}
}

// The elaborator is told to skip these checks, so it is the kernel that must fail.
func TestACertificateIsNotTrusted(t *testing.T) {
	t.Parallel()
	b := logic.NewBuilder()
	x, y := b.Fresh("x", b.Int), b.Fresh("y", b.Int)
	certify := func(bound int) (theorem, []string) {
		th, found := certified(given(b, b.Le(b.Small(bound), y), b.Le(b.Small(3), x), b.Le(x, y)), plenty)
		if !found {
			t.Fatal("no certificate")
		}
		return th, lazyPattern(`0x\w+`)().FindAllString(th.proof, -1)
	}
	honest, numbers := certify(3)
	_, weaker := certify(2)
	untrue, otherSteps, noSteps := honest, honest, honest
	untrue.statement = strings.Replace(honest.statement, "nat_lit 2", "nat_lit 1", 1)
	otherSteps.proof = strings.Replace(honest.proof, numbers[1], weaker[1], 1)
	noSteps.proof = strings.Replace(honest.proof, numbers[1], "0", 1)
	for i, err := range judged(t, []theorem{honest, untrue, otherSteps, noSteps}) {
		if i == 0 && err != nil || i > 0 && (err == nil || !strings.Contains(err.Error(), "(kernel)")) {
			t.Errorf("of theorem %d, Lean says %.300v", i, err)
		}
	}
}

func TestProductsOfUnknowns(t *testing.T) {
	t.Parallel()
	b := logic.NewBuilder()
	x, y, z, zero := b.Fresh("x", b.Int), b.Fresh("y", b.Int), b.Fresh("z", b.Int), b.Small(0)
	times := func(x, y *logic.Term) *logic.Term { return b.Raw(logic.Times, b.Int, x, y) }
	var theorems []theorem
	for i, c := range []struct {
		goal  *logic.Term
		facts []*logic.Term
		holds bool
	}{
		{b.Le(zero, times(x, x)), nil, true},
		{b.Eq(times(times(z, b.Sub(y, b.Small(2))), times(b.Add(x, y), x)), b.Mul(b.Mul(x, z), b.Mul(b.Add(x, y), b.Sub(y, b.Small(2))))), nil, true},
		{b.Le(b.Mul(x, z), b.Mul(y, z)), []*logic.Term{b.Le(x, y), b.Le(zero, z)}, true},
		{b.Lt(x, y), []*logic.Term{b.Lt(b.Mul(x, z), b.Mul(y, z)), b.Le(zero, z)}, true},
		{b.Eq(b.Mul(z, z), b.Mul(b.Mul(x, y), z)), []*logic.Term{b.Eq(z, b.Mul(x, y))}, true},
		{b.Le(b.Mul(x, z), b.Mul(y, z)), []*logic.Term{b.Le(x, y)}, false},
		{b.Lt(zero, times(x, x)), nil, false},
	} {
		if th, found := certified(given(b, c.goal, c.facts...), plenty/10); found != c.holds {
			t.Errorf("claim %d: that a certificate is found is %t", i, found)
		} else if found {
			theorems = append(theorems, th)
		}
	}
	for i, err := range judged(t, theorems) {
		if err != nil {
			t.Errorf("claim %d: %.600v", i, err)
		}
	}
}

// generator makes formulas with no quantifier or product, over so few names that they soon clash.
type generator struct {
	*logic.Builder
	*rand.Rand
	sorts []*logic.Sort
}

func newGenerator(seed uint64) *generator {
	b := logic.NewBuilder()
	g := &generator{Builder: b, Rand: rand.New(rand.NewPCG(seed, 0))}
	unit, list := b.SortOf(logic.ProductSort), b.SortOf(logic.SeqSort, b.Int)
	others := []*logic.Sort{
		b.Int, list, unit, b.SortOf(logic.ProductSort, b.Int), b.SortOf(logic.ProductSort, b.Int, b.Bool, list),
		b.SortOf(logic.SumSort, unit, b.Int), b.SortOf(logic.SumSort, b.Bool, b.Int, list),
	}
	g.sorts = []*logic.Sort{b.Int, b.Bool, others[seed%uint64(len(others))]}
	return g
}

func (g *generator) term(sort *logic.Sort, depth int) *logic.Term {
	b, other := g.Builder, g.sorts[g.IntN(len(g.sorts))]
	of := func(sort *logic.Sort) *logic.Term { return g.term(sort, depth-1) }
	small := func() *logic.Term { return b.Small(g.IntN(9) - 4) }
	n := g.IntN(max(len(other.Args), 1))
	switch choice := g.IntN(10); {
	case depth == 0 || choice == 0:
		return b.Apply(fmt.Sprint("v", sort.Name, g.IntN(2)), sort)
	case choice == 1:
		return b.Apply("f"+sort.Name+other.Name, sort, of(other))
	case choice == 2:
		return b.Ite(of(b.Bool), of(sort), of(sort))
	case choice < 5 && other.Kind == logic.ProductSort && len(other.Args) > 0 && other.Args[n] == sort:
		return b.Get(of(other), n)
	case choice < 5 && other.Kind == logic.SumSort && other.Args[n] == sort:
		x := of(other)
		return b.Ite(b.Is(x, n), b.As(x, n), of(sort))
	case sort == b.Bool && choice < 7:
		return b.Raw(logic.Eq, sort, of(other), of(other))
	case sort == b.Bool && choice < 9:
		return b.Lt(of(b.Int), of(b.Int))
	case sort == b.Bool:
		return b.Or(of(sort), b.Not(of(sort)))
	case sort == b.Int && choice < 7:
		return b.Add(b.Mul(small(), of(sort)), b.Add(of(sort), small()))
	case sort == b.Int:
		return []func(x, y *logic.Term) *logic.Term{b.Div, b.Mod}[g.IntN(2)](of(sort), b.Small([]int{2, 3, -4, 10}[g.IntN(4)]))
	case sort.Kind == logic.SumSort:
		n = g.IntN(len(sort.Args))
		return b.Inject(sort, n, of(sort.Args[n]))
	case sort.Kind == logic.ProductSort:
		var fields []*logic.Term
		for _, a := range sort.Args {
			fields = append(fields, of(a))
		}
		return b.Make(fields...)
	}
	return g.term(sort, 0)
}

// Facts are added until Z3 finds them contradictory. There must be a certificate then, and none before.
func TestCertificatesAgreeWithZ3(t *testing.T) {
	t.Parallel()
	z3 := fixture.Z3(t)
	var theorems []theorem
	for seed := range uint64(*problems) {
		g := newGenerator(seed)
		q := &logic.Query{Builder: g.Builder}
		var facts []*logic.Term
		for refuted := false; !refuted; {
			goal := g.term(g.Bool, 3)
			if g.IntN(2) == 0 {
				goal = g.Not(goal)
			}
			proves := func(effort prover.Effort) bool {
				outcomes, err := z3.Prove(t.Context(), q, append(q.Steps, logic.Step{Goal: goal}), effort)
				if err != nil {
					t.Fatal(err)
				}
				return outcomes[0].Proved
			}
			th, found := certified(given(g.Builder, goal, facts...), smt.DefaultBudget)
			if found != proves(prover.Glance) && (!found || !proves(prover.Full)) {
				t.Fatalf("seed %d: that a certificate is found is %t, for%s", seed, found, plain(facts, goal).statement)
			} else if refuted = found && len(facts) > 2; refuted {
				theorems = append(theorems, th)
			} else if !found {
				facts, q.Steps = append(facts, g.Not(goal)), append(q.Steps, logic.Step{Fact: g.Not(goal)})
			}
		}
	}
	for seed, err := range judged(t, theorems) {
		if err != nil {
			t.Errorf("seed %d: %.600v", seed, err)
		}
	}
}

// By cases, the certificate would be too long.
func TestARunOfBranchesNeedsNoCases(t *testing.T) {
	t.Parallel()
	b := logic.NewBuilder()
	sum := b.Small(0)
	for i := range 60 {
		sum = b.Add(sum, b.Ite(b.Fresh("c", b.Bool), b.Small(i%2*5-1), b.Small(i%3)))
	}
	th, found := certified(given(b, b.InRange(b.Small(-30), sum, b.Small(151))), plenty)
	if !found {
		t.Fatal("no certificate")
	} else if err := judged(t, []theorem{th})[0]; err != nil {
		t.Fatalf("%.600v", err)
	}
}
