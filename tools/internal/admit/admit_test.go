package admit_test

// A file in testdata is a series of chunks, each a small program that starts
// with a line `--- Area`, where Area is a row of the table in docs/python.md.
// A line `--- file NAME` starts another file of the same program; the first is
// m.py. A comment `### code` says that a function is refused at that line, and
// `### 2 code` that two are. Every other function must be admitted, and is run
// beside CPython.

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/difftest"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

type chunk struct {
	area, at string
	files    map[string]string
	want     []string // "file:line code"
}

func chunks(t *testing.T) (all []*chunk) {
	paths, err := filepath.Glob("testdata/*.py")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	marker := regexp.MustCompile(`### (\d )?([a-z-]+)`)
	for _, path := range paths {
		var c *chunk
		name := ""
		for i, line := range strings.Split(read(t, path), "\n") {
			if file, ok := strings.CutPrefix(line, "--- file "); ok {
				name = file
				c.files[name] = ""
			} else if area, ok := strings.CutPrefix(line, "--- "); ok {
				c, name = &chunk{area: area, at: fmt.Sprintf("%s:%d", filepath.Base(path), i+1), files: map[string]string{}}, "m.py"
				all = append(all, c)
			} else {
				c.files[name] += line + "\n"
				for _, m := range marker.FindAllStringSubmatch(line, -1) {
					count, _ := strconv.Atoi(strings.TrimSpace(m[1]))
					c.want = append(c.want, slices.Repeat([]string{fmt.Sprintf("%s:%d %s", name, strings.Count(c.files[name], "\n"), m[2])}, max(count, 1))...)
				}
			}
		}
	}
	return all
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestChunks(t *testing.T) {
	for _, c := range chunks(t) {
		t.Run(c.at, func(t *testing.T) {
			t.Parallel()
			p := fixture.New(c.files)
			var got []string
			var funcs []*ir.Func
			for _, e := range p.Module("m", true) {
				if e.Func == nil {
					d := e.Diagnostics[0]
					got = append(got, fmt.Sprintf("%s:%d %s", d.Pos.File, d.Pos.Line, d.Code))
					t.Log(e.Name, d)
				} else if e.Func.Origin == ir.User && !slices.ContainsFunc(ir.Closure(e.Func), func(f *ir.Func) bool { return f.Body == nil && f.Origin != ir.Prelude }) {
					funcs = append(funcs, e.Func)
				}
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(c.want)), slices.Sorted(slices.Values(got))); diff != "" {
				t.Errorf("refusals (-want +got):\n%s", diff)
			}
			if len(funcs) > 0 {
				agree(t, p, funcs)
			}
		})
	}
}

func agree(t *testing.T, p *fixture.Project, funcs []*ir.Func) {
	results, err := difftest.Run(t.Context(), p.Files, p, funcs, difftest.Options{Interpreter: fixture.Python(t), Inputs: 40})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Disagreement != nil {
			t.Errorf("%s", r.Disagreement)
		} else if r.Compared == 0 {
			t.Errorf("no call of %s was compared: %s", r.Func.Name, r.Reason)
		}
	}
}

// Each row of the table must list exactly the codes that the chunks of its area
// are refused with, and each code in the source must be in a row.
func TestTheTableIsTrue(t *testing.T) {
	tested := map[string][]string{}
	for _, c := range chunks(t) {
		tested[c.area] = append(tested[c.area], "")
		for _, want := range c.want {
			tested[c.area] = append(tested[c.area], strings.Fields(want)[1])
		}
	}
	doc := read(t, "../../../docs/python.md")
	_, table, _ := strings.Cut(doc, "| Area |")
	table, _, _ = strings.Cut(table, "\n\n")
	listed := map[string][]string{}
	for _, row := range strings.Split(table, "\n")[2:] {
		cells := strings.Split(strings.ReplaceAll(row, `\|`, ""), "|")
		listed[strings.TrimSpace(cells[1])] = append(strings.Fields(strings.ReplaceAll(cells[4], "`", "")), "")
	}
	for _, codes := range []map[string][]string{tested, listed} {
		for area := range maps.Keys(codes) {
			codes[area] = slices.Compact(slices.Sorted(slices.Values(codes[area])))
		}
	}
	if diff := cmp.Diff(tested, listed); diff != "" {
		t.Errorf("codes by area (-tested +listed):\n%s", diff)
	}
	sources, _ := filepath.Glob("*.go")
	for _, path := range sources {
		for _, m := range regexp.MustCompile(`refusal\([^"\n]*"([a-z-]*[a-z])"`).FindAllStringSubmatch(read(t, path), -1) {
			if !strings.Contains(doc, "`"+m[1]+"`") {
				t.Errorf("%s refuses with %s, which docs/python.md does not list", path, m[1])
			}
		}
	}
}

