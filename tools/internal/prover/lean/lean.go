// Package lean proves goals with Lean 4, whose kernel checks every proof.
//
// Z3 finds, untrusted, which facts a goal needs and at which values (see
// [smt.Outline]). Each goal becomes a theorem from those facts, with a proof that
// takes the instances and ends in a decision procedure. One Lean process checks a
// function's theorems and lists the axioms of each. A goal that is left may be
// proved by hand, in a sidecar (see sidecar.go).
//
// The facts of the theory are hypotheses of those theorems, since proving them
// takes many times as long as a function. This package's tests prove each one.
package lean

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover"
	"github.com/veripy/rules_veripy/tools/internal/prover/smt"
)

// Backend is a [prover.Backend]. It is not safe for concurrent use.
type Backend struct {
	path    string
	budget  uint64
	guide   *smt.Solver
	version string

	sidecar string
	refusal *Refusal
	open    map[int]theorem
}

// Start returns a Backend for the Lean at path and the Z3 at z3. The budget is in
// Z3's steps, and also sets Lean's heartbeats.
func Start(path, z3 string, budget uint64, seed int) *Backend {
	return &Backend{path: path, budget: budget, guide: smt.Start(smt.Outliner(), z3, budget, seed)}
}

// Close ends the processes.
func (b *Backend) Close() { b.guide.Close() }

var versionPattern = lazyPattern(`^\d+\.\d+\S*$`)

// Version names Lean and its version.
func (b *Backend) Version(ctx context.Context) (string, error) {
	if b.version == "" {
		out, err := exec.CommandContext(ctx, b.path, "--short-version").Output()
		if err != nil {
			return "", fmt.Errorf("cannot run lean: %w", err)
		}
		version := strings.TrimSpace(string(out))
		if !versionPattern().MatchString(version) {
			return "", fmt.Errorf("lean did not say its version: %.200q", out)
		}
		b.version = "lean " + version
	}
	return b.version, nil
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
	share, variant := uint64(shortShare), 0
	if effort == prover.Full {
		share, variant = fullShare, 1
	}
	outlines, err := b.guide.Outlines(ctx, q, steps, effort, variant)
	if err != nil || len(outlines) == 0 {
		return err
	}
	var s source
	audits, stated := map[int]audit{}, map[string]audit{}
	for _, id := range slices.Sorted(maps.Keys(outlines)) {
		t := outlined(outlines[id])
		if _, ok := stated[t.statement]; !ok {
			stated[t.statement] = s.audit(t.name(), t.String())
		}
		audits[id] = stated[t.statement]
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
