// Package diag defines the message with which the front end refuses code.
package diag

import (
	"fmt"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Diagnostic names a construct that is not admitted, or a fault in the input.
type Diagnostic struct {
	Code    string // stable and specific, such as "unsupported-with"
	Pos     ir.Pos
	Message string
	Hint    string // the nearest admitted way to write it; may be empty
}

func (d Diagnostic) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s [%s]", d.Pos.File, d.Pos.Line, d.Pos.Col, d.Message, d.Code)
}
