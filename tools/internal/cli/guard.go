package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/guard"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "guard", usage: "PATH...", summary: "Write modules that check at run time what the proofs assume.", setup: setupGuard})
}

type guardCommand struct {
	postconditions, allowUnproved bool
	reportPath                    string
	outputs                       []string
	tools                         *toolFlags
	modules                       *moduleFlags
	out                           *outputFlags
}

func setupGuard(flags *flagSet) runFunc {
	g := &guardCommand{}
	flags.BoolVar(&g.postconditions, "postconditions", false, "also check results, exceptions and postconditions")
	flags.BoolVar(&g.allowUnproved, "allow-unproved", false, "also guard functions that are not proved")
	flags.StringArrayVar(&g.outputs, "output", nil, "write only the guards of `MODULE=FILE`, not m_guarded.py beside each m.py (repeatable)")
	flags.StringVar(&g.reportPath, "report", "", "take the verdicts from this JSON report `file`, instead of verifying")
	g.tools, g.modules, g.out = addToolFlags(flags), addModuleFlags(flags, addProjectFlags(flags)), addOutputFlags(flags)
	return g.run
}

func (g *guardCommand) projects(paths []string) ([]*pipeline.Project, error) {
	if len(g.modules.files[pipeline.Own]) == 0 {
		_, projects, err := g.modules.open(paths)
		return projects, err
	} else if len(paths) > 0 {
		return nil, usagef("--src cannot be used with a PATH")
	}
	p, err := g.modules.project()
	return []*pipeline.Project{p}, err
}

func (g *guardCommand) run(ctx context.Context, env *Env, paths []string) error {
	projects, err := g.projects(paths)
	if err != nil {
		return err
	} else if len(projects) == 0 {
		return usagef("there is no Python file to guard")
	}
	destinations, err := g.destinations(projects)
	if err != nil {
		return err
	}
	verdicts, digest, err := g.verdicts(ctx, env, projects)
	if err != nil {
		return err
	}
	r := report.New("guard", projects[0].Config)
	var files []output
	for _, p := range projects {
		a := p.Admit(pipeline.Selection{})
		opts := guard.Options{Files: p.Files, Session: a, Python: p.Config.Python(), Postconditions: g.postconditions, ReportDigest: digest}
		for _, module := range p.Modules {
			entries, err := g.entries(a, module, destinations, verdicts, opts, r)
			if err != nil {
				return err
			}
			if path := destinations[module]; len(entries) > 0 || len(g.outputs) > 0 {
				files = append(files, output{path, func() ([]byte, error) {
					text, err := guard.Module(module, entries, opts)
					return []byte(text), err
				}})
			}
		}
	}
	requireVerdicts(r, pipeline.Selection{})
	if len(r.Errors) > 0 {
		return g.out.emit(env, r, pipeline.Lines(projects...))
	}
	// A build action that succeeds says nothing.
	if err := writeFiles(files...); err != nil || len(paths) == 0 && !g.out.json {
		return err
	}
	for _, file := range files {
		if file.path != "" {
			env.warnf("veripy: wrote %s\n", file.path)
		}
	}
	return g.out.show(env, r, pipeline.Lines(projects...))
}

// destinations returns where the guards of each module go.
func (g *guardCommand) destinations(projects []*pipeline.Project) (map[string]string, error) {
	beside, given := map[string]string{}, map[string]string{}
	for _, p := range projects {
		for _, module := range p.Modules {
			if _, twice := beside[module]; twice {
				return nil, usagef("two modules are named %s; guard them separately", module)
			}
			if m := p.Files.Module(module); m != nil && m.Source != nil {
				dir, name := filepath.Split(strings.TrimSuffix(m.Source.Path, ".py"))
				beside[module] = dir + strings.Replace(name, "__init__", "init", 1) + "_guarded.py"
			}
		}
	}
	for _, arg := range g.outputs {
		module, path, _ := strings.Cut(arg, "=")
		if given[module] = path; path == "" || beside[module] == "" {
			return nil, usagef("--output takes MODULE=FILE for a module being guarded, not %q", arg)
		}
	}
	if len(given) == 0 {
		given = beside
	}
	for _, path := range given {
		if text, err := os.ReadFile(path); err == nil && len(text) > 0 && !guard.IsGenerated(text) {
			return nil, usagef("%s exists and is not a guard module", path)
		}
	}
	return given, nil
}

