package alias_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

var (
	programs = flag.Int("programs", 300, "how many random programs to compare with CPython")
	seed     = flag.Uint64("seed", 1, "the seed of the random programs")
)

// grammar makes programs that share and change objects in every way. ROW is a
// list[int], GRID a list of those, and a lower-case placeholder is a variable.
var grammar = map[string][]string{
	"row": {"a", "b"}, "grid": {"g", "h"},
	"INT": {"1", "2", "len(ROW)", "len(GRID)", "$row.pop()", "ROW[0]"},
	"ROW": {
		"$row", "$row", "[5, 6]", "[7, 8]", "ROW[:]", "GRID[0]", "GRID[-1]", "(ROW if INT > 1 else ROW)", "(ROW or ROW)", "(ROW + ROW)",
		"box.row", "d[0]", "d.get(INT, ROW)", "max(GRID)", "$grid.pop()", "(ROW, ROW)[1]", "same(ROW)", "d.setdefault(INT, ROW)", "box.swap(ROW)",
	},
	"GRID": {
		"$grid", "$grid", "[[1, 2], [3, 4]]", "[ROW, ROW]", "GRID[:]", "([ROW] * 2)", "[ROW for _ in range(2)]", "[r[:] for r in GRID]",
		"sorted(GRID)", "list(d.values())", "(GRID + GRID)", "[r for r in GRID if r]", "GRID[::-1]",
	},
	"WRITE": {
		"$row.append(INT)", "$row[0] = INT", "$row += ROW", "$row.reverse()", "$grid[0].append(INT)", "$grid[-1][0] = INT", "$grid.append(ROW)",
		"$grid[0] = ROW", "$grid.extend(GRID)", "$grid.insert(0, ROW)", "$grid.sort()", "$grid[0] += ROW", "d[INT] = ROW", "d[0].append(INT)",
		"box.row = ROW", "box.row.append(INT)", "box.add(INT)", "move(ROW, ROW)", "ROW.append(INT)", "$grid[0], $grid[1] = $grid[1], $grid[0]",
	},
	"SIMPLE": {"WRITE", "WRITE", "WRITE", "$row = ROW", "$row = ROW", "$grid = GRID", "a, b = ROW, ROW", "box = Box(ROW)", "$row = helper(ROW, ROW, GRID)"},
	"STATEMENT": {
		"SIMPLE", "SIMPLE", "SIMPLE", "SIMPLE", "SIMPLE", "if INT > 1:\n        SIMPLE", "for _ in range(2):\n        SIMPLE\n        SIMPLE",
		"for $row in $grid[:2]:\n        SIMPLE", "try:\n        SIMPLE\n        1 // (INT - 2)\n        SIMPLE\n    except ZeroDivisionError:\n        SIMPLE",
	},
	"RESULT": {"$row", "$grid", "box.row", "d[0]", "a, b", "$row, $grid", "g, h", "box.row, $row"},
}

const library = `
class Box:
    def __init__(self, row: list[int]) -> None:
        self.row = row

    def add(self, n: int) -> None:
        self.row.append(n)

    def swap(self, row: list[int]) -> list[int]:
        was = self.row
        self.row = row
        return was


def same(row: list[int]) -> list[int]:
    return row


def move(source: list[int], target: list[int]) -> None:
    target.append(source.pop())
    source.append(len(target))
`

const program = `
def helper(a: list[int], b: list[int], g: list[list[int]]) -> list[int]:
    h, d, box = [[1, 2], [3, 4]], {0: [1, 2]}, Box([1, 2])
    WRITE
    return ROW


def main():
    a, b, g, h, d, box = [1, 2], [3, 4], [[1, 2], [3, 4]], [[5, 6], [7, 8]], {0: [1, 2]}, Box([1, 2])
    STATEMENT
    STATEMENT
    STATEMENT
    return RESULT
`

func expand(text string, placeholder *regexp.Regexp, random *rand.Rand, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		options := grammar[strings.TrimPrefix(name, "$")]
		if depth > 2 && random.IntN(6) > 0 && (name == "ROW" || name == "GRID" || name == "INT") {
			options = options[:3]
		}
		return expand(options[random.IntN(len(options))], placeholder, random, depth+1)
	})
}

// What is admitted must do on CPython, with references, what it does in the model, with values.
func TestAdmittedProgramsAgreeWithCPython(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	placeholder := regexp.MustCompile(`\$row|\$grid|INT|ROW|GRID|WRITE|SIMPLE|STATEMENT|RESULT`)
	var source, checks strings.Builder
	texts := map[string]string{}
	source.WriteString(library)
	for i := range *programs {
		text := strings.NewReplacer("helper", fmt.Sprint("helper", i), "main", fmt.Sprint("main", i)).Replace(expand(program, placeholder, random, 0))
		texts[fmt.Sprint("main", i)] = text
		source.WriteString(text)
	}
	admitted, refused := 0, 0
	for _, e := range admitAll([]byte(source.String())) {
		if texts[e.Name] == "" {
			continue
		} else if e.Func == nil {
			refused++
			continue
		}
		switch out := eval.Call(e.Func, eval.Input{}, eval.Options{Python: ir.Python{Minor: 12}}); out.Kind {
		case eval.Returned:
			admitted++
			fmt.Fprintf(&checks, "check(%s, %s)\n", e.Name, witness.Format(e.Func.Result.Type, out.Value))
		case eval.Raised:
			fmt.Fprintf(&checks, "check(%s, %q)\n", e.Name, out.Exception.Class.Name)
		}
	}
	python := exec.CommandContext(t.Context(), "python3", "-")
	python.Stdin = strings.NewReader(source.String() + `
def check(f, modelled):
    try:
        real = f()
    except Exception as e:
        real = type(e).__name__
    if real != modelled:
        print(f.__name__, "gives", real, "but the model gives", modelled)
` + checks.String())
	out, err := python.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		t.Errorf("%s%s", line, texts[strings.Fields(line)[0]])
	}
	if t.Logf("%d admitted, %d refused", admitted, refused); admitted < *programs/4 || refused < *programs/20 {
		t.Error("the programs no longer try both sides of the line")
	}
}
