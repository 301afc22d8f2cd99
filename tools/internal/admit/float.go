package admit

import (
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// floatBinary lowers arithmetic on a float and a float or an int, or returns nil.
func (l *lowerer) floatBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	def, ok := map[syntax.Operator]string{
		syntax.Add: "float_add", syntax.Sub: "float_sub", syntax.Mult: "float_mul", syntax.Div: "float_div",
		syntax.FloorDiv: "float_floordiv", syntax.Mod: "float_mod", syntax.Pow: "float_pow",
	}[op]
	number := func(n *ir.Node) bool { return n.Type == ir.Float || n.Type == ir.Int || n.Type == ir.Bool }
	if !ok || !number(a) || !number(b) || a.Type != ir.Float && b.Type != ir.Float {
		return nil
	}
	return l.prelude(def, l.asFloat(a), l.asFloat(b))
}

// asFloat converts a number as arithmetic does, which may overflow.
func (l *lowerer) asFloat(n *ir.Node) *ir.Node {
	if n.Type == ir.Float {
		return n
	}
	if x := exactFloat(n); x != nil {
		return x
	}
	return l.prelude("float_of_int", l.integer(n))
}

// exactFloat returns the float that equals n, if n is an integer constant that has one.
func exactFloat(n *ir.Node) *ir.Node {
	if v, ok := n.Value.(*big.Int); ok && n.Op == ir.Const {
		if x, accuracy := v.Float64(); accuracy == big.Exact {
			return ir.NewConst(ir.Float, x)
		}
	}
	return nil
}
