package regex

// This file says, as a formula, that a part of a pattern matches s[lo:hi].
//
// Sequences, choices, anchors and repeats of one character have an exact
// formula: a sequence is cut at a position that the lengths fix or that an
// existential names. Other repeats are described by their outline: lengths,
// alphabet, and which characters may come first, last and side by side. The
// outline is exact when each character tells where in the pattern it stands.
//
// Where no exact formula is known, a tiling errs in the direction that its use
// allows: what a match implies may be too weak, and what implies a match may be
// too strong. All formulas assume 0 <= lo <= hi <= len(s).

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// maxOutline bounds the characters of a part that is unrolled or has its
// neighbours listed.
const maxOutline = 24

type tiling struct {
	*Model
	text  term
	spans term // the groups of the match that is described; nil for what implies a match
}

func (t tiling) necessary() bool { return t.spans != nil }

// member says that the character c is in s.
func (m *Model) member(s *set, c term) term {
	in := or(slices.Concat(
		each(s.spans, func(r span) term {
			if r.lo == r.hi {
				return eq(c, number(int(r.lo)))
			}
			return and(le(number(int(r.lo)), c), le(c, number(int(r.hi))))
		}),
		each(s.classes, func(k Class) term { return m.InClass(k, c) }),
		each(s.outside, func(k Class) term { return not(m.InClass(k, c)) }),
	)...)
	if s.negated {
		return not(in)
	}
	return in
}

func (m *Model) among(singles []*node, c term) term {
	return or(each(singles, func(n *node) term { return m.member(n.set, c) })...)
}

// holds says that there is a character at i, and it is in s.
func (t tiling) holds(s *set, i term) term {
	return and(le(number(0), i), lt(i, length(t.text)), t.member(s, item(t.text, i)))
}

func sized(n *node, lo, hi term) term {
	switch {
	case n.fixed():
		return eq(plus(lo, n.shortest), hi)
	case n.longest < unbounded:
		return and(le(plus(lo, n.shortest), hi), le(hi, plus(lo, n.longest)))
	}
	return le(plus(lo, n.shortest), hi)
}

// matches is the formula for n. If final, nothing in the pattern comes after n.
func (t tiling) matches(n *node, lo, hi term, final bool) term {
	return and(sized(n, lo, hi), t.fills(n, lo, hi, final))
}

// fills is matches, given that the length suits n.
func (t tiling) fills(n *node, lo, hi term, final bool) term {
	switch n.kind {
	case single:
		return t.member(n.set, item(t.text, lo))
	case sequence:
		return t.sequence(n.parts, lo, hi, final)
	case choice:
		return or(each(n.parts, func(p *node) term { return and(t.matches(p, lo, hi, final), t.unset(n, p)) })...)
	case repeat:
		return t.repeat(n, lo, hi, final)
	case capture:
		body := t.fills(n.parts[0], lo, hi, final)
		if !t.necessary() {
			return body
		}
		return and(eq(Start(t.spans, n.group), lo), eq(End(t.spans, n.group), hi), body)
	case look:
		return t.look(n, lo)
	}
	return t.anchor(n, lo)
}

// unset says that the groups of n that are not in taken are unset.
func (t tiling) unset(n, taken *node) term {
	return and(each(n.all(capture), func(g *node) term {
		if !t.necessary() || taken != nil && slices.Contains(taken.all(capture), g) {
			return ir.NewBool(true)
		}
		return t.isUnset(g.group)
	})...)
}

func (t tiling) isUnset(group int) term {
	return and(eq(Start(t.spans, group), number(-1)), eq(End(t.spans, group), number(-1)))
}

func (t tiling) sequence(parts []*node, lo, hi term, final bool) term {
	switch len(parts) {
	case 0:
		return ir.NewBool(true)
	case 1:
		return t.fills(parts[0], lo, hi, final)
	}
	head, rest := parts[0], measured(node{kind: sequence, parts: parts[1:]})
	both := func(cut term) term { return and(t.fills(head, lo, cut, false), t.fills(rest, cut, hi, final)) }
	at := func(cut term) term { return and(sized(head, lo, cut), sized(rest, cut, hi), both(cut)) }
	switch {
	case head.fixed():
		return both(plus(lo, head.shortest))
	case rest.fixed():
		return both(plus(hi, -rest.shortest))
	case head.kind == capture && t.necessary():
		return at(End(t.spans, head.group))
	case len(parts) <= 4 && head.longest == head.shortest+1:
		return or(at(plus(lo, head.shortest)), at(plus(lo, head.longest))) // needs no trigger
	}
	return exists(lo, plus(hi, 1), at)
}

