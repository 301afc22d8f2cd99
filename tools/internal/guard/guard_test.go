package guard_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/guard"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// workspace is a folder with a copy of testdata.
type workspace struct {
	testing.TB
	dir string
}

func newWorkspace(t testing.TB) workspace {
	w := workspace{t, t.TempDir()}
	if err := os.CopyFS(w.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w workspace) write(path, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, path), []byte(text), 0o644); err != nil {
		w.Fatal(err)
	}
}

// generate writes the guards of module to path, for Python 3.minor.
func (w workspace) generate(module, path string, minor int, postconditions bool) {
	files, python := &closure.Files{Roots: []string{w.dir}}, ir.Python{Minor: minor, DigitLimit: 4300}
	session := admit.New(files, python, admit.Options{})
	var entries []guard.Entry
	for _, e := range session.Module(module, false) {
		if e.Func == nil {
			w.Fatal(e.Name, e.Diagnostics)
		}
		entries = append(entries, guard.Entry{Name: e.Name, Func: e.Func, Verdict: map[bool]string{false: "PROVED", true: "REFUTED"}[e.Name == "wrong"]})
	}
	session.Program()
	text, err := guard.Module(module, entries, guard.Options{
		Files: files, Session: session, Python: python, Postconditions: postconditions, ReportDigest: "d1",
	})
	if err != nil {
		w.Fatal(err)
	}
	w.write(path, text)
}

func (w workspace) run(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(w.Context(), fixture.Program(w, program), args...)
	cmd.Dir = w.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestGuardsOnEachPython(t *testing.T) {
	w := newWorkspace(t)
	for minor := 11; minor <= 14; minor++ {
		w.generate("shop.cart", "plain.py", minor, false)
		w.generate("shop.cart", "strict.py", minor, true)
		w.generate("shop.account", "accounts.py", minor, true)
		if out, err := w.run(fmt.Sprint("python3.", minor), "-B", "-S", "check_guards.py"); err != nil {
			t.Fatalf("3.%d: %v\n%s", minor, err, out)
		}
	}
}

// Each case has a call that a guard once let through, or refused, wrongly.
func TestCases(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range strings.Split(string(text), "\n=== ")[1:] {
		lines := strings.SplitN(chunk, "\n", 3)
		name, want, _ := strings.Cut(lines[0], " ")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := workspace{t, t.TempDir()}
			for _, file := range strings.Split("m.py\n"+lines[2], "\n== ") {
				path, body, _ := strings.Cut(file, "\n")
				w.write(path, body+"\n")
			}
			w.generate("m", "g.py", 12, false)
			last := strings.LastIndex(lines[1], ";") + 1
			script := fmt.Sprintf("import g, m\nfrom m import *\n%s\ntry:\n    print(%s)\nexcept g.GuardError as e:\n    print(type(e).__name__)", lines[1][:last], lines[1][last:])
			if out, err := w.run("python3.12", "-B", "-S", "-c", script); err != nil || out != want+"\n" {
				t.Errorf("got %s (%v), want %s", out, err, want)
			}
		})
	}
}

func TestImportRefusesAnotherEnvironment(t *testing.T) {
	w := newWorkspace(t)
	w.write("checked.py", "#@ ensures raised(\"AssertionError\") <==> n < 0\ndef f(n: int) -> None:\n    assert n >= 0\n")
	w.generate("checked", "guarded.py", 12, false)
	refused := func(want, python string, flags ...string) {
		t.Helper()
		if out, err := w.run(python, append(flags, "-B", "-c", "import guarded")...); (err == nil) != (want == "") || !strings.Contains(out, want) {
			t.Errorf("want %q, got %v\n%s", want, err, out)
		}
	}
	refused("", "python3.12")
	refused("but this is CPython 3.13, Unicode 15.1.0", "python3.13")
	refused("which -O removes", "python3.12", "-O")
	w.write("checked.py", "def f(n: int) -> None:\n    pass\n")
	refused("is not the source of checked", "python3.12")
}

func TestGuardsAreTyped(t *testing.T) {
	w := newWorkspace(t)
	w.generate("shop.cart", "strict.py", 12, true)
	w.write("use.py", "from strict import share\n\nok: int = share(1, kind='a')\nshare('1')\n")
	out, _ := w.run("mypy", "--strict", "--cache-dir", os.DevNull, "use.py")
	if !strings.HasPrefix(out, `use.py:4: error: Argument 1 has incompatible type "str"`) || !strings.Contains(out, "Found 1 error") {
		t.Error(out)
	}
}

// BenchmarkAgainstTypeguard needs typeguard where python3.12 can import it; see docs/guards.md.
func BenchmarkAgainstTypeguard(b *testing.B) {
	w := newWorkspace(b)
	w.write("timed.py", `#@ requires lo <= hi
def clamp(x: int, lo: int, hi: int) -> int:
    return min(max(x, lo), hi)

#@ requires len(xs) > 0
def head(xs: list[int]) -> int:
    return xs[0]
`)
	// With postconditions, since typeguard checks the type of the result too.
	w.generate("timed", "guarded.py", 12, true)
	for b.Loop() {
		out, err := w.run("python3.12", "timing.py")
		if err != nil {
			b.Fatal(err, out)
		}
		for line := range strings.Lines(out) {
			var name string
			var bare, guarded, typeguard float64
			if _, err := fmt.Sscan(line, &name, &bare, &guarded, &typeguard); err != nil {
				b.Fatal(err, out)
			}
			b.ReportMetric(bare, name+"-bare-ns")
			b.ReportMetric(guarded, name+"-guard-ns")
			b.ReportMetric(typeguard, name+"-typeguard-ns")
			if b.ReportMetric(typeguard/guarded, name+"-ratio"); typeguard < 3*guarded {
				b.Errorf("%s: the guard takes %.0f ns, over a third of typeguard's %.0f ns", name, guarded, typeguard)
			}
		}
	}
}
