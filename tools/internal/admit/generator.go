package admit

// A generator function is lowered to one that returns the list of what it
// yields. That is exact where all of it is consumed before anything else
// happens, as by list() or sum(). Elsewhere it is exact if the generator changes
// nothing and raises nothing, and its arguments do not change meanwhile.

import (
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func isGenerator(def *syntax.FunctionDef) (yields bool) {
	for _, s := range def.Body {
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n.(type) {
			case *syntax.Yield, *syntax.YieldFrom:
				yields = true
			case *syntax.FunctionDef, *syntax.Lambda:
				return false
			}
			return !yields
		})
	}
	return yields
}
