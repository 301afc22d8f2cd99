package cli

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
)

func init() {
	register(verb{name: "encode", summary: "Turn a target's sources into models and a source map.", action: true, setup: setupEncode})
}

func setupEncode(flags *flagSet) runFunc {
	modules := addModuleFlags(flags, addConfigFlags(flags))
	outputs := flags.StringArray("model", nil, "write a model to this `file`; if repeated, the functions are shared out")
	mapOutput := flags.String("source-map", "", "write the source map to this `file`")
	return func(context.Context, *Env, []string) error {
		if len(*outputs) == 0 || *mapOutput == "" {
			return usagef("--model and --source-map are required")
		}
		project, err := modules.project()
		if err != nil {
			return err
		}
		// What is refused is left out here, and reported by the test.
		models, sourceMap := project.Admit(pipeline.Selection{}).Encode(len(*outputs))
		for i, path := range *outputs {
			if err := report.WriteFile(path, models[i]); err != nil {
				return err
			}
		}
		return report.WriteFile(*mapOutput, sourceMap)
	}
}
