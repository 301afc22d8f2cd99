package syntax

import "strings"

// statements parses up to and including the token end.
func (p *parser) statements(end kind) []Stmt {
	mark := p.stmts.mark()
	for !p.accept(end) {
		if s := p.compound(); s != nil {
			p.stmts.push(s)
		} else {
			p.simpleStatements()
		}
	}
	return p.stmts.pop(mark)
}

// simpleStatements pushes the statements of one logical line.
func (p *parser) simpleStatements() {
	p.stmts.push(p.simple())
	for p.accept(tSemicolon) && p.tok.kind != tNewline {
		p.stmts.push(p.simple())
	}
	p.expect(tNewline, "the end of the statement")
}

// block parses a colon and the suite after it.
func (p *parser) block() []Stmt {
	p.expect(tColon, "':'")
	if p.accept(tNewline) {
		p.expect(tIndent, "an indented block")
		return p.statements(tDedent)
	}
	mark := p.stmts.mark()
	p.simpleStatements()
	return p.stmts.pop(mark)
}

func (p *parser) blockAfter(k kind) []Stmt {
	if !p.accept(k) {
		return nil
	}
	return p.block()
}

// expressionAfter parses an expression if the token k introduces one.
func (p *parser) expressionAfter(k kind) Expr {
	if !p.accept(k) {
		return nil
	}
	return p.expression()
}

func (p *parser) simple() Stmt {
	from := p.tok.pos()
	switch p.tok.kind {
	case tPass:
		return &Pass{p.next().span()}
	case tBreak:
		return &Break{p.next().span()}
	case tContinue:
		return &Continue{p.next().span()}
	case tReturn:
		var value Expr
		if p.next(); p.atExpression() {
			value = p.starExpressions()
		}
		return &Return{p.span(from), value}
	case tRaise:
		var exc, cause Expr
		if p.next(); p.atExpression() {
			exc = p.expression()
			cause = p.expressionAfter(tFrom)
		}
		return &Raise{p.span(from), exc, cause}
	case tAssert:
		p.next()
		test := p.expression()
		msg := p.expressionAfter(tComma)
		return &Assert{p.span(from), test, msg}
	case tDel:
		p.next()
		targets := p.moreItems(p.target(), p.target)
		for _, t := range targets {
			asTarget(t, Del)
		}
		return &Delete{p.span(from), targets}
	case tGlobal, tNonlocal:
		global := p.next().kind == tGlobal
		names := []string{p.identifier()}
		for p.accept(tComma) {
			names = append(names, p.identifier())
		}
		if global {
			return &Global{p.span(from), names}
		}
		return &Nonlocal{p.span(from), names}
	case tImport:
		p.next()
		names := p.aliases(p.dottedName, false)
		return &Import{p.span(from), names}
	case tFrom:
		return p.importFrom()
	}
	if p.atWord("type") && p.peek(1).kind == tName {
		p.lexer.features.need(12, p.next().pos(), "a type statement")
		name := p.name()
		name.Ctx = Store
		params := p.typeParams()
		p.expect(tAssign, "'='")
		value := p.expression()
		return &TypeAlias{p.span(from), name, params, value}
	}
	return p.assignment()
}

// assignment parses a statement that starts with an expression.
func (p *parser) assignment() Stmt {
	start := p.tok
	from, first := start.pos(), p.assignedValue()
	switch p.tok.kind {
	case tAssign:
		mark := p.exprs.mark()
		for p.accept(tAssign) {
			p.exprs.push(asTarget(first, Store))
			first = p.assignedValue()
		}
		return &Assign{p.span(from), p.exprs.pop(mark), first}
	case tAugAssign:
		singleTarget(first, "augmented assignment")
		op := p.next().op
		value := p.assignedValue()
		return &AugAssign{p.span(from), first, op, value}
	case tColon:
		p.next()
		annotation := p.expression()
		singleTarget(first, "an annotation")
		var value Expr
		if p.accept(tAssign) {
			value = p.assignedValue()
		}
		_, name := first.(*Name)
		return &AnnAssign{p.span(from), first, annotation, value, name && start.kind == tName}
	}
	return &ExprStmt{p.span(from), first}
}

