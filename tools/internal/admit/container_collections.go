package admit

// Counter, defaultdict, OrderedDict and deque. Each is a dict or a list whose
// type has a name, so that the back ends need not know them. The name of a
// defaultdict also spells its factory.

import (
	"math/big"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func collection(name string, like *ir.Type) *ir.Type {
	return ir.MakeType(like.Kind, like.Args, ir.Decl{Module: "collections", Name: name})
}

func isCounter(t *ir.Type) bool { return t.Kind == ir.KDict && t.Decl.Name == "Counter" }

func (l *lowerer) collectionCall(name string, call *syntax.Call) *ir.Node {
	var contents *ir.Node
	switch name {
	case "deque":
		contents = l.constructor("list", l.arguments(call, "iterable?")[0])
	case "OrderedDict":
		contents = l.dictCall(call)
	case "OrderedDict.fromkeys":
		name, contents = "OrderedDict", l.fromKeysCall(call)
	case "Counter":
		contents = emptyMap(ir.DictOf(ir.Never, ir.Int))
		if e := l.arguments(call, "iterable?", "/")[0]; e != nil {
			contents = l.counts(e)
		}
	case "defaultdict":
		name, contents = "defaultdict("+l.factoryName(l.soleArgument(call))+")", emptyMap(ir.DictOf(ir.Never, ir.Never))
	default:
		return nil
	}
	if contents.Type == ir.Never {
		return contents
	}
	return copyAs(contents, collection(name, contents.Type))
}

// counts returns what a Counter takes from e: the counts of a dict, or a tally of elements.
func (l *lowerer) counts(e syntax.Expr) *ir.Node {
	var counts *ir.Node
	if !l.isFused(e) {
		switch n := l.expr(e); {
		case n.Type.Kind == ir.KDict:
			counts = asDict(n)
		case ir.None.Widens(n.Type) || n.Type.Kind == ir.KUnion && n.Type.Contains((*ir.Type).IsMap):
			panic(l.refusal("unsupported-operand", "narrow it first", "counting a %s is not modelled", n.Type))
		}
	}
	if counts == nil {
		list := l.listOf(e)
		if list.Type == ir.Never || list.Type.Elem() == ir.Never {
			return then([]*ir.Node{list}, emptyMap(ir.DictOf(ir.Never, ir.Int)))
		}
		l.requireHashable(list.Type.Elem())
		counts = l.prelude("tally", list)
	}
	if t := ir.DictOf(counts.Type.Elem(), ir.Int); l.plain(t.Elem()) && counts.Type.Widens(t) {
		return counts.As(t)
	}
	panic(l.refusal("unsupported-operand", "", "a Counter of %s is not modelled", counts.Type))
}

// factoryName spells the factory of a defaultdict so that [factoryValue] can read it.
func (l *lowerer) factoryName(factory syntax.Expr) string {
	name := l.external(factory)
	if fn, ok := factory.(*syntax.Lambda); ok && len(fn.Args.All()) == 0 {
		if inner := l.callOf(fn.Body, "collections.defaultdict"); inner != nil {
			name = "defaultdict(" + l.factoryName(l.soleArgument(inner)) + ")"
		} else if v := l.knownInt(l.apply(fn)); v != nil {
			name = v.String()
		}
	}
	if factoryValue(name) == nil {
		panic(l.refusal("unsupported-callable", "use dict.setdefault", "a defaultdict is modelled for a built-in type or a constant int"))
	}
	return name
}

// factoryValue returns what the factory of that name makes, or nil.
func factoryValue(name string) *ir.Node {
	empty := ir.DictOf(ir.Never, ir.Never)
	if n, ok := new(big.Int).SetString(name, 10); ok {
		return bigConst(n)
	}
	if strings.HasPrefix(name, "defaultdict(") {
		return emptyMap(collection(name, empty))
	}
	t := map[string]*ir.Type{
		"int": ir.Int, "bool": ir.Bool, "float": ir.Float, "str": ir.Str, "list": ir.ListOf(ir.Never), "set": ir.SetOf(ir.Never), "dict": empty,
		"collections.deque": collection("deque", ir.ListOf(ir.Never)), "collections.Counter": collection("Counter", ir.DictOf(ir.Never, ir.Int)),
	}[name]
	if t == nil {
		return nil
	}
	return anyValue(t)
}

func (l *lowerer) dictSubscript(dict, key *ir.Node) *ir.Node {
	if factory, ok := strings.CutPrefix(dict.Type.Decl.Name, "defaultdict("); ok {
		return l.setDefault(dict, key, factoryValue(strings.TrimSuffix(factory, ")")))
	}
	if isCounter(dict.Type) {
		return l.with1(key, func(key *ir.Node) *ir.Node { return l.lookupOr(dict, key, ir.NewInt(0)) })
	}
	if l.readsOnly(key) {
		return l.lookup(dict, key)
	}
	return l.with1(key, func(key *ir.Node) *ir.Node { return l.lookup(dict, key) })
}

// equalCollections compares two dicts of one class that has its own ==, or returns nil.
func (l *lowerer) equalCollections(a, b *ir.Node) *ir.Node {
	switch a.Type.Decl.Name {
	case "Counter":
		return l.combineCounts("counts_agree", a, b)
	case "OrderedDict":
		return and(l.same(asDict(a), asDict(b)), l.same(keysOf(a), keysOf(b)))
	}
	return nil
}

// combineCounts calls a prelude function of two dicts of counts.
func (l *lowerer) combineCounts(name string, a, b *ir.Node, more ...*ir.Node) *ir.Node {
	t := ir.DictOf(join(a.Type.Elem(), b.Type.Elem()), ir.Int)
	if a, b = asDict(a), asDict(b); !l.plain(t.Elem()) || !a.Type.Widens(t) || !b.Type.Widens(t) {
		panic(l.refusal("unsupported-operand", "", "combining counts of %s and %s is not modelled", a.Type, b.Type))
	}
	return l.prelude(name, append([]*ir.Node{a.As(t), b.As(t)}, more...)...)
}

// counterBinary returns a op b for two Counters, or nil.
func (l *lowerer) counterBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	name := map[syntax.Operator]string{
		syntax.Add: "counts_added", syntax.Sub: "counts_subtracted", syntax.BitAnd: "counts_in_both", syntax.BitOr: "counts_in_either",
	}[op]
	if name == "" || !isCounter(a.Type) || !isCounter(b.Type) {
		return nil
	}
	result := l.combineCounts(name, a, b)
	return copyAs(result, collection("Counter", result.Type))
}

