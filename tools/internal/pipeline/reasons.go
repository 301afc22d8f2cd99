package pipeline

// This file writes what a report entry says beside its status.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Hypotheses returns all that a verdict on f takes for granted.
func Hypotheses(f *ir.Func, py ir.Python) []string {
	limit := fmt.Sprintf("a limit of %d digits", py.DigitLimit)
	if py.DigitLimit == 0 {
		limit = "no limit"
	}
	out := []string{
		fmt.Sprintf("It runs on CPython 3.%d, with %s on integer conversion, and memory and stack do not run out.", py.Minor, limit),
		"The names that it uses keep their declared values: no code patches them, at import or later.",
	}
	if len(f.Params) > 0 {
		out = append(out, "The arguments have exactly their annotated types, at every depth, and no subclass of them.")
	}
	for _, c := range f.Requires {
		out = append(out, "The call meets `"+report.Valid(c.Text)+"`.")
	}
	return append(out, f.Hypotheses...)
}

// whyOpen lists the obligations of f that some back end left open.
func (c *court) whyOpen(f *ir.Func) []*pb.Diagnostic {
	var out []*pb.Diagnostic
	found := cmp.Or(c.findings[f], &finding{})
	for i, proof := range found.proofs {
		var open []*pb.Diagnostic
		for _, o := range proof.Open {
			d := c.diagnostic(f, o)
			if len(found.proofs) > 1 {
				d.Message = c.provers[i].Backend + ": " + d.Message
			}
			open = append(open, d)
		}
		out = append(out, c.options.WithLeanAdvice(open, proof.Lean, c.leanPath(f))...)
	}
	if len(out) == 0 {
		out = append(out, report.Errorf(f.Pos, "no-proof", "there is no proof of this function"))
	}
	return append(out, found.notes...)
}

// leanPath returns where the goals of f are proved by hand.
func (c *court) leanPath(f *ir.Func) string {
	if m := c.Files.Module(f.Module); m != nil {
		return LeanSidecar(m).Path
	}
	return ""
}

// theorems returns the goals that Lean left open in f, and in the gaps below it that have no entry.
func (c *court) theorems(f *ir.Func) (out []*pb.Theorem) {
	for _, g := range c.gaps[f] {
		if _, reported := c.reported[g]; g == f || !reported {
			for _, proof := range cmp.Or(c.findings[g], &finding{}).proofs {
				out = report.AddTheorems(out, LeanTheorems(proof.Lean, c.leanPath(g))...)
			}
		}
	}
	return out
}

// diagnostic gives an obligation of f its position: the innermost of its sites
// that is in the user's files.
func (c *court) diagnostic(f *ir.Func, o *pb.Obligation) *pb.Diagnostic {
	var places []*ir.Pos
	for _, site := range o.Sites {
		if g := c.funcs[site.Function]; g != nil && g.Origin != ir.Prelude {
			places = append(places, position(g, int(site.Node)))
		}
	}
	if len(places) == 0 && f != nil {
		places = append(places, f.Pos)
	} else if len(places) == 0 {
		places = append(places, nil)
	}
	d := report.Errorf(places[0], o.Code, "%s", o.Message)
	d.Hint = o.Hint
	for _, call := range places[1:] {
		d.Notes = append(d.Notes, report.Notef(call, "", "reached from here"))
	}
	for _, note := range o.Notes {
		n := c.diagnostic(nil, note)
		n.Severity = pb.Diagnostic_NOTE
		d.Notes = append(d.Notes, n)
	}
	return d
}

// position returns where node index of f.Nodes() is, or its nearest ancestor that says.
func position(f *ir.Func, index int) *ir.Pos {
	found := f.Pos
	var visit func(n *ir.Node, outer *ir.Pos)
	visit = func(n *ir.Node, outer *ir.Pos) {
		pos, self := cmp.Or(n.Pos, outer), true
		if index == 0 {
			found = pos
		}
		index--
		n.Walk(func(child *ir.Node) bool {
			if self {
				self = false
				return true
			}
			if index >= 0 {
				visit(child, pos)
			}
			return false
		})
	}
	for _, root := range f.Roots() {
		visit(root, f.Pos)
	}
	return found
}

// maxGapsShown bounds the diagnostics of a CONDITIONAL verdict. Its relies_on has all.
const maxGapsShown = 8

