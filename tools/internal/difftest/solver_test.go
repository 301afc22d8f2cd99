package difftest_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/progen"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

var probes = flag.Int("probes", 16, "how many generated programs to put through the solver")

// maxUnrolled is the most tests of one loop that are written out.
const maxUnrolled = 7

// probe returns f with the contract that, on the input, it ends as out says; or that it does not.
func probe(f *ir.Func, in eval.Input, out eval.Outcome, truthful bool) *ir.Func {
	equal := func(v *ir.Var, value ir.Value) *ir.Node {
		return ir.New(ir.Eq, ir.Bool, v.Load(), ir.NewConst(v.Type, value))
	}
	p := *f
	p.Contract, p.Params, p.Requires = true, nil, nil
	claim := &ir.Node{Op: ir.Raised, Type: ir.Bool, Classes: []*ir.Class{out.Exception.Class}}
	if out.Kind == eval.Returned {
		claim = equal(f.Result, out.Value)
	}
	for i, param := range f.Params {
		free := *param
		free.Mutates = free.Writes
		p.Params, p.Requires = append(p.Params, &free), append(p.Requires, &ir.Clause{Expr: equal(param.Var, in.Args[i])})
		if param.Writes {
			claim = ir.New(ir.And, ir.Bool, claim, equal(param.Var, out.Args[i]))
		}
		for _, other := range f.Params[:i] {
			if ir.MayCoincide(param.Var.Type, other.Var.Type) {
				same := ir.New(ir.Same, ir.Bool, param.Var.Load(), other.Var.Load())
				p.Requires = append(p.Requires, &ir.Clause{Expr: ir.New(ir.Not, ir.Bool, same)})
			}
		}
	}
	if !truthful {
		claim = ir.New(ir.Not, ir.Bool, claim)
	}
	p.Ensures = []*ir.Clause{{Expr: claim}}
	return &p
}

// unroller writes out each loop as often as one run went round it, so that a
// proof about that run needs no invariant. Jumps become exceptions of private classes.
type unroller struct {
	tests map[*ir.Loop]int
	funcs map[*ir.Func]*ir.Func
}

func (u unroller) function(f *ir.Func) *ir.Func {
	if u.funcs[f] == nil {
		g := *f
		u.funcs[f], g.Body = &g, u.node(f.Body, nil)
	}
	return u.funcs[f]
}

// jumps are the classes that stand for leaving and for continuing a loop.
type jumps struct{ leave, next *ir.Class }

func (u unroller) node(root *ir.Node, loops []jumps) *ir.Node {
	return root.Rewrite(func(n *ir.Node) *ir.Node {
		switch {
		case n.Op == ir.Break:
			return ir.NewRaise(loops[len(loops)-1-n.N].leave)
		case n.Op == ir.Continue:
			return ir.NewRaise(loops[len(loops)-1].next)
		case n.Op == ir.Call && !n.Func.ByContract() && n.Func.Cycle == "":
			call := *n
			call.Func, call.Args = u.function(n.Func), slices.Clone(n.Args)
			for i, a := range n.Args {
				call.Args[i] = u.node(a, loops)
			}
			return &call
		case n.Loop != nil:
			return u.loop(n, loops)
		}
		return nil
	})
}

