package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/seal"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "audit", usage: "FILE", summary: "Check that a JSON report or a sealed archive is about this tree.", setup: setupAudit})
}

func addTreeFlags(flags *flagSet) *seal.Tree {
	tree := &seal.Tree{}
	flags.StringVar(&tree.Root, "root", ".", "the `folder` that the report's paths are relative to")
	flags.StringArrayVar(&tree.Path, "path", nil, "look in this `folder` for modules that are not under the root (repeatable)")
	return tree
}

// readReport returns the report in a JSON file or a sealed archive, and the archive.
func readReport(path string) (r *pb.Report, archive *seal.Archive, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	if r = new(pb.Report); !seal.IsArchive(data) {
		err = report.ParseJSON(data, r)
	} else if archive, err = seal.Read(data); err == nil {
		r = archive.Report
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, archive, nil
}

func setupAudit(flags *flagSet) runFunc {
	tree := addTreeFlags(flags)
	alone := flags.Bool("no-tree", false, "check an archive on its own")
	reprove := flags.Bool("reprove", false, "also prove everything again, trusting no stored result")
	tools := &toolFlags{backends: addBackendFlags(flags), python: addPythonFlags(flags), jobs: addJobsFlag(flags)}
	out := addOutputFlags(flags)
	return func(ctx context.Context, env *Env, args []string) error {
		if len(args) != 1 {
			return usagef("audit takes one report or archive")
		}
		r, archive, err := readReport(args[0])
		if err != nil {
			return err
		}
		cfg, err := config.FromSettings(r.Settings)
		if err != nil || r.Verb != "verify" {
			return fmt.Errorf("%s is not the report of one run of verify or of one test", args[0])
		}
		findings, store := report.New("audit", cfg), seal.Store(tree.Source)
		if archive != nil {
			findings.Errors, store = archive.Audit(), archive.Source
		} else if *alone {
			return usagef("--no-tree needs an archive: a report does not hold its sources")
		}
		if !*alone {
			findings.Errors = append(findings.Errors, tree.Audit(r)...)
		}
		if !flags.Changed("backend") {
			tools.backends.selected = seal.Backends(r)
		}
		if err := auditProvers(r, tools.backends, *reprove, findings); err != nil {
			return err
		}
		if len(findings.Errors) > 0 {
			// The stored verdicts say nothing about these files, so none is shown.
			return out.emit(env, findings, func(string) []string { return nil })
		}
		if *reprove {
			options, err := tools.options(cfg)
			if err != nil {
				return err
			}
			defer tools.python.close()
			if r, err = seal.Reprove(ctx, r, store, options); err != nil {
				return err
			}
		} else {
			env.warnf("The digests match. Nothing was proved again, so this trusts the veripy that made %s, and where it was kept.\n", args[0])
		}
		return out.emit(env, r, seal.Lines(r, store))
	}
}

// auditProvers compares each prover named by a flag with the one that r records.
// When proving again, a prover is a tool and may be any.
func auditProvers(r *pb.Report, flags *backendFlags, reprove bool, findings *pb.Report) error {
	for _, name := range pipeline.BackendNames() {
		if reprove || *flags.paths[name] == "" {
			continue
		}
		mismatch, err := seal.AuditProver(r, name, *flags.paths[name])
		if err != nil {
			return err
		} else if mismatch != nil {
			findings.Errors = append(findings.Errors, mismatch)
		}
	}
	return nil
}
