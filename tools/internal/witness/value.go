package witness

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// passable reports whether a caller can make a value of t.
func passable(t *ir.Type) bool {
	switch {
	case t.Kind == ir.KUnion:
		return slices.ContainsFunc(t.Args, passable)
	case t.Kind == ir.KEnum:
		return len(t.Decl.Names) > 0
	case t.Decl.Module == "builtins": // NotImplemented, or an object of an unmodelled type
		return true
	case t.IsProduct():
		return t.Decl.Flavor != ir.Internal && !slices.ContainsFunc(t.Args, func(a *ir.Type) bool { return !passable(a) })
	}
	return t != ir.Never && t != ir.Unbound
}

// isUnseen reports whether t is admission's type for objects that have only an identity.
func isUnseen(t *ir.Type) bool { return t.Decl.Module == "builtins" && t.Decl.Name == "object" }

// simplest returns the least value of the passable type t.
func simplest(t *ir.Type) ir.Value { return ir.Least(t, passable) }

// Simplest returns the least value of t, if Python code can make one.
func Simplest(t *ir.Type) (ir.Value, bool) {
	if !passable(t) {
		return nil, false
	}
	return simplest(t), true
}

func signature(f *ir.Func) *ir.Type {
	types := make([]*ir.Type, len(f.Params))
	for i, p := range f.Params {
		types[i] = p.Var.Type
	}
	return &ir.Type{Kind: ir.KTuple, Args: types}
}

// Callable reports whether a caller can make arguments of f's parameter types.
func Callable(f *ir.Func) bool { return passable(signature(f)) }

func simplestInput(f *ir.Func) (eval.Input, bool) {
	if !Callable(f) {
		return eval.Input{}, false
	}
	return newInput(f, simplest(signature(f)).(ir.Seq), nil), true
}

// newInput returns the input that Python can make of args: aliased arguments
// have one value, only mutable objects of one type are aliased, and each object
// of an unmodelled type is a new one.
func newInput(f *ir.Func, args ir.Seq, aliasing ir.Aliasing) eval.Input {
	if t := signature(f); t.Contains(isUnseen) {
		var objects int64
		args = rewrite(t, args, func(t *ir.Type, v ir.Value) (ir.Value, bool) {
			if !isUnseen(t) {
				return v, !t.Contains(isUnseen)
			}
			objects++
			return ir.Seq{big.NewInt(objects)}, true
		}).(ir.Seq)
	}
	in := eval.Input{Args: slices.Clone(args)}
	shared := false
	for i, g := range aliasing {
		t := f.Params[i].Var.Type
		if member, _ := eval.Member(t, args[g]); t != f.Params[g].Var.Type || !member.Mutable() {
			g = i
		}
		in.Args[i], in.Aliasing, shared = args[g], append(in.Aliasing, g), shared || g != i
	}
	if !shared {
		in.Aliasing = nil
	}
	return in
}

// newMap drops the entries whose keys Python could not tell from earlier ones,
// or could tell only by identity.
func newMap(keys, values ir.Seq) ir.Map {
	var m ir.Map
	seen := map[string]bool{}
	for i, k := range keys {
		var b strings.Builder
		if hashKey(&b, k) && !seen[b.String()] {
			seen[b.String()] = true
			m.Keys, m.Values = append(m.Keys, k), append(m.Values, values[i])
		}
	}
	return m
}

// hashKey writes a text that is the same for keys that may be equal, such as 1,
// 1.0 and True. It reports false for a NaN.
func hashKey(b *strings.Builder, v ir.Value) bool {
	switch v := v.(type) {
	case bool:
		b.WriteString(map[bool]string{false: "0", true: "1"}[v])
	case *big.Int:
		b.WriteString(v.Text(16))
	case float64:
		if v == math.Trunc(v) && !math.IsInf(v, 0) {
			whole, _ := big.NewFloat(v).Int(nil)
			return hashKey(b, whole)
		}
		b.WriteString(strconv.FormatFloat(v, 'x', -1, 64))
		return !math.IsNaN(v)
	case *eval.Shadow:
		return hashKey(b, v.Value)
	case ir.Variant:
		return hashKey(b, v.Value)
	case ir.Map:
		parts := make([]string, len(v.Keys))
		for i, k := range v.Keys {
			var part strings.Builder
			hashKey(&part, k)
			parts[i] = part.String()
		}
		slices.Sort(parts)
		b.WriteString("{" + strings.Join(parts, ",") + "}")
	case ir.Seq:
		b.WriteByte('(')
		for _, e := range v {
			if b.WriteByte(','); !hashKey(b, e) {
				return false
			}
		}
		b.WriteByte(')')
	}
	return true
}

// fold adds up measure over the scalars of v, and container for each container.
func fold(v ir.Value, container int, measure func(ir.Value) int) int {
	switch v := v.(type) {
	case ir.Seq:
		total := container
		for _, e := range v {
			total += fold(e, container, measure)
		}
		return total
	case ir.Map:
		return fold(v.Keys, container, measure) + fold(v.Values, container, measure)
	case ir.Variant:
		return fold(v.Value, container, measure)
	}
	return measure(v)
}

// weight is roughly how hard v is to read.
func weight(v ir.Value) int {
	return fold(v, 1, func(scalar ir.Value) int {
		if n, ok := scalar.(*big.Int); ok {
			return 8 + 2*n.BitLen() + max(0, -n.Sign())
		}
		return 8
	})
}

func leaves(v ir.Value) int { return fold(v, 0, func(ir.Value) int { return 1 }) }

// shape describes all of an input that a solver cannot change.
func shape(in eval.Input) string {
	var b []byte
	var write func(v ir.Value)
	write = func(v ir.Value) {
		switch v := v.(type) {
		case ir.Seq:
			b = append(b, '(')
			for _, e := range v {
				write(e)
			}
			b = append(b, ')')
		case ir.Map:
			write(v.Keys)
			write(v.Values)
		case ir.Variant:
			b = append(b, v.Type.Key()...)
			write(v.Value)
		default:
			b = append(b, '.')
		}
	}
	write(ir.Seq(in.Args))
	for _, g := range in.Aliasing {
		b = append(b, byte(g))
	}
	return string(b)
}

// part returns the type of element i of a sequence or product.
func part(t *ir.Type, i int) *ir.Type {
	if t.IsProduct() {
		return t.Args[i]
	}
	return t.Elem()
}

func isText(t *ir.Type) bool { return t == ir.Str || t == ir.Bytes || t == ir.ByteArray }

// maxCode returns the greatest element of the text type t.
func maxCode(t *ir.Type) int64 {
	if t == ir.Str {
		return 0x10ffff
	}
	return 0xff
}
