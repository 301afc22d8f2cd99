package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// clauseContext says what the clause being lowered may name.
type clauseContext struct {
	ghost   bool    // sidecar definitions
	exit    bool    // raised()
	entry   bool    // it is evaluated on entry, so nothing is old yet
	counter *ir.Var // loop_index()
	raised  []*ir.Node
}

func isContractWord(name string) bool {
	switch name {
	case "old", "raised", "loop_index", "decimal_valid", "ghost", "buffer", "old_buffer", "disjoint_buffers", "allow_buffer_alias":
		return true
	}
	return false
}

// inClause lowers part of a contract line, which must change no state.
func (l *lowerer) inClause(c *syntax.Clause, context *clauseContext, lower func() *ir.Node) *ir.Node {
	outer := l.frame
	l.clause, l.span, l.tries = context, c.Span, nil
	n := *lower()
	if !l.readsOnly(&n) {
		panic(l.refusal("contract-mutates", "call only functions that change no argument, or pass a copy", "a contract line may not change the program's state"))
	}
	n.Pos = l.pos()
	l.frame = outer
	return &n
}

// condition lowers a Boolean clause.
func (l *lowerer) condition(c *syntax.Clause, context clauseContext) *ir.Clause {
	expr := l.inClause(c, &context, func() *ir.Node {
		n, _, _ := l.test(c.Exprs[0])
		for _, asked := range context.raised { // folding must not change which exceptions are permitted
			if !n.Any(func(m *ir.Node) bool { return m == asked }) {
				n = ir.New(ir.And, ir.Bool, n, ir.New(ir.Or, ir.Bool, asked, ir.NewBool(true)))
			}
		}
		return n
	})
	return &ir.Clause{Expr: expr, Ghost: c.Kind == syntax.GhostEnsures, Text: c.Text}
}

func (l *lowerer) measures(c *syntax.Clause, context clauseContext) []*ir.Node {
	var nodes []*ir.Node
	for _, e := range c.Exprs {
		nodes = append(nodes, l.inClause(c, &context, func() *ir.Node { return l.coerce(l.expr(e), ir.Int, "a measure") }))
	}
	return nodes
}

func (l *lowerer) proof(s *syntax.Proof) *ir.Node {
	call := l.inClause(s.Clause, &clauseContext{ghost: true, counter: l.counter}, func() *ir.Node { return l.expr(s.Call) })
	return &ir.Node{Op: ir.Ghost, Type: ir.None, Args: []*ir.Node{call}, Pos: call.Pos}
}

// declareMutations reads which parameters may change, which a recursive call already needs to know.
func (l *lowerer) declareMutations(def *syntax.FunctionDef, u *unit) {
	f := l.inst.f
	for _, c := range def.Clauses {
		for _, p := range f.Params {
			if p.Var.Type == ir.ByteArray && c.Kind == syntax.Requires && setsBufferPolicy(c) {
				p.Mutates, p.Writes = true, true
			}
		}
		for _, e := range c.Exprs {
			if c.Kind != syntax.Mutates || l.inst.fn.isInit() && closure.Dotted(e) == l.inst.fn.params[0].name {
				continue
			}
			p := l.paramNamed(closure.Dotted(e))
			if p != nil && isUnseen(p.Var.Type) && !holdsMutable(p.Var.Type) {
				panic(l.unseenUse(e))
			}
			if p == nil || !holdsMutable(p.Var.Type) && l.inst.declared {
				panic(u.refusal(e, "contract-malformed", "list parameters that hold a list, dict, set, bytearray or object", "`%s` is not a parameter that can change", closure.Dotted(e)))
			}
			p.Mutates, p.Writes = holdsMutable(p.Var.Type), holdsMutable(p.Var.Type)
		}
	}
}

func setsBufferPolicy(c *syntax.Clause) (found bool) {
	syntax.Walk(c.Exprs[0], func(n syntax.Node) {
		if call, ok := n.(*syntax.Call); ok {
			name := closure.Dotted(call.Func)
			found = found || name == "disjoint_buffers" || name == "allow_buffer_alias"
		}
	})
	return found
}

