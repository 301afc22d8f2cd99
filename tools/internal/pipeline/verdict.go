package pipeline

// This file decides verdicts. Nothing else does.
//
// A goal is a function with obligations of its own. Each goal has a finding: one
// proof from each back end, and perhaps a call that broke its contract on
// CPython. A function relies on every function that it reaches, by calls in code
// or clauses, around cycles too. The prelude is left out, since this project's
// tests prove it. A gap is a function that cannot be relied on: it is assumed,
// or it is a goal that some back end did not discharge.
//
//	REFUTED       CPython confirmed a counterexample
//	INCONCLUSIVE  otherwise, if some back end did not discharge it
//	CONDITIONAL   otherwise, if it is or reaches a gap
//	PROVED        otherwise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/replay"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A finding is all that is known of one goal.
type finding struct {
	proofs     []*pb.Proof    // one for each back end
	refutation *replay.Result // or nil
	notes      []*pb.Diagnostic
}

func (f *finding) discharged() bool {
	return f != nil && len(f.proofs) > 0 && !slices.ContainsFunc(f.proofs, func(p *pb.Proof) bool { return !p.Discharged })
}

// reached returns the admitted entries and all that they call, callees first.
func (a *Admission) reached() []*ir.Func {
	var roots []*ir.Func
	for _, e := range a.Entries {
		if admitted(e) {
			roots = append(roots, e.Func)
		}
	}
	return ir.Closure(roots...)
}

// isGoal reports whether f, which the entries reach, has a proof of its own.
func (a *Admission) isGoal(f *ir.Func) bool {
	e, reported := a.reported[f]
	return f.Body != nil && f.Origin != ir.Assumed && (reported && admitted(e) || !reported && f.Origin != ir.Prelude && f.NeedsProof())
}

// A court holds what verdicts are made from.
type court struct {
	*Admission
	options  *Options
	provers  []*pb.Prover
	findings map[*ir.Func]*finding
	funcs    map[string]*ir.Func     // by ID
	gaps     map[*ir.Func][]*ir.Func // the gaps that each function is or reaches
	modules  map[string]string       // by path, for digests
}

// standing says how far callers can rely on f. It is unspecified for a function
// that is proved where it is called, and for the prelude.
func (c *court) standing(f *ir.Func) pb.Reliance_Standing {
	_, reported := c.reported[f]
	switch {
	case f.Origin == ir.Assumed && c.options.Trust[name(f)] == c.Encoder.ContractDigest(f):
		return pb.Reliance_TRUSTED
	case f.Origin == ir.Assumed:
		return pb.Reliance_ASSUMED
	case c.findings[f].discharged() && c.findings[f].refutation == nil:
		return pb.Reliance_DISCHARGED
	case f.Origin == ir.Prelude && !reported, f.Body != nil && !f.NeedsProof():
		return pb.Reliance_STANDING_UNSPECIFIED
	}
	return pb.Reliance_UNPROVED
}

// findGaps walks back from each gap to all that reach it, so that a run with no
// gap takes linear time however deep its calls are.
func (c *court) findGaps(reached []*ir.Func) {
	callers := map[*ir.Func][]*ir.Func{}
	for _, f := range reached {
		c.funcs[f.ID] = f
		for _, g := range f.Callees() {
			callers[g] = append(callers[g], f)
		}
	}
	for _, gap := range slices.SortedFunc(slices.Values(reached), func(f, g *ir.Func) int { return cmp.Compare(f.ID, g.ID) }) {
		if s := c.standing(gap); s == pb.Reliance_DISCHARGED || s == pb.Reliance_STANDING_UNSPECIFIED {
			continue
		}
		for todo := []*ir.Func{gap}; len(todo) > 0; {
			f := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if known := c.gaps[f]; len(known) == 0 || known[len(known)-1] != gap {
				c.gaps[f] = append(known, gap)
				todo = append(todo, callers[f]...)
			}
		}
	}
}

// verdict returns the report entry of e.
func (c *court) verdict(e admit.Entry) (*pb.Function, error) {
	out, f := Describe(e), e.Func
	if c.options.Detailed {
		out.Digests = c.digests(e)
	}
	if !admitted(e) {
		return out, nil
	}
	found, gaps := c.findings[f], c.gaps[f]
	var why []*pb.Diagnostic
	switch {
	case found != nil && found.refutation != nil:
		if err := c.contradiction(f); err != nil {
			return nil, err
		}
		r := found.refutation
		out.Status = pb.Status_REFUTED
		out.Counterexample = &pb.Counterexample{Call: report.Valid(r.Call), Outcome: report.Valid(r.Outcome())}
		why = append(why, report.Errorf(&r.Fault.Pos, r.Fault.Code, "%s", r.Fault.Message))
	case f.Origin != ir.Assumed && !found.discharged():
		out.Status, why = pb.Status_INCONCLUSIVE, c.whyOpen(f)
	case len(gaps) > 0:
		out.Status, why = pb.Status_CONDITIONAL, c.whyConditional(f)
		out.Trusted = !slices.ContainsFunc(gaps, func(g *ir.Func) bool { return c.standing(g) != pb.Reliance_TRUSTED })
	default:
		out.Status, why = pb.Status_PROVED, c.nearBudget(f)
	}
	out.Diagnostics = append(why, out.Diagnostics...)
	out.Hypotheses, out.ReliesOn, out.Proofs = Hypotheses(f, c.Program.Python), c.reliances(f), c.attempts(f)
	if out.Status != pb.Status_REFUTED {
		out.Theorems = c.theorems(f)
	}
	if found != nil {
		out.Inferred, out.Proposition = inferred(f, found.proofs[0]), found.proofs[0].Proposition
	}
	return out, nil
}

// contradiction returns an error if one back end proved all that the refuted f
// rests on. A gap further down is an honest cause, and is none.
func (c *court) contradiction(f *ir.Func) error {
	for i, prover := range c.provers {
		open := func(g *ir.Func) bool { return c.findings[g] == nil || !c.findings[g].proofs[i].Discharged }
		if !open(f) && !slices.ContainsFunc(c.gaps[f], open) {
			r := c.findings[f].refutation
			return &InternalError{fmt.Sprintf("%s proved %s, but on CPython %s %s, so %s.\nTrust no verdict of this run.",
				prover.Backend, name(f), r.Call, r.Outcome(), r.Fault.Message)}
		}
	}
	return nil
}

// name returns f's name as reports write it.
func name(f *ir.Func) string { return report.Valid(f.Module + "." + f.Name) }
