package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// The invariants of a joint loop are guessed here, and sifted by the prover. A
// wrong guess costs only time.

// maxTerms bounds the expressions of one version that the other's variables are compared with.
const maxTerms = 12

// A carried is a variable whose value passes from one iteration to the next.
type carried struct{ now, entry *ir.Node }

// relate gives loop the candidate invariants of one or two flat loops, whose
// counters stand at index. It returns the statements to run just before it.
func (b *builder) relate(loop *ir.Loop, loops [2]*flatLoop, index [2]*ir.Node) (snapshots []*ir.Node) {
	var vars [2][]carried
	var terms [2][]*ir.Node
	guess := func(candidates ...*ir.Node) { b.Candidates[loop] = append(b.Candidates[loop], candidates...) }
	first := eq(loop.Counter.Load(), number(0))
	for i, l := range loops {
		if l == nil {
			continue
		}
		atHead := func(n *ir.Node) *ir.Node { return substitute(n, map[*ir.Var]*ir.Node{l.node.Loop.Counter: index[i]}) }
		changing := l.carried(l.node.Loop, do(l.test, l.body))
		for _, v := range changing {
			entry := temp(v.Type)
			b.initialise(v)
			snapshots = append(snapshots, entry.Assign(v.Load()))
			vars[i] = append(vars[i], carried{v.Load(), entry.Load()})
			guess(progress(carried{v.Load(), entry.Load()}, loop.Counter.Load(), loops[1] == nil)...)
		}
		for _, binding := range l.node.Loop.Scope {
			loop.Scope = append(loop.Scope, ir.Binding{Name: [2]string{"old_", "new_"}[l.index] + binding.Name, Expr: atHead(binding.Expr)})
		}
		for _, c := range slices.Concat(b.Candidates[l.node.Loop], l.bounds()) {
			guess(atHead(c), or(first, atHead(c)))
		}
		for _, c := range l.folded {
			if mentions(c, changing) {
				guess(c)
			}
		}
		defined := l.definitions()
		previous := map[*ir.Var]*ir.Node{l.node.Loop.Counter: sub(index[i], number(1))}
		for _, v := range changing {
			if value := defined[v]; value != nil && !mentions(value, changing) {
				guess(or(first, eq(v.Load(), substitute(value, previous))))
			}
		}
		for _, term := range l.terms(changing, defined) {
			terms[i] = append(terms[i], atHead(term))
		}
	}
	single := b.Candidates[loop]
	b.Candidates[loop] = nil
	for _, x := range vars[0] {
		for _, y := range vars[1] {
			guess(together(x, y, first)...)
		}
	}
	for i := range vars {
		for _, v := range vars[i] {
			for _, term := range terms[1-i] {
				if t := common(term.Type, v.now.Type); t == v.now.Type || t == term.Type {
					guess(alike(v.now, term), or(first, alike(v.now, term)))
				}
			}
		}
	}
	if loops[1] != nil {
		b.Relations[loop] = slices.Clone(b.Candidates[loop])
	}
	guess(single...)
	return snapshots
}

// progress guesses how v follows the number of iterations.
func progress(v carried, count *ir.Node, alone bool) []*ir.Node {
	first := eq(count, number(0))
	guesses := []*ir.Node{eq(v.now, v.entry), or(not(first), eq(v.now, v.entry))}
	t := v.now.Type
	if t.Kind == ir.KUnion {
		for _, m := range t.Args {
			guesses = append(guesses, not(is(v.now, m)), or(first, not(is(v.now, m))))
		}
	}
	if t.IsSeq() && alone {
		guesses = append(guesses, and(le(length(v.entry), length(v.now)), every(v.entry, func(i, x *ir.Node) *ir.Node {
			return eq(ir.New(ir.Item, t.Elem(), v.now, i), x)
		})))
	}
	if t.IsSeq() || t.IsMap() {
		v, t = carried{length(v.now), length(v.entry)}, ir.Int
		guesses = append(guesses, eq(v.now, v.entry))
	}
	if t == ir.Int {
		guesses = append(guesses, le(number(0), v.now), le(v.entry, v.now), le(v.now, v.entry))
		for _, stride := range []int{1, -1, 2, -2} {
			guesses = append(guesses, eq(v.now, add(v.entry, ir.New(ir.Mul, ir.Int, number(stride), count))))
		}
	}
	return guesses
}

