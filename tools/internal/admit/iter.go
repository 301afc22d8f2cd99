package admit

// No iterator exists in the IR. An iterable is fused, where it is consumed,
// into a count and the element at each index, so zip, enumerate, reversed and
// map build no list. What has no such form, as a filter has not, is computed
// early: see [lowerer.early].

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// iteration is an iterable as a count and an element for each index.
type iteration struct {
	setup []*ir.Node                // runs once, first
	count *ir.Node                  // an Int; may be negative
	at    func(i *ir.Node) *ir.Node // the element for 0 <= i < count; a MakeProduct for zip and the like
	// counter is the value of a range's element, or of enumerate's index, for any i. It is nil otherwise.
	counter func(i *ir.Node) *ir.Node
	walks   []*ir.Var // the mutable containers that count and at read
	// live says that if those change, evaluating count and at afresh at each step is what Python does.
	live bool
	// frozen holds the variables that setup has read, but that Python reads at each step.
	frozen []*ir.Var

	lazy              bool     // at runs the program's code, so it must be evaluated once for each index, in order
	whole             *ir.Node // the sequence whose elements these are, if there is one
	start, stop, step *ir.Node // of a range
	view              string   // of a dict: "keys", "values" or "items"
	shuffle           *ir.Node // the statement of setup that orders a set, if these are its elements
}

// isIterator reports whether the built-in of that name returns an iterator.
func isIterator(name string) bool {
	return slices.Contains([]string{"enumerate", "zip", "reversed", "map", "filter", "iter", "heapq.merge"}, name) || isItertool(name)
}

// callOf returns e if it calls the built-in of that name.
func (l *lowerer) callOf(e syntax.Expr, name string) *syntax.Call {
	if call, ok := e.(*syntax.Call); ok && l.external(call.Func) == name {
		return call
	}
	return nil
}

// isLazy reports whether e makes an iterator.
func (l *lowerer) isLazy(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.GeneratorExp:
		return true
	case *syntax.Name:
		stored := l.storedAt(e)
		return stored != nil && stored.lazy
	case *syntax.Call:
		return isIterator(l.external(e.Func)) || l.callsGenerator(e) || l.iteratorMethod(e) != nil
	}
	return false
}

// iteratorMethod returns the elements of the iterator that call makes, if it is finditer or Counter.elements.
func (l *lowerer) iteratorMethod(call *syntax.Call) *ir.Node {
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || method.Attr != "elements" {
		return l.finditer(call)
	}
	counter, refused := l.attempt(func() *ir.Node { return l.expr(method.Value) })
	if refused != nil || !isCounter(counter.Type) {
		return nil
	}
	l.arguments(call)
	return l.with1(counter, func(counter *ir.Node) *ir.Node {
		return l.early(l.prelude("counted_elements", l.counts(l.quote(counter))))
	})
}

// isFused reports whether e can be iterated, but has no value of its own.
func (l *lowerer) isFused(e syntax.Expr) bool {
	dict, _ := l.dictView(e)
	return dict != nil || l.isLazy(e) || l.callOf(e, "range") != nil || l.storedAt(e) != nil || l.enumeration(e) != nil
}

func (l *lowerer) storedIterator(what string) any {
	return l.refusal("unsupported-iterator", "consume it where it is made, or wrap it in list()", "%s is kept as a value", what)
}

// iterate lowers an expression that is about to be iterated.
func (l *lowerer) iterate(e syntax.Expr) *iteration {
	it := l.fuse(e)
	for _, v := range it.frozen {
		if holdsMutable(v.Type) {
			add(&it.walks, v) // so that package alias sees a change through another name
		}
	}
	return it
}

func (l *lowerer) fuse(e syntax.Expr) *iteration {
	if stored := l.storedAt(e); stored != nil {
		return l.iterateStored(stored)
	}
	if g := l.generatorOf(e); g != nil && l.isLazy(e) {
		return l.iterateGenerator(e, g)
	}
	if dict, view := l.dictView(e); dict != nil {
		it := &iteration{}
		return l.iterateKeys(it, l.hold(it, dict), view)
	}
	if members := l.enumeration(e); members != nil {
		return l.iterateValue(members)
	}
	call, ok := e.(*syntax.Call)
	if !ok {
		return l.iterateValue(l.expr(e))
	}
	if l.callsGenerator(call) {
		return l.iterateYielded(call)
	}
	switch name := l.external(call.Func); {
	case name == "range":
		return l.iterateRange(call)
	case name == "enumerate":
		return l.iterateEnumerate(call)
	case name == "zip":
		return l.iterateZip(call)
	case name == "reversed":
		return l.iterateReversed(l.soleArgument(call))
	case name == "iter":
		return l.iterate(l.soleArgument(call))
	case name == "heapq.merge":
		return l.precomputed(&iteration{}, l.mergeCall(call))
	case isItertool(name):
		return l.iterateItertool(name, call)
	}
	if list := l.iteratorMethod(call); list != nil {
		it := l.iterateValue(list)
		it.frozen = freeVariables(list)
		return it
	}
	return l.iterateValue(l.expr(e))
}

