package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/toolchains/pins"
)

var fromSource = flag.Bool("from-source", false, "in TestRelease, have Bazel build the tool from the git checkout, which takes minutes")

func TestWorkspaceFile(t *testing.T) {
	w := fresh(t, append(billing, "workspace")...)
	w.mainJob(t)
}

// setModule makes the workspace a module that gets rules_veripy through an override.
func (w *workspace) setModule(override, configure string) {
	check(os.WriteFile(w.path("MODULE.bazel"), fmt.Appendf(nil, `bazel_dep(name = "rules_python", version = "0.22.1")
bazel_dep(name = "rules_veripy", version = "0.1.0")
%s
veripy = use_extension("@rules_veripy//toolchains:extensions.bzl", "veripy")
veripy.configure(%s)
`, override, configure), 0o644))
}

const localTool = `local = {"veripy": "bin/veripy"}`

func localCheckout() string {
	return fmt.Sprintf(`local_path_override(module_name = "rules_veripy", path = %q)`, checkout)
}

func TestBazel9(t *testing.T) {
	w := fresh(t, billing...)
	w.env = []string{"USE_BAZEL_VERSION=9.0.0"}
	w.setModule(localCheckout(), localTool)
	wantText(t, expect(t, success, w.launcher("version")), "Build label: 9.0.0")
	w.mainJob(t)
}

// snapshot commits the work tree, edits included, to a new repository.
func snapshot(t *testing.T) (dir, commit string) {
	dir = t.TempDir()
	cmd := exec.Command("bash", "-euc", `
		git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$0"
		cd "$0"
		git init -q && git add -A
		git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm snapshot`, dir)
	cmd.Dir = checkout
	expect(t, 0, cmd)
	return dir, strings.TrimSpace(expect(t, 0, exec.Command("git", "-C", dir, "rev-parse", "HEAD")))
}

func TestRelease(t *testing.T) {
	repository, commit := snapshot(t)
	dist := t.TempDir()
	expect(t, 0, exec.Command(filepath.Join(repository, "tools/release"), dist, "file://"+dist, pins.Platform(runtime.GOOS, runtime.GOARCH)))
	w := fresh(t, billing...)
	w.flags = []string{"--noenable_workspace"}

	t.Run("registry, archive and prebuilt binary", func(t *testing.T) {
		w.setModule(fmt.Sprintf(`single_version_override(module_name = "rules_veripy", registry = "file://%s/registry")`, dist), "prebuilt = True")
		w.mainJob(t)
		var metadata struct{ Versions []string }
		check(json.Unmarshal(must(os.ReadFile(dist+"/registry/modules/rules_veripy/metadata.json")), &metadata))
		if got := w.report(t, "billing/verify").ToolVersion; got != metadata.Versions[0] {
			t.Errorf("the tool is version %s, but the module is %s", got, metadata.Versions[0])
		}
	})

	t.Run("git", func(t *testing.T) {
		configure := localTool
		if *fromSource {
			configure = ""
		}
		w.setModule(fmt.Sprintf(`git_override(module_name = "rules_veripy", remote = "file://%s", commit = %q)`, repository, commit), configure)
		w.mainJob(t)
	})
}
