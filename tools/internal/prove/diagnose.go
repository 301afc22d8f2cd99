package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/vc"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Open is an obligation that was not discharged.
type Open struct {
	Code, Message, Hint string
	At                  vc.Site // its Node is nil for the def
	Notes               []Open
}

// The codes that are not those of package vc.
const (
	EmptyDomain    = "precondition-unsatisfiable"
	InvariantFalse = "invariant-false"
	TooWeak        = "invariant-too-weak"
	BudgetSpent    = "budget-spent"
)

// maxExplained is how many open obligations get a search for their cause.
const maxExplained = 3

func (a *attempt) diagnose() error {
	for id, ob := range a.Conditions.Obligations {
		if !a.open(id) {
			continue
		}
		open := describe(ob, a.Func)
		if slices.ContainsFunc(a.Open, func(o Open) bool { return o.At == open.At && o.Message == open.Message }) {
			continue
		}
		if len(a.Candidates) == 0 && !a.Hurry && len(a.Open) < maxExplained {
			if err := a.explain(id, &open); err != nil {
				return err
			}
		}
		a.Open = append(a.Open, open)
	}
	// A lemma may well have hypotheses that contradict each other.
	if f := a.Func; len(a.Open) == 0 && len(f.Requires) > 0 && f.Origin == ir.User && !a.NoSearch {
		if _, found := witness.Example(a.ctx, a.Program, f, a.Solver); !found {
			a.Open = []Open{{
				Code: EmptyDomain, At: vc.Site{Func: f, Node: f.Requires[0].Expr},
				Message: "no call was found that meets the `requires`, so the contract may say nothing",
				Hint:    "check that the `requires` clauses can all hold at once",
			}}
		}
	}
	return nil
}

// explain adds to open why goal id was not proved.
func (a *attempt) explain(id int, open *Open) error {
	ob := a.Conditions.Obligations[id]
	note := func(code, format string, args ...any) {
		open.Notes = append(open.Notes, Open{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if written := ob.Clause != nil && (ob.Code == vc.Precondition || ob.Loop != nil); written && !a.NoSearch {
		if c, ok := witness.Falsify(a.ctx, a.Program, a.Func, ob.Clause, a.Solver, witness.Quick); ok {
			if note("reached-by", "it is false during %s", c.Call); ob.Code != vc.Precondition {
				open.Code, open.Message, open.Hint = InvariantFalse, "this invariant is false", "correct it, or delete it and let it be inferred"
			}
			return nil
		}
	}
	switch {
	case a.outcomes[id].Spent:
		note(BudgetSpent, "the prover's budget ran out on this obligation; no failing input was found")
		open.Hint = "state an intermediate fact in a lemma, or raise `budget` under [tool.veripy]"
	case len(ob.State) > 0 && !ob.Measure && a.backend == nil:
		terms := make([]*logic.Term, len(ob.State))
		for i, v := range ob.State {
			terms[i] = v.Term
		}
		values, err := a.Solver.Values(a.ctx, a.Conditions.Query, id, terms)
		if err != nil {
			return err
		}
		for i := range values {
			values[i] = ob.State[i].Name + " == " + values[i]
		}
		if open.Hint = "add an `invariant` that rules out such states"; len(values) == 0 {
			note(TooWeak, "no failing input was found, so the loop's invariants may be true but too weak")
		} else {
			note(TooWeak, "no failing input was found, but the loop's invariants allow a state where %s", strings.Join(values, ", "))
		}
	}
	return nil
}

// describe says what the obligation ob of f asks for.
func describe(ob *vc.Obligation, f *ir.Func) Open {
	open := Open{Code: ob.Code, At: ob.At, Message: ob.Detail}
	var clause vc.Site
	if ob.Clause != nil && ob.ClauseOf.Origin != ir.Prelude || ob.Clause != nil && f.Origin == ir.Prelude {
		clause = vc.Site{Func: ob.ClauseOf, Node: ob.Clause.Expr}
	}
	switch ob.Code {
	case vc.Postcondition:
		open.At, open.Message = clause, "this `ensures` may not hold"
		open.Notes = []Open{{Code: "exit", At: ob.At, Message: "when the function ends here"}}
	case vc.Precondition:
		if open.Message = fmt.Sprintf("this call may not meet the `requires` of `%s`", ob.Detail); clause.Func != nil {
			open.Notes = []Open{{Code: "clause", At: clause, Message: "this is the clause"}}
		} else {
			open.Message = fmt.Sprintf("the arguments of `%s` may be outside what is modelled", ob.Detail)
		}
	case vc.Exception:
		open.Message = fmt.Sprintf("this may raise %s, which the contract does not allow", ob.Detail)
		open.Hint = fmt.Sprintf("rule it out with a `requires`, or say when it happens with `ensures raised(%q) ==> ...`", ob.Detail)
	case vc.ClauseRaises:
		open.Message, open.Hint = fmt.Sprintf("evaluating this clause may raise %s", ob.Detail), "guard it with `==>` or `and`"
	case vc.InvariantEntry:
		open.At, open.Message = clause, "this invariant may not hold when the loop starts"
	case vc.InvariantKept:
		open.At, open.Message = clause, "an iteration may not preserve this invariant"
	case vc.Termination:
		open.Message, open.Hint = "this loop may not end", "give a `decreases` that shrinks in each iteration and is not negative"
		if ob.Loop == nil || ob.Detail != "" {
			open.Message = fmt.Sprintf("this recursive call of `%s` may not end", ob.Detail)
			open.Hint = "give a `decreases` that shrinks in each call and is not negative"
		}
	case vc.Mutation:
		open.Message = fmt.Sprintf("the argument `%s` may have changed by here", ob.Detail)
		open.Hint = fmt.Sprintf("work on a copy, or declare `mutates %s`", ob.Detail)
	case vc.Aliasing:
		open.Message, open.Hint = "this changes an object that may also be another argument, of another type", "add `requires a is not b` for the two"
	case vc.TooLarge:
		open.At.Node, open.Message = nil, "the function is too large to prove with its helpers inlined"
		open.Hint = "give the helpers an `ensures`, so that each is proved once"
	}
	if open.At.Func == nil {
		open.At = ob.At
	}
	for i, first := range ob.Aliasing {
		if first != i {
			message := fmt.Sprintf("when `%s` and `%s` are the same object", f.Params[first].Var.Name, f.Params[i].Var.Name)
			open.Notes = append(open.Notes, Open{Code: "same-object", Message: message})
		}
	}
	return open
}
