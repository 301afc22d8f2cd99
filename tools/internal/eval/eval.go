// Package eval runs the IR. It computes module constants, discards false
// candidate invariants, judges the inputs that package witness proposes, and is
// the side of the model that is compared with CPython.
//
// A run either ends as Python's would or gives up, which says nothing about the
// program. Budgets count steps, so an outcome never depends on the machine.
// As on CPython, the contracts of callees are not checked. The exception is a
// prelude function's requires, which marks the edge of the model.
package eval

import (
	"cmp"
	"fmt"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// The limits of a run whose Options leave them zero.
const (
	DefaultSteps = 2_000_000
	DefaultSize  = 1 << 20
)

// Options configure one run.
type Options struct {
	Python ir.Python
	Steps  int // about one for each node run, more for bulk operations
	Size   int // the most elements of a container, and bits of an integer
	// Order seeds the order in which sets are iterated; 0 is insertion order.
	Order uint64
	// AtLoop is called wherever the invariants of a While or For must hold, and
	// AtCall on entry to each callee. Both fire in every function, the prelude's
	// too, but not while a clause is evaluated.
	AtLoop func(frame *Frame, loop *ir.Node)
	AtCall func(callee *Frame)
	// Trace, if set, receives the decisions that depend on [Shadow]s.
	Trace *Trace
}

// Input is the arguments of a call, one for each parameter.
type Input struct {
	Args []ir.Value
	// Aliasing may be nil if all are distinct. A group has the value of its first.
	Aliasing ir.Aliasing
}

// Group returns the first parameter that is the same object as parameter i.
func (in Input) Group(i int) int {
	if in.Aliasing == nil {
		return i
	}
	return in.Aliasing[i]
}

// Kind is how a run ended.
type Kind uint8

// The ways to end.
const (
	GaveUp   Kind = iota // a limit, a missing body or the edge of the model; not an outcome of Python's
	Returned             // with Value
	Raised               // Exception
	Stuck                // at an [ir.Stuck]: Python does something that the model does not describe
)

// Outcome is what a run did.
type Outcome struct {
	Kind      Kind
	Value     ir.Value
	Exception ir.Exception
	Args      []ir.Value // the arguments' contents afterwards, if it returned or raised
	Node      *ir.Node   // what raised or was stuck
	Reason    string     // why it gave up or was stuck
	Spent     bool       // it gave up for want of steps
	Varied    bool       // it iterated a set, so another Order may end otherwise
	Steps     int
}

// Call runs the body of f, whatever its contract says.
func Call(f *ir.Func, in Input, opts Options) Outcome {
	m := newMachine(opts)
	return m.finish(m.protect(func() Outcome {
		frame := m.enter(f, in)
		m.checkModelled(frame)
		return m.run(frame)
	}))
}

// Expr evaluates n, which reads no variable that it has not assigned.
func Expr(n *ir.Node, opts Options) Outcome {
	m := newMachine(opts)
	return m.finish(m.protect(func() Outcome { return m.outcome((&Frame{m: m}).eval(n)) }))
}

// signal is an abrupt completion on its way outwards.
type signal uint8

const (
	normal signal = iota
	breaking
	continuing
	returning
	raising
)

// thrown is an exception and the node that first raised it.
type thrown struct {
	ir.Exception
	node *ir.Node
}

// machine is the state of one run, apart from its variables.
type machine struct {
	Options
	used, limit  int // steps
	aside        int // steps that hooks have spent
	depth, deep  int // all frames, and those that CPython would have too
	inClause     bool
	varied       bool
	signal       signal
	loops        int      // further loops to leave, when breaking
	result       ir.Value // when returning
	thrown       thrown   // when raising
	caught       thrown   // by the innermost running handler
	shufflesDone uint64
}

func newMachine(opts Options) *machine {
	opts.Steps, opts.Size = cmp.Or(opts.Steps, DefaultSteps), cmp.Or(opts.Size, DefaultSize)
	return &machine{Options: opts, limit: opts.Steps}
}

// protect runs body, and returns the outcome that ended it early if one did.
// Ill-formed IR or a value of the wrong type is one more reason to give up.
func (m *machine) protect(body func() Outcome) (out Outcome) {
	depth, deep, inClause, caught := m.depth, m.deep, m.inClause, m.caught
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Outcome:
			out = r
		default:
			out = Outcome{Reason: fmt.Sprintf("internal error: %v", r)}
		}
		m.depth, m.deep, m.inClause, m.caught, m.signal = depth, deep, inClause, caught, normal
	}()
	return body()
}

func (m *machine) finish(out Outcome) Outcome {
	out.Steps, out.Varied = m.used+m.aside, m.varied
	return out
}

func giveUp(reason string) { panic(Outcome{Reason: reason}) }

func (m *machine) spend(steps int) {
	if m.used += steps; m.used > m.limit {
		panic(Outcome{Reason: "the step limit was reached", Spent: true})
	}
}

// allocate accounts for a new container of n elements.
func (m *machine) allocate(n int) {
	if n > m.Size {
		giveUp("a container is too large")
	}
	m.spend(n / 8)
}

// outcome describes how the evaluation that yielded v ended, and clears the signal.
func (m *machine) outcome(v ir.Value) Outcome {
	ended := m.signal
	m.signal = normal
	if ended == raising {
		return Outcome{Kind: Raised, Exception: m.thrown.Exception, Node: m.thrown.node}
	}
	return Outcome{Kind: Returned, Value: m.plain(v)}
}

// enter returns the outermost frame.
func (m *machine) enter(f *ir.Func, in Input) *Frame {
	frame := &Frame{Func: f, m: m}
	for i, p := range f.Params {
		c := &cell{value: in.Args[i]}
		if g := in.Group(i); g != i {
			c = frame.slots[g].cell
		}
		frame.slots = append(frame.slots, slot{p.Var, c})
	}
	frame.entry = frame.arguments()
	return frame
}

// run runs the body of the outermost frame, and binds `result`.
func (m *machine) run(frame *Frame) Outcome {
	v := frame.body()
	out := m.outcome(v)
	if out.Kind == Returned {
		frame.assign(frame.Func.Result, v)
	}
	out.Args = m.plain(frame.arguments()).(ir.Seq)
	return out
}
