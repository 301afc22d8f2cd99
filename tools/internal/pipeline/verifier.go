package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/witness"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Options configure a Verifier.
type Options struct {
	Config   config.Config
	Backends []Backend // each must prove
	Jobs     int       // at least 1 is used
	// Python returns the interpreter, and is called only when there is a call to
	// replay. If it is nil or its error is ErrMissing, nothing is REFUTED.
	Python func(context.Context) (string, error)
	// Trust gives, by name, the digests of the assumed contracts that the user accepts.
	Trust map[string]string
	// Detailed adds digests to the verdicts, and the files read to a report.
	Detailed bool
	// Explain adds to each verdict the inferred clauses, and the proposition that was checked.
	Explain bool
	// HowToExplain is what shows the goals that Lean leaves open, if `veripy explain` does not.
	HowToExplain string
	// CrossCheck also looks for counterexamples to what was proved.
	CrossCheck bool
	// Progress, if set, is called, from any goroutine, as work on a function begins.
	Progress func(done, total int, function string)
}

// Verifier proves functions in parallel, with one process of each back end for
// each worker. No outcome depends on which worker took a function, or on how
// many there are. Its methods must not be called concurrently.
type Verifier struct {
	options Options
	workers [][]*Worker // by worker, then by back end; started on first use
}

// NewVerifier starts the first worker's provers at once, so that they load while
// the caller parses. The caller must Close it.
func NewVerifier(options Options) *Verifier {
	options.Jobs = max(options.Jobs, 1)
	v := &Verifier{options: options, workers: make([][]*Worker, options.Jobs)}
	v.worker(0)
	return v
}

func (v *Verifier) worker(i int) []*Worker {
	for _, b := range v.options.Backends[len(v.workers[i]):] {
		v.workers[i] = append(v.workers[i], StartWorker(b, v.options.Config))
	}
	return v.workers[i]
}

// Close ends the provers.
func (v *Verifier) Close() {
	var closing sync.WaitGroup
	for _, w := range slices.Concat(v.workers...) {
		closing.Go(w.Close)
	}
	closing.Wait()
}

// Provers returns the name and version of each back end.
func (v *Verifier) Provers(ctx context.Context) ([]*pb.Prover, error) {
	var out []*pb.Prover
	for _, w := range v.worker(0) {
		prover, err := w.Identify(ctx)
		if err != nil {
			return nil, err
		}
		out = append(out, prover)
	}
	return out, nil
}

// each runs task on every goal, in parallel.
func (v *Verifier) each(ctx context.Context, goals []*ir.Func, task func(ctx context.Context, worker, i int) error) error {
	var done atomic.Int64
	return Parallel(ctx, len(goals), v.options.Jobs, func(ctx context.Context, worker, i int) error {
		if v.options.Progress != nil {
			v.options.Progress(int(done.Load()), len(goals), name(goals[i]))
		}
		defer done.Add(1)
		if err := Recover(func() error { return task(ctx, worker, i) }); err != nil {
			return fmt.Errorf("%s: %w", name(goals[i]), err)
		}
		return nil
	})
}

// Report admits and verifies projects. The caller decides whether a report with
// no verdict is an error.
func (v *Verifier) Report(ctx context.Context, projects []*Project, s Selection) (r *pb.Report, err error) {
	r = report.New("verify", v.options.Config)
	for _, p := range projects {
		functions, err := v.Verify(ctx, p.Admit(s))
		if err != nil {
			return nil, err
		}
		if r.Functions = append(r.Functions, functions...); v.options.Detailed {
			r.Sources = append(r.Sources, p.Sources()...)
		}
	}
	r.Provers, err = v.Provers(ctx)
	return r, err
}

// Verify returns the verdict on each entry of a. An error means that a tool failed.
func (v *Verifier) Verify(ctx context.Context, a *Admission) ([]*pb.Function, error) {
	return v.decide(ctx, a, v.Provers, func(ctx context.Context, worker int, f *ir.Func) (proofs []*pb.Proof, err error) {
		for _, w := range v.worker(worker) {
			proof, err := w.prove(ctx, prove.Request{Program: a.Program, Func: f, Explain: v.options.Explain}, a.Encoder.LeanProofs(f))
			if err != nil {
				return nil, err
			}
			proofs = append(proofs, proof)
		}
		return proofs, nil
	})
}

// Judge is Verify from stored proofs. It needs no back end.
func (v *Verifier) Judge(ctx context.Context, a *Admission, b *Bound) ([]*pb.Function, error) {
	provers := func(context.Context) ([]*pb.Prover, error) { return b.Provers, nil }
	return v.decide(ctx, a, provers, func(ctx context.Context, _ int, f *ir.Func) ([]*pb.Proof, error) {
		proofs := b.stored(a, f)
		// The prove action saw only the contracts of callees, so it could not run them.
		if _, reported := a.reported[f]; reported && !(&finding{proofs: proofs}).discharged() && len(candidates(proofs)) == 0 {
			proofs[0] = proto.CloneOf(proofs[0])
			proofs[0].Candidates = search(ctx, a.Program, f)
		}
		return proofs, nil
	})
}

