package smt

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// printer writes a script. Every name in it is made here, by numbering in
// order of first use, so that no name of the user's can disturb a proof.
//
// Sequences and maps are uninterpreted sorts, known by logic's facts. A term
// that is used twice is defined once. A closed if-then-else becomes a constant,
// since a pattern may not hold one.
type printer struct {
	b     *logic.Builder
	check string
	out   strings.Builder
	goals []int

	uses    map[*logic.Term]int
	text    map[*logic.Term]string
	sorts   map[*logic.Sort]string
	symbols map[logic.Symbol]string
	names   int
	scopes  [][]func() // for each open scope, how to forget what it declared
}

func newPrinter(b *logic.Builder, check string) *printer {
	return &printer{
		b: b, check: check, uses: map[*logic.Term]int{}, text: map[*logic.Term]string{},
		sorts: map[*logic.Sort]string{b.Bool: "Bool", b.Int: "Int"}, symbols: map[logic.Symbol]string{},
	}
}

func (p *printer) script(facts []logic.Fact, steps []logic.Step) string {
	logic.Terms(steps, p.use)
	for _, f := range facts {
		p.use(f.Term)
		p.command("assert", p.term(f.Term))
	}
	p.steps(steps)
	return p.out.String()
}

func (p *printer) use(t *logic.Term) {
	if p.uses[t]++; p.uses[t] == 1 {
		for _, a := range t.Args {
			p.use(a)
		}
	}
}

func (p *printer) steps(steps []logic.Step) {
	for _, s := range steps {
		switch {
		case s.Fact != nil:
			p.command("assert", p.term(s.Fact))
		case s.Goal != nil:
			goal := p.term(s.Goal)
			p.out.WriteString("(push 1)\n(assert (not " + goal + "))\n" + p.check + "(pop 1)\n")
			p.goals = append(p.goals, s.ID)
		default:
			p.scoped(func() { p.steps(s.Scope) })
		}
	}
}

func (p *printer) scoped(body func()) {
	p.out.WriteString("(push 1)\n")
	p.scopes = append(p.scopes, nil)
	body()
	for _, forget := range p.scopes[len(p.scopes)-1] {
		forget()
	}
	p.scopes = p.scopes[:len(p.scopes)-1]
	p.out.WriteString("(pop 1)\n")
}

// remember sets m[key] until the current scope ends.
func remember[K comparable](p *printer, m map[K]string, key K, text string) string {
	m[key] = text
	p.onClose(func() { delete(m, key) })
	return text
}

// onClose has f run when the current scope ends, if there is one.
func (p *printer) onClose(f func()) {
	if n := len(p.scopes); n > 0 {
		p.scopes[n-1] = append(p.scopes[n-1], f)
	}
}

func (p *printer) command(parts ...string) { p.out.WriteString(list(parts...) + "\n") }

func list(parts ...string) string { return "(" + strings.Join(parts, " ") + ")" }

// apply is list, but for a function with no operands.
func apply(head string, args ...string) string {
	if len(args) == 0 {
		return head
	}
	return "(" + head + " " + strings.Join(args, " ") + ")"
}

func (p *printer) name(prefix string) string {
	p.names++
	return prefix + "!" + strconv.Itoa(p.names)
}

func (p *printer) sort(s *logic.Sort) string {
	if name, ok := p.sorts[s]; ok {
		return name
	}
	name := p.name("S")
	var parts []string
	for i, a := range s.Args {
		part := list(fmt.Sprintf("%s.get%d", name, i), p.sort(a))
		if s.Kind == logic.SumSort {
			part = list(fmt.Sprintf("%s.make%d", name, i), part)
		}
		parts = append(parts, part)
	}
	switch s.Kind {
	case logic.ProductSort:
		p.command("declare-datatype", name, list(list(append([]string{name + ".make0"}, parts...)...)))
	case logic.SumSort:
		p.command("declare-datatype", name, list(parts...))
	default:
		p.command("declare-sort", name, "0")
	}
	return remember(p, p.sorts, s, name)
}

func (p *printer) symbol(t *logic.Term) string {
	s := t.Symbol()
	if s.Name == logic.NativeTimes {
		return "*"
	} else if name, ok := p.symbols[s]; ok {
		return name
	}
	name, sorts := p.name(t.Op.String()), make([]string, len(t.Args))
	for i, a := range t.Args {
		sorts[i] = p.sort(a.Sort)
	}
	p.command("declare-fun", name, list(sorts...), p.sort(t.Sort))
	return remember(p, p.symbols, s, name)
}

