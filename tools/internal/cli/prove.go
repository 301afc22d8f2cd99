package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
)

func init() {
	register(verb{name: "prove", summary: "Run a prover on a model. A failed proof is a result, not an error.", action: true, setup: setupProve})
}

func setupProve(flags *flagSet) runFunc {
	input := flags.String("model", "", "the model `file`")
	name := flags.String("backend", "z3", "the `prover`: z3, cvc5 or lean")
	path := flags.String("prover", "", "the `path` of its executable")
	z3 := flags.String("z3", "", "the `path` of Z3, which searches for the other provers")
	output := flags.String("result", "", "write the result to this `file`")
	// Bazel counts an action as one core, and runs many at once.
	jobs := flags.Int("jobs", 1, "the `number` of workers")
	return func(ctx context.Context, _ *Env, _ []string) error {
		if *input == "" || *output == "" {
			return usagef("--model and --result are required")
		}
		backend, err := pipeline.FindBackendWith(*name, *path, *z3)
		if err != nil {
			return err
		}
		data, err := os.ReadFile(*input)
		if err != nil {
			return err
		}
		result, err := pipeline.Prove(ctx, data, backend, *jobs)
		if err != nil {
			return fmt.Errorf("%s: %w", *input, err)
		}
		return report.WriteFile(*output, model.Marshal(result))
	}
}
