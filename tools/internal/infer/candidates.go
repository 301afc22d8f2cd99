package infer

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/vc"
)

const tiers = 1

type loop struct{}

// guess is a candidate invariant, and what to try in its place if it fails.
type guess struct {
	clause *ir.Clause
	weaker *guess
}

func (g *Guesser) candidates(sites []vc.Site) map[*ir.Loop][]*guess {
	out := map[*ir.Loop][]*guess{}
	for _, s := range sites {
		for _, c := range g.given[s.Node.Loop] {
			out[s.Node.Loop] = append(out[s.Node.Loop], &guess{clause: c})
		}
	}
	return out
}
