package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	good = "# @ ensures result > x\ndef good(x: int) -> int:\n    return x + 1\n"
	bad  = "# @ ensures result > x\ndef bad(x: int) -> int:\n    return x\n"
)

func TestUsage(t *testing.T) {
	w := newWorkspace(t, "m.py", good, "args", "verify\r\nm.py\r\n")
	w.veripy("help").exits(0, "verify", "audit")
	w.veripy("help", "verify").exits(0, "--backend")
	w.veripy("@args").exits(0, "1 proved")
	w.veripy().exits(2, "no verb")
	w.veripy("verfy").exits(2, `unknown verb "verfy"`)
	w.veripy("verify").exits(2, "no file or folder")
	w.veripy("verify", "absent.py").exits(2, "absent.py")
	w.veripy("verify", "--backend=yices", "m.py").exits(2, "--backend takes")
	w.veripy("verify", "--python-version=2.7", "m.py").exits(2, "2.7")
	w.veripy("verify", "--function=god", "m.py").exits(1, "no-such-function")
}

func TestRefutationReadsLikeACompiler(t *testing.T) {
	w := newWorkspace(t, "m.py", good+"\n\n"+bad)
	w.veripy("verify", "m.py").exits(1, "PROVED       m.good", "REFUTED      m.bad", "m.py:6:", "    6 | # @ ensures result > x", "call: bad(0)", "returned 0", "1 refuted, 1 proved")
	w.veripy("verify", "--function=good", "m.py").exits(0)
}

func TestBadInputNeverPasses(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"syntax error":     {"n.py", "def f(:\n", "n.py:1:"},
		"stray contract":   {"n.py", "x = 1\n# @ ensures x > 0\n", "n.py:2:"},
		"misspelt clause":  {"n.py", "# @ ensure result\ndef f() -> bool:\n    return False\n", "n.py:1:"},
		"missing import":   {"n.py", "from nowhere import g\n# @ verified\ndef f() -> int:\n    return g()\n", "nowhere"},
		"not UTF-8":        {"n.py", "x = '\xff'\n", "n.py:1:"},
		"orphan sidecar":   {"n.proofs.py", "", "orphan-sidecar"},
		"empty domain":     {"n.py", "# @ requires x < x\ndef f(x: int) -> int:\n    return x\n", "INCONCLUSIVE n.f"},
		"name with a dot":  {"n.v2.py", bad, "REFUTED"},
		"same name in two": {"other/m.py", bad, "REFUTED"},
	} {
		t.Run(name, func(t *testing.T) {
			newWorkspace(t, "m.py", good, c.file, c.text).veripy("verify", ".").exits(1, c.want, "PROVED       m.good")
		})
	}
	newWorkspace(t, "m.py", "def f(): pass\n").veripy("verify", ".").exits(1, "nothing-to-verify")
}

func TestGapsReachEveryCaller(t *testing.T) {
	w := newWorkspace(t, "lib.py", bad, "m.py", `from lib import bad

def helper(x: int) -> int:
    return bad(x)

# @ requires n >= 0
# @ ensures result > 0
def ping(n: int) -> int:
    return 1 if n == 0 else pong(n - 1)

# @ requires n >= 0
# @ ensures result > 0
def pong(n: int) -> int:
    return helper(0) if n == 0 else ping(n - 1)

# @ ensures result > 0
def top() -> int:
    return ping(1)

# @ requires bad(x) > 0 or x == 0
def in_clause(x: int) -> int:
    return x
`+good)
	want := map[string]string{"ping": "CONDITIONAL", "pong": "CONDITIONAL", "top": "CONDITIONAL", "in_clause": "CONDITIONAL", "good": "PROVED"}
	w.veripy("verify", "--json", "m.py").exits(1).gives(want)
	w.veripy("verify", "--function=top", "m.py").exits(1, "this relies on lib.bad, which is not proved", "lib.py:1:")
	// A counterexample that comes from a gap is no contradiction.
	w.veripy("verify", "--function=top", "--cross-check", "m.py").exits(1, "REFUTED      m.top")
}

func TestTrustNamesOneContract(t *testing.T) {
	w := newWorkspace(t,
		"clock.contracts.pyi", "# @ ensures result >= 0\ndef now() -> int: ...\n",
		"m.py", "from clock import now\n# @ ensures result > 0\ndef later() -> int:\n    return now() + 1\n")
	use := w.veripy("verify", "--json", "m.py").exits(1, "relies-on-assumed").report().Functions[0].ReliesOn[0]
	trust := "--trust=" + use.Name + "=" + use.Digest
	w.veripy("verify", trust, "m.py").exits(0, "CONDITIONAL  m.later")
	w.edit("clock.contracts.pyi", ">= 0", ">= 1")
	w.veripy("verify", trust, "m.py").exits(1, "has changed since it was trusted")
}

func TestReportIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	reports := map[string]bool{}
	for _, jobs := range []string{"1", "2", "5"} {
		w := copyOf(t, "shop")
		w.write("shop/more.py", good+bad)
		reports[w.veripy("verify", "--json", "--jobs", jobs, ".").exits(1).stdout] = true
	}
	if len(reports) != 1 {
		t.Errorf("there are %d different reports", len(reports))
	}
}

