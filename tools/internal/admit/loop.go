package admit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// loopFlow gathers the bindings with which a loop's body is left.
type loopFlow struct{ breaks, again env }

// repeat lowers a loop until the bindings at its head cover those at the end of
// its body. once returns the bindings with which the test fails. repeat returns
// those, the ones at the head, and those of the breaks.
func (l *lowerer) repeat(s syntax.Stmt, counter *ir.Var, once func() env) (head, done, breaks env) {
	entry, outer, refused := l.env, l.loop, l.refused
	defer func(outer *ir.Var) { l.counter = outer }(l.counter)
	l.counter = counter
	for range maxPasses {
		head = l.merge(entry, l.backEdges[s])
		flow := &loopFlow{}
		l.env, l.loop, l.refused = head, flow, refused
		done = once()
		again := l.merge(flow.again, l.env)
		if l.loop = outer; maps.Equal(l.merge(head, again), head) {
			return head, done, flow.breaks
		}
		l.backEdges[s] = l.merge(l.backEdges[s], again)
	}
	panic(l.unstableTypes())
}

// whileLoop lowers s, which is the statement written or stands for it.
func (l *lowerer) whileLoop(written syntax.Stmt, s *syntax.While) *ir.Node {
	var cond, body *ir.Node
	counter := temp(ir.Int)
	head, done, breaks := l.repeat(written, counter, func() (no env) {
		var yes env
		cond, yes, no = l.test(s.Test)
		body, l.env = l.under(yes, func() *ir.Node { return l.loopBody(written, s.Body) })
		return no
	})
	l.env = head
	n := ir.New(ir.While, ir.None, cond, body, nil)
	n.Loop = l.describeLoop(written, s.Clauses, counter, nil)
	return l.finishLoop(n, s.Orelse, done, breaks)
}

func (l *lowerer) finishLoop(n *ir.Node, orelse []syntax.Stmt, done, breaks env) *ir.Node {
	n.Pos = l.pos()
	n.Args[2], done = l.under(done, func() *ir.Node { return l.block(orelse) })
	l.env = l.merge(done, breaks)
	return n
}

func (l *lowerer) forLoop(s *syntax.For) *ir.Node {
	if s.IsAsync {
		panic(l.refusal("unsupported-async", "move the logic to a plain function", "`async for` is not modelled"))
	}
	if l.takesSteps() {
		if n := l.unseenLoop(s); n != nil {
			return n
		}
	}
	var it *iteration
	l.at(s.Iter, func() *ir.Node {
		it = l.iterate(s.Iter)
		return then(it.setup, it.count)
	})
	if l.env == nil {
		return then(it.setup, it.count)
	}
	counter := temp(ir.Int)
	setup, keep := slices.Clone(it.setup), l.keeper(s, it)
	var element, body *ir.Node
	head, done, breaks := l.repeat(s, counter, func() env {
		head := l.env
		element = l.at(s.Iter, func() *ir.Node { return keep.rewrite(it.at(counter.Load())) })
		bind := l.at(s.Target, func() *ir.Node { return l.bind(s.Target, element) })
		body = l.sequence([]*ir.Node{bind, l.loopBody(s, s.Body)})
		return head
	})
	l.env = head
	targets := map[string]*binding{}
	closure.Stores(s.Target, func(name string, _ syntax.Node) {
		targets[name] = &binding{static: unusable("only a range's target or enumerate's index has a value at the loop's test; use loop_index()")}
	})
	if name := counted(s.Target, it, element); name != "" {
		targets[name] = standIn(keep.rewrite(it.counter(counter.Load())))
	}
	n := ir.New(ir.For, ir.None, it.count, body, nil)
	n.Loop = l.describeLoop(s, s.Clauses, counter, targets)
	walked := l.walked(it, keep, element)
	if l.onlyRevalues(s, it, body) {
		walked = nil
	}
	changed := func(v *ir.Var) bool { return l.disturbs(body, v.Load()) }
	if slices.ContainsFunc(it.frozen, changed) {
		panic(l.refusal("unsupported-iteration", "make it a list first", "the loop changes what its lazy iterator reads"))
	}
	if it.live && slices.ContainsFunc(walked, changed) {
		n.Op, n.Args[0] = ir.While, ir.New(ir.Lt, ir.Bool, counter.Load(), keep.rewrite(it.count))
	} else {
		n.Loop.Iterates = walked
	}
	return then(append(setup, keep.copies...), l.finishLoop(n, s.Orelse, done, breaks))
}

// counted returns the name in target that takes the iteration's counter, or "".
func counted(target syntax.Expr, it *iteration, element *ir.Node) string {
	if pair, ok := target.(*syntax.Tuple); ok && element.Type != ir.Int && len(pair.Elts) == 2 {
		target = pair.Elts[0]
		if closure.Dotted(pair.Elts[1]) == closure.Dotted(target) {
			return ""
		}
	} else if element.Type != ir.Int {
		return ""
	}
	if name, ok := target.(*syntax.Name); ok && it.counter != nil {
		return name.ID
	}
	return ""
}

