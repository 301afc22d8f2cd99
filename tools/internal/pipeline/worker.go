package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A worker is one process of one back end.
type worker struct {
	prover  *prove.Prover
	explain bool
}

// StartProver starts the processes of one back end. The caller must Close them.
func StartProver(b Backend, c config.Config) *prove.Prover {
	opts := prove.Options{Z3: b.Z3, Budget: uint64(c.Budget), Seed: int(c.Seed)}
	if b.Name == "cvc5" {
		opts.Backend = smt.Start(smt.CVC5(), b.Path, cmp.Or(opts.Budget, smt.DefaultBudget), opts.Seed)
	}
	return prove.New(opts)
}

func startWorker(b Backend, options *Options) *worker {
	return &worker{StartProver(b, options.Config), options.Explain}
}

func (w *worker) close()                                      { w.prover.Close() }
func (w *worker) version(ctx context.Context) (string, error) { return w.prover.Version(ctx) }

func (w *worker) prove(ctx context.Context, prog *ir.Program, f *ir.Func) (*pb.Proof, error) {
	r, err := w.prover.Prove(ctx, prove.Request{Program: prog, Func: f, Explain: w.explain})
	if err != nil {
		return nil, err
	}
	proof := &pb.Proof{Id: f.ID, Discharged: r.Proved(), Open: obligations(r.Open), Steps: int64(r.Steps), Budget: int64(r.Budget)}
	for _, c := range r.Candidates {
		proof.Candidates = append(proof.Candidates, c.Call)
	}
	if w.explain {
		proof.Proposition = cmp.Or(r.Proposition(), "True  # each obligation holds by simplification alone")
		for _, line := range r.Inferred() {
			proof.Inferred = append(proof.Inferred, &pb.Proof_Inferred{Loop: storedSite(line.Loop), Clause: line.Clause})
		}
	}
	return proof, nil
}

func obligations(open []prove.Open) (out []*pb.Obligation) {
	for _, o := range open {
		ob := &pb.Obligation{Code: o.Code, Message: o.Message, Hint: o.Hint, Notes: obligations(o.Notes)}
		if o.At.Func != nil {
			ob.Sites = []*pb.Site{storedSite(o.At)}
		}
		out = append(out, ob)
	}
	return out
}

func storedSite(s vc.Site) *pb.Site {
	return &pb.Site{Function: s.Func.ID, Node: int32(slices.Index(s.Func.Nodes(), s.Node))}
}
