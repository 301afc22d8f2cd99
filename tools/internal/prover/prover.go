// Package prover is what package prove needs of a back end.
package prover

import (
	"context"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// Effort is how hard to try.
type Effort uint8

// The efforts.
const (
	Glance Effort = iota // for the many guesses of inference
	Short                // before looking for a counterexample
	Again                // for a guess that ran out of steps at a Glance
	Full                 // all that Short left, with the whole budget
)

// Outcome is the answer for one goal. A back end never disproves.
type Outcome struct {
	Proved bool
	Spent  bool   // not proved, and the budget ran out
	Steps  uint64 // used by the last attempt
}

// Backend proves goals. It is not safe for concurrent use.
type Backend interface {
	// Prove tries the goals in steps, which are q's or a selection of them, and
	// returns their outcomes by ID. An error means that the tool failed.
	Prove(ctx context.Context, q *logic.Query, steps []logic.Step, effort Effort) (map[int]Outcome, error)
	// Version names the tool and its version.
	Version(ctx context.Context) (string, error)
	Close()
}
