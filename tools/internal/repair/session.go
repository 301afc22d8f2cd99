package repair

// The files are read once, into memory. The engine only ever gets a throw-away
// copy, and the verifier only ever gets bytes that have passed the edit check,
// so neither a slow background process nor an edit to the real files can come
// between the check and the proof. An accepted edit is kept for the next round
// even if it does not finish the proof; a rejected one is dropped whole.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Options say what to repair, and how.
type Options struct {
	Paths     []string // files and folders, as for verify
	Functions []string // if any, only these need be proved; the others must get no worse
	Config    config.Config
	// Verify proves every function of the projects.
	Verify func(context.Context, []*pipeline.Project) (*pb.Report, error)
	// VerifyCommand does the same for the engine, once folders and files are appended.
	VerifyCommand []string

	Engine                string // a shell command
	Rounds                int
	RoundTimeout, Timeout time.Duration // for one run of the engine, and for all rounds
	Record                string        // an existing folder, for what happens in each round
	Progress              func(Round)
}

// An Outcome is how a round ended.
type Outcome string

// The outcomes.
const (
	Proved    Outcome = "proved"
	Unproved  Outcome = "unproved" // the edit is kept, but more is needed
	Rejected  Outcome = "rejected"
	Unchanged Outcome = "unchanged"
	TimedOut  Outcome = "timed-out"
)

// Round is what one run of the engine came to.
type Round struct {
	Number  int
	Outcome Outcome
	Reasons []*pb.Diagnostic // for Rejected
	Report  *pb.Report       // for Proved and Unproved
}

// Session is one repair.
type Session struct {
	Options
	Root     string     // the folder that the paths of the trees start from
	Original Tree       // every file that the verdicts depend on
	Files    Tree       // Original, with the accepted edits
	Report   *pb.Report // on exactly Files

	cwd      string
	first    *pb.Report
	spelling map[string]string // of each file that the modules may have, as the verifier names it
	own      map[string]bool   // the sources of the modules that were named
	search   [][2]string       // a flag, and a folder of the copy, for each that imports resolve from
}

// Start verifies the files as they are, and takes a snapshot of them.
func Start(ctx context.Context, o Options) (*Session, error) {
	s := &Session{Options: o, Original: Tree{}, spelling: map[string]string{}, own: map[string]bool{}}
	projects, err := pipeline.Open(o.Paths, o.Config, nil)
	if err != nil {
		return nil, err
	}
	if s.cwd, err = os.Getwd(); err != nil {
		return nil, err
	}
	if s.Report, err = o.Verify(ctx, projects); err != nil {
		return nil, err
	}
	s.first = s.Report
	s.findRoot(projects)
	for _, source := range s.first.Sources {
		for _, file := range moduleFiles(source.File) {
			s.spelling[s.relative(file)] = filepath.Clean(file)
			if data, err := ReadFile(file); err == nil {
				s.Original[s.relative(file)] = data
			} else if !errors.Is(err, os.ErrNotExist) {
				return nil, err
			}
		}
	}
	s.Files = s.Original
	if path := s.foreignSource(s.first, s.Files); path != "" {
		return nil, fmt.Errorf("%s %w", path, ErrChanged)
	}
	for _, p := range projects {
		for _, name := range p.Modules {
			if m := p.Files.Module(name); m != nil {
				for _, f := range m.Files() {
					s.own[sourceOf(s.relative(f.Path))] = true
				}
			}
		}
	}
	return s, nil
}

func (s *Session) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.cwd, path)
}

// relative returns the path in the trees of a file that the verifier names.
func (s *Session) relative(path string) string {
	rel, _ := filepath.Rel(s.Root, s.absolute(path)) // both are absolute, so it cannot fail
	return rel
}

// findRoot sets Root to the innermost folder around all the files, and the folders that they are imported from.
func (s *Session) findRoot(projects []*pipeline.Project) {
	var dirs []string
	for _, source := range s.first.Sources {
		dirs = append(dirs, filepath.Dir(s.absolute(source.File)))
	}
	within := func(dir, path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
	for _, p := range projects {
		for i, root := range slices.Concat(p.Files.Roots, p.Files.ContractRoots) {
			entry := [2]string{"--path", s.absolute(root)}
			if i >= len(p.Files.Roots) {
				entry[0] = "--contracts"
			}
			if !slices.Contains(s.search, entry) && slices.ContainsFunc(dirs, func(dir string) bool { return within(entry[1], dir) }) {
				s.search, dirs = append(s.search, entry), append(dirs, entry[1])
			}
		}
	}
	s.Root = s.cwd
	for i, dir := range dirs {
		if i == 0 {
			s.Root = dir
		}
		for !within(s.Root, dir) {
			s.Root = filepath.Dir(s.Root)
		}
	}
}

func (s *Session) verifyCommand() []string {
	command := slices.Clone(s.VerifyCommand)
	for _, entry := range s.search {
		command = append(command, entry[0]+"="+s.relative(entry[1]))
	}
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		if s.editable(path) && !isSidecar(path) {
			command = append(command, "./"+path)
		}
	}
	return command
}

