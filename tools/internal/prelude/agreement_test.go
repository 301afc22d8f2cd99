package prelude_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/difftest"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prelude"
)

var (
	inputs = flag.Int("inputs", 40, "how many calls of each function to compare with CPython")
	seed   = flag.Uint64("seed", 0, "the seed of those calls, and of the prover")
)

func agree(t *testing.T, p *fixture.Project, funcs []*ir.Func) {
	options := difftest.Options{Interpreter: fixture.Python(t), Inputs: *inputs, Seed: *seed}
	results, err := difftest.Run(t.Context(), p.Files, p, funcs, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Disagreement != nil {
			t.Error(r.Disagreement)
		} else if r.Compared == 0 {
			t.Errorf("%s: no call was compared: %s", r.Func.Name, r.Reason)
		}
	}
}

// These cover what admission lowers by itself, and the definitions that only it calls.
func TestOperationsAgreeWithCPython(t *testing.T) {
	t.Parallel()
	eachModule(t, "agree", agree)
}

// Each definition gets a caller of the real built-in for each number of
// arguments. The model runs the definition, and CPython the built-in.
func TestEveryDefinitionAgreesWithItsBuiltin(t *testing.T) {
	t.Parallel()
	instances := map[string][]*ir.Func{}
	for _, f := range admitted(t, fixture.New(nil).Prelude()) {
		instances[f.Name] = append(instances[f.Name], f)
	}
	var source strings.Builder
	source.WriteString("import bisect, heapq, math, operator, re\n")
	models, callers := prelude.Load().Models, map[string]string{}
	for _, builtin := range slices.Sorted(maps.Keys(models)) {
		for _, def := range models[builtin] {
			if len(instances[def.Name]) == 0 {
				t.Errorf("%s has no instance", def.Name)
			}
			for _, f := range instances[def.Name] {
				for n := len(f.Params); n >= 0; n-- {
					name := fmt.Sprintf("%s_%d", def.Name, len(callers))
					callers[name] = def.Name
					source.WriteString(caller(name, builtin, f, f.Params[:n]))
					if n == 0 || f.Params[n-1].Default == nil {
						break
					}
				}
			}
		}
	}
	p := fixture.Source(source.String())
	funcs := admitted(t, p.Module("m", true))
	p.Program()
	unreached := map[string]bool{}
	for _, def := range callers {
		unreached[def] = true
	}
	for _, f := range ir.Closure(funcs...) {
		delete(unreached, f.Name)
	}
	if len(unreached) > 0 {
		t.Errorf("no call of their built-ins runs %v", slices.Sorted(maps.Keys(unreached)))
	}
	agree(t, p, funcs)
}

// caller returns a def that passes params to the built-in that f models.
func caller(name, builtin string, f *ir.Func, params []*ir.Param) string {
	var declared, args []string
	for _, p := range params {
		declared = append(declared, p.Var.Name+": "+p.Var.Type.String())
		switch p.Kind {
		case ir.KeywordOnly:
			args = append(args, p.Var.Name+"="+p.Var.Name)
		case ir.Variadic:
			args = append(args, "*"+p.Var.Name)
		default:
			args = append(args, p.Var.Name)
		}
	}
	if builtin == "decimal_valid" { // only a contract can name it
		return fmt.Sprintf("#@ ensures raised() != decimal_valid(s)\ndef %s(s: str) -> int:\n    return int(s)\n", name)
	}
	return fmt.Sprintf("def %s(%s) -> %s:\n    return %s\n", name, strings.Join(declared, ", "), f.Result.Type, spell(builtin, args))
}

// spell writes the call of a built-in as a program would.
func spell(builtin string, args []string) string {
	operators := map[string]string{
		"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "lshift": "<<", "rshift": ">>",
		"and": "&", "or": "|", "xor": "^", "eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
	}
	owner, method, _ := strings.Cut(builtin, ".")
	if special := strings.Trim(method, "_"); special != method {
		if op, ok := operators[special]; ok {
			return args[0] + " " + op + " " + args[1]
		} else if op, ok := operators[strings.TrimPrefix(special, "r")]; ok {
			return args[1] + " " + op + " " + args[0]
		} else if prefix, ok := map[string]string{"neg": "-", "pos": "+", "bool": "not not "}[special]; ok {
			return prefix + args[0]
		} else if special == "contains" {
			return args[1] + " in " + args[0]
		}
	}
	isType := slices.Contains([]string{"int", "float", "str", "bytes", "bytearray", "list", "dict"}, owner)
	if isType && method != "" && !strings.HasPrefix(method, "from") && method != "maketrans" {
		builtin, args = args[0]+"."+method, args[1:]
	}
	return builtin + "(" + strings.Join(args, ", ") + ")"
}

func TestWhatWouldDisagreeIsRefused(t *testing.T) {
	source, err := os.ReadFile("testdata/refused.py")
	if err != nil {
		t.Fatal(err)
	}
	entries := fixture.Source(string(source)).Module("m", true)
	if want := strings.Count(string(source), "\ndef "); len(entries) != want {
		t.Fatalf("got %d entries, want %d: %v", len(entries), want, entries)
	}
	for _, e := range entries {
		if e.Func != nil || !strings.Contains(string(source), "# "+e.Diagnostics[0].Code+"\ndef "+e.Name+"(") {
			t.Errorf("%s: got the diagnostics %v", e.Name, e.Diagnostics)
		}
	}
}
