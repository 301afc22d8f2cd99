package smt

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// form is an atom, or a list if atom is "".
type form struct {
	atom string
	list []*form
}

func (f *form) is(head string, length int) bool {
	return len(f.list) >= length && f.list[0].atom == head
}

func readForms(text string) []*form {
	open := []*form{{}}
	for token := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text)) {
		top := open[len(open)-1]
		switch token {
		case "(":
			open = append(open, &form{})
			top.list = append(top.list, open[len(open)-1])
		case ")":
			open = open[:max(len(open)-1, 1)]
		default:
			top.list = append(top.list, &form{atom: token})
		}
	}
	return open[0].list
}

// refutation is Z3's reason for an answer of unsat.
type refutation struct {
	core  []string
	proof *form
}

// refutations runs a script that asks for n of them. One is nil if Z3 found none.
func (s *Solver) refutations(ctx context.Context, script string, n int) ([]*refutation, error) {
	reply, err := s.Ask(ctx, script)
	if err != nil {
		return nil, err
	}
	const parts = 4 // the answer, a count of steps, then a core and a proof, or errors for those two
	forms := readForms(reply)
	if len(forms) != parts*n {
		return nil, fmt.Errorf("%s: unexpected reply %.200q", s.dialect.Name, reply)
	}
	out := make([]*refutation, n)
	for i := range out {
		if forms[parts*i].atom == "unsat" {
			out[i] = &refutation{proof: forms[parts*i+3]}
			for _, name := range forms[parts*i+2].list {
				out[i].core = append(out[i].core, name.atom)
			}
		}
	}
	return out, nil
}

// read returns the outlines of the script's goals, by ID.
func (o *outliner) read(refutations []*refutation) map[int]*Outline {
	found := map[int]*Outline{}
	for i, a := range o.asked {
		if refutations[i] == nil {
			continue
		}
		r := proofReader{outliner: o, goal: i, named: map[string]*form{}, terms: map[*form]*logic.Term{}, seen: map[string]bool{}}
		for _, name := range refutations[i].core {
			r.add(name, nil)
		}
		r.scan(refutations[i].proof)
		found[a.id] = &Outline{o.Lifter, a.goal, r.found}
	}
	return found
}

// proofReader collects the instances in one proof. It drops any that it cannot read.
type proofReader struct {
	*outliner
	goal  int
	named map[string]*form // by let; Z3 gives a name to only one term
	terms map[*form]*logic.Term
	seen  map[string]bool
	found []Use
}

func (r *proofReader) resolve(f *form) *form {
	for {
		if r.named[f.atom] != nil {
			f = r.named[f.atom]
		} else if f.is("let", 3) {
			f = f.list[2]
		} else {
			return f
		}
	}
}

func (r *proofReader) scan(f *form) {
	if f.is("let", 3) {
		for _, binding := range f.list[1].list {
			r.named[binding.list[0].atom] = binding.list[1]
		}
	}
	for _, part := range f.list {
		r.scan(part)
	}
	// ((_ quant-inst VALUE...) (or (not (forall (BINDER...) (! BODY ... :qid NAME))) INSTANCE))
	if len(f.list) != 2 || !f.list[0].is("_", 3) || f.list[0].list[1].atom != "quant-inst" {
		return
	}
	q, values := f.list[1], f.list[0].list[2:]
	for _, head := range []string{"or", "not"} {
		if q = r.resolve(q); q.is(head, 2) {
			q = q.list[1]
		}
	}
	if q = r.resolve(q); !q.is("forall", 3) || len(q.list[1].list) != len(values) {
		return
	}
	bound := map[string]*logic.Term{}
	for i, binder := range q.list[1].list {
		bound[binder.list[0].atom] = r.value(values[i])
	}
	attributes := r.resolve(q.list[2]).list
	if i := slices.IndexFunc(attributes, func(a *form) bool { return a.atom == ":qid" }); i >= 0 {
		r.add(attributes[i+1].atom, bound)
	}
}