func TestEveryBackEndMustProve(t *testing.T) {
	// Simplification alone does not prove this one.
	w := newWorkspace(t, "m.py", "# @ requires xs and (forall x in xs :: x > 0)\n# @ ensures result > 0\ndef good(xs: list[int]) -> int:\n    return xs[0]\n")
	w.veripy("verify", "--backend=z3,cvc5", "m.py").exits(0, "(z3: proved, cvc5: proved)")
	timid := w.script("timid", "cvc5 \"$@\" | sed -u s/^unsat/unknown/")
	w.veripy("verify", "--backend=z3,cvc5", "--cvc5", timid, "m.py").exits(1, "INCONCLUSIVE m.good (z3: proved, cvc5: open)")
}

func TestProofBesideCounterexampleIsLoud(t *testing.T) {
	w := newWorkspace(t, "m.py", bad)
	liar := w.script("liar", "z3 \"$@\" | sed -u -E 's/^(sat|unknown)/unsat/'")
	for _, flag := range []string{"--cross-check", "--backend=z3,cvc5"} {
		if r := w.veripy("verify", flag, "--z3", liar, "m.py").exits(2, "INTERNAL ERROR: z3 proved m.bad"); r.stdout != "" {
			t.Errorf("verdicts were printed:\n%s", r.stdout)
		}
	}
}

func TestMissingTools(t *testing.T) {
	w := newWorkspace(t, "good.py", good, "bad.py", bad)
	z3, python := must(exec.LookPath("z3")), w.script("python", "touch ran; exit 1")
	w.veripy("verify", "--python", python, "good.py").exits(0)
	if _, err := os.Stat(w.path("ran")); err == nil {
		t.Error("a passing run started Python")
	}
	w.veripy("verify", "--python", python, "bad.py").exits(2)
	w.env = []string{"PATH=/nonexistent", "VERIPY_HOME=" + w.dir}
	w.veripy("verify", "good.py").exits(2, "veripy install z3")
	w.veripy("verify", "--z3", z3, "bad.py").exits(1, "INCONCLUSIVE", "no-interpreter")
}

func TestOneSetting(t *testing.T) {
	w := newWorkspace(t, "pyproject.toml", "[tool.veripy]\npython-version = \"3.11\"\npath = [\"src\"]\n",
		"src/space/lib.py", good, "src/space/m.py", "from space.lib import good\ntype T = int\n# @ ensures result > 0\ndef one() -> int:\n    return good(0)\n")
	w.veripy("verify", "src").exits(1, "needs Python 3.12")
	w.veripy("verify", "--python-version=3.12", "src").exits(0, "space.m.one")
	w.edit("pyproject.toml", "path", "paths")
	w.veripy("verify", "src").exits(2, `pyproject.toml:3:1: unknown setting "paths"`)
}

func TestCheckRanksBlockers(t *testing.T) {
	w := newWorkspace(t, "m.py", bad+"def f(x): return x\ndef g(x): return x\n", ".venv/x.py", "(", "env/pyvenv.cfg", "", "env/x.py", "(")
	w.veripy("check", ".").exits(0, "ADMITTED     m.bad")
	w.veripy("check", "--all", ".").exits(1, "2 unsupported, 1 admitted", "What blocks admission", "      2  ")
}

func TestBaselineNoticesRetreat(t *testing.T) {
	for name, c := range map[string]struct{ old, with, want string }{
		"comment":   {"LIMIT = 100", "LIMIT = 100  # items", ""},
		"body":      {"total += 2", "total = total + 1 + 1", ""},
		"deleted":   {"# @ requires price >= 0\n# @ ensures 0 <= result <= price\n", "", "baseline-lost"},
		"narrowed":  {"price >= 0", "price >= 5", "baseline-changed"},
		"constant":  {"LIMIT = 100", "LIMIT = 1", "baseline-changed"},
		"new proof": {"LIMIT = 100\n", "LIMIT = 100\n" + good, "baseline-new"},
	} {
		t.Run(name, func(t *testing.T) {
			w := copyOf(t, "shop")
			w.veripy("verify", "--baseline=proved.txt", "--update-baseline", ".").exits(0)
			w.write("proved.txt", strings.ReplaceAll(w.read("proved.txt"), "\n", "\r\n"))
			w.edit("shop/cart.py", c.old, c.with)
			w.veripy("verify", "--baseline=proved.txt", ".").exits(min(len(c.want), 1), c.want)
		})
	}
}

func TestExplainWritesOnlyComments(t *testing.T) {
	w := copyOf(t, "shop")
	w.veripy("explain", "--function=pairs", ".").exits(0, "Hypotheses:", "0 <= n <= LIMIT", "Inferred for the loop at line 17:", "# @ invariant", "Proposition:")
	before := "\ufeff" + strings.ReplaceAll(w.read("shop/cart.py"), "\n", "\r\n")
	w.write("shop/cart.py", before)
	w.veripy("explain", "--write", ".").exits(0, "to shop/cart.py")
	after, kept := w.read("shop/cart.py"), ""
	for line := range strings.Lines(after) {
		if !strings.HasPrefix(line, "        # @ ") || !strings.HasSuffix(line, "\r\n") {
			kept += line
		}
	}
	if kept != before || !strings.Contains(after, "while i < n:\r\n        # @ invariant ") {
		t.Errorf("the file is now:\n%s", after)
	}
	w.tool("black", "--check", "--quiet", "shop/cart.py")
	w.veripy("explain", "--write", ".").exits(0, "nothing to write")
}
