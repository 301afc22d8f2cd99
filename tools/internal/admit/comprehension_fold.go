package admit

// What is made of the elements of a comprehension: a list, a sum or a truth value.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// listing folds elements into a list.
type listing struct {
	l        *lowerer
	anyOrder bool
}

func (listing) yield(element *ir.Node) *ir.Node { return element }

func (f listing) when(cond, rest *ir.Node, innermost bool) *ir.Node {
	switch {
	case !innermost:
		return choose(cond, rest, listOfNodes())
	case rest.Type == ir.Never:
		return choose(cond, rest, tupleOf(ir.NewBool(false), ir.NewConst(ir.Unbound, nil)))
	case total(rest) && !rest.Has(ir.Cast) && f.l.readsOnly(cond):
		return tupleOf(cond, rest)
	}
	return choose(cond, tupleOf(ir.NewBool(true), rest), tupleOf(ir.NewBool(false), anyValue(rest.Type)))
}

func (f listing) over(it *iteration, shape loopShape, body func(*ir.Node) *ir.Node) *ir.Node {
	l := f.l
	list := l.binder(ir.Build, it, body)
	if whole := it.whole; list.Op == ir.Build && whole != nil && isItemAt(list.Args[2], whole, list.Var) {
		list = asList(whole)
	}
	switch {
	case list.Type == ir.Never || list.Type.Elem() == ir.Never:
	case shape.nested:
		list = l.flattened(list)
	case shape.filtered && list.Type.Elem().Args[1] == ir.Unbound:
		list = then([]*ir.Node{list}, listOfNodes())
	case shape.filtered:
		list = l.prelude("kept", list)
	}
	if f.anyOrder && list.Type != ir.Never && l.plain(list.Type) && l.commutes(list) {
		it.inAnyOrder()
	}
	return list
}

func isItemAt(n, seq *ir.Node, i *ir.Var) bool {
	return n.Op == ir.Item && n.Args[0] == seq && n.Args[1].Op == ir.Load && n.Args[1].Var == i
}

// flattened joins a list of lists.
func (l *lowerer) flattened(rows *ir.Node) *ir.Node {
	if rows.Type == ir.Never || rows.Type.Elem() == ir.Never || rows.Type.Elem().Elem() == ir.Never {
		return then([]*ir.Node{rows}, listOfNodes())
	}
	return l.prelude("flattened", rows)
}

// commutes reports whether the steps of n, which all run unless one raises, end alike in any order.
func (l *lowerer) commutes(n *ir.Node) bool {
	calls := n.Any(func(m *ir.Node) bool { return m.Op == ir.Call && !quiet(&ir.Node{Op: ir.Call, Func: m.Func}) })
	return l.readsOnly(n) && (quiet(n) || !calls && !n.Has(ir.Stuck) && len(n.Escapes(nil)) == 1)
}

// anyValue returns some value of t, to stand for an element that is left out.
func anyValue(t *ir.Type) *ir.Node {
	switch {
	case t == ir.Bool:
		return ir.NewBool(false)
	case t == ir.Int || t.Kind == ir.KEnum:
		return ir.NewConst(t, ir.NewInt(0).Value)
	case t == ir.Float:
		return ir.NewConst(t, 0.0)
	case t.IsSeq():
		return ir.New(ir.MakeSeq, t)
	case t.IsMap():
		return emptyMap(t)
	case t.Kind == ir.KUnion:
		return anyValue(t.Args[0]).As(t)
	case t.IsProduct():
		fields := make([]*ir.Node, len(t.Args))
		for i, f := range t.Args {
			fields[i] = anyValue(f)
		}
		return ir.New(ir.MakeProduct, t, fields...)
	}
	return ir.NewConst(t, nil)
}

// summing adds integers up.
type summing struct{ l *lowerer }

func (f summing) yield(element *ir.Node) *ir.Node { return f.l.integer(element) }

func (summing) when(cond, rest *ir.Node, _ bool) *ir.Node { return choose(cond, rest, ir.NewInt(0)) }

func (f summing) over(it *iteration, _ loopShape, body func(*ir.Node) *ir.Node) *ir.Node {
	l := f.l
	most := mostSteps(it.count)
	var terms *ir.Node
	if 0 <= most && most <= maxUnrolled {
		terms = l.binder(ir.Build, it, body)
	}
	if terms == nil || terms.Op != ir.Build || terms.Args[2].Has(ir.Assign, ir.Forall, ir.Exists, ir.Build) {
		return l.prelude("total", l.integers(listing{l: l, anyOrder: true}.over(it, loopShape{}, body)))
	}
	sum := ir.NewInt(0)
	for k := range int64(most) {
		i := plus(terms.Args[0], ir.NewInt(k))
		term := terms.Args[2].Rewrite(func(n *ir.Node) *ir.Node {
			if n.Op == ir.Load && n.Var == terms.Var {
				return i
			}
			return nil
		})
		sum = plus(sum, choose(below(ir.NewInt(k), it.count), term, ir.NewInt(0)))
	}
	return sum
}

