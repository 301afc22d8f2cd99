package prelude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prove"
)

// admitted returns the functions of entries, each of which must have been admitted.
func admitted(t *testing.T, entries []admit.Entry) (funcs []*ir.Func) {
	t.Helper()
	for _, e := range entries {
		if e.Func == nil {
			t.Errorf("%s.%s is refused: %v", e.Module, e.Name, e.Diagnostics)
		} else {
			funcs = append(funcs, e.Func)
		}
	}
	if len(entries) == 0 {
		t.Fatal("there is no function")
	}
	return funcs
}

// proveAll proves each function in a subtest, on one prover for each core.
func proveAll(t *testing.T, program *ir.Program, funcs []*ir.Func) {
	provers := make(chan *prove.Prover, runtime.GOMAXPROCS(0))
	for range cap(provers) {
		p := prove.New(prove.Options{Z3: fixture.Program(t, "z3"), Seed: int(*seed)})
		t.Cleanup(p.Close)
		provers <- p
	}
	for _, f := range funcs {
		t.Run(f.ID, func(t *testing.T) {
			t.Parallel()
			p := <-provers
			defer func() { provers <- p }()
			result, err := p.Prove(t.Context(), prove.Request{Program: program, Func: f, NoSearch: true, Hurry: testing.Short()})
			if err != nil {
				t.Fatal(err)
			}
			for _, open := range result.Open {
				t.Errorf("not proved: %s", describe(open))
			}
		})
	}
}

func TestEveryContractIsProved(t *testing.T) {
	program, claims := fixture.Claims(t)
	proveAll(t, program, claims)
}

func TestOrdinaryContractsNeedNoLemma(t *testing.T) {
	eachModule(t, "prove", func(t *testing.T, p *fixture.Project, funcs []*ir.Func) { proveAll(t, p.Program(), funcs) })
}

func TestIntegerCodeLoadsNoPrelude(t *testing.T) {
	p := fixture.Source(`
#@ ensures result >= 0
def f(a: int, b: int) -> int:
    q, r = divmod(a, 7)
    for i in range(0, a, 2):
        b += min(i, q) ** 2 + (r << 3 & ~7) + (i >> 1 ^ 0xFF)
    return max(abs(b), 0)
`)
	p.Func(t, "m:f")
	for _, f := range p.Program().Funcs {
		if f.Origin == ir.Prelude {
			t.Errorf("%s was loaded", f.ID)
		}
	}
}

// eachModule admits each file of a folder of testdata, in a subtest.
func eachModule(t *testing.T, folder string, test func(*testing.T, *fixture.Project, []*ir.Func)) {
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.py"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in testdata/%s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".py"), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			p := fixture.Source(string(source))
			funcs := admitted(t, p.Module("m", true))
			p.Program()
			test(t, p, funcs)
		})
	}
}

func describe(open prove.Open) string {
	text := open.Code + ": " + open.Message
	if n := open.At.Node; n != nil && n.Pos != nil {
		text += fmt.Sprintf(" (line %d)", n.Pos.Line)
	}
	return text
}
