package witness

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// questionSteps is the solver's budget for reversing one decision.
const questionSteps = 60_000

// script is SMT-LIB text in which each term is defined once.
type script struct {
	strings.Builder
	vars  map[*ir.Var]string
	terms map[*ir.Node]string
}

// ask returns values of p's unknowns for each of the reversals that has some.
func ask(ctx context.Context, solver Solver, p *path, reversals []int) ([][]ir.Value, error) {
	s := &script{vars: map[*ir.Var]string{}, terms: map[*ir.Node]string{}}
	fmt.Fprintf(s, "(set-option :produce-models true)\n(set-option :rlimit %d)\n", questionSteps)
	names := make([]string, len(p.unknowns))
	for i, u := range p.unknowns {
		names[i] = fmt.Sprint("x", i)
		s.vars[u.v] = names[i]
		fmt.Fprintf(s, "(declare-const %s %s)\n", names[i], sortOf(u.v.Type))
		if u.ranged {
			fmt.Fprintf(s, "(assert (<= 0 %s %d))\n", names[i], u.most)
		}
	}
	kept := 0
	for _, i := range reversals {
		for ; kept < i; kept++ {
			fmt.Fprintf(s, "(assert %s)\n", s.literal(p.decisions[kept].Term, p.decisions[kept].Holds))
		}
		reversed := s.literal(p.decisions[i].Term, !p.decisions[i].Holds)
		fmt.Fprintf(s, "(push 1)\n(assert %s)\n(check-sat)\n(get-value (%s))\n(pop 1)\n", reversed, strings.Join(names, " "))
	}
	reply, err := solver.Ask(ctx, s.String())
	return parseAnswers(reply, p.unknowns), err
}

func sortOf(t *ir.Type) string {
	if t == ir.Bool {
		return "Bool"
	}
	return "Int"
}

func (s *script) literal(n *ir.Node, holds bool) string {
	if holds {
		return s.term(n)
	}
	return "(not " + s.term(n) + ")"
}

func (s *script) term(n *ir.Node) string {
	switch n.Op {
	case ir.Load:
		return s.vars[n.Var]
	case ir.Const:
		if k, ok := n.Value.(*big.Int); ok && k.Sign() < 0 {
			return "(- " + k.String()[1:] + ")"
		}
		return fmt.Sprint(n.Value)
	}
	if name, ok := s.terms[n]; ok {
		return name
	}
	args := make([]any, len(n.Args))
	for i, a := range n.Args {
		args[i] = s.term(a)
	}
	name := fmt.Sprint("t", len(s.terms))
	s.terms[n] = name
	fmt.Fprintf(s, "(define-fun %s () %s %s)\n", name, sortOf(n.Type), fmt.Sprintf(operator(n), args...))
	return name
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

// parseAnswers reads the values that follow each `sat`.
func parseAnswers(reply string, unknowns []unknown) (answers [][]ir.Value) {
	words := strings.FieldsFunc(reply, func(c rune) bool { return c <= ' ' || c == '(' || c == ')' })
	for i, w := range words {
		if w == "sat" {
			if values, ok := parseValues(words[i+1:], unknowns); ok {
				answers = append(answers, values)
			}
		}
	}
	return answers
}

func parseValues(words []string, unknowns []unknown) ([]ir.Value, bool) {
	values := make([]ir.Value, len(unknowns))
	for i, u := range unknowns {
		if len(words) < 2 || words[0] != fmt.Sprint("x", i) {
			return nil, false
		}
		text := words[1]
		if words = words[2:]; text == "-" && len(words) > 0 {
			text, words = "-"+words[0], words[1:]
		}
		n, ok := new(big.Int).SetString(text, 10)
		switch {
		case u.v.Type == ir.Bool:
			values[i] = text == "true"
		case !ok || u.ranged && (n.Sign() < 0 || n.Cmp(big.NewInt(u.most)) > 0):
			return nil, false
		default:
			values[i] = n
		}
	}
	return values, true
}