func (u unroller) loop(n *ir.Node, loops []jumps) *ir.Node {
	depth := string(rune('0' + len(loops)))
	own := jumps{ir.ClassOf("unrolled", "Leave"+depth), ir.ClassOf("unrolled", "Next"+depth)}
	catch := func(body *ir.Node, class *ir.Class) *ir.Node {
		return ir.New(ir.Try, ir.None, body, ir.NewNone(), &ir.Node{Op: ir.Handler, Type: ir.None, Classes: []*ir.Class{class}, Args: []*ir.Node{ir.NewNone()}})
	}
	ended, count, test := &ir.Var{Type: ir.Bool}, &ir.Var{Type: ir.Int}, u.node(n.Args[0], loops)
	steps := []*ir.Node{ended.Assign(ir.NewBool(false))}
	if n.Op == ir.For {
		steps, test = append(steps, count.Assign(test)), ir.New(ir.Lt, ir.Bool, n.Loop.Counter.Load(), count.Load())
	}
	round := ir.New(ir.Cond, ir.None, test, catch(u.node(n.Args[1], append(slices.Clip(loops), own)), own.next),
		ir.NewBlock(ended.Assign(ir.NewBool(true)), ir.NewRaise(own.leave)))
	for i := range u.tests[n.Loop] {
		steps = append(steps, n.Loop.Counter.Assign(ir.NewInt(int64(i))), round)
	}
	rounds := ir.NewBlock(append(steps[1:], ir.NewStuck("unrolled", "the loop goes on"))...)
	return ir.New(ir.Block, ir.None, steps[0], catch(rounds, own.leave), ir.New(ir.Cond, ir.None, ended.Load(), u.node(n.Args[2], loops), ir.NewNone()))
}

// transparent reports whether the prover knows all that f runs by its body, as
// opposed to a contract that may allow several results.
func transparent(f *ir.Func) bool {
	return !slices.ContainsFunc(ir.Closure(f), func(g *ir.Func) bool {
		return g != f && (g.ByContract() || g.Cycle != "") || g.Body.Has(ir.Native, ir.Forall, ir.Exists, ir.Build)
	})
}

func TestTheSolverAgreesWithTheEvaluator(t *testing.T) {
	prover := prove.New(prove.Options{Z3: fixture.Program(t, "z3"), Budget: 300_000})
	defer prover.Close()
	probed, confirmed := 0, 0
	for seed := *firstSeed; probed < *probes; seed++ {
		if seed-*firstSeed > uint64(10**probes) {
			t.Fatalf("only %d programs could be probed", probed)
		}
		source, scalar := progen.Program(seed), seed%2 == 0
		if scalar {
			source = progen.Scalar(seed)
		}
		p := fixture.Source(source)
		entries := p.Module("m", true)
		f, prog := entries[len(entries)-1].Func, p.Program()
		if f == nil {
			continue
		}
		sampler := witness.NewSampler(prog.Python, f, seed)
		sampler.Mature()
		in, u, long := sampler.Next(), unroller{map[*ir.Loop]int{}, map[*ir.Func]*ir.Func{}}, false
		in.Aliasing = nil
		out := eval.Call(f, in, eval.Options{Python: prog.Python, Steps: 5000, AtLoop: func(frame *eval.Frame, loop *ir.Node) {
			counter := frame.Eval(loop.Loop.Counter.Load()).Value.(interface{ Int64() int64 }).Int64()
			u.tests[loop.Loop] = max(u.tests[loop.Loop], int(counter)+1)
			long = long || counter >= maxUnrolled && !frame.Func.ByContract()
		}})
		if out.Kind != eval.Returned && out.Kind != eval.Raised || long {
			continue
		}
		probed++
		proves := func(f *ir.Func, truthful bool) bool {
			r, err := prover.Prove(t.Context(), prove.Request{Program: prog, Func: probe(f, in, out, truthful), NoSearch: true, Hurry: true})
			if err != nil {
				t.Errorf("seed %d: %v\n%s", seed, err, progen.Body(source))
			}
			return err == nil && r.Proved()
		}
		call := witness.Call(f, in)
		if proves(f, false) || len(u.tests) > 0 && proves(u.function(f), false) {
			t.Errorf("seed %d: a FALSE claim about %s was proved\n%s", seed, call, progen.Body(source))
		}
		if proves(u.function(f), true) {
			confirmed++
		} else if scalar && transparent(f) {
			t.Errorf("seed %d: what %s does was not proved\n%s", seed, call, progen.Body(source))
		}
	}
	t.Logf("of %d programs, the observed outcome was proved for %d", probed, confirmed)
	if 2*confirmed < probed {
		t.Error("that is under half")
	}
}
