package syntax

// BoolOp is a chain of `and` or of `or`.
type BoolOp struct {
	Span
	Op     Operator
	Values []Expr
}

// NamedExpr is `Target := Value`.
type NamedExpr struct {
	Span
	Target *Name
	Value  Expr
}

// BinOp is `Left Op Right`.
type BinOp struct {
	Span
	Left  Expr
	Op    Operator
	Right Expr
}

// UnaryOp is `Op Operand`.
type UnaryOp struct {
	Span
	Op      Operator
	Operand Expr
}

// Lambda is a `lambda` expression.
type Lambda struct {
	Span
	Args *Arguments
	Body Expr
}

// IfExp is `Body if Test else Orelse`.
type IfExp struct {
	Span
	Test   Expr
	Body   Expr
	Orelse Expr
}

// Dict is a dictionary display.
type Dict struct {
	Span
	Keys   []Expr // nil for `**value`
	Values []Expr
}

// Set is a set display.
type Set struct {
	Span
	Elts []Expr
}

// ListComp is a list comprehension.
type ListComp struct {
	Span
	Elt        Expr
	Generators []*Comprehension
}

// SetComp is a set comprehension.
type SetComp struct {
	Span
	Elt        Expr
	Generators []*Comprehension
}

// DictComp is a dictionary comprehension.
type DictComp struct {
	Span
	Key        Expr
	Value      Expr
	Generators []*Comprehension
}

// GeneratorExp is a generator expression.
type GeneratorExp struct {
	Span
	Elt        Expr
	Generators []*Comprehension
}

// Await is `await Value`.
type Await struct {
	Span
	Value Expr
}

// Yield is `yield Value`.
type Yield struct {
	Span
	Value Expr // nil if absent
}

// YieldFrom is `yield from Value`.
type YieldFrom struct {
	Span
	Value Expr
}

// Compare is a chain of comparisons.
type Compare struct {
	Span
	Left        Expr
	Ops         []Operator
	Comparators []Expr
}

// Call is a call.
type Call struct {
	Span
	Func     Expr
	Args     []Expr
	Keywords []*Keyword
}

// FormattedValue is a replacement field of an f-string.
type FormattedValue struct {
	Span
	Value      Expr
	Conversion rune       // 's', 'r', 'a', or -1 for none
	FormatSpec *JoinedStr // nil if absent
}

// Interpolation is a replacement field of a t-string.
type Interpolation struct {
	Span
	Value      Expr
	Str        string     // the source of Value
	Conversion rune       // 's', 'r', 'a', or -1 for none
	FormatSpec *JoinedStr // nil if absent
}

// JoinedStr is an f-string, or a format specification.
type JoinedStr struct {
	Span
	Values []Expr // *Constant and *FormattedValue
}

// TemplateStr is a t-string.
type TemplateStr struct {
	Span
	Values []Expr // *Constant and *Interpolation
}

// Constant is a literal. Value is nil (None), bool, *big.Int, float64, complex128,
// []rune (str: code points, lone surrogates included), []byte or Ellipsis.
// It may be shared between nodes, so never change it in place.
type Constant struct {
	Span
	Value any
}

// Attribute is `Value.Attr`.
type Attribute struct {
	Span
	Value Expr
	Attr  string
	Ctx   Context
}

// Subscript is `Value[Slice]`.
type Subscript struct {
	Span
	Value Expr
	Slice Expr
	Ctx   Context
}

// Starred is `*Value`.
type Starred struct {
	Span
	Value Expr
	Ctx   Context
}

// Name is an identifier, in NFKC form. Private names are not mangled.
type Name struct {
	Span
	ID  string
	Ctx Context
}

// List is a list display.
type List struct {
	Span
	Elts []Expr
	Ctx  Context
}

// Tuple is a tuple display.
type Tuple struct {
	Span
	Elts []Expr
	Ctx  Context
}

// Slice is `Lower:Upper:Step` in a subscript; each may be nil.
type Slice struct {
	Span
	Lower Expr
	Upper Expr
	Step  Expr
}

// Implies is the contract form `Left ==> Right`.
type Implies struct {
	Span
	Left  Expr
	Right Expr
}

// Iff is the contract form `Left <==> Right`.
type Iff struct {
	Span
	Left  Expr
	Right Expr
}

// Quantifier is the contract form `forall x in D, y in E :: Body`, or `exists`.
// It means all(Body for x in D for y in E), or any(...).
type Quantifier struct {
	Span
	Exists     bool
	Generators []*Comprehension
	Body       Expr
}

func (*BoolOp) exprNode()         {}
func (*NamedExpr) exprNode()      {}
func (*BinOp) exprNode()          {}
func (*UnaryOp) exprNode()        {}
func (*Lambda) exprNode()         {}
func (*IfExp) exprNode()          {}
func (*Dict) exprNode()           {}
func (*Set) exprNode()            {}
func (*ListComp) exprNode()       {}
func (*SetComp) exprNode()        {}
func (*DictComp) exprNode()       {}
func (*GeneratorExp) exprNode()   {}
func (*Await) exprNode()          {}
func (*Yield) exprNode()          {}
func (*YieldFrom) exprNode()      {}
func (*Compare) exprNode()        {}
func (*Call) exprNode()           {}
func (*FormattedValue) exprNode() {}
func (*Interpolation) exprNode()  {}
func (*JoinedStr) exprNode()      {}
func (*TemplateStr) exprNode()    {}
func (*Constant) exprNode()       {}
func (*Attribute) exprNode()      {}
func (*Subscript) exprNode()      {}
func (*Starred) exprNode()        {}
func (*Name) exprNode()           {}
func (*List) exprNode()           {}
func (*Tuple) exprNode()          {}
func (*Slice) exprNode()          {}
func (*Implies) exprNode()        {}
func (*Iff) exprNode()            {}
func (*Quantifier) exprNode()     {}
