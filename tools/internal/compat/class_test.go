package compat_test

import (
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/compat"
	"github.com/veripy/rules_veripy/tools/internal/report"
)

// Whatever a caller can see of a class must show in some entry that does not pass.
func TestChangesToClassesAreListed(t *testing.T) {
	const setter = "\n    @v.setter\n    def v(self, n: int) -> None:\n        self.n = n\n"
	const old = `from dataclasses import dataclass

four = lambda: 4


@dataclass
class Point:
    x: int = 1


class _Base:
    def size(self) -> int:
        return 2


class Box(_Base):
    pass


class Cell:
    def __init__(self) -> None:
        self.n = 0

    @property
    def v(self) -> int:
        return self.n
` + setter
	for _, c := range []struct{ from, to, failing string }{
		{"x: int = 1", "x: int = 2", "Point"},
		{"@dataclass\n", "@dataclass(eq=False)\n", "Point"},
		{"x: int = 1", "x: int = 1\n\n    def __bool__(self) -> bool:\n        return False", "Point"},
		{"return 2", "return 3", "Box.size"},
		{"    pass", "    def size(self) -> int:\n        return 2", "Box.size Box"},
		{"self.n = n", "self.n = n + 1", "Cell.v.setter"},
		{setter, "", "Cell.v"},
		{"lambda: 4", "lambda: 5", "four"},
		{"return 2", "return 1 + 1", ""},
	} {
		dir := write(t, map[string]string{"old.py": old, "new.py": strings.Replace(old, c.from, c.to, 1)})
		var failing []string
		for _, f := range compare(t, dir, "old.py", "new.py", compat.Options{}).Functions {
			if !report.Passes(f) {
				failing = append(failing, f.Name)
			}
		}
		if got := strings.Join(failing, " "); got != c.failing {
			t.Errorf("%q to %q: %q fails, want %q", c.from, c.to, got, c.failing)
		}
	}
}
