package lean_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func admit(t *testing.T, source, sidecar string) *pipeline.Admission {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.py")
	overlay := map[string][]byte{path: []byte(source)}
	if sidecar != "" {
		overlay[strings.TrimSuffix(path, ".py")+".proofs.lean"] = []byte(sidecar)
	}
	return must(pipeline.Open([]string{path}, config.Default(), overlay))(t)[0].Admit(pipeline.Selection{})
}

func backend(t *testing.T) pipeline.Backend { return must(pipeline.FindBackend("lean", ""))(t) }

func verify(t *testing.T, a *pipeline.Admission) []*pb.Function {
	t.Helper()
	v := pipeline.NewVerifier(pipeline.Options{Config: config.Default(), Backends: []pipeline.Backend{backend(t)}, Explain: true})
	defer v.Close()
	return must(v.Verify(t.Context(), a))(t)
}

func TestAutomation(t *testing.T) {
	t.Parallel()
	source := string(must(os.ReadFile("testdata/proved.py"))(t))
	verdicts := verify(t, admit(t, source, ""))
	if want := strings.Count(source, "\ndef "); len(verdicts) != want {
		t.Fatalf("%d verdicts on %d functions", len(verdicts), want)
	}
	for _, f := range verdicts {
		if f.Status != pb.Status_PROVED || f.Proofs[0].Backend != "lean" {
			t.Errorf("%s is %s: %v\n%s", f.Name, f.Status, f.Diagnostics, f.Proposition)
		}
	}
}

func TestAnOpenGoalIsProvedInASidecar(t *testing.T) {
	t.Parallel()
	const source = "# @ ensures result % 4 != 2\ndef square(n: int) -> int:\n    return n * n\n"
	open := verify(t, admit(t, source, ""))[0]
	if open.Status != pb.Status_INCONCLUSIVE || strings.Count(open.Proposition, "theorem ") != 1 {
		t.Fatalf("with no sidecar it is %s:\n%s", open.Status, open.Proposition)
	}
	unfinished := verify(t, admit(t, source, open.Proposition))[0]
	refused := func(d *pb.Diagnostic) bool {
		return d.Code == "lean-sidecar-refused" && strings.Contains(d.Message, "`sorry`")
	}
	if unfinished.Status != pb.Status_INCONCLUSIVE || !slices.ContainsFunc(unfinished.Diagnostics, refused) {
		t.Errorf("with an unfinished proof it is %s: %v", unfinished.Status, unfinished.Diagnostics)
	}
	sidecar := strings.Replace(open.Proposition, "sorry", `have : n_1 % 4 = 0 ∨ n_1 % 4 = 1 ∨ n_1 % 4 = 2 ∨ n_1 % 4 = 3 := by omega
  rw [times, Int.mul_emod]
  rcases this with h | h | h | h <;> simp [h]`, 1)
	// The statement's name does not depend on the rest of the file.
	a := admit(t, "LIMIT = 3\n\n\n"+source, sidecar)
	if f := verify(t, a)[0]; f.Status != pb.Status_PROVED {
		t.Errorf("with its proof it is %s: %v", f.Status, f.Diagnostics)
	}

	models, _ := a.Encode(1)
	stored := must(pipeline.Prove(t.Context(), models[0], backend(t), 1))(t).Proofs[0]
	digest := func(a *pipeline.Admission) string { return a.Encoder.GoalDigest(a.Entries[0].Func, a.Program.Python) }
	if !stored.Discharged || stored.Digest != digest(a) || stored.Digest == digest(admit(t, source, "")) {
		t.Errorf("the stored model does not carry the sidecar: %v", stored)
	}
}

// The inputs take each way out of the try statement in testdata/flow.py.
func TestControlFlowAgreesWithCPython(t *testing.T) {
	t.Parallel()
	program := string(must(os.ReadFile("testdata/flow.py"))(t))
	prover := pipeline.StartProver(backend(t), config.Default())
	defer prover.Close()
	for _, input := range []string{"1, 0", "4, 2", "-2, 3", "2, -3", "0, 1", "1, 5"} {
		python := exec.CommandContext(t.Context(), fixture.Python(t).Path, "-c", program+"print(flow("+input+"))")
		observed := strings.TrimSpace(string(must(python.Output())(t)))
		for relation, want := range map[string]bool{"==": true, "!=": false} {
			contract := fmt.Sprintf("# @ requires (a, b) == (%s)\n# @ ensures result %s %s\ndef flow", input, relation, observed)
			p := fixture.Source(strings.Replace(program, "def flow", contract, 1))
			f := p.Func(t, "m:flow")
			r := must(prover.Prove(t.Context(), prove.Request{Program: p.Program(), Func: f, NoSearch: true, Hurry: true}))(t)
			if r.Proved() != want {
				t.Errorf("flow(%s) %s %s: proved is %t", input, relation, observed, r.Proved())
			}
		}
	}
}
