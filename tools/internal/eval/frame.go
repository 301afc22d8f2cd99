package eval

import "github.com/veripy/rules_veripy/tools/internal/ir"

// Values are immutable, so a write copies. To keep loops that fill a container
// linear, a cell remembers that it holds the only reference to the copy that
// its last write made, and the next write then happens in place. Any read that
// could keep the value ends that.

const (
	// maxPythonDepth stays clear of CPython's default recursion limit of 1000.
	maxPythonDepth = 900
	maxDepth       = 20_000
	// asideSteps bounds each evaluation that a hook asks for.
	asideSteps = 100_000
)

// cell is an object that one or more variables name.
type cell struct {
	value    ir.Value
	owned    bool // nothing else refers to the elements of value
	borrowed int  // operations that hold value while their other operands run
}

func (c *cell) read() ir.Value {
	c.owned = false
	return c.value
}

type slot struct {
	v    *ir.Var
	cell *cell
}

// Frame is a running call. It is valid only during the hook that receives it.
type Frame struct {
	Func *ir.Func

	m      *machine
	slots  []slot // the parameters first
	entry  ir.Seq // the arguments at entry, if a clause may ask for them
	raised *ir.Exception
}

// Eval evaluates n, which changes no state, as a clause in the frame. It has a
// step budget of its own, and cannot disturb the run. Reading a variable that
// has no value is Stuck.
func (fr *Frame) Eval(n *ir.Node) Outcome {
	m := fr.m
	used, limit, result, thrown, loops := m.used, m.limit, m.result, m.thrown, m.loops
	m.limit = used + min(asideSteps, m.Steps)
	out := fr.clause(n)
	out.Steps = m.used - used
	m.aside += out.Steps
	m.used, m.limit, m.result, m.thrown, m.loops = used, limit, result, thrown, loops
	return out
}

// Fails reports whether the Boolean n is false here, or cannot be evaluated.
// Giving up is not a failure.
func (fr *Frame) Fails(n *ir.Node) bool {
	out := fr.Eval(n)
	return out.Kind != GaveUp && out.Value != true
}

// Value returns the current value of v, if it has one.
func (fr *Frame) Value(v *ir.Var) (ir.Value, bool) {
	if c := fr.find(v); c != nil {
		return fr.m.plain(c.read()), true
	}
	return nil, false
}

// Steps returns the steps spent so far, those of hooks included.
func (fr *Frame) Steps() int { return fr.m.used + fr.m.aside }

// Stop makes the run give up once the hook returns.
func (fr *Frame) Stop() { fr.m.limit = -1 }

func (fr *Frame) find(v *ir.Var) *cell {
	for i := range fr.slots {
		if fr.slots[i].v == v {
			return fr.slots[i].cell
		}
	}
	return nil
}

func (fr *Frame) cell(load *ir.Node) *cell {
	c := fr.find(load.Var)
	if c == nil {
		panic(Outcome{Kind: Stuck, Node: load, Reason: "`" + load.Var.Name + "` has no value"})
	}
	return c
}

// shareable reports whether a call binds a parameter to the cell of a variable
// of type t, rather than to a copy.
func shareable(t *ir.Type) bool { return t.Kind >= ir.KStr }

// assign rebinds v. A call whose arguments are being evaluated keeps the old cell.
func (fr *Frame) assign(v *ir.Var, value ir.Value) {
	for i := range fr.slots {
		if s := &fr.slots[i]; s.v == v {
			if shareable(v.Type) {
				s.cell = &cell{value: value}
			} else {
				s.cell.value = value
			}
			return
		}
	}
	fr.slots = append(fr.slots, slot{v, &cell{value: value}})
}

func (fr *Frame) arguments() ir.Seq {
	args := make(ir.Seq, len(fr.Func.Params))
	for i := range args {
		args[i] = fr.slots[i].cell.read()
	}
	return args
}

func (fr *Frame) old(n *ir.Node) ir.Value {
	for i, v := range fr.entry {
		if fr.slots[i].v == n.Var {
			return v
		}
	}
	return fr.cell(n).read() // in a callee's requires, entry is now
}

