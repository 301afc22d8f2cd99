package e2e

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	veripypb "github.com/veripy/rules_veripy/tools/proto"
)

type junitCase struct {
	Name    string    `xml:"name,attr"`
	Failure *struct{} `xml:"failure"`
}

func (w *workspace) wantJUnit(t *testing.T, test string, want ...junitCase) {
	t.Helper()
	var got struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	check(xml.Unmarshal([]byte(w.testlog(t, test, "test.xml")), &got))
	if diff := cmp.Diff(want, got.Cases); diff != "" {
		t.Errorf("JUnit cases of %s (-want +got):\n%s", test, diff)
	}
}

func TestPassAcrossPackages(t *testing.T) {
	w := shared()
	w.bazel(t, success, "test", "//billing/...:verify")
	wantVerdicts(t, w.report(t, "billing/verify"), "PROVED billing.tax.net", "PROVED billing.tax.refund")
	w.wantJUnit(t, "billing/verify", junitCase{Name: "net"}, junitCase{Name: "refund"})

	if again := w.bazel(t, success, "test", "//billing/...:verify"); len(again.spawns) > 0 {
		t.Errorf("a second run executed %v", again.spawns)
	}
}

func TestFailures(t *testing.T) {
	w := shared()
	r := w.bazel(t, testsFailed, "test", "//failing:all")
	if strings.Contains(r.output, "PASSED") {
		t.Errorf("a test passed:\n%s", r.output)
	}
	for test, parts := range map[string][]string{
		"wrong":      {"failing/wrong.py:", "REFUTED", "result >= 0", "distance(41)", "-1"},
		"caller":     {"CONDITIONAL", "failing.wrong.distance"},
		"plain":      {"no function"},
		"broken":     {"failing/broken.py:3:"},
		"undeclared": {"failing/undeclared.py:", "money.cents"},
		"ambiguous":  {"failing/left/twin.py", "failing/right/twin.py"},
	} {
		t.Run(test, func(t *testing.T) { wantText(t, w.testlog(t, "failing/"+test+"_test", "test.log"), parts...) })
	}
	w.wantJUnit(t, "failing/wrong_test", junitCase{Name: "distance", Failure: &struct{}{}})

	// A failed proof is a cached result, though Bazel runs a failed test again.
	w.bazel(t, testsFailed, "test", "//failing:wrong_test").wantExecuted(t, "VeripyProve")
}

func TestLayouts(t *testing.T) {
	w := shared()
	w.bazel(t, success, "test", "//layouts/...:verify")
	for test, functions := range map[string][]string{
		"src":         {"acme.version", "acme.core.one"},
		"direct":      {"layouts.direct.two"},
		"transitive":  {"layouts.transitive.three"},
		"full_path":   {"layouts.full_path.two"},
		"own_root":    {"layouts.own_root.two"},
		"namespace":   {"space.west.two"},
		"generated":   {"acme.table.size"},
		"mixed":       {"layouts.mixed.both"},
		"cycle":       {"layouts.even.is_even", "layouts.odd.is_odd"},
		"third_party": {"layouts.third_party.two"},
		"external":    {"widgets.checked.one"},
		"binary":      {"layouts.make_report.pages"},
		"unit":        {"layouts.unit.expected"},
		"several":     {"acme.version", "acme.core.one", "layouts.direct.two"},
	} {
		for i := range functions {
			functions[i] = "PROVED " + functions[i]
		}
		wantVerdicts(t, w.report(t, "layouts/"+test+"_test"), functions...)
	}
}

func TestThirdPartyCodeIsCheckedWhereItIsUsed(t *testing.T) {
	w := shared()
	w.bazel(t, success, "test", "//layouts:third_party_test")
	w.edit(t, "pypi/site-packages/widgets/checked.py", "return 1", "return 0")
	r := w.bazel(t, testsFailed, "test", "//layouts:third_party_test")
	r.wantExecuted(t, "VeripyEncode", "//layouts:third_party")
	wantText(t, r.output, "widgets.checked.one")
}

func TestSidecarsAndShards(t *testing.T) {
	w := shared()
	expect(t, success, w.launcher("clean"))
	w.bazel(t, success, "test", "//lemmas:verify").wantExecuted(t, "VeripyProve", "//lemmas:lemmas", "//lemmas:lemmas")
	wantText(t, w.testlog(t, "lemmas/verify", "test.xml"), `name="twice"`, `name="following"`)

	w.edit(t, "lemmas/series.proofs.py", "doubled(n - 1) + 2", "doubled(n - 1) + 3")
	wantText(t, w.bazel(t, testsFailed, "test", "//lemmas:verify").output, "doubled_is_twice")
}

func TestTrust(t *testing.T) {
	w := shared()
	r := w.bazel(t, testsFailed, "test", "//trust:verify")
	entry := regexp.MustCompile(`"widgets\.opaque\.workers": "[^"]+"`).FindString(r.output)
	if entry == "" {
		t.Fatalf("the log does not say what to put in trust:\n%s", r.output)
	}
	w.edit(t, "trust/BUILD.bazel", "trust = {}", "trust = {"+entry+"}")
	w.bazel(t, success, "test", "//trust:verify")
	wantText(t, w.testlog(t, "trust/verify", "test.log"), "CONDITIONAL")

	w.edit(t, "trust/contracts/widgets/opaque.contracts.pyi", ">= 1", ">= 2")
	w.bazel(t, testsFailed, "test", "//trust:verify")
}

