package syntax

// Attachment walks the statements and the contract lines together, both in
// source order, so every line is consumed exactly once: as a clause of
// something, or as an error.
//
// A line between two statements belongs to the later one, unless it is indented
// as far as a block that ends there; then it is the last thing in that block.
// Black and ruff place comments by the same rule, so formatting changes no meaning.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

type attacher struct {
	module   *Module
	entries  []entry      // those not yet consumed
	function *FunctionDef // the innermost one around them, if any
	layout   []preceding  // for each line
}

// preceding holds the last lines of two sorts before some line, or 0.
type preceding struct{ code, blank int }

func layoutOf(m *Module, file *lexer) []preceding {
	code := make([]bool, len(m.Lines)+2)
	for _, t := range file.tokens {
		for line := t.line; line <= t.endLine && t.kind > tDedent; line++ {
			code[line] = true
		}
	}
	layout := make([]preceding, len(m.Lines)+1)
	for i, line := range m.Lines {
		if layout[i+1] = layout[i]; code[i+1] {
			layout[i+1].code = i + 1
		} else if strings.TrimSpace(line) == "" {
			layout[i+1].blank = i + 1
		}
	}
	return layout
}

func attachContracts(m *Module, file *lexer) {
	if entries := readContracts(m, file); len(entries) > 0 {
		a := &attacher{module: m, entries: entries, layout: layoutOf(m, file)}
		a.block(m, &m.Body, math.MaxInt)
	}
}

func (a *attacher) before(line int) bool { return len(a.entries) > 0 && a.entries[0].pos.Line < line }

func (a *attacher) pop() entry {
	e := a.entries[0]
	a.entries = a.entries[1:]
	return e
}

// block attaches the lines from the header of a block to its end. owner is the
// node whose main body it is, or nil. The code after it starts on line limit.
func (a *attacher) block(owner Node, body *[]Stmt, limit int) {
	var stmts []Stmt
	for i, s := range *body {
		for a.before(FirstLine(s)) {
			e := a.pop()
			if !e.alone || a.codeBetween(e.pos.Line, FirstLine(s)) {
				a.refuse(e, a.function) // in the header, or above an `else:`
			} else if proof := a.place(e, owner, s, i == 0); proof != nil {
				stmts = append(stmts, proof)
			}
		}
		stmts = append(stmts, s)
		next := limit
		if i+1 < len(*body) {
			next = FirstLine((*body)[i+1])
		}
		if a.before(next) || a.before(s.End().Line+1) {
			a.inside(s, next)
		}
	}
	indent := 0
	if _, top := owner.(*Module); !top {
		first := (*body)[0].Pos()
		if indent = first.Col; !a.startsLine(first) {
			return // a suite on its header's line has no room for comments
		}
	}
	*body = stmts
	for a.before(limit) && a.entries[0].pos.Col >= indent && !a.afterCode(a.entries[0], stmts) {
		a.place(a.pop(), owner, nil, false)
	}
}

// afterCode reports whether a line such as `else:` parts e from the block before it.
func (a *attacher) afterCode(e entry, block []Stmt) bool {
	return len(block) > 0 && (!e.alone || a.codeBetween(block[len(block)-1].End().Line, e.pos.Line))
}

// codeBetween reports whether there is code strictly between two lines.
func (a *attacher) codeBetween(first, last int) bool { return a.layout[last-1].code > first }

func (a *attacher) startsLine(p Pos) bool {
	line := a.module.Lines[p.Line-1]
	return len(line)-len(strings.TrimLeft(line, " \t\f")) == p.Col-1
}

