package compat

import (
	"cmp"
	"context"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	"github.com/veripy/rules_veripy/tools/internal/witness"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Z3 finds the proof of a pair, as a list of goals: products, and the recursive
// functions that they need to be total. Another back end is then given just those
// goals, and only its answer counts. So Lean is not run on products that lead
// nowhere, and the theorems that it leaves open are those of one whole proof.

// A prover is one worker's processes for one back end. They start when they are first needed.
type prover struct {
	options          *pipeline.Options
	backend          pipeline.Backend
	searcher, second *pipeline.Worker
}

// isZ3 reports whether the prover that searches also decides.
func (p *prover) isZ3() bool { return p.backend.Name == "z3" }

func (p *prover) z3() *pipeline.Worker {
	if p.searcher == nil {
		p.searcher = pipeline.StartWorker(pipeline.Backend{Name: "z3", Path: p.backend.Z3, Z3: p.backend.Z3}, p.options.Config)
	}
	return p.searcher
}

// decider returns the back end whose answer counts.
func (p *prover) decider() *pipeline.Worker {
	if p.isZ3() {
		return p.z3()
	} else if p.second == nil {
		p.second = pipeline.StartWorker(p.backend, p.options.Config)
	}
	return p.second
}

func (p *prover) close() {
	for _, w := range []*pipeline.Worker{p.searcher, p.second} {
		if w != nil {
			w.Close()
		}
	}
}

// Solver returns the solver that searches for inputs.
func (p *prover) Solver() witness.Solver { return p.z3().Solver }

// A goal is one part of the proof of a pair.
type goal struct {
	prove.Request
	byZ3 bool // it is known to hold
}

func allByZ3(goals []goal) bool {
	return !slices.ContainsFunc(goals, func(g goal) bool { return !g.byZ3 })
}

// attempt gives Z3 a function to prove, and keeps what is left open if nothing is
// yet. It reports whether the function has become a goal: if Z3 proved it, or if
// this is the last resort and another back end is still to try.
func (p *pair) attempt(ctx context.Context, prog *ir.Program, f *ir.Func, hints *product.Product, hurry bool) (bool, error) {
	if err := f.Check(); err != nil {
		return false, &pipeline.InternalError{What: err.Error()}
	}
	request := prove.Request{Program: prog, Func: f, NoSearch: true, Hurry: hurry, Terminates: hints.Lockstep, Guesses: map[*ir.Loop][]*ir.Clause{}}
	for loop, candidates := range hints.Candidates {
		for _, c := range candidates {
			request.Guesses[loop] = append(request.Guesses[loop], &ir.Clause{Expr: c})
		}
	}
	result, err := p.prover.z3().Prove(ctx, request)
	if err != nil {
		return false, err
	}
	if len(p.Proofs) == 0 {
		decider, err := p.prover.decider().Identify(ctx)
		if err != nil {
			return false, err
		}
		p.Proofs = []*pb.Attempt{{Backend: decider.Backend, Version: decider.Version, Budget: int64(result.Budget)}}
	}
	open := describeOpen(nil, result.Open, f)
	if !hints.Rough {
		p.keepOpen(open)
	}
	p.strayed = slices.ContainsFunc(open, func(d *pb.Diagnostic) bool { return d.Code == product.CodeSteps })
	p.endless = !hints.Rough && len(hints.Lockstep) == 0 && len(open) > 0 && f == hints.Func &&
		!slices.ContainsFunc(open, func(d *pb.Diagnostic) bool { return d.Code != vc.Termination })
	if !result.Proved() && (hurry || p.prover.isZ3()) {
		return false, nil
	}
	if p.goals = append(p.goals, goal{request, result.Proved()}); p.prover.isZ3() {
		p.Proofs[0].Steps = max(p.Proofs[0].Steps, int64(result.Steps))
	}
	return true, nil
}

// keepOpen keeps what an attempt left open, unless an earlier one left something more telling.
func (p *pair) keepOpen(open []*pb.Diagnostic) {
	if p.open == nil || p.open[0].Code == product.CodeOutOfStep && len(open) > 0 {
		p.open = open
	}
}

// tentatively runs one way to a proof, and forgets its goals unless it succeeds.
func (p *pair) tentatively(way func() (bool, error)) (bool, error) {
	known := len(p.goals)
	found, err := way()
	if !found {
		p.goals = p.goals[:known]
	}
	return found, err
}

// secondOpinion gives every goal to the deciding back end, and reports whether it proves them all.
func (p *pair) secondOpinion(ctx context.Context) (bool, error) {
	var left *pb.LeanGoals
	p.open = nil
	for _, g := range p.goals {
		g.Hurry = false
		result, lean, err := p.prover.decider().Attempt(ctx, g.Request, p.sidecar.Data)
		if err != nil {
			return false, err
		}
		p.Proofs[0].Steps = max(p.Proofs[0].Steps, int64(result.Steps))
		if p.open = describeOpen(p.open, result.Open, g.Func); left.GetRefusal() == "" {
			left = cmp.Or(lean, left)
		}
		p.Theorems = report.AddTheorems(p.Theorems, pipeline.LeanTheorems(lean, p.sidecar.Path)...)
	}
	if allByZ3(p.goals) {
		for _, d := range p.open {
			d.Hint = "z3 proves this, but " + p.prover.backend.Name + " does not"
		}
	}
	p.open = p.prover.options.WithLeanAdvice(p.open, left, p.sidecar.Path)
	return len(p.open) == 0, nil
}

// describeOpen appends to out what is open of goal.
func describeOpen(out []*pb.Diagnostic, open []prove.Open, goal *ir.Func) []*pb.Diagnostic {
	for _, o := range open {
		pos, message := goal.Pos, o.Message
		if n := o.At.Node; n != nil && o.At.Func.Origin != ir.Prelude {
			if pos = cmp.Or(n.Pos, pos); n.Op == ir.Stuck {
				message, _ = n.Value.(string)
			}
		}
		d := report.Errorf(pos, o.Code, "%s", message)
		if o.Code == product.CodeResult || o.Code == product.CodeOutOfStep {
			d.Hint = "no difference was found either; split the change into smaller steps, or supply a lemma with --relation"
		}
		if !slices.ContainsFunc(out, func(e *pb.Diagnostic) bool { return e.Message == d.Message }) {
			out = append(out, d)
		}
	}
	return out
}
