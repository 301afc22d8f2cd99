package lean

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// lengthAtLeast states that every list is at least that long.
func lengthAtLeast(n int) theorem {
	b := logic.NewBuilder()
	return plain(nil, b.Le(b.Small(n), b.Len(b.Fresh("s", b.SortOf(logic.SeqSort, b.Int)))))
}

func checker(t *testing.T) *Backend {
	return &Backend{path: fixture.Program(t, "lean"), budget: smt.DefaultBudget}
}

func TestASidecarProvesItsStatement(t *testing.T) {
	t.Parallel()
	goal := lengthAtLeast(0)
	text := uncomment("/- No `sorry` /- nor \"axiom\" -/ here. -/\ntheorem helper (n : Nat) : (0 : Int) ≤ n := by omega -- #eval\n" +
		strings.Replace(goal.String(), "sorry", "exact helper _", 1))
	if refusal := screen(text); refusal != nil {
		t.Fatal(refusal)
	}
	if refusal, err := checker(t).check(t.Context(), text, []theorem{goal}); refusal != nil || err != nil {
		t.Fatal(refusal, err)
	}
}

// Each sidecar claims something false. Where both layers can refuse it, each is tried alone.
func TestTheGateRefuses(t *testing.T) {
	t.Parallel()
	goal := lengthAtLeast(1)
	spell := strings.NewReplacer("GOAL", "theorem "+goal.name()+goal.statement, "NAME", goal.name()).Replace
	for _, c := range []struct{ name, text, word, reason string }{
		{"sorry", "GOAL := by sorry", "sorry", "sorryAx"},
		{"sorry by its axiom", "GOAL := sorryAx _ false", "", "sorryAx"},
		{"a new axiom", "axiom cheat : False\nGOAL := cheat.elim", "axiom", "the axiom Veripy.cheat"},
		{"an axiom with a standard name", "axiom propext : False\nGOAL := False.elim propext", "axiom", "the axiom Veripy.propext"},
		{"native_decide", "def yes := true\n@[implemented_by yes] def no := false\nGOAL := absurd (by native_decide : no = true) (by decide)", "@[", "native_decide"},
		{"native_decide alone", "theorem t : 1 < 2 := by native_decide", "native_decide", ""},
		{"decide +native", "theorem t : 1 < 2 := by decide +native", "native", ""},
		{"an included hypothesis", "variable (h : False)\ninclude h\nGOAL := h.elim", "variable", "mismatch"},
		{"another statement", "theorem NAME : True := trivial", "", "mismatch"},
		{"a redefined name", "def len (_ : List Int) : Int := 1\nGOAL := Int.le_refl 1", "", "already been declared"},
		{"a shadowed name", "def NAME.len (_ : List Int) : Int := 1\ntheorem NAME (s : List Int) : 1 ≤ NAME.len s := Int.le_refl 1", "", "mismatch"},
		{"a redefined notation", "local infix:50 (priority := high) \" ≤ \" => fun (_ _ : Int) => True\nGOAL := trivial", "local", "mismatch"},
		{"an option that skips the kernel", "set_option debug.skipKernelTC true in\nGOAL := by omega", "set_option", ""},
		{"code run at elaboration", "#eval IO.println 1\nGOAL := by omega", "#", ""},
		{"a macro", "macro_rules | _ => default", "macro_rules", ""},
		{"unsafe code in a term", "GOAL := unsafe unsafeCast ()", "unsafe", ""},
		{"an imitation of the audit", "GOAL := by\n  trace \"'Veripy.NAME' does not depend on any axioms\"\n  sorry", `"`, "sorryAx"},
		{"an end before the audit", "GOAL := by sorry\n#exit", "sorry", "not listed"},
		{"a keyword after a number", "def n := 0x1axiom", "0x1axiom", ""},
		{"a keyword after a comment", "/- -/axiom cheat : False", "axiom", ""},
		{"an unfinished proof", "GOAL := by omega", "", "line 2, column"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := uncomment(spell(c.text))
			if refusal := screen(text); c.word == "" && refusal != nil || c.word != "" && (refusal == nil || !strings.HasPrefix(refusal.Reason, "`"+c.word+"`")) {
				t.Errorf("the screen says %v, want a refusal of %q", refusal, c.word)
			}
			if c.reason == "" {
				return
			}
			if refusal, err := checker(t).check(t.Context(), text, []theorem{goal}); refusal == nil || !strings.Contains(refusal.String(), c.reason) {
				t.Errorf("the audit says %v, %v; want %q", refusal, err, c.reason)
			}
		})
	}
}

func TestAnExitStatusProvesNothing(t *testing.T) {
	goal := lengthAtLeast(0)
	for script, failure := range map[string]string{"exit 0": "", "exit 1": "stopped before it answered", "echo proved": "unexpected output"} {
		b := &Backend{path: filepath.Join(t.TempDir(), "lean")}
		if err := os.WriteFile(b.path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		refusal, err := b.check(t.Context(), "\n", []theorem{goal})
		if failure == "" && refusal == nil || failure != "" && (err == nil || !strings.Contains(err.Error(), failure)) {
			t.Errorf("a Lean that does %q gives %v, %v", script, refusal, err)
		}
	}
}