func (t tiling) repeat(n *node, lo, hi term, final bool) term {
	body := n.parts[0]
	switch {
	case body.kind == single:
		all := forall(lo, hi, func(i term) term { return t.member(body.set, item(t.text, i)) })
		if final && !n.lazy && !n.fixed() && t.necessary() {
			return and(all, or(not(t.holds(body.set, hi)), and(ir.NewBool(n.max < unbounded), eq(plus(lo, n.max), hi))))
		}
		return all
	case n.min == 0 && n.max == 1:
		return or(and(eq(lo, hi), t.unset(n, nil)), t.matches(body, lo, hi, false))
	case n.min == n.max && n.weight() <= maxOutline && len(n.all(capture)) == 0:
		return t.sequence(slices.Repeat(n.parts, n.min), lo, hi, false)
	case t.necessary():
		return and(t.outline(n, lo, hi), and(each(n.all(capture), func(g *node) term { return t.somewhere(g, lo, hi) })...))
	case t.local(n):
		return t.outline(n, lo, hi)
	}
	once := and(ir.NewBool(n.min <= 1 && n.max >= 1), t.matches(body, lo, hi, false))
	return or(and(ir.NewBool(n.min == 0), eq(lo, hi)), once)
}

// weight is the size of n with its counted repeats written out, up to a point.
func (n *node) weight() int {
	total := 1
	for _, p := range n.parts {
		total += p.weight()
	}
	if n.kind == repeat && n.parts[0].kind != single {
		total *= max(n.min, 1)
	}
	return min(total, maxOutline+1)
}

// somewhere describes a group inside a repeat, which keeps its last text.
func (t tiling) somewhere(g *node, lo, hi term) term {
	start, end := Start(t.spans, g.group), End(t.spans, g.group)
	return or(
		and(ir.NewBool(t.Groups[g.group].Optional), t.isUnset(g.group)),
		and(le(lo, start), le(end, hi), sized(g, start, end), t.outline(g, start, end)))
}

// shape is Glushkov's view of a part: which of its singles can match the first
// character and the last, and which can follow each. It ignores assertions.
type shape struct{ first, last []*node }

func shapeOf(n *node, follow map[*node][]*node) shape {
	link := func(from, to []*node) {
		for _, p := range from {
			follow[p] = append(follow[p], to...)
		}
	}
	var s shape
	switch n.kind {
	case single:
		return shape{[]*node{n}, []*node{n}}
	case choice:
		for _, p := range n.parts {
			part := shapeOf(p, follow)
			s = shape{slices.Concat(s.first, part.first), slices.Concat(s.last, part.last)}
		}
	case repeat:
		if s = shapeOf(n.parts[0], follow); n.max > 1 {
			link(s.last, s.first)
		}
	case sequence, capture:
		empty := true
		for _, p := range n.parts {
			part := shapeOf(p, follow)
			link(s.last, part.first)
			if empty {
				s.first = slices.Concat(s.first, part.first)
			}
			if p.shortest > 0 {
				empty, s.last = false, nil
			}
			s.last = slices.Concat(s.last, part.last)
		}
	}
	return s
}

// consumed returns the singles of n that are not in an assertion.
func consumed(n *node) []*node {
	switch n.kind {
	case single:
		return []*node{n}
	case look:
		return nil
	}
	var out []*node
	for _, p := range n.parts {
		out = append(out, consumed(p)...)
	}
	return out
}

func (t tiling) outline(n *node, lo, hi term) term {
	follow, singles := map[*node][]*node{}, consumed(n)
	s := shapeOf(n, follow)
	facts := []term{forall(lo, hi, func(i term) term { return t.among(singles, item(t.text, i)) })}
	if len(singles) > 1 {
		facts = append(facts, implies(lt(lo, hi), and(t.among(s.first, item(t.text, lo)), t.among(s.last, item(t.text, plus(hi, -1))))))
	}
	if len(singles) > 1 && len(singles) <= maxOutline {
		facts = append(facts, neighbours(t.text, lo, hi, func(a, b term) term {
			return or(each(singles, func(p *node) term { return and(t.member(p.set, a), t.among(follow[p], b)) })...)
		}))
	}
	if n.kind == repeat && n.parts[0].fixed() && n.parts[0].longest > 1 && t.necessary() {
		size := ir.New(ir.Sub, ir.Int, hi, lo)
		facts = append(facts, eq(ir.New(ir.Mod, ir.Int, size, number(n.parts[0].longest)), number(0)))
	}
	return and(facts...)
}

