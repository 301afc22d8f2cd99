package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A Literal annotation gives a type and lists its values. The list becomes a
// requires of a parameter, and an obligation of a result.

// requireLiterals adds a requires for each parameter whose annotation, or that of a field in it, lists its values.
func (l *lowerer) requireLiterals() {
	in := l.inst
	if !in.f.Contract && (!in.declared || !l.s.options.Opaque) {
		return
	}
	var implied []*ir.Clause
	for i, p := range in.fn.explicit() {
		l.span = spanOf(p.at)
		v := in.f.Params[i].Var
		if cond := and(l.restriction(p.shape, v.Load(), in.typeArgs), l.literalFields(v.Load(), false)); cond.Op != ir.Const {
			cond.Pos = l.pos()
			implied = append(implied, &ir.Clause{Expr: cond, Text: p.name + " has a value that its annotation lists"})
		}
	}
	// Those of the class invariant stay first.
	at := 0
	if in.fn.keepsInvariant() && !in.fn.isInit() && in.fn.def.Name != "__post_init__" {
		for _, k := range in.fn.class.lineage() {
			at += len(k.def.Clauses)
		}
	}
	in.f.Requires = slices.Insert(in.f.Requires, at, implied...)
}

// restriction returns whether n has one of the values that the Literals of sh list, if they speak of its type.
func (l *lowerer) restriction(sh *shape, n *ir.Node, bound bindings) *ir.Node {
	if !sh.has(literalForm) {
		return ir.NewBool(true)
	}
	return forMembers(n, func(n *ir.Node) *ir.Node {
		fits, listed := ir.NewBool(false), false
		for _, a := range sh.alternatives() {
			switch {
			case a.form == unknownForm && a.name != "":
				return ir.NewBool(true)
			case a.form == unknownForm || !has(l.held(a, bound), n.Type):
				continue
			case a.form == literalForm:
				fits = or(fits, identical(n, a.values[0]))
			default:
				inner := forParts(n, func(i int, part *ir.Node) *ir.Node {
					if a.form != containerForm && a.form != abstractForm || i >= len(a.args) {
						return ir.NewBool(true)
					}
					return l.restriction(a.args[i], part, bound)
				})
				if isBool(inner, true) {
					return inner
				}
				fits = or(fits, inner)
			}
			listed = true
		}
		return or(ir.NewBool(!listed), fits)
	})
}

// literalFields returns whether the fields in n that are annotated with literals have those values.
// Callers must prove it, so of the records inside a container it asks only what the function reads.
func (l *lowerer) literalFields(n *ir.Node, inContainer bool) *ir.Node {
	if !n.Type.Contains(isRecord) {
		return ir.NewBool(true)
	}
	return forMembers(n, func(n *ir.Node) *ir.Node {
		c := l.s.classes[n.Type]
		return forParts(n, func(i int, part *ir.Node) *ir.Node {
			fits := l.literalFields(part, inContainer || c == nil)
			if c.listsValues(i) && (!inContainer || l.readsField(n.Type, i)) {
				fits = and(l.s.inClass(c.attributes[i].owner, c).restriction(c.attributes[i].shape, part, nil), fits)
			}
			return fits
		})
	})
}

// readsField reports whether the function being lowered, or what it calls, may read field i of a t.
func (l *lowerer) readsField(t *ir.Type, i int) bool {
	found := l.inst.recursive
	l.s.literalReads(l.inst.f, func(read fieldRead) { found = found || read == fieldRead{t, i} })
	return found || slices.ContainsFunc(l.inst.f.Callees(), func(f *ir.Func) bool {
		reads, finished := l.s.fields.Of(f)
		return !finished || slices.Contains(reads, fieldRead{t, i})
	})
}

type fieldRead struct {
	record *ir.Type
	index  int
}

// literalReads finds the fields annotated with literals that f itself reads.
func (s *Session) literalReads(f *ir.Func, found func(fieldRead)) {
	f.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Field && s.classes[n.Args[0].Type].listsValues(n.N) {
			found(fieldRead{n.Args[0].Type, n.N})
		}
		return true
	})
}

// listsValues reports whether field i of c, which may be nil, is annotated with literals.
func (c *class) listsValues(i int) bool {
	return c != nil && c.attributes[i].shape != nil && c.attributes[i].shape.has(literalForm)
}

// forMembers returns whether holds is true of n, at whichever member of its type it has.
func forMembers(n *ir.Node, holds func(*ir.Node) *ir.Node) *ir.Node {
	out := ir.NewBool(true)
	for _, m := range n.Type.Members() {
		if fits := holds(n.As(m)); !isBool(fits, true) {
			out = and(out, or(not(is(n, m)), fits))
		}
	}
	return out
}

// forParts returns whether holds is true of each field, element, key and value of n, given the index of its type argument.
func forParts(n *ir.Node, holds func(i int, part *ir.Node) *ir.Node) *ir.Node {
	t, out := n.Type, ir.NewBool(true)
	if t.IsProduct() {
		for i := range t.Args {
			out = and(out, holds(i, fieldOf(n, i)))
		}
	}
	if !t.IsSeq() && !t.IsMap() {
		return out
	}
	all := forIndices(ir.Forall, ir.New(ir.Len, ir.Int, n), func(i *ir.Node) *ir.Node {
		if t.IsSeq() {
			return holds(0, ir.New(ir.Item, t.Elem(), n, i))
		}
		key := itemOf(keysOf(n), i)
		return and(holds(0, key), holds(1, ir.New(ir.Lookup, t.Args[1], n, key)))
	})
	if isBool(all.Args[2], true) {
		return out
	}
	return all
}
