package alias

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A holder is something that can refer to mutable objects. After the fixed ones
// come each parameter and its origin, then the locals. Operands are negative,
// and later ones are smaller.
type holder int

const (
	nothing   holder = iota // a value with no mutable part
	constants               // all that must never be written; it has the one path ""
	outside                 // all that unseen code may have kept; likewise
	created                 // all that the function has made; likewise
	result                  // the value being returned
	firstParam
)

func param(i int) holder { return firstParam + holder(2*i) }

// origin holds what parameter i held at entry. It is related only to the slots
// whose objects came from there, and never goes stale.
func origin(i int) holder { return param(i) + 1 }

func (h holder) isParam(f *ir.Func) bool {
	return firstParam <= h && h < param(len(f.Params)) && (h-firstParam)%2 == 0
}

func (h holder) isOrigin(f *ir.Func) bool { return (h - 1).isParam(f) }

type slot struct {
	holder holder
	path   string
}

type edge struct{ a, b slot }

// A relation holds each of its edges in both directions.
type relation map[edge]bool

// link records that a and b may hold one object, if they can.
func (r relation) link(a, b slot) {
	switch {
	case a.holder == nothing || b.holder == nothing:
	case a.path != "" && b.path != "" && lastTag(a.path) != lastTag(b.path):
	case a.holder == b.holder && (encloses(a.path, b.path) || encloses(b.path, a.path) || alternatives(a.path, b.path)):
	default:
		r[edge{a, b}], r[edge{b, a}] = true, true
	}
}

// encloses reports whether outer is one position, and inner is it or lies in it.
// No object contains itself.
func encloses(outer, inner string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && !isMany(outer) && (rest == "" || rest[0] == '/')
}

// alternatives reports whether p and q lie in different members of one union.
func alternatives(p, q string) bool {
	for isTag := true; ; isTag = !isTag {
		x, restP, moreP := strings.Cut(p, "/")
		y, restQ, moreQ := strings.Cut(q, "/")
		if x != y || isMany(x) || !moreP || !moreQ {
			return x != y && isTag
		}
		p, q = restP, restQ
	}
}

// from returns the edges that start in h.
func (r relation) from(h holder) []edge {
	var out []edge
	for e := range r {
		if e.a.holder == h {
			out = append(out, e)
		}
	}
	return out
}

// partners returns the slots related to s.
func (r relation) partners(s slot) []slot {
	var out []slot
	for e := range r {
		if e.a == s {
			out = append(out, e.b)
		}
	}
	slices.SortFunc(out, compareSlots)
	return out
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.holder, b.holder), cmp.Compare(a.path, b.path))
}

func (r relation) sorted() []edge {
	return slices.SortedFunc(maps.Keys(r), func(x, y edge) int {
		return cmp.Or(compareSlots(x.a, y.a), compareSlots(x.b, y.b))
	})
}

func (r relation) forget(drop func(slot) bool) {
	maps.DeleteFunc(r, func(e edge, _ bool) bool { return drop(e.a) || drop(e.b) })
}

// forgetUnder drops the slots of h that have prefix.
func (r relation) forgetUnder(h holder, prefix string) {
	r.forget(func(s slot) bool { return s.holder == h && strings.HasPrefix(s.path, prefix) })
}

// add adds other to r, and reports whether r grew.
func (r relation) add(other relation) bool {
	before := len(r)
	maps.Copy(r, other)
	return len(r) > before
}

// A change is the write that made a holder stale.
type change struct {
	pos     *ir.Pos
	through holder
}

// A state describes the runs that reach a point. If there are none, it is dead.
type state struct {
	dead   bool
	shares relation
	stale  map[holder]change
}

func newState(dead bool) *state { return &state{dead, relation{}, map[holder]change{}} }

func (s *state) clone() *state { return &state{s.dead, maps.Clone(s.shares), maps.Clone(s.stale)} }

// join adds the runs of other to s, and reports whether s grew.
func (s *state) join(other *state) (grew bool) {
	if other == nil || other.dead {
		return false
	}
	if s.dead {
		*s = *other.clone()
		return true
	}
	for h, why := range other.stale {
		if _, ok := s.stale[h]; !ok {
			s.stale[h], grew = why, true
		}
	}
	return s.shares.add(other.shares) || grew
}

// drop forgets h.
func (s *state) drop(h holder) {
	if h != nothing {
		s.shares.forgetUnder(h, "")
		delete(s.stale, h)
	}
}

// unwind drops the operands that were evaluated after mark.
func (s *state) unwind(mark holder) {
	s.shares.forget(func(x slot) bool { return x.holder < mark })
	maps.DeleteFunc(s.stale, func(h holder, _ change) bool { return h < mark })
}

// move adds what src holds to dst, as m says, and drops src.
func (s *state) move(src, dst holder, m mapping) {
	if src == nothing {
		return
	}
	edges := s.shares.from(src)
	s.drop(src)
	for _, e := range edges {
		for _, p := range m(e.a.path) {
			if e.b.holder != src {
				s.shares.link(slot{dst, p}, e.b)
				continue
			}
			for _, q := range m(e.b.path) {
				s.shares.link(slot{dst, p}, slot{dst, q})
			}
		}
	}
}

// copy makes the new holder dst a second reference to all that src holds.
func (s *state) copy(src, dst holder, paths []typedPath) {
	for _, e := range s.shares.from(src) {
		s.shares.link(slot{dst, e.a.path}, e.b)
		if e.b.holder == src {
			s.shares.link(slot{dst, e.a.path}, slot{dst, e.b.path})
		}
	}
	for _, p := range paths {
		s.shares.link(slot{dst, p.path}, slot{src, p.path})
	}
}
