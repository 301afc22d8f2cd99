package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A definition is a function or a class, as it is without its proof text.
type definition struct {
	name     string // qualified
	pos      syntax.Pos
	node     syntax.Stmt
	contract []*syntax.Clause
	optedIn  bool // it has a clause of any kind
}

// stripped is a module whose proof text has been taken out.
type stripped struct {
	*syntax.Module
	definitions []*definition
	proofLines  map[int]bool
	// malformed holds the contract lines in error that are meant as proof text.
	malformed []*syntax.Error
}

// strip takes the proof text out of m's tree, in place.
func strip(m *syntax.Module) *stripped {
	s := &stripped{Module: m, proofLines: map[int]bool{}}
	s.walk(m, &definition{})
	return s
}

func (s *stripped) walk(n syntax.Node, in *definition) {
	drop := func(clauses ...*syntax.Clause) {
		for _, c := range clauses {
			in.optedIn = true
			for line := c.From.Line; line <= c.To.Line; line++ {
				s.proofLines[line] = true
			}
		}
	}
	define := func(name string, pos syntax.Pos, node syntax.Stmt) {
		in = &definition{name: strings.TrimPrefix(in.name+"."+name, "."), pos: pos, node: node}
		s.definitions = append(s.definitions, in)
	}
	var blocks []*[]syntax.Stmt
	switch n := n.(type) {
	case *syntax.FunctionDef:
		define(n.Name, n.NamePos, n)
		for _, c := range n.Clauses {
			if c.Kind == syntax.Decreases || c.Loop > 0 {
				drop(c)
			} else {
				in.contract, in.optedIn = append(in.contract, c), true
			}
		}
		for _, e := range n.ContractErrors {
			if in.optedIn = true; meantAsProof(s.Lines[e.Pos.Line-1], e.Pos.Line > n.From.Line) {
				s.proofLines[e.Pos.Line], s.malformed = true, append(s.malformed, e)
			}
		}
		n.Clauses, blocks = in.contract, append(blocks, &n.Body)
	case *syntax.ClassDef:
		define(n.Name, n.NamePos, n)
		in.contract = n.Clauses
	case *syntax.For:
		drop(n.Clauses...)
		n.Clauses, blocks = nil, append(blocks, &n.Body, &n.Orelse)
	case *syntax.While:
		drop(n.Clauses...)
		n.Clauses, blocks = nil, append(blocks, &n.Body, &n.Orelse)
	case *syntax.If:
		blocks = append(blocks, &n.Body, &n.Orelse)
	case *syntax.Try:
		blocks = append(blocks, &n.Body, &n.Orelse, &n.Finalbody)
	case *syntax.With:
		blocks = append(blocks, &n.Body)
	case *syntax.ExceptHandler:
		blocks = append(blocks, &n.Body)
	case *syntax.MatchCase:
		blocks = append(blocks, &n.Body)
	case syntax.Expr:
		return
	}
	for _, block := range blocks {
		*block = slices.DeleteFunc(*block, func(stmt syntax.Stmt) bool {
			proof, ok := stmt.(*syntax.Proof)
			if ok {
				drop(proof.Clause)
			}
			return ok
		})
	}
	syntax.Children(n, func(child syntax.Node) { s.walk(child, in) })
}

// meantAsProof reports whether a contract line in error starts as proof text does.
// Above a method, an `invariant` may be meant for the class, and that is a contract.
func meantAsProof(line string, inBody bool) bool {
	words := strings.Fields(strings.Replace(line, "#@", "# @", 1))
	if len(words) < 3 || words[0] != "#" || words[1] != "@" {
		return false
	}
	return words[2] == "decreases" || words[2] == "loop" || inBody && (words[2] == "invariant" || words[2] == "proof")
}

