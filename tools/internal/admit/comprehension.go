package admit

// Comprehensions, generator expressions, quantifiers, map and filter are all
// one thing: loops and conditions around an element. A [fold] says what is made
// of the elements, so that each consumer gets the form that proves best: a list
// is a Build, a sum is a sum of a Build with 0 for what is left out, and all
// and any are quantifiers. If the code has side effects, loops stand in for
// those binders.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// fold is a consumer of the elements of nested loops.
type fold interface {
	// yield takes one element.
	yield(element *ir.Node) *ir.Node
	// when guards rest, which is from yield if innermost, and otherwise from over.
	when(cond, rest *ir.Node, innermost bool) *ir.Node
	// over runs one loop, but not its setup.
	over(it *iteration, shape loopShape, body func(element *ir.Node) *ir.Node) *ir.Node
}

// loopShape says which method of a fold the body of a loop comes from: over, when or yield.
type loopShape struct{ nested, filtered bool }

// generator is the outermost loop of a comprehension.
type generator struct {
	source func() *iteration
	step   func(element *ir.Node, f fold) *ir.Node
	shape  loopShape
}

// generatorOf returns the loops of e, or nil if it is no comprehension, map or filter.
func (l *lowerer) generatorOf(e syntax.Expr) *generator {
	g := l.loopsIn(e)
	if _, eager := e.(*syntax.ListComp); g == nil || eager {
		return g
	}
	step := g.step
	g.step = func(element *ir.Node, f fold) *ir.Node {
		n := step(element, f)
		if mayStop(n) {
			panic(l.refusal("unsupported-iterator", "use a list comprehension", "a StopIteration here would not reach the caller as it is"))
		}
		return n
	}
	return g
}

// mayStop reports whether n, or what it calls, names StopIteration as something raised.
func mayStop(n *ir.Node) bool {
	stop := ir.Builtin("StopIteration")
	raises := func(m *ir.Node) bool {
		return m.Op != ir.Handler && slices.ContainsFunc(m.Classes, func(c *ir.Class) bool { return c.Extends(stop) })
	}
	return n.Any(func(m *ir.Node) bool {
		return raises(m) || m.Op == ir.Call && m.Func.Origin != ir.Prelude && slices.ContainsFunc(ir.Closure(m.Func), func(f *ir.Func) bool {
			return slices.ContainsFunc(f.Roots(), func(root *ir.Node) bool { return root.Any(raises) })
		})
	})
}

func (l *lowerer) loopsIn(e syntax.Expr) *generator {
	element := func(e syntax.Expr) func() *ir.Node { return func() *ir.Node { return l.expr(e) } }
	switch e := e.(type) {
	case *syntax.GeneratorExp:
		return l.clauses(e.Generators, element(e.Elt))
	case *syntax.ListComp:
		return l.clauses(e.Generators, element(e.Elt))
	case *syntax.Call:
		switch name := l.external(e.Func); name {
		case "map":
			return l.mapGenerator(e)
		case "itertools.starmap":
			args := l.arguments(e, "function", "iterable", "/")
			return l.starGenerator(args[0], func() *iteration { return l.iterate(args[1]) })
		case "filter", "itertools.filterfalse":
			return l.filterGenerator(e, name == "filter")
		}
	}
	return nil
}

func (l *lowerer) clauses(loops []*syntax.Comprehension, element func() *ir.Node) *generator {
	loop, inner := loops[0], loops[1:]
	if loop.IsAsync {
		panic(l.refusal("unsupported-async", "", "an async comprehension is not modelled"))
	}
	shape := loopShape{nested: len(inner) > 0, filtered: len(loop.Ifs) > 0}
	return &generator{
		source: func() *iteration { return l.iterate(loop.Iter) },
		step: func(item *ir.Node, f fold) *ir.Node {
			return l.bindIn(loop.Target, item, func() *ir.Node {
				cond := ir.NewBool(true)
				for _, test := range loop.Ifs {
					cond = and(cond, l.assume(test))
				}
				var rest *ir.Node
				if shape.nested {
					rest = l.run(l.clauses(inner, element), f)
				} else {
					rest = f.yield(element())
				}
				if shape.filtered {
					return f.when(cond, rest, !shape.nested)
				}
				return rest
			})
		},
		shape: shape,
	}
}

func (l *lowerer) mapGenerator(call *syntax.Call) *generator {
	if len(call.Args) < 2 || len(call.Keywords) > 0 || hasStarred(call.Args) {
		panic(l.refusal("unsupported-call", "", "map() takes a function and iterables, by position"))
	}
	fn, es := call.Args[0], call.Args[1:]
	if len(es) > 1 {
		return l.starGenerator(fn, func() *iteration { return l.iterateZip(&syntax.Call{Span: call.Span, Func: call.Func, Args: es}) })
	}
	return &generator{
		source: func() *iteration { return l.iterate(es[0]) },
		step: func(x *ir.Node, f fold) *ir.Node {
			return l.with1(x, func(x *ir.Node) *ir.Node { return f.yield(l.callback(fn, x)) })
		},
	}
}

