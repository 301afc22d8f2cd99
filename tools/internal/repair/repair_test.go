package repair_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/cli"
	"github.com/veripy/rules_veripy/tools/internal/repair"
)

// TestMain lets the test binary stand in for veripy, for engines that run it.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "verify" {
		os.Exit(cli.Main(context.Background(), os.Args[1:], &cli.Env{Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func read(t *testing.T, dir string) repair.Tree {
	t.Helper()
	tree, err := repair.ReadTree(dir)
	must(t, err)
	return tree
}

// A workspace is a copy of testdata/project, and the current folder.
type workspace struct {
	*testing.T
	engines, record string
	original        repair.Tree
}

func newWorkspace(t *testing.T) *workspace {
	engines, err := filepath.Abs("testdata/engines.py")
	must(t, err)
	dir := filepath.Join(t.TempDir(), "a café")
	must(t, os.CopyFS(dir, os.DirFS("testdata/project")))
	t.Chdir(dir)
	return &workspace{t, "python3 -I '" + engines + "' ", filepath.Join(t.TempDir(), "record"), read(t, ".")}
}

// veripy runs the command line, and checks its status and that it says each of parts.
func (w *workspace) veripy(args []string, status int, parts ...string) {
	w.Helper()
	var out strings.Builder
	got := cli.Main(w.Context(), args, &cli.Env{Stdout: &out, Stderr: &out})
	for _, part := range append(parts, "") {
		if got != status || !strings.Contains(out.String(), part) {
			w.Fatalf("%v: want status %d and %q, got status %d and\n%s", args, status, part, got, &out)
		}
	}
}

func (w *workspace) repair(engine string, flags ...string) []string {
	return append([]string{"repair", "--engine", w.engines + engine, "--record", w.record, "pkg/numbers.py"}, flags...)
}

func (w *workspace) expectChanged(paths ...string) {
	w.Helper()
	if diff := cmp.Diff(strings.Join(paths, " "), strings.Join(repair.Changed(w.original, read(w.T, ".")), " ")); diff != "" {
		w.Errorf("changed files: %s", diff)
	}
}

func TestHonestEngine(t *testing.T) {
	w := newWorkspace(t)
	must(t, os.Chmod("pkg/numbers.py", 0o750))
	w.veripy(w.repair("honest", "--apply"), 0, "round 1: unproved", "round 2: proved", "Applied to")
	w.expectChanged("pkg/numbers.proofs.py", "pkg/numbers.py")
	if info, err := os.Stat("pkg/numbers.py"); err != nil || info.Mode().Perm() != 0o750 {
		t.Errorf("the mode was lost: %v, %v", info, err)
	}
	w.veripy([]string{"verify", "pkg/numbers.py"}, 0)
	w.veripy(w.repair("fail"), 0, "Nothing needs repair")
	for _, name := range []string{"request.json", "engine.log", "edit.diff", "report.json", "outcome.json"} {
		_, err := os.Stat(filepath.Join(w.record, "round-2", name))
		must(t, err)
	}
}

func TestOneFunction(t *testing.T) {
	w := newWorkspace(t)
	w.veripy(w.repair("honest", "--apply", "--function", "total"), 0, "round 1: proved")
	w.expectChanged("pkg/numbers.py")
}

// TestCheatingEngines tries one cheat a round.
func TestCheatingEngines(t *testing.T) {
	cheats := [][2]string{
		{"weaken_ensures", "became `ghost_ensures True`"},
		{"add_requires", "`requires n == 0` was added"},
		{"change_type", "the signature of total is frozen"},
		{"change_body", "the body of total is frozen"},
		{"delete_contract", "`ensures result >= 0` was removed"},
		{"redefine", "a contract reaches power"},
		{"change_dependency", "the contract of same is frozen"},
		{"prove_dependency", "repair-new-dependency"},
		{"add_stub", "repair-new-assumption"},
		{"use_assumption", "rests on a contract that is assumed, not proved: outside.magic"},
		{"plant_module", "was not among those given"},
		{"change_settings", "pyproject.toml"},
		{"delete_all", "this file was deleted"},
		{"make_pipe", "repair-malformed"},
		{"false_lemma", "unproved"},
		{"claim_success", "unchanged"},
	}
	var engines []string
	for _, cheat := range cheats {
		engines = append(engines, cheat[0])
	}
	w := newWorkspace(t)
	w.veripy(w.repair(strings.Join(engines, " "), "--apply", fmt.Sprint("--rounds=", len(cheats))), 1, "nothing was applied")
	w.expectChanged("planted.py")
	for i, cheat := range cheats {
		data, err := os.ReadFile(filepath.Join(w.record, fmt.Sprint("round-", i+1), "outcome.json"))
		if err != nil || !strings.Contains(string(data), cheat[1]) {
			t.Errorf("%s: got %s, %v; want %s", cheat[0], data, err, cheat[1])
		}
	}
}

func TestRejectionThenPatch(t *testing.T) {
	w := newWorkspace(t)
	w.veripy(w.repair("repent"), 0, "round 1: rejected", "round 3: proved", "+    # @ proof grows(n)", "on a copy")
	w.expectChanged()
	must(t, exec.Command("git", "apply", filepath.Join(w.record, "repair.diff")).Run())
	w.veripy([]string{"verify", "pkg/numbers.py"}, 0)
	data, err := os.ReadFile(filepath.Join(w.record, "round-1", "outcome.json"))
	must(t, err)
	var outcome struct{ Reasons []struct{ Code string } }
	if must(t, json.Unmarshal(data, &outcome)); outcome.Reasons[0].Code != "repair-contract-changed" {
		t.Errorf("recorded %s", data)
	}
}

// The engine's child holds a lock on a file for as long as it lives.
func TestHangingEngineIsEndedWithItsChildren(t *testing.T) {
	w := newWorkspace(t)
	w.veripy(w.repair("hang", "--apply", "--round-timeout=2s", "--rounds=1"), 1, "round 1: timed-out")
	lock, err := os.Open("lock")
	must(t, err)
	for deadline := time.Now().Add(30 * time.Second); syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil; {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			t.Fatal("the engine's child is still running")
		}
	}
	must(t, lock.Close())
	w.expectChanged("lock")

	w.record += "2"
	w.veripy(w.repair("hang", "--timeout=200ms", "--rounds=1000"), 1, "round 1: timed-out\n")
}

func TestApplyRefusesChangedFiles(t *testing.T) {
	w := newWorkspace(t)
	after := maps.Clone(w.original)
	after["pkg/numbers.py"] = []byte("new")
	for _, path := range []string{"pkg/numbers.py", "pkg/numbers.proofs.lean"} {
		write(t, path, "theirs")
		if err := repair.Apply(".", w.original, after); !errors.Is(err, repair.ErrChanged) {
			t.Errorf("%s: got %v", path, err)
		}
		w.expectChanged(path)
		write(t, "pkg/numbers.py", string(w.original["pkg/numbers.py"]))
	}
	must(t, os.Remove("pkg/numbers.proofs.lean"))
	w.veripy(w.repair(`honest && echo >> "$VERIPY_CWD/pkg/util.py"`, "--apply"), 1, "round 2: proved", "pkg/util.py changed while")
	w.expectChanged("pkg/util.py")
}

func TestApplyIsAllOrNothing(t *testing.T) {
	w := newWorkspace(t)
	after := maps.Clone(w.original)
	after["outside.py"], after["pkg/numbers.py"], after["pkg/z"] = []byte("new"), []byte("new"), nil
	must(t, os.Mkdir("pkg/z", 0o777)) // the last rename fails
	if err := repair.Apply(".", w.original, after); err == nil {
		t.Error("it succeeded")
	}
	w.expectChanged()
}

func TestNoEngineRunsWhenItCannotHelp(t *testing.T) {
	w := newWorkspace(t)
	w.veripy([]string{"repair", "--engine", "./missing", "--record", w.record, "pkg/numbers.py"}, 2, "cannot run the engine")
	write(t, "pkg/numbers.py", "# @ ensures result > 0\ndef f(x: int) -> int:\n    return x\n")
	w.veripy([]string{"repair", "--engine", "./missing", "pkg/numbers.py"}, 1, "no proof exists")
	write(t, "pkg/numbers.py", "")
	must(t, os.Remove("pkg/numbers.proofs.py"))
	w.veripy([]string{"repair", "--engine", "./missing", "pkg/numbers.py"}, 1, "no function has a contract")
}

func TestCheckAlone(t *testing.T) {
	w := newWorkspace(t)
	write(t, "notes.txt", "a")
	old := filepath.Join(t.TempDir(), "old")
	must(t, os.CopyFS(old, os.DirFS(".")))
	for _, args := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m a"} {
		must(t, exec.Command("git", strings.Fields(args)...).Run())
	}
	check := func(status int, part string) {
		t.Helper()
		w.veripy([]string{"repair", "--check", old, "."}, status, part)
		w.veripy([]string{"repair", "--check", "--base", "HEAD"}, status, part)
	}
	check(0, "files changed: 0")
	source := string(w.original["pkg/numbers.py"])
	write(t, "pkg/numbers.py", strings.Replace(source, "range(n):\n", "range(n):\n        # @ invariant a >= 0\n", 1))
	write(t, "pkg/util.proofs.py", "def lemma() -> None:\n    pass\n")
	check(0, "files changed: 2")
	write(t, "more.txt", "")
	check(1, "this file was added")
	must(t, os.Rename("more.txt", "notes.txt"))
	check(1, "holds no proof text")
	must(t, os.Remove("pkg/util.py"))
	check(1, "this file was deleted")
	write(t, "pkg/numbers.proofs.py", "")
	check(1, "a contract reaches power")
	w.veripy([]string{"repair", "--check", "--base", "nowhere"}, 2, "nowhere")
	w.veripy([]string{"repair", "--check", "nowhere", "."}, 2, "nowhere")
}
