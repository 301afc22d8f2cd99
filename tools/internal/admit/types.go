package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// join returns the least type that holds the values of all types. Tuples of one
// length are merged, and a container type absorbs those that widen to it.
func join(types ...*ir.Type) *ir.Type {
	if len(types) > 0 && !slices.ContainsFunc(types, func(t *ir.Type) bool { return t != types[0] }) {
		return types[0]
	}
	var members []*ir.Type
	for _, m := range ir.UnionOf(types...).Members() {
		i := slices.IndexFunc(members, func(o *ir.Type) bool {
			return m.Kind == ir.KTuple && o.Kind == ir.KTuple && len(m.Args) == len(o.Args)
		})
		if i < 0 {
			members = append(members, m)
			continue
		}
		fields := make([]*ir.Type, len(m.Args))
		for k := range fields {
			fields[k] = join(members[i].Args[k], m.Args[k])
		}
		members[i] = ir.TupleOf(fields...)
	}
	for i := len(members) - 1; i >= 0; i-- {
		if m := members[i]; slices.ContainsFunc(members, func(o *ir.Type) bool { return o != m && m.Widens(o) }) {
			members = slices.Delete(members, i, i+1)
		}
	}
	return ir.UnionOf(members...)
}

// image returns the members of u that values of t become. A member of t that is
// the merger of several of u's stands for all of those.
func image(t, u *ir.Type) *ir.Type {
	if t == u {
		return t
	}
	var members []*ir.Type
	for _, m := range t.Members() {
		if in := m.In(u); in != nil {
			members = append(members, in)
		}
		if !has(u, m) {
			members = append(members, filter(u, func(o *ir.Type) bool { return o.Widens(m) }))
		}
	}
	return ir.UnionOf(members...)
}

func has(t, member *ir.Type) bool { return slices.Contains(t.Members(), member) }

// filter returns the union of the members of t that keep accepts.
func filter(t *ir.Type, keep func(*ir.Type) bool) *ir.Type {
	return ir.UnionOf(slices.DeleteFunc(slices.Clone(t.Members()), func(m *ir.Type) bool { return !keep(m) })...)
}

func without(t, members *ir.Type) *ir.Type {
	return filter(t, func(m *ir.Type) bool { return !has(members, m) })
}

// withArg returns t with its i-th type argument replaced.
func withArg(t *ir.Type, i int, arg *ir.Type) *ir.Type {
	args := slices.Clone(t.Args)
	args[i] = arg
	return ir.MakeType(t.Kind, args, t.Decl)
}

// incomplete reports whether t has the element type of an empty display.
func incomplete(t *ir.Type) bool { return t.Contains(func(a *ir.Type) bool { return a == ir.Never }) }

// as returns n at the type t, which it widens to. A display is built at that type, not cast.
func as(n *ir.Node, t *ir.Type) *ir.Node {
	if n.Type == t || n.Type == ir.Never {
		return n
	}
	member := t
	if n.Type.Kind != ir.KUnion {
		member = n.Type.In(t)
	}
	if member == nil || member == n.Type || n.Op != ir.MakeSeq && n.Op != ir.MakeProduct {
		return n.As(t)
	}
	display := *n
	display.Type, display.Args = member, make([]*ir.Node, len(n.Args))
	if member.IsSeq() {
		display.Op = ir.MakeSeq
	}
	for i, a := range n.Args {
		display.Args[i] = as(a, member.Args[min(i, len(member.Args)-1)])
	}
	return display.As(t)
}

// is returns whether n, which has no effect, holds a member of the type of.
func is(n *ir.Node, of *ir.Type) *ir.Node {
	of = filter(n.Type, func(m *ir.Type) bool { return has(of, m) })
	if of == ir.Never || of == n.Type {
		return ir.NewBool(of != ir.Never)
	}
	return &ir.Node{Op: ir.Is, Type: ir.Bool, Of: of, Args: []*ir.Node{n}}
}

// choose returns `a if cond else b` at the joined type, folded if cond is constant.
func choose(cond, a, b *ir.Node) *ir.Node {
	switch {
	case cond.Type == ir.Never:
		return cond
	case isBool(cond, true):
		return a
	case isBool(cond, false):
		return b
	}
	t := join(a.Type, b.Type)
	return ir.New(ir.Cond, t, cond, as(a, t), as(b, t))
}

// when returns the statement `if cond: stmt`.
func when(cond, stmt *ir.Node) *ir.Node { return branches(cond, stmt, ir.NewNone()) }

// branches returns the statement `if cond: a else: b`.
func branches(cond, a, b *ir.Node) *ir.Node {
	if cond.Op == ir.Const || cond.Type == ir.Never || a.Type == ir.Never && b.Type == ir.Never {
		return choose(cond, a, b)
	}
	return ir.New(ir.Cond, ir.None, cond, a, b)
}

func isBool(n *ir.Node, b bool) bool { return n.Op == ir.Const && n.Value == b }

