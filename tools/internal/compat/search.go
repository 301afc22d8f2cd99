package compat

import (
	"context"
	"maps"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prove"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// isDifference reports whether a product that is stuck with this code has seen the versions differ.
func isDifference(code string) bool {
	return slices.Contains([]string{product.CodeDomain, product.CodeException, product.CodeResult, product.CodeArguments, product.CodeSharing}, code)
}

// find returns calls on which the product of c is stuck with a wanted code.
func (p *pair) find(ctx context.Context, f *form, c *product.Case, wanted func(code string) bool, solver witness.Solver, effort witness.Effort) (calls []string) {
	plain := p.linker.Build(c, product.Plan{Plain: true})
	judge := func(in eval.Input, opts eval.Options) witness.Finding {
		j := eval.Check(plain.Func, in, opts)
		finding := witness.Observe(j)
		switch {
		case j.Outcome.Varied && effort == witness.Quick: // the order of a set is no reason not to try a proof
		case j.Status == eval.Undescribed && j.Outcome.Node != nil && wanted(j.Outcome.Node.Name):
			finding.Fault = j.Outcome.Node.Name
		case j.Admitted && j.Outcome.Kind == eval.GaveUp && !j.Outcome.Spent && !product.Effectful(p.old) && !product.Effectful(p.updated) && wanted("") &&
			(product.Partial(p.old) || product.Partial(p.updated)):
			finding.Fault = "outside the model"
		}
		return finding
	}
	for _, found := range witness.Find(ctx, witness.Problem{Python: p.python, Func: plain.Func, Others: c.Funcs[:], Judge: judge}, solver, effort) {
		calls = append(calls, f.call(c, plain, found.Input))
	}
	return calls
}

// search returns calls on which the versions differ in the model.
func (p *pair) search(ctx context.Context, wanted func(code string) bool, solver witness.Solver, effort witness.Effort) []string {
	for _, f := range p.forms {
		for _, c := range f.cases(p.old, p.updated) {
			if calls := p.find(ctx, f, c, wanted, solver, effort); len(calls) > 0 {
				return calls
			}
		}
	}
	return nil
}

// misfits returns calls of the old version, in a form that the new one may not take.
func (p *pair) misfits(ctx context.Context, f *form) (calls []string) {
	// Comparing the old version with itself finds its domain.
	same := &form{caller: f.caller, args: [2][]*ir.Node{f.args[0], f.args[0]}}
	cases := same.cases(p.old, p.old)
	if len(cases) == 0 {
		return nil
	}
	domain := p.linker.Build(cases[0], product.Plan{Plain: true, DomainOnly: true})
	run, effectful := p.linker.Build(cases[0], product.Plan{Plain: true}), product.Effectful(p.old)
	judge := func(in eval.Input, opts eval.Options) witness.Finding {
		j := eval.Admits(domain.Func, in, opts)
		finding := witness.Observe(j)
		if j.Admitted && (f.code == codeSignature || p.outgrown(f, in)) && (!effectful || takesNoStep(run.Func, in, opts)) {
			finding.Fault = f.code
		}
		return finding
	}
	var solver witness.Solver
	effort := witness.Thorough
	if effectful {
		effort = witness.Quick
	}
	if f.code == codeSignature { // otherwise the judge looks into the arguments
		solver = p.prover.Solver()
	}
	for _, found := range witness.Find(ctx, witness.Problem{Python: p.python, Func: domain.Func, Judge: judge}, solver, effort) {
		calls = append(calls, f.call(cases[0], domain, found.Input))
	}
	return calls
}

// takesNoStep reports whether a run ends without calling unmodelled code, and so may be replayed.
func takesNoStep(f *ir.Func, in eval.Input, opts eval.Options) bool {
	return eval.Call(f, in, opts).Kind == eval.Returned
}

// outgrown reports whether an argument is not of the type that the new version declares for it.
func (p *pair) outgrown(f *form, in eval.Input) bool {
	for i, given := range f.caller.Params {
		j := slices.IndexFunc(p.updated.Params, func(q *ir.Param) bool { return q.Var.Name == given.Var.Name })
		if given.Kind != ir.KeywordOnly {
			j = i
		}
		if 0 <= j && j < len(p.updated.Params) && !fits(in.Args[i], given.Var.Type, p.updated.Params[j].Var.Type) {
			return true
		}
	}
	return false
}

// fits reports whether v, a value of t, is also one of u.
func fits(v ir.Value, t, u *ir.Type) bool {
	t, v = eval.Member(t, v)
	return t.Widens(u) || slices.ContainsFunc(u.Members(), func(m *ir.Type) bool {
		if m.Kind != t.Kind || len(m.Args) != len(t.Args) || t.Decl.Name != "" {
			return false
		}
		parts := [2]ir.Seq{}
		if entries, ok := v.(ir.Map); ok {
			parts = [2]ir.Seq{entries.Keys, entries.Values}
		} else {
			parts[0], _ = v.(ir.Seq)
		}
		for k, values := range parts {
			for i, part := range values {
				if t.IsProduct() {
					k = i
				}
				if !fits(part, t.Args[k], m.Args[k]) {
					return false
				}
			}
		}
		return true
	})
}

// trialSamples is how many inputs a product is tried on before any prover sees it.
const trialSamples = 60

// stuckAt runs f on sample inputs, and returns the first obligation that is wanted and
// fails, or nil. Each step runs as some function, and a proof must hold for all.
func (p *pair) stuckAt(f *ir.Func, wanted func(code string) bool, atLoop func(*eval.Frame, *ir.Node)) *ir.Node {
	if _, ok := witness.Example(context.Background(), &ir.Program{Python: p.python}, &ir.Func{Params: f.Params}, nil); !ok {
		return nil
	}
	options, sampler := eval.Options{Python: p.python, Steps: 5000, Size: 1 << 10, AtLoop: atLoop}, witness.NewSampler(p.python, f, 1)
	for range trialSamples {
		if j := eval.Check(f, sampler.Next(), options); j.Status == eval.Undescribed && j.Outcome.Node != nil && wanted(j.Outcome.Node.Name) {
			return j.Outcome.Node
		}
	}
	return nil
}

// try is a [product.Trial].
func (p *pair) try(candidate *product.Product) (inStep bool, relations int) {
	held := maps.Clone(candidate.Relations)
	drop := func(frame *eval.Frame, n *ir.Node) { held[n.Loop] = slices.DeleteFunc(held[n.Loop], frame.Fails) }
	if p.stuckAt(candidate.Func, func(code string) bool { return code == product.CodeOutOfStep }, drop) != nil {
		return false, 0
	}
	for _, list := range held {
		relations += len(list)
	}
	return true, relations
}

// doomed reports whether a run shows that candidate cannot be proved, and keeps why.
// It looks only where that is likely, or where there are loops, for which a failing search for invariants is slow.
func (p *pair) doomed(candidate *product.Product) bool {
	if !candidate.Lopsided && !candidate.Func.Body.Has(ir.While, ir.For) {
		return false
	}
	at := p.stuckAt(candidate.Func, func(string) bool { return true }, nil)
	if at == nil || at.Op != ir.Stuck {
		return false
	}
	p.keepOpen(describeOpen(nil, []prove.Open{{Code: at.Name, At: vc.Site{Func: candidate.Func, Node: at}}}, candidate.Func))
	return true
}
