package cli

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
)

func init() {
	register(verb{name: "verify", usage: "PATH...", summary: "Prove every function that has a contract.", setup: setupVerify})
}

func setupVerify(flags *flagSet) runFunc {
	selection, tools, settings := addSelectionFlags(flags), addToolFlags(flags), addProjectFlags(flags)
	out, baseline := addOutputFlags(flags), addBaselineFlags(flags)
	crossCheck := addCrossCheckFlag(flags)
	return func(ctx context.Context, env *Env, paths []string) error {
		cfg, err := settings.loadAll(paths)
		if err != nil {
			return err
		}
		if baseline.path != "" && len(selection.Functions) > 0 {
			return usagef("a baseline covers every function, so it cannot be used with --function")
		}
		options, err := tools.options(cfg)
		if err != nil {
			return err
		}
		defer tools.python.close()
		progress := startProgress(env)
		defer progress.stop()
		options.Detailed, options.CrossCheck, options.Progress = out.detailed() || baseline.path != "", *crossCheck, progress.update
		verifier := pipeline.NewVerifier(options)
		defer verifier.Close()

		projects, err := pipeline.Open(paths, cfg, nil)
		if err != nil {
			return err
		}
		r, err := verifier.Report(ctx, projects, *selection)
		if err != nil {
			return err
		}
		progress.stop()
		requireVerdicts(r, *selection)
		if err := baseline.apply(env, r, "run again with --update-baseline"); err != nil {
			return err
		}
		return out.emit(env, r, pipeline.Lines(projects...))
	}
}
