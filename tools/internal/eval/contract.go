package eval

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Status is what one call shows about a contract.
type Status uint8

// The statuses. Those from RequiresRaises on break the contract.
const (
	Unknown        Status = iota // evaluation gave up
	Outside                      // Clause, a requires, is false
	Holds                        // the contract was kept
	RequiresRaises               // Clause could not be evaluated
	Escapes                      // an exception that the contract does not permit
	Mutates                      // Param changed, and is not declared to
	EnsuresFails                 // Clause is false or could not be evaluated
	Undescribed                  // the body was Stuck
)

// Judgement is the result of checking one call against its contract.
type Judgement struct {
	Status   Status
	Admitted bool // every requires held
	Clause   *ir.Clause
	Param    *ir.Param
	Outcome  Outcome // of the body; Steps counts the clauses too
}

// Broken reports whether the call breaks the contract in the model.
func (j Judgement) Broken() bool { return j.Status >= RequiresRaises }

// Admits evaluates only the requires of f. The Status is Holds if all do.
func Admits(f *ir.Func, in Input, opts Options) Judgement {
	return judge(f, in, opts, (*Frame).checkRequires)
}

// Check runs f and judges the call by f's contract.
func Check(f *ir.Func, in Input, opts Options) Judgement {
	return judge(f, in, opts, func(frame *Frame, j *Judgement) {
		if frame.checkRequires(j); !j.Admitted {
			return
		}
		j.Status = Unknown
		j.Outcome = frame.m.protect(func() Outcome { return frame.m.run(frame) })
		switch j.Outcome.Kind {
		case Stuck:
			j.Status = Undescribed
		case Returned, Raised:
			frame.checkExit(j)
		}
	})
}

func judge(f *ir.Func, in Input, opts Options, check func(*Frame, *Judgement)) (j Judgement) {
	m := newMachine(opts)
	early := m.protect(func() Outcome {
		check(m.enter(f, in), &j)
		return Outcome{Kind: Returned}
	})
	if early.Kind != Returned {
		j.Status, j.Outcome = Unknown, early
	}
	j.Outcome = m.finish(j.Outcome)
	return j
}

func (fr *Frame) checkRequires(j *Judgement) {
	for _, c := range fr.Func.Requires {
		switch out := fr.clause(c.Expr); {
		case out.Kind == GaveUp:
			j.Outcome = out
			return
		case out.Kind != Returned:
			j.Status, j.Clause = RequiresRaises, c
			return
		case out.Value == false:
			j.Status, j.Clause = Outside, c
			return
		}
	}
	j.Status, j.Admitted = Holds, true
}

func (fr *Frame) checkExit(j *Judgement) {
	if j.Outcome.Kind == Raised {
		fr.raised = &j.Outcome.Exception
		if !fr.Func.Permits(j.Outcome.Exception) {
			if j.Outcome.Node.Op != ir.Exhausted {
				j.Status = Escapes
			}
			return
		}
	}
	if j.Param = fr.undeclaredChange(); j.Param != nil {
		j.Status = Mutates
		return
	}
	j.Status = Holds
	for _, c := range fr.Func.Ensures {
		if fr.raised != nil && !c.AsksRaised() {
			continue
		}
		switch out := fr.clause(c.Expr); {
		case out.Kind == GaveUp:
			j.Status, j.Outcome.Reason, j.Outcome.Spent = Unknown, out.Reason, out.Spent
		case out.Kind != Returned || out.Value == false:
			j.Status, j.Clause = EnsuresFails, c
			return
		}
	}
}

// unchanged reports whether two values of t have the same contents. The order in
// which a set got its elements is no part of them.
func (fr *Frame) unchanged(t *ir.Type, a, b ir.Value) bool {
	switch {
	case !t.Contains(func(u *ir.Type) bool { return u.Kind == ir.KSet }):
		return fr.m.decide(fr.m.equal(a, b), fr.Func.Body)
	case t.Kind == ir.KUnion:
		x, y := a.(ir.Variant), b.(ir.Variant)
		return x.Type == y.Type && fr.unchanged(x.Type, x.Value, y.Value)
	case t.Kind == ir.KSet:
		x, y := a.(ir.Map).Keys, b.(ir.Map).Keys
		return len(x) == len(y) && !slices.ContainsFunc(x, func(k ir.Value) bool {
			return !slices.ContainsFunc(y, func(l ir.Value) bool { return fr.unchanged(t.Elem(), k, l) })
		})
	case t.IsMap():
		x, y := a.(ir.Map), b.(ir.Map)
		return fr.unchanged(ir.ListOf(t.Elem()), x.Keys, y.Keys) && fr.unchanged(ir.ListOf(t.Args[1]), x.Values, y.Values)
	}
	x, y := a.(ir.Seq), b.(ir.Seq)
	for i := range min(len(x), len(y)) {
		if !fr.unchanged(t.Args[min(i, len(t.Args)-1)], x[i], y[i]) {
			return false
		}
	}
	return len(x) == len(y)
}

// undeclaredChange returns a parameter whose object changed without leave.
func (fr *Frame) undeclaredChange() *ir.Param {
	for i, p := range fr.Func.Params {
		free := !p.Writes
		for k, q := range fr.Func.Params {
			free = free || q.Mutates && fr.slots[k].cell == fr.slots[i].cell
		}
		if !free && !fr.unchanged(p.Var.Type, fr.slots[i].cell.value, fr.entry[i]) {
			return p
		}
	}
	return nil
}

// clause evaluates n without hooks. A Boolean value counts as a decision.
func (fr *Frame) clause(n *ir.Node) Outcome {
	m := fr.m
	return m.protect(func() Outcome {
		m.inClause = true
		v := fr.eval(n)
		if m.signal == normal && n.Type == ir.Bool {
			v = m.decide(v, n)
		}
		return m.outcome(v)
	})
}

// checkModelled gives up on a call of a prelude function outside its domain.
func (m *machine) checkModelled(callee *Frame) {
	if callee.Func.Origin != ir.Prelude {
		return
	}
	inClause := m.inClause
	m.inClause = true
	for _, c := range callee.Func.Requires {
		if v := callee.eval(c.Expr); m.signal != normal || !m.decide(v, c.Expr) {
			giveUp("a call of " + callee.Func.ID + " is outside the model")
		}
	}
	m.inClause = inClause
}
