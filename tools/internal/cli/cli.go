// Package cli is the veripy command line. Each verb is one file, which
// registers itself; flags.go has the groups of flags that verbs share.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
)

// Env holds the standard streams of a command.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A verb is a subcommand.
type verb struct {
	name    string
	usage   string // what follows the flags, as in "PATH..."
	summary string // one line
	action  bool   // meant for Bazel's rules, not for people
	// setup declares the verb's flags, and returns what to run once they are parsed.
	setup func(flags *flagSet) runFunc
}

// runFunc runs a verb. It returns nil for exit status 0, errFailed for 1, and
// any other error, which is printed, for 2.
type runFunc func(ctx context.Context, env *Env, args []string) error

// errFailed says that the user's code did not pass, and that this has been reported.
var errFailed = errors.New("failed")

// usageError is a wrong command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

var verbs []verb

// register adds a verb. Each verb's file calls it from init.
func register(v verb) { verbs = append(verbs, v) }

// The exit statuses.
const (
	exitPass        = 0
	exitFail        = 1
	exitError       = 2
	exitInterrupted = 130
)

// Main runs the command line args, and returns the exit status.
func Main(ctx context.Context, args []string, env *Env) int {
	name, err := dispatch(ctx, args, env)
	switch {
	case err == nil:
		return exitPass
	case ctx.Err() != nil:
		env.warnf("veripy: interrupted\n")
		return exitInterrupted
	case errors.Is(err, errFailed):
		return exitFail
	}
	env.warnf("veripy: %v\n", err)
	if errors.As(err, new(usageError)) {
		env.warnf("Run `%s` for usage.\n", strings.TrimSpace("veripy help "+name))
	}
	return exitError
}

// warnf writes to standard error, whose own failure has nowhere to be reported.
func (env *Env) warnf(format string, args ...any) { _, _ = fmt.Fprintf(env.Stderr, format, args...) }

// printf writes to standard output.
func (env *Env) printf(format string, args ...any) error {
	_, err := fmt.Fprintf(env.Stdout, format, args...)
	return err
}

// dispatch runs the verb that args name, and returns its name.
func dispatch(ctx context.Context, args []string, env *Env) (string, error) {
	args, err := expand(args)
	if err != nil {
		return "", err
	}
	if len(args) == 0 {
		return "", usagef("no verb was given")
	}
	switch args[0] {
	case "help", "-h", "--help":
		if len(args) == 1 {
			return "", env.printf("%s", overview())
		}
		args = []string{args[1], "--help"}
	case "--version":
		args = []string{"version"}
	}
	i := slices.IndexFunc(verbs, func(v verb) bool { return v.name == args[0] })
	if i < 0 {
		return "", usagef("unknown verb %q", args[0])
	}
	v := verbs[i]
	flags := newFlagSet(v.name)
	run := v.setup(flags)
	if args, err = flags.parse(args[1:]); errors.Is(err, flag.ErrHelp) {
		return v.name, env.printf("%s\n\nUsage: %s\n\n%s", v.summary, strings.TrimSpace("veripy "+v.name+" [flags] "+v.usage), flags.usages())
	} else if err != nil {
		return v.name, usagef("%s", strings.Replace(err.Error(), " -", " --", 1))
	}
	if v.usage == "" && len(args) > 0 {
		return v.name, usagef("unexpected argument %q", args[0])
	}
	return v.name, pipeline.Recover(func() error { return run(ctx, env, args) })
}

// expand replaces each argument @FILE by the lines of that file. The value of a
// flag that starts with @, such as a label, must be written --flag=@value.
func expand(args []string) ([]string, error) {
	var out []string
	for _, arg := range args {
		path, ok := strings.CutPrefix(arg, "@")
		if !ok {
			out = append(out, arg)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("reading arguments: %w", err)
		}
		out = append(out, strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })...)
	}
	return out, nil
}

func overview() string {
	var people, actions strings.Builder
	for _, v := range slices.SortedFunc(slices.Values(verbs), func(a, b verb) int { return strings.Compare(a.name, b.name) }) {
		list := &people
		if v.action {
			list = &actions
		}
		fmt.Fprintf(list, "  %-9s %s\n", v.name, v.summary)
	}
	return "veripy proves contracts of typed Python.\n\nUsage: veripy VERB [flags] [arguments]\n\n" + people.String() +
		"\nRun by the Bazel rules:\n" + actions.String() + "\nRun `veripy help VERB` for a verb's flags.\n"
}
