// Package difftest runs the model and CPython on the same inputs, and compares
// the value and its exact type, the class of an exception, the arguments
// afterwards, and whether the contract held. It tests the translation; agreement
// on finitely many inputs proves nothing.
package difftest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// DefaultInputs is how many calls of each function are compared if Options does not say.
const DefaultInputs = 200

const (
	runSteps     = 200_000
	extremeSteps = 3_000_000
	// A run that iterates a set is compared only if this many orders agree.
	orders = 48
	// A narrow domain gets this many draws for each input wanted.
	draws = 20
)

// Options configure a comparison.
type Options struct {
	Interpreter replay.Interpreter // its Python is also the model's
	Inputs      int
	Steps       int // of the model for one call; 0 for the default
	Seed        uint64
	// Extremes adds a few very large inputs, such as a string past the digit limit.
	Extremes bool
}

// Result is the comparison of one function.
type Result struct {
	Func     *ir.Func
	Compared int // calls inside the domain that both sides finished
	Skipped  int // calls that one side did not finish; Reason is of the last
	Reason   string
	// Disagreement is the one with the shortest call, or nil.
	Disagreement *Disagreement
}

// Disagreement is a call on which the model is not CPython.
type Disagreement struct {
	Call          string
	Model, Python string // what each did, as in "returned 3"
}

func (d *Disagreement) String() string {
	return replay.Abridge(d.Call) + ": the model " + d.Model + ", but CPython " + d.Python
}

// expectation is the model's side of one call.
type expectation struct {
	result *Result
	eval.Judgement
}

// Run compares funcs, which session admitted from files, in one Python process.
func Run(ctx context.Context, files *closure.Files, session replay.Session, funcs []*ir.Func, opts Options) ([]*Result, error) {
	var results []*Result
	var requests []replay.Request
	var expected []expectation
	for _, f := range funcs {
		subject, err := replay.NewSubject(files, session, f)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		result := &Result{Func: f}
		results = append(results, result)
		sample(ctx, result, opts, func(call string, j eval.Judgement) {
			requests = append(requests, replay.Request{Subject: subject, Call: call, Values: observed(f, j), Judge: j.Status != eval.Unknown})
			expected = append(expected, expectation{result, j})
		})
	}
	opts.Interpreter.SameVersion = true
	answers, err := opts.Interpreter.Run(ctx, requests)
	for i, answer := range answers {
		expected[i].compare(answer)
	}
	return results, err
}

// sample yields distinct calls that the model finishes, a few of them outside the domain.
func sample(ctx context.Context, r *Result, opts Options, yield func(string, eval.Judgement)) {
	f, python, wanted := r.Func, opts.Interpreter.Python, cmp.Or(opts.Inputs, DefaultInputs)
	if !witness.Callable(f) {
		r.Reason = "no caller can make its arguments"
		return
	}
	seen, inside, outside := map[string]bool{}, 0, 0
	steps := cmp.Or(opts.Steps, runSteps)
	var last eval.Input
	try := func(in eval.Input, steps int) {
		call := witness.Call(f, in)
		if seen[call] {
			return
		}
		seen[call] = true
		j, reason := judge(f, in, eval.Options{Python: python, Steps: steps})
		switch {
		case strings.HasPrefix(reason, "internal error"):
			r.disagree(&Disagreement{call, "failed with an " + reason, "was not asked"})
		case reason != "":
			r.Skipped, r.Reason = r.Skipped+1, reason
		case j.Admitted:
			inside, last = inside+1, in
			yield(call, j)
		case outside <= wanted/8:
			outside++
			yield(call, j)
		}
	}
	sampler := witness.NewSampler(python, f, opts.Seed)
	if wanted < DefaultInputs {
		sampler.Mature()
	}
	for i := 0; i < draws*wanted && inside+r.Skipped/2 < wanted; i++ {
		if try(sampler.Next(), steps); len(f.Params) == 0 {
			return
		}
	}
	if inside == 0 && r.Skipped == 0 {
		r.Reason = "no input that meets the preconditions was found"
		if in, ok := witness.Example(ctx, &ir.Program{Python: python}, f, nil); ok {
			try(in, steps)
		}
	}
	if opts.Extremes && inside > 0 {
		for in := range sampler.Extremes(last) {
			try(in, extremeSteps)
		}
	}
}

