package witness

import (
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// A run outside the domain ends just after the decision that excluded it.
// Reversing that one, again and again, meets the conjuncts of a precondition in
// turn. A quantifier would take a round for each element, so what the solver did
// to one element is also tried on those after it.

const (
	// A domain is narrow if fewer samples than this fell inside it.
	narrowDomain = 8
	maxRounds    = 28 // from one start
	lastFew      = 6  // decisions to reverse, in case the very last cannot be
	maxClimbed   = 3
)

// climb looks for inputs inside a narrow domain, in at most so many rounds.
func (e *explorer) climb(rounds int) {
	if e.admitted >= narrowDomain {
		return
	}
	starts := slices.DeleteFunc(slices.Clone(e.seeds), func(t trial) bool { return t.Admitted })
	// The samples that took longest to be excluded are the nearest to the domain.
	slices.SortStableFunc(starts, func(a, b trial) int { return b.Steps - a.Steps })
	seen := map[string]bool{}
	for _, t := range starts[:min(len(starts), 2*maxClimbed)] {
		for n, moved := 0, true; moved && !t.Admitted && n < maxRounds; n++ {
			if rounds--; rounds < 0 || e.solver == nil || !e.active() || len(e.found) > 0 || len(e.climbed) == maxClimbed {
				return
			}
			t, moved = e.step(t, seen)
		}
		if t.Admitted {
			e.seeds, e.climbed = append(e.seeds, t), append(e.climbed, t.input)
		}
	}
}

// step reverses the latest decision of t that leads somewhere new, and returns
// the variant of the answer that gets furthest.
func (e *explorer) step(t trial, seen map[string]bool) (best trial, moved bool) {
	p := e.trace(t)
	var reversals []int
	for i := max(0, len(p.decisions)-lastFew); i < len(p.decisions); i++ {
		reversals = append(reversals, i)
	}
	for _, answer := range slices.Backward(e.answers(p, reversals)) {
		for _, way := range []spreading{nowhere, repeated, continued} {
			in := newInput(e.Func, spread(signature(e.Func), ir.Seq(t.input.Args), ir.Seq(answer.Args), way).(ir.Seq), answer.Aliasing)
			if call := Call(e.Func, in); !seen[call] {
				seen[call] = true
				next := e.try(in, t.order, answerSteps)
				if next.Admitted || next.Fault != "" {
					return next, true
				} else if !moved || next.Steps > best.Steps {
					best, moved = next, true
				}
			}
		}
		if moved {
			break
		}
	}
	return best, moved
}

// spreading is what happens to the elements after one that has changed.
type spreading uint8

const (
	nowhere   spreading = iota
	repeated            // they become equal to it
	continued           // integers go on by the same difference
)

// spread returns after, in each of whose sequences the last change from before has spread.
func spread(t *ir.Type, before, after ir.Value, way spreading) ir.Value {
	if a, ok := after.(ir.Variant); ok {
		return ir.Variant{Type: a.Type, Value: spread(a.Type, before.(ir.Variant).Value, a.Value, way)}
	}
	items, ok := after.(ir.Seq)
	if !ok || way == nowhere {
		return after
	}
	items, last := slices.Clone(items), -1
	for i, old := range before.(ir.Seq)[:min(len(items), len(before.(ir.Seq)))] {
		if !ir.Identical(old, items[i]) {
			items[i], last = spread(part(t, i), old, items[i], way), i
		}
	}
	for i := last + 1; last >= 0 && t.IsSeq() && i < len(items); i++ {
		if items[i] = items[i-1]; way == continued && t.Elem() == ir.Int && !isText(t) && i >= 2 {
			next := new(big.Int).Lsh(items[i-1].(*big.Int), 1)
			items[i] = next.Sub(next, items[i-2].(*big.Int))
		}
	}
	return items
}
