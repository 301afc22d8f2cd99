package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "test", summary: "Replay counterexamples, and turn proof results into verdicts.", action: true, setup: setupTest})
}

// evidenceFlags name the sources of a target, and the outputs of its actions.
type evidenceFlags struct {
	*moduleFlags
	label                       string
	sourceMaps, models, results []string
}

func addEvidenceFlags(flags *flagSet, modules *moduleFlags) *evidenceFlags {
	e := &evidenceFlags{moduleFlags: modules}
	flags.StringVar(&e.label, "label", "", "the `label` of the target")
	flags.StringArrayVar(&e.sourceMaps, "source-map", nil, "a source map `file`, of this target or a dependency (repeatable)")
	flags.StringArrayVar(&e.models, "model", nil, "a model `file` (repeatable)")
	flags.StringArrayVar(&e.results, "result", nil, "a result `file` (repeatable)")
	return e
}

func (e *evidenceFlags) read() (evidence pipeline.Evidence, err error) {
	read := func(paths []string) (files []pipeline.Artifact) {
		for _, path := range paths {
			data, bad := os.ReadFile(path)
			files, err = append(files, pipeline.Artifact{Name: path, Data: data}), cmp.Or(err, bad)
		}
		return files
	}
	evidence = pipeline.Evidence{SourceMaps: read(e.sourceMaps), Models: read(e.models), Results: read(e.results)}
	return evidence, err
}

// judge returns the report on a project that evidence gives.
func judge(ctx context.Context, tools *toolFlags, a *pipeline.Admission, evidence pipeline.Evidence, howToExplain string) (*pb.Report, error) {
	backends, err := tools.backends.names()
	if err != nil {
		return nil, err
	}
	options, err := tools.judging(a.Config)
	if err != nil {
		return nil, err
	}
	defer tools.python.close()
	options.Detailed, options.HowToExplain = true, howToExplain
	r, bound := report.New("verify", a.Config), a.Bind(evidence, backends)
	r.Provers, r.Errors, r.Sources = bound.Provers, bound.Errors, a.Sources()
	r.Functions, err = pipeline.NewVerifier(options).Judge(ctx, a, bound)
	return r, err
}

// judge returns the report on the target, with its project and evidence.
func (e *evidenceFlags) judge(ctx context.Context, tools *toolFlags) (*pb.Report, *pipeline.Project, pipeline.Evidence, error) {
	evidence, err := e.read()
	if err != nil {
		return nil, nil, evidence, err
	}
	project, err := e.project()
	if err != nil {
		return nil, nil, evidence, err
	}
	r, err := judge(ctx, tools, project.Admit(pipeline.Selection{}), evidence, explainInTest)
	if err == nil {
		r.Label = e.label
		requireVerdicts(r, pipeline.Selection{})
	}
	return r, project, evidence, err
}

func setupTest(flags *flagSet) runFunc {
	inputs, tools, baseline := addEvidenceFlags(flags, addModuleFlags(flags, addConfigFlags(flags))), addToolFlags(flags), addBaselineFlags(flags)
	only := flags.String("report", "", "only write the JSON report to this `file`, and exit 0 whatever it says")
	out := &outputFlags{}
	out.addExplainFlag(flags)
	return func(ctx context.Context, env *Env, _ []string) error {
		r, project, _, err := inputs.judge(ctx, tools)
		if err != nil {
			return err
		}
		if err := baseline.apply(env, r, "run `bazel run "+r.Label+".update`"); err != nil {
			return err
		}
		json := func() ([]byte, error) { return report.JSON(r) }
		if *only != "" {
			return writeFiles(output{*only, json})
		}
		lines := pipeline.Lines(project)
		outputs := []output{{os.Getenv("XML_OUTPUT_FILE"), func() ([]byte, error) { return report.JUnit(r, lines) }}}
		if dir := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR"); dir != "" {
			outputs = append(outputs, output{filepath.Join(dir, "report.json"), json})
		}
		if err := writeFiles(outputs...); err != nil {
			return err
		}
		return out.emit(env, r, lines)
	}
}
