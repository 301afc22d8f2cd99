package admit

import (
	"fmt"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// lowerer lowers one instance of a function, or one expression of a module's top level.
type lowerer struct {
	frame
	s     *Session
	inst  *instance // nil at the top level
	class *class    // the class whose body this is in, if any
	needs *needs    // where to record what the code depends on
	// inMethod says that, though inst is nil, the names of the class body are out of sight.
	inMethod bool
	consumed *syntax.Call // the call of a generator that is being iterated

	*tables
	pass
}

// tables is what lasts from one pass over a body to the next. Outside functions
// every key is a fresh pointer, so all those lowerers, which are many, share one.
type tables struct {
	defs      map[site]*def
	slots     map[slot]*ir.Var
	owners    map[*ir.Var]*local
	entries   map[*local]*binding
	entered   []*local
	backEdges map[syntax.Stmt]env
	nested    map[syntax.Node]*function
	subjects  map[*syntax.Match]*local
	yielded   *local // what a generator has yielded so far
	origins   map[*ir.Var]*ir.Node
	inner     map[*ir.Var]bool // named variables of comprehensions
	standsFor map[*ir.Node]*local
	pinned    map[*ir.Node]bool
}

// pass is what one pass over a body has found.
type pass struct {
	dirty       bool             // a type grew, so the pass must be repeated
	provisional bool             // a type may yet grow, so a refusal may not stand
	refused     *diag.Diagnostic // the first refusal of a statement
	returns     int              // how many returns fit the declared type
	misfit      *diag.Diagnostic // a return that does not
}

// frame is the state that depends on where in the code the lowerer is.
type frame struct {
	unit    *unit
	span    syntax.Span
	current syntax.Stmt // the innermost statement
	scope   *scope
	env     env
	depth   int // of comprehensions and lambdas
	loop    *loopFlow
	counter *ir.Var // of the innermost loop
	tries   []*env  // for each enclosing try, the bindings that an exception can leave
	handler *syntax.ExceptHandler
	clause  *clauseContext // nil in code
	typing  bool           // in an annotation
}

func (s *Session) lowerer(u *unit, at syntax.Node, needs *needs) *lowerer {
	return &lowerer{frame: frame{unit: u, span: spanOf(at), env: s.empty}, s: s, needs: needs, tables: s.tables}
}

func newTables() *tables {
	return &tables{
		defs: map[site]*def{}, slots: map[slot]*ir.Var{}, owners: map[*ir.Var]*local{}, entries: map[*local]*binding{},
		backEdges: map[syntax.Stmt]env{}, nested: map[syntax.Node]*function{}, origins: map[*ir.Var]*ir.Node{},
		inner: map[*ir.Var]bool{}, standsFor: map[*ir.Node]*local{}, pinned: map[*ir.Node]bool{}, subjects: map[*syntax.Match]*local{},
	}
}

func spanOf(n syntax.Node) syntax.Span { return syntax.Span{From: n.Pos(), To: n.End()} }

func (l *lowerer) pos() *ir.Pos { return l.unit.pos(l.span) }

// param returns the parameter that v is, or nil.
func (l *lowerer) param(v *ir.Var) *ir.Param {
	if l.inst != nil {
		for _, p := range l.inst.f.Params {
			if p.Var == v {
				return p
			}
		}
	}
	return nil
}

// refusal is what to panic with to refuse the construct being lowered.
func (l *lowerer) refusal(code, hint, format string, args ...any) *diag.Diagnostic {
	return l.unit.refusal(l.span, code, hint, format, args...)
}

func (u *unit) refusal(at syntax.Node, code, hint, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Code: code, Pos: *u.pos(at), Message: fmt.Sprintf(format, args...), Hint: hint}
}

func (l *lowerer) unstableTypes() *diag.Diagnostic {
	return l.refusal("unsupported-recursive-type", "give each variable values of a fixed depth of nesting", "the types of the variables here grow without end")
}

// because returns the refusal of code that needs something that was refused. It keeps the cause's code.
func (l *lowerer) because(cause *diag.Diagnostic, what string) *diag.Diagnostic {
	return dependent(cause, *l.pos(), what)
}

const notAdmitted = " is not admitted: "

func dependent(cause *diag.Diagnostic, at ir.Pos, what string) *diag.Diagnostic {
	reason := fmt.Sprintf("%s (%s:%d)", cause.Message, cause.Pos.File, cause.Pos.Line)
	if _, root, ok := strings.Cut(cause.Message, notAdmitted); ok {
		reason = root
	}
	return &diag.Diagnostic{Code: cause.Code, Pos: at, Message: what + notAdmitted + reason, Hint: cause.Hint}
}

// catch runs f and returns its refusal, if any.
func catch(f func()) (why *diag.Diagnostic) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if why, ok = r.(*diag.Diagnostic); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

// guard is catch that also turns a fault of this package into a refusal.
func (l *lowerer) guard(f func()) (why *diag.Diagnostic) {
	defer func() {
		if r := recover(); r != nil {
			why = l.refusal("internal", "please report this as a bug in rules_veripy", "admission failed here: %v", r)
		}
	}()
	return catch(f)
}

// attempt runs lower. If that refuses, it undoes its effect on the flow and returns why.
func (l *lowerer) attempt(lower func() *ir.Node) (n *ir.Node, why *diag.Diagnostic) {
	saved := l.frame
	if why = catch(func() { n = lower() }); why != nil {
		l.frame = saved
	}
	return n, why
}

// at runs lower with n as the construct being lowered, and gives the result n's position.
func (l *lowerer) at(n syntax.Node, lower func() *ir.Node) *ir.Node {
	if l.env == nil {
		return unreachable()
	}
	outer := l.span
	if n.Pos().Line > 0 {
		l.span = spanOf(n)
	}
	out := lower()
	if out.Pos == nil && out.Op != ir.Load && out.Op != ir.Const {
		out.Pos = l.pos()
	}
	if l.span = outer; out.Type == ir.Never {
		l.env = nil
	}
	return out
}

// unreachable stands for code that types or constants show to be dead.
func unreachable() *ir.Node {
	return ir.NewStuck("internal", "code that admission found to be unreachable")
}
