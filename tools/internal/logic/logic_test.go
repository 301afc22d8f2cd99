package logic

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// value evaluates integer and Boolean terms, the latter as 0 or 1.
func value(t *Term, env map[string]int64) int64 {
	a := make([]int64, len(t.Args))
	for i, arg := range t.Args {
		a[i] = value(arg, env)
	}
	switch t.Op {
	case True, False:
		return truth(t.Op == True)
	case Apply:
		return env[t.Name]
	case Not:
		return 1 - a[0]
	case And:
		return slices.Min(a)
	case Or:
		return slices.Max(a)
	case Ite:
		return a[2-a[0]]
	case Eq:
		return truth(a[0] == a[1])
	case NonNeg:
		return truth(a[0] >= 0)
	case Times:
		return a[0] * a[1]
	case DivBy:
		return floorDiv(a[0], t.Num.Int64())
	case ModBy:
		return a[0] - t.Num.Int64()*floorDiv(a[0], t.Num.Int64())
	}
	sum := t.Num.Int64()
	for i, c := range t.Coeffs {
		sum += c.Int64() * a[i]
	}
	return sum
}

func truth(b bool) int64 { return map[bool]int64{true: 1}[b] }

func floorDiv(a, b int64) int64 {
	if b < 0 {
		a, b = -a, -b
	}
	return new(big.Int).Div(big.NewInt(a), big.NewInt(b)).Int64()
}

// TestSimplificationKeepsValues builds random terms, and computes beside each
// the value that it should have.
func TestSimplificationKeepsValues(t *testing.T) {
	type valued struct {
		*Term
		want int64
	}
	for seed := range uint64(300) {
		rng, b := rand.New(rand.NewPCG(seed, 0)), NewBuilder()
		env := map[string]int64{}
		var ints []valued
		for _, name := range []string{"x", "y", "z"} {
			env[name] = rng.Int64N(9) - 4
			ints = append(ints, valued{b.Apply(name, b.Int), env[name]}, valued{b.Small(int(env[name])), env[name]})
		}
		bools := []valued{{b.True, 1}, {b.False, 0}}
		for range 200 {
			x, y := ints[rng.IntN(len(ints))], ints[rng.IntN(len(ints))]
			p, q, r := bools[rng.IntN(len(bools))], bools[rng.IntN(len(bools))], bools[rng.IntN(len(bools))]
			k := []int64{-3, -1, 1, 2, 5}[rng.IntN(5)]
			made := []valued{
				{b.Add(x.Term, y.Term), x.want + y.want}, {b.Sub(x.Term, y.Term), x.want - y.want}, {b.Mul(x.Term, y.Term), x.want * y.want},
				{b.Div(x.Term, b.Small(int(k))), floorDiv(x.want, k)}, {b.Mod(x.Term, b.Small(int(k))), x.want - k*floorDiv(x.want, k)},
				{b.Ite(p.Term, x.Term, y.Term), p.want*x.want + (1-p.want)*y.want},
				{b.Le(x.Term, y.Term), truth(x.want <= y.want)}, {b.Lt(x.Term, y.Term), truth(x.want < y.want)},
				{b.Eq(x.Term, y.Term), truth(x.want == y.want)}, {b.Eq(p.Term, q.Term), truth(p.want == q.want)},
				{b.Not(p.Term), 1 - p.want}, {b.And(p.Term, q.Term), p.want * q.want}, {b.Or(p.Term, q.Term), max(p.want, q.want)},
				{b.Ite(p.Term, q.Term, r.Term), p.want*q.want + (1-p.want)*r.want},
			}
			v := made[rng.IntN(len(made))]
			if max(v.want, -v.want) > 200 || len(v.String()) > 2000 {
				continue
			} else if got := value(v.Term, env); got != v.want {
				t.Fatalf("seed %d: %s is %d at %v, want %d", seed, v.Term, got, env, v.want)
			} else if v.Sort == b.Int {
				ints = append(ints, v)
			} else {
				bools = append(bools, v)
			}
		}
	}
}

func TestSelectKeepsOnlyEarlierFacts(t *testing.T) {
	b := NewBuilder()
	p, q, r := b.Apply("p", b.Bool), b.Apply("q", b.Bool), b.Apply("r", b.Bool)
	steps := []Step{{Fact: p}, {Scope: []Step{{Fact: q}, {Goal: q, ID: 0}}}, {Goal: r, ID: 1}, {Fact: r}, {Goal: p, ID: 2}}
	visits := 0
	Goals(Select(steps, func(id int) bool { return id == 1 }), func(goal Step, facts []*Term) {
		if visits++; goal.ID != 1 || !slices.Equal(facts, []*Term{p}) {
			t.Errorf("goal %d may use %v", goal.ID, facts)
		}
	})
	if visits != 1 {
		t.Errorf("%d goals are left", visits)
	}
}
