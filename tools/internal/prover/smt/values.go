package smt

import (
	"context"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// Values returns what the closed integer and Boolean terms are in a case that
// the solver could not rule out for one goal, or nil if it offers none. The
// values are spelled as in Python.
func (s *Solver) Values(ctx context.Context, q *logic.Query, goal int, terms []*logic.Term) ([]string, error) {
	var steps []logic.Step
	logic.Goals(q.Steps, func(step logic.Step, facts []*logic.Term) {
		if step.ID == goal {
			for _, f := range append(facts, q.Not(step.Goal)) {
				steps = append(steps, logic.Step{Fact: f})
			}
		}
	})
	a, p := attempts(prover.Short)[0], newPrinter(q.Builder, "")
	p.script(q.Background(steps, a.Extras), steps)
	var ask strings.Builder
	for _, t := range terms {
		name := p.name("v")
		p.command("declare-fun", name, "()", p.sort(t.Sort))
		p.command("assert", list("=", name, p.term(t)))
		ask.WriteString(list("get-value", list(name)) + "\n")
	}
	reply, err := s.Ask(ctx, s.dialect.options(a, s.budget/a.share, s.seed)+p.out.String()+"(push 1)\n"+s.dialect.check(s.budget/a.share)+ask.String())
	lines := strings.Split(strings.TrimSpace(reply), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "(:") })
	if err != nil || len(lines) != len(terms)+1 || strings.Contains(reply, "(error") {
		return nil, err
	}
	python := strings.NewReplacer("(", "", ")", "", " ", "", "true", "True", "false", "False")
	for i, line := range lines {
		_, value, _ := strings.Cut(line, " ")
		lines[i] = python.Replace(value)
	}
	return lines[1:], nil
}
