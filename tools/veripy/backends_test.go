package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Lean's automation does not find that no square is 2 modulo 4.
const (
	square    = "# @ ensures result % 4 != 2\ndef square(n: int) -> int:\n    return n * n\n"
	oldSquare = "def two(n: int) -> bool:\n    return n * n % 4 == 2\n"
	newSquare = "def two(n: int) -> bool:\n    return False\n"
	byCases   = `have : n_1 % 4 = 0 ∨ n_1 % 4 = 1 ∨ n_1 % 4 = 2 ∨ n_1 % 4 = 3 := by omega
  rw [times, Int.mul_emod]
  rcases this with h | h | h | h <;> simp [h]`
)

// theoremsFor returns what a user would copy from the output into a sidecar.
func (r run) theoremsFor(sidecar string) string {
	r.Helper()
	_, rest, found := strings.Cut(r.stdout, "-- To prove in "+sidecar+":\n")
	if !found {
		r.Fatalf("veripy %s has nothing to prove in %s\n%s%s", r.args, sidecar, r.stdout, r.stderr)
	}
	return rest[:strings.LastIndex(rest, "\n\n")+1]
}

func TestExplainedTheoremsCanBePasted(t *testing.T) {
	t.Parallel()
	// Both functions have the one goal, and a package's sidecar is not named after it.
	w := newWorkspace(t, "shapes/__init__.py", square+strings.Replace(square, "square", "area", 1))
	const sidecar = "shapes/__init__.proofs.lean"
	theorems := w.veripy("explain", "--backend=z3,lean", "shapes").exits(1, "(z3: proved, lean: open)", "to prove in __init__.proofs.lean").theoremsFor(sidecar)
	w.write(sidecar, strings.Replace(theorems, "sorry", byCases, 1))
	w.veripy("seal", "--backend=lean", "--output=shapes.zip", "shapes").exits(0, "2 proved")
	w.edit(sidecar, "omega", "sorry")
	w.veripy("audit", "shapes.zip").exits(1, sidecar, "source-mismatch")
}

func TestComparisonIsProvedByHand(t *testing.T) {
	t.Parallel()
	const unchanged = "\n\nasync def unchanged(): ...\n"
	w := newWorkspace(t, "v1/m.py", oldSquare+unchanged, "v2/m.py", newSquare+unchanged)
	const sidecar = "v2/m.proofs.lean"
	theorems := w.veripy("compat", "--backend=z3,lean", "--explain", "v1", "v2").exits(1, "INCONCLUSIVE m.two (z3: proved, lean: open)").theoremsFor(sidecar)

	w.write(sidecar, theorems)
	w.veripy("compat", "--backend=lean", "v1", "v2").exits(1, sidecar+":5:3: error", "`sorry`", "lean-sidecar-refused")
	w.write(sidecar, regexp.MustCompile(`¬.*:= by\s+sorry`).ReplaceAllString(theorems, "n_1 = n_1 := rfl"))
	w.veripy("compat", "--backend=lean", "v1", "v2").exits(1, "is not a proof of the statement")

	w.write(sidecar, strings.Replace(theorems, "sorry", byCases, 1))
	r := w.veripy("compat", "--backend=lean", "--json", "v1", "v2").exits(0).gives(map[string]string{"two": "COMPATIBLE", "unchanged": "COMPATIBLE"}).report()
	want := &pb.Source{Module: "m", Role: pb.Source_LEAN_PROOFS, File: sidecar, Digest: model.Digest([]byte(w.read(sidecar)))}
	if got := r.Functions[0].Digests.GetSidecars(); len(got) != 1 || !proto.Equal(got[0], want) || r.Provers[0].Version == "" {
		t.Errorf("the report has the sidecars %v and the provers %v", got, r.Provers)
	}
}

