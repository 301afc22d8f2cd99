package pipeline

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Insertions returns the contract lines that state the inferred clauses, by the
// number of the line that they follow. A loop whose body is on its header's line
// has no room for any, and a loop that has a measure keeps it.
func Insertions(tree *syntax.Module, inferred []*pb.Inferred) map[int][]string {
	out := map[int][]string{}
	syntax.Walk(tree, func(n syntax.Node) {
		var body []syntax.Stmt
		var written []*syntax.Clause
		switch loop := n.(type) {
		case *syntax.For:
			body, written = loop.Body, loop.Clauses
		case *syntax.While:
			body, written = loop.Body, loop.Clauses
		default:
			return
		}
		first := syntax.FirstLine(body[0])
		line := tree.Lines[first-1]
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t\f"))]
		if first == body[0].Pos().Line && len(indent) != body[0].Pos().Col-1 {
			return
		}
		after := first - 1
		for text := ""; text == "" || text[0] == '#'; after-- {
			text = strings.TrimSpace(tree.Lines[after-1])
		}
		if after++; len(written) > 0 {
			after = written[len(written)-1].End().Line
		}
		for _, clause := range inferred {
			keyword, text, _ := strings.Cut(clause.Clause, " ")
			stated := slices.ContainsFunc(written, func(c *syntax.Clause) bool {
				return c.Kind == syntax.Decreases && keyword == "decreases" || c.Kind == syntax.Invariant && keyword == "invariant" && c.Text == text
			})
			if add := indent + "# @ " + clause.Clause; int(clause.Line) == n.Pos().Line && !stated && !slices.Contains(out[after], add) {
				out[after] = append(out[after], add)
			}
		}
	})
	return out
}

// Annotate returns src with the Insertions, and their number. Every byte of src
// is kept, and so are its line endings.
func Annotate(src []byte, inferred []*pb.Inferred) ([]byte, int, error) {
	tree, err := syntax.Parse(src)
	if err != nil {
		return nil, 0, err
	}
	insertions := Insertions(tree, inferred)
	var out []byte
	for number := 1; len(src) > 0; number++ {
		end := bytes.IndexAny(src, "\r\n")
		if end < 0 {
			out = append(out, src...)
			break
		}
		ending := src[end : end+1]
		if bytes.HasPrefix(src[end:], []byte("\r\n")) {
			ending = src[end : end+2]
		}
		out, src = append(out, src[:end+len(ending)]...), src[end+len(ending):]
		for _, line := range insertions[number] {
			out = append(append(out, line...), ending...)
		}
	}
	if after, err := syntax.Parse(out); err != nil || len(after.ContractErrors) > len(tree.ContractErrors) {
		return nil, 0, errors.New("the inferred clauses cannot be written in this file as it is laid out or encoded")
	}
	return out, len(slices.Concat(slices.Collect(maps.Values(insertions))...)), nil
}
