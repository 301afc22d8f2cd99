package compat_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// smallBudget is for proofs that must fail, and would otherwise spend a whole one.
const smallBudget = 300_000

// write puts files in a new folder, and returns that.
func write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func tools(t testing.TB) pipeline.Options {
	t.Helper()
	cfg := config.Default()
	z3, err := pipeline.FindBackend("z3", "")
	if err != nil {
		t.Fatal(err)
	}
	return pipeline.Options{
		Config: cfg, Backends: []pipeline.Backend{z3},
		Python: func(context.Context) (string, error) { return pipeline.FindPython("", cfg.Python()) },
	}
}

func run(t testing.TB, changes []*compat.Change, options compat.Options) *pb.Report {
	t.Helper()
	budget := options.Config.Budget
	options.Options = tools(t)
	options.Config.Budget = budget
	r := report.New("compat", options.Config)
	for _, c := range changes {
		start := len(r.Functions)
		if err := c.Compare(t.Context(), options, r); err != nil {
			t.Fatal(err)
		}
		if err := c.Confirm(t.Context(), options.Options, r.Functions[start:]); err != nil {
			t.Fatal(err)
		}
	}
	t.Log(report.Printer{Lines: compat.Lines(changes)}.Text(r))
	return r
}

// compare compares two files or folders of dir.
func compare(t testing.TB, dir, old, updated string, options compat.Options) *pb.Report {
	t.Helper()
	changes, err := compat.Between(filepath.Join(dir, old), filepath.Join(dir, updated), config.Default())
	if err != nil {
		t.Fatal(err)
	}
	return run(t, changes, options)
}

// wantVerdicts checks every entry of r. Each is given as "STATUS name", and perhaps a diagnostic's code.
func wantVerdicts(t *testing.T, r *pb.Report, want ...string) {
	t.Helper()
	if len(r.Functions) != len(want) || len(r.Errors) > 0 {
		t.Fatalf("got %s, want %q", report.Summary(r), want)
	}
	for i, f := range r.Functions {
		words := strings.Fields(want[i])
		if f.Status.String() != words[0] || f.Name != words[1] ||
			len(words) > 2 && !slices.ContainsFunc(f.Diagnostics, func(d *pb.Diagnostic) bool { return d.Code == words[2] }) {
			t.Errorf("got %s %s, want %s", f.Status, f.Name, want[i])
		}
	}
}

func TestPairs(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		for _, chunk := range strings.Split(read(t, path), "\n=== ")[1:] {
			want, sources, _ := strings.Cut(chunk+"\n", "\n")
			old, updated, _ := strings.Cut(sources, "\n---\n")
			name := strings.Fields(want)[1]
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txt")+"/"+name, func(t *testing.T) {
				t.Parallel()
				dir := write(t, map[string]string{"old.py": old, "new.py": updated})
				options := compat.Options{Functions: []string{name}}
				if strings.HasPrefix(want, "INCONCLUSIVE") {
					options.Config.Budget = smallBudget
				}
				wantVerdicts(t, compare(t, dir, "old.py", "new.py", options), want)
			})
		}
	}
}