func (l *lowerer) paramNamed(name string) *ir.Param {
	i := slices.IndexFunc(l.inst.f.Params, func(p *ir.Param) bool { return p.Var.Name == name })
	if i < 0 {
		return nil
	}
	return l.inst.f.Params[i]
}

// lowerContract lowers the clauses above def, which is in the file u.
func (l *lowerer) lowerContract(def *syntax.FunctionDef, u *unit) {
	in := l.inst
	f := in.f
	if in.partial {
		return
	}

	names := map[string]*binding{}
	for _, p := range f.Params {
		names[p.Var.Name] = standIn(p.Var.Load())
	}
	if in.fn.kind == classMethod {
		names[in.fn.params[0].name] = &binding{static: in.class}
	}
	declared := l.frame
	l.unit, l.scope = u, l.scope.parent // the body's locals do not hide globals here
	l.within(names, func() *ir.Node {
		for _, c := range def.Clauses {
			l.functionClause(c, def)
		}
		return nil
	})
	l.keepInvariant()
	l.frame = declared
	l.requireLiterals()
}

func (l *lowerer) functionClause(c *syntax.Clause, def *syntax.FunctionDef) {
	in := l.inst
	f := in.f
	l.span = c.Span
	if in.fn.outer != nil && c.Kind != syntax.Decreases {
		panic(l.refusal("contract-misplaced", "move the function to the top level", "a nested function can have no clause but `decreases`"))
	}
	switch c.Kind {
	case syntax.Requires:
		f.Requires = append(f.Requires, l.condition(c, clauseContext{entry: true}))
	case syntax.Ensures, syntax.GhostEnsures:
		names := map[string]*binding{"result": standIn(f.Result.Load())}
		if p := l.paramNamed("result"); p != nil {
			names["result"] = &binding{static: unusable("it could be the parameter or the returned value; rename the parameter")}
			if slices.ContainsFunc(def.Clauses, func(c *syntax.Clause) bool { return c.Kind == syntax.Requires && setsBufferPolicy(c) }) {
				delete(names, "result")
			}
		}
		if in.fn.isInit() {
			names[in.fn.params[0].name], names["result"] = standIn(f.Result.Load()), standIn(ir.NewNone())
		}
		l.within(names, func() *ir.Node {
			f.Ensures = append(f.Ensures, l.condition(c, clauseContext{exit: true, ghost: c.Kind == syntax.GhostEnsures}))
			return nil
		})
	case syntax.Decreases:
		f.Decreases = append(f.Decreases, l.measures(c, clauseContext{entry: true, ghost: true})...)
	case syntax.Trigger:
		if f.Origin != ir.Prelude {
			panic(l.refusal("contract-misplaced", "cite the lemma with a `proof` line", "only the prelude's lemmas have triggers"))
		}
		var terms []*ir.Node
		for _, e := range c.Exprs {
			terms = append(terms, l.inClause(c, &clauseContext{entry: true, ghost: true}, func() *ir.Node { return l.expr(e) }))
		}
		f.Triggers = append(f.Triggers, terms)
	case syntax.LoopInvariant, syntax.LoopDecreases:
		if def == in.fn.def && f.Origin != ir.Assumed {
			panic(l.refusal("contract-misplaced", "write it first in the loop's body", "`loop N` is for stubs"))
		}
		if in.fn.unit.origin != ir.Assumed && c.Loop > len(loopsOf(in.fn.def)) {
			panic(l.refusal("stub-mismatch", "count the loops from 1, in the order in which they start", "`%s` has no loop %d", f.Name, c.Loop))
		}
	}
}