func singleTarget(e Expr, what string) {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		asTarget(e, Store)
	default:
		reject(e, "illegal target for %s", what)
	}
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier()}
	for p.accept(tDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

func (p *parser) aliases(name func() string, parenthesized bool) (names []*Alias) {
	for {
		from := p.tok.pos()
		a := &Alias{Name: name()}
		if p.accept(tAs) {
			a.Asname = p.identifier()
		}
		a.Span = p.span(from)
		names = append(names, a)
		if !p.accept(tComma) || parenthesized && p.tok.kind == tRParen {
			return names
		}
	}
}

func (p *parser) importFrom() Stmt {
	from, s := p.next().pos(), new(ImportFrom)
	for p.tok.kind == tDot || p.tok.kind == tEllipsis {
		s.Level += len(p.text(p.next()))
	}
	if s.Level == 0 || p.tok.kind != tImport {
		s.Module = p.dottedName()
	}
	p.expect(tImport, "'import'")
	switch {
	case p.tok.kind == tStar:
		s.Names = []*Alias{{Span: p.next().span(), Name: "*"}}
	case p.accept(tLParen):
		s.Names = p.aliases(p.identifier, true)
		p.expect(tRParen, "',' or ')'")
	default:
		s.Names = p.aliases(p.identifier, false)
	}
	s.Span = p.span(from)
	return s
}

// compound parses a compound statement, or returns nil if none is next.
func (p *parser) compound() Stmt {
	from := p.tok.pos()
	switch p.tok.kind {
	case tDef, tClass:
		return p.definition()
	case tOperator:
		if p.tok.op == MatMult {
			return p.definition()
		}
	case tIf:
		return p.ifStatement()
	case tWhile:
		p.next()
		s := &While{Test: p.namedExpression(), Body: p.block(), Orelse: p.blockAfter(tElse)}
		s.Span = p.span(from)
		return s
	case tFor:
		return p.forStatement()
	case tWith:
		return p.withStatement()
	case tTry:
		return p.tryStatement()
	case tAsync:
		switch p.peek(1).kind {
		case tFor:
			return p.forStatement()
		case tWith:
			return p.withStatement()
		}
		return p.definition()
	case tName:
		if p.atWord("match") && p.lineEndsInColon() {
			return p.matchStatement()
		}
	}
	return nil
}

// lineEndsInColon tells a match statement from a simple one, which never does.
func (p *parser) lineEndsInColon() bool {
	n := 1
	for p.peek(n).kind > tNewline {
		n++
	}
	return p.peek(n-1).kind == tColon
}

func (p *parser) ifStatement() Stmt {
	p.enter()
	defer p.leave()
	from := p.next().pos()
	s := &If{Test: p.namedExpression(), Body: p.block()}
	if p.tok.kind == tElif {
		s.Orelse = []Stmt{p.ifStatement()}
	} else {
		s.Orelse = p.blockAfter(tElse)
	}
	s.Span = p.span(from)
	return s
}

func (p *parser) forStatement() Stmt {
	from := p.tok.pos()
	s := &For{IsAsync: p.accept(tAsync)}
	p.next()
	s.Target = p.targets()
	p.expect(tIn, "'in'")
	s.Iter, s.Body, s.Orelse = p.starExpressions(), p.block(), p.blockAfter(tElse)
	s.Span = p.span(from)
	return s
}

func (p *parser) withStatement() Stmt {
	from := p.tok.pos()
	s := &With{IsAsync: p.accept(tAsync)}
	p.next()
	// In `with (...):` the parentheses hold items if they can, and else an expression.
	var asItems *Error
	if p.tok.kind == tLParen && p.peek(p.afterBracket(0)).kind == tColon {
		index, depth, mark := p.index, p.depth, p.exprs.mark()
		if asItems = catch(func() {
			p.next()
			s.Items = p.withItems(true)
			p.expect(tRParen, "',' or ')'")
		}); asItems != nil {
			p.seek(index)
			p.exprs.pop(mark)
			p.depth, s.Items = depth, nil
		}
	}
	if s.Items == nil {
		if err := catch(func() { s.Items = p.withItems(false) }); err != nil {
			if asItems != nil && err.Pos.Before(asItems.Pos) {
				err = asItems
			}
			panic(err)
		}
	}
	s.Body = p.block()
	s.Span = p.span(from)
	return s
}

func (p *parser) withItems(parenthesized bool) (items []*WithItem) {
	for {
		from := p.tok.pos()
		item := &WithItem{ContextExpr: p.expression()}
		if p.accept(tAs) {
			item.OptionalVars = asTarget(p.target(), Store)
		}
		item.Span = p.span(from)
		items = append(items, item)
		if !p.accept(tComma) || parenthesized && p.tok.kind == tRParen {
			return items
		}
	}
}

func (p *parser) tryStatement() Stmt {
	from := p.next().pos()
	s := &Try{Body: p.block()}
	for p.tok.kind == tExcept {
		start, star := p.next().pos(), p.accept(tStar)
		if len(s.Handlers) > 0 && star != s.IsStar {
			fail(start, CodeSyntax, "cannot have both 'except' and 'except*' on the same 'try'")
		}
		s.IsStar = star
		h := new(ExceptHandler)
		if star || p.tok.kind != tColon {
			h.Type, h.Name = p.exceptionTypes()
		}
		h.Body = p.block()
		h.Span = p.span(start)
		s.Handlers = append(s.Handlers, h)
	}
	if len(s.Handlers) > 0 {
		s.Orelse = p.blockAfter(tElse)
	} else if p.tok.kind != tFinally {
		p.expected("an 'except' or 'finally' block")
	}
	s.Finalbody = p.blockAfter(tFinally)
	s.Span = p.span(from)
	return s
}

func (p *parser) exceptionTypes() (types Expr, name string) {
	from, first := p.tok.pos(), p.expression()
	if p.accept(tAs) {
		return first, p.identifier()
	}
	if p.tok.kind != tComma {
		return first, ""
	}
	p.lexer.features.need(14, from, "a list of exception types without parentheses")
	elts := p.moreItems(first, p.expression)
	if p.tok.kind == tAs {
		fail(from, CodeSyntax, "multiple exception types must be parenthesized when using 'as'")
	}
	return &Tuple{Span: p.span(from), Elts: elts}, ""
}

// definition parses a def or class with its decorators.
func (p *parser) definition() Stmt {
	decorated := p.tok.pos()
	var decorators []Expr
	for p.tok.kind == tOperator && p.tok.op == MatMult {
		p.next()
		decorators = append(decorators, p.namedExpression())
		p.expect(tNewline, "the end of the decorator")
	}
	from := p.tok.pos()
	if p.accept(tClass) {
		c := &ClassDef{DecoratorList: decorators, decorated: decorated, NamePos: p.tok.pos()}
		c.Name, c.TypeParams = p.identifier(), p.typeParams()
		if p.tok.kind == tLParen {
			c.Bases, c.Keywords = p.arguments(false)
		}
		c.Body = p.block()
		c.Span = p.span(from)
		return c
	}
	f := &FunctionDef{DecoratorList: decorators, decorated: decorated, IsAsync: p.accept(tAsync)}
	p.expect(tDef, "'def'")
	f.NamePos = p.tok.pos()
	f.Name, f.TypeParams = p.identifier(), p.typeParams()
	p.expect(tLParen, "'('")
	f.Args = p.parameters(tRParen)
	p.expect(tRParen, "',' or ')'")
	f.Returns, f.Body = p.expressionAfter(tArrow), p.block()
	f.Span = p.span(from)
	return f
}

func (p *parser) typeParams() (params []*TypeParam) {
	if p.tok.kind != tLBracket {
		return nil
	}
	p.lexer.features.need(12, p.next().pos(), "a type parameter list")
	for {
		from, t := p.tok.pos(), new(TypeParam)
		if p.tok.kind == tStar || p.tok.kind == tPower {
			t.Stars = len(p.text(p.next()))
		}
		if t.Name = p.identifier(); t.Stars == 0 {
			t.Bound = p.expressionAfter(tColon)
		}
		if p.tok.kind == tAssign {
			if p.lexer.features.need(13, p.next().pos(), "a type parameter default"); t.Stars == 1 {
				t.DefaultValue = p.starExpression()
			} else {
				t.DefaultValue = p.expression()
			}
		}
		t.Span = p.span(from)
		params = append(params, t)
		if !p.accept(tComma) || p.tok.kind == tRBracket {
			p.expect(tRBracket, "',' or ']'")
			return params
		}
	}
}

// parameters parses up to the token end: tRParen for a def, tColon for a lambda.
func (p *parser) parameters(end kind) *Arguments {
	a := &Arguments{Span: Span{p.tok.pos(), p.tok.pos()}}
	parameter := func(annotation func() Expr) *Arg {
		from := p.tok.pos()
		arg := &Arg{Arg: p.identifier()}
		if end != tColon && p.accept(tColon) {
			arg.Annotation = annotation()
		}
		arg.Span = p.span(from)
		return arg
	}
	var star *token
	for p.tok.kind != end {
		switch {
		case a.Kwarg != nil:
			p.fail("no parameter can follow **%s", a.Kwarg.Arg)
		case p.tok.kind == tOperator && p.tok.op == Div:
			if star != nil || a.Posonlyargs != nil || a.Args == nil {
				p.fail("'/' may appear once, after a parameter and before '*'")
			}
			p.next()
			a.Posonlyargs, a.Args = a.Args, nil
		case p.tok.kind == tStar:
			if star != nil {
				p.fail("'*' may appear only once")
			}
			if star = p.next(); p.tok.kind == tName {
				a.Vararg = parameter(p.starExpression)
			}
		case p.accept(tPower):
			a.Kwarg = parameter(p.expression)
		case star != nil:
			a.Kwonlyargs = append(a.Kwonlyargs, parameter(p.expression))
			a.KwDefaults = append(a.KwDefaults, p.expressionAfter(tAssign))
		default:
			arg := parameter(p.expression)
			a.Args = append(a.Args, arg)
			if value := p.expressionAfter(tAssign); value != nil {
				a.Defaults = append(a.Defaults, value)
			} else if a.Defaults != nil {
				reject(arg, "parameter without a default follows parameter with a default")
			}
		}
		if a.Span = p.span(a.From); !p.accept(tComma) {
			break
		}
	}
	if star != nil && a.Vararg == nil && a.Kwonlyargs == nil {
		fail(star.pos(), CodeSyntax, "named parameters must follow a bare '*'")
	}
	return a
}
