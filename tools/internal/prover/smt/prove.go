package smt

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// Prove tries each way of asking in turn, on the goals that are still open.
func (s *Solver) Prove(ctx context.Context, q *logic.Query, steps []logic.Step, effort prover.Effort) (map[int]prover.Outcome, error) {
	outcomes := map[int]prover.Outcome{}
	for _, a := range attempts(effort) {
		if steps = logic.Select(steps, func(id int) bool { return !outcomes[id].Proved }); len(steps) == 0 {
			break
		}
		facts := q.Background(steps, a.Extras)
		if a.Native && !slices.ContainsFunc(facts, func(f logic.Fact) bool { return strings.HasPrefix(f.Name, "native_") }) {
			if a.Native = false; !a.models {
				continue
			}
		}
		limit := max(s.budget/a.share, 1)
		p := newPrinter(q.Builder, s.dialect.check(limit))
		script := p.script(facts, steps)
		reply, err := s.Ask(ctx, s.dialect.options(a, limit, s.seed)+s.dialect.begin+script)
		if err != nil {
			return nil, err
		}
		answers, err := readAnswers(reply, len(p.goals), limit)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.dialect.Name, err)
		}
		for i, id := range p.goals {
			answers[i].Spent = answers[i].Spent || outcomes[id].Spent && !answers[i].Proved
			answers[i].Spent = answers[i].Spent && (!a.models || outcomes[id].Spent) // a search of models seldom ends
			outcomes[id] = answers[i]
		}
	}
	return outcomes, nil
}

// readAnswers reads the reply to n checks. Anything unexpected is an error: a
// solver that rejected a line may have answered another question.
func readAnswers(reply string, n int, limit uint64) ([]prover.Outcome, error) {
	var answers []prover.Outcome
	var before uint64
	for line := range strings.Lines(reply) {
		switch line = strings.TrimSpace(line); {
		case line == "unsat", line == "sat", line == "unknown":
			answers = append(answers, prover.Outcome{Proved: line == "unsat"})
		case strings.HasPrefix(line, "(:rlimit "):
			count, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(line, "(:rlimit "), ")"), 10, 64)
			if err != nil {
				return nil, fmt.Errorf("unexpected reply %.200q", line)
			}
			if len(answers) > 0 {
				last := &answers[len(answers)-1]
				last.Steps = count - min(before, count)
				last.Spent = !last.Proved && last.Steps >= limit
			}
			before = count
		default:
			return nil, fmt.Errorf("unexpected reply %.200q", line)
		}
	}
	if len(answers) != n {
		return nil, fmt.Errorf("%d answers to %d questions", len(answers), n)
	}
	return answers, nil
}
