package witness

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// minRun is the length from which equal elements are written as a product.
const minRun = 16

// Call writes a call of f in Python, such as `move((a := [1]), a)`. An instance
// is written as its class applied to its fields by name. Package replay respells
// those that the module could not make in that way.
func Call(f *ir.Func, in eval.Input) string {
	var args []string
	names := map[int]string{}
	for i, p := range f.Params {
		text := Format(p.Var.Type, in.Args[i])
		if g := in.Group(i); g != i {
			text = names[g]
		}
		for k := i + 1; k < len(f.Params) && names[i] == ""; k++ {
			if in.Group(k) == i {
				names[i] = string(rune('a' + len(names)%26))
				text = "(" + names[i] + " := " + text + ")"
			}
		}
		switch p.Kind {
		case ir.Variadic:
			args = append(args, formatEach(p.Var.Type, in.Args[i].(ir.Seq))...)
		case ir.KeywordOnly:
			args = append(args, p.Var.Name+"="+text)
		case ir.Positional, ir.PositionalOnly:
			args = append(args, text)
		}
	}
	return f.Name + "(" + strings.Join(args, ", ") + ")"
}

// Arguments writes the value of each argument that [Call] passes.
func Arguments(f *ir.Func, args []ir.Value) (texts []string) {
	for i, p := range f.Params {
		if p.Kind == ir.Variadic {
			texts = append(texts, formatEach(p.Var.Type, args[i].(ir.Seq))...)
		} else if p.Kind != ir.Captured {
			texts = append(texts, Format(p.Var.Type, args[i]))
		}
	}
	return texts
}

// Format writes v, a value of t, as a Python expression in ASCII.
func Format(t *ir.Type, v ir.Value) string {
	t, v = eval.Member(t, v)
	if t.Decl.Module == "collections" && !t.IsProduct() {
		class, _, hasFactory := strings.Cut(t.Decl.Name, "(")
		contents := Format(ir.MakeType(t.Kind, t.Args, ir.Decl{}), v)
		return `__import__("collections").` + class + map[bool]string{false: "(", true: "(None, "}[hasFactory] + contents + ")"
	}
	switch t.Kind {
	case ir.KBool:
		return map[any]string{false: "False", true: "True"}[v]
	case ir.KInt:
		return formatInt(v.(*big.Int))
	case ir.KFloat:
		return formatFloat(v.(float64))
	case ir.KEnum:
		return t.Decl.Name + "." + t.Decl.Names[v.(*big.Int).Int64()]
	case ir.KByteArray:
		return "bytearray(" + Format(ir.Bytes, v) + ")"
	case ir.KStr, ir.KBytes, ir.KList, ir.KVarTuple:
		return formatRuns(t, v.(ir.Seq))
	case ir.KTuple:
		return display(t, v.(ir.Seq))
	case ir.KRecord:
		if isUnseen(t) {
			return "object()"
		} else if t.Decl.Module == "builtins" {
			return t.Decl.Name
		}
		var fields []string
		for i, field := range v.(ir.Seq) {
			if member, _ := eval.Member(t.Args[i], field); member != ir.Unbound {
				fields = append(fields, t.Decl.Names[i]+"="+Format(t.Args[i], field))
			}
		}
		return t.Decl.Name + "(" + strings.Join(fields, ", ") + ")"
	case ir.KDict, ir.KSet, ir.KFrozenSet:
		return formatMap(t, v.(ir.Map))
	}
	return "None"
}

func formatEach(t *ir.Type, items ir.Seq) []string {
	out := make([]string, len(items))
	for i, e := range items {
		out[i] = Format(part(t, i), e)
	}
	return out
}

func formatMap(t *ir.Type, m ir.Map) string {
	items := formatEach(t, m.Keys)
	if t.Kind == ir.KDict {
		for i, v := range m.Values {
			items[i] += ": " + Format(t.Args[1], v)
		}
	}
	text := "{" + strings.Join(items, ", ") + "}"
	switch {
	case t.Kind == ir.KSet && len(items) == 0:
		return "set()"
	case t.Kind == ir.KFrozenSet && len(items) == 0:
		return "frozenset()"
	case t.Kind == ir.KFrozenSet:
		return "frozenset(" + text + ")"
	}
	return text
}

// formatRuns writes a sequence as a sum of displays and repetitions. Repeating
// would share an element, so it is only for those that cannot tell.
func formatRuns(t *ir.Type, items ir.Seq) string {
	if len(items) < minRun || t.Elem().Contains(func(u *ir.Type) bool { return u.Mutable() || u == ir.Float }) {
		return display(t, items)
	}
	var terms []string
	written := 0
	for start, end := 0, 0; start < len(items); start = end {
		for end < len(items) && ir.Identical(items[start], items[end]) {
			end++
		}
		if end-start >= minRun {
			if written < start {
				terms = append(terms, display(t, items[written:start]))
			}
			terms, written = append(terms, display(t, items[start:start+1])+" * "+strconv.Itoa(end-start)), end
		}
	}
	if written < len(items) {
		terms = append(terms, display(t, items[written:]))
	}
	return strings.Join(terms, " + ")
}

func display(t *ir.Type, items ir.Seq) string {
	switch {
	case t == ir.Str:
		return Quote(items.Runes())
	case t == ir.Bytes:
		return "b" + Quote(items.Runes())
	case t.Kind == ir.KList:
		return "[" + strings.Join(formatEach(t, items), ", ") + "]"
	case len(items) == 1:
		return "(" + formatEach(t, items)[0] + ",)"
	}
	return "(" + strings.Join(formatEach(t, items), ", ") + ")"
}

// Quote writes code points, lone surrogates too, as a Python string literal in ASCII.
func Quote(text []rune) string {
	b := []byte{'"'}
	for _, c := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", c); {
		case i >= 0:
			b = append(b, '\\', `"\nrt`[i])
		case ' ' <= c && c <= '~':
			b = append(b, byte(c))
		case c <= 0xff:
			b = fmt.Appendf(b, `\x%02x`, c)
		case c <= 0xffff:
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = fmt.Appendf(b, `\U%08x`, c)
		}
	}
	return string(append(b, '"'))
}

// formatInt writes a large number near a power of 2 or 10 as that power.
func formatInt(n *big.Int) string {
	// Python limits the length of decimal literals, to no less than 640 digits.
	const readableBits, decimalBits = 30, 2000
	if n.BitLen() <= readableBits {
		return n.String()
	}
	size, sign := new(big.Int).Abs(n), n.String()[:max(0, -n.Sign())]
	for _, base := range []int64{2, 10} {
		digits := int64(len(size.Text(int(base))))
		for _, exponent := range []int64{digits - 1, digits} {
			if rest := new(big.Int).Sub(size, power(base, exponent)); rest.BitLen() <= 4 {
				text := fmt.Sprintf("%s%d**%d", sign, base, exponent)
				switch offset := rest.Int64() * int64(n.Sign()); {
				case offset < 0:
					return fmt.Sprint(text, " - ", -offset)
				case offset > 0:
					return fmt.Sprint(text, " + ", offset)
				}
				return text
			}
		}
	}
	if n.BitLen() > decimalBits {
		return fmt.Sprintf("%#x", n)
	}
	return n.String()
}

func formatFloat(x float64) string {
	switch {
	case math.IsNaN(x):
		return `float("nan")`
	case math.IsInf(x, 1):
		return `float("inf")`
	case math.IsInf(x, -1):
		return `float("-inf")`
	case x == math.Trunc(x) && math.Abs(x) < 1e16:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