// mostSteps returns a small constant that count cannot exceed, or -1.
func mostSteps(count *ir.Node) int {
	if v := literalInt(count); v != nil && v.BitLen() < 16 {
		return max(int(v.Int64()), 0)
	}
	if test := count.Args; count.Op == ir.Cond && test[0].Op == ir.Lt && slices.Equal(test[0].Args, test[1:]) {
		a, b := mostSteps(test[1]), mostSteps(test[2]) // a minimum
		if a < 0 || b < 0 {
			return max(a, b)
		}
		return min(a, b)
	}
	return -1
}

// quantifying asks whether all elements are true, or any is.
type quantifying struct {
	l      *lowerer
	exists bool
}

func (f quantifying) yield(element *ir.Node) *ir.Node { return f.l.truth(element) }

func (f quantifying) when(cond, rest *ir.Node, _ bool) *ir.Node {
	if f.exists {
		return and(cond, rest)
	}
	return or(not(cond), rest)
}

func (f quantifying) over(it *iteration, _ loopShape, body func(*ir.Node) *ir.Node) *ir.Node {
	op := ir.Forall
	if f.exists {
		op = ir.Exists
	}
	if it.step != nil && !isLiteral(it.step, 1) {
		// Provers find an index more easily than the number of its step.
		if k, small := f.l.knownSmall(it.step); small && 1 < k && k <= maxUnrolled {
			every := f.l.stride(&iteration{}, it.start, it.stop, ir.NewInt(1))
			return f.l.binder(op, every, func(i *ir.Node) *ir.Node {
				return f.when(identical(floorMod(minus(i, it.start), it.step), ir.NewInt(0)), body(i), true)
			})
		}
	}
	n := f.l.binder(op, it, body)
	switch {
	case it.shuffle == nil || n.Op != op:
	case quiet(n):
		it.inAnyOrder()
	case f.l.clause != nil:
		// A clause must not raise in any order, so it is evaluated on every element first.
		it.inAnyOrder()
		defined := f.l.binder(ir.Forall, it, func(x *ir.Node) *ir.Node { return ir.NewBlock(body(x), ir.NewBool(true)) })
		return ir.NewBlock(defined, n)
	}
	return n
}

// binder returns a Forall, Exists or Build of body over the elements of it, whose setup is the caller's to run.
func (l *lowerer) binder(op ir.Op, it *iteration, body func(element *ir.Node) *ir.Node) *ir.Node {
	i := temp(ir.Int)
	lo, hi, element := ir.NewInt(0), it.count, i.Load()
	if it.step != nil && isLiteral(it.step, 1) {
		lo, hi = it.start, it.stop
	} else {
		element = it.at(element)
	}
	step, t := element, ir.Bool
	if element.Type != ir.Never {
		step = body(element)
	}
	if op == ir.Build {
		t = ir.ListOf(step.Type)
	}
	if l.readsOnly(step) {
		return ir.NewBinder(op, t, i, lo, hi, step)
	}
	counter, result := temp(ir.Int), temp(t)
	initial, gather := ir.New(ir.MakeSeq, t), ir.New(ir.Update, ir.None, result.Load(), ir.New(ir.Push, t, result.Load(), step))
	if op != ir.Build {
		initial = ir.NewBool(op == ir.Forall)
		stop := ir.NewBlock(result.Assign(ir.NewBool(op == ir.Exists)), ir.New(ir.Break, ir.Never))
		if op == ir.Forall {
			step = not(step)
		}
		gather = ir.New(ir.Cond, ir.None, step, stop, ir.NewNone())
	}
	loop := l.hiddenLoop(it, counter, minus(hi, lo), ir.NewBlock(i.Assign(plus(lo, counter.Load())), gather))
	return ir.NewBlock(result.Assign(initial), loop, result.Load())
}

// hiddenLoop returns a loop over it that has no statement of its own in the source.
func (l *lowerer) hiddenLoop(it *iteration, counter *ir.Var, count, body *ir.Node) *ir.Node {
	if body.Any(func(n *ir.Node) bool { return n.Op == ir.Assign && n.Var.Name != "" && !l.inner[n.Var] }) {
		panic(l.refusal("unsupported-walrus", "write the loop out", ":= inside a comprehension is not modelled"))
	}
	loop := ir.New(ir.For, ir.None, count, body, ir.NewNone())
	loop.Loop = &ir.Loop{Counter: counter, Iterates: slices.Concat(it.walks, it.frozen)}
	return loop
}

// accumulate returns the last of start, step(start, x0), step(that, x1) and so on.
func (l *lowerer) accumulate(it *iteration, start *ir.Node, step func(acc, element *ir.Node) *ir.Node) *ir.Node {
	start = l.holdLater(it, start)
	if start.Type == ir.Never {
		return l.after(it.setup, start)
	}
	t := start.Type
	for range maxUnrolled {
		acc, counter := temp(t), temp(ir.Int)
		next := l.with1(it.at(counter.Load()), func(x *ir.Node) *ir.Node { return step(acc.Load(), x) })
		if next.Type.Widens(t) {
			loop := l.hiddenLoop(it, counter, it.count, acc.Assign(next.As(t)))
			return l.after(it.setup, ir.NewBlock(acc.Assign(start.As(t)), loop, acc.Load()))
		}
		t = join(t, next.Type)
	}
	panic(l.refusal("unsupported-type", "", "the type of this accumulator keeps growing"))
}
