// Package compat decides whether a new version of a function can replace the old
// one for every existing caller.
//
// The cheapest answer comes first. A function whose source closure is unchanged
// is not even admitted. One whose IR is unchanged needs no solver. Otherwise the
// two are tried on a few inputs, then proved to agree by package product, and
// failing that searched thoroughly. [Change.Compare] never runs Python, so it can
// be a cached build action; only [Change.Confirm] says DIFFERENT of a call.
package compat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/compat/source"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	"github.com/veripy/rules_veripy/tools/internal/witness"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

const (
	codeIdentical = "identical"
	codeRemoved   = "removed"

	// digestLength is the hexadecimal digits of a change's digest that are kept.
	digestLength = 16
)

// Options say what to compare, and with which tools.
type Options struct {
	pipeline.Options
	// Functions, if any, are the only ones to compare.
	Functions []string
	// Relations are files of lemmas over both versions.
	Relations []string
}

// A version is one side of a change. It is not safe for concurrent use.
type version struct {
	files   *closure.Files
	tree    *source.Tree
	session *admit.Session
}

func (c *Change) open(python ir.Python) {
	for i, files := range c.Files {
		if c.versions[i] == nil {
			c.versions[i] = &version{files, source.New(files), admit.New(files, python, admit.Options{Opaque: true})}
		}
	}
}

// admit returns the entries of a name: more than one for a property with a setter.
func (v *version) admit(name source.Name) (found []admit.Entry) {
	for _, e := range slices.Concat(v.session.Function(name.Module, name.Name), v.session.Function(name.Module, name.Name+".setter")) {
		if e.Name == name.Name || e.Name == name.Name+".setter" {
			found = append(found, e)
		}
	}
	return found
}

// describe returns a report entry, named as the public name is, for the function at home.
func (v *version) describe(public, home source.Name, def *syntax.FunctionDef) *pb.Function {
	f := &pb.Function{Module: report.Valid(public.Module), Name: public.Name, Line: 1, Column: 1}
	for _, name := range []string{public.Module, home.Module} {
		if m := v.files.Module(name); m != nil {
			f.File = report.Valid(m.Files()[0].Path)
		}
	}
	if def != nil {
		f.Line, f.Column = int32(def.Pos().Line), int32(def.Pos().Col)
	}
	return f
}

func position(f *pb.Function) *ir.Pos {
	return &ir.Pos{File: f.File, Line: int(f.Line), Col: int(f.Column)}
}

// Compare adds to r a verdict on each public function of the old version. It
// leaves INCONCLUSIVE those that seem to differ, with the calls to replay.
func (c *Change) Compare(ctx context.Context, options Options, r *pb.Report) error {
	c.open(options.Config.Python())
	for _, b := range options.Backends {
		if !slices.ContainsFunc(r.Provers, func(p *pb.Prover) bool { return p.Backend == b.Name }) {
			r.Provers = append(r.Provers, &pb.Prover{Backend: b.Name})
		}
	}
	var pairs []*pair
	for _, names := range c.Modules {
		if err := ctx.Err(); err != nil {
			return err
		}
		if fault := c.fault(names); fault != nil {
			r.Functions = append(r.Functions, fault)
			continue
		}
		for _, public := range c.versions[0].tree.Public(names[0]) {
			if len(options.Functions) == 0 || slices.ContainsFunc(options.Functions, func(name string) bool { return pipeline.Selects(name, names[1], public.Name) }) {
				pairs = append(pairs, c.triage(names, public.Name, r)...)
			}
		}
		if len(options.Functions) == 0 {
			for _, class := range c.versions[0].tree.Classes(names[0]) {
				c.compareClass(class, source.Name{Module: names[1], Name: class.Name}, r)
			}
		}
		c.checkImport(names, r)
	}
	if len(options.Functions) == 0 {
		pairs = c.compareHidden(pairs, r)
	}
	if len(pairs) == 0 {
		return nil
	}
	c.versions[1].session.Adopt(c.versions[0].session)
	lemmas := c.versions[1].session.Program().Lemmas
	for _, p := range pairs {
		p.python, p.lemmas, p.unseen = options.Config.Python(), lemmas, map[*ir.Func]string{}
		c.bindSources(p)
		for i, f := range []*ir.Func{p.old, p.updated} {
			for _, g := range ir.Closure(f) {
				if g.Body == nil {
					p.unseen[g] = c.versions[i].tree.Unmodelled(source.Name{Module: g.Module, Name: g.Name}, f.Module)
				}
			}
		}
	}
	// Each back end decides alone, as it does in an action of its own.
	verdicts := make([][]*pb.Function, len(pairs))
	for _, backend := range options.Backends {
		alone := options
		alone.Backends = []pipeline.Backend{backend}
		attempts := make([]*pair, len(pairs))
		for i, p := range pairs {
			attempts[i] = new(*p)
			attempts[i].Function = proto.CloneOf(p.Function)
			verdicts[i] = append(verdicts[i], attempts[i].Function)
		}
		if err := c.decideAll(ctx, attempts, alone, r); err != nil {
			return err
		}
	}
	for i, p := range pairs {
		proto.Reset(p.Function)
		proto.Merge(p.Function, together(verdicts[i], r.Provers))
		for _, attempt := range p.Proofs {
			r.Provers[slices.IndexFunc(r.Provers, func(p *pb.Prover) bool { return p.Backend == attempt.Backend })].Version = attempt.Version
		}
	}
	return nil
}