// editable reports whether a file belongs to a module that was named. The
// others are not verified whole, so an edit could break them unseen.
func (s *Session) editable(path string) bool { return s.own[sourceOf(path)] }

// inCopy returns r with its paths as the engine sees them.
func (s *Session) inCopy(r *pb.Report) *pb.Report {
	r = proto.CloneOf(r)
	var move func([]*pb.Diagnostic)
	move = func(list []*pb.Diagnostic) {
		for _, d := range list {
			if move(d.Notes); d.File != "" {
				d.File = s.relative(d.File)
			}
		}
	}
	for _, f := range r.Functions {
		f.File, f.Digests = s.relative(f.File), nil
		move(f.Diagnostics)
		for _, t := range f.Theorems {
			t.File = s.relative(t.File)
		}
	}
	return r
}

// Lines returns the lines of a file that Report names.
func (s *Session) Lines(file string) []string { return s.Files.Lines(s.relative(file)) }

// settled reports whether proof text can do no more for f: it is proved, or
// rests only on contracts that are assumed.
func settled(f *pb.Function) bool {
	return report.Passes(f) || f.Status == pb.Status_CONDITIONAL &&
		!slices.ContainsFunc(f.ReliesOn, func(r *pb.Reliance) bool { return r.Standing == pb.Reliance_UNPROVED })
}

// entries returns the functions of r by file and name.
func entries(r *pb.Report) map[[2]string]*pb.Function {
	byName := map[[2]string]*pb.Function{}
	for _, f := range r.Functions {
		byName[[2]string{f.File, f.Name}] = f
	}
	return byName
}

func (s *Session) selected(f *pb.Function) bool {
	return len(s.Functions) == 0 || slices.ContainsFunc(s.Functions, func(name string) bool { return pipeline.Selects(name, f.Module, f.Name) })
}

// failures returns the functions of r that stand in the way: those asked for,
// and any other that is new or was settled at the start.
func (s *Session) failures(r *pb.Report) []*pb.Function {
	excused := map[string]bool{}
	for _, f := range s.first.Functions {
		excused[report.Name(f)] = !settled(f) && !s.selected(f) && f.Name != report.ModuleEntry
	}
	return slices.DeleteFunc(slices.Clone(r.Functions), func(f *pb.Function) bool { return settled(f) || excused[report.Name(f)] })
}

// Result returns Report, less the functions that were not asked for and are not in the way.
func (s *Session) Result() *pb.Report {
	r := proto.CloneOf(s.Report)
	failures := s.failures(r)
	r.Verb, r.Functions = "repair", slices.DeleteFunc(r.Functions, func(f *pb.Function) bool { return !s.selected(f) && !slices.Contains(failures, f) })
	return r
}

// Done reports whether nothing is left to prove.
func (s *Session) Done() bool { return len(s.Report.Errors) == 0 && len(s.failures(s.Report)) == 0 }

// Hopeless returns a function that was asked for and that no proof can save, or nil.
func (s *Session) Hopeless() *pb.Function {
	for _, f := range s.failures(s.Report) {
		if f.Status == pb.Status_REFUTED && !isSidecar(f.File) {
			return f
		}
	}
	return nil
}

// Run asks the engine for edits until the proof is done or a limit is reached.
func (s *Session) Run(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	var last Round
	for n := 1; n <= s.Rounds && limited.Err() == nil && !s.Done() && s.Hopeless() == nil; n++ {
		record := Tree{}
		round, err := s.round(limited, n, last.Reasons, record)
		if errors.Is(err, errTimeout) || err != nil && limited.Err() != nil && ctx.Err() == nil {
			round, err = Round{Number: n, Outcome: TimedOut}, nil
		}
		if err := errors.Join(err, s.save(round, record)); err != nil {
			return err
		}
		last = round
		s.Progress(round)
	}
	return ctx.Err()
}

