package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// caught is the name of `except E as name`.
type caught struct{ handler *syntax.ExceptHandler }

// made is the name of `name = E(...)`.
type made struct{ class *ir.Class }

func builtinException(name string) *ir.Class {
	if name == "IOError" || name == "EnvironmentError" {
		name = "OSError"
	}
	return ir.Builtin(name)
}

// exceptionClass returns the exception class that e names, or nil.
func (l *lowerer) exceptionClass(e syntax.Expr) *ir.Class {
	switch meaning := l.static(e).(type) {
	case library:
		return builtinException(string(meaning))
	case *class:
		return meaning.exception
	}
	return nil
}

// exceptionClasses returns the class, or the tuple of classes, that e names.
func (l *lowerer) exceptionClasses(e syntax.Expr) (classes []*ir.Class) {
	if c := l.exceptionClass(e); c != nil {
		return []*ir.Class{c}
	}
	if c, ok := l.static(e).(*constant); ok && c.soleValue() != nil && !c.doing {
		c.doing = true
		defer func() { c.doing = false }()
		top := l.s.inStatement(c.global)
		classes = top.exceptionClasses(c.soleValue())
		top.checkImportOrder(c.Stmt)
		return classes
	}
	if tuple, ok := e.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
		for _, elt := range tuple.Elts {
			if _, nested := elt.(*syntax.Tuple); nested || l.exceptionClass(elt) == nil {
				panic(l.unknownException(elt))
			}
			classes = append(classes, l.exceptionClass(elt))
		}
		return classes
	}
	panic(l.unknownException(e))
}

func (l *lowerer) unknownException(e syntax.Expr) any {
	return l.refusal("unsupported-exception", "use a built-in exception class, or your own subclass of one", "`%.40s` is not an exception class that is modelled", syntax.Unparse(e))
}

func (l *lowerer) raising(s *syntax.Raise) *ir.Node {
	again := s.Exc == nil
	if !again {
		e, ok := l.static(s.Exc).(caught)
		again = ok && e.handler == l.handler
	}
	if again && l.handler == nil {
		panic(l.refusal("unsupported-exception", "name the exception to raise", "a bare `raise` is admitted only in an except clause"))
	}
	var effects []*ir.Node
	out := ir.New(ir.Reraise, ir.Never)
	if !again {
		making, class := l.makeException(s.Exc)
		if effects, out = append(effects, making), ir.NewRaise(class); l.unit.origin != ir.Prelude {
			out.N = 1
		}
	}
	if c, isNone := s.Cause.(*syntax.Constant); s.Cause != nil && (!isNone || c.Value != nil) && l.env != nil {
		if _, ok := l.static(s.Cause).(caught); !ok {
			making, _ := l.makeException(s.Cause)
			effects = append(effects, making)
		}
	}
	out.Pos = l.pos()
	return then(effects, out)
}

// makeException lowers what making the exception e does, and returns its class.
func (l *lowerer) makeException(e syntax.Expr) (*ir.Node, *ir.Class) {
	if m, ok := l.static(e).(made); ok {
		return ir.NewNone(), m.class
	}
	call, ok := e.(*syntax.Call)
	if !ok {
		call = &syntax.Call{Span: spanOf(e), Func: e}
	}
	class := l.exceptionClass(call.Func)
	if class == nil {
		panic(l.unknownException(call.Func))
	}
	if c := l.classOf(call.Func); c != nil {
		l.checkCreation(c)
		return l.initialiseAs(c, c, call), class
	}
	return l.exceptionArguments(class, call), class
}

// exceptionArguments lowers the arguments of a built-in exception's constructor.
func (l *lowerer) exceptionArguments(class *ir.Class, call *syntax.Call) *ir.Node {
	extends := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return class.Extends(ir.Builtin(name)) })
	}
	several := len(call.Args) > 1 || hasStarred(call.Args)
	if len(call.Keywords) > 0 || several && (class == ir.Builtin("OSError") || extends("SyntaxError")) ||
		l.unit.origin != ir.Prelude && extends("UnicodeDecodeError", "UnicodeEncodeError", "UnicodeTranslateError") {
		panic(l.refusal("unsupported-exception", "give it one message", "what `%s` makes of these arguments is not modelled", class.Name))
	}
	var effects []*ir.Node
	for _, e := range call.Args {
		if star, ok := e.(*syntax.Starred); ok {
			effects = append(effects, l.starred(star.Value))
		} else {
			effects = append(effects, l.discard(e))
		}
	}
	return then(effects, ir.NewNone())
}

