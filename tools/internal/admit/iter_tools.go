package admit

// The finite iterators of itertools.

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func isItertool(name string) bool { return strings.HasPrefix(name, "itertools.") }

func (l *lowerer) iterateItertool(name string, call *syntax.Call) *iteration {
	switch name = strings.TrimPrefix(name, "itertools."); name {
	case "chain":
		l.keywords(call)
		var parts []syntax.Expr
		for _, e := range call.Args {
			if starred, ok := e.(*syntax.Starred); ok {
				e = l.quote(l.chained(starred.Value))
			}
			parts = append(parts, &syntax.Starred{Span: call.Span, Value: e})
		}
		return l.precomputed(&iteration{}, l.listDisplay(parts))
	case "chain.from_iterable":
		return l.precomputed(&iteration{}, l.chained(l.soleArgument(call)))
	case "product":
		return l.iterateProduct(call)
	case "combinations", "combinations_with_replacement", "permutations":
		return l.iterateChoices(name, call)
	case "pairwise":
		source := l.settled(l.iterate(l.soleArgument(call)))
		it := source.derived(func(i *ir.Node) *ir.Node { return tupleOf(source.at(i), source.at(plus(i, ir.NewInt(1)))) })
		it.count, it.live = minus(source.count, ir.NewInt(1)), false
		return it
	case "repeat":
		args, it := l.arguments(call, "object", "times"), &iteration{}
		x := l.hold(it, l.expr(args[0]))
		it.count, it.at = l.hold(it, l.prelude("machine_index", l.integer(l.expr(args[1])))), func(*ir.Node) *ir.Node { return x }
		return it
	case "islice":
		return l.iterateIslice(call)
	case "zip_longest":
		return l.iterateLongest(call)
	case "takewhile", "dropwhile":
		args := l.arguments(call, "predicate", "iterable", "/")
		return l.precomputed(&iteration{}, l.with1(l.listOf(args[1]), func(xs *ir.Node) *ir.Node {
			flags := l.mapped(xs, func(x *ir.Node) *ir.Node { return l.truth(l.callback(args[0], x)) })
			end := l.prelude("position", flags.As(ir.ListOf(ir.Bool)), ir.NewBool(false))
			if name == "takewhile" {
				return sliceOf(xs, ir.NewNone(), end)
			}
			return sliceOf(xs, end, ir.NewNone())
		}))
	case "groupby":
		return l.iterateGroups(call)
	case "accumulate":
		return l.precomputed(&iteration{}, l.runningFold(call))
	}
	panic(l.refusal("unsupported-iteration", "write the loop out", "itertools.%s is not modelled", name))
}

// keywords returns the arguments of call that are passed by these names, and refuses any other keyword.
func (l *lowerer) keywords(call *syntax.Call, names ...string) []syntax.Expr {
	return l.arguments(&syntax.Call{Span: call.Span, Func: call.Func, Keywords: call.Keywords}, append([]string{"*"}, names...)...)
}

// chained returns the elements of the elements of e.
func (l *lowerer) chained(e syntax.Expr) *ir.Node {
	return l.flattened(l.mapped(l.listOf(e), func(row *ir.Node) *ir.Node { return l.elements(l.iterateValue(row)) }))
}

// pool evaluates e to a list at once, as the combinatoric iterators do.
func (l *lowerer) pool(it *iteration, e syntax.Expr, alone bool) *ir.Node {
	list := l.constructor("list", e)
	if !alone && l.isLazy(e) {
		list = l.early(list)
	}
	return l.holdLater(it, list)
}

func (l *lowerer) iterateProduct(call *syntax.Call) *iteration {
	repeat := 1
	if e := l.keywords(call, "repeat?")[0]; e != nil {
		repeat = -1
		if k, known := l.knownSmall(l.expr(e)); known && k <= maxUnrolled {
			repeat = k
		}
	}
	if repeat < 0 || hasStarred(call.Args) {
		panic(l.refusal("unsupported-iteration", "write the loops out", "product() is modelled for a fixed number of iterables"))
	}
	it := &iteration{count: ir.NewInt(1)}
	var pools []*ir.Node
	for _, e := range call.Args {
		pools = append(pools, l.pool(it, e, false))
	}
	if slices.Contains(typesOf(pools), ir.Never) {
		return it.over(raise("TypeError"))
	}
	pools = slices.Repeat(pools, repeat)
	periods := make([]*ir.Node, len(pools))
	for k := len(pools) - 1; k >= 0; k-- {
		periods[k], it.count = it.count, times(lengthOf(pools[k]), it.count)
	}
	it.at = func(i *ir.Node) *ir.Node {
		fields := make([]*ir.Node, len(pools))
		for k, pool := range pools {
			fields[k] = itemOf(pool, floorMod(floorDiv(i, periods[k]), lengthOf(pool)))
		}
		return tupleOf(fields...)
	}
	return it
}

