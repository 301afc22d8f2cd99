// Package e2e tests the rules on real Bazel, from workspaces of their own.
//
// Starting Bazel costs more than most tests do, so tests run one after another
// in a copy of bzlmod/ that they share, and undo their edits when they end.
// Only those about a new checkout or another way in start a server.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/protojson"

	veripypb "github.com/veripy/rules_veripy/tools/proto"
)

var (
	checkout string // the top of this repository
	scratch  string // holds the tool and every workspace
	sharedWS *workspace
)

func TestMain(m *testing.M) {
	var err error
	if checkout, err = filepath.Abs(".."); err != nil {
		log.Fatal(err)
	}
	if scratch, err = os.MkdirTemp("", "veripy-e2e-"); err != nil {
		log.Fatal(err)
	}
	defer func() {
		if sharedWS != nil {
			sharedWS.close()
		}
		if err := os.RemoveAll(scratch); err != nil {
			log.Print(err)
		}
	}()
	install := exec.Command("go", "install", "../tools/veripy")
	install.Env = append(os.Environ(), "GOBIN="+scratch, "CGO_ENABLED=0")
	if out, err := install.CombinedOutput(); err != nil {
		log.Panicf("go install: %v\n%s", err, out)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check is for faults of the test's own machinery, such as a full disk.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A workspace is a folder with its own Bazel server.
type workspace struct {
	dir   string
	env   []string
	flags []string // for every build
	// longLived is set if the server lives long enough to gain from the JVM's optimising compiler.
	longLived bool
}

// create copies folders of e2e/ into a new workspace, each as "from:to".
func create(folders ...string) *workspace {
	w := &workspace{dir: filepath.Join(must(os.MkdirTemp(scratch, "")), "workspace")}
	for _, folder := range folders {
		from, to, _ := strings.Cut(folder, ":")
		check(os.CopyFS(w.path(to), os.DirFS(from)))
	}
	check(os.MkdirAll(w.path("bin"), 0o755))
	check(os.Link(filepath.Join(scratch, "veripy"), w.path("bin/veripy")))
	for _, name := range []string{"MODULE.bazel", "WORKSPACE"} {
		if text, err := os.ReadFile(w.path(name)); err == nil {
			check(os.WriteFile(w.path(name), bytes.ReplaceAll(text, []byte("../.."), []byte(checkout)), 0o644))
		}
	}
	check(os.WriteFile(w.path(".bazelversion"), must(os.ReadFile("../.bazelversion")), 0o644))
	return w
}

// shared returns the workspace that most tests use.
func shared() *workspace {
	if sharedWS == nil {
		sharedWS = create("bzlmod")
	}
	return sharedWS
}

// fresh returns a workspace for one test.
func fresh(t testing.TB, folders ...string) *workspace {
	w := create(folders...)
	t.Cleanup(w.close)
	return w
}

// billing is the least that has a pass, a failure and a contract that crosses packages.
var billing = []string{"bzlmod/money:money", "bzlmod/billing:billing", "bzlmod/failing:failing"}

func (w *workspace) close() {
	// This also ends the server, and removes its read-only outputs.
	if out, err := w.launcher("clean", "--expunge").CombinedOutput(); err != nil {
		log.Printf("bazel clean: %v\n%s", err, out)
		log.Print(w.launcher("shutdown").Run())
	}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(w.path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// write sets a file's text until the test ends.
func (w *workspace) write(t testing.TB, name, text string) {
	old, err := os.ReadFile(w.path(name))
	t.Cleanup(func() {
		if err != nil {
			check(os.Remove(w.path(name)))
		} else {
			check(os.WriteFile(w.path(name), old, 0o644))
		}
	})
	check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	check(os.WriteFile(w.path(name), []byte(text), 0o755))
}

// edit replaces text in a file until the test ends.
func (w *workspace) edit(t testing.TB, name, old, replacement string) {
	t.Helper()
	text := w.read(t, name)
	if !strings.Contains(text, old) {
		t.Fatalf("%s does not contain %q", name, old)
	}
	w.write(t, name, strings.Replace(text, old, replacement, 1))
}

func (w *workspace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), w.env...)
	return cmd
}

func (w *workspace) launcher(args ...string) *exec.Cmd {
	startup := []string{"--output_base=" + w.path("../output"), "--nohome_rc", "--max_idle_secs=900"}
	if !w.longLived {
		startup = append(startup, "--host_jvm_args=-XX:TieredStopAtLevel=1")
	}
	return w.command(filepath.Join(checkout, "tools/bazel"), append(startup, args...)...)
}

// Bazel's exit codes.
const (
	success     = 0
	buildFailed = 1
	testsFailed = 3
)

// expect runs a command and returns its output, or ends the test on another exit code.
func expect(t testing.TB, want int, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != want {
		t.Fatalf("%s: %v, want exit code %d\n%s", cmd, err, want, out)
	}
	return string(out)
}

// A spawn is an entry of Bazel's execution log.
type spawn struct {
	Mnemonic, TargetLabel, Runner string
	CacheHit                      bool
}

// A run is the outcome of one Bazel command.
type run struct {
	output string
	spawns []spawn
}

// bazel runs build, test or run, and ends the test on another exit code than want.
func (w *workspace) bazel(t testing.TB, want int, verb string, args ...string) run {
	t.Helper()
	logFile := filepath.Join(t.TempDir(), "execution.json")
	r := run{output: expect(t, want, w.launcher(slices.Concat([]string{
		verb, "--execution_log_json_file=" + logFile, "--disk_cache=", "--noshow_progress",
		"--nozip_undeclared_test_outputs", "--test_output=errors", "--test_timeout=600",
	}, w.flags, args)...))}
	entries := json.NewDecoder(bytes.NewReader(must(os.ReadFile(logFile))))
	for {
		var s spawn
		err := entries.Decode(&s)
		if errors.Is(err, io.EOF) {
			return r
		}
		check(err)
		r.spawns = append(r.spawns, s)
	}
}

// wantExecuted checks the targets for which one kind of action ran, once an action.
func (r run) wantExecuted(t testing.TB, mnemonic string, want ...string) {
	t.Helper()
	var got []string
	for _, s := range r.spawns {
		if s.Mnemonic == mnemonic && !s.CacheHit {
			got = append(got, s.TargetLabel)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("%s actions (-want +got):\n%s", mnemonic, diff)
	}
}

// testlog returns a file that a test wrote. The test is given as "package/name".
func (w *workspace) testlog(t testing.TB, test, name string) string {
	t.Helper()
	return w.read(t, filepath.Join("bazel-testlogs", test, name))
}

func parseReport(t testing.TB, text string) *veripypb.Report {
	t.Helper()
	report := &veripypb.Report{}
	if err := protojson.Unmarshal([]byte(text), report); err != nil {
		t.Fatal(err)
	}
	return report
}

func (w *workspace) report(t testing.TB, test string) *veripypb.Report {
	t.Helper()
	return parseReport(t, w.testlog(t, test, "test.outputs/report.json"))
}

// wantVerdicts checks a whole report, with each entry as "STATUS module.name".
func wantVerdicts(t testing.TB, report *veripypb.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Functions {
		got = append(got, f.Status.String()+" "+f.Module+"."+f.Name)
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("verdicts of %s (-want +got):\n%s", report.Label, diff)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// mainJob checks a pass and a replayed failure, in a workspace that has billing.
func (w *workspace) mainJob(t testing.TB, flags ...string) run {
	t.Helper()
	r := w.bazel(t, testsFailed, "test", append(flags, "//billing:verify", "//failing:wrong_test")...)
	wantText(t, r.output, "failing/wrong.py:", "REFUTED", "distance(41)", "1 test passes")
	return r
}
