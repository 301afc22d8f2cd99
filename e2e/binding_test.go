package e2e

import (
	"os"
	"os/exec"
	"testing"
)

func TestSeal(t *testing.T) {
	w := shared()
	w.bazel(t, success, "build", "//billing:verify", "--output_groups=veripy_seal")
	const archive = "bazel-bin/billing/verify.seal.zip"
	expect(t, 0, w.command("bin/veripy", "audit", "--reprove", archive))

	other := &workspace{dir: t.TempDir()}
	other.write(t, "z3", "#!/bin/sh\nexec z3 \"$@\"\n")
	wantText(t, expect(t, 1, w.command("bin/veripy", "audit", "--z3", other.path("z3"), archive)), "z3")

	w.edit(t, "money/cents.py", "// 2", "// 3")
	wantText(t, expect(t, 1, w.command("bin/veripy", "audit", archive)), "money/cents.py")
}

// TestEvidenceIsBoundToItsInputs runs a test on a copy of its runfiles in which
// one file is wrong, as a corrupt cache would leave them.
func TestEvidenceIsBoundToItsInputs(t *testing.T) {
	w := shared()
	w.bazel(t, success, "build", "//billing:verify", "//lemmas:verify")
	const (
		moneyModel    = "money/money.veripy/0.model"
		moneyResult   = "money/money.veripy/0.z3.result"
		billingResult = "billing/billing.veripy/0.z3.result"
	)
	for _, c := range []struct {
		name, pkg string
		tamper    func(t *testing.T, files *workspace)
		named     string
	}{
		{"source", "billing", func(t *testing.T, f *workspace) { f.edit(t, "billing/tax.py", "owed, 0", "owed, 1") }, "billing/tax.py"},
		{"dependency", "billing", func(t *testing.T, f *workspace) { f.edit(t, "money/cents.py", "// 2", "// 3") }, "money/cents.py"},
		{"sidecar", "lemmas", func(t *testing.T, f *workspace) { f.edit(t, "lemmas/series.proofs.py", "+ 2", "+ 3") }, "lemmas/series.proofs.py"},
		{"model", "billing", func(t *testing.T, f *workspace) { f.edit(t, moneyModel, "half", "hall") }, moneyModel},
		{"swapped result", "billing", func(t *testing.T, f *workspace) { f.write(t, moneyResult, f.read(t, billingResult)) }, "money.cents.half"},
	} {
		t.Run(c.name, func(t *testing.T) {
			top := t.TempDir()
			expect(t, 0, exec.Command("cp", "-RLT", w.path("bazel-bin/"+c.pkg+"/verify.sh.runfiles"), top))
			expect(t, 0, exec.Command("chmod", "-R", "u+w", top))
			files := &workspace{dir: top + "/_main"}
			expect(t, 0, files.command(c.pkg+"/verify.sh"))
			c.tamper(t, files)
			wantText(t, expect(t, 1, files.command(c.pkg+"/verify.sh")), c.named)
		})
	}
}

// TestRecipe is the CI job of docs/monorepo.md.
func TestRecipe(t *testing.T) {
	w := shared()
	expect(t, success, w.launcher("clean"))
	w.bazel(t, success, "build", "//billing/...:verify", "//failing/...:verify", "--output_groups=veripy_report,veripy_seal")
	out := t.TempDir()
	expect(t, 1, w.command("bin/veripy", "report", "--html", out+"/proofs.html", "--sarif", out+"/proofs.sarif", "bazel-bin"))
	wantText(t, string(must(os.ReadFile(out+"/proofs.html"))), "refund", "distance(41)")
	wantText(t, string(must(os.ReadFile(out+"/proofs.sarif"))), "failing/wrong.py", "distance(41)")
}
