package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Selection says which functions of a project to report on.
type Selection struct {
	All bool // those with no contract too
	// Functions, if any, are the only ones, each as NAME or MODULE.NAME. Errors
	// outside any function are reported still.
	Functions []string
}

// Selects reports whether name, which is one of s.Functions, means the function.
func Selects(name, module, function string) bool {
	return name == function || name == module+"."+function
}

// Admission is a project in IR.
type Admission struct {
	*Project
	Entries []admit.Entry // the selected functions, in order of module and line
	Program *ir.Program
	Encoder model.Encoder
	Session *admit.Session // not safe for concurrent use

	mu       sync.Mutex
	reported map[*ir.Func]admit.Entry
}

// Admit lowers the selected functions of p, and all that they call.
func (p *Project) Admit(s Selection) *Admission {
	a := &Admission{Project: p, Session: p.newSession(), reported: map[*ir.Func]admit.Entry{}}
	a.Encoder.Lean = func(module string) []byte {
		if m := p.Files.Module(module); m != nil && m.Lean != nil {
			return m.Lean.Data
		}
		return nil
	}
	for _, module := range p.Modules {
		a.Entries = append(a.Entries, p.entries(a.Session, module, s)...)
	}
	for _, e := range a.Entries {
		if e.Func != nil {
			a.reported[e.Func] = e
		}
	}
	a.Program = a.Session.Program()
	return a
}

// Declarations returns the source text that running f needs. It is safe for concurrent use.
func (a *Admission) Declarations(f *ir.Func) []admit.Declaration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Session.Declarations(f)
}

// Subject prepares f for replay. It is safe for concurrent use.
func (a *Admission) Subject(f *ir.Func) (*replay.Subject, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return replay.NewSubject(a.Files, a.Session, f)
}

func (p *Project) newSession() *admit.Session {
	return admit.New(p.Files, p.Config.Python(), admit.Options{})
}

func (p *Project) entries(session *admit.Session, module string, s Selection) []admit.Entry {
	if p.Files.Module(module) == nil {
		pos := ir.Pos{File: p.named[module], Line: 1, Col: 1}
		return []admit.Entry{{Module: module, Name: report.ModuleEntry, File: pos.File, Pos: pos, Diagnostics: []diag.Diagnostic{{
			Code: "orphan-sidecar", Pos: pos, Message: "this sidecar belongs to the module " + module + ", which has no source file",
			Hint: "rename it after the file that it is for, or delete it",
		}}}}
	}
	return slices.DeleteFunc(slices.Clone(session.Module(module, s.All)), func(e admit.Entry) bool {
		return len(s.Functions) > 0 && e.Name != report.ModuleEntry &&
			!slices.ContainsFunc(s.Functions, func(name string) bool { return Selects(name, e.Module, e.Name) })
	})
}

// admitted reports whether e has a function that can be judged. The diagnostics
// of an assumed one only say why its body is not.
func admitted(e admit.Entry) bool {
	return e.Func != nil && (len(e.Diagnostics) == 0 || e.Func.Origin == ir.Assumed)
}

// Describe returns the report entry of e, as ADMITTED or UNSUPPORTED.
func Describe(e admit.Entry) *pb.Function {
	f := &pb.Function{
		Module: report.Valid(e.Module), Name: e.Name, File: report.Valid(e.File), Line: int32(e.Pos.Line), Column: int32(e.Pos.Col),
		Status: pb.Status_UNSUPPORTED,
	}
	for _, d := range e.Diagnostics {
		m := report.Errorf(&d.Pos, d.Code, "%s", d.Message)
		if m.Hint = report.Valid(d.Hint); admitted(e) {
			m.Severity = pb.Diagnostic_NOTE
		}
		f.Diagnostics = append(f.Diagnostics, m)
	}
	if admitted(e) {
		f.Status, f.Contract = pb.Status_ADMITTED, contract(e.Func)
	}
	return f
}

// contract returns the clauses of f, as written.
func contract(f *ir.Func) []string {
	var lines, mutated []string
	for _, c := range f.Requires {
		lines = append(lines, "requires "+report.Valid(c.Text))
	}
	for _, p := range f.Params {
		if p.Mutates {
			mutated = append(mutated, p.Var.Name)
		}
	}
	if len(mutated) > 0 {
		lines = append(lines, "mutates "+strings.Join(mutated, ", "))
	}
	for _, c := range f.Ensures {
		keyword := "ensures "
		if c.Ghost {
			keyword = "ghost_ensures "
		}
		lines = append(lines, keyword+report.Valid(c.Text))
	}
	return lines
}

// Check returns the admission verdicts of p, working on up to jobs modules at once.
func (p *Project) Check(ctx context.Context, s Selection, jobs int) ([]*pb.Function, error) {
	byModule := make([][]*pb.Function, len(p.Modules))
	sessions := make([]*admit.Session, jobs)
	err := Parallel(ctx, len(p.Modules), jobs, func(_ context.Context, worker, i int) error {
		if sessions[worker] == nil {
			sessions[worker] = p.newSession()
		}
		for _, e := range p.entries(sessions[worker], p.Modules[i], s) {
			byModule[i] = append(byModule[i], Describe(e))
		}
		return nil
	})
	return slices.Concat(byModule...), err
}

// Parallel runs task for i = 0, ..., n-1 on workers numbered from 0 to jobs-1,
// and stops at the first error.
func Parallel(ctx context.Context, n, jobs int, task func(ctx context.Context, worker, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(jobs, n) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n && inner.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := Recover(func() error { return task(inner, worker, i) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Sources returns every file that has been read, in order of module.
func (p *Project) Sources() []*pb.Source {
	var out []*pb.Source
	for _, m := range p.Files.Loaded() {
		for _, f := range m.Files() {
			out = append(out, SourceOf(m.Name, f))
		}
	}
	return out
}

// SourceOf returns how a report records a file of a module.
func SourceOf(module string, f *closure.File) *pb.Source {
	return &pb.Source{Module: report.Valid(module), Role: Role(f.Path), Digest: f.Digest(), File: report.Valid(f.Path)}
}

// Lines returns the text of the files that projects have read, for excerpts.
func Lines(projects ...*Project) report.Lines {
	files := sync.OnceValue(func() map[string]*closure.File {
		files := map[string]*closure.File{}
		for _, p := range projects {
			for _, m := range p.Files.Loaded() {
				for _, f := range m.Files() {
					files[f.Path] = f
				}
			}
		}
		return files
	})
	unparsed := CacheLines(func(path string) []byte { return cmp.Or(files()[path], &closure.File{}).Data })
	return func(path string) []string {
		if f := files()[path]; f != nil && Role(path) != pb.Source_LEAN_PROOFS {
			if tree, err := f.Parse(); err == nil {
				return tree.Lines
			}
		}
		return unparsed(path)
	}
}

// CacheLines returns the lines of the files that read gives, decoding each once.
func CacheLines(read func(path string) []byte) report.Lines {
	decoded := map[string][]string{}
	return func(path string) []string {
		if _, ok := decoded[path]; !ok {
			decoded[path] = nil
			if data := read(path); len(data) > 0 {
				decoded[path] = syntax.DisplayLines(data)
			}
		}
		return decoded[path]
	}
}
