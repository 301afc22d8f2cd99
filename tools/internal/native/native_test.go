package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"os/exec"
	"strconv"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

var rounds = flag.Int("rounds", 1000, "random calls of each operation, on each interpreter")

// fromWire reads a value that testdata/cases.py wrote.
func fromWire(v any) ir.Value {
	switch v := v.(type) {
	case string:
		n, _ := new(big.Int).SetString(v, 0)
		return n
	case json.Number:
		bits, _ := strconv.ParseUint(v.String(), 10, 64)
		return math.Float64frombits(bits)
	case []any:
		seq := make(ir.Seq, len(v))
		for i, x := range v {
			seq[i] = fromWire(x)
		}
		return seq
	}
	return v
}

func TestAgreesWithCPython(t *testing.T) {
	for minor := ucd.Oldest; minor <= ucd.Newest; minor++ {
		python := fmt.Sprintf("python3.%d", minor)
		t.Run(python, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), python, "-I", "testdata/cases.py", strconv.Itoa(*rounds))
			cmd.Stderr = t.Output()
			output, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			computed, wrong := map[string]int{}, map[string]int{}
			decoder := json.NewDecoder(bytes.NewReader(output))
			for decoder.UseNumber(); decoder.More(); {
				var c []any
				if err := decoder.Decode(&c); err != nil {
					t.Fatal(err)
				}
				name := c[0].(string)
				got, err := Apply(ir.Python{Minor: minor, DigitLimit: 4300}, name, fromWire(c[2]).(ir.Seq))
				if computed[name] += 0; errors.Is(err, ErrUnknown) {
					continue
				}
				if computed[name]++; (err != nil || !ir.Identical(got, fromWire(c[3]))) && wrong[name] < 5 {
					wrong[name]++
					t.Errorf("%s%s: got %v, %v; want %v", name, c[1], got, err, fromWire(c[3]))
				}
			}
			for name, n := range computed {
				if n == 0 {
					t.Errorf("%s always gave up", name)
				}
			}
		})
	}
}

func TestGivesUpWhereLibrariesMayDiffer(t *testing.T) {
	for name, args := range map[string][]ir.Value{"math.pow": {2.0, 0.5}, "math.exp": {1.0}, "math.hypot": {1.0, 1.0}} {
		if v, err := Apply(ir.Python{Minor: 12}, name, args); !errors.Is(err, ErrUnknown) {
			t.Errorf("%s%v: got %v, %v", name, args, v, err)
		}
	}
}

func TestFloatCodesAscend(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	floats := []float64{math.Inf(-1), -huge, -1, -tiny, math.Copysign(0, -1), 0, tiny, 1, huge, math.Inf(1), math.NaN()}
	for i, x := range floats {
		if i > 0 && FloatCode(floats[i-1]) >= FloatCode(x) || !ir.Identical(FloatFromCode(big.NewInt(FloatCode(x))), x) {
			t.Errorf("%v has the code %d", x, FloatCode(x))
		}
	}
}
