package native

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/regex"
)

// regexOp is the bodies of the functions that [regex.Model] makes.
func (c call) regexOp(op string) (ir.Value, error) {
	p, err := regex.Compile(c.text(0), regex.Flags(c.small(1)), c.py.Minor)
	if err != nil {
		return nil, err
	}
	text := c.text(2)
	for _, mode := range []regex.Mode{regex.Search, regex.Match, regex.FullMatch} {
		if op == mode.String() {
			spans, err := p.Find(mode, text)
			if spans == nil {
				spans = slices.Repeat([]int{-1}, 2*len(p.Groups))
			}
			return spansValue(spans), err
		}
	}
	all, err := p.FindAll(text, c.small(len(c.args)-1))
	switch op {
	case "finditer":
		list := make(ir.Seq, len(all))
		for i, spans := range all {
			list[i] = spansValue(spans)
		}
		return list, err
	case "split":
		var list ir.Seq
		for _, gap := range gaps(text, all) {
			list = append(list, ir.StrValue(gap))
		}
		return list, err
	case "sub":
		var out []rune
		repl := c.text(3)
		for _, gap := range gaps(text, all) {
			out = append(append(out, repl...), gap...)
		}
		return ir.StrValue(out[len(repl):]), err
	}
	return undefined(op)
}

func spansValue(spans []int) ir.Seq {
	value := make(ir.Seq, len(spans))
	for i, n := range spans {
		value[i] = intValue(n)
	}
	return value
}

// gaps returns the texts before, between and after the matches.
func gaps(text []rune, all [][]int) [][]rune {
	var out [][]rune
	done := 0
	for _, spans := range all {
		out, done = append(out, text[done:spans[0]]), spans[1]
	}
	return append(out, text[done:])
}
