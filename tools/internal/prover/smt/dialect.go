package smt

import (
	"fmt"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
)

// Dialect describes a solver.
type Dialect struct {
	Name    string
	args    []string
	options func(a attempt, steps uint64, seed int) string
	count   string // asks for the number of steps taken so far; "" if it cannot be asked
}

// attempt is one way to ask. No one way suits every goal.
type attempt struct {
	logic.Extras
	models bool   // also instantiate quantifiers from candidate models
	share  uint64 // the part of the budget that each goal gets is 1/share
}

func attempts(effort prover.Effort) []attempt {
	native, rare, both := logic.Extras{Native: true}, logic.Extras{Rare: true}, logic.Extras{Native: true, Rare: true}
	switch effort {
	case prover.Glance:
		return []attempt{{share: 60}, {Extras: native, share: 100}}
	case prover.Short:
		return []attempt{{share: 15}, {Extras: native, share: 30}, {Extras: rare, share: 30}}
	}
	return []attempt{{Extras: rare, share: 10}, {share: 1}, {Extras: both, share: 10}, {Extras: native, share: 3}, {Extras: both, models: true, share: 3}}
}

// Z3 returns the dialect of Z3.
func Z3() *Dialect {
	return &Dialect{Name: "z3", args: []string{"-in"}, count: "(get-info :rlimit)\n", options: func(a attempt, steps uint64, seed int) string {
		return fmt.Sprintf("(set-option :auto_config false)\n(set-option :smt.mbqi %t)\n(set-option :smt.arith.nl %t)\n"+
			"(set-option :smt.random_seed %d)\n(set-option :rlimit %d)\n", a.models, a.Native, seed, steps)
	}}
}

// CVC5 returns the dialect of cvc5.
func CVC5() *Dialect {
	return &Dialect{Name: "cvc5", args: []string{"--lang=smt2", "--incremental"}, options: func(a attempt, steps uint64, seed int) string {
		return fmt.Sprintf("(set-option :incremental true)\n(set-option :enum-inst %t)\n(set-option :nl-ext-tplanes true)\n"+
			"(set-option :seed %d)\n(set-option :rlimit-per %d)\n(set-logic ALL)\n", a.models, seed, steps/8)
	}}
}
