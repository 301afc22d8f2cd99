// Package logic is the first-order language that provers are asked in:
// integers, sequences, ordered maps, products, sums and quantifiers.
//
// Terms are hash-consed by a [Builder], so equal terms are one pointer and a
// formula is a graph whose size is linear in the program's. Bound variables
// are numbered by the depth of their binder, which makes the same quantifier
// built twice one term too. Constructors simplify as they go.
package logic

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"strings"
)

// SortKind is the outermost shape of a sort.
type SortKind uint8

// The kinds of sort. Every sort is inhabited.
const (
	BoolSort    SortKind = iota
	IntSort              // mathematical integers
	OpaqueSort           // known only by its name
	SeqSort              // finite sequences of Args[0]
	MapSort              // finite maps from Args[0] to Args[1], with an order on their keys
	ProductSort          // one of each of Args
	SumSort              // one of Args, tagged with its position
)

// Sort is the type of a term. Within a Builder, compare sorts with ==.
type Sort struct {
	Kind SortKind
	Args []*Sort
	Name string // made of letters, digits and underscores
}

// Op is the outermost operation of a term.
type Op uint8

// The operations. Below, a, b and c are Args.
const (
	True Op = iota
	False
	Bound // the variable bound at depth N
	Not
	And
	Or
	Ite
	Eq
	Linear // Num + the sum of Coeffs[i] * Args[i]; a numeral if there are no Args
	NonNeg // a >= 0
	DivBy  // a // Num, for Num > 0
	ModBy  // a % Num, for Num > 0
	Forall // a for all Vars
	Make   // the product of Args
	Get    // field N of a
	Inject // a as alternative N of a sum
	Is     // whether a is alternative N
	As     // alternative N of a; unspecified if it is another

	// The rest are applications: the operations that a trigger can match.

	Apply // the uninterpreted function Name

	// The theory's functions. Provers that lack them are given [Facts].

	Times    // a * b
	Div      // a // b as in Python; unspecified for b = 0
	Mod      // a % b as in Python; unspecified for b = 0
	Clamp    // the slice bound a on a length b: max(a + b, 0) if a < 0, else min(a, b)
	Seq      // the sequence of Args
	Len      // of a sequence
	At       // a[b], from the end if b < 0; unspecified out of range
	Push     // a with b appended
	Concat   // a followed by b
	Slice    // a[b:c]; unspecified unless 0 <= b, c <= len(a)
	Update   // a with element b replaced by c; unspecified unless 0 <= b < len(a)
	Contains // whether b is an element of a
	Within   // whether every element of a is between 0 and b inclusive
	Empty    // the empty map
	Has      // whether a has the key b
	Lookup   // a[b]; unspecified without the key
	Put      // a with key b set to c; a new key goes last
	Remove   // a without key b
	Keys     // the keys of a in order
	Same     // a = b, where a prover may have to compare contents to see it
)

var opNames = [...]string{
	"true", "false", "bound", "not", "and", "or", "ite", "=", "+", "nonneg", "divby", "modby", "forall",
	"make", "get", "inject", "is", "as", "apply", "times", "div", "mod", "clamp", "seq", "len", "at", "push", "concat",
	"slice", "update", "contains", "within", "empty", "has", "lookup", "put", "remove", "keys", "same",
}

func (op Op) String() string { return opNames[op] }

// MaxDepth bounds the nesting of binders.
const MaxDepth = 64

// Term is an immutable, hash-consed term.
type Term struct {
	Op       Op
	Sort     *Sort
	Args     []*Term
	N        int
	Name     string
	Num      *big.Int
	Coeffs   []*big.Int
	Vars     []*Term   // of a Forall
	Triggers [][]*Term // of a Forall; if empty, the prover chooses
	ID       int       // in order of creation
	Free     uint64    // bit d is set if the variable of depth d occurs free
}

// Builder makes and owns terms. It is not safe for concurrent use.
type Builder struct {
	Bool, Int   *Sort
	True, False *Term

	sorts   map[string]*Sort
	terms   map[string]*Term
	lengths map[*Term]*Term
	key     []byte
	fresh   int
}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder {
	b := &Builder{sorts: map[string]*Sort{}, terms: make(map[string]*Term, 256), lengths: map[*Term]*Term{}}
	b.Bool, b.Int = &Sort{Kind: BoolSort, Name: "Bool"}, &Sort{Kind: IntSort, Name: "Int"}
	b.True, b.False = b.intern(Term{Op: True, Sort: b.Bool}), b.intern(Term{Op: False, Sort: b.Bool})
	return b
}

// Size returns the number of terms made so far.
func (b *Builder) Size() int { return len(b.terms) }

// Opaque returns the uninterpreted sort of that name.
func (b *Builder) Opaque(name string) *Sort { return b.sort(OpaqueSort, name, nil) }

// SortOf returns the sequence, map, product or sum sort over args.
func (b *Builder) SortOf(kind SortKind, args ...*Sort) *Sort {
	name := [...]string{SeqSort: "Seq", MapSort: "Map", ProductSort: "Tup", SumSort: "Sum"}[kind]
	if kind >= ProductSort {
		name += fmt.Sprint(len(args))
	}
	for _, a := range args {
		name += "_" + a.Name
	}
	return b.sort(kind, name, args)
}

