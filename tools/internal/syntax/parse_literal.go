package syntax

import (
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (p *parser) numberValue(t *token) any {
	text := strings.ReplaceAll(p.text(t), "_", "")
	base := 10
	if len(text) > 1 && text[0] == '0' && strings.IndexByte("xob", text[1]|0x20) >= 0 {
		base = 0
	} else if strings.ContainsAny(text, ".eEjJ") {
		// The lexer checked the form, and overflow gives infinity, as in Python.
		f, _ := strconv.ParseFloat(strings.TrimRight(text, "jJ"), 64)
		if text[len(text)-1]|0x20 == 'j' {
			return complex(0, f)
		}
		return f
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return big.NewInt(n)
	}
	if base == 10 && len(text) > maxDigits {
		fail(t.pos(), CodeSyntax, "a decimal literal has more than %d digits; write it in hexadecimal", maxDigits)
	}
	if len(text) > maxLiteral {
		fail(t.pos(), CodeLimit, "an integer literal has more than %d digits", maxLiteral)
	}
	n, _ := new(big.Int).SetString(text, base)
	return n
}

// joined collects the parts of adjacent string literals, merging runs of text.
type joined struct {
	values []Expr
	text   []rune
	span   Span // of text; zero before its first piece
}

func (j *joined) extend(s Span) {
	if j.span.From.Line == 0 {
		j.span.From = s.From
	}
	j.span.To = s.To
}

// flush ends the current run of text and returns the parts so far.
func (j *joined) flush() []Expr {
	if len(j.text) > 0 {
		j.values = append(j.values, &Constant{j.span, j.text})
	}
	j.text, j.span = nil, Span{}
	return j.values
}

// strings parses one or more adjacent string literals.
func (p *parser) strings() Expr {
	var j joined
	from, first := p.tok.pos(), quotingOf(p.text(p.tok))
	formatted := false
	for p.tok.kind == tString || p.tok.kind == tFStart {
		text := p.text(p.tok)
		q := quotingOf(text)
		if q.bytes != first.bytes {
			p.fail("cannot mix bytes and nonbytes literals")
		}
		if q.template != first.template {
			p.fail("cannot mix t-string literals with string or bytes literals")
		}
		if t := p.next(); q.formatted {
			formatted = true
			p.fstringParts(&j, q)
			p.expect(tFEnd, "the end of the f-string")
		} else {
			j.text = unescape(j.text, text[q.size:len(text)-len(q.quote)], q, t.pos())
			j.extend(t.span())
		}
	}
	switch span := p.span(from); {
	case first.template:
		return &TemplateStr{span, j.flush()}
	case formatted:
		return &JoinedStr{span, j.flush()}
	case first.bytes:
		value := make([]byte, len(j.text))
		for i, r := range j.text {
			value[i] = byte(r)
		}
		return p.constants.new(Constant{span, value})
	default:
		return p.constants.new(Constant{span, j.text})
	}
}

func (p *parser) fstringParts(j *joined, q quoting) {
	for {
		switch t := p.tok; t.kind {
		case tFText:
			j.text = unescape(j.text, p.text(p.next()), q, t.pos())
			j.extend(t.span())
		case tLBrace:
			p.field(j, q)
		default:
			return
		}
	}
}

// field parses `{value=!conversion:spec}`.
func (p *parser) field(j *joined, q quoting) {
	first := p.index
	open := p.next()
	value := p.assignedValue()
	var source string
	if q.template {
		source = strings.TrimRightFunc(p.between(first, p.index), unicode.IsSpace)
	}
	debug := p.accept(tAssign)
	if debug {
		j.text = append(j.text, []rune(p.between(first, p.index))...)
		j.extend(Span{open.endPos(), p.tok.pos()})
	}
	conversion := rune(-1)
	if bang := p.tok; p.accept(tBang) {
		name := p.text(p.tok)
		if p.tok.kind != tName || p.tok.off != bang.end || name != "s" && name != "r" && name != "a" {
			p.expected("'s', 'r' or 'a' right after '!'")
		}
		conversion = rune(name[0])
		if t := p.next(); t.end != p.tok.off {
			p.lexer.features.need(12, t.endPos(), "space after an f-string conversion")
		}
	}
	var spec *JoinedStr
	if colon := p.tok; p.accept(tColon) {
		var parts joined
		inner := q
		inner.template = false
		p.fstringParts(&parts, inner)
		spec = &JoinedStr{p.span(colon.pos()), parts.flush()}
	}
	p.expect(tRBrace, "'}'")
	if debug && conversion < 0 && spec == nil {
		conversion = 'r'
	}
	if span := p.span(open.pos()); q.template {
		j.values = append(j.flush(), &Interpolation{span, value, source, conversion, spec})
	} else {
		j.values = append(j.flush(), &FormattedValue{span, value, conversion, spec})
	}
}

// between returns the source strictly between two tokens, without comments.
func (p *parser) between(first, last int) string {
	var b strings.Builder
	for i := first; i < last; i++ {
		if i > first {
			b.WriteString(p.text(&p.tokens[i]))
		}
		for line := range strings.Lines(p.src[p.tokens[i].end:p.tokens[i+1].off]) {
			code, _, commented := strings.Cut(line, "#")
			if b.WriteString(code); commented {
				b.WriteByte('\n')
			}
		}
	}
	return b.String()
}

// unescape appends the code points, or bytes, that the inside of a literal stands for.
func unescape(out []rune, s string, q quoting, pos Pos) []rune {
	if out == nil {
		out = make([]rune, 0, len(s))
	}
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			if q.bytes {
				fail(pos, CodeSyntax, "bytes can only contain ASCII literal characters")
			}
			r, n := utf8.DecodeRuneInString(s[i:])
			out = append(out, r)
			i += n
		case c == '\\' && !q.raw && i+1 < len(s):
			r, n := escape(s[i+1:], q.bytes, pos)
			if r >= 0 {
				out = append(out, r)
			}
			i += 1 + n
		case q.formatted && (c == '{' || c == '}'):
			out = append(out, rune(c))
			i += 2 // the lexer lets only doubled braces into the text
		default:
			out = append(out, rune(c))
			i++
		}
	}
	return out
}

// escape decodes what follows a backslash. It returns the code point, or -1
// for none, and the bytes used. An unknown escape is a plain backslash.
func escape(s string, bytes bool, pos Pos) (r rune, n int) {
	c := s[0]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	switch {
	case c == '\n':
		return -1, 1
	case c >= '0' && c <= '7':
		for ; n < min(3, len(s)) && s[n] >= '0' && s[n] <= '7'; n++ {
			r = r*8 + rune(s[n]-'0')
		}
		return r, n
	case c == 'x' || !bytes && (c == 'u' || c == 'U'):
		n = 1 + 2<<strings.IndexByte("xuU", c)
		code, err := strconv.ParseUint(s[1:min(n, len(s))], 16, 32)
		if err != nil || len(s) < n {
			fail(pos, CodeSyntax, `the escape \%c needs %d hexadecimal digits`, c, n-1)
		}
		if code > unicode.MaxRune {
			fail(pos, CodeSyntax, `the escape \%s is beyond Unicode`, s[:n])
		}
		return rune(code), n
	case c == 'N' && !bytes:
		end := strings.IndexByte(s, '}')
		if end < 3 || s[1] != '{' {
			fail(pos, CodeSyntax, `malformed \N character escape`)
		}
		r, ok := runeNamed(s[2:end])
		if !ok {
			fail(pos, CodeSyntax, "unknown Unicode character name %.90q", s[2:end])
		}
		return r, end + 1
	}
	return '\\', 0
}