// collectionMethod lowers the methods that a dict or list lacks or that mean something else, or returns nil.
func (l *lowerer) collectionMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	switch recv.Type.Decl.Name + "." + name {
	case "Counter.most_common":
		n := l.arguments(call, "n?")[0]
		counts := l.prelude("most_common", l.counts(l.quote(recv)))
		if isNoneLiteral(n) {
			return counts
		}
		return l.with1(l.coerce(l.expr(n), ir.Int, "n"), func(n *ir.Node) *ir.Node { return sliceOf(counts, ir.NewNone(), greater(n, ir.NewInt(0))) })
	case "Counter.total":
		l.arguments(call)
		return l.prelude("value_total", l.counts(l.quote(recv)))
	case "Counter.update", "Counter.subtract":
		e, sign := l.soleArgument(call), ir.NewInt(map[string]int64{"update": 1, "subtract": -1}[name])
		return l.with1(l.feeding(recv, e, l.counts(e)), func(more *ir.Node) *ir.Node {
			return l.replace(recv, l.combineCounts("counts_shifted", recv, more, sign))
		})
	case "OrderedDict.popitem":
		at := minus(lengthOf(recv), ir.NewInt(1))
		if last := l.arguments(call, "last?")[0]; last != nil {
			at = choose(l.truth(l.expr(last)), at, ir.NewInt(0))
		}
		return l.with1(at, func(at *ir.Node) *ir.Node { return l.popItem(recv, at) })
	case "OrderedDict.move_to_end":
		return l.with1(l.expr(l.soleArgument(call)), func(x *ir.Node) *ir.Node {
			return l.findKey(recv, x, func(key *ir.Node) *ir.Node {
				value := ir.New(ir.Lookup, recv.Type.Args[1], recv, key)
				return l.update(recv, ir.New(ir.Put, recv.Type, ir.New(ir.Remove, recv.Type, recv, key), key, value))
			}, raise("KeyError"))
		})
	case "deque.pop", "deque.popleft":
		l.arguments(call)
		return l.pop(recv, ir.NewInt(map[string]int64{"pop": -1, "popleft": 0}[name]))
	case "deque.appendleft":
		return l.listMethod(recv, "insert", &syntax.Call{Span: call.Span, Func: call.Func, Args: []syntax.Expr{l.quote(ir.NewInt(0)), l.soleArgument(call)}})
	case "deque.rotate":
		n := ir.NewInt(1)
		if e := l.arguments(call, "n?", "/")[0]; e != nil {
			n = l.integer(l.expr(e))
		}
		return l.with1(n, func(n *ir.Node) *ir.Node { return l.replace(recv, l.prelude("rotated", asList(recv), n)) })
	}
	return nil
}
