package infer

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// loop is what the code around and inside one loop says about it.
type loop struct {
	fn       *ir.Func
	node     *ir.Node
	modified map[*ir.Var]bool
	before   bindings // at entry
	rounds   []round  // the ways through one iteration
	views    []view
	progress []progress
	partOf   map[*ir.Node]*ir.Node // candidates that are of no use if another holds
	sample
}

// view is a variable, or a part of one, that an invariant can speak of.
type view struct {
	expr  *ir.Node
	valid *ir.Node // when it can be read; nil for always
	moves bool     // the loop changes it
}

// progress is a variable that goes through a range, of which lo <= j < hi is done.
type progress struct {
	v      *ir.Var
	lo, hi *ir.Node
	up     bool
}

func newLoop(site vc.Site) *loop {
	n := site.Node
	l := &loop{fn: site.Func, node: n, modified: map[*ir.Var]bool{n.Loop.Counter: true}, before: bindings{}, partOf: map[*ir.Node]*ir.Node{}}
	mark := func(m *ir.Node) {
		for _, v := range m.Modified() {
			l.modified[v] = true
		}
	}
	if vc.Repeating(n.Args[1], mark); n.Op == ir.While {
		mark(n.Args[0])
	}
	for _, p := range l.fn.Params {
		if p.Writes {
			l.before[p.Var] = &ir.Node{Op: ir.Old, Type: p.Var.Type, Var: p.Var}
		}
	}
	l.before.until(l.fn.Body, n)
	l.rounds = rounds(n)
	l.findViews()
	l.findProgress()
	return l
}

func (l *loop) counter() *ir.Node { return l.node.Loop.Counter.Load() }

func (l *loop) moves(e *ir.Node) bool { return reads(e, func(v *ir.Var) bool { return l.modified[v] }) }

// visible reports whether every variable of e has a value at the loop's head.
func (l *loop) visible(e *ir.Node) bool {
	return !reads(e, func(v *ir.Var) bool {
		_, assigned := l.before[v]
		return v == unknown || !assigned && !isParam(l.fn, v) && !inScope(l.node.Loop, v)
	})
}

// initial returns the value of e when the loop starts, in terms that it leaves alone.
func (l *loop) initial(e *ir.Node) *ir.Node {
	for depth := 0; l.moves(e); depth++ {
		e = e.Rewrite(func(n *ir.Node) *ir.Node {
			switch {
			case n.Op != ir.Load || !l.modified[n.Var]:
				return nil
			case n.Var == l.node.Loop.Counter:
				return ir.NewInt(0)
			case l.before[n.Var] != nil && depth < 4:
				return l.before[n.Var]
			}
			return &ir.Node{Op: ir.Old, N: 1, Type: n.Type, Var: n.Var}
		})
	}
	return simplify(e)
}

// resolve replaces the temporaries in e that were set before the loop.
func (l *loop) resolve(e *ir.Node) *ir.Node {
	return simplify(l.before.expand(e, func(v *ir.Var) bool { return v.Name == "" && !l.modified[v] }))
}

func (l *loop) findViews() {
	var offer func(e, valid *ir.Node, depth int)
	offer = func(e, valid *ir.Node, depth int) {
		if e.Type == ir.Never || e.Op == ir.Const || !l.visible(e) || slices.ContainsFunc(l.views, func(v view) bool { return equal(v.expr, e) }) {
			return
		}
		l.views = append(l.views, view{e, valid, l.moves(e)})
		for i, part := range e.Type.Args {
			switch {
			case depth == 2:
			case e.Type.IsProduct():
				offer(&ir.Node{Op: ir.Field, Type: part, N: i, Args: []*ir.Node{e}}, valid, depth+1)
			case e.Type.Kind == ir.KUnion && part != ir.None && part != ir.Unbound:
				offer(e.As(part), and(valid, is(e, part)), depth+1)
			}
		}
	}
	for _, b := range l.fn.InOrder(l.node.Loop.Scope) {
		offer(l.resolve(b.Expr), nil, 0)
	}
	for _, p := range l.fn.Params {
		if offer(p.Var.Load(), nil, 0); p.Writes {
			offer(&ir.Node{Op: ir.Old, Type: p.Var.Type, Var: p.Var}, nil, 0)
		}
	}
	l.node.Walk(func(n *ir.Node) bool { // such as what a hidden loop builds, or walks
		if n.Op == ir.Load && n.Var.Name == "" && n.Var != l.node.Loop.Counter {
			if e := l.resolve(n); e.IsPlace() || e.Type.IsSeq() {
				offer(e, nil, 0)
			}
		}
		return true
	})
}

func is(e *ir.Node, member *ir.Type) *ir.Node {
	return &ir.Node{Op: ir.Is, Type: ir.Bool, Of: member, Args: []*ir.Node{e}}
}

// ofType returns the views of type t that the loop changes, or leaves alone.
func (l *loop) ofType(t *ir.Type, moves bool) []view {
	return slices.DeleteFunc(slices.Clone(l.views), func(v view) bool { return v.expr.Type != t || v.moves != moves })
}

func (l *loop) findProgress() {
	if l.node.Op == ir.For {
		l.progress = []progress{{l.node.Loop.Counter, ir.NewInt(0), l.counter(), true}}
	}
	for _, view := range l.ofType(ir.Int, true) {
		e, start := view.expr, l.initial(view.expr)
		if e.Op != ir.Load || e.Var == l.node.Loop.Counter {
			continue
		}
		steps := func(op ir.Op) bool {
			return l.always(e.Var, func(next *ir.Node) bool { return equal(next, ir.New(op, ir.Int, e, ir.NewInt(1))) })
		}
		if one := ir.NewInt(1); steps(ir.Add) {
			l.progress = append(l.progress, progress{e.Var, start, e, true})
		} else if steps(ir.Sub) {
			l.progress = append(l.progress, progress{e.Var, add(e, one), add(start, one), false})
		}
	}
	if len(l.progress) == 0 && l.node.Op == ir.While {
		l.progress = []progress{{l.node.Loop.Counter, ir.NewInt(0), l.counter(), true}}
	}
}

// always reports whether the next value of v satisfies pred in every round that repeats.
func (l *loop) always(v *ir.Var, pred func(next *ir.Node) bool) bool {
	some := false
	for _, r := range l.rounds {
		if r.repeats() {
			if some = true; r.values[v] == nil || !pred(r.values[v]) {
				return false
			}
		}
	}
	return some
}

// at returns e, an expression at the loop's head, for the iteration in which
// p's variable was j; or nil if e depends on more than that.
func (l *loop) at(p progress, e, j *ir.Node) *ir.Node {
	e = l.resolve(e).Rewrite(func(n *ir.Node) *ir.Node {
		for _, q := range l.progress {
			switch {
			case n.Op != ir.Load || n.Var != q.v:
			case q.v == p.v:
				return j
			case q.up == p.up:
				return add(j, sub(q.start(), p.start()))
			default:
				return sub(add(q.start(), p.start()), j)
			}
		}
		return nil
	})
	if l.moves(e) || mentions(e, unknown) {
		return nil
	}
	return e
}

func (p progress) start() *ir.Node {
	if p.up {
		return p.lo
	}
	return sub(p.hi, ir.NewInt(1))
}
