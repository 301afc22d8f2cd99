package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// shown lowers str(n), repr(n) or ascii(n), for the conversion 's', 'r' or 'a'.
func (l *lowerer) shown(n *ir.Node, conversion rune) *ir.Node {
	if conversion == 'a' {
		return l.prelude("escaped", l.shown(n, 'r'))
	}
	return l.split(n, func(n *ir.Node) *ir.Node {
		if conversion == 's' {
			if n.Type == ir.Str {
				return n
			}
			if s := l.dunder(n, "__str__"); s != nil {
				return l.coerce(s, ir.Str, "the result of __str__")
			}
		}
		return l.repr(n, conversion)
	})
}

// repr shows an evaluated value that is no union.
func (l *lowerer) repr(n *ir.Node, conversion rune) *ir.Node {
	item := func(x *ir.Node) *ir.Node { return l.shown(x, 'r') }
	listed := func(open string, seq *ir.Node, each func(*ir.Node) *ir.Node, shut *ir.Node) *ir.Node {
		parts := l.mapped(seq, each).As(ir.ListOf(ir.Str))
		return concatText(ir.Str, strConst(open), l.prelude("joined", strConst(", "), parts), shut)
	}
	has := func(count int64) *ir.Node { return identical(lengthOf(n), ir.NewInt(count)) }
	shuffled := func() *ir.Node { return ir.New(ir.Shuffle, keysOf(n).Type, keysOf(n)) }
	if (n.Type.IsSeq() || n.Type.IsMap()) && n.Type.Decl.Name != "" {
		panic(l.refusal("unsupported-format", "convert it with list() or dict()", "the text of a %s is not modelled", n.Type.Decl.Name))
	}
	switch n.Type.Kind {
	case ir.KNone:
		return strConst("None")
	case ir.KBool:
		return choose(n, strConst("True"), strConst("False"))
	case ir.KInt:
		return l.prelude("int_repr", n)
	case ir.KFloat:
		return l.prelude("formatted_float", n, strConst(""), ir.NewInt(0))
	case ir.KStr, ir.KBytes, ir.KByteArray:
		return l.prelude(n.Type.String()+"_repr", frozenText(n))
	case ir.KList:
		return listed("[", n, item, strConst("]"))
	case ir.KVarTuple:
		return listed("(", n, item, choose(has(1), strConst(",)"), strConst(")")))
	case ir.KDict:
		return listed("{", keysOf(n), func(key *ir.Node) *ir.Node {
			return concatText(ir.Str, item(key), strConst(": "), item(ir.New(ir.Lookup, n.Type.Args[1], n, key)))
		}, strConst("}"))
	case ir.KSet:
		return choose(has(0), strConst("set()"), listed("{", shuffled(), item, strConst("}")))
	case ir.KFrozenSet:
		return choose(has(0), strConst("frozenset()"), listed("frozenset({", shuffled(), item, strConst("})")))
	case ir.KTuple:
		return l.reprFields(n)
	}
	if s := l.dunder(n, "__repr__"); s != nil && (n.Type.Kind == ir.KRecord || conversion == 'r') {
		return l.coerce(s, ir.Str, "the result of __repr__")
	}
	return l.reprInstance(n, conversion)
}

// reprFields shows a tuple or a record as the call that would make it.
func (l *lowerer) reprFields(n *ir.Node) *ir.Node {
	decl := n.Type.Decl
	parts := []*ir.Node{strConst(reprName(n.Type) + "(")}
	for i := range n.Type.Args {
		if i > 0 {
			parts = append(parts, strConst(", "))
		}
		if n.Type.Kind == ir.KRecord {
			parts = append(parts, strConst(decl.Names[i]+"="))
		}
		parts = append(parts, l.shown(fieldOf(n, i), 'r'))
	}
	if n.Type.Kind == ir.KTuple && len(n.Type.Args) == 1 {
		parts = append(parts, strConst(","))
	}
	return concatText(ir.Str, append(parts, strConst(")"))...)
}

// reprInstance shows a record or an enum member whose class has no method for it.
func (l *lowerer) reprInstance(n *ir.Node, conversion rune) *ir.Node {
	if !l.generatedText(n.Type) {
		panic(l.refusal("unsupported-format", "give the class a __repr__, or show its fields", "the text of a %s is not modelled", n.Type))
	}
	if n.Type.Kind == ir.KRecord {
		return l.reprFields(n)
	}
	member := concatText(ir.Str, strConst(reprName(n.Type)+"."), l.attribute(n, "name"))
	if conversion == 's' && l.showsValue(n.Type) {
		return l.shown(l.unmixed(n), 's')
	} else if conversion == 's' {
		return member
	}
	return concatText(ir.Str, strConst("<"), member, strConst(": "), l.shown(l.attribute(n, "value"), 'r'), strConst(">"))
}

// generatedText reports whether str, repr and format of a t are what Python generates.
func (l *lowerer) generatedText(t *ir.Type) bool {
	if t.Kind != ir.KEnum {
		return l.defaultRepr(t)
	}
	return !slices.ContainsFunc([]string{"__repr__", "__str__", "__format__", "name", "value"}, func(m string) bool { return l.hasDunder(t, m) })
}

// showsValue reports whether t is an IntEnum or a StrEnum, whose str and format
// are those of its values. That is not so if int or str is merely mixed in.
func (l *lowerer) showsValue(t *ir.Type) bool {
	return l.mixin(t) != nil && len(l.s.classes[t].def.Bases) == 1 && l.generatedText(t)
}

// reprName returns what a generated __repr__ calls the class: only that of a
// dataclass is qualified.
func reprName(t *ir.Type) string {
	if t.Kind == ir.KRecord && t.Decl.Flavor != ir.NamedTuple {
		return t.Decl.Name
	}
	return t.Decl.Name[strings.LastIndex(t.Decl.Name, ".")+1:]
}