// contractCall lowers one of the functions that only contracts have.
func (l *lowerer) contractCall(name string, call *syntax.Call) *ir.Node {
	misplaced := func(where string) any {
		return l.refusal("contract-misplaced", "", "`%s` has a meaning only in %s", name, where)
	}
	switch name {
	case "old":
		return l.old(l.arguments(call, "p", "/")[0])
	case "buffer", "old_buffer":
		p := l.buffer(l.arguments(call, "name", "/")[0])
		if name == "buffer" {
			return p.Var.Load()
		}
		return l.entryValue(p)
	case "loop_index":
		if l.arguments(call); l.clause.counter == nil {
			panic(misplaced("a loop"))
		}
		return l.clause.counter.Load()
	case "raised":
		if !l.clause.exit {
			panic(misplaced("an ensures"))
		}
		n := ir.New(ir.Raised, ir.Bool)
		if arg := l.arguments(call, "name?", "/")[0]; arg != nil {
			n.Classes = l.exceptionClasses(l.named(arg))
		}
		l.clause.raised = append(l.clause.raised, n)
		return n
	case "ghost":
		if len(call.Args) == 0 {
			l.arguments(call, "name", "/")
		}
		return l.call(&syntax.Call{Span: call.Span, Func: l.named(call.Args[0]), Args: call.Args[1:], Keywords: call.Keywords})
	case "decimal_valid":
		return l.modelCall(name, nil, call)
	}
	if !l.clause.entry {
		panic(misplaced("a requires"))
	}
	return l.bufferPolicy(name, call)
}

// named returns the dotted name that a string literal holds.
func (l *lowerer) named(e syntax.Expr) syntax.Expr {
	text, _ := closure.String(e)
	name, err := syntax.ParseExpr(text)
	if err != nil || closure.Dotted(name) == "" {
		panic(l.refusal("contract-malformed", "write a name in quotes", "`%s` is not a quoted name", syntax.Unparse(e)))
	}
	return respan(name, spanOf(e))
}

// respan puts every part of an expression that was parsed from a string at the string's position.
func respan(e syntax.Expr, at syntax.Span) syntax.Expr {
	syntax.Walk(e, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Name:
			n.Span = at
		case *syntax.Attribute:
			n.Span = at
		}
	})
	return e
}

// old lowers e with each parameter at its contents on entry.
func (l *lowerer) old(e syntax.Expr) *ir.Node {
	names := map[string]*binding{}
	for _, p := range l.inst.f.Params {
		names[p.Var.Name] = standIn(l.entryValue(p))
	}
	for s := l.scope; s != nil; s = s.parent {
		for name, x := range s.names {
			if x == nil || l.scope.lookup(name) != x {
				continue
			}
			if b := l.binding(l.env, x); x.quantified {
				delete(names, name) // a quantifier's variable hides the parameter
			} else if names[name] == nil && b.static == nil {
				names[name] = &binding{static: unusable("old() can name only parameters")}
			}
		}
	}
	return l.within(names, func() *ir.Node { return l.expr(e) })
}

func (l *lowerer) entryValue(p *ir.Param) *ir.Node {
	if l.clause.entry || !holdsMutable(p.Var.Type) {
		return p.Var.Load()
	}
	return &ir.Node{Op: ir.Old, Type: p.Var.Type, Var: p.Var}
}

func (l *lowerer) buffer(e syntax.Expr) *ir.Param {
	name, _ := closure.String(e)
	p := l.paramNamed(name)
	if p == nil || p.Var.Type != ir.ByteArray {
		panic(l.refusal("contract-malformed", "quote the name of a bytearray parameter", "%s is not a buffer", syntax.Unparse(e)))
	}
	return p
}

// bufferPolicy says that all buffers are distinct, but for the pair that is named.
func (l *lowerer) bufferPolicy(name string, call *syntax.Call) *ir.Node {
	var allowed []*ir.Param
	if name == "disjoint_buffers" {
		l.arguments(call)
	} else {
		for _, e := range l.arguments(call, "a", "b", "/") {
			allowed = append(allowed, l.buffer(e))
		}
	}
	out, params := ir.NewBool(true), l.inst.f.Params
	for i, p := range params {
		for _, q := range params[i+1:] {
			if p.Var.Type == ir.ByteArray && q.Var.Type == ir.ByteArray && (!slices.Contains(allowed, p) || !slices.Contains(allowed, q)) {
				out = and(out, not(ir.New(ir.Same, ir.Bool, p.Var.Load(), q.Var.Load())))
			}
		}
	}
	return out
}
