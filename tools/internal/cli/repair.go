package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/repair"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{
		name: "repair", usage: "--engine COMMAND PATH... | --check OLD NEW | --check --base REV",
		summary: "Have another program write proofs, or check that a change touches only proofs.", setup: setupRepair,
	})
}

type repairCommand struct {
	repair.Options
	apply, check bool
	base         string
	selection    *pipeline.Selection
	tools        *toolFlags
	settings     *configFlags
	out          *outputFlags
}

func setupRepair(flags *flagSet) runFunc {
	c := &repairCommand{}
	flags.StringVar(&c.Engine, "engine", "", "the shell `command` that edits a copy of the files")
	flags.BoolVar(&c.apply, "apply", false, "write the edits to the real files, if they complete the proof")
	flags.IntVar(&c.Rounds, "rounds", 5, "run the engine at most this `many` times")
	flags.DurationVar(&c.RoundTimeout, "round-timeout", 10*time.Minute, "stop one run of the engine after this `time`")
	flags.DurationVar(&c.Timeout, "timeout", 30*time.Minute, "stop all rounds after this `time`")
	flags.StringVar(&c.Record, "record", "", "record the rounds in this empty `folder` (default a new temporary one)")
	flags.BoolVar(&c.check, "check", false, "only check that the folders OLD and NEW differ in nothing but proof text")
	flags.StringVar(&c.base, "base", "", "with --check, compare the git working tree with this `revision`")
	c.selection, c.tools, c.settings, c.out = addSelectionFlags(flags), addToolFlags(flags), addProjectFlags(flags), addOutputFlags(flags)
	return func(ctx context.Context, env *Env, args []string) error {
		switch {
		case c.check == (c.Engine != ""):
			return usagef("give either --engine or --check")
		case c.check && c.apply:
			return usagef("--apply goes with --engine")
		case c.check:
			return c.checkEdit(ctx, env, args)
		case c.base != "":
			return usagef("--base goes with --check")
		case c.Rounds < 1 || c.RoundTimeout <= 0 || c.Timeout <= 0:
			return usagef("--rounds, --round-timeout and --timeout must be positive")
		}
		return c.run(ctx, env, args)
	}
}

func (c *repairCommand) checkEdit(ctx context.Context, env *Env, args []string) (err error) {
	var before, after repair.Tree
	switch {
	case c.base != "" && len(args) == 0:
		before, after, err = repair.ReadRevision(ctx, ".", c.base)
	case c.base == "" && len(args) == 2:
		if before, err = repair.ReadTree(args[0]); err == nil {
			after, err = repair.ReadTree(args[1])
		}
	default:
		return usagef("--check takes two folders, or --base and nothing else")
	}
	if err != nil {
		return err
	}
	r := report.New("repair", config.Default())
	r.Settings, r.Errors = nil, repair.Check(before, after)
	if len(r.Errors) > 0 {
		return c.out.emit(env, r, after.Lines)
	}
	if c.out.json {
		return c.out.show(env, r, nil)
	}
	return env.printf("Nothing but proof text changed (files changed: %d).\n", len(repair.Changed(before, after)))
}

func (c *repairCommand) run(ctx context.Context, env *Env, paths []string) (err error) {
	if c.Config, err = c.settings.loadAll(paths); err != nil {
		return err
	}
	options, err := c.tools.options(c.Config)
	if err != nil {
		return err
	}
	defer c.tools.python.close()
	options.Detailed = true
	c.Paths, c.Functions = paths, c.selection.Functions
	c.Verify = func(ctx context.Context, projects []*pipeline.Project) (*pb.Report, error) {
		progress := startProgress(env)
		defer progress.stop()
		options.Progress = progress.update
		r, err := verifyOnce(ctx, options, projects)
		if err == nil {
			requireVerdicts(r, *c.selection)
		}
		return r, err
	}
	if c.VerifyCommand, err = c.verifyCommand(options); err != nil {
		return err
	}
	c.Progress = func(round repair.Round) {
		env.warnf("round %d: %s\n", round.Number, round.Outcome)
		for _, d := range round.Reasons {
			env.warnf("  %s: %s [%s]\n", report.Place(d), d.Message, d.Code)
		}
	}
	s, err := repair.Start(ctx, c.Options)
	if err != nil {
		return err
	}
	if len(s.Report.Errors) == 0 && !s.Done() && s.Hopeless() == nil {
		if s.Record, err = recordFolder(c.Record); err != nil {
			return err
		}
		env.warnf("Recording in %s\n", s.Record)
		if err := s.Run(ctx); err != nil {
			return err
		}
	}
	return c.conclude(env, s)
}

