// Package progen writes random programs in the admitted language, to be compared
// with CPython. What they are made of is data: see grammar.txt.
//
// Each program uses integers, Booleans and a few other types, so that its parts
// meet often. Programs are well typed, but free to raise, to alias and to change
// what they iterate over. Some are therefore refused, and that is tested too:
// one that is wrongly admitted disagrees with CPython.
package progen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Entry is the function of a program that is to be called.
const Entry = "main"

const indent = "    "

type variable struct{ name, kind string }

type generator struct {
	*grammar
	rng     *rand.Rand
	types   []string                 // those that this program uses
	helpers map[string][]*production // calls of its earlier functions, by result
	scope   []variable
	names   int
	result  []string // the types that the current function returns
	inLoop  bool
}

// Program returns the source of the module that a seed stands for.
func Program(seed uint64) string { return generate(seed, true) }

// Scalar is like Program, with no type but int and bool.
func Scalar(seed uint64) string { return generate(seed, false) }

func generate(seed uint64, containers bool) string {
	g := &generator{
		grammar: loadGrammar(), rng: rand.New(rand.NewPCG(seed, 0)),
		types: []string{"int", "bool"}, helpers: map[string][]*production{},
	}
	for i := g.rng.IntN(4); containers && i >= 0; i-- {
		g.use(g.grammar.types[g.rng.IntN(len(g.grammar.types))].name)
	}
	if containers && g.rng.IntN(2) == 0 {
		g.use("ints")
	}
	source := preamble
	for i := range max(0, g.rng.IntN(5)-2) {
		source += g.function(fmt.Sprint("helper", i))
	}
	return source + g.function(Entry)
}

// use adds a type, and those that its leaves are made of.
func (g *generator) use(name string) {
	if k := g.kinds[name]; k.annotation != "" && !slices.Contains(g.types, name) {
		g.types = append(g.types, name)
		for _, p := range k.productions {
			for _, h := range p.holes {
				if p.leaf {
					g.use(h.name)
				}
			}
		}
	}
}

func (g *generator) anyType() string { return g.types[g.rng.IntN(len(g.types))] }

func (g *generator) fresh(kind string) variable {
	g.names++
	return variable{fmt.Sprint("v", g.names), kind}
}

func (g *generator) function(name string) string {
	g.scope, g.result = nil, nil
	call := &production{texts: []string{name + "("}}
	var params []string
	for i := range 1 + g.rng.IntN(4) {
		v := g.fresh(g.anyType())
		if i == 0 {
			v.kind = "int"
		} else if g.rng.IntN(3) == 0 {
			v.kind = g.scope[i-1].kind // so that arguments can be one object
		}
		g.scope, params = append(g.scope, v), append(params, v.name+": "+g.kinds[v.kind].annotation)
		call.texts, call.holes = append(call.texts, ", "), append(call.holes, hole{name: v.kind})
	}
	call.texts[len(call.holes)] = ")"

	g.result = []string{g.anyType()}
	returns, contract := g.kinds[g.result[0]].annotation, ""
	if name == Entry {
		g.result = append(g.result, "int", g.anyType())
		returns = "tuple[" + returns + ", int, " + g.kinds[g.result[2]].annotation + "]"
		if g.rng.IntN(6) == 0 {
			contract = "#@ ensures " + g.expand("ensures", 2) + "\n"
		}
	}
	body := g.statements(1+g.rng.IntN(4), 2) + "\nreturn " + g.expand("result", 2)
	if name != Entry {
		g.helpers[g.result[0]] = append(g.helpers[g.result[0]], call, call, call, call)
		g.helpers["stmt"] = append(g.helpers["stmt"], call, call, call, call)
	}
	return fmt.Sprintf("\n\n%sdef %s(%s) -> %s:\n%s%s\n", contract, name, strings.Join(params, ", "), returns,
		indent, strings.ReplaceAll(body, "\n", "\n"+indent))
}

func (g *generator) statements(count, depth int) string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = g.expand("stmt", depth)
	}
	return strings.Join(lines, "\n")
}