// verdicts returns the report that guards record, and its digest.
func (g *guardCommand) verdicts(ctx context.Context, env *Env, projects []*pipeline.Project) (*pb.Report, string, error) {
	r, cfg := &pb.Report{}, projects[0].Config
	if g.reportPath != "" {
		data, err := os.ReadFile(g.reportPath)
		if err == nil {
			err = report.ParseJSON(data, r)
		}
		if err != nil {
			return nil, "", fmt.Errorf("reading the report %s: %w", g.reportPath, err)
		} else if r.Settings.GetPythonVersion() != cfg.PythonVersion || r.Settings.GetDigitLimit() != cfg.DigitLimit {
			return nil, "", fmt.Errorf("%s is a report for another Python version or digit limit", g.reportPath)
		}
		return r, fmt.Sprintf("%x", sha256.Sum256(data)), nil
	}
	options, err := g.tools.options(cfg)
	if err != nil {
		return nil, "", err
	}
	defer g.tools.python.close()
	progress := startProgress(env)
	defer progress.stop()
	options.Detailed, options.Progress = true, progress.update
	verifier := pipeline.NewVerifier(options)
	defer verifier.Close()
	if r, err = verifier.Report(ctx, projects, pipeline.Selection{}); err != nil {
		return nil, "", err
	}
	data, err := report.JSON(r)
	return r, fmt.Sprintf("%x", sha256.Sum256(data)), err
}

// entries returns the functions of a module to guard, and adds their verdicts to r.
func (g *guardCommand) entries(
	a *pipeline.Admission, module string, destinations map[string]string, verdicts *pb.Report, opts guard.Options, r *pb.Report,
) (entries []guard.Entry, err error) {
	for _, e := range a.Entries {
		if e.Module != module || destinations[module] == "" || strings.HasSuffix(e.File, closure.ProofsSuffix) || e.Func != nil && e.Func.Origin != ir.User {
			continue
		}
		verdict := pipeline.Describe(e)
		if e.Func != nil {
			i := slices.IndexFunc(verdicts.Functions, func(f *pb.Function) bool { return isVerdictOn(f, e) })
			if i < 0 {
				return nil, fmt.Errorf("the report has no proof attempt of %s.%s as its sources now are", e.Module, e.Name)
			}
			verdict = verdicts.Functions[i]
			verdict.Hypotheses = append(verdict.Hypotheses, "Checked scope. "+opts.Scope(), "Run-time boundary. "+guard.Boundary)
		}
		if !report.Passes(verdict) && (!g.allowUnproved || e.Name == "<module>") {
			d := report.Errorf(&e.Pos, "unproved-guard", "%s is %s, so no guards were written", report.Name(verdict), verdict.Status)
			d.Hint = "prove it, or pass --allow-unproved (`allow_unproved = True` in Bazel)"
			r.Errors = append(r.Errors, d)
		}
		r.Functions = append(r.Functions, verdict)
		entries = append(entries, guard.Entry{Name: e.Name, Func: e.Func, Verdict: verdict.Status.String()})
	}
	return entries, nil
}

// isVerdictOn reports whether f comes from verifying e, with the same files.
func isVerdictOn(f *pb.Function, e admit.Entry) bool {
	digests := []string{f.Digests.GetSource()}
	for _, s := range slices.Concat(f.Digests.GetSidecars(), f.Digests.GetDependencies()) {
		digests = append(digests, s.Digest)
	}
	attempted := slices.Contains([]pb.Status{pb.Status_PROVED, pb.Status_CONDITIONAL, pb.Status_REFUTED, pb.Status_INCONCLUSIVE}, f.Status)
	return attempted && f.Module == e.Module && f.Name == e.Name && int(f.Line) == e.Pos.Line &&
		!slices.ContainsFunc(e.Sources, func(file *closure.File) bool { return !slices.Contains(digests, file.Digest()) })
}
