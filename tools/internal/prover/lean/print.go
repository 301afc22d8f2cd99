package lean

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/lean/certify"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// printer writes one theorem. Booleans are propositions, sequences are lists,
// and products and unions nest to the right. Uninterpreted functions become the
// theorem's variables, and a long term that comes twice is named by a let.
//
// It makes every name. One from the user's code ends in "_" and a number, and no
// other does, so none can be a keyword or hide a part of the theory.
type printer struct {
	variables  []string // binders
	lets       []string
	hypotheses []string // binders

	uses    map[*logic.Term]int
	text    map[*logic.Term]phrase
	symbols map[logic.Symbol]string
	taken   map[string]int
	proof   *proof // if set, it names the functions that an outline made up
	shaped  bool   // the terms are those of a [certify.Shaper]
}

// phrase is text, and the precedence of its outermost operator in Lean.
type phrase struct {
	text  string
	level int
}

const (
	levelBinder   = 0
	levelOr       = 30
	levelAnd      = 35
	levelNot      = 40
	levelRelation = 50
	levelSum      = 65
	levelProduct  = 70
	levelApply    = 1000
	levelAtom     = 1024
)

// at returns the text for a place that needs that precedence.
func (f phrase) at(level int) string {
	if f.level < level {
		return "(" + f.text + ")"
	}
	return f.text
}

func call(head string, args ...phrase) phrase {
	if len(args) == 0 {
		return phrase{head, levelAtom}
	}
	return phrase{head + " " + join(args, " ", levelAtom), levelApply}
}

func join(parts []phrase, separator string, level int) string {
	texts := make([]string, len(parts))
	for i, f := range parts {
		texts[i] = f.at(level)
	}
	return strings.Join(texts, separator)
}

func infix(operator string, level int, parts ...phrase) phrase {
	return phrase{join(parts, operator, level+1), level}
}

func ascribed(f phrase, s *logic.Sort) phrase {
	return phrase{"(" + f.text + " : " + sortOf(s).text + ")", levelAtom}
}

func newPrinter() *printer {
	return &printer{uses: map[*logic.Term]int{}, text: map[*logic.Term]phrase{}, symbols: map[logic.Symbol]string{}, taken: map[string]int{}}
}

// count notes that t will be printed.
func (p *printer) count(t *logic.Term) {
	if p.uses[t]++; p.uses[t] == 1 {
		for _, a := range t.Args {
			p.count(a)
		}
	}
}

func (p *printer) name(prefix string) string {
	p.taken[prefix]++
	return prefix + strconv.Itoa(p.taken[prefix])
}

// assume adds a hypothesis and returns its name.
func (p *printer) assume(prefix, statement string) string {
	name := p.name(prefix)
	p.hypotheses = append(p.hypotheses, "("+name+" : "+statement+")")
	return name
}

// statement returns what follows the name of a theorem with that conclusion.
func (p *printer) statement(goal string) string {
	var out strings.Builder
	for _, v := range p.variables {
		out.WriteString(" " + v)
	}
	if len(p.lets) > 0 {
		out.WriteString(" :\n    " + strings.Join(p.lets, "\n    "))
		for _, h := range p.hypotheses {
			out.WriteString("\n    ∀ " + h + ",")
		}
	} else {
		for _, h := range p.hypotheses {
			out.WriteString("\n    " + h)
		}
		out.WriteString(" :")
	}
	return out.String() + "\n    " + goal
}

func sortOf(s *logic.Sort) phrase {
	args := make([]phrase, len(s.Args))
	for i, a := range s.Args {
		args[i] = sortOf(a)
	}
	switch s.Kind {
	case logic.BoolSort:
		return call("Prop")
	case logic.SeqSort:
		return call("List", args...)
	case logic.MapSort:
		return call("Dict", args...)
	case logic.ProductSort:
		if len(args) == 0 {
			return call("Unit")
		}
		return infix(" × ", levelAnd, args...)
	case logic.SumSort:
		union := args[len(args)-1]
		for i := len(args) - 2; i >= 0; i-- {
			union = call("Union2", args[i], union)
		}
		return union
	}
	return call(s.Name)
}

