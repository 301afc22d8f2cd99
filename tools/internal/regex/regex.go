// Package regex models Python's re module for constant patterns.
//
// A pattern is parsed once into a small tree in which flags are already
// applied: case folding has widened each set of characters, and each anchor
// knows whether it looks at lines. Two things are made from the tree. The
// matcher backtracks in CPython's order, so it finds the same groups. The
// contracts tell provers what follows from a match and from the lack of one.
//
// Back references, conditionals, atomic groups and possessive repeats are refused.
package regex

import (
	"errors"
	"fmt"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// Flags are the flags of re, with its numbers.
type Flags int

// The flags.
const (
	IgnoreCase Flags = 2
	Multiline  Flags = 8
	DotAll     Flags = 16
	Unicode    Flags = 32
	Verbose    Flags = 64
	ASCII      Flags = 256
	Bytes      Flags = 1 << 20 // ours: the pattern and its subjects are byte strings
)

// The limits on a pattern.
const (
	MaxLength  = 4096 // characters
	MaxNesting = 32   // groups within groups
	MaxGroups  = 64
	MaxRepeat  = 1 << 16 // n in x{n}
)

// Pattern is a compiled pattern. It is immutable.
type Pattern struct {
	Source []rune
	Flags  Flags   // as given, without the inline ones
	Groups []Group // by number; group 0 is the whole match

	root  *node
	minor int
}

// Group describes a capturing group.
type Group struct {
	Name     string
	Optional bool // a match may leave it unset
}

type kind uint8

const (
	single kind = iota // one character of set
	sequence
	choice
	repeat
	capture
	anchor
	look
)

type place uint8

const (
	textStart place = iota
	textEnd
	lastLineEnd // $: the end, or before a final newline
	lineStart
	lineEnd
	boundary
	noBoundary
)

const unbounded = 1 << 40

type node struct {
	kind     kind
	parts    []*node
	set      *set // of a single; the word characters of a boundary
	min, max int  // of a repeat
	lazy     bool
	group    int
	place    place
	behind   bool // of a look
	negative bool

	shortest, longest int // the lengths of what it matches
}

// measured fills in the lengths of n from its parts.
func measured(n node) *node {
	times := func(a, b int) int {
		if a > 0 && b > unbounded/a {
			return unbounded
		}
		return a * b
	}
	n.shortest, n.longest = 0, 0
	switch n.kind {
	case single:
		n.shortest, n.longest = 1, 1
	case sequence, capture:
		for _, p := range n.parts {
			n.shortest, n.longest = min(n.shortest+p.shortest, unbounded), min(n.longest+p.longest, unbounded)
		}
	case choice:
		n.shortest = unbounded
		for _, p := range n.parts {
			n.shortest, n.longest = min(n.shortest, p.shortest), max(n.longest, p.longest)
		}
	case repeat:
		n.shortest, n.longest = times(n.min, n.parts[0].shortest), times(n.max, n.parts[0].longest)
	}
	return &n
}

func (n *node) fixed() bool { return n.shortest == n.longest && n.longest < unbounded }

// all returns the nodes of kind k in n, in order.
func (n *node) all(k kind) []*node {
	var out []*node
	if n.kind == k {
		out = append(out, n)
	}
	for _, p := range n.parts {
		out = append(out, p.all(k)...)
	}
	return out
}

var compiled sync.Map // by version, flags and source

// Compile parses source as Python 3.minor does. It fails on what re rejects,
// and on what is not modelled.
func Compile(source []rune, flags Flags, minor int) (*Pattern, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("the pattern is longer than %d characters", MaxLength)
	}
	if flags&^(IgnoreCase|Multiline|DotAll|Unicode|Verbose|ASCII|Bytes) != 0 {
		return nil, errors.New("only the flags A, I, M, S, U and X are modelled")
	}
	key := fmt.Sprint(minor, flags, source)
	if p, ok := compiled.Load(key); ok {
		return p.(*Pattern), nil
	}
	p := &Pattern{Source: source, Flags: flags, Groups: []Group{{}}, minor: minor}
	r := parser{scanner: scanner{text: source}, pattern: p, flags: flags, tables: ucd.For(minor)}
	p.root = r.choice()
	switch {
	case r.more():
		r.fail("unbalanced parenthesis")
	case r.flags&Unicode != 0 && r.flags&(ASCII|Bytes) != 0:
		r.fail("the flag U suits neither the flag A nor bytes")
	}
	if r.err != nil {
		return nil, r.err
	}
	p.markOptional(p.root, false)
	compiled.Store(key, p)
	return p, nil
}

func (p *Pattern) markOptional(n *node, optional bool) {
	if n.kind == capture {
		p.Groups[n.group].Optional = optional
	}
	for _, part := range n.parts {
		p.markOptional(part, optional || n.kind == choice || n.kind == repeat && n.min == 0)
	}
}
