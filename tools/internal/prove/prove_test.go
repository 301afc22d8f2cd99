package prove_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// admitted returns the functions of source that have a contract.
func admitted(t testing.TB, source string) (*ir.Program, []admit.Entry) {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "m.py"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	session := admit.New(&closure.Files{Roots: []string{root}}, ir.Python{Minor: 12, DigitLimit: 4300}, admit.Options{})
	entries := session.Module("m", false)
	for _, e := range entries {
		if e.Func == nil {
			t.Fatalf("%s is refused: %v", e.Name, e.Diagnostics)
		}
	}
	return session.Program(), entries
}

func read(t testing.TB, path string) string {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func start(t testing.TB, opts prove.Options) *prove.Prover {
	opts.Z3 = "z3"
	p := prove.New(opts)
	t.Cleanup(p.Close)
	return p
}

func codes(open []prove.Open) (out []string) {
	for _, o := range open {
		out = append(append(out, o.Code), codes(o.Notes)...)
	}
	return out
}

// expected returns the code in a comment "# open: CODE" above the def at line.
func expected(source string, line int) string {
	lines := strings.Split(source, "\n")
	for i := line - 2; i >= 0 && strings.HasPrefix(lines[i], "#"); i-- {
		if code, ok := strings.CutPrefix(lines[i], "# open: "); ok {
			return code
		}
	}
	return ""
}

// TestCases proves each function of testdata, but for those marked as open.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.py")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			source := read(t, file)
			p := start(t, prove.Options{Budget: map[bool]uint64{true: smt.DefaultBudget / 4}[strings.Contains(source, "# open: ")]})
			prog, entries := admitted(t, source)
			for _, e := range entries {
				want := expected(source, e.Pos.Line)
				// A failing input would end the attempt early, and hide a false proof.
				search := want == prove.EmptyDomain || want == prove.InvariantFalse
				r, err := p.Prove(t.Context(), prove.Request{Program: prog, Func: e.Func, NoSearch: !search})
				if err != nil {
					t.Fatal(err)
				}
				if got := codes(r.Open); want == "" && !r.Proved() || want != "" && !slices.Contains(got, want) {
					t.Errorf("%s: open obligations are %v, want %q", e.Name, got, want)
				}
			}
		})
	}
}

// Guesses may name any variable, even one that an earlier guess has bound.
func TestAGuessLeavesNoVariableBound(t *testing.T) {
	prog, entries := admitted(t, "# @ verified\ndef f(n: int) -> None:\n    for _ in range(n):\n        pass\n")
	f, i := entries[0].Func, &ir.Var{Name: "i", Type: ir.Int}
	natural := ir.New(ir.Le, ir.Bool, ir.NewInt(0), i.Load())
	guesses := []*ir.Clause{{Expr: ir.NewBinder(ir.Forall, ir.Bool, i, ir.NewInt(0), f.Params[0].Var.Load(), natural)}, {Expr: natural}}
	loop := vc.Generate(prog, f, vc.Hints{}).Loops[0].Node.Loop
	if err := vc.Generate(prog, f, vc.Hints{Invariants: map[*ir.Loop][]*ir.Clause{loop: guesses}}).Err; err != nil {
		t.Fatal(err)
	}
}