func TestOrdinaryCodeLowersToPlainTrees(t *testing.T) {
	f := fixture.Source(`
def f(xs: list[int], limit: int | None) -> list[int]:
    out = []
    for x in xs:
        if limit is None or x > limit:
            out.append(x + 1)
    return out
`).Func(t, "m:f")
	want := "(Block (Assign out.0 (MakeSeq)) (For .1 (Len xs.2) (Block (Assign x.3 (Item xs.2 .1)) " +
		"(Cond (Or (Is None limit.4) (Lt (Cast int limit.4) x.3)) (Update out.0 (Push out.0 (Add x.3 1))) <nil>)) <nil>) (Return out.0))"
	if got := strings.Join(strings.Fields(f.Body.String()), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAStubsContractIsProvedOfAnAdmittedBodyAndElseAssumed(t *testing.T) {
	entries := fixture.New(map[string]string{
		"m.py": "def count(n):\n    i = 0\n    while i < n:\n        i += 1\n    return i\ndef size(path):\n    return len(open(path).read())\n",
		"m.contracts.pyi": "#@ ensures result >= 0\n#@ loop 1 invariant i >= 0\ndef count(n: int) -> int:\n    while ...:\n        #@ proof abs(i)\n        ...\n" +
			"#@ ensures result >= 0\ndef size(path: str) -> int: ...\n",
	}).Module("m", false)
	if len(entries) != 2 || entries[0].Func == nil || entries[1].Func == nil {
		t.Fatalf("entries: %+v", entries)
	}
	count, size := entries[0].Func, entries[1].Func
	if count.Origin != ir.User || !count.Body.Any(func(n *ir.Node) bool { return n.Loop != nil && len(n.Loop.Invariants) == 1 && n.Has(ir.Ghost) }) {
		t.Errorf("the loop lacks the stub's invariant or proof line:\n%s", count)
	}
	if size.Origin != ir.Assumed || size.Body != nil || len(entries[1].Diagnostics) != 1 {
		t.Errorf("size is not assumed, with a note why: %+v", entries[1])
	}
}

func TestWhatAVerdictSupposesIsStated(t *testing.T) {
	f := fixture.Source(`
import logging
from collections.abc import Sequence
class Shape:
    def sides(self) -> int: return 0
class Square(Shape):
    def sides(self) -> int: return 4
def note(n: int) -> None:
    logging.info("%d", n)
def f(shapes: Sequence[Shape]) -> None:
    note(len(shapes))
`).Func(t, "m:f")
	for _, part := range []string{"Shape | Square", "tuple[Shape | Square, ...]", "logging"} {
		if !slices.ContainsFunc(f.Hypotheses, func(h string) bool { return strings.Contains(h, part) }) {
			t.Errorf("no hypothesis mentions %q: %q", part, f.Hypotheses)
		}
	}
}

func TestDeclarationsHoldOnlyWhatIsUsed(t *testing.T) {
	p := fixture.New(map[string]string{
		"m.py": "from n import A, B\nprint('import')\nC = A + 1; D = B\ndef f() -> int:\n    return C\n",
		"n.py": "A = 1\nB = input()\n",
	})
	var got []string
	for _, d := range p.Declarations(p.Func(t, "m:f")) {
		got = append(got, d.Module+": "+strings.TrimSpace(d.Source))
	}
	want := []string{"m: from n import A\n\nC = A + 1\ndef f() -> int:\n    return C", "n: A = 1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnmodelledCallsBecomeStepsOnlyOnRequest(t *testing.T) {
	p := fixture.Source("def f(path: str) -> int:\n    with open(path) as file:\n        return len(file.read())\n")
	if e := p.Module("m", true)[0]; e.Func != nil {
		t.Errorf("admitted without Opaque: %s", e.Func)
	}
	e := admit.New(p.Files, ir.Python{Minor: 12}, admit.Options{Opaque: true}).Function("m", "f")[0]
	if e.Func == nil {
		t.Fatal(e.Diagnostics)
	}
	var steps []string
	for _, g := range e.Func.Callees() {
		steps = append(steps, g.Name)
	}
	if diff := cmp.Diff([]string{"open", "<enter>", "len", "<call>.read", "<exit>"}, steps); diff != "" {
		t.Error(diff)
	}
}

// The layout of a class must not depend on which class is asked for first, since separate actions must agree on it.
func TestMutuallyRecursiveClassesHaveOneLayout(t *testing.T) {
	const source = `
class A:
    b: "B"
    def __init__(self, b: "B", n: int) -> None:
        self.b = b
        self.n = n
class B:
    def __init__(self, a: A, n: int) -> None:
        self.a = a
        self.n = n
def a(x: A) -> int: return x.n
def b(x: B) -> int: return x.n
`
	layout := func(first, second string) (keys []string) {
		p := fixture.Source(source)
		for _, name := range []string{first, second} {
			keys = append(keys, p.Function("m", name)[0].Func.Params[0].Var.Type.Key())
		}
		return slices.Sorted(slices.Values(keys))
	}
	if diff := cmp.Diff(layout("a", "b"), layout("b", "a")); diff != "" {
		t.Error(diff)
	}
}