func not(a *ir.Node) *ir.Node {
	switch {
	case a.Type == ir.Never:
		return a
	case a.Op == ir.Const:
		return ir.NewBool(a.Value == false)
	case a.Op == ir.Not:
		return a.Args[0]
	}
	return ir.New(ir.Not, ir.Bool, a)
}

func and(a, b *ir.Node) *ir.Node { return connect(ir.And, a, b) }
func or(a, b *ir.Node) *ir.Node  { return connect(ir.Or, a, b) }

func connect(op ir.Op, a, b *ir.Node) *ir.Node {
	switch unit := op == ir.And; {
	case isBool(a, unit):
		return b
	case isBool(a, !unit) || isBool(b, unit) || a.Type == ir.Never:
		return a
	}
	return ir.New(op, ir.Bool, a, b)
}

// raise returns the raising of a built-in exception by an operation.
func raise(class string) *ir.Node { return ir.NewRaise(ir.Builtin(class)) }

// strConst returns a str constant.
func strConst(s string) *ir.Node { return ir.NewConst(ir.Str, ir.StrValue([]rune(s))) }

// split evaluates n as [lowerer.with] does, and calls each for every member of
// its type. The results are joined. A member that each refuses is Stuck, unless
// no other yields a value.
func (l *lowerer) split(n *ir.Node, each func(*ir.Node) *ir.Node) *ir.Node {
	return l.with1(n, func(n *ir.Node) *ir.Node {
		if n.Type.Kind != ir.KUnion {
			return each(n)
		}
		before, members := l.env, n.Type.Args
		var after env
		var refused *diag.Diagnostic
		var live []int
		results := make([]*ir.Node, len(members))
		for i, m := range members {
			l.env = before
			result, why := l.attempt(func() *ir.Node { return each(n.As(m)) })
			if why != nil {
				result, refused = stuck(why), why
			} else if result.Type != ir.Never {
				after, live = l.merge(after, l.env), append(live, i)
			}
			results[i] = result
		}
		if refused != nil && live == nil {
			l.env = before
			panic(refused)
		}
		l.env = after
		last := len(members) - 1
		if len(live) == 1 { // keep the result outside any branch, since it may be a place
			var checks []*ir.Node
			for i, m := range members {
				if i != live[0] {
					checks = append(checks, when(is(n, m), results[i]))
				}
			}
			return then(checks, results[live[0]])
		}
		out := results[last]
		for i := last - 1; i >= 0; i-- {
			out = choose(is(n, members[i]), results[i], out)
		}
		return out
	})
}

func stuck(why *diag.Diagnostic) *ir.Node {
	n := ir.NewStuck(why.Code, why.Message)
	n.Pos = &why.Pos
	return n
}

// maxCases bounds the cases that one operation is split into.
const maxCases = 512

// splitAll is split for several operands.
func (l *lowerer) splitAll(operands []*ir.Node, each func([]*ir.Node) *ir.Node) *ir.Node {
	cases := 1
	for _, n := range operands {
		if cases *= len(n.Type.Members()); cases > maxCases {
			panic(l.refusal("unsupported-union", "narrow them with isinstance first", "these operands have too many combinations of types"))
		}
	}
	var next func(done, rest []*ir.Node) *ir.Node
	next = func(done, rest []*ir.Node) *ir.Node {
		if len(rest) == 0 {
			return each(done)
		}
		if rest[0].Type.Kind != ir.KUnion {
			return next(append(slices.Clip(done), rest[0]), rest[1:])
		}
		return l.split(rest[0], func(n *ir.Node) *ir.Node { return next(append(slices.Clip(done), n), rest[1:]) })
	}
	return l.with(operands, func(ops []*ir.Node) *ir.Node { return next(nil, ops) })
}

// coerce returns n as exactly t. Values that are no t are Stuck; if none is, it
// refuses. what is as in "the index".
func (l *lowerer) coerce(n *ir.Node, t *ir.Type, what string) *ir.Node {
	return l.convert(n, t, what, func(*ir.Type) bool { return false })
}

// convert is coerce that may also rebuild, element by element, the mutable
// containers whose identity cannot matter.
func (l *lowerer) convert(n *ir.Node, t *ir.Type, what string, mayCopy func(*ir.Type) bool) *ir.Node {
	if n.Type.Widens(t) {
		return as(n, t)
	}
	mismatch := func(got *ir.Type) *diag.Diagnostic {
		if isUnseen(got) || isUnseen(t) {
			return l.refusal("unsupported-any", "annotate it with types that are modelled", "the type of %s is not modelled", what)
		}
		return l.refusal("type-mismatch", "types are exact: a bool is no int and an int is no float, so convert the value or widen the annotation",
			"%s is %s, not %s", what, got, t)
	}
	rebuild := func(n *ir.Node) *ir.Node {
		for _, u := range t.Members() {
			out, why := l.attempt(func() *ir.Node { return l.rebuild(n, u, what, mayCopy) })
			if why == nil && out != nil {
				return as(out, t)
			}
		}
		panic(mismatch(n.Type))
	}
	if n.Type.Kind != ir.KUnion && (n.Op == ir.MakeSeq || n.Op == ir.MakeProduct) {
		return rebuild(n)
	}
	return as(l.split(n, func(n *ir.Node) *ir.Node {
		if n.Type.Widens(t) {
			return as(n, t)
		}
		return rebuild(n)
	}), t)
}

