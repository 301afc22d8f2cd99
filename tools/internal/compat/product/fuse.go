package product

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// One version may collect parts in a list and join them at the end, where the
// other joins as it goes. The first is made like the second: each iteration of the
// built-in's own loop is moved up to the append that supplies its element. That
// changes nothing if the iteration cannot raise, and looks at no later element.

// A fold is a built-in that runs start, then each for every element of list, and returns result.
type fold struct {
	list, counter       *ir.Var
	start, each, result *ir.Node
}

// asFold returns the fold that the call n is, and the argument that it folds.
func asFold(n *ir.Node) (*fold, *ir.Node) {
	g := n.Func
	at := slices.IndexFunc(n.Args, func(a *ir.Node) bool { return a.Op != ir.Const })
	if g.Origin != ir.Prelude || !g.Pure() || len(g.Requires) > 0 || at < 0 || n.Args[at].Type.Kind != ir.KList ||
		slices.ContainsFunc(n.Args[at+1:], func(a *ir.Node) bool { return a.Op != ir.Const }) {
		return nil, nil
	}
	f, constants := &fold{list: g.Params[at].Var}, map[*ir.Var]*ir.Node{}
	for i, p := range g.Params {
		if i != at {
			constants[p.Var] = n.Args[i]
		}
	}
	body := substitute(g.Body, constants)
	if body.Op == ir.Return && body.Args[0].Op == ir.Call && body.Args[0].Func.Rank < g.Rank {
		inner, arg := asFold(body.Args[0])
		if inner == nil || arg.Has(ir.Block) || holderOf(arg) != f.list {
			return nil, nil
		}
		return inner, n.Args[at]
	}
	steps := body.Args
	if body.Op != ir.Block || len(steps) < 2 {
		return nil, nil
	}
	loop, exit := steps[len(steps)-2], steps[len(steps)-1]
	if loop.Op != ir.For || exit.Op != ir.Return || loop.Args[2].Op != ir.Const {
		return nil, nil
	}
	count, steps := loop.Args[0], steps[:len(steps)-2]
	if last := len(steps) - 1; last >= 0 && count.Op == ir.Load && steps[last].Op == ir.Assign && steps[last].Var == count.Var &&
		!mentions(do(loop.Args[1], exit), []*ir.Var{count.Var}) {
		count, steps = steps[last].Args[0], steps[:last]
	}
	if count.Op != ir.Len || count.Args[0].Op != ir.Load || count.Args[0].Var != f.list {
		return nil, nil
	}
	f.counter, f.start, f.each, f.result = loop.Loop.Counter, do(steps...), loop.Args[1], exit.Args[0]
	if !f.online() {
		return nil, nil
	}
	return f, n.Args[at]
}

// online reports whether f is total, and reads the list only at its first and current elements.
func (f *fold) online() bool {
	indexes := []*ir.Var{f.counter}
	if first := f.each; first.Op == ir.Block && len(first.Args) > 0 {
		if first = first.Args[0]; first.Op == ir.Assign && first.Args[0].Op == ir.Load && first.Args[0].Var == f.counter &&
			!slices.Contains(do(f.each.Args[1:]...).Modified(), first.Var) {
			indexes = append(indexes, first.Var)
		}
	}
	blind := f.each.Rewrite(func(n *ir.Node) *ir.Node {
		if (n.Op == ir.Index || n.Op == ir.Item) && n.Args[0].Op == ir.Load && n.Args[0].Var == f.list {
			if i := n.Args[1]; i.Op == ir.Load && slices.Contains(indexes, i.Var) || i.Op == ir.Const && i.Value.(*big.Int).Sign() == 0 {
				return temp(n.Type).Load()
			}
		}
		return nil
	})
	all := do(f.start, blind, f.result)
	return !mentions(all, []*ir.Var{f.list}) && !mentions(do(f.start, f.result), indexes) && len(all.Escapes(nil)) == 0 &&
		!all.Has(ir.Return, ir.Break, ir.Continue, ir.While, ir.For, ir.Call, ir.Stuck, ir.Exhausted, ir.Shuffle, ir.Ghost)
}

