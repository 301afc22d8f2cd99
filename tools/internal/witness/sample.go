package witness

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Sampler draws inputs of a function's parameter types, small ones first.
//
// Independent draws rarely meet a precondition, so each input first picks a
// style: a range for its integers, an alphabet, and whether its lists are
// sorted and of one length. Later values also reuse earlier ones: an index near
// a length, a key that is in the dictionary, a piece of another string.
type Sampler struct {
	f         *ir.Func
	python    ir.Python
	aliasings []ir.Aliasing
	literals  *literals
	rng       *rand.Rand
	drawn     int

	// The style of the input being drawn, and what it holds so far.
	lo, hi   int64
	size     int
	alphabet []rune
	sorted   bool
	even     bool // containers tend to have one length
	wild     bool // boundary values are frequent
	lengths  []int
	earlier  map[*ir.Type][]ir.Value
	room     int // elements left, so that nested containers stay small
}

// NewSampler returns a sampler for the parameters of f, which must be
// [Callable]. It also draws on the literals of others.
func NewSampler(python ir.Python, f *ir.Func, seed uint64, others ...*ir.Func) *Sampler {
	return &Sampler{
		f: f, python: python, aliasings: f.Aliasings(), rng: rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)),
		literals: collectLiterals(python, append([]*ir.Func{f}, others...)), earlier: map[*ir.Type][]ir.Value{},
	}
}

func pick[T any](s *Sampler, choices ...T) T { return choices[s.rng.IntN(len(choices))] }

func (s *Sampler) oneIn(n int) bool { return s.rng.IntN(n) == 0 }

// Mature skips the smallest inputs, for a caller that will draw only a few.
func (s *Sampler) Mature() { s.drawn = max(s.drawn, 100) }

// Next returns another input, which need not meet the requires.
func (s *Sampler) Next() eval.Input {
	if s.drawn++; s.drawn == 1 {
		in, _ := simplestInput(s.f)
		return in
	}
	s.chooseStyle()
	args := make(ir.Seq, len(s.f.Params))
	for _, i := range s.rng.Perm(len(args)) {
		if p := s.f.Params[i]; p.Default != nil && p.Default.Type == p.Var.Type && s.oneIn(4) {
			args[i] = p.Default.Value
		} else {
			args[i] = s.value(p.Var.Type)
		}
	}
	var aliasing ir.Aliasing
	if len(s.aliasings) > 1 && s.oneIn(3) {
		aliasing = pick(s, s.aliasings[1:]...)
	}
	return newInput(s.f, args, aliasing)
}

// near returns in with about two of its scalars drawn afresh.
func (s *Sampler) near(in eval.Input) eval.Input {
	odds := max(2, leaves(ir.Seq(in.Args))/2)
	return newInput(s.f, rewrite(signature(s.f), ir.Seq(in.Args), func(t *ir.Type, v ir.Value) (ir.Value, bool) {
		if text, ok := v.(ir.Seq); ok && isText(t) {
			for i := range text {
				if s.oneIn(odds) {
					text = with(text, i, big.NewInt(int64(pick(s, pick(s, s.alphabet...), s.rng.Int32N(0x100)))%(maxCode(t)+1)))
				}
			}
			return text, true
		}
		if len(t.Args) == 0 && s.oneIn(odds) {
			return s.fresh(t), true
		}
		return v, false
	}).(ir.Seq), in.Aliasing)
}

func (s *Sampler) chooseStyle() {
	grown := func(choices ...int) int { return pick(s, choices[:min(len(choices), 3+s.drawn/12)]...) }
	s.hi = int64(grown(1, 3, 3, 12, 12, 6, 30, 70, 300, 3000, 100_000))
	s.lo = pick(s, 0, 0, 1, -s.hi, -s.hi)
	s.size = grown(1, 2, 3, 3, 4, 4, 6, 6, 9, 14)
	s.sorted, s.even, s.wild = s.oneIn(3), s.oneIn(3), s.drawn > 16 && s.oneIn(4)
	s.lengths, s.room = s.lengths[:0], 400
	clear(s.earlier)

	s.alphabet = []rune(pick(s, "ab", "ab", "01", "0123456789", "abcxyzABZ", "aA-_. /", "a1 ,=:\t\n", "1-+_ .e", "11_", "1.-", "([{<>}])"))
	switch codes := s.literals.codes; {
	case len(codes) > 0 && s.oneIn(2):
		s.alphabet = s.alphabet[:s.rng.IntN(3)]
		for range 1 + s.rng.IntN(4) {
			s.alphabet = append(s.alphabet, pick(s, codes...))
		}
	case s.wild || s.oneIn(6):
		s.alphabet = append(s.alphabet[:s.rng.IntN(3)], s.awkwardCode(), s.awkwardCode())
	}
}

