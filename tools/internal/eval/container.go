package eval

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// apply performs the operation n on its evaluated operands.
func (m *machine) apply(n *ir.Node, a, b, c ir.Value) ir.Value {
	switch n.Op {
	case ir.Not:
		return m.not(a)
	case ir.Eq:
		return m.equal(a, b)
	case ir.SetIndex, ir.Put:
		return m.replace(n, a, b, c, false)
	case ir.SetField:
		return m.replace(n, a, small(int64(n.N)), b, false)
	case ir.Push:
		return m.extend(a.(ir.Seq), b)
	case ir.Concat:
		return m.extend(a.(ir.Seq), b.(ir.Seq)...)
	case ir.Slice:
		s := a.(ir.Seq)
		lo := m.bound(n.Args[1], b, len(s), 0)
		hi := max(lo, m.bound(n.Args[2], c, len(s), len(s)))
		return s[lo:hi:hi]
	case ir.Copy:
		return a
	case ir.Field:
		return a.(ir.Seq)[n.N]
	case ir.Remove:
		d := a.(ir.Map)
		if i := m.search(n, d.Keys, b); i >= 0 {
			m.allocate(len(d.Keys))
			return ir.Map{Keys: slices.Concat(d.Keys[:i], d.Keys[i+1:]), Values: slices.Concat(d.Values[:i], d.Values[i+1:])}
		}
		return d
	case ir.Keys:
		return a.(ir.Map).Keys
	case ir.Shuffle:
		return m.shuffle(a.(ir.Seq))
	case ir.Cast:
		return m.cast(a, n.Args[0].Type, n.Type)
	case ir.Is:
		t, _ := Member(n.Args[0].Type, a)
		return slices.Contains(n.Of.Members(), t)
	}
	panic("unknown operation " + n.Op.String())
}

// Member returns the type that v, a value of t, has at run time, and v as that.
func Member(t *ir.Type, v ir.Value) (*ir.Type, ir.Value) {
	if u, ok := v.(ir.Variant); ok {
		return u.Type, u.Value
	}
	return t, v
}

// elements returns a sequence, or the keys of a map.
func elements(v ir.Value) ir.Seq {
	if d, ok := v.(ir.Map); ok {
		return d.Keys
	}
	return v.(ir.Seq)
}

// extend returns s followed by more, in amortised time. The spare capacity that
// it allocates is marked with the machine itself. The first extension to find
// the mark claims the space, which no other value can see yet; later ones copy.
func (m *machine) extend(s ir.Seq, more ...ir.Value) ir.Seq {
	size := len(s) + len(more)
	if len(more) == 0 || size <= cap(s) && s[:size][len(s)] == ir.Value(m) {
		m.allocate(len(more))
		return append(s, more...)
	}
	m.allocate(size)
	grown := make(ir.Seq, size+size/2+2)
	copy(grown[copy(grown, s):], more)
	for i := size; i < len(grown); i++ {
		grown[i] = m
	}
	return grown[:size]
}

// replace returns whole, a sequence, product or map, with v at key.
func (m *machine) replace(n *ir.Node, whole, key, v ir.Value, inPlace bool) ir.Value {
	writable := func(s ir.Seq) ir.Seq {
		if inPlace {
			return s
		}
		m.allocate(len(s))
		return slices.Clone(s)
	}
	d, ok := whole.(ir.Map)
	if !ok {
		s := whole.(ir.Seq)
		if i := m.index(n, s, key); i >= 0 {
			s = writable(s)
			s[i] = v
		}
		return s
	}
	i := m.search(n, d.Keys, key)
	if d.Values = writable(d.Values); i < 0 {
		return ir.Map{Keys: m.extend(d.Keys, key), Values: m.extend(d.Values, v)}
	}
	d.Values[i] = v
	return d
}

