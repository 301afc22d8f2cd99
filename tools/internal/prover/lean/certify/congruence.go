package certify

// This file checks a solution against the meaning of equality. Two integers are equal
// in it if they have the same value, two propositions if they have the same truth, and
// other terms if a path of equations joins them. Where a function gives two results for
// equal operands, or an equation fails between joined terms, the lemma that rules this
// out is stated, and the search goes on. There are only so many such lemmas.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// graph holds, for each term, the equations about it that are true.
type graph map[term][]term

func across(equation, from term) term {
	if equation.Args[0] == from {
		return equation.Args[1]
	}
	return equation.Args[0]
}

// paths returns, for each term that is joined to end, the first equation on a shortest path to it.
func (g graph) paths(end term) map[term]term {
	first := map[term]term{end: nil}
	for queue := []term{end}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g[queue[0]] {
			next := across(e, queue[0])
			if _, ok := first[next]; !ok {
				first[next], queue = e, append(queue, next)
			}
		}
	}
	return first
}

// solution is the part of the current one that is not about numbers.
type solution struct {
	*solver
	equations            graph
	classes              map[term]int
	denied, applications []term
}

func (s *solver) solution() *solution {
	m, seen := &solution{solver: s, equations: graph{}, classes: map[term]int{}}, map[term]bool{}
	for _, l := range s.trail {
		switch t := s.of(l).term; {
		case s.of(l).parts != nil:
			continue
		case t.Op == logic.Eq && l.negated():
			m.denied = append(m.denied, t)
		case t.Op == logic.Eq:
			for _, a := range t.Args {
				m.equations[a] = append(m.equations[a], t)
			}
		}
		m.applications = collect(s.of(l).term, seen, m.applications)
	}
	s.work -= 4 * len(seen)
	return m
}

// value returns the same text for terms of one sort exactly if they are equal.
func (m *solution) value(t term) string {
	switch t.Sort {
	case m.b.Int:
		return m.form(t).value().String()
	case m.b.Bool:
		return fmt.Sprint(m.holds(m.literal(t)))
	}
	if _, ok := m.classes[t]; !ok {
		for member := range m.equations.paths(t) {
			m.classes[member] = t.ID
		}
	}
	return fmt.Sprint(m.classes[t])
}

// clashes returns applications that differ although their operands do not.
func (m *solution) clashes() (pairs [][2]term) {
	firsts := map[string]term{}
	for _, t := range m.applications {
		var key strings.Builder
		fmt.Fprint(&key, t.Op, " ", t.Name, " ", t.N, " ", t.Sort.Name)
		for _, a := range t.Args {
			fmt.Fprint(&key, " ", a.Sort.Name, " ", m.value(a))
		}
		if first := firsts[key.String()]; first == nil {
			firsts[key.String()] = t
		} else if m.value(first) != m.value(t) {
			pairs = append(pairs, [2]term{first, t})
		}
	}
	m.work -= 4 * len(m.applications)
	return pairs
}

// compare reports whether it found something to change in the current solution.
func (s *solver) compare() bool {
	m := s.solution()
	for _, t := range m.applications {
		for _, a := range t.Args {
			if a.Sort == s.b.Bool && s.open(s.literal(a)) {
				s.decide(s.of(s.literal(a)).last)
				return true
			}
		}
	}
	for _, improve := range []func(){m.connectDenied, m.equate, m.unpairCompared, func() { s.multiply(m.applications) }} {
		if improve(); len(s.waiting) > 0 {
			s.settle()
			return true
		}
	}
	return false
}

func (m *solution) connectDenied() {
	for _, e := range m.denied {
		if m.value(e.Args[0]) == m.value(e.Args[1]) {
			m.connect(e.Args[0], e.Args[1], m.equations.paths(e.Args[1]))
		}
	}
}

// equate states a lemma for each clash that is not mere chance.
func (m *solution) equate() {
	pairs := m.clashes()
	for i := 0; i < 2 && len(pairs) > 0; i++ {
		m.scatter()
		next := m.clashes()
		if pairs = slices.DeleteFunc(pairs, func(p [2]term) bool { return !slices.Contains(next, p) }); len(pairs) == 0 {
			pairs = next
		}
	}
	for _, p := range pairs {
		m.congruent(p[0], p[1])
	}
}

func (m *solution) unpairCompared() {
	for _, t := range slices.Concat(m.denied, m.applications) {
		for _, a := range t.Args {
			if t.Op != logic.Get {
				m.unpair(a)
			}
		}
	}
}

// collect appends the applications in t that nothing but congruence relates, operands first.
// A proposition inside t is left out: it comes in the trail, once it is decided.
func collect(t term, seen map[term]bool, out []term) []term {
	if seen[t] {
		return out
	}
	seen[t] = true
	for _, a := range t.Args {
		if a.Sort.Kind != logic.BoolSort && t.Name != choose {
			out = collect(a, seen, out)
		}
	}
	if len(t.Args) > 0 && t.Op != logic.Eq && !isConstant(t) {
		out = append(out, t)
	}
	return out
}

// relation returns a formula that says x = y, and the proof that it does.
func (s *solver) relation(x, y term) (formula, proof term) {
	_, flipped := s.numbers[s.equation(y, x)]
	switch {
	case x.Sort == s.b.Int:
		return s.equation(x, y), s.Proof("of_equal", x, y)
	case x.Sort == s.b.Bool:
		return s.equation(x, y), s.Proof("of_agree", x, y)
	case flipped:
		return s.equation(y, x), s.Proof("of_flipped", x, y)
	}
	return s.equation(x, y), s.Proof("of_same", x, y)
}

// connect states that x = y follows from the equations on the path between them.
func (s *solver) connect(x, y term, first map[term]term) {
	if x == y {
		s.reduces(x, y)
		return
	}
	u := unless{x: x, y: x}
	for u.y != y {
		e, next := first[u.y], across(first[u.y], u.y)
		step := s.Proof("of_same", u.y, next)
		if e.Args[0] == next {
			step = s.Proof("of_flipped", u.y, next)
		}
		if u.proof == nil {
			u = unless{s.Not(e), x, next, s.Proof("implies", step)}
		} else {
			u = unless{s.Or(u.otherwise, s.Not(e)), x, next, s.Proof("and_then", u.proof, step)}
		}
	}
	s.conclude(u)
}

// congruent states that two applications of one function are equal if their operands are.
func (s *solver) congruent(x, y term) {
	var differ []int
	var variables []term
	operands := slices.Clone(x.Args)
	for i, a := range x.Args {
		if a != y.Args[i] {
			// A display can have more operands than a term has binders, and these are never substituted.
			operands[i] = s.b.Apply(fmt.Sprint(Constant, "y", len(differ)), a.Sort)
			differ, variables = append(differ, i), append(variables, operands[i])
		}
	}
	u := unless{x: x, y: y}
	for _, i := range differ {
		same, step := s.relation(x.Args[i], y.Args[i])
		if u.proof == nil {
			function := s.Proof(Lambda, append(variables, s.b.With(x, x.Sort, operands))...)
			u.otherwise, u.proof = s.Not(same), s.Proof("congruent", function, step)
		} else {
			u.otherwise, u.proof = s.Or(u.otherwise, s.Not(same)), s.Proof("and_congruent", u.proof, step)
		}
	}
	s.conclude(u)
}
