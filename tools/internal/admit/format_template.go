package admit

// str.format and %, whose constant templates are turned into fields.

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// template returns the text of a format string.
func (l *lowerer) template(n *ir.Node) string {
	text := l.constantText(n, ir.Str, "unsupported-format", "a format string")
	if !slices.Equal([]rune(string(text)), text) {
		panic(l.badFormat("a format string with a lone surrogate is not modelled"))
	}
	return string(text)
}

var braceField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{(\w*)((?:\.[A-Za-z]\w*|\[\w+\])*)(?:!([rsa]))?(?::((?:[^{}]|\{\w*\})*))?\}`)
})

// braceTemplate rewrites a template of str.format as an f-string.
type braceTemplate struct {
	*lowerer
	arguments map[string]*ir.Node // by position or keyword
	automatic int                 // how many fields had no name
	manual    bool                // one had a number
}

func (l *lowerer) formatMethod(recv *ir.Node, call *syntax.Call) *ir.Node {
	text, values := l.template(recv), slices.Clone(call.Args)
	var names []string
	for i := range values {
		names = append(names, strconv.Itoa(i))
	}
	for _, k := range call.Keywords {
		names, values = append(names, k.Arg), append(values, k.Value)
	}
	if slices.Contains(names, "") || hasStarred(values) {
		panic(l.badFormat("* and ** in a call of format are not modelled"))
	}
	return l.with(l.exprs(values...), func(ops []*ir.Node) *ir.Node {
		t := braceTemplate{lowerer: l, arguments: map[string]*ir.Node{}}
		for i, name := range names {
			t.arguments[name] = ops[i]
		}
		return l.fstring(t.parse(text))
	})
}

func (t *braceTemplate) parse(text string) *syntax.JoinedStr {
	out := t.joinedStr()
	literal := func(s string, rest int) { out.Values, text = append(out.Values, t.quote(strConst(s))), text[rest:] }
	for text != "" {
		plain := strings.IndexAny(text+"{", "{}")
		if plain > 0 {
			literal(text[:plain], plain)
			continue
		}
		if len(text) > 1 && text[1] == text[0] {
			literal(text[:1], 2)
			continue
		}
		m := braceField().FindStringSubmatch(text)
		if m == nil {
			panic(t.badFormat("the field at %q is wrong or not modelled", text))
		}
		field := &syntax.FormattedValue{Span: t.span, Value: t.value(m[1], m[2]), Conversion: -1}
		if m[3] != "" {
			field.Conversion = rune(m[3][0])
		}
		if m[4] != "" {
			field.FormatSpec = t.parse(m[4])
		}
		out.Values, text = append(out.Values, field), text[len(m[0]):]
	}
	return out
}

// value returns the argument called name, followed by the attributes and items in path.
func (t *braceTemplate) value(name, path string) syntax.Expr {
	if name == "" {
		name = strconv.Itoa(t.automatic)
		t.automatic++
	} else if _, err := strconv.Atoi(name); err == nil {
		t.manual = true
	}
	if t.arguments[name] == nil || t.manual && t.automatic > 0 {
		panic(t.badFormat("format has no argument for the field {%s}, or mixes {} with {0}", name))
	}
	e := t.quote(t.arguments[name])
	for _, step := range strings.Fields(strings.NewReplacer(".", " ", "[", " [", "]", "").Replace(path)) {
		key, indexed := strings.CutPrefix(step, "[")
		if !indexed {
			e = &syntax.Attribute{Span: t.span, Value: e, Attr: key}
			continue
		}
		index := strConst(key)
		if n, err := strconv.ParseInt(key, 10, 64); err == nil {
			index = ir.NewInt(n)
		} else if key[0] <= '9' {
			panic(t.badFormat("the index [%s] is not modelled", key))
		}
		e = &syntax.Subscript{Span: t.span, Value: e, Slice: t.quote(index)}
	}
	return e
}

var percentField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%(?:\(([^()]+)\))?([-+ #0]*)(\d*)(\.\d*)?([csradiuxXoeEfFgG])`)
})

// percent lowers template % values.
func (l *lowerer) percent(template, values *ir.Node) *ir.Node {
	if values.Type.Kind == ir.KVarTuple {
		panic(l.refusal("unsupported-format", "unpack it first", "%% needs a tuple of fixed length, not a %s", values.Type))
	}
	pending := []*ir.Node{values}
	if values.Type.Kind == ir.KTuple || values.Type.Kind == ir.KRecord && values.Type.Decl.Flavor == ir.NamedTuple {
		pending = nil
		for i := range values.Type.Args {
			pending = append(pending, fieldOf(values, i))
		}
	}
	var parts []*ir.Node
	for text := l.template(template); text != ""; {
		plain := strings.IndexByte(text+"%", '%')
		if plain > 0 {
			parts, text = append(parts, strConst(text[:plain])), text[plain:]
			continue
		}
		if strings.HasPrefix(text, "%%") {
			parts, text = append(parts, strConst("%")), text[2:]
			continue
		}
		var value *ir.Node
		m := percentField().FindStringSubmatch(text)
		switch {
		case m == nil:
			panic(l.badFormat("the field at %q is wrong or not modelled", text))
		case m[1] != "" && values.Type.Kind == ir.KDict:
			value, pending = l.subscript(values, l.quote(strConst(m[1]))), nil
		case m[1] == "" && len(pending) > 0:
			value, pending = pending[0], pending[1:]
		default:
			panic(l.badFormat("there is no value for %s", m[0]))
		}
		parts = append(parts, l.split(value, func(v *ir.Node) *ir.Node { return l.percentValue(v, m[2], m[3], m[4], rune(m[5][0])) }))
		text = text[len(m[0]):]
	}
	if len(pending) > 0 {
		panic(l.badFormat("there are more values than fields"))
	}
	return concatText(ir.Str, parts...)
}

// percentValue converts one value, by way of the specification that means the same.
func (l *lowerer) percentValue(value *ir.Node, flags, width, precision string, conversion rune) *ir.Node {
	flag := func(f string) string { return strings.Repeat(f, min(strings.Count(flags, f), 1)) }
	spec := func(text string) formatSpec { return l.formatSpec([]*ir.Node{strConst(text)}) }
	align, zero := ">", flag("0")
	if flag("-") != "" {
		align, zero = "<", ""
	}
	if precision == "." {
		precision = ".0"
	}
	if conversion == 'c' {
		value, precision, conversion = l.prelude("percent_character", value), "", 's'
	}
	if strings.ContainsRune("sra", conversion) {
		return l.with1(l.shown(value, conversion), func(s *ir.Node) *ir.Node { return l.formatted(s, spec(align+width+precision)) })
	}
	if zero != "" {
		align = "="
	}
	if conversion == 'i' || conversion == 'u' {
		conversion = 'd'
	}
	number := spec(align + cmp.Or(flag("+"), flag(" ")) + flag("#") + zero + width + precision + string(conversion))
	switch whole := value.Type == ir.Int || value.Type == ir.Bool; {
	case value.Type == ir.Float && conversion == 'd':
		return l.with1(l.prelude("int_of_float", value), func(n *ir.Node) *ir.Node { return l.formattedInt(n, number) })
	case whole && strings.ContainsRune("dxXo", conversion):
		return l.formattedInt(l.integer(value), number)
	case whole || value.Type == ir.Float:
		return l.formatted(value, number)
	}
	panic(l.badFormat("%%%c does not suit a %s", conversion, value.Type))
}
