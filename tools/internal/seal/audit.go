package seal

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A Store returns the contents of a file that a report names.
type Store func(s *pb.Source) ([]byte, error)

// Source is the Store of the archive.
func (a *Archive) Source(s *pb.Source) ([]byte, error) {
	data, ok := a.Sources[SourceName(s)]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// Tree is a checkout.
type Tree struct {
	Root string   // what a report's paths are relative to
	Path []string // where to look by module name for a file that is not there
}

func (t Tree) find(s *pb.Source) (string, error) {
	places := []string{filepath.Join(t.Root, s.File)}
	if filepath.IsAbs(s.File) {
		places[0] = s.File
	}
	for _, dir := range t.Path {
		places = append(places, filepath.Join(dir, importPath(s)))
	}
	for _, place := range places {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() {
			return place, nil
		}
	}
	return "", fs.ErrNotExist
}

// Source is the Store of the tree.
func (t Tree) Source(s *pb.Source) ([]byte, error) {
	path, err := t.find(s)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Audit returns how the tree differs from the files that r was made from.
func (t Tree) Audit(r *pb.Report) []*pb.Diagnostic {
	errors := compare(r, t.Source, "the tree")
	known := map[string]bool{}
	for _, s := range r.Sources {
		known[SourceName(s)] = true
	}
	for _, s := range r.Sources {
		if stem := strings.TrimSuffix(s.File, ".py"); s.Role == pb.Source_CODE && filepath.Base(stem) != "__init__" {
			shadow := &pb.Source{Module: s.Module, Role: s.Role, File: stem + "/__init__.py"}
			if _, err := t.find(shadow); err == nil && !slices.ContainsFunc(r.Sources, func(o *pb.Source) bool { return o.File == shadow.File }) {
				errors = append(errors, report.Errorf(&ir.Pos{File: shadow.File}, "source-mismatch", "Python imports this package in place of %s, which the report was made from", s.File))
			}
		}
		for _, role := range []pb.Source_Role{pb.Source_PROOFS, pb.Source_LEAN_PROOFS, pb.Source_CONTRACTS} {
			sidecar := &pb.Source{Module: s.Module, Role: role, File: strings.TrimSuffix(s.File, ".py") + pipeline.Suffix(role)}
			if s.Role != pb.Source_CODE || known[SourceName(sidecar)] {
				continue
			}
			if _, err := t.find(sidecar); err == nil {
				errors = append(errors, report.Errorf(&ir.Pos{File: sidecar.File}, "source-mismatch", "this sidecar is in the tree, but the report was made without it"))
			}
		}
	}
	return errors
}

// compare returns how the files in a store differ from those that r was made from.
func compare(r *pb.Report, store Store, where string) (errors []*pb.Diagnostic) {
	digests := map[string]string{}
	for _, s := range r.Sources {
		digests[s.File] = s.Digest
		if data, err := store(s); err != nil {
			errors = append(errors, report.Errorf(&ir.Pos{File: s.File}, "source-mismatch", "this file cannot be read from %s: %v", where, err))
		} else if model.Digest(data) != s.Digest {
			errors = append(errors, report.Errorf(&ir.Pos{File: s.File}, "source-mismatch", "in %s, this is not the file that the report was made from", where))
		}
	}
	for _, f := range r.Functions {
		d := f.GetDigests()
		stale := func(s *pb.Source) bool { return s.Digest == "" || digests[s.File] != s.Digest }
		if report.Passes(f) && slices.ContainsFunc(slices.Concat(d.GetSidecars(), d.GetDependencies(), []*pb.Source{{File: f.File, Digest: d.GetSource()}}), stale) {
			errors = append(errors, report.Errorf(nil, "report-mismatch", "the verdict on %s is not bound to the report's sources", report.Name(f)))
		}
	}
	return errors
}

// Lines returns the text of the files of r that store holds unchanged.
func Lines(r *pb.Report, store Store) report.Lines {
	return pipeline.CacheLines(func(file string) []byte {
		var found []byte
		for _, s := range r.Sources {
			if s.File != file {
				continue
			}
			var err error
			if found, err = store(s); err != nil || model.Digest(found) != s.Digest {
				return nil
			}
		}
		return found
	})
}

// project returns the project that r is about, with its files in a store.
func project(r *pb.Report, cfg config.Config, store Store) *pipeline.Project {
	own := map[string]bool{}
	for _, f := range r.Functions {
		own[f.Module] = true
	}
	var files []pipeline.ModuleFile
	sources := map[string]*pb.Source{}
	for _, s := range r.Sources {
		file := pipeline.ModuleFile{Module: s.Module, Path: s.File, Use: pipeline.External}
		if own[s.Module] {
			file.Use = pipeline.Own
		}
		files, sources[s.File] = append(files, file), s
	}
	return pipeline.FromModules(files, cfg, func(path string) ([]byte, error) { return store(sources[path]) })
}

// Backends returns the names of the back ends that r was proved with.
func Backends(r *pb.Report) (names []string) {
	for _, p := range r.Provers {
		names = append(names, p.Backend)
	}
	return names
}

// Audit returns how the parts of a do not belong together. It compares digests
// only, so any later veripy can audit the archive.
func (a *Archive) Audit() []*pb.Diagnostic {
	r := a.Report
	bound := project(r, config.Default(), a.Source).Bind(a.Evidence, Backends(r))
	errors := slices.Concat(a.Damage, compare(r, a.Source, "the archive"), bound.Errors)
	for i, prover := range bound.Provers {
		if prover.Digest != r.Provers[i].Digest {
			errors = append(errors, report.Errorf(nil, "prover-mismatch", "the results are not from the %s that the report names", prover.Backend))
		}
	}
	for _, f := range r.Functions {
		assumed := slices.ContainsFunc(f.ReliesOn, func(use *pb.Reliance) bool { return use.Name == report.Name(f) })
		proved := len(r.Provers) > 0
		for i := range r.Provers {
			proved = proved && bound.Proof(i, f.GetDigests().GetModel()).GetDischarged()
		}
		if report.Passes(f) && !proved && (!assumed || !f.Trusted) {
			errors = append(errors, report.Errorf(nil, "result-mismatch", "the report says that %s is %s, but no result does", report.Name(f), f.Status))
		}
	}
	return errors
}

// AuditProver returns an error unless the file at path is the very prover that r names.
func AuditProver(r *pb.Report, backend, path string) (*pb.Diagnostic, error) {
	digest, err := model.FileDigest(path)
	if err != nil || slices.ContainsFunc(r.Provers, func(p *pb.Prover) bool { return p.Backend == backend && p.Digest == digest }) {
		return nil, err
	}
	return report.Errorf(nil, "prover-mismatch", "%s is not the %s that the report records", path, backend), nil
}

// Reprove verifies the files of r again, from a store that has been audited. It
// returns the new report, with an error for each verdict of r that is not borne out.
func Reprove(ctx context.Context, r *pb.Report, store Store, options pipeline.Options) (*pb.Report, error) {
	options.Detailed, options.Trust = true, map[string]string{}
	for _, f := range r.Functions {
		for _, use := range f.ReliesOn {
			if use.Standing == pb.Reliance_TRUSTED {
				options.Trust[use.Name] = use.Digest
			}
		}
	}
	verifier := pipeline.NewVerifier(options)
	defer verifier.Close()
	var selection pipeline.Selection
	for _, f := range r.Functions {
		selection.Functions = append(selection.Functions, report.Name(f))
	}
	again, err := verifier.Report(ctx, []*pipeline.Project{project(r, options.Config, store)}, selection)
	if err != nil {
		return nil, err
	}
	now := map[string]*pb.Function{}
	for _, f := range again.Functions {
		now[report.Name(f)] = f
	}
	for _, f := range r.Functions {
		if g := now[report.Name(f)]; report.Passes(f) && (g.GetStatus() != f.Status || !slices.Equal(g.Contract, f.Contract)) {
			again.Errors = append(again.Errors, report.Errorf(nil, "reprove-mismatch", "the report says that %s is %s, which proving it again does not bear out", report.Name(f), f.Status))
		}
	}
	again.Label, again.Errors = r.Label, append(again.Errors, r.Errors...)
	return again, nil
}
