package source

// In a large project, most functions depend on much of it. So the walks here follow
// pointers, and [Tree.Same] seldom needs to sort or hash what they find.

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// A reach is a set of the units of a tree.
type reach struct {
	tree      *Tree
	units     []*unit
	marks     []bool // by number
	habits    Habit
	outsiders []Name // in the order that they run
}

func (r *reach) has(u *unit) bool { return u != nil && u.number < len(r.marks) && r.marks[u.number] }

// add adds root and what it leads to, other than through the units for which skip, if it is set, holds.
func (r *reach) add(root *unit, skip func(*unit) bool) {
	mark := func(u *unit) {
		if !r.has(u) {
			r.marks = append(r.marks, make([]bool, len(r.tree.units)-len(r.marks))...)
			r.marks[u.number], r.units, r.habits = true, append(r.units, u), r.habits|u.habits
		}
	}
	i := len(r.units)
	for mark(root); i < len(r.units); i++ {
		u := r.units[i]
		for _, name := range u.uses[len(u.next):] {
			u.next = append(u.next, r.tree.unit(name))
		}
		for _, used := range u.next {
			if !r.has(used) && (skip == nil || !skip(used)) {
				mark(used)
			}
		}
	}
}

// named returns roots and what they name, at any depth. Unlike a digest, it leaves
// out what merely shares a module with those.
func (t *Tree) named(roots ...Name) *reach {
	r := &reach{tree: t}
	for _, root := range roots {
		r.add(t.unit(root), func(u *unit) bool { return u.name.Name == atImport || u.name.Name == everything })
	}
	return r
}

// Habits returns those of root and of all that it names.
func (t *Tree) Habits(root Name) Habit { return t.named(root).habits }

// dependencies returns all that root depends on once the module imported has been.
// If that is empty, it has no outsider.
func (t *Tree) dependencies(root Name, imported string) *reach {
	r := &reach{tree: t}
	r.add(t.unit(root), nil)
	for known, documented := 0, 0; known < len(r.units); {
		known = len(r.units)
		for ; r.habits&readsDocs != 0 && documented < len(r.units); documented++ {
			if name := r.units[documented].name; name.Name == atImport {
				r.add(t.unit(Name{name.Module, everything}), nil)
			}
		}
		r.outsiders = t.touching(imported, r)
		for _, name := range r.outsiders {
			r.add(t.unit(name), nil)
		}
	}
	return r
}

// Digest identifies the source that root depends on. It does not say which of that source is root.
func (t *Tree) Digest(root Name) string { return t.digest(root, root.Module) }

// Unmodelled identifies the code that a call of name from a module runs, which may be external.
func (t *Tree) Unmodelled(name Name, from string) string {
	if t.module(name.Module) == nil {
		return ""
	}
	return t.Digest(name) + t.digest(name, from)
}

type view struct {
	root     Name
	imported string
}

func (t *Tree) digest(root Name, imported string) string {
	key := view{root, imported}
	if known := t.digests[key]; known != "" {
		return known
	}
	r, nothing := t.dependencies(root, imported), sha256.Sum256(nil)
	slices.SortFunc(r.units, func(a, b *unit) int { return strings.Compare(a.key, b.key) })
	var text []byte
	for _, u := range r.units {
		if u.sum != nothing {
			text = append(append(append(text, u.key...), 0), u.sum[:]...)
		}
	}
	for _, name := range r.outsiders {
		text = append(text, name.Name...)
	}
	sum := sha256.Sum256(text)
	t.digests[key] = hex.EncodeToString(sum[:])
	return t.digests[key]
}

// Same reports whether root has the same digest in both trees, and that digest follows all its relative imports.
func (t *Tree) Same(other *Tree, root Name) bool {
	root.Name, _, _ = strings.Cut(root.Name, ".") // a class counts whole
	key := comparison{other, root}
	if _, known := t.same[key]; !known {
		r := t.dependencies(root, root.Module)
		t.same[key] = r.habits&importsUnknown == 0 && (t.sameUnits(other, r, root.Module) || t.Digest(root) == other.Digest(root))
	}
	return t.same[key]
}

type comparison struct {
	other *Tree
	root  Name
}

// sameUnits reports whether other has each unit of r, and importing module would add no outsider to them.
func (t *Tree) sameUnits(other *Tree, r *reach, module string) bool {
	differs := func(u *unit) bool {
		if u.sameIn != other {
			if v := other.unit(u.name); u.sum == v.sum && u.habits == v.habits && slices.Equal(u.uses, v.uses) {
				u.sameIn = other
			}
		}
		return u.sameIn != other
	}
	return slices.Equal(r.outsiders, other.touching(module, r)) && !slices.ContainsFunc(r.units, differs)
}
