package certify

// This file is the clause-learning search. Each connective and each atom is a
// variable. A decision is made only to satisfy a disjunction that is known to
// hold, so atoms that do not matter never reach the theories.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// literal is twice the number of a variable, plus one if it is negated.
type literal int

func (l literal) not() literal  { return l ^ 1 }
func (l literal) negated() bool { return l&1 == 1 }

type variable struct {
	term   term
	parts  []literal // of a connective: all hold exactly if whole does
	whole  literal
	bound  *inequality
	holds  [2]bool // by the sign of the literal
	last   literal // the sign that it had before
	level  int
	reason *clause // nil for a decision or a hypothesis
	weight float64

	watches [2][]*clause
	given   [2]*Hypothesis // that has this literal as a conjunct
}

// clause is a disjunction, and how it was derived. It leaves out the literals
// that were false before any decision, which its derivation still has.
type clause struct {
	literals []literal
	derivation
}

type solver struct {
	*Shaper
	arithmetic
	work int

	variables []*variable
	numbers   map[term]literal
	trail     []literal
	levels    []int // where each decision is in the trail
	next      int   // the first literal of the trail that is not propagated
	bump      float64
	refuted   *clause

	known    map[term]bool // the terms that have their lemmas
	stated   map[term]bool
	waiting  []Hypothesis
	unlinked []*clause

	expansions map[[2]term]expansion
	products   map[term]bool // the sums that multiply made
	rounds     int           // how often it did
}

func newSolver(s *Shaper, work int) *solver {
	made := &solver{Shaper: s, work: work, numbers: map[term]literal{}, known: map[term]bool{}, stated: map[term]bool{}, bump: 1}
	made.expansions, made.products = map[[2]term]expansion{}, map[term]bool{}
	made.arithmetic = newArithmetic(&made.work)
	return made
}

func (s *solver) of(l literal) *variable { return s.variables[l/2] }
func (s *solver) holds(l literal) bool   { return s.of(l).holds[l&1] }
func (s *solver) open(l literal) bool    { return s.of(l).holds == [2]bool{} }

// literal returns that of t. The clauses and lemmas that it needs wait for settle.
func (s *solver) literal(t term) literal {
	if t.Op == logic.Not {
		return s.literal(t.Args[0]).not()
	} else if l, ok := s.numbers[t]; ok {
		return l
	}
	l := literal(2 * len(s.variables))
	v := &variable{term: t, whole: l, last: l.not()}
	s.variables, s.numbers[t] = append(s.variables, v), l
	if c := s.connective(t); c != nil {
		if c.Op == logic.Or {
			t, v.whole = s.Not(t), l.not()
		}
		v.parts = s.conjuncts(t)
		joined := []literal{v.whole}
		for _, p := range v.parts {
			joined = append(joined, p.not())
			s.unlinked = append(s.unlinked, leaf(derivation{rule: take, at: v.whole, part: p}, v.whole.not(), p))
		}
		s.unlinked = append(s.unlinked, leaf(derivation{rule: join, at: v.whole}, joined...))
		return l
	}
	if s.introduce(t); t.Name == atMost {
		if v.bound = s.inequality(t, l); v.bound.column == nil {
			settled := l
			if v.bound.limit.Sign() < 0 {
				settled = l.not()
			}
			s.unlinked = append(s.unlinked, contradiction([]multiple{{settled.not(), one}}))
		}
	}
	return l
}

func leaf(d derivation, literals ...literal) *clause {
	d.premises = slices.Clone(literals)
	return &clause{literals, d}
}

// conjuncts returns the literals that Checker.flat makes of t.
func (s *solver) conjuncts(t term) (out []literal) {
	seen := map[term]bool{}
	var visit func(t term)
	visit = func(t term) {
		if seen[t] {
			return
		}
		seen[t] = true
		if c := s.connective(t); c != nil && c.Op == logic.And {
			visit(c.Args[0])
			visit(c.Args[1])
		} else if c := s.connective(s.Not(t)); c != nil && c.Op == logic.Or {
			visit(s.Not(c.Args[0]))
			visit(s.Not(c.Args[1]))
		} else {
			out = append(out, s.literal(t))
		}
	}
	visit(t)
	return out
}

// state adds a hypothesis, at the next settle.
func (s *solver) state(h Hypothesis) {
	if !s.stated[h.Formula] {
		s.stated[h.Formula], s.waiting = true, append(s.waiting, h)
	}
}

// settle takes back every decision, and adds the hypotheses and clauses that wait.
func (s *solver) settle() {
	s.backtrack(0)
	for ; len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		h := s.waiting[0]
		for _, l := range s.conjuncts(h.Formula) {
			if v := s.of(l); v.given[l&1] == nil {
				v.given[l&1] = &h
			}
			if s.holds(l.not()) && s.refuted == nil {
				s.refuted = leaf(derivation{rule: join, at: l}, l, l.not()) // a conjunct is its own only part
			} else if s.open(l) {
				s.assign(l, nil)
			}
		}
	}
	for _, c := range s.unlinked {
		if c.literals = slices.DeleteFunc(c.literals, func(l literal) bool { return s.holds(l.not()) }); len(c.literals) > 1 {
			s.watch(c)
		} else if len(c.literals) == 0 && s.refuted == nil {
			s.refuted = c
		} else if len(c.literals) == 1 && s.open(c.literals[0]) {
			s.assign(c.literals[0], c)
		}
	}
	s.unlinked = nil
}

