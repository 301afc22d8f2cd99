// Package replay runs calls on CPython. It is the only source of the verdicts
// REFUTED and DIFFERENT.
//
// The child process loads only the declarations that a function depends on, and
// judges the contract as it is written. A function that is assumed or opaque is
// replaced by one that abandons the call. Running out of time, memory or stack
// leaves a call unjudged.
package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/clause"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// State says how far a call got.
type State string

// The states.
const (
	Unjudged State = "unjudged" // nothing is known; see Reason
	Outside  State = "outside"  // the call does not fit the signature, or a requires does not hold
	Ran      State = "ran"      // it returned or raised
)

// The diagnostic codes of a broken contract.
const (
	CodeRequires   = "precondition-raises"
	CodeException  = "exception"
	CodeResultType = "result-type"
	CodeMutation   = "undeclared-mutation"
	CodeEnsures    = "postcondition"
)

// Result is what CPython did with one call. Values are written so that two are
// equal exactly if their texts are, types and the order of dictionaries included.
type Result struct {
	// Call runs in the module's namespace. It may be a respelling of the one given.
	Call   string
	State  State
	Reason string
	Value  string   // what it returned
	Raised []string // or the class of what it raised, followed by its ancestors
	Args   []string // the contents of the arguments afterwards, in the order of the call
	Shared []bool   // for each argument, whether it is a mutable object that was returned
	Values []string // those of Request.Values
	Fault  *Fault   // nil unless the contract was judged and broken
}

// Fault is how a call broke its contract.
type Fault struct {
	Code    string
	Message string // as in "the postcondition `result > 0` does not hold"
	Pos     ir.Pos // the clause, the place that raised, or the function
	Clause  *clause.Clause
}

// Outcome describes a call that ran, as in "returned 3" or "raised IndexError".
func (r *Result) Outcome() string {
	switch {
	case r.State != Ran:
		return r.Reason
	case len(r.Raised) > 0:
		return "raised " + r.Raised[0]
	}
	return "returned " + Abridge(r.Value)
}

// Abridge shortens a long value for display.
func Abridge(text string) string {
	const most = 200
	if runes := []rune(text); len(runes) > most {
		return fmt.Sprintf("%s... (%d more characters)", string(runes[:most]), len(runes)-most)
	}
	return text
}

// Request is one call to run, written as package witness writes it.
type Request struct {
	Subject *Subject
	Call    string
	Values  []string // further expressions, written in the same way, to evaluate and show
	// Judge checks the ensures and the rest of the promise. The requires are always checked.
	Judge bool

	sure bool // use no value that [ir.Func.Doubtful] lists
}

// Refute returns the first of calls that breaks the subject's contract, or nil.
func (py Interpreter) Refute(ctx context.Context, s *Subject, calls []string) (*Result, error) {
	requests := make([]Request, len(calls))
	for i, call := range calls {
		requests[i] = Request{Subject: s, Call: call, Judge: true, sure: true}
	}
	var found *Result
	err := py.stream(ctx, requests, func(r *Result) bool {
		if r.Fault != nil {
			found = r
		}
		return found == nil
	})
	return found, err
}

// Run returns a result for each request, using one process unless a call kills it.
func (py Interpreter) Run(ctx context.Context, requests []Request) ([]*Result, error) {
	var results []*Result
	err := py.stream(ctx, requests, func(r *Result) bool {
		results = append(results, r)
		return true
	})
	return results, err
}

// Difference is a call inside the old version's domain on which two versions differ.
type Difference struct {
	Call     string
	Old, New *Result
}

// Outcomes describes what each version did, with the arguments if that is where they differ.
func (d *Difference) Outcomes() (before, after string) {
	describe := func(r *Result) string {
		switch {
		case d.New.State != Ran || d.Old.Outcome() != d.New.Outcome():
			return r.Outcome()
		case !slices.Equal(d.Old.Args, d.New.Args):
			return r.Outcome() + " and left its arguments as (" + Abridge(strings.Join(r.Args, ", ")) + ")"
		case len(r.Raised) > 0:
			return r.Outcome() + ", a subclass of " + strings.Join(r.Raised[1:], ", ")
		case slices.Contains(r.Shared, true):
			return fmt.Sprintf("%s, which is argument %d itself", r.Outcome(), slices.Index(r.Shared, true)+1)
		}
		return r.Outcome()
	}
	return describe(d.Old), describe(d.New)
}

// Differ returns the first of calls on which two versions differ, or nil. A call
// that only the old version admits is a difference; an unjudged one never is.
func (py Interpreter) Differ(ctx context.Context, before, after *Subject, calls []string) (*Difference, error) {
	var requests []Request
	for _, s := range []*Subject{before, after} {
		for _, call := range calls {
			requests = append(requests, Request{Subject: s, Call: call})
		}
	}
	results, err := py.Run(ctx, requests)
	if err != nil {
		return nil, err
	}
	for i, a := range results[:len(calls)] {
		b := results[len(calls)+i]
		same := b.State == Ran && a.Value == b.Value && slices.Equal(a.Raised, b.Raised) &&
			slices.Equal(a.Args, b.Args) && slices.Equal(a.Shared, b.Shared)
		if a.State != Ran || b.State == Unjudged || same {
			continue
		}
		if i == 0 {
			return &Difference{Call: a.Call, Old: a, New: b}, nil
		}
		// An earlier call may have changed a default or filled a cache, so this one must differ on its own.
		if alone, err := py.Differ(ctx, before, after, calls[i:i+1]); alone != nil || err != nil {
			return alone, err
		}
	}
	return nil, nil
}
