package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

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

func TestInstalledPrograms(t *testing.T) {
	w := shared()
	w.edit(t, "MODULE.bazel", `"cvc5": "cvc5",`, `"z3": "z3", "python": "python3.12",`)
	w.mainJob(t)
	wantText(t, w.bazel(t, buildFailed, "test", "//backends:cvc5").output, "there is no cvc5 toolchain")

	w.edit(t, "MODULE.bazel", `"z3": "z3"`, `"z3": "no-such-prover"`)
	wantText(t, w.bazel(t, buildFailed, "test", "//billing:verify").output, "no-such-prover, which is not on PATH")
}

func TestOwnLockAndMirror(t *testing.T) {
	// A package in conda's format, whose z3 is a script that runs the real one.
	w := shared()
	var tarball, conda bytes.Buffer
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", must(exec.LookPath("z3")))
	files := tar.NewWriter(&tarball)
	check(files.AddFS(fstest.MapFS{"bin/z3": {Data: []byte(script), Mode: 0o755}}))
	check(files.Close())
	outer := zip.NewWriter(&conda)
	check(outer.AddFS(fstest.MapFS{"pkg-z3-1-0.tar.zst": {Data: must(zstd.NewWriter(nil)).EncodeAll(tarball.Bytes(), nil), Mode: 0o644}}))
	check(outer.Close())

	platform := pins.Platform(runtime.GOOS, runtime.GOARCH)
	pin := func(sha256 string) {
		w.write(t, "lock.json", string(must(json.Marshal(pins.Lock{Tools: map[string]pins.Tool{"z3": {
			Binary: "bin/z3", Files: []string{},
			Packages: map[string][]pins.Package{platform: {{File: "z3-1-0.conda", SHA256: sha256}}},
		}}}))))
	}
	w.write(t, "mirror/"+platform+"/z3-1-0.conda", conda.String())
	w.edit(t, "MODULE.bazel", `"cvc5": "cvc5",`, `"python": "python3.12",`)
	w.edit(t, "MODULE.bazel", "local = {", fmt.Sprintf(`lock = "//:lock.json", mirrors = ["file://%s"], local = {`, w.path("mirror")))

	pin(strings.Repeat("0", 64))
	wantText(t, w.bazel(t, buildFailed, "test", "--repository_cache=", "//money:verify").output, "Checksum was")
	pin(fmt.Sprintf("%x", sha256.Sum256(conda.Bytes())))
	w.bazel(t, success, "test", "--repository_cache=", "//money:verify").wantExecuted(t, "VeripyProve", money)
}