func (p *printer) declare(prefix string, args []*logic.Term, result *logic.Sort) string {
	name, sorts := p.name(prefix), ""
	for _, a := range args {
		sorts += sortOf(a.Sort).text + " → "
	}
	p.variables = append(p.variables, "("+name+" : "+sorts+sortOf(result).text+")")
	return name
}

func (p *printer) symbol(t *logic.Term) string {
	s := t.Symbol()
	if p.symbols[s] == "" {
		p.symbols[s] = p.declare(stem(t.Name)+"_", t.Args, t.Sort)
	}
	return p.symbols[s]
}

// stem returns the first word of a name, after the module that it may start with.
func stem(name string) string {
	name, _, _ = strings.Cut(name, "[")
	word := wordPattern().FindString(name[strings.LastIndex(name, ":")+1:])
	if word = strings.TrimLeft(word, "_0123456789"); word == "" {
		return "v"
	}
	return word
}

var wordPattern = lazyPattern(`\w+`)

func (p *printer) binders(vars []*logic.Term) (out string) {
	for _, v := range vars {
		out += " " + ascribed(p.term(v), v.Sort).text
	}
	return out
}

// quantify puts a binder of vars, if there are any, around body.
func (p *printer) quantify(binder string, vars []*logic.Term, separator, body string) string {
	if len(vars) == 0 {
		return body
	}
	return binder + p.binders(vars) + separator + body
}

func (p *printer) terms(terms []*logic.Term) []phrase {
	out := make([]phrase, len(terms))
	for i, t := range terms {
		out[i] = p.term(t)
	}
	return out
}

// shortText is the length up to which a shared term is simply printed again.
const shortText = 80

func (p *printer) term(t *logic.Term) phrase {
	if f, ok := p.text[t]; ok {
		return f
	}
	f := p.compose(t)
	if len(f.text) > shortText && p.uses[t] != 1 && t.Sort.Name != certify.ProofSort {
		name, vars := p.name("t"), smt.FreeVars(t)
		if let := "let " + name + p.binders(vars) + " : " + sortOf(t.Sort).text + " := " + f.text; p.proof.holdsWitness(t) {
			p.proof.choices = append(p.proof.choices, let)
		} else {
			p.lets = append(p.lets, let+";")
		}
		f = call(name, p.terms(vars)...)
	}
	p.text[t] = f
	return f
}

func (p *printer) compose(t *logic.Term) phrase {
	constant, isConstant := strings.CutPrefix(t.Name, certify.Constant)
	switch {
	case t.Op == logic.Forall:
		return phrase{p.quantify("∀", t.Vars, ", ", p.term(t.Args[0]).text), levelBinder}
	case isConstant && constant == certify.Lambda:
		last := len(t.Args) - 1
		return phrase{p.quantify(constant, t.Args[:last], " => ", p.compose(t.Args[last]).text), levelBinder}
	case isConstant:
		return call(constant, p.terms(t.Args)...)
	case p.shaped && t.IsNum(): // these two spare the elaborator a search for types
		return call("Int.ofNat", phrase{"nat_lit " + t.Num.String(), levelApply})
	case p.shaped && t.Op == logic.Eq:
		return call("Eq", p.terms(t.Args)...)
	case t.Op == logic.NonNeg:
		return p.comparison(t.Args[0].Linear())
	}
	a := p.terms(t.Args)
	switch t.Op {
	case logic.True:
		return call("True")
	case logic.False:
		return call("False")
	case logic.Bound:
		return call("x" + strconv.Itoa(t.N))
	case logic.Not:
		return phrase{"¬" + a[0].at(levelApply), levelNot}
	case logic.And:
		return infix(" ∧ ", levelAnd, a...)
	case logic.Or:
		return infix(" ∨ ", levelOr, a...)
	case logic.Ite:
		return ascribed(phrase{text: "if " + a[0].text + " then " + a[1].text + " else " + a[2].text}, t.Sort)
	case logic.Eq:
		return infix(" = ", levelRelation, p.typed(t.Args[0]), a[1])
	case logic.Linear:
		sum := logic.Sum{Num: t.Num, Coeffs: t.Coeffs, Terms: t.Args}
		if t.IsNum() && t.Num.Sign() < 0 {
			return phrase{t.Num.String(), levelSum}
		} else if plus, minus := p.side(sum, 1), p.side(sum, -1); len(minus) > 0 {
			return phrase{total(plus).text + " - " + join(minus, " - ", levelProduct), levelSum}
		} else {
			return total(plus)
		}
	case logic.DivBy:
		return infix(" / ", levelProduct, a[0], call(t.Num.String()))
	case logic.ModBy:
		return infix(" % ", levelProduct, a[0], call(t.Num.String()))
	case logic.Make:
		return ascribed(call("("+join(a, ", ", levelBinder)+")"), t.Sort)
	case logic.Seq:
		return ascribed(call("["+join(a, ", ", levelBinder)+"]"), t.Sort)
	case logic.Empty:
		return ascribed(call("empty"), t.Sort)
	case logic.Get, logic.Inject, logic.Is, logic.As:
		return member(t, a[0])
	case logic.At:
		return call("item", a...)
	case logic.Same:
		return call("same", p.typed(t.Args[0]), a[1])
	case logic.Apply:
		if t.Name == logic.NativeTimes {
			return infix(" * ", levelProduct, p.typed(t.Args[0]), a[1])
		} else if name := p.proof.standin(t.Name); name != "" {
			return call(name, a...)
		}
		return call(p.symbol(t), a...)
	}
	return call(t.Op.String(), a...)
}

