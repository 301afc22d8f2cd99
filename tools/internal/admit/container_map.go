package admit

// Dicts, and what sets share with them. The IR finds a key by Eq. Where that is
// not Python's ==, as with floats, the keys are searched for an equal one first.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func keysOf(m *ir.Node) *ir.Node { return ir.New(ir.Keys, ir.ListOf(m.Type.Elem()), m) }

func emptyMap(t *ir.Type) *ir.Node { return ir.New(ir.Copy, t, ir.NewConst(t, ir.Map{})) }

// asDict returns a map as a dict, which is only read.
func asDict(m *ir.Node) *ir.Node { return copyAs(m, ir.DictOf(m.Type.Args[0], m.Type.Args[1])) }

// hashable reports whether the values of t are hashed by their contents.
func (l *lowerer) hashable(t *ir.Type) bool {
	return !t.Contains(func(t *ir.Type) bool { return t.Mutable() || !l.plainRecord(t) })
}

func (l *lowerer) requireHashable(t *ir.Type) {
	if !l.hashable(t) {
		panic(l.refusal("unsupported-key", "use a tuple or a frozen dataclass", "a %s cannot be a key or an element of a set", t))
	}
}

// findKey evaluates x. If the map m can have a key equal to it, the result is
// found(key), where key is to be looked up by Eq. Otherwise it is absent.
func (l *lowerer) findKey(m, x *ir.Node, found func(key *ir.Node) *ir.Node, absent *ir.Node) *ir.Node {
	t := m.Type.Elem()
	if x.Type.Kind == ir.KUnion && !l.hashable(x.Type) {
		return l.split(x, func(x *ir.Node) *ir.Node { return l.findKey(m, x, found, absent) })
	}
	l.requireHashable(x.Type)
	switch {
	case t == ir.Never || x.Type == ir.Never:
		return then([]*ir.Node{x}, absent)
	case l.commonPlain(t, x.Type) == t:
		return found(x.As(t))
	case t == ir.Int && isInteger(x.Type):
		return found(l.integer(x))
	}
	return l.with1(x, func(x *ir.Node) *ir.Node {
		flags, wanted := l.searchable(keysOf(m), x)
		return l.with1(l.prelude("position", flags, wanted), func(i *ir.Node) *ir.Node {
			return choose(below(i, lengthOf(m)), found(itemOf(keysOf(m), i)), absent)
		})
	})
}

func (l *lowerer) has(m, x *ir.Node) *ir.Node {
	return l.findKey(m, x, func(key *ir.Node) *ir.Node { return ir.New(ir.Has, ir.Bool, m, key) }, ir.NewBool(false))
}

func (l *lowerer) lookup(m, x *ir.Node) *ir.Node {
	return l.findKey(m, x, func(key *ir.Node) *ir.Node { return ir.New(ir.Lookup, m.Type.Args[1], m, key) }, raise("KeyError"))
}

// lookupOr returns m.get(x, absent) for evaluated operands.
func (l *lowerer) lookupOr(m, x, absent *ir.Node) *ir.Node {
	return choose(l.has(m, x), l.lookup(m, x), absent)
}

// put lowers m[x] = value for evaluated operands.
func (l *lowerer) put(m, x, value *ir.Node) *ir.Node {
	l.requireHashable(x.Type)
	m, x = l.admitInto(m, 0, x)
	if m.Type.Kind == ir.KDict {
		m, value = l.admitInto(m, 1, value)
	}
	return l.with1(x, func(x *ir.Node) *ir.Node {
		key := l.findKey(m, x, func(key *ir.Node) *ir.Node { return key }, x)
		return l.update(m, ir.New(ir.Put, m.Type, m, key.As(m.Type.Elem()), value))
	})
}

// removeKey removes the evaluated x from m. If it must be there and is not, that raises KeyError.
func (l *lowerer) removeKey(m, x *ir.Node, must bool) *ir.Node {
	absent := ir.NewNone()
	if must {
		absent = raise("KeyError")
	}
	return l.findKey(m, x, func(key *ir.Node) *ir.Node {
		remove := l.update(m, ir.New(ir.Remove, m.Type, m, key))
		if must {
			return choose(ir.New(ir.Has, ir.Bool, m, key), remove, absent)
		}
		return remove
	}, absent)
}

// keysWithin returns whether every key of a is one of b.
func (l *lowerer) keysWithin(a, b *ir.Node) *ir.Node {
	if s, t := a.Type.Elem(), b.Type.Elem(); s == t && l.plain(t) && t != ir.Never {
		return l.prelude("within", asDict(a), asDict(b))
	}
	return forIndices(ir.Forall, lengthOf(a), func(i *ir.Node) *ir.Node { return l.has(b, itemOf(keysOf(a), i)) })
}

