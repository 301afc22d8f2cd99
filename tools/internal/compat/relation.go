package compat

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A relation file is the sidecar of an empty module that can import the versions
// as `before` and `after`. All three are verified as any code is. The lemma named
// after a function is then used at the start of a product that calls both
// versions, so its requires are obligations under the old version's.

const relationModule, oldModule, newModule = "relation", "before", "after"

// A relation is a lemma over two versions, with those versions as it sees them.
type relation struct {
	lemma    *ir.Func
	funcs    [2]*ir.Func
	program  *ir.Program
	verdicts []*pb.Function // on the lemma, and on both versions' contracts
	theorems []*pb.Theorem  // what Lean left open of those, and of what they rely on
}

// relate verifies the relation files of each module, and gives each of pairs its lemma.
func (c *Change) relate(ctx context.Context, pairs []*pair, options Options, r *pb.Report) error {
	for _, path := range options.Relations {
		stem := strings.TrimSuffix(filepath.Base(path), closure.ProofsSuffix)
		for _, names := range c.Modules {
			if len(c.Modules) > 1 && !strings.HasSuffix("."+names[1], "."+stem) {
				continue
			}
			own := slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool { return p.modules != names })
			if len(own) == 0 {
				continue
			}
			if err := c.relateModule(ctx, own, path, options, r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Change) relateModule(ctx context.Context, pairs []*pair, path string, options Options, r *pb.Report) error {
	project, err := c.relationProject(pairs[0].modules, path, options)
	if err != nil {
		return err
	}
	admission := project.Admit(pipeline.Selection{})
	verifier := pipeline.NewVerifier(options.Options)
	verdicts, err := verifier.Verify(ctx, admission)
	if verifier.Close(); err != nil {
		return err
	}
	for _, v := range verdicts {
		if v.Name == report.ModuleEntry {
			c.realPaths(v.Diagnostics)
			r.Errors = addDiagnostics(r.Errors, v.Diagnostics)
		}
	}
	for _, p := range pairs {
		p.findRelation(admission, verdicts)
	}
	return nil
}

func (c *Change) relationProject(names [2]string, path string, options Options) (*pipeline.Project, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files := reopened(c.Files[1])
	empty := strings.TrimSuffix(path, closure.ProofsSuffix) + ".relation.py"
	files.Overlay = map[string][]byte{filepath.Clean(path): text, filepath.Clean(empty): {}}
	if files.Explicit == nil {
		files.Explicit = map[string]closure.Paths{}
	}
	// Every goal is proved by hand in the new version's Lean sidecar, unless the old one has its own.
	lean := pipeline.LeanSidecar(c.Files[1].Module(names[1]))
	files.Overlay[filepath.Clean(lean.Path)] = lean.Data
	files.Explicit[relationModule] = closure.Paths{Source: empty, Proofs: path, Lean: lean.Path}
	for i, name := range []string{oldModule, newModule} {
		if m := c.Files[i].Module(names[i]); m != nil {
			paths := pathsOf(m, func(f *closure.File) string {
				files.Overlay[filepath.Clean(name+":"+f.Path)] = f.Data
				return name + ":" + f.Path
			})
			paths.Lean = cmp.Or(m.Lean, lean).Path
			files.Explicit[name] = paths
		}
	}
	return &pipeline.Project{Config: options.Config, Files: files, Modules: []string{relationModule, oldModule, newModule}}, nil
}

// realPaths points diagnostics about a relation's project at the user's files.
func (c *Change) realPaths(diagnostics []*pb.Diagnostic) {
	for _, d := range diagnostics {
		if rest, old := strings.CutPrefix(d.File, oldModule+":"); old {
			d.File = c.OldLabel + rest
		} else {
			d.File = strings.TrimPrefix(d.File, newModule+":")
		}
		c.realPaths(d.Notes)
	}
}

func (p *pair) findRelation(a *pipeline.Admission, verdicts []*pb.Function) {
	found := &relation{program: a.Program}
	for i, e := range a.Entries {
		if e.Module == relationModule && e.Name == strings.ReplaceAll(p.Name, ".", "_") {
			found.lemma, p.relation = e.Func, found
		} else if e.Module == relationModule || e.Name != p.Name {
			continue
		}
		found.verdicts = append(found.verdicts, verdicts[i])
	}
	if p.relation != found {
		return
	}
	for _, v := range verdicts {
		needs := func(user *pb.Function) bool {
			return user == v || slices.ContainsFunc(user.ReliesOn, func(use *pb.Reliance) bool { return use.Name == report.Name(v) })
		}
		if slices.ContainsFunc(found.verdicts, needs) {
			found.theorems = report.AddTheorems(found.theorems, v.Theorems...)
		}
	}
	p.Digests.Sidecars = append(p.Digests.Sidecars, pipeline.SourceOf(relationModule, a.Files.Module(relationModule).Proofs))
	if old := a.Files.Module(oldModule); old != nil && old.Lean.Path != p.sidecar.Path {
		p.Digests.Sidecars = append(p.Digests.Sidecars, pipeline.SourceOf(oldModule, old.Lean))
	}
	for _, f := range a.Program.Funcs {
		if i := slices.Index([]string{oldModule, newModule}, f.Module); i >= 0 && f.Name == p.Name {
			found.funcs[i] = f
		}
	}
}

// byRelation proves the pair from its lemma.
func (p *pair) byRelation(ctx context.Context) (bool, error) {
	rel := p.relation
	reject := func(code, format string, args ...any) (bool, error) {
		p.open = append(p.open, report.Errorf(p.updated.Pos, code, format, args...))
		return false, nil
	}
	for _, v := range rel.verdicts {
		if v.Status != pb.Status_PROVED {
			proved, err := reject("relation-not-proved", "the relation needs %s, which is %s", report.Name(v), strings.ToLower(v.Status.String()))
			p.open, p.Theorems = append(p.open, proto.CloneOf(v).Diagnostics...), rel.theorems
			return proved, err
		}
	}
	for i, f := range []*ir.Func{p.old, p.updated} {
		if g := rel.funcs[i]; g == nil || product.Effectful(g) || p.linker.Key(g) != p.linker.Key(f) || p.linker.DomainKey(g) != p.linker.DomainKey(f) {
			return reject("relation-mismatch", "the lemma must call before.%s and after.%[1]s, which may use no class of their own module and no import that has changed", p.Name)
		}
	}
	for _, g := range rel.funcs {
		// The product trusts the contracts below g, and only a verdict that reaches them says that they hold.
		if !slices.Contains(ir.Closure(rel.lemma), g) && !slices.ContainsFunc(rel.verdicts, func(v *pb.Function) bool { return v.Module == g.Module }) {
			return reject("relation-mismatch", "the lemma must call before.%s and after.%[1]s", p.Name)
		}
	}
	if !slices.EqualFunc(rel.lemma.Params, p.old.Params, func(a, b *ir.Param) bool { return a.Var.Type == b.Var.Type }) {
		return reject("relation-mismatch", "the lemma must take the parameters of the old version")
	}
	return p.eachCase(forms(rel.funcs[0], rel.funcs[1]), rel.funcs[0], rel.funcs[1], func(c *product.Case) (bool, error) {
		joint := p.linker.Build(c, product.Plan{Plain: true, Lemma: rel.lemma})
		prog := *rel.program
		prog.Funcs = append(slices.Clip(prog.Funcs), joint.Func)
		return p.attempt(ctx, &prog, joint.Func, joint, false)
	})
}
