package regex_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/regex"
)

var (
	patterns = flag.Int("patterns", 1500, "random patterns for each test")
	seed     = flag.Uint64("seed", 1, "seed of the random patterns")
)

type testCase struct {
	Source, Template string
	Flags            regex.Flags
	Bytes            bool
	Subjects         []string
}

func (c testCase) compile(minor int) (*regex.Pattern, error) {
	if c.Bytes {
		c.Flags |= regex.Bytes
	}
	return regex.Compile([]rune(c.Source), c.Flags, minor)
}

type generator struct {
	*rand.Rand
	names int
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) several(most int, part func() string) string {
	var b strings.Builder
	for range g.IntN(most + 1) {
		b.WriteString(part())
	}
	return b.String()
}

func (g *generator) pattern(depth int) string {
	text := g.several(4, func() string { return g.item(depth) })
	if g.IntN(5) == 0 {
		text += "|" + g.pattern(depth+1)
	}
	return text
}

func (g *generator) item(depth int) string {
	var atom string
	switch n := g.IntN(20); {
	case n < 2:
		return g.pick("^", "$", `\A`, `\Z`, `\b`, `\B`)
	case n < 10 || depth > 2:
		atom = g.pick("a", "a", "b", "b", "-", "1", "A", ".", "[ab]")
	case n < 13:
		atom = g.pick(`\d`, `\w`, `\s`, `\D`, `\W`, `\S`, "[^a]", "[a-z]", `[^\W\d]`, `[\s-]`, `\n`, "é", "K", "[^s]", `[\x41-\x53]`)
	default:
		g.names++
		atom = g.pick("(", "(", "(", "(?:", "(?:", fmt.Sprintf("(?P<n%d>", g.names), "(?i:", "(?-i:", "(?=", "(?!", "(?<=", "(?<!") + g.pattern(depth+1) + ")"
	}
	if g.IntN(2) == 0 {
		return atom
	}
	return atom + g.pick("*", "+", "+", "?", "{2}", "{1,2}", "{2,}", "{,2}", "{0}") + g.pick("", "", "", "?")
}

// noise is text that is often no pattern at all.
func (g *generator) noise() string {
	return g.several(6, func() string {
		return g.pick("a", "b", "1", "0", "7", "(", ")", "[", "]", "{", "}", ",", "^", "-", `\`, `\`, "*", "+", "?", "|", " ", "#", "\n", "z",
			"(?", "(?i)", "(?x)", "(?a)", "(?u)", "(?#", "(?P<", ">", ":", "x4", "[a", "{1", "g<", "n1")
	})
}

func randomCases(stream uint64) []testCase {
	g := generator{Rand: rand.New(rand.NewPCG(*seed, stream))}
	cases := make([]testCase, *patterns)
	for i := range cases {
		g.names = 0
		c := testCase{Source: g.pattern(0), Bytes: g.IntN(10) == 0}
		c.Template = g.several(3, func() string { return g.pick("x", `\1`, `\g<0>`, `\g<n1>`, `\n`, `\\`, `\-`, `\01`, `\101`) })
		if i%4 == 0 {
			c.Source, c.Template = g.noise(), g.noise()
		}
		for _, f := range []regex.Flags{regex.IgnoreCase, regex.Multiline, regex.DotAll, regex.Verbose, regex.ASCII} {
			if g.IntN(6) == 0 {
				c.Flags |= f
			}
		}
		for range 12 {
			c.Subjects = append(c.Subjects, g.several(6, func() string {
				if g.IntN(5) > 0 {
					return g.pick("a", "a", "b", "b", "-", "1")
				} else if c.Bytes || g.IntN(2) == 0 {
					return g.pick("A", "\n", " ", "_", "é", "É", "k", "\x1c", "{")
				}
				return g.pick("\u212a", "\u017f", "\u0663", "\u0130", "\u0131", "\u2003")
			}))
		}
		cases[i] = c
	}
	return cases
}