// awkwardCode returns a character on which naive beliefs about text fail.
func (s *Sampler) awkwardCode() rune {
	return pick[rune](s,
		0, '\t', '\n', '\v', '\f', '\r', 0x1c, 0x1f, ' ', '"', '\'', '\\', 0x7f, // controls and quotes
		'/', ':', '@', '[', '`', '{', // beside the ASCII digits and letters
		0x80, 0x85, 0xa0, 0xe9, 0xff, 0x100, 0x7ff, 0x800, 0x2028, 0x3000, 0xfeff, // spaces, and encoded lengths
		0xb2, 0xbd, 0x663, 0x2167, 0x4e00, 0xff11, 0x1d7d8, // digits of several degrees
		0xaa, 0xb5, 0xdf, 0x130, 0x131, 0x149, 0x17f, 0x1c5, 0x307, 0x345, 0x3a3, 0x3c2, 0x1e9e, 0x212a, 0xfb01, // case
		0xd800, 0xdc80, 0xdfff, 0xffff, 0x10000, 0x10400, 0x1f600, 0x30000, 0x10ffff)
}

func (s *Sampler) value(t *ir.Type) ir.Value {
	var v ir.Value
	switch earlier, known := s.earlier[t], s.literals.values[t]; {
	case len(earlier) > 0 && s.oneIn(5):
		v = pick(s, earlier...)
	case len(known) > 0 && s.oneIn(5):
		v = pick(s, known...)
	default:
		v = s.fresh(t)
	}
	s.earlier[t] = append(s.earlier[t], v)
	return v
}

func (s *Sampler) fresh(t *ir.Type) ir.Value {
	switch {
	case t == ir.Bool:
		return s.oneIn(2)
	case t == ir.Int:
		return s.integer()
	case t == ir.Float:
		return s.float()
	case t.Kind == ir.KEnum:
		return big.NewInt(s.rng.Int64N(int64(len(t.Decl.Names))))
	case t.Kind == ir.KUnion:
		for {
			if member := pick(s, t.Args...); passable(member) {
				return ir.Variant{Type: member, Value: s.value(member)}
			}
		}
	case isText(t):
		return s.text(t)
	case t.IsProduct():
		return s.values(t, len(t.Args))
	case t.IsSeq() && passable(t.Elem()):
		return s.arrange(t.Elem(), s.values(t, s.length()))
	case t.IsMap() && passable(t.Args[0]) && passable(t.Args[1]):
		keys := s.values(t, s.length())
		if t.Elem() == ir.Int && s.oneIn(4) { // the nodes of a graph, say; and no two collide
			for i := range keys {
				keys[i] = big.NewInt(int64(i))
			}
		}
		values := make(ir.Seq, len(keys))
		for i := range values {
			values[i] = s.value(t.Args[1])
		}
		return newMap(keys, values)
	}
	return simplest(t)
}

func (s *Sampler) values(t *ir.Type, n int) ir.Seq {
	out := make(ir.Seq, n)
	for i := range out {
		out[i] = s.value(part(t, i))
	}
	return out
}

// arrange may put integers or strings in order, or make a permutation or a palindrome.
func (s *Sampler) arrange(elem *ir.Type, items ir.Seq) ir.Seq {
	switch {
	case s.sorted && (elem == ir.Int || elem == ir.Str):
		slices.SortFunc(items, func(a, b ir.Value) int {
			if elem == ir.Str {
				return slices.Compare(a.(ir.Seq).Runes(), b.(ir.Seq).Runes())
			}
			return a.(*big.Int).Cmp(b.(*big.Int))
		})
		if s.oneIn(3) {
			items = slices.CompactFunc(items, ir.Identical)
		}
		if s.oneIn(6) {
			slices.Reverse(items)
		}
	case elem == ir.Int && s.oneIn(12):
		for i, k := range s.rng.Perm(len(items)) {
			items[i] = big.NewInt(int64(k))
		}
	case s.oneIn(16):
		mirror(items)
	}
	return items
}

func mirror[T any](items []T) {
	for i := range len(items) / 2 {
		items[len(items)-1-i] = items[i]
	}
}

func (s *Sampler) length() int {
	n := s.rng.IntN(s.size + 1)
	near := func(pool []ir.Value) {
		if k := pick(s, pool...).(*big.Int); k.Sign() >= 0 && k.BitLen() <= 8 {
			n = int(k.Int64()) + pick(s, 0, 0, 0, 1, 1, -1)
		}
	}
	switch known, earlier := s.literals.values[ir.Int], s.earlier[ir.Int]; {
	case len(s.lengths) > 0 && s.even:
		n = s.lengths[len(s.lengths)-1]
	case len(s.lengths) > 0 && s.oneIn(5):
		n = pick(s, s.lengths...) + pick(s, -1, 0, 1)
	case len(known) > 0 && s.oneIn(6):
		near(known)
	case len(earlier) > 0 && s.hi <= 12 && s.oneIn(6):
		near(earlier)
	}
	n = max(0, min(n, s.room))
	s.lengths, s.room = append(s.lengths, n), s.room-n
	return n
}

