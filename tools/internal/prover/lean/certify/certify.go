// Package certify refutes formulas without quantifiers, and writes the refutation
// as two numbers that checker.lean reads.
//
// Lean's elaborator takes about a tenth of a millisecond for each part of a term,
// and its tactics do not learn from conflicts. So the search is done here, and Lean's
// kernel only runs a checker, whose soundness is proved in the same file. Nothing in
// this package but [Shaper] is trusted: a wrong certificate is a failed proof.
//
// The checker knows only connectives and linear inequalities. The search is clause
// learning (sat.go) over a simplex tableau (simplex.go), with case splits for
// integers (integer.go). All that it needs to know of equality, functions, pairs,
// unions, division and if-then-else becomes more hypotheses, each with a proof in
// Lean (lemma.go, congruence.go).
package certify

import (
	_ "embed"
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// Checker is the Lean text that defines Checker.refuted.
//
//go:embed checker.lean
var Checker string

// Lemmas is the Lean text that defines what shaped terms and their proofs name.
//
//go:embed lemmas.lean
var Lemmas string

// Hypothesis is a closed, shaped formula, and its proof as [Shaper.Proof] makes them.
type Hypothesis struct{ Formula, Proof *logic.Term }

// Certificate holds the arguments of Checker.refuted.
type Certificate struct {
	Base, Table, Steps *big.Int
	Root               int
	Ints, Props        []*logic.Term // the atoms, by number
	Proof              *logic.Term   // of the conjunction of the hypotheses that are used
}

// Refute returns a certificate that the hypotheses contradict each other, or nil
// if it finds none in that much work. A unit of work is some tenths of a microsecond.
func (s *Shaper) Refute(hypotheses []Hypothesis, work int) *Certificate {
	var best *encoder
	// The search finds a shorter proof once it is given only what the last one used.
	for range 3 {
		search := newSolver(s, work)
		conflict := search.refute(hypotheses)
		if conflict == nil {
			break
		}
		next := search.encode(conflict)
		if next == nil || best != nil && next.cost() >= best.cost() {
			break
		}
		best, hypotheses, work = next, next.hypotheses, search.work
	}
	if best == nil {
		return nil
	}
	return &best.Certificate
}
