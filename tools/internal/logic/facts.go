package logic

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/scanner"
)

//go:embed facts.txt
var factsText string

// Fact is a true statement about the theory's functions.
type Fact struct {
	Name string
	Term *Term // a Forall with triggers, or closed
}

// sexpr is an atom, or a list if atom is "".
type sexpr struct {
	atom string
	list []sexpr
}

var factForms = sync.OnceValue(func() []sexpr {
	var s scanner.Scanner
	s.Init(strings.NewReader(factsText))
	s.Mode = scanner.ScanIdents
	s.IsIdentRune = func(c rune, _ int) bool { return c > ' ' && c != '(' && c != ')' && c != ';' }
	var list func() []sexpr
	list = func() (out []sexpr) {
		for {
			switch s.Scan() {
			case ')', scanner.EOF:
				return out
			case '(':
				out = append(out, sexpr{list: list()})
			case ';':
				for s.Next() != '\n' {
				}
			default:
				out = append(out, sexpr{atom: s.TokenText()})
			}
		}
	}
	return list()
})

// Facts returns every fact of facts.txt, for sequences of elem and for maps
// from key to value.
func (b *Builder) Facts(elem, key, value *Sort) []Fact {
	var facts []Fact
	for _, form := range factForms() {
		facts = append(facts, b.fact(form, b.SortOf(SeqSort, elem), b.SortOf(MapSort, key, value)))
	}
	return facts
}

// factReader turns one form of facts.txt into a term.
type factReader struct {
	*Builder
	seq, dict *Sort
	vars      []*Term
	names     map[string]*Term
}

func (b *Builder) fact(form sexpr, seq, dict *Sort) Fact {
	r := factReader{Builder: b, seq: seq, dict: dict, names: map[string]*Term{}}
	last := len(form.list) - 1
	var triggers [][]*Term
	for _, trigger := range form.list[1:last] {
		triggers = append(triggers, r.terms(trigger.list))
	}
	vars := slices.Clone(r.vars)
	return Fact{form.list[0].atom, b.Forall(vars, r.term(form.list[last]), triggers...)}
}

func (r *factReader) terms(forms []sexpr) []*Term {
	out := make([]*Term, len(forms))
	for i, f := range forms {
		out[i] = r.term(f)
	}
	return out
}

func (r *factReader) variable(name string) *Term {
	if r.names[name] == nil {
		sort := r.Int
		switch name {
		case "s", "t":
			sort = r.seq
		case "x", "y":
			sort = r.seq.Args[0]
		case "z":
			sort = r.SortOf(SeqSort, r.Int)
		case "m", "o":
			sort = r.dict
		case "k", "l":
			sort = r.dict.Args[0]
		case "v":
			sort = r.dict.Args[1]
		}
		r.names[name] = r.Bound(len(r.vars), sort)
		r.vars = append(r.vars, r.names[name])
	}
	return r.names[name]
}

// NativeTimes names the Apply that stands for a prover's own multiplication.
const NativeTimes = "*"

func (r *factReader) term(form sexpr) *Term {
	if n, err := strconv.Atoi(form.atom); err == nil {
		return r.Small(n)
	} else if form.atom != "" {
		return r.variable(form.atom)
	}
	head := form.list[0].atom
	if head == "exists" {
		return r.Exists([]*Term{r.variable(form.list[1].atom)}, r.term(form.list[2]))
	}
	a := r.terms(form.list[1:])
	switch head {
	case "and":
		return r.And(a...)
	case "or":
		return r.Or(a...)
	case "not":
		return r.Not(a[0])
	case "=>":
		return r.Implies(a[0], a[1])
	case "ite":
		return r.Ite(a[0], a[1], a[2])
	case "=":
		return r.Define(a[0], a[1])
	case "same":
		return r.Eq(a[0], a[1])
	case "<":
		return r.Lt(a[0], a[1])
	case "<=":
		return r.Le(a[0], a[1])
	case "+":
		return r.Add(a[0], a[1])
	case "-":
		return r.Sub(a[0], a[1])
	case NativeTimes:
		return r.Apply(head, r.Int, a...)
	}
	op, sort := Op(slices.Index(opNames[:], head)), r.Int
	switch op {
	case Contains, Within, Has:
		sort = r.Bool
	case Push, Concat, Slice, Update, Put, Remove:
		sort = a[0].Sort
	case At:
		sort = a[0].Sort.Args[0]
	case Lookup:
		sort = a[0].Sort.Args[1]
	case Keys:
		sort = r.SortOf(SeqSort, a[0].Sort.Args[0])
	case Empty:
		sort = r.dict
	}
	return r.Raw(op, sort, a...)
}

