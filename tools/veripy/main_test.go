package main

// These tests run the program as a user does: as a process, on real provers and
// a real CPython. The test binary stands in for veripy.

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

const asVeripy = "VERIPY_TEST_RUN_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asVeripy) != "" {
		main()
	}
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A workspace is a scratch folder to run veripy in.
type workspace struct {
	*testing.T
	dir string
	env []string
}

// newWorkspace takes the names and contents of files, in turn.
func newWorkspace(t *testing.T, files ...string) *workspace {
	w := &workspace{T: t, dir: t.TempDir()}
	for ; len(files) > 0; files = files[2:] {
		w.write(files[0], files[1])
	}
	return w
}

// copyOf returns a workspace with the files of a folder of testdata.
func copyOf(t *testing.T, folder string) *workspace {
	w := newWorkspace(t)
	check(os.CopyFS(w.dir, os.DirFS(filepath.Join("testdata", folder))))
	return w
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }
func (w *workspace) read(name string) string { return string(must(os.ReadFile(w.path(name)))) }

func (w *workspace) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	check(os.WriteFile(w.path(name), []byte(text), 0o666))
}

// script writes a shell script, and returns its path. A child writes it, since
// a file that this process held open while it forked could not be run.
func (w *workspace) script(name, body string) string {
	w.write(name+".txt", "#!/bin/sh\n"+body+"\n")
	w.tool("install", name+".txt", name)
	return w.path(name)
}

func (w *workspace) edit(name, old, with string) {
	w.Helper()
	text := w.read(name)
	if !strings.Contains(text, old) {
		w.Fatalf("%s has no %q", name, old)
	}
	w.write(name, strings.Replace(text, old, with, 1))
}

// tool runs another program, which must succeed.
func (w *workspace) tool(name string, args ...string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), name, args...)
	cmd.Dir = w.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", name, err, out)
	}
}

// A run is a finished veripy.
type run struct {
	*testing.T
	args           []string
	status         int
	stdout, stderr string
}

func (w *workspace) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), must(os.Executable()), args...)
	cmd.Dir, cmd.Env = w.dir, append(append(os.Environ(), asVeripy+"=1", "XML_OUTPUT_FILE=", "TEST_UNDECLARED_OUTPUTS_DIR="), w.env...)
	return cmd
}

func (w *workspace) veripy(args ...string) run {
	var stdout, stderr bytes.Buffer
	cmd := w.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.Fatal(err)
	}
	return run{w.T, args, cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// exits checks the exit status, and that the output has each of texts.
func (r run) exits(status int, texts ...string) run {
	r.Helper()
	if r.status != status {
		r.Fatalf("veripy %s: exit status %d, want %d\n%s%s", r.args, r.status, status, r.stdout, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			r.Errorf("veripy %s does not say %q\n%s%s", r.args, text, r.stdout, r.stderr)
		}
	}
	return r
}

func (r run) report() *pb.Report {
	r.Helper()
	var out pb.Report
	if err := report.ParseJSON([]byte(r.stdout), &out); err != nil {
		r.Fatalf("veripy %s: %v\n%s%s", r.args, err, r.stdout, r.stderr)
	}
	return &out
}

func (r run) statuses() map[string]string {
	r.Helper()
	out := map[string]string{}
	for _, f := range r.report().Functions {
		out[f.Name] = f.Status.String()
	}
	return out
}

// gives checks every verdict of a JSON report, by function name.
func (r run) gives(want map[string]string) run {
	r.Helper()
	if diff := cmp.Diff(want, r.statuses()); diff != "" {
		r.Errorf("veripy %s (-want +got):\n%s", r.args, diff)
	}
	return r
}