// holderOf returns the variable whose elements the value of n has, or nil.
func holderOf(n *ir.Node) *ir.Var {
	switch {
	case n.Op == ir.Load:
		return n.Var
	case n.Op == ir.Copy && n.Type == n.Args[0].Type:
		return holderOf(n.Args[0])
	case n.Op == ir.Block && n.Type != ir.None && len(n.Args) > 0:
		return holderOf(n.Args[len(n.Args)-1])
	}
	return nil
}

func isEmptyList(n *ir.Node) bool {
	return n.Op == ir.MakeSeq && len(n.Args) == 0 || n.Op == ir.Cast && isEmptyList(n.Args[0])
}

func isAppend(n *ir.Node) bool {
	return n.Op == ir.Push && n.Args[0].Op == ir.Load && !slices.Contains(n.Args[1].Modified(), n.Args[0].Var)
}

// builtUp returns v and the variables that it is copied from, if the code makes
// each of them only from an empty list, by appending.
func (s *side) builtUp(code *ir.Node, v *ir.Var) []*ir.Var {
	lists, ok := []*ir.Var{v}, true
	for i := 0; i < len(lists) && ok; i++ {
		ok = lists[i] != nil && !slices.Contains(s.args, lists[i])
		walkCode(code, func(n *ir.Node) bool {
			n.Updated(func(place *ir.Node) {
				ok = ok && (place.Root() != lists[i] || n.Op == ir.Update && place.Op == ir.Load && isAppend(n.Args[1]) && n.Args[1].Args[0].Var == lists[i])
			})
			if value := n.Args; n.Op == ir.Assign && n.Var == lists[i] && !isEmptyList(value[0]) && (!isAppend(value[0]) || value[0].Args[0].Var != n.Var) {
				if from := holderOf(value[0]); !slices.Contains(lists, from) {
					lists = append(lists, from)
				}
			}
			return ok
		})
	}
	if !ok {
		return nil
	}
	return lists
}

// fuse moves each fold in code up to where its list is built.
func (s *side) fuse(code *ir.Node) *ir.Node {
	var call *ir.Node
	var f *fold
	var lists []*ir.Var
	walkCode(code, func(n *ir.Node) bool {
		if n.Op == ir.Call && call == nil {
			if found, arg := asFold(n); found != nil {
				if lists = s.builtUp(code, holderOf(arg)); lists != nil {
					call, f = n, found
				}
			}
		}
		return call == nil
	})
	if call == nil {
		return code
	}
	// Each list has its own copy of the fold's variables.
	states := map[*ir.Var]*copier{}
	for _, v := range lists {
		states[v] = s.clauseCopier(map[*ir.Var]*ir.Var{f.list: v})
		s.prologue = append(s.prologue, states[v].node(f.start))
		s.initialise(v)
		for _, kept := range f.start.Modified() {
			now := states[v].variable(kept).Load()
			s.folded = append(s.folded, or(lt(number(0), length(v.Load())), eq(now, s.declare("", now).Load())))
		}
	}
	var fused func(n *ir.Node) *ir.Node
	fused = func(n *ir.Node) *ir.Node {
		v := n.Var
		if n.Op == ir.Update {
			v = n.Args[0].Root()
		} else if n == call {
			_, arg := asFold(n)
			return ir.NewBlock(arg.Rewrite(fused), states[holderOf(arg)].node(f.result))
		}
		if n.Op != ir.Assign && n.Op != ir.Update || states[v] == nil {
			return nil
		}
		m, state, value := new(*n), states[v], n.Args[len(n.Args)-1]
		m.Args = append(slices.Clone(n.Args[:len(n.Args)-1]), value.Rewrite(fused))
		switch {
		case isEmptyList(value):
			return do(m, state.node(f.start))
		case isAppend(value):
			return do(m, state.variable(f.counter).Assign(sub(length(v.Load()), number(1))), state.node(f.each))
		}
		steps := []*ir.Node{m}
		for _, kept := range f.start.Modified() {
			steps = append(steps, state.variable(kept).Assign(states[holderOf(value)].variable(kept).Load()))
		}
		return do(steps...)
	}
	return s.fuse(code.Rewrite(fused))
}