// walked returns the mutable containers that each step of a loop reads.
func (l *lowerer) walked(it *iteration, keep *keeper, element *ir.Node) []*ir.Var {
	var vars []*ir.Var
	for _, v := range it.walks {
		add(&vars, cmp.Or(keep.kept[v], v))
	}
	if !keep.lazy {
		element.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Load && holdsMutable(n.Type) && l.owners[n.Var] != nil {
				add(&vars, n.Var)
			}
			return true
		})
	}
	return vars
}

// keeper copies the locals that a for loop's iterable has read and its body rebinds.
type keeper struct {
	l       *lowerer
	rebound map[string]bool
	lazy    bool // the iterable has code that reads locals at each step
	kept    map[*ir.Var]*ir.Var
	copies  []*ir.Node
}

func (l *lowerer) keeper(s *syntax.For, it *iteration) *keeper {
	k := &keeper{l: l, rebound: map[string]bool{}, kept: map[*ir.Var]*ir.Var{}}
	note := func(name string, _ syntax.Node) { k.rebound[name] = true }
	closure.Stores(s.Target, note)
	for _, stmt := range s.Body {
		closure.Stores(stmt, note)
	}
	if l.inst.fn.isInit() {
		syntax.Walk(s, func(n syntax.Node) {
			self, building := l.self().static.(*building)
			if a, ok := n.(*syntax.Attribute); ok && building {
				for name, x := range self.locals {
					k.rebound[x.name] = k.rebound[x.name] || a.Attr == "__init__" || a.Ctx != syntax.Load && l.mangle(a.Attr) == name
				}
			}
		})
	}
	syntax.Walk(s.Iter, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Lambda, *syntax.GeneratorExp:
			k.lazy = true
		case *syntax.Name:
			if x := l.scope.lookup(n.ID); x != nil && l.binding(l.env, x).static != nil {
				k.lazy = true
			}
		}
	})
	if slices.ContainsFunc(it.frozen, k.rebinds) {
		k.refuse()
	}
	return k
}

func (k *keeper) rebinds(v *ir.Var) bool {
	return k.l.owners[v] != nil && k.rebound[v.Name] && !k.l.inner[v]
}

func (k *keeper) refuse() {
	panic(k.l.refusal("unsupported-iteration", "make it a list first", "the loop rebinds a name that its lazy iterator reads"))
}

func (k *keeper) rewrite(n *ir.Node) *ir.Node {
	return n.Rewrite(func(m *ir.Node) *ir.Node {
		if m.Op != ir.Load || !k.rebinds(m.Var) {
			return nil
		}
		if k.lazy {
			k.refuse()
		}
		if k.l.param(m.Var) != nil {
			return nil
		}
		if k.kept[m.Var] == nil {
			k.kept[m.Var] = temp(m.Type)
			k.copies = append(k.copies, k.kept[m.Var].Assign(m))
		}
		return k.kept[m.Var].Load()
	})
}

// describeLoop lowers the clauses of a loop, and lists what they could name, with the bindings at its head.
func (l *lowerer) describeLoop(s syntax.Stmt, clauses []*syntax.Clause, counter *ir.Var, targets map[string]*binding) *ir.Loop {
	loop := &ir.Loop{Counter: counter}
	function := l.scope
	names := maps.Clone(function.names)
	maps.DeleteFunc(names, func(_ string, x *local) bool { return x == nil })
	for _, x := range l.inst.captured {
		names[x.name] = cmp.Or(names[x.name], x)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		x := names[name]
		b := cmp.Or(targets[name], l.binding(l.env, x))
		if b.fixed != nil {
			loop.Scope = append(loop.Scope, ir.Binding{Name: name, Expr: b.fixed})
		} else if b.static == nil && !has(b.view, ir.Unbound) && l.holder(x, b) != nil {
			loop.Scope = append(loop.Scope, ir.Binding{Name: name, Expr: l.read(x)})
		}
	}
	u := l.unit
	if l.outline() != nil {
		clauses, _ = l.outlined(s)
		u = u.module.stub
	}
	if len(clauses) == 0 {
		return loop
	}
	l.within(targets, func() *ir.Node {
		l.unit = u
		for _, c := range clauses {
			context := clauseContext{ghost: true, counter: counter}
			if c.Kind == syntax.Invariant || c.Kind == syntax.LoopInvariant {
				loop.Invariants = append(loop.Invariants, l.condition(c, context))
			} else {
				loop.Decreases = append(loop.Decreases, l.measures(c, context)...)
			}
		}
		return nil
	})
	return loop
}

// loopsOf returns the loops of a function in the order in which they start.
func loopsOf(def *syntax.FunctionDef) (loops []syntax.Stmt) {
	closure.Statements(def.Body, func(s syntax.Stmt) {
		switch s.(type) {
		case *syntax.For, *syntax.While:
			loops = append(loops, s)
		}
	})
	return loops
}
