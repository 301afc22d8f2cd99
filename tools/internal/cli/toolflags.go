package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/conda"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
)

// backendFlags select provers.
type backendFlags struct {
	selected []string
	paths    map[string]*string
}

func addBackendFlags(flags *flagSet) *backendFlags {
	b := &backendFlags{paths: map[string]*string{}}
	flags.StringArrayVar(&b.selected, "backend", []string{"z3"}, "the `prover`: z3, cvc5 or lean; if repeated, each must prove")
	for _, name := range pipeline.BackendNames() {
		b.paths[name] = flags.String(name, "", "the `path` of "+name+", instead of the one on PATH")
	}
	return b
}

// names returns the selected back ends, in a fixed order.
func (b *backendFlags) names() ([]string, error) {
	known, selected := pipeline.BackendNames(), strings.Split(strings.Join(b.selected, ","), ",")
	if slices.ContainsFunc(selected, func(name string) bool { return !slices.Contains(known, name) }) {
		return nil, usagef("--backend takes %s, not %q", strings.Join(known, ", "), strings.Join(b.selected, ","))
	}
	return slices.DeleteFunc(known, func(name string) bool { return !slices.Contains(selected, name) }), nil
}

// find returns the selected back ends with their executables.
func (b *backendFlags) find() ([]pipeline.Backend, error) {
	names, err := b.names()
	backends := make([]pipeline.Backend, len(names))
	for i, name := range names {
		if backends[i], err = pipeline.FindBackendWith(name, *b.paths[name], *b.paths["z3"]); err != nil {
			break
		}
	}
	return backends, err
}

// pythonFlags select the interpreter to replay on. Call close when done with it.
type pythonFlags struct {
	path, archive string
	unpacked      string // a temporary folder
}

func addPythonFlags(flags *flagSet) *pythonFlags {
	p := &pythonFlags{}
	flags.StringVar(&p.path, "python", "", "the `path` of the interpreter to replay on, instead of the one on PATH")
	flags.StringVar(&p.archive, "python-archive", "", "a conda `package` of the interpreter, unpacked only if it is needed")
	return p
}

// interpreter returns a function that gives the interpreter's path, finding or
// unpacking it on the first call.
func (p *pythonFlags) interpreter(py ir.Python) func(context.Context) (string, error) {
	var once sync.Once
	var path string
	var err error
	return func(ctx context.Context) (string, error) {
		once.Do(func() {
			if p.archive == "" || p.path != "" {
				path, err = pipeline.FindPython(p.path, py)
			} else if p.unpacked, err = os.MkdirTemp(os.Getenv("TEST_TMPDIR"), "veripy-python-"); err == nil {
				binary := fmt.Sprintf("bin/python3.%d", py.Minor)
				path, err = filepath.Abs(filepath.Join(p.unpacked, binary))
				err = errors.Join(err, conda.Unpack(ctx, p.archive, p.unpacked, []string{binary, fmt.Sprintf("lib/python3.%d/**", py.Minor)}))
			}
		})
		return path, err
	}
}

func (p *pythonFlags) close() { _ = os.RemoveAll(p.unpacked) }

// toolFlags are all that a verb needs to verify.
type toolFlags struct {
	backends *backendFlags
	python   *pythonFlags
	jobs     func() int
	trust    []string
}

func addToolFlags(flags *flagSet) *toolFlags {
	t := &toolFlags{backends: addBackendFlags(flags), python: addPythonFlags(flags), jobs: addJobsFlag(flags)}
	flags.StringArrayVar(&t.trust, "trust", nil, "accept the assumed contract `NAME=DIGEST` (repeatable)")
	return t
}

// judging returns the options of a verifier that runs no prover. The caller
// must call t.python.close.
func (t *toolFlags) judging(cfg config.Config) (pipeline.Options, error) {
	options := pipeline.Options{Config: cfg, Jobs: t.jobs(), Python: t.python.interpreter(cfg.Python()), Trust: map[string]string{}}
	for _, arg := range t.trust {
		name, digest, ok := strings.Cut(arg, "=")
		if !ok {
			return options, usagef("--trust takes NAME=DIGEST, not %q", arg)
		}
		options.Trust[name] = digest
	}
	return options, nil
}

// options is judging with the selected provers.
func (t *toolFlags) options(cfg config.Config) (pipeline.Options, error) {
	options, err := t.judging(cfg)
	if err == nil {
		options.Backends, err = t.backends.find()
	}
	return options, err
}
