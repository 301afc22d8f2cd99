package prove

import (
	"fmt"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/spell"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

// Line is a contract line for a loop.
type Line struct {
	Loop   vc.Site
	Clause string
}

// Inferred returns the invariants and measures that a complete proof was given,
// leaving out any that a contract line could not spell.
func (r *Result) Inferred() (lines []Line) {
	for _, site := range r.Conditions.Loops {
		loop := site.Node.Loop
		if !r.Proved() || site.Func.Origin == ir.Prelude {
			continue
		}
		for _, c := range r.Hints.Invariants[loop] {
			if text, ok := spell.InLoop(site.Func, loop, c.Expr); ok {
				lines = append(lines, Line{site, "invariant " + text})
			}
		}
		if text, ok := spell.InLoop(site.Func, loop, r.Hints.Measures[loop]...); ok && text != "" {
			lines = append(lines, Line{site, "decreases " + text})
		}
	}
	return lines
}

// Proposition returns the conditions as text: each goal follows from the
// facts before it at its indentation or less.
func (r *Result) Proposition() string {
	var out strings.Builder
	q := r.Conditions.Query
	text := logic.NewText(q.Steps)
	var write func(steps []logic.Step, indent string)
	write = func(steps []logic.Step, indent string) {
		for _, s := range steps {
			switch {
			case s.Fact != nil:
				fmt.Fprintf(&out, "%sgiven %s\n", indent, text.Of(s.Fact))
			case s.Goal != nil:
				fmt.Fprintf(&out, "%sshow  %s  # %s\n", indent, text.Of(s.Goal), r.Conditions.Obligations[s.ID].Code)
			default:
				write(s.Scope, indent+"  ")
			}
		}
	}
	write(logic.Select(q.Steps, func(int) bool { return true }), "")
	for _, d := range text.Definitions {
		fmt.Fprintf(&out, "where %s\n", d)
	}
	return out.String()
}