// hold evaluates n in the setup of it, and returns what stands for n from then on.
func (l *lowerer) hold(it *iteration, n *ir.Node) *ir.Node {
	if v := l.knownInt(n); v != nil {
		return bigConst(v)
	}
	switch {
	case n.Op == ir.Const:
		return n
	case n.Type == ir.Never:
		it.setup = append(it.setup, n)
		return n
	case n.Op != ir.Load || l.param(n.Var) == nil && !holdsMutable(n.Type):
		v := temp(n.Type)
		it.setup = append(it.setup, v.Assign(n))
		n = v.Load()
	}
	if holdsMutable(n.Type) {
		it.walks = append(it.walks, n.Var)
	}
	return n
}

// after returns setup followed by body, without the temporaries that are not needed.
func (l *lowerer) after(setup []*ir.Node, body *ir.Node) *ir.Node {
	for _, s := range slices.Backward(setup) {
		switch {
		case s.Op != ir.Assign:
			body = then([]*ir.Node{s}, body)
		case (s.Args[0].IsPlace() || s.Args[0].Op == ir.Keys) && total(s.Args[0]) && l.readsOnly(body) && !body.Has(ir.For):
			body = body.Rewrite(func(n *ir.Node) *ir.Node {
				if n.Op == ir.Load && n.Var == s.Var {
					return s.Args[0]
				}
				return nil
			})
		default:
			body = l.let(s.Var, s.Args[0], body)
		}
	}
	return body
}

// iterateValue iterates a container.
func (l *lowerer) iterateValue(n *ir.Node) *iteration {
	it := &iteration{}
	n = l.hold(it, n)
	switch t := n.Type; {
	case t == ir.Never:
		it.count, it.at = ir.NewInt(0), func(*ir.Node) *ir.Node { return n }
		return it
	case t.Kind == ir.KUnion:
		return it.over(l.hold(it, l.split(n, func(m *ir.Node) *ir.Node { return l.elements(l.iterateValue(m)) })))
	case t.Kind == ir.KDict:
		return l.iterateKeys(it, n, "keys")
	case t.IsMap():
		keys := keysOf(n)
		it.over(l.hold(it, ir.New(ir.Shuffle, keys.Type, keys)))
		it.shuffle = it.setup[len(it.setup)-1]
		return it
	case t.IsSeq():
		it.live = t.Decl.Name == ""
		return it.over(n)
	case isTuple(t):
		it.over(l.hold(it, l.varTuple(n))).count = ir.NewInt(int64(len(t.Args)))
		return it
	}
	l.requireScalar(n, "iteration")
	return l.iterateValue(then([]*ir.Node{n}, l.unconvertible()))
}

// over makes it walk the sequence seq, which it holds.
func (it *iteration) over(seq *ir.Node) *iteration {
	if seq.Type == ir.Never {
		it.count, it.at = ir.NewInt(0), func(*ir.Node) *ir.Node { return seq }
		return it
	}
	it.count, it.whole = lengthOf(seq), seq
	it.at = func(i *ir.Node) *ir.Node { return elementOf(seq, itemOf(seq, i)) }
	return it
}

// inAnyOrder drops the shuffle of a set, for a consumer to which order cannot matter.
func (it *iteration) inAnyOrder() {
	if i := slices.Index(it.setup, it.shuffle); i >= 0 {
		it.setup[i] = it.shuffle.Var.Assign(it.shuffle.Args[0].Args[0])
	}
}

