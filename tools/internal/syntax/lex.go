package syntax

// The lexer turns a whole file into a slice of tokens before parsing starts,
// which makes the look-ahead that soft keywords need trivial. It follows
// CPython's tokenizer: indentation is measured with tabs worth both 8 and 1
// columns, and the two must agree; brackets join lines; an f-string is a run of
// tokens whose replacement fields are lexed by a recursive call (PEP 701).
//
// A fault ends the slice with a tError token. The parser reports it only on
// getting there, so that the first fault in the file is the one reported.
//
// Comments that look like contracts are set aside. Each clause is later lexed
// where it stands, by a lexer whose source ends with the line, and which hops
// to the next contract line while a bracket is open.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type indentation struct{ col, altCol int }

type lexer struct {
	src      string
	off      int
	tokens   []token
	err      *Error // what the final tError token stands for
	unclosed bool   // err is about a bracket that was never closed

	line, lineStart int
	ascii           bool // columns are byte offsets
	counted, col    int  // otherwise, the column of offset counted

	indents  []indentation
	brackets []int // the index of each open bracket's token
	fstrings int   // how many are open

	comments []comment
	features features
	// nextLine is set for a contract. It moves to the clause's next line, if any.
	nextLine func() bool
}

func fail(pos Pos, code, format string, args ...any) {
	panic(&Error{pos, code, fmt.Sprintf(format, args...)})
}

// catch runs f and returns the *Error that it raises through fail, if any.
func catch(f func()) (err *Error) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

func (l *lexer) fail(format string, args ...any) { fail(l.pos(), CodeSyntax, format, args...) }

// pos returns the position of l.off.
func (l *lexer) pos() Pos {
	if l.ascii {
		return Pos{l.line, l.off - l.lineStart + 1}
	}
	if l.counted <= l.lineStart || l.counted > l.off {
		l.counted, l.col = l.lineStart, 1
	}
	l.col += utf8.RuneCountInString(l.src[l.counted:l.off])
	l.counted = l.off
	return Pos{l.line, l.col}
}

// at returns the byte i past the current one, or 0 beyond the end.
func (l *lexer) at(i int) byte {
	if l.off+i < len(l.src) {
		return l.src[l.off+i]
	}
	return 0
}

// newline steps over a line end.
func (l *lexer) newline() {
	l.off++
	l.line++
	l.lineStart = l.off
}

// emit adds the token that began at offset off and position from, and ends here.
func (l *lexer) emit(k kind, off int, from Pos) *token {
	to := l.pos()
	l.tokens = append(l.tokens, token{
		kind: k, off: int32(off), end: int32(l.off),
		line: int32(from.Line), col: int32(from.Col), endLine: int32(to.Line), endCol: int32(to.Col),
	})
	return &l.tokens[len(l.tokens)-1]
}

// take adds the next n bytes as a token.
func (l *lexer) take(k kind, n int) *token {
	off, from := l.off, l.pos()
	l.off += n
	return l.emit(k, off, from)
}

// run lexes with f and ends the tokens with tEOF or tError.
func (l *lexer) run(f func()) {
	if l.err = catch(f); l.err != nil {
		l.emit(tError, l.off, l.err.Pos)
		return
	}
	l.take(tEOF, 0)
}

func (l *lexer) file() {
	l.indents = append(l.indents, indentation{})
	for l.indent() {
		l.scan()
		l.take(tNewline, 0)
		if l.off < len(l.src) {
			l.newline()
		}
	}
	for range l.indents[1:] {
		l.take(tDedent, 0)
	}
}

// indent skips blank lines and reads the indentation of the next logical line.
// It returns false at the end of the file.
func (l *lexer) indent() bool {
	var here indentation
	continued := 0 // the column of the first backslash, which is the one that counts
	for {
		switch l.at(0) {
		case ' ':
			here.col++
			here.altCol++
			l.off++
		case '\t':
			here.col = (here.col/8 + 1) * 8
			here.altCol++
			l.off++
		case '\f':
			here = indentation{}
			l.off++
		case '\\':
			if continued == 0 {
				continued = here.col
			}
			l.continuation()
		case '#':
			l.comment(true)
		case '\n':
			here, continued = indentation{}, 0
			l.newline()
		case 0:
			return false
		default:
			if continued != 0 {
				here = indentation{continued, continued}
			}
			l.setIndent(here)
			return true
		}
	}
}

