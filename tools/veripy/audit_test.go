package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/seal"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func TestAuditNamesWhatChanged(t *testing.T) {
	w := copyOf(t, "shop")
	w.veripy("seal", "-o", "s.zip", "shop/cart.py").exits(0)
	w.write("r.json", w.veripy("verify", "--json", "shop/cart.py").exits(0).stdout)
	for _, stored := range []string{"s.zip", "r.json"} {
		w.veripy("audit", stored).exits(0, "PROVED")
		for _, file := range []string{"shop/cart.py", "shop/cart.proofs.py", "shop/money.py"} {
			before := w.read(file)
			w.write(file, before+"\n")
			if r := w.veripy("audit", stored).exits(1, file+": error:"); strings.Contains(r.stdout, "PROVED") {
				t.Errorf("a stale verdict is shown:\n%s", r.stdout)
			}
			w.write(file, before)
		}
		w.write("shop/money.contracts.pyi", "")
		w.veripy("audit", stored).exits(1, "shop/money.contracts.pyi: error:")
		check(os.Remove(w.path("shop/money.contracts.pyi")))
		w.write("shop/money/__init__.py", "")
		w.veripy("audit", stored).exits(1, "shop/money/__init__.py: error: Python imports this package")
		check(os.RemoveAll(w.path("shop/money")))
	}

	z3 := must(exec.LookPath("z3"))
	w.veripy("audit", "--z3", z3, "s.zip").exits(0)
	w.tool("cp", z3, "z3")
	w.tool("truncate", "--size=+1", "z3")
	w.veripy("audit", "--z3=./z3", "s.zip").exits(1, "./z3 is not the z3 that the report records")

	sealed := w.read("s.zip")
	archive := must(seal.Read([]byte(sealed)))
	for _, member := range append(archive.Evidence.Models, archive.Evidence.Results...) {
		data := []byte(sealed)
		data[strings.Index(sealed, string(member.Data))+len(member.Data)/2] ^= 1
		w.write("s.zip", string(data))
		w.veripy("audit", "s.zip").exits(1, member.Name+" has changed since it was sealed")
	}
}

// Digests are no signature: only proving again catches a result that was rewritten whole.
func TestReproveTrustsNoResult(t *testing.T) {
	w := newWorkspace(t, "m.py", bad)
	w.veripy("seal", "-o", "s.zip", "m.py").exits(1, "REFUTED")
	w.veripy("audit", "s.zip").exits(1, "REFUTED")
	archive := must(seal.Read([]byte(w.read("s.zip"))))
	archive.Report.Functions[0].Status = pb.Status_PROVED
	w.write("s.zip", string(must(archive.Bytes())))
	w.veripy("audit", "s.zip").exits(1, "the report says that m.bad is PROVED, but no result does")

	var result pb.Result
	check(model.Unmarshal(archive.Evidence.Results[0].Data, &result))
	result.Proofs[0].Discharged = true
	archive.Evidence.Results[0].Data = model.Marshal(&result)
	w.write("s.zip", string(must(archive.Bytes())))
	w.veripy("audit", "s.zip").exits(0, "Nothing was proved again")
	w.veripy("audit", "--no-tree", "--reprove", "s.zip").exits(1, "REFUTED", "reprove-mismatch")
}

// The files in testdata/format1 are never regenerated: users have files like them.
func TestFormat1StillOpens(t *testing.T) {
	w := copyOf(t, "format1")
	w.veripy("audit", "shop.seal.zip").exits(0, "PROVED       shop.cart.discounted")
	w.veripy("audit", "--no-tree", "--reprove", "shop.seal.zip").exits(0, "PROVED       shop.cart.pairs")
	w.veripy("audit", "broken.veripy.json").exits(1, "REFUTED      broken.bad", "    1 | # @ ensures result > x", "call: bad(0)")
	w.veripy("verify", "--json", "broken.py").exits(1).gives(run{T: t, stdout: w.read("broken.veripy.json")}.statuses())
}

func TestReportMergesARepository(t *testing.T) {
	w := copyOf(t, "format1")
	w.veripy("report", "--html=r.html", "--sarif=r.sarif", "--markdown=r.md", ".", "shop.seal.zip", "shop.seal.zip").exits(1, "1 refuted, 4 proved")
	for file, want := range map[string]string{"r.html": "return price - clamp(off, 0, price)", "r.sarif": `"uri": "broken.py"`, "r.md": "call: bad(0)"} {
		if !strings.Contains(w.read(file), want) {
			t.Errorf("%s has no %q", file, want)
		}
	}
	w.edit("broken.py", "return x", "return x + 1")
	w.veripy("report", "--html=r.html", ".").exits(1)
	if page := w.read("r.html"); strings.Contains(page, "return x") || !strings.Contains(page, "has changed since") {
		t.Error("the page annotates a file that the report is not about")
	}
}
