// Package alias makes the value semantics of the IR sound. The IR has no heap,
// so a change made through one reference is not seen through another. This
// package refuses each function in which that difference could be observed.
//
// # The analysis
//
// A holder is a variable, or an operand that has been evaluated and not yet
// used. Types are finite trees, so the mutable objects that a holder reaches
// fall into finitely many slots: a list[list[int]] has one for itself and one
// for all its rows. An abstract state is a symmetric relation on slots, with
// one invariant: if two different positions hold one object, their slots are
// related. A slot is related to itself if two of its positions may coincide, so
// [[0] * 2] * 2 differs from [[0] * 2 for _ in range(2)].
//
// A write makes every other holder that is related to the written slot stale:
// its value in the model may no longer be its value in Python. Reading a stale
// holder is refused, and rebinding it heals it. The one exception is a write to
// a whole parameter that another parameter may be, which the model follows by
// binding both to one cell.
//
// A function on its own is analysed from the worst entry state: its arguments
// share all that their types allow, and are read at exit. A call is analysed
// from the sharing among its actual arguments, and the summary is remembered.
// So a helper that fills a grid is refused on its own, since its rows may be one
// list, and yet may be called on a grid that was built row by row.
package alias

import (
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// The diagnostic codes of this package.
const (
	codeShared   = "unsupported-alias"
	codeConstant = "unsupported-constant-mutation"
	codeIterated = "unsupported-mutation-while-iterating"
	codeIdentity = "unsupported-identity"
	codeWidening = "unsupported-widening-write"
)

// Checker remembers verdicts and summaries, so that a program can be checked a
// few components at a time. The zero value is ready; it is not safe for
// concurrent use.
type Checker struct {
	verdicts  map[*ir.Func]*diag.Diagnostic
	summaries map[summaryKey]*summary
	slots     map[*ir.Type][]typedPath
	constants ir.Gatherer[*ir.Node]

	// Recursion is solved by repeating a round until no summary grows.
	round           int
	touched         []*summary
	grew, recursive bool
}

// Check returns the functions of components, as [ir.Summarize] returns them,
// that must be refused. The result includes each caller that falls with its
// callee. A caller that is not in it is sound even if a callee is.
func (c *Checker) Check(components [][]*ir.Func) map[*ir.Func]diag.Diagnostic {
	refused := map[*ir.Func]diag.Diagnostic{}
	for _, group := range components {
		c.checkGroup(group)
		for _, f := range group {
			if d := c.verdicts[f]; d != nil {
				refused[f] = *d
			}
		}
	}
	return refused
}

func (c *Checker) checkGroup(group []*ir.Func) {
	if c.verdicts == nil {
		c.verdicts = map[*ir.Func]*diag.Diagnostic{}
		c.summaries = map[summaryKey]*summary{}
		c.slots = map[*ir.Type][]typedPath{}
		c.constants.Own = constantsRead
	}
	for _, f := range group {
		if _, done := c.verdicts[f]; !done {
			c.verdicts[f] = c.alone(f)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range group {
			if c.verdicts[f] == nil {
				c.verdicts[f] = c.inherited(f)
				changed = changed || c.verdicts[f] != nil && len(group) > 1
			}
		}
	}
}

// inherited refuses f if it calls a refused function that no call can redeem.
func (c *Checker) inherited(f *ir.Func) (d *diag.Diagnostic) {
	f.Walk(func(n *ir.Node) bool {
		if d == nil && n.Op == ir.Call && c.verdicts[n.Func] != nil && (n.Func.Pure() || n.Func.NeedsProof()) {
			d = inCall(n.Func, firstPos(n.Pos, f.Pos), c.verdicts[n.Func])
		}
		return d == nil
	})
	return d
}

// alone checks f for every call that its signature admits.
func (c *Checker) alone(f *ir.Func) *diag.Diagnostic {
	if f.Origin == ir.Opaque || f.Origin == ir.Prelude && !f.Pure() {
		return nil // checked at each call
	}
	sensitive := slices.ContainsFunc(f.Roots(), func(root *ir.Node) bool {
		return root.Any(func(n *ir.Node) bool {
			return n.Op == ir.Update || n.Op == ir.Same || n.Op == ir.Call && !n.Func.Pure()
		})
	})
	if !f.Pure() && f.Aliasings() == nil {
		return refusal(codeShared, f.Pos,
			fmt.Sprintf("the arguments of %s can be one object in more than %d ways", f.Name, ir.MaxAliasings),
			"rule some out, as in `requires a is not b`")
	}
	if !sensitive || f.Body == nil {
		return nil
	}
	return c.solve(f, c.worstEntry(f)).refusal
}

// Share says that, after a call, a mutable object at Path in the result or in an
// argument may be the one that was at FromPath in an argument, or in a constant.
// A path is "" for the value itself, and otherwise only good for comparing.
type Share struct {
	Holder   int // a parameter, or Result
	Path     string
	From     int // a parameter, Constant, Created or Twice
	FromPath string
}

// The holders of a [Share] that are not parameters.
const (
	Result   = -1
	Constant = -2
	Created  = -3 // by the call
	Twice    = -4 // created, and perhaps also put somewhere else that the caller sees
)

// Shares returns, in a fixed order, where the objects come from that a call of the
// admitted function f hands out or stores. An argument's own contents are left out.
func (c *Checker) Shares(f *ir.Func) []Share {
	c.checkGroup(nil)
	index := func(h holder) int { return int(h-firstParam) / 2 }
	inner := func(path string) string {
		if isTop(path) {
			return ""
		}
		return path
	}
	var out []Share
	exit := c.solve(f, c.worstEntry(f)).exit
	made := func(s slot) bool { return exit[edge{s, slot{holder: created}}] }
	for _, e := range exit.sorted() {
		share := Share{Holder: Result, Path: inner(e.a.path), From: Constant}
		if e.a.holder != result {
			if share.Holder = index(e.a.holder); !e.a.holder.isParam(f) || !f.Params[share.Holder].Writes {
				continue
			}
		}
		if e.b.holder.isOrigin(f) {
			share.From, share.FromPath = index(e.b.holder), inner(e.b.path)
		} else if e.b.holder == created {
			share.From = Created
		} else if made(e.a) && made(e.b) && (!isTop(e.a.path) || !isTop(e.b.path)) {
			share.From = Twice
		} else if e.b.holder != constants {
			continue
		}
		if (share.Holder != share.From || share.Path != share.FromPath) && !slices.Contains(out, share) {
			out = append(out, share)
		}
	}
	return out
}

func refusal(code string, pos *ir.Pos, message, hint string) *diag.Diagnostic {
	d := &diag.Diagnostic{Code: code, Message: message, Hint: hint}
	if pos != nil {
		d.Pos = *pos
	}
	return d
}

// inCall restates the refusal of a callee at the call.
func inCall(callee *ir.Func, pos *ir.Pos, d *diag.Diagnostic) *diag.Diagnostic {
	if callee.Origin == ir.Prelude {
		return refusal(codeShared, pos, callee.Spelling+" changes an object that may also be held by its arguments", hintCopy)
	}
	return refusal(d.Code, pos, fmt.Sprintf("in this call of %s, at line %d: %s", callee.Name, d.Pos.Line, d.Message), d.Hint)
}

func firstPos(pos, fallback *ir.Pos) *ir.Pos {
	if pos != nil {
		return pos
	}
	return fallback
}
