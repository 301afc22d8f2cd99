package cli

import (
	"context"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/difftest"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "difftest", usage: "PATH...", summary: "Compare the model with CPython on generated inputs.", setup: setupDifftest})
}

func setupDifftest(flags *flagSet) runFunc {
	selection := addSelectionFlags(flags)
	selection.All = true
	inputs := flags.Uint("inputs", difftest.DefaultInputs, "compare this `many` calls of each function")
	python, settings, out, jobs := addPythonFlags(flags), addProjectFlags(flags), addOutputFlags(flags), addJobsFlag(flags)
	return func(ctx context.Context, env *Env, paths []string) error {
		if *inputs == 0 || *inputs > 1_000_000 {
			return usagef("--inputs must be from 1 to 1000000")
		}
		cfg, projects, err := settings.open(paths)
		if err != nil {
			return err
		}
		defer python.close()
		path, err := python.interpreter(cfg.Python())(ctx)
		if err != nil {
			return err
		}
		opts := difftest.Options{
			Interpreter: replay.Interpreter{Path: path, Python: cfg.Python()},
			Inputs:      int(*inputs), Seed: uint64(cfg.Seed), Extremes: true,
		}
		r, progress := report.New("difftest", cfg), startProgress(env)
		defer progress.stop()
		for _, p := range projects {
			if err := compareProject(ctx, p.Admit(*selection), opts, jobs(), progress, r); err != nil {
				return err
			}
		}
		progress.stop()
		requireVerdicts(r, *selection)
		return out.emit(env, r, pipeline.Lines(projects...))
	}
}

// compareProject adds to r a verdict on each function of a that is not assumed.
func compareProject(ctx context.Context, a *pipeline.Admission, opts difftest.Options, jobs int, progress *progress, r *pb.Report) error {
	const batch = 8 // functions to a Python process
	var funcs []*ir.Func
	verdicts := map[*ir.Func]*pb.Function{}
	for _, e := range a.Entries {
		if e.Func != nil && e.Func.Body == nil {
			continue
		}
		verdict := pipeline.Describe(e)
		if r.Functions = append(r.Functions, verdict); e.Func != nil {
			funcs, verdicts[e.Func] = append(funcs, e.Func), verdict
		}
	}
	batches := slices.Collect(slices.Chunk(funcs, batch))
	return pipeline.Parallel(ctx, len(batches), jobs, func(ctx context.Context, _, i int) error {
		progress.update(i*batch, len(funcs), batches[i][0].Name)
		results, err := difftest.Run(ctx, a.Files, a, batches[i], opts)
		for _, result := range results {
			describeAgreement(verdicts[result.Func], result)
		}
		return err
	})
}

func describeAgreement(verdict *pb.Function, r *difftest.Result) {
	var d *pb.Diagnostic
	switch pos := r.Func.Pos; {
	case r.Disagreement != nil:
		verdict.Status = pb.Status_DIFFERENT
		verdict.Counterexample = &pb.Counterexample{Call: r.Disagreement.Call, Outcome: r.Disagreement.Python}
		d = report.Errorf(pos, "model-disagrees", "%s", r.Disagreement)
		d.Hint = "this is a fault in veripy, and its verdicts on this function cannot be trusted; please report it"
	case r.Compared == 0:
		verdict.Status = pb.Status_INCONCLUSIVE
		d = report.Errorf(pos, "nothing-compared", "no call could be compared: %s", r.Reason)
	case r.Skipped > 0:
		d = report.Notef(pos, "model-agrees", "%d calls agree; %d more were not compared, the last because %s", r.Compared, r.Skipped, r.Reason)
	default:
		d = report.Notef(pos, "model-agrees", "%d calls agree", r.Compared)
	}
	verdict.Diagnostics = append(verdict.Diagnostics, d)
}
