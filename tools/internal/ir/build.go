package ir

import "math/big"

// New returns the node op(args) of type t.
func New(op Op, t *Type, args ...*Node) *Node { return &Node{Op: op, Type: t, Args: args} }

// NewConst returns the constant v of type t.
func NewConst(t *Type, v Value) *Node { return &Node{Op: Const, Type: t, Value: v} }

// NewInt returns an integer constant.
func NewInt(n int64) *Node { return NewConst(Int, big.NewInt(n)) }

// NewBool returns a Boolean constant.
func NewBool(b bool) *Node { return NewConst(Bool, b) }

// NewNone returns the constant None, which is also the empty statement.
func NewNone() *Node { return NewConst(None, nil) }

// Load returns a read of v.
func (v *Var) Load() *Node { return &Node{Op: Load, Type: v.Type, Var: v} }

// Assign returns the statement v = value.
func (v *Var) Assign(value *Node) *Node {
	return &Node{Op: Assign, Type: None, Var: v, Args: []*Node{value}}
}

// NewBlock returns the nodes in order, with the value of the last.
func NewBlock(nodes ...*Node) *Node {
	switch len(nodes) {
	case 0:
		return NewNone()
	case 1:
		return nodes[0]
	}
	return New(Block, nodes[len(nodes)-1].Type, nodes...)
}

// NewCall returns a call of f.
func NewCall(f *Func, args ...*Node) *Node {
	return &Node{Op: Call, Type: f.Result.Type, Func: f, Args: args}
}

// NewBinder returns a Forall, Exists or Build of type t over lo <= v < hi.
func NewBinder(op Op, t *Type, v *Var, lo, hi, body *Node) *Node {
	return &Node{Op: op, Type: t, Var: v, Args: []*Node{lo, hi, body}}
}

// NewRaise returns an operation's raising of class.
func NewRaise(class *Class) *Node { return &Node{Op: Raise, Type: Never, Classes: []*Class{class}} }

// NewStuck returns a point that must be proved unreachable.
func NewStuck(code, message string) *Node {
	return &Node{Op: Stuck, Type: Never, Name: code, Value: message}
}

// As returns n as a value of type t.
func (n *Node) As(t *Type) *Node {
	if n.Type == t || n.Type == Never {
		return n
	}
	return New(Cast, t, n)
}
