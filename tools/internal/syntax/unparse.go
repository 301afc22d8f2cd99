package syntax

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// Unparse returns source text that parses back to n, with only the parentheses
// that it needs. An expression comes out on one line, and can stand as an
// argument of a call. Statements come with their contracts, and no final line end.
func Unparse(n Node) string {
	w := new(printer)
	switch n := n.(type) {
	case Expr:
		w.expr(n, levelIff)
	case Pattern:
		w.pattern(n)
	case *Clause:
		w.clause(n)
	case *Module:
		for _, s := range n.ContractImports {
			w.line("# @ ", Unparse(s))
		}
		w.statements(n.Body)
	case Stmt:
		w.statement(n)
	default:
		w.part(n)
	}
	return w.String()
}

type printer struct {
	strings.Builder
	indent int
	fields int // how many f-string fields are open
}

// at pairs an expression with the loosest level that needs no parentheses there.
type at struct {
	e     Expr
	level level
}

// write writes strings, operators, expressions and other nodes. It skips nil.
func (w *printer) write(items ...any) {
	for _, item := range items {
		switch item := item.(type) {
		case string:
			w.WriteString(item)
		case Operator:
			w.WriteString(item.String())
		case at:
			w.expr(item.e, item.level)
		case Expr:
			w.expr(item, levelIff)
		case Pattern:
			w.pattern(item)
		case Node:
			w.part(item)
		case func():
			item()
		}
	}
}

// optional writes the prefix and e, if there is an e.
func (w *printer) optional(prefix string, e Expr) {
	if e != nil {
		w.write(prefix, e)
	}
}

func (w *printer) join(items []any) {
	for i, item := range items {
		if i > 0 {
			w.WriteString(", ")
		}
		w.write(item)
	}
}

func items[T any](list []T) []any {
	out := make([]any, len(list))
	for i, item := range list {
		out[i] = item
	}
	return out
}

func commas[T any](w *printer, list []T) func() { return func() { w.join(items(list)) } }

func levelOf(e Expr) level {
	switch e := e.(type) {
	case *NamedExpr, *Yield, *YieldFrom:
		return levelTuple
	case *Iff, *Quantifier:
		return levelIff
	case *Implies:
		return levelImplies
	case *IfExp, *Lambda:
		return levelConditional
	case *BoolOp:
		return operatorLevel[e.Op]
	case *BinOp:
		return operatorLevel[e.Op]
	case *UnaryOp:
		return operatorLevel[e.Op]
	case *Compare:
		return levelCompare
	case *Await:
		return levelAwait
	case *Constant:
		if n, ok := e.Value.(*big.Int); ok && n.Sign() < 0 { // only in a tree built by hand
			return levelUnary
		}
	}
	return levelAtom
}

func (w *printer) expr(e Expr, least level) {
	if levelOf(e) < least {
		w.write("(", at{e, levelTuple}, ")")
		return
	}
	switch e := e.(type) {
	case *Name:
		w.write(e.ID)
	case *Constant:
		w.constant(e.Value)
	case *BoolOp:
		for i, v := range e.Values {
			if i > 0 {
				w.write(" ", e.Op, " ")
			}
			w.expr(v, levelOf(e)+1)
		}
	case *BinOp:
		left, right := levelOf(e), levelOf(e)+1
		if e.Op == Pow {
			left, right = levelAwait, levelUnary
		}
		w.write(at{e.Left, left}, " ", e.Op, " ", at{e.Right, right})
	case *UnaryOp:
		if w.write(e.Op); e.Op == Not {
			w.write(" ")
		}
		w.expr(e.Operand, levelOf(e))
	case *Compare:
		w.expr(e.Left, levelBitOr)
		for i, op := range e.Ops {
			w.write(" ", op, " ", at{e.Comparators[i], levelBitOr})
		}
	case *NamedExpr:
		w.write(e.Target, " := ", e.Value)
	case *Lambda:
		w.write(strings.TrimSpace("lambda "+w.nested(e.Args)), ": ", at{e.Body, levelConditional})
	case *IfExp:
		w.write(at{e.Body, levelOr}, " if ", at{e.Test, levelOr}, " else ", at{e.Orelse, levelConditional})
	case *Implies:
		w.write(at{e.Left, levelConditional}, " ==> ", at{e.Right, levelImplies})
	case *Iff:
		w.write(at{e.Left, levelImplies}, " <==> ", e.Right)
	case *Quantifier:
		word := "forall "
		if e.Exists {
			word = "exists "
		}
		for _, g := range e.Generators {
			w.write(word)
			w.binder(g)
			word = ", "
		}
		w.write(" :: ", e.Body)
	case *Await:
		w.write("await ", at{e.Value, levelAtom})
	case *Yield:
		w.write("yield")
		w.optional(" ", e.Value)
	case *YieldFrom:
		w.write("yield from ", e.Value)
	case *Attribute:
		if c, ok := e.Value.(*Constant); ok && isInt(c) {
			w.write("(", c, ").", e.Attr)
		} else {
			w.write(at{e.Value, levelAtom}, ".", e.Attr)
		}
	case *Call:
		w.expr(e.Func, levelAtom)
		if len(e.Args) == 1 && len(e.Keywords) == 0 {
			if g, ok := e.Args[0].(*GeneratorExp); ok {
				w.write(g)
				return
			}
		}
		w.write("(", commas(w, append(items(e.Args), items(e.Keywords)...)), ")")
	case *Subscript:
		if t, ok := e.Slice.(*Tuple); ok && len(t.Elts) > 0 {
			w.write(at{e.Value, levelAtom}, "[", func() { w.tupleItems(t) }, "]")
		} else {
			w.write(at{e.Value, levelAtom}, "[", e.Slice, "]")
		}
	case *Slice:
		w.write(e.Lower, ":", e.Upper)
		w.optional(":", e.Step)
	case *Starred:
		w.write("*", at{e.Value, levelBitOr})
	default:
		w.display(e)
	}
}

