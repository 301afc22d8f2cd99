// Package lean proves goals with Lean 4, whose kernel checks every proof.
//
// Z3 finds, untrusted, which facts a goal needs and at which values (see
// [smt.Outline]). Each goal becomes a theorem from those facts, with a proof that
// takes the instances and ends in a certificate (see package certify) or, failing
// that, a tactic. One Lean process checks a function's theorems and lists the axioms
// of each. A goal that is left may be proved by hand, in a sidecar (see sidecar.go).
//
// The facts of the theory and the contracts of the prelude are hypotheses of those
// theorems, since proving them takes minutes. This package's tests prove each one.
package lean

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// Backend is a [prover.Backend]. It is not safe for concurrent use.
type Backend struct {
	path    string
	budget  uint64
	guide   *smt.Solver
	version func() (string, error)
	library library

	sidecar string
	refusal *Refusal
	open    map[int]theorem
}

// Start returns a Backend for the Lean at path and the Z3 at z3. The budget is in
// Z3's steps, and also limits the search for certificates and Lean's heartbeats.
func Start(path, z3 string, budget uint64, seed int) *Backend {
	b := &Backend{path: path, budget: budget, guide: smt.Start(smt.Outliner(), z3, budget, seed)}
	b.version = sync.OnceValues(b.askVersion)
	go func() { _, _ = b.version() }() // it takes as long as most searches, and Version returns the outcome
	return b
}

// Close ends the processes.
func (b *Backend) Close() {
	b.guide.Close()
	b.library.remove()
}

var versionPattern = lazyPattern(`^\d+\.\d+\S*$`)

// Version names Lean and its version.
func (b *Backend) Version(context.Context) (string, error) { return b.version() }

func (b *Backend) askVersion() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, b.path, "--short-version").Output()
	if err != nil {
		return "", fmt.Errorf("cannot run lean: %w", err)
	}
	version := strings.TrimSpace(string(out))
	if !versionPattern().MatchString(version) {
		return "", fmt.Errorf("lean did not say its version: %.200q", out)
	}
	return "lean " + version, nil
}

// Begin starts on a function, whose module has that text as its m.proofs.lean.
func (b *Backend) Begin(sidecar string) { b.sidecar, b.refusal, b.open = uncomment(sidecar), nil, nil }

// Refusal returns why the sidecar was refused since Begin, or nil.
func (b *Backend) Refusal() *Refusal { return b.refusal }

// Open returns, by ID, the goals that the whole budget has left open since Begin,
// as theorems for a sidecar to complete.
func (b *Backend) Open() map[int]string {
	out := map[int]string{}
	for id, t := range b.open {
		out[id] = t.String()
	}
	return out
}

// A declaration may take budget/share thousand heartbeats.
const (
	shortShare   = 200
	fullShare    = 50
	sidecarShare = 15
)

// The search for a certificate may do budget*shortWork work, and then budget*fullWork.
const (
	shortWork = 1
	fullWork  = 10
)

// heartbeats leaves enough for the theory, however small the budget.
func (b *Backend) heartbeats(share uint64) uint64 { return max(b.budget/share, 1000) }

// Prove implements [prover.Backend]. Only a Full effort reads the sidecar.
func (b *Backend) Prove(ctx context.Context, q *logic.Query, steps []logic.Step, effort prover.Effort) (map[int]prover.Outcome, error) {
	outcomes := map[int]prover.Outcome{}
	if effort != prover.Full {
		return outcomes, b.automate(ctx, q, steps, effort, outcomes)
	}
	b.open = statements(q, steps)
	if err := b.consult(ctx, outcomes); err != nil {
		return nil, err
	}
	err := b.automate(ctx, q, logic.Select(steps, func(id int) bool { return !outcomes[id].Proved }), effort, outcomes)
	maps.DeleteFunc(b.open, func(id int, _ theorem) bool { return outcomes[id].Proved })
	return outcomes, err
}

func (b *Backend) automate(ctx context.Context, q *logic.Query, steps []logic.Step, effort prover.Effort, outcomes map[int]prover.Outcome) error {
	theorems, err := b.theorems(ctx, q, steps, effort)
	if err != nil || len(theorems) == 0 {
		return err
	}
	return b.judge(ctx, theorems, effort, outcomes)
}

// theorems returns, by ID, a proof for Lean to check of each goal that Z3 can outline.
func (b *Backend) theorems(ctx context.Context, q *logic.Query, steps []logic.Step, effort prover.Effort) (map[int]theorem, error) {
	work := b.budget * shortWork
	if effort == prover.Full {
		work = b.budget * fullWork
	}
	outlines, err := b.guide.Outlines(ctx, q, steps, effort)
	out := map[int]theorem{}
	for _, id := range slices.Sorted(maps.Keys(outlines)) {
		var ok bool
		if out[id], ok = certified(outlines[id], int(work)); !ok {
			out[id] = ground(outlines[id])
		}
	}
	return out, err
}

// judge has one Lean process check the theorems, and records what it says of each.
func (b *Backend) judge(ctx context.Context, theorems map[int]theorem, effort prover.Effort, outcomes map[int]prover.Outcome) error {
	share := uint64(shortShare)
	if effort == prover.Full {
		share = fullShare
	}
	var s source
	audits, stated := map[int]audit{}, map[string]audit{}
	for _, id := range slices.Sorted(maps.Keys(theorems)) {
		t := theorems[id]
		if _, ok := stated[t.statement]; !ok {
			stated[t.statement] = s.prove(t)
		}
		audits[id] = stated[t.statement]
	}
	if s.certified == len(s.audited) { // no other run can import the library
		var err error
		if s.library, err = b.library.prepare(ctx, b.path); err != nil {
			return err
		}
	}
	said, err := run(ctx, b.path, &s, b.heartbeats(share))
	if err != nil {
		return err
	}
	for id, a := range audits {
		proved := said.accepted(a) == nil
		outcomes[id] = prover.Outcome{Proved: proved, Spent: !proved && said.failure(a.span, "heartbeats") != nil}
	}
	return nil
}

// statements returns each goal with all the facts and lemmas that it may use.
func statements(q *logic.Query, steps []logic.Step) map[int]theorem {
	out := map[int]theorem{}
	logic.Goals(steps, func(goal logic.Step, facts []*logic.Term) {
		facts = slices.Clone(facts)
		for _, f := range q.Background(logic.Select(steps, func(id int) bool { return id == goal.ID }), logic.Extras{}) {
			if slices.Contains(q.Lemmas, f) {
				facts = append(facts, f.Term)
			}
		}
		out[goal.ID] = plain(facts, goal.Goal)
	})
	return out
}

// consult marks the open goals that the sidecar proves.
func (b *Backend) consult(ctx context.Context, outcomes map[int]prover.Outcome) (err error) {
	words := wordPattern().FindAllString(b.sidecar, -1)
	claimed := maps.Clone(b.open)
	maps.DeleteFunc(claimed, func(_ int, t theorem) bool { return !slices.Contains(words, t.name()) })
	if b.refusal = screen(b.sidecar); b.refusal != nil || len(claimed) == 0 {
		return nil
	}
	theorems := slices.SortedFunc(maps.Values(claimed), func(s, t theorem) int { return cmp.Compare(s.name(), t.name()) })
	if b.refusal, err = b.check(ctx, b.sidecar, slices.Compact(theorems)); b.refusal != nil || err != nil {
		return err
	}
	for id := range claimed {
		outcomes[id] = prover.Outcome{Proved: true}
	}
	return nil
}
