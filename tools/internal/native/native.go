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

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// ErrUnknown says that the value exists but is not computed here.
var ErrUnknown = errors.New("the exact result is not known")

// Apply returns the value of the [ir.Native] operation name on args. On any
// error the caller must give up, since no value or exception is known.
func Apply(py ir.Python, name string, args []ir.Value) (ir.Value, error) {
	return nil, fmt.Errorf("no native operation %q", name)
}
