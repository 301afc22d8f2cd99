package admit

// A call that reports something has its arguments evaluated, and is taken to do
// nothing else. Only the arguments for which that is so are admitted.

import (
	"math/big"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

const reportsAreInert = "calls of logging and warnings return normally and change nothing that the program reads"

func isLogLevel(name string) bool {
	level, ok := strings.CutPrefix(name, "logging.")
	return ok && slices.Contains(strings.Fields("NOTSET DEBUG INFO WARN WARNING ERROR FATAL CRITICAL"), level)
}

func (l *lowerer) badReport(what, wanted string) *diag.Diagnostic {
	return l.refusal("unsupported-library", "pass "+wanted, "this `%s` may make the call raise", what)
}

// logging lowers a call of a logger's method, or of the module's function of that name.
func (l *lowerer) logging(method string, call *syntax.Call) *ir.Node {
	if !slices.Contains(strings.Fields("debug info warning warn error exception critical log"), method) || len(call.Args) == 0 || method == "log" && len(call.Args) == 1 {
		panic(l.refusal("unsupported-library", "", "of logging, only the calls that emit a message are modelled"))
	}
	var effects []*ir.Node
	for i, e := range call.Args {
		if i > 0 || method != "log" {
			effects = append(effects, l.logged(e))
		} else if !isLogLevel(l.external(e)) {
			effects = append(effects, l.option("level", e, ir.Int))
		}
	}
	for _, k := range call.Keywords {
		switch k.Arg {
		case "exc_info", "stack_info":
			if _, ok := l.static(k.Value).(caught); !ok || k.Arg != "exc_info" {
				effects = append(effects, l.option(k.Arg, k.Value, ir.UnionOf(ir.Bool, ir.Int, ir.None)))
			}
		case "stacklevel":
			effects = append(effects, l.option(k.Arg, k.Value, ir.Int))
		case "extra":
			effects = append(effects, l.extra(k.Value)...)
		default:
			panic(l.refusal("unsupported-library", "", "`%s` is not a keyword of `%s` that is modelled", k.Arg, method))
		}
	}
	l.suppose(reportsAreInert)
	return then(effects, ir.NewNone())
}

// option lowers an argument that is harmless if it has the type t.
func (l *lowerer) option(name string, e syntax.Expr, t *ir.Type) *ir.Node {
	n := l.expr(e)
	if !n.Type.Widens(t) {
		panic(l.badReport(name, "a value of type "+t.String()))
	}
	return n
}

// extra lowers the values of extra=, whose keys must not be attributes of a LogRecord.
func (l *lowerer) extra(e syntax.Expr) (effects []*ir.Node) {
	const taken = "args asctime created exc_info exc_text filename funcName levelname levelno lineno message module msecs msg " +
		"name pathname process processName relativeCreated stack_info taskName thread threadName"
	dict, ok := e.(*syntax.Dict)
	if !ok || slices.ContainsFunc(dict.Keys, func(k syntax.Expr) bool {
		key, ok := closure.String(k)
		return !ok || key == "getMessage" || slices.Contains(strings.Fields(taken), key)
	}) {
		panic(l.badReport("extra", "a dict display whose keys are strings that a LogRecord does not use"))
	}
	for _, value := range dict.Values {
		effects = append(effects, l.logged(value))
	}
	return effects
}

// logged lowers a value that a handler may or may not format. Handlers catch what that raises, but it must change nothing.
func (l *lowerer) logged(e syntax.Expr) *ir.Node {
	n := l.discard(e)
	n.Type.Contains(func(t *ir.Type) bool {
		if c := l.s.classes[t]; c != nil && (l.isCollection(c) || holdsMutable(t) && !l.showsQuietly(c)) {
			panic(l.refusal("unsupported-library", "log its attributes", "formatting a `%s` runs a method that may change it", c.name))
		}
		return false
	})
	return n
}

// showsQuietly reports whether each method of c that `%` may call is known to leave its object alone.
func (l *lowerer) showsQuietly(c *class) bool {
	return !slices.ContainsFunc(strings.Fields("__str__ __repr__ __int__ __index__ __float__"), func(name string) bool {
		g := l.inherited(c, name)
		if g == nil {
			return false
		}
		fn := l.methodOf(g)
		l.admitted(fn, func() { l.s.signature(fn) })
		if fn.kind != method || len(fn.params) != 1 {
			return true
		}
		var r request
		l.admitted(fn, func() { l.s.fit(fn, &r, []*ir.Node{(&ir.Var{Type: c.typ}).Load()}) })
		in := l.s.instantiate(fn, r)
		add(&l.needs.parts, &in.needs)
		return in.busy || in.fault != nil || in.f.Params[0].Writes
	})
}

// warning lowers a call of warnings.warn.
func (l *lowerer) warning(call *syntax.Call) *ir.Node {
	args := l.arguments(call, "message", "category?", "stacklevel?")
	var message *ir.Node
	if _, ok := args[0].(*syntax.JoinedStr); ok || l.callOf(args[0], "str") != nil {
		message = l.discard(args[0])
	} else {
		message = l.option("message", args[0], ir.Str)
	}
	if l.env == nil {
		return message
	}
	if e := args[1]; e != nil {
		class, c := l.exceptionClass(e), l.classOf(e)
		if class == nil || !class.Extends(ir.Builtin("Warning")) || c != nil && l.inherited(c, "__init__") != nil {
			panic(l.badReport("category", "a subclass of Warning that has no __init__ of its own"))
		}
		if c != nil {
			l.checkCreation(c)
		}
	}
	if e := args[2]; e != nil {
		if n := l.option("stacklevel", e, ir.Int); n.Op != ir.Const || n.Value.(*big.Int).BitLen() > 31 {
			panic(l.badReport("stacklevel", "a small constant"))
		}
	}
	l.suppose(reportsAreInert)
	return then([]*ir.Node{message}, ir.NewNone())
}
