package product

import (
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A loop with no partner is explained by the other version's expressions. If
// that computes sum(f(x) for x in xs), this loop's accumulator is likely to be
// the same sum over the part already done.

const maxFormulas = 10

// formulas returns what the version computes from the arguments by expressions alone, the largest first.
func (s *side) formulas() []*ir.Node {
	assignments := map[*ir.Var]int{}
	walkCode(s.code, func(n *ir.Node) bool {
		n.Updated(func(place *ir.Node) { assignments[place.Root()] += 2 })
		if n.Op == ir.Assign {
			assignments[n.Var]++
		}
		return true
	})
	known := maps.Clone(s.entry)
	var found []*ir.Node
	var bound []*ir.Var // they mean nothing outside their comprehensions
	walkCode(s.code, func(n *ir.Node) bool {
		if n.Op == ir.Assign && assignments[n.Var] == 1 {
			if value := expression(n.Args[0], known); value != nil {
				known[n.Var] = value
			}
		}
		return true
	})
	walkCode(s.code, func(n *ir.Node) bool {
		if n.Op == ir.Call || n.Op == ir.Build || n.Op == ir.Forall || n.Op == ir.Exists || n.Op == ir.Contains || n.Op == ir.Len && n.Args[0].Op == ir.Call ||
			n.Op == ir.FloorDiv && n.Args[0].Op == ir.Mul {
			if e := expression(n, known); e != nil && !slices.ContainsFunc(bound, func(v *ir.Var) bool { return isFree(v, e) }) {
				found = append(found, e)
			}
		}
		if n.Op == ir.Build || n.Op == ir.Forall || n.Op == ir.Exists {
			bound = append(bound, n.Var)
		}
		return true
	})
	return found[:min(len(found), maxFormulas)]
}

// isFree reports whether the expression e reads v, and does not bind it.
func isFree(v *ir.Var, e *ir.Node) bool {
	return e.Any(func(n *ir.Node) bool { return n.Var == v }) && !e.Any(func(n *ir.Node) bool { return n.Var == v && n.Op != ir.Load })
}

// expression returns n with no temporaries, and with the known values of variables; or nil.
func expression(n *ir.Node, known map[*ir.Var]*ir.Node) *ir.Node {
	e := n.Rewrite(func(m *ir.Node) *ir.Node {
		if m.Op == ir.Load {
			return known[m.Var]
		} else if m.Op != ir.Block || len(m.Args) == 0 {
			return nil
		}
		inner, last := map[*ir.Var]*ir.Node{}, len(m.Args)-1
		maps.Copy(inner, known)
		for _, step := range m.Args[:last] {
			if step.Op != ir.Assign {
				return m
			} else if inner[step.Var] = expression(step.Args[0], inner); inner[step.Var] == nil {
				return m
			}
		}
		if value := expression(m.Args[last], inner); value != nil {
			return value
		}
		return m
	})
	if !simple(e) {
		return nil
	}
	return e
}

// explain gives candidate invariants to each loop of code that is not in, or inside one of, chosen.
func (s *side) explain(code *ir.Node, chosen []*ir.Loop, formulas []*ir.Node) *ir.Node {
	return code.Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.Forall || n.Op == ir.Exists || n.Op == ir.Build {
			return n
		} else if !isLoop(n) {
			return nil
		}
		m := new(*n)
		m.Args = []*ir.Node{n.Args[0], n.Args[1], s.explain(n.Args[2], chosen, formulas)}
		if slices.Contains(chosen, n.Loop) {
			return m
		}
		m.Args[1] = s.explain(n.Args[1], nil, formulas)
		return do(append(s.restrict(n, formulas), m)...)
	})
}

