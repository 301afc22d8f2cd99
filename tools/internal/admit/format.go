package admit

// F-strings and format specifications. A specification is parsed here, so it
// must be constant but for its width and precision.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/native"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) badFormat(format string, args ...any) *diag.Diagnostic {
	return l.refusal("unsupported-format", "", format, args...)
}

func runesConst(t *ir.Type, text []rune) *ir.Node { return ir.NewConst(t, ir.StrValue(text)) }

// concatText joins texts of type t from the left, as a chain of + does.
func concatText(t *ir.Type, parts ...*ir.Node) *ir.Node {
	out := runesConst(t, nil)
	empty := func(n *ir.Node) bool { return n.Op == ir.Const && len(n.Value.(ir.Seq)) == 0 }
	for _, p := range parts {
		switch {
		case empty(out):
			out = p
		case out.Type == ir.Never || empty(p):
		case out.Op == ir.Const && p.Op == ir.Const:
			out = ir.NewConst(t, slices.Concat(out.Value.(ir.Seq), p.Value.(ir.Seq)))
		default:
			out = ir.New(ir.Concat, t, out, p)
		}
	}
	return out
}

func (l *lowerer) joinedStr(values ...syntax.Expr) *syntax.JoinedStr {
	return &syntax.JoinedStr{Span: l.span, Values: values}
}

// fstring lowers an f-string.
func (l *lowerer) fstring(e *syntax.JoinedStr) *ir.Node {
	parts := make([]*ir.Node, len(e.Values))
	for i, v := range e.Values {
		if f, ok := v.(*syntax.FormattedValue); ok {
			parts[i] = l.field(f)
		} else {
			parts[i] = l.expr(v)
		}
	}
	return concatText(ir.Str, parts...)
}

// formatSpec is a parsed specification, and the nodes for what may be computed.
type formatSpec struct {
	native.Spec
	empty                  bool
	text, width, precision *ir.Node
}

// field lowers one replacement field.
func (l *lowerer) field(f *syntax.FormattedValue) *ir.Node {
	operands := []*ir.Node{l.expr(f.Value)}
	conversion := f.Conversion
	if conversion > 0 && l.s.python.Minor >= 13 { // before then, the specification was evaluated first
		operands[0], conversion = l.shown(operands[0], conversion), -1
	}
	if f.FormatSpec != nil {
		for _, part := range f.FormatSpec.Values {
			operands = append(operands, l.specPart(part))
		}
	}
	return l.with(operands, func(ops []*ir.Node) *ir.Node {
		value, spec := ops[0], l.formatSpec(ops[1:])
		if conversion > 0 {
			value = l.shown(value, conversion)
		}
		return l.split(value, func(value *ir.Node) *ir.Node { return l.formatted(value, spec) })
	})
}

// specPart lowers a part of a specification, to constant text or to an int.
func (l *lowerer) specPart(e syntax.Expr) *ir.Node {
	f, nested := e.(*syntax.FormattedValue)
	if !nested {
		return l.expr(e)
	}
	if f.Conversion > 0 || f.FormatSpec != nil {
		panic(l.badFormat("a field inside a format specification must be plain"))
	}
	n := l.expr(f.Value)
	if n.Type == ir.Str {
		return runesConst(ir.Str, l.constantText(n, ir.Str, "unsupported-format", "a format specification"))
	}
	if !l.readsOnly(n) {
		panic(l.badFormat("a computed width or precision must change nothing"))
	}
	return l.prelude("computed_width", l.coerce(n, ir.Int, "a width or precision"))
}

