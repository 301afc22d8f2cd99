package syntax

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestFormattersKeepContracts gives each function and loop of real files a
// clause. Black and ruff must leave every one attached as it was.
func TestFormattersKeepContracts(t *testing.T) {
	t.Parallel()
	sources := [][]byte{readChunks(t, "contracts.txt")[0].source()}
	for _, path := range standardLibrary(t, oldest) {
		if slices.Contains([]string{"contextlib.py", "functools.py", "bisect.py"}, filepath.Base(path)) {
			src, err := os.ReadFile(path)
			must(t, err)
			sources = append(sources, withClauses(t, src))
		}
	}
	summary := func(src []byte) []string {
		m, err := Parse(src)
		must(t, err)
		reports := contractReports(m)
		var list []string
		for _, line := range slices.Sorted(maps.Keys(reports)) {
			list = append(list, reports[line])
		}
		return list
	}
	for _, formatter := range []string{"black -q -", "ruff format --isolated --no-cache -"} {
		for _, src := range sources {
			args := strings.Fields(formatter)
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(src), os.Stderr
			formatted, err := cmd.Output()
			must(t, err)
			want := summary(src)
			if diff := cmp.Diff(want, summary(formatted)); diff != "" || len(want) == 0 || strings.Contains(strings.Join(want, ""), "contract-") {
				t.Errorf("%s: %s in %v", formatter, diff, want)
			}
		}
	}
}

func withClauses(t *testing.T, src []byte) []byte {
	m, err := Parse(src)
	must(t, err)
	lines := slices.Clone(m.Lines)
	above := func(s Stmt, clause string) {
		line := m.Lines[FirstLine(s)-1]
		if indent := len(line) - len(strings.TrimLeft(line, " ")); indent == s.Pos().Col-1 {
			lines[FirstLine(s)-1] = line[:indent] + "#@ " + clause + "\n" + lines[FirstLine(s)-1]
		}
	}
	Walk(m, func(n Node) {
		switch n := n.(type) {
		case *FunctionDef:
			above(n, "requires "+n.Name)
		case *For:
			above(n.Body[0], "invariant a")
		case *While:
			above(n.Body[0], "decreases b")
		case *Return:
			above(n, "proof c()")
		}
	})
	return []byte(strings.Join(lines, "\n"))
}
