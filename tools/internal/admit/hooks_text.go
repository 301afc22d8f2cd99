package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// fstring lowers an f-string.
func (l *lowerer) fstring(e *syntax.JoinedStr) *ir.Node {
	panic(l.refusal("unsupported-format", "", "f-strings are not modelled"))
}

// textCall lowers a call of a built-in or library function, such as "str" or
// "re.compile". It returns nil, having lowered nothing, to leave it to others.
func (l *lowerer) textCall(name string, call *syntax.Call) *ir.Node { return nil }

// textMethod lowers recv.name(...) or returns nil. recv is no union, and is as [lowerer.with] gives it.
func (l *lowerer) textMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node { return nil }

// textBinary lowers a op b, or returns nil. The operands are evaluated and are no unions.
func (l *lowerer) textBinary(op syntax.Operator, a, b *ir.Node) *ir.Node { return nil }

// textConstant returns a library constant, such as "re.I" or "math.pi", or nil.
func (l *lowerer) textConstant(name string) *ir.Node { return nil }