func TestRelationIsProvedByHand(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "old.py", oldSquare, "new.py", newSquare, "r.proofs.py",
		"import after\nimport before\n\n# @ ensures n * n % 4 != 2\ndef never(n: int) -> None:\n    pass\n\n"+
			"# @ ensures before.two(n) == after.two(n)\ndef two(n: int) -> None:\n    never(n)\n")
	args := []string{"compat", "--backend=lean", "--explain", "--relation=r.proofs.py", "old.py", "new.py"}
	theorems := w.veripy(args...).exits(1, "relation-not-proved").theoremsFor("new.proofs.lean")
	w.write("new.proofs.lean", strings.Replace(theorems, "sorry", byCases, 1))
	w.veripy(args...).exits(0, "COMPATIBLE   new.two")
}

func TestEveryBackEndMustCompare(t *testing.T) {
	t.Parallel()
	const head = "def total(xs: list[int]) -> int:\n"
	w := newWorkspace(t, "old.py", head+"    t = 0\n    for x in xs:\n        t += x\n    return t\n", "new.py", head+"    return sum(xs)\n")
	w.veripy("compat", "--backend=z3,cvc5", "old.py", "new.py").exits(0, "(z3: proved, cvc5: proved)")
	timid := w.script("timid", "cvc5 \"$@\" | sed -u s/^unsat/unknown/")
	atOnce := w.veripy("compat", "--backend=z3,cvc5", "--cvc5", timid, "--json", "old.py", "new.py").exits(1).report()

	// One action for each back end gives the same verdict.
	files := []string{"--old=new=old.py", "--new=new=new.py"}
	w.veripy(slices.Concat([]string{"compare", "--out=z3"}, files)...).exits(0)
	w.veripy(slices.Concat([]string{"compare", "--out=cvc5", "--backend=cvc5", "--cvc5", timid}, files)...).exits(0)
	w.veripy(slices.Concat([]string{"compare-test", "z3", "cvc5"}, files)...).exits(1, report.Printer{}.Function(&pb.Function{
		Module: "new", Name: "total", Status: pb.Status_INCONCLUSIVE, Proofs: atOnce.Functions[0].Proofs,
	}), "(z3: proved, cvc5: open)", "error: cvc5: ")

	w.edit("new.py", "sum(xs)", "sum(xs) + 0")
	w.veripy(slices.Concat([]string{"compare", "--out=z3"}, files)...).exits(0)
	w.veripy(slices.Concat([]string{"compare-test", "z3", "cvc5"}, files)...).exits(2, "not of one comparison")
}

func TestComparisonBesideDifferenceIsLoud(t *testing.T) {
	t.Parallel()
	// Only a solver finds the difference.
	const head = "def f(n: int) -> bool:\n    return "
	w := newWorkspace(t, "old.py", head+"7 * n + 11 == 6300018\n", "new.py", head+"False\n")
	liar := w.script("liar", `z3 "$@" | sed -u -E '0,/^(sat|unknown)/s//unsat/'`)
	const loud = "INTERNAL ERROR: z3 proved new.f compatible, but on CPython f(900001)"
	w.veripy("compat", "--z3", liar, "old.py", "new.py").exits(0)
	if r := w.veripy("compat", "--z3", liar, "--cross-check", "old.py", "new.py").exits(2, loud); r.stdout != "" {
		t.Errorf("verdicts were printed:\n%s", r.stdout)
	}
	files := []string{"--old=new=old.py", "--new=new=new.py"}
	w.veripy(slices.Concat([]string{"compare", "--out=z3", "--z3", liar}, files)...).exits(0)
	w.veripy(slices.Concat([]string{"compare", "--out=cvc5", "--backend=cvc5"}, files)...).exits(0)
	w.veripy(slices.Concat([]string{"compare-test", "z3", "cvc5"}, files)...).exits(2, loud)
}

func TestMissingBackEndIsExplained(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "m.py", square)
	w.env = []string{"PATH=" + w.dir, "HOME=" + w.dir, "XDG_CACHE_HOME=" + w.dir}
	for _, args := range [][]string{{"verify", "m.py"}, {"compat", "m.py", "m.py"}} {
		w.veripy(append(args, "--backend=lean")...).exits(2, "lean is not installed: run `veripy install lean`")
		w.veripy(append(args, "--backend=cvc5")...).exits(2, "cvc5 is not installed", "--cvc5 PATH")
	}
}
