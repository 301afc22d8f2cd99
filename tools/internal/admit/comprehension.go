package admit

// Comprehensions, generator expressions, quantifiers, map and filter are all
// one thing: loops and conditions around an element. A [fold] says what is made
// of the elements, so that each consumer gets the form that proves best: a list
// is a Build, a sum is a sum of a Build with 0 for what is left out, and all
// and any are quantifiers. If the code has side effects, loops stand in for
// those binders.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// fold is a consumer of the elements of nested loops.
type fold interface {
	// yield takes one element.
	yield(element *ir.Node) *ir.Node
	// when guards rest, which is from yield if innermost, and otherwise from over.
	when(cond, rest *ir.Node, innermost bool) *ir.Node
	// over runs one loop, but not its setup.
	over(it *iteration, shape loopShape, body func(element *ir.Node) *ir.Node) *ir.Node
}

// loopShape says which method of a fold the body of a loop comes from: over, when or yield.
type loopShape struct{ nested, filtered bool }

// generator is the outermost loop of a comprehension.
type generator struct {
	source func() *iteration
	step   func(element *ir.Node, f fold) *ir.Node
	shape  loopShape
}

// generatorOf returns the loops of e, or nil if it is no comprehension, map or filter.
func (l *lowerer) generatorOf(e syntax.Expr) *generator {
	g := l.loopsIn(e)
	if _, eager := e.(*syntax.ListComp); g == nil || eager {
		return g
	}
	step := g.step
	g.step = func(element *ir.Node, f fold) *ir.Node {
		n := step(element, f)
		if l.mayStop(n) {
			panic(l.refusal("unsupported-iterator", "use a list comprehension", "a StopIteration here would not reach the caller as it is"))
		}
		return n
	}
	return g
}

// mayStop reports whether n, or what it calls, names StopIteration as something raised.
func (l *lowerer) mayStop(n *ir.Node) bool {
	return n.Any(func(m *ir.Node) bool { return raisesStop(m) || m.Op == ir.Call && l.s.does(m.Func, stops) })
}

func raisesStop(n *ir.Node) bool {
	return n.Op != ir.Handler && slices.ContainsFunc(n.Classes, func(c *ir.Class) bool { return c.Extends(ir.Builtin("StopIteration")) })
}

// spellsStop is mayStop for a function that has no body yet.
func spellsStop(def *syntax.FunctionDef) (found bool) {
	syntax.Walk(def, func(n syntax.Node) {
		call, ok := n.(*syntax.Call)
		found = found || closure.Dotted(n) == "StopIteration" || ok && closure.Dotted(call.Func) == "next" && len(call.Args) == 1
	})
	return found
}

func (l *lowerer) loopsIn(e syntax.Expr) *generator {
	element := func(e syntax.Expr) func() *ir.Node { return func() *ir.Node { return l.expr(e) } }
	switch e := e.(type) {
	case *syntax.GeneratorExp:
		return l.clauses(e.Generators, element(e.Elt))
	case *syntax.ListComp:
		return l.clauses(e.Generators, element(e.Elt))
	case *syntax.Call:
		switch name := l.external(e.Func); name {
		case "map":
			return l.mapGenerator(e)
		case "itertools.starmap":
			args := l.arguments(e, "function", "iterable", "/")
			return l.starGenerator(args[0], func() *iteration { return l.iterate(args[1]) })
		case "filter", "itertools.filterfalse":
			return l.filterGenerator(e, name == "filter")
		}
	}
	return nil
}

func (l *lowerer) clauses(loops []*syntax.Comprehension, element func() *ir.Node) *generator {
	loop, inner := loops[0], loops[1:]
	if loop.IsAsync {
		panic(l.refusal("unsupported-async", "", "an async comprehension is not modelled"))
	}
	shape := loopShape{nested: len(inner) > 0, filtered: len(loop.Ifs) > 0}
	return &generator{
		source: func() *iteration { return l.iterate(loop.Iter) },
		step: func(item *ir.Node, f fold) *ir.Node {
			return l.bindLoop(loop, inner, item, func() *ir.Node {
				cond := ir.NewBool(true)
				for _, test := range loop.Ifs {
					cond = and(cond, l.assume(test))
				}
				var rest *ir.Node
				if shape.nested {
					rest = l.run(l.clauses(inner, element), f)
				} else {
					rest = f.yield(element())
				}
				if shape.filtered {
					return f.when(cond, rest, !shape.nested)
				}
				return rest
			})
		},
		shape: shape,
	}
}

// bindLoop is bindIn for one loop of a comprehension. All the loops share one scope,
// so a name that an inner one binds is unassigned here, or left from an earlier step.
func (l *lowerer) bindLoop(loop *syntax.Comprehension, inner []*syntax.Comprehension, item *ir.Node, body func() *ir.Node) *ir.Node {
	later := map[string]*binding{}
	for _, next := range inner {
		closure.Stores(next.Target, func(name string, _ syntax.Node) {
			later[name] = &binding{static: unusable("a later `for` of this comprehension binds it")}
		})
	}
	closure.Stores(loop.Target, func(name string, _ syntax.Node) { delete(later, name) })
	return l.bindIn(loop.Target, item, func() *ir.Node {
		if len(later) == 0 {
			return body()
		}
		return l.within(later, body)
	})
}

