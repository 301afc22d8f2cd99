package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Options are the switches of admission.
type Options struct {
	// Opaque turns calls of code that is not modelled into calls of ir.Opaque functions.
	Opaque bool
}

// Session admits functions of one set of files. It is not safe for concurrent use, but sessions may share the files.
type Session struct{ python ir.Python }

// Entry is the outcome of admitting one function. A fault of the file as a whole has the Name "<module>".
type Entry struct {
	Module, Name, File string
	Pos                ir.Pos
	Func               *ir.Func // nil if refused
	Diagnostics        []diag.Diagnostic
	Sources            []*closure.File // the files that it depends on, by path
}

// Declaration is the part of a module that a function depends on.
type Declaration struct {
	Module, File string
	IsPackage    bool
	Kind         DeclarationKind
	Source       string // every other line is blank, so line numbers hold
}

// DeclarationKind says which file of a module a Declaration is from.
type DeclarationKind uint8

// The kinds. A sidecar's text runs in its module's namespace, after the source's.
const (
	SourceText DeclarationKind = iota
	ProofsText
)

// New returns a session.
func New(files *closure.Files, python ir.Python, options Options) *Session { return &Session{python} }

// Module admits the functions and methods of a module and of its sidecars that have a contract, or all of them.
func (s *Session) Module(name string, all bool) []Entry { return nil }

// Program returns all that has been admitted, with what it calls and the lemmas that apply.
func (s *Session) Program() *ir.Program { return &ir.Program{Python: s.python} }

// Prelude admits the prelude's definitions and lemmas, generic ones at sample types, for their own proof.
func (s *Session) Prelude() []Entry { return nil }

// Declarations returns the top-level statements that f and its contract depend on, dependencies first.
func (s *Session) Declarations(f *ir.Func) []Declaration { return nil }

func (s *Session) unfinished(*ir.Func) bool { return false }
func (s *Session) mayWrite(*ir.Func) bool   { return false }

type lowerer struct {
	s       *Session // s.python is the configuration
	span    syntax.Span
	origins map[*ir.Var]*ir.Node
	inner   map[*ir.Var]bool
}

func (l *lowerer) param(*ir.Var) *ir.Param { return nil }

// refusal is what to panic with to refuse the construct being lowered: panic(l.refusal(...)).
func (l *lowerer) refusal(code, hint, format string, args ...any) *diag.Diagnostic { return nil }

// attempt runs lower. If that refuses, it undoes its effect on the flow and returns why.
func (l *lowerer) attempt(lower func() *ir.Node) (*ir.Node, *diag.Diagnostic) { return nil, nil }

// expr lowers e. It may be called again on the same e. A place is lowered as a place.
func (l *lowerer) expr(e syntax.Expr) *ir.Node { return nil }

// assume lowers e as a condition, and narrows names to where it holds, until the enclosing bindIn ends.
func (l *lowerer) assume(e syntax.Expr) *ir.Node { return nil }

// truth returns bool(n).
func (l *lowerer) truth(n *ir.Node) *ir.Node { return nil }

// bindIn evaluates value, binds the names of target to it in a new scope, as a comprehension does, and evaluates body there.
func (l *lowerer) bindIn(target syntax.Expr, value *ir.Node, body func() *ir.Node) *ir.Node {
	return nil
}

// apply calls the callable expression fn (a lambda, a function's name, str.lower, d.get) on args.
func (l *lowerer) apply(fn syntax.Expr, args ...*ir.Node) *ir.Node { return nil }

// external returns the built-in or library name that e means ("range", "math.gcd"), or "".
func (l *lowerer) external(e syntax.Expr) string { return "" }

// prelude calls the prelude def of that name.
func (l *lowerer) prelude(name string, args ...*ir.Node) *ir.Node { return nil }

// model calls the first def that @models(name) and accepts args, splitting unions if need be. It returns nil if there is none.
func (l *lowerer) model(name string, args ...*ir.Node) *ir.Node { return nil }

// modelCall is model for the arguments of a call, after recv unless that is nil. It refuses if there is no model.
func (l *lowerer) modelCall(name string, recv *ir.Node, call *syntax.Call) *ir.Node { return nil }

// arguments matches call to parameter names; an absent one is nil. "/" and "*" are as in a def, and a "?" suffix marks an optional one.
// It refuses a call that does not fit, or whose keywords, if evaluated in the order of names, could be told from Python's order.
func (l *lowerer) arguments(call *syntax.Call, names ...string) []syntax.Expr { return nil }

// binary returns a op b for any operands.
func (l *lowerer) binary(op syntax.Operator, a, b *ir.Node) *ir.Node { return nil }

// compare returns a op b for any comparison operator.
func (l *lowerer) compare(op syntax.Operator, a, b *ir.Node) *ir.Node { return nil }

// dunder calls the method name of a user's record on args. It returns nil if the class has none.
func (l *lowerer) dunder(recv *ir.Node, name string, args ...*ir.Node) *ir.Node { return nil }

// comparedFields reports whether == on the record type t compares its fields as a tuple, and whether < does.
func (l *lowerer) comparedFields(t *ir.Type) (eq, order bool) { return }

// split evaluates n as with does, and calls each for every member of its type. The results are joined. A member that each refuses is Stuck, unless all are.
func (l *lowerer) split(n *ir.Node, each func(*ir.Node) *ir.Node) *ir.Node { return nil }

// splitAll is split for several operands.
func (l *lowerer) splitAll(operands []*ir.Node, each func([]*ir.Node) *ir.Node) *ir.Node { return nil }

// coerce returns n as exactly t. Values that are no t are Stuck; if none is, it refuses. what is as in "the index".
func (l *lowerer) coerce(n *ir.Node, t *ir.Type, what string) *ir.Node { return nil }

// integer returns operator.index(n): a bool becomes an Int, and other built-in types raise TypeError.
func (l *lowerer) integer(n *ir.Node) *ir.Node { return nil }

// admitInto makes room for value in type argument i (0: element or key, 1: dict value) of the container at place,
// by widening the local that holds it or else by coercing value. Use the two results in place of the operands.
func (l *lowerer) admitInto(place *ir.Node, i int, value *ir.Node) (_, _ *ir.Node) { return }

// widen returns place at the wider type t, or nil if its type is declared.
func (l *lowerer) widen(place *ir.Node, t *ir.Type) *ir.Node { return nil }

// update returns the statement that gives the object at place new contents. It refuses if that is a constant or no place.
func (l *lowerer) update(place, contents *ir.Node) *ir.Node { return nil }

// constant returns the value of n, if it is known now and evaluating n has no effect.
func (l *lowerer) constant(n *ir.Node) (ir.Value, bool) { return nil, false }

// join returns the least type that holds the values of all types. Use n.As(join(...)).
func join(types ...*ir.Type) *ir.Type { return nil }

// choose returns `a if cond else b` at the joined type, folded if cond is constant.
func choose(cond, a, b *ir.Node) *ir.Node { return nil }

// raise returns the raising of a built-in exception by an operation.
func raise(class string) *ir.Node { return ir.NewRaise(ir.Builtin(class)) }

func not(a *ir.Node) *ir.Node    { return nil }
func and(a, b *ir.Node) *ir.Node { return nil }
func or(a, b *ir.Node) *ir.Node  { return nil }

// strConst returns a str constant.
func strConst(s string) *ir.Node { return ir.NewConst(ir.Str, ir.StrValue([]rune(s))) }
