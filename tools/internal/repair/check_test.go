package repair

import (
	"maps"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/report"
)

func project() Tree {
	return Tree{
		"m.py": []byte(`#!/usr/bin/env python3
# @ from lib import near as close
import lib

LIMIT = 3

# @ requires n >= 0
# @ ghost_ensures result == total(n) and ghost("quoted", n)
# @ ghost_ensures close(n) and lib.far(n) and undefined(n)
def f(n: int) -> int:
    s = 0  # type: int
    for i in range(n):
        # @ invariant s >= helper(i)
        s += i
    return s

def g(n: int) -> str:
    while n > 0:
        # @ decreases n
        n -= 1
    return """
# @ invariant in a string
"""

def h(n: int) -> None:
    while n:
        # @ invariant (broken
        n -= 1

class C:
    x: int
    # @ invariant self.x > 0

def plain() -> None:
    pass
`),
		"m.proofs.py": []byte(`from lib import deep
STEP = 1
TABLE = [1, 2]
def total(n: int) -> int:
    return 0 if n <= 0 else inner(n)
def inner(n: int) -> int:
    # @ proof lemma(n)
    return total(n - STEP) + deep(n)
def quoted(n: int) -> bool: return n > 7 * len(TABLE)
def helper(n: int) -> int: return 8
# @ ensures total(n) >= 0
def lemma(n: int) -> None: pass
`),
		"lib.py": []byte("X = 1\n"),
		"lib.proofs.py": []byte(`def near(n: int) -> bool: return n > 1
def far(n: int) -> bool: return n > 2
def deep(n: int) -> int: return n + 3
def total(n: int) -> int: return n + 4
`),
		"ext.contracts.pyi": []byte("def free(n: int) -> int: ...\n# @ ensures result > 0\ndef bound(n: int) -> int: ...\n"),
		"pyproject.toml":    []byte("[tool.veripy]\n"),
	}
}

