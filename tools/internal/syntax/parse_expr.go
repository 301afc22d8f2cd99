package syntax

// atExpression reports whether the current token can start an expression or a starred one.
func (p *parser) atExpression() bool {
	switch p.tok.kind {
	case tName, tNumber, tString, tFStart, tLParen, tLBracket, tLBrace, tEllipsis, tStar,
		tFalse, tNone, tTrue, tAwait, tLambda, tNot:
		return true
	case tOperator:
		return p.tok.op == Add || p.tok.op == Sub || p.tok.op == Invert
	}
	return false
}

// expressionList parses items separated by commas. With a comma, they form a tuple.
func (p *parser) expressionList(item func() Expr) Expr {
	from := p.tok.pos()
	first := item()
	if p.tok.kind != tComma {
		return first
	}
	elts := p.moreItems(first, item)
	return &Tuple{Span: p.span(from), Elts: elts}
}

// moreItems parses the rest of a list that may end in a comma.
func (p *parser) moreItems(first Expr, item func() Expr) []Expr {
	mark := p.exprs.mark()
	p.exprs.push(first)
	for p.accept(tComma) && p.atExpression() {
		p.exprs.push(item())
	}
	return p.exprs.pop(mark)
}

func (p *parser) starExpressions() Expr { return p.expressionList(p.starExpression) }

// starredOr parses `*` and an operand if a star is next, and otherwise plain.
func (p *parser) starredOr(plain, operand func() Expr) Expr {
	if p.tok.kind != tStar {
		return plain()
	}
	from := p.next().pos()
	value := operand()
	return &Starred{Span: p.span(from), Value: value}
}

func (p *parser) starExpression() Expr { return p.starredOr(p.expression, p.bitwiseOr) }

func (p *parser) starNamedExpression() Expr { return p.starredOr(p.namedExpression, p.bitwiseOr) }

func (p *parser) atWalrus() bool { return p.tok.kind == tName && p.peek(1).kind == tWalrus }

func (p *parser) namedExpression() Expr {
	if !p.atWalrus() {
		return p.expression()
	}
	target := p.name()
	target.Ctx = Store
	p.next()
	value := p.expression()
	return &NamedExpr{p.span(target.From), target, value}
}

// assignedValue parses what may stand right of `=`.
func (p *parser) assignedValue() Expr {
	if p.tok.kind != tYield {
		return p.starExpressions()
	}
	from := p.next().pos()
	if p.accept(tFrom) {
		value := p.expression()
		return &YieldFrom{p.span(from), value}
	}
	var value Expr
	if p.atExpression() {
		value = p.starExpressions()
	}
	return &Yield{p.span(from), value}
}

func (p *parser) expression() Expr {
	if p.contract {
		return p.equivalence()
	}
	return p.conditional()
}

func (p *parser) conditional() Expr {
	p.enter()
	defer p.leave()
	from := p.tok.pos()
	if p.accept(tLambda) {
		args := p.parameters(tColon)
		p.expect(tColon, "':'")
		body := p.conditional()
		return &Lambda{p.span(from), args, body}
	}
	body := p.disjunction()
	if !p.accept(tIf) {
		return body
	}
	test := p.disjunction()
	p.expect(tElse, "'else' after the condition")
	orelse := p.conditional()
	return &IfExp{p.span(from), test, body, orelse}
}

// A level is how tightly an operator binds.
type level uint8

const (
	levelTuple level = iota // and yield, and :=
	levelIff
	levelImplies
	levelConditional
	levelOr
	levelAnd
	levelNot
	levelCompare
	levelBitOr
	levelBitXor
	levelBitAnd
	levelShift
	levelSum
	levelTerm
	levelUnary
	levelPower
	levelAwait
	levelAtom
)

