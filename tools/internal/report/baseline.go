package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// baselineDigits is how much of a contract's digest a baseline keeps. It guards
// against oversight, not forgery.
const baselineDigits = 16

// A claim is what a baseline says of one function.
type claim struct {
	status, digest string
	line           int
}

// claims returns the functions of r that pass, by name.
func claims(r *pb.Report) map[string]*pb.Function {
	out := map[string]*pb.Function{}
	for _, f := range r.Functions {
		if Passes(f) {
			out[Name(f)] = f
		}
	}
	return out
}

func shortDigest(f *pb.Function) string {
	return fmt.Sprintf("%.*s", baselineDigits, f.GetDigests().GetContract())
}

// Baseline returns the list of what r proves, to be checked in. The clauses are
// there for reviewers; the digest is what is compared.
func Baseline(r *pb.Report) []byte {
	text := []byte("# What is proved. Written by veripy; review each change as a change of contract.\n")
	proved := claims(r)
	for _, name := range slices.Sorted(maps.Keys(proved)) {
		f := proved[name]
		text = fmt.Appendf(text, "\n%s %s %s\n", statusName(f.Status), shortDigest(f), name)
		for _, clause := range f.Contract {
			text = fmt.Appendf(text, "    %s\n", strings.ReplaceAll(printable(clause), "\n", "\n        "))
		}
	}
	return text
}

// CompareBaseline returns how r differs from the baseline text, which is in file.
func CompareBaseline(r *pb.Report, file string, text []byte) []*pb.Diagnostic {
	var errors []*pb.Diagnostic
	at := func(line int) *ir.Pos { return &ir.Pos{File: file, Line: line, Col: 1} }
	listed := map[string]claim{}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if line = strings.TrimRight(line, " \t\r"); line == "" || strings.ContainsAny(line[:1], "# \t") {
			continue
		}
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && pb.Status_value[fields[0]] != 0 {
			listed[fields[2]] = claim{fields[0], fields[1], i + 1}
		} else {
			errors = append(errors, Errorf(at(i+1), "baseline-malformed", "expected a status, a digest and a name"))
		}
	}
	proved := claims(r)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		switch was, now := listed[name], proved[name]; {
		case now == nil:
			errors = append(errors, Errorf(at(was.line), "baseline-lost", "%s is in the baseline, but is no longer proved", name))
		case was.digest != shortDigest(now):
			d := Errorf(at(was.line), "baseline-changed", "the contract of %s has changed, or a signature, constant or definition that it uses", name)
			d.Notes = append(d.Notes, Notef(nil, "", "it is now:\n%s", strings.Join(now.Contract, "\n")))
			errors = append(errors, d)
		case was.status != statusName(now.Status):
			errors = append(errors, Errorf(at(was.line), "baseline-changed", "%s was %s, and is now %s", name, was.status, statusName(now.Status)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(proved)) {
		if _, ok := listed[name]; !ok {
			errors = append(errors, Errorf(at(0), "baseline-new", "%s is proved, but is not in the baseline", name))
		}
	}
	return errors
}
