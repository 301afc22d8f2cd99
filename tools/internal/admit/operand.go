package admit

// Python evaluates operands to references, once, left to right; the IR reads
// values. This file closes the gap. [lowerer.with] evaluates operands into
// temporaries and hands out stand-ins that may be used freely; [let] then puts
// each operand back in its temporary's place wherever that provably means the
// same, so that ordinary code lowers to plain trees. A mutable object is not
// read into a temporary: its place is handed out, so that it is read late and
// can be updated.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// temp returns a fresh temporary.
func temp(t *ir.Type) *ir.Var { return &ir.Var{Type: t} }

// quote returns an expression that lowers to n, so that IR can be passed where syntax is expected.
func (l *lowerer) quote(n *ir.Node) syntax.Expr { return &syntax.Constant{Span: l.span, Value: n} }

// exprs lowers expressions in order.
func (l *lowerer) exprs(es ...syntax.Expr) []*ir.Node {
	nodes := make([]*ir.Node, len(es))
	for i, e := range es {
		nodes[i] = l.expr(e)
	}
	return nodes
}

// with evaluates operands once, in order, and then the node that body builds.
// Body gets stand-ins, which it may use any number of times, in any order: a
// constant, the place of a mutable object, or a temporary. If an operand has
// type Never, body is not called. Calls may nest: with(a, {with(b, ...)}) is
// with(a, b).
func (l *lowerer) with(operands []*ir.Node, body func(ops []*ir.Node) *ir.Node) *ir.Node {
	ops := make([]*ir.Node, 0, len(operands))
	var next func() *ir.Node
	next = func() *ir.Node {
		if len(ops) == len(operands) {
			return body(ops)
		}
		return l.with1(operands[len(ops)], func(op *ir.Node) *ir.Node {
			ops = append(ops, op)
			return next()
		})
	}
	return next()
}

// with2 is with for two operands.
func (l *lowerer) with2(a, b *ir.Node, body func(a, b *ir.Node) *ir.Node) *ir.Node {
	return l.with1(a, func(a *ir.Node) *ir.Node {
		return l.with1(b, func(b *ir.Node) *ir.Node { return body(a, b) })
	})
}

// with1 is with for one operand.
func (l *lowerer) with1(n *ir.Node, body func(*ir.Node) *ir.Node) *ir.Node {
	switch {
	case n.Type == ir.Never:
		return n
	case n.Op == ir.Const && (n.Name != "" || !holdsMutable(n.Type)), n.Op == ir.Old, l.pinned[n]:
		return body(n)
	case n.Op == ir.Block && len(n.Args) > 0 && n.Args[len(n.Args)-1].Type == n.Type && holdsMutable(n.Type):
		last := len(n.Args) - 1
		return then(n.Args[:last], l.with1(n.Args[last], body))
	case n.IsPlace() && holdsMutable(n.Type):
		return l.withPlace(n, body)
	}
	v := temp(n.Type)
	if l.origins[v] = n; holdsMutable(n.Type) {
		l.origins[v] = nil // its contents may change
	}
	return l.let(v, n, body(v.Load()))
}

// withPlace fixes the indices of a place and checks that it exists.
func (l *lowerer) withPlace(place *ir.Node, body func(*ir.Node) *ir.Node) *ir.Node {
	return l.pin(place, func(place *ir.Node) *ir.Node {
		l.pinned[place] = true
		rest, root := body(place), place.Root()
		delete(l.pinned, place)
		moved := rest.Any(func(n *ir.Node) bool { return n.Op == ir.Assign && n.Var == root })
		if moved || l.displaces(rest, place) {
			// The place may come to hold another object. Keep a reference to this one,
			// which package alias accepts only if the object does not change.
			v := temp(place.Type)
			kept := rest.Rewrite(func(n *ir.Node) *ir.Node {
				if n == place {
					return v.Load()
				}
				return nil
			})
			return then([]*ir.Node{v.Assign(place)}, kept)
		}
		if !total(place) && !l.evaluatesFirst(rest, func(n *ir.Node) bool { return n == place }, false) {
			return then([]*ir.Node{place}, rest)
		}
		return rest
	})
}