// formatSpec parses the parts with an unlikely number in place of each computed
// one, and then sees whether that came out as the width or as the precision.
func (l *lowerer) formatSpec(parts []*ir.Node) formatSpec {
	const firstStandIn = native.MaxWidth - 10
	var text []rune
	var texts, computed []*ir.Node
	for _, p := range parts {
		if p.Type == ir.Str {
			text, texts = append(text, p.Value.(ir.Seq).Runes()...), append(texts, p)
		} else {
			text, texts = append(text, []rune(strconv.Itoa(firstStandIn+len(computed)))...), append(texts, l.prelude("int_repr", p))
			computed = append(computed, p)
		}
	}
	parsed, err := native.ParseSpec(text)
	if err != nil {
		panic(l.badFormat("in this format specification, %v", err))
	}
	placed := 0
	number := func(n int) *ir.Node {
		if placed < len(computed) && n == firstStandIn+placed {
			placed++
			return computed[placed-1]
		}
		return ir.NewInt(int64(n))
	}
	spec := formatSpec{parsed, len(text) == 0, concatText(ir.Str, texts...), number(parsed.Width), number(parsed.Precision)}
	if placed < len(computed) || placed > 0 && parsed.Width == parsed.Precision {
		panic(l.badFormat("only the width and precision of a format specification may be computed"))
	}
	return spec
}

// formatted lowers format(value, spec) for an evaluated value that is no union.
func (l *lowerer) formatted(value *ir.Node, spec formatSpec) *ir.Node {
	if n := l.dunder(value, "__format__", spec.text); n != nil {
		return l.coerce(n, ir.Str, "the result of __format__")
	}
	if l.showsValue(value.Type) {
		return l.with1(l.unmixed(value), func(v *ir.Node) *ir.Node { return l.formatted(v, spec) })
	}
	if value.Type.Kind == ir.KEnum && (l.mixin(value.Type) == nil || l.generatedText(value.Type)) {
		return l.with1(l.shown(value, 's'), func(v *ir.Node) *ir.Node { return l.formatted(v, spec) })
	}
	if l.mixin(value.Type) != nil {
		panic(l.badFormat("formatting a %s, which has its own text, is not modelled", value.Type))
	}
	among := func(types string) bool { return strings.ContainsRune(types, spec.Type) }
	whole := value.Type == ir.Int || value.Type == ir.Bool
	switch {
	case spec.empty:
		return l.shown(value, 's')
	case value.Type == ir.Str && among("\x00s") && spec.Sign == 0 && spec.Grouping == 0 && spec.Align != '=' && !spec.Alternate && !spec.NoNegZero:
		if spec.Precision >= 0 {
			value = sliceOf(value, ir.NewNone(), spec.precision)
		}
		return l.aligned(strConst(""), value, spec, false)
	case whole && among("\x00dboxX") && spec.Precision < 0 && !spec.NoNegZero && (spec.Grouping != ',' || among("\x00d")):
		return l.formattedInt(l.integer(value), spec)
	case whole && among("eEfFgG%") || value.Type == ir.Float && among("\x00eEfFgG%"):
		return l.prelude("formatted_float", l.asFloat(value), spec.text, spec.width)
	}
	panic(l.badFormat("this format specification does not suit a %s, or is not modelled", value.Type))
}

// formattedInt takes a precision, which only % can give, as the fewest digits.
func (l *lowerer) formattedInt(n *ir.Node, spec formatSpec) *ir.Node {
	base, prefix := spec.Radix()
	if spec.Grouping != 0 {
		return l.prelude("grouped_int", n, ir.NewInt(int64(base)), spec.text, spec.width)
	}
	head := choose(below(n, ir.NewInt(0)), strConst("-"+prefix), strConst(spec.Plus()+prefix))
	digits := l.prelude("digits_of", n, ir.NewInt(int64(base)), ir.NewBool(spec.Type == 'X'))
	if spec.Precision >= 0 {
		digits = l.prelude("aligned", strConst(""), digits, ir.NewInt('0'), ir.NewInt('>'), spec.precision)
	}
	return l.aligned(head, digits, spec, true)
}

func (l *lowerer) aligned(head, body *ir.Node, spec formatSpec, number bool) *ir.Node {
	if spec.Width < 0 {
		return concatText(ir.Str, head, body)
	}
	fill, align := spec.Padding(number)
	return l.prelude("aligned", head, body, ir.NewInt(int64(fill)), ir.NewInt(int64(align)), spec.width)
}
