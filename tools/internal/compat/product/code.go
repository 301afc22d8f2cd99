package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Short ways to write IR.

func temp(t *ir.Type) *ir.Var { return &ir.Var{Type: t} }

func number(n int) *ir.Node { return ir.NewInt(int64(n)) }

func eq(a, b *ir.Node) *ir.Node  { return ir.New(ir.Eq, ir.Bool, a, b) }
func le(a, b *ir.Node) *ir.Node  { return ir.New(ir.Le, ir.Bool, a, b) }
func lt(a, b *ir.Node) *ir.Node  { return ir.New(ir.Lt, ir.Bool, a, b) }
func add(a, b *ir.Node) *ir.Node { return ir.New(ir.Add, ir.Int, a, b) }
func sub(a, b *ir.Node) *ir.Node { return ir.New(ir.Sub, ir.Int, a, b) }
func not(a *ir.Node) *ir.Node    { return ir.New(ir.Not, ir.Bool, a) }
func or(a, b *ir.Node) *ir.Node  { return ir.New(ir.Or, ir.Bool, a, b) }
func length(a *ir.Node) *ir.Node { return ir.New(ir.Len, ir.Int, a) }

func and(terms ...*ir.Node) *ir.Node {
	if len(terms) == 0 {
		return ir.NewBool(true)
	}
	all := terms[0]
	for _, t := range terms[1:] {
		all = ir.New(ir.And, ir.Bool, all, t)
	}
	return all
}

func is(a *ir.Node, t *ir.Type) *ir.Node {
	return &ir.Node{Op: ir.Is, Type: ir.Bool, Of: t, Args: []*ir.Node{a}}
}

func field(a *ir.Node, i int) *ir.Node {
	return &ir.Node{Op: ir.Field, Type: a.Type.Args[i], N: i, Args: []*ir.Node{a}}
}

// every says that body holds of each element of the sequence s.
func every(s *ir.Node, body func(index, element *ir.Node) *ir.Node) *ir.Node {
	i := temp(ir.Int)
	return ir.NewBinder(ir.Forall, ir.Bool, i, number(0), length(s), body(i.Load(), ir.New(ir.Item, s.Type.Elem(), s, i.Load())))
}

func keysOf(m *ir.Node) *ir.Node { return ir.New(ir.Keys, ir.ListOf(m.Type.Elem()), m) }

// do returns the statement that runs steps.
func do(steps ...*ir.Node) *ir.Node {
	if len(steps) == 1 && steps[0].Type == ir.None {
		return steps[0]
	}
	return ir.New(ir.Block, ir.None, steps...)
}

func when(test *ir.Node, steps ...*ir.Node) *ir.Node {
	return ir.New(ir.Cond, ir.None, test, do(steps...), ir.NewNone())
}

// insist returns the obligation that test holds.
func insist(test *ir.Node, code, failure string) *ir.Node {
	return when(not(test), ir.NewStuck(code, failure))
}

func handler(class *ir.Class, body *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Handler, Type: ir.None, Classes: []*ir.Class{class}, Args: []*ir.Node{body}}
}

// catch returns the statement that runs body, which signal may end.
func catch(body *ir.Node, signal *ir.Class) *ir.Node {
	if !body.Any(func(n *ir.Node) bool { return n.Op == ir.Raise && n.Classes[0] == signal }) {
		return do(body)
	}
	return ir.New(ir.Try, ir.None, do(body), ir.NewNone(), handler(signal, ir.NewNone()))
}

// escaping returns the classes that may leave n, each before its bases.
func escaping(n *ir.Node) []*ir.Class {
	var classes []*ir.Class
	for _, e := range n.Escapes(nil) {
		if !slices.Contains(classes, e.Class) {
			classes = append(classes, e.Class)
		}
	}
	// A key spells out the keys of the bases.
	slices.SortStableFunc(classes, func(a, b *ir.Class) int { return len(b.Key()) - len(a.Key()) })
	return classes
}

// zero returns some value of t, which must have one.
func zero(t *ir.Type) ir.Value { return ir.Least(t, func(*ir.Type) bool { return true }) }

func isSet(t *ir.Type) bool { return t.Kind == ir.KSet || t.Kind == ir.KFrozenSet }

// common returns a type that both t and u widen to, in which equal values have one form.
func common(t, u *ir.Type) *ir.Type {
	switch {
	case t.Widens(u):
		return u
	case u.Widens(t):
		return t
	case t.Kind == u.Kind && t.Kind != ir.KUnion && t.Decl.Name == "" && u.Decl.Name == "" && len(t.Args) == len(u.Args):
		args := make([]*ir.Type, len(t.Args))
		for i := range args {
			args[i] = common(t.Args[i], u.Args[i])
		}
		return ir.MakeType(t.Kind, args, ir.Decl{})
	}
	return ir.UnionOf(t, u)
}

// alike says that a and b, which have no effects, cannot be told apart: they have
// one type and equal contents, in any order only where that is a set's.
func alike(a, b *ir.Node) *ir.Node {
	t := common(a.Type, b.Type)
	a, b = a.As(t), b.As(t)
	if !t.Contains(isSet) {
		return eq(a, b)
	}
	var parts []*ir.Node
	switch {
	case isSet(t):
		return or(eq(a, b), and(within(a, b), within(b, a)))
	case t.Kind == ir.KDict:
		parts = append(parts, eq(keysOf(a), keysOf(b)), every(keysOf(a), func(_, key *ir.Node) *ir.Node {
			return alike(ir.New(ir.Lookup, t.Args[1], a, key), ir.New(ir.Lookup, t.Args[1], b, key))
		}))
	case t.IsSeq():
		parts = append(parts, eq(length(a), length(b)), every(a, func(i, x *ir.Node) *ir.Node {
			return alike(x, ir.New(ir.Item, t.Elem(), b, i))
		}))
	case t.IsProduct():
		for i := range t.Args {
			parts = append(parts, alike(field(a, i), field(b, i)))
		}
	default:
		for _, m := range t.Args {
			parts = append(parts, or(not(is(a, m)), and(is(b, m), alike(a.As(m), b.As(m)))))
		}
	}
	return or(eq(a, b), and(parts...))
}

// within says that each element or key of a is one of b.
func within(a, b *ir.Node) *ir.Node {
	if a.Type.IsMap() {
		a = keysOf(a)
	}
	return every(a, func(_, x *ir.Node) *ir.Node {
		if b.Type.IsMap() {
			return ir.New(ir.Has, ir.Bool, b, x)
		}
		return ir.New(ir.Contains, ir.Bool, b, x)
	})
}
