package alias

import (
	"fmt"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// An entry is how the arguments of a call are shared.
type entry struct {
	shares relation
	cells  map[[2]holder]bool // parameters that share a cell if they are one object
	public bool               // the caller is unknown, so it may look at every argument afterwards
}

type summaryKey struct {
	f     *ir.Func
	entry string
}

// A summary is what a call does to sharing.
type summary struct {
	exit    relation      // among origins, parameters and the result, however the call ends
	written map[slot]bool // slots of origins
	escapes bool          // it calls unseen code
	refusal *diag.Diagnostic

	round          int
	running, final bool
}

// worstEntry returns all the sharing that the signature of f admits.
func (c *Checker) worstEntry(f *ir.Func) *entry {
	e := &entry{shares: relation{}, cells: map[[2]holder]bool{}, public: true}
	var named []*ir.Node
	if slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return len(c.paths(p.Var.Type)) > 0 }) {
		named, _ = c.constants.Of(f)
	}
	for i, p := range f.Params {
		for _, x := range c.paths(p.Var.Type) {
			s := slot{param(i), x.path}
			e.shares.link(s, slot{holder: outside})
			if p.Writes && slices.ContainsFunc(named, func(n *ir.Node) bool { return holds(n.Value, n.Type, x.typ) }) {
				e.shares.link(s, slot{holder: constants})
			}
			for j, q := range f.Params {
				e.cells[[2]holder{param(i), param(j)}] = i != j
				for _, y := range c.paths(q.Var.Type) {
					// If two arguments are not one object, their parts still may be.
					if i == j || !isTop(x.path) || !isTop(y.path) || !f.Distinct(i, j) {
						e.shares.link(s, slot{param(j), y.path})
					}
				}
			}
		}
	}
	return e
}

// constantsRead finds the constants with an identity that f itself may read.
func constantsRead(f *ir.Func, found func(*ir.Node)) {
	for _, n := range f.Folded {
		found(n)
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Const && n.Name != "" {
			found(n)
		}
		for i, arg := range n.Args {
			if n.Op == ir.Call && arg == n.Func.Params[i].Default {
				found(arg)
			}
		}
		return true
	})
}

// solve returns the least summary of f that is consistent with itself.
func (c *Checker) solve(f *ir.Func, e *entry) *summary {
	for {
		c.round++
		c.touched, c.grew, c.recursive = nil, false, false
		s := c.summarize(f, e)
		if c.recursive && c.grew {
			continue
		}
		for _, done := range c.touched {
			done.final = true
		}
		return s
	}
}

// summarize returns what is known so far of a call of f.
func (c *Checker) summarize(f *ir.Func, e *entry) *summary {
	key := summaryKey{f, fmt.Sprint(e.shares.sorted(), e.cells, e.public)}
	s := c.summaries[key]
	if s == nil {
		s = &summary{exit: relation{}, written: map[slot]bool{}}
		c.summaries[key] = s
	}
	if s.final || s.round == c.round || s.refusal != nil {
		c.recursive = c.recursive || s.running
		return s
	}
	s.round, s.running = c.round, true
	c.touched = append(c.touched, s)
	a := c.analyse(f, e)
	s.running = false

	known := len(s.written)
	maps.Copy(s.written, a.written)
	grew := s.exit.add(a.now.shares)
	c.grew = c.grew || grew || len(s.written) > known || a.escapes && !s.escapes || a.refusal != nil
	s.escapes, s.refusal = s.escapes || a.escapes, a.refusal
	return s
}

// analyse runs f from e to its exits.
func (c *Checker) analyse(f *ir.Func, e *entry) *analysis {
	a := &analysis{
		Checker: c, f: f, entry: e, now: newState(false), pos: f.Pos, jumps: map[target]*state{},
		holders: map[*ir.Var]holder{}, vars: map[holder]*ir.Var{}, written: map[slot]bool{},
	}
	a.now.shares.add(e.shares)
	for i, p := range f.Params {
		a.holders[p.Var], a.vars[param(i)] = param(i), p.Var
		for _, x := range c.paths(p.Var.Type) {
			a.now.shares.link(slot{param(i), x.path}, slot{origin(i), x.path})
		}
	}
	for _, clause := range f.Requires {
		a.run(clause.Expr)
	}
	delete(a.jumps, raised)
	if f.Body == nil {
		a.unseen()
	} else {
		a.run(f.Body)
	}
	a.now = a.land(returned, nothing)
	a.now.join(a.land(raised, nothing))
	for i, p := range f.Params {
		if e.public || p.Writes {
			a.read(param(i))
		}
	}
	for _, clause := range f.Ensures {
		// A promise is about the model's run, which is all that a caller takes from
		// it. Only its identity tests speak of the caller's objects.
		if e.public || clause.Expr.Has(ir.Same) {
			exit := a.now.clone()
			a.run(clause.Expr)
			a.now = exit
		}
	}
	a.now.shares.forget(func(s slot) bool { return s.holder >= param(len(f.Params)) })
	return a
}