// shortText is the length up to which a shared term is simply printed again.
const shortText = 60

func (p *printer) term(t *logic.Term) string {
	if text, ok := p.text[t]; ok {
		return text
	}
	text := p.compose(t, p.term)
	switch {
	case t.Free == 0 && t.Op == logic.Ite && t.Sort != p.b.Bool:
		name := p.name("c")
		p.command("declare-fun", name, "()", p.sort(t.Sort))
		p.command("assert", list("=", name, text))
		if x, y := t.Args[1], t.Args[2]; x.IsNum() && y.IsNum() {
			bounds := []*big.Int{x.Num, y.Num}
			slices.SortFunc(bounds, (*big.Int).Cmp)
			p.command("assert", list("<=", numeral(bounds[0]), name, numeral(bounds[1])))
		}
		text = name
	case len(text) > shortText && p.uses[t] != 1 && t.Op != logic.Forall:
		vars := freeVars(t)
		name, args := p.name("d"), make([]string, len(vars))
		for i, v := range vars {
			args[i] = p.term(v)
		}
		p.command("define-fun", name, p.binders(vars), p.sort(t.Sort), text)
		text = apply(name, args...)
	}
	return remember(p, p.text, t, text)
}

// pattern prints a trigger term, with no defined function over its variables.
func (p *printer) pattern(t *logic.Term) string {
	if t.Free == 0 {
		return p.term(t)
	}
	return p.compose(t, p.pattern)
}

func freeVars(t *logic.Term) []*logic.Term {
	var vars []*logic.Term
	for free := t.Free; free != 0; free &= free - 1 {
		bit, v := uint64(1)<<bits.TrailingZeros64(free), t
		for v.Op != logic.Bound {
			v = v.Args[slices.IndexFunc(v.Args, func(a *logic.Term) bool { return a.Free&bit != 0 })]
		}
		vars = append(vars, v)
	}
	return vars
}

func (p *printer) binders(vars []*logic.Term) string {
	parts := make([]string, len(vars))
	for i, v := range vars {
		parts[i] = list(p.term(v), p.sort(v.Sort))
	}
	return list(parts...)
}

func numeral(n *big.Int) string {
	if n.Sign() < 0 {
		return "(- " + n.String()[1:] + ")"
	}
	return n.String()
}

func (p *printer) compose(t *logic.Term, operand func(*logic.Term) string) string {
	if t.Op == logic.Forall {
		return p.quantifier(t)
	}
	args := make([]string, len(t.Args))
	for i, a := range t.Args {
		args[i] = operand(a)
	}
	switch t.Op {
	case logic.True, logic.False, logic.Not, logic.And, logic.Or, logic.Ite, logic.Eq:
		return apply(t.Op.String(), args...)
	case logic.Bound:
		return "x" + strconv.Itoa(t.N)
	case logic.Linear:
		for i, c := range t.Coeffs {
			if !c.IsInt64() || c.Int64() != 1 {
				args[i] = list("*", numeral(c), args[i])
			}
		}
		if t.Num.Sign() != 0 || len(args) == 0 {
			args = append(args, numeral(t.Num))
		}
		if len(args) == 1 {
			return args[0]
		}
		return apply("+", args...)
	case logic.NonNeg:
		return list(">=", args[0], "0")
	case logic.DivBy:
		return list("div", args[0], t.Num.String())
	case logic.ModBy:
		return list("mod", args[0], t.Num.String())
	case logic.Make, logic.Inject:
		return apply(fmt.Sprintf("%s.make%d", p.sort(t.Sort), t.N), args...)
	case logic.Get, logic.As:
		return apply(fmt.Sprintf("%s.get%d", p.sort(t.Args[0].Sort), t.N), args...)
	case logic.Is:
		return apply(fmt.Sprintf("(_ is %s.make%d)", p.sort(t.Args[0].Sort), t.N), args...)
	}
	return apply(p.symbol(t), args...)
}

func (p *printer) quantifier(t *logic.Term) string {
	body, triggers := t.Args[0], t.Triggers
	if len(triggers) == 0 {
		if body, triggers = chooseTriggers(p.b, t); body != t.Args[0] {
			p.use(body)
		}
	}
	parts := []string{p.term(body)}
	for _, trigger := range triggers {
		terms := make([]string, len(trigger))
		for i, term := range trigger {
			terms[i] = p.pattern(term)
		}
		parts = append(parts, ":pattern", list(terms...))
	}
	if len(triggers) > 0 {
		parts[0] = apply("!", parts...)
	}
	return list("forall", p.binders(t.Vars), parts[0])
}
