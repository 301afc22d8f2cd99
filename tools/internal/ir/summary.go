package ir

import (
	"cmp"
	"slices"
)

// Summarize fills in the Summary and Param.Writes of funcs. Any callee that is
// not among them must have been summarised already. It returns the recursive
// components of funcs, callees first.
func Summarize(funcs []*Func) [][]*Func {
	components := components(funcs)
	for _, group := range components {
		if len(group) > 1 || slices.Contains(group[0].Callees(), group[0]) {
			least := slices.MinFunc(group, func(a, b *Func) int { return cmp.Compare(a.ID, b.ID) })
			for _, f := range group {
				f.Cycle = least.ID
			}
		}
		for changed := true; changed; {
			changed = false
			for _, f := range group {
				changed = f.summarize() && f.Cycle != "" || changed
			}
		}
	}
	return components
}

// components is Tarjan's algorithm.
func components(funcs []*Func) [][]*Func {
	const done = 1 << 30
	low := make(map[*Func]int, len(funcs))
	for _, f := range funcs {
		low[f] = 0
	}
	var stack []*Func
	var out [][]*Func
	var visit func(f *Func) int
	visit = func(f *Func) int {
		if n, ok := low[f]; !ok {
			return done
		} else if n != 0 {
			return n
		}
		stack = append(stack, f)
		depth := len(stack)
		low[f] = depth
		for _, g := range f.Callees() {
			n := visit(g)
			low[f] = min(low[f], n)
		}
		if low[f] == depth {
			out = append(out, slices.Clone(stack[depth-1:]))
			for _, g := range stack[depth-1:] {
				low[g] = done
			}
			stack = stack[:depth-1]
		}
		return low[f]
	}
	for _, f := range funcs {
		visit(f)
	}
	return out
}

// summarize updates f from its callees, and reports whether anything changed.
func (f *Func) summarize() (changed bool) {
	set := func(flag *bool, value bool) {
		if value && !*flag {
			*flag, changed = true, true
		}
	}
	for _, p := range f.Params {
		set(&p.Writes, p.Mutates)
	}
	if f.Body == nil {
		// Unseen code may depend on anything, and its Raises are not known.
		set(&f.Varies, true)
		set(&f.Deep, true)
		return changed
	}
	f.Body.Walk(func(n *Node) bool {
		n.Updated(func(place *Node) {
			for _, p := range f.Params {
				set(&p.Writes, p.Var == place.Root())
			}
		})
		set(&f.Varies, n.Op == Shuffle || n.Op == Call && n.Func.Varies || n.seesExhaustion())
		set(&f.Deep, n.Op == Call && f.Origin != Prelude && (n.Func.Deep || f.Cycle != "" && n.Func.Cycle == f.Cycle))
		return n.Op != Ghost
	})
	raises := f.Body.Escapes(nil)
	slices.SortFunc(raises, func(a, b Exception) int {
		if a.Class == b.Class && a.Explicit != b.Explicit {
			return map[bool]int{false: -1, true: 1}[a.Explicit]
		}
		return cmp.Compare(a.Class.key, b.Class.key)
	})
	if raises = slices.Compact(raises); !slices.Equal(raises, f.Raises) {
		f.Raises, changed = raises, true
	}
	return changed
}

// Swallows reports whether the Try or Finally n can stop class from propagating.
func (n *Node) Swallows(class *Class) bool {
	switch n.Op {
	case Try:
		return slices.ContainsFunc(n.Args[2:], func(h *Node) bool { return class.Extends(h.Classes...) })
	case Finally:
		return n.Args[1].Has(Return, Break, Continue) || len(n.Args[1].Escapes(nil)) > 0
	}
	return false
}

func (n *Node) seesExhaustion() bool {
	return (n.Op == Try || n.Op == Finally) && n.Swallows(Builtin("RecursionError")) &&
		n.Args[0].Any(func(m *Node) bool { return m.Op == Call && m.Func.Deep })
}

// Escapes returns the exceptions that may leave n, by syntax alone, where a
// Reraise throws one of caught. What unseen code lets out is approximated by
// the classes that its contract names.
func (n *Node) Escapes(caught []Exception) []Exception {
	var out []Exception
	add := func(more ...Exception) {
		for _, e := range more {
			if !slices.Contains(out, e) {
				out = append(out, e)
			}
		}
	}
	switch n.Op {
	case Ghost:
		return nil
	case Reraise:
		return caught
	case Call:
		add(n.Func.MayRaise()...)
	case Try:
		pending := slices.Clone(n.Args[0].Escapes(caught))
		for _, h := range n.Args[2:] {
			var mine []Exception
			pending = slices.DeleteFunc(pending, func(e Exception) bool {
				if e.Class.Extends(h.Classes...) {
					mine = append(mine, e)
					return true
				}
				return false
			})
			add(h.Args[0].Escapes(mine)...)
		}
		add(pending...)
		add(n.Args[1].Escapes(caught)...)
		return out
	}
	if e, ok := n.Throws(); ok {
		add(e)
	}
	for _, a := range n.Args {
		add(a.Escapes(caught)...)
	}
	return out
}

// MayRaise returns the exceptions that a call of f inside its domain can end
// in. For an assumed function, each stands for its subclasses too.
func (f *Func) MayRaise() []Exception {
	if f.Origin == Opaque {
		return []Exception{{Class: Builtin("BaseException")}}
	}
	raises := slices.Clone(f.Raises)
	if f.Origin == Assumed {
		f.Walk(func(n *Node) bool {
			if n.Op == Raised && len(n.Classes) == 0 {
				raises = append(raises, Exception{Builtin("Exception"), true}, Exception{Class: Builtin("ValueError")})
			}
			for _, c := range n.Classes {
				raises = append(raises, Exception{Class: c})
			}
			return true
		})
	}
	if f.Origin == Prelude && f.ByContract() {
		return slices.DeleteFunc(raises, func(e Exception) bool { return !f.Permits(e) })
	}
	return raises
}
