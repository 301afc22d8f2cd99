package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/cli"
)

// A repository is a new git repository, and the working directory.
type repository struct{ *testing.T }

func newRepository(t *testing.T) repository {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := repository{t}
	r.git("init", "--quiet", "--initial-branch=main")
	r.write("shop/__init__.py", "")
	r.write("shop/_rates.py", "def half(n: int) -> int:\n    return n // 2\n")
	r.write("shop/tax.py", "from ._rates import half\n\n\ndef net(n: int) -> int:\n    return n - half(n)\n\n\ndef gross(n: int) -> int:\n    return n + n\n")
	r.write("shop/report.py", "from shop import tax\n\n\nasync def show(n):\n    return tax.gross(n)\n")
	r.write("other.py", "def other(n: int) -> int:\n    return n\n")
	r.commit()
	r.git("checkout", "--quiet", "-b", "topic")
	return r
}

func (r repository) git(args ...string) string {
	r.Helper()
	out, err := exec.CommandContext(r.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (r repository) commit() {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message=change")
}

func (r repository) write(path, text string) {
	r.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
}

func (r repository) read(path string) string {
	r.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		r.Fatal(err)
	}
	return string(text)
}

func (r repository) edit(path, from, to string) {
	r.write(path, strings.Replace(r.read(path), from, to, 1))
}

// veripy runs a command line, checks its exit status and what it prints, and returns that.
func (r repository) veripy(line string, status int, want ...string) string {
	r.Helper()
	var out bytes.Buffer
	if got := cli.Main(r.Context(), strings.Fields(line), &cli.Env{Stdout: &out, Stderr: &out}); got != status {
		r.Errorf("%s: exit status %d, want %d\n%s", line, got, status, &out)
	}
	for _, text := range want {
		if !strings.Contains(out.String(), text) {
			r.Errorf("%s: no %q in\n%s", line, text, &out)
		}
	}
	return out.String()
}

func TestCompatSinceBase(t *testing.T) {
	r := newRepository(t)
	r.veripy("compat --base main", 0, "0 compatible, 0 different, 0 not analysed")

	// What the base branch has done since is no part of the change.
	r.git("checkout", "--quiet", "main")
	r.edit("other.py", "return n", "return -n")
	r.commit()
	r.git("checkout", "--quiet", "topic")

	r.edit("shop/tax.py", "n + n", "2 * n")
	r.commit()
	r.veripy("compat --base main", 1, "COMPATIBLE   shop.tax.gross", "UNSUPPORTED  shop.report.show", "1 compatible, 0 different, 1 not analysed", "1 unchanged")
	r.veripy("compat --base main --fail-on different", 0)
	r.veripy("compat --base main shop/tax.py", 0)

	r.edit("shop/_rates.py", "n // 2", "(n + 1) // 2")
	status := r.git("status", "--porcelain")
	summary := filepath.Join(t.TempDir(), "summary.md")
	out := r.veripy("compat --base main --fail-on different --markdown "+summary+" shop/tax.py", 1, "DIFFERENT    shop.tax.net", "net(1)", "returned 1", "returned 0")
	if text := r.read(summary); !strings.Contains(text, "1 compatible, 1 different") || !strings.Contains(text, "net(1)") {
		t.Errorf("the summary is\n%s", text)
	}
	if r.git("status", "--porcelain") != status {
		t.Error("the work tree has changed")
	}

	accept := "compat --base main shop/tax.py " + regexp.MustCompile(`--accept \S+`).FindString(out)
	r.veripy(accept, 0, "1 accepted")
	r.edit("shop/_rates.py", "def half", "# A comment changes nothing.\ndef half")
	r.veripy(accept, 0, "1 accepted")
	r.edit("shop/_rates.py", "(n + 1) // 2", "n // 3")
	r.veripy(accept, 1, "acceptance-lapsed")

	t.Chdir("shop")
	r.veripy("compat --base main tax.py", 1, "DIFFERENT    shop.tax.net")
}

func TestCompatOfMovedAndRemovedFunctions(t *testing.T) {
	r := newRepository(t)
	r.write("moved.py", "def other(n: int) -> int:\n    return n + 0\n")
	r.write("other.py", "from moved import other\n")
	r.veripy("compat --base main", 0, "COMPATIBLE   other.other")
	r.git("rm", "--quiet", "--force", "other.py")
	r.veripy("compat --base main --fail-on different", 1, "DIFFERENT    other.other", "has been removed", "def other(n: int)")
	r.write("other.py", "def other(:\n")
	r.veripy("compat --base main --fail-on different", 1, "syntax-error")
}

func TestCompatFollowsLinksAndNamespacePackages(t *testing.T) {
	r := newRepository(t)
	const caller = "\n\ndef f(n):\n    return %s(n)\n"
	for link, target := range map[string]string{"linked.py": "shop/_rates.py", "vendor": "shop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	r.write("space/rates.py", r.read("shop/_rates.py"))
	callers := map[string]string{
		"by_file.py":          "from linked import half" + fmt.Sprintf(caller, "half"),
		"by_folder.py":        "from vendor._rates import half" + fmt.Sprintf(caller, "half"),
		"space/by_name.py":    "from .rates import half" + fmt.Sprintf(caller, "half"),
		"space/by_module.py":  "from . import rates" + fmt.Sprintf(caller, "rates.half"),
		"space/in/by_step.py": "from ..rates import half\n\n\ndef f(n: int) -> object:\n    return half.__call__(n)\n",
	}
	for path, text := range callers {
		r.write(path, text)
	}
	r.commit()
	r.edit("other.py", "return n", "return n + 0")
	r.veripy("compat --base HEAD", 0)
	r.edit("shop/_rates.py", "// 2", "// 3")
	r.edit("space/rates.py", "// 2", "// 3")
	for path := range callers {
		r.veripy("compat --base HEAD "+path, 1, ".f\n")
	}
}

func TestCompatExplainsAMissingBase(t *testing.T) {
	r := newRepository(t)
	r.veripy("compat --base nowhere", 2, "there is no commit nowhere")
	r.veripy("compat --base main missing.py", 2, "missing.py")
	r.veripy("compat --base main other.py missing.py", 2, "missing.py")
	r.veripy("compat other.py", 2, "give the old and the new")
	r.veripy("compat other.py shop", 2, "both be files")
	r.veripy("compat other.py other.py --fail-on never", 2, "--fail-on takes")
	r.veripy("compat shop/__init__.py shop/__init__.py", 1, "nothing-to-compare")
	r.edit("other.py", "return n", "return n + 0")
	r.commit()
	origin, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	r.git("clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+origin, ".")
	r.veripy("compat --base origin/main", 2, "shallow clone", "git fetch --unshallow")
}

func TestCompatOfFoldersAndAsActions(t *testing.T) {
	r := newRepository(t)
	for _, side := range []string{"v1", "v2"} {
		if err := os.CopyFS(side+"/shop", os.DirFS("shop")); err != nil {
			t.Fatal(err)
		}
	}
	r.edit("v2/shop/_rates.py", "n // 2", "n - n // 2")
	r.veripy("compat v1 v2", 1, "DIFFERENT    shop.tax.net", "COMPATIBLE   shop.tax.gross", "COMPATIBLE   shop.report.show")

	files := " --old shop.tax=v1/shop/tax.py --old-dep shop._rates=v1/shop/_rates.py --old-dep shop=v1/shop/__init__.py" +
		" --new shop.tax=v2/shop/tax.py --new-dep shop._rates=v2/shop/_rates.py --new-dep shop=v2/shop/__init__.py"
	r.veripy("compare --out result"+files, 0)
	if strings.Contains(r.read("result"), "v2/") {
		t.Error("the result holds a path")
	}
	out := r.veripy("compare-test result"+files, 1, "DIFFERENT    shop.tax.net", "v2/shop/tax.py:4", "net(1)")
	digest := regexp.MustCompile(`"shop.tax.net": "(\w+)"`).FindStringSubmatch(out)
	if digest == nil {
		t.Fatalf("nothing to accept in\n%s", out)
	}
	r.veripy("compare-test result --accept shop.tax.net="+digest[1]+files, 0)
}
