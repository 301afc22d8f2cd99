package ir

import "slices"

// Walk calls visit on n and, while visit returns true, on all below it in
// preorder. The clauses of a loop come before its operands.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	if n.Loop != nil {
		for _, c := range n.Loop.Invariants {
			c.Expr.Walk(visit)
		}
		for _, d := range n.Loop.Decreases {
			d.Walk(visit)
		}
	}
	for _, a := range n.Args {
		a.Walk(visit)
	}
}

// Any reports whether n, or a node below it, satisfies pred.
func (n *Node) Any(pred func(*Node) bool) (found bool) {
	n.Walk(func(m *Node) bool {
		found = found || pred(m)
		return !found
	})
	return found
}

// Has reports whether one of ops occurs in n.
func (n *Node) Has(ops ...Op) bool {
	return n.Any(func(m *Node) bool { return slices.Contains(ops, m.Op) })
}

// Rewrite returns n with each outermost node for which replace returns a node
// replaced by that. Unchanged subtrees are shared, and so are Loops.
func (n *Node) Rewrite(replace func(*Node) *Node) *Node {
	if m := replace(n); m != nil {
		return m
	}
	out := n
	for i, a := range n.Args {
		if b := a.Rewrite(replace); b != a {
			if out == n {
				clone := *n
				clone.Args = slices.Clone(n.Args)
				out = &clone
			}
			out.Args[i] = b
		}
	}
	return out
}

// Updated calls visit on each place that running n itself changes in place.
func (n *Node) Updated(visit func(place *Node)) {
	switch n.Op {
	case Update:
		visit(n.Args[0])
	case Call:
		for i, a := range n.Args {
			if n.Func.Params[i].Writes && a.IsPlace() {
				visit(a)
			}
		}
	}
}

// Modified returns the variables that running n may assign or update, in
// order of first occurrence.
func (n *Node) Modified() []*Var {
	var vars []*Var
	seen := map[*Var]bool{}
	add := func(v *Var) {
		if !seen[v] {
			seen[v] = true
			vars = append(vars, v)
		}
	}
	n.Walk(func(m *Node) bool {
		m.Updated(func(place *Node) { add(place.Root()) })
		if m.Op == Assign {
			add(m.Var)
		} else if m.Loop != nil {
			add(m.Loop.Counter)
		}
		return true
	})
	return vars
}

// Roots returns the trees of f: its contract, then its body.
func (f *Func) Roots() []*Node {
	var roots []*Node
	for _, c := range slices.Concat(f.Requires, f.Ensures) {
		roots = append(roots, c.Expr)
	}
	roots = slices.Concat(roots, f.Decreases, slices.Concat(f.Triggers...))
	if f.Body != nil {
		roots = append(roots, f.Body)
	}
	return roots
}

// Walk walks each tree of f.
func (f *Func) Walk(visit func(*Node) bool) {
	for _, r := range f.Roots() {
		r.Walk(visit)
	}
}

// Nodes returns the nodes of f in the order of Walk. An index into it is how
// position-free results point at code.
func (f *Func) Nodes() []*Node {
	var nodes []*Node
	f.Walk(func(n *Node) bool {
		nodes = append(nodes, n)
		return true
	})
	return nodes
}

// InOrder returns scope in the order in which f first mentions the variables,
// which no renaming changes.
func (f *Func) InOrder(scope []Binding) []Binding {
	first := map[*Var]int{}
	f.Walk(func(n *Node) bool {
		if n.Var != nil && first[n.Var] == 0 {
			first[n.Var] = len(first) + 1
		}
		return true
	})
	scope = slices.Clone(scope)
	slices.SortStableFunc(scope, func(a, b Binding) int { return first[a.Expr.Root()] - first[b.Expr.Root()] })
	return scope
}

// Callees returns the functions that f's code, clauses and proof lines call.
func (f *Func) Callees() []*Func {
	var out []*Func
	f.Walk(func(n *Node) bool {
		if n.Op == Call && !slices.Contains(out, n.Func) {
			out = append(out, n.Func)
		}
		return true
	})
	return out
}

// Closure returns roots and all that they reach by calls, callees first.
func Closure(roots ...*Func) []*Func {
	var order []*Func
	seen := map[*Func]bool{}
	var visit func(*Func)
	visit = func(f *Func) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, g := range f.Callees() {
			visit(g)
		}
		order = append(order, f)
	}
	for _, f := range roots {
		visit(f)
	}
	return order
}

// A Gatherer collects facts from a function and all that it calls. It keeps
// what it has found, so that asking of each function in a chain takes linear time.
type Gatherer[T comparable] struct {
	// Own gives found each fact of f itself.
	Own func(f *Func, found func(T))
	// Unfinished, if set, reports whether f may still change.
	Unfinished func(f *Func) bool

	known map[*Func][]T
}

// Of returns the distinct facts of the closure of f, and whether all of that is finished.
func (g *Gatherer[T]) Of(f *Func) (facts []T, finished bool) {
	const closed, never = 1 << 30, -1
	if g.known == nil {
		g.known = map[*Func][]T{}
	}
	order := map[*Func]int{}
	// low is the earliest function of this walk whose facts are left out of those returned.
	var visit func(f *Func) (facts []T, low int)
	visit = func(f *Func) (facts []T, low int) {
		if facts, ok := g.known[f]; ok {
			return facts, closed
		} else if at, seen := order[f]; seen {
			return nil, at
		}
		low = len(order)
		if order[f] = low; g.Unfinished != nil && g.Unfinished(f) {
			low = never
		}
		seen := map[T]bool{}
		found := func(fact T) {
			if !seen[fact] {
				seen[fact], facts = true, append(facts, fact)
			}
		}
		g.Own(f, found)
		for _, callee := range f.Callees() {
			more, at := visit(callee)
			for _, fact := range more {
				found(fact)
			}
			low = min(low, at)
		}
		if low == order[f] {
			g.known[f], low = facts, closed
		}
		return facts, low
	}
	facts, low := visit(f)
	return facts, low != never
}
