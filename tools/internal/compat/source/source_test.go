package source_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/source"
)

// project is several files, each after a line "== PATH".
const project = `
== m.py
import lib.deep
import whole
from lib import helper as aliased
from stars import *
from os import path as external

LIMIT = 10
UNUSED = 20


class Base:
    def __init__(self):
        self.n = 30

    def used(self):
        return 31

    def unused(self):
        return 32


class Derived(Base):
    def used(self):
        return 33


class Visitor(external.Visitor):
    def visit(self):
        return 34


# @ requires x > 40
def f(x: "Base"):
    """Fifty."""
    from late import inside

    count = x.used() + LIMIT  # sixty
    return count, aliased(), lib.deep.leaf(), starred(), inside(), vars(whole), Visitor(), external


if __name__ == "__main__":
    print(70)
== lib/__init__.py
from .impl import helper
== lib/impl.py
TABLE = [1]
TABLE.append(80)


def helper():
    return 81


def idle():
    return 82
== lib/deep.py
def leaf():
    return 90


def twig():
    return 91
== stars.py
def starred():
    return 92
== late.py
def inside():
    return 93
== whole.py
def anything():
    return 94
`

func tree(text string) *source.Tree {
	files := &closure.Files{Roots: []string{"."}, Overlay: map[string][]byte{}, ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist }}
	for _, chunk := range strings.Split(text, "\n== ")[1:] {
		path, body, _ := strings.Cut(chunk, "\n")
		files.Overlay[path] = []byte(body + "\n")
	}
	return source.New(files)
}

func TestDigestCoversWhatIsUsed(t *testing.T) {
	f := source.Name{Module: "m", Name: "f"}
	for _, edit := range []struct {
		from, to string
		matters  bool
	}{
		{"10", "0", true}, {"20", "0", false}, {"30", "0", true}, {"31", "0", true}, {"32", "0", true}, {"33", "0", true},
		{"34", "0", true}, {"40", "0", true}, {"Fifty", "None", false}, {"sixty", "none", false}, {"70", "0", false},
		{"80", "0", true}, {"81", "0", true}, {"82", "0", true}, {"90", "0", true}, {"91", "0", false}, {"92", "0", true},
		{"93", "0", true}, {"94", "0", true},
		{"from os import path", "from os import sep", true},
		{"from .impl import helper", "from .impl import idle as helper", true},
		{"UNUSED = 20", "def vars(x): pass", true},
		{"UNUSED = 20", "LIMIT += 1", true},
		{"UNUSED = 20", "Base.used = Base.unused", true},
		{"x.used() + LIMIT", "(x.used()\n + LIMIT)", false},
	} {
		edited := strings.Replace(project, edit.from, edit.to, 1)
		if changed := tree(edited).Digest(f) != tree(project).Digest(f); changed != edit.matters || edited == project {
			t.Errorf("%q to %q: changed is %v", edit.from, edit.to, changed)
		}
	}
}

func TestShapeIgnoresOnlyTheSpellingOfLocals(t *testing.T) {
	f := source.Name{Module: "m", Name: "f"}
	renamed := tree(strings.ReplaceAll(project, "count", "total"))
	if renamed.Shape(f) != tree(project).Shape(f) || renamed.Digest(f) == tree(project).Digest(f) {
		t.Error("a renamed local must change the digest, and not the shape")
	}
	if tree(strings.Replace(project, "return count", "return int(count)", 1)).Shape(f) == tree(project).Shape(f) {
		t.Error("a call must change the shape")
	}
}

func TestPublic(t *testing.T) {
	const module = `
== other.py
def borrowed(): pass
== m.py
from other import borrowed
def shown(): pass
def _hidden(): pass
class Box:
    def __len__(self): pass
    def size(self): pass
    def _inner(self): pass
class _Secret:
    def size(self): pass
`
	for all, want := range map[string]string{
		"": "shown Box.__len__ Box.size",
		"__all__ = ['_hidden']\n__all__ += ['borrowed']": "_hidden borrowed",
		"__all__ = []\n__all__.append('shown')":          "shown Box.__len__ Box.size",
	} {
		var got []string
		for _, name := range tree(module + all).Public("m") {
			got = append(got, name.Name)
		}
		if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", all, diff)
		}
	}
}

func TestDigestCoversWhatOtherStatementsMayDo(t *testing.T) {
	const reads = "\ndef f():\n    return T\n"
	for name, c := range map[string]struct{ text, from, to string }{
		"decorator":      {"T = {}\ndef reg(g):\n    T['a'] = g\n@reg\ndef _h():\n    return 1" + reads, "1", "2"},
		"class body":     {"T = []\nclass _C:\n    T.append(1)" + reads, "1", "2"},
		"class state":    {"class T:\n    all = []\nclass _C:\n    T.all.append(1)" + reads, "1", "2"},
		"rebinding":      {"K = 1\nT = K\nK = 2" + reads, "T = K\nK = 2", "K = 2\nT = K"},
		"order":          {"L = [1]\nT = len(L)\nL.append(1)" + reads, "T = len(L)\nL.append(1)", "L.append(1)\nT = len(L)"},
		"library call":   {"import heapq\nT = [3]\n_ = heapq.heappush(T, 1)" + reads, "1", "2"},
		"global":         {"T = 0\ndef setup():\n    global T\n    T = 1" + reads, "1", "2"},
		"aliased base":   {"class T: pass\nBase = T\nclass _B(Base):\n    def g(self): return 1" + reads, "1", "2"},
		"unnamed method": {"class T:\n    def keys(self): return [1]" + reads, "1", "2"},
		"mangled":        {"_T__K = 1\nclass T:\n    def g(self): return __K" + reads, "1", "2"},
		"docstring":      {"def f():\n    '1'\n    return f.__doc__", "1", "2"},
	} {
		f := source.Name{Module: "m", Name: "f"}
		if tree("\n== m.py\n"+c.text).Digest(f) == tree("\n== m.py\n"+strings.Replace(c.text, c.from, c.to, 1)).Digest(f) {
			t.Errorf("%s: the change is not seen", name)
		}
	}
}
