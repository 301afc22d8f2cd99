package syntax

import "slices"

// FunctionDef is a `def` or `async def`. Its span starts at that keyword, after the decorators.
type FunctionDef struct {
	Span
	Name           string
	NamePos        Pos
	Args           *Arguments
	Body           []Stmt
	DecoratorList  []Expr
	Returns        Expr // nil if absent
	TypeParams     []*TypeParam
	IsAsync        bool
	Clauses        []*Clause // the contract above the def, in source order
	ContractErrors []*Error  // bad contract lines above or inside it

	decorated Pos // the first `@`
}

// ClassDef is a `class` statement. Its span starts after the decorators.
type ClassDef struct {
	Span
	Name          string
	NamePos       Pos
	Bases         []Expr
	Keywords      []*Keyword
	Body          []Stmt
	DecoratorList []Expr
	TypeParams    []*TypeParam
	Clauses       []*Clause // invariants in the class body

	decorated Pos // the first `@`
}

// Return is a `return` statement.
type Return struct {
	Span
	Value Expr // nil if absent
}

// Delete is a `del` statement.
type Delete struct {
	Span
	Targets []Expr
}

// Assign is `a = b = value`.
type Assign struct {
	Span
	Targets []Expr
	Value   Expr
}

// TypeAlias is `type Name[TypeParams] = Value`.
type TypeAlias struct {
	Span
	Name       *Name
	TypeParams []*TypeParam
	Value      Expr
}

// AugAssign is `Target Op= Value`.
type AugAssign struct {
	Span
	Target Expr
	Op     Operator
	Value  Expr
}

// AnnAssign is `Target: Annotation = Value`.
type AnnAssign struct {
	Span
	Target     Expr
	Annotation Expr
	Value      Expr // nil if absent
	Simple     bool // the target is a name without parentheses
}

// For is a `for` or `async for` loop.
type For struct {
	Span
	Target  Expr
	Iter    Expr
	Body    []Stmt
	Orelse  []Stmt
	IsAsync bool
	Clauses []*Clause // invariants and measures, first in the body
}

// While is a `while` loop.
type While struct {
	Span
	Test    Expr
	Body    []Stmt
	Orelse  []Stmt
	Clauses []*Clause // invariants and measures, first in the body
}

// If is an `if` statement. An `elif` is an If alone in Orelse.
type If struct {
	Span
	Test   Expr
	Body   []Stmt
	Orelse []Stmt
}

// With is a `with` or `async with` statement.
type With struct {
	Span
	Items   []*WithItem
	Body    []Stmt
	IsAsync bool
}

// Match is a `match` statement.
type Match struct {
	Span
	Subject Expr
	Cases   []*MatchCase
}

// Raise is `raise Exc from Cause`; either may be nil.
type Raise struct {
	Span
	Exc   Expr
	Cause Expr
}

// Try is a `try` statement.
type Try struct {
	Span
	Body      []Stmt
	Handlers  []*ExceptHandler
	Orelse    []Stmt
	Finalbody []Stmt
	IsStar    bool // the handlers are `except*`
}

// Assert is `assert Test, Msg`.
type Assert struct {
	Span
	Test Expr
	Msg  Expr // nil if absent
}

// Import is an `import` statement.
type Import struct {
	Span
	Names []*Alias
}

// ImportFrom is `from Module import Names`.
type ImportFrom struct {
	Span
	Module string // "" in `from . import x`
	Names  []*Alias
	Level  int // leading dots
}

// Global is a `global` statement.
type Global struct {
	Span
	Names []string
}

// Nonlocal is a `nonlocal` statement.
type Nonlocal struct {
	Span
	Names []string
}

// ExprStmt is an expression used as a statement (CPython's Expr).
type ExprStmt struct {
	Span
	Value Expr
}

// Pass is a `pass` statement.
type Pass struct {
	Span
}

// Break is a `break` statement.
type Break struct {
	Span
}

// Continue is a `continue` statement.
type Continue struct {
	Span
}

// Proof is the contract line `proof lemma(args)`, placed before the statement that it precedes. It may thus come before a docstring.
type Proof struct {
	Span
	Call   *Call
	Clause *Clause
}

func (*FunctionDef) stmtNode() {}
func (*ClassDef) stmtNode()    {}
func (*Return) stmtNode()      {}
func (*Delete) stmtNode()      {}
func (*Assign) stmtNode()      {}
func (*TypeAlias) stmtNode()   {}
func (*AugAssign) stmtNode()   {}
func (*AnnAssign) stmtNode()   {}
func (*For) stmtNode()         {}
func (*While) stmtNode()       {}
func (*If) stmtNode()          {}
func (*With) stmtNode()        {}
func (*Match) stmtNode()       {}
func (*Raise) stmtNode()       {}
func (*Try) stmtNode()         {}
func (*Assert) stmtNode()      {}
func (*Import) stmtNode()      {}
func (*ImportFrom) stmtNode()  {}
func (*Global) stmtNode()      {}
func (*Nonlocal) stmtNode()    {}
func (*ExprStmt) stmtNode()    {}
func (*Pass) stmtNode()        {}
func (*Break) stmtNode()       {}
func (*Continue) stmtNode()    {}
func (*Proof) stmtNode()       {}

// Docstring returns the string that starts a body, if one does.
func Docstring(body []Stmt) ([]rune, bool) {
	if i := slices.IndexFunc(body, func(s Stmt) bool { _, proof := s.(*Proof); return !proof }); i >= 0 {
		if s, ok := body[i].(*ExprStmt); ok {
			if c, ok := s.Value.(*Constant); ok {
				text, ok := c.Value.([]rune)
				return text, ok
			}
		}
	}
	return nil, false
}
