package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// contains lowers `item in container`, where item has been evaluated.
func (l *lowerer) contains(item *ir.Node, container syntax.Expr) *ir.Node {
	if elts, ok := displayed(container); ok && len(elts) <= maxUnrolled {
		if _, isSet := container.(*syntax.Set); !isSet || l.hashable(item.Type) {
			return l.with(l.exprs(elts...), func(ops []*ir.Node) *ir.Node {
				if isSet {
					l.requireHashable(tupleOf(ops...).Type)
				}
				return l.amongNodes(item, ops)
			})
		}
	}
	if dict, view := l.dictView(container); view == "keys" {
		return l.with1(dict, func(dict *ir.Node) *ir.Node { return l.has(dict, item) })
	} else if view == "items" {
		l.requireHashable(item.Type)
	}
	if l.callOf(container, "range") != nil && isInteger(item.Type) {
		it := l.iterate(container)
		return l.after(it.setup, l.with1(l.integer(item), it.inRange))
	}
	if l.enumeration(container) != nil {
		panic(l.refusal("unsupported-operator", "use isinstance, or compare values", "what `in` means for an enumeration depends on the version of Python"))
	}
	if l.isFused(container) {
		it := l.iterate(container)
		if !l.isLazy(container) && (it.view == "keys" || it.view == "items") {
			l.requireHashable(item.Type)
		}
		return l.among(it, item)
	}
	return l.split(l.expr(container), func(c *ir.Node) *ir.Node { return l.containsValue(c, item) })
}

// displayed returns the elements of a list, tuple or set display that unpacks nothing.
func displayed(e syntax.Expr) (elts []syntax.Expr, ok bool) {
	switch e := e.(type) {
	case *syntax.List:
		elts = e.Elts
	case *syntax.Tuple:
		elts = e.Elts
	case *syntax.Set:
		elts = e.Elts
	default:
		return nil, false
	}
	return elts, !hasStarred(elts)
}

func (it *iteration) inRange(n *ir.Node) *ir.Node {
	inside := choose(below(ir.NewInt(0), it.step), and(atMost(it.start, n), below(n, it.stop)), and(below(it.stop, n), atMost(n, it.start)))
	if isLiteral(it.step, 1) {
		return inside
	}
	return and(inside, identical(floorMod(minus(n, it.start), it.step), ir.NewInt(0)))
}

func (l *lowerer) amongNodes(item *ir.Node, nodes []*ir.Node) *ir.Node {
	found := ir.NewBool(false)
	for _, n := range nodes {
		found = or(found, l.same(item, n))
	}
	return found
}

func (l *lowerer) among(it *iteration, item *ir.Node) *ir.Node {
	return l.after(it.setup, l.binder(ir.Exists, it, func(x *ir.Node) *ir.Node { return l.same(x, item) }))
}

func (l *lowerer) containsValue(c, item *ir.Node) *ir.Node {
	if found := l.dunder(c, "__contains__", item); found != nil {
		return l.truth(found)
	}
	switch t := c.Type; {
	case t.IsMap():
		return l.has(c, item)
	case isTuple(t):
		return l.withFields(c, func(fields []*ir.Node) *ir.Node { return l.amongNodes(item, fields) })
	case t == ir.Str || familyOf(t) == bytesFamily:
		if code := l.soleCode(item); code != nil && t == ir.Str {
			return ir.New(ir.Contains, ir.Bool, c, code)
		}
		if found := l.model(t.String()+".__contains__", c, item); found != nil {
			return found
		}
		if t == ir.Str {
			return l.typeError(item, "`in`")
		}
		panic(l.refusal("unsupported-operator", "", "looking for a %s in a %s is not modelled", item.Type, t))
	case !t.IsSeq():
		return l.typeError(c, "`in`")
	case t.Elem() == ir.Never:
		return ir.NewBool(false)
	case l.commonPlain(t.Elem(), item.Type) == t.Elem():
		return ir.New(ir.Contains, ir.Bool, c, item.As(t.Elem()))
	}
	return l.among(l.iterateValue(c), item)
}