// dictView returns the dict and the method's name if e is d.keys(), d.values() or d.items().
func (l *lowerer) dictView(e syntax.Expr) (*ir.Node, string) {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Args)+len(call.Keywords) > 0 {
		return nil, ""
	}
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || !slices.Contains([]string{"keys", "values", "items"}, method.Attr) {
		return nil, ""
	}
	dict, refused := l.attempt(func() *ir.Node { return l.expr(method.Value) })
	if refused != nil || dict.Type.Kind != ir.KDict {
		return nil, ""
	}
	return dict, method.Attr
}

// iterateKeys makes it walk a view of dict, which it holds.
func (l *lowerer) iterateKeys(it *iteration, dict *ir.Node, view string) *iteration {
	keys := keysOf(dict)
	it.over(keys).count, it.view = lengthOf(dict), view
	value := func(i *ir.Node) *ir.Node { return ir.New(ir.Lookup, dict.Type.Args[1], dict, itemOf(keys, i)) }
	switch view {
	case "values":
		it.whole, it.at = nil, value
	case "items":
		it.whole, it.at = nil, func(i *ir.Node) *ir.Node { return tupleOf(itemOf(keys, i), value(i)) }
	}
	return it
}

func (l *lowerer) iterateRange(call *syntax.Call) *iteration {
	it := &iteration{live: true}
	bounds := []*ir.Node{ir.NewInt(0), nil, ir.NewInt(1)}
	args := l.arguments(call, "start", "stop?", "step?", "/")
	var given []*ir.Node
	for _, e := range args[:len(call.Args)] {
		given = append(given, l.expr(e))
	}
	if slices.ContainsFunc(given, func(n *ir.Node) bool { return !isInteger(n.Type) }) {
		// Every argument is evaluated before any raises TypeError.
		for i, n := range given {
			given[i] = l.hold(it, n)
		}
	}
	for i, n := range given {
		given[i] = l.hold(it, l.integer(n))
	}
	if len(given) == 1 {
		bounds[1] = given[0]
	} else {
		copy(bounds, given)
	}
	return l.stride(it, bounds[0], bounds[1], bounds[2])
}

// stride makes it walk a range whose bounds it holds.
func (l *lowerer) stride(it *iteration, start, stop, step *ir.Node) *iteration {
	it.start, it.stop, it.step = start, stop, step
	it.at = func(i *ir.Node) *ir.Node { return plus(start, times(step, i)) }
	switch k := literalInt(step); {
	case k == nil || k.Sign() == 0:
		it.count = l.hold(it, l.prelude("range_length", start, stop, step))
	case k.Sign() > 0:
		it.count = floorDiv(plus(minus(stop, start), minus(step, ir.NewInt(1))), step)
	default:
		back := minus(ir.NewInt(0), step)
		it.count = floorDiv(plus(minus(start, stop), minus(back, ir.NewInt(1))), back)
		it.at = func(i *ir.Node) *ir.Node { return minus(start, times(back, i)) }
	}
	it.counter = it.at
	return it
}

// derived returns an iteration with the setup and count of it, and other elements.
func (it *iteration) derived(at func(i *ir.Node) *ir.Node) *iteration {
	return &iteration{setup: it.setup, count: it.count, at: at, walks: it.walks, live: it.live, frozen: it.frozen, lazy: it.lazy}
}

// absorb appends the setup of next, a later operand, to that of it.
func (l *lowerer) absorb(it, next *iteration) {
	later := ir.NewBlock(next.setup...)
	for _, v := range slices.Concat(it.walks, it.frozen) {
		if l.disturbs(later, v.Load()) {
			panic(l.refusal("unsupported-evaluation-order", "assign it to a variable first", "an argument changes what an earlier one iterates"))
		}
	}
	it.setup = slices.Concat(it.setup, next.setup)
	it.walks = slices.Concat(it.walks, next.walks)
	it.frozen = slices.Concat(it.frozen, next.frozen)
	it.live, it.lazy = it.live && next.live, it.lazy || next.lazy
}

// holdLater is hold for an argument that follows the iterable.
func (l *lowerer) holdLater(it *iteration, n *ir.Node) *ir.Node {
	next := &iteration{live: true}
	n = l.hold(next, n)
	l.absorb(it, next)
	return n
}

func (l *lowerer) iterateEnumerate(call *syntax.Call) *iteration {
	args := l.arguments(call, "iterable", "start?")
	source, start := l.iterate(args[0]), ir.NewInt(0)
	if args[1] != nil {
		start = l.holdLater(source, l.integer(l.expr(args[1])))
	}
	it := source.derived(func(i *ir.Node) *ir.Node { return tupleOf(plus(start, i), source.at(i)) })
	it.counter = func(i *ir.Node) *ir.Node { return plus(start, i) }
	return it
}

