package vc

import (
	"math"
	"math/big"
	"slices"
	"unicode"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/native"
)

// sort returns the sort that holds the values of t, and perhaps more: see typed.
func (g *generator) sort(t *ir.Type) *logic.Sort {
	if g.sorts[t] != nil {
		return g.sorts[t]
	}
	args := make([]*logic.Sort, len(t.Args))
	for i, a := range t.Args {
		args[i] = g.sort(a)
	}
	var s *logic.Sort
	switch {
	case t == ir.Bool:
		s = g.Bool
	case t == ir.Int, t == ir.Float, t.Kind == ir.KEnum: // a float is its native.FloatCode
		s = g.Int
	case t.IsSeq():
		s = g.SortOf(logic.SeqSort, args...)
	case t.IsMap():
		s = g.SortOf(logic.MapSort, args...)
	case t.Kind == ir.KUnion:
		s = g.SortOf(logic.SumSort, args...)
	default:
		s = g.SortOf(logic.ProductSort, args...)
	}
	g.sorts[t] = s
	return s
}

// restricted reports whether t has fewer values than its sort.
func restricted(t *ir.Type) bool {
	return t.Contains(func(u *ir.Type) bool {
		return u == ir.Never || u == ir.Str || u == ir.Bytes || u == ir.ByteArray || u.Kind == ir.KEnum
	})
}

func inhabited(t *ir.Type) bool {
	switch {
	case t.IsProduct():
		return !slices.ContainsFunc(t.Args, func(a *ir.Type) bool { return !inhabited(a) })
	case t.Kind == ir.KUnion:
		return slices.ContainsFunc(t.Args, inhabited)
	}
	return t != ir.Never && (t.Kind != ir.KEnum || len(t.Decl.Names) > 0)
}

// typed returns the condition that x is a value of t. Its variables are bound
// from depth on.
func (g *generator) typed(x term, t *ir.Type, depth int) term {
	var parts []term
	switch {
	case !restricted(t):
	case t == ir.Never:
		return g.False
	case t.Kind == ir.KEnum:
		return g.InRange(g.Small(0), x, g.Small(len(t.Decl.Names)))
	case t == ir.Str:
		return g.Raw(logic.Within, g.Bool, x, g.Small(unicode.MaxRune))
	case t == ir.Bytes, t == ir.ByteArray:
		return g.Raw(logic.Within, g.Bool, x, g.Small(math.MaxUint8))
	case (t.IsSeq() || t.IsMap()) && slices.Contains(t.Args, ir.Never):
		return g.Define(x, g.constant(t, map[bool]ir.Value{true: ir.Seq{}, false: ir.Map{}}[t.IsSeq()]))
	case t.IsSeq():
		i := g.Bound(depth, g.Int)
		return g.Forall([]term{i}, g.Implies(g.InRange(g.Small(0), i, g.Len(x)), g.typed(g.At(x, i), t.Elem(), depth+1)))
	case t.IsMap():
		k := g.Bound(depth, g.sort(t.Elem()))
		entry := g.And(g.typed(k, t.Elem(), depth+1), g.typed(g.Lookup(x, k), t.Args[1], depth+1))
		return g.Forall([]term{k}, g.Implies(g.Has(x, k), entry))
	default:
		for i, a := range t.Args {
			if t.Kind == ir.KUnion {
				parts = append(parts, g.Implies(g.Is(x, i), g.typed(g.As(x, i), a, depth)))
			} else {
				parts = append(parts, g.typed(g.Get(x, i), a, depth))
			}
		}
	}
	return g.And(parts...)
}

type typedTerm struct {
	term term
	t    *ir.Type
}

// declare says that the uninterpreted x is a value of t. Where x means nothing,
// it can still be chosen so, which is why this holds on every path.
func (g *generator) declare(x term, t *ir.Type) term {
	if restricted(t) && inhabited(t) {
		g.typedness[typedTerm{x, t}] = true
		g.emit(truth, g.typed(x, t, len(g.bound)))
	}
	return x
}

// arbitrary returns an unknown value of t.
func (g *generator) arbitrary(hint string, t *ir.Type) term {
	if t == ir.None || t == ir.Unbound {
		return g.Make()
	}
	return g.declare(g.fresh(hint, g.sort(t)), t)
}

