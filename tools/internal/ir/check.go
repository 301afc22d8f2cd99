package ir

import (
	"fmt"
	"slices"
)

// Check returns an error if f is not well typed. It guards the back ends
// against a fault in admission and against a damaged model.
func (f *Func) Check() (err error) {
	fail := func(n *Node, why string) {
		if err == nil {
			err = fmt.Errorf("ill-formed IR in %s: %s: %.300s", f.ID, why, n)
		}
	}
	for _, c := range slices.Concat(f.Requires, f.Ensures) {
		if !fits(c.Expr, Bool) {
			fail(c.Expr, "a clause is not Boolean")
		}
	}
	f.Walk(func(n *Node) bool {
		switch {
		case n.Op >= opCount || n.Type == nil || slices.ContainsFunc(n.Args, func(a *Node) bool { return a == nil || a.Type == nil }):
			err = fmt.Errorf("ill-formed IR in %s: an incomplete node", f.ID)
		case arity(n) >= 0 && len(n.Args) != arity(n):
			fail(n, "wrong number of operands")
		case n.Op == Assign && slices.ContainsFunc(f.Params, func(p *Param) bool { return p.Var == n.Var }):
			fail(n, "a parameter is rebound")
		case !f.typed(n):
			types := make([]*Type, len(n.Args))
			for i, a := range n.Args {
				types[i] = a.Type
			}
			fail(n, fmt.Sprintf("types %v -> %s do not fit", types, n.Type))
		}
		return err == nil
	})
	return err
}

func arity(n *Node) int {
	switch n.Op {
	case Const, Load, Old, Raised, Break, Continue, Raise, Reraise, Stuck, Exhausted:
		return 0
	case Not, Len, Copy, Field, Keys, Shuffle, Cast, Is, Assign, Return, Handler, Ghost:
		return 1
	case Cond, SetIndex, Slice, Put, Forall, Exists, Build, While, For:
		return 3
	case MakeSeq, MakeProduct, Native, Block, Try:
		return -1
	case Call:
		return len(n.Func.Params)
	}
	return 2
}

func fits(n *Node, t *Type) bool { return n.Type == t || n.Type == Never }

func (f *Func) typed(n *Node) bool {
	is := func(result *Type, args ...*Type) bool {
		return fits(n, result) && slices.EqualFunc(n.Args, args, fits)
	}
	var a *Type
	if len(n.Args) > 0 {
		if a = n.Args[0].Type; a == Never {
			return true // the operation is never reached
		}
	}
	switch n.Op {
	case Load, Old:
		return n.Type == n.Var.Type
	case Not:
		return is(Bool, Bool)
	case And, Or:
		return is(Bool, Bool, Bool)
	case Cond:
		return a == Bool && (n.Type == None || is(n.Type, Bool, n.Type, n.Type))
	case Eq:
		return is(Bool, a, a)
	case Add, Sub, Mul, FloorDiv, Mod:
		return is(Int, Int, Int)
	case Lt, Le:
		return is(Bool, Int, Int)
	case MakeSeq:
		return n.Type.IsSeq() && is(n.Type, slices.Repeat(n.Type.Args, len(n.Args))...)
	case Len:
		return (a.IsSeq() || a.IsMap()) && is(Int, a)
	case Index, Item:
		return a.IsSeq() && is(a.Elem(), a, Int)
	case SetIndex:
		return a.IsSeq() && is(a, a, Int, a.Elem())
	case Push:
		return a.IsSeq() && is(a, a, a.Elem())
	case Concat:
		return a.IsSeq() && is(a, a, a)
	case Slice:
		bound := func(b *Node) bool { return fits(b, Int) || b.Op == Const && b.Type == None }
		return a.IsSeq() && fits(n, a) && bound(n.Args[1]) && bound(n.Args[2])
	case Contains:
		return a.IsSeq() && is(Bool, a, a.Elem())
	case Copy:
		return (a.IsSeq() && n.Type.IsSeq() || a.IsMap() && n.Type.IsMap()) && slices.Equal(a.Args, n.Type.Args)
	case MakeProduct:
		return n.Type.IsProduct() && is(n.Type, n.Type.Args...)
	case Field:
		return a.IsProduct() && n.N < len(a.Args) && is(a.Args[n.N], a)
	case SetField:
		return a.IsProduct() && n.N < len(a.Args) && is(a, a, a.Args[n.N])
	case Has:
		return a.IsMap() && is(Bool, a, a.Elem())
	case Lookup:
		return a.IsMap() && is(a.Args[1], a, a.Elem())
	case Put:
		return a.IsMap() && is(a, a, a.Elem(), a.Args[1])
	case Remove:
		return a.IsMap() && is(a, a, a.Elem())
	case Keys:
		return a.IsMap() && is(ListOf(a.Elem()), a)
	case Shuffle:
		return a.IsSeq() && is(a, a)
	case Cast:
		return n.Type == Never || slices.ContainsFunc(a.Members(), func(m *Type) bool { return m.In(n.Type) != nil })
	case Is:
		return n.Of != nil && is(Bool, a)
	case Call:
		return fits(n, n.Func.Result.Type) && slices.EqualFunc(n.Args, n.Func.Params, func(a *Node, p *Param) bool { return fits(a, p.Var.Type) })
	case Forall, Exists:
		return n.Var.Type == Int && is(Bool, Int, Int, Bool)
	case Build:
		return n.Var.Type == Int && n.Type.IsSeq() && is(n.Type, Int, Int, n.Type.Elem())
	case Same:
		return n.Args[0].Op == Load && n.Args[1].Op == Load && n.Type == Bool
	case Block:
		return n.Type == None || n.Type == Never || len(n.Args) > 0 && fits(n.Args[len(n.Args)-1], n.Type)
	case Assign:
		return a == n.Var.Type
	case Update:
		return n.Args[0].IsPlace() && fits(n.Args[1], a)
	case While:
		return n.Loop != nil && a == Bool
	case For:
		return n.Loop != nil && a == Int
	case Return:
		return a == f.Result.Type
	case Raise, Exhausted:
		return len(n.Classes) == 1 && n.Classes[0] != nil
	case Try:
		return len(n.Args) >= 2 && !slices.ContainsFunc(n.Args[2:], func(h *Node) bool { return h.Op != Handler })
	}
	return true
}
