// Package prove decides one function's own obligations. It spends effort in
// the order that makes the usual cases quick: a glance at the goals, a quick
// look for a failing input, inference, a thorough look, then the whole budget.
//
// Z3 always does the searching. Another back end is then given the final
// conditions, and only its answer counts.
package prove

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/infer"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Options configure a Prover.
type Options struct {
	Z3     string // the path of the executable
	Budget uint64 // solver steps for one obligation; 0 is smt.DefaultBudget
	Seed   int
	// Backend, if set, decides in place of Z3. The Prover closes it.
	Backend prover.Backend
}

// Prover owns the processes of one worker. It is not safe for concurrent use.
type Prover struct {
	Solver  *smt.Solver
	backend prover.Backend
	budget  uint64
}

// New starts a Prover. A failure to start is returned by its first use.
func New(opts Options) *Prover {
	budget := cmp.Or(opts.Budget, smt.DefaultBudget)
	return &Prover{Solver: smt.Start(smt.Z3(), opts.Z3, budget, opts.Seed), backend: opts.Backend, budget: budget}
}

// Close ends the processes.
func (p *Prover) Close() {
	if p.Solver.Close(); p.backend != nil {
		p.backend.Close()
	}
}

// Version names the deciding back end and its version.
func (p *Prover) Version(ctx context.Context) (string, error) {
	if p.backend != nil {
		return p.backend.Version(ctx)
	}
	return p.Solver.Version(ctx)
}

// Request is a function to prove.
type Request struct {
	Program *ir.Program
	Func    *ir.Func
	// Guesses are candidate invariants to try beside inference's own.
	Guesses map[*ir.Loop][]*ir.Clause
	// Terminates holds loops whose termination is not asked for.
	Terminates map[*ir.Loop]bool
	// NoSearch skips the search for failing inputs and for one inside the domain.
	NoSearch bool
	// Hurry skips the whole budget, and the reasons why obligations are open.
	Hurry bool
	// Explain keeps only the inferred invariants that the proof needs.
	Explain bool
}

// Result is what became of a function's own obligations.
type Result struct {
	Open          []Open // none if it is proved
	Candidates    []witness.Candidate
	Steps, Budget uint64 // the most that one obligation took, and was allowed
	Hints         vc.Hints
	Conditions    *vc.Conditions
}

// Proved reports whether every obligation was discharged.
func (r *Result) Proved() bool { return len(r.Open) == 0 }

// Function proves f with no more than its contract.
func (p *Prover) Function(ctx context.Context, prog *ir.Program, f *ir.Func) (*Result, error) {
	return p.Prove(ctx, Request{Program: prog, Func: f})
}

// attempt is one Request in progress.
type attempt struct {
	*Prover
	Request
	Result
	ctx      context.Context
	outcomes map[int]prover.Outcome // of Conditions
}

// Prove decides a Request. An error means that a tool failed.
func (p *Prover) Prove(ctx context.Context, req Request) (*Result, error) {
	a := &attempt{Prover: p, Request: req, ctx: ctx, Result: Result{Budget: p.budget}}
	if err := a.search(); err != nil {
		return nil, err
	}
	if err := a.confirm(); err != nil {
		return nil, err
	}
	for _, o := range a.outcomes {
		if o.Proved {
			a.Steps = max(a.Steps, o.Steps)
		}
	}
	if err := a.diagnose(); err != nil {
		return nil, err
	}
	return &a.Result, ctx.Err()
}

func (a *attempt) search() error {
	guesser := infer.New(a.Program, a.Func, a.Solver, a.budget, a.Guesses, a.Terminates)
	a.Hints = guesser.First()
	a.Conditions, a.outcomes = vc.Generate(a.Program, a.Func, a.Hints), map[int]prover.Outcome{}
	if a.Conditions.Err != nil {
		return a.Conditions.Err
	}
	if err := a.try(a.Solver, prover.Glance); err != nil || a.done() || a.refute(witness.Quick) {
		return err
	}
	if !slices.ContainsFunc(a.Conditions.Loops, func(s vc.Site) bool { return len(s.Node.Loop.Invariants) == 0 }) {
		if err := a.try(a.Solver, prover.Short); err != nil || a.done() {
			return err
		}
	}
	for {
		found, err := guesser.Next(a.ctx, a.Conditions, a.outcomes)
		if err != nil {
			return err
		} else if found == nil {
			break
		}
		a.Hints, a.Conditions, a.outcomes = found.Hints, found.Conditions, found.Outcomes
		if err := a.try(a.Solver, prover.Short); err != nil || a.done() {
			return err
		}
	}
	if a.refute(witness.Thorough) || a.Hurry {
		return nil
	}
	return a.insist(a.Solver)
}

// insist gives each open goal the whole budget, until one settles the verdict by failing.
func (a *attempt) insist(backend prover.Backend) error {
	for id := range a.Conditions.Obligations {
		if !a.open(id) {
			continue
		}
		q := a.Conditions.Query
		outcomes, err := backend.Prove(a.ctx, q, logic.Select(q.Steps, func(goal int) bool { return goal == id }), prover.Full)
		if maps.Copy(a.outcomes, outcomes); err != nil || a.open(id) {
			return err
		}
	}
	return nil
}

// confirm hands the conditions to the deciding back end, if that is not Z3.
func (a *attempt) confirm() error {
	if a.done() && (a.Explain || a.backend != nil) {
		found, err := infer.Minimize(a.ctx, a.Program, a.Func, a.Solver, &infer.Found{Hints: a.Hints, Conditions: a.Conditions, Outcomes: a.outcomes})
		if err != nil {
			return err
		}
		a.Hints, a.Conditions, a.outcomes = found.Hints, found.Conditions, found.Outcomes
	}
	if a.backend == nil || len(a.Candidates) > 0 {
		return nil
	}
	a.outcomes = map[int]prover.Outcome{}
	if err := a.try(a.backend, prover.Short); err != nil || a.Hurry {
		return err
	}
	return a.try(a.backend, prover.Full)
}

func (a *attempt) open(id int) bool { return !a.outcomes[id].Proved }

func (a *attempt) done() bool {
	for id := range a.Conditions.Obligations {
		if a.open(id) {
			return false
		}
	}
	return true
}

func (a *attempt) try(backend prover.Backend, effort prover.Effort) error {
	q := a.Conditions.Query
	steps := logic.Select(q.Steps, a.open)
	if len(steps) == 0 {
		return nil
	}
	outcomes, err := backend.Prove(a.ctx, q, steps, effort)
	maps.Copy(a.outcomes, outcomes)
	return err
}

// refute reports whether it finds calls that break the contract in the model.
func (a *attempt) refute(effort witness.Effort) bool {
	if !a.NoSearch {
		a.Candidates = witness.Search(a.ctx, a.Program, a.Func, a.Solver, effort)
	}
	return len(a.Candidates) > 0
}