// restrict guesses the invariants of the loop n, and returns the statements to run just before it.
func (s *side) restrict(n *ir.Node, formulas []*ir.Node) (snapshots []*ir.Node) {
	count := n.Loop.Counter.Load()
	first := eq(count, number(0))
	guess := func(candidates ...*ir.Node) { s.Candidates[n.Loop] = append(s.Candidates[n.Loop], candidates...) }
	var vars []carried
	remaining := map[*ir.Var]*ir.Node{} // the variables that count an argument down
	for _, v := range s.carried(n.Loop, do(n.Args[0], n.Args[1])) {
		entry := temp(v.Type)
		s.initialise(v)
		snapshots, vars = append(snapshots, entry.Assign(v.Load())), append(vars, carried{v.Load(), entry.Load()})
		guess(or(not(first), eq(v.Load(), entry.Load())))
		walkCode(s.code, func(m *ir.Node) bool {
			if m.Op == ir.Assign && m.Var == v && m.Args[0].Op == ir.Load && slices.Contains(s.shared(), m.Args[0].Var) && remaining[m.Args[0].Var] == nil {
				remaining[m.Args[0].Var] = v.Load()
			}
			return m.Loop != n.Loop
		})
	}
	for _, done := range s.partsDone(n, formulas) {
		for _, v := range vars {
			if t := common(done.Type, v.now.Type); t == done.Type || t == v.now.Type {
				guess(alike(v.now, done), or(first, alike(v.now, done)))
			}
			for _, joined := range combinations(v.entry, done) {
				guess(eq(v.now, joined))
			}
			if t := done.Type; t == v.now.Type && t.IsSeq() { // it may be overwritten from the start
				j := temp(ir.Int)
				item := func(seq, i *ir.Node) *ir.Node { return ir.New(ir.Index, t.Elem(), seq, i) }
				guess(eq(length(v.now), length(v.entry)), every(done, func(i, x *ir.Node) *ir.Node { return eq(item(v.now, i), x) }),
					ir.NewBinder(ir.Forall, ir.Bool, j, count, length(v.now), eq(item(v.now, j.Load()), item(v.entry, j.Load()))))
			}
			guess(summarises(v.now, done)...)
			if v.now.Type == ir.Bool && done.Type == ir.Bool {
				guess(eq(v.now, not(done)))
			}
		}
		if done.Type == ir.Bool {
			guess(done, not(done))
		}
	}
	for _, whole := range formulas {
		if rest := substitute(whole, remaining); rest != whole && whole.Op == ir.Call {
			guess(eq(rest, whole))
			for _, v := range vars {
				for _, joined := range combinations(v.now, rest) {
					guess(eq(whole, joined))
				}
			}
		}
	}
	return snapshots
}

// combinations returns the usual ways to put two partial results together.
func combinations(a, b *ir.Node) []*ir.Node {
	switch t := a.Type; {
	case t != b.Type:
	case t == ir.Int:
		return []*ir.Node{add(a, b), sub(a, b), ir.New(ir.Mul, t, a, b)}
	case t.IsSeq():
		return []*ir.Node{ir.New(ir.Concat, t, a, b), ir.New(ir.Concat, t, b, a)}
	}
	return nil
}

// partsDone returns formulas as they would be if the input ended where the loop n has got to.
func (s *side) partsDone(n *ir.Node, formulas []*ir.Node) (parts []*ir.Node) {
	count := n.Loop.Counter.Load()
	upTo := func(seq, end *ir.Node) *ir.Node { return ir.New(ir.Slice, seq.Type, seq, ir.NewNone(), end) }
	var walked []*ir.Var // the sequences that the loop may be walking
	modified := n.Modified()
	walkCode(n.Args[1], func(m *ir.Node) bool {
		if m.Op == ir.Item || m.Op == ir.Index {
			if seq := m.Args[0]; seq.Op == ir.Load && !slices.Contains(modified, seq.Var) && !slices.Contains(walked, seq.Var) {
				walked = append(walked, seq.Var)
				parts = append(parts, upTo(seq, count))
			}
		}
		return true
	})
	for _, whole := range formulas {
		for _, end := range []*ir.Node{count, add(count, number(1))} {
			restricted := func(replace func(m *ir.Node) *ir.Node) bool {
				part := whole.Rewrite(replace)
				if part != whole {
					parts = append(parts, part)
				}
				return part != whole
			}
			binders := restricted(func(m *ir.Node) *ir.Node {
				if m.Op != ir.Build && m.Op != ir.Forall && m.Op != ir.Exists {
					return nil
				}
				return ir.NewBinder(m.Op, m.Type, m.Var, m.Args[0], add(m.Args[0], end), m.Args[2])
			})
			for _, v := range s.shared() {
				if v.Type == ir.Int && end == count && !binders {
					restricted(func(m *ir.Node) *ir.Node { return map[*ir.Var]*ir.Node{v: sub(count, number(1))}[m.Var] })
				}
				restricted(func(m *ir.Node) *ir.Node {
					switch {
					case m.Op != ir.Load || m.Var != v || binders:
					case v.Type == ir.Int:
						return end
					case slices.Contains(walked, v):
						return upTo(m, end)
					}
					return nil
				})
			}
		}
		// An inner loop may do what a built-in does to each element.
		for i, arg := range whole.Args {
			for _, v := range walked {
				if whole.Op == ir.Call && arg.Type == v.Type && !slices.Contains(s.shared(), v) {
					args := slices.Clone(whole.Args)
					args[i] = upTo(v.Load(), count)
					parts = append(parts, ir.NewCall(whole.Func, args...))
				}
			}
		}
	}
	return parts
}
