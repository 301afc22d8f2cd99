package prove_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/prove"
)

// disguise returns some of the functions of source in another order, with
// their names and those of their variables changed.
func disguise(source string, share int, rng *rand.Rand) string {
	chunks := strings.Split(source, "\n\n\n")
	defs := slices.DeleteFunc(slices.Clone(chunks[1:]), func(c string) bool { return !strings.Contains(c, "factorial") && rng.IntN(share) > 0 })
	rng.Shuffle(len(defs), func(i, j int) { defs[i], defs[j] = defs[j], defs[i] })
	text := strings.Join(defs, "\n\n\n")
	renamed := map[string]string{}
	for _, m := range regexp.MustCompile(`def (\w+)|(?m)^ +(\w+) = |[(,] ?(\w+): (?:int|list|str)`).FindAllStringSubmatch(text, -1) {
		name := m[1] + m[2] + m[3]
		renamed[name] = fmt.Sprintf("%c%d_%s", 'a'+rng.IntN(26), rng.IntN(10), name)
	}
	return chunks[0] + "\n\n\n" + regexp.MustCompile(`\.?\w+`).ReplaceAllStringFunc(text, func(word string) string {
		if to, ok := renamed[word]; ok {
			return to
		}
		return word
	}) + "\n"
}

// TestVerdictsAreStable shuffles and renames functions that are proved, under
// ten solver seeds. Each seed takes a different part of them.
func TestVerdictsAreStable(t *testing.T) {
	source := read(t, "testdata/inference.py")
	for seed := range 10 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := start(t, prove.Options{Seed: seed})
			prog, entries := admitted(t, disguise(source, *share, rand.New(rand.NewPCG(uint64(seed), 0))))
			for _, e := range entries {
				if r, err := p.Function(t.Context(), prog, e.Func); err != nil {
					t.Fatal(err)
				} else if !r.Proved() {
					t.Errorf("%s: %v", e.Name, codes(r.Open))
				}
			}
		})
	}
}

var share = flag.Int("share", 5, "each seed of TestVerdictsAreStable takes one function in this many")

// TestInferredLinesProve inserts what was inferred, and proves the function
// again with inference's help not needed.
func TestInferredLinesProve(t *testing.T) {
	source, p := read(t, "testdata/inference.py"), start(t, prove.Options{})
	prog, entries := admitted(t, source)
	lines := strings.Split(source, "\n")
	chosen := []string{"binary_search", "maybe_largest", "long_division", "shift", "tally", "dot", "without_dashes", "in_grid"}
	for _, e := range slices.DeleteFunc(entries, func(e admit.Entry) bool { return !slices.Contains(chosen, e.Name) }) {
		r, err := p.Prove(t.Context(), prove.Request{Program: prog, Func: e.Func, Explain: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range r.Inferred() {
			at := found.Loop.Node.Pos
			lines[at.Line-1] += "\n" + strings.Repeat(" ", at.Col+3) + "# @ " + found.Clause
		}
	}
	prog, entries = admitted(t, strings.Join(lines, "\n"))
	for _, e := range slices.DeleteFunc(entries, func(e admit.Entry) bool { return !slices.Contains(chosen, e.Name) }) {
		r, err := p.Prove(t.Context(), prove.Request{Program: prog, Func: e.Func, Explain: true})
		if err != nil {
			t.Fatal(err)
		} else if !r.Proved() || len(r.Inferred()) > 0 {
			t.Errorf("%s: open %v, still inferred %v", e.Name, codes(r.Open), r.Inferred())
		}
	}
}
