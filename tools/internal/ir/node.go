package ir

// Op is what a node does. Below, a, b and c are its Args.
type Op uint8

// The operations. Their numbers are stored in models, so they are only ever added.
const (
	Const Op = iota // Value. Name is set if this is a module's mutable object, or holds one.
	Load            // the value of Var

	Not  // on Bool
	And  // on two Bools; b is evaluated only if a holds
	Or   // on two Bools; b is evaluated only if a does not hold
	Cond // if a then b else c. If Type is None, the branches' values are dropped.
	Eq   // the same value of one type: stricter than == on floats, maps and unions such as int | bool

	Add // on Int, as are the next six
	Sub
	Mul
	FloorDiv // Python's; raises ZeroDivisionError
	Mod      // Python's; raises ZeroDivisionError
	Lt
	Le

	MakeSeq  // a new sequence of Args
	Len      // of a sequence or map
	Index    // a[b] of a sequence; counts from the end if negative; raises IndexError. An Int for Str.
	Item     // a[b] where 0 <= b < len(a) by construction, as in iteration
	SetIndex // a with element b replaced by c; b is treated as by Index
	Push     // a with b appended
	Concat   // a + b
	Slice    // a[b:c], clamped as in Python; b and c are Int, or the constant None
	Contains // whether an element of the sequence a is Eq to b
	Copy     // a shallow copy of a as Type, another sequence or map type with the same Args. Ranges are not checked.

	MakeProduct // a new tuple or record of Args
	Field       // field N of a
	SetField    // a with field N replaced by b

	Has     // whether the map a has a key Eq to b
	Lookup  // a[b]; raises KeyError
	Put     // a with key b set to c; a new key goes last
	Remove  // a without key b, if it was there
	Keys    // the list of a's keys, in insertion order
	Shuffle // the list a of distinct elements in an unknown order, chosen afresh each time

	// Cast is the same object as Type: member m of a's type becomes m.In(Type),
	// at every depth. Admission has excluded the members that have no such image.
	Cast
	Is // whether the union a holds a member of Of

	Native // the total, deterministic function Name of package native, opaque to provers

	// Call runs Func. An argument that is a Load shares its cell with the
	// parameter. Any other place is copied in, and copied back on every exit if
	// Func.Writes the parameter.
	Call

	// Forall, Exists and Build evaluate c for Var = a, ..., b-1 in order. The
	// first two stop as all and any do; Build makes a sequence of the values.
	// c may raise, but has no Update or writing Call of an outer variable, no
	// jump out, and assigns only variables that are not read outside it.
	// A Build with N = 1 stands for the very list whose Len is b, at a narrower type.
	Forall
	Exists
	Build

	Old    // in a clause: the value at entry of the parameter Var. In an inferred invariant with N = 1: of any Var, at the loop's entry.
	Raised // in an ensures: whether the call raised, and, if Classes is set, an instance of one
	Same   // whether the parameters loaded by a and b are one object

	Block  // Args in order; the value of the last, or None if Type is None
	Assign // rebinds the local Var to a
	// Update gives the object at the place a the contents b. A place is a Load,
	// or an Index, Item, Lookup, Field or Cast of a place. Places have no
	// effects and may be evaluated more than once.
	Update

	// While sets Loop.Counter to 0, then repeats: the invariants hold; if not a,
	// run c and finish; run b; add 1 to the counter.
	While
	// For is While with the test Loop.Counter < a, where a is evaluated once
	// and may be negative.
	For
	Break    // leaves N+1 enclosing loops, skipping their c. A loop does not enclose its own c.
	Continue // goes to the next iteration of the innermost loop
	Return   // returns a

	Raise   // raises Classes[0]. N is 1 for a raise statement of the user's, 0 for an operation's.
	Reraise // raises again what the innermost enclosing Handler caught
	Try     // runs a, then b unguarded; the remaining Args are the Handlers of a
	Handler // catches instances of Classes and runs a
	Finally // runs a, then b however a ended; an abrupt end of b replaces a's

	// Stuck marks what the model does not describe, such as a result of the wrong
	// type. It cannot be caught, and must be proved unreachable. Name is a
	// diagnostic code, and Value a Go string that says what happened.
	Stuck
	// Exhausted ends a run that no memory could hold. Exhaustion is not
	// observed, but if a handler or the contract can see Classes[0], it is raised.
	Exhausted
	Ghost // a `proof` line: a is proved total and its facts are used; running it does nothing

	opCount
)

// Node is an operation with its operands. Nodes are not changed once their
// function has been admitted, so they may be shared.
type Node struct {
	Op      Op
	Type    *Type
	Args    []*Node
	Var     *Var
	Value   Value
	N       int
	Name    string
	Of      *Type
	Func    *Func
	Classes []*Class
	Loop    *Loop
	Pos     *Pos // nil in a model, and where the parent's position serves
}

// Pos is a span of a source file. Lines and columns count from 1.
type Pos struct {
	File                       string
	Line, Col, EndLine, EndCol int
}

// Var is a parameter, local or temporary of one function, identified by its
// address. One Python name may be several Vars of different types.
type Var struct {
	Name string // the Python name, or "" for a temporary
	Type *Type
}

// Loop is what is known of a loop besides its code.
type Loop struct {
	Counter    *Var // loop_index()
	Invariants []*Clause
	Decreases  []*Node // lexicographic; inferred if empty
	// Scope lists what an invariant written here could name, in order of name,
	// each with the expression that the name would mean.
	Scope []Binding
	// Iterates holds the containers that a For walks. Package alias refuses the
	// loop if one may have changed when another iteration is due.
	Iterates []*Var
}

// Binding is a Python name and its meaning.
type Binding struct {
	Name string
	Expr *Node
}

// Clause is a Boolean contract expression. It changes no state, and it may
// assign only variables of its own. Expr.Pos is the position of the clause.
type Clause struct {
	Expr  *Node
	Ghost bool   // a ghost_ensures
	Text  string // as written; "" in a model
}

// AsksRaised reports whether the clause also speaks of exceptional exits. If
// it reads the result at such an exit, it fails.
func (c *Clause) AsksRaised() bool { return c.Expr.Has(Raised) }

// IsPlace reports whether n has the form of a place.
func (n *Node) IsPlace() bool { return n.Root() != nil }

// Root returns the variable that holds the place n, or nil if n is no place.
func (n *Node) Root() *Var {
	switch n.Op {
	case Load:
		return n.Var
	case Index, Item, Lookup, Field, Cast:
		return n.Args[0].Root()
	}
	return nil
}

func (op Op) String() string { return opNames[op] }

var opNames = [opCount]string{
	"Const", "Load", "Not", "And", "Or", "Cond", "Eq", "Add", "Sub", "Mul", "FloorDiv", "Mod", "Lt", "Le",
	"MakeSeq", "Len", "Index", "Item", "SetIndex", "Push", "Concat", "Slice", "Contains", "Copy",
	"MakeProduct", "Field", "SetField", "Has", "Lookup", "Put", "Remove", "Keys", "Shuffle", "Cast", "Is",
	"Native", "Call", "Forall", "Exists", "Build", "Old", "Raised", "Same", "Block", "Assign", "Update",
	"While", "For", "Break", "Continue", "Return", "Raise", "Reraise", "Try", "Handler", "Finally",
	"Stuck", "Exhausted", "Ghost",
}
