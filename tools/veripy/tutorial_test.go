package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestDocumentedExamples verifies each Python block of the tutorial and the
// README. Its first line names its file, and the verdict of all its functions.
func TestDocumentedExamples(t *testing.T) {
	t.Parallel()
	block := regexp.MustCompile("(?s)```python\n(.*?)```")
	heading := regexp.MustCompile(`^# (\S+\.py)(?:: ([A-Z]+))?\n`)
	for _, page := range []string{"../../docs/tutorial.md", "../../README.md"} {
		w, blocks := newWorkspace(t), block.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no example", page)
		}
		for _, b := range blocks {
			m := heading.FindStringSubmatch(b[1])
			if m == nil {
				t.Fatalf("%s: an example does not name its file:\n%s", page, b[1])
			}
			if w.write(m[1], b[1]); strings.HasSuffix(m[1], ".proofs.py") {
				continue
			}
			r := w.veripy("verify", "--json", m[1]).report()
			if len(r.GetFunctions()) == 0 {
				t.Errorf("%s: %s has no verdict", page, m[1])
			}
			for _, f := range r.GetFunctions() {
				if f.GetStatus().String() != m[2] {
					t.Errorf("%s: %s is %s, want %s: %v", page, f.GetName(), f.GetStatus(), m[2], f.GetDiagnostics())
				}
			}
		}
	}
}
