package infer

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// The size of the sample. Every limit counts, so the result never depends on time.
const (
	maxDraws     = 1500
	maxRuns      = 70
	runSteps     = 20_000
	statesPerRun = 8
	maxGuards    = 12
	minGuarded   = 4 // states in which a guard held, to be believed
)

// sample is what runs of the function showed at one loop's head.
type sample struct {
	columns  []view    // integers
	rows     [][]int64 // their values, or missing; column 0 is the counter
	idle     []bool    // by column: see derived
	guards   []*ir.Node
	held     []int // by guard, the states in which it held
	trials   []trial
	states   int                  // in the current run
	entry    map[*ir.Var]*ir.Node // constants that hold what the loop found, in the current run
	runnable map[*ir.Node]*ir.Node
}

const missing = int64(-1) << 62

// trial is a formula, and the guards under which it has not been seen to fail.
// Guard 0 is the one that always holds.
type trial struct {
	formula *ir.Node
	guards  uint
}

// prepare sets what is to be measured and tested.
func (l *loop) prepare(formulas []*ir.Node, s *spec) {
	l.sample = sample{columns: []view{{expr: l.counter(), moves: true}}, guards: []*ir.Node{nil, lt(ir.NewInt(0), l.counter())}}
	l.entry, l.runnable = map[*ir.Var]*ir.Node{}, map[*ir.Node]*ir.Node{}
	for v := range l.modified {
		l.entry[v] = ir.NewConst(v.Type, nil)
	}
	column := func(e *ir.Node, of view) {
		if !slices.ContainsFunc(l.columns, func(c view) bool { return equal(c.expr, e) }) {
			l.columns = append(l.columns, view{e, of.valid, of.moves})
		}
	}
	for _, v := range l.views {
		switch e, t := v.expr, v.expr.Type; {
		case t == ir.Int:
			column(e, v)
			if first := l.initial(e); v.moves && v.valid == nil && isNumber(first, -1) {
				l.guards = append(l.guards, eq(e, first), not(eq(e, first)))
			} else if v.moves && v.valid == nil && first.Op != ir.Const {
				column(first, view{})
			}
		case t.IsSeq() || t.IsMap():
			if column(length(e), v); s.total != nil && t == s.total.Params[0].Var.Type {
				column(ir.NewCall(s.total, e), v)
			}
			if first := l.initial(e); v.moves && v.valid == nil && first.Op == ir.Old {
				column(length(first), view{})
			}
		case !v.moves || v.valid != nil:
		case t == ir.Bool:
			l.guards = append(l.guards, e, not(e))
		case t.Kind == ir.KUnion:
			l.guards = append(l.guards, is(e, t.Args[0]), not(is(e, t.Args[0])))
		}
	}
	for _, e := range s.folds(l) {
		column(e, view{moves: true})
	}
	if count := l.resolve(l.node.Args[0]); l.node.Op == ir.For && count.Op != ir.Const && effectFree(count) && !l.moves(count) {
		column(count, view{})
	}
	l.guards = l.guards[:min(len(l.guards), maxGuards)]
	l.held = make([]int, len(l.guards))
	for _, f := range formulas {
		l.trials = append(l.trials, trial{f, 1<<len(l.guards) - 1})
	}
	for i, f := range l.guards[1:] {
		l.trials = append(l.trials, trial{f, (1<<len(l.guards) - 1) &^ (2 << i)})
	}
}

// observe runs the function on inputs from its domain, and watches its loops.
func (g *Guesser) observe() {
	byNode := map[*ir.Node]*loop{}
	for _, l := range g.loops {
		byNode[l.node] = l
	}
	plain := eval.Options{Python: g.prog.Python, Steps: runSteps, Size: 1 << 10}
	watched := plain
	watched.Steps *= 20 // the hooks' steps count too
	watched.AtLoop = func(frame *eval.Frame, n *ir.Node) {
		if l := byNode[n]; l != nil {
			l.watch(frame)
		}
		if !slices.ContainsFunc(g.loops, func(l *loop) bool { return l.states < 8*statesPerRun }) {
			frame.Stop()
		}
	}
	inputs := witness.NewSampler(g.prog.Python, g.unit, 1)
	for draw, runs := 0, 0; draw < maxDraws && runs < maxRuns; draw++ {
		in := inputs.Next()
		if draw%2 == 0 && draw < 100 || eval.Admits(g.unit, in, plain).Status != eval.Holds { // the first are tiny
			continue
		}
		for _, l := range g.loops {
			l.states = 0
		}
		eval.Call(g.unit, in, watched)
		runs++
	}
}

// ready returns e as package eval can run it, which knows no loop's entry.
func (l *loop) ready(e *ir.Node) *ir.Node {
	if l.runnable[e] == nil {
		l.runnable[e] = e.Rewrite(func(n *ir.Node) *ir.Node {
			if n.Op == ir.Old && n.N == 1 {
				return l.entry[n.Var]
			}
			return nil
		})
	}
	return l.runnable[e]
}

func (l *loop) watch(frame *eval.Frame) {
	if k, _ := frame.Value(l.node.Loop.Counter); k != nil && k.(*big.Int).Sign() == 0 {
		for v, constant := range l.entry {
			constant.Value, _ = frame.Value(v)
		}
	}
	if l.states++; l.states > statesPerRun && (l.states%7 != 0 || l.states > 8*statesPerRun) {
		return
	}
	holds := func(test *ir.Node) bool { return test == nil || frame.Eval(l.ready(test)).Value == true }
	row := make([]int64, len(l.columns))
	for i, c := range l.columns {
		if row[i] = missing; holds(c.valid) {
			if v, ok := frame.Eval(l.ready(c.expr)).Value.(*big.Int); ok && v.BitLen() < 30 {
				row[i] = v.Int64()
			}
		}
	}
	l.rows = append(l.rows, row)
	var now uint
	for i, guard := range l.guards {
		if holds(guard) {
			now |= 1 << i
			l.held[i]++
		}
	}
	for i, t := range l.trials {
		if t.guards&now != 0 && frame.Fails(l.ready(t.formula)) {
			l.trials[i].guards &^= now
		}
	}
}

// survivors returns the formulas that no state falsified, under a guard if need be.
func (l *loop) survivors() (out []*guess) {
	var guarded []*guess
	for _, t := range l.trials {
		if whole := l.partOf[t.formula]; whole != nil && slices.ContainsFunc(out, func(c *guess) bool { return equal(c.clause.Expr, whole) }) {
			continue
		} else if t.guards&1 != 0 {
			out = append(out, chain(t.formula))
			continue
		}
		for rest, taken := t.guards, 0; rest != 0 && taken < 2; rest &= rest - 1 {
			if i := bits.TrailingZeros(rest); l.held[i] >= minGuarded {
				guarded, taken = append(guarded, chain(implies(l.guards[i], t.formula))), taken+1
			}
		}
	}
	return append(out, guarded...)
}
