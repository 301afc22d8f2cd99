package admit

// A generator function is lowered to one that returns the list of all that it
// yields. Running it to its end early cannot be told from running it step by
// step if it changes nothing and raises nothing, and if what it reads stays the
// same meanwhile. Each of those is checked here or proved.

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func isGenerator(def *syntax.FunctionDef) bool { return yields(def.Body) }

func yields(body []syntax.Stmt) (found bool) {
	for _, s := range body {
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.Yield, *syntax.YieldFrom:
				found = true
			case *syntax.FunctionDef, *syntax.Lambda:
				return false
			}
			return !found
		})
	}
	return found
}

// generatorBody lowers the body of a generator function.
func (l *lowerer) generatorBody(def *syntax.FunctionDef) *ir.Node {
	if l.yielded == nil {
		l.yielded = &local{name: "yielded", stores: 2}
	}
	isName := func(m *closure.Mention) bool { _, ok := m.Node.(*syntax.Name); return ok }
	if _, taken := l.scope.names["yielded"]; !taken && !slices.ContainsFunc(closure.Mentions(def)["yielded"], isName) {
		l.scope.names["yielded"] = l.yielded // for invariants
	}
	start := l.assign(l.yielded, def.Span, ir.New(ir.MakeSeq, ir.ListOf(ir.Never)), l.inst.f.Result.Type)
	body := l.sequence([]*ir.Node{start, l.cited(l.entryProofs(), def.Body)})
	if slices.ContainsFunc(body.Escapes(nil), func(e ir.Exception) bool { return e.Class.Extends(ir.Builtin("StopIteration")) }) {
		panic(l.refusal("unsupported-yield", "return instead", "StopIteration may be raised inside this generator"))
	}
	if !body.Any(func(n *ir.Node) bool { return n.Op == ir.Call && n.Func != l.inst.f && l.mayStop(n) }) {
		return body
	}
	stopped := &ir.Node{Op: ir.Handler, Type: ir.Never, Classes: []*ir.Class{ir.Builtin("StopIteration")}, Args: []*ir.Node{
		ir.NewStuck("lazy-evaluation", "StopIteration may be raised inside this generator"),
	}}
	return l.sequence([]*ir.Node{ir.New(ir.Try, ir.None, body, ir.NewNone(), stopped)})
}

// checkAbandonable refuses a try statement that would run code if the generator were dropped at a yield inside it.
func (l *lowerer) checkAbandonable(s *syntax.Try) {
	closes := func(h *syntax.ExceptHandler) bool {
		return h.Type == nil || ir.Builtin("GeneratorExit").Extends(l.exceptionClasses(h.Type)...)
	}
	guarded := []syntax.Stmt{&syntax.Try{Body: s.Body, Handlers: s.Handlers, Orelse: s.Orelse}}
	if len(s.Finalbody) > 0 && yields(guarded) || yields(s.Body) && slices.ContainsFunc(s.Handlers, closes) {
		panic(l.refusal("unsupported-yield", "move the yield out of the try statement", "what this runs when the generator is closed early is not modelled"))
	}
}

// yield lowers the statement `yield e` or `yield from e`.
func (l *lowerer) yield(e syntax.Expr) *ir.Node {
	method, operand := "append", syntax.Expr(&syntax.Constant{Span: l.span})
	if from, ok := e.(*syntax.YieldFrom); ok {
		method, operand = "extend", from.Value
	} else if value := e.(*syntax.Yield).Value; value != nil {
		operand = value
	}
	return l.with1(l.read(l.yielded), func(out *ir.Node) *ir.Node {
		return l.containerMethod(out, method, &syntax.Call{Span: l.span, Args: []syntax.Expr{operand}})
	})
}

// yieldedShape returns the shape of the list that a generator with this return annotation yields.
func yieldedShape(sh *shape) *shape {
	if sh.form != abstractForm && sh.name != "Iterator" || len(sh.args) == 0 {
		return &shape{form: unknownForm}
	}
	return &shape{form: containerForm, typ: ir.ListOf(ir.Never), args: sh.args[:1]}
}

// callsGenerator reports whether e calls a generator function or method.
func (l *lowerer) callsGenerator(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	if !ok {
		return false
	}
	if fn, ok := l.staticIfAny(call.Func).(*function); ok {
		return fn.generator
	}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		if c, ok := l.dynamicClass(method.Value).(*class); ok {
			if g, _ := c.find(l.mangle(method.Attr)); g != nil {
				def, ok := g.Stmt.(*syntax.FunctionDef)
				return ok && isGenerator(def)
			}
		}
	}
	return false
}

// iterateYielded iterates a call of a generator function.
func (l *lowerer) iterateYielded(call *syntax.Call) *iteration {
	outer := l.consumed
	l.consumed = call
	defer func() { l.consumed = outer }()
	items := l.expr(call)
	it := l.iterateValue(items)
	it.live, it.whole = false, nil
	items.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Load && l.owners[n.Var] != nil && (holdsMutable(n.Type) || l.capturesAny(call.Func)) {
			add(&it.frozen, n.Var)
		}
		return true
	})
	return it
}

func (l *lowerer) capturesAny(callee syntax.Expr) bool {
	fn, ok := l.staticIfAny(callee).(*function)
	return ok && fn.outer != nil
}

// runEarly returns n, the call of a generator function, which must be about to be iterated.
func (l *lowerer) runEarly(n *ir.Node, call *syntax.Call) *ir.Node {
	f := n.Func
	if l.consumed != call {
		panic(l.storedIterator("the generator that `" + f.Name + "` returns"))
	}

	items := temp(n.Type)
	early := &ir.Node{Op: ir.Handler, Type: ir.None, Args: []*ir.Node{
		ir.NewStuck("lazy-evaluation", "the generator `"+f.Name+"` may raise, and when it would is not modelled"),
	}}
	if l.s.does(f, unmodelled) {
		panic(l.refusal("unsupported-yield", "build and return a list", "the generator `%s` runs code that is not modelled", f.Name))
	}
	thrown, finished := l.s.throws.Of(f)
	early.Classes = slices.SortedFunc(slices.Values(thrown), func(a, b *ir.Class) int { return cmp.Compare(a.Key(), b.Key()) })
	if !finished {
		early.Classes = []*ir.Class{ir.Builtin("BaseException")}
	} else if early.Classes == nil {
		return n
	}
	return ir.NewBlock(ir.New(ir.Try, ir.None, items.Assign(n), ir.NewNone(), early), items.Load())
}