// round runs the engine once and judges its edit. It adds what it saw to record.
func (s *Session) round(ctx context.Context, n int, rejected []*pb.Diagnostic, record Tree) (Round, error) {
	round := Round{Number: n, Outcome: Rejected}
	deadline, _ := ctx.Deadline()
	limit := min(s.RoundTimeout, time.Until(deadline))
	request, err := s.request(n, limit, rejected)
	if err != nil {
		return round, err
	}
	a, err := s.ask(ctx, request, limit)
	record["request.json"], record["engine.log"] = request, fmt.Appendf(a.output, "\n[exit status %d]\n", a.status)
	if err != nil {
		return round, err
	}
	if len(Changed(s.Files, a.files)) == 0 {
		return Round{Number: n, Outcome: Unchanged}, nil
	}
	record["edit.diff"] = []byte(Diff(s.Files, a.files))
	if round.Reasons = s.checkEdit(a.files); round.Reasons != nil {
		return round, nil
	}
	r, err := s.verify(ctx, a.files)
	if err != nil {
		return round, err
	}
	if round.Reasons = s.checkReport(r, a.files); round.Reasons != nil {
		return round, nil
	}
	s.Files, s.Report = a.files, r
	if round.Outcome, round.Report = Unproved, r; s.Done() {
		round.Outcome = Proved
	}
	return round, nil
}

func (s *Session) checkEdit(files Tree) []*pb.Diagnostic {
	faults := Check(s.Original, files)
	for _, path := range Changed(s.Original, files) {
		if faults == nil && !s.editable(path) {
			faults = append(faults, report.Errorf(&ir.Pos{File: path}, codeDependency,
				"this file belongs to a dependency; to let its proofs change, name it on the command line"))
		}
	}
	return faults
}

// verify proves the given files, in place of those on disk.
func (s *Session) verify(ctx context.Context, files Tree) (*pb.Report, error) {
	overlay := map[string][]byte{}
	for path := range s.Original {
		overlay[s.spelling[path]] = []byte{} // a deleted sidecar is as good as an empty one
	}
	for path, data := range files {
		overlay[s.spelling[path]] = data
	}
	projects, err := pipeline.Open(s.Paths, s.Config, overlay)
	if err != nil {
		return nil, err
	}
	return s.Verify(ctx, projects)
}

// foreignSource returns a file that r depends on and that is not as in files, or "".
func (s *Session) foreignSource(r *pb.Report, files Tree) string {
	for _, source := range r.Sources {
		path := s.relative(source.File)
		if !hasKey(s.Original, path) && !hasKey(files, path) || closure.NewFile(path, files[path]).Digest() != source.Digest {
			return path
		}
	}
	return ""
}

// checkReport returns why the verdicts in r cannot be credited to the edit.
func (s *Session) checkReport(r *pb.Report, files Tree) (faults []*pb.Diagnostic) {
	reject := func(file string, line int32, code, format string, args ...any) {
		faults = append(faults, report.Errorf(&ir.Pos{File: file, Line: int(line), Col: int(min(line, 1))}, code, format, args...))
	}
	if path := s.foreignSource(r, files); path != "" {
		reject(path, 0, codeDependency, "the proof uses this file, which was not among those given; to allow that, name it on the command line")
	}
	before, after := entries(s.first), entries(r)
	for _, old := range s.first.Functions {
		if after[[2]string{old.File, old.Name}] == nil && !isSidecar(old.File) && old.Name != report.ModuleEntry {
			reject(s.relative(old.File), 0, codeRegression, "%s is no longer verified", old.Name)
		}
	}
	assumed := func(f *pb.Function) (names []string) {
		for _, reliance := range f.GetReliesOn() {
			if reliance.Standing == pb.Reliance_ASSUMED || reliance.Standing == pb.Reliance_TRUSTED {
				names = append(names, reliance.Name)
			}
		}
		return names
	}
	for _, f := range r.Functions {
		old := assumed(before[[2]string{f.File, f.Name}])
		if added := slices.DeleteFunc(assumed(f), func(name string) bool { return slices.Contains(old, name) }); len(added) > 0 {
			reject(s.relative(f.File), f.Line, codeAssumption, "%s now rests on a contract that is assumed, not proved: %s", f.Name, strings.Join(added, ", "))
		}
	}
	return faults
}

// save writes the record of a round.
func (s *Session) save(round Round, record Tree) (err error) {
	if round.Report != nil {
		if record["report.json"], err = report.JSON(round.Report); err != nil {
			return err
		}
	}
	reasons, err := messages(round.Reasons)
	if err != nil {
		return err
	}
	if record["outcome.json"], err = marshal(map[string]any{"outcome": round.Outcome, "reasons": reasons}); err != nil {
		return err
	}
	return writeTree(filepath.Join(s.Record, fmt.Sprint("round-", round.Number)), record)
}
