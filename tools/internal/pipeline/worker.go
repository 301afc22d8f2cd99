package pipeline

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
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

// Worker is one process of one back end. It is not safe for concurrent use.
type Worker struct {
	*prove.Prover
	backend string
	lean    *lean.Backend // if that is the back end
}

// StartProver starts the processes of one back end. The caller must Close them.
func StartProver(b Backend, c config.Config) *prove.Prover { return StartWorker(b, c).Prover }

// StartWorker is StartProver for proofs that may use a Lean sidecar.
func StartWorker(b Backend, c config.Config) *Worker {
	w := &Worker{backend: b.Name}
	opts := prove.Options{Z3: b.Z3, Budget: cmp.Or(uint64(c.Budget), smt.DefaultBudget), Seed: int(c.Seed)}
	switch b.Name {
	case "cvc5":
		opts.Backend = smt.Start(smt.CVC5(), b.Path, opts.Budget, opts.Seed)
	case "lean":
		w.lean = lean.Start(b.Path, b.Z3, opts.Budget, opts.Seed)
		opts.Backend = w.lean
	}
	w.Prover = prove.New(opts)
	return w
}

// Identify returns the name and version of the back end.
func (w *Worker) Identify(ctx context.Context) (*pb.Prover, error) {
	version, err := w.Version(ctx)
	return &pb.Prover{Backend: w.backend, Version: strings.TrimPrefix(version, w.backend+" ")}, err
}

// Attempt decides a request. Lean may use the proofs in sidecar, and also returns what it leaves open.
func (w *Worker) Attempt(ctx context.Context, request prove.Request, sidecar []byte) (*prove.Result, *pb.LeanGoals, error) {
	if w.lean != nil {
		w.lean.Begin(string(sidecar))
	}
	r, err := w.Prove(ctx, request)
	if err != nil || w.lean == nil {
		return r, nil, err
	}
	open := w.lean.Open()
	if len(open) == 0 {
		return r, nil, nil
	}
	goals := &pb.LeanGoals{}
	for _, id := range slices.Sorted(maps.Keys(open)) {
		goals.Theorems = report.AddTheorems(goals.Theorems, &pb.Theorem{Text: open[id], About: request.Func.Name + ": " + r.Conditions.Obligations[id].Code})
	}
	if refusal := w.lean.Refusal(); refusal != nil {
		goals.Refusal, goals.Line, goals.Column = report.Valid(refusal.Reason), int32(refusal.Line), int32(refusal.Column)
	}
	return r, goals, nil
}

func (w *Worker) prove(ctx context.Context, request prove.Request, sidecar []byte) (*pb.Proof, error) {
	r, goals, err := w.Attempt(ctx, request, sidecar)
	if err != nil {
		return nil, err
	}
	proof := &pb.Proof{Id: request.Func.ID, Discharged: r.Proved(), Open: obligations(r.Open), Steps: int64(r.Steps), Budget: int64(r.Budget), Lean: goals}
	for _, c := range r.Candidates {
		proof.Candidates = append(proof.Candidates, c.Call)
	}
	if request.Explain {
		proof.Proposition = cmp.Or(report.Theorems(goals.GetTheorems()), r.Proposition(), "True  # each obligation holds by simplification alone")
		for _, line := range r.Inferred() {
			proof.Inferred = append(proof.Inferred, &pb.Proof_Inferred{Loop: storedSite(line.Loop), Clause: line.Clause})
		}
	}
	return proof, nil
}

// LeanSidecar returns the m.proofs.lean of m. If there is none, it is an empty file where one would be found.
func LeanSidecar(m *closure.Module) *closure.File {
	if m.Lean != nil {
		return m.Lean
	}
	files := m.Files()
	return closure.NewFile(LeanPath(files[len(files)-1].Path), nil)
}

// LeanPath returns the path of the Lean sidecar beside a source file or another sidecar.
func LeanPath(path string) string {
	return strings.TrimSuffix(path, Suffix(Role(path))) + closure.LeanSuffix
}

// LeanTheorems returns the theorems of goals, as ones for the sidecar at path.
func LeanTheorems(goals *pb.LeanGoals, path string) (theorems []*pb.Theorem) {
	for _, t := range goals.GetTheorems() {
		theorems = append(theorems, &pb.Theorem{Text: t.Text, About: t.About, File: report.Valid(path)})
	}
	return theorems
}

// WithLeanAdvice adds to the open obligations of a proof how to see its goals as
// theorems for the sidecar at path, and why that was refused, if it was.
func (o *Options) WithLeanAdvice(open []*pb.Diagnostic, goals *pb.LeanGoals, path string) []*pb.Diagnostic {
	if goals == nil || len(open) == 0 {
		return open
	}
	open[0].Notes = append(open[0].Notes, report.Notef(nil, "lean-open", "%s prints what is open as theorems to prove in %s",
		cmp.Or(o.HowToExplain, "`veripy explain --backend lean`"), filepath.Base(path)))
	if goals.Refusal == "" {
		return open
	}
	at := &ir.Pos{File: path, Line: int(goals.Line), Col: int(goals.Column)}
	return append(open, report.Errorf(at, "lean-sidecar-refused", "%s was refused: %s", filepath.Base(path), goals.Refusal))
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