// typed prints t so that Lean cannot take a numeral for a natural number.
func (p *printer) typed(t *logic.Term) phrase {
	if t.IsNum() {
		return ascribed(p.term(t), t.Sort)
	}
	return p.term(t)
}

// side returns the part of sum that has that sign, without the sign.
func (p *printer) side(sum logic.Sum, sign int) (parts []phrase) {
	for i, c := range sum.Coeffs {
		if size := new(big.Int).Abs(c).String(); c.Sign() == sign && size == "1" {
			parts = append(parts, p.term(sum.Terms[i]))
		} else if c.Sign() == sign {
			parts = append(parts, infix(" * ", levelProduct, call(size), p.term(sum.Terms[i])))
		}
	}
	if sum.Num.Sign() == sign {
		parts = append(parts, call(new(big.Int).Abs(sum.Num).String()))
	}
	return parts
}

func total(parts []phrase) phrase {
	switch len(parts) {
	case 0:
		return call("0")
	case 1:
		return parts[0]
	}
	return infix(" + ", levelSum, parts...)
}

// comparison prints 0 <= sum with no negative coefficient.
func (p *printer) comparison(sum logic.Sum) phrase {
	relation := " ≤ "
	if sum.Num.Cmp(big.NewInt(-1)) == 0 {
		sum.Num, relation = new(big.Int), " < "
	}
	left := total(p.side(sum, -1))
	if len(sum.Terms) == 0 {
		left = call("(" + left.text + " : Int)")
	}
	return infix(relation, levelRelation, left, total(p.side(sum, 1)))
}

// member prints an operation on one field or alternative of x.
func member(t *logic.Term, x phrase) phrase {
	whole := t.Args[0].Sort
	if t.Op == logic.Inject {
		whole = t.Sort
	}
	first, rest := "asLeft", "asRight"
	switch t.Op {
	case logic.Get:
		first, rest = "Prod.fst", "Prod.snd"
	case logic.Inject:
		if t.N < len(whole.Args)-1 {
			x = call("inLeft", x)
		}
		for range t.N {
			x = call("inRight", x)
		}
		return ascribed(x, whole)
	}
	var tests []phrase
	for range t.N {
		tests, x = append(tests, phrase{"¬" + call("isLeft", x).text, levelNot}), call(rest, x)
	}
	if t.N < len(whole.Args)-1 {
		tests, x = append(tests, call("isLeft", x)), call(first, x)
	}
	if t.Op != logic.Is {
		return x
	} else if len(tests) == 0 {
		return call("True")
	}
	return infix(" ∧ ", levelAnd, tests...)
}

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