var operatorLevel = [...]level{
	Or: levelOr, And: levelAnd, Not: levelNot, BitOr: levelBitOr, BitXor: levelBitXor, BitAnd: levelBitAnd,
	LShift: levelShift, RShift: levelShift, Add: levelSum, Sub: levelSum,
	Mult: levelTerm, MatMult: levelTerm, Div: levelTerm, Mod: levelTerm, FloorDiv: levelTerm,
	Invert: levelUnary, UAdd: levelUnary, USub: levelUnary, Pow: levelPower,
}

func (p *parser) disjunction() Expr { return p.operators(levelOr) }
func (p *parser) bitwiseOr() Expr   { return p.operators(levelBitOr) }

// infixLevel returns the level of the infix operator that is next, or levelTuple.
func (p *parser) infixLevel() level {
	switch p.tok.kind {
	case tOr:
		return levelOr
	case tAnd:
		return levelAnd
	case tCompare, tIn, tIs:
		return levelCompare
	case tNot:
		if p.peek(1).kind == tIn {
			return levelCompare
		}
	case tOperator, tStar, tPower:
		if p.tok.op != Invert {
			return operatorLevel[p.tok.op]
		}
	}
	return levelTuple
}

// operators parses, by precedence climbing, an expression whose operators bind at least as tightly as least.
func (p *parser) operators(least level) Expr {
	from := p.tok.pos()
	left := p.operand(least)
	for {
		switch at := p.infixLevel(); {
		case at < least:
			return left
		case at == levelCompare:
			left = p.comparison(from, left)
		case at <= levelAnd:
			left = p.boolChain(from, left, at)
		default:
			op := p.next().op
			if at++; op == Pow {
				at = levelUnary
			}
			p.enter()
			right := p.operators(at)
			p.leave()
			left = &BinOp{p.span(from), left, op, right}
		}
	}
}

func (p *parser) boolChain(from Pos, first Expr, at level) Expr {
	op, k := Or, p.tok.kind
	if k == tAnd {
		op = And
	}
	mark := p.exprs.mark()
	p.exprs.push(first)
	for p.accept(k) {
		p.exprs.push(p.operators(at + 1))
	}
	return &BoolOp{p.span(from), op, p.exprs.pop(mark)}
}

func (p *parser) comparison(from Pos, left Expr) Expr {
	var ops []Operator
	mark := p.exprs.mark()
	for p.infixLevel() == levelCompare {
		t := p.next()
		op := t.op
		switch t.kind {
		case tIn:
			op = In
		case tNot:
			p.next()
			op = NotIn
		case tIs:
			if op = Is; p.accept(tNot) {
				op = IsNot
			}
		}
		ops = append(ops, op)
		p.exprs.push(p.bitwiseOr())
	}
	return &Compare{p.span(from), left, ops, p.exprs.pop(mark)}
}

// operand parses a primary with its prefix operators.
func (p *parser) operand(least level) Expr {
	var op Operator
	switch t := p.tok; {
	case t.kind == tNot && least <= levelNot:
		op = Not
	case t.kind == tAwait:
		p.next()
		value := p.primary()
		return &Await{p.span(t.pos()), value}
	case t.kind != tOperator:
		return p.primary()
	case t.op == Add:
		op = UAdd
	case t.op == Sub:
		op = USub
	case t.op == Invert:
		op = Invert
	default:
		p.expected("an expression")
	}
	from := p.next().pos()
	p.enter()
	operand := p.operators(operatorLevel[op])
	p.leave()
	return &UnaryOp{p.span(from), op, operand}
}

func (p *parser) primary() Expr {
	if p.contract && p.atQuantifier() {
		return p.quantifier()
	}
	from := p.tok.pos()
	for e := p.atom(); ; {
		switch p.tok.kind {
		case tDot:
			p.next()
			attr := p.identifier()
			e = p.attributes.new(Attribute{Span: p.span(from), Value: e, Attr: attr})
		case tLParen:
			args, keywords := p.arguments(true)
			e = p.calls.new(Call{p.span(from), e, args, keywords})
		case tLBracket:
			p.next()
			slice := p.slices()
			p.expect(tRBracket, "',' or ']'")
			e = &Subscript{Span: p.span(from), Value: e, Slice: slice}
		default:
			return e
		}
	}
}

