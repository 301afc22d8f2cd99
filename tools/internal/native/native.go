// Package native evaluates the operations that provers treat as opaque: float
// arithmetic, Unicode tables, and regular expression matching.
//
// Each is a total, deterministic function of its arguments and never raises:
// the prelude tests for the exceptional cases before it calls one. Where the
// value depends on the platform's C library, or is too costly to compute, Apply
// gives up. It never guesses.
package native

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// ErrUnknown says that the value exists but is not computed here.
var ErrUnknown = errors.New("the exact result is not known")

// Apply returns the value of the [ir.Native] operation name on args. On any
// error the caller must give up, since no value or exception is known.
func Apply(py ir.Python, name string, args []ir.Value) (ir.Value, error) {
	if py.Minor < ucd.Oldest || py.Minor > ucd.Newest {
		return nil, fmt.Errorf("no model of Python 3.%d", py.Minor)
	}
	c := call{py, args}
	switch family, op, _ := strings.Cut(name, "."); family {
	case "float":
		return c.floatOp(op)
	case "math":
		return c.mathOp(op)
	case "int":
		return c.intOp(op)
	case "ucd":
		return c.characterOp(op)
	case "str":
		return c.textOp(op)
	case "re":
		return c.regexOp(op)
	case "utf8":
		return c.repairUTF8(), nil
	}
	return undefined(name)
}

func undefined(name string) (ir.Value, error) { return nil, fmt.Errorf("no native operation %q", name) }

// call is the arguments of one operation, and the interpreter that it models.
type call struct {
	py   ir.Python
	args []ir.Value
}

func (c call) tables() *ucd.Tables    { return ucd.For(c.py.Minor) }
func (c call) float(i int) float64    { return c.args[i].(float64) }
func (c call) integer(i int) *big.Int { return c.args[i].(*big.Int) }
func (c call) text(i int) []rune      { return c.args[i].(ir.Seq).Runes() }

// small returns an integer argument, saturated far beyond any size or code point.
func (c call) small(i int) int {
	const most = 1 << 30
	n := c.integer(i)
	if !n.IsInt64() {
		return n.Sign() * most
	}
	return int(min(max(n.Int64(), -most), most))
}

func intValue(n int) ir.Value { return big.NewInt(int64(n)) }
