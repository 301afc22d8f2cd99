package alias

import (
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A target is where a jump goes. Loop d, counting from the outermost, has
// 2d for its break and 2d+1 for its continue.
type target int

const (
	raised   target = -1
	returned target = -2
)

// An analysis is one abstract run of one function.
type analysis struct {
	*Checker
	f       *ir.Func
	entry   *entry
	now     *state
	jumps   map[target]*state // the runs that have left for each target
	depth   int               // of loops
	holders map[*ir.Var]holder
	vars    map[holder]*ir.Var
	last    holder // the latest operand
	pos     *ir.Pos

	written map[slot]bool // slots of origins
	escapes bool
	refusal *diag.Diagnostic
}

func (a *analysis) refuse(code string, pos *ir.Pos, message, hint string) {
	if a.refusal == nil && !a.now.dead {
		a.refusal = refusal(code, pos, message, hint)
	}
}

// operand returns a new holder for a value of type t.
func (a *analysis) operand(t *ir.Type) holder {
	if len(a.paths(t)) == 0 {
		return nothing
	}
	a.last--
	return a.last
}

func (a *analysis) holder(v *ir.Var) holder {
	h, ok := a.holders[v]
	if !ok && len(a.paths(v.Type)) > 0 {
		h = param(len(a.f.Params)) + holder(len(a.holders))
		a.holders[v], a.vars[h] = h, v
	}
	return h
}

func (a *analysis) load(v *ir.Var) holder {
	out := a.operand(v.Type)
	if out != nothing {
		a.read(a.holder(v))
		a.vars[out] = v
		a.now.copy(a.holder(v), out, a.paths(v.Type))
	}
	return out
}

// mayJump records that the current runs may go to t.
func (a *analysis) mayJump(t target) {
	if a.jumps[t] == nil {
		a.jumps[t] = newState(true)
	}
	a.jumps[t].join(a.now)
}

func (a *analysis) jump(t target) {
	a.mayJump(t)
	a.now = newState(true)
}

// land takes the runs that left for t, without the operands younger than mark.
func (a *analysis) land(t target, mark holder) *state {
	s := a.jumps[t]
	if s == nil {
		return newState(true)
	}
	delete(a.jumps, t)
	s.unwind(mark)
	return s
}

// run evaluates n for its effects.
func (a *analysis) run(n *ir.Node) {
	h := a.eval(n)
	a.now.drop(h)
}

// operands evaluates nodes in order. A later one must not change an earlier one.
func (a *analysis) operands(nodes []*ir.Node) []holder {
	out := make([]holder, len(nodes))
	for i, n := range nodes {
		out[i] = a.eval(n)
	}
	for _, h := range out {
		a.read(h)
	}
	return out
}

// eval runs n, and returns the operand that holds its value.
func (a *analysis) eval(n *ir.Node) holder {
	if a.now.dead || a.refusal != nil {
		return nothing
	}
	if n.Pos != nil {
		defer func(outer *ir.Pos) { a.pos = outer }(a.pos)
		a.pos = n.Pos
	}
	switch n.Op {
	case ir.Load:
		return a.load(n.Var)
	case ir.Call:
		return a.call(n)
	case ir.Cond:
		a.run(n.Args[0])
		return a.either(n.Type, n.Args[1], n.Args[2])
	case ir.And, ir.Or:
		a.run(n.Args[0])
		a.either(n.Type, n.Args[1], ir.NewNone())
	case ir.Forall, ir.Exists, ir.Build:
		return a.binder(n)
	case ir.Block:
		for i, step := range n.Args {
			if i == len(n.Args)-1 && n.Type == step.Type {
				return a.eval(step)
			}
			a.run(step)
		}
	case ir.Assign:
		a.bind(a.holder(n.Var), a.eval(n.Args[0]))
	case ir.Update:
		a.update(n.Args[0], n.Args[1])
	case ir.Same:
		a.same(n)
	case ir.While, ir.For:
		a.loop(n)
	case ir.Break:
		a.jump(target(2 * (a.depth - 1 - n.N)))
	case ir.Continue:
		a.jump(target(2*a.depth - 1))
	case ir.Return:
		a.bind(result, a.eval(n.Args[0]))
		a.jump(returned)
	case ir.Raise, ir.Reraise, ir.Exhausted:
		a.jump(raised)
	case ir.Stuck:
		a.now = newState(true)
	case ir.Try:
		return a.try(n)
	case ir.Finally:
		return a.finally(n)
	default:
		return a.construct(n, a.primitive(n))
	}
	return nothing
}

// primitive evaluates the operands of an operation that has no control flow.
func (a *analysis) primitive(n *ir.Node) []holder {
	args := a.operands(n.Args)
	if _, ok := n.Throws(); ok {
		a.mayJump(raised)
	}
	return args
}

func (a *analysis) bind(dst, value holder) {
	a.now.drop(dst)
	a.now.move(value, dst, identity)
}

// construct builds the value of the primitive n from its operands, and drops them.
func (a *analysis) construct(n *ir.Node, args []holder) holder {
	out := a.operand(n.Type)
	if out != nothing && !a.now.dead {
		for i, arg := range args {
			if arg != nothing {
				a.now.move(arg, out, a.placement(n, i))
			}
		}
		if n.Op == ir.Const && n.Name != "" {
			a.freeze(out, n.Type)
		} else if !slices.Contains([]ir.Op{ir.Index, ir.Item, ir.Lookup, ir.Field, ir.Cast}, n.Op) {
			a.create(out, n)
		}
	}
	for _, arg := range args {
		a.now.drop(arg)
	}
	return out
}

// create marks the objects that n makes, and that out holds.
func (a *analysis) create(out holder, n *ir.Node) {
	for _, p := range a.paths(n.Type) {
		if isTop(p.path) || n.Op == ir.Const {
			a.now.shares.link(slot{out, p.path}, slot{holder: created})
		}
	}
}

// placement says where the value of the primitive n holds what its operand i held.
func (a *analysis) placement(n *ir.Node, i int) mapping {
	t := n.Args[i].Type
	switch n.Op {
	case ir.Index, ir.Item, ir.Lookup, ir.Field:
		if i == 0 {
			return reprefix(step(n), "")
		}
	case ir.Cast:
		return casting(t, n.Type)
	case ir.Keys:
		return reprefix(into(t, 0), into(n.Type, 0))
	case ir.Concat, ir.Slice, ir.Copy, ir.Shuffle:
		return contents(t, n.Type)
	case ir.MakeSeq, ir.MakeProduct:
		return reprefix("", into(n.Type, i))
	case ir.SetField:
		if i > 0 {
			return reprefix("", into(n.Type, n.N))
		}
		return func(path string) []string {
			if reprefix(into(t, n.N), "")(path) != nil {
				return nil
			}
			return contents(t, t)(path)
		}
	case ir.Push, ir.SetIndex, ir.Put, ir.Remove:
		if i == 0 {
			return contents(t, t)
		}
		if n.Op != ir.Remove {
			return reprefix("", into(n.Type, i-1))
		}
	case ir.Native:
		return func(string) (all []string) {
			for _, p := range a.paths(n.Type) {
				all = append(all, p.path)
			}
			return all
		}
	}
	return func(string) []string { return nil }
}

// either runs one of branches, and returns its value as a t.
func (a *analysis) either(t *ir.Type, branches ...*ir.Node) holder {
	out, before, after := a.operand(t), a.now, newState(true)
	for _, branch := range branches {
		a.now = before.clone()
		a.bind(out, a.eval(branch))
		after.join(a.now)
	}
	a.now = after
	return out
}

// repeat runs body from the current state until no new runs come round. It
// leaves the runs that have done body any number of times.
func (a *analysis) repeat(body func()) {
	head := a.now
	for grew := true; grew && a.refusal == nil; grew = head.join(a.now) {
		a.now = head.clone()
		body()
	}
	a.now = head
}

func (a *analysis) binder(n *ir.Node) holder {
	a.run(n.Args[0])
	a.run(n.Args[1])
	out := a.operand(n.Type)
	a.repeat(func() {
		if element := a.eval(n.Args[2]); element != nothing {
			a.now.move(element, out, reprefix("", into(n.Type, 0)))
		}
	})
	a.read(out)
	a.create(out, n)
	if n.N == 1 {
		a.now.move(a.eval(n.Args[1].Args[0]), out, func(path string) []string {
			if isTop(path) {
				return identity(path)
			}
			return nil
		})
	}
	return out
}

func (a *analysis) loop(n *ir.Node) {
	if n.Op == ir.For {
		a.run(n.Args[0])
	}
	walked := make([]holder, len(n.Loop.Iterates))
	for i, v := range n.Loop.Iterates {
		walked[i] = a.load(v)
		fetches := n.Args[1].Any(func(m *ir.Node) bool { return m.Op == ir.Load && m.Var == v })
		if fetches && !slices.ContainsFunc(v.Type.Members(), (*ir.Type).IsProduct) {
			// An element that changes is noticed when it is fetched.
			a.now.shares.forget(func(s slot) bool { return s.holder == walked[i] && !isTop(s.path) })
		}
	}
	mark, self, finished := a.last, target(2*a.depth), newState(true)
	a.depth++
	a.repeat(func() {
		for _, c := range n.Loop.Invariants {
			a.run(c.Expr)
		}
		for _, d := range n.Loop.Decreases {
			a.run(d)
		}
		if n.Op == ir.While {
			a.run(n.Args[0])
		}
		finished.join(a.now)
		a.run(n.Args[1])
		a.now.join(a.land(self+1, mark))
		for _, h := range walked {
			if why, ok := a.now.stale[h]; ok {
				a.refuse(codeIterated, why.pos, "this may change a container while a loop walks it",
					"walk a copy, as in `for x in list(xs)`, or the indices, as in `for i in range(len(xs))`")
			}
		}
	})
	a.depth--
	broken := a.land(self, mark)
	a.now = finished
	a.run(n.Args[2])
	a.now.join(broken)
	for _, h := range walked {
		a.now.drop(h)
	}
}

func (a *analysis) try(n *ir.Node) holder {
	out := a.operand(n.Type)
	part := func(code *ir.Node) {
		if value := a.eval(code); code.Type == n.Type {
			a.bind(out, value)
		} else {
			a.now.drop(value)
		}
	}
	mark, outer := a.last, a.jumps[raised]
	delete(a.jumps, raised)
	part(n.Args[0])
	caught := a.land(raised, mark)
	a.jumps[raised] = caught.clone()
	a.jumps[raised].join(outer)
	part(n.Args[1])
	a.read(out)
	after := a.now
	for _, handler := range n.Args[2:] {
		a.now = caught.clone()
		part(handler.Args[0])
		after.join(a.now)
	}
	a.now = after
	return out
}

func (a *analysis) finally(n *ir.Node) holder {
	mark, outer := a.last, a.jumps
	a.jumps = map[target]*state{}
	value := a.eval(n.Args[0])
	normal, left := a.now, a.jumps
	a.jumps = outer
	for _, t := range slices.Sorted(maps.Keys(left)) {
		a.now = left[t]
		a.now.unwind(mark)
		pending := nothing
		if t == returned {
			pending = a.operand(a.f.Result.Type)
			a.now.move(result, pending, identity)
		}
		a.run(n.Args[1])
		if t == returned {
			a.read(pending)
			a.bind(result, pending)
		}
		a.jump(t)
	}
	a.now = normal
	a.run(n.Args[1])
	a.read(value)
	return value
}
