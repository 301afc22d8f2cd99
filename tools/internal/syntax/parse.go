package syntax

// Parsing has five steps: decode the bytes (source.go), lex (lex*.go), build the
// tree by recursive descent (parse_*.go), refuse what CPython's compiler refuses
// (check*.go), and parse and attach the contracts (contract*.go).
//
// CPython's grammar is a PEG that backtracks freely. This parser instead reads
// a target as an expression and converts it afterwards, and settles soft
// keywords by looking ahead. It backs up in one place, `with (`.
//
// A fault unwinds by panicking with an *Error, which catch turns into a result.

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on the input. Past them, Parse fails with CodeLimit.
const (
	// MaxFileSize is the size in bytes of the largest file that is read.
	MaxFileSize = 8 << 20
	// MaxDepth bounds the depth of a tree, so that recursion over one is safe.
	// Each operator of a chain such as a + b + c, and each elif, is a level.
	MaxDepth = 2000

	maxTokens  = 2_000_000 // it bounds memory; ordinary code of MaxFileSize has fewer
	maxLiteral = 100_000   // digits in any base; reading octal takes quadratic time

	// These are CPython's own.
	maxBrackets = 200
	maxIndents  = 99
	maxLoops    = 21
	maxFStrings = 149
	maxDigits   = 4300
)

// tokenBuffers saves each file from growing a slice of its own.
var tokenBuffers sync.Pool

// Parse parses a file. A failure is an *Error. A bad contract line is not a
// failure: see FunctionDef.ContractErrors and Module.ContractErrors.
func Parse(src []byte) (*Module, error) {
	m := new(Module)
	if err := catch(func() { m.parse(decode(src)) }); err != nil {
		return nil, err
	}
	return m, nil
}

// ParseText is Parse for text that is decoded already, such as an editor's
// buffer. It ignores a coding line.
func ParseText(text string) (*Module, error) {
	m := new(Module)
	if err := catch(func() { m.parse(checkUTF8(normalise(strings.TrimPrefix(text, byteOrderMark)))) }); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) parse(text string) {
	m.Source = text
	m.Lines = splitLines(text)
	m.starts = make([]int, len(m.Lines))
	for i, line := range m.Lines[:len(m.Lines)-1] {
		m.starts[i+1] = m.starts[i] + len(line) + 1
	}

	buffer, _ := tokenBuffers.Get().(*[]token)
	if buffer == nil || cap(*buffer) < len(text)/4 {
		buffer = new(make([]token, 0, len(text)/4))
	}
	l := &lexer{src: text, line: 1, ascii: isASCII(text), tokens: (*buffer)[:0]}
	l.run(l.file)
	*buffer = l.tokens
	defer tokenBuffers.Put(buffer)

	p := newParser(l)
	m.Body = p.statements(tEOF)
	m.Span = Span{Pos{1, 1}, p.tok.pos()}
	m.features = l.features
	check(m)
	attachContracts(m, l)
}

// ParseExpr parses one Python expression, such as a string annotation. It may
// span lines. Positions count from the start of src.
func ParseExpr(src string) (Expr, error) {
	var e Expr
	if err := catch(func() {
		l := &lexer{src: checkUTF8(normalise(src)), line: 1}
		l.run(func() {
			for l.scan(); l.off < len(l.src); l.scan() {
				l.newline()
			}
		})
		p := newParser(l)
		e = p.expressionList(p.expression)
		p.expect(tEOF, "the end of the expression")
		checkExpr(e)
	}); err != nil {
		return nil, err
	}
	return e, nil
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// features holds the first use of the syntax that each version after 3.11 added.
type features [3]*Error

func (f *features) need(minor int, pos Pos, what string) {
	if f[minor-12] == nil {
		f[minor-12] = &Error{pos, CodeSyntax, fmt.Sprintf("%s needs Python 3.%d or later", what, minor)}
	}
}

// CheckVersion returns an *Error if m uses syntax that Python 3.minor lacks.
func (m *Module) CheckVersion(minor int) error {
	for i, err := range m.features {
		if err != nil && minor < 12+i {
			return err
		}
	}
	return nil
}

type parser struct {
	src      string
	lexer    *lexer
	tokens   []token
	index    int
	tok      *token // &tokens[index]
	depth    int
	contract bool

	// The commonest nodes and lists are allocated many at a time.
	names      slab[Name]
	constants  slab[Constant]
	attributes slab[Attribute]
	calls      slab[Call]
	exprs      stack[Expr]
	stmts      stack[Stmt]
}

func newParser(l *lexer) *parser {
	return &parser{src: l.src, lexer: l, tokens: l.tokens, tok: &l.tokens[0], contract: l.nextLine != nil}
}

type slab[T any] struct {
	free []T
	size int
}

// take returns n zero values, with no room to append into their neighbours.
func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(2*s.size+2, 128)
		s.free = make([]T, max(s.size, n))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) new(value T) *T {
	p := &s.take(1)[0]
	*p = value
	return p
}

