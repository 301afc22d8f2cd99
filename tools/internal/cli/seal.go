package cli

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/seal"
)

func init() {
	register(verb{name: "seal", usage: "PATH...", summary: "Verify, and write one archive of the sources, models, results and report.", setup: setupSeal})
}

func setupSeal(flags *flagSet) runFunc {
	path := flags.StringP("output", "o", "", "write the archive to this `file`")
	tools, settings := addToolFlags(flags), addProjectFlags(flags)
	inputs := addEvidenceFlags(flags, addModuleFlags(flags, settings))
	return func(ctx context.Context, env *Env, paths []string) (err error) {
		if *path == "" {
			return usagef("--output is required")
		}
		archive := &seal.Archive{}
		if len(inputs.models) > 0 && len(paths) == 0 {
			// As a build action, it succeeds whatever the verdicts.
			var project *pipeline.Project
			if archive.Report, project, archive.Evidence, err = inputs.judge(ctx, tools); err != nil {
				return err
			}
			if err := archive.AddSources(project); err != nil {
				return err
			}
			return writeFiles(output{*path, archive.Bytes})
		}
		cfg, projects, err := settings.open(paths)
		if err != nil {
			return err
		}
		archive.Report = report.New("verify", cfg)
		for _, p := range projects {
			if err := sealProject(ctx, tools, p, archive); err != nil {
				return err
			}
		}
		requireVerdicts(archive.Report, pipeline.Selection{})
		if err := writeFiles(output{*path, archive.Bytes}); err != nil {
			return err
		}
		return (&outputFlags{}).emit(env, archive.Report, pipeline.Lines(projects...))
	}
}

// sealProject does for p what Bazel's actions would, and adds it all to archive.
func sealProject(ctx context.Context, tools *toolFlags, p *pipeline.Project, archive *seal.Archive) error {
	backends, err := tools.backends.find()
	if err != nil {
		return err
	}
	a := p.Admit(pipeline.Selection{})
	models, sourceMap := a.Encode(1)
	evidence := pipeline.Evidence{
		SourceMaps: []pipeline.Artifact{{Name: "the source map", Data: sourceMap}},
		Models:     []pipeline.Artifact{{Name: "the model", Data: models[0]}},
	}
	for _, backend := range backends {
		result, err := pipeline.Prove(ctx, models[0], backend, tools.jobs())
		if err != nil {
			return err
		}
		evidence.Results = append(evidence.Results, pipeline.Artifact{Name: "the result", Data: model.Marshal(result)})
	}
	r, err := judge(ctx, tools, a, evidence, "")
	if err != nil {
		return err
	}
	all, into := &archive.Evidence, archive.Report
	all.SourceMaps, all.Models = append(all.SourceMaps, evidence.SourceMaps...), append(all.Models, evidence.Models...)
	all.Results, into.Provers = append(all.Results, evidence.Results...), r.Provers
	into.Functions, into.Sources = append(into.Functions, r.Functions...), append(into.Sources, r.Sources...)
	into.Errors = append(into.Errors, r.Errors...)
	return archive.AddSources(p)
}
