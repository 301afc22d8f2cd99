package alias

import (
	"fmt"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

func (a *analysis) call(n *ir.Node) holder {
	callee := n.Func
	copiedBack := func(i int) bool { return callee.Params[i].Writes && n.Args[i].IsPlace() }
	args, pins := make([]holder, len(n.Args)), make([]holder, len(n.Args))
	for i, arg := range n.Args {
		if copiedBack(i) {
			pins[i] = a.pin(arg)
		}
		args[i] = a.eval(arg)
	}
	for i, arg := range n.Args {
		a.read(args[i])
		a.read(pins[i])
		a.now.drop(pins[i])
		if arg.Op == ir.Const && arg == callee.Params[i].Default {
			a.freeze(args[i], arg.Type)
		}
		if args[i] != nothing && arg.IsPlace() && !callee.Pure() {
			a.checkStill(arg, n.Args[i+1:])
		}
	}
	out := a.operand(n.Type)
	hidesNothing := callee.Pure() && out == nothing && !callee.Varies // unseen code, which may keep a reference, varies
	if a.now.dead || a.refusal != nil || hidesNothing {
		for _, h := range args {
			a.now.drop(h)
		}
		a.mayJump(raised)
		return out
	}

	entry := a.entryOf(n, args)
	a.checkApart(n, entry)
	summary := a.summarize(callee, entry)
	if summary.refusal != nil && a.refusal == nil {
		a.refusal = inCall(callee, a.pos, summary.refusal)
	}
	for i, arg := range n.Args {
		if copiedBack(i) {
			a.checkOut(args[i], arg)
		}
	}
	for _, s := range slices.SortedFunc(maps.Keys(summary.written), compareSlots) {
		i := int(s.holder-firstParam) / 2
		through, whole := nothing, false
		if copiedBack(i) {
			through, whole = a.holder(n.Args[i].Root()), prefixOf(n.Args[i]) == "" && isTop(s.path)
		}
		a.write(slot{args[i], s.path}, through, whole)
	}

	outputs := map[holder]holder{result: out}
	for i, arg := range n.Args {
		repeated := slices.ContainsFunc(n.Args[:i], func(b *ir.Node) bool {
			return b.Op == ir.Load && arg.Op == ir.Load && b.Var == arg.Var && outputs[param(slices.Index(n.Args, b))] != nothing
		})
		if copiedBack(i) && !repeated {
			outputs[param(i)] = a.operand(arg.Type)
		}
	}
	a.instantiate(callee, summary, args, outputs)
	for i, arg := range n.Args {
		if h := outputs[param(i)]; h != nothing {
			a.now.move(h, a.holder(arg.Root()), reprefix("", prefixOf(arg)))
			a.mirror(arg.Root())
		}
	}
	a.mayJump(raised)
	return out
}

// checkStill refuses a call if evaluating later moves the place arg.
func (a *analysis) checkStill(arg *ir.Node, later []*ir.Node) {
	for _, next := range later {
		for _, v := range next.Modified() {
			if arg.Any(func(m *ir.Node) bool { return m.Op == ir.Load && m.Var == v }) {
				a.refuse(codeShared, a.pos, "a later argument changes a variable that an earlier one is read from",
					"compute the arguments in statements of their own")
			}
		}
	}
}

// entryOf returns the sharing among args, in the callee's terms.
func (a *analysis) entryOf(n *ir.Node, args []holder) *entry {
	e := &entry{shares: relation{}, cells: map[[2]holder]bool{}}
	for i, arg := range args {
		for _, link := range a.now.shares.from(arg) {
			if j := slices.Index(args, link.b.holder); j >= 0 {
				e.shares.link(slot{param(i), link.a.path}, slot{param(j), link.b.path})
			} else if link.b.holder == constants || link.b.holder == outside {
				e.shares.link(slot{param(i), link.a.path}, link.b)
			}
		}
		for j, other := range args {
			x, y := n.Args[i], n.Args[j]
			if i != j && arg != nothing && other != nothing && x.Op == ir.Load && y.Op == ir.Load &&
				(x.Var == y.Var || a.oneCell(a.holder(x.Var), a.holder(y.Var))) {
				e.cells[[2]holder{param(i), param(j)}] = true
			}
		}
	}
	return e
}

// checkApart refuses a call in which copying one argument back could undo the
// copying back of another.
func (a *analysis) checkApart(n *ir.Node, e *entry) {
	for i, x := range n.Args {
		for j, y := range n.Args[:i] {
			if !n.Func.Params[i].Writes || !n.Func.Params[j].Writes || !x.IsPlace() || !y.IsPlace() || e.cells[[2]holder{param(i), param(j)}] {
				continue
			}
			if slices.ContainsFunc(e.shares.from(param(i)), func(link edge) bool { return link.b.holder == param(j) }) &&
				(x.Root() == y.Root() || a.oneCell(a.holder(x.Root()), a.holder(y.Root()))) {
				a.refuse(codeShared, a.pos, fmt.Sprintf("%s may change its arguments `%s` and `%s`, which may overlap",
					n.Func.Name, n.Func.Params[j].Var.Name, n.Func.Params[i].Var.Name), hintCopy)
			}
		}
	}
}

// instantiate relates outputs, which stand for the callee's result and written
// parameters, to each other and to what shared with args. It drops args.
func (a *analysis) instantiate(callee *ir.Func, s *summary, args []holder, outputs map[holder]holder) {
	added := relation{}
	kept := slot{holder: outside}
	// positions returns the caller's slots that may hold what x of the callee did.
	positions := func(x slot) []slot {
		switch {
		case x.holder.isOrigin(callee):
			return a.now.shares.partners(slot{args[(x.holder-firstParam)/2], x.path})
		case x == kept && s.escapes:
			return append(a.now.shares.partners(kept), kept)
		case x.holder == constants || x.holder == created || x == kept:
			return []slot{x}
		}
		return []slot{{outputs[x.holder], x.path}}
	}
	for e := range s.exit {
		if h := outputs[e.a.holder]; h != nothing {
			for _, other := range positions(e.b) {
				added.link(slot{h, e.a.path}, other)
			}
		} else if s.escapes && e.a.holder.isOrigin(callee) && e.b == kept {
			for _, other := range positions(e.a) {
				added.link(other, kept)
			}
		}
	}
	a.escapes = a.escapes || s.escapes
	a.now.shares.add(added)
	for _, h := range args {
		a.now.drop(h)
	}
}

// freeze marks all that h holds as never to be written.
func (a *analysis) freeze(h holder, t *ir.Type) {
	for _, p := range a.paths(t) {
		a.now.shares.link(slot{h, p.path}, slot{holder: constants})
	}
}

// unseen stands for a body that is not known. It may keep its arguments, change
// the writable ones at any depth, and hand out anything that it ever kept.
func (a *analysis) unseen() {
	a.escapes = true
	kept := slot{holder: outside}
	for i, p := range a.f.Params {
		for _, path := range a.paths(p.Var.Type) {
			a.now.shares.link(slot{param(i), path.path}, kept)
			a.now.shares.link(slot{origin(i), path.path}, kept)
			if p.Writes {
				a.write(slot{param(i), path.path}, param(i), isTop(path.path))
			}
		}
	}
	handOut := func(s slot) {
		a.now.shares.link(s, kept)
		a.now.shares.link(s, slot{holder: constants})
		a.now.shares.link(s, slot{holder: created})
		for _, other := range a.now.shares.partners(kept) {
			a.now.shares.link(s, other)
		}
	}
	for i, p := range a.f.Params {
		a.read(param(i))
		for _, path := range a.paths(p.Var.Type) {
			if p.Writes && !isTop(path.path) {
				handOut(slot{param(i), path.path})
			}
		}
	}
	for _, path := range a.paths(a.f.Result.Type) {
		handOut(slot{result, path.path})
	}
	a.jump(returned)
}
