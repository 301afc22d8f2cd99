package syntax

// This file reads contract lines: it tells them from ordinary comments, and
// parses each clause. contract_attach.go decides what a clause belongs to.
//
// The contract operators bind more loosely than any of Python's, <==> loosest,
// and both group to the right. A quantifier may stand wherever an operand may,
// and its body takes all that it can: up to a closing bracket, a comma between
// items, or the end of the clause.

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A comment is one that holds an at sign.
type comment struct {
	text  string // from its '#'
	off   int
	pos   Pos
	next  int  // the index of the token after it
	alone bool // it stands between logical lines
}

// body returns what follows the marker of a contract line.
func (c *comment) body() (string, bool) { return contractBody(c.text) }

func contractBody(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, "#@")
	if !ok {
		rest, ok = strings.CutPrefix(text, "# @")
	}
	return rest, ok && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

// An entry is a clause, or a line that fails to be one, waiting to be attached.
type entry struct {
	pos    Pos // of its '#'
	alone  bool
	clause *Clause
	stmt   Stmt // for an import
	err    *Error
}

const clauseWords = "requires ensures invariant decreases mutates verified ghost_ensures proof trigger loop import from"

// readContracts parses the contract lines among the comments that file set aside.
func readContracts(m *Module, file *lexer) (entries []entry) {
	r := &contractReader{module: m, file: file, comments: file.comments}
	broken := 0 // the last line of a clause that did not parse
	for ; len(r.comments) > 0; r.comments = r.comments[1:] {
		c := r.comments[0]
		e := entry{pos: c.pos, alone: c.alone}
		body, marked := c.body()
		if !marked {
			if e.err = r.nearMiss(c); e.err != nil {
				entries = append(entries, e)
			}
			continue
		}
		if body = strings.TrimSpace(body); body == "" || body[0] == '#' {
			continue
		}
		if e.err = catch(func() { r.clause(&e) }); e.err != nil {
			leftover := e.err.Code == CodeUnknown && c.pos.Line == broken+1 && strings.HasPrefix(c.text[strings.IndexByte(c.text, '@'):], "@  ")
			if broken = r.comments[0].pos.Line; leftover && len(entries) > 0 {
				continue // the rest of a clause already reported
			}
			if e.clause = nil; e.err.Code == CodeSyntax {
				e.err.Code = CodeMalformed
			}
		}
		entries = append(entries, e)
	}
	return entries
}

type contractReader struct {
	module   *Module
	file     *lexer
	comments []comment // the first is being read
	names    map[string]bool
}

// nearMiss reports a comment that is no contract line but was surely meant as one.
func (r *contractReader) nearMiss(c comment) *Error {
	text := c.text
	if !c.alone { // after code, a contract may also follow another comment, such as `# noqa`
		if i := max(strings.LastIndex(text, "#@"), strings.LastIndex(text, "# @")); i > 0 {
			text = text[i:]
		}
	}
	rest, ok := strings.CutPrefix(strings.TrimLeftFunc(text[1:], unicode.IsSpace), "@")
	if !ok {
		return nil
	}
	words := strings.TrimLeftFunc(rest, unicode.IsSpace)
	after := strings.TrimLeftFunc(words, func(r rune) bool { return isIdentifierRune(r, false) })
	word := words[:len(words)-len(after)]
	meant, distance := closestClauseWord(word)
	_, notExpr := ParseExpr(rest)
	switch generic := meant == "loop" || meant == "import" || meant == "from" || meant == "trigger"; {
	case distance > 1 || distance > 0 && (generic || notExpr == nil):
		return nil
	case words != rest: // only the spacing is wrong
	case generic && !strings.HasPrefix(after, " invariant") && (meant != "loop" || !strings.ContainsAny(after, "123456789")):
		return nil
	case notExpr == nil && (strings.HasPrefix(after, ".") || r.uses(word)):
		return nil // a decorator, commented out
	}
	return &Error{c.pos, CodeMalformed, fmt.Sprintf(
		"this comment looks like a contract but is not one: write `# @ %s` on a line of its own, with one space on each side of the @", meant)}
}

// uses reports whether the file's code mentions a name.
func (r *contractReader) uses(name string) bool {
	if r.names == nil {
		r.names = map[string]bool{}
		for _, t := range r.file.tokens {
			if t.kind == tName {
				r.names[r.file.src[t.off:t.end]] = true
			}
		}
	}
	return r.names[name]
}