func (l *lowerer) iterateZip(call *syntax.Call) *iteration {
	strict := false
	if e := l.keywords(call, "strict?")[0]; e != nil {
		v, _ := l.constant(l.expr(e))
		var known bool
		if strict, known = v.(bool); !known {
			panic(l.refusal("unsupported-call", "", "strict must be True or False"))
		}
	}
	if hasStarred(call.Args) && !strict {
		return l.iterateColumns(l.listOf(&syntax.List{Span: call.Span, Elts: call.Args}))
	}
	it, sources := l.abreast(call.Args, strict)
	it.at = func(i *ir.Node) *ir.Node { return tupleOf(elementsAt(sources, i)...) }
	if !strict {
		return it
	}
	// The step after the last full tuple raises, if any operand has more.
	row, shortest, even := it.at, it.count, ir.NewBool(true)
	for _, s := range sources {
		even = and(even, atMost(s.count, greater(shortest, ir.NewInt(0))))
	}
	it.count = choose(even, shortest, plus(greater(shortest, ir.NewInt(0)), ir.NewInt(1)))
	it.at = func(i *ir.Node) *ir.Node { return choose(below(i, shortest), row(i), raise("ValueError")) }
	it.lazy, it.live = true, false
	return it
}

// abreast iterates several iterables in step, until the shortest ends. It leaves at to the caller.
func (l *lowerer) abreast(es []syntax.Expr, overrun bool) (*iteration, []*iteration) {
	it := &iteration{live: true, count: ir.NewInt(0)}
	sources := make([]*iteration, len(es))
	for i, e := range es {
		s := l.iterate(e)
		if overrun || i < len(es)-1 {
			s = l.settled(s) // Python takes one more element from it than is used
		}
		l.absorb(it, s)
		if sources[i] = s; i == 0 {
			it.count = s.count
		} else {
			it.count = lesser(it.count, s.count)
		}
	}
	return it, sources
}

func elementsAt(sources []*iteration, i *ir.Node) []*ir.Node {
	nodes := make([]*ir.Node, len(sources))
	for k, s := range sources {
		nodes[k] = s.at(i)
	}
	return nodes
}

// iterateColumns lowers zip(*rows).
func (l *lowerer) iterateColumns(rows *ir.Node) *iteration {
	it := &iteration{}
	rows = l.hold(it, l.mapped(rows, func(row *ir.Node) *ir.Node { return l.elements(l.iterateValue(row)) }))
	if rows.Type == ir.Never || rows.Type.Elem() == ir.Never {
		return it.over(l.hold(it, listOfNodes()))
	}
	it.count = l.hold(it, l.prelude("shortest", rows))
	it.at = func(i *ir.Node) *ir.Node {
		column := l.mapped(rows, func(row *ir.Node) *ir.Node { return itemOf(row, i) })
		return copyAs(column, ir.VarTupleOf(column.Type.Elem()))
	}
	it.frozen = freeVariables(ir.NewBlock(it.setup...))
	return it
}

func (l *lowerer) iterateReversed(e syntax.Expr) *iteration {
	source := l.iterate(e)
	isSet := func(t *ir.Type) bool { return familyOf(t) == setFamily }
	if l.isLazy(e) || !l.isFused(e) && slices.ContainsFunc(l.expr(e).Type.Members(), isSet) {
		panic(l.refusal("unsupported-iteration", "make a list first", "reversed() needs a sequence"))
	}
	last := minus(source.count, ir.NewInt(1))
	it := source.derived(func(i *ir.Node) *ir.Node { return source.at(minus(last, i)) })
	if source.step != nil && isLiteral(source.step, 1) {
		return l.stride(it, minus(source.stop, ir.NewInt(1)), minus(source.start, ir.NewInt(1)), ir.NewInt(-1))
	}
	if it.live = source.step != nil; it.live {
		it.counter = it.at
	}
	return it
}

// iterateGenerator iterates a generator expression, a map or a filter.
func (l *lowerer) iterateGenerator(e syntax.Expr, g *generator) *iteration {
	if g.shape != (loopShape{}) {
		return l.precomputed(&iteration{}, l.listOf(e))
	}
	source := g.source()
	it := source.derived(func(i *ir.Node) *ir.Node { return g.step(source.at(i), listing{l: l}) })
	it.lazy = true
	return it
}
