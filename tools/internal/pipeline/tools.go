package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/veripy/rules_veripy/toolchains/pins"
	"github.com/veripy/rules_veripy/tools/internal/conda"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Backend is a prover to use.
type Backend struct {
	Name string // one of BackendNames
	Path string // of its executable
	Z3   string // the path of Z3, which searches for invariants and failing inputs for every back end
}

// BackendNames returns the back ends, the default first.
func BackendNames() []string { return []string{"z3", "cvc5", "lean"} }

// ErrMissing is matched by the error for a tool that was not named and is not installed.
var ErrMissing = errors.New("is not installed")

// FindBackend returns a back end: at the path given, or if that is empty on
// PATH, or where `veripy install` puts it.
func FindBackend(name, path string) (Backend, error) { return FindBackendWith(name, path, "") }

// FindBackendWith is FindBackend with a path given for Z3 too.
func FindBackendWith(name, path, z3 string) (b Backend, err error) {
	if !slices.Contains(BackendNames(), name) {
		return b, fmt.Errorf("unknown back end %q; the back ends are z3, cvc5 and lean", name)
	}
	if b.Path, err = find(name, path, name); err != nil {
		return b, err
	}
	if b.Name, b.Z3 = name, b.Path; name != "z3" {
		b.Z3, err = find("z3", z3, "z3")
	}
	return b, err
}

// FindPython is FindBackend for the interpreter to replay on. It prefers the
// version that is modelled, and settles for python3.
func FindPython(given string, py ir.Python) (string, error) {
	path, err := find(fmt.Sprintf("python3.%d", py.Minor), given, "python")
	if errors.Is(err, ErrMissing) {
		if other, missing := exec.LookPath("python3"); missing == nil {
			return other, nil
		}
	}
	return path, err
}

func find(name, given, flag string) (string, error) {
	path, err := exec.LookPath(cmp.Or(given, name))
	if err == nil {
		return path, nil
	} else if given != "" {
		return "", fmt.Errorf("cannot run %s: %w", name, err)
	}
	lock, err := pins.Load()
	if err != nil {
		return "", err
	}
	tool, pinned := lock.Tools[name]
	if !pinned {
		return "", fmt.Errorf("%s %w: install it with your package manager, or pass --%s PATH", name, ErrMissing, flag)
	}
	if home, err := conda.Home(); err == nil {
		if path, err := exec.LookPath(conda.Binary(home, name, tool)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w: run `veripy install %[1]s`, put it on PATH, or pass --%[3]s PATH", name, ErrMissing, flag)
}
