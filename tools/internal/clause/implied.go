package clause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Implied returns the admitted preconditions that no line of the contract states,
// such as that an argument is one of the values of its Literal annotation.
func (c *Contract) Implied() []*ir.Clause {
	return slices.DeleteFunc(slices.Clone(c.Func.Requires), func(admitted *ir.Clause) bool {
		return slices.ContainsFunc(c.Requires, func(written *Clause) bool { return written.Text == admitted.Text })
	})
}

// Speller writes an implied precondition in Python. Such a condition only takes
// values apart and compares them with constants.
type Speller struct {
	Class    func(t *ir.Type, value string) string // as for [Inhabits]
	Constant func(t *ir.Type, v ir.Value) string

	locals map[*ir.Var]string
	err    error
}

// Python returns the text of n, or an error if n does more than an implied precondition may.
func (s Speller) Python(n *ir.Node) (string, error) {
	s.locals = map[*ir.Var]string{}
	text := s.spell(n)
	return text, s.err
}

func (s *Speller) spell(n *ir.Node) string {
	if n.Op == ir.Forall {
		s.locals[n.Var] = fmt.Sprint(Prefix, "i", len(s.locals))
	}
	args := make([]any, len(n.Args))
	for i, a := range n.Args {
		args[i] = s.spell(a)
	}
	switch n.Op {
	case ir.Const:
		return s.Constant(n.Type, n.Value)
	case ir.Load:
		if text, ok := s.locals[n.Var]; ok {
			return text
		}
		return n.Var.Name
	case ir.Assign:
		s.locals[n.Var] = args[0].(string)
		return ""
	case ir.Block, ir.Cast:
		return args[len(args)-1].(string)
	case ir.Field:
		if t := n.Args[0].Type; t.Kind == ir.KRecord {
			return fmt.Sprint(args[0], ".", t.Decl.Names[n.N])
		}
		return fmt.Sprintf("%s[%d]", args[0], n.N)
	case ir.Is:
		return "(" + Inhabits(n.Of, args[0].(string), s.Class) + ")"
	case ir.Forall:
		return fmt.Sprintf("%[1]sall(%[2]s for %[3]s in %[1]srange(%[4]s, %[5]s))", Prefix, args[2], s.locals[n.Var], args[0], args[1])
	}
	format, ok := map[ir.Op]string{
		ir.Not: "(not %s)", ir.And: "(%s and %s)", ir.Or: "(%s or %s)", ir.Cond: "(%[2]s if %[1]s else %[3]s)", ir.Eq: "(%s == %s)",
		ir.Len: "@len(%s)", ir.Item: "%s[%s]", ir.Lookup: "%s[%s]", ir.Keys: "@list(%s)",
	}[n.Op]
	if !ok {
		s.err = fmt.Errorf("the operation %s cannot be written in Python", n.Op)
	}
	return fmt.Sprintf(strings.ReplaceAll(format, "@", Prefix), args...)
}
