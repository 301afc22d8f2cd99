package compat_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

const observe = `
import sys
try:
    import m
    print(repr(eval(sys.argv[1], vars(m))))
except BaseException as error:
    print("raised", type(error).__name__)
`

// TestProjects runs the cases of testdata/projects, whose form the README there gives.
func TestProjects(t *testing.T) {
	paths, err := filepath.Glob("testdata/projects/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	choice := regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)
	for _, path := range paths {
		for _, chunk := range strings.Split("\n"+read(t, path), "\n=== ")[1:] {
			lines := strings.SplitN(chunk+"\n", "\n", 4)
			name, want, sources := lines[0], lines[2], lines[3]
			claim, probe, _ := strings.Cut(lines[1], " ")
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				files := map[string]string{}
				for side, text := range map[string]string{"old/": "$1", "new/": "$2"} {
					for _, file := range strings.Split("m.py\n"+choice.ReplaceAllString(sources, text), "\n== ") {
						path, body, _ := strings.Cut(file, "\n")
						files[side+path] = body + "\n"
					}
				}
				dir := write(t, files)
				if before, after := onCPython(t, dir, "old", probe), onCPython(t, dir, "new", probe); (before != after) != (claim == "differs:") {
					t.Fatalf("CPython gives %s and %s", before, after)
				}
				options := compat.Options{}
				options.Config.Budget = smallBudget
				if got := failures(compare(t, dir, "old", "new", options)); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			})
		}
	}
}

func onCPython(t *testing.T, dir, side, probe string) string {
	t.Helper()
	python := exec.CommandContext(t.Context(), fixture.Python(t).Path, "-B", "-c", observe, probe)
	python.Dir = filepath.Join(dir, side)
	out, err := python.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// failures lists the entries of the modules m and pkg that do not pass, with DIFFERENT ones marked.
func failures(r *pb.Report) string {
	var names []string
	for _, f := range r.Functions {
		if !report.Passes(f) && slices.Contains([]string{"m", "pkg"}, f.Module) {
			names = append(names, map[bool]string{true: "different ", false: "unproved "}[f.Status == pb.Status_DIFFERENT]+f.Name)
		}
	}
	if len(names) == 0 {
		return "passes"
	}
	return strings.Join(names, ", ")
}
