package progen

import (
	_ "embed" // for the grammar and the preamble
	"regexp"
	"strings"
	"sync"
)

var (
	//go:embed grammar.txt
	grammarText string
	//go:embed preamble.py
	preamble string
)

// kind is a heading of the grammar.
type kind struct {
	name, annotation string // only a type has an annotation
	productions      []*production
}

// production is literal text around holes.
type production struct {
	leaf  bool
	texts []string // one more than holes
	holes []hole
}

type hole struct {
	sigil string // "", "@", "^", "<" or "="
	name  string
}

type grammar struct {
	kinds map[string]*kind
	types []*kind
}

var loadGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{kinds: map[string]*kind{}}
	holes := regexp.MustCompile(`\$([@^<=]?)([a-z]+|1)`)
	var current *kind
	for line := range strings.SplitSeq(grammarText, "\n") {
		if heading, ok := strings.CutPrefix(line, "== "); ok {
			current = &kind{}
			current.name, current.annotation, _ = strings.Cut(heading, " ")
			if g.kinds[current.name] = current; current.annotation != "" {
				g.types = append(g.types, current)
			}
		} else if line != "" && line[0] != '#' {
			line, leaf := strings.CutPrefix(strings.NewReplacer(`\n`, "\n", `\t`, indent).Replace(line), ". ")
			p := &production{leaf: leaf, texts: holes.Split(line, -1)}
			for _, m := range holes.FindAllStringSubmatch(line, -1) {
				p.holes = append(p.holes, hole{m[1], m[2]})
			}
			current.productions = append(current.productions, p)
		}
	}
	return g
})