// Prove returns the result of a stored model, under the settings that it holds.
func Prove(ctx context.Context, data []byte, backend Backend, jobs int) (*pb.Result, error) {
	var m pb.Model
	if err := model.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	cfg, err := config.FromSettings(m.Settings)
	if err != nil {
		return nil, err
	}
	v := NewVerifier(Options{Config: cfg, Backends: []Backend{backend}, Jobs: jobs})
	defer v.Close()
	prog, goals, err := model.Decode(&m)
	if err != nil {
		return nil, err
	}
	var hashing errgroup.Group
	var binary string
	hashing.Go(func() (err error) {
		binary, err = model.FileDigest(backend.Path)
		return err
	})
	encoder := model.Encoder{Lean: func(module string) []byte { return m.LeanProofs[module] }}
	proofs := make([]*pb.Proof, len(goals))
	err = v.each(ctx, goals, func(ctx context.Context, worker, i int) (err error) {
		if proofs[i], err = v.worker(worker)[0].prove(ctx, prove.Request{Program: prog, Func: goals[i]}, encoder.LeanProofs(goals[i])); err == nil {
			proofs[i].Digest = encoder.GoalDigest(goals[i], prog.Python)
		}
		return err
	})
	if err := errors.Join(err, hashing.Wait()); err != nil {
		return nil, err
	}
	provers, err := v.Provers(ctx)
	if err != nil {
		return nil, err
	}
	provers[0].Digest = binary
	return &pb.Result{FormatVersion: pb.FormatVersion, Model: model.Digest(data), Prover: provers[0], Proofs: proofs}, nil
}

func (v *Verifier) decide(
	ctx context.Context, a *Admission,
	provers func(context.Context) ([]*pb.Prover, error),
	prove func(ctx context.Context, worker int, f *ir.Func) ([]*pb.Proof, error),
) ([]*pb.Function, error) {
	c := &court{
		Admission: a, options: &v.options, findings: map[*ir.Func]*finding{},
		funcs: map[string]*ir.Func{}, gaps: map[*ir.Func][]*ir.Func{}, modules: map[string]string{},
	}
	reached := a.reached()
	goals := slices.DeleteFunc(slices.Clone(reached), func(f *ir.Func) bool { return !a.isGoal(f) })
	for _, f := range goals {
		c.findings[f] = &finding{}
	}
	err := v.each(ctx, goals, func(ctx context.Context, worker, i int) (err error) {
		f, found := goals[i], c.findings[goals[i]]
		if found.proofs, err = prove(ctx, worker, f); err != nil {
			return err
		}
		if _, reported := a.reported[f]; !reported {
			return nil
		}
		calls := candidates(found.proofs)
		// Back ends that disagree are a reason to doubt the one that proved it.
		if len(calls) == 0 && slices.ContainsFunc(found.proofs, (*pb.Proof).GetDischarged) && (v.options.CrossCheck || !found.discharged()) {
			calls = search(ctx, a.Program, f)
		}
		return v.replay(ctx, a, f, calls, found)
	})
	if err != nil {
		return nil, err
	}
	if c.provers, err = provers(ctx); err != nil {
		return nil, err
	}
	c.findGaps(reached)
	for _, m := range a.Files.Loaded() {
		for _, file := range m.Files() {
			c.modules[file.Path] = m.Name
		}
	}
	verdicts := make([]*pb.Function, len(a.Entries))
	err = Parallel(ctx, len(verdicts), v.options.Jobs, func(_ context.Context, _, i int) (err error) {
		verdicts[i], err = c.verdict(a.Entries[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return verdicts, nil
}

func candidates(proofs []*pb.Proof) (calls []string) {
	for _, p := range proofs {
		for _, call := range p.Candidates {
			if !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// search looks for failing calls of f with the evaluator alone.
func search(ctx context.Context, prog *ir.Program, f *ir.Func) (calls []string) {
	for _, c := range witness.Search(ctx, prog, f, nil, witness.Thorough) {
		calls = append(calls, c.Call)
	}
	return calls
}

// replay runs calls of f on CPython, and records the first that breaks its contract.
func (v *Verifier) replay(ctx context.Context, a *Admission, f *ir.Func, calls []string, found *finding) error {
	if len(calls) == 0 {
		return nil
	}
	unconfirmed := func(code, why string) error {
		found.notes = append(found.notes, report.Notef(nil, code, "%s fails in the model, but %s", replay.Abridge(calls[0]), why))
		return nil
	}
	if v.options.Python == nil {
		return unconfirmed("no-interpreter", "there is no interpreter to replay it on")
	}
	python, err := v.options.Python(ctx)
	if errors.Is(err, ErrMissing) {
		return unconfirmed("no-interpreter", "it cannot be replayed: "+err.Error())
	} else if err != nil {
		return err
	}
	subject, err := a.Subject(f)
	if err != nil {
		return unconfirmed("not-replayed", "it cannot be replayed: "+err.Error())
	}
	interpreter := replay.Interpreter{Path: python, Python: a.Program.Python}
	if found.refutation, err = interpreter.Refute(ctx, subject, calls); err != nil || found.refutation != nil {
		return err
	}
	first, err := interpreter.Run(ctx, []replay.Request{{Subject: subject, Call: calls[0], Judge: true}})
	if err != nil {
		return err
	} else if first[0].State == replay.Ran {
		return unconfirmed("not-confirmed", "on CPython it "+first[0].Outcome())
	}
	return unconfirmed("not-confirmed", "CPython did not confirm that ("+first[0].Reason+")")
}
