package pipeline

// This file is the pipeline cut into Bazel's actions. Encode makes models and a
// source map; Prove turns a model into a result; and Bind checks that
// all of these belong together, so that Verifier.Judge can decide from them.
//
// Two bindings are checked. Files are bound by digest: sources to a source map,
// that to its models, and each model to its results. Besides, Judge admits the
// sources again, and accepts a stored proof only if its digest is that of the
// proposition which the sources give now. The second alone keeps a verdict
// sound; the first says which file is to blame.

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// provedElsewhere reports whether f is an entry of a module that another target
// proves. An instance of a generic function, or a helper that is a goal only
// because it is recursive, is not.
func (a *Admission) provedElsewhere(f *ir.Func) bool {
	return a.deps[f.Module] && (f.Origin == ir.User && f.Contract || f.Origin == ir.Sidecar) &&
		f.ID == f.Module+":"+f.Name && !strings.Contains(f.Name, "<")
}

// Encode returns the models of all that this target must prove, split in parts,
// and its source map.
func (a *Admission) Encode(parts int) (models [][]byte, sourceMap []byte) {
	out := &pb.SourceMap{FormatVersion: pb.FormatVersion, Sources: a.Sources()}
	for _, s := range out.Sources {
		s.File = ""
	}
	goals, seen := make([][]*ir.Func, parts), map[*ir.Func]bool{}
	var visit func(f *ir.Func)
	visit = func(f *ir.Func) {
		if seen[f] || a.provedElsewhere(f) {
			return
		}
		if seen[f] = true; a.isGoal(f) {
			// A function's part depends on its name alone, so adding one disturbs no other part.
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(f.ID))
			part := int(hash.Sum32() >> 8 % uint32(parts))
			goals[part] = append(goals[part], f)
			pos := cmp.Or(f.Pos, &ir.Pos{})
			out.Goals = append(out.Goals, &pb.SourceMap_Origin{Id: f.ID, Line: int32(pos.Line), Column: int32(pos.Col)})
		}
		for _, g := range f.Callees() {
			visit(g)
		}
	}
	for _, e := range a.Entries {
		if admitted(e) {
			visit(e.Func)
		}
	}
	for _, part := range goals {
		data := model.Marshal(a.Encoder.Model(a.Program, part, a.Config.Settings()))
		models, out.Models = append(models, data), append(out.Models, model.Digest(data))
	}
	return models, model.Marshal(out)
}

// Artifact is an output of an action.
type Artifact struct {
	Name string // for messages
	Data []byte
}

// Evidence is the outputs of a target's actions, and of those of all that it relies on.
type Evidence struct{ SourceMaps, Models, Results []Artifact }

// Bound is the part of some evidence that belongs together.
type Bound struct {
	Provers []*pb.Prover     // one for each back end
	Errors  []*pb.Diagnostic // what does not belong
	proofs  []map[string]*pb.Proof
}

// Proof returns what back end i made of the proposition with this digest, or nil.
func (b *Bound) Proof(i int, digest string) *pb.Proof { return b.proofs[i][digest] }

func (b *Bound) errorf(code, format string, args ...any) {
	d := report.Errorf(nil, code, format, args...)
	if !slices.ContainsFunc(b.Errors, func(e *pb.Diagnostic) bool { return e.Message == d.Message }) {
		b.Errors = append(b.Errors, d)
	}
}

