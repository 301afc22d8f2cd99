package admit

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// needs is what some code depends on directly.
type needs struct {
	globals    []*global
	runs       []*global // those of globals that are needed at run time, and not only by annotations
	libraries  []library
	attributes []patchKey // those that it counts on a class to lack
	imports    []string   // the modules that it imports as it runs
	parts      []*needs
	hypotheses []string
	reach      *reach
	shared     []*constant // the mutable objects that it reads

	holdsAnything bool // a value's annotation allows objects of modelled types that the model takes for unseen
	unseenTests   []*unseenTest
}

// need records that the code depends on g as it runs.
func (n *needs) need(g *global) {
	add(&n.globals, g)
	add(&n.runs, g)
}

func add[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// walk visits n and all that it depends on.
func (n *needs) walk(seen map[*needs]bool, visit func(*needs)) {
	if seen[n] {
		return
	}
	seen[n] = true
	visit(n)
	for _, g := range n.globals {
		g.needs.walk(seen, visit)
	}
	for _, p := range n.parts {
		p.walk(seen, visit)
	}
}

func (n *needs) size() int {
	return len(n.globals) + len(n.libraries) + len(n.attributes) + len(n.parts) + len(n.hypotheses) + len(n.shared) + len(n.unseenTests)
}

// reach sums up all that some code depends on, for a function of one module.
type reach struct {
	root       *module
	size       int // of the needs that it was made from, which may since have grown
	modules    []*module
	hypotheses []string         // sorted, and shared with other reaches
	unstable   *diag.Diagnostic // why the code cannot count on it all

	holdsAnything bool
	unseenTests   []*unseenTest
}

// reachOf returns the reach of n. It keeps that of each part that is on no cycle
// with an earlier one, so a long chain of calls is walked once.
func (s *Session) reachOf(root *module, n *needs) *reach {
	order := map[*needs]int{}
	var visit func(n *needs) (r *reach, low int)
	visit = func(n *needs) (r *reach, low int) {
		const closed = 1 << 30
		if r = n.reach; r != nil && r.root == root && r.size == n.size() && (r.holdsAnything || !n.holdsAnything) {
			return r, closed
		}
		if at, open := order[n]; open {
			return &reach{}, at
		}
		low = len(order)
		order[n] = low
		r = &reach{root: root, size: n.size(), hypotheses: slices.Sorted(slices.Values(n.hypotheses)), unstable: s.checkStable(root, n)}
		r.holdsAnything, r.unseenTests = n.holdsAnything, slices.Clone(n.unseenTests)
		parts := slices.Clone(n.parts)
		for _, g := range n.globals {
			if parts = append(parts, &g.needs); g.unit.origin != ir.Prelude {
				add(&r.modules, g.unit.module)
			}
		}
		for _, p := range parts {
			part, at := visit(p)
			low, r.unstable = min(low, at), cmp.Or(r.unstable, part.unstable)
			r.holdsAnything = r.holdsAnything || part.holdsAnything
			for _, test := range part.unseenTests {
				add(&r.unseenTests, test)
			}
			for _, m := range part.modules {
				add(&r.modules, m)
			}
			r.hypotheses = union(r.hypotheses, part.hypotheses)
		}
		if low == order[n] {
			n.reach, low = r, closed
		}
		return r, low
	}
	r, _ := visit(n)
	return r
}

// union merges two sorted lists, and changes neither.
func union(a, b []string) []string {
	if len(a) < len(b) {
		a, b = b, a
	}
	for _, s := range b {
		if i, found := slices.BinarySearch(a, s); !found {
			a = slices.Concat(a[:i], []string{s}, a[i:])
		}
	}
	return a
}