// source checks a source file or a stub.
func (c *fileCheck) source(oldData, newData []byte) {
	oldTree, err := syntax.Parse(oldData)
	if err != nil {
		c.reject(syntax.Pos{}, codeCode, "the old version does not parse (%v), so the change cannot be to proofs alone", err)
		return
	}
	newTree := c.parse(newData)
	if newTree == nil {
		return
	}
	old, now := strip(oldTree), strip(newTree)
	for _, e := range now.malformed {
		if line := now.Lines[e.Pos.Line-1]; !slices.Contains(old.Lines, line) {
			c.reject(e.Pos, codeMalformed, "%s", e.Msg)
		}
	}
	if slices.EqualFunc(old.definitions, now.definitions, func(a, b *definition) bool { return a.name == b.name }) {
		for i, d := range now.definitions {
			c.definition(old.definitions[i], d)
		}
	}
	if c.faults == nil {
		c.sameLines(old, now)
	}
	firstLine := func(data []byte) []byte { return bytes.SplitAfterN(data, []byte("\n"), 2)[0] }
	if c.faults == nil && bytes.HasPrefix(oldData, []byte("#!")) && !bytes.Equal(firstLine(oldData), firstLine(newData)) {
		c.reject(syntax.Pos{Line: 1, Col: 1}, codeCode, "the #! line must stay first, byte for byte")
	}
	// A new comment can change what a clause below it is attached to.
	if c.faults == nil && syntax.Unparse(old.Module) != syntax.Unparse(now.Module) {
		c.reject(syntax.Pos{}, codeContract, "a clause is no longer attached where it was")
	}
}

// definition names what changed in a function or class.
func (c *fileCheck) definition(old, now *definition) {
	missing := func(from, in *definition) []*syntax.Clause {
		return slices.DeleteFunc(slices.Clone(from.contract), func(a *syntax.Clause) bool {
			return slices.ContainsFunc(in.contract, func(b *syntax.Clause) bool { return syntax.Unparse(a) == syntax.Unparse(b) })
		})
	}
	removed, added := missing(old, now), missing(now, old)
	for i, clause := range added {
		what := fmt.Sprintf("`%s` was added", syntax.Unparse(clause))
		if i < len(removed) {
			what = fmt.Sprintf("`%s` became `%s`", syntax.Unparse(removed[i]), syntax.Unparse(clause))
		}
		c.reject(clause.From, codeContract, "the contract of %s is frozen, but %s", now.name, what)
	}
	for _, clause := range removed[min(len(added), len(removed)):] {
		c.reject(now.pos, codeContract, "the contract of %s is frozen, but `%s` was removed", now.name, syntax.Unparse(clause))
	}
	switch {
	case len(removed)+len(added) > 0:
	case old.optedIn && !now.optedIn:
		c.reject(now.pos, codeContract, "%s lost its last clause, so it would no longer be verified", now.name)
	case !old.optedIn && now.optedIn && pipeline.Role(c.path) == pb.Source_CONTRACTS:
		c.reject(now.pos, codeAssumption, "the stub of %s had no clause, and giving it one makes it a contract that may be assumed", now.name)
	}
	a, _ := old.node.(*syntax.FunctionDef)
	b, _ := now.node.(*syntax.FunctionDef)
	if a == nil || b == nil {
		return
	}
	if signature(a) != signature(b) {
		c.reject(now.pos, codeSignature, "the signature of %s is frozen, but `%s` became `%s`", now.name, signature(a), signature(b))
	} else if syntax.Unparse(&syntax.Module{Body: a.Body}) != syntax.Unparse(&syntax.Module{Body: b.Body}) {
		c.reject(now.pos, codeCode, "the body of %s is frozen, but it was changed", now.name)
	}
}

func signature(f *syntax.FunctionDef) string {
	header := *f
	header.Clauses, header.Body = nil, nil
	return strings.ReplaceAll(strings.TrimSuffix(syntax.Unparse(&header), ":"), "\n", " ")
}

// sameLines rejects the first line outside proof text that differs.
func (c *fileCheck) sameLines(old, now *stripped) {
	next := func(s *stripped, line int) (int, string) {
		for line++; s.proofLines[line]; line++ {
		}
		if line > len(s.Lines) {
			return line, "the end of the file"
		}
		return line, fmt.Sprintf("%q", s.Lines[line-1])
	}
	for i, j := 0, 0; i <= len(old.Lines); {
		var was, is string
		i, was = next(old, i)
		if j, is = next(now, j); was != is {
			c.reject(syntax.Pos{Line: min(j, len(now.Lines)), Col: 1}, codeCode,
				"only invariants, measures and proof clauses may change, but here is %.100s in place of %.100s", is, was)
			return
		}
	}
}
