package ir

import (
	"slices"
	"strings"
	"sync"
)

// Kind is the outermost shape of a type.
type Kind uint8

// The kinds. Their numbers are stored in models, so kinds are only ever added.
const (
	KNever   Kind = iota // no value
	KNone                // None
	KUnbound             // the state of a local that has not been assigned
	KBool
	KInt
	KFloat
	KStr       // sequence of code points, as Int
	KBytes     // sequence of Int in 0..255
	KByteArray // the same, mutable
	KList
	KVarTuple // tuple[T, ...]
	KTuple    // fixed length
	KRecord   // an instance of exactly one class
	KEnum     // a member's ordinal
	KDict     // insertion-ordered
	KSet      // a map to None; the order of its keys is not Python's, see Shuffle
	KFrozenSet
	KUnion
)

// Type is an exact Python type. Types are interned: compare them with ==, and
// never change one. No type contains itself.
type Type struct {
	Kind Kind
	// Args are the element type of a sequence (Int for Str, Bytes and
	// ByteArray), the key and value types of a map (None for a set's values),
	// the fields of a tuple or record, or the members of a union.
	Args []*Type
	Decl Decl // of a record or an enum, or the name of a library's kind of list or dict
	key  string
}

// Decl is what a class statement says about a record or an enum.
type Decl struct {
	Module, Name string
	Flavor       Flavor
	Names        []string // field names, or member names by ordinal
}

// Flavor says how a record is built and whether it can change.
type Flavor uint8

// The flavors of record.
const (
	FrozenDataclass Flavor = iota
	NamedTuple
	Dataclass // mutable
	Object    // an ordinary class, mutable
	Internal  // an immutable library value, such as a match, that no caller can pass in
)

// The types without arguments.
var (
	Never     = &Type{Kind: KNever, key: "Never"}
	None      = &Type{Kind: KNone, key: "None"}
	Unbound   = &Type{Kind: KUnbound, key: "Unbound"}
	Bool      = &Type{Kind: KBool, key: "bool"}
	Int       = &Type{Kind: KInt, key: "int"}
	Float     = &Type{Kind: KFloat, key: "float"}
	Str       = &Type{Kind: KStr, Args: []*Type{Int}, key: "str"}
	Bytes     = &Type{Kind: KBytes, Args: []*Type{Int}, key: "bytes"}
	ByteArray = &Type{Kind: KByteArray, Args: []*Type{Int}, key: "bytearray"}
)

var interned sync.Map

func intern(kind Kind, args []*Type, decl Decl) *Type {
	t := &Type{Kind: kind, Args: slices.Clone(args), Decl: decl}
	t.key = t.format(true)
	got, _ := interned.LoadOrStore(t.key, t)
	return got.(*Type)
}

// ListOf returns list[elem]. The type of an empty display is list[Never].
func ListOf(elem *Type) *Type { return intern(KList, []*Type{elem}, Decl{}) }

// VarTupleOf returns tuple[elem, ...].
func VarTupleOf(elem *Type) *Type { return intern(KVarTuple, []*Type{elem}, Decl{}) }

// TupleOf returns the fixed-length tuple of fields.
func TupleOf(fields ...*Type) *Type { return intern(KTuple, fields, Decl{}) }

// DictOf returns dict[key, value].
func DictOf(key, value *Type) *Type { return intern(KDict, []*Type{key, value}, Decl{}) }

// SetOf returns set[elem].
func SetOf(elem *Type) *Type { return intern(KSet, []*Type{elem, None}, Decl{}) }

// FrozenSetOf returns frozenset[elem].
func FrozenSetOf(elem *Type) *Type { return intern(KFrozenSet, []*Type{elem, None}, Decl{}) }

// RecordOf returns the type of the instances of a class.
func RecordOf(decl Decl, fields ...*Type) *Type { return intern(KRecord, fields, decl) }

// EnumOf returns the type of the members of an enumeration.
func EnumOf(decl Decl) *Type { return intern(KEnum, nil, decl) }

// UnionOf returns the flattened, ordered union; of one member, that member.
func UnionOf(types ...*Type) *Type {
	var members []*Type
	for _, t := range types {
		members = append(members, t.Members()...)
	}
	slices.SortFunc(members, func(a, b *Type) int { return strings.Compare(a.key, b.key) })
	switch members = slices.Compact(members); len(members) {
	case 0:
		return Never
	case 1:
		return members[0]
	}
	return intern(KUnion, members, Decl{})
}