// Bind checks that e is about the files of p, and has a result of each back end for each model.
func (p *Project) Bind(e Evidence, backends []string) *Bound {
	b := &Bound{}
	models := map[string]string{} // from digest to name
	for _, m := range e.Models {
		models[model.Digest(m.Data)] = m.Name
	}
	mapped, covered := map[string]bool{}, map[string]bool{}
	for _, file := range e.SourceMaps {
		var m pb.SourceMap
		if err := model.Unmarshal(file.Data, &m); err != nil {
			b.errorf("damaged-artifact", "%s: %v", file.Name, err)
			continue
		}
		p.compareSources(b, &m, covered)
		for _, digest := range m.Models {
			if mapped[digest] = true; models[digest] == "" {
				b.errorf("model-mismatch", "a model that %s names is missing or has changed", file.Name)
			}
		}
	}
	for _, module := range p.Modules {
		if !covered[module] && p.Files.Module(module) != nil {
			b.errorf("source-mismatch", "no source map covers %s", p.named[module])
		}
	}
	for _, m := range e.Models {
		if !mapped[model.Digest(m.Data)] {
			b.errorf("model-mismatch", "%s is not the model of these sources", m.Name)
		}
	}
	b.readResults(e, backends, func(digest string) bool { return mapped[digest] && models[digest] != "" })
	return b
}

// compareSources checks the files of each module in m, and marks the module as covered.
func (p *Project) compareSources(b *Bound, m *pb.SourceMap, covered map[string]bool) {
	type key struct {
		module string
		role   pb.Source_Role
	}
	digests := map[key]string{}
	for _, s := range m.Sources {
		digests[key{s.Module, s.Role}], covered[s.Module] = s.Digest, true
	}
	for _, s := range m.Sources {
		present := false
		for _, file := range cmp.Or(p.Files.Module(s.Module), &closure.Module{}).Files() {
			present = present || Role(file.Path) == s.Role
			if digests[key{s.Module, Role(file.Path)}] != file.Digest() {
				b.errorf("source-mismatch", "%s is not the file that was encoded", file.Path)
			}
		}
		if !present {
			b.errorf("source-mismatch", "%s%s was encoded, but is missing", s.Module, Suffix(s.Role))
		}
	}
}

func (b *Bound) readResults(e Evidence, backends []string, known func(model string) bool) {
	for _, backend := range backends {
		b.Provers, b.proofs = append(b.Provers, &pb.Prover{Backend: backend}), append(b.proofs, map[string]*pb.Proof{})
	}
	answered := map[[2]string]bool{}
	for _, file := range e.Results {
		var r pb.Result
		if err := model.Unmarshal(file.Data, &r); err != nil {
			b.errorf("damaged-artifact", "%s: %v", file.Name, err)
			continue
		}
		i := slices.Index(backends, r.GetProver().GetBackend())
		switch {
		case i < 0:
			b.errorf("result-mismatch", "%s is from the back end %q, which was not selected", file.Name, r.GetProver().GetBackend())
		case !known(r.Model):
			b.errorf("result-mismatch", "%s is the result of another model", file.Name)
		case b.Provers[i].Digest != "" && b.Provers[i].Digest != r.Prover.Digest:
			b.errorf("prover-mismatch", "%s is from another %s than the results before it", file.Name, backends[i])
		default:
			b.Provers[i], answered[[2]string{backends[i], r.Model}] = r.Prover, true
			for _, proof := range r.Proofs {
				// One proposition may be a goal of two models. Either proof serves.
				if !b.proofs[i][proof.Digest].GetDischarged() {
					b.proofs[i][proof.Digest] = proof
				}
			}
		}
	}
	for _, m := range e.Models {
		for _, backend := range backends {
			if digest := model.Digest(m.Data); known(digest) && !answered[[2]string{backend, digest}] {
				b.errorf("result-mismatch", "%s has no result from %s", m.Name, backend)
			}
		}
	}
}

// stored returns the proofs of f, with an open one for each that is missing.
func (b *Bound) stored(a *Admission, f *ir.Func) []*pb.Proof {
	digest := a.Encoder.GoalDigest(f, a.Program.Python)
	proofs := make([]*pb.Proof, len(b.Provers))
	for i, prover := range b.Provers {
		proofs[i] = cmp.Or(b.Proof(i, digest), &pb.Proof{Open: []*pb.Obligation{{
			Code: "no-result", Message: fmt.Sprintf("no result of %s is about %s as it is written now", prover.Backend, name(f)),
		}}})
	}
	return proofs
}