func (s *solver) watch(c *clause) {
	for _, l := range c.literals[:2] {
		s.of(l).watches[l&1] = append(s.of(l).watches[l&1], c)
	}
}

func (s *solver) assign(l literal, reason *clause) {
	v := s.of(l)
	v.holds[l&1], v.last, v.level, v.reason = true, l, len(s.levels), reason
	s.trail = append(s.trail, l)
}

func (s *solver) decide(l literal) {
	s.levels = append(s.levels, len(s.trail))
	s.push()
	s.assign(l, nil)
}

func (s *solver) backtrack(level int) {
	if level >= len(s.levels) {
		return
	}
	for _, l := range s.trail[s.levels[level]:] {
		s.of(l).holds = [2]bool{}
	}
	s.pop(level)
	s.next, s.trail, s.levels = s.levels[level], s.trail[:s.levels[level]], s.levels[:level]
}

// propagate assigns what the clauses force, and returns a clause that fails, if any.
func (s *solver) propagate() *clause {
	for ; s.next < len(s.trail); s.next++ {
		failed := s.trail[s.next].not()
		if bound := s.of(failed).bound; bound != nil && bound.column != nil {
			if sum := s.restrict(bound, failed.not()); sum != nil {
				return contradiction(sum)
			}
		}
		watches := &s.of(failed).watches[failed&1]
		s.work -= 1 + len(*watches)/8
		var conflict *clause
		*watches = slices.DeleteFunc(*watches, func(c *clause) bool {
			ls := c.literals
			if ls[0] == failed {
				ls[0], ls[1] = ls[1], ls[0]
			}
			if conflict != nil || s.holds(ls[0]) {
				return false
			}
			if i := 2 + slices.IndexFunc(ls[2:], func(l literal) bool { return !s.holds(l.not()) }); i >= 2 {
				ls[1], ls[i] = ls[i], ls[1]
				s.of(ls[1]).watches[ls[1]&1] = append(s.of(ls[1]).watches[ls[1]&1], c)
				return true
			} else if s.open(ls[0]) {
				s.assign(ls[0], c)
			} else {
				conflict = c
			}
			return false
		})
		if conflict != nil {
			return conflict
		}
	}
	if sum := s.infeasible(); sum != nil {
		return contradiction(sum)
	}
	return nil
}

// learn resolves a failed clause up to its first unique implication point, and goes back to assert it.
func (s *solver) learn(conflict *clause) {
	top := 0
	for _, l := range conflict.literals {
		top = max(top, s.of(l).level)
	}
	if s.backtrack(top); top == 0 {
		s.refuted = conflict
		return
	}
	learnt := &clause{[]literal{0}, derivation{rule: chain, start: conflict}}
	seen, pending := map[*variable]bool{}, 0
	for i, c := len(s.trail)-1, conflict; ; i-- {
		for _, l := range c.literals {
			if v := s.of(l); !seen[v] && v.level > 0 {
				seen[v], v.weight = true, v.weight+s.bump
				if v.level == top {
					pending++
				} else {
					learnt.literals = append(learnt.literals, l)
				}
			}
		}
		for !seen[s.of(s.trail[i])] {
			i--
		}
		if pending--; pending == 0 {
			learnt.literals[0] = s.trail[i].not()
			break
		}
		c = s.of(s.trail[i]).reason
		learnt.links = append(learnt.links, link{s.trail[i], c})
	}
	if s.bump *= 1.05; s.bump > 1e100 {
		for _, v := range s.variables {
			v.weight /= s.bump
		}
		s.bump = 1
	}
	ls := learnt.literals
	slices.SortStableFunc(ls[1:], func(a, b literal) int { return s.of(b).level - s.of(a).level })
	if len(ls) == 1 {
		s.backtrack(0)
	} else {
		s.backtrack(s.of(ls[1]).level)
		s.watch(learnt)
	}
	s.assign(ls[0], learnt)
}

// unsatisfied returns the best way to satisfy a disjunction that holds, if one needs it.
func (s *solver) unsatisfied() (best literal, found bool) {
	s.work -= len(s.trail) / 4
	for _, l := range s.trail {
		v := s.of(l)
		if v.parts == nil || l == v.whole || slices.ContainsFunc(v.parts, func(p literal) bool { return s.holds(p.not()) }) {
			continue
		}
		for _, p := range v.parts {
			if s.open(p) && (!found || s.merit(p.not()) > s.merit(best)) {
				best, found = p.not(), true
			}
		}
	}
	return best, found
}

// merit prefers a literal that held before, and then one that was in recent conflicts.
func (s *solver) merit(l literal) float64 {
	if v := s.of(l); v.last == l {
		return v.weight + s.bump*1e3
	}
	return s.of(l).weight
}

// refute returns a clause that fails before any decision, or nil.
func (s *solver) refute(hypotheses []Hypothesis) *clause {
	for _, h := range hypotheses {
		s.state(h)
	}
	for s.settle(); s.refuted == nil && s.work > 0; {
		if conflict := s.propagate(); conflict != nil {
			s.learn(conflict)
		} else if s.work <= 0 {
			break
		} else if l, ok := s.unsatisfied(); ok {
			s.decide(l)
		} else if split := s.fractional(); split != nil {
			s.decide(s.literal(s.nonNegative(*split, unchanged)))
		} else if !s.compare() {
			return nil
		}
	}
	return s.refuted
}
