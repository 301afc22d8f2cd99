package regex

import (
	"errors"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// Mode says where a match must lie.
type Mode uint8

// The modes, named after the methods of a pattern.
const (
	Search Mode = iota
	Match
	FullMatch
)

func (m Mode) String() string { return [...]string{"search", "match", "fullmatch"}[m] }

// ErrTooCostly says that matching was given up.
var ErrTooCostly = errors.New("the pattern backtracks too much")

const maxSteps = 500_000

// Find returns the start and end of each group, with -1 for an unset one; or
// nil if there is no match.
func (p *Pattern) Find(mode Mode, text []rune) ([]int, error) {
	m := p.matcher(text)
	spans := m.find(mode, 0, false)
	return spans, m.err()
}

// FindAll returns the matches that finditer gives, but no more than limit if
// that is not zero.
func (p *Pattern) FindAll(text []rune, limit int) ([][]int, error) {
	m := p.matcher(text)
	var all [][]int
	for from, advance := 0, false; limit == 0 || len(all) < limit; {
		spans := m.find(Search, from, advance)
		if spans == nil {
			break
		}
		all, from, advance = append(all, spans), spans[1], spans[0] == spans[1]
	}
	return all, m.err()
}

type matcher struct {
	*Pattern
	tables *ucd.Tables
	text   []rune
	spans  []int
	steps  int
}

func (p *Pattern) matcher(text []rune) *matcher {
	return &matcher{Pattern: p, tables: ucd.For(p.minor), text: text}
}

func (m *matcher) err() error {
	if m.steps > maxSteps {
		return ErrTooCostly
	}
	return nil
}

// find looks from a position on. With advance, an empty match there does not count.
func (m *matcher) find(mode Mode, from int, advance bool) []int {
	m.spans = slices.Repeat([]int{-1}, 2*len(m.Groups))
	accept := func(end int) bool {
		m.spans[1] = end
		return (mode != FullMatch || end == len(m.text)) && (!advance || end > from)
	}
	for start := from; start <= len(m.text) && (start == from || mode == Search); start++ {
		if m.spans[0] = start; m.run(m.root, start, accept) {
			return m.spans
		}
	}
	return nil
}

// run tries each way in which n matches from i, in order of preference, until
// then accepts where it ends. If none is accepted, the groups are as they were.
func (m *matcher) run(n *node, i int, then func(int) bool) bool {
	if m.steps++; m.steps > maxSteps {
		return false
	}
	switch n.kind {
	case single:
		return m.holds(n.set, i) && then(i+1)
	case sequence:
		return m.sequence(n.parts, i, then)
	case choice:
		return slices.ContainsFunc(n.parts, func(p *node) bool { return m.run(p, i, then) })
	case repeat:
		return m.repeat(n, i, 0, -1, then)
	case capture:
		return m.run(n.parts[0], i, func(end int) bool {
			span := m.spans[2*n.group:]
			oldStart, oldEnd := span[0], span[1]
			if span[0], span[1] = i, end; then(end) {
				return true
			}
			span[0], span[1] = oldStart, oldEnd
			return false
		})
	case look:
		start := i
		if n.behind {
			start -= n.parts[0].longest
		}
		found := start >= 0 && m.run(n.parts[0], start, func(int) bool { return true })
		return found != n.negative && then(i)
	}
	return m.at(n, i) && then(i)
}

func (m *matcher) sequence(parts []*node, i int, then func(int) bool) bool {
	if len(parts) == 0 {
		return then(i)
	}
	return m.run(parts[0], i, func(j int) bool { return m.sequence(parts[1:], j, then) })
}

// repeat goes on after count rounds. As in CPython, an optional round that began
// at last and matched nothing is kept, but is the final one.
func (m *matcher) repeat(n *node, i, count, last int, then func(int) bool) bool {
	round := func(last int) bool {
		return m.run(n.parts[0], i, func(j int) bool { return m.repeat(n, j, count+1, last, then) })
	}
	switch {
	case count < n.min:
		return round(last)
	case count >= n.max || i == last:
		return then(i)
	case n.lazy:
		return then(i) || round(i)
	}
	return round(i) || then(i)
}

func (m *matcher) holds(s *set, i int) bool {
	return 0 <= i && i < len(m.text) && s.has(m.tables, m.text[i])
}

func (m *matcher) at(n *node, i int) bool {
	end := len(m.text)
	switch n.place {
	case textStart:
		return i == 0
	case textEnd:
		return i == end
	case lastLineEnd:
		return i == end || i == end-1 && m.text[i] == '\n'
	case lineStart:
		return i == 0 || m.text[i-1] == '\n'
	case lineEnd:
		return i == end || m.text[i] == '\n'
	case boundary:
		return m.holds(n.set, i-1) != m.holds(n.set, i)
	}
	return m.holds(n.set, i-1) == m.holds(n.set, i) && (end > 0 || m.emptyHasNoBoundary())
}

// emptyHasNoBoundary reports whether \B matches the empty string.
func (p *Pattern) emptyHasNoBoundary() bool { return p.minor >= 14 }
