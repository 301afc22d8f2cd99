package ir

import (
	"math"
	"math/big"
	"slices"
)

// Value is an immutable run-time value. Its Go type follows from its [Type]:
//
//	None, Unbound               nil
//	Bool                        bool
//	Int, Enum                   *big.Int
//	Float                       float64
//	sequences, Tuple, Record    Seq
//	Dict, Set, FrozenSet        Map
//	Union                       Variant
type Value = any

// Seq holds the elements of a sequence or the fields of a product.
type Seq []Value

// Map holds distinct keys in insertion order, and their values.
type Map struct{ Keys, Values Seq }

// Variant is a value of a union: which member it is, and its value as that.
type Variant struct {
	Type  *Type
	Value Value
}

// StrValue returns the value of the str with these code points.
func StrValue(text []rune) Seq {
	s := make(Seq, len(text))
	for i, c := range text {
		s[i] = big.NewInt(int64(c))
	}
	return s
}

// Runes returns the code points of a str, or the bytes of a byte string.
func (s Seq) Runes() []rune {
	text := make([]rune, len(s))
	for i, c := range s {
		text[i] = rune(c.(*big.Int).Int64())
	}
	return text
}

// Least returns the simplest value of t. Of a union it takes the first usable
// member, and there must be one.
func Least(t *Type, usable func(*Type) bool) Value {
	switch {
	case t == Bool:
		return false
	case t == Int || t.Kind == KEnum:
		return new(big.Int)
	case t == Float:
		return 0.0
	case t.IsSeq():
		return Seq{}
	case t.IsMap():
		return Map{}
	case t.IsProduct():
		fields := make(Seq, len(t.Args))
		for i, a := range t.Args {
			fields[i] = Least(a, usable)
		}
		return fields
	case t.Kind == KUnion:
		member := t.Args[slices.IndexFunc(t.Args, usable)]
		return Variant{Type: member, Value: Least(member, usable)}
	}
	return nil
}

// Identical is the meaning of [Eq] on two values of one type.
func Identical(a, b Value) bool {
	switch a := a.(type) {
	case *big.Int:
		return a.Cmp(b.(*big.Int)) == 0
	case float64:
		b := b.(float64)
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	case Seq:
		return slices.EqualFunc(a, b.(Seq), Identical)
	case Map:
		b := b.(Map)
		return Identical(a.Keys, b.Keys) && Identical(a.Values, b.Values)
	case Variant:
		b := b.(Variant)
		return a.Type == b.Type && Identical(a.Value, b.Value)
	}
	return a == b
}
