package report

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestText(t *testing.T) {
	d := Errorf(&ir.Pos{File: "m.py", Line: 2, Col: 16, EndLine: 2, EndCol: 21}, "exception", "IndexError escapes")
	d.Hint = "check the length"
	r := &pb.Report{Functions: []*pb.Function{
		{Module: "m", Name: "g", Status: pb.Status_PROVED},
		{Module: "m", Name: "f", Status: pb.Status_REFUTED, Diagnostics: []*pb.Diagnostic{d}, Counterexample: &pb.Counterexample{Call: "f([])", Outcome: "raised IndexError"}},
	}}
	got := Printer{Lines: func(string) []string { return []string{"def f(xs):", "\treturn ['日本', xs[0]]"} }}.Text(r)
	want := `PROVED       m.g
REFUTED      m.f
m.py:2:16: error: IndexError escapes [exception]
    2 |     return ['日本', xs[0]]
      |                     ^~~~~
  help: check the length
  call: f([])
  CPython: raised IndexError

1 refuted, 1 proved
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestExcerptOfAnySpanIsShort(t *testing.T) {
	p := Printer{Lines: func(string) []string { return []string{strings.Repeat("x", 5000), ""} }}
	for _, pos := range []ir.Pos{{Line: 1, Col: 4000, EndLine: 9}, {Line: 1, Col: 9000}, {Line: 2, Col: 1}, {Line: 3}, {Line: 1, Col: -1, EndLine: 1, EndCol: 9000}} {
		if text := p.Text(&pb.Report{Errors: []*pb.Diagnostic{Errorf(&pos, "c", "m")}}); len(text) > 3*maxExcerpt {
			t.Errorf("%v takes %d bytes", pos, len(text))
		}
	}
}

const markup = "</pre><b>&amp;\"]]>{0}[a](b)\n```\n\x1b[2J\u202e"

// markedUp has markup in every field that a user's code or files can fill.
func markedUp() (*pb.Report, Lines) {
	d := &pb.Diagnostic{Code: "c", File: "a b#.py", Line: 1, Column: 1, Message: markup, Hint: markup, Notes: []*pb.Diagnostic{{Message: markup}}}
	r := New("verify", config.Default())
	r.Label, r.Errors = markup, []*pb.Diagnostic{{Code: "e", File: markup, Message: markup}}
	r.Functions = []*pb.Function{{
		Module: markup, Name: markup, File: markup, Line: 1, Status: pb.Status_REFUTED, Diagnostics: []*pb.Diagnostic{d},
		Contract: []string{markup}, Hypotheses: []string{markup}, Counterexample: &pb.Counterexample{Call: markup, Outcome: markup},
		ReliesOn: []*pb.Reliance{{Name: markup, Standing: pb.Reliance_ASSUMED, Digest: markup}},
	}}
	return r, func(string) []string { return []string{markup} }
}

func TestUsersTextStaysText(t *testing.T) {
	r, lines := markedUp()
	if text := (Printer{Lines: lines, Explain: true}).Text(r); strings.ContainsAny(text, "\x1b\u202e") || !strings.Contains(text, `\x1b[2J\u202e`) {
		t.Errorf("terminal:\n%q", text)
	}
	if page := string(must(HTML(r, lines))); strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;/pre&gt;&lt;b&gt;&amp;amp;") {
		t.Errorf("HTML:\n%s", page)
	}

	var junit struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal(must(JUnit(r, lines)), &junit); err != nil {
		t.Fatal(err)
	}
	if s := junit.Suite; s.Tests != 2 || s.Failures != 2 || s.Cases[0].Name != strings.ReplaceAll(markup, "\x1b", "\uFFFD") {
		t.Errorf("JUnit: %+v", s)
	}

	var sarif struct {
		Runs []struct {
			Results []struct {
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	if err := json.Unmarshal(must(SARIF(r)), &sarif); err != nil {
		t.Fatal(err)
	}
	result := sarif.Runs[0].Results[0]
	if !strings.Contains(result.Message.Text, `{{0}}\[a\](b)`) || strings.Contains(result.Message.Text, "[a](b)") || result.Locations[0].PhysicalLocation.ArtifactLocation.URI != "a%20b%23.py" {
		t.Errorf("SARIF: %+v", result)
	}

	parts := strings.Split(string(Markdown(r, lines)), "``````")
	if len(parts) != 3 || parts[0] != "### veripy: 1 error, 1 refuted\n\n" || parts[2] != "\n" {
		t.Errorf("Markdown: %q", parts)
	}
}

func TestJSON(t *testing.T) {
	r, _ := markedUp()
	var back pb.Report
	if err := ParseJSON(must(JSON(r)), &back); err != nil || !proto.Equal(r, &back) {
		t.Errorf("round trip: %v", err)
	}
	for text, want := range map[string]string{`{"format_version": 99}`: "upgrade veripy", `{}`: "no format version", `[`: "not a Report"} {
		if err := ParseJSON([]byte(text), &back); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestPassed(t *testing.T) {
	for status := range pb.Status_name {
		s := pb.Status(status)
		want := s == pb.Status_PROVED || s == pb.Status_ADMITTED || s == pb.Status_COMPATIBLE
		if got := Passed(&pb.Report{Functions: []*pb.Function{{Status: s}}}); got != want {
			t.Errorf("%v passes: %v", s, got)
		}
		if got := Passes(&pb.Function{Status: s, Trusted: true}); got != (want || s == pb.Status_CONDITIONAL) {
			t.Errorf("%v passes when trusted: %v", s, got)
		}
	}
	if Passed(&pb.Report{}) || Passed(&pb.Report{Functions: []*pb.Function{{Status: pb.Status_PROVED}}, Errors: []*pb.Diagnostic{{}}}) {
		t.Error("an empty report passes, or one with an error")
	}
}

func TestBlockersCountFunctions(t *testing.T) {
	refused := func(codes ...string) *pb.Function {
		f := &pb.Function{Status: pb.Status_UNSUPPORTED}
		for _, code := range codes {
			f.Diagnostics = append(f.Diagnostics, &pb.Diagnostic{Code: code, File: "m.py"})
		}
		return f
	}
	got := strings.Fields(Blockers(&pb.Report{Functions: []*pb.Function{refused("a", "a", "a"), refused("b"), refused("b")}}))
	if want := "2 b first at m.py 1 a first at m.py"; !strings.HasSuffix(strings.Join(got, " "), want) {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestWriteFile(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(0, os.WriteFile(target, []byte("old"), 0o700))
	must(0, os.Symlink(target, link))
	must(0, WriteFile(link, []byte("new")))
	if got, mode := string(must(os.ReadFile(target))), must(os.Stat(target)).Mode(); got != "new" || mode != 0o700 || len(must(os.ReadDir(dir))) != 2 {
		t.Errorf("the target has %q and mode %v", got, mode)
	}
}
