package alias

import (
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A path names a slot within a holder. It alternates tags of objects with steps
// into them: the rows of a list of lists are "list/*/list". A prefix is a path
// up to its last tag. Members of a union that have one tag have one path.

const elements = "*"

func tag(t *ir.Type) string {
	switch t.Kind {
	case ir.KList:
		return "list"
	case ir.KDict:
		return "dict"
	case ir.KTuple:
		return "tuple" + strconv.Itoa(len(t.Args))
	case ir.KRecord:
		return strings.ReplaceAll(t.Decl.Module, "/", ".") + ":" + t.Decl.Name
	}
	return strconv.Itoa(int(t.Kind))
}

// into returns the prefix of what Args[i] of the non-union t describes.
func into(t *ir.Type, i int) string {
	if t.IsProduct() {
		return tag(t) + "/" + strconv.Itoa(i) + "/"
	}
	if t.IsMap() && i == 0 {
		return tag(t) + "/" + elements + "keys/"
	}
	return tag(t) + "/" + elements + "/"
}

// isMany reports whether path stands for more than one position.
func isMany(path string) bool { return strings.Contains(path, elements) }

// isTop reports whether path is that of the holder's own object.
func isTop(path string) bool { return !strings.Contains(path, "/") }

func lastTag(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

type typedPath struct {
	path string
	typ  *ir.Type
}

// paths returns the slots of a holder of type t, outer ones first.
func (c *Checker) paths(t *ir.Type) []typedPath {
	out, ok := c.slots[t]
	if ok {
		return out
	}
	for _, m := range t.Members() {
		if m.Mutable() {
			out = append(out, typedPath{tag(m), m})
		}
		for i, arg := range m.Args {
			for _, p := range c.paths(arg) {
				out = append(out, typedPath{into(m, i) + p.path, p.typ})
			}
		}
	}
	c.slots[t] = out
	return out
}

// A mapping says where the slots of one holder go in another. It may drop some.
type mapping func(path string) []string

func identity(path string) []string { return []string{path} }

// reprefix keeps the paths under from, and puts them under to.
func reprefix(from, to string) mapping {
	return func(path string) []string {
		if rest, ok := strings.CutPrefix(path, from); ok {
			return []string{to + rest}
		}
		return nil
	}
}

// contents moves what a t holds into a new container of type u.
func contents(t, u *ir.Type) mapping { return reprefix(tag(t)+"/", tag(u)+"/") }

// casting follows the slots of a t through a Cast to u.
func casting(t, u *ir.Type) mapping {
	table := map[string][]string{}
	var walk func(t, u *ir.Type, from, to string)
	walk = func(t, u *ir.Type, from, to string) {
		for _, m := range t.Members() {
			image := m.In(u)
			if image == nil {
				continue
			}
			if m.Mutable() {
				table[from+tag(m)] = append(table[from+tag(m)], to+tag(image))
			}
			for i, arg := range m.Args {
				j := min(i, len(image.Args)-1) // a fixed tuple may become a variable one
				walk(arg, image.Args[j], from+into(m, i), to+into(image, j))
			}
		}
	}
	walk(t, u, "", "")
	return func(path string) []string { return table[path] }
}

// prefixOf returns the prefix of a place within its root.
func prefixOf(place *ir.Node) string {
	switch place.Op {
	case ir.Load:
		return ""
	case ir.Cast:
		return prefixOf(place.Args[0])
	}
	return prefixOf(place.Args[0]) + step(place)
}

// step returns the prefix that an Index, Item, Lookup or Field selects.
func step(n *ir.Node) string {
	if n.Op == ir.Lookup {
		return into(n.Args[0].Type, 1)
	}
	return into(n.Args[0].Type, n.N)
}

// widened returns a Cast in place that changes the type of an object.
func widened(place *ir.Node) *ir.Node {
	for ; place.Op != ir.Load; place = place.Args[0] {
		if place.Op == ir.Cast && slices.ContainsFunc(place.Args[0].Type.Members(), func(m *ir.Type) bool {
			return m.In(place.Type) != nil && m.In(place.Type) != m
		}) {
			return place
		}
	}
	return nil
}

// sameCode reports whether two places are written alike.
func sameCode(a, b *ir.Node) bool {
	return a == b || a.Op == b.Op && a.Type == b.Type && a.Var == b.Var && a.N == b.N && a.Func == b.Func && a.Name == b.Name &&
		(a.Op != ir.Const || ir.Identical(a.Value, b.Value)) && slices.EqualFunc(a.Args, b.Args, sameCode)
}

// holds reports whether the value v of type t has in it a mutable object that
// is also a value of the non-union type u.
func holds(v ir.Value, t, u *ir.Type) bool {
	if t.Kind == ir.KUnion {
		variant := v.(ir.Variant)
		return holds(variant.Value, variant.Type, u)
	}
	return t.Mutable() && inhabits(v, t, u) ||
		t.Contains((*ir.Type).Mutable) && anyPart(v, t, func(part ir.Value, i int) bool { return holds(part, t.Args[i], u) })
}

// inhabits reports whether the value v of type t may also be a value of u.
func inhabits(v ir.Value, t, u *ir.Type) bool {
	if t.Kind == ir.KUnion {
		variant := v.(ir.Variant)
		return inhabits(variant.Value, variant.Type, u)
	}
	isTuple := func(t *ir.Type) bool { return t.Kind == ir.KTuple || t.Kind == ir.KVarTuple }
	return slices.ContainsFunc(u.Members(), func(m *ir.Type) bool {
		if t == m || isTuple(t) && isTuple(m) {
			return true
		}
		return tag(t) == tag(m) && len(t.Args) == len(m.Args) &&
			!anyPart(v, t, func(part ir.Value, i int) bool { return !inhabits(part, t.Args[i], m.Args[i]) })
	})
}

// anyPart reports whether pred holds of a direct part of v, whose type is t.Args[i].
func anyPart(v ir.Value, t *ir.Type, pred func(part ir.Value, i int) bool) bool {
	switch v := v.(type) {
	case ir.Seq:
		for i, part := range v {
			if pred(part, min(i, len(t.Args)-1)) {
				return true
			}
		}
	case ir.Map:
		for i, key := range v.Keys {
			if pred(key, 0) || pred(v.Values[i], 1) {
				return true
			}
		}
	}
	return false
}