// together guesses how x of one version follows y of the other.
func together(x, y carried, first *ir.Node) []*ir.Node {
	t, u := x.now.Type, y.now.Type
	var guesses []*ir.Node
	if c := common(t, u); c == t || c == u || c.Kind == ir.KUnion && len(c.Args) < len(t.Members())+len(u.Members()) {
		guesses = append(guesses, eq(x.now.As(c), y.now.As(c)))
		if t != u || t.Kind == ir.KUnion {
			guesses = append(guesses, or(first, guesses[0]))
		}
	}
	collection := func(t *ir.Type) bool { return t.IsSeq() || t.IsMap() }
	switch {
	case t == ir.Int && u == ir.Int:
		guesses = append(guesses, eq(sub(x.now, y.now), sub(x.entry, y.entry)), eq(add(x.now, y.now), add(x.entry, y.entry)))
	case t == ir.Bool && u == ir.Bool:
		guesses = append(guesses, eq(x.now, not(y.now)))
	case collection(t) && collection(u) && t.Elem() == u.Elem():
		if t.IsMap() || u.IsMap() {
			guesses = append(guesses, within(x.now, y.now), within(y.now, x.now), eq(length(x.now), length(y.now)))
		} else if t != u {
			guesses = append(guesses, eq(ir.New(ir.Copy, u, x.now), y.now))
		}
		if t.IsSeq() && u.IsSeq() {
			guesses = append(guesses, and(eq(length(x.now), length(y.now)), every(x.now, func(i, element *ir.Node) *ir.Node {
				return eq(element, ir.New(ir.Item, u.Elem(), y.now, sub(sub(length(y.now), number(1)), i)))
			})))
		}
	}
	return slices.Concat(guesses, summarises(x.now, y.now), summarises(y.now, x.now))
}

// summarises guesses how the small value x may stand for y.
func summarises(x, y *ir.Node) []*ir.Node {
	var flags []*ir.Node
	switch t := y.Type; {
	case x.Type == ir.Int && (t.IsSeq() || t.IsMap()):
		return []*ir.Node{eq(x, length(y))}
	case x.Type.IsSeq() && t.Kind == ir.KDict && x.Type == keysOf(y).Type:
		return []*ir.Node{eq(x, keysOf(y))}
	case x.Type != ir.Bool:
	case t == ir.Int:
		flags = []*ir.Node{lt(number(0), y), lt(y, number(0)), eq(ir.New(ir.Mod, ir.Int, y, number(2)), number(0))}
	case t.IsSeq() || t.IsMap():
		flags = []*ir.Node{lt(number(0), length(y))}
	case t.Kind == ir.KUnion:
		flags = []*ir.Node{is(y, t.Args[0])}
	}
	var guesses []*ir.Node
	for _, flag := range flags {
		guesses = append(guesses, eq(x, flag), eq(x, not(flag)))
	}
	return guesses
}

// carried returns the variables that the code of a loop changes, and that have a value from before it.
func (s *side) carried(loop *ir.Loop, code *ir.Node) []*ir.Var {
	outside := map[*ir.Var]bool{s.world: true, s.diverged: true, s.frozen: true}
	for _, v := range s.args {
		outside[v] = true
	}
	for _, v := range s.identity {
		outside[v] = true
	}
	reached := false
	walkCode(s.code, func(n *ir.Node) bool {
		if reached = reached || n.Loop == loop; !reached && n.Op == ir.Assign {
			outside[n.Var] = true
		}
		return !reached
	})
	return slices.DeleteFunc(code.Modified(), func(v *ir.Var) bool { return !outside[v] || v.Type == ir.Never })
}

