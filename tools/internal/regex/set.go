package regex

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// Class is a set of characters that depends on the Unicode tables.
type Class uint8

// The classes \d, \s and \w.
const (
	Digit Class = iota
	Space
	Word
)

func (k Class) has(u *ucd.Tables, c rune) bool {
	switch k {
	case Digit:
		return u.Is(ucd.Decimal, c)
	case Space:
		return u.Is(ucd.Space, c)
	}
	return c == '_' || u.Is(ucd.Alpha, c) || u.Is(ucd.Numeric, c)
}

func (k Class) ascii() []span {
	return [][]span{
		Digit: {{'0', '9'}},
		Space: {{'\t', '\r'}, {' ', ' '}},
		Word:  {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}},
	}[k]
}

// span is the characters from lo to hi, both included.
type span struct{ lo, hi rune }

// set is the union of spans, of classes, and of the complements of outside; or
// the complement of all that.
type set struct {
	spans            []span
	classes, outside []Class
	negated          bool
}

func within(spans []span, c rune) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.lo <= c && c <= s.hi })
}

func (s *set) has(u *ucd.Tables, c rune) bool {
	return s.negated != (within(s.spans, c) ||
		slices.ContainsFunc(s.classes, func(k Class) bool { return k.has(u, c) }) ||
		slices.ContainsFunc(s.outside, func(k Class) bool { return !k.has(u, c) }))
}

// disjoint reports whether s is small and shares no character with t.
func (s *set) disjoint(u *ucd.Tables, t *set) bool {
	if s.negated || len(s.classes)+len(s.outside) > 0 {
		return false
	}
	for _, r := range s.spans {
		for c := r.lo; c <= r.hi; c++ {
			if r.hi-r.lo > 256 || t.has(u, c) {
				return false
			}
		}
	}
	return true
}

// merged sorts spans and joins those that touch.
func merged(spans []span) []span {
	var out []span
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.lo, b.lo) }) {
		if last := len(out) - 1; last >= 0 && s.lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, s.hi)
		} else {
			out = append(out, s)
		}
	}
	return out
}

func complement(spans []span) []span {
	var out []span
	var next rune
	for _, s := range spans {
		out, next = append(out, span{next, s.lo - 1}), s.hi+1
	}
	return append(out, span{next, unicode.MaxRune})
}

// foldedASCII adds the other case of each ASCII letter in spans.
func foldedASCII(spans []span) []span {
	for small, capital := 'a', 'A'; small <= 'z'; small, capital = small+1, capital+1 {
		if within(spans, small) || within(spans, capital) {
			spans = append(spans, span{small, small}, span{capital, capital})
		}
	}
	return spans
}

// folded adds each character whose lowercase is that of one in spans, or is a
// variant of it. Like re, it takes the first character of a longer lowercase.
func folded(u *ucd.Tables, spans []span) []span {
	reached := map[rune]bool{}
	for c, image := range u.Changes(ucd.Lower) {
		if within(spans, c) {
			reached[image[0]] = true
		}
	}
	for c, variants := range u.Changes(ucd.Variants) {
		for _, v := range variants {
			if reached[c] || within(spans, c) {
				reached[v] = true
			}
		}
	}
	out := slices.Clone(spans)
	for c := range reached {
		out = append(out, span{c, c})
	}
	for c, image := range u.Changes(ucd.Lower) {
		if reached[image[0]] || within(spans, image[0]) {
			out = append(out, span{c, c})
		}
	}
	return out
}
