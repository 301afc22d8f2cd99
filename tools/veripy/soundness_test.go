package main

// A file in testdata/soundness is a series of small programs, on each of which a
// careless model gives a false verdict. A line `--- NAME STATUS [CODE]` starts
// the module NAME, and says what its function or method f must get. A line
// `--- file PATH` starts a file that it uses.

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestVerdictsThatACarelessModelGetsWrong(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/soundness/*.py")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			w, args := newWorkspace(t), []string{"verify", "--json"}
			want, got := map[string]string{}, map[string]string{}
			for _, chunk := range strings.Split("\n"+string(must(os.ReadFile(path))), "\n--- ")[1:] {
				head, text, _ := strings.Cut(chunk, "\n")
				name, rest, _ := strings.Cut(head, " ")
				if name != "file" {
					want[name], rest = rest, name+".py"
					args = append(args, rest)
				}
				w.write(rest, text+"\n")
			}
			for _, f := range w.veripy(args...).report().Functions {
				if f.Name == "f" || strings.HasSuffix(f.Name, ".f") {
					if got[f.Module] = f.Status.String(); len(f.Diagnostics) > 0 {
						got[f.Module] += " " + f.Diagnostics[0].Code
					}
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("verdicts (-want +got):\n%s", diff)
			}
		})
	}
}