// inside attaches the lines within s, and those that trail its last block.
func (a *attacher) inside(s Stmt, limit int) {
	type suite struct {
		owner Node
		body  *[]Stmt
	}
	var suites []suite
	switch s := s.(type) {
	case *FunctionDef:
		defer func(outer *FunctionDef) { a.function = outer }(a.function)
		a.function = s
		suites = []suite{{s, &s.Body}}
	case *ClassDef:
		suites = []suite{{s, &s.Body}}
	case *For:
		suites = []suite{{s, &s.Body}, {nil, &s.Orelse}}
	case *While:
		suites = []suite{{s, &s.Body}, {nil, &s.Orelse}}
	case *If:
		suites = []suite{{nil, &s.Body}, {nil, &s.Orelse}}
		if len(s.Orelse) == 1 && strings.HasPrefix(a.module.Source[a.module.Offset(s.Orelse[0].Pos()):], "elif") {
			if elif, ok := s.Orelse[0].(*If); ok {
				a.block(nil, &s.Body, elif.From.Line)
				a.inside(elif, limit)
				return
			}
		}
	case *With:
		suites = []suite{{nil, &s.Body}}
	case *Try:
		suites = []suite{{nil, &s.Body}}
		for _, h := range s.Handlers {
			suites = append(suites, suite{nil, &h.Body})
		}
		suites = append(suites, suite{nil, &s.Orelse}, suite{nil, &s.Finalbody})
	case *Match:
		for _, c := range s.Cases {
			suites = append(suites, suite{nil, &c.Body})
		}
	}
	suites = slices.DeleteFunc(suites, func(s suite) bool { return len(*s.body) == 0 })
	for i, suite := range suites {
		next := limit
		if i+1 < len(suites) {
			next = FirstLine((*suites[i+1].body)[0])
		}
		a.block(suite.owner, suite.body, next)
	}
	for a.before(s.End().Line + 1) {
		a.refuse(a.pop(), a.function)
	}
}

// place attaches a line of owner's body that comes before the statement next,
// which is nil at the end. It returns the statement to insert, if any.
func (a *attacher) place(e entry, owner Node, next Stmt, first bool) *Proof {
	def, _ := next.(*FunctionDef)
	blamed := cmp.Or(def, a.function)
	c := e.clause
	if c == nil {
		a.refuse(e, blamed)
		return nil
	}
	var clauses *[]*Clause // where the owner keeps a clause of this kind
	var proof *Proof
	measure := c.Kind == Decreases && (def == nil || len(def.Clauses) == 0)
	switch owner := owner.(type) {
	case *For:
		if first && (c.Kind == Invariant || measure) {
			clauses = &owner.Clauses
		}
	case *While:
		if first && (c.Kind == Invariant || measure) {
			clauses = &owner.Clauses
		}
	case *ClassDef:
		if c.Kind == Invariant {
			clauses = &owner.Clauses
		}
	}
	_, top := owner.(*Module)
	_, class := owner.(*ClassDef)
	switch {
	case clauses != nil:
		*clauses = append(*clauses, c)
	case c.Kind == ImportClause && top:
		a.module.ContractImports = append(a.module.ContractImports, e.stmt)
	case c.Kind == ProofClause && next != nil && a.function != nil && !class:
		proof = &Proof{c.Span, c.Exprs[0].(*Call), c}
	case c.Kind == ImportClause || c.Kind == ProofClause || c.Kind == Invariant || def == nil:
		a.refuse(e, blamed)
		return nil
	case a.layout[FirstLine(def)-1].blank > e.pos.Line:
		e.err = &Error{c.From, CodeMisplaced, fmt.Sprintf("a blank line parts this `%s` from `def %s`; remove it", c.Kind, def.Name)}
		a.refuse(e, def)
		return nil
	default:
		def.Clauses = append(def.Clauses, c)
	}
	a.module.Clauses = append(a.module.Clauses, c)
	return proof
}

// refuse records a line as an error of the function f, or of the module if f is nil.
func (a *attacher) refuse(e entry, f *FunctionDef) {
	if e.err == nil {
		e.err = &Error{e.clause.From, CodeMisplaced, fmt.Sprintf("`%s` cannot stand here: %s", e.clause.Kind, properPlace(e))}
	}
	if f != nil {
		f.ContractErrors = append(f.ContractErrors, e.err)
	} else {
		a.module.ContractErrors = append(a.module.ContractErrors, e.err)
	}
}

func properPlace(e entry) string {
	if !e.alone {
		return "a clause needs a line of its own, between statements"
	}
	switch e.clause.Kind {
	case Invariant:
		return "it goes first in the body of a loop, or in the body of a class"
	case Decreases:
		return "it goes directly above a `def` and its decorators, or first in the body of a loop"
	case ProofClause:
		return "it goes before a statement of a function, at the same indentation; at the end of a block, add `pass` after it"
	case ImportClause:
		return "it goes at module level"
	}
	return "it goes directly above a `def` and its decorators, at the same indentation"
}
