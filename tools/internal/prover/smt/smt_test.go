package smt

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// query has a true goal 0 that needs the theory's facts, and a false goal 1.
func query() *logic.Query {
	b := logic.NewBuilder()
	s, x := b.Apply("s", b.SortOf(logic.SeqSort, b.Int)), b.Apply("x", b.Int)
	front := b.Slice(b.Push(s, x), b.Small(0), b.Len(s))
	return &logic.Query{Builder: b, Steps: []logic.Step{{Goal: b.Eq(front, s), ID: 0}, {Goal: b.Contains(front, x), ID: 1}}}
}

func TestSolversProveOnlyWhatIsTrue(t *testing.T) {
	for _, dialect := range []*Dialect{Z3(), CVC5()} {
		s := Start(dialect, dialect.Name, DefaultBudget/10, 0)
		defer s.Close()
		for _, effort := range []prover.Effort{prover.Glance, prover.Short, prover.Full} {
			q := query()
			got, err := s.Prove(t.Context(), q, q.Steps, effort)
			if err != nil || got[1].Proved || effort != prover.Glance && !got[0].Proved {
				t.Errorf("%s at effort %d: %v, %v", dialect.Name, effort, got, err)
			}
		}
	}
}

func TestSpentBudgetIsAnOutcome(t *testing.T) {
	s := Start(Z3(), "z3", 15, 0)
	defer s.Close()
	q := query()
	if got, err := s.Prove(t.Context(), q, q.Steps, prover.Short); err != nil || got[0].Proved || !got[0].Spent || got[1].Proved {
		t.Errorf("%v, %v", got, err)
	}
}

func TestBrokenSolversAreErrors(t *testing.T) {
	for script, want := range map[string]string{
		"kill -9 $$":       "stopped before it answered",
		"echo unsat":       "stopped before it answered",
		"echo unsat; DONE": "1 answers to 2 questions",
		`echo '(error "no")'; echo unsat; echo unsat; DONE`: "unexpected reply",
	} {
		path := filepath.Join(t.TempDir(), "solver")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+strings.ReplaceAll(script, "DONE", "echo "+endMark+"; exec cat >/dev/null")), 0o700); err != nil {
			t.Fatal(err)
		}
		s, q := Start(Z3(), path, DefaultBudget, 0), query()
		if _, err := s.Prove(t.Context(), q, q.Steps, prover.Short); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", script, err, want)
		}
		s.Close()
	}
}

func TestCancellingEndsTheProcess(t *testing.T) {
	s := Start(Z3(), "z3", DefaultBudget, 0)
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	// The parenthesis is never closed, so no answer comes.
	if _, err := s.Ask(ctx, "(assert (and"); err == nil || s.cmd.ProcessState == nil {
		t.Errorf("error %v, process %v", err, s.cmd.ProcessState)
	}
}

func FuzzReadAnswers(f *testing.F) {
	f.Add("(:rlimit 1)\nunsat\n(:rlimit 90)\nunknown\n(:rlimit 300)\n", 2)
	f.Add("(error \"unsat\")\nunsat\n", 1)
	f.Fuzz(func(t *testing.T, reply string, n int) {
		answers, err := readAnswers(reply, n, 100)
		proved := 0
		for _, a := range answers {
			if a.Proved {
				proved++
			}
		}
		if err == nil && (len(answers) != n || proved != strings.Count(reply, "unsat") || strings.Contains(reply, "error")) {
			t.Errorf("%q gave %v", reply, answers)
		}
	})
}