func (l *lexer) setIndent(here indentation) {
	const mixed = "inconsistent use of tabs and spaces in indentation"
	top := l.indents[len(l.indents)-1]
	if here.col > top.col {
		if here.altCol <= top.altCol {
			l.fail(mixed)
		}
		if len(l.indents) > maxIndents {
			fail(l.pos(), CodeLimit, "more than %d levels of indentation", maxIndents)
		}
		l.indents = append(l.indents, here)
		l.take(tIndent, 0)
		return
	}
	closed := 0
	for ; here.col < top.col; closed++ {
		l.indents = l.indents[:len(l.indents)-1]
		top = l.indents[len(l.indents)-1]
	}
	if here.col != top.col {
		l.fail("unindent does not match any outer indentation level")
	}
	if here.altCol != top.altCol {
		l.fail(mixed)
	}
	for range closed {
		l.take(tDedent, 0)
	}
}

func (l *lexer) continuation() {
	switch {
	case l.nextLine != nil:
		l.fail("a backslash does not continue a clause; open a bracket instead")
	case l.at(1) == 0 || l.at(1) == '\n' && l.at(2) == 0:
		l.fail("the file ends after a line continuation character")
	case l.at(1) != '\n':
		l.fail("unexpected character after line continuation character")
	}
	l.off++
	l.newline()
}

// comment steps to the end of the line, and keeps the comment if it may be a contract.
func (l *lexer) comment(alone bool) {
	text := l.src[l.off:]
	if n := strings.IndexByte(text, '\n'); n >= 0 {
		text = text[:n]
	}
	if l.nextLine == nil && strings.IndexByte(text, '@') >= 0 {
		l.comments = append(l.comments, comment{text: text, off: l.off, pos: l.pos(), next: len(l.tokens), alone: alone})
	}
	l.off += len(text)
}

