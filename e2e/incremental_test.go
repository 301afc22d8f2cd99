package e2e

import (
	"fmt"
	"os/exec"
	"testing"
)

// In the shared workspace, shop calls billing, which calls money.
const (
	money      = "//money:money"
	billingLib = "//billing:billing"
	shop       = "//shop:shop"
)

func TestEditsProveOnlyWhatTheyAffect(t *testing.T) {
	w := shared()
	w.bazel(t, success, "test", "//shop:verify")
	for _, step := range []struct {
		name, old, replacement string
		proved                 []string
	}{
		{"comment", "# @ requires", "# Rounds down.\n\n\n# @ requires", nil},
		{"body", "amount // 2", "amount - (amount + 1) // 2", []string{money}},
		{"contract", "0 <= result <= amount", "0 <= 2 * result <= amount", []string{money, billingLib}},
	} {
		t.Log(step.name)
		w.edit(t, "money/cents.py", step.old, step.replacement)
		r := w.bazel(t, success, "test", "//shop:verify")
		r.wantExecuted(t, "VeripyProve", step.proved...)
		// The report is bound to the sources, so the test itself always runs.
		r.wantExecuted(t, "TestRunner", "//shop:verify")
	}
}

const otherZ3 = "--extra_toolchains=//provers:other_z3"

// setOtherZ3 makes the prover of otherZ3 a script that runs a command and then Z3.
func (w *workspace) setOtherZ3(t *testing.T, command string) {
	w.write(t, "provers/z3.sh", fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", command, must(exec.LookPath("z3"))))
}

func TestNewProverProvesEverything(t *testing.T) {
	w := shared()
	w.setOtherZ3(t, ": one build")
	w.bazel(t, success, "test", otherZ3, "//shop:verify")
	w.setOtherZ3(t, ": the next build")
	r := w.bazel(t, success, "test", otherZ3, "//shop:verify")
	r.wantExecuted(t, "VeripyProve", money, billingLib, shop)
	r.wantExecuted(t, "VeripyEncode")
}

func TestPathMappingSharesProofsBetweenConfigurations(t *testing.T) {
	w := shared()
	build := func(mode string) run {
		return w.bazel(t, success, "test", "--experimental_output_paths=strip", "--disk_cache="+w.path("../mapped"), "-c", mode, "//layouts:mixed_test")
	}
	build("dbg").wantExecuted(t, "VeripyProve", "//layouts:src", "//layouts:generated", "//layouts:mixed")
	second := build("opt")
	second.wantExecuted(t, "VeripyEncode")
	second.wantExecuted(t, "VeripyProve")
}
