package regex

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

type term = *ir.Node

func number(n int) term { return ir.NewInt(int64(n)) }

func isBool(t term, b bool) bool { return t.Op == ir.Const && t.Value == b }

// joined is a conjunction or a disjunction, whose neutral element is unit.
func joined(op ir.Op, unit bool, terms []term) term {
	out := ir.NewBool(unit)
	for _, t := range slices.Backward(terms) {
		switch {
		case isBool(t, !unit):
			return t
		case isBool(out, unit):
			out = t
		case !isBool(t, unit):
			out = ir.New(op, ir.Bool, t, out)
		}
	}
	return out
}

func and(terms ...term) term { return joined(ir.And, true, terms) }
func or(terms ...term) term  { return joined(ir.Or, false, terms) }
func implies(a, b term) term { return or(not(a), b) }
func eq(a, b term) term      { return ir.New(ir.Eq, ir.Bool, a, b) }
func le(a, b term) term      { return ir.New(ir.Le, ir.Bool, a, b) }
func lt(a, b term) term      { return ir.New(ir.Lt, ir.Bool, a, b) }
func length(s term) term     { return ir.New(ir.Len, ir.Int, s) }
func item(s, i term) term    { return ir.New(ir.Item, s.Type.Elem(), s, i) }
func has(s, c term) term     { return ir.New(ir.Contains, ir.Bool, s, c) }

func not(t term) term {
	if t.Op == ir.Const {
		return ir.NewBool(isBool(t, false))
	}
	return ir.New(ir.Not, ir.Bool, t)
}

func plus(t term, n int) term {
	switch {
	case n == 0:
		return t
	case t.Op == ir.Const:
		return number(int(t.Value.(*big.Int).Int64()) + n)
	case t.Op == ir.Add && t.Args[1].Op == ir.Const:
		return plus(t.Args[0], int(t.Args[1].Value.(*big.Int).Int64())+n)
	}
	return ir.New(ir.Add, ir.Int, t, number(n))
}

func quantified(op ir.Op, lo, hi term, body func(i term) term) term {
	i := &ir.Var{Name: "i", Type: ir.Int}
	t := body(i.Load())
	if isBool(t, op == ir.Forall) {
		return t
	}
	return ir.NewBinder(op, ir.Bool, i, lo, hi, t)
}

func forall(lo, hi term, body func(i term) term) term { return quantified(ir.Forall, lo, hi, body) }
func exists(lo, hi term, body func(i term) term) term { return quantified(ir.Exists, lo, hi, body) }

// neighbours quantifies over the adjacent elements of s from lo to hi. With a
// variable for each, instantiating it makes no new term s[i+1], and so no loop.
func neighbours(s, lo, hi term, body func(a, b term) term) term {
	return forall(lo, plus(hi, -1), func(i term) term {
		return forall(plus(i, 1), plus(i, 2), func(j term) term { return body(item(s, i), item(s, j)) })
	})
}

// each maps f over items.
func each[T any](items []T, f func(T) term) []term {
	out := make([]term, len(items))
	for i, x := range items {
		out[i] = f(x)
	}
	return out
}
