// Package syntax parses Python 3.11 to 3.14, and the contracts in its comments.
//
// The tree mirrors CPython's ast module, with its node and field names in Go's
// spelling. The async and except* variants are flags on the plain node, and
// Expr, the statement, is ExprStmt. Nodes are always held by pointer.
package syntax

import "fmt"

// Pos is a place in the source. Both numbers start at 1, and Col counts code
// points, so a Pos can be shown to a person as it is.
type Pos struct{ Line, Col int }

func (p Pos) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Col) }

// Before reports whether p comes earlier in the source than q.
func (p Pos) Before(q Pos) bool { return p.Line < q.Line || p.Line == q.Line && p.Col < q.Col }

// Span is the extent of a node: To is just past its last character.
type Span struct{ From, To Pos }

// Pos returns where the node starts.
func (s Span) Pos() Pos { return s.From }

// End returns the position just past the node.
func (s Span) End() Pos { return s.To }

// Node is any part of the tree.
type Node interface {
	Pos() Pos
	End() Pos
}

// Expr is an expression.
type Expr interface {
	Node
	exprNode()
}

// Stmt is a statement.
type Stmt interface {
	Node
	stmtNode()
}

// Pattern is a pattern of a match statement.
type Pattern interface {
	Node
	patternNode()
}

// Module is one parsed file.
type Module struct {
	Span
	Body []Stmt
	// Source is the decoded text: UTF-8, no byte order mark, "\n" line ends.
	Source string
	// Lines holds the lines of Source without their ends: Lines[0] is line 1.
	Lines []string
	// ContractImports holds the *Import and *ImportFrom of contract lines.
	ContractImports []Stmt
	// ContractErrors holds the bad contract lines that belong to no function.
	ContractErrors []*Error
	// Clauses lists every well-formed, well-placed clause, in source order.
	Clauses []*Clause

	starts   []int // the offset of each line
	features features
}

// Error is a fault in the source.
type Error struct {
	Pos  Pos
	Code string // one of the Code constants
	Msg  string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Pos, e.Msg) }

// The diagnostic codes of an Error.
const (
	CodeSyntax    = "syntax-error"       // CPython rejects the file too
	CodeEncoding  = "source-encoding"    // the bytes cannot be decoded
	CodeLimit     = "source-limit"       // the file is too large or too deeply nested
	CodeUnknown   = "contract-unknown"   // a contract line starts with no clause keyword
	CodeMalformed = "contract-malformed" // what follows the keyword does not parse
	CodeMisplaced = "contract-misplaced" // the clause cannot stand where it is
)

// ClauseKind is the keyword of a clause.
type ClauseKind string

// The kinds of clause.
const (
	Verified      ClauseKind = "verified"       // no Exprs
	Requires      ClauseKind = "requires"       // one
	Ensures       ClauseKind = "ensures"        // one
	GhostEnsures  ClauseKind = "ghost_ensures"  // one
	Mutates       ClauseKind = "mutates"        // one or more, each a *Name
	Decreases     ClauseKind = "decreases"      // one or more
	Invariant     ClauseKind = "invariant"      // one
	Trigger       ClauseKind = "trigger"        // one or more
	LoopInvariant ClauseKind = "loop invariant" // one, and Loop is set
	LoopDecreases ClauseKind = "loop decreases" // one or more, and Loop is set
	ProofClause   ClauseKind = "proof"          // one *Call; in the tree as a *Proof
	ImportClause  ClauseKind = "import"         // no Exprs; in Module.ContractImports
)

// Clause is one contract clause. Its span starts at the keyword.
type Clause struct {
	Span
	Kind  ClauseKind
	Exprs []Expr
	// Text is what follows the keyword, on one line and without comments.
	Text string
	// Loop is the N of `loop N invariant`: the function's N-th loop, from 1.
	Loop int
}

// Ellipsis is the value of the literal `...`.
type Ellipsis struct{}

// Context says whether an expression is read, assigned or deleted.
type Context uint8

// The contexts.
const (
	Load Context = iota
	Store
	Del
)

// Operator is a Boolean, binary, unary or comparison operator.
type Operator uint8

// The operators, under CPython's names.
const (
	And Operator = iota + 1
	Or
	Add
	Sub
	Mult
	MatMult
	Div
	Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
	Invert
	Not
	UAdd
	USub
	Eq
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

var operatorText = [...]string{
	And: "and", Or: "or", Add: "+", Sub: "-", Mult: "*", MatMult: "@", Div: "/", Mod: "%", Pow: "**",
	LShift: "<<", RShift: ">>", BitOr: "|", BitXor: "^", BitAnd: "&", FloorDiv: "//",
	Invert: "~", Not: "not", UAdd: "+", USub: "-",
	Eq: "==", NotEq: "!=", Lt: "<", LtE: "<=", Gt: ">", GtE: ">=", Is: "is", IsNot: "is not", In: "in", NotIn: "not in",
}

// String returns the operator as Python spells it.
func (op Operator) String() string { return operatorText[op] }

// FirstLine returns the line on which a statement starts, decorators included.
func FirstLine(s Stmt) int {
	switch s := s.(type) {
	case *FunctionDef:
		if len(s.DecoratorList) > 0 {
			return s.decorated.Line
		}
	case *ClassDef:
		if len(s.DecoratorList) > 0 {
			return s.decorated.Line
		}
	}
	return s.Pos().Line
}

// Text returns the source of a node of m.
func (m *Module) Text(n Node) string { return m.Source[m.Offset(n.Pos()):m.Offset(n.End())] }

// Offset returns the index in Source of a position, or of the nearest one that exists.
func (m *Module) Offset(p Pos) int {
	if p.Line < 1 {
		return 0
	}
	if p.Line > len(m.starts) {
		return len(m.Source)
	}
	start, line, col := m.starts[p.Line-1], m.Lines[p.Line-1], 1
	for i := range line {
		if col >= p.Col {
			return start + i
		}
		col++
	}
	return start + len(line)
}