// pin gives body a fresh copy of place whose indices have been evaluated.
func (l *lowerer) pin(place *ir.Node, body func(*ir.Node) *ir.Node) *ir.Node {
	if l.pinned[place] {
		return body(place)
	}
	pinned := *place
	if place.Op == ir.Load {
		return body(&pinned)
	}
	return l.pin(place.Args[0], func(base *ir.Node) *ir.Node {
		if len(place.Args) == 1 {
			pinned.Args = []*ir.Node{base}
			return body(&pinned)
		}
		index := place.Args[1]
		rest := l.with1(index, func(index *ir.Node) *ir.Node {
			pinned.Args = []*ir.Node{base, index}
			return body(&pinned)
		})
		if !total(base) && !total(index) {
			return then([]*ir.Node{base}, rest)
		}
		return rest
	})
}

// displaces reports whether running n may change which object is at place.
func (l *lowerer) displaces(n, place *ir.Node) bool {
	depth := placeDepth(place)
	return depth > 0 && n.Any(func(m *ir.Node) (found bool) {
		m.Updated(func(p *ir.Node) {
			found = found || placeDepth(p) < depth && l.mayShare(p.Root(), place.Root()) && !apart(p, place)
		})
		return found
	})
}

func placeDepth(place *ir.Node) int {
	switch place.Op {
	case ir.Load:
		return 0
	case ir.Cast:
		return placeDepth(place.Args[0])
	}
	return 1 + placeDepth(place.Args[0])
}

// apart reports whether two places lie under different fields of their roots.
func apart(p, q *ir.Node) bool {
	top := func(n *ir.Node) int {
		field := -1
		for ; n.Op != ir.Load; n = n.Args[0] {
			if n.Op == ir.Field {
				field = n.N
			} else if n.Op != ir.Cast {
				field = -1
			}
		}
		return field
	}
	a, b := top(p), top(q)
	return a >= 0 && b >= 0 && a != b
}

// then returns the statements followed by value.
func then(stmts []*ir.Node, value *ir.Node) *ir.Node {
	var nodes []*ir.Node
	for _, s := range stmts {
		if s.Type == ir.Never {
			return ir.NewBlock(append(nodes, s)...)
		}
		if s.Op == ir.Block {
			nodes = append(nodes, s.Args...)
		} else if !total(s) {
			nodes = append(nodes, s)
		}
	}
	if len(nodes) > 0 && value.Op == ir.Block && len(value.Args) > 0 {
		return ir.New(ir.Block, value.Type, append(nodes, value.Args...)...)
	}
	return ir.NewBlock(append(nodes, value)...)
}

// maxInlined bounds the size of an expression that is repeated to save a temporary.
const maxInlined = 12

// let returns `v = value; body`, without v where that means the same.
func (l *lowerer) let(v *ir.Var, value, body *ir.Node) *ir.Node {
	isUse := func(n *ir.Node) bool { return n.Op == ir.Load && n.Var == v }
	uses, fixed := 0, holdsMutable(value.Type) && keptRepeatedly(body, isUse)
	body.Walk(func(n *ir.Node) bool {
		if isUse(n) {
			uses++
		}
		n.Updated(func(p *ir.Node) {
			// A place has no effects, it is found again after the write, and its root must stay a variable.
			fixed = fixed || p.Root() == v || p.Any(isUse) && (!l.readsOnly(value) || n.Op == ir.Call && l.disturbs(n, value))
		})
		fixed = fixed || n.Loop != nil && (slices.Contains(n.Loop.Iterates, v) || len(n.Loop.Scope) > 0)
		return true
	})
	switch {
	case fixed:
		return then([]*ir.Node{v.Assign(value)}, body)
	case uses == 0:
		return then([]*ir.Node{value}, body)
	case total(value) && (uses == 1 || size(value) <= maxInlined && !holdsMutable(value.Type)) && !l.disturbs(body, value),
		uses == 1 && l.evaluatesFirst(body, isUse, !l.readsOnly(value)):
		return body.Rewrite(func(n *ir.Node) *ir.Node {
			if isUse(n) {
				return value
			}
			return nil
		})
	}
	return then([]*ir.Node{v.Assign(value)}, body)
}