func (b *Builder) sort(kind SortKind, name string, args []*Sort) *Sort {
	if b.sorts[name] == nil {
		b.sorts[name] = &Sort{Kind: kind, Args: args, Name: name}
	}
	return b.sorts[name]
}

// Extensional reports whether seeing two values of s equal can take a
// comparison of contents.
func (s *Sort) Extensional() bool {
	for _, a := range s.Args {
		if s.Kind == SeqSort || s.Kind == MapSort || a.Extensional() {
			return true
		}
	}
	return false
}

func (b *Builder) intern(t Term) *Term {
	k := append(b.key[:0], byte(t.Op))
	k = append(append(k, t.Sort.Name...), 0)
	k = append(append(k, t.Name...), 0)
	k = binary.AppendUvarint(k, uint64(t.N))
	list := func(terms []*Term) {
		k = binary.AppendUvarint(k, uint64(len(terms)))
		for _, a := range terms {
			k = binary.AppendUvarint(k, uint64(a.ID))
		}
	}
	number := func(n *big.Int) {
		if n.IsInt64() {
			k = binary.AppendVarint(append(k, 0), n.Int64())
		} else {
			k = append(n.Append(append(k, 1), 16), 0)
		}
	}
	list(t.Args)
	list(t.Vars)
	for _, trigger := range t.Triggers {
		list(trigger)
	}
	if t.Num != nil {
		number(t.Num)
	}
	for _, c := range t.Coeffs {
		number(c)
	}
	if b.key = k; b.terms[string(k)] != nil {
		return b.terms[string(k)]
	}
	made := t
	made.ID, made.Free = len(b.terms), 0
	if t.Op == Bound {
		made.Free = 1 << t.N
	}
	for _, a := range t.Args {
		made.Free |= a.Free
	}
	for _, v := range t.Vars {
		made.Free &^= v.Free
	}
	b.terms[string(k)] = &made
	return &made
}

// Raw returns op(args) with no simplification.
func (b *Builder) Raw(op Op, sort *Sort, args ...*Term) *Term {
	return b.intern(Term{Op: op, Sort: sort, Args: args})
}

// With returns the operation of t at other operands, with no simplification.
func (b *Builder) With(t *Term, sort *Sort, args []*Term) *Term {
	changed := *t
	changed.Sort, changed.Args = sort, args
	return b.intern(changed)
}

// Bound returns the variable of the binder at that depth.
func (b *Builder) Bound(depth int, sort *Sort) *Term {
	return b.intern(Term{Op: Bound, Sort: sort, N: depth})
}

// Apply returns the uninterpreted function name at args.
func (b *Builder) Apply(name string, sort *Sort, args ...*Term) *Term {
	return b.intern(Term{Op: Apply, Sort: sort, Name: name, Args: args})
}

// Fresh returns a new uninterpreted function at args. Its name is hint, which
// is for readers only, then "!" and a number.
func (b *Builder) Fresh(hint string, sort *Sort, args ...*Term) *Term {
	b.fresh++
	return b.Apply(fmt.Sprintf("%s!%d", hint, b.fresh), sort, args...)
}

// IsApplication reports whether t applies an uninterpreted or a theory function.
func (t *Term) IsApplication() bool { return t.Op >= Apply }

// Symbol identifies the function that an application applies.
type Symbol struct {
	Op    Op
	Name  string // of an Apply
	Sort  *Sort  // of the first operand, or of the result for Seq, Empty and constants
	Arity int
}

// Symbol returns the function that the application t applies.
func (t *Term) Symbol() Symbol {
	s := Symbol{t.Op, t.Name, t.Sort, len(t.Args)}
	if len(t.Args) > 0 && t.Op != Seq {
		s.Sort = t.Args[0].Sort
	}
	return s
}

// Walk calls visit once on each term of t that is not in seen, operands first,
// and adds it to seen.
func (t *Term) Walk(seen map[*Term]bool, visit func(*Term)) {
	if seen[t] {
		return
	}
	seen[t] = true
	for _, a := range t.Args {
		a.Walk(seen, visit)
	}
	visit(t)
}

// String prints t as an S-expression, for tests and debugging.
func (t *Term) String() string {
	head := t.Op.String()
	switch t.Op {
	case Bound:
		return fmt.Sprint("?", t.N)
	case Apply:
		head = t.Name
	case Linear:
		if head = t.Num.String(); len(t.Args) > 0 {
			head = fmt.Sprint("+", t.Coeffs, t.Num)
		}
	case DivBy, ModBy:
		head += t.Num.String()
	case Get, Inject, Is, As:
		head += fmt.Sprint(t.N)
	}
	parts := []string{head}
	for _, a := range append(t.Vars[:len(t.Vars):len(t.Vars)], t.Args...) {
		parts = append(parts, a.String())
	}
	if len(parts) == 1 {
		return head
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// Matchable reports whether t can be part of a trigger: its variables are
// reached through applications and constructors only.
func (t *Term) Matchable() bool {
	switch {
	case t.Op == Bound:
		return true
	case t.Free == 0:
		return t.Sort.Kind != BoolSort || t.IsApplication() || len(t.Args) == 0
	case !t.IsApplication() && t.Op != Make && t.Op != Get && t.Op != Inject && t.Op != As:
		return false
	}
	for _, a := range t.Args {
		if !a.Matchable() {
			return false
		}
	}
	return true
}
