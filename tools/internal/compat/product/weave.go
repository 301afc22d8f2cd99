package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Two loops in lockstep become one loop that does an iteration of each, for as
// long as both go on. Whichever is not over then finishes on its own. The joint
// loop runs for ever only if both versions do, so it needs no termination proof.

// rest says how much a loop may have left to do once its partner is over.
type rest int

const (
	restTest      rest = iota // only its last test
	restIteration             // one more iteration
	restLoop                  // any number
)

// weave returns a statement that runs the statement of each version.
func (b *builder) weave(sides [2]*side, code [2]*ir.Node) *ir.Node {
	var chosen [2][]*ir.Loop
	if b.plan.lockstep {
		chosen = align(outerLoops(code[0]), outerLoops(code[1]))
	}
	var pieces [2][]piece
	for i, s := range sides {
		if !b.plan.Plain && code[i].Has(ir.While, ir.For) {
			code[i] = s.explain(code[i], chosen[i], sides[1-i].formulas())
		}
		pieces[i] = s.flatten(code[i], chosen[i])
	}
	var out []*ir.Node
	for {
		for i := range pieces {
			for ; len(pieces[i]) > 0 && pieces[i][0].loop == nil; pieces[i] = pieces[i][1:] {
				out = append(out, pieces[i][0].code)
			}
		}
		if len(pieces[0]) == 0 {
			return do(out...)
		}
		out = append(out, b.lockstep(pieces[0][0].loop, pieces[1][0].loop))
		pieces[0], pieces[1] = pieces[0][1:], pieces[1][1:]
	}
}

// outerLoops returns the loops of n that can be given a partner, and are in no other.
func outerLoops(n *ir.Node) []*ir.Node {
	var loops []*ir.Node
	switch {
	case n.Op == ir.For:
		return slices.Concat(outerLoops(n.Args[0]), []*ir.Node{n}, outerLoops(n.Args[2]))
	case n.Op == ir.While:
		return append([]*ir.Node{n}, outerLoops(n.Args[2])...)
	case n.Op != ir.Forall && n.Op != ir.Exists && n.Op != ir.Build:
		for _, a := range n.Args {
			loops = append(loops, outerLoops(a)...)
		}
	}
	return loops
}

// shape spells how the loops of n nest.
func shape(n *ir.Node) (text string) {
	for _, loop := range outerLoops(n) {
		text += "(" + shape(loop.Args[1]) + ")"
	}
	return text
}

// align pairs as many loops as it can, in order, and among those the most alike.
func align(xs, ys []*ir.Node) [2][]*ir.Loop {
	type choice struct {
		score int
		loops [2][]*ir.Loop
	}
	best := make([]choice, len(ys)+1) // for the xs so far, and each prefix of ys
	for _, x := range xs {
		previous := slices.Clone(best)
		for j, y := range ys {
			paired := choice{previous[j].score + 1000 + likeness(x, y), [2][]*ir.Loop{
				append(slices.Clip(previous[j].loops[0]), x.Loop), append(slices.Clip(previous[j].loops[1]), y.Loop),
			}}
			best[j+1] = slices.MaxFunc([]choice{previous[j+1], best[j], paired}, func(a, b choice) int { return a.score - b.score })
		}
	}
	return best[len(ys)].loops
}

// likeness returns the percentage of their operations that x and y have in common.
func likeness(x, y *ir.Node) int {
	type operation struct {
		op ir.Op
		t  *ir.Type
	}
	unmatched, total, matched := map[operation]int{}, 0, 0
	walkCode(x, func(n *ir.Node) bool {
		unmatched[operation{n.Op, n.Type}]++
		total++
		return true
	})
	walkCode(y, func(n *ir.Node) bool {
		if unmatched[operation{n.Op, n.Type}]--; unmatched[operation{n.Op, n.Type}] >= 0 {
			matched += 2
		}
		total++
		return true
	})
	return 100 * matched / total
}

