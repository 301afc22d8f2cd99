// Package admit turns Python functions into typed IR, by allow-list: what it
// has no rule for, it refuses with a code, a position and a hint.
//
// A [Session] resolves top-level names without running anything (unit.go), and
// lowers each function on demand, callees first, once for each list of
// parameter types that it is used at (instance.go). Locals need no annotations:
// a body is lowered again until the types of its variables stop growing
// (flow.go). An operation on a union is split by member (types.go), and most
// built-ins are calls into the prelude (prelude.go). operand.go keeps Python's
// order of evaluation. What comes out is summarised, type-checked, and checked
// by package alias.
//
// A refusal is a panic with a *diag.Diagnostic, which never leaves the package.
package admit
