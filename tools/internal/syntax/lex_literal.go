package syntax

import (
	"strings"
	"unicode/utf8"
)

func (l *lexer) number() {
	off, from := l.off, l.pos()
	name, set := "decimal", "0123456789"
	if l.at(0) == '0' {
		switch l.at(1) | 0x20 {
		case 'x':
			name, set = "hexadecimal", "0123456789abcdefABCDEF"
		case 'o':
			name, set = "octal", "01234567"
		case 'b':
			name, set = "binary", "01"
		}
	}
	// digits takes digits with single underscores before them.
	digits := func() {
		for more := true; more; more = l.at(0) == '_' || strings.IndexByte(set, l.at(0)) >= 0 {
			if l.at(0) == '_' {
				l.off++
			}
			if strings.IndexByte(set, l.at(0)) < 0 {
				fail(from, CodeSyntax, "invalid %s literal", name)
			}
			l.off++
		}
	}
	if name != "decimal" {
		l.off += 2
		digits()
	} else {
		if l.at(0) != '.' {
			digits()
		}
		whole := l.off
		if l.at(0) == '.' {
			if l.off++; isDigit(l.at(0)) {
				digits()
			}
		}
		if l.at(0)|0x20 == 'e' {
			if sign := l.at(1); isDigit(sign) {
				l.off++
				digits()
			} else if (sign == '+' || sign == '-') && isDigit(l.at(2)) {
				l.off += 2
				digits()
			}
		}
		if l.at(0)|0x20 == 'j' {
			l.off++
		}
		if l.off == whole && l.src[off] == '0' && strings.Trim(l.src[off:whole], "0_") != "" {
			fail(from, CodeSyntax, "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
		}
	}
	if c := l.at(0); isNameByte(c) && c < utf8.RuneSelf && !l.keywordFollows() {
		fail(from, CodeSyntax, "invalid %s literal", name)
	}
	l.emit(tNumber, off, from)
}

// keywordFollows reports whether a keyword that may touch a number, as in `1if x`, is next.
func (l *lexer) keywordFollows() bool {
	n := 0
	for isNameByte(l.at(n)) {
		n++
	}
	switch keyword(l.src[l.off : l.off+n]) {
	case tAnd, tElse, tFor, tIf, tIn, tIs, tNot, tOr:
		return true
	}
	return false
}

func isStringPrefix(s string) bool {
	switch strings.ToLower(s) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// quoting is what the prefix and the opening quote of a string literal say.
type quoting struct {
	quote                           string // one or three characters
	size                            int    // of prefix and quote
	raw, bytes, formatted, template bool
}

// quotingOf reads the start of a string literal.
func quotingOf(s string) (q quoting) {
	i := 0
	for ; s[i] != '"' && s[i] != '\''; i++ {
		switch s[i] | 0x20 {
		case 'r':
			q.raw = true
		case 'b':
			q.bytes = true
		case 'f':
			q.formatted = true
		case 't':
			q.formatted, q.template = true, true
		}
	}
	q.quote = s[i : i+1]
	if i+2 < len(s) && s[i+1] == s[i] && s[i+2] == s[i] {
		q.quote = s[i : i+3]
	}
	q.size = i + len(q.quote)
	return q
}

func (l *lexer) string() {
	off, from := l.off, l.pos()
	q := quotingOf(l.src[off:])
	if q.formatted {
		l.fstring(q)
		return
	}
	for l.off += q.size; ; {
		src, i := l.src, l.off
		for quote := q.quote[0]; i < len(src) && src[i] != quote && src[i] != '\\' && src[i] != '\n'; {
			i++
		}
		if l.off = i; strings.HasPrefix(src[i:], q.quote) {
			break
		}
		l.stringCharacter(q, from)
	}
	l.off += len(q.quote)
	l.emit(tString, off, from)
}

// stringCharacter steps over one byte, or one escaped byte, of the string that starts at from.
func (l *lexer) stringCharacter(q quoting, from Pos) {
	escaped := l.at(0) == '\\'
	if escaped {
		l.off++
	}
	switch c := l.at(0); {
	case c == 0 || c == '\n' && len(q.quote) == 1 && !escaped:
		fail(from, CodeSyntax, "unterminated string literal")
	case c == '\n':
		l.newline()
	default:
		l.off++
	}
}

func (l *lexer) fstring(q quoting) {
	from := l.pos()
	if q.template {
		l.features.need(14, from, "a t-string")
	}
	if l.fstrings++; l.fstrings > maxFStrings {
		fail(from, CodeLimit, "more than %d nested f-strings", maxFStrings)
	}
	l.take(tFStart, q.size)
	l.fstringText(q, from, 0)
	l.take(tFEnd, len(q.quote))
	l.fstrings--
}

// fstringText lexes text and fields up to the closing quote or, in a format
// specification (specs > 0), up to the closing brace.
func (l *lexer) fstringText(q quoting, start Pos, specs int) {
	off, from := l.off, l.pos()
	nested := false // a specification has had a field
	flush := func() {
		if l.off > off {
			l.emit(tFText, off, from)
		}
	}
	for {
		switch c, next := l.at(0), l.at(1); {
		case c == q.quote[0] && strings.HasPrefix(l.src[l.off:], q.quote):
			if specs > 0 {
				l.fail("f-string: expecting '}'")
			}
			flush()
			return
		case (c == '{' || c == '}') && next == c && specs == 0:
			l.off += 2
		case c == '{' && next == c && nested:
			l.fail("f-string: versions of Python disagree on what '{{' means after a field in a format specification")
		case c == '{':
			flush()
			l.field(q, start, specs)
			off, from = l.off, l.pos()
			nested = specs > 0
		case c == '}':
			if specs == 0 {
				l.fail("f-string: single '}' is not allowed")
			}
			flush()
			return
		case c == '\\' && (next == '{' || next == '}'):
			l.off++
		case c == '\\' && next == 'N' && l.at(2) == '{' && !q.raw:
			for l.off += 3; isNameByte(l.at(0)) || l.at(0) == ' ' || l.at(0) == '-'; {
				l.off++
			}
			if l.at(0) != '}' {
				l.fail(`malformed \N character escape`)
			}
			l.off++
		default:
			l.stringCharacter(q, start)
		}
	}
}

func (l *lexer) field(q quoting, start Pos, specs int) {
	off, from := l.off, l.pos()
	if specs > 2 {
		l.fail("f-string: expressions nested too deeply")
	}
	l.open(tLBrace)
	l.scan()
	text := l.src[off:l.off]
	if specs > 1 || strings.Contains(text, q.quote) || strings.Contains(text, `\`) || len(q.quote) == 1 && l.line > from.Line {
		l.features.need(12, from, "this form of f-string field")
	}
	if l.at(0) == ':' {
		l.take(tColon, 1)
		l.fstringText(q, start, specs+1)
	}
	l.close(tRBrace)
}