// arguments parses the parentheses of a call or a class statement.
func (p *parser) arguments(call bool) (args []Expr, keywords []*Keyword) {
	open := p.next().pos()
	mark := p.exprs.mark()
	unpacked := false
	for p.tok.kind != tRParen {
		from := p.tok.pos()
		switch {
		case p.accept(tPower):
			value := p.expression()
			keywords = append(keywords, &Keyword{p.span(from), "", value})
			unpacked = true
		case p.tok.kind == tName && p.peek(1).kind == tAssign:
			name := p.identifier()
			p.next()
			value := p.expression()
			keywords = append(keywords, &Keyword{p.span(from), name, value})
		default:
			if unpacked || len(keywords) > 0 && p.tok.kind != tStar && p.atExpression() {
				p.fail("positional argument follows keyword argument")
			}
			arg := p.starredOr(p.namedExpression, p.expression)
			if p.atComprehension() {
				generators := p.comprehensions(arg)
				if !call || p.exprs.mark() > mark || p.tok.kind == tComma {
					reject(arg, "generator expression must be parenthesized")
				}
				arg = &GeneratorExp{Span{open, p.tok.endPos()}, arg, generators}
			}
			p.exprs.push(arg)
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRParen, "',' or ')'")
	return p.exprs.pop(mark), keywords
}

func (p *parser) slices() Expr {
	from := p.tok.pos()
	first := p.slice()
	if _, starred := first.(*Starred); !starred && p.tok.kind != tComma {
		return first
	}
	elts := []Expr{first}
	for p.accept(tComma) && p.tok.kind != tRBracket {
		elts = append(elts, p.slice())
	}
	return &Tuple{Span: p.span(from), Elts: elts}
}

func (p *parser) slice() Expr {
	if p.tok.kind == tStar || p.atWalrus() {
		return p.starredOr(p.namedExpression, p.expression)
	}
	from := p.tok.pos()
	var lower, upper, step Expr
	if p.tok.kind != tColon {
		lower = p.expression()
	}
	if !p.accept(tColon) {
		return lower
	}
	if p.atExpression() {
		upper = p.expression()
	}
	if p.accept(tColon) && p.atExpression() {
		step = p.expression()
	}
	return &Slice{p.span(from), lower, upper, step}
}

func (p *parser) constant(value any) Expr { return p.constants.new(Constant{p.next().span(), value}) }

func (p *parser) atom() Expr {
	switch p.tok.kind {
	case tName:
		return p.name()
	case tNumber:
		return p.constant(p.numberValue(p.tok))
	case tString, tFStart:
		return p.strings()
	case tNone:
		return p.constant(nil)
	case tTrue, tFalse:
		return p.constant(p.tok.kind == tTrue)
	case tEllipsis:
		return p.constant(Ellipsis{})
	case tLParen:
		return p.parenthesized()
	case tLBracket:
		return p.list()
	case tLBrace:
		return p.braces()
	}
	p.expected("an expression")
	return nil
}

func (p *parser) parenthesized() Expr {
	from := p.next().pos()
	if p.accept(tRParen) {
		return &Tuple{Span: p.span(from)}
	}
	if p.tok.kind == tYield {
		e := p.assignedValue()
		p.expect(tRParen, "')'")
		return e
	}
	first := p.starNamedExpression()
	switch {
	case p.atComprehension():
		generators := p.comprehensions(first)
		p.expect(tRParen, "')'")
		return &GeneratorExp{p.span(from), first, generators}
	case p.tok.kind == tComma:
		elts := p.moreItems(first, p.starNamedExpression)
		p.expect(tRParen, "',' or ')'")
		return &Tuple{Span: p.span(from), Elts: elts}
	}
	p.expect(tRParen, "')'")
	if _, starred := first.(*Starred); starred {
		reject(first, "cannot use a starred expression here")
	}
	return first
}

func (p *parser) list() Expr {
	from := p.next().pos()
	if p.accept(tRBracket) {
		return &List{Span: p.span(from)}
	}
	first := p.starNamedExpression()
	if p.atComprehension() {
		generators := p.comprehensions(first)
		p.expect(tRBracket, "']'")
		return &ListComp{p.span(from), first, generators}
	}
	elts := p.moreItems(first, p.starNamedExpression)
	p.expect(tRBracket, "',' or ']'")
	return &List{Span: p.span(from), Elts: elts}
}

func (p *parser) braces() Expr {
	from := p.next().pos()
	if p.tok.kind == tRBrace || p.tok.kind == tPower {
		return p.dict(from, nil)
	}
	canBeKey := p.tok.kind != tStar && !p.atWalrus()
	first := p.starNamedExpression()
	switch {
	case canBeKey && p.tok.kind == tColon:
		return p.dict(from, first)
	case p.atComprehension():
		generators := p.comprehensions(first)
		p.expect(tRBrace, "'}'")
		return &SetComp{p.span(from), first, generators}
	}
	elts := p.moreItems(first, p.starNamedExpression)
	p.expect(tRBrace, "',' or '}'")
	return &Set{p.span(from), elts}
}

// dict parses a dictionary whose first key, if not nil, has been read.
func (p *parser) dict(from Pos, key Expr) Expr {
	var keys, values []Expr
	for ; p.tok.kind != tRBrace; key = nil {
		var value Expr
		if key == nil && p.accept(tPower) {
			value = p.bitwiseOr()
		} else {
			if key == nil {
				key = p.expression()
			}
			p.expect(tColon, "':' after the dictionary key")
			value = p.expression()
			if len(keys) == 0 && p.atComprehension() {
				generators := p.comprehensions(value)
				p.expect(tRBrace, "'}'")
				return &DictComp{p.span(from), key, value, generators}
			}
		}
		keys, values = append(keys, key), append(values, value)
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace, "',' or '}'")
	return &Dict{p.span(from), keys, values}
}

func (p *parser) atComprehension() bool {
	return p.tok.kind == tFor || p.tok.kind == tAsync && p.peek(1).kind == tFor
}

// comprehensions parses the `for` clauses that follow elt.
func (p *parser) comprehensions(elt Expr) (generators []*Comprehension) {
	if _, starred := elt.(*Starred); starred {
		reject(elt, "iterable unpacking cannot be used in a comprehension")
	}
	for p.atComprehension() {
		from, async := p.tok.pos(), p.accept(tAsync)
		p.next()
		c := p.binder(from)
		c.IsAsync = async
		generators = append(generators, c)
	}
	return generators
}

// binder parses `targets in iterable if condition...`.
func (p *parser) binder(from Pos) *Comprehension {
	c := &Comprehension{Target: p.targets()}
	p.expect(tIn, "'in'")
	c.Iter = p.disjunction()
	for p.accept(tIf) {
		c.Ifs = append(c.Ifs, p.disjunction())
	}
	c.Span = p.span(from)
	return c
}

func (p *parser) target() Expr { return p.starredOr(p.bitwiseOr, p.bitwiseOr) }

func (p *parser) targets() Expr { return asTarget(p.expressionList(p.target), Store) }

// asTarget marks e as assigned or deleted, if it can be.
func asTarget(e Expr, ctx Context) Expr {
	var inner []Expr
	switch e := e.(type) {
	case *Name:
		e.Ctx = ctx
	case *Attribute:
		e.Ctx = ctx
	case *Subscript:
		e.Ctx = ctx
	case *Tuple:
		e.Ctx, inner = ctx, e.Elts
	case *List:
		e.Ctx, inner = ctx, e.Elts
	case *Starred:
		if ctx == Del {
			reject(e, "cannot delete a starred expression")
		}
		e.Ctx, inner = ctx, []Expr{e.Value}
	default:
		if ctx == Del {
			reject(e, "cannot delete this expression")
		}
		reject(e, "cannot assign to this expression")
	}
	for _, elt := range inner {
		asTarget(elt, ctx)
	}
	return e
}
