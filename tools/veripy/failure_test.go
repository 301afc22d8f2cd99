package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func (w *workspace) lacks(pattern string) {
	w.Helper()
	if found := must(filepath.Glob(w.path(pattern))); len(found) > 0 {
		w.Errorf("%v was left behind", found)
	}
}

func TestInterruptEndsChildren(t *testing.T) {
	for _, tool := range []string{"--z3", "--python"} {
		w := newWorkspace(t, "m.py", bad)
		check(syscall.Mkfifo(w.path("pid"), 0o600))
		var out bytes.Buffer
		cmd := w.command("verify", "--sarif=out.sarif", tool, w.script("stuck", "echo $$ > "+w.path("pid")+"; exec sleep 600"), "m.py")
		cmd.Stdout, cmd.Stderr = &out, &out
		check(cmd.Start())
		child := must(strconv.Atoi(strings.TrimSpace(w.read("pid"))))
		check(cmd.Process.Signal(os.Interrupt))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || out.String() != "veripy: interrupted\n" {
			t.Errorf("%s: %v\n%s", tool, err, &out)
		}
		if syscall.Kill(child, syscall.SIGKILL) == nil {
			t.Errorf("%s outlived veripy", tool)
		}
		w.lacks("*out.sarif*")
	}
}

func TestDeadSolverIsNoVerdict(t *testing.T) {
	for name, body := range map[string]string{"killed": "read line; kill -9 $$", "silent": "exit 0", "babbling": "echo unsat; echo unsat"} {
		t.Run(name, func(t *testing.T) {
			w := copyOf(t, "shop")
			solver := w.script("solver", body)
			if r := w.veripy("verify", "--z3", solver, ".").exits(2, "z3"); r.stdout != "" {
				t.Errorf("verdicts were printed:\n%s", r.stdout)
			}
			w.encode("money")
			w.veripy("prove", "--model=money.model", "--prover", solver, "--result=out.result").exits(2, "z3")
			w.lacks("*out.result*")
		})
	}
}

func TestFullDisk(t *testing.T) {
	w := copyOf(t, "shop")
	w.write("page.html", "as it was")
	// A limit on file size fails a write partway, as a full disk does.
	cmd := w.command("verify", "--html=page.html", ".")
	cmd.Path, cmd.Args = must(exec.LookPath("sh")), append([]string{"sh", "-c", `trap '' XFSZ; ulimit -f 1; exec "$@"`, "sh"}, cmd.Args...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !bytes.Contains(out, []byte("writing page.html")) || w.read("page.html") != "as it was" {
		t.Errorf("%v\n%s", cmd.ProcessState, out)
	}
	w.lacks(".page*")

	cmd = w.command("verify", "--json", ".")
	cmd.Stdout = must(os.Open(w.path("page.html"))) // which cannot be written
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("a report that could not be printed gave %v", err)
	}
}
