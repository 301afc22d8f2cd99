package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/replay"
)

const source = `from pkg.shapes import Span
import pkg.shapes
import service

raise SystemExit("the rest of the module must not run")

class Bucket:
    def __init__(self, tokens: int) -> None:
        self.tokens = tokens

class Scaled:
    def __init__(self, units: int) -> None:
        self.size = units * 2

#@ requires 6 // n > 0
#@ ensures raised("LookupError") ==> n != 4
#@ ensures forall i in range(n) :: xs[i] < result
def f(n: int, xs: list[int]) -> int:
    if n == 2:
        return "é".index("a")
    return n + xs[n]

#@ ensures not raised() or n == 1
def bare(n: int) -> int:
    assert n != 2
    if n == 1:
        raise KeyError
    return 1 // n

#@ ghost_ensures result == twice(n)
def ghostly(n: int) -> int:
    return n + 2

#@ requires allow_buffer_alias("a", "b")
#@ ensures buffer("a") == old_buffer("a")
def buffers(a: bytearray, b: bytearray, c: bytearray) -> None:
    b.append(0)

#@ ensures False
def exhausts(n: int) -> int:
    try:
        while n == 1:
            pass
    except BaseException:
        pass
    return exhausts(n) if n == 2 else len([0] * n)

#@ ensures False
def assumes(n: int) -> int:
    try:
        return service.fetch(n)
    except BaseException:
        return 0

#@ ensures False
def objects(a: Bucket, b: Scaled, c: Span, d: pkg.shapes.Dot) -> int:
    return a.tokens + b.size + c.start + d.x
`

func project() *fixture.Project {
	return fixture.New(map[string]string{
		"m.py":                  source,
		"m.proofs.py":           "def twice(n: int) -> int:\n    return 2 * n\n",
		"service.contracts.pyi": "#@ ensures result > 0\ndef fetch(n: int) -> int: ...\n",
		"pkg/__init__.py":       "",
		"pkg/shapes.py": "from dataclasses import dataclass\n\n@dataclass(frozen=True)\nclass Span:\n    start: int\n\n" +
			"@dataclass(frozen=True)\nclass Dot:\n    x: int\n",
	})
}

func TestJudging(t *testing.T) {
	cases := []struct{ call, want string }{
		{"f(1, [0, 0])", "ran: returned 1"},
		{"f(7, [])", "outside: does not meet a precondition"},
		{"f(1)", "outside: does not accept the call: missing a required argument: 'xs'"},
		{"f(0, [])", "outside: raised ZeroDivisionError in a precondition; 15:4 the precondition `6 // n > 0` raises ZeroDivisionError"},
		{"f(1, [5, 0])", "ran: returned 1; 17:4 the postcondition `forall i in range(n) :: xs[i] < result` does not hold"},
		{"f(2, [])", "ran: raised ValueError; 20:16 ValueError escapes, and no postcondition asks about it"},
		{"f(3, [])", "ran: raised IndexError"},
		{"f(4, [])", "ran: raised IndexError; 16:4 the postcondition `raised(\"LookupError\") ==> n != 4` does not hold"},
		{"bare(1)", "ran: raised KeyError"},
		{"bare(2)", "ran: raised AssertionError; 25:"},
		{"bare(0)", "ran: raised ZeroDivisionError; 28:12 "},
		{"ghostly(2)", "ran: returned 4"},
		{"ghostly(1)", "ran: returned 3; 30:4 "},
		{"buffers(bytearray(), bytearray(), bytearray())", "ran: returned None"},
		{"buffers((a := bytearray()), a, bytearray())", "ran: returned None; 35:4 "},
		{"buffers((a := bytearray()), bytearray(), a)", "outside: does not meet a precondition"},
		{"exhausts(1)", "unjudged: ran out of time"},
		{"exhausts(2)", "unjudged: ran out of memory or stack"},
		{"exhausts(2**40)", "unjudged: ran out of memory or stack"},
		{"assumes(1)", "unjudged: reached fetch, which is not run"},
	}
	p := project()
	var requests []replay.Request
	for _, c := range cases {
		name, _, _ := strings.Cut(c.call, "(")
		requests = append(requests, replay.Request{Subject: p.Subject(t, "m:"+name), Call: c.call, Judge: true})
	}
	for _, version := range []string{"3.11", "3.12", "3.13", "3.14"} {
		python := fixture.Python(t)
		python.Path, python.Limit = fixture.Program(t, "python"+version), 200*time.Millisecond
		results, err := python.Run(t.Context(), requests)
		if err != nil {
			t.Fatal(err)
		}
		for i, r := range results {
			got := fmt.Sprint(r.State, ": ", r.Outcome())
			if r.Fault != nil {
				got += fmt.Sprintf("; %d:%d %s", r.Fault.Pos.Line, r.Fault.Pos.Col, r.Fault.Message)
			}
			if want := cases[i].want; !strings.HasPrefix(got, want) || strings.Contains(want, ";") != (r.Fault != nil) {
				t.Errorf("%s on %s:\n got %s\nwant %s", r.Call, version, got, want)
			}
		}
	}
}

