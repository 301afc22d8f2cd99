package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// To interleave two versions, each is first made a straight list of pieces with
// no jump between them. A jump sets the version's status, a branch sets a guard,
// and a piece does nothing unless the status is 0 and its guard holds. Only the
// code around the loops that are to run in lockstep is taken apart like this.

// A piece is a statement that always completes, or a loop that awaits its partner.
type piece struct {
	code *ir.Node
	loop *flatLoop
}

// A flatLoop is a loop whose jumps have become signals.
type flatLoop struct {
	*side
	node       *ir.Node
	active     *ir.Var  // it was reached
	count      *ir.Var  // of a For
	test, body *ir.Node // statements; the first raises done when the loop is over
	done, next *ir.Class
}

type flattener struct {
	*side
	chosen []*ir.Loop
	pieces []piece
	// pending is code that is yet to be made a piece, under guard.
	pending []*ir.Node
	guard   *ir.Var
}

// flatten returns the pieces of the statement code, with each of chosen as a piece of its own.
func (s *side) flatten(code *ir.Node, chosen []*ir.Loop) []piece {
	f := &flattener{side: s, chosen: chosen}
	f.into(nil, code)
	f.flush()
	return f.pieces
}

// attempt returns a statement that runs code if the version is running, and makes
// whatever leaves it the version's status.
func (s *side) attempt(code *ir.Node) *ir.Node {
	try := []*ir.Node{do(code), ir.NewNone()}
	for _, class := range escaping(code) {
		try = append(try, handler(class, s.status.Assign(s.codeOf(class))))
	}
	if len(try) > 2 {
		code = ir.New(ir.Try, ir.None, try...)
	}
	return when(s.running(), code)
}

// has says that the version has raised class.
func (s *side) has(class *ir.Class) *ir.Node { return eq(s.status.Load(), s.codeOf(class)) }

// resume returns the statement that catches class.
func (s *side) resume(class *ir.Class) *ir.Node {
	return when(s.has(class), s.status.Assign(number(0)))
}

func (f *flattener) flush() {
	if len(f.pending) == 0 {
		return
	}
	code := f.attempt(do(f.pending...))
	if f.pending = nil; f.guard != nil {
		code = when(f.guard.Load(), code)
	}
	f.pieces = append(f.pieces, piece{code: code})
}

// always adds statements that run whatever the status and the guard.
func (f *flattener) always(code ...*ir.Node) {
	f.flush()
	f.pieces = append(f.pieces, piece{code: do(code...)})
}

// flag returns a new variable that holds if this point is reached and test holds there.
func (f *flattener) flag(test *ir.Node) *ir.Var {
	v := temp(ir.Bool)
	f.always(v.Assign(ir.NewBool(false)))
	f.pending = append(f.pending, v.Assign(test))
	return v
}

// under adds the pieces of n, which gives dst its value, under another guard.
func (f *flattener) under(guard, dst *ir.Var, n *ir.Node) {
	f.flush()
	outer := f.guard
	f.guard = guard
	f.into(dst, n)
	f.flush()
	f.guard = outer
}

func (f *flattener) holdsChosen(n *ir.Node) (found bool) {
	walkCode(n, func(m *ir.Node) bool {
		found = found || m.Loop != nil && slices.Contains(f.chosen, m.Loop)
		return !found
	})
	return found
}

// value adds the pieces of n, and returns a load of its value.
func (f *flattener) value(n *ir.Node) *ir.Node {
	if n.Op == ir.Const {
		return n
	}
	if n.Type == ir.Never {
		f.into(nil, n)
		return ir.NewStuck(CodeUnmodelled, "code that cannot complete may have completed")
	}
	v := temp(n.Type)
	f.initialise(v)
	f.into(v, n)
	return v.Load()
}