// body runs the function and returns its result, unless it raises.
func (fr *Frame) body() ir.Value {
	m := fr.m
	if fr.Func.Body == nil {
		giveUp("the body of " + fr.Func.ID + " is not known")
	}
	fr.eval(fr.Func.Body)
	switch m.signal {
	case returning:
		m.signal = normal
		return m.result
	case raising:
	default:
		giveUp("internal error: the body of " + fr.Func.ID + " did not return")
	}
	return nil
}

func (fr *Frame) call(n *ir.Node) ir.Value {
	m, f := fr.m, n.Func
	callee := &Frame{Func: f, m: m, slots: make([]slot, len(n.Args), len(n.Args)+4)}
	cells := make([]cell, len(n.Args))
	shared := func(i int) bool { return n.Args[i].Op == ir.Load && (f.Params[i].Writes || shareable(n.Args[i].Type)) }
	for i, a := range n.Args {
		c := &cells[i]
		if shared(i) {
			c = fr.cell(a)
		} else if c.value = fr.eval(a); m.signal != normal {
			return nil
		}
		callee.slots[i] = slot{f.Params[i].Var, c}
	}
	depth, deep := m.depth, m.deep
	if m.depth++; f.Origin != ir.Prelude {
		m.deep++
	}
	if m.depth > maxDepth || m.deep > maxPythonDepth {
		giveUp("the recursion is too deep")
	}
	m.spend(4)
	m.checkModelled(callee)
	if !m.inClause && (m.AtLoop != nil || m.AtCall != nil) {
		if callee.entry = callee.arguments(); m.AtCall != nil {
			m.AtCall(callee)
		}
	}
	result := callee.body()
	m.depth, m.deep = depth, deep

	ended, exception := m.signal, m.thrown
	m.signal = normal
	for i, a := range n.Args {
		if f.Params[i].Writes && !shared(i) && a.IsPlace() {
			if fr.store(a, cells[i].value); m.signal != normal {
				giveUp("an argument is no longer in its container")
			}
		}
	}
	m.signal, m.thrown = ended, exception
	return result
}

func (fr *Frame) update(n *ir.Node) {
	m, place, source := fr.m, n.Args[0], n.Args[1]
	if place.Op != ir.Load {
		if fr.eval(place); m.signal != normal {
			return
		}
	} else if (source.Op == ir.SetIndex || source.Op == ir.Put) && source.Args[0].Op == ir.Load && source.Args[0].Var == place.Var {
		fr.write(fr.cell(place), source)
		return
	}
	if v := fr.eval(source); m.signal == normal {
		fr.store(place, v)
	}
}

// write runs n, a SetIndex or Put on the contents of c, and stores the result there.
func (fr *Frame) write(c *cell, n *ir.Node) {
	m := fr.m
	old, owned := c.value, c.owned
	c.borrowed++
	key, v, _ := fr.pair(n.Args[1], n.Args[2])
	if c.borrowed--; m.signal != normal {
		return
	}
	// An operand that kept or replaced the value has cleared c.owned.
	inPlace := owned && c.owned && c.borrowed == 0
	if changed := m.replace(n, old, key, v, inPlace); m.signal == normal {
		c.value, c.owned = changed, c.borrowed == 0
	}
}

// store gives the object at place the contents v.
func (fr *Frame) store(place *ir.Node, v ir.Value) {
	m := fr.m
	if place.Op == ir.Load {
		c := fr.cell(place)
		c.value, c.owned = v, false
		return
	}
	parent := place.Args[0]
	if place.Op == ir.Cast {
		fr.store(parent, m.cast(v, place.Type, parent.Type))
		return
	}
	key := ir.NewInt(int64(place.N))
	if place.Op != ir.Field {
		key = place.Args[1]
	}
	if whole, k, ok := fr.pair(parent, key); ok {
		if whole = m.replace(place, whole, k, v, false); m.signal == normal {
			fr.store(parent, whole)
		}
	}
}
