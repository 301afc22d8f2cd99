package cli_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	provedSource = "# @ ensures result >= x\ndef up(x: int) -> int:\n    return x + 1\n"
	wrongSource  = "# @ ensures result > x\ndef same(x: int) -> int:\n    return x\n"
)

// newFolder makes an empty folder the working directory.
func newFolder(t *testing.T) repository {
	t.Chdir(t.TempDir())
	return repository{t}
}

func TestGuardRefusesWhatIsNotProved(t *testing.T) {
	r := newFolder(t)
	r.write("a.py", provedSource)
	r.write("b.py", wrongSource)
	r.veripy("guard .", 1, "b.same is REFUTED, so no guards were written", "--allow-unproved")
	if _, err := os.Stat("a_guarded.py"); err == nil {
		t.Error("a guard was written")
	}
	r.veripy("guard --allow-unproved --json .", 0, "Checked scope. On entry", "Run-time boundary.")
	if !strings.Contains(r.read("a_guarded.py"), `"up": "PROVED"`) || !strings.Contains(r.read("b_guarded.py"), `"same": "REFUTED"`) {
		t.Error("the verdicts are not recorded")
	}
	r.veripy("guard --output a=b.py a.py", 2, "b.py exists and is not a guard module")
	r.veripy("guard --output c=c.py a.py", 2, "--output takes MODULE=FILE")
}

func TestGuardFromAReport(t *testing.T) {
	r := newFolder(t)
	r.write("a.py", provedSource)
	r.write("proved.json", r.veripy("verify --json a.py", 0))
	r.write("admitted.json", r.veripy("check --json a.py", 0))
	const command = "guard --src a=a.py --output a=out.py --report "
	if said := r.veripy(command+"proved.json", 0); said != "" {
		t.Errorf("the action printed %q", said)
	}
	if digest := fmt.Sprintf("%x", sha256.Sum256([]byte(r.read("proved.json")))); !strings.Contains(r.read("out.py"), digest) {
		t.Error("the report's digest is not recorded")
	}
	r.veripy(command+"admitted.json", 2, "no proof attempt of a.up")
	r.veripy(command+"a.py", 2, "reading the report")
	r.veripy(command+"proved.json --python-version 3.13", 2, "another Python version")
	r.edit("a.py", "x + 1", "x - 1")
	r.veripy(command+"proved.json", 2, "as its sources now are")
}
