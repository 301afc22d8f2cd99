package progen

import (
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func TestProgramsParseAndAreSeeded(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(500) {
		source := Program(seed)
		if _, err := syntax.ParseText(source); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, Body(source))
		}
		if source != Program(seed) || seen[source] {
			t.Fatalf("seed %d does not stand for one program of its own", seed)
		}
		seen[source] = true
	}
}

func TestEveryHoleNamesAKind(t *testing.T) {
	g := loadGrammar()
	special := map[string]bool{"block": true, "loop": true, "jump": true, "result": true, "1": true}
	for _, k := range g.kinds {
		for _, p := range k.productions {
			for _, h := range p.holes {
				if g.kinds[h.name] == nil && !special[h.name] {
					t.Errorf("%s: %q has the unknown hole %q", k.name, p.texts, h.name)
				}
			}
		}
	}
}
