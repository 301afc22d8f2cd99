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
	"github.com/veripy/rules_veripy/tools/internal/witness"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A prover is one worker's back ends, which start when they are first needed.
type prover struct {
	options *pipeline.Options
	started []*prove.Prover
}

func (p *prover) all() []*prove.Prover {
	for _, b := range p.options.Backends[len(p.started):] {
		p.started = append(p.started, pipeline.StartProver(b, p.options.Config))
	}
	return p.started
}

func (p *prover) close() {
	for _, started := range p.started {
		started.Close()
	}
}

// Solver returns the solver that searches for inputs.
func (p *prover) Solver() witness.Solver { return p.all()[0].Solver }

// prove returns the obligations of goal that some back end leaves open, and records the attempts in f.
func (p *prover) prove(ctx context.Context, prog *ir.Program, goal *ir.Func, hints *product.Product, hurry bool, f *pb.Function) ([]*pb.Diagnostic, error) {
	if err := goal.Check(); err != nil {
		return nil, &pipeline.InternalError{What: err.Error()}
	}
	request := prove.Request{Program: prog, Func: goal, NoSearch: true, Hurry: hurry, Terminates: hints.Lockstep, Guesses: map[*ir.Loop][]*ir.Clause{}}
	for loop, candidates := range hints.Candidates {
		for _, c := range candidates {
			request.Guesses[loop] = append(request.Guesses[loop], &ir.Clause{Expr: c})
		}
	}
	for i, backend := range p.all() {
		result, err := backend.Prove(ctx, request)
		if err != nil {
			return nil, err
		}
		if i == len(f.Proofs) {
			version, err := backend.Version(ctx)
			if err != nil {
				return nil, err
			}
			f.Proofs = append(f.Proofs, &pb.Attempt{Backend: p.options.Backends[i].Name, Version: version, Budget: int64(result.Budget)})
		}
		if !result.Proved() {
			return describeOpen(result.Open, goal), nil
		}
		f.Proofs[i].Steps = max(f.Proofs[i].Steps, int64(result.Steps))
	}
	return nil, nil
}

func describeOpen(open []prove.Open, goal *ir.Func) (out []*pb.Diagnostic) {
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