// surelyTyped reports whether x is a value of t on every path, reachable or not.
func (g *generator) surelyTyped(x term, t *ir.Type) bool {
	key := typedTerm{x, t}
	if known, ok := g.typedness[key]; ok || !restricted(t) {
		return known || !ok
	}
	sure := false
	switch x.Op {
	case logic.Ite:
		sure = g.surelyTyped(x.Args[1], t) && g.surelyTyped(x.Args[2], t)
	case logic.Concat:
		sure = g.surelyTyped(x.Args[0], t) && g.surelyTyped(x.Args[1], t)
	case logic.Slice:
		sure = g.surelyTyped(x.Args[0], t)
	case logic.At: // out of range, it can be chosen so too
		sure = !t.Contains(func(u *ir.Type) bool { return u == ir.Never }) && g.surelyTyped(x.Args[0], ir.ListOf(t))
	default:
		v, ok := g.value(x, t)
		sure = ok && !slices.ContainsFunc(t.Args, restricted) && inRange(v, t)
	}
	g.typedness[key] = sure
	return sure
}

// inRange reports whether v is in the range of t, if t is a string or an enum.
func inRange(v ir.Value, t *ir.Type) bool {
	outside := func(limit int) func(ir.Value) bool {
		return func(v ir.Value) bool {
			return v.(*big.Int).Sign() < 0 || v.(*big.Int).Cmp(big.NewInt(int64(limit))) > 0
		}
	}
	switch t.Kind {
	case ir.KStr:
		return !slices.ContainsFunc(v.(ir.Seq), outside(unicode.MaxRune))
	case ir.KBytes, ir.KByteArray:
		return !slices.ContainsFunc(v.(ir.Seq), outside(math.MaxUint8))
	case ir.KEnum:
		return !outside(len(t.Decl.Names) - 1)(v)
	}
	return true
}

// constant returns the term for v, a value of t.
func (g *generator) constant(t *ir.Type, v ir.Value) term {
	switch v := v.(type) {
	case bool:
		return g.Lit(v)
	case *big.Int:
		return g.Num(v)
	case float64:
		return g.Num(big.NewInt(native.FloatCode(v)))
	case ir.Variant:
		return g.Inject(g.sort(t), slices.Index(t.Args, v.Type), g.constant(v.Type, v.Value))
	case ir.Map:
		m := g.Raw(logic.Empty, g.sort(t))
		for i, k := range v.Keys {
			m = g.Raw(logic.Put, m.Sort, m, g.constant(t.Elem(), k), g.constant(t.Args[1], v.Values[i]))
		}
		return m
	case ir.Seq:
		parts := make([]term, len(v))
		for i, e := range v {
			parts[i] = g.constant(partType(t, i), e)
		}
		if t.IsSeq() {
			return g.Seq(g.sort(t), parts...)
		}
		return g.Make(parts...)
	}
	return g.Make()
}

func partType(t *ir.Type, i int) *ir.Type {
	if t.IsSeq() {
		return t.Elem()
	}
	return t.Args[i]
}

// value is the inverse of constant, except for maps.
func (g *generator) value(x term, t *ir.Type) (ir.Value, bool) {
	switch {
	case t == ir.None:
		return nil, true
	case x == g.True || x == g.False:
		return x == g.True, true
	case x.IsNum() && t == ir.Float:
		v, err := native.Apply(g.prog.Python, "float.from_code", []ir.Value{x.Num})
		return v, err == nil
	case x.IsNum():
		return x.Num, inRange(x.Num, t)
	case x.Op == logic.Inject:
		v, ok := g.value(x.Args[0], t.Args[x.N])
		return ir.Variant{Type: t.Args[x.N], Value: v}, ok
	case x.Op == logic.Seq && t.IsSeq(), x.Op == logic.Make && t.IsProduct():
		parts := make(ir.Seq, len(x.Args))
		for i, a := range x.Args {
			var ok bool
			if parts[i], ok = g.value(a, partType(t, i)); !ok {
				return nil, false
			}
		}
		return parts, inRange(parts, t)
	}
	return nil, false
}
