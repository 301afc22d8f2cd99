package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "compat", usage: "OLD NEW | --base REV [PATH...]", summary: "Prove that a change keeps the behaviour of public functions.", setup: setupCompat})
}

// gateFlags say which outcomes of a comparison pass.
type gateFlags struct {
	failOn string
	accept []string
}

func addGateFlags(flags *flagSet) *gateFlags {
	g := &gateFlags{}
	flags.StringVar(&g.failOn, "fail-on", "unproved", "fail on any function that is `unproved`, or only on one that is different")
	flags.StringArrayVar(&g.accept, "accept", nil, "accept the intended change `NAME=DIGEST` (repeatable)")
	return g
}

func (g *gateFlags) accepted() (map[string]string, error) {
	if g.failOn != "unproved" && g.failOn != "different" {
		return nil, usagef("--fail-on takes unproved or different, not %q", g.failOn)
	}
	digests := map[string]string{}
	for _, arg := range g.accept {
		name, digest, _ := strings.Cut(arg, "=")
		if name == "" || digest == "" {
			return nil, usagef("--accept takes NAME=DIGEST, not %q", arg)
		}
		digests[name] = digest
	}
	return digests, nil
}

// fails reports whether f stops the change. A file that cannot be read always does.
func (g *gateFlags) fails(f *pb.Function) bool {
	return !report.Passes(f) && (g.failOn == "unproved" || f.Status == pb.Status_DIFFERENT || f.Name == report.ModuleEntry)
}

func (g *gateFlags) outcome(r *pb.Report) error {
	if len(r.Errors) > 0 || slices.ContainsFunc(r.Functions, g.fails) {
		return errFailed
	}
	return nil
}

func addRelationFlag(flags *flagSet) *[]string {
	return flags.StringArray("relation", nil, "a .proofs.py `file` of lemmas over both versions (repeatable)")
}

// requireComparisons adds an error to r if it has no verdict.
func requireComparisons(r *pb.Report) {
	if len(r.Functions)+len(r.Errors)+int(r.Unchanged) == 0 {
		r.Errors = append(r.Errors, report.Errorf(nil, "nothing-to-compare", "no public function of the old version was found"))
	}
}

func setupCompat(flags *flagSet) runFunc {
	base := flags.String("base", "", "compare the work tree with the merge base of this git `revision` and HEAD")
	gate, relations, selection := addGateFlags(flags), addRelationFlag(flags), addSelectionFlags(flags)
	tools, settings, out := addToolFlags(flags), addProjectFlags(flags), addOutputFlags(flags)
	out.addExplainFlag(flags)
	crossCheck := addCrossCheckFlag(flags)
	return func(ctx context.Context, env *Env, paths []string) error {
		sinceBase, near := flags.Changed("base"), "."
		if !sinceBase && len(paths) != 2 {
			return usagef("give the old and the new file or folder, or --base REV")
		} else if len(paths) > 0 {
			near = paths[len(paths)-1]
		}
		accepted, err := gate.accepted()
		if err != nil {
			return err
		}
		cfg, err := settings.load(near)
		if err != nil {
			return err
		}
		options := compat.Options{Functions: selection.Functions, Relations: *relations}
		if options.Options, err = tools.options(cfg); err != nil {
			return err
		}
		defer tools.python.close()
		var changes []*compat.Change
		if sinceBase {
			changes, err = compat.SinceBase(ctx, *base, paths, cfg)
		} else {
			changes, err = compat.Between(paths[0], paths[1], cfg)
		}
		if err != nil {
			return err
		}
		progress := startProgress(env)
		defer progress.stop()
		options.Progress, options.CrossCheck, options.HowToExplain = progress.update, *crossCheck, "`--explain`"
		r := report.New("compat", cfg)
		for _, c := range changes {
			start := len(r.Functions)
			if err := c.Compare(ctx, options, r); err != nil {
				return err
			}
			if err := c.Confirm(ctx, options.Options, r.Functions[start:]); err != nil {
				return err
			}
		}
		progress.stop()
		if !sinceBase {
			for _, name := range selection.Functions {
				if !slices.ContainsFunc(r.Functions, func(f *pb.Function) bool { return pipeline.Selects(name, f.Module, f.Name) }) {
					r.Errors = append(r.Errors, report.Errorf(nil, "no-such-function", "the old version has no public function named %s", name))
				}
			}
			requireComparisons(r)
		}
		compat.Accept(r, accepted, func(name, digest string) string { return fmt.Sprintf("--accept %s=%s", name, digest) })
		if err := out.show(env, r, compat.Lines(changes)); err != nil {
			return err
		}
		return gate.outcome(r)
	}
}
