package regex

import (
	"math/rand/v2"

	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// Example returns a random text that the pattern is likely to match, for the
// counterexample search. It ignores lookarounds, and most anchors. Where the
// pattern allows one of the unusual characters, that is sometimes taken.
func (p *Pattern) Example(rng *rand.Rand, unusual []rune) (text []rune) {
	const longest = 400
	var visit func(n *node)
	visit = func(n *node) {
		switch n.kind {
		case single:
			text = append(text, n.set.example(ucd.For(p.minor), rng, unusual))
		case choice:
			visit(n.parts[rng.IntN(len(n.parts))])
		case repeat:
			times := min(n.max, n.min+rng.IntN(3))
			if n.max < longest && rng.IntN(4) == 0 {
				times = n.max
			}
			for i := 0; i < min(times, longest) && len(text) < longest; i++ {
				visit(n.parts[0])
			}
		case anchor:
			if n.place == lastLineEnd && rng.IntN(4) == 0 {
				text = append(text, '\n')
			}
		case sequence, capture:
			for _, part := range n.parts {
				visit(part)
			}
		}
	}
	visit(p.root)
	return text
}

func (s *set) example(u *ucd.Tables, rng *rand.Rand, unusual []rune) (c rune) {
	for range 64 {
		switch way := rng.IntN(4); {
		case way == 0 && len(unusual) > 0:
			c = unusual[rng.IntN(len(unusual))]
		case way == 1 || len(s.spans) == 0:
			c = ' ' + rng.Int32N('~'-' '+1)
		default:
			span := s.spans[rng.IntN(len(s.spans))]
			c = []rune{span.lo, span.hi, span.lo + rng.Int32N(span.hi-span.lo+1)}[rng.IntN(3)]
		}
		if s.has(u, c) {
			break
		}
	}
	return c
}
