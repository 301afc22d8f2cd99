package admit

import "github.com/veripy/rules_veripy/tools/internal/ir"

// intrinsic lowers a call of one of the operations that the prelude's base.py declares.
func (l *lowerer) intrinsic(name string, args []*ir.Node) *ir.Node {
	switch name {
	case "python_minor":
		return ir.NewInt(int64(l.s.python.Minor))
	case "digit_limit":
		return ir.NewInt(int64(l.s.python.DigitLimit))
	case "exhausted":
		return &ir.Node{Op: ir.Exhausted, Type: ir.Never, Classes: []*ir.Class{ir.Builtin("OverflowError")}}
	case "codes":
		return copyAs(args[0], ir.ListOf(ir.Int))
	case "from_codes":
		return copyAs(args[0].As(ir.ListOf(ir.Int)), ir.Str)
	case "from_octets":
		return copyAs(args[0].As(ir.ListOf(ir.Int)), ir.Bytes)
	case "like":
		return copyAs(args[1].As(ir.ListOf(ir.Int)), args[0].Type)
	case "identical":
		t := join(args[0].Type, args[1].Type)
		return identical(args[0].As(t), args[1].As(t))
	case "orderable":
		return l.with1(args[0], l.orderable)
	case "holds":
		return ir.New(ir.Contains, ir.Bool, args...)
	case "updated":
		return ir.New(ir.SetIndex, args[0].Type, args...)
	case "put":
		return ir.New(ir.Put, args[0].Type, args...)
	case "without":
		return ir.New(ir.Remove, args[0].Type, args...)
	}
	panic(l.refusal("unsupported-call", "", "%s is no intrinsic", name))
}
