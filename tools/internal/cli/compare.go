package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	register(verb{name: "compare-test", usage: "RESULT...", summary: "Replay the calls that compare found, and give verdicts.", action: true, setup: setupCompareTest})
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
	// A Lean sidecar that is yet to be written has a path too. One that exists comes last, and so counts.
	for _, spell := range []func(string) string{pipeline.LeanPath, func(path string) string { return path }} {
		for i, side := range v.sides {
			for _, arg := range slices.Concat(side.files[:]...) {
				module, path, _ := strings.Cut(arg, "=")
				name(spell(path), fmt.Sprintf("<%d>%s%s", i, module, pipeline.Suffix(pipeline.Role(spell(path)))))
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
		for _, t := range f.Theorems {
			swap(&t.File)
		}
		for _, s := range f.GetDigests().GetSidecars() {
			swap(&s.File)
		}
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
		options.Python, options.HowToExplain = nil, explainInTest
		r := report.New("compat", cfg)
		if err := change.Compare(ctx, options, r); err != nil {
			return err
		}
		for i, backend := range options.Backends {
			if r.Provers[i].Digest, err = model.FileDigest(backend.Path); err != nil {
				return err
			}
		}
		versions.respell(r)
		return report.WriteFile(*out, model.Marshal(r))
	}
}

// readComparisons returns the one report that the results of several back ends give.
func readComparisons(paths []string) (*pb.Report, error) {
	reports := make([]*pb.Report, len(paths))
	for i, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		reports[i] = &pb.Report{}
		if err := model.Unmarshal(data, reports[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return compat.Merge(reports)
}

func setupCompareTest(flags *flagSet) runFunc {
	versions, tools, gate := addVersionFlags(flags), addToolFlags(flags), addGateFlags(flags)
	label := flags.String("label", "", "the `label` of the test")
	out := &outputFlags{}
	out.addExplainFlag(flags)
	return func(ctx context.Context, env *Env, args []string) error {
		if len(args) == 0 {
			return usagef("give the file that compare wrote for each back end")
		}
		accepted, err := gate.accepted()
		if err != nil {
			return err
		}
		r, err := readComparisons(args)
		if err != nil {
			return err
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
		if err := out.show(env, r, lines); err != nil {
			return err
		}
		return gate.outcome(r)
	}
}
