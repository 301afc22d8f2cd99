package admit

// The calls, methods and operators of text. Most need only the prelude: what is
// here dispatches on types, or reads a constant such as the name of an encoding.

import (
	"math"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// textCall lowers a call of a built-in or library function, such as "str" or
// "re.compile". It returns nil, having lowered nothing, to leave it to others.
func (l *lowerer) textCall(name string, call *syntax.Call) *ir.Node {
	count := len(call.Args) + len(call.Keywords)
	switch name {
	case "str":
		if count == 0 {
			return strConst("")
		}
		args := l.arguments(call, "object", "encoding?", "errors?")
		if count == 1 {
			return l.shown(l.expr(args[0]), 's')
		}
		return l.split(l.expr(args[0]), func(data *ir.Node) *ir.Node { return l.transcode(data, ir.Bytes, args[1], args[2]) })
	case "repr", "ascii":
		return l.shown(l.expr(l.arguments(call, "object", "/")[0]), rune(name[0]))
	case "format":
		args := l.arguments(call, "value", "spec?", "/")
		field := &syntax.FormattedValue{Span: l.span, Value: args[0], Conversion: -1}
		if spec, ok := args[1].(*syntax.JoinedStr); ok {
			field.FormatSpec = spec
		} else if args[1] != nil {
			field.FormatSpec = l.joinedStr(&syntax.FormattedValue{Span: l.span, Value: args[1], Conversion: -1})
		}
		return l.field(field)
	case "bytes", "bytearray":
		if count < 2 {
			return nil
		}
		args := l.arguments(call, "source", "encoding", "errors?")
		data := l.split(l.expr(args[0]), func(s *ir.Node) *ir.Node { return l.transcode(s, ir.Str, args[1], args[2]) })
		if name == "bytearray" {
			return copyAs(data, ir.ByteArray)
		}
		return data
	case "float":
		if len(call.Args) != 1 || count != 1 || hasStarred(call.Args) {
			return nil
		}
		return l.split(l.expr(call.Args[0]), func(x *ir.Node) *ir.Node {
			if x.Type == ir.Int || x.Type == ir.Bool {
				return l.asFloat(x)
			}
			return l.needModel(name, x)
		})
	case "int":
		return l.intCall(call, count)
	}
	if op, ok := strings.CutPrefix(name, "re."); ok {
		return l.regexCall(op, call)
	}
	return nil
}

func (l *lowerer) intCall(call *syntax.Call, count int) *ir.Node {
	if count == 0 {
		return ir.NewInt(0)
	}
	args := l.arguments(call, "x", "/", "base?")
	operands := l.exprs(args[:count]...)
	if count == 2 {
		operands[1] = l.integer(operands[1])
	}
	return l.splitAll(operands, func(ops []*ir.Node) *ir.Node {
		if l.mixin(ops[0].Type) == ir.Int && count == 1 && !l.hasDunder(ops[0].Type, "__int__") {
			return l.unmixed(ops[0])
		}
		if count == 1 && (ops[0].Type == ir.Int || ops[0].Type == ir.Bool) {
			return l.integer(ops[0])
		}
		if n := l.model("int", append([]*ir.Node{frozenText(ops[0])}, ops[1:]...)...); n != nil {
			return n
		}
		panic(l.refusal("unsupported-call", "", "int() of a %s is not modelled", ops[0].Type))
	})
}

// frozenText returns a bytearray as bytes, and anything else as it is.
func frozenText(n *ir.Node) *ir.Node {
	if n.Type == ir.ByteArray {
		return copyAs(n, ir.Bytes)
	}
	return n
}

// textMethod lowers recv.name(...) or returns nil. recv is no union, and is as [lowerer.with] gives it.
func (l *lowerer) textMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	if recv.Type.Decl.Module == "re" && recv.Type.Decl.Flavor == ir.Internal {
		return l.regexMethod(recv, name, call)
	}
	if recv.Type != ir.Str && recv.Type != ir.Bytes && recv.Type != ir.ByteArray {
		return nil
	}
	switch {
	case name == "format" && recv.Type == ir.Str:
		return l.formatMethod(recv, call)
	case name == "maketrans": // a static method
		return l.modelCall(recv.Type.String()+"."+name, nil, call)
	case name == "encode" || name == "decode":
		args := l.arguments(call, "encoding?", "errors?")
		return l.transcode(recv, map[string]*ir.Type{"encode": ir.Str, "decode": ir.Bytes}[name], args[0], args[1])
	case recv.Type == ir.ByteArray && slices.Contains([]string{"append", "extend", "insert", "pop", "remove", "clear", "reverse", "copy"}, name):
		return nil
	case name == "join" || len(call.Keywords) > 0 || hasStarred(call.Args):
		if recv.Type == ir.ByteArray {
			panic(l.refusal("unsupported-method", "convert it with bytes() first", "this call of bytearray.%s is not modelled", name))
		}
		return l.modelCall(recv.Type.String()+"."+name, recv, call)
	}
	return l.splitAll(l.exprs(call.Args...), func(args []*ir.Node) *ir.Node {
		n := l.plainTextMethod(frozenText(recv), name, args)
		if recv.Type == ir.ByteArray {
			return l.thawedText(n)
		}
		return n
	})
}

