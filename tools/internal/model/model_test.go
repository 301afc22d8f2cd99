package model_test

import (
	"bytes"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func admit(t *testing.T, path string, overlay map[string][]byte) (a *pipeline.Admission, goals []*ir.Func) {
	t.Helper()
	projects, err := pipeline.Open([]string{path}, config.Default(), overlay)
	if err != nil {
		t.Fatal(err)
	}
	a = projects[0].Admit(pipeline.Selection{})
	for _, e := range a.Entries {
		if e.Func != nil && e.Func.Body != nil {
			goals = append(goals, e.Func)
		}
	}
	if len(goals) == 0 {
		t.Fatalf("nothing was admitted: %v", a.Entries)
	}
	return a, goals
}

func decode(data []byte) (*ir.Program, []*ir.Func, error) {
	var m pb.Model
	if err := model.Unmarshal(data, &m); err != nil {
		return nil, nil, err
	}
	return model.Decode(&m)
}

func TestRoundTrip(t *testing.T) {
	a, goals := admit(t, "../../veripy/testdata/acceptance", nil)
	for _, f := range goals {
		data := model.Marshal(a.Encoder.Model(a.Program, []*ir.Func{f}, a.Config.Settings()))
		prog, back, err := decode(data)
		if err != nil {
			t.Fatal(err)
		}
		var again model.Encoder
		if back[0].String() != f.String() || !slices.Equal(back[0].Raises, f.Raises) {
			t.Errorf("%s\nwas decoded as\n%s", f, back[0])
		}
		if !bytes.Equal(data, model.Marshal(again.Model(prog, back, a.Config.Settings()))) || again.GoalDigest(back[0], prog.Python) != a.Encoder.GoalDigest(f, prog.Python) {
			t.Errorf("the model or digest of %s changes when it is decoded", f.ID)
		}
	}
}

const callers = `
# @ ensures result > x
def by_contract(x: int) -> int:
    return hidden(x) + 1

def hidden(x: int) -> int:
    return x

def inlined(x: int) -> int:
    return by_contract(x)

# @ ensures result == x
def under_clause(x: int) -> int:
    return x

# @ ensures result == x
def in_clause(x: int) -> int:
    return under_clause(x)

# @ ensures result > in_clause(x)
def goal(x: int) -> int:
    return inlined(x)
`

func TestOnlyKnownBodiesAreInAModel(t *testing.T) {
	a, goals := admit(t, "m.py", map[string][]byte{"m.py": []byte(callers)})
	bodies := map[string]bool{}
	for _, d := range a.Encoder.Model(a.Program, goals[len(goals)-1:], a.Config.Settings()).Interface.Definitions {
		if d.Module == "m" {
			bodies[d.Name] = d.Body != 0
		}
	}
	if want := (map[string]bool{"by_contract": false, "inlined": true, "in_clause": true, "under_clause": true}); !maps.Equal(bodies, want) {
		t.Errorf("got %v, want %v", bodies, want)
	}
}

func TestDamagedModelIsAnErrorOrAnotherModel(t *testing.T) {
	a, goals := admit(t, "m.py", map[string][]byte{"m.py": []byte(callers)})
	data := model.Marshal(a.Encoder.Model(a.Program, goals, a.Config.Settings()))
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		damaged := slices.Clone(data)
		damaged[random.IntN(len(data))] = byte(random.IntN(40))
		if _, _, err := decode(damaged); err != nil {
			refused++
		}
	}
	if refused < 1000 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestValues(t *testing.T) {
	optional := ir.UnionOf(ir.None, ir.Float)
	typ := ir.TupleOf(ir.Int, ir.Str, ir.DictOf(ir.Bool, optional), ir.ListOf(ir.Never))
	v := ir.Seq{
		new(big.Int).Lsh(big.NewInt(-3), 200), ir.StrValue([]rune{0, 0xD800, 0x10FFFF}),
		ir.Map{Keys: ir.Seq{true, false}, Values: ir.Seq{ir.Variant{Type: ir.Float, Value: math.Copysign(0, -1)}, ir.Variant{Type: ir.None}}}, ir.Seq{},
	}
	f := &ir.Func{ID: "m:f", Result: &ir.Var{Type: typ}, Body: ir.New(ir.Return, ir.Never, ir.NewConst(typ, v))}
	_, back, err := decode(model.Marshal(new(model.Encoder).Model(&ir.Program{}, []*ir.Func{f}, config.Default().Settings())))
	if err != nil || !ir.Identical(back[0].Body.Args[0].Value, v) {
		t.Errorf("got %v, %v", back, err)
	}
}
