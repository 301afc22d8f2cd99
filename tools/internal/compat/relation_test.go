package compat_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
)

const examples = "../../../examples"

func TestRelation(t *testing.T) {
	for _, c := range []struct{ name, file, from, to, want string }{
		{"as it is", "new.py", "", "", "COMPATIBLE encode"},
		{"stronger hypothesis", "relation.proofs.py", "n >= 0\n# @ ensures before.encode", "n >= 1\n# @ ensures before.encode", "INCONCLUSIVE encode callee-precondition"},
		{"false lemma", "relation.proofs.py", "== after.encode(n)", "== after.encode(n) + 'x'", "INCONCLUSIVE encode relation-not-proved"},
		{"false step", "relation.proofs.py", "(n // place == 0) == (n < place)", "False", "INCONCLUSIVE encode relation-not-proved"},
		{"beside the point", "relation.proofs.py", "== after.encode(n)\ndef encode(n: int) -> None:\n    if n > 0:\n        climb(n, 1)",
			"== before.encode(n) and len(after.encode(n)) >= 0\ndef encode(n: int) -> None:\n    pass", "INCONCLUSIVE encode different-result"},
		{"narrower domain", "new.py", "requires n >= 0", "requires n >= 1", "DIFFERENT encode narrower-domain"},
		{"wrong code", "new.py", "while 36 * top <= n", "while 36 * top < n", "DIFFERENT encode different-result"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{}
			for _, name := range []string{"old.py", "old.proofs.py", "new.py", "new.proofs.py", "relation.proofs.py"} {
				files[name] = read(t, filepath.Join(examples, "base36", name))
			}
			if !strings.Contains(files[c.file], c.from) {
				t.Fatalf("%s has no %q", c.file, c.from)
			}
			files[c.file] = strings.Replace(files[c.file], c.from, c.to, 1)
			dir := write(t, files)
			wantVerdicts(t, compare(t, dir, "old.py", "new.py", compat.Options{Relations: []string{filepath.Join(dir, "relation.proofs.py")}}), c.want)
		})
	}
}

func TestRefactorAroundIO(t *testing.T) {
	wantVerdicts(t, compare(t, filepath.Join(examples, "io_refactor"), "old.py", "new.py", compat.Options{}), "COMPATIBLE prune")
}