func (l *lowerer) mapGenerator(call *syntax.Call) *generator {
	if len(call.Args) < 2 || len(call.Keywords) > 0 || hasStarred(call.Args) {
		panic(l.refusal("unsupported-call", "", "map() takes a function and iterables, by position"))
	}
	fn, es := call.Args[0], call.Args[1:]
	if len(es) > 1 {
		return l.starGenerator(fn, func() *iteration { return l.iterateZip(&syntax.Call{Span: call.Span, Func: call.Func, Args: es}) })
	}
	return l.applying(fn, func() *iteration { return l.iterate(es[0]) }, func(fn syntax.Expr, x *ir.Node, f fold) *ir.Node {
		return l.with1(x, func(x *ir.Node) *ir.Node { return f.yield(l.callback(fn, x)) })
	})
}

// applying returns the loop of a built-in that takes a callable and then iterables.
func (l *lowerer) applying(fn syntax.Expr, source func() *iteration, step func(fn syntax.Expr, x *ir.Node, f fold) *ir.Node) *generator {
	var held syntax.Expr
	return &generator{
		source: func() (it *iteration) {
			held, it = l.callbackFirst(fn, source)
			return it
		},
		step: func(x *ir.Node, f fold) *ir.Node { return step(held, x, f) },
	}
}

// starGenerator calls fn on the fields of each tuple of source.
func (l *lowerer) starGenerator(fn syntax.Expr, source func() *iteration) *generator {
	return l.applying(fn, source, func(fn syntax.Expr, row *ir.Node, f fold) *ir.Node {
		if row.Type != ir.Never && !isTuple(row.Type) {
			panic(l.refusal("unsupported-call", "", "the arguments must be a tuple of fixed length, not a %s", row.Type))
		}
		return l.withFields(row, func(args []*ir.Node) *ir.Node { return f.yield(l.callback(fn, args...)) })
	})
}

func (l *lowerer) filterGenerator(call *syntax.Call, wanted bool) *generator {
	args := l.arguments(call, "function", "iterable", "/")
	g := l.applying(args[0], func() *iteration { return l.iterate(args[1]) }, func(fn syntax.Expr, x *ir.Node, f fold) *ir.Node {
		return l.with1(x, func(x *ir.Node) *ir.Node {
			test := x
			if !isNoneLiteral(fn) {
				test = l.callback(fn, x)
			} else if wanted && x.Type != ir.None {
				x = x.As(ir.UnionOf(slices.DeleteFunc(slices.Clone(x.Type.Members()), func(m *ir.Type) bool { return m == ir.None })...))
			}
			if test = l.truth(test); !wanted {
				test = not(test)
			}
			return f.when(test, f.yield(x), true)
		})
	})
	g.shape.filtered = true
	return g
}

// run folds the elements of g.
func (l *lowerer) run(g *generator, f fold) *ir.Node {
	it := g.source()
	result := f.over(it, g.shape, func(element *ir.Node) *ir.Node { return g.step(element, f) })
	return l.after(it.setup, result)
}

// consume folds the elements of any iterable.
func (l *lowerer) consume(e syntax.Expr, f fold) *ir.Node {
	if g := l.generatorOf(e); g != nil {
		return l.run(g, f)
	}
	it := l.iterate(e)
	result := f.over(it, loopShape{}, f.yield)
	return l.after(it.setup, result)
}

// listOf lowers list(e). Its result is only read, so it need not be a copy.
func (l *lowerer) listOf(e syntax.Expr) *ir.Node { return l.consume(e, listing{l: l}) }

// bagOf is listOf for a consumer to which only the order of equal elements can matter.
func (l *lowerer) bagOf(e syntax.Expr) *ir.Node { return l.consume(e, listing{l: l, anyOrder: true}) }

// elements returns the elements of it as a list, which is only read.
func (l *lowerer) elements(it *iteration) *ir.Node {
	f := listing{l: l}
	return l.after(it.setup, f.over(it, loopShape{}, f.yield))
}

// mapped returns the list of f(x) for each x of list.
func (l *lowerer) mapped(list *ir.Node, f func(x *ir.Node) *ir.Node) *ir.Node {
	it := l.iterateValue(list)
	return l.after(it.setup, l.binder(ir.Build, it, func(x *ir.Node) *ir.Node { return l.with1(x, f) }))
}

// comprehension lowers a ListComp, SetComp, DictComp, Quantifier, or a GeneratorExp used as a value.
func (l *lowerer) comprehension(e syntax.Expr) *ir.Node {
	switch e := e.(type) {
	case *syntax.ListComp:
		return l.constructor("list", e)
	case *syntax.SetComp:
		return l.constructor("set", &syntax.ListComp{Span: e.Span, Elt: e.Elt, Generators: e.Generators})
	case *syntax.DictComp:
		pairs := l.clauses(e.Generators, func() *ir.Node {
			return l.with(l.exprs(e.Key, e.Value), func(ops []*ir.Node) *ir.Node { return tupleOf(ops...) })
		})
		return l.dictOf(l.run(pairs, listing{l: l}))
	case *syntax.Quantifier:
		body := l.clauses(e.Generators, func() *ir.Node { return l.expr(e.Body) })
		return l.run(body, quantifying{l: l, exists: e.Exists})
	}
	panic(l.storedIterator("a generator"))
}

// quantify lowers all(e) or any(e).
func (l *lowerer) quantify(e syntax.Expr, exists bool) *ir.Node {
	if _, eager := e.(*syntax.ListComp); eager {
		if list := l.listOf(e); !quiet(list) || !l.readsOnly(list) {
			e = l.quote(list)
		}
	}
	return l.consume(e, quantifying{l: l, exists: exists})
}
