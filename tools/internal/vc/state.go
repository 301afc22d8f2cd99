package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// state is one point of the symbolic run. It is dead if pc is nil.
type state struct {
	pc   *path
	lore *path  // what holds here, for deciding easy questions without a prover
	env  []term // by cell; nil if unassigned
}

// path is a conjunction that shares its tail with those it branched from.
type path struct {
	parent *path
	cond   term
	all    term // the whole conjunction, for a path condition
	depth  int
}

func (p *path) len() int {
	if p == nil {
		return -1
	}
	return p.depth
}

func ancestor(p, q *path) *path {
	for p != q {
		if p.len() < q.len() {
			p, q = q, p
		}
		p = p.parent
	}
	return p
}

func (s state) fork() state {
	s.env = slices.Clone(s.env)
	return s
}

// branch narrows the current path to where cond holds.
func (g *generator) branch(cond term) {
	if g.st.pc == nil || cond == g.True {
		return
	}
	if cond == g.False {
		g.st.pc = nil
		return
	}
	g.st.pc = g.extend(g.st.pc, cond)
	g.learn(cond)
}

func (g *generator) extend(p *path, cond term) *path {
	if cond == g.True {
		return p
	}
	return &path{parent: p, cond: cond, all: g.And(p.all, cond), depth: p.depth + 1}
}

// since returns what p adds to its ancestor base.
func (g *generator) since(base, p *path) term {
	var conds []term
	for ; p != base; p = p.parent {
		conds = append(conds, p.cond)
	}
	slices.Reverse(conds)
	return g.And(conds...)
}

// cell returns where v's value is kept.
func (g *generator) cell(v *ir.Var) int {
	if _, ok := g.act.cells[v]; !ok {
		g.act.cells[v] = g.newCell(nil)
	}
	return g.act.cells[v]
}

func (g *generator) newCell(value term) int {
	g.set(g.cells, value)
	g.cells++
	return g.cells - 1
}

func (s state) get(cell int) term {
	if cell < len(s.env) {
		return s.env[cell]
	}
	return nil
}

func (g *generator) set(cell int, value term) {
	for len(g.st.env) <= cell {
		g.st.env = append(g.st.env, nil)
	}
	g.st.env[cell] = value
}

func (g *generator) load(v *ir.Var) term {
	if g.st.get(g.cell(v)) == nil { // assigned only in earlier iterations
		g.set(g.cell(v), g.arbitrary(v.Name, v.Type))
	}
	return g.st.get(g.cell(v))
}

// fresh returns an unknown, which may depend on the enclosing bound variables.
func (g *generator) fresh(hint string, sort *logic.Sort) term {
	return g.Fresh(hint, sort, slices.Clone(g.bound)...)
}

type exitKind uint8

const (
	falling exitKind = iota
	returning
	breaking
	continuing
	raising
)

// exit is a state that is on its way to an enclosing construct.
type exit struct {
	state
	target
	value term
	site  Site
}

// target is where an exit goes.
type target struct {
	kind       exitKind
	loop       *ir.Loop
	exception  ir.Exception
	exhaustion bool // the stack ran out, which is not observed unless it is caught
}

// here returns the current state as an exit that simply goes on.
func (g *generator) here(value term) exit { return exit{state: g.st, value: value} }

// leave ends the current path with an exit.
func (g *generator) leave(x exit) term {
	if g.st.pc != nil {
		x.state = g.st.fork()
		g.exits = append(g.exits, x)
		g.st.pc = nil
	}
	return nil
}

// take removes the wanted exits since the mark, and groups them by target.
func (g *generator) take(mark int, wanted func(*exit) bool) (groups [][]exit) {
	kept := g.exits[:mark]
	for _, x := range slices.Clone(g.exits[mark:]) {
		if !wanted(&x) {
			kept = append(kept, x)
		} else if i := slices.IndexFunc(groups, func(group []exit) bool { return group[0].target == x.target }); i >= 0 {
			groups[i] = append(groups[i], x)
		} else {
			groups = append(groups, []exit{x})
		}
	}
	g.exits = kept
	return groups
}

// join merges exits, whose paths exclude each other, latest first: neighbours
// differ by little, so the conditions stay small.
func (g *generator) join(exits []exit) (out exit) {
	for _, x := range slices.Backward(exits) {
		if out.pc == nil {
			out = x
		} else if x.pc != nil {
			out = g.merge(x, out)
		}
	}
	return out
}

func (g *generator) merge(x, y exit) exit {
	base := ancestor(x.pc, y.pc)
	first, second := g.since(base, x.pc), g.since(base, y.pc)
	test := first
	for p := x.pc; p != base; p = p.parent {
		for q := y.pc; p.parent == base && q != base; q = q.parent {
			if q.parent == base && g.Not(q.cond) == p.cond {
				test = p.cond
			}
		}
	}
	var trends []term
	choose := func(a, b term) term {
		switch {
		case a == nil:
			return b
		case b == nil:
			return a
		case a.Sort != b.Sort: // the cell was a different callee's local on each side
			return nil
		}
		merged := g.Ite(test, a, b)
		if merged.Op == logic.Ite && a.Sort == g.Int && (a.Op == logic.Ite || b.Op == logic.Ite) {
			trends = append(trends, g.trend(x.lore, merged, a, b), g.trend(y.lore, merged, b, a))
		}
		return merged
	}
	env := make([]term, min(max(len(x.env), len(y.env)), g.cells))
	for i := range env {
		env[i] = choose(x.get(i), y.get(i))
	}
	x.value = choose(x.value, y.value)
	x.state = state{pc: g.extend(base, g.Or(first, second)), lore: ancestor(x.lore, y.lore), env: env}
	if t := g.Implies(x.pc.all, g.And(trends...)); t.Free>>len(g.bound) == 0 { // exits can outlive their binder
		g.emit(fact, t)
	}
	return x
}

// trend returns how merged, which is changed where lore holds and old elsewhere,
// compares with old. It spares a prover the cases of a long run of branches.
func (g *generator) trend(lore *path, merged, changed, old term) term {
	defer func(current *path) { g.st.lore = current }(g.st.lore)
	switch g.st.lore = lore; {
	case old.Op != logic.Ite:
	case g.holds(g.Le(old, changed)):
		return g.Le(old, merged)
	case g.holds(g.Le(changed, old)):
		return g.Le(merged, old)
	}
	return g.True
}

// resume continues from the merger of exits. If nothing has left since mark,
// all the other paths from pc were cut, and the path is pc again.
func (g *generator) resume(pc *path, mark int, exits ...exit) term {
	x := g.join(exits)
	if g.st = x.state; x.pc == nil {
		return nil
	}
	if len(g.exits) == mark {
		g.st.pc = pc
	}
	if x.value == nil {
		return g.Make()
	}
	return x.value
}
