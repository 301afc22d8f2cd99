package alias_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

func admitAll(source []byte) []admit.Entry {
	files := &closure.Files{Explicit: map[string]closure.Paths{"m": {Source: "m.py"}}, Overlay: map[string][]byte{"m.py": source}}
	return admit.New(files, ir.Python{Minor: 12, DigitLimit: 4300}, admit.Options{}).Module("m", true)
}

func TestRefusals(t *testing.T) {
	source, err := os.ReadFile("testdata/sharing.py")
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for i, line := range strings.Split(string(source), "\n") {
		if _, code, ok := strings.Cut(line, "  # "); ok {
			want = append(want, fmt.Sprintf("%4d %s", i+1, code))
		}
	}
	for _, e := range admitAll(source) {
		for _, d := range e.Diagnostics {
			if got = append(got, fmt.Sprintf("%4d %s", d.Pos.Line, d.Code)); !slices.Contains(want, got[len(got)-1]) {
				t.Logf("%s: %v", e.Name, d)
			}
		}
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("refusals (-want +got):\n%s", diff)
	}
}
