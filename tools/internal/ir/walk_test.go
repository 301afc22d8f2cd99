package ir_test

import (
	"slices"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// graph returns functions, named a, b and so on, that each call those listed for it.
func graph(calls ...string) []*ir.Func {
	funcs := make([]*ir.Func, len(calls))
	for i := range funcs {
		funcs[i] = &ir.Func{Name: string(rune('a' + i)), Result: &ir.Var{Type: ir.None}, Body: ir.New(ir.Block, ir.None)}
	}
	for i, callees := range calls {
		for _, c := range callees {
			funcs[i].Body.Args = append(funcs[i].Body.Args, ir.NewCall(funcs[c-'a']))
		}
	}
	return funcs
}

func TestAGathererFindsTheClosureFromAnyStart(t *testing.T) {
	funcs := graph("bde", "cf", "b", "c", "eg", "", "")
	for _, first := range funcs {
		g := ir.Gatherer[string]{
			Own:        func(f *ir.Func, found func(string)) { found(f.Name) },
			Unfinished: func(f *ir.Func) bool { return f.Name == "g" },
		}
		for _, f := range append([]*ir.Func{first}, funcs...) {
			var want []string
			for _, reached := range ir.Closure(f) {
				want = append(want, reached.Name)
			}
			slices.Sort(want)
			got, finished := g.Of(f)
			if !slices.Equal(slices.Sorted(slices.Values(got)), want) || finished == slices.Contains(want, "g") {
				t.Errorf("after %s, %s gives %v, finished %t; want %v", first.Name, f.Name, got, finished, want)
			}
		}
	}
}

func TestAGathererLooksAtEachFunctionOfAChainOnce(t *testing.T) {
	funcs, looks := graph("b", "c", "d", ""), 0
	g := ir.Gatherer[string]{Own: func(*ir.Func, func(string)) { looks++ }}
	for _, f := range funcs {
		g.Of(f)
	}
	if looks != len(funcs) {
		t.Errorf("%d looks at %d functions", looks, len(funcs))
	}
}
