package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// gazelle builds a real Gazelle with the extension, as this repository does for itself.
func gazelle(t *testing.T) string {
	self := &workspace{dir: checkout}
	defer func() { expect(t, success, self.command("tools/bazel", "shutdown")) }()
	expect(t, success, self.command("tools/bazel", "build", "//:gazelle_exec"))
	return filepath.Join(checkout, "bazel-bin/gazelle_exec")
}

func TestAdoption(t *testing.T) {
	program := gazelle(t)
	w := fresh(t, "bzlmod/lemmas:lemmas")
	w.flags = []string{"--noenable_workspace"}
	w.setModule(localCheckout(), localTool)
	const dependency = `bazel_dep(name = "rules_veripy", version = "0.1.0")`
	check(os.WriteFile(w.path("MODULE.bazel"), []byte(strings.Replace(w.read(t, "MODULE.bazel"), dependency, "", 1)), 0o644))
	const plain = `load("@rules_python//python:py_library.bzl", "py_library")

py_library(
    name = "lemmas",
    srcs = ["series.py"],
)
`
	w.write(t, "lemmas/BUILD.bazel", plain)

	expect(t, 0, w.command("bin/veripy", "init", "--wrapper"))
	expect(t, 0, w.command(program, "-lang=veripy"))
	// Without the sidecar, which Gazelle has to find, this proof would fail.
	wantText(t, w.bazel(t, success, "test", "//...:verify").output, "//lemmas:verify", "PASSED")

	w.write(t, "lemmas/series.py", "LIMIT = 1\n")
	check(os.Remove(w.path("lemmas/series.proofs.py")))
	expect(t, 0, w.command(program, "-lang=veripy"))
	if got := w.read(t, "lemmas/BUILD.bazel"); got != plain {
		t.Errorf("with the contracts gone, Gazelle left:\n%s", got)
	}
}
