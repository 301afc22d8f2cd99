package compat_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/report"
)

// BenchmarkThousandFunctions compares two files whose functions all have the same model.
func BenchmarkThousandFunctions(b *testing.B) {
	var source strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&source, "def f%d(xs: list[int]) -> int:\n    acc = 0\n    for x in xs:\n        acc = acc * 3 + x + %[1]d\n    return acc\n\n\n", i)
	}
	dir := write(b, map[string]string{"old.py": source.String(), "unchanged.py": source.String(), "renamed.py": strings.ReplaceAll(source.String(), "acc", "total")})
	for _, name := range []string{"unchanged", "renamed"} {
		b.Run(name, func(b *testing.B) {
			options := compat.Options{Options: tools(b)}
			for b.Loop() {
				changes, err := compat.Between(filepath.Join(dir, "old.py"), filepath.Join(dir, name+".py"), config.Default())
				if err != nil {
					b.Fatal(err)
				}
				r := report.New("compat", options.Config)
				if err := changes[0].Compare(b.Context(), options, r); err != nil || !report.Passed(r) {
					b.Fatal(report.Summary(r), err)
				}
			}
		})
	}
}