func TestInstancesAreRespelt(t *testing.T) {
	r, err := fixture.Python(t).Refute(t.Context(), project().Subject(t, "m:objects"),
		[]string{"objects(Bucket(tokens=1), Scaled(size=20), Span(start=300), Dot(x=4000))"})
	want := "objects(Bucket(tokens=1), (lambda o: object.__setattr__(o, 'size', 20) or o)(object.__new__(Scaled)), " +
		"Span(start=300), __import__('pkg.shapes', fromlist=['Dot']).Dot(x=4000))"
	if err != nil || r == nil || r.Call != want || r.Value != "4321" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestACallThatKillsTheProcessLosesOnlyItself(t *testing.T) {
	s := fixture.Source("def f(n: int) -> int:\n    return sum(range(n))\n").Subject(t, "m:f")
	python := fixture.Python(t)
	python.Limit = 50 * time.Millisecond
	results, err := python.Run(t.Context(), []replay.Request{{Subject: s, Call: "f(2**62)"}, {Subject: s, Call: "f(3)"}})
	if err != nil || results[0].State != replay.Unjudged || results[1].Value != "3" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestDiffer(t *testing.T) {
	version := func(contract, body string) *replay.Subject {
		return fixture.Source(contract+"\ndef f(xs: list[int]) -> list[int]:\n    "+body+"\n").Subject(t, "m:f")
	}
	before := version("", "return xs[:1]")
	for want, after := range map[string]*replay.Subject{
		"":                             version("", "return [x for x in xs[:1]]"),
		"f([]): raised IndexError":     version("", "return [xs[0]]"),
		"f([1, 2]): returned [2]":      version("", "return xs[-1:]"),
		"f([]): returned [], which is": version("", "return xs"),
		"f([]): does not meet":         version("#@ requires len(xs) > 0", "return xs[:1]"),
		"f([1, 2]): returned [1] and left its arguments as ([1])": version("", "del xs[1:]; return xs[:1]"),
	} {
		d, err := fixture.Python(t).Differ(t.Context(), before, after, []string{"f([])", "f([1, 2])"})
		got := ""
		if d != nil {
			_, outcome := d.Outcomes()
			got = d.Call + ": " + outcome
		}
		if err != nil || !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestABrokenInterpreterIsAnError(t *testing.T) {
	s := project().Subject(t, "m:bare")
	broken := filepath.Join(t.TempDir(), "python")
	if err := os.WriteFile(broken, []byte("#!/bin/sh\necho no such library >&2\nexit 3\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for want, path := range map[string]string{
		"starting Python": broken + "-missing", "no such library": broken, "the model is of 3.12": fixture.Program(t, "python3.11"),
	} {
		python := fixture.Python(t)
		python.Path, python.SameVersion = path, true
		if r, err := python.Refute(t.Context(), s, []string{"bare(0)"}); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %+v, %v; want %q", r, err, want)
		}
	}
}

func TestWhatIsNoDifference(t *testing.T) {
	const object = "class P:\n    def __init__(self) -> None:\n        self.%s = 1\n        self.%s = 1\ndef f(n: int) -> P:\n    return P()\n"
	for name, versions := range map[string][2]string{
		"the order of attributes": {fmt.Sprintf(object, "a", "b"), fmt.Sprintf(object, "b", "a")},
		"what an earlier call left": {
			"def f(n: int, seen: list[int] = []) -> int:\n    seen.append(n)\n    return len(seen)\n",
			"def f(n: int, seen: list[int] = []) -> int:\n    return 1\n",
		},
	} {
		before, after := fixture.Source(versions[0]).Subject(t, "m:f"), fixture.Source(versions[1]).Subject(t, "m:f")
		if d, err := fixture.Python(t).Differ(t.Context(), before, after, []string{"f(0)", "f(1)"}); d != nil || err != nil {
			t.Errorf("%s: got %+v, %v", name, d, err)
		}
	}
}

func TestAValueThatALiteralExcludesIsOutside(t *testing.T) {
	s := fixture.Source("from typing import Literal\n#@ verified\ndef f(mode: Literal['a']) -> None:\n    assert mode\n").Subject(t, "m:f")
	if r, err := fixture.Python(t).Refute(t.Context(), s, []string{"f('')"}); r != nil || err != nil {
		t.Errorf("got %+v, %v", r, err)
	}
}
