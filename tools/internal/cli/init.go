package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/adopt"
)

func init() {
	register(verb{name: "init", usage: "[FOLDER]", summary: "Add rules_veripy to a Bazel workspace.", setup: setupInit})
}

func setupInit(flags *flagSet) runFunc {
	var o adopt.Options
	flags.BoolVar(&o.Wrapper, "wrapper", false, "install tools/bazel, which makes Bazel accept //...:verify, unless there is one")
	flags.StringVar(&o.Remote, "git", "", "take the module from this git `URL` instead of a registry")
	flags.StringVar(&o.Commit, "commit", "", "the `commit` to take with --git")
	flags.StringVar(&o.LocalPath, "local", "", "take the module from this `folder`, absolute or from the workspace's root")
	return func(_ context.Context, env *Env, args []string) error {
		switch {
		case len(args) > 1:
			return usagef("only one folder may be given")
		case (o.Remote == "") != (o.Commit == ""):
			return usagef("--git and --commit go together")
		case o.Remote != "" && o.LocalPath != "":
			return usagef("--git and --local exclude each other")
		}
		notes, err := adopt.Init(append(args, ".")[0], o)
		if len(notes) > 0 {
			err = errors.Join(err, env.printf("%s\n", strings.Join(notes, "\n")))
		}
		return err
	}
}
