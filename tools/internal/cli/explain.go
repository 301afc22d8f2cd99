package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "explain", usage: "PATH...", summary: "Show what is proved of each function, and the invariants inferred.", setup: setupExplain})
}

func setupExplain(flags *flagSet) runFunc {
	write := flags.Bool("write", false, "insert the inferred clauses of the proved functions, changing only comments")
	selection, tools, settings := addSelectionFlags(flags), addToolFlags(flags), addProjectFlags(flags)
	out := &outputFlags{}
	flags.BoolVar(&out.json, "json", false, "print the report as JSON")
	return func(ctx context.Context, env *Env, paths []string) error {
		cfg, projects, err := settings.open(paths)
		if err != nil {
			return err
		}
		options, err := tools.options(cfg)
		if err != nil {
			return err
		}
		defer tools.python.close()
		options.Detailed, options.Explain = true, true
		verifier := pipeline.NewVerifier(options)
		defer verifier.Close()
		r, err := verifier.Report(ctx, projects, *selection)
		if err != nil {
			return err
		}
		requireVerdicts(r, *selection)
		out.explain = !*write
		if err := out.show(env, r, pipeline.Lines(projects...)); err != nil {
			return err
		}
		if *write {
			again := func(overlay map[string][]byte) (*pb.Report, error) {
				projects, err := pipeline.Open(paths, cfg, overlay)
				if err != nil {
					return nil, err
				}
				return verifier.Report(ctx, projects, *selection)
			}
			if err := writeInferred(env, r, again); err != nil {
				return err
			}
		}
		return outcome(r)
	}
}

// holds reports whether f's own obligations were discharged.
func holds(f *pb.Function) bool {
	return f.Status == pb.Status_PROVED || f.Status == pb.Status_CONDITIONAL
}

// writeInferred inserts the inferred clauses of r, once verifying again has shown
// that no verdict suffers from them.
func writeInferred(env *Env, r *pb.Report, again func(overlay map[string][]byte) (*pb.Report, error)) error {
	byFile := map[string][]*pb.Inferred{}
	for _, f := range r.Functions {
		if holds(f) && len(f.Inferred) > 0 && pipeline.Role(f.File) != pb.Source_CONTRACTS {
			byFile[f.File] = append(byFile[f.File], f.Inferred...)
		}
	}
	read := func(file string) ([]byte, error) {
		src, err := os.ReadFile(file)
		if err == nil && !slices.ContainsFunc(r.Sources, func(s *pb.Source) bool { return s.File == file && s.Digest == model.Digest(src) }) {
			err = fmt.Errorf("%s changed while it was being verified", file)
		}
		return src, err
	}
	overlay, counts := map[string][]byte{}, map[string]int{}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		src, err := read(file)
		if err != nil {
			return err
		}
		if src, counts[file], err = pipeline.Annotate(src, byFile[file]); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		} else if counts[file] > 0 {
			overlay[file] = src
		}
	}
	if len(overlay) == 0 {
		env.warnf("There is nothing to write.\n")
		return nil
	}
	after, err := again(overlay)
	if err != nil {
		return err
	}
	for _, f := range r.Functions {
		same := func(g *pb.Function) bool { return g.File == f.File && g.Name == f.Name && g.Status == f.Status }
		if holds(f) && !slices.ContainsFunc(after.Functions, same) {
			return fmt.Errorf("nothing was written: %s is no longer %s with its clauses spelled out; select others with --function", report.Name(f), f.Status)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(overlay)) {
		if _, err := read(file); err != nil {
			return err
		}
		if err := report.WriteFile(file, overlay[file]); err != nil {
			return err
		}
		env.warnf("Added %s to %s\n", report.Plural(counts[file], "line"), file)
	}
	return nil
}