// dictOf returns the dict of a list of pairs.
func (l *lowerer) dictOf(pairs *ir.Node) *ir.Node {
	if pairs.Type == ir.Never || pairs.Type.Elem() == ir.Never {
		return then([]*ir.Node{pairs}, emptyMap(ir.DictOf(ir.Never, ir.Never)))
	}
	pair := pairs.Type.Elem()
	if pair.Kind != ir.KTuple || len(pair.Args) != 2 {
		return l.dictOf(l.mapped(pairs, l.asPair))
	}
	l.requireHashable(pair.Args[0])
	if !l.plain(pair.Args[0]) {
		return l.prelude("dict_by_equality", pairs)
	}
	if pairs.Op != ir.MakeSeq || slices.ContainsFunc(pairs.Args, func(p *ir.Node) bool { return p.Op != ir.MakeProduct }) {
		return l.prelude("dict_of", pairs)
	}
	dict := emptyMap(ir.DictOf(pair.Args[0], pair.Args[1]))
	for _, p := range pairs.Args {
		dict = ir.New(ir.Put, dict.Type, dict, p.Args[0], p.Args[1])
	}
	return dict
}

// asPair returns an item of dict(items) as a key and a value.
func (l *lowerer) asPair(item *ir.Node) *ir.Node {
	return l.split(item, func(item *ir.Node) *ir.Node {
		if isTuple(item.Type) && len(item.Type.Args) == 2 {
			return tupleOf(fieldOf(item, 0), fieldOf(item, 1))
		}
		return l.with1(l.elements(l.iterateValue(item)), func(parts *ir.Node) *ir.Node {
			pair := tupleOf(itemOf(parts, ir.NewInt(0)), itemOf(parts, ir.NewInt(1)))
			return choose(identical(lengthOf(parts), ir.NewInt(2)), pair, raise("ValueError"))
		})
	})
}

// merged returns a | b as a new dict, for evaluated maps.
func (l *lowerer) merged(a, b *ir.Node) *ir.Node {
	t := ir.DictOf(join(a.Type.Args[0], b.Type.Args[0]), join(a.Type.Args[1], b.Type.Args[1]))
	switch {
	case a.Type.Elem() == ir.Never:
		return fresh(asDict(b).As(t), t)
	case l.plain(t.Elem()):
		return l.prelude("merged", asDict(a).As(t), asDict(b).As(t))
	}
	return l.prelude("merged_by_equality", asDict(a).As(t), asDict(b).As(t))
}

func (l *lowerer) dictDisplay(e *syntax.Dict) *ir.Node {
	var dict *ir.Node
	add := func(part *ir.Node) {
		if dict == nil {
			dict = part
		} else {
			dict = l.with2(dict, part, l.merged)
		}
	}
	var pairs []*ir.Node
	flush := func() {
		var keys, values []*ir.Type
		for i := 0; i < len(pairs); i += 2 {
			keys, values = append(keys, pairs[i].Type), append(values, pairs[i+1].Type)
		}
		var items []*ir.Node
		for p := range slices.Chunk(pairs, 2) {
			items = append(items, tupleOf(p[0].As(join(keys...)), p[1].As(join(values...))))
		}
		if len(items) > 0 || dict == nil {
			add(l.dictOf(listOfNodes(items...)))
		}
		pairs = nil
	}
	for i, key := range e.Keys {
		if key != nil {
			pairs = append(pairs, l.expr(key), l.expr(e.Values[i]))
			continue
		}
		flush()
		add(l.split(l.expr(e.Values[i]), func(part *ir.Node) *ir.Node {
			if part.Type.Kind != ir.KDict {
				return l.typeError(part, "**")
			}
			return part
		}))
	}
	flush()
	return dict
}

// dictFrom returns the dict that e is, or that of the pairs that it yields. It is only read.
func (l *lowerer) dictFrom(e syntax.Expr) *ir.Node {
	if !l.isFused(e) {
		return l.split(l.expr(e), func(n *ir.Node) *ir.Node {
			if n.Type.Kind == ir.KDict {
				return asDict(n)
			}
			return l.dictOf(l.elements(l.iterateValue(n)))
		})
	}
	pairs := l.listOf(e)
	dict := l.dictOf(pairs)
	if pairs.Type != ir.Never && pairs.Type.Elem().Kind == ir.KTuple && len(pairs.Type.Elem().Args) == 2 {
		return dict
	}
	return l.interleaved(e, pairs, dict)
}

