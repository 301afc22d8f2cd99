package admit

// Locals are typed by flow. At each point a name has a binding: the assignments
// (defs) that reach it, and a view, the types that its value can have there.
// Each def has a storage type, and a name has one IR variable per storage type.
// When a read is reached by defs in different variables, or an append needs a
// wider element type, the storage of those defs grows and the function is
// lowered again. So no copies are needed where paths meet, and `[]` is born with
// its final type. A test such as `x is None` narrows only the view, and a read
// is a Cast to it. Being unassigned is one more def, of type Unbound.

import (
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// local is a name of one scope.
type local struct {
	name       string
	stores     int      // how many places bind it
	constant   *binding // of a type parameter
	quantified bool     // a comprehension, lambda or quantifier binds it
	hidden     bool     // a comprehension assigns it, so what it holds outside is not tracked
}

// scope is the locals of a function, comprehension or lambda.
type scope struct {
	parent *scope
	names  map[string]*local // nil for one that is declared global
}

func (s *scope) lookup(name string) *local {
	for ; s != nil; s = s.parent {
		if x, ok := s.names[name]; ok {
			return x
		}
	}
	return nil
}

// def is one assignment of a local, or its state on entry.
type def struct {
	storage *ir.Type
	param   *ir.Var // the parameter that holds it, until it has to be copied to a variable
	onEntry *ir.Node
	stored  bool // the entry state must be assigned to a variable
}

// binding is what a local holds at one point. It is never changed.
type binding struct {
	defs   []*def
	view   *ir.Type
	fixed  *ir.Node // in place of defs: what a comprehension's target or a clause's name stands for
	static entity   // in place of all: a function, a module or the like
}

// env is the bindings at one point, or nil if it cannot be reached. It is never changed.
type env map[*local]*binding

// unusable is the meaning of a name that cannot be read, and says why.
type unusable string

type site struct {
	local *local
	at    syntax.Span
}

type slot struct {
	local   *local
	storage *ir.Type
}

func (l *lowerer) binding(e env, x *local) *binding {
	if b := e[x]; b != nil {
		return b
	}
	if x.constant != nil {
		return x.constant
	}
	return l.entry(x, nil)
}

// entry returns the binding of x on entry: a parameter, or else unassigned.
func (l *lowerer) entry(x *local, param *ir.Var) *binding {
	b := l.entries[x]
	if b == nil {
		start := ir.NewConst(ir.Unbound, nil)
		if param != nil {
			start, l.owners[param] = param.Load(), x
		}
		b = &binding{defs: []*def{{storage: start.Type, param: param, onEntry: start}}, view: start.Type}
		l.entries[x], l.entered = b, append(l.entered, x)
	}
	return b
}

// prologue assigns the entry states that share a variable with later assignments.
func (l *lowerer) prologue() []*ir.Node {
	var stmts []*ir.Node
	for _, x := range l.entered {
		if d := l.entries[x].defs[0]; d.stored {
			stmts = append(stmts, l.variable(x, d).Assign(as(d.onEntry, d.storage)))
		}
	}
	return stmts
}

func (l *lowerer) variable(x *local, d *def) *ir.Var {
	if d.param != nil && !d.stored {
		return d.param
	}
	v := l.slots[slot{x, d.storage}]
	if v == nil {
		v = &ir.Var{Name: x.name, Type: d.storage}
		l.slots[slot{x, d.storage}], l.owners[v] = v, x
	}
	return v
}

// holder returns the one variable that holds b, or nil if its defs disagree.
func (l *lowerer) holder(x *local, b *binding) *ir.Var {
	v := l.variable(x, b.defs[0])
	if slices.ContainsFunc(b.defs[1:], func(d *def) bool { return l.variable(x, d) != v }) {
		return nil
	}
	return v
}

// maxTypeKey bounds the types of locals, which `x = [x]` in a loop would grow for ever.
const maxTypeKey = 1 << 14

// grow puts defs in one variable that also holds values of type t.
func (l *lowerer) grow(defs []*def, t *ir.Type) {
	for _, d := range defs {
		t = join(t, d.storage)
	}
	if len(t.Key()) > maxTypeKey {
		panic(l.unstableTypes())
	}
	for _, d := range defs {
		d.storage, d.stored = t, d.onEntry != nil
	}
	l.dirty = true
}

func (l *lowerer) set(x *local, b *binding) {
	if l.env == nil {
		return
	}
	l.env = l.env.with(x, b)
	if b.fixed == nil && l.depth == 0 {
		for _, t := range l.tries {
			*t = t.with(x, l.mergeBindings(l.binding(*t, x), b))
		}
	}
}

func (e env) with(x *local, b *binding) env {
	e = maps.Clone(e)
	e[x] = b
	return e
}

// assign returns the statement x = value. A container starts at the type hint, if that is set and fits.
func (l *lowerer) assign(x *local, at syntax.Span, value *ir.Node, hint *ir.Type) *ir.Node {
	if value.Type == ir.Never {
		l.env = nil
		return value
	}
	t := value.Type
	if hint != nil && t.Widens(hint) {
		t = image(t, hint)
	}
	d := l.defs[site{x, at}]
	if d == nil {
		d = &def{storage: t}
		l.defs[site{x, at}] = d
	} else if !t.Widens(d.storage) {
		l.grow([]*def{d}, t)
	}
	l.provisional = l.provisional || incomplete(t)
	v := l.variable(x, d)
	if delete(l.origins, v); x.stores == 1 && value.Op == ir.Const && value.Type == v.Type && !holdsMutable(v.Type) {
		l.origins[v] = value
	}
	l.set(x, &binding{defs: []*def{d}, view: image(t, d.storage)})
	return v.Assign(as(value, d.storage))
}

// read returns the value of x, or raises if it is unassigned.
func (l *lowerer) read(x *local) *ir.Node {
	b := l.binding(l.env, x)
	switch {
	case b.static != nil:
		return l.entityValue(b.static, x.name)
	case b.fixed != nil:
		return b.fixed.As(b.view)
	case x.hidden && has(b.view, ir.Unbound):
		panic(l.refusal("unsupported-walrus", "write the comprehension as a loop", "`%s` is assigned in a comprehension and read outside it", x.name))
	case b.view == ir.Unbound:
		return l.unassigned(x)
	}
	v := l.holder(x, b)
	if v == nil {
		l.grow(b.defs, ir.Never)
		v = l.holder(x, b)
	}
	view := image(b.view, v.Type)
	if !has(view, ir.Unbound) {
		return v.Load().As(view)
	}
	check := when(is(v.Load(), ir.Unbound), l.unassigned(x))
	return ir.NewBlock(check, v.Load().As(without(view, ir.Unbound)))
}

// unassigned returns what reading x does when it has no value. In an inner scope
// the class of the error depends on the kind of scope and on the version.
func (l *lowerer) unassigned(x *local) *ir.Node {
	if l.depth > 0 {
		return ir.NewStuck("unassigned-name", "`"+x.name+"` may not be assigned")
	}
	return raise("UnboundLocalError")
}

// merge returns the bindings where two paths meet.
func (l *lowerer) merge(a, b env) env {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	out, shared := a, true
	add := func(x *local) {
		old := l.binding(a, x)
		if m := l.mergeBindings(old, l.binding(b, x)); m != old {
			if shared {
				out, shared = maps.Clone(a), false
			}
			out[x] = m
		}
	}
	for x, binding := range a {
		if b[x] != binding {
			add(x)
		}
	}
	for x := range b {
		if a[x] == nil {
			add(x)
		}
	}
	return out
}

// mergeBindings returns a itself if it covers b.
func (l *lowerer) mergeBindings(a, b *binding) *binding {
	if a.static != nil || b.static != nil || a.fixed != b.fixed {
		const mixed = unusable("what it is bound to depends on the path taken")
		if a.static != nil && a.static == b.static || a.static == mixed {
			return a
		}
		return &binding{static: mixed}
	}
	m := &binding{defs: slices.Clip(a.defs), view: join(a.view, b.view), fixed: a.fixed}
	if a.fixed != nil {
		m.view = ir.UnionOf(a.view, b.view)
	}
	for _, d := range b.defs {
		if !slices.Contains(m.defs, d) {
			m.defs = append(m.defs, d)
		}
	}
	if m.view == a.view && len(m.defs) == len(a.defs) {
		return a
	}
	return m
}

// narrow returns e where the Boolean cond has the given outcome.
func (l *lowerer) narrow(e env, cond *ir.Node, outcome bool) env {
	if e == nil || cond.Type == ir.Never {
		return nil
	}
	switch cond.Op {
	case ir.Const:
		if cond.Value != outcome {
			return nil
		}
	case ir.Not:
		return l.narrow(e, cond.Args[0], !outcome)
	case ir.Block:
		return l.narrow(e, cond.Args[len(cond.Args)-1], outcome)
	case ir.And, ir.Or:
		if a, b := cond.Args[0], cond.Args[1]; l.readsOnly(b) {
			goesOn := cond.Op == ir.And
			second := l.narrow(l.narrow(e, a, goesOn), b, outcome)
			if outcome == goesOn {
				return second
			}
			return l.merge(l.narrow(e, a, outcome), second)
		}
	case ir.Cond:
		if l.readsOnly(cond) {
			return l.merge(l.narrow(l.narrow(e, cond.Args[0], true), cond.Args[1], outcome), l.narrow(l.narrow(e, cond.Args[0], false), cond.Args[2], outcome))
		}
	case ir.Is:
		return l.narrowIs(e, cond, outcome)
	}
	return e
}

func (l *lowerer) narrowIs(e env, cond *ir.Node, outcome bool) env {
	x, stored := l.subject(e, cond.Args[0])
	if x == nil {
		return e
	}
	b := *l.binding(e, x)
	b.view = filter(image(b.view, stored), func(m *ir.Type) bool { return has(cond.Of, m) == outcome })
	if b.view == ir.Never {
		return nil
	}
	return e.with(x, &b)
}

// subject returns the local that n reads, and the type that it is stored at.
func (l *lowerer) subject(e env, n *ir.Node) (*local, *ir.Type) {
	for {
		if x := l.standsFor[n]; x != nil && e[x] != nil && e[x].fixed == n {
			return x, n.Type
		}
		if n.Op != ir.Cast || filter(n.Type, func(m *ir.Type) bool { return has(n.Args[0].Type, m) }) != n.Type {
			break
		}
		n = n.Args[0]
	}
	if x := l.owners[n.Var]; n.Op == ir.Load && x != nil {
		if b := l.binding(e, x); len(b.defs) > 0 && l.holder(x, b) == n.Var {
			return x, n.Type
		}
	}
	return nil, nil
}

// widen returns place at the wider type t, or nil if its type is declared.
func (l *lowerer) widen(place *ir.Node, t *ir.Type) *ir.Node {
	if place.Type == t {
		return place
	}
	if place.Op == ir.Load {
		return l.widenVariable(place.Var, t)
	}
	if !place.IsPlace() {
		return nil
	}
	base := place.Args[0]
	outer := join(base.Type, t)
	if place.Op != ir.Cast {
		if base.Type.Kind == ir.KRecord {
			return nil
		}
		i := map[ir.Op]int{ir.Lookup: 1, ir.Field: place.N}[place.Op]
		outer = withArg(base.Type, i, join(base.Type.Args[i], t))
	}
	if base = l.widen(base, outer); base == nil {
		return nil
	}
	wider := *place
	wider.Type, wider.Args = t, append([]*ir.Node{base}, place.Args[1:]...)
	return &wider
}

func (l *lowerer) widenVariable(v *ir.Var, t *ir.Type) *ir.Node {
	x := l.owners[v]
	if p := l.param(v); p != nil {
		if !l.inst.wantsWider(p, t) {
			return nil
		}
		return temp(t).Load() // this instance is about to be replaced
	}
	if x == nil {
		return nil
	}
	b := *l.binding(l.env, x)
	if len(b.defs) == 0 {
		return nil
	}
	before := b.defs[0].storage
	dirty := l.dirty
	l.grow(b.defs, t)
	storage := b.defs[0].storage
	l.dirty = dirty || storage != before
	if b.view = image(b.view, storage); t.Kind != ir.KUnion && t.In(storage) != t {
		return nil
	}
	l.set(x, &b)
	return l.variable(x, b.defs[0]).Load().As(t)
}

// admitInto makes room for value in type argument i (0: element or key, 1: dict
// value) of the container at place, by widening the local that holds it or else
// by coercing value. Use the two results in place of the operands.
func (l *lowerer) admitInto(place *ir.Node, i int, value *ir.Node) (_, _ *ir.Node) {
	held := place.Type.Args[i]
	if !value.Type.Widens(held) && place.Type.Kind != ir.KByteArray {
		wider := join(held, value.Type)
		if p := l.widen(place, withArg(place.Type, i, wider)); p != nil {
			place, held = p, wider
		}
	}
	return place, l.coerce(value, held, "the new item of a "+place.Type.String())
}

// update returns the statement that gives the object at place new contents.
func (l *lowerer) update(place, contents *ir.Node) *ir.Node {
	if !place.IsPlace() {
		panic(l.refusal("mutated-constant", "change a copy of it", "this changes an object that outlives the call"))
	}
	return ir.New(ir.Update, ir.None, place, as(contents, place.Type))
}

// within runs lower in a new scope in which names stand for nodes. The flow is
// as before afterwards, since the code may run any number of times.
func (l *lowerer) within(names map[string]*binding, lower func() *ir.Node) *ir.Node {
	outer := l.frame
	l.scope = &scope{parent: l.scope, names: map[string]*local{}}
	l.depth++
	for name, b := range names {
		x := &local{name: name}
		l.scope.names[name] = x
		if b.fixed != nil {
			l.standsFor[b.fixed] = x
		}
		l.set(x, b)
	}
	n := lower()
	l.frame = outer
	return n
}

func standIn(n *ir.Node) *binding { return &binding{fixed: n, view: n.Type} }
