package compat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
)

const examples = "../../../examples"

func TestChangeOfAlgorithm(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(examples, "base36")
	wantVerdicts(t, compare(t, dir, "old.py", "new.py", compat.Options{Relations: []string{filepath.Join(dir, "relation.proofs.py")}}), "COMPATIBLE encode")
}

func TestRefactorAroundIO(t *testing.T) {
	t.Parallel()
	wantVerdicts(t, compare(t, filepath.Join(examples, "io_refactor"), "old.py", "new.py", compat.Options{}), "COMPATIBLE prune")
}

func TestRelationIsChecked(t *testing.T) {
	const contract = "# @ requires n >= 0\n# @ ensures result == 2 * n\n"
	for _, c := range []struct{ name, file, from, to, want string }{
		{"as it is", "new.py", "", "", "COMPATIBLE twice"},
		{"stronger hypothesis", "lemma.proofs.py", "n >= 0", "n >= 1", "INCONCLUSIVE twice callee-precondition"},
		{"false lemma", "lemma.proofs.py", "== after", "== 1 + after", "INCONCLUSIVE twice relation-not-proved"},
		{"false contract", "new.py", "result == 2 * n", "result == 2 * n and n != 3", "INCONCLUSIVE twice relation-not-proved"},
		{"other parameters", "lemma.proofs.py", "n: int", "n: int, m: int", "INCONCLUSIVE twice relation-mismatch"},
		{"narrower domain", "new.py", "n >= 0", "n >= 1", "DIFFERENT twice narrower-domain"},
		{"wrong code", "new.py", "return 2 * n", "return 2 * n if n != 90001 else 0", "DIFFERENT twice different-result"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{
				"old.py": contract + "def twice(n: int) -> int:\n    return n + n\n",
				"new.py": contract + "def twice(n: int) -> int:\n    return 2 * n\n",
				"lemma.proofs.py": "import after\nimport before\n\n# @ requires n >= 0\n# @ ensures before.twice(n) == after.twice(n)\n" +
					"def twice(n: int) -> None:\n    pass\n",
			}
			files[c.file] = strings.Replace(files[c.file], c.from, c.to, 1)
			dir := write(t, files)
			wantVerdicts(t, compare(t, dir, "old.py", "new.py", compat.Options{Relations: []string{filepath.Join(dir, "lemma.proofs.py")}}), c.want)
		})
	}
}

func TestRelationTrustsNoContractThatItDoesNotProve(t *testing.T) {
	t.Parallel()
	const code = "# @ ensures result == 0\ndef _rare(n: int) -> int:\n    return %s\n\n\ndef f(n: int) -> int:\n    return _rare(n)\n"
	dir := write(t, map[string]string{
		"old.py": fmt.Sprintf(code, "0"),
		"new.py": fmt.Sprintf(code, "int(7 * n + 11 == 6300018)"),
		"lemma.proofs.py": "import after\nimport before\n\ndef both(n: int) -> bool:\n    return before.f(n) == after.f(n)\n\n" +
			"# @ ensures True\ndef f(n: int) -> None:\n    pass\n",
	})
	wantVerdicts(t, compare(t, dir, "old.py", "new.py", compat.Options{Relations: []string{filepath.Join(dir, "lemma.proofs.py")}}), "DIFFERENT f")
}

func TestUnmodelledCodeIsNeverRun(t *testing.T) {
	t.Parallel()
	marks := t.TempDir()
	old := strings.ReplaceAll(`import os
import pathlib
from os import mkdir


def by_builtin(n: int) -> None:
    open("DIR/a", "w").close()


def by_module(n: int) -> None:
    os.mkdir("DIR/b")


def by_import(n: int) -> None:
    mkdir("DIR/c")


def by_method(n: int) -> None:
    pathlib.Path("DIR/d").touch()
`, "DIR", marks)
	dir := write(t, map[string]string{"old.py": old, "new.py": strings.ReplaceAll(old, "n: int", "m: int")})
	wantVerdicts(t, compare(t, dir, "old.py", "new.py", compat.Options{}),
		"INCONCLUSIVE by_builtin signature-changed", "INCONCLUSIVE by_module signature-changed",
		"INCONCLUSIVE by_import signature-changed", "INCONCLUSIVE by_method signature-changed")
	if made, err := os.ReadDir(marks); err != nil || len(made) > 0 {
		t.Errorf("replay made %v (%v)", made, err)
	}
}