// plainTextMethod calls a method of a str or bytes on evaluated arguments.
func (l *lowerer) plainTextMethod(recv *ir.Node, name string, args []*ir.Node) *ir.Node {
	with := func(first *ir.Node) *ir.Node {
		return l.plainTextMethod(recv, name, append([]*ir.Node{first}, args[1:]...))
	}
	if len(args) > 0 {
		first, affix := args[0], name == "startswith" || name == "endswith"
		switch kind := first.Type.Kind; {
		case strings.HasSuffix(name, "partition") && kind == ir.KByteArray:
			panic(l.refusal("unsupported-method", "convert it with bytes() first", "%s would return this very bytearray", name))
		case affix && kind == ir.KTuple:
			some := ir.NewBool(false)
			for i := range first.Type.Args {
				some = or(some, with(l.coerce(frozenText(fieldOf(first, i)), recv.Type, "the affix")))
			}
			return some
		case affix && kind == ir.KVarTuple:
			return forIndices(ir.Exists, lengthOf(first), func(i *ir.Node) *ir.Node {
				return with(l.coerce(itemOf(first, i), recv.Type, "the affix"))
			})
		case kind == ir.KInt && recv.Type == ir.Bytes && slices.Contains([]string{"find", "rfind", "index", "rindex", "count"}, name):
			return with(ir.New(ir.MakeSeq, ir.Bytes, l.prelude("octet", first)))
		}
	}
	call := &syntax.Call{Span: l.span}
	for _, a := range args {
		if a.Type == ir.Bool && name != "splitlines" {
			a = l.integer(a)
		}
		call.Args = append(call.Args, l.quote(frozenText(a)))
	}
	return l.modelCall(recv.Type.String()+"."+name, recv, call)
}

// thawedText turns what a method of bytes returns into what that of bytearray does.
func (l *lowerer) thawedText(n *ir.Node) *ir.Node {
	switch n.Type.Kind {
	case ir.KBytes:
		return copyAs(n, ir.ByteArray)
	case ir.KList:
		return l.mapped(n, l.thawedText)
	case ir.KTuple:
		return l.with1(n, func(n *ir.Node) *ir.Node {
			return tupleOf(l.thawedText(fieldOf(n, 0)), l.thawedText(fieldOf(n, 1)), l.thawedText(fieldOf(n, 2)))
		})
	}
	return n
}

// tabulate returns [element(i) for i in range(count)].
func (l *lowerer) tabulate(count *ir.Node, element func(i *ir.Node) *ir.Node) *ir.Node {
	list := forIndices(ir.Build, count, element)
	if !l.readsOnly(list) {
		panic(l.refusal("unsupported-call", "", "what is called for each element here must change nothing"))
	}
	return list
}

// constantText returns the value of n, which must be a constant of type t.
func (l *lowerer) constantText(n *ir.Node, t *ir.Type, code, what string) []rune {
	v, ok := l.constant(l.origin(n))
	if !ok || n.Type != t {
		panic(l.refusal(code, "write a literal or a module constant", "%s must be a constant %s", what, t))
	}
	return v.(ir.Seq).Runes()
}

// transcode encodes a str or decodes bytes, according to from.
func (l *lowerer) transcode(text *ir.Node, from *ir.Type, encoding, errors syntax.Expr) *ir.Node {
	option := func(e syntax.Expr, absent, what string) string {
		if e == nil {
			return absent
		}
		return string(l.constantText(l.expr(e), ir.Str, "unsupported-encoding", what))
	}
	name, handler := option(encoding, "utf-8", "the encoding"), option(errors, "strict", "the error handler")
	number, known := map[string]int64{
		"utf-8": 0, "utf8": 0, "ascii": 128, "us-ascii": 128, "latin-1": 256, "latin1": 256, "iso-8859-1": 256,
	}[strings.ReplaceAll(strings.ToLower(name), "_", "-")]
	if !known || strings.Contains(name, "\u0130") || !slices.Contains([]string{"strict", "replace", "ignore"}, handler) {
		panic(l.refusal("unsupported-encoding", "use utf-8, ascii or latin-1, with strict, replace or ignore",
			"the encoding %q with errors=%q is not modelled", name, handler))
	}
	def := map[*ir.Type]string{ir.Str: "encoded", ir.Bytes: "decoded"}[from]
	return l.prelude(def, l.coerce(frozenText(text), from, "the text"), ir.NewInt(number), strConst(handler))
}

// textBinary lowers a op b, or returns nil. The operands are evaluated and are no unions.
func (l *lowerer) textBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	switch {
	case op == syntax.Mod && a.Type == ir.Str:
		return l.percent(a, b)
	case op == syntax.BitOr && a.Type == regexFlagType() && b.Type == a.Type:
		return regexFlag(l.regexFlags(a) | l.regexFlags(b))
	}
	return l.floatBinary(op, a, b)
}

// textConstant returns a library constant, such as "re.I" or "math.pi", or nil.
func (l *lowerer) textConstant(name string) *ir.Node {
	const (
		lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
		punctuation, spaces  = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " \t\n\r\v\f"
	)
	switch module, attr, _ := strings.Cut(name, "."); module {
	case "re":
		return regexConstant(attr)
	case "math":
		if x, ok := map[string]float64{"pi": math.Pi, "e": math.E, "tau": 2 * math.Pi, "inf": math.Inf(1), "nan": math.NaN()}[attr]; ok {
			return ir.NewConst(ir.Float, x)
		}
	case "string":
		if s, ok := map[string]string{
			"ascii_lowercase": lower, "ascii_uppercase": upper, "ascii_letters": lower + upper, "digits": digits,
			"hexdigits": digits + "abcdefABCDEF", "octdigits": digits[:8], "punctuation": punctuation, "whitespace": spaces,
			"printable": digits + lower + upper + punctuation + spaces,
		}[attr]; ok {
			return strConst(s)
		}
	}
	return nil
}