func TestBaseline(t *testing.T) {
	w := shared()
	w.bazel(t, success, "run", "//baseline:verify.update")
	wantText(t, w.read(t, "baseline/proved.txt"), "billing.tax.net", "billing.tax.refund")
	w.bazel(t, success, "test", "//baseline:verify")

	for name, edit := range map[string]string{"deleted": "", "narrowed": "# @ requires paid == owed\n# @ ensures result >= 0\n"} {
		t.Run(name, func(t *testing.T) {
			w.edit(t, "billing/tax.py", "# @ ensures result >= 0\n", edit)
			r := w.bazel(t, testsFailed, "test", "//baseline:verify", "//billing:verify")
			wantText(t, r.output, "billing.tax.refund", "1 test passes")
		})
	}
}

func TestAspectFromTheCommandLine(t *testing.T) {
	w := shared()
	w.bazel(t, success, "build", "//money", "//failing:wrong",
		"--aspects=@rules_veripy//rules:defs.bzl%veripy_aspect", "--output_groups=veripy_report")
	wantVerdicts(t, parseReport(t, w.read(t, "bazel-bin/money/money.veripy.json")), "PROVED money.cents.half")
	wantVerdicts(t, parseReport(t, w.read(t, "bazel-bin/failing/wrong.veripy.json")), "REFUTED failing.wrong.distance")
}

func TestOneSettingForEveryTool(t *testing.T) {
	w := shared()
	w.edit(t, "pyproject.toml", `"3.12"`, "'3.13'  # upgraded\nbudget = 123456789")
	w.mainJob(t)
	bazel := w.report(t, "failing/wrong_test").Settings
	cli := parseReport(t, expect(t, 0, w.command("bin/veripy", "verify", "--json", "money/cents.py"))).Settings
	if bazel.PythonVersion != "3.13" || bazel.Budget != 123456789 || cli.PythonVersion != "3.13" || cli.Budget != 123456789 {
		t.Errorf("Bazel used %v and the command line %v", bazel, cli)
	}
}

func wantProofs(t *testing.T, f *veripypb.Function, want map[string]bool) {
	t.Helper()
	discharged := map[string]bool{}
	for _, attempt := range f.Proofs {
		discharged[attempt.Backend] = attempt.Discharged
	}
	if diff := cmp.Diff(want, discharged); diff != "" {
		t.Errorf("proofs of %s (-want +got):\n%s", f.Name, diff)
	}
}

func TestBackends(t *testing.T) {
	w := shared()
	w.bazel(t, testsFailed, "test", "//backends:all", "--test_arg=--explain").wantExecuted(t, "VeripyCompare",
		"//backends:compat.cvc5", "//backends:compat.z3", "//backends:compat_by_hand.lean", "//backends:compat_by_hand.z3")
	for _, backend := range []string{"cvc5", "lean"} {
		report := w.report(t, "backends/"+backend)
		wantVerdicts(t, report, "PROVED billing.tax.net", "PROVED billing.tax.refund")
		wantProofs(t, report.Functions[0], map[string]bool{"z3": true, backend: true})
	}
	wantVerdicts(t, w.report(t, "backends/compat"), "COMPATIBLE billing.tax.net", "COMPATIBLE billing.tax.refund")
	wantText(t, w.testlog(t, "backends/compat", "test.log"), "(z3: proved, cvc5: proved)")
	wantProofs(t, w.report(t, "backends/compat_by_hand").Functions[0], map[string]bool{"z3": true, "lean": false})

	// The two logs have one goal between them.
	const sidecar = "backends/squares.proofs.lean"
	theorem := regexp.MustCompile(`(?s)\ntheorem .*?:= by\n`).FindString(w.testlog(t, "backends/by_hand", "test.log"))
	wantText(t, w.testlog(t, "backends/compat_by_hand", "test.log"), "-- To prove in "+sidecar, theorem)
	w.write(t, sidecar, theorem+`  have : n_1 % 4 = 0 ∨ n_1 % 4 = 1 ∨ n_1 % 4 = 2 ∨ n_1 % 4 = 3 := by omega
  rw [times, Int.mul_emod]
  rcases this with h | h | h | h <;> simp [h]
`)
	w.bazel(t, success, "test", "//backends:all", "--test_arg=--explain")
	f := w.report(t, "backends/compat_by_hand").Functions[0]
	wantProofs(t, f, map[string]bool{"z3": true, "lean": true})
	if got, want := f.Digests.GetSidecars(), fmt.Sprintf("%x", sha256.Sum256([]byte(w.read(t, sidecar)))); len(got) != 1 || got[0].File != sidecar || got[0].Digest != want {
		t.Errorf("the report has the sidecars %v", got)
	}

	// Taking a back end away leaves the other's proofs as they are.
	w.edit(t, "backends/BUILD.bazel", "name = \"compat\",\n    backends = [\n        \"cvc5\",", "name = \"compat\",\n    backends = [")
	w.bazel(t, success, "test", "//backends:compat").wantExecuted(t, "VeripyCompare")
}