// variable returns a variable of a kind, preferring recent ones, or "".
func (g *generator) variable(kind string) (name string) {
	for _, v := range slices.Backward(g.scope) {
		if v.kind == kind {
			if name = v.name; g.rng.IntN(2) == 0 {
				break
			}
		}
	}
	return name
}

func (g *generator) expand(name string, depth int) string {
	switch name {
	case "block", "loop":
		defer func(scope []variable, inLoop bool) { g.scope, g.inLoop = scope, inLoop }(g.scope, g.inLoop)
		g.scope, g.inLoop = slices.Clip(g.scope), g.inLoop || name == "loop"
		return g.statements(1+g.rng.IntN(2), depth)
	case "jump":
		return []string{"break", "continue"}[g.rng.IntN(2)]
	case "result":
		parts := make([]string, len(g.result))
		for i, t := range g.result {
			parts[i] = g.expand(t, g.rng.IntN(2))
		}
		return strings.Join(parts, ", ")
	}
	if v := g.variable(name); v != "" && (depth <= 0 && g.rng.IntN(5) > 0 || g.rng.IntN(3) == 0) {
		return v
	}
	choices := slices.Concat(g.kinds[name].productions, g.helpers[name])
	for {
		if p := choices[g.rng.IntN(len(choices))]; (p.leaf || depth > 0) && g.usable(p) {
			return g.fill(p, name == "stmt" || name == "exit", depth)
		}
	}
}

func (g *generator) usable(p *production) bool {
	return !slices.ContainsFunc(p.holes, func(h hole) bool {
		k := g.kinds[h.name]
		return h.name == "jump" && !g.inLoop || h.sigil == "@" && g.variable(h.name) == "" ||
			k != nil && k.annotation != "" && !slices.Contains(g.types, h.name)
	})
}

func (g *generator) fill(p *production, statement bool, depth int) string {
	outer := slices.Clip(g.scope)
	inner, after := outer, outer
	texts, first := make([]string, len(p.holes)), ""
	for i, h := range p.holes {
		if h.sigil != "^" && h.sigil != "=" {
			continue
		}
		v := g.fresh(h.name)
		if texts[i] = v.name; first == "" {
			first = v.name
		}
		if h.sigil == "^" {
			inner = append(inner, v)
		} else {
			after = append(after, v)
		}
	}
	out := p.texts[0]
	for i, h := range p.holes {
		if g.scope = inner; h.sigil == "<" {
			g.scope = outer
		}
		switch below := depth - 1; {
		case h.name == "1":
			texts[i] = first
		case h.sigil == "@":
			texts[i] = g.variable(h.name)
		case texts[i] == "":
			if statement && h.name != "block" && h.name != "loop" {
				below = g.rng.IntN(3)
			}
			line := out[strings.LastIndexByte(out, '\n')+1:]
			texts[i] = strings.ReplaceAll(g.expand(h.name, below), "\n", "\n"+line[:len(line)-len(strings.TrimLeft(line, " "))])
		}
		out += texts[i] + p.texts[i+1]
	}
	g.scope = after
	return out
}

// Smaller returns the programs that lack one statement or clause of source, or
// that have a compound statement replaced by its first block.
func Smaller(source string) (programs []string) {
	lines := strings.SplitAfter(strings.TrimPrefix(source, preamble), "\n")
	depth := func(i int) int { return len(lines[i]) - len(strings.TrimLeft(lines[i], " ")) }
	for i, line := range lines {
		end := i + 1
		for end < len(lines) && depth(end) > depth(i) {
			end++
		}
		with := func(middle ...string) {
			programs = append(programs, preamble+strings.Join(slices.Concat(lines[:i], middle, lines[end:]), ""))
		}
		if text := strings.TrimSpace(line); text == "" {
			continue
		} else if with(); text != "pass" && depth(i) > 0 {
			with(line[:depth(i)] + "pass\n")
		}
		if end > i+1 && depth(i) > 0 {
			block := slices.Clone(lines[i+1 : end])
			for k := range block {
				block[k] = block[k][len(indent):]
			}
			with(block...)
		}
	}
	return programs
}

// Body returns a program without the declarations that all of them share.
func Body(source string) string { return strings.TrimSpace(strings.TrimPrefix(source, preamble)) }