// rebuild converts the parts of the container n to those of u, or returns nil.
func (l *lowerer) rebuild(n *ir.Node, u *ir.Type, what string, mayCopy func(*ir.Type) bool) *ir.Node {
	t := n.Type
	part := func(p *ir.Node, i int) *ir.Node {
		return l.convert(p, u.Args[min(i, len(u.Args)-1)], "an item of "+what, mayCopy)
	}
	gather := func(op ir.Op, count int, at func(int) *ir.Node) *ir.Node {
		parts := make([]*ir.Node, count)
		for i := range parts {
			parts[i] = part(at(i), i)
		}
		return ir.New(op, u, parts...)
	}
	switch {
	case t.Kind == ir.KTuple && u.Kind == ir.KTuple && len(t.Args) == len(u.Args):
		return gather(ir.MakeProduct, len(t.Args), func(i int) *ir.Node { return field(n, i) })
	case t.Kind == ir.KTuple && u.Kind == ir.KVarTuple:
		return gather(ir.MakeSeq, len(t.Args), func(i int) *ir.Node { return field(n, i) })
	case n.Op == ir.MakeSeq && t.Kind == u.Kind:
		return gather(ir.MakeSeq, len(n.Args), func(i int) *ir.Node { return n.Args[i] })
	case t.Kind == ir.KVarTuple && u.Kind == ir.KTuple && n.Op != ir.MakeSeq:
		fits := ir.New(ir.Eq, ir.Bool, ir.New(ir.Len, ir.Int, n), ir.NewInt(int64(len(u.Args))))
		items := gather(ir.MakeProduct, len(u.Args), func(i int) *ir.Node { return ir.New(ir.Item, t.Elem(), n, ir.NewInt(int64(i))) })
		return choose(fits, items, ir.NewStuck("type-mismatch", what+" does not have the length of "+u.String()))
	case t.Kind == u.Kind && (t.Kind == ir.KVarTuple || t.Kind == ir.KList && mayCopy(t)):
		i := temp(ir.Int)
		same := ir.NewBinder(ir.Build, u, i, ir.NewInt(0), ir.New(ir.Len, ir.Int, n), part(ir.New(ir.Item, t.Elem(), n, i.Load()), 0))
		if t.Mutable() {
			same.N = 1
		}
		return same
	}
	return nil
}

// field returns field i of a product. If n is a display, the caller evaluates each field once, in order.
func field(n *ir.Node, i int) *ir.Node {
	if n.Op == ir.MakeProduct {
		return n.Args[i]
	}
	return fieldOf(n, i)
}

// integer returns operator.index(n): a bool becomes an Int, and other built-in types raise TypeError.
func (l *lowerer) integer(n *ir.Node) *ir.Node {
	if n.Type == ir.Int {
		return n
	}
	return l.split(n, func(n *ir.Node) *ir.Node {
		switch n.Type.Kind {
		case ir.KInt:
			return n
		case ir.KBool:
			return choose(n, ir.NewInt(1), ir.NewInt(0))
		case ir.KRecord, ir.KEnum:
			if l.mixin(n.Type) == ir.Int {
				return l.attribute(n, "value")
			}
			return l.coerce(n, ir.Int, "this value")
		}
		return l.unconvertible()
	})
}

// truth returns bool(n).
func (l *lowerer) truth(n *ir.Node) *ir.Node {
	t := n.Type
	switch {
	case t == ir.Bool || t == ir.Never:
		return n
	case t == ir.Int && n.Op == ir.Const:
		return ir.NewBool(!ir.Identical(n.Value, ir.NewInt(0).Value))
	case t == ir.Int:
		return not(ir.New(ir.Eq, ir.Bool, n, ir.NewInt(0)))
	case t.IsSeq() || t.IsMap():
		return ir.New(ir.Lt, ir.Bool, ir.NewInt(0), ir.New(ir.Len, ir.Int, n))
	case t.Kind == ir.KUnion && has(t, ir.None):
		return l.with1(n, func(n *ir.Node) *ir.Node { return and(not(is(n, ir.None)), l.truth(n.As(without(t, ir.None)))) })
	}
	return l.split(n, func(n *ir.Node) *ir.Node {
		switch n.Type.Kind {
		case ir.KNone, ir.KTuple:
			return ir.NewBool(len(n.Type.Args) > 0)
		case ir.KFloat:
			return l.needModel("float.__bool__", n)
		case ir.KRecord, ir.KEnum:
			return l.objectTruth(n)
		}
		return l.truth(n)
	})
}
