package admit

// itertools.groupby. A group is an iterator that the next step empties, so it is
// modelled, as a list, only where it is consumed once and within its own step.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) iterateGroups(call *syntax.Call) *iteration {
	if !l.groupsAreConsumed(call) {
		panic(l.refusal("unsupported-iterator", "write `for key, group in groupby(...)`, and use the group once, as in list(group)",
			"a group of groupby() is kept as a value"))
	}
	args := l.arguments(call, "iterable", "key?")
	return l.precomputed(&iteration{}, l.with1(l.constructor("list", args[0]), func(xs *ir.Node) *ir.Node {
		keys := xs
		if !isNoneLiteral(args[1]) {
			keys = l.mapped(xs, func(x *ir.Node) *ir.Node { return l.callback(args[1], x) })
		}
		return l.with1(keys, func(keys *ir.Node) *ir.Node { return l.groups(xs, keys) })
	}))
}

// groups returns each run of equal keys, as its key and its slice of xs.
func (l *lowerer) groups(xs, keys *ir.Node) *ir.Node {
	if keys.Type.Elem() == ir.Never {
		return listOfNodes()
	}
	one := ir.NewInt(1)
	starts := l.prelude("kept", forIndices(ir.Build, lengthOf(keys), func(i *ir.Node) *ir.Node {
		return tupleOf(or(below(i, one), not(l.same(itemOf(keys, minus(i, one)), itemOf(keys, i)))), i)
	}))
	return l.with1(starts, func(starts *ir.Node) *ir.Node {
		return forIndices(ir.Build, lengthOf(starts), func(k *ir.Node) *ir.Node {
			end := choose(below(plus(k, one), lengthOf(starts)), itemOf(starts, plus(k, one)), lengthOf(xs))
			return tupleOf(itemOf(keys, itemOf(starts, k)), sliceOf(xs, itemOf(starts, k), end))
		})
	})
}

// groupsAreConsumed reports whether call is the iterable of a loop that unpacks
// each group into a name, and at most passes that once to a function such as list.
func (l *lowerer) groupsAreConsumed(call *syntax.Call) (ok bool) {
	check := func(target syntax.Expr, scope syntax.Node, step ...syntax.Node) {
		pair, _ := target.(*syntax.Tuple)
		if pair == nil || len(pair.Elts) != 2 {
			return
		}
		if group, isName := pair.Elts[1].(*syntax.Name); isName {
			uses := countReads(scope, group.ID)
			ok = uses == 0 || uses == 1 && slices.ContainsFunc(step, func(n syntax.Node) bool { return l.consumesOnce(n, group.ID) })
		}
	}
	comprehension := func(n syntax.Node, loops []*syntax.Comprehension, step ...syntax.Node) {
		if last := loops[len(loops)-1]; last.Iter == syntax.Expr(call) {
			check(last.Target, n, step...)
		}
	}
	l.walkFunction(func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.For:
			if n.Iter == syntax.Expr(call) {
				var body []syntax.Node
				for _, s := range n.Body {
					body = append(body, s)
				}
				check(n.Target, l.inst.fn.def, body...)
			}
		case *syntax.ListComp:
			comprehension(n, n.Generators, n.Elt)
		case *syntax.GeneratorExp:
			comprehension(n, n.Generators, n.Elt)
		case *syntax.DictComp:
			comprehension(n, n.Generators, n.Key, n.Value)
		}
	})
	return ok
}

// countReads returns how often name is read in n.
func countReads(n syntax.Node, name string) (count int) {
	syntax.Walk(n, func(n syntax.Node) {
		if use, ok := n.(*syntax.Name); ok && use.ID == name && use.Ctx == syntax.Load {
			count++
		} else if s, ok := n.(*syntax.AugAssign); ok && closure.Dotted(s.Target) == name {
			count++
		}
	})
	return count
}

// consumesOnce reports whether n exhausts the iterator name in code that runs at once, and at most once.
func (l *lowerer) consumesOnce(n syntax.Node, name string) (found bool) {
	isName := func(e syntax.Expr) bool {
		use, ok := e.(*syntax.Name)
		return ok && use.ID == name
	}
	syntax.Inspect(n, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ListComp:
			found = found || isName(n.Generators[0].Iter)
			return false
		case *syntax.For, *syntax.While, *syntax.FunctionDef, *syntax.Lambda, *syntax.GeneratorExp, *syntax.SetComp, *syntax.DictComp:
			return false
		case *syntax.Call:
			if len(n.Args) == 1 && slices.Contains([]string{"list", "tuple", "set", "sorted", "sum", "min", "max"}, l.external(n.Func)) {
				inner, _ := n.Args[0].(*syntax.GeneratorExp)
				found = found || isName(n.Args[0]) || inner != nil && isName(inner.Generators[0].Iter)
			}
		}
		return true
	})
	return found
}