// index returns the position in s that key means, or raises and returns -1.
func (m *machine) index(n *ir.Node, s ir.Seq, key ir.Value) int {
	if _, ok := key.(*Shadow); ok {
		size := int64(len(s))
		if m.decide(m.both(m.integers(ir.Le, small(-size), key), m.integers(ir.Lt, key, small(size))), n) {
			m.pin(key, n)
		}
	}
	k := concrete(key).(*big.Int)
	i := k.Int64()
	if i < 0 && n.Op != ir.Item {
		i += int64(len(s))
	}
	if !k.IsInt64() || i < 0 || i >= int64(len(s)) {
		m.raise(n)
		return -1
	}
	return int(i)
}

// bound clamps v, the value of the slice bound n.
func (m *machine) bound(n *ir.Node, v ir.Value, size, omitted int) int {
	switch {
	case v == nil:
		return omitted
	case m.decide(m.integers(ir.Lt, small(int64(size)), v), n):
		return size
	case m.decide(m.integers(ir.Lt, v, small(-int64(size))), n):
		return 0
	}
	i := int(m.pin(v, n).Int64())
	if i < 0 {
		return i + size
	}
	return i
}

// search returns the position of key among keys, or -1.
func (m *machine) search(n *ir.Node, keys ir.Seq, key ir.Value) int {
	for i, k := range keys {
		if m.decide(m.equal(k, key), n) {
			m.spend(i / 4)
			return i
		}
	}
	m.spend(len(keys) / 4)
	return -1
}

func (m *machine) contains(s ir.Seq, v ir.Value) ir.Value {
	var absent ir.Value = true
	for i := 0; i < len(s) && absent != false; i++ {
		if absent = m.both(absent, m.not(m.equal(s[i], v))); i%4 == 3 {
			m.spend(1)
		}
	}
	return m.not(absent)
}

// equal is [ir.Identical] on values that may hold shadows.
func (m *machine) equal(a, b ir.Value) ir.Value {
	switch x := a.(type) {
	case ir.Seq:
		y := b.(ir.Seq)
		var same ir.Value = len(x) == len(y)
		for i := 0; i < len(x) && same != false; i++ {
			if same = m.both(same, m.equal(x[i], y[i])); i%4 == 0 {
				m.spend(1)
			}
		}
		return same
	case ir.Map:
		y := b.(ir.Map)
		return m.both(m.equal(x.Keys, y.Keys), m.equal(x.Values, y.Values))
	case ir.Variant:
		if y := b.(ir.Variant); x.Type == y.Type {
			return m.equal(x.Value, y.Value)
		}
		return false
	}
	same := ir.Identical(concrete(a), concrete(b))
	if m.Trace == nil {
		return same
	}
	return m.derive(ir.Eq, same, a, b)
}

func (m *machine) shuffle(s ir.Seq) ir.Seq {
	if m.varied = m.varied || len(s) > 1; m.Order == 0 || len(s) < 2 {
		return s
	}
	m.allocate(len(s))
	m.shufflesDone++
	s = slices.Clone(s)
	rand.New(rand.NewPCG(m.Order, m.shufflesDone)).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}

func (m *machine) cast(v ir.Value, from, to *ir.Type) ir.Value {
	if from == to {
		return v
	}
	from, v = Member(from, v)
	member := from.In(to)
	if member == nil {
		giveUp("a " + from.String() + " cannot be held as " + to.String())
	}
	if member != from {
		if d, ok := v.(ir.Map); ok {
			v = ir.Map{
				Keys:   m.castEach(d.Keys, from.Args[:1], member.Args[:1]),
				Values: m.castEach(d.Values, from.Args[1:], member.Args[1:]),
			}
		} else {
			v = m.castEach(v.(ir.Seq), from.Args, member.Args)
		}
	}
	if to.Kind == ir.KUnion {
		return ir.Variant{Type: member, Value: v}
	}
	return v
}

// castEach casts the elements of s, which have one type each or one for all.
func (m *machine) castEach(s ir.Seq, from, to []*ir.Type) ir.Seq {
	m.spend(len(s))
	out := make(ir.Seq, len(s))
	for i, v := range s {
		out[i] = m.cast(v, from[i%len(from)], to[i%len(to)])
	}
	return out
}