// bounds guesses how far the loop goes, from its test.
func (l *flatLoop) bounds() (guesses []*ir.Node) {
	if l.count != nil {
		return []*ir.Node{le(l.node.Loop.Counter.Load(), l.count.Load())}
	}
	l.node.Args[0].Walk(func(n *ir.Node) bool {
		if (n.Op == ir.Lt || n.Op == ir.Le || n.Op == ir.Eq) && n.Args[0].Type == ir.Int && simple(n) {
			a, b := n.Args[0], n.Args[1]
			guesses = append(guesses, le(a, b), le(b, a), le(a, add(b, number(1))))
		}
		return true
	})
	return guesses
}

// definitions returns the variables that every iteration assigns once, each with
// its value in terms of the state at the head.
func (l *flatLoop) definitions() map[*ir.Var]*ir.Node {
	assignments := map[*ir.Var]int{}
	walkCode(l.body, func(n *ir.Node) bool {
		if n.Op == ir.Assign {
			assignments[n.Var]++
		}
		return true
	})
	defined := map[*ir.Var]*ir.Node{}
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		if n.Op == ir.Assign && assignments[n.Var] == 1 && simple(n.Args[0]) {
			defined[n.Var] = substitute(n.Args[0], defined)
		} else if n.Op == ir.Block {
			for _, step := range n.Args {
				visit(step)
			}
		}
	}
	visit(l.body)
	return defined
}

// terms returns what the version computes from its changing state, in the loop or
// after it. The other version may keep such a value in a variable instead.
func (l *flatLoop) terms(changing []*ir.Var, defined map[*ir.Var]*ir.Node) (terms []*ir.Node) {
	locals := map[*ir.Var]*ir.Node{}
	for v, value := range defined {
		if !slices.Contains(changing, v) {
			locals[v] = value
		}
	}
	late := slices.DeleteFunc(do(l.test, l.body).Modified(), func(v *ir.Var) bool { return slices.Contains(changing, v) })
	state := append(slices.Clone(changing), l.node.Loop.Counter)
	passed := false
	var after, inside []*ir.Node
	collect := func(list *[]*ir.Node, n *ir.Node) {
		if len(n.Args) == 0 || n.Op == ir.Cast || n.Op == ir.Push || n.Op == ir.Put || n.Op == ir.SetIndex || !simple(n) {
			return
		}
		if n = substitute(n, locals); mentions(n, state) && !mentions(n, late) {
			*list = append(*list, n)
		}
	}
	walkCode(l.code, func(n *ir.Node) bool {
		if n.Loop == l.node.Loop {
			passed = true
			return false
		}
		if passed {
			if collect(&after, n); n.Op == ir.Assign && !slices.Contains(changing, n.Var) {
				if value := substitute(n.Args[0], locals); simple(value) && !mentions(value, late) {
					locals[n.Var] = value
				} else {
					late = append(late, n.Var)
				}
			}
		}
		return true
	})
	walkCode(do(l.test, l.body), func(n *ir.Node) bool {
		if n.Op == ir.Index || n.Op == ir.Item || n.Op == ir.Call || n.Op == ir.Mul {
			collect(&inside, n)
		}
		return true
	})
	terms = append(after, inside...)
	return terms[:min(len(terms), maxTerms)]
}

// simple reports whether n is an expression that could stand in an invariant.
func simple(n *ir.Node) bool {
	return n.Type != ir.None && n.Type != ir.Never && !n.Any(func(m *ir.Node) bool {
		return m.Op >= ir.Old || m.Op == ir.Shuffle || m.Op == ir.Call && (!m.Func.Pure() || m.Func.Varies || m.Func.Module == stepModule)
	})
}

func mentions(n *ir.Node, vars []*ir.Var) bool {
	return n.Any(func(m *ir.Node) bool { return m.Op == ir.Load && slices.Contains(vars, m.Var) })
}

func substitute(n *ir.Node, values map[*ir.Var]*ir.Node) *ir.Node {
	return n.Rewrite(func(m *ir.Node) *ir.Node {
		if m.Op == ir.Load {
			return values[m.Var]
		}
		return nil
	})
}