// add records the axiom of that name, at the values given for its variables.
func (r *proofReader) add(name string, bound map[string]*logic.Term) {
	n, err := strconv.Atoi(strings.TrimPrefix(name, "a"))
	if err != nil || n < 0 || n >= len(r.axioms) || r.goal < r.reaches[n].first || r.goal >= r.reaches[n].end {
		return
	}
	a := r.axioms[n]
	terms := slices.Concat([]*logic.Term{a.says}, a.Outer, a.Values)
	for _, v := range a.vars {
		value := bound["x"+strconv.Itoa(v.N)]
		if value == nil || value.Sort != v.Sort {
			value = r.b.Apply("any_"+v.Sort.Name, v.Sort)
		}
		name += " " + strconv.Itoa(value.ID)
		for i, t := range terms {
			terms[i] = r.b.Replace(t, v, value)
		}
	}
	if !r.seen[name] {
		r.seen[name] = true
		r.found = append(r.found, r.conjuncts(Use{a.Rule, a.Formula, terms[1 : 1+len(a.Outer)], terms[1+len(a.Outer):], terms[0]})...)
	}
}

// conjuncts returns a use for each thing that a quantified fact says, so that
// those which are not needed can be dropped.
func (o *outliner) conjuncts(u Use) (parts []Use) {
	q := u.Formula
	if u.Rule != Given || q.Op != logic.Forall || q.Args[0].Op != logic.And {
		return []Use{u}
	}
	for _, part := range q.Args[0].Args {
		// With a trigger, a quantifier keeps all its variables.
		u.Formula, u.says = o.b.Forall(q.Vars, part, q.Vars), o.Lift(part)
		for i, v := range q.Vars {
			u.says = o.b.Replace(u.says, v, u.Values[i])
		}
		parts = append(parts, u)
	}
	return parts
}

// value returns the closed term that f spells, or nil.
func (r *proofReader) value(f *form) *logic.Term {
	f = r.resolve(f)
	if t, ok := r.terms[f]; ok {
		return t
	}
	head, args := f, []*logic.Term(nil)
	if len(f.list) > 0 {
		head = f.list[0]
		for _, a := range f.list[1:] {
			args = append(args, r.value(a))
		}
	}
	if r.terms[f] = nil; !slices.Contains(args, nil) {
		r.terms[f] = r.applied(head, args)
	}
	return r.terms[f]
}

func (r *proofReader) applied(head *form, a []*logic.Term) *logic.Term {
	b := r.b
	if n, ok := new(big.Int).SetString(head.atom, 10); ok {
		return b.Num(n)
	}
	fold := func(op func(x, y *logic.Term) *logic.Term) *logic.Term {
		t := a[0]
		for _, next := range a[1:] {
			t = op(t, next)
		}
		return t
	}
	switch head.atom {
	case "true", "false":
		return b.Lit(head.atom == "true")
	case "not":
		return b.Not(a[0])
	case "and":
		return b.And(a...)
	case "or":
		return b.Or(a...)
	case "ite":
		return b.Ite(a[0], a[1], a[2])
	case "=":
		return fold(b.Define)
	case "<=":
		return fold(b.Le)
	case ">=":
		return b.Le(a[1], a[0])
	case "+":
		return fold(b.Add)
	case "*":
		return fold(b.Mul)
	case "div":
		return fold(b.Div)
	case "mod":
		return fold(b.Mod)
	case "-":
		if len(a) == 1 {
			return b.Neg(a[0])
		}
		return fold(b.Sub)
	}
	if t := r.meanings[head.atom]; t != nil && t.Op == logic.Ite {
		return t
	} else if t != nil {
		return rebuild(b, t, a)
	}
	return r.data(head, a)
}

// data applies a constructor, selector or tester of a product or sum.
func (r *proofReader) data(head *form, a []*logic.Term) *logic.Term {
	tester := head.is("_", 3)
	if tester {
		if head = head.list[2]; len(head.list) > 0 {
			head = head.list[0]
		}
	}
	name, member, _ := strings.Cut(head.atom, ".")
	kind := strings.TrimRight(member, "0123456789")
	n, err := strconv.Atoi(member[len(kind):])
	switch sort := r.types[name]; {
	case sort == nil || err != nil:
		return nil
	case tester && sort.Kind == logic.ProductSort:
		return r.b.True
	case tester:
		return r.b.Is(a[0], n)
	case kind == "make" && sort.Kind == logic.ProductSort:
		return r.b.Make(a...)
	case kind == "make":
		return r.b.Inject(sort, n, a[0])
	case sort.Kind == logic.ProductSort:
		return r.b.Get(a[0], n)
	}
	return r.b.As(a[0], n)
}
