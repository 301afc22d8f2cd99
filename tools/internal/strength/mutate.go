package strength

import (
	"math/big"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Edit replaces one expression or simple statement.
type Edit struct {
	syntax.Span
	Old, New string
	isExpr   bool
}

// apply returns the source of m with the edit made.
func (e Edit) apply(m *syntax.Module) []byte {
	text := e.New
	if e.isExpr {
		text = "(" + text + ")"
	}
	return []byte(m.Source[:m.Offset(e.From)] + text + m.Source[m.Offset(e.To):])
}

// swaps returns the operators that are easily written in place of op.
func swaps(op syntax.Operator) []syntax.Operator {
	return map[syntax.Operator][]syntax.Operator{
		syntax.And: {syntax.Or}, syntax.Or: {syntax.And},
		syntax.Add: {syntax.Sub}, syntax.Sub: {syntax.Add}, syntax.Mult: {syntax.Add}, syntax.Pow: {syntax.Mult},
		syntax.Div: {syntax.Mult}, syntax.FloorDiv: {syntax.Mod, syntax.Mult}, syntax.Mod: {syntax.FloorDiv},
		syntax.LShift: {syntax.RShift}, syntax.RShift: {syntax.LShift},
		syntax.BitAnd: {syntax.BitOr}, syntax.BitOr: {syntax.BitAnd, syntax.BitXor}, syntax.BitXor: {syntax.BitOr},
		syntax.Lt: {syntax.LtE, syntax.Gt}, syntax.LtE: {syntax.Lt, syntax.GtE},
		syntax.Gt: {syntax.GtE, syntax.Lt}, syntax.GtE: {syntax.Gt, syntax.LtE},
		syntax.Eq: {syntax.NotEq}, syntax.NotEq: {syntax.Eq},
		syntax.Is: {syntax.IsNot}, syntax.IsNot: {syntax.Is}, syntax.In: {syntax.NotIn}, syntax.NotIn: {syntax.In},
	}[op]
}

// opposite returns the function or method that is easily called in place of name.
func opposite(name string) string {
	pairs := strings.Fields("min max any all startswith endswith find rfind lstrip rstrip lower upper partition rpartition bisect_left bisect_right")
	if i := slices.Index(pairs, name); i >= 0 {
		return pairs[i^1]
	}
	return ""
}

type mutator struct {
	f     *ir.Func
	edits []Edit
}

// edits returns the mutants of f, which def defines, in source order.
func edits(def *syntax.FunctionDef, f *ir.Func) []Edit {
	m := &mutator{f: f}
	for _, s := range def.Body {
		syntax.Inspect(s, m.visit)
	}
	slices.SortStableFunc(m.edits, func(a, b Edit) int {
		if a.From.Line != b.From.Line {
			return a.From.Line - b.From.Line
		}
		return a.From.Col - b.From.Col
	})
	return m.edits
}

func (m *mutator) add(old, replacement syntax.Node) { m.addText(old, syntax.Unparse(replacement)) }

func (m *mutator) addText(old syntax.Node, text string) {
	_, isExpr := old.(syntax.Expr)
	e := Edit{syntax.Span{From: old.Pos(), To: old.End()}, syntax.Unparse(old), text, isExpr}
	if e.Old != e.New && !slices.Contains(m.edits, e) {
		m.edits = append(m.edits, e)
	}
}

// result replaces a returned value by the simplest of its type, and by each parameter that fits.
func (m *mutator) result(value syntax.Expr) {
	t := m.f.Result.Type
	if v, ok := witness.Simplest(t); ok {
		m.addText(value, witness.Format(t, v))
	}
	for _, p := range m.f.Params {
		if p.Var.Type.Widens(t) {
			m.addText(value, p.Var.Name)
		}
	}
}

func (m *mutator) condition(test syntax.Expr) {
	m.addText(test, "True")
	m.addText(test, "False")
	switch test.(type) {
	case *syntax.Compare, *syntax.UnaryOp, *syntax.Constant: // these have mutants of their own
	default:
		m.add(test, &syntax.UnaryOp{Op: syntax.Not, Operand: test})
	}
}

// visit skips what is never observed: contracts, annotations, docstrings and messages.
func (m *mutator) visit(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Clause, *syntax.Proof, *syntax.Assert, *syntax.Arguments, syntax.Pattern:
		return false
	case *syntax.AnnAssign:
		if n.Value != nil {
			syntax.Inspect(n.Value, m.visit)
		}
		return false
	case *syntax.Raise:
		m.addText(n, "pass")
		return false
	case *syntax.ExprStmt:
		if _, isDocstring := n.Value.(*syntax.Constant); isDocstring {
			return false
		}
		m.addText(n, "pass")
	case *syntax.Assign:
		m.addText(n, "pass")
	case *syntax.AugAssign:
		for _, op := range swaps(n.Op) {
			m.add(n, &syntax.AugAssign{Target: n.Target, Op: op, Value: n.Value})
		}
		m.addText(n, "pass")
	case *syntax.Break:
		m.addText(n, "continue")
	case *syntax.Continue:
		m.addText(n, "break")
	case *syntax.Return:
		if n.Value != nil {
			m.result(n.Value)
		}
	case *syntax.If:
		m.condition(n.Test)
	case *syntax.While:
		m.condition(n.Test)
	case *syntax.JoinedStr:
		m.addText(n, `""`)
		return false
	case syntax.Expr:
		m.expr(n)
	}
	return true
}

func (m *mutator) expr(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.IfExp:
		m.condition(e.Test)
	case *syntax.UnaryOp:
		m.add(e, e.Operand)
	case *syntax.BoolOp:
		m.add(e, &syntax.BoolOp{Op: swaps(e.Op)[0], Values: e.Values})
	case *syntax.BinOp:
		for _, op := range swaps(e.Op) {
			m.add(e, &syntax.BinOp{Left: e.Left, Op: op, Right: e.Right})
		}
	case *syntax.Compare:
		for i := range e.Ops {
			for _, op := range swaps(e.Ops[i]) {
				changed := *e
				changed.Ops = slices.Clone(e.Ops)
				changed.Ops[i] = op
				m.add(e, &changed)
			}
		}
	case *syntax.Call:
		m.call(e)
	case *syntax.Constant:
		switch v := e.Value.(type) {
		case bool:
			m.add(e, &syntax.Constant{Value: !v})
		case *big.Int:
			m.addText(e, witness.Format(ir.Int, new(big.Int).Add(v, big.NewInt(1))))
			m.addText(e, witness.Format(ir.Int, new(big.Int).Sub(v, big.NewInt(1))))
		case float64:
			m.add(e, &syntax.Constant{Value: v + 1})
		case []rune:
			m.add(e, &syntax.Constant{Value: append(slices.Clip(v), 'x')})
		case []byte:
			m.add(e, &syntax.Constant{Value: append(slices.Clip(v), 'x')})
		}
	}
}

func (m *mutator) call(e *syntax.Call) {
	switch fn := e.Func.(type) {
	case *syntax.Name:
		if other := opposite(fn.ID); other != "" {
			m.addText(fn, other)
		}
		if slices.Contains([]string{"abs", "sorted", "reversed"}, fn.ID) || (fn.ID == "min" || fn.ID == "max") && len(e.Args) > 1 {
			for _, a := range e.Args {
				m.add(e, a)
			}
		}
	case *syntax.Attribute:
		if other := opposite(fn.Attr); other != "" {
			m.add(fn, &syntax.Attribute{Value: fn.Value, Attr: other})
		}
	}
}
