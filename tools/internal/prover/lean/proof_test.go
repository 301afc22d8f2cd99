package lean

import (
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

func TestAnOutlineIsNotTrusted(t *testing.T) {
	t.Parallel()
	b := logic.NewBuilder()
	x, one, two := b.Bound(0, b.Int), b.Small(1), b.Small(2)
	p := func(x *logic.Term) *logic.Term { return b.Apply("p", b.Bool, x) }
	all := b.Forall([]*logic.Term{x}, p(x))
	at := func(rule smt.Rule, x *logic.Term) smt.Use {
		return smt.Use{Rule: rule, Formula: all, Values: []*logic.Term{x}}
	}
	cases := []struct {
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
	}
	var s source
	var audits []audit
	for i, c := range cases {
		proof, name := outlined(&smt.Outline{Goal: c.goal, Case: smt.Case{Uses: c.uses}}), "case_"+string(rune('a'+i))
		audits = append(audits, s.audit(name, "theorem "+name+proof.statement+" :="+proof.proof+"\n"))
	}
	said, err := run(t.Context(), fixture.Program(t, "lean"), &s, 20_000)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if err := said.accepted(audits[i]); (err == nil) != c.proved {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
