package cli

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/toolchains/pins"
	"github.com/veripy/rules_veripy/tools/internal/conda"
)

func init() {
	register(verb{name: "install", usage: "[TOOL...]", summary: "Install the pinned Z3, Lean or Python, for use without Bazel.", setup: setupInstall})
}

func setupInstall(flags *flagSet) runFunc {
	mirror := flags.String("mirror", "", "the `URL` of a conda-forge mirror, instead of the pinned one")
	return func(ctx context.Context, env *Env, names []string) error {
		lock, err := pins.Load()
		if err != nil {
			return err
		}
		home, err := conda.Home()
		if err != nil {
			return err
		}
		if len(names) == 0 {
			names = []string{"z3"}
		}
		for _, name := range names {
			tool, ok := lock.Tools[name]
			if !ok {
				return usagef("%q is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(lock.Tools)), ", "))
			}
			env.warnf("Installing %s %s\n", name, tool.Version)
			if err := conda.Install(ctx, home, name, tool, cmp.Or(*mirror, lock.Mirror), pins.Platform(runtime.GOOS, runtime.GOARCH)); err != nil {
				return err
			}
			if err := env.printf("%s\n", conda.Binary(home, name, tool)); err != nil {
				return err
			}
		}
		return nil
	}
}
