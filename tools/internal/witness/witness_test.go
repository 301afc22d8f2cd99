package witness_test

import (
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

func calls(candidates []witness.Candidate) (texts []string) {
	for _, c := range candidates {
		texts = append(texts, c.Call)
	}
	return texts
}

func TestSearchFindsCallsThatReplay(t *testing.T) {
	source, err := os.ReadFile("testdata/faults.py")
	if err != nil {
		t.Fatal(err)
	}
	p, solver := fixture.Source(string(source)), fixture.Z3(t)
	for _, chunk := range strings.Split(string(source), "\n\n# ")[1:] {
		want, rest, _ := strings.Cut(chunk, "\n")
		name := rest[strings.Index(rest, "def ")+len("def "):]
		name = name[:strings.IndexByte(name, '(')]
		t.Run(name, func(t *testing.T) {
			f := p.Func(t, "m:"+name)
			found := calls(witness.Search(t.Context(), p.Program(), f, solver, witness.Thorough))
			r, err := fixture.Python(t).Refute(t.Context(), p.Subject(t, "m:"+name), found)
			if err != nil || r == nil || want != "*" && r.Call != want {
				t.Errorf("want %s; found %.80q, which replayed as %+v, %v", want, found, r, err)
			}
			if again := calls(witness.Search(t.Context(), p.Program(), f, solver, witness.Thorough)); !slices.Equal(found, again) {
				t.Errorf("found %.80q, then %.80q", found, again)
			}
		})
	}
}

const correct = `
#@ requires n >= 0
#@ ensures result == n
def count(n: int) -> int:
    i = 0
    while i < n:
        #@ invariant i <= n
        #@ invariant i < 12
        i += 1
    return i

#@ requires a * 7 - b == 123456 and b > 5000 and len(s) == 2 and s[0] > "z"
def narrow(a: int, b: int, s: str) -> int:
    return count(a - 20000)

#@ requires x > 0 and x < 0
def empty(x: int) -> int:
    return x
`

func TestExample(t *testing.T) {
	p, solver := fixture.Source(correct), fixture.Z3(t)
	for name, want := range map[string]bool{"count": true, "narrow": true, "empty": false} {
		f := p.Func(t, "m:"+name)
		in, found := witness.Example(t.Context(), p.Program(), f, solver)
		if found != want || found && !eval.Admits(f, in, eval.Options{}).Admitted {
			t.Errorf("%s: got %v, %v", name, in, found)
		}
	}
}

func TestExamplesOfNarrowDomains(t *testing.T) {
	source, err := os.ReadFile("testdata/domains.py")
	if err != nil {
		t.Fatal(err)
	}
	p, solver := fixture.Source(string(source)), fixture.Z3(t)
	for _, e := range p.Module("m", false) {
		t.Run(e.Name, func(t *testing.T) {
			f := p.Func(t, "m:"+e.Name)
			if _, found := witness.Example(t.Context(), p.Program(), f, solver); !found {
				t.Errorf("nothing was found that meets %s", f.Requires[0].Text)
			}
		})
	}
}

func TestCorrectCodeHasNoCandidate(t *testing.T) {
	p := fixture.Source(correct)
	f := p.Func(t, "m:count")
	if found := witness.Search(t.Context(), p.Program(), f, fixture.Z3(t), witness.Thorough); found != nil {
		t.Errorf("found %q", calls(found))
	}
}

func TestFalsify(t *testing.T) {
	p, solver := fixture.Source(correct), fixture.Z3(t)
	count, narrow := p.Func(t, "m:count"), p.Func(t, "m:narrow")
	nodes := count.Nodes()
	loop := nodes[slices.IndexFunc(nodes, func(n *ir.Node) bool { return n.Loop != nil })].Loop
	if c, found := witness.Falsify(t.Context(), p.Program(), count, loop.Invariants[0], solver, witness.Quick); found {
		t.Errorf("a true invariant fails on %s", c.Call)
	}
	if c, _ := witness.Falsify(t.Context(), p.Program(), count, loop.Invariants[1], solver, witness.Thorough); c.Call != "count(12)" {
		t.Errorf("a false invariant fails on %q", c.Call)
	}
	c, found := witness.Falsify(t.Context(), p.Program(), narrow, count.Requires[0], solver, witness.Thorough)
	if !found || c.Input.Args[0].(*big.Int).Int64() >= 20000 {
		t.Errorf("a callee's requires fails on %q", c.Call)
	}
}

func BenchmarkExample(b *testing.B) {
	p := fixture.Source("#@ requires 0 <= i < len(xs)\ndef f(xs: list[int], i: int) -> int:\n    return xs[i]\n")
	f, prog := p.Func(b, "m:f"), p.Program()
	for b.Loop() {
		if _, found := witness.Example(b.Context(), prog, f, nil); !found {
			b.Fatal("no example")
		}
	}
}
