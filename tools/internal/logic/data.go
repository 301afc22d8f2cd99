package logic

import "slices"

// Make returns the product of fields.
func (b *Builder) Make(fields ...*Term) *Term {
	sorts := make([]*Sort, len(fields))
	for i, f := range fields {
		sorts[i] = f.Sort
	}
	return b.Raw(Make, b.SortOf(ProductSort, sorts...), fields...)
}

// Get returns field n of t.
func (b *Builder) Get(t *Term, n int) *Term {
	if t.Op == Make {
		return t.Args[n]
	}
	return b.intern(Term{Op: Get, Sort: t.Sort.Args[n], Args: []*Term{t}, N: n})
}

// Inject returns t as alternative n of sum.
func (b *Builder) Inject(sum *Sort, n int, t *Term) *Term {
	return b.intern(Term{Op: Inject, Sort: sum, Args: []*Term{t}, N: n})
}

// choice reports whether t chooses between two terms of which one is an Inject.
func choice(t *Term) bool {
	return t.Op == Ite && (t.Args[1].Op == Inject || t.Args[2].Op == Inject)
}

// Is returns whether t is alternative n.
func (b *Builder) Is(t *Term, n int) *Term {
	if t.Op == Inject {
		return b.Lit(t.N == n)
	} else if choice(t) {
		return b.Ite(t.Args[0], b.Is(t.Args[1], n), b.Is(t.Args[2], n))
	}
	return b.intern(Term{Op: Is, Sort: b.Bool, Args: []*Term{t}, N: n})
}

// As returns alternative n of t.
func (b *Builder) As(t *Term, n int) *Term {
	if t.Op == Inject && t.N == n {
		return t.Args[0]
	} else if choice(t) {
		return b.Ite(t.Args[0], b.As(t.Args[1], n), b.As(t.Args[2], n))
	}
	return b.intern(Term{Op: As, Sort: t.Sort.Args[n], Args: []*Term{t}, N: n})
}

// Seq returns the sequence of elems, of the sequence sort given.
func (b *Builder) Seq(sort *Sort, elems ...*Term) *Term {
	s := b.Raw(Seq, sort, elems...)
	if half := len(elems) / 2; s.Free != 0 && half > flatLimit { // its DisplayFact would bind too many variables
		return b.Raw(Concat, sort, b.Seq(sort, elems[:half]...), b.Seq(sort, elems[half:]...))
	}
	return s
}

// Len returns the length of the sequence s.
func (b *Builder) Len(s *Term) *Term {
	if b.lengths[s] == nil {
		switch s.Op {
		case Seq:
			b.lengths[s] = b.Small(len(s.Args))
		case Push:
			b.lengths[s] = b.Add(b.Len(s.Args[0]), b.Small(1))
		case Concat:
			b.lengths[s] = b.Add(b.Len(s.Args[0]), b.Len(s.Args[1]))
		default:
			b.lengths[s] = b.Raw(Len, b.Int, s)
		}
	}
	return b.lengths[s]
}

// At returns element i of s.
func (b *Builder) At(s, i *Term) *Term {
	if s.Op == Seq && i.IsNum() && i.Num.IsInt64() && 0 <= i.Num.Int64() && i.Num.Int64() < int64(len(s.Args)) {
		return s.Args[i.Num.Int64()]
	}
	return b.Raw(At, s.Sort.Args[0], s, i)
}

// Push returns s with x appended.
func (b *Builder) Push(s, x *Term) *Term {
	if s.Op == Seq && len(s.Args) < flatLimit {
		return b.Seq(s.Sort, append(slices.Clone(s.Args), x)...)
	}
	return b.Raw(Push, s.Sort, s, x)
}

// Concat returns s followed by t.
func (b *Builder) Concat(s, t *Term) *Term {
	switch {
	case s.Op == Seq && t.Op == Seq && len(s.Args)+len(t.Args) <= 2*flatLimit:
		return b.Seq(s.Sort, slices.Concat(s.Args, t.Args)...)
	case s.Op == Seq && len(s.Args) == 0:
		return t
	case t.Op == Seq && len(t.Args) == 0:
		return s
	case t.Op == Seq && len(t.Args) == 1:
		return b.Push(s, t.Args[0])
	}
	return b.Raw(Concat, s.Sort, s, t)
}

// Slice returns s[lo:hi], for bounds between 0 and the length.
func (b *Builder) Slice(s, lo, hi *Term) *Term {
	switch {
	case lo == b.Small(0) && hi == b.Len(s):
		return s
	case lo == hi:
		return b.Seq(s.Sort)
	case s.Op == Seq && lo.IsNum() && hi.IsNum() && b.InRange(b.Small(0), lo, hi) == b.True && b.Le(hi, b.Len(s)) == b.True:
		return b.Seq(s.Sort, s.Args[lo.Num.Int64():hi.Num.Int64()]...)
	}
	return b.Raw(Slice, s.Sort, s, lo, hi)
}

// Contains returns whether x is an element of s.
func (b *Builder) Contains(s, x *Term) *Term {
	if s.Op != Seq {
		return b.Raw(Contains, b.Bool, s, x)
	}
	cases := make([]*Term, len(s.Args))
	for i, e := range s.Args {
		cases[i] = b.Eq(e, x)
	}
	return b.Or(cases...)
}

// Keys returns the keys of m in order.
func (b *Builder) Keys(m *Term) *Term {
	sort := b.SortOf(SeqSort, m.Sort.Args[0])
	if m.Op == Empty {
		return b.Seq(sort)
	}
	return b.Raw(Keys, sort, m)
}

// literal reports whether m was built by Puts on the empty map.
func literal(m *Term) bool {
	for m.Op == Put {
		m = m.Args[0]
	}
	return m.Op == Empty
}

// Has returns whether m has the key k.
func (b *Builder) Has(m, k *Term) *Term {
	if !literal(m) {
		return b.Raw(Has, b.Bool, m, k)
	}
	var cases []*Term
	for ; m.Op == Put; m = m.Args[0] {
		cases = append(cases, b.Eq(m.Args[1], k))
	}
	return b.Or(cases...)
}

// Lookup returns m[k].
func (b *Builder) Lookup(m, k *Term) *Term {
	if m.Op == Put && (m.Args[1] == k || literal(m)) {
		return b.Ite(b.Eq(m.Args[1], k), m.Args[2], b.Lookup(m.Args[0], k))
	}
	return b.Raw(Lookup, m.Sort.Args[1], m, k)
}
