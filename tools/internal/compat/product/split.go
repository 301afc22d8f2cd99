package product

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Split returns two cases that together are c, in each of which a version takes
// only one of two branches that both have loops; or nil if it has no such choice.
// One loop can then be in lockstep with whichever of them runs.
func (l *Linker) Split(c *Case) []*Case {
	b, sides := l.prepare(c, Plan{})
	var test *ir.Node
	for _, s := range sides {
		walkCode(s.code, func(n *ir.Node) bool {
			if n.Op == ir.Block {
				for i, step := range n.Args {
					// The other branch may be what follows an early return.
					if step.Op == ir.Cond && test == nil && shape(step.Args[1]) != "" && shape(do(slices.Concat(step.Args[2:], n.Args[i+1:])...)) != "" && b.isGiven(step.Args[0]) {
						test = step.Args[0]
					}
				}
			}
			return test == nil
		})
	}
	if test == nil {
		return nil
	}
	yes, no := *c, *c
	yes.assumed, no.assumed = test, not(test)
	return []*Case{&yes, &no}
}

// isGiven reports whether test is a total function of the arguments as they were passed.
func (b *builder) isGiven(test *ir.Node) bool {
	return simple(test) && len(test.Escapes(nil)) == 0 && !test.Any(func(n *ir.Node) bool {
		return n.Op == ir.Call || n.Var != nil && !slices.Contains(b.shared(), n.Var)
	})
}

// prune makes it an obligation that the branches which the case rules out are not taken.
func (b *builder) prune(code *ir.Node) *ir.Node {
	if b.c.assumed == nil {
		return code
	}
	plain := func(test *ir.Node) (text string, holds bool) {
		for holds = true; test.Op == ir.Not; test = test.Args[0] {
			holds = !holds
		}
		return test.String(), holds
	}
	assumed, polarity := plain(b.c.assumed)
	var pruned func(n *ir.Node) *ir.Node
	pruned = func(n *ir.Node) *ir.Node {
		if n.Op == ir.Block && n.Type == ir.None {
			var steps []*ir.Node
			for _, step := range n.Args {
				if steps = append(steps, step.Rewrite(pruned)); steps[len(steps)-1].Type == ir.Never {
					break
				}
			}
			return do(steps...)
		}
		if n.Op != ir.Cond || n.Type != ir.None && n.Type != ir.Never || !b.isGiven(n.Args[0]) {
			return nil
		}
		text, holds := plain(n.Args[0])
		if text != assumed {
			return nil
		}
		test, taken := n.Args[0], n.Args[1]
		if holds != polarity {
			test, taken = not(test), n.Args[2]
		}
		rest := ir.NewBlock(insist(test, CodeOutOfStep, "the versions may take different branches"), taken.Rewrite(pruned))
		if rest.Type != ir.Never {
			rest.Type = ir.None
		}
		return rest
	}
	return code.Rewrite(pruned)
}
