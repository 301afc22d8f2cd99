package difftest_test

import (
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/difftest"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

func compare(t *testing.T, p *fixture.Project, f *ir.Func) *difftest.Result {
	t.Helper()
	results, err := difftest.Run(t.Context(), p.Files, p, []*ir.Func{f}, difftest.Options{Interpreter: fixture.Python(t), Extremes: true})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// The model is admitted from one text and CPython runs another, as if admission were wrong.
func TestEachKindOfDisagreementIsSeen(t *testing.T) {
	const header = "def f(xs: list[int]) -> int | bool:\n    "
	for _, c := range []struct{ model, python, want string }{
		{header + "return len(xs)", header + "return len(xs)", ""},
		{header + "return len(xs)", header + "return len(xs[:3])", "the model returned 4, but CPython returned 3"},
		{header + "return 1", header + "return True", "the model returned 1, but CPython returned True"},
		{header + "return xs[0]", header + "return min(xs[:1])", "the model raised IndexError, but CPython raised ValueError"},
		{header + "return xs[-1]", header + "return xs.pop()", "but CPython left them as ([])"},
		{"#@ requires xs\n" + header + "return 1", "#@ verified\n" + header + "return 1", "the model does not admit the call"},
		{"#@ ensures True\n" + header + "return 1", "#@ ensures xs\n" + header + "return 1", "the model finds the contract kept"},
	} {
		python := fixture.Source(c.python)
		f := python.Func(t, "m:f")
		*f = *fixture.Source(c.model).Func(t, "m:f")
		r := compare(t, python, f)
		if got := r.Disagreement; r.Compared == 0 || (got == nil) != (c.want == "") || got != nil && !strings.Contains(got.String(), c.want) {
			t.Errorf("%q against %q: got %v after %d calls, want %q", c.model, c.python, got, r.Compared, c.want)
		}
	}
}

func TestObjectsThatPythonCannotCompare(t *testing.T) {
	p := fixture.Source(`class Failure(Exception):
    def __init__(self, code: int, cause: complex) -> None:
        self.code = code
        self.cause = cause

class Holder:
    def __init__(self, held: complex) -> None:
        self.held = held

    def hold(self, other: complex) -> None:
        self.held = other
`)
	for _, id := range []string{"m:Failure.__init__", "m:Holder.hold"} {
		if r := compare(t, p, p.Func(t, id)); r.Disagreement != nil || r.Skipped > 0 || r.Compared == 0 {
			t.Errorf("%s: %v %s", id, r.Disagreement, r.Reason)
		}
	}
}

// An identity function agrees only if each sampled value is written as Python reads it.
func TestValuesOfEveryTypeReachCPython(t *testing.T) {
	const classes = `from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple
class Mode(Enum):
    A = 1
    B = 2
class Pair(NamedTuple):
    left: float
    mode: Mode
@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
class Holder:
    def __init__(self, size: int, unmodelled: complex) -> None:
        self._size = size
        self.unmodelled = unmodelled
`
	for _, annotation := range []string{
		"int", "float", "str", "bytes", "bytearray", "list[list[bool]]", "tuple[int]", "dict[str, int | None]",
		"set[int | str]", "frozenset[tuple[int, bytes]]", "list[Pair]", "dict[Mode, Row]", "Holder",
	} {
		p := fixture.Source(classes + "def f(x: " + annotation + ") -> " + annotation + ":\n    return x\n")
		if r := compare(t, p, p.Func(t, "m:f")); r.Disagreement != nil || r.Skipped > 0 || r.Compared < 50 {
			t.Errorf("%s: %+v", annotation, r)
		}
	}
}