// bindSources finds the Lean sidecar of p, and records the digests of the new version's files.
func (c *Change) bindSources(p *pair) {
	m := c.Files[1].Module(p.modules[1])
	p.sidecar, p.Digests = pipeline.LeanSidecar(m), &pb.Digests{}
	if home := c.Files[1].Module(p.updated.Module); home != nil && home.Source != nil {
		p.Digests.Source = home.Source.Digest()
	}
	for _, file := range m.Files() {
		if file != m.Source {
			p.Digests.Sidecars = append(p.Digests.Sidecars, pipeline.SourceOf(m.Name, file))
		}
	}
}

// decideAll decides pairs with the one back end of options.
func (c *Change) decideAll(ctx context.Context, pairs []*pair, options Options, r *pb.Report) error {
	if err := c.relate(ctx, pairs, options, r); err != nil {
		return err
	}
	provers := make([]prover, max(options.Jobs, 1))
	defer func() {
		for i := range provers {
			provers[i].close()
		}
	}()
	var done atomic.Int64
	return pipeline.Parallel(ctx, len(pairs), len(provers), func(ctx context.Context, worker, i int) error {
		p := pairs[i]
		if options.Progress != nil {
			options.Progress(int(done.Load()), len(pairs), report.Name(p.Function))
		}
		defer done.Add(1)
		provers[worker].options, provers[worker].backend = &options.Options, options.Backends[0]
		p.prover, p.linker = &provers[worker], product.NewLinker(func(f *ir.Func) string { return p.unseen[f] })
		if err := pipeline.Recover(func() error { return p.decide(ctx) }); err != nil {
			return fmt.Errorf("%s: %w", report.Name(p.Function), err)
		}
		c.realPaths(p.Diagnostics)
		return nil
	})
}

// fault returns the entry for a module of which a version cannot be read, or nil.
func (c *Change) fault(names [2]string) *pb.Function {
	for i, v := range slices.Backward(c.versions[:]) {
		if v.tree.Fault(names[i]) == nil {
			continue
		}
		f := v.describe(source.Name{Module: names[i], Name: report.ModuleEntry}, source.Name{}, nil)
		for _, e := range v.admit(source.Name{Module: names[i], Name: report.ModuleEntry}) {
			f = pipeline.Describe(e)
		}
		f.Status, f.Change = pb.Status_UNSUPPORTED, c.digest([2]source.Name{{Module: names[0]}, {Module: names[1]}})
		if i == 0 {
			c.labelOld(f)
		}
		return f
	}
	return nil
}

func (c *Change) labelOld(f *pb.Function) {
	f.File = c.OldLabel + f.File
	for _, d := range f.Diagnostics {
		d.File = c.OldLabel + d.File
	}
}

func (c *Change) digest(names [2]source.Name) string {
	text := c.versions[0].tree.Digest(names[0]) + c.versions[1].tree.Digest(names[1])
	if names[0].Name != names[1].Name && names[1].Name != "" {
		text += names[0].Name + " " + names[1].Name
	}
	return model.Digest([]byte(text))[:digestLength]
}

// comparedAtHome reports whether was is only another name for something that has an entry where it is defined.
func (c *Change) comparedAtHome(was, oldHome, home source.Name) bool {
	return oldHome != was && oldHome == home && slices.Contains(c.Modules, [2]string{home.Module, home.Module}) && c.versions[0].tree.Exports(home)
}

