package lean

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/fixture"
	"github.com/veripy/rules_veripy/tools/internal/logic"
	"github.com/veripy/rules_veripy/tools/internal/prover/lean/certify"
)

// allFacts returns the facts of facts.txt over arbitrary types, and those that
// are made for an arity at several arities.
func allFacts(b *logic.Builder) []logic.Fact {
	t, k, v := b.Opaque("T"), b.Opaque("K"), b.Opaque("V")
	facts, seq := b.Facts(t, k, v), b.SortOf(logic.SeqSort, t)
	for _, n := range []int{0, 1, 2, 3, 25} {
		facts = append(facts, b.DisplayFact(seq, n))
	}
	sorts := []*logic.Sort{seq, k, v, b.Int}
	for n := 1; n <= len(sorts); n++ {
		args := make([]*logic.Term, n)
		for i := range args {
			args[i] = b.Fresh("a", sorts[i])
		}
		facts = append(facts, b.CongruenceFact(b.Apply("f", t, args...)), b.SameFact(b.SortOf(logic.ProductSort, sorts[:n]...)))
		if n > 1 {
			facts = append(facts, b.SameFact(b.SortOf(logic.SumSort, sorts[:n]...)))
		}
	}
	out, n, i := b.Fresh("out", seq), b.Fresh("n", b.Int), b.Bound(0, b.Int)
	return append(facts,
		logic.Fact{Name: "table", Term: b.Exists([]*logic.Term{b.Bound(1, seq)}, b.And(b.TableFacts(b.Bound(1, seq), n, i, b.Apply("elem", t, i))...))},
		logic.Fact{Name: "shuffle", Term: shuffled(b, out, b.Fresh("s", seq))},
		logic.Fact{Name: "shuffle_keys", Term: shuffled(b, out, b.Keys(b.Fresh("m", b.SortOf(logic.MapSort, t, v))))})
}

// shuffled says that the facts of a shuffle hold of any permutation.
func shuffled(b *logic.Builder, out, s *logic.Term) *logic.Term {
	return b.Implies(b.Apply(certify.Constant+"List.Perm", b.Bool, out, s), b.And(b.ShuffleFacts(out, s, 0)...))
}

func TestEveryFactIsProved(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/facts.lean")
	if err != nil {
		t.Fatal(err)
	}
	var s source
	tactics := map[string]string{}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		if !strings.HasPrefix(paragraph, "-- fact:") {
			s.add(paragraph + "\n")
		}
		for line := range strings.Lines(paragraph) {
			if names, ok := strings.CutPrefix(line, "-- fact:"); ok {
				for name := range strings.FieldsSeq(names) {
					tactics[name] = paragraph
				}
			}
		}
	}
	lemmas := span{1, s.lines}
	state := func(name string, fact *logic.Term, tactics string) audit {
		const types = "{T K V : Type} [Inhabited T] [Inhabited K] [Inhabited V]"
		return s.audit(name, fmt.Sprintf("theorem %s %s%s := by\n%s\n", name, types, plain(nil, fact).statement, tactics))
	}
	b := logic.NewBuilder()
	facts, audits := allFacts(b), []audit{}
	for i, f := range facts {
		if tactics[f.Name] == "" {
			t.Fatalf("testdata/facts.lean has no proof of%s\nAdd one under `-- fact: %s`.", plain(nil, f.Term).statement, f.Name)
		}
		audits = append(audits, state(fmt.Sprint("fact_", i), f.Term, tactics[f.Name]))
	}
	list := b.Bound(0, b.SortOf(logic.SeqSort, b.Opaque("T")))
	untrue := state("untrue", b.Forall([]*logic.Term{list}, b.Lt(b.Small(0), b.Len(list))), tactics["len_nonneg"])

	said, err := run(t.Context(), fixture.Program(t, "lean"), &s, 200_000)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range said.list {
		if m.Severity == "error" && m.Pos.Line <= lemmas.last {
			t.Errorf("a lemma fails at %q: %.600s", strings.Split(s.String(), "\n")[m.Pos.Line-1], m.Data)
		}
	}
	for i, f := range facts {
		if err := said.accepted(audits[i]); err != nil {
			t.Errorf("%s: %.600s", f.Name, err)
		}
	}
	if said.accepted(untrue) == nil {
		t.Error("it was proved that no list is empty")
	}
}

// Each theorem with a certificate has this as a hypothesis.
func TestTheCheckerIsSound(t *testing.T) {
	t.Parallel()
	proof, err := os.ReadFile("testdata/soundness.lean")
	if err != nil {
		t.Fatal(err)
	}
	var s source
	a := s.audit("sound", certify.Checker+string(proof)+"theorem sound : Checker.Sound := Checker.sound\n")
	said, err := run(t.Context(), fixture.Program(t, "lean"), &s, 200_000)
	if err != nil {
		t.Fatal(err)
	}
	if err := said.accepted(a); err != nil {
		t.Fatalf("%.2000s", err)
	}
}