// starGenerator calls fn on the fields of each tuple of source.
func (l *lowerer) starGenerator(fn syntax.Expr, source func() *iteration) *generator {
	return &generator{source: source, step: func(row *ir.Node, f fold) *ir.Node {
		if row.Type != ir.Never && !isTuple(row.Type) {
			panic(l.refusal("unsupported-call", "", "the arguments must be a tuple of fixed length, not a %s", row.Type))
		}
		return l.withFields(row, func(args []*ir.Node) *ir.Node { return f.yield(l.callback(fn, args...)) })
	}}
}

func (l *lowerer) filterGenerator(call *syntax.Call, wanted bool) *generator {
	args := l.arguments(call, "function", "iterable", "/")
	return &generator{
		source: func() *iteration { return l.iterate(args[1]) },
		step: func(x *ir.Node, f fold) *ir.Node {
			return l.with1(x, func(x *ir.Node) *ir.Node {
				test := x
				if !isNoneLiteral(args[0]) {
					test = l.callback(args[0], x)
				} else if wanted && x.Type != ir.None {
					x = x.As(ir.UnionOf(slices.DeleteFunc(slices.Clone(x.Type.Members()), func(m *ir.Type) bool { return m == ir.None })...))
				}
				if test = l.truth(test); !wanted {
					test = not(test)
				}
				return f.when(test, f.yield(x), true)
			})
		},
		shape: loopShape{filtered: true},
	}
}

// run folds the elements of g.
func (l *lowerer) run(g *generator, f fold) *ir.Node {
	it := g.source()
	result := f.over(it, g.shape, func(element *ir.Node) *ir.Node { return g.step(element, f) })
	return l.after(it.setup, result)
}

// consume folds the elements of any iterable.
func (l *lowerer) consume(e syntax.Expr, f fold) *ir.Node {
	if g := l.generatorOf(e); g != nil {
		return l.run(g, f)
	}
	it := l.iterate(e)
	result := f.over(it, loopShape{}, f.yield)
	return l.after(it.setup, result)
}

// listOf lowers list(e). Its result is only read, so it need not be a copy.
func (l *lowerer) listOf(e syntax.Expr) *ir.Node { return l.consume(e, listing{l: l}) }

// bagOf is listOf for a consumer to which only the order of equal elements can matter.
func (l *lowerer) bagOf(e syntax.Expr) *ir.Node { return l.consume(e, listing{l: l, anyOrder: true}) }

// elements returns the elements of it as a list, which is only read.
func (l *lowerer) elements(it *iteration) *ir.Node {
	f := listing{l: l}
	return l.after(it.setup, f.over(it, loopShape{}, f.yield))
}

// mapped returns the list of f(x) for each x of list.
func (l *lowerer) mapped(list *ir.Node, f func(x *ir.Node) *ir.Node) *ir.Node {
	it := l.iterateValue(list)
	return l.after(it.setup, l.binder(ir.Build, it, func(x *ir.Node) *ir.Node { return l.with1(x, f) }))
}

// comprehension lowers a ListComp, SetComp, DictComp, Quantifier, or a GeneratorExp used as a value.
func (l *lowerer) comprehension(e syntax.Expr) *ir.Node {
	switch e := e.(type) {
	case *syntax.ListComp:
		return l.constructor("list", e)
	case *syntax.SetComp:
		return l.constructor("set", &syntax.ListComp{Span: e.Span, Elt: e.Elt, Generators: e.Generators})
	case *syntax.DictComp:
		pairs := l.clauses(e.Generators, func() *ir.Node {
			return l.with(l.exprs(e.Key, e.Value), func(ops []*ir.Node) *ir.Node { return tupleOf(ops...) })
		})
		return l.dictOf(l.run(pairs, listing{l: l}))
	case *syntax.Quantifier:
		body := l.clauses(e.Generators, func() *ir.Node { return l.expr(e.Body) })
		return l.run(body, quantifying{l: l, exists: e.Exists})
	}
	panic(l.storedIterator("a generator"))
}

// quantify lowers all(e) or any(e).
func (l *lowerer) quantify(e syntax.Expr, exists bool) *ir.Node {
	if _, eager := e.(*syntax.ListComp); eager {
		if list := l.listOf(e); !quiet(list) || !l.readsOnly(list) {
			e = l.quote(list)
		}
	}
	return l.consume(e, quantifying{l: l, exists: exists})
}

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
	return l.readsOnly(n) && (quiet(n) || !calls && len(n.Escapes(nil)) == 1)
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
	terms := listing{l: l, anyOrder: true}.over(it, loopShape{}, body)
	most := mostSteps(it.count)
	if terms.Op != ir.Build || most > maxUnrolled || most < 0 || terms.Args[2].Has(ir.Assign, ir.Forall, ir.Exists, ir.Build) {
		return l.prelude("total", l.integers(terms))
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