// judge runs the model, and says why the run cannot be compared if it cannot.
func judge(f *ir.Func, in eval.Input, opts eval.Options) (eval.Judgement, string) {
	j := eval.Check(f, in, opts)
	if j.Outcome.Kind == eval.Stuck || j.Outcome.Kind == eval.GaveUp && (j.Admitted || j.Status == eval.Unknown) {
		return j, cmp.Or(j.Outcome.Reason, "the model does not describe the call")
	}
	if j.Outcome.Varied {
		first := observed(f, j)
		for opts.Order = 1; opts.Order < orders; opts.Order++ {
			other := eval.Check(f, in, opts)
			if other.Status != j.Status || other.Outcome.Exception != j.Outcome.Exception || !slices.Equal(observed(f, other), first) {
				return j, "the outcome depends on the order of a set"
			}
		}
	}
	return j, ""
}

// observed writes the arguments after the call, then the result if Python could write it.
func observed(f *ir.Func, j eval.Judgement) []string {
	out := j.Outcome
	if out.Kind != eval.Returned && out.Kind != eval.Raised {
		return nil
	}
	values := witness.Arguments(f, out.Args)
	internal := func(t *ir.Type) bool {
		return t.Kind == ir.KRecord && t.Decl.Flavor == ir.Internal && t.Decl.Module != "builtins"
	}
	if member, _ := eval.Member(f.Result.Type, out.Value); out.Kind == eval.Returned && !member.Contains(internal) {
		values = append(values, witness.Format(f.Result.Type, out.Value))
	}
	return values
}

func (r *Result) disagree(d *Disagreement) {
	if r.Disagreement == nil || len(d.Call) < len(r.Disagreement.Call) {
		r.Disagreement = d
	}
}

func (e expectation) compare(got *replay.Result) {
	r := e.result
	if got.State == replay.Unjudged {
		r.Skipped, r.Reason = r.Skipped+1, "on CPython it "+got.Reason
		return
	}
	if e.Admitted {
		r.Compared++
	}
	if model, python := e.difference(got); model != python {
		r.disagree(&Disagreement{got.Call, replay.Abridge(model), replay.Abridge(python)})
	}
}

// difference describes both sides in the first respect in which they differ.
func (e expectation) difference(got *replay.Result) (model, python string) {
	either := func(yes bool, a, b string) string { return map[bool]string{true: a, false: b}[yes] }
	if ran := got.State == replay.Ran; e.Admitted != ran {
		return either(e.Admitted, "admits the call", "does not admit the call"), either(ran, "admits it", "finds that it "+got.Reason)
	}
	if e.Admitted {
		args := got.Values[:min(len(got.Args), len(got.Values))]
		python = "returned " + got.Value
		switch {
		case e.Outcome.Kind == eval.Raised:
			class := e.Outcome.Exception.Class.Name
			model = "raised " + class[strings.LastIndexByte(class, '.')+1:]
		case len(got.Values) > len(args):
			model = "returned " + got.Values[len(args)]
		default:
			model = python
		}
		if len(got.Raised) > 0 {
			python = "raised " + got.Raised[0]
		}
		if model != python {
			return model, python
		}
		if !slices.Equal(args, got.Args) {
			return "left the arguments as (" + strings.Join(args, ", ") + ")", "left them as (" + strings.Join(got.Args, ", ") + ")"
		}
	}
	switch {
	case e.Broken() && got.Fault == nil:
		return "finds the contract broken", "finds it kept"
	case !e.Broken() && got.Fault != nil:
		return "finds the contract kept", "finds that " + got.Fault.Message
	}
	return "", ""
}
