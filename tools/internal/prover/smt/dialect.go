package smt

import (
	"fmt"
	"math"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// Dialect describes a solver.
type Dialect struct {
	Name    string
	args    []string
	options func(a attempt, steps uint64, seed int) string
	// begin and check start a script, and check one goal within that many steps.
	// Each asks for the number of steps taken so far, if the solver tells.
	begin string
	check func(steps uint64) string
	warm  string // undoes the last script's options, and has the solver set itself up
}

// attempt is one way to ask. No one way suits every goal.
type attempt struct {
	logic.Extras
	models bool   // also instantiate quantifiers from candidate models
	other  bool   // use the solver's other arithmetic and order of cases
	share  uint64 // the part of the budget that each goal gets is 1/share
}

func attempts(effort prover.Effort) []attempt {
	native, rare, both := logic.Extras{Native: true}, logic.Extras{Rare: true}, logic.Extras{Native: true, Rare: true}
	switch effort {
	case prover.Glance:
		return []attempt{{share: 60}, {Extras: native, share: 100}}
	case prover.Again:
		return []attempt{{other: true, share: 20}, {share: 10}, {Extras: native, share: 30}}
	case prover.Short:
		return []attempt{{share: 15}, {Extras: native, share: 30}, {Extras: rare, share: 30}}
	}
	// A step of the nonlinear solver can take thirty times as long, so it gets fewer.
	return []attempt{
		{Extras: rare, share: 10}, {share: 1}, {other: true, share: 15}, {Extras: both, share: 10}, {Extras: native, share: 6},
		{Extras: both, models: true, share: 10},
	}
}

const maxInstances = 30_000

// Z3 returns the dialect of Z3.
func Z3() *Dialect {
	const count = "(get-info :rlimit)\n"
	return &Dialect{
		Name: "z3", args: []string{"-in"}, begin: count,
		warm: "(set-option :rlimit 0)\n(set-option :auto_config false)\n(set-option :smt.arith.solver 6)\n(set-option :smt.arith.nl true)\n" +
			"(set-option :smt.case_split 1)\n(set-option :smt.mbqi true)\n(set-option :smt.random_seed 0)\n(declare-sort Warm 0)\n",
		options: func(a attempt, steps uint64, seed int) string {
			arithmetic, cases := 2, 1 // the simpler solver is a fifth quicker on linear goals
			if a.Native || a.other {
				arithmetic = 6
			}
			if a.other {
				cases = 3
			}
			return fmt.Sprintf("(set-option :smt.mbqi %t)\n(set-option :smt.arith.nl %t)\n"+
				"(set-option :smt.arith.solver %d)\n(set-option :smt.case_split %d)\n(set-option :smt.random_seed %d)\n"+
				"(set-option :smt.qi.max_instances %d)\n", // a round of instantiation does not look at the step limit
				a.models, a.Native, arithmetic, cases, seed, min(steps/20+100, maxInstances))
		},
		// A limit that stayed on could cancel a push, and leave the scopes out of step.
		check: func(steps uint64) string {
			return fmt.Sprintf("(set-option :rlimit %d)\n(check-sat)\n(set-option :rlimit 0)\n%s", min(steps, math.MaxUint32), count)
		},
	}
}

// CVC5 returns the dialect of cvc5.
func CVC5() *Dialect {
	return &Dialect{
		Name: "cvc5", args: []string{"--lang=smt2", "--incremental"},
		options: func(a attempt, steps uint64, seed int) string {
			return fmt.Sprintf("(set-option :incremental true)\n(set-option :enum-inst %t)\n(set-option :nl-ext-tplanes true)\n"+
				"(set-option :seed %d)\n(set-option :rlimit-per %d)\n(set-logic ALL)\n", a.models, seed, max(steps/8, 1))
		},
		check: func(uint64) string { return "(check-sat)\n" },
	}
}
