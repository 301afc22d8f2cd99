package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "compare", summary: "Prove two versions compatible, or find calls that may differ.", action: true, setup: setupCompare})
	register(verb{name: "compare-test", usage: "RESULT", summary: "Replay the calls that compare found, and give verdicts.", action: true, setup: setupCompareTest})
}

// versionFlags name the files of two targets.
type versionFlags struct {
	sides     [2]*moduleFlags
	relations *[]string
}

func addVersionFlags(flags *flagSet) *versionFlags {
	v, settings := &versionFlags{relations: addRelationFlag(flags)}, addConfigFlags(flags)
	for i, side := range []string{"old", "new"} {
		v.sides[i] = &moduleFlags{configFlags: settings}
		flags.StringArrayVar(&v.sides[i].files[pipeline.Own], side, nil, "`MODULE=PATH` of a source or sidecar of the "+side+" target (repeatable)")
		flags.StringArrayVar(&v.sides[i].files[pipeline.External], side+"-dep", nil, "`MODULE=PATH` of one that it depends on (repeatable)")
	}
	return v
}

func (v *versionFlags) open() (*compat.Change, config.Config, error) {
	var projects [2]*pipeline.Project
	for i, side := range v.sides {
		var err error
		if projects[i], err = side.project(); err != nil {
			return nil, config.Config{}, err
		}
	}
	return compat.Pair(projects[0], projects[1]), projects[1].Config, nil
}

// respell swaps each path in r with a name that is the same in the action and in the test.
func (v *versionFlags) respell(r *pb.Report) {
	other := map[string]string{}
	name := func(path, stable string) { other[path], other[stable] = stable, path }
	for i, side := range v.sides {
		for _, list := range side.files {
			for _, arg := range list {
				module, path, _ := strings.Cut(arg, "=")
				name(path, fmt.Sprintf("<%d>%s%s", i, module, pipeline.Suffix(pipeline.Role(path))))
			}
		}
	}
	for i, path := range *v.relations {
		name(path, fmt.Sprintf("<relation %d>", i))
	}
	swap := func(file *string) {
		if respelt, ok := other[*file]; ok {
			*file = respelt
		}
	}
	var swapAll func([]*pb.Diagnostic)
	swapAll = func(diagnostics []*pb.Diagnostic) {
		for _, d := range diagnostics {
			swap(&d.File)
			swapAll(d.Notes)
		}
	}
	swapAll(r.Errors)
	for _, f := range r.Functions {
		swap(&f.File)
		swapAll(f.Diagnostics)
	}
}

func setupCompare(flags *flagSet) runFunc {
	versions, tools := addVersionFlags(flags), addToolFlags(flags)
	out := flags.String("out", "", "the `file` to write the result to")
	return func(ctx context.Context, _ *Env, _ []string) error {
		if *out == "" {
			return usagef("--out is required")
		}
		change, cfg, err := versions.open()
		if err != nil {
			return err
		}
		options := compat.Options{Relations: *versions.relations}
		if options.Options, err = tools.options(cfg); err != nil {
			return err
		}
		options.Python = nil
		r := report.New("compat", cfg)
		if err := change.Compare(ctx, options, r); err != nil {
			return err
		}
		versions.respell(r)
		return report.WriteFile(*out, model.Marshal(r))
	}
}

func setupCompareTest(flags *flagSet) runFunc {
	versions, tools, gate := addVersionFlags(flags), addToolFlags(flags), addGateFlags(flags)
	label := flags.String("label", "", "the `label` of the test")
	return func(ctx context.Context, env *Env, args []string) error {
		if len(args) != 1 {
			return usagef("give the one file that compare wrote")
		}
		accepted, err := gate.accepted()
		if err != nil {
			return err
		}
		data, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		r := &pb.Report{}
		if err := model.Unmarshal(data, r); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		change, cfg, err := versions.open()
		if err != nil {
			return err
		}
		options, err := tools.judging(cfg)
		if err != nil {
			return err
		}
		defer tools.python.close()
		versions.respell(r)
		if err := change.Confirm(ctx, options, r.Functions); err != nil {
			return err
		}
		r.Label = *label
		requireComparisons(r)
		compat.Accept(r, accepted, func(name, digest string) string { return fmt.Sprintf("`accept = {%q: %q}`", name, digest) })
		// A case must not fail in JUnit if it does not fail the test.
		lines, gated := compat.Lines(nil), proto.CloneOf(r)
		for _, f := range gated.Functions {
			f.Accepted = !gate.fails(f) && !report.Passes(f) || f.Accepted
		}
		outputs := []output{{os.Getenv("XML_OUTPUT_FILE"), func() ([]byte, error) { return report.JUnit(gated, lines) }}}
		if dir := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR"); dir != "" {
			outputs = append(outputs, output{filepath.Join(dir, "report.json"), func() ([]byte, error) { return report.JSON(r) }})
		}
		if err := writeFiles(outputs...); err != nil {
			return err
		}
		if err := (&outputFlags{}).show(env, r, lines); err != nil {
			return err
		}
		return gate.outcome(r)
	}
}
