package product_test

import (
	"flag"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

var mutants = flag.Int("mutants", 1, "how many faults to seed into each pair")

var python = ir.Python{Minor: 12, DigitLimit: 4300}

func admitted(source, name string) *ir.Func {
	files := &closure.Files{Explicit: map[string]closure.Paths{"m": {Source: "m.py"}}, Overlay: map[string][]byte{"m.py": []byte(source)}}
	for _, e := range admit.New(files, python, admit.Options{}).Function("m", name) {
		return e.Func
	}
	return nil
}

// mutate returns f with one constant or operator of its body changed.
func mutate(f *ir.Func, random *rand.Rand) *ir.Func {
	swaps := map[ir.Op]ir.Op{ir.Add: ir.Sub, ir.Sub: ir.Add, ir.Mul: ir.Add, ir.Lt: ir.Le, ir.Le: ir.Lt, ir.And: ir.Or, ir.Or: ir.And}
	sites := slices.DeleteFunc(f.Nodes(), func(n *ir.Node) bool { return swaps[n.Op] == 0 && (n.Op != ir.Const || n.Type != ir.Int) })
	if len(sites) == 0 {
		return f
	}
	site, g := sites[random.IntN(len(sites))], new(*f)
	changed := new(*site)
	if changed.Op = swaps[site.Op]; site.Op == ir.Const {
		changed.Value = new(big.Int).Add(site.Value.(*big.Int), big.NewInt(1))
	}
	g.Body = f.Body.Rewrite(func(n *ir.Node) *ir.Node { return map[*ir.Node]*ir.Node{site: changed}[n] })
	return g
}

// However a product is built, running it must say what running the two versions does.
func TestProductsAreInterleavings(t *testing.T) {
	paths, err := filepath.Glob("../testdata/re*.txt")
	if err != nil {
		t.Fatal(err)
	}
	random, seen := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, chunk := range strings.Split(string(text), "\n=== ")[1:] {
			head, sources, _ := strings.Cut(chunk+"\n", "\n")
			before, after, _ := strings.Cut(sources, "\n---\n")
			old, updated := admitted(before, strings.Fields(head)[1]), admitted(after, strings.Fields(head)[1])
			if old == nil || updated == nil || old.Result.Type != updated.Result.Type ||
				!slices.EqualFunc(old.Params, updated.Params, func(a, b *ir.Param) bool { return a.Var.Type == b.Var.Type }) {
				continue
			}
			for range *mutants {
				if random.IntN(2) == 0 {
					checkProducts(t, mutate(old, random), updated, random, seen)
				} else {
					checkProducts(t, old, mutate(updated, random), random, seen)
				}
			}
		}
	}
	if seen[true] < 1000 || seen[false] < 1000 {
		t.Errorf("only %d runs agreed and %d differed", seen[true], seen[false])
	}
}

func checkProducts(t *testing.T, old, updated *ir.Func, random *rand.Rand, seen map[bool]int) {
	c := &product.Case{Funcs: [2]*ir.Func{old, updated}}
	aliasings := old.Aliasings()
	c.Aliasing = aliasings[random.IntN(len(aliasings))]
	for _, p := range old.Params {
		c.Given, c.Args[0] = append(c.Given, p.Var), append(c.Args[0], p.Var.Load())
	}
	c.Args[1] = c.Args[0]
	options := eval.Options{Python: python, Steps: 5000, Size: 1 << 10}
	anyVariant := func(*product.Product) (bool, int) { return random.IntN(3) == 0, 0 }
	for p := range product.NewLinker(func(*ir.Func) string { return "" }).Products(c, nil, anyVariant) {
		if err := p.Func.Check(); err != nil {
			t.Fatal(err)
		}
		if len(p.Needs) > 1 && old.Cycle != "" && updated.Cycle != "" {
			continue // a step of an induction, which is not a run of the new version
		}
		inputs := witness.NewSampler(python, p.Func, random.Uint64())
		for range 25 {
			given, in := inputs.Next(), eval.Input{Aliasing: c.Aliasing}
			for _, i := range p.Params {
				in.Args = append(in.Args, given.Args[i])
			}
			j, a, b := eval.Check(p.Func, given, options), eval.Call(old, in, options), eval.Call(updated, in, options)
			ended := func(o eval.Outcome) bool { return (o.Kind == eval.Returned || o.Kind == eval.Raised) && !o.Varied }
			if !j.Admitted || !ended(a) || !ended(b) || old.Result.Type.Kind == ir.KSet {
				continue
			}
			same := a.Kind == b.Kind && a.Exception.Class == b.Exception.Class && ir.Identical(ir.Seq(a.Args), ir.Seq(b.Args)) &&
				(a.Kind == eval.Raised || ir.Identical(a.Value, b.Value))
			differs := j.Status == eval.Undescribed && slices.Contains([]string{product.CodeResult, product.CodeException, product.CodeArguments}, j.Outcome.Node.Name)
			if j.Status == eval.Holds && !same || differs && same || j.Status == eval.Escapes {
				t.Fatalf("%s: the versions agree: %v, but the product gives %+v\n%s", witness.Call(old, in), same, j, p.Func)
			}
			if j.Status == eval.Holds || differs {
				seen[same]++
			}
		}
	}
}
