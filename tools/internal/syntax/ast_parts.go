package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// Arguments is the parameter list of a def or lambda.
type Arguments struct {
	Span
	Posonlyargs []*Arg
	Args        []*Arg
	Vararg      *Arg
	Kwonlyargs  []*Arg
	KwDefaults  []Expr // one per Kwonlyargs, nil where there is none
	Kwarg       *Arg
	Defaults    []Expr // of the last positional parameters
}

// Arg is one parameter.
type Arg struct {
	Span
	Arg        string
	Annotation Expr // nil if absent
}

// Keyword is `Arg=Value` in a call.
type Keyword struct {
	Span
	Arg   string // "" for `**Value`
	Value Expr
}

// Alias is `Name as Asname` in an import.
type Alias struct {
	Span
	Name   string // dotted, or "*"
	Asname string // "" if absent
}

// WithItem is `ContextExpr as OptionalVars`.
type WithItem struct {
	Span
	ContextExpr  Expr
	OptionalVars Expr // nil if absent
}

// MatchCase is one `case` of a match statement.
type MatchCase struct {
	Span
	Pattern Pattern
	Guard   Expr // nil if absent
	Body    []Stmt
}

// ExceptHandler is `except Type as Name`.
type ExceptHandler struct {
	Span
	Type Expr   // nil if absent
	Name string // "" if absent
	Body []Stmt
}

// Comprehension is `for Target in Iter if Ifs...`, or one binder of a quantifier.
type Comprehension struct {
	Span
	Target  Expr
	Iter    Expr
	Ifs     []Expr
	IsAsync bool
}

// TypeParam is a type parameter: CPython's TypeVar, TypeVarTuple or ParamSpec.
type TypeParam struct {
	Span
	Stars        int // 0, 1 or 2, in that order
	Name         string
	Bound        Expr // nil if absent
	DefaultValue Expr // nil if absent
}

// MatchValue is a literal or dotted name, compared with ==.
type MatchValue struct {
	Span
	Value Expr
}

// MatchSingleton is None, True or False, compared with `is`.
type MatchSingleton struct {
	Span
	Value any // nil or bool
}

// MatchSequence is a sequence pattern.
type MatchSequence struct {
	Span
	Patterns []Pattern
}

// MatchMapping is a mapping pattern.
type MatchMapping struct {
	Span
	Keys     []Expr
	Patterns []Pattern
	Rest     string // the name after `**`, or ""
}

// MatchClass is a class pattern.
type MatchClass struct {
	Span
	Cls         Expr
	Patterns    []Pattern
	KwdAttrs    []string
	KwdPatterns []Pattern
}

// MatchStar is `*Name` in a sequence pattern.
type MatchStar struct {
	Span
	Name string // "" for `*_`
}

// MatchAs is `Pattern as Name`, a capture (no Pattern) or the wildcard (neither).
type MatchAs struct {
	Span
	Pattern Pattern
	Name    string
}

// MatchOr is a choice of patterns.
type MatchOr struct {
	Span
	Patterns []Pattern
}

func (*MatchValue) patternNode()     {}
func (*MatchSingleton) patternNode() {}
func (*MatchSequence) patternNode()  {}
func (*MatchMapping) patternNode()   {}
func (*MatchClass) patternNode()     {}
func (*MatchStar) patternNode()      {}
func (*MatchAs) patternNode()        {}
func (*MatchOr) patternNode()        {}

// Bound returns the name that the import binds.
func (a *Alias) Bound() string {
	first, _, _ := strings.Cut(a.Name, ".")
	return cmp.Or(a.Asname, first)
}

// All returns every parameter, in source order.
func (a *Arguments) All() []*Arg {
	all := slices.Concat(a.Posonlyargs, a.Args, []*Arg{a.Vararg}, a.Kwonlyargs, []*Arg{a.Kwarg})
	return slices.DeleteFunc(all, func(arg *Arg) bool { return arg == nil })
}