// into adds the pieces of n, and gives its value to dst unless that is nil.
func (f *flattener) into(dst *ir.Var, n *ir.Node) {
	if dst != nil && n.Type != dst.Type || n.Type == ir.None {
		dst = nil // there is no value, or the one that it was initialised with
	}
	if !f.holdsChosen(n) {
		if dst != nil {
			n = dst.Assign(n)
		}
		f.pending = append(f.pending, n)
		return
	}
	switch n.Op {
	case ir.Block:
		for _, step := range n.Args[:len(n.Args)-1] {
			f.into(nil, step)
		}
		f.into(dst, n.Args[len(n.Args)-1])
	case ir.And:
		f.into(dst, ir.New(ir.Cond, ir.Bool, n.Args[0], n.Args[1], ir.NewBool(false)))
	case ir.Or:
		f.into(dst, ir.New(ir.Cond, ir.Bool, n.Args[0], ir.NewBool(true), n.Args[1]))
	case ir.Cond:
		yes := f.flag(f.value(n.Args[0]))
		no := f.flag(not(yes.Load()))
		f.under(yes, dst, n.Args[1])
		f.under(no, dst, n.Args[2])
	case ir.Try:
		f.try(dst, n)
	case ir.Finally:
		f.finally(dst, n)
	case ir.While, ir.For:
		f.loop(n)
	default:
		// Operands are evaluated in order. A place that is written stays a place.
		m := new(*n)
		m.Args = slices.Clone(n.Args)
		for i, arg := range n.Args {
			written := false
			n.Updated(func(place *ir.Node) { written = written || place == arg })
			if !written && slices.ContainsFunc(n.Args[i:], f.holdsChosen) && (n.Op != ir.Call || arg.Op != ir.Load || n.Func.Pure()) {
				m.Args[i] = f.value(arg)
			}
		}
		f.into(dst, m)
	}
}

func (f *flattener) try(dst *ir.Var, n *ir.Node) {
	entered, passed := f.flag(ir.NewBool(true)), temp(ir.Bool)
	f.into(dst, n.Args[0])
	f.always(passed.Assign(and(entered.Load(), f.running())))
	classes := escaping(n.Args[0])
	guards, bodies := []*ir.Var{passed}, []*ir.Node{n.Args[1]}
	caught := temp(ir.Int)
	f.always(caught.Assign(f.status.Load()))
	for _, h := range n.Args[2:] {
		guard, matches := temp(ir.Bool), ir.NewBool(false)
		again := ir.NewStuck(CodeUnmodelled, "a handler may run with nothing caught")
		classes = slices.DeleteFunc(classes, func(class *ir.Class) bool {
			if class.Extends(h.Classes...) {
				matches = or(matches, f.has(class))
				again = ir.New(ir.Cond, ir.Never, eq(caught.Load(), f.codeOf(class)), ir.NewRaise(class), again)
			}
			return class.Extends(h.Classes...)
		})
		f.always(guard.Assign(and(entered.Load(), matches)), when(guard.Load(), f.status.Assign(number(0))))
		guards, bodies = append(guards, guard), append(bodies, replaceReraise(h.Args[0], again))
	}
	for i, guard := range guards {
		f.under(guard, dst, bodies[i])
	}
}

// replaceReraise replaces each Reraise of the handler whose code is n.
func replaceReraise(n, again *ir.Node) *ir.Node {
	return n.Rewrite(func(m *ir.Node) *ir.Node {
		switch m.Op {
		case ir.Reraise:
			return again
		case ir.Handler:
			return m
		}
		return nil
	})
}

func (f *flattener) finally(dst *ir.Var, n *ir.Node) {
	entered, saved := f.flag(ir.NewBool(true)), temp(ir.Int)
	f.into(dst, n.Args[0])
	f.always(saved.Assign(f.status.Load()), when(entered.Load(), f.status.Assign(number(0))))
	f.under(entered, nil, n.Args[1])
	f.always(when(f.running(), f.status.Assign(saved.Load())))
}

func (f *flattener) loop(n *ir.Node) {
	l := &flatLoop{side: f.side, node: n, done: f.signal(), next: f.signal()}
	stop, test := f.signal(), n.Args[0]
	if n.Op == ir.For {
		l.count = temp(ir.Int)
		f.initialise(l.count)
		f.into(l.count, test)
		test = lt(n.Loop.Counter.Load(), l.count.Load())
	}
	l.test, l.body = when(not(test), ir.NewRaise(l.done)), signalJumps(n.Args[1], 0, stop, l.next)
	l.active = f.flag(ir.NewBool(true))
	f.always(n.Loop.Counter.Assign(number(0)))
	f.pieces = append(f.pieces, piece{loop: l})
	finished := temp(ir.Bool)
	f.always(finished.Assign(f.has(l.done)), f.resume(l.done))
	f.under(finished, nil, n.Args[2])
	f.always(f.resume(stop))
}

// signalJumps makes signals of the jumps to the loop that is depth loops out from n.
func signalJumps(n *ir.Node, depth int, stop, next *ir.Class) *ir.Node {
	return n.Rewrite(func(m *ir.Node) *ir.Node {
		switch {
		case m.Op == ir.Break && m.N == depth:
			return ir.NewRaise(stop)
		case m.Op == ir.Continue && depth == 0:
			return ir.NewRaise(next)
		case isLoop(m):
			inner := new(*m)
			inner.Args = []*ir.Node{m.Args[0], signalJumps(m.Args[1], depth+1, stop, next), signalJumps(m.Args[2], depth, stop, next)}
			return inner
		}
		return nil
	})
}