// keywordDict returns the keywords of call as a display.
func (l *lowerer) keywordDict(call *syntax.Call) *syntax.Dict {
	display := &syntax.Dict{Span: call.Span}
	for _, k := range call.Keywords {
		if k.Arg == "" {
			panic(l.refusal("unsupported-call", "use a display: {**a, **b}", "** in this call is not modelled"))
		}
		display.Keys, display.Values = append(display.Keys, l.quote(strConst(k.Arg))), append(display.Values, k.Value)
	}
	return display
}

func (l *lowerer) dictCall(call *syntax.Call) *ir.Node {
	e := l.arguments(&syntax.Call{Span: call.Span, Func: call.Func, Args: call.Args}, "iterable?", "/")[0]
	if e == nil {
		return l.dictDisplay(l.keywordDict(call))
	}
	dict := l.dictFrom(e)
	if len(call.Keywords) == 0 {
		return fresh(dict, dict.Type)
	}
	more := l.dictDisplay(l.keywordDict(call))
	if !quiet(more) { // Python evaluates the keywords before it reads the pairs
		dict = l.early(dict)
	}
	return l.with2(dict, l.early(more), l.merged)
}

func (l *lowerer) fromKeysCall(call *syntax.Call) *ir.Node {
	args := l.arguments(call, "iterable", "value?", "/")
	if args[1] == nil {
		return l.setOfList(l.listOf(args[0]))
	}
	return l.with2(l.listOf(args[0]), l.besides(args[0], l.expr(args[1])), func(keys, value *ir.Node) *ir.Node {
		return l.dictOf(l.mapped(keys, func(key *ir.Node) *ir.Node { return tupleOf(key, value) }))
	})
}

func (l *lowerer) dictUpdate(dict *ir.Node, e syntax.Expr) *ir.Node {
	more := l.feeding(dict, e, l.dictFrom(e))
	if !l.isFused(e) {
		// A bad pair raises after those before it were stored.
		if n := l.expr(e); n.Type.Kind != ir.KDict && !quiet(l.dictFrom(l.quote(temp(n.Type).Load()))) {
			more = l.early(more)
		}
	}
	return l.with1(more, func(more *ir.Node) *ir.Node { return l.replace(dict, l.merged(dict, more)) })
}

// setDefault returns the place m[x], having stored absent there if it was not.
func (l *lowerer) setDefault(m, x, absent *ir.Node) *ir.Node {
	m, x = l.admitInto(m, 0, x)
	m, absent = l.admitInto(m, 1, absent)
	return l.with1(x, func(x *ir.Node) *ir.Node {
		return then([]*ir.Node{choose(l.has(m, x), ir.NewNone(), l.put(m, x, absent))}, l.lookup(m, x))
	})
}

func (l *lowerer) dictMethod(dict *ir.Node, name string, call *syntax.Call) *ir.Node {
	switch name {
	case "keys", "values", "items":
		if set := l.viewAsSet(call); set != nil {
			return set
		}
		panic(l.storedIterator("the view " + name + "()"))
	case "update":
		if len(call.Args) == 0 {
			return l.dictUpdate(dict, l.keywordDict(call))
		}
		return l.dictUpdate(dict, l.soleArgument(call))
	case "popitem":
		l.arguments(call)
		return l.popItem(dict, minus(lengthOf(dict), ir.NewInt(1)))
	case "get", "setdefault", "pop":
	default:
		return nil
	}
	args := l.arguments(call, "key", "default?", "/")
	key, absent := l.expr(args[0]), ir.NewNone()
	if args[1] != nil {
		absent = l.expr(args[1])
	}
	return l.with2(key, absent, func(key, absent *ir.Node) *ir.Node {
		switch {
		case name == "get":
			return l.lookupOr(dict, key, absent)
		case name == "setdefault":
			return l.setDefault(dict, key, absent)
		case args[1] == nil:
			return l.taking(l.lookup(dict, key), l.removeKey(dict, key, false))
		}
		return l.taking(l.lookupOr(dict, key, absent), l.removeKey(dict, key, false))
	})
}

// taking evaluates value, then runs remove, which takes it out of its container.
func (l *lowerer) taking(value, remove *ir.Node) *ir.Node {
	if value.Type == ir.Never {
		return value
	}
	taken := temp(value.Type)
	return then([]*ir.Node{taken.Assign(value), remove}, taken.Load())
}

// popItem removes and returns the item at index i of a dict, unless that is empty.
func (l *lowerer) popItem(dict, i *ir.Node) *ir.Node {
	key := itemOf(keysOf(dict), i)
	item := tupleOf(key, ir.New(ir.Lookup, dict.Type.Args[1], dict, key))
	return choose(isEmpty(dict), raise("KeyError"), l.taking(item, l.update(dict, ir.New(ir.Remove, dict.Type, dict, key))))
}
