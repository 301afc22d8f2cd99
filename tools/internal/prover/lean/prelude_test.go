package lean_test

import (
	"runtime"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/prove"
)

// Every back end is given these contracts and lemmas as facts.
func TestEveryPreludeContractIsProved(t *testing.T) {
	t.Parallel()
	program, claims := fixture.Claims(t)
	provers := make(chan *prove.Prover, runtime.GOMAXPROCS(0))
	for range cap(provers) {
		p := pipeline.StartProver(backend(t), config.Default())
		t.Cleanup(p.Close)
		provers <- p
	}
	for _, f := range claims {
		t.Run(f.ID, func(t *testing.T) {
			t.Parallel()
			p := <-provers
			defer func() { provers <- p }()
			for _, open := range must(p.Prove(t.Context(), prove.Request{Program: program, Func: f, NoSearch: true}))(t).Open {
				t.Errorf("not proved: %s: %s", open.Code, open.Message)
			}
		})
	}
}