// verifyOnce verifies every function of the projects, with provers of its own.
func verifyOnce(ctx context.Context, options pipeline.Options, projects []*pipeline.Project) (*pb.Report, error) {
	verifier := pipeline.NewVerifier(options)
	defer verifier.Close()
	return verifier.Report(ctx, projects, pipeline.Selection{})
}

// verifyCommand returns a command that verifies as this run does, from any folder.
func (c *repairCommand) verifyCommand(options pipeline.Options) ([]string, error) {
	self, err := os.Executable()
	command := []string{
		self, "verify", "--python-version=" + c.Config.PythonVersion, fmt.Sprint("--digit-limit=", c.Config.DigitLimit),
		fmt.Sprint("--budget=", c.Config.Budget), fmt.Sprint("--seed=", c.Config.Seed),
	}
	for _, b := range options.Backends {
		command = append(command, "--backend="+b.Name)
		for _, tool := range [][2]string{{b.Name, b.Path}, {"z3", b.Z3}} {
			path, failure := filepath.Abs(tool[1])
			if flag := "--" + tool[0] + "=" + path; tool[1] != "" && !slices.Contains(command, flag) {
				command, err = append(command, flag), errors.Join(err, failure)
			}
		}
	}
	for _, trusted := range c.tools.trust {
		command = append(command, "--trust="+trusted)
	}
	return command, err
}

func recordFolder(dir string) (string, error) {
	if dir == "" {
		return os.MkdirTemp("", "veripy-repair-")
	}
	if entries, err := os.ReadDir(dir); err == nil && len(entries) > 0 {
		return "", usagef("the folder for --record, %s, is not empty", dir)
	}
	return dir, os.MkdirAll(dir, 0o777)
}

// conclude applies or saves the edits, and reports on the files with the edits made.
func (c *repairCommand) conclude(env *Env, s *repair.Session) error {
	r, changed := s.Result(), repair.Changed(s.Original, s.Files)
	diff, patch := repair.Diff(s.Original, s.Files), filepath.Join(s.Record, "repair.diff")
	if diff != "" {
		if err := report.WriteFile(patch, []byte(diff)); err != nil {
			return err
		}
	}
	var note string
	switch f := s.Hopeless(); {
	case f != nil:
		note = report.Name(f) + " is refuted, so no proof exists: its code or its contract must change."
	case diff == "" && s.Done():
		note = "Nothing needs repair."
	case diff == "":
		note = "No edit was accepted."
	case !s.Done():
		note = "The proof is not complete, so nothing was applied. The edits so far are in " + patch + "."
	case !c.apply:
		note = fmt.Sprintf("%s\nThese verdicts are on a copy. To apply the edits: patch -d %q -p1 < %q", diff, s.Root, patch)
	default:
		err := repair.Apply(s.Root, s.Original, s.Files)
		if note = "Applied to " + strings.Join(changed, ", ") + "."; errors.Is(err, repair.ErrChanged) {
			r.Errors = append(r.Errors, report.Errorf(nil, "repair-files-changed", "%v", err))
			note = "The edits are in " + patch + "."
		} else if err != nil {
			return err
		}
	}
	err := c.out.emit(env, r, s.Lines)
	env.warnf("%s\n", note)
	return err
}
