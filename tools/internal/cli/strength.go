package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/strength"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "strength", usage: "PATH...", summary: "List the wrong versions of a proved function that its contract allows.", setup: setupStrength})
}

func setupStrength(flags *flagSet) runFunc {
	least := flags.Uint("min-score", 0, "fail if a contract scores under this `percentage`")
	selection, tools, settings, out := addSelectionFlags(flags), addToolFlags(flags), addProjectFlags(flags), addOutputFlags(flags)
	return func(ctx context.Context, env *Env, paths []string) error {
		if *least > 100 {
			return usagef("--min-score must be from 0 to 100")
		}
		cfg, projects, err := settings.open(paths)
		if err != nil {
			return err
		}
		options, err := tools.options(cfg)
		if err != nil {
			return err
		}
		defer tools.python.close()
		python, noPython := options.Python(ctx)
		z3, noZ3 := pipeline.FindBackend("z3", *tools.backends.paths["z3"])
		if err := errors.Join(noPython, noZ3); err != nil {
			return err
		}
		progress := startProgress(env)
		defer progress.stop()
		options.Progress = progress.update
		verifier := pipeline.NewVerifier(options)
		defer verifier.Close()
		provers := make([]*prove.Prover, options.Jobs)
		for i := range provers {
			provers[i] = pipeline.StartProver(z3, cfg)
			defer provers[i].Close()
		}
		r := report.New("strength", cfg)
		for _, p := range projects {
			a := p.Admit(*selection)
			verdicts, err := verifier.Verify(ctx, a)
			if err != nil {
				return err
			}
			for i, e := range a.Entries {
				if progress.update(i, len(verdicts), e.Name); !report.Passes(verdicts[i]) || e.Func.Origin != ir.User {
					continue
				}
				mutants, err := strength.Measure(ctx, a, e.Func, strength.Options{
					Interpreter: replay.Interpreter{Path: python, Python: cfg.Python()}, Provers: provers, Readmit: readmitter(p, e),
				})
				if err != nil {
					return err
				}
				verdicts[i].Diagnostics = append(verdicts[i].Diagnostics, describeMutants(e, mutants)...)
				if score := strength.Score(mutants); score < int(*least) {
					r.Errors = append(r.Errors, report.Errorf(&e.Pos, "weak-contract", "the contract of %s scores %d%%, under %d%%", e.Name, score, *least))
				}
			}
			r.Functions = append(r.Functions, verdicts...)
		}
		progress.stop()
		requireVerdicts(r, *selection)
		return out.emit(env, r, pipeline.Lines(projects...))
	}
}

// readmitter returns a function that admits e again, with one file changed.
func readmitter(p *pipeline.Project, e admit.Entry) func(string, []byte) (*pipeline.Admission, error) {
	return func(path string, text []byte) (*pipeline.Admission, error) {
		projects, err := pipeline.Open([]string{e.File}, p.Config, map[string][]byte{filepath.Clean(path): text})
		if err != nil {
			return nil, err
		}
		return projects[0].Admit(pipeline.Selection{Functions: []string{e.Name}}), nil
	}
}

func describeMutants(e admit.Entry, mutants []*strength.Mutant) []*pb.Diagnostic {
	count := func(fate strength.Fate) int { return strength.Count(mutants, fate) }
	diagnostics := []*pb.Diagnostic{report.Notef(&e.Pos, "contract-strength",
		"score %d%%: %d caught, %d survived; not counted: %d crashed, %d not told apart, %d not admitted", strength.Score(mutants),
		count(strength.Caught), count(strength.Survived), count(strength.Crashed), count(strength.Indistinct), count(strength.Refused))}
	for _, m := range mutants {
		if m.Fate != strength.Survived {
			continue
		}
		standing := "no call was found that breaks the contract"
		if m.Proved {
			standing = "the contract is still proved"
		}
		pos := &ir.Pos{File: e.File, Line: m.From.Line, Col: m.From.Col, EndLine: m.To.Line, EndCol: m.To.Col}
		d := report.Errorf(pos, "surviving-mutant", "with `%s` in place of `%s`, %s", m.New, m.Old, standing)
		before, after := m.Difference.Outcomes()
		d.Severity = pb.Diagnostic_WARNING
		d.Notes = []*pb.Diagnostic{report.Notef(nil, "", "%s %s, and the mutant %s", m.Difference.Call, before, after)}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}
