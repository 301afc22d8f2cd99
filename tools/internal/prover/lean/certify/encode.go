package certify

// This file writes a refutation in the format that the head of checker.lean gives.
// The checker's steps derive nogoods: sets of literals that cannot all hold, which are
// clauses with each literal negated. The last must hold only conjuncts of hypotheses.

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

type rule uint

// The rules up to keep are the checker's, by number.
const (
	take    rule = iota // at implies its part
	join                // its parts imply at
	addUp               // sum is a false inequality
	recall              // a nogood that was kept
	resolve             // two nogoods, with a literal and its negation
	keep                // a nogood, then steps that may recall it
	chain               // start, resolved with each link in turn
)

type derivation struct {
	rule     rule
	premises []literal // the whole clause, except for a chain
	at, part literal
	sum      []multiple
	start    *clause
	links    []link
}

// link is a clause that forces a literal.
type link struct {
	forced literal
	reason *clause
}

// contradiction returns the clause that denies the inequalities of a false sum.
func contradiction(sum []multiple) *clause {
	literals := make([]literal, len(sum))
	for i, m := range sum {
		literals[i] = m.not()
	}
	return leaf(derivation{rule: addUp, sum: sum}, literals...)
}

const (
	fieldBits = 24
	ruleBits  = 3
	wordBits  = 2*fieldBits + 4
)

// The kinds of node: those of a formula, then those of an integer.
const (
	andNode, orNode, atMostNode, propNode       = 0, 1, 2, 3
	addNode, intNode, mulNode, numNode, subNode = 0, 1, 2, 3, 4
)

type node struct {
	kind, left, right int
	numeral           *big.Int
}

type encoder struct {
	*solver
	Certificate
	hypotheses []Hypothesis

	nogoods map[*clause]*big.Int
	uses    map[*clause]int
	order   []*clause       // each after those that it uses
	kept    map[*clause]int // the position of each among the kept
	nodes   []node
	ids     map[term]int
	weights map[term]*big.Int
	links   int
	steps   int
}

// cost estimates how long Lean takes, in steps of the checker.
func (e *encoder) cost() int { return e.steps + 2*len(e.nodes) + 10*len(e.hypotheses) }

// maxLinks is the most resolutions in a certificate. The kernel takes a minute and gigabytes for that many.
const maxLinks = 15_000

// encode returns nil if the refutation is too long.
func (s *solver) encode(conflict *clause) *encoder {
	e := &encoder{solver: s, nogoods: map[*clause]*big.Int{}, uses: map[*clause]int{}, kept: map[*clause]int{}, ids: map[term]int{}, weights: map[term]*big.Int{}}
	e.nodes, e.Ints, e.Base = []node{{}}, []term{s.b.Small(1)}, big.NewInt(2)
	// What was forced before any decision is resolved away once, at the end.
	last := &clause{derivation: derivation{rule: chain, start: conflict}}
	nogood := new(big.Int).Set(e.nogood(conflict))
	for _, l := range slices.Backward(s.trail) {
		if v := s.of(l); nogood.Bit(int(l)) == 1 && v.given[l&1] == nil {
			last.links = append(last.links, link{l, v.reason})
			e.resolve(nogood, link{l, v.reason})
		}
	}
	for l := range literal(nogood.BitLen()) {
		if h := s.of(l).given[l&1]; nogood.Bit(int(l)) == 1 && !slices.Contains(e.hypotheses, *h) {
			e.hypotheses = append(e.hypotheses, *h)
		}
	}
	root := s.conjunction(append(e.hypotheses, e.hypotheses[:max(0, 2-len(e.hypotheses))]...))
	e.Root, e.Proof = e.formula(root.Formula)/2, root.Proof

	if e.count(last); e.links > maxLinks {
		return nil
	}
	var shared []*big.Int
	for _, c := range e.order {
		if e.uses[c] > 1 && (c.rule == addUp || c.rule == chain) {
			shared = append(shared, e.code(c))
			e.kept[c] = len(e.kept)
		}
	}
	e.Steps = e.code(last)
	for _, code := range slices.Backward(shared) {
		e.Steps = e.step(keep, 0, pair(code, e.Steps))
	}
	e.Table = e.table()
	return e
}

func (s *solver) conjunction(all []Hypothesis) Hypothesis {
	if len(all) == 1 {
		return all[0]
	}
	x, y := s.conjunction(all[:len(all)/2]), s.conjunction(all[len(all)/2:])
	return Hypothesis{s.And(x.Formula, y.Formula), s.Proof("And.intro", x.Proof, y.Proof)}
}

// nogood returns the set that the checker derives for c, by the solver's numbers.
func (e *encoder) nogood(c *clause) *big.Int {
	if e.nogoods[c] == nil {
		set := new(big.Int)
		for _, l := range c.premises {
			set.SetBit(set, int(l.not()), 1)
		}
		if c.rule == chain {
			set.Set(e.nogood(c.start))
		}
		for _, next := range c.links {
			e.resolve(set, next)
		}
		e.nogoods[c] = set
	}
	return e.nogoods[c]
}

func (e *encoder) resolve(set *big.Int, with link) {
	set.SetBit(set, int(with.forced), 0)
	set.Or(set, new(big.Int).SetBit(e.nogood(with.reason), int(with.forced.not()), 0))
}

// direct skips chains that have no links.
func direct(c *clause) *clause {
	for c.rule == chain && len(c.links) == 0 {
		c = c.start
	}
	return c
}

