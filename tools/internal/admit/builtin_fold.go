package admit

// The built-ins that consume a whole iterable: sum, min, max and sorted.

import (
	"cmp"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// maxUnrolled is the most elements of a fold that are written out one by one.
const maxUnrolled = 16

// integers returns a list of int and bool as a list of int.
func (l *lowerer) integers(list *ir.Node) *ir.Node {
	if ints := ir.ListOf(ir.Int); list.Type.Widens(ints) {
		return list.As(ints)
	}
	return l.mapped(list, l.integer)
}

// sumCall lowers sum and math.prod.
func (l *lowerer) sumCall(name string, call *syntax.Call) *ir.Node {
	args := l.arguments(call, "iterable", "/", "start?")
	if name == "math.prod" {
		args = l.arguments(call, "iterable", "/", "*", "start?")
	}
	e := args[0]
	list := l.listOf(e)
	if list.Type == ir.Never {
		return list
	}
	var start *ir.Node
	if args[1] != nil {
		if start = l.expr(args[1]); start.Type.Kind == ir.KList && !isFresh(start) {
			panic(l.refusal("unsupported-alias", "start from a copy, as in `xs[:]`", "with no elements, %s() returns the very list that it starts from", name))
		}
		start = l.besides(e, start)
	}
	switch elem := list.Type.Elem(); {
	case isInteger(elem) && (start == nil || start.Type == ir.Int):
		op, result := syntax.Add, (*ir.Node)(nil)
		if dict, view := l.dictView(e); name == "sum" && view == "values" && elem == ir.Int && total(dict) {
			// The first call is what lemmas about changing a dict match.
			result = ir.NewBlock(l.prelude("value_total", asDict(dict)), l.consume(e, summing{l}))
		} else if name == "sum" {
			result = l.consume(e, summing{l})
		} else {
			op, result = syntax.Mult, l.prelude("product", l.integers(l.bagOf(e)))
		}
		if start == nil {
			return result
		}
		return l.binary(op, result, start)
	case name == "sum" && elem.Kind == ir.KList && start != nil && start.Type.Kind == ir.KList:
		return l.binary(syntax.Add, l.early(start), l.prelude("flattened", list))
	}
	if name == "math.prod" {
		return l.accumulate(l.iterate(e), cmp.Or(start, ir.NewInt(1)), func(acc, x *ir.Node) *ir.Node { return l.binary(syntax.Mult, acc, x) })
	}
	if start == nil || isLiteral(start, 0) {
		if result := l.model(name, list); result != nil {
			return l.interleaved(e, list, result)
		}
	} else if start.Op == ir.Const && start.Type == ir.Float && ir.Identical(start.Value, 0.0) && list.Type.Elem() == ir.Float {
		// CPython starts a sum of floats at 0.0 anyway, so only the type of an empty one differs.
		return l.interleaved(e, list, l.model("float", l.model(name, list)))
	}
	panic(l.refusal("unsupported-operand", "write the loop out", "%s() of %s is not modelled", name, list.Type))
}

// besides returns n, a further argument of a call that consumes e, fit to be
// evaluated after the elements of e. Python evaluates it before those of a lazy e.
func (l *lowerer) besides(e syntax.Expr, n *ir.Node) *ir.Node {
	if !l.readsOnly(n) {
		panic(l.refusal("unsupported-evaluation-order", "assign it to a variable first", "this argument has a side effect"))
	}
	if !l.isLazy(e) {
		return n
	}
	if l.disturbs(l.listOf(e), n) {
		panic(l.refusal("unsupported-evaluation-order", "make a list first", "the iterator changes what a later argument reads"))
	}
	return l.early(n)
}

func (l *lowerer) extremumCall(largest bool, call *syntax.Call) *ir.Node {
	many := len(call.Args) > 1 || hasStarred(call.Args)
	if many && len(call.Keywords) == 0 && !hasStarred(call.Args) {
		return l.with(l.exprs(call.Args...), func(ops []*ir.Node) *ir.Node { return l.extremumOf(largest, ops[0], ops[1:]) })
	}
	var args []syntax.Expr
	if many {
		if _, starred := call.Args[0].(*syntax.Starred); starred || hasStarred(call.Args[1:2]) {
			panic(l.refusal("unsupported-call", "pass one list", "the number of arguments decides what this call means"))
		}
		one := *call
		one.Args = []syntax.Expr{&syntax.List{Span: call.Span, Elts: call.Args}}
		args = append(l.arguments(&one, "iterable", "/", "*", "key?"), nil)
	} else {
		args = l.arguments(call, "iterable", "/", "*", "key?", "default?")
	}
	e, key := args[0], args[1]
	list := l.listOf(e)
	if isNoneLiteral(key) {
		list = l.bagOf(e)
	}
	operands := []*ir.Node{list}
	if args[2] != nil {
		operands = append(operands, l.besides(e, l.expr(args[2])))
	}
	return l.with(operands, func(ops []*ir.Node) *ir.Node {
		absent := raise("ValueError")
		if len(ops) > 1 {
			absent = ops[1]
		}
		whole, at := "least", "least_at"
		if largest {
			whole, at = "largest", "largest_at"
		}
		xs := ops[0]
		switch {
		case xs.Type.Elem() == ir.Never:
			l.checkCallback(key)
			return absent
		case !isNoneLiteral(key) || !l.sortable(withoutNone(xs.Type.Elem())):
			best := l.byFamily(l.interleaved(e, list, l.sortKeys(xs, key)), func(keys *ir.Node) *ir.Node { return l.prelude(at, keys) })
			return choose(isEmpty(xs), absent, itemOf(xs, best))
		case len(ops) == 1:
			return l.prelude(whole, l.sortKeys(xs, nil))
		}
		return choose(isEmpty(xs), absent, l.prelude(whole, l.sortKeys(xs, nil)))
	})
}

// extremumOf keeps the first of equals, as CPython does.
func (l *lowerer) extremumOf(largest bool, best *ir.Node, rest []*ir.Node) *ir.Node {
	if len(rest) == 0 {
		return best
	}
	op := syntax.Lt
	if largest {
		op = syntax.Gt
	}
	return l.with1(choose(l.compare(op, rest[0], best), rest[0], best), func(best *ir.Node) *ir.Node {
		return l.extremumOf(largest, best, rest[1:])
	})
}

// sortKeys returns what is compared for each element of list. None is ordered
// against nothing, so it is outside the model: that admits key=d.get.
func (l *lowerer) sortKeys(list *ir.Node, key syntax.Expr) *ir.Node {
	keys := list
	if !isNoneLiteral(key) {
		keys = l.mapped(list, func(x *ir.Node) *ir.Node { return l.callback(key, x) })
		if !l.readsOnly(keys) {
			panic(l.refusal("unsupported-key", "", "the key function has a side effect"))
		}
	}
	if keys.Type == ir.Never || keys.Type.Elem().Kind != ir.KUnion || !has(keys.Type.Elem(), ir.None) {
		return keys
	}
	return l.mapped(keys, func(k *ir.Node) *ir.Node { return l.coerce(k, withoutNone(k.Type), "what is compared") })
}

func withoutNone(t *ir.Type) *ir.Type {
	if t == ir.None {
		return t
	}
	return without(t, ir.None)
}

// byFamily gives use the keys at a type that is sortable. Keys of a type such as
// int | str are in the model if they are all numbers, or all strings.
func (l *lowerer) byFamily(keys *ir.Node, use func(keys *ir.Node) *ir.Node) *ir.Node {
	if keys.Type == ir.Never {
		return keys
	}
	t := keys.Type.Elem()
	if l.sortable(t) {
		return use(keys)
	}
	var families []*ir.Type
	for _, m := range t.Members() {
		if kin := filter(t, func(k *ir.Type) bool { return related(k, m) }); l.sortable(kin) {
			add(&families, kin)
		}
	}
	if len(families) == 0 {
		panic(l.refusal("unsupported-ordering", "use a key that gives numbers, strings or tuples of them", "< is not known to be a total order on %s", t))
	}
	return l.with1(keys, func(keys *ir.Node) *ir.Node {
		result := ir.NewStuck("mixed-ordering", "what is compared may be of types that have no order between them")
		for _, kin := range families {
			alike := forIndices(ir.Forall, lengthOf(keys), func(i *ir.Node) *ir.Node { return is(itemOf(keys, i), kin) })
			result = choose(alike, use(l.mapped(keys, func(k *ir.Node) *ir.Node { return k.As(kin) })), result)
		}
		return result
	})
}

func (l *lowerer) sortedCall(e, key, reverse syntax.Expr) *ir.Node {
	list := l.listOf(e)
	if isNoneLiteral(key) {
		list = l.bagOf(e)
	}
	backwards := ir.NewBool(false)
	if reverse != nil {
		backwards = l.besides(e, l.sortDirection(reverse))
	}
	return l.with2(list, backwards, func(list, backwards *ir.Node) *ir.Node { return l.sorted(list, key, backwards) })
}

func (l *lowerer) sortDirection(reverse syntax.Expr) *ir.Node {
	n := l.expr(reverse)
	if n.Type == ir.Bool {
		return n
	}
	if v, ok := l.knownSmall(n); ok {
		return ir.NewBool(v != 0)
	}
	return l.coerce(n, ir.Bool, "reverse")
}

// sorted returns a new sorted list. To stay stable, a backwards sort reverses
// its input as well as its output.
func (l *lowerer) sorted(list *ir.Node, key syntax.Expr, backwards *ir.Node) *ir.Node {
	mirrorIf := func(n *ir.Node) *ir.Node {
		return l.with1(n, func(n *ir.Node) *ir.Node {
			if backwards.Op == ir.Const && !backwards.Value.(bool) {
				return n
			}
			return choose(backwards, l.prelude("mirrored", n), n)
		})
	}
	switch {
	case list.Type.Elem() == ir.Never:
		l.checkCallback(key)
		return ir.New(ir.MakeSeq, list.Type)
	case !isNoneLiteral(key) || !l.sortable(withoutNone(list.Type.Elem())):
		return mirrorIf(l.byFamily(l.sortKeys(list, key), func(keys *ir.Node) *ir.Node {
			return l.prelude("permuted", mirrorIf(list), mirrorIf(keys))
		}))
	case l.plain(list.Type.Elem()):
		return mirrorIf(l.prelude("ordered", l.sortKeys(list, nil)))
	}
	return mirrorIf(l.prelude("ordered", mirrorIf(l.sortKeys(list, nil))))
}
