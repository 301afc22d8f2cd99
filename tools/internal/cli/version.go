package cli

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/config"
)

func init() {
	register(verb{name: "version", summary: "Print the version of veripy.", setup: func(*flagSet) runFunc {
		return func(_ context.Context, env *Env, _ []string) error { return env.printf("veripy %s\n", config.Version) }
	}})
}
