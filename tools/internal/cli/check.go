package cli

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
)

func init() {
	register(verb{name: "check", usage: "PATH...", summary: "Say which functions are admitted, without proving them.", setup: setupCheck})
}

func setupCheck(flags *flagSet) runFunc {
	selection := addSelectionFlags(flags)
	flags.BoolVar(&selection.All, "all", false, "include functions with no contract, and rank what blocks admission")
	settings, out, jobs := addProjectFlags(flags), addOutputFlags(flags), addJobsFlag(flags)
	return func(ctx context.Context, env *Env, paths []string) error {
		cfg, projects, err := settings.open(paths)
		if err != nil {
			return err
		}
		r := report.New("check", cfg)
		for _, p := range projects {
			functions, err := p.Check(ctx, *selection, jobs())
			if err != nil {
				return err
			}
			if r.Functions = append(r.Functions, functions...); out.detailed() {
				r.Sources = append(r.Sources, p.Sources()...)
			}
		}
		requireVerdicts(r, *selection)
		if err := out.show(env, r, pipeline.Lines(projects...)); err != nil {
			return err
		}
		if selection.All && !out.json {
			if err := env.printf("%s", report.Blockers(r)); err != nil {
				return err
			}
		}
		return outcome(r)
	}
}
