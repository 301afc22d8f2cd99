package eval_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// What each operation computes is compared with CPython in package difftest.

func ints(ns ...int64) ir.Seq {
	s := ir.Seq{}
	for _, n := range ns {
		s = append(s, big.NewInt(n))
	}
	return s
}

func input(args ...ir.Value) eval.Input { return eval.Input{Args: args} }

const contracts = `
#@ requires 6 // n > 0
#@ ensures raised("ValueError") <==> n == 1
#@ ensures result != 3
def f(n: int, xs: list[int]) -> int:
    if n == 1:
        raise ValueError
    if n == 2:
        raise KeyError
    while n == 5:
        pass
    return n

#@ mutates a, b
#@ ensures len(b) == len(old(b)) + 1
def move(a: list[int], b: list[int]) -> None:
    b.append(a.pop())

#@ requires n > 0
def positive(n: int) -> int:
    return n

#@ verified
def careless(n: int) -> int:
    return positive(n)
`

func TestCheck(t *testing.T) {
	p := fixture.Source(contracts)
	for n, want := range map[int64]eval.Status{
		0: eval.RequiresRaises, 7: eval.Outside, 1: eval.Holds, 2: eval.Escapes, 3: eval.EnsuresFails, 4: eval.Holds, 5: eval.Unknown,
	} {
		if got := eval.Check(p.Func(t, "m:f"), input(big.NewInt(n), ints()), eval.Options{Steps: 1000}); got.Status != want {
			t.Errorf("f(%d): got %+v, want status %d", n, got, want)
		}
	}
	if got := eval.Check(p.Func(t, "m:careless"), input(big.NewInt(0)), eval.Options{}); got.Status != eval.Holds {
		t.Errorf("a callee's requires was checked: %+v", got)
	}
	in := input(ints(1), ints(1))
	if got := eval.Check(p.Func(t, "m:move"), in, eval.Options{}); got.Status != eval.Holds {
		t.Errorf("distinct arguments: %+v", got)
	}
	in.Aliasing = ir.Aliasing{0, 0}
	if got := eval.Check(p.Func(t, "m:move"), in, eval.Options{}); got.Status != eval.EnsuresFails {
		t.Errorf("aliased arguments: %+v", got)
	}
}

func TestPuttingAnElementBackLeavesASetUnchanged(t *testing.T) {
	s, one := &ir.Var{Name: "s", Type: ir.SetOf(ir.Int)}, ir.NewInt(1)
	f := &ir.Func{Params: []*ir.Param{{Var: s}}, Result: &ir.Var{Type: ir.None}, Body: ir.NewBlock(
		ir.New(ir.Update, ir.None, s.Load(), ir.New(ir.Put, s.Type, ir.New(ir.Remove, s.Type, s.Load(), one), one, ir.NewNone())),
		ir.New(ir.Return, ir.Never, ir.NewNone()))}
	ir.Summarize([]*ir.Func{f})
	for first, want := range []eval.Status{eval.Mutates, eval.Holds} {
		in := input(ir.Map{Keys: ints(int64(first), 5), Values: ir.Seq{nil, nil}})
		if got := eval.Check(f, in, eval.Options{}); got.Status != want {
			t.Errorf("{%d, 5}: got %+v", first, got)
		}
	}
}

func TestUndeclaredMutation(t *testing.T) {
	xs := &ir.Var{Name: "xs", Type: ir.ListOf(ir.Int)}
	f := &ir.Func{Params: []*ir.Param{{Var: xs}}, Result: &ir.Var{Type: ir.None}, Body: ir.NewBlock(
		ir.New(ir.Update, ir.None, xs.Load(), ir.New(ir.SetIndex, xs.Type, xs.Load(), ir.NewInt(0), ir.NewInt(1))),
		ir.New(ir.Return, ir.Never, ir.NewNone()))}
	ir.Summarize([]*ir.Func{f})
	for first, want := range []eval.Status{eval.Mutates, eval.Holds} {
		in := input(ints(int64(first)))
		if got := eval.Check(f, in, eval.Options{}); got.Status != want || !ir.Identical(in.Args[0], ints(int64(first))) {
			t.Errorf("[%d]: got %+v, and the input is now %v", first, got, in.Args)
		}
	}
}

