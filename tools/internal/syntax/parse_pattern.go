package syntax

func (p *parser) matchStatement() Stmt {
	from := p.next().pos()
	s := &Match{Subject: p.expressionList(p.starNamedExpression)}
	p.expect(tColon, "':'")
	p.expect(tNewline, "the end of the line")
	p.expect(tIndent, "an indented block")
	for !p.accept(tDedent) {
		if !p.atWord("case") {
			p.expected("'case'")
		}
		start := p.next().pos()
		c := &MatchCase{Pattern: p.casePattern()}
		if p.accept(tIf) {
			c.Guard = p.namedExpression()
		}
		c.Body = p.block()
		c.Span = p.span(start)
		s.Cases = append(s.Cases, c)
	}
	s.Span = p.span(from)
	return s
}

func (p *parser) casePattern() Pattern {
	from := p.tok.pos()
	patterns, single := p.sequenceItems()
	if single {
		return notStar(patterns[0])
	}
	if patterns == nil {
		p.expected("a pattern")
	}
	return &MatchSequence{p.span(from), patterns}
}

func notStar(pattern Pattern) Pattern {
	if _, star := pattern.(*MatchStar); star {
		reject(pattern, "a star pattern must be part of a sequence")
	}
	return pattern
}

// sequenceItems parses patterns separated by commas. It also reports whether
// they are one pattern with no comma, which only square brackets make a sequence.
func (p *parser) sequenceItems() (patterns []Pattern, single bool) {
	for p.atExpression() {
		if star := p.tok; p.accept(tStar) {
			name := p.captureName(true)
			patterns = append(patterns, &MatchStar{p.span(star.pos()), name})
		} else {
			patterns = append(patterns, p.pattern())
		}
		if !p.accept(tComma) {
			return patterns, len(patterns) == 1
		}
	}
	return patterns, false
}

// captureName parses a name to bind. The wildcard, where allowed, is "".
func (p *parser) captureName(wildcard bool) string {
	if !p.atWord("_") {
		return p.identifier()
	}
	if !wildcard {
		p.fail("cannot use '_' as a target")
	}
	p.next()
	return ""
}

func (p *parser) pattern() Pattern {
	from, pattern := p.tok.pos(), p.closedPattern()
	choices := []Pattern{pattern}
	for p.tok.kind == tOperator && p.tok.op == BitOr {
		p.next()
		choices = append(choices, p.closedPattern())
	}
	if len(choices) > 1 {
		pattern = &MatchOr{p.span(from), choices}
	}
	if !p.accept(tAs) {
		return pattern
	}
	name := p.captureName(false)
	return &MatchAs{p.span(from), pattern, name}
}

func (p *parser) closedPattern() Pattern {
	from := p.tok.pos()
	switch p.tok.kind {
	case tNone:
		return &MatchSingleton{p.next().span(), nil}
	case tTrue, tFalse:
		t := p.next()
		return &MatchSingleton{t.span(), t.kind == tTrue}
	case tLParen:
		p.next()
		patterns, single := p.sequenceItems()
		p.expect(tRParen, "',' or ')'")
		if !single {
			return &MatchSequence{p.span(from), patterns}
		}
		return notStar(patterns[0])
	case tLBracket:
		p.next()
		patterns, _ := p.sequenceItems()
		p.expect(tRBracket, "',' or ']'")
		return &MatchSequence{p.span(from), patterns}
	case tLBrace:
		return p.mappingPattern()
	case tName:
		if next := p.peek(1).kind; p.atWord("_") || next != tDot && next != tLParen {
			name := p.captureName(true)
			return &MatchAs{Span: p.span(from), Name: name}
		}
	}
	named := p.tok.kind == tName
	value := p.patternValue()
	if named && p.accept(tLParen) {
		return p.classPattern(value)
	}
	return &MatchValue{p.span(from), value}
}

// patternValue parses a literal or a dotted name.
func (p *parser) patternValue() Expr {
	from := p.tok.pos()
	switch p.tok.kind {
	case tName:
		var e Expr = p.name()
		for p.accept(tDot) {
			attr := p.identifier()
			e = &Attribute{Span: p.span(from), Value: e, Attr: attr}
		}
		return e
	case tString, tFStart, tNone, tTrue, tFalse:
		e := p.atom()
		if _, ok := e.(*Constant); !ok {
			reject(e, "patterns may only match literals and attribute lookups")
		}
		return e
	}
	number := func() (e Expr, imaginary bool) {
		if p.tok.kind != tNumber {
			p.expected("a pattern")
		}
		value := p.numberValue(p.tok)
		_, imaginary = value.(complex128)
		return p.constant(value), imaginary
	}
	negative := p.tok.op == Sub && p.accept(tOperator)
	left, leftImaginary := number()
	if negative {
		left = &UnaryOp{p.span(from), USub, left}
	}
	op := p.tok.op
	if op != Add && op != Sub || !p.accept(tOperator) {
		return left
	}
	right, rightImaginary := number()
	if leftImaginary || !rightImaginary {
		reject(left, "a complex literal is a real number plus or minus an imaginary one")
	}
	return &BinOp{p.span(from), left, op, right}
}

func (p *parser) mappingPattern() Pattern {
	from, m := p.next().pos(), new(MatchMapping)
	for p.tok.kind != tRBrace && m.Rest == "" {
		if p.accept(tPower) {
			m.Rest = p.captureName(false)
		} else {
			key := p.patternValue()
			if _, bare := key.(*Name); bare {
				reject(key, "a mapping pattern's key must be a literal or a dotted name")
			}
			p.expect(tColon, "':'")
			m.Keys, m.Patterns = append(m.Keys, key), append(m.Patterns, p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace, "'}'")
	m.Span = p.span(from)
	return m
}

func (p *parser) classPattern(class Expr) Pattern {
	m := &MatchClass{Cls: class}
	for p.tok.kind != tRParen {
		if p.tok.kind == tName && p.peek(1).kind == tAssign {
			m.KwdAttrs = append(m.KwdAttrs, p.identifier())
			p.next()
			m.KwdPatterns = append(m.KwdPatterns, p.pattern())
		} else if m.KwdAttrs != nil {
			p.fail("positional patterns follow keyword patterns")
		} else {
			m.Patterns = append(m.Patterns, p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRParen, "',' or ')'")
	m.Span = p.span(class.Pos())
	return m
}
