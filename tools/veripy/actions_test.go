package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The shop as two Bazel targets: cart depends on money.
func targetFlags(target string) []string {
	if target == "money" {
		return []string{"--src=shop=shop/__init__.py", "--src=shop.money=shop/money.py"}
	}
	return []string{"--src=shop.cart=shop/cart.py", "--src=shop.cart=shop/cart.proofs.py", "--dep=shop=shop/__init__.py", "--dep=shop.money=shop/money.py"}
}

func (w *workspace) encode(target string, more ...string) string {
	w.Helper()
	w.veripy(slices.Concat([]string{"encode", "--model", target + ".model", "--source-map", target + ".map"}, targetFlags(target), more)...).exits(0)
	return w.read(target + ".model")
}

func (w *workspace) prove(name string) {
	w.Helper()
	r := w.veripy("prove", "--model", name+".model", "--backend=z3", "--prover", must(exec.LookPath("z3")), "--result", name+".result").exits(0)
	if r.stdout+r.stderr != "" {
		w.Errorf("prove printed %s%s", r.stdout, r.stderr)
	}
}

func (w *workspace) build() *workspace {
	w.Helper()
	for _, target := range []string{"money", "cart"} {
		w.encode(target)
		w.prove(target)
	}
	return w
}

// judge runs test or seal on cart.
func (w *workspace) judge(verb string, more ...string) run {
	args := slices.Concat([]string{verb, "--label=@@//shop:verify"}, targetFlags("cart"), more)
	for _, target := range []string{"money", "cart"} {
		args = append(args, "--source-map="+target+".map", "--model="+target+".model", "--result="+target+".result")
	}
	return w.veripy(args...)
}

func TestActionsAgreeWithVerify(t *testing.T) {
	w := copyOf(t, "shop").build()
	w.env = []string{"XML_OUTPUT_FILE=" + w.path("test.xml"), "TEST_UNDECLARED_OUTPUTS_DIR=" + w.dir}
	w.judge("test").exits(0, "PROVED       shop.cart.discounted")
	direct := w.veripy("verify", "--json", "shop/cart.py").exits(0)
	run{T: t, stdout: w.read("report.json")}.gives(direct.statuses())
	if xml := w.read("test.xml"); strings.Count(xml, "<testcase") != len(direct.statuses()) || strings.Contains(xml, "<failure") {
		t.Errorf("test.xml:\n%s", xml)
	}
}

func TestWhatChangesAModel(t *testing.T) {
	for name, c := range map[string]struct {
		old, with   string
		money, cart bool
	}{
		"comment":  {"# @ requires", "# Keeps x in range.\n\n#@ requires", false, false},
		"unused":   {"# @ requires", "def other() -> int:\n    return 1\n# @ requires", false, false},
		"body":     {"max(lo, min(x, hi))", "min(hi, max(x, lo))", true, false},
		"contract": {"lo <= hi", "lo < hi", true, true},
	} {
		w := copyOf(t, "shop")
		money, cart := w.encode("money"), w.encode("cart")
		w.edit("shop/money.py", c.old, c.with)
		if m, k := w.encode("money") != money, w.encode("cart") != cart; m != c.money || k != c.cart {
			t.Errorf("%s: money's model changed: %v; cart's: %v", name, m, k)
		}
	}
}

func TestFailureIsAResult(t *testing.T) {
	w := copyOf(t, "shop")
	// This counterexample needs the body of clamp, which the model does not hold.
	w.edit("shop/cart.py", "price - clamp", "price + clamp")
	w.edit("shop/cart.py", "total = 0", "total = open('f')")
	w.build().judge("test").exits(1, "REFUTED      shop.cart.discounted", "shop/cart.py:7:", "UNSUPPORTED  shop.cart.pairs")
	w.judge("test", "--report=r.json").exits(0)

	w = copyOf(t, "shop")
	w.edit("shop/money.py", "max(lo, min(x, hi))", "x")
	w.build().judge("test").exits(1, "CONDITIONAL  shop.cart.discounted", "shop.money.clamp, which is not proved")
	w.write("shop/cart.py", "def (")
	w.build().judge("test").exits(1, "shop/cart.py:1:")
}

func TestExternalContractsAreProvedHereInParts(t *testing.T) {
	w := copyOf(t, "shop")
	sources := strings.Fields(strings.ReplaceAll(strings.Join(targetFlags("cart"), " "), "--dep", "--external"))
	files := []string{"--model=a.model", "--model=b.model", "--model=c.model", "--source-map=map"}
	w.veripy(slices.Concat([]string{"encode"}, sources, files)...).exits(0)
	for _, part := range []string{"a", "b", "c"} {
		w.prove(part)
		files = append(files, "--result="+part+".result")
	}
	w.veripy(slices.Concat([]string{"test"}, sources, files)...).exits(0, "PROVED       shop.cart.discounted")
}

func TestTwoFilesClaimOneModule(t *testing.T) {
	w := copyOf(t, "shop").build()
	w.write("generated/shop/__init__.py", "")
	w.write("copy.py", w.read("shop/money.py"))
	w.write("other.py", good)
	w.judge("test", "--external=shop=generated/shop/__init__.py", "--external=tests=copy.py", "--external=tests=other.py").exits(0)
	w.judge("test", "--external=shop.money=copy.py").exits(1, "two files claim the module shop.money: shop/money.py and copy.py")
}

func TestEachSwapIsNamed(t *testing.T) {
	built := copyOf(t, "shop").build()
	for file, want := range map[string]string{
		"shop/cart.py":        "shop/cart.py is not the file that was encoded",
		"shop/cart.proofs.py": "shop/cart.proofs.py is not the file that was encoded",
		"shop/money.py":       "shop/money.py is not the file that was encoded",
		"money.model":         "money.model is not the model of these sources",
		"money.result":        "money.result: not a Result",
		"cart.map":            "cart.map: not a SourceMap",
	} {
		before := built.read(file)
		built.write(file, before+"\n")
		built.judge("test").exits(1, want)
		built.write(file, before)
	}
	proved := built.read("money.result")
	built.write("money.result", built.read("cart.result"))
	built.judge("test").exits(1, "money.model has no result from z3", "CONDITIONAL  shop.cart.discounted")

	// The result of the correct clamp is offered for a broken one.
	built.edit("shop/money.py", "max(lo, min(x, hi))", "x")
	built.build().write("money.result", proved)
	built.judge("test").exits(1, "money.result is the result of another model", "CONDITIONAL  shop.cart.discounted")
}

func TestSealAsAnAction(t *testing.T) {
	w, elsewhere := copyOf(t, "shop").build(), copyOf(t, "shop").build()
	w.judge("seal", "--output=s.zip").exits(0)
	elsewhere.judge("seal", "--output=s.zip").exits(0)
	if w.read("s.zip") != elsewhere.read("s.zip") {
		t.Error("two checkouts give different archives")
	}
	w.veripy("audit", "--reprove", "s.zip").exits(0, "PROVED       shop.cart.discounted")
}
