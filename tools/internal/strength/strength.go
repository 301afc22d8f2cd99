// Package strength measures how much of a function's behaviour its contract pins
// down. It makes one small edit at a time, and asks whether a postcondition
// notices. Both answers are replayed on CPython: a mutant is caught by a call
// that breaks an ensures, and survives by a call on which it differs from the
// original while no call is found that breaks the contract.
package strength

import (
	"context"
	"errors"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/clause"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Fate is what became of a mutant. Only Caught and Survived count in the score.
type Fate uint8

// The fates.
const (
	Indistinct Fate = iota // no call was found on which it ends, and differs from the original
	Refused                // it is not admitted
	Crashed                // it fails in a way that the empty contract would also reject
	Caught                 // it breaks an ensures
	Survived               // it differs, and keeps the contract
)

// Mutant is an edit and its fate.
type Mutant struct {
	Edit
	Fate Fate
	// For a survivor: the call, and what the original and the mutant did with it.
	Difference *replay.Difference
	// Proved says that a survivor was proved too, and not only never seen to break the contract.
	Proved bool
}

// Options say how to measure.
type Options struct {
	Interpreter replay.Interpreter
	// Provers has one for each mutant that is tried at a time. No fate depends on how many there are.
	Provers []*prove.Prover
	// Readmit admits the function again, with other contents for the file at path.
	Readmit func(path string, text []byte) (*pipeline.Admission, error)
}

// effort is small, since there are many mutants and each needs up to two searches.
var effort = witness.Effort{Samples: 1500, Steps: 1_500_000, Questions: 8}

// Count returns how many mutants met a fate.
func Count(mutants []*Mutant, fate Fate) (n int) {
	for _, m := range mutants {
		if m.Fate == fate {
			n++
		}
	}
	return n
}

// Score is the percentage that was caught of the mutants that were caught or
// survived, rounded down. With none caught it is zero.
func Score(mutants []*Mutant) int {
	caught := Count(mutants, Caught)
	return 100 * caught / max(1, caught+Count(mutants, Survived))
}

// Measure returns the mutants of f, a proved function of a.
func Measure(ctx context.Context, a *pipeline.Admission, f *ir.Func, opts Options) ([]*Mutant, error) {
	original, err := a.Subject(f)
	if err != nil {
		return nil, err
	}
	for file, tree := range clause.Trees(a.Files.Module(f.Module)) {
		def := clause.FindDef(tree, f, file)
		if def == nil {
			continue
		}
		if again, err := syntax.Parse([]byte(tree.Source)); err != nil || again.Source != tree.Source {
			return nil, errors.New(file.Path + " must be in UTF-8 to be mutated")
		}
		var mutants []*Mutant
		for _, edit := range edits(def, f) {
			mutants = append(mutants, &Mutant{Edit: edit, Fate: Refused})
		}
		return mutants, pipeline.Parallel(ctx, len(mutants), len(opts.Provers), func(ctx context.Context, worker, i int) error {
			changed, err := opts.Readmit(file.Path, mutants[i].apply(tree))
			if err != nil {
				return err
			}
			return (&trial{Options: opts, prover: opts.Provers[worker], original: f, before: original}).run(ctx, changed, mutants[i])
		})
	}
	return nil, nil
}

// trial decides the fate of one mutant.
type trial struct {
	Options
	prover           *prove.Prover
	original, mutant *ir.Func
	before, after    *replay.Subject
}

func (t *trial) run(ctx context.Context, changed *pipeline.Admission, m *Mutant) (err error) {
	i := slices.IndexFunc(changed.Entries, func(e admit.Entry) bool { return e.Func != nil && e.Func.ID == t.original.ID })
	if i < 0 {
		return nil
	}
	t.mutant = changed.Entries[i].Func
	if t.after, err = changed.Subject(t.mutant); err != nil {
		return err
	}
	if m.Fate, m.Difference, err = t.decide(ctx); err != nil || m.Fate != Survived {
		return err
	}
	proof, err := t.prover.Prove(ctx, prove.Request{Program: changed.Program, Func: t.mutant, NoSearch: true, Hurry: true})
	m.Proved = err == nil && proof.Proved()
	return err
}

func (t *trial) decide(ctx context.Context) (Fate, *replay.Difference, error) {
	crashed := false
	calls := t.find(ctx, func(in eval.Input, opts eval.Options) witness.Finding {
		j := eval.Check(t.mutant, in, opts)
		finding := witness.Observe(j)
		// An operation that raises is a crash even if a clause then fails because of it.
		if j.Status == eval.EnsuresFails && (j.Outcome.Kind == eval.Returned || j.Outcome.Exception.Explicit) {
			finding.Fault = "caught"
		} else if j.Broken() {
			crashed = true
		}
		return finding
	})
	switch r, err := t.Interpreter.Refute(ctx, t.after, calls); {
	case err != nil:
		return 0, nil, err
	case r != nil && r.Fault.Code == replay.CodeEnsures:
		return Caught, nil, nil
	case r != nil || crashed:
		return Crashed, nil, nil
	}
	d, err := t.Interpreter.Differ(ctx, t.before, t.after, t.find(ctx, t.differs))
	if d == nil {
		return Indistinct, nil, err
	}
	// The search is not a proof, so at least this call must keep the contract on CPython.
	if r, err := t.Interpreter.Refute(ctx, t.after, []string{d.Call}); r != nil || err != nil {
		return Crashed, nil, err
	}
	return Survived, d, nil
}

func (t *trial) find(ctx context.Context, judge func(eval.Input, eval.Options) witness.Finding) (calls []string) {
	problem := witness.Problem{Python: t.Interpreter.Python, Func: t.mutant, Others: []*ir.Func{t.original}, Judge: judge}
	for _, c := range witness.Find(ctx, problem, t.prover.Solver, effort) {
		calls = append(calls, c.Call)
	}
	return calls
}

func (t *trial) differs(in eval.Input, opts eval.Options) witness.Finding {
	j := eval.Check(t.mutant, in, opts)
	finding := witness.Observe(j)
	if j.Status != eval.Holds {
		return finding
	}
	a, b := eval.Call(t.original, in, opts), j.Outcome
	finding.Steps += a.Steps
	ended := a.Kind == eval.Returned || a.Kind == eval.Raised
	if ended && (a.Kind != b.Kind || a.Exception.Class != b.Exception.Class || !slices.EqualFunc(a.Args, b.Args, ir.Identical) ||
		t.original.Result.Type != t.mutant.Result.Type || !ir.Identical(a.Value, b.Value)) {
		finding.Fault = "differs"
	}
	return finding
}
