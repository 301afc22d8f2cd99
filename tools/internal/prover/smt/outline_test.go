package smt

import (
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// An outline's facts become a theorem's hypotheses, so a solver must not be able to choose others.
func TestAnOutlineHoldsOnlyTheGoalsOwnFacts(t *testing.T) {
	b := logic.NewBuilder()
	before, closed, inside, later, goal := b.Fresh("p", b.Bool), b.Fresh("q", b.Bool), b.Fresh("r", b.Bool), b.Fresh("s", b.Bool), b.Fresh("g", b.Bool)
	o := newOutliner(b, "")
	o.script(nil, []logic.Step{
		{Fact: before},
		{Scope: []logic.Step{{Fact: closed}, {Goal: goal, ID: 0}}},
		{Scope: []logic.Step{{Fact: inside}, {Goal: goal, ID: 1}, {Fact: later}}},
		{Fact: goal},
	})
	lie := &refutation{core: []string{"a0", "a1", "a2", "a3", "a4", "a5", "a-1"}, proof: &form{}}
	outlines := o.read([]*refutation{lie, lie})
	for id, own := range []*logic.Term{closed, inside} {
		if uses := outlines[id].Uses; len(uses) != 2 || uses[0].Formula != before || uses[1].Formula != own {
			t.Errorf("goal %d uses %v", id, uses)
		}
	}
}