// whyConditional names the gaps that f reaches, each at the call that leads there.
func (c *court) whyConditional(f *ir.Func) []*pb.Diagnostic {
	var out []*pb.Diagnostic
	nodes := f.Nodes()
	for i, gap := range c.gaps[f] {
		if i == maxGapsShown {
			return append(out, report.Notef(nil, "relies-on-more", "and it relies on %d more", len(c.gaps[f])-i))
		}
		call := slices.IndexFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Call && slices.Contains(c.gaps[n.Func], gap) })
		d := report.Errorf(position(f, call), "relies-on-assumed", "this relies on the contract of %s, which is assumed", name(gap))
		switch c.standing(gap) {
		case pb.Reliance_TRUSTED:
			d.Severity, d.Code, d.Message = pb.Diagnostic_NOTE, "relies-on-trusted", d.Message+" and trusted"
		case pb.Reliance_ASSUMED:
			if _, stale := c.options.Trust[name(gap)]; stale {
				d.Message += ", and has changed since it was trusted"
			}
			d.Hint = fmt.Sprintf("once you have reviewed it, accept it with `trust = {%q: %q}` on the test, or with --trust NAME=DIGEST",
				name(gap), c.Encoder.ContractDigest(gap))
		default:
			d.Code, d.Message = "relies-on-unproved", fmt.Sprintf("this relies on %s, which is not proved", name(gap))
			if _, reported := c.reported[gap]; !reported {
				cause := c.whyOpen(gap)[0]
				cause.Severity = pb.Diagnostic_NOTE
				d.Notes = append(d.Notes, cause)
			}
		}
		out = append(out, d)
	}
	return out
}

// nearBudget warns of a proof that a small change could push over its budget.
func (c *court) nearBudget(f *ir.Func) (out []*pb.Diagnostic) {
	for i, p := range c.findings[f].proofs {
		if p.Budget > 0 && p.Steps > p.Budget/2 {
			d := report.Errorf(f.Pos, "near-budget", "%s used %d of its %d steps on this proof", c.provers[i].Backend, p.Steps, p.Budget)
			d.Severity, d.Hint = pb.Diagnostic_WARNING, "a small change may exceed the budget; add an invariant or a lemma, or raise `budget` in [tool.veripy]"
			out = append(out, d)
		}
	}
	return out
}

// reliances returns the contracts that f uses itself, and the gaps further down.
func (c *court) reliances(f *ir.Func) []*pb.Reliance {
	var out []*pb.Reliance
	seen := map[*ir.Func]bool{f: f.Origin != ir.Assumed}
	for todo := slices.Concat(f.Callees(), c.gaps[f]); len(todo) > 0; todo = todo[1:] {
		g := todo[0]
		if seen[g] {
			continue
		}
		seen[g] = true
		r := &pb.Reliance{Name: name(g), Standing: c.standing(g)}
		if r.Standing == pb.Reliance_STANDING_UNSPECIFIED {
			todo = append(todo, g.Callees()...)
			continue
		}
		if out = append(out, r); c.options.Detailed {
			r.Digest = c.Encoder.ContractDigest(g)
		}
	}
	slices.SortStableFunc(out, func(a, b *pb.Reliance) int { return strings.Compare(a.Name, b.Name) })
	return out
}

func (c *court) attempts(f *ir.Func) (out []*pb.Attempt) {
	for i, p := range cmp.Or(c.findings[f], &finding{}).proofs {
		out = append(out, &pb.Attempt{Backend: c.provers[i].Backend, Version: c.provers[i].Version, Discharged: p.Discharged, Steps: p.Steps, Budget: p.Budget})
	}
	return out
}

// inferred returns the clauses that a proof found for the loops of f itself.
func inferred(f *ir.Func, proof *pb.Proof) (out []*pb.Inferred) {
	for _, found := range proof.Inferred {
		if found.Loop.GetFunction() != f.ID {
			continue
		}
		if pos := position(f, int(found.Loop.Node)); pos != nil {
			out = append(out, &pb.Inferred{Line: int32(pos.Line), Clause: found.Clause})
		}
	}
	return out
}

// digests binds the verdict on e to its inputs.
func (c *court) digests(e admit.Entry) *pb.Digests {
	out := &pb.Digests{}
	if m := c.Files.Module(e.Module); m != nil {
		for _, file := range m.Files() {
			if file.Path == e.File {
				out.Source = file.Digest()
			}
			if file != m.Source {
				out.Sidecars = append(out.Sidecars, SourceOf(e.Module, file))
			} else if file.Path != e.File {
				out.Dependencies = append(out.Dependencies, SourceOf(e.Module, file))
			}
		}
	}
	for _, file := range e.Sources {
		if module := c.modules[file.Path]; module != e.Module {
			out.Dependencies = append(out.Dependencies, SourceOf(module, file))
		}
	}
	if admitted(e) {
		out.Model, out.Contract = c.Encoder.GoalDigest(e.Func, c.Program.Python), c.Encoder.ContractDigest(e.Func)
	}
	return out
}