// scan lexes up to the end of the logical line. In a replacement field it stops
// instead at the colon or brace that ends the field's expression.
func (l *lexer) scan() {
	field := len(l.brackets)
	for {
		if len(l.tokens) > maxTokens {
			fail(l.pos(), CodeLimit, "the file has more than %d tokens", maxTokens)
		}
		switch c := l.at(0); {
		case c == ' ' || c == '\t' || c == '\f':
			l.off++
		case isDigit(c) || c == '.' && isDigit(l.at(1)):
			l.number()
		case isNameByte(c):
			l.name()
		case c == '\n' || c == 0:
			if len(l.brackets) == 0 {
				return
			}
			if c == '\n' {
				l.newline()
			} else if l.nextLine == nil || field > 0 || !l.nextLine() {
				open := &l.tokens[l.brackets[len(l.brackets)-1]]
				l.unclosed = true
				fail(open.pos(), CodeSyntax, "'%s' was never closed", l.src[open.off:open.end])
			}
		case c == '"' || c == '\'':
			l.string()
		case c == '#':
			if field > 0 {
				l.features.need(12, l.pos(), "a comment in an f-string")
			}
			l.comment(false)
		case c == '\\':
			l.continuation()
		case (c == ':' || c == '}') && field > 0 && len(l.brackets) == field:
			return
		default:
			l.punctuation(c)
		}
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isNameByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c == '_' || isDigit(c) || c >= utf8.RuneSelf
}

func (l *lexer) name() {
	end, bits := l.off, byte(0)
	for src := l.src; end < len(src) && isNameByte(src[end]); end++ {
		bits |= src[end]
	}
	text := l.src[l.off:end]
	if next := l.at(len(text)); (next == '"' || next == '\'') && isStringPrefix(text) {
		l.string()
		return
	}
	wide := bits >= utf8.RuneSelf
	if wide {
		for i, r := range text {
			if !isIdentifierRune(r, i == 0) {
				l.off += i
				l.badCharacter(r)
			}
		}
	}
	l.take(keyword(text), len(text)).wide = wide
}

func (l *lexer) badCharacter(r rune) {
	if unicode.IsPrint(r) {
		l.fail("invalid character '%c' (%U)", r, r)
	}
	l.fail("invalid non-printable character %U", r)
}

// isIdentifierRune is Unicode's XID_Start or XID_Continue, with the underscore.
func isIdentifierRune(r rune, first bool) bool {
	switch {
	case r == '_':
		return true
	case r == 0x37A, r == 0x2E2F, r == 0x309B, r == 0x309C, r >= 0xFC5E && r <= 0xFC63,
		r == 0xFDFA, r == 0xFDFB, r >= 0xFE70 && r <= 0xFE7E && r%2 == 0:
		return false // letters that are pattern syntax, or whose NFKC form holds a space
	case r == 0xE33, r == 0xEB3, r == 0xFF9E, r == 0xFF9F:
		return !first // letters whose NFKC form starts with a mark
	case unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return true
	}
	return !first && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

func (l *lexer) open(k kind) {
	if len(l.brackets) >= maxBrackets {
		fail(l.pos(), CodeLimit, "more than %d nested brackets", maxBrackets)
	}
	l.brackets = append(l.brackets, len(l.tokens))
	l.take(k, 1)
}

func (l *lexer) close(k kind) {
	if len(l.brackets) == 0 {
		l.fail("unmatched '%c'", l.at(0))
	}
	open := &l.tokens[l.brackets[len(l.brackets)-1]]
	if open.kind-tLParen != k-tRParen {
		l.fail("closing '%c' does not match the '%c' on line %d", l.at(0), l.src[open.off], open.line)
	}
	l.brackets = l.brackets[:len(l.brackets)-1]
	l.take(k, 1)
}

// arithmetic takes an operator of n bytes, or its augmented assignment.
func (l *lexer) arithmetic(k kind, op Operator, n int) {
	if l.at(n) == '=' {
		k, n = tAugAssign, n+1
	}
	l.take(k, n).op = op
}

func (l *lexer) punctuation(c byte) {
	next := l.at(1)
	switch c {
	case '(':
		l.open(tLParen)
	case '[':
		l.open(tLBracket)
	case '{':
		l.open(tLBrace)
	case ')':
		l.close(tRParen)
	case ']':
		l.close(tRBracket)
	case '}':
		l.close(tRBrace)
	case ',':
		l.take(tComma, 1)
	case ';':
		l.take(tSemicolon, 1)
	case '~':
		l.take(tOperator, 1).op = Invert
	case '.':
		if next == '.' && l.at(2) == '.' {
			l.take(tEllipsis, 3)
		} else {
			l.take(tDot, 1)
		}
	case ':':
		if next == '=' {
			l.take(tWalrus, 2)
		} else {
			l.take(tColon, 1)
		}
	case '=', '!', '<', '>':
		l.comparison(c, next)
	case '-':
		if next == '>' {
			l.take(tArrow, 2)
		} else {
			l.arithmetic(tOperator, Sub, 1)
		}
	case '*':
		if next == '*' {
			l.arithmetic(tPower, Pow, 2)
		} else {
			l.arithmetic(tStar, Mult, 1)
		}
	case '/':
		if next == '/' {
			l.arithmetic(tOperator, FloorDiv, 2)
		} else {
			l.arithmetic(tOperator, Div, 1)
		}
	case '+':
		l.arithmetic(tOperator, Add, 1)
	case '%':
		l.arithmetic(tOperator, Mod, 1)
	case '@':
		l.arithmetic(tOperator, MatMult, 1)
	case '&':
		l.arithmetic(tOperator, BitAnd, 1)
	case '|':
		l.arithmetic(tOperator, BitOr, 1)
	case '^':
		l.arithmetic(tOperator, BitXor, 1)
	default:
		l.badCharacter(rune(c))
	}
}

// comparison takes a token that starts with one of = ! < >.
func (l *lexer) comparison(c, next byte) {
	switch contract := l.nextLine != nil; {
	case contract && strings.HasPrefix(l.src[l.off:], "==>"):
		l.take(tImplies, 3)
	case contract && strings.HasPrefix(l.src[l.off:], "<==>"):
		l.take(tIff, 4)
	case c == '=' && next == '=':
		l.take(tCompare, 2).op = Eq
	case c == '=':
		l.take(tAssign, 1)
	case c == '!' && next == '=':
		l.take(tCompare, 2).op = NotEq
	case c == '!':
		l.take(tBang, 1)
	case c == '<' && next == '<':
		l.arithmetic(tOperator, LShift, 2)
	case c == '<' && next == '=':
		l.take(tCompare, 2).op = LtE
	case c == '<':
		l.take(tCompare, 1).op = Lt
	case next == '>':
		l.arithmetic(tOperator, RShift, 2)
	case next == '=':
		l.take(tCompare, 2).op = GtE
	default:
		l.take(tCompare, 1).op = Gt
	}
}
