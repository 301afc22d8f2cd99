package difftest_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/difftest"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/progen"
)

var (
	programs  = flag.Int("programs", 400, "how many generated programs to compare with CPython")
	firstSeed = flag.Uint64("first", 0, "the seed of the first program")
)

const (
	programsInBatch = 200
	inputsOfProgram = 8
)

// verdict is what became of one program.
type verdict struct {
	refusal  string // a diagnostic code, or why no call was compared
	compared int
	fault    string // a disagreement, or a failure of the tool
}

// try compares the main function of each program with CPython.
func try(t *testing.T, sources []string) []verdict {
	files := map[string]string{}
	for i, source := range sources {
		files[fmt.Sprint("p", i, ".py")] = source
	}
	p, verdicts := fixture.New(files), make([]verdict, len(sources))
	var funcs []*ir.Func
	owner := map[*ir.Func]*verdict{}
	for i := range sources {
		for _, e := range p.Module(fmt.Sprint("p", i), true) {
			for _, d := range e.Diagnostics {
				if strings.HasPrefix(d.Code, "internal") {
					verdicts[i].fault = d.Message
				} else if e.Func == nil && verdicts[i].refusal == "" {
					verdicts[i].refusal = d.Code
				}
			}
			if e.Name == progen.Entry && e.Func != nil {
				funcs, owner[e.Func], verdicts[i].refusal = append(funcs, e.Func), &verdicts[i], ""
			}
		}
	}
	p.Program()
	results, err := difftest.Run(t.Context(), p.Files, p, funcs, difftest.Options{Interpreter: fixture.Python(t), Inputs: inputsOfProgram, Steps: 50_000})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		v := owner[r.Func]
		if v.compared = r.Compared; r.Disagreement != nil {
			v.fault = r.Disagreement.String()
		} else if strings.Contains(r.Reason, "could not be set up") {
			v.fault = r.Reason
		} else if err := r.Func.Check(); err != nil {
			v.fault = err.Error()
		} else if r.Compared == 0 {
			v.refusal = r.Reason
		}
	}
	return verdicts
}

// minimise removes statements from a faulty program while it stays faulty.
func minimise(t *testing.T, source, fault string) (string, string) {
	for {
		smaller := progen.Smaller(source)
		slices.SortStableFunc(smaller, func(a, b string) int { return len(a) - len(b) })
		smaller = slices.DeleteFunc(smaller, func(s string) bool { return len(s) >= len(source) })
		verdicts := try(t, smaller)
		i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.fault != "" })
		if i < 0 {
			return source, fault
		}
		source, fault = smaller[i], verdicts[i].fault
	}
}

func TestGeneratedProgramsAgreeWithCPython(t *testing.T) {
	const mostFaults = 12
	seed, compared, calls, faults := *firstSeed, 0, 0, 0
	refusals := map[string]int{}
	for compared < *programs && faults < mostFaults {
		sources := make([]string, programsInBatch)
		for i := range sources {
			sources[i] = progen.Program(seed + uint64(i))
		}
		for i, v := range try(t, sources) {
			if refusals[v.refusal]++; v.compared > 0 {
				compared, calls = compared+1, calls+v.compared
			}
			if v.fault != "" && faults < mostFaults {
				faults++
				source, fault := minimise(t, sources[i], v.fault)
				t.Errorf("seed %d: %s\n%s\n", seed+uint64(i), fault, progen.Body(source))
			}
		}
		if seed += programsInBatch; 3*compared < int(seed-*firstSeed) {
			t.Errorf("only %d of %d programs could be compared", compared, seed-*firstSeed)
			break
		}
		if (seed-*firstSeed)%2000 == 0 {
			t.Logf("before seed %d: %d programs, %d calls", seed, compared, calls)
		}
	}
	t.Logf("of %d programs, %d were compared, in %d calls", seed-*firstSeed, compared, calls)
	delete(refusals, "")
	t.Logf("not compared: %v", refusals)
}