// DisplayFact says what the sequence of n given elements holds.
func (b *Builder) DisplayFact(sort *Sort, n int) Fact {
	vars := make([]*Term, n)
	for i := range vars {
		vars[i] = b.Bound(i, sort.Args[0])
	}
	s := b.Raw(Seq, sort, vars...)
	return Fact{"display", b.Forall(vars, b.display(s), []*Term{s})}
}

func (b *Builder) display(s *Term) *Term {
	parts := []*Term{b.Eq(b.Raw(Len, b.Int, s), b.Small(len(s.Args)))}
	for i, e := range s.Args {
		parts = append(parts, b.Define(b.Raw(At, e.Sort, s, b.Small(i)), e))
	}
	return b.And(parts...)
}

// TableFacts say that s has max(n, 0) elements, and that element i is elem. There is always such an s.
func (b *Builder) TableFacts(s, n, i, elem *Term) []*Term {
	return []*Term{
		b.Eq(b.Len(s), b.Ite(b.NonNeg(n), n, b.Small(0))),
		b.Forall([]*Term{i}, b.Implies(b.InRange(b.Small(0), i, n), b.Define(b.At(s, i), elem))),
	}
}

// ShuffleFacts hold if out has the elements of s in any order. They bind variables from depth on.
func (b *Builder) ShuffleFacts(out, s *Term, depth int) []*Term {
	x, i, j := b.Bound(depth, s.Sort.Args[0]), b.Bound(depth, b.Int), b.Bound(depth+1, b.Int)
	member := func(x *Term) *Term {
		if s.Op == Keys {
			return b.Has(s.Args[0], x)
		}
		return b.Contains(s, x)
	}
	facts := []*Term{
		b.Eq(b.Len(out), b.Len(s)),
		b.Forall([]*Term{x}, b.Eq(b.Contains(out, x), member(x))),
		b.Forall([]*Term{i}, b.Implies(b.InRange(b.Small(0), i, b.Len(out)), member(b.At(out, i)))),
	}
	if s.Op == Keys {
		ordered := b.And(b.NonNeg(i), b.Lt(i, j), b.Lt(j, b.Len(out)))
		facts = append(facts, b.Forall([]*Term{i, j}, b.Implies(ordered, b.Not(b.Define(b.At(out, i), b.At(out, j))))))
	}
	return facts
}

// SameFact says when two products, or two sums, are equal.
func (b *Builder) SameFact(sort *Sort) Fact {
	x, y := b.Bound(0, sort), b.Bound(1, sort)
	same := b.Raw(Same, b.Bool, x, y)
	body := b.And(b.Eq(same, b.Define(x, y)), b.Implies(b.sameParts(x, y), same))
	return Fact{"same_parts", b.Forall([]*Term{x, y}, body, []*Term{same})}
}

// CongruenceFact says that the function applied in t gives equal results for
// equal operands, in a way that makes a prover compare their contents.
func (b *Builder) CongruenceFact(t *Term) Fact {
	n := len(t.Args)
	vars, equal := make([]*Term, 2*n), make([]*Term, n)
	for i, a := range t.Args {
		vars[i], vars[n+i] = b.Bound(i, a.Sort), b.Bound(n+i, a.Sort)
		equal[i] = b.Eq(vars[i], vars[n+i])
	}
	x, y := b.Apply(t.Name, t.Sort, vars[:n]...), b.Apply(t.Name, t.Sort, vars[n:]...)
	return Fact{"rare_congruence", b.Forall(vars, b.Implies(b.And(equal...), b.Define(x, y)), []*Term{x, y})}
}