// triage adds the entries for one public name to r, and returns those that are still to be decided.
func (c *Change) triage(modules [2]string, name string, r *pb.Report) (pairs []*pair) {
	was, now := source.Name{Module: modules[0], Name: name}, source.Name{Module: modules[1], Name: name}
	old, updated := c.versions[0], c.versions[1]
	oldHome, oldDef, _ := old.tree.Resolve(was)
	home, def, gone := updated.tree.Resolve(now)
	if oldDef != nil && def != nil && (was != now || !old.tree.Same(updated.tree, was)) &&
		old.tree.Meddling(was.Module, oldHome) != updated.tree.Meddling(now.Module, home) {
		f := updated.describe(now, home, def)
		f.Status, f.Change = pb.Status_INCONCLUSIVE, c.digest([2]source.Name{was, now})
		f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), product.CodeUnmodelled,
			"the top-level statements of %s that may change what this function uses have changed", now.Module)}
		r.Functions = append(r.Functions, f)
		return nil
	}
	if c.comparedAtHome(was, oldHome, home) {
		return nil
	}
	if oldDef == nil { // a lambda, the result of a call, or something imported from outside
		if oldHome = was; was == now && old.tree.Same(updated.tree, was) || def == nil && !gone && old.tree.Shape(was) == updated.tree.Shape(now) {
			return nil
		}
	}
	f := updated.describe(now, home, def)
	// Two functions that use each other depend on the same source.
	if def != nil && oldHome == home && old.tree.Same(updated.tree, home) {
		if c.OnlyChanged {
			r.Unchanged++
			return nil
		}
		f.Status, f.Diagnostics = pb.Status_COMPATIBLE, []*pb.Diagnostic{report.Notef(nil, codeIdentical, "its source, and all the source that it uses, are unchanged")}
		r.Functions = append(r.Functions, f)
		return nil
	}
	if def == nil {
		f = old.describe(now, oldHome, oldDef)
		f.Status, f.Change = pb.Status_UNSUPPORTED, c.digest([2]source.Name{oldHome, now})
		f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), "no-longer-a-def", "%s has changed, and the new version has no def for it", now.Name)}
		if gone && old.tree.Exists(was) && old.tree.Exists(oldHome) {
			f.Status, f.Diagnostics[0] = pb.Status_DIFFERENT, report.Errorf(position(f), codeRemoved, "%s has been removed", now.Name)
			f.Counterexample = exampleOf(old.admit(oldHome), old.session.Program())
		}
		c.labelOld(f)
		r.Functions = append(r.Functions, f)
		return nil
	}
	change := c.digest([2]source.Name{oldHome, home})
	if was, now := source.Kind(oldDef), source.Kind(def); was != now {
		f.Status, f.Change = pb.Status_INCONCLUSIVE, change
		f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), codeSignature, "it was %s, and is now %s", was, now)}
		r.Functions = append(r.Functions, f)
		return nil
	}
	before, after := old.admit(oldHome), updated.admit(home)
	if len(before) == 0 || len(before) != len(after) {
		f.Status, f.Change = pb.Status_UNSUPPORTED, change
		f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), "unsupported-definition", "the definitions of %s in the two versions cannot be paired", now.Name)}
		r.Functions = append(r.Functions, f)
		return nil
	}
	for i, e := range after {
		f, earlier := pipeline.Describe(e), pipeline.Describe(before[i])
		f.Module, f.Name, f.Change, f.Contract = report.Valid(now.Module), now.Name+strings.TrimPrefix(e.Name, home.Name), change, earlier.Contract
		r.Functions = append(r.Functions, f)
		switch {
		case e.Func == nil || e.Func.Body == nil || f.Status != pb.Status_ADMITTED:
		case before[i].Func == nil || before[i].Func.Body == nil || earlier.Status != pb.Status_ADMITTED:
			c.labelOld(earlier)
			f.Diagnostics = earlier.Diagnostics
		default:
			p := &pair{Function: f, modules: modules, old: before[i].Func, updated: e.Func}
			c.noteLimits(p, [2]source.Name{oldHome, home}, [2]*syntax.FunctionDef{oldDef, def})
			pairs = append(pairs, p)
		}
		f.Status = pb.Status_UNSUPPORTED
	}
	return pairs
}

// exampleOf returns a call of a function that has been removed, if one can be found.
func exampleOf(entries []admit.Entry, prog *ir.Program) *pb.Counterexample {
	if len(entries) == 0 || entries[0].Func == nil {
		return nil
	}
	in, ok := witness.Example(context.Background(), prog, entries[0].Func, nil)
	if !ok {
		return nil
	}
	return &pb.Counterexample{Call: witness.Call(entries[0].Func, in), OldOutcome: "admitted the call", Outcome: "has no such function"}
}