// A stack collects the items of nested lists whose lengths are not yet known.
type stack[T any] struct {
	items []T
	slab  slab[T]
}

func (s *stack[T]) mark() int   { return len(s.items) }
func (s *stack[T]) push(item T) { s.items = append(s.items, item) }

// pop returns the items pushed since mark.
func (s *stack[T]) pop(mark int) []T {
	if mark == len(s.items) {
		return nil
	}
	list := s.slab.take(len(s.items) - mark)
	copy(list, s.items[mark:])
	s.items = s.items[:mark]
	return list
}

// next consumes the current token and returns it. It never passes the last one.
func (p *parser) next() *token {
	t := p.tok
	p.seek(p.index + 1)
	return t
}

func (p *parser) seek(index int) {
	p.index = min(index, len(p.tokens)-1)
	p.tok = &p.tokens[p.index]
}

func (p *parser) peek(n int) *token { return &p.tokens[min(p.index+n, len(p.tokens)-1)] }

func (p *parser) text(t *token) string { return p.src[t.off:t.end] }

func (p *parser) accept(k kind) bool {
	if p.tok.kind != k {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(k kind, what string) *token {
	if p.tok.kind != k {
		p.expected(what)
	}
	return p.next()
}

func (p *parser) expected(what string) {
	var found string
	switch p.tok.kind {
	case tError:
		panic(p.lexer.err)
	case tIndent:
		p.fail("unexpected indent")
	case tNewline:
		found = "the end of the line"
	case tEOF:
		if found = "the end of the input"; p.contract {
			found = "the end of the clause"
		}
	case tDedent:
		found = "the end of the block"
	case tString, tFStart, tFText:
		found = "a string"
	default:
		found = fmt.Sprintf("'%.40s'", p.text(p.tok))
	}
	// A bracket left open on an earlier line is the likelier cause.
	if l := p.lexer; l.unclosed && l.err.Pos.Line < p.tok.pos().Line {
		panic(l.err)
	}
	p.fail("expected %s, found %s", what, found)
}

func (p *parser) fail(format string, args ...any) { fail(p.tok.pos(), CodeSyntax, format, args...) }

func reject(n Node, format string, args ...any) { fail(n.Pos(), CodeSyntax, format, args...) }

// span runs from a position to the end of the last token consumed, layout aside.
func (p *parser) span(from Pos) Span {
	i := p.index - 1
	for p.tokens[i].kind <= tDedent {
		i--
	}
	return Span{from, p.tokens[i].endPos()}
}

// enter and leave bracket the rules that can recurse without opening a bracket.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		tooDeep(p.tok.pos())
	}
}

func (p *parser) leave() { p.depth-- }

func tooDeep(pos Pos) { fail(pos, CodeLimit, "the code is nested more than %d levels deep", MaxDepth) }

// atWord reports whether the current token is the given soft keyword.
func (p *parser) atWord(word string) bool { return p.tok.kind == tName && p.text(p.tok) == word }

func (p *parser) identifier() string {
	t := p.expect(tName, "a name")
	if !t.wide {
		return p.text(t)
	}
	name := norm.NFKC.String(p.text(t))
	if name == "None" || name == "True" || name == "False" {
		fail(t.pos(), CodeSyntax, "this name normalises to %s", name)
	}
	if strings.Count(name, norm.GraphemeJoiner) != strings.Count(p.text(t), norm.GraphemeJoiner) {
		// The library breaks up long runs of marks, and CPython does not.
		fail(t.pos(), CodeLimit, "a name has more than 30 combining marks in a row")
	}
	return name
}

func (p *parser) name() *Name {
	span := p.tok.span()
	return p.names.new(Name{Span: span, ID: p.identifier()})
}

// afterBracket returns how far ahead the token is that follows the bracket opened n tokens ahead.
func (p *parser) afterBracket(n int) int {
	for depth := 0; ; n++ {
		switch k := p.peek(n).kind; {
		case k.opens():
			depth++
		case k.closes():
			if depth--; depth == 0 {
				return n + 1
			}
		case k == tEOF || k == tError:
			return n
		}
	}
}