// keptRepeatedly reports whether a use stands where it may run many times and keep
// an object each time. A new object there would be many objects, and not one.
func keptRepeatedly(body *ir.Node, isUse func(*ir.Node) bool) bool {
	return body.Any(func(n *ir.Node) bool {
		return n.Op == ir.While && n.Any(isUse) ||
			(n.Op == ir.For || n.Op == ir.Build && holdsMutable(n.Type.Elem())) && slices.ContainsFunc(n.Args[1:], func(a *ir.Node) bool { return a.Any(isUse) })
	})
}

func size(n *ir.Node) (count int) {
	n.Walk(func(*ir.Node) bool {
		count++
		return count <= maxInlined
	})
	return count
}

// evaluatesFirst reports whether n always evaluates the node that match picks,
// with nothing before it that could raise or write. If that node writes, nothing
// before it may read a variable either.
func (l *lowerer) evaluatesFirst(n *ir.Node, match func(*ir.Node) bool, writes bool) bool {
	if match(n) {
		return true
	}
	args := n.Args
	switch n.Op {
	case ir.And, ir.Or, ir.Cond, ir.For:
		args = args[:1]
	case ir.Forall, ir.Exists, ir.Build:
		args = args[:2]
	case ir.While, ir.Try, ir.Finally, ir.Ghost:
		return false
	}
	for _, a := range args {
		if a.Any(match) {
			return l.evaluatesFirst(a, match, writes)
		}
		if !total(a) || writes && a.Has(ir.Load) {
			return false
		}
	}
	return false
}

// disturbs reports whether running n may change the value of the expression e.
func (l *lowerer) disturbs(n, e *ir.Node) bool {
	reads := func(pred func(*ir.Var) bool) bool {
		return e.Any(func(r *ir.Node) bool { return r.Op == ir.Load && pred(r.Var) })
	}
	return n.Any(func(m *ir.Node) (found bool) {
		m.Updated(func(p *ir.Node) {
			found = found || reads(func(v *ir.Var) bool { return l.mayShare(v, p.Root()) })
		})
		return found || m.Op == ir.Assign && reads(func(v *ir.Var) bool { return v == m.Var })
	})
}

// mayShare reports whether two variables can be one cell.
func (l *lowerer) mayShare(a, b *ir.Var) bool {
	return a == b || l.param(a) != nil && l.param(b) != nil && ir.MayCoincide(a.Type, b.Type)
}

// readsOnly reports whether n changes no variable that is visible outside it.
// It may raise. Such a node can be the body of a Forall, Exists or Build.
func (l *lowerer) readsOnly(n *ir.Node) bool {
	own := map[*ir.Var]bool{}
	return !n.Any(func(m *ir.Node) (found bool) {
		if m.Op == ir.Assign && (m.Var.Name == "" || l.inner[m.Var]) {
			own[m.Var] = true
		}
		m.Updated(func(p *ir.Node) { found = found || !own[p.Root()] })
		return found || m.Op == ir.Assign && !own[m.Var]
	})
}

// total reports whether n has no effect and always yields a value.
func total(n *ir.Node) bool {
	return !n.Any(func(m *ir.Node) bool {
		switch m.Op {
		case ir.FloorDiv, ir.Mod:
			d := m.Args[1]
			return d.Op != ir.Const || ir.Identical(d.Value, ir.NewInt(0).Value)
		case ir.Const, ir.Load, ir.Not, ir.And, ir.Or, ir.Cond, ir.Eq, ir.Add, ir.Sub, ir.Mul, ir.Lt, ir.Le,
			ir.MakeSeq, ir.Len, ir.Item, ir.Push, ir.Concat, ir.Slice, ir.Contains, ir.Copy, ir.MakeProduct,
			ir.Field, ir.SetField, ir.Has, ir.Put, ir.Remove, ir.Keys, ir.Cast, ir.Is, ir.Native,
			ir.Forall, ir.Exists, ir.Build, ir.Old, ir.Raised, ir.Same:
			return m.Type == ir.Never
		}
		return true
	})
}

// holdsMutable reports whether a value of type t is or contains a mutable object.
func holdsMutable(t *ir.Type) bool { return t.Contains((*ir.Type).Mutable) }

// origin returns the operand for which n stands in, or else n. It is for
// looking at an operand's form, as at a tuple display: never evaluate it again.
func (l *lowerer) origin(n *ir.Node) *ir.Node {
	for n.Op == ir.Load && l.origins[n.Var] != nil {
		n = l.origins[n.Var]
	}
	return n
}