// local reports whether n matches all that fits its outline.
func (t tiling) local(n *node) bool {
	u, singles := ucd.For(t.minor), n.all(single)
	counted := func(r *node) bool { return r.min > 1 || r.max != 1 && r.max != unbounded }
	if len(singles) > maxOutline || len(n.all(anchor))+len(n.all(look)) > 0 || slices.ContainsFunc(n.all(repeat), counted) {
		return false
	}
	for i, a := range singles {
		for _, b := range singles[:i] {
			if !a.set.disjoint(u, b.set) && !b.set.disjoint(u, a.set) {
				return false
			}
		}
	}
	return true
}

// look describes an assertion. A negative one turns the direction of error round,
// so it is described only where the formula for its body is exact.
func (t tiling) look(n *node, at term) term {
	body, end := n.parts[0], length(t.text)
	loose := func(r *node) bool { return r.parts[0].kind != single && (r.min != 0 || r.max != 1) }
	if len(body.all(look)) > 0 || slices.ContainsFunc(body.all(repeat), loose) {
		return ir.NewBool(t.necessary())
	}
	inner := tiling{Model: t.Model, text: t.text}
	var found term
	if n.behind {
		start := plus(at, -body.longest)
		found = and(le(number(0), start), inner.fills(body, start, at, false))
	} else {
		found = inner.from(body, at, end)
	}
	if n.negative {
		return not(found)
	}
	return found
}

// from says that n matches from lo to some position up to end.
func (t tiling) from(n *node, lo, end term) term {
	to := func(hi term) term { return and(le(hi, end), t.matches(n, lo, hi, false)) }
	n = trimmed(n, true)
	switch {
	case n.fixed():
		return to(plus(lo, n.shortest))
	case edge(n, true, textEnd):
		return to(end)
	case edge(n, true, lastLineEnd):
		return or(to(end), to(plus(end, -1)))
	}
	return exists(lo, plus(end, 1), to)
}

// trimmed returns n with no more rounds than needed of the repeats at its end,
// or at its start. Where it matches, so does n; and the reverse, if that side is open.
func trimmed(n *node, end bool) *node {
	m := *n
	m.parts = slices.Clone(n.parts)
	switch n.kind {
	case repeat:
		m.max = m.min
	case choice, capture:
		for i, p := range m.parts {
			m.parts[i] = trimmed(p, end)
		}
	case sequence:
		for k := range m.parts {
			if end {
				k = len(m.parts) - 1 - k
			}
			if m.parts[k] = trimmed(m.parts[k], end); m.parts[k].kind != repeat || m.parts[k].max > 0 {
				break
			}
		}
	}
	return measured(m)
}

// edge reports whether n ends, or else starts, with the anchor p.
func edge(n *node, end bool, p place) bool {
	switch {
	case n.kind == anchor:
		return n.place == p
	case n.kind != sequence && n.kind != capture || len(n.parts) == 0:
		return false
	case end:
		return edge(n.parts[len(n.parts)-1], end, p)
	}
	return edge(n.parts[0], end, p)
}

func (t tiling) anchor(n *node, i term) term {
	newline := &set{spans: []span{{'\n', '\n'}}}
	first, last := eq(i, number(0)), eq(i, length(t.text))
	switch n.place {
	case textStart:
		return first
	case textEnd:
		return last
	case lastLineEnd:
		return or(last, and(eq(plus(i, 1), length(t.text)), t.holds(newline, i)))
	case lineStart:
		return or(first, t.holds(newline, plus(i, -1)))
	case lineEnd:
		return or(last, t.holds(newline, i))
	}
	same := eq(t.holds(n.set, plus(i, -1)), t.holds(n.set, i))
	if n.place == boundary {
		return not(same)
	}
	return and(same, or(ir.NewBool(t.emptyHasNoBoundary()), not(and(first, last))))
}
