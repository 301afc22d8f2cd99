// Package report writes a report for people and for other programs: as terminal
// text, JSON, JUnit XML, SARIF, Markdown, an HTML page and a baseline. It decides
// no verdict. In every format, text that comes from users stays text.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// ModuleEntry is the name of the entry that holds errors outside any function.
const ModuleEntry = "<module>"

// New returns an empty report of a verb.
func New(verb string, c config.Config) *pb.Report {
	return &pb.Report{FormatVersion: pb.FormatVersion, Verb: verb, ToolVersion: config.Version, Settings: c.Settings()}
}

// Errorf returns a diagnostic at pos, which may be nil.
func Errorf(pos *ir.Pos, code, format string, args ...any) *pb.Diagnostic {
	d := &pb.Diagnostic{Code: code, Message: Valid(fmt.Sprintf(format, args...))}
	if pos != nil {
		d.File, d.Line, d.Column, d.EndLine, d.EndColumn = Valid(pos.File), int32(pos.Line), int32(pos.Col), int32(pos.EndLine), int32(pos.EndCol)
	}
	return d
}

// Notef is Errorf for a remark that is no failure.
func Notef(pos *ir.Pos, code, format string, args ...any) *pb.Diagnostic {
	d := Errorf(pos, code, format, args...)
	d.Severity = pb.Diagnostic_NOTE
	return d
}

// Valid returns text as the valid UTF-8 that a message must hold.
func Valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// Name returns the qualified name of f.
func Name(f *pb.Function) string { return f.Module + "." + f.Name }

// Passes reports whether f's verdict lets a run pass.
func Passes(f *pb.Function) bool {
	return f.Status == pb.Status_PROVED || f.Status == pb.Status_ADMITTED || f.Status == pb.Status_COMPATIBLE ||
		f.Status == pb.Status_CONDITIONAL && f.Trusted || f.Accepted
}

// Passed reports whether r has a verdict, and nothing in it fails.
func Passed(r *pb.Report) bool {
	return len(r.Functions) > 0 && len(r.Errors) == 0 && !slices.ContainsFunc(r.Functions, func(f *pb.Function) bool { return !Passes(f) })
}

// statuses lists the verdicts, worst first.
func statuses() []pb.Status {
	return []pb.Status{
		pb.Status_REFUTED, pb.Status_DIFFERENT, pb.Status_INCONCLUSIVE, pb.Status_UNSUPPORTED,
		pb.Status_CONDITIONAL, pb.Status_PROVED, pb.Status_COMPATIBLE, pb.Status_ADMITTED,
	}
}

// A tally is the number of functions with one verdict.
type tally struct {
	Status string
	Count  int
}

func tallies(functions []*pb.Function) []tally {
	counts := map[pb.Status]int{}
	for _, f := range functions {
		counts[f.Status]++
	}
	var out []tally
	for _, s := range statuses() {
		if counts[s] > 0 {
			out = append(out, tally{statusName(s), counts[s]})
		}
	}
	return out
}

// statusName is s.String() without building the descriptors, which is slow.
func statusName(s pb.Status) string { return pb.Status_name[int32(s)] }

// Summary counts the verdicts, as in "1 refuted, 12 proved".
func Summary(r *pb.Report) string {
	var parts []string
	if n := len(r.Errors); n > 0 {
		parts = append(parts, Plural(n, "error"))
	}
	if r.Verb == "compat" {
		return strings.Join(append(parts, comparisonSummary(r)), ", ")
	}
	for _, t := range tallies(r.Functions) {
		parts = append(parts, fmt.Sprintf("%d %s", t.Count, strings.ToLower(t.Status)))
	}
	if len(parts) == 0 {
		return "no verdicts"
	}
	return strings.Join(parts, ", ")
}

// comparisonSummary gives the zeros too, so that what was not analysed is never overlooked.
func comparisonSummary(r *pb.Report) string {
	counts, accepted := map[pb.Status]int{}, 0
	for _, f := range r.Functions {
		if f.Accepted {
			accepted++
		} else {
			counts[f.Status]++
		}
	}
	open, refused := counts[pb.Status_INCONCLUSIVE]+counts[pb.Status_CONDITIONAL], counts[pb.Status_UNSUPPORTED]
	return fmt.Sprintf("%d compatible, %d different, %d not analysed (%d inconclusive, %d unsupported), %d accepted, %d unchanged",
		counts[pb.Status_COMPATIBLE], counts[pb.Status_DIFFERENT], open+refused, open, refused, accepted, r.Unchanged)
}

// Plural counts a regular noun, as in "2 errors".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// JSON returns m in its JSON form, the same bytes on every run.
func JSON(m model.Stored) ([]byte, error) {
	data, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(m)
	if err != nil {
		return nil, err
	}
	// protojson varies its white space on purpose.
	var out bytes.Buffer
	err = json.Indent(&out, data, "", "  ")
	return append(out.Bytes(), '\n'), err
}

// ParseJSON reads m from its JSON form, skipping what later versions have added.
func ParseJSON(data []byte, m model.Stored) error {
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, m); err != nil {
		return fmt.Errorf("not a %s: %w", m.ProtoReflect().Descriptor().Name(), err)
	}
	return model.CheckVersion(m)
}

// Merge returns one report with the verdicts of all. A function that several
// of them judge alike appears once.
func Merge(reports []*pb.Report) *pb.Report {
	if len(reports) == 1 {
		return reports[0]
	}
	out := &pb.Report{FormatVersion: pb.FormatVersion, Verb: "report", ToolVersion: config.Version}
	seen := map[string]bool{}
	for _, r := range reports {
		out.Functions = appendNew(out.Functions, r.Functions, seen)
		out.Sources = appendNew(out.Sources, r.Sources, seen)
		out.Provers = appendNew(out.Provers, r.Provers, seen)
		out.Errors = appendNew(out.Errors, r.Errors, seen)
		out.Unchanged += r.Unchanged
	}
	slices.SortStableFunc(out.Functions, func(a, b *pb.Function) int { return strings.Compare(a.Module, b.Module) })
	return out
}

func appendNew[M proto.Message](list, more []M, seen map[string]bool) []M {
	for _, m := range more {
		if key := fmt.Sprintf("%T%s", m, model.Marshal(m)); !seen[key] {
			seen[key] = true
			list = append(list, m)
		}
	}
	return list
}

// WriteFile replaces the file at path, which is left as it was on any failure.
// A device or pipe, such as /dev/stdout, is written to instead.
func WriteFile(path string, data []byte) error {
	write := func() error { return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path))) }
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		write = func() error { return os.WriteFile(path, data, 0o666) }
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := write(); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
