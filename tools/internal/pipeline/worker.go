package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/prover/lean"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A worker is one process of one back end.
type worker struct {
	prover  *prove.Prover
	lean    *lean.Backend // if that is the back end
	explain bool
}

// StartProver starts the processes of one back end. The caller must Close them.
func StartProver(b Backend, c config.Config) *prove.Prover {
	return startWorker(b, &Options{Config: c}).prover
}

func startWorker(b Backend, options *Options) *worker {
	w := &worker{explain: options.Explain}
	opts := prove.Options{Z3: b.Z3, Budget: cmp.Or(uint64(options.Config.Budget), smt.DefaultBudget), Seed: int(options.Config.Seed)}
	switch b.Name {
	case "cvc5":
		opts.Backend = smt.Start(smt.CVC5(), b.Path, opts.Budget, opts.Seed)
	case "lean":
		w.lean = lean.Start(b.Path, b.Z3, opts.Budget, opts.Seed)
		opts.Backend = w.lean
	}
	w.prover = prove.New(opts)
	return w
}

func (w *worker) close()                                      { w.prover.Close() }
func (w *worker) version(ctx context.Context) (string, error) { return w.prover.Version(ctx) }

func (w *worker) prove(ctx context.Context, prog *ir.Program, f *ir.Func, leanProofs []byte) (*pb.Proof, error) {
	if w.lean != nil {
		w.lean.Begin(string(leanProofs))
	}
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
	if w.lean != nil {
		w.addLean(proof, f, r)
	}
	return proof, nil
}

// addLean says why a sidecar was refused, and explains open goals as theorems for one.
func (w *worker) addLean(proof *pb.Proof, f *ir.Func, r *prove.Result) {
	open := w.lean.Open()
	if len(open) == 0 {
		return
	}
	sidecar := f.Module[strings.LastIndex(f.Module, ".")+1:] + closure.LeanSuffix
	if refusal := w.lean.Refusal(); refusal != nil {
		proof.Open = append(proof.Open, &pb.Obligation{Code: "lean-sidecar-refused", Message: report.Valid(sidecar + " was refused: " + refusal.String())})
	}
	proof.Open[0].Notes = append(proof.Open[0].Notes, &pb.Obligation{
		Code: "lean-open", Message: "`veripy explain --backend lean` prints what is open as theorems to prove in " + sidecar,
	})
	if !w.explain {
		return
	}
	proof.Proposition = ""
	for _, id := range slices.Sorted(maps.Keys(open)) {
		if !strings.Contains(proof.Proposition, open[id]) {
			proof.Proposition += fmt.Sprintf("-- %s: %s\n%s", f.Name, r.Conditions.Obligations[id].Code, open[id])
		}
	}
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