func (s *Sampler) integer() *big.Int {
	nudge := func(n *big.Int) *big.Int { return new(big.Int).Add(n, big.NewInt(pick[int64](s, -1, 0, 1, 1, 2))) }
	switch known, earlier := s.literals.values[ir.Int], s.earlier[ir.Int]; {
	case len(known) > 0 && s.oneIn(5):
		n := pick(s, known...).(*big.Int)
		if s.oneIn(4) {
			n = new(big.Int).Mul(n, big.NewInt(pick[int64](s, -1, -1, 2, 3, 4)))
		}
		if other := pick(s, known...).(*big.Int); s.oneIn(6) {
			return pick(s, new(big.Int).Add, new(big.Int).Sub, new(big.Int).Xor)(n, other)
		}
		return nudge(n)
	case len(s.lengths) > 0 && s.oneIn(6):
		return big.NewInt(int64(pick(s, s.lengths...)*pick(s, 1, 1, 1, -1) + pick(s, -1, 0, 0, 1)))
	case len(earlier) > 0 && s.oneIn(10):
		return nudge(pick(s, earlier...).(*big.Int))
	case s.wild && s.oneIn(3):
		n := power(2, pick[int64](s, 7, 8, 8, 16, 31, 32, 53, 53, 63, 63, 64, 100, 1024))
		if s.oneIn(4) {
			n = power(10, 1+s.rng.Int64N(20))
		}
		if s.lo < 0 && s.oneIn(2) {
			n.Neg(n)
		}
		return nudge(n)
	}
	return big.NewInt(s.lo + s.rng.Int64N(s.hi-s.lo+1))
}

func power(base, exponent int64) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
}

func (s *Sampler) float() float64 {
	switch known := s.literals.values[ir.Float]; {
	case s.wild || s.oneIn(8):
		return pick(s, 1.0, -1) * pick(s, 0, math.NaN(), math.Inf(1), math.MaxFloat64, math.SmallestNonzeroFloat64,
			1<<53, 1<<53+2, 1<<63, 1e16, 1e22, 1e-7, 0.1, 0.49999999999999994, 2.5, 2.675)
	case len(known) > 0 && s.oneIn(6):
		return math.Nextafter(pick(s, known...).(float64), math.Inf(pick(s, -1, 1)))
	}
	whole, _ := s.integer().Float64()
	return whole / pick(s, 1.0, 1, 2, 4, 10, 3)
}

// text strings together characters, literals and pieces of earlier text.
func (s *Sampler) text(t *ir.Type) ir.Seq {
	pool := t
	if t == ir.ByteArray {
		pool = ir.Bytes
	}
	known, earlier := s.literals.values[pool], s.earlier[t]
	n := s.length()
	var text []rune
	if patterns := s.literals.patterns; len(patterns) > 0 && s.oneIn(2) {
		text = pick(s, patterns...).Example(s.rng, []rune{s.awkwardCode(), s.awkwardCode()})
		n = len(text) + pick(s, 0, 0, 0, n)
	}
	if numbers := s.literals.values[ir.Int]; len(numbers) > 0 && text == nil && s.oneIn(12) {
		text, n = []rune(new(big.Int).Add(pick(s, numbers...).(*big.Int), big.NewInt(pick[int64](s, -1, 0, 0, 1))).String()), 0
	}
	if len(known) > 0 && text == nil && s.oneIn(8) { // n fields, with a literal between them
		separator := pick(s, known...).(ir.Seq).Runes()
		for i := range n {
			text = append(text, separator[:min(i, 1)*len(separator)]...)
			for range 1 + s.rng.IntN(2) {
				text = append(text, pick(s, s.alphabet...))
			}
		}
	}
	for pieces := s.oneIn(2); len(text) < n; {
		switch {
		case pieces && len(known) > 0 && s.oneIn(2):
			piece := pick(s, known...).(ir.Seq).Runes()
			text, n = append(text, piece...), n+max(0, len(piece)-1)
		case pieces && len(earlier) > 0 && s.oneIn(2):
			piece := pick(s, earlier...).(ir.Seq).Runes()
			text = append(text, piece[pick(s, 0, s.rng.IntN(len(piece)+1)):]...)
		case t != ir.Str && s.oneIn(2):
			text = append(text, pick[rune](s, 0, 1, 2, 0x7f, 0x80, 0xc3, 0xa9, 0xed, 0xfe, 0xff, s.rng.Int32N(0x100)))
		default:
			text = append(text, pick(s, s.alphabet...))
		}
	}
	if s.oneIn(16) {
		mirror(text)
	}
	for i := range text {
		text[i] %= rune(maxCode(t) + 1)
	}
	return ir.StrValue(text)
}

// with returns a copy of s whose element i is v.
func with(s ir.Seq, i int, v ir.Value) ir.Seq {
	s = slices.Clone(s)
	s[i] = v
	return s
}