func isInt(c *Constant) bool {
	_, ok := c.Value.(*big.Int)
	return ok
}

// nested returns the text of n as it would be written here.
func (w *printer) nested(n any) string {
	inner := &printer{fields: w.fields}
	inner.write(n)
	return inner.String()
}

func (w *printer) tupleItems(t *Tuple) {
	if w.join(items(t.Elts)); len(t.Elts) == 1 {
		w.write(",")
	}
}

// display writes an expression that brings its own brackets or quotes.
func (w *printer) display(e Expr) {
	generators := func(list []*Comprehension) func() {
		return func() {
			for _, g := range list {
				w.write(" ", g)
			}
		}
	}
	switch e := e.(type) {
	case *Tuple:
		w.write("(", func() { w.tupleItems(e) }, ")")
	case *List:
		w.write("[", commas(w, e.Elts), "]")
	case *Set:
		w.write("{", commas(w, e.Elts), "}")
	case *Dict:
		pairs := make([]any, len(e.Keys))
		for i, key := range e.Keys {
			pairs[i] = func() {
				if key == nil {
					w.write("**", at{e.Values[i], levelBitOr})
				} else {
					w.write(key, ": ", e.Values[i])
				}
			}
		}
		w.write("{", commas(w, pairs), "}")
	case *ListComp:
		w.write("[", e.Elt, generators(e.Generators), "]")
	case *SetComp:
		w.write("{", e.Elt, generators(e.Generators), "}")
	case *DictComp:
		w.write("{", e.Key, ": ", e.Value, generators(e.Generators), "}")
	case *GeneratorExp:
		w.write("(", e.Elt, generators(e.Generators), ")")
	case *JoinedStr:
		w.fstring("f", e.Values)
	case *TemplateStr:
		w.fstring("t", e.Values)
	case *FormattedValue, *Interpolation:
		w.fstringParts([]Expr{e}, false)
	}
}

func (w *printer) binder(g *Comprehension) {
	w.write(g.Target, " in ", at{g.Iter, levelOr})
	for _, test := range g.Ifs {
		w.write(" if ", at{test, levelOr})
	}
}

// quote returns the quote for a string here. It differs from that of the
// f-string around it, which Python 3.11 requires.
func (w *printer) quote() rune { return rune(`"'`[w.fields%2]) }

func (w *printer) constant(value any) {
	float := func(f float64) string {
		if math.IsInf(f, 0) {
			return "1e999"
		}
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	switch v := value.(type) {
	case nil:
		w.write("None")
	case bool:
		if v {
			w.write("True")
		} else {
			w.write("False")
		}
	case Ellipsis:
		w.write("...")
	case *big.Int:
		if v.BitLen() > 3*maxDigits {
			fmt.Fprintf(w, "%#x", v)
		} else {
			w.write(v.String())
		}
	case float64:
		if w.write(float(v)); !strings.ContainsAny(float(v), ".e") {
			w.write(".0")
		}
	case complex128:
		w.write(float(imag(v)), "j")
	case []rune:
		w.WriteRune(w.quote())
		for _, r := range v {
			w.character(r, unicode.IsPrint(r))
		}
		w.WriteRune(w.quote())
	case []byte:
		w.write("b", string(w.quote()))
		for _, b := range v {
			w.character(rune(b), b >= ' ' && b <= '~')
		}
		w.WriteRune(w.quote())
	}
}

func (w *printer) character(r rune, printable bool) {
	switch i := strings.IndexRune("\n\r\t", r); {
	case r == '\\' || r == w.quote():
		w.write(`\`, string(r))
	case printable:
		w.WriteRune(r)
	case i >= 0:
		w.write(`\`, "nrt"[i:i+1])
	case r < 0x100:
		fmt.Fprintf(w, `\x%02x`, r)
	case r < 0x10000:
		fmt.Fprintf(w, `\u%04x`, r)
	default:
		fmt.Fprintf(w, `\U%08x`, r)
	}
}

func (w *printer) fstring(prefix string, parts []Expr) {
	w.write(prefix, string(w.quote()), func() { w.fstringParts(parts, false) }, string(w.quote()))
}

func (w *printer) fstringParts(parts []Expr, spec bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *Constant:
			text, _ := part.Value.([]rune)
			for _, r := range text {
				brace := r == '{' || r == '}'
				if brace && !spec {
					w.WriteRune(r)
				}
				w.character(r, unicode.IsPrint(r) && (!brace || !spec))
			}
		case *FormattedValue:
			w.fields++
			text := w.nested(at{part.Value, levelOr})
			if w.fields--; text[0] == '{' {
				text = " " + text
			}
			w.field(text, part.Conversion, part.FormatSpec)
		case *Interpolation:
			w.field(part.Str, part.Conversion, part.FormatSpec)
		}
	}
}

func (w *printer) field(text string, conversion rune, spec *JoinedStr) {
	if w.write("{", text); conversion > 0 {
		w.write("!", string(conversion))
	}
	if spec != nil {
		w.write(":")
		w.fstringParts(spec.Values, true)
	}
	w.write("}")
}