// Confirm replays the candidates of those functions that are of this change, and
// makes DIFFERENT each on which CPython sees the versions differ.
func (c *Change) Confirm(ctx context.Context, options pipeline.Options, functions []*pb.Function) error {
	c.open(options.Config.Python())
	var mu sync.Mutex
	return pipeline.Parallel(ctx, len(functions), max(options.Jobs, 1), func(ctx context.Context, _, i int) error {
		f := functions[i]
		calls := f.Candidates
		if len(calls) == 0 {
			return nil
		}
		f.Candidates = nil
		unconfirmed := func(code, why string) error {
			d := report.Errorf(position(f), code, "%s may tell the versions apart, but %s", replay.Abridge(calls[0]), why)
			if f.Diagnostics = append(f.Diagnostics, d); f.Status == pb.Status_COMPATIBLE {
				d.Severity = pb.Diagnostic_NOTE
			}
			return nil
		}
		if slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(call, "object()") }) {
			return unconfirmed("not-replayed", "it needs an argument of a type that is not modelled")
		}
		mu.Lock()
		subjects, err := c.subjects(f)
		mu.Unlock()
		if err != nil {
			return unconfirmed("not-replayed", "it cannot be replayed: "+err.Error())
		}
		python, err := options.Python(ctx)
		if errors.Is(err, pipeline.ErrMissing) {
			return unconfirmed("no-interpreter", "it cannot be replayed: "+err.Error())
		} else if err != nil {
			return err
		}
		found, err := replay.Interpreter{Path: python, Python: options.Config.Python()}.Differ(ctx, subjects[0], subjects[1], calls)
		if err != nil {
			return err
		} else if found == nil {
			return unconfirmed("not-confirmed", "CPython did not confirm that")
		}
		before, after := found.Outcomes()
		if i := slices.IndexFunc(f.Proofs, (*pb.Attempt).GetDischarged); i >= 0 {
			return &pipeline.InternalError{What: fmt.Sprintf("%s proved %s compatible, but on CPython %s %s in the old version and %s in the new.\nTrust no verdict of this run.",
				f.Proofs[i].Backend, report.Name(f), found.Call, before, after)}
		}
		f.Theorems = nil
		f.Status, f.Counterexample = pb.Status_DIFFERENT, &pb.Counterexample{Call: report.Valid(found.Call), OldOutcome: report.Valid(before), Outcome: report.Valid(after)}
		f.Diagnostics = slices.DeleteFunc(f.Diagnostics, func(d *pb.Diagnostic) bool {
			return !slices.Contains([]string{codeSignature, codeType, codeSchema}, d.Code)
		})
		if !slices.ContainsFunc(f.Diagnostics, func(d *pb.Diagnostic) bool { return d.Severity == pb.Diagnostic_ERROR }) {
			code, message := explain(found)
			f.Diagnostics = slices.Insert(f.Diagnostics, 0, report.Errorf(position(f), code, "%s", message))
		}
		return nil
	})
}

// explain says in which observation two runs differ.
func explain(d *replay.Difference) (code, message string) {
	switch {
	case d.New.State != replay.Ran:
		return product.CodeDomain, "the new version does not admit a call that the old one does"
	case !slices.Equal(d.Old.Raised, d.New.Raised):
		return product.CodeException, "the versions differ in what they raise"
	case d.Old.Value != d.New.Value:
		return product.CodeResult, "the versions return different values"
	case !slices.Equal(d.Old.Args, d.New.Args):
		return product.CodeArguments, "the versions leave their arguments with different contents"
	}
	return product.CodeSharing, "one version returns an argument itself, and the other does not"
}

// subjects prepares both versions of f for replay.
func (c *Change) subjects(f *pb.Function) (subjects [2]*replay.Subject, err error) {
	i := slices.IndexFunc(c.Modules, func(names [2]string) bool { return names[1] == f.Module })
	if i < 0 {
		return subjects, fmt.Errorf("there is no module %s", f.Module)
	}
	var names [2]string
	for side, v := range c.versions {
		home, _, _ := v.tree.Resolve(source.Name{Module: c.Modules[i][side], Name: strings.TrimSuffix(f.Name, ".setter")})
		entries := v.admit(home)
		if strings.HasSuffix(f.Name, ".setter") && len(entries) > 0 {
			entries = entries[1:]
		}
		if len(entries) == 0 || entries[0].Func == nil {
			return subjects, fmt.Errorf("%s is not admitted", f.Name)
		}
		if subjects[side], err = replay.NewSubject(v.files, v.session, entries[0].Func); err != nil {
			return subjects, err
		}
		names[side] = home.Name
	}
	if names[0] != names[1] {
		return subjects, fmt.Errorf("the versions are defined as %s and %s", names[0], names[1])
	}
	return subjects, nil
}

// Accept marks the changes that the user has accepted, by name and digest, and
// says of each other failure how to accept it. spell writes one acceptance.
func Accept(r *pb.Report, accepted map[string]string, spell func(name, digest string) string) {
	for _, f := range r.Functions {
		if f.Status == pb.Status_COMPATIBLE || f.Change == "" {
			continue
		}
		digest, named := accepted[report.Name(f)]
		if f.Accepted = digest == f.Change; f.Accepted {
			continue
		}
		note := report.Notef(nil, "how-to-accept", "if this change is intended, accept it with %s", spell(report.Name(f), f.Change))
		if named {
			note.Code, note.Message = "acceptance-lapsed", "a version has changed since this was accepted; "+note.Message
		}
		f.Diagnostics = append(f.Diagnostics, note)
	}
}
