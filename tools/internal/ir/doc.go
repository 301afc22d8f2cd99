// Package ir is the one typed representation that everything after admission
// sees. It is a tree of [Node]s in which evaluation order and exceptional exits
// are explicit, and Python's overloading, keywords and truthiness are gone.
//
// # Values, not references
//
// Variables hold values; there is no heap. Python's `xs.append(1)` is an
// [Update] of the place xs, and `xs = ...` is an [Assign]. To run or prove a
// program the two differ only in that a place can be nested. They are kept
// apart for package alias, which refuses each function in which a second
// reference to a changed object could tell values from references.
//
// The one kind of sharing that is modelled is between whole arguments: two
// parameters may be bound to one cell (see [Func.Aliasings]). A parameter is
// never the target of an Assign, so it always denotes the object passed in.
//
// # Evaluation
//
// Every node has a value, and a statement's is None. Arguments are evaluated
// left to right, once, unless the operation says otherwise. A node of type
// Never does not complete. Operand types match exactly: there is no subtyping,
// only [Cast]. The exception is that a node of type Never may stand anywhere.
package ir