func TestGivingUp(t *testing.T) {
	p := fixture.Source(`
def forever(n: int) -> int:
    try:
        while True:
            n += 1
    finally:
        return 0

def deep(n: int) -> int:
    return deep(n + 1)

def square(n: int) -> int:
    while True:
        n = n * n + 2

def double(n: int) -> int:
    xs = [n]
    while True:
        xs = xs + xs
`)
	unknown := *p.Func(t, "m:deep")
	unknown.Body = nil
	for want, f := range map[string]*ir.Func{
		"step limit": p.Func(t, "m:forever"), "too deep": p.Func(t, "m:deep"), "integer is too large": p.Func(t, "m:square"),
		"container is too large": p.Func(t, "m:double"), "is not known": &unknown,
	} {
		got := eval.Call(f, input(big.NewInt(0)), eval.Options{Size: 10_000, Steps: 100_000})
		if got.Kind != eval.GaveUp || !strings.Contains(got.Reason, want) {
			t.Errorf("%s: got %+v", want, got)
		}
	}
	if got := eval.Call(p.Func(t, "m:deep"), input("no integer"), eval.Options{}); got.Kind != eval.GaveUp {
		t.Errorf("an ill-typed argument: got %+v", got)
	}
}

func TestFillingAContainerTakesLinearSteps(t *testing.T) {
	f := fixture.Source(`
def f(n: int) -> int:
    xs: list[int] = []
    for i in range(n):
        xs.append(i)
    for i in range(1, n):
        xs[i] += xs[i - 1]
    return xs[-1]
`).Func(t, "m:f")
	const n = 20_000
	got := eval.Call(f, input(big.NewInt(n)), eval.Options{Steps: 100 * n})
	if got.Kind != eval.Returned || !ir.Identical(got.Value, big.NewInt(n*(n-1)/2)) {
		t.Errorf("got %v: %s", got.Value, got.Reason)
	}
}

func TestCopiesDoNotShareStorage(t *testing.T) {
	f := fixture.Source(`
def f() -> list[int]:
    xs = [0]
    xs.append(1)
    xs[0] = 2
    ys = xs.copy()
    xs[1] = 3
    xs.append(4)
    ys.append(5)
    zs = ys[:1]
    zs.append(6)
    return xs + ys + zs
`).Func(t, "m:f")
	if got := eval.Call(f, input(), eval.Options{}); !ir.Identical(got.Value, ints(2, 3, 4, 2, 1, 5, 2, 6)) {
		t.Errorf("got %+v", got)
	}
}

func TestLoopHook(t *testing.T) {
	f := fixture.Source(`
def f(xs: list[int]) -> int:
    total = 0
    for x in xs:
        #@ invariant total < 3 // (2 - loop_index())
        total += x
    return total
`).Func(t, "m:f")
	var fails []bool
	got := eval.Call(f, input(ints(5, 1, -9)), eval.Options{AtLoop: func(frame *eval.Frame, loop *ir.Node) {
		fails = append(fails, frame.Fails(loop.Loop.Invariants[0].Expr))
	}})
	if !slices.Equal(fails, []bool{false, true, true, true}) || got.Kind != eval.Returned || !ir.Identical(got.Value, big.NewInt(-3)) {
		t.Errorf("the hook saw %v, and the run ended in %+v", fails, got)
	}
	stopped := eval.Call(f, input(ints(1)), eval.Options{AtLoop: func(frame *eval.Frame, _ *ir.Node) { frame.Stop() }})
	if stopped.Kind != eval.GaveUp {
		t.Errorf("after Stop: %+v", stopped)
	}
}

func BenchmarkSteps(b *testing.B) {
	f := fixture.Source(`
def f(n: int) -> int:
    xs = [1]
    for i in range(n):
        xs.append((xs[-1] * 31 + i) % 1009)
    return sum(xs)
`).Func(b, "m:f")
	steps := 0
	for b.Loop() {
		steps += eval.Call(f, input(big.NewInt(1000)), eval.Options{}).Steps
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
}
