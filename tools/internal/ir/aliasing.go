package ir

import "slices"

// Aliasing says which arguments are one object: parameter i is the object of
// parameter Aliasing[i], which is the first of its group.
type Aliasing []int

// MayCoincide reports whether one mutable object can be passed for parameters
// of types t and u. An empty list is both a list[int] and a list[str].
func MayCoincide(t, u *Type) bool {
	return slices.ContainsFunc(t.Members(), func(a *Type) bool {
		return a.Mutable() && slices.ContainsFunc(u.Members(), func(b *Type) bool {
			return a == b || a.Kind == b.Kind && a.Kind != KRecord
		})
	})
}

// Distinct reports whether a conjunct of f's requires says outright that
// parameters i and j are not one object.
func (f *Func) Distinct(i, j int) bool {
	p, q := f.Params[i].Var, f.Params[j].Var
	var says func(n *Node) bool
	says = func(n *Node) bool {
		if n.Op == And {
			return says(n.Args[0]) || says(n.Args[1])
		}
		if n.Op != Not || n.Args[0].Op != Same {
			return false
		}
		a, b := n.Args[0].Args[0].Var, n.Args[0].Args[1].Var
		return a == p && b == q || a == q && b == p
	}
	return slices.ContainsFunc(f.Requires, func(c *Clause) bool { return says(c.Expr) })
}

// MaxAliasings bounds the cases that one function is proved for.
const MaxAliasings = 64

// Aliasings returns the ways in which f's arguments can coincide and f can
// tell, the all-distinct one first; or nil if there are over MaxAliasings.
// Sharing among arguments that are never written cannot be told, which is why
// admission allows Same only beside a written parameter. A group may mix
// types, which the model describes only until the object is written.
func (f *Func) Aliasings() []Aliasing {
	all := []Aliasing{{}}
	for i, p := range f.Params {
		matters := slices.ContainsFunc(f.Params, func(q *Param) bool { return q.Writes && MayCoincide(p.Var.Type, q.Var.Type) })
		var next []Aliasing
		for _, a := range all {
			next = append(next, append(slices.Clone(a), i))
			for j := 0; matters && j < i; j++ {
				if a[j] == j && f.canJoin(a, j, i) {
					next = append(next, append(slices.Clone(a), j))
				}
			}
		}
		if all = next; len(all) > 16*MaxAliasings {
			return nil
		}
	}
	all = slices.DeleteFunc(all, func(a Aliasing) bool { return !f.canTell(a) })
	if len(all) > MaxAliasings {
		return nil
	}
	return all
}

func (f *Func) canJoin(a Aliasing, group, i int) bool {
	for j, g := range a {
		if g == group && (f.Distinct(i, j) || !MayCoincide(f.Params[i].Var.Type, f.Params[j].Var.Type)) {
			return false
		}
	}
	return true
}

// canTell reports whether each group of a has a written parameter.
func (f *Func) canTell(a Aliasing) bool {
	written := make([]bool, len(a))
	for i, g := range a {
		written[g] = written[g] || f.Params[i].Writes
	}
	for i, g := range a {
		if g != i && !written[g] {
			return false
		}
	}
	return true
}