func TestCheck(t *testing.T) {
	const deleted = "<deleted>"
	for _, c := range []struct{ file, old, new, want string }{
		// Proof text.
		{"m.py", "s >= helper(i)", "(  # why\n        #@     s >= 0\n        #@ )\n        # @ decreases n - i", ""},
		{"m.py", "        # @ invariant s >= helper(i)\n", "", ""},
		{"m.py", "    return s", "    # @ proof lemma(n)\n    return s", ""},
		{"m.py", "def f", "# @ decreases n\ndef f", ""},
		{"m.py", "def plain", "# @ decreases 0\ndef plain", ""},
		{"m.py", "(broken", "n >= 0", ""},
		{"m.proofs.py", "return 8", "return 9", ""},
		{"m.proofs.py", "total(n) >= 0", "total(n) >= -1", ""},
		{"m.proofs.py", "    # @ proof lemma(n)\n", "    # A remark.\n", ""},
		{"m.proofs.py", "def inner", "# @ decreases n\ndef inner", ""},
		{"m.proofs.py", "from lib import deep", "'Doc.'\nfrom lib import deep, extra\ndef more(): pass", ""},
		{"m.proofs.py", "def total", "SIZE = len(TABLE) + abs(STEP)\ndef total", ""},
		{"lib.proofs.py", "n + 4", "n + 5", ""},
		{"m.proofs.lean", "", "theorem t : True := trivial", ""},
		{"ext.contracts.pyi", "def bound", "# @ loop 1 invariant n > 0\ndef bound", ""},

		// Contracts.
		{"m.py", "result == total(n)", "True", "8:5 " + codeContract},
		{"m.py", "def f", "# @ requires False\ndef f", "`requires False` was added"},
		{"m.py", "def f", "# @ mutates n\ndef f", "`mutates n` was added"},
		{"m.py", "# @ requires n >= 0\n", "", "`requires n >= 0` was removed"},
		{"m.py", "def f", "\ndef f", codeContract},
		{"m.py", "# @ requires", "# @ decreases (\n# @ requires", codeContract},
		{"m.py", "self.x > 0", "True", "the contract of C is frozen"},
		{"m.py", "    # @ invariant self", "# @ decreases 0\n    # @ invariant self", codeContract},
		{"m.py", "        # @ decreases n\n", "", "g lost its last clause"},
		{"m.py", "near as close", "far as close", codeCode},
		{"m.py", "s >= helper(i)", "s >=", codeMalformed},
		{"ext.contracts.pyi", "result > 0", "False", codeContract},
		{"ext.contracts.pyi", "def free", "# @ decreases n\ndef free", codeAssumption},
		{"lib.contracts.pyi", "", "# @ ensures False\ndef f(): ...", codeAssumption},

		// Code.
		{"m.py", "f(n: int)", "f(n: bool)", codeSignature},
		{"m.py", "def f", "@cache\ndef f", codeSignature},
		{"m.py", "s += i", "s += 0", "the body of f is frozen"},
		{"m.py", "        s += i", "        # @ invariant True\r        s = 0\n        s += i", "the body of f"},
		{"m.py", "invariant in a string", "invariant True", "the body of g"},
		{"m.py", "LIMIT = 3", "LIMIT = 4", "5:1 " + codeCode},
		{"m.py", "type: int", "type: ignore", codeCode},
		{"m.py", "    pass\n", "    pass\nf = plain\n", "in place of the end of the file"},
		{"m.py", "def plain() -> None:\n    pass\n", "", codeCode},
		{"m.py", "python3\n", "python3\r\n", "the #! line"},
		{"m.py", "s = 0", "s = ", codeMalformed},
		{"lib.py", "1", "2", codeCode},
		{"lib.py", "", deleted, codeFile},
		{"new.py", "", "", codeFile},
		{"new.proofs.py", "", "", codeFile},
		{"pyproject.toml", "\n", "\ndigit-limit = 0\n", codeFile},

		// What contracts reach.
		{"m.proofs.py", "def total", "last = TABLE.pop()\ndef total", "a contract reaches TABLE"},
		{"m.proofs.py", "0 if n", "1 if n", "reaches total"},
		{"m.proofs.py", "def total", "# @ requires False\ndef total", "reaches total"},
		{"m.proofs.py", "+ deep", "- deep", "reaches inner"},
		{"m.proofs.py", "STEP = 1", "STEP = 2", "reaches STEP"},
		{"m.proofs.py", "n > 7", "True", "reaches quoted"},
		{"m.proofs.py", "import deep", "import total as deep", "reaches deep"},
		{"m.proofs.py", "# @ ensures", "def ｔotal(n): pass\n# @ ensures", "reaches total"},
		{"m.proofs.py", "def helper", "def undefined(n): return True\ndef helper", "uses the name undefined"},
		{"m.proofs.py", "def helper", "def range(n): pass\ndef helper", "uses the name range"},
		{"m.proofs.py", "def helper", "if 1: STEP = 2\ndef helper", "only definitions"},
		{"m.proofs.py", "def helper", "a = (STEP := 2)\ndef helper", "only definitions"},
		{"m.proofs.py", "def helper", "from evil import *\ndef helper", "only definitions"},
		{"m.proofs.py", "", deleted, "it was removed"},
		{"lib.proofs.py", "n > 1", "True", "reaches near"},
		{"lib.proofs.py", "n > 2", "True", "reaches far"},
		{"lib.proofs.py", "n + 3", "0", "reaches deep"},
	} {
		before := project()
		after := maps.Clone(before)
		if !strings.Contains(string(before[c.file]), c.old) {
			t.Fatalf("%s has no %q", c.file, c.old)
		}
		if after[c.file] = []byte(strings.Replace(string(before[c.file]), c.old, c.new, 1)); c.new == deleted {
			delete(after, c.file)
		}
		got := ""
		for _, d := range Check(before, after) {
			got += report.Place(d) + " " + d.Code + ": " + d.Message + "\n"
		}
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: %q -> %q:\n got %s\nwant %s", c.file, c.old, c.new, got, c.want)
		}
	}
}
