package syntax

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// line starts a new line and writes items on it.
func (w *printer) line(items ...any) {
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
	w.WriteString(strings.Repeat("    ", w.indent))
	w.write(items...)
}

func (w *printer) clause(c *Clause) {
	switch c.Kind {
	case ImportClause:
		w.write(c.Text)
	case Verified:
		w.write(string(c.Kind))
	case LoopInvariant, LoopDecreases:
		w.write("loop ", strconv.Itoa(c.Loop), strings.TrimPrefix(string(c.Kind), "loop"), " ", commas(w, c.Exprs))
	default:
		w.write(string(c.Kind), " ", commas(w, c.Exprs))
	}
}

func (w *printer) clauses(list []*Clause) {
	for _, c := range list {
		w.line("# @ ")
		w.clause(c)
	}
}

func (w *printer) statements(body []Stmt) {
	for _, s := range body {
		w.statement(s)
	}
}

// suite ends a header and writes its block.
func (w *printer) suite(body []Stmt, clauses ...*Clause) {
	w.write(":")
	w.indent++
	w.clauses(clauses)
	w.statements(body)
	w.indent--
}

func (w *printer) optionalSuite(keyword string, body []Stmt) {
	if len(body) > 0 {
		w.line(keyword)
		w.suite(body)
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (w *printer) decorators(list []Expr) {
	for _, d := range list {
		w.line("@", d)
	}
}

func (w *printer) typeParams(params []*TypeParam) {
	if len(params) > 0 {
		w.write("[", commas(w, params), "]")
	}
}

func (w *printer) statement(s Stmt) {
	switch s := s.(type) {
	case *FunctionDef:
		w.clauses(s.Clauses)
		w.decorators(s.DecoratorList)
		w.line(when(s.IsAsync, "async "), "def ", s.Name)
		w.typeParams(s.TypeParams)
		w.write("(", s.Args, ")")
		w.optional(" -> ", s.Returns)
		w.suite(s.Body)
	case *ClassDef:
		w.decorators(s.DecoratorList)
		w.line("class ", s.Name)
		w.typeParams(s.TypeParams)
		if args := append(items(s.Bases), items(s.Keywords)...); len(args) > 0 {
			w.write("(", commas(w, args), ")")
		}
		w.suite(s.Body, s.Clauses...)
	case *For:
		w.line(when(s.IsAsync, "async "), "for ", s.Target, " in ", s.Iter)
		w.suite(s.Body, s.Clauses...)
		w.optionalSuite("else", s.Orelse)
	case *While:
		w.line("while ", s.Test)
		w.suite(s.Body, s.Clauses...)
		w.optionalSuite("else", s.Orelse)
	case *If:
		w.ifStatement("if ", s)
	case *With:
		w.line(when(s.IsAsync, "async "), "with ")
		_, tuple := s.Items[0].ContextExpr.(*Tuple) // alone, it would read as several items
		w.write(when(tuple, "("), commas(w, s.Items), when(tuple, ")"))
		w.suite(s.Body)
	case *Match:
		w.line("match ", s.Subject, ":")
		w.indent++
		for _, c := range s.Cases {
			w.part(c)
		}
		w.indent--
	case *Try:
		w.optionalSuite("try", s.Body)
		for _, h := range s.Handlers {
			w.handler(h, s.IsStar)
		}
		w.optionalSuite("else", s.Orelse)
		w.optionalSuite("finally", s.Finalbody)
	default:
		w.line()
		w.simple(s)
	}
}

func (w *printer) ifStatement(keyword string, s *If) {
	w.line(keyword, s.Test)
	w.suite(s.Body)
	if len(s.Orelse) == 1 {
		if elif, ok := s.Orelse[0].(*If); ok {
			w.ifStatement("elif ", elif)
			return
		}
	}
	w.optionalSuite("else", s.Orelse)
}

func (w *printer) handler(h *ExceptHandler, star bool) {
	w.line("except", when(star, "*"))
	w.optional(" ", h.Type)
	w.write(when(h.Name != "", " as "), h.Name)
	w.suite(h.Body)
}

func (w *printer) simple(s Stmt) {
	switch s := s.(type) {
	case *ExprStmt:
		w.write(s.Value)
	case *Assign:
		for _, t := range s.Targets {
			w.write(t, " = ")
		}
		w.write(s.Value)
	case *AugAssign:
		w.write(s.Target, " ", s.Op, "= ", s.Value)
	case *AnnAssign:
		_, name := s.Target.(*Name)
		w.write(when(name && !s.Simple, "("), s.Target, when(name && !s.Simple, ")"), ": ", s.Annotation)
		w.optional(" = ", s.Value)
	case *TypeAlias:
		w.write("type ", s.Name)
		w.typeParams(s.TypeParams)
		w.write(" = ", s.Value)
	case *Return:
		w.write("return")
		w.optional(" ", s.Value)
	case *Raise:
		w.write("raise")
		w.optional(" ", s.Exc)
		w.optional(" from ", s.Cause)
	case *Assert:
		w.write("assert ", s.Test)
		w.optional(", ", s.Msg)
	case *Delete:
		w.write("del ", commas(w, s.Targets))
	case *Import:
		w.write("import ", commas(w, s.Names))
	case *ImportFrom:
		w.write("from ", strings.Repeat(".", s.Level), s.Module, " import ", commas(w, s.Names))
	case *Global:
		w.write("global ", commas(w, s.Names))
	case *Nonlocal:
		w.write("nonlocal ", commas(w, s.Names))
	case *Pass:
		w.write("pass")
	case *Break:
		w.write("break")
	case *Continue:
		w.write("continue")
	case *Proof:
		w.write("# @ proof ", s.Call)
	}
}

// part writes a node that is no expression, statement or pattern.
func (w *printer) part(n Node) {
	switch n := n.(type) {
	case *Arguments:
		w.parameters(n)
	case *Arg:
		w.write(n.Arg)
		w.optional(": ", n.Annotation)
	case *Keyword:
		w.write(when(n.Arg == "", "**"), n.Arg, when(n.Arg != "", "="), n.Value)
	case *Alias:
		w.write(n.Name, when(n.Asname != "", " as "), n.Asname)
	case *WithItem:
		w.write(n.ContextExpr)
		w.optional(" as ", n.OptionalVars)
	case *Comprehension:
		w.write(when(n.IsAsync, "async "), "for ")
		w.binder(n)
	case *TypeParam:
		w.write(strings.Repeat("*", n.Stars), n.Name)
		w.optional(": ", n.Bound)
		w.optional(" = ", n.DefaultValue)
	case *ExceptHandler:
		w.handler(n, false)
	case *MatchCase:
		w.line("case ", n.Pattern)
		w.optional(" if ", n.Guard)
		w.suite(n.Body)
	}
}

func (w *printer) parameters(a *Arguments) {
	var list []any
	add := func(prefix string, arg *Arg, value Expr) {
		list = append(list, func() {
			w.write(prefix, arg)
			space := when(arg.Annotation != nil, " ")
			w.optional(space+"="+space, value)
		})
	}
	positional := slices.Concat(a.Posonlyargs, a.Args)
	defaults := append(make([]Expr, len(positional)-len(a.Defaults)), a.Defaults...)
	for i, arg := range positional {
		if add("", arg, defaults[i]); i+1 == len(a.Posonlyargs) {
			list = append(list, "/")
		}
	}
	if a.Vararg != nil {
		add("*", a.Vararg, nil)
	} else if len(a.Kwonlyargs) > 0 {
		list = append(list, "*")
	}
	for i, arg := range a.Kwonlyargs {
		add("", arg, a.KwDefaults[i])
	}
	if a.Kwarg != nil {
		add("**", a.Kwarg, nil)
	}
	w.join(list)
}

func (w *printer) pattern(p Pattern) {
	switch p := p.(type) {
	case *MatchValue:
		w.write(p.Value)
	case *MatchSingleton:
		w.constant(p.Value)
	case *MatchSequence:
		w.write("[", commas(w, p.Patterns), "]")
	case *MatchStar:
		w.write("*", cmp.Or(p.Name, "_"))
	case *MatchMapping:
		var list []any
		for i, key := range p.Keys {
			list = append(list, func() { w.write(key, ": ", p.Patterns[i]) })
		}
		if p.Rest != "" {
			list = append(list, "**"+p.Rest)
		}
		w.write("{", commas(w, list), "}")
	case *MatchClass:
		list := items(p.Patterns)
		for i, attr := range p.KwdAttrs {
			list = append(list, func() { w.write(attr, "=", p.KwdPatterns[i]) })
		}
		w.write(p.Cls, "(", commas(w, list), ")")
	case *MatchAs:
		if p.Pattern != nil {
			w.closedPattern(p.Pattern)
			w.write(" as ")
		}
		w.write(cmp.Or(p.Name, "_"))
	case *MatchOr:
		for i, choice := range p.Patterns {
			w.write(when(i > 0, " | "))
			w.closedPattern(choice)
		}
	}
}

func (w *printer) closedPattern(p Pattern) {
	as, _ := p.(*MatchAs)
	_, open := p.(*MatchOr)
	open = open || as != nil && as.Pattern != nil
	w.write(when(open, "("), p, when(open, ")"))
}
