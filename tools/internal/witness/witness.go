// Package witness finds inputs: one inside a function's domain, or some that
// break its contract in the model. Only package replay can turn those into a
// verdict.
//
// A search has three stages. Sampling draws typed values that grow from the
// trivial to the extreme, mixed with the program's own literals. Concolic search
// then reruns some of them with symbolic elements, and asks a solver for inputs
// that take the other side of a branch. What fails is shrunk. Every stage is
// seeded and every budget counts steps, so the answer is the same in each run.
package witness

import (
	"context"
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Solver runs an SMT-LIB script in a fresh state and returns what it printed.
// A search with a nil Solver, or one that fails, only samples.
type Solver interface {
	Ask(ctx context.Context, script string) (string, error)
}

// Candidate is an input that fails in the model.
type Candidate struct {
	Input eval.Input
	Order uint64 // the eval.Options.Order under which it fails
	Call  string // see [Call]
}

// Example returns an input that meets every requires of f, if it finds one.
func Example(ctx context.Context, prog *ir.Program, f *ir.Func, solver Solver) (eval.Input, bool) {
	judge := func(in eval.Input, opts eval.Options) Finding {
		j := eval.Admits(f, in, opts)
		if j.Admitted {
			return Finding{Fault: "admitted", Steps: j.Outcome.Steps}
		}
		return Observe(j)
	}
	// The usual case needs neither the literals nor a random source.
	if in, ok := simplestInput(f); !ok {
		return in, false
	} else if judge(in, eval.Options{Python: prog.Python, Steps: sampleSteps}).Fault != "" {
		return in, true
	}
	s := newSearch(ctx, Problem{Python: prog.Python, Func: f, Judge: judge}, solver)
	s.wanted = 1
	if s.run(Thorough); len(s.found) == 0 {
		return eval.Input{}, false
	}
	return s.found[0].input, true
}

// Search returns calls that break the contract of f in the model, the best first.
func Search(ctx context.Context, prog *ir.Program, f *ir.Func, solver Solver, effort Effort) []Candidate {
	judge := func(in eval.Input, opts eval.Options) Finding {
		j := eval.Check(f, in, opts)
		finding := Observe(j)
		if j.Broken() {
			finding.Fault = strconv.Itoa(int(j.Status)) + ":" + strconv.Itoa(slices.Index(f.Ensures, j.Clause))
		}
		return finding
	}
	return Find(ctx, Problem{Python: prog.Python, Func: f, Judge: judge}, solver, effort)
}

// Falsify returns a call inside the domain of f during which clause fails.
// The clause is an invariant of a loop that f reaches, or a requires of a callee.
func Falsify(ctx context.Context, prog *ir.Program, f *ir.Func, clause *ir.Clause, solver Solver, effort Effort) (Candidate, bool) {
	judge := func(in eval.Input, opts eval.Options) Finding {
		fault := ""
		check := func(frame *eval.Frame, clauses []*ir.Clause) {
			if slices.Contains(clauses, clause) && frame.Fails(clause.Expr) {
				fault = "clause"
			}
			if fault != "" || frame.Steps() > 4*opts.Steps {
				frame.Stop()
			}
		}
		opts.AtLoop = func(frame *eval.Frame, loop *ir.Node) { check(frame, loop.Loop.Invariants) }
		opts.AtCall = func(callee *eval.Frame) { check(callee, callee.Func.Requires) }
		finding := Observe(eval.Check(f, in, opts))
		finding.Fault = fault
		return finding
	}
	found := Find(ctx, Problem{Python: prog.Python, Func: f, Judge: judge}, solver, effort)
	if len(found) == 0 {
		return Candidate{}, false
	}
	return found[0], true
}

// Observe returns the Finding, with no Fault, of a judged call.
func Observe(j eval.Judgement) Finding {
	return Finding{Admitted: j.Admitted, Steps: j.Outcome.Steps, Spent: j.Outcome.Spent, Varied: j.Outcome.Varied}
}