// closestClauseWord returns the keyword that is fewest edits from word, and how many.
func closestClauseWord(word string) (closest string, distance int) {
	word = strings.ToLower(word[:min(len(word), 32)])
	distance = len(clauseWords)
	for keyword := range strings.FieldsSeq(clauseWords) {
		row := make([]int, len(keyword)+1)
		for j := range row {
			row[j] = j
		}
		for i := range len(word) {
			diagonal := row[0]
			row[0] = i + 1
			for j := range len(keyword) {
				if word[i] != keyword[j] {
					diagonal++
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
			}
		}
		if row[len(keyword)] < distance {
			closest, distance = keyword, row[len(keyword)]
		}
	}
	return closest, distance
}

// lex returns the tokens of the clause that starts at the first comment, and
// leaves its last line first.
func (r *contractReader) lex() *lexer {
	l := &lexer{ascii: r.file.ascii}
	enter := func() {
		c := r.comments[0]
		body, _ := c.body()
		end := c.off + len(c.text)
		l.src, l.off, l.line, l.lineStart = r.file.src[:end], end-len(body), c.pos.Line, r.module.starts[c.pos.Line-1]
	}
	l.nextLine = func() bool {
		last := r.comments[0]
		for i := 1; i < len(r.comments) && r.comments[i].next == last.next; i++ {
			if _, marked := r.comments[i].body(); marked {
				r.comments = r.comments[i:]
				enter()
				return true
			}
			if r.nearMiss(r.comments[i]) != nil || strings.HasPrefix(strings.TrimLeft(r.comments[i].text, "# "), "@") {
				break // it may be a line of this clause with a bad marker
			}
		}
		return false
	}
	enter()
	l.run(l.scan)
	return l
}

func (r *contractReader) clause(e *entry) {
	p := newParser(r.lex())
	first := p.tok
	if first.kind == tError {
		panic(p.lexer.err)
	}
	word := p.text(first)
	c := &Clause{Kind: ClauseKind(word)}
	if !slices.Contains(strings.Fields(clauseWords), word) {
		hint := "a clause starts with " + strings.Join(strings.Fields(clauseWords)[:7], ", ") + " or proof, and continues on the next line only inside brackets"
		if meant, distance := closestClauseWord(word); distance <= len(meant)/3 {
			hint = "did you mean `" + meant + "`?"
		}
		fail(first.pos(), CodeUnknown, "unknown clause `%.40s`; %s", word, hint)
	}
	if first.kind == tName {
		p.next()
	}
	if word == "loop" {
		n, err := strconv.Atoi(p.text(p.tok))
		if err != nil || n < 1 {
			p.expected("the number of a loop, from 1")
		}
		if p.next(); !p.atWord(string(Invariant)) && !p.atWord(string(Decreases)) {
			p.expected("`invariant` or `decreases`")
		}
		c.Loop, c.Kind = n, ClauseKind("loop "+p.text(p.next()))
	}
	start := p.index
	if first.kind != tName {
		c.Kind, e.stmt = ImportClause, p.simple()
	} else {
		c.Exprs = p.clauseExpressions(c.Kind)
	}
	p.expect(tEOF, "the end of the clause")
	for _, x := range c.Exprs {
		checkExpr(x)
	}
	c.Span, c.Text = Span{first.pos(), p.peek(-1).endPos()}, p.oneLine(start)
	e.clause = c
}

func (p *parser) clauseExpressions(k ClauseKind) []Expr {
	switch k {
	case Verified:
		return nil
	case Mutates:
		names := []Expr{p.name()}
		for p.accept(tComma) {
			names = append(names, p.name())
		}
		return names
	case Decreases, LoopDecreases, Trigger:
		return p.moreItems(p.expression(), p.expression)
	}
	e := p.expression()
	if _, call := e.(*Call); k == ProofClause && !call {
		reject(e, "`proof` takes one call of a lemma, such as `proof lemma(x)`")
	}
	return []Expr{e}
}

// oneLine returns the source from the token start on, with its lines joined.
func (p *parser) oneLine(start int) string {
	var b strings.Builder
	for i := start; i < len(p.tokens)-1; i++ {
		t := &p.tokens[i]
		if i > start {
			if before := &p.tokens[i-1]; before.endLine == t.line {
				b.WriteString(p.src[before.end:t.off])
			} else if !before.kind.opens() && !t.kind.closes() {
				b.WriteByte(' ')
			}
		}
		b.WriteString(p.text(t))
	}
	return b.String()
}

func (p *parser) equivalence() Expr {
	p.enter()
	defer p.leave()
	from, left := p.tok.pos(), p.implication()
	if !p.accept(tIff) {
		return left
	}
	right := p.equivalence()
	return &Iff{p.span(from), left, right}
}

func (p *parser) implication() Expr {
	from, left := p.tok.pos(), p.conditional()
	if !p.accept(tImplies) {
		return left
	}
	p.enter()
	defer p.leave()
	right := p.implication()
	return &Implies{p.span(from), left, right}
}

// atQuantifier tells a quantifier from a variable or function named forall or exists.
func (p *parser) atQuantifier() bool {
	if !p.atWord("forall") && !p.atWord("exists") {
		return false
	}
	if next := p.peek(1).kind; !next.opens() {
		return next == tName
	}
	n := p.afterBracket(1)
	if k := p.peek(n).kind; k != tIn && k != tComma {
		return false
	}
	for depth := 0; depth >= 0 && p.peek(n).kind > tError; n++ {
		switch t := p.peek(n); {
		case t.kind.opens():
			depth++
		case t.kind.closes():
			depth--
		case depth > 0:
		case t.kind == tColon:
			return p.peek(n+1).kind == tColon
		case p.text(t) == "forall" || p.text(t) == "exists":
			return false
		}
	}
	return false
}

func (p *parser) quantifier() Expr {
	p.enter()
	defer p.leave()
	q := &Quantifier{Exists: p.atWord("exists")}
	from := p.next().pos()
	for more := true; more; more = p.accept(tComma) {
		q.Generators = append(q.Generators, p.binder(p.tok.pos()))
	}
	if second := p.peek(1); p.tok.kind != tColon || second.kind != tColon || second.off != p.tok.end {
		p.expected("'::' before the body of the quantifier")
	}
	p.seek(p.index + 2)
	q.Body = p.expression()
	q.Span = p.span(from)
	return q
}

// HasContracts reports whether a file has a contract line, well-formed or not.
// It only lexes, so it also answers for a file that does not parse.
func HasContracts(src []byte) bool {
	if !bytes.Contains(src, []byte("@")) {
		return false
	}
	text := decodeLeniently(src)
	l := &lexer{src: text, line: 1}
	l.run(l.file)
	r := &contractReader{file: l}
	for _, c := range l.comments {
		if _, marked := c.body(); marked || r.nearMiss(c) != nil {
			return true
		}
	}
	unread := text[l.off:] // after a fault, anything may be a comment
	return strings.Contains(unread, "#@ ") || strings.Contains(unread, "# @ ")
}
