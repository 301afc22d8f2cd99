package syntax

type kind uint8

const (
	tEOF kind = iota
	tError
	tNewline
	tIndent
	tDedent
	tName
	tNumber
	tString
	tFStart // the prefix and opening quote of an f-string or t-string
	tFText  // literal text between its replacement fields
	tFEnd

	tLParen
	tLBracket
	tLBrace
	tRParen
	tRBracket
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tEllipsis
	tArrow
	tAssign
	tWalrus
	tBang
	tAugAssign // any of += -= ...; token.op says which
	tOperator  // any other binary or unary operator
	tStar
	tPower
	tCompare
	tImplies
	tIff

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAssert
	tAsync
	tAwait
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tElse
	tExcept
	tFinally
	tFor
	tFrom
	tGlobal
	tIf
	tImport
	tIn
	tIs
	tLambda
	tNonlocal
	tNot
	tOr
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith
	tYield
)

func (k kind) opens() bool  { return k >= tLParen && k <= tLBrace }
func (k kind) closes() bool { return k >= tRParen && k <= tRBrace }

// A token holds no pointer, so the collector never scans a file's worth of them.
type token struct {
	kind            kind
	op              Operator
	wide            bool // a name that is not ASCII
	off, end        int32
	line, col       int32
	endLine, endCol int32
}

func (t *token) pos() Pos    { return Pos{int(t.line), int(t.col)} }
func (t *token) endPos() Pos { return Pos{int(t.endLine), int(t.endCol)} }
func (t *token) span() Span  { return Span{t.pos(), t.endPos()} }

// IsKeyword reports whether Python reserves name. Soft keywords are not reserved.
func IsKeyword(name string) bool { return keyword(name) != tName }

func keyword(name string) kind {
	switch name {
	case "False":
		return tFalse
	case "None":
		return tNone
	case "True":
		return tTrue
	case "and":
		return tAnd
	case "as":
		return tAs
	case "assert":
		return tAssert
	case "async":
		return tAsync
	case "await":
		return tAwait
	case "break":
		return tBreak
	case "class":
		return tClass
	case "continue":
		return tContinue
	case "def":
		return tDef
	case "del":
		return tDel
	case "elif":
		return tElif
	case "else":
		return tElse
	case "except":
		return tExcept
	case "finally":
		return tFinally
	case "for":
		return tFor
	case "from":
		return tFrom
	case "global":
		return tGlobal
	case "if":
		return tIf
	case "import":
		return tImport
	case "in":
		return tIn
	case "is":
		return tIs
	case "lambda":
		return tLambda
	case "nonlocal":
		return tNonlocal
	case "not":
		return tNot
	case "or":
		return tOr
	case "pass":
		return tPass
	case "raise":
		return tRaise
	case "return":
		return tReturn
	case "try":
		return tTry
	case "while":
		return tWhile
	case "with":
		return tWith
	case "yield":
		return tYield
	}
	return tName
}