// checksAttribute reports whether assigning a t to that attribute of an exception may do other than store it.
func checksAttribute(class *ir.Class, name string, t *ir.Type) bool {
	switch name {
	case "args":
		return t.Kind != ir.KTuple && t.Kind != ir.KVarTuple
	case "__cause__", "__context__", "__traceback__", "__suppress_context__":
		return true
	case "characters_written":
		return class.Extends(ir.Builtin("OSError"))
	case "start", "end":
		return class.Extends(ir.Builtin("UnicodeError"))
	}
	return false
}

// resetsAttribute reports whether the built-in __init__ of class, which may be nil, sets that attribute.
func resetsAttribute(class *ir.Class, name string) bool {
	for base, names := range map[string]string{
		"BaseException": "args", "StopIteration": "value", "SystemExit": "code", "ImportError": "msg name path name_from",
		"AttributeError": "name obj", "NameError": "name", "SyntaxError": "msg", "OSError": "errno strerror filename filename2",
	} {
		if class != nil && slices.Contains(strings.Fields(names), name) && class.Extends(ir.Builtin(base)) {
			return true
		}
	}
	return false
}

// guarded lowers code, and returns the bindings that an exception in it can leave.
func (l *lowerer) guarded(lower func() *ir.Node) (*ir.Node, env) {
	thrown, outer := l.env, l.tries
	l.tries = append(slices.Clip(outer), &thrown)
	n := lower()
	l.tries = outer
	return n, thrown
}

func (l *lowerer) try(s *syntax.Try) *ir.Node {
	if s.IsStar {
		panic(l.refusal("unsupported-exception", "use plain except clauses", "exception groups are not modelled"))
	}
	if l.inst.fn.generator {
		l.checkAbandonable(s)
	}
	if len(s.Finalbody) == 0 {
		return l.tryExcept(s)
	}
	body, thrown := l.guarded(func() *ir.Node { return l.tryExcept(s) })
	normal, handler := l.env, l.handler
	l.handler = nil // a bare raise there would raise whatever is in flight
	final, after := l.under(thrown, func() *ir.Node { return l.block(s.Finalbody) })
	l.handler = handler
	// Each way out of the body goes on with what the finally block has assigned.
	through := func(e env) env {
		for _, stmt := range s.Finalbody {
			closure.Stores(stmt, func(name string, _ syntax.Node) {
				if x := l.scope.names[name]; e != nil && x != nil {
					e = e.with(x, l.mergeBindings(l.binding(e, x), l.binding(after, x)))
				}
			})
		}
		if l.inst.fn.isInit() && e != nil {
			return l.merge(e, after)
		}
		return e
	}
	if l.env = nil; after != nil {
		if l.env = through(normal); l.loop != nil {
			l.loop.breaks, l.loop.again = through(l.loop.breaks), through(l.loop.again)
		}
	}
	return ir.New(ir.Finally, ir.None, body, final)
}

func (l *lowerer) tryExcept(s *syntax.Try) *ir.Node {
	if len(s.Handlers) == 0 {
		return l.block(s.Body)
	}
	body, thrown := l.guarded(func() *ir.Node { return l.block(s.Body) })
	orelse, after := l.under(l.env, func() *ir.Node { return l.block(s.Orelse) })
	n := ir.New(ir.Try, ir.None, body, orelse)
	for _, h := range s.Handlers {
		handler, done := l.under(thrown, func() *ir.Node { return l.at(h, func() *ir.Node { return l.except(h) }) })
		n.Args, after = append(n.Args, handler), l.merge(after, done)
	}
	l.env = after
	return n
}

func (l *lowerer) except(h *syntax.ExceptHandler) *ir.Node {
	classes := []*ir.Class{ir.Builtin("BaseException")}
	if h.Type != nil {
		classes = l.exceptionClasses(h.Type)
	}
	outer := l.handler
	if l.handler = h; h.Name != "" {
		l.set(l.target(h.Name), &binding{static: caught{h}})
	}
	body := l.block(h.Body)
	if l.handler = outer; h.Name != "" {
		gone := &binding{static: unusable("the except clause that bound it has deleted it")}
		x := l.target(h.Name)
		l.set(x, gone)
		if l.loop != nil { // a jump out of the clause deletes it too
			for _, e := range []*env{&l.loop.breaks, &l.loop.again} {
				if *e != nil {
					*e = e.with(x, gone)
				}
			}
		}
	}
	return &ir.Node{Op: ir.Handler, Type: ir.None, Classes: classes, Args: []*ir.Node{body}}
}