func (e *encoder) count(c *clause) {
	c = direct(c)
	if e.uses[c]++; e.uses[c] > 1 {
		return
	} else if c.rule == chain {
		e.count(c.start)
	}
	for _, next := range c.links {
		e.count(next.reason)
	}
	e.order, e.links = append(e.order, c), e.links+len(c.links)
}

func prefixed(field int, bits uint, rest *big.Int) *big.Int {
	out := new(big.Int).Lsh(rest, bits)
	return out.Or(out, big.NewInt(int64(field)))
}

func pair(first, second *big.Int) *big.Int {
	both := new(big.Int).Lsh(second, uint(first.BitLen()))
	return prefixed(first.BitLen(), fieldBits, both.Or(both, first))
}

func (e *encoder) step(r rule, n int, rest *big.Int) *big.Int {
	e.steps++
	return prefixed(n<<ruleBits|int(r), fieldBits, rest)
}

func (e *encoder) code(c *clause) *big.Int {
	c = direct(c)
	if position, ok := e.kept[c]; ok {
		return e.step(recall, len(e.kept)-1-position, new(big.Int))
	}
	switch c.rule {
	case take:
		return e.step(take, e.id(c.at), big.NewInt(int64(e.id(c.part))))
	case join:
		return e.step(join, e.id(c.at), new(big.Int))
	case addUp:
		return e.addUp(c.sum)
	}
	code := e.code(c.start)
	for _, next := range c.links {
		code = e.step(resolve, e.id(next.forced.not()), pair(e.code(next.reason), code))
	}
	return code
}

// addUp writes the sum with whole multiples, and makes Base exceed its weight.
func (e *encoder) addUp(sum []multiple) *big.Int {
	common, list, total, weight := big.NewInt(1), new(big.Int), new(big.Rat), new(big.Int)
	for _, m := range sum {
		common = lcm(common, m.times.Denom())
	}
	for _, m := range sum {
		times, v := product(m.times, new(big.Rat).SetInt(common)), e.of(m.literal)
		excess := negative(v.bound.limit)
		if m.negated() {
			excess = plus(v.bound.limit, one)
		}
		total = plus(total, product(times, excess))
		weight.Add(weight, new(big.Int).Mul(times.Num(), e.weight(v.term)))
		list = prefixed(e.id(m.literal), fieldBits, pair(times.Num(), list))
	}
	if weight.Add(weight, total.Num()); weight.Cmp(e.Base) >= 0 {
		e.Base = new(big.Int).Lsh(one.Num(), uint(weight.BitLen()))
	}
	e.steps += len(sum)
	return e.step(addUp, len(sum), pair(minus(total, one).Num(), list))
}

// weight is at least Checker.weight of a sum, or of the excess of a comparison.
func (e *encoder) weight(t term) *big.Int {
	if e.weights[t] == nil {
		switch e.weights[t] = big.NewInt(1); {
		case t.IsNum():
			e.weights[t] = t.Num
		case t.Name == mul:
			e.weights[t].Mul(t.Args[0].Num, e.weight(t.Args[1]))
		case t.Name == add, t.Name == sub, t.Name == atMost:
			e.weights[t].Add(e.weights[t], e.weight(t.Args[0])).Add(e.weights[t], e.weight(t.Args[1]))
		}
	}
	return e.weights[t]
}

// id returns the checker's number for l.
func (e *encoder) id(l literal) int { return e.formula(e.of(l).term) ^ int(l&1) }

// formula returns the checker's literal for t.
func (e *encoder) formula(t term) int {
	if t.Op == logic.Not {
		return e.formula(t.Args[0]) ^ 1
	} else if id, ok := e.ids[t]; ok {
		return 2 * id
	}
	switch c := e.connective(t); {
	case c != nil && c.Op == logic.And:
		return 2 * e.add(t, node{kind: andNode, left: e.formula(c.Args[0]), right: e.formula(c.Args[1])})
	case c != nil:
		return 2 * e.add(t, node{kind: orNode, left: e.formula(c.Args[0]), right: e.formula(c.Args[1])})
	case t.Name == atMost:
		return 2 * e.add(t, node{kind: atMostNode, left: e.integer(t.Args[0]), right: e.integer(t.Args[1])})
	}
	e.Props = append(e.Props, t)
	return 2 * e.add(t, node{kind: propNode, left: len(e.Props) - 1})
}

func (e *encoder) integer(t term) int {
	if id, ok := e.ids[t]; ok {
		return id
	} else if t.IsNum() {
		return e.add(t, node{kind: numNode, numeral: t.Num})
	} else if kind, ok := map[string]int{add: addNode, sub: subNode, mul: mulNode}[t.Name]; ok {
		return e.add(t, node{kind: kind, left: e.integer(t.Args[0]), right: e.integer(t.Args[1])})
	}
	e.Ints = append(e.Ints, t)
	return e.add(t, node{kind: intNode, left: len(e.Ints) - 1})
}

func (e *encoder) add(t term, n node) int {
	e.ids[t], e.nodes = len(e.nodes), append(e.nodes, n)
	return e.ids[t]
}

// table returns the nodes, and after them the digits of the numerals.
func (e *encoder) table() *big.Int {
	table, end := new(big.Int), wordBits*len(e.nodes)
	put := func(x *big.Int, at int) { table.Or(table, new(big.Int).Lsh(x, uint(at))) }
	for i, n := range e.nodes {
		if n.numeral != nil {
			put(n.numeral, end)
			n.left, n.right, end = end, n.numeral.BitLen(), end+n.numeral.BitLen()
		}
		put(big.NewInt(int64(n.kind)<<(2*fieldBits)|int64(n.right)<<fieldBits|int64(n.left)), wordBits*i)
	}
	return table
}