func (l *lowerer) iterateChoices(name string, call *syntax.Call) *iteration {
	r := "r"
	if name == "permutations" {
		r = "r?"
	}
	args, it := l.arguments(call, "iterable", r), &iteration{}
	pool := l.pool(it, args[0], args[1] == nil)
	if pool.Type == ir.Never {
		return it.over(pool)
	}
	size := lengthOf(pool)
	if args[1] != nil {
		size = l.hold(it, l.integer(l.early(l.coerce(l.expr(args[1]), ir.Int, "r"))))
	}
	rows := l.hold(it, l.prelude("index_"+name, lengthOf(pool), size))
	it.count = lengthOf(rows)
	it.at = func(i *ir.Node) *ir.Node {
		pick := func(k *ir.Node) *ir.Node { return itemOf(pool, itemOf(itemOf(rows, i), k)) }
		if n, known := l.knownSmall(size); known && 0 <= n && n <= maxUnrolled {
			fields := make([]*ir.Node, n)
			for k := range fields {
				fields[k] = pick(ir.NewInt(int64(k)))
			}
			return tupleOf(fields...)
		}
		return copyAs(forIndices(ir.Build, size, pick), ir.VarTupleOf(pool.Type.Elem()))
	}
	return it
}

func (l *lowerer) iterateIslice(call *syntax.Call) *iteration {
	args := l.arguments(call, "iterable", "start", "stop?", "step?", "/")
	if len(call.Args) == 2 {
		args[1], args[2] = nil, args[1]
	}
	source := l.settled(l.iterate(args[0]))
	count := greater(source.count, ir.NewInt(0))
	bounds := []*ir.Node{ir.NewInt(0), count, ir.NewInt(1)}
	for k, e := range args[1:] {
		if !isNoneLiteral(e) {
			bounds[k] = l.holdLater(source, l.early(l.coerce(l.expr(e), ir.Int, "a bound of islice()")))
		}
	}
	for k, e := range args[1:] { // they are checked once all have been evaluated
		if !isNoneLiteral(e) {
			bounds[k] = l.holdLater(source, l.prelude("islice_bound", bounds[k], ir.NewInt(int64(k/2))))
		}
	}
	picked := l.stride(source.derived(nil), bounds[0], lesser(bounds[1], count), bounds[2])
	it := picked.derived(func(i *ir.Node) *ir.Node { return source.at(picked.at(i)) })
	it.live = false
	return it
}

func (l *lowerer) iterateLongest(call *syntax.Call) *iteration {
	it, sources := l.abreast(call.Args, true)
	fill := ir.NewNone()
	if e := l.keywords(call, "fillvalue?")[0]; e != nil {
		fill = l.holdLater(it, l.expr(e))
	}
	it.count, it.live = ir.NewInt(0), false
	for _, s := range sources {
		it.count = greater(it.count, s.count)
	}
	it.at = func(i *ir.Node) *ir.Node {
		fields := elementsAt(sources, i)
		for k, s := range sources {
			fields[k] = choose(below(i, s.count), fields[k], fill)
		}
		return tupleOf(fields...)
	}
	return it
}

// runningFold returns the elements of itertools.accumulate.
func (l *lowerer) runningFold(call *syntax.Call) *ir.Node {
	args := l.arguments(call, "iterable", "func?", "*", "initial?")
	list := l.listOf(args[0])
	if !isNoneLiteral(args[2]) {
		initial := l.expr(args[2])
		if ir.None.Widens(initial.Type) {
			panic(l.refusal("unsupported-call", "", "an initial value that may be None is not modelled"))
		}
		list = l.with2(listOfNodes(initial), list, l.concatenated)
	}
	if list.Type == ir.ListOf(ir.Int) && isNoneLiteral(args[1]) {
		return l.prelude("running_totals", list)
	}
	return l.with1(list, func(xs *ir.Node) *ir.Node {
		rest := l.iterateValue(sliceOf(xs, ir.NewInt(1), ir.NewNone()))
		return l.accumulate(rest, sliceOf(xs, ir.NewNone(), ir.NewInt(1)), func(out, x *ir.Node) *ir.Node {
			last := itemOf(out, minus(lengthOf(out), ir.NewInt(1)))
			var next *ir.Node
			if isNoneLiteral(args[1]) {
				next = l.binary(syntax.Add, last, x)
			} else {
				next = l.callback(args[1], last, x)
			}
			return l.with2(out, listOfNodes(next), l.concatenated)
		})
	})
}