func (b *builder) lockstep(x, y *flatLoop) *ir.Node {
	joint := &ir.Loop{Counter: temp(ir.Int)}
	b.Lockstep[joint] = true
	tested := temp(ir.Bool) // the test of the next iteration has been done
	both := and(x.running(), y.running())
	leave := &ir.Node{Op: ir.Break, Type: ir.Never}
	var before, head, tail, after []*ir.Node
	var index [2]*ir.Node
	for i, l := range []*flatLoop{x, y} {
		if index[i] = joint.Counter.Load(); b.plan.peel[i] {
			index[i] = add(index[i], number(1))
			before = append(before, when(l.active.Load(), l.attempt(l.again(l.test)), l.iteration()))
		}
		// Saying again what is known at the head saves finding it as an invariant.
		head = append(head, l.status.Assign(number(0)), l.node.Loop.Counter.Assign(index[i]), l.attempt(l.test))
		tail = append(tail, l.resume(l.next), when(l.running(), l.node.Loop.Counter.Assign(add(index[i], number(1)))))
		after = append(after, when(l.active.Load(), when(not(tested.Load()), l.attempt(l.again(l.test))), l.finish()))
	}
	snapshots := b.relate(joint, [2]*flatLoop{x, y}, index)
	body := slices.Concat(
		[]*ir.Node{tested.Assign(ir.NewBool(true))}, head, []*ir.Node{when(not(both), leave), tested.Assign(ir.NewBool(false))},
		[]*ir.Node{b.weave([2]*side{x.side, y.side}, [2]*ir.Node{x.body, y.body})},
		tail, []*ir.Node{when(not(both), leave)}, b.inStep(x.side, y.side),
	)
	loop := &ir.Node{Op: ir.While, Type: ir.None, Loop: joint, Pos: y.node.Pos, Args: []*ir.Node{ir.NewBool(true), do(body...), ir.NewNone()}}
	start := when(and(x.active.Load(), y.active.Load(), both), append(snapshots, loop)...)
	return do(slices.Concat(before, []*ir.Node{tested.Assign(ir.NewBool(false)), start}, after)...)
}

// again returns code for use a second time: its loops are new ones.
func (b *builder) again(code *ir.Node) *ir.Node {
	return code.Rewrite(func(n *ir.Node) *ir.Node {
		if !isLoop(n) {
			return nil
		}
		m := new(*n)
		m.Loop, m.Args = new(*n.Loop), []*ir.Node{b.again(n.Args[0]), b.again(n.Args[1]), b.again(n.Args[2])}
		b.Candidates[m.Loop] = b.Candidates[n.Loop]
		return m
	})
}

// iteration returns a statement that runs the body once, if the loop goes on.
func (l *flatLoop) iteration() *ir.Node {
	counter := l.node.Loop.Counter
	return l.attempt(do(catch(l.again(l.body), l.next), counter.Assign(add(counter.Load(), number(1)))))
}

// finish returns a statement that ends the loop, whose test has been done.
func (l *flatLoop) finish() *ir.Node {
	outOfStep := when(l.running(), &ir.Node{Op: ir.Stuck, Type: ir.Never, Name: CodeOutOfStep, Pos: l.node.Pos,
		Value: "this loop may go on after the other version's has ended"})
	switch l.plan.rest {
	case restTest:
		return outOfStep
	case restIteration:
		return do(l.iteration(), l.attempt(l.again(l.test)), outOfStep)
	}
	own, start := l.node.Loop.Counter, temp(ir.Int)
	loop := &ir.Node{Op: ir.While, Type: ir.None, Pos: l.node.Pos, Loop: &ir.Loop{Counter: temp(ir.Int)}}
	index := add(start.Load(), loop.Loop.Counter.Load())
	body := catch(l.again(l.body), l.next)
	if l.count != nil {
		loop.Op, loop.Args = ir.For, []*ir.Node{sub(l.count.Load(), start.Load()), do(own.Assign(index), body), own.Assign(index)}
	} else {
		loop.Loop.Decreases, loop.Args = l.node.Loop.Decreases, []*ir.Node{ir.NewBlock(own.Assign(index), l.again(l.node.Args[0])), body, ir.NewNone()}
	}
	snapshots := l.relate(loop.Loop, [2]*flatLoop{l}, [2]*ir.Node{index})
	return do(l.iteration(), l.attempt(do(slices.Concat([]*ir.Node{start.Assign(own.Load())}, snapshots, []*ir.Node{loop, ir.NewRaise(l.done)})...)))
}
