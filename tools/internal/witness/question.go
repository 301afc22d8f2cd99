package witness

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// questionSteps is the solver's budget for reversing one decision.
const questionSteps = 60_000

// script is SMT-LIB text in which each unknown and term is defined once, when first used.
type script struct {
	strings.Builder
	*path
	indices map[*ir.Var]int
	terms   map[*ir.Node]named
	// linked is a union-find forest of the unknowns that share a decision, or -1
	// for one not yet declared. An answer changes only those linked to the reversal.
	linked []int
}

// named is a defined term, and one unknown in it or -1.
type named struct {
	name    string
	unknown int
}

// ask returns new values of unknowns, by index, for each of the reversals that
// has some. For the last one it first asks to keep only what no loop decided,
// since how often a loop ran usually fixes a length. A batch is hard if the solver
// ran out of steps on any question.
func ask(ctx context.Context, solver Solver, p *path, reversals []int) (answers []map[int]ir.Value, hard bool, err error) {
	if len(reversals) == 0 {
		return nil, false, nil
	}
	s := &script{path: p, indices: map[*ir.Var]int{}, terms: map[*ir.Node]named{}, linked: slices.Repeat([]int{-1}, len(p.unknowns))}
	for i, u := range p.unknowns {
		s.indices[u.v] = i
	}
	fmt.Fprintf(s, "(set-option :produce-models true)\n(set-option :rlimit %d)\n(declare-const loops Bool)\n", questionSteps+40*reversals[len(reversals)-1])
	kept := 0
	for n, i := range reversals {
		for ; kept < i; kept++ {
			d := p.decisions[kept]
			fact := s.literal(d.Term, d.Holds)
			if op := d.Site.Op; op == ir.For || d.Term.Op == ir.Lt && (op == ir.Forall || op == ir.Exists || op == ir.Build) {
				fact = "(=> loops " + fact + ")"
			}
			fmt.Fprintf(s, "(assert %s)\n", fact)
		}
		d := p.decisions[i]
		reversed := s.literal(d.Term, !d.Holds)
		group, names := s.root(s.term(d.Term).unknown), ""
		for k, parent := range s.linked {
			if parent >= 0 && s.root(k) == group {
				names += fmt.Sprint(" x", k)
			}
		}
		const question = "(push 1)\n(assert (and %s %s))\n(check-sat)\n(get-value (%s))\n(pop 1)\n"
		if n == len(reversals)-1 {
			fmt.Fprintf(s, question, "true", reversed, names)
		}
		fmt.Fprintf(s, question, "loops", reversed, names)
	}
	reply, err := solver.Ask(ctx, s.String())
	return parseAnswers(reply, p.unknowns), strings.Contains(reply, "unknown\n"), err
}

func (s *script) root(i int) int {
	for s.linked[i] != i {
		s.linked[i] = s.linked[s.linked[i]]
		i = s.linked[i]
	}
	return i
}

func sortOf(t *ir.Type) string {
	if t == ir.Bool {
		return "Bool"
	}
	return "Int"
}

func (s *script) literal(n *ir.Node, holds bool) string {
	if holds {
		return s.term(n).name
	}
	return "(not " + s.term(n).name + ")"
}

func (s *script) term(n *ir.Node) named {
	switch n.Op {
	case ir.Load:
		i := s.indices[n.Var]
		if s.linked[i] < 0 {
			s.linked[i] = i
			if fmt.Fprintf(s, "(declare-const x%d %s)\n", i, sortOf(n.Type)); s.unknowns[i].ranged {
				fmt.Fprintf(s, "(assert (<= 0 x%d %d))\n", i, s.unknowns[i].most)
			}
		}
		return named{fmt.Sprint("x", i), i}
	case ir.Const:
		if k, ok := n.Value.(*big.Int); ok && k.Sign() < 0 {
			return named{"(- " + k.String()[1:] + ")", -1}
		}
		return named{fmt.Sprint(n.Value), -1}
	}
	if t, ok := s.terms[n]; ok {
		return t
	}
	args, first := make([]any, len(n.Args)), -1
	for i, a := range n.Args {
		t := s.term(a)
		if args[i] = t.name; first < 0 {
			first = t.unknown
		} else if t.unknown >= 0 {
			s.linked[s.root(t.unknown)] = s.root(first)
		}
	}
	t := named{fmt.Sprint("t", len(s.terms)), first}
	s.terms[n] = t
	fmt.Fprintf(s, "(define-fun %s () %s %s)\n", t.name, sortOf(n.Type), fmt.Sprintf(operator(n), args...))
	return t
}

// operator returns the format of n's operation. SMT-LIB's division is Python's
// when the divisor is positive.
func operator(n *ir.Node) string {
	switch n.Op {
	case ir.Not:
		return "(not %s)"
	case ir.FloorDiv:
		return "(ite (< 0 %[2]s) (div %[1]s %[2]s) (div (- %[1]s) (- %[2]s)))"
	case ir.Mod:
		return "(ite (< 0 %[2]s) (mod %[1]s %[2]s) (- (mod (- %[1]s) (- %[2]s))))"
	}
	return "(" + map[ir.Op]string{ir.And: "and", ir.Eq: "=", ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Lt: "<", ir.Le: "<="}[n.Op] + " %s %s)"
}

// parseAnswers reads the values that follow each `sat`, and drops any that is out of range.
func parseAnswers(reply string, unknowns []unknown) (answers []map[int]ir.Value) {
	words := strings.FieldsFunc(reply, func(c rune) bool { return c <= ' ' || c == '(' || c == ')' })
	for ; len(words) > 0; words = words[1:] {
		if words[0] == "sat" {
			answers = append(answers, parseValues(words[1:], unknowns))
		}
	}
	return answers
}

func parseValues(words []string, unknowns []unknown) map[int]ir.Value {
	values := map[int]ir.Value{}
	for len(words) >= 2 && words[0][0] == 'x' {
		i, err := strconv.Atoi(words[0][1:])
		if err != nil || i < 0 || i >= len(unknowns) {
			break
		}
		u, text := unknowns[i], words[1]
		if words = words[2:]; text == "-" && len(words) > 0 {
			text, words = "-"+words[0], words[1:]
		}
		if n, ok := new(big.Int).SetString(text, 10); u.v.Type == ir.Bool {
			values[i] = text == "true"
		} else if ok && (!u.ranged || n.Sign() >= 0 && n.Cmp(big.NewInt(u.most)) <= 0) {
			values[i] = n
		}
	}
	return values
}