// MakeType rebuilds any type from its parts.
func MakeType(kind Kind, args []*Type, decl Decl) *Type {
	for _, t := range []*Type{Never, None, Unbound, Bool, Int, Float, Str, Bytes, ByteArray} {
		if t.Kind == kind {
			return t
		}
	}
	if kind == KUnion {
		return UnionOf(args...)
	}
	return intern(kind, args, decl)
}

// Members returns the alternatives of a union, none for Never, or else t alone.
func (t *Type) Members() []*Type {
	switch t.Kind {
	case KUnion:
		return t.Args
	case KNever:
		return nil
	}
	return []*Type{t}
}

// IsSeq reports whether t is a variable-length sequence.
func (t *Type) IsSeq() bool { return KStr <= t.Kind && t.Kind <= KVarTuple }

// IsMap reports whether t is a dict, set or frozenset.
func (t *Type) IsMap() bool { return KDict <= t.Kind && t.Kind <= KFrozenSet }

// IsProduct reports whether t is a fixed tuple or a record.
func (t *Type) IsProduct() bool { return t.Kind == KTuple || t.Kind == KRecord }

// Elem returns the element type of a sequence or the key type of a map.
func (t *Type) Elem() *Type { return t.Args[0] }

// Mutable reports whether an object of exactly this type can itself change.
func (t *Type) Mutable() bool {
	switch t.Kind {
	case KList, KByteArray, KDict, KSet:
		return true
	case KRecord:
		return t.Decl.Flavor == Dataclass || t.Decl.Flavor == Object
	}
	return false
}

// Contains reports whether t, or a type inside it, satisfies pred.
func (t *Type) Contains(pred func(*Type) bool) bool {
	return pred(t) || slices.ContainsFunc(t.Args, func(a *Type) bool { return a.Contains(pred) })
}

// Widens reports whether every value of t is a value of u, so that [Cast] from
// t to u is total. Containers are covariant, which is sound for values.
func (t *Type) Widens(u *Type) bool {
	switch {
	case t == u:
		return true
	case t.Kind == KUnion || t.Kind == KNever || u.Kind == KUnion:
		return !slices.ContainsFunc(t.Members(), func(m *Type) bool { return m.In(u) == nil })
	case t.Kind == KTuple && u.Kind == KVarTuple:
		return !slices.ContainsFunc(t.Args, func(f *Type) bool { return !f.Widens(u.Elem()) })
	case t.Kind != u.Kind || t.Decl.Name != u.Decl.Name || t.Kind == KRecord || t.Kind == KEnum:
		return false
	}
	return slices.EqualFunc(t.Args, u.Args, (*Type).Widens)
}

// In returns the member of u that [Cast] turns a value of the non-union t
// into, or nil if there is none.
func (t *Type) In(u *Type) *Type {
	members := u.Members()
	if slices.Contains(members, t) {
		return t
	}
	if i := slices.IndexFunc(members, t.Widens); i >= 0 {
		return members[i]
	}
	return nil
}

// Key identifies the type, the schemas of its records included.
func (t *Type) Key() string { return t.key }

// String spells the type as an annotation.
func (t *Type) String() string { return t.format(false) }

func (t *Type) format(exact bool) string {
	if t.Decl.Name != "" && (t.IsSeq() || t.IsMap()) {
		plain := (&Type{Kind: t.Kind, Args: t.Args}).format(exact)
		return t.Decl.Name + plain[strings.IndexByte(plain, '['):]
	}
	args := make([]string, len(t.Args))
	for i, a := range t.Args {
		if args[i] = a.key; !exact {
			args[i] = a.String()
		}
	}
	list := strings.Join(args, ", ")
	switch t.Kind {
	case KList:
		return "list[" + list + "]"
	case KVarTuple:
		return "tuple[" + list + ", ...]"
	case KTuple:
		if list == "" {
			list = "()"
		}
		return "tuple[" + list + "]"
	case KDict:
		return "dict[" + list + "]"
	case KSet:
		return "set[" + args[0] + "]"
	case KFrozenSet:
		return "frozenset[" + args[0] + "]"
	case KUnion:
		if !exact && t.Args[0] == None {
			args = append(args[1:], args[0])
		}
		return strings.Join(args, " | ")
	case KRecord, KEnum:
		if !exact {
			return t.Decl.Name
		}
		tag := string([]byte{'a' + byte(t.Kind), '0' + byte(t.Decl.Flavor)})
		return t.Decl.Module + ":" + t.Decl.Name + "#" + tag + "{" + strings.Join(t.Decl.Names, ",") + ";" + list + "}"
	}
	return t.key
}
