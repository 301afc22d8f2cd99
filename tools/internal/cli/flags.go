package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
)

// configFlags override the settings in pyproject.toml.
type configFlags struct {
	set   *flagSet
	file  string
	given config.Config
}

// addConfigFlags adds the settings that proofs depend on.
func addConfigFlags(flags *flagSet) *configFlags {
	c, defaults := &configFlags{set: flags}, config.Default()
	flags.StringVar(&c.file, "config", "", "read [tool.veripy] from this `file` instead of the nearest pyproject.toml")
	flags.StringVar(&c.given.PythonVersion, "python-version", defaults.PythonVersion, "the `version` of Python to model")
	flags.Int32Var(&c.given.DigitLimit, "digit-limit", defaults.DigitLimit, "Python's limit on `digits` in int and str conversion; 0 for none")
	flags.Int64Var(&c.given.Budget, "budget", 0, "solver `steps` for one obligation")
	flags.Int32Var(&c.given.Seed, "seed", 0, "the solver's random `seed`")
	return c
}

// addProjectFlags adds the settings, and the folders that imports resolve from.
func addProjectFlags(flags *flagSet) *configFlags {
	c := addConfigFlags(flags)
	flags.StringArrayVar(&c.given.Path, "path", nil, "also resolve imports from this `folder` (repeatable)")
	flags.StringArrayVar(&c.given.Contracts, "contracts", nil, "a `folder` of .contracts.pyi files (repeatable)")
	return c
}

// load returns the configuration of the file or folder near. If near is empty,
// no pyproject.toml is looked for.
func (c *configFlags) load(near string) (cfg config.Config, err error) {
	switch {
	case c.file != "":
		cfg, err = config.Load(c.file)
	case near != "":
		cfg, err = config.Find(near)
	default:
		cfg = config.Default()
	}
	if err != nil {
		return cfg, err
	}
	override(c.set, "python-version", &cfg.PythonVersion, c.given.PythonVersion)
	override(c.set, "digit-limit", &cfg.DigitLimit, c.given.DigitLimit)
	override(c.set, "budget", &cfg.Budget, c.given.Budget)
	override(c.set, "seed", &cfg.Seed, c.given.Seed)
	cfg.Path, cfg.Contracts = slices.Concat(c.given.Path, cfg.Path), slices.Concat(c.given.Contracts, cfg.Contracts)
	for _, dir := range slices.Concat(c.given.Path, c.given.Contracts) {
		if _, err := os.Stat(dir); err != nil {
			return cfg, usageError{err}
		}
	}
	if err := cfg.Validate(); err != nil {
		return cfg, usageError{err}
	}
	return cfg, nil
}

func override[T any](flags *flagSet, name string, setting *T, value T) {
	if flags.Changed(name) {
		*setting = value
	}
}

// loadAll returns the one configuration that the files and folders in paths share.
func (c *configFlags) loadAll(paths []string) (config.Config, error) {
	if len(paths) == 0 {
		return config.Config{}, usagef("no file or folder was given")
	}
	first, err := c.load(paths[0])
	for _, path := range paths[1:] {
		var other config.Config
		if err != nil {
			break
		}
		if other, err = c.load(path); err == nil && fmt.Sprint(other) != fmt.Sprint(first) {
			err = usagef("%s and %s have different [tool.veripy] settings; run them separately, or pass --config", paths[0], path)
		}
	}
	return first, err
}

// open returns the configuration and the projects of the files and folders in paths.
func (c *configFlags) open(paths []string) (config.Config, []*pipeline.Project, error) {
	cfg, err := c.loadAll(paths)
	if err != nil {
		return cfg, nil, err
	}
	projects, err := pipeline.Open(paths, cfg, nil)
	return cfg, projects, err
}

// addSelectionFlags adds --function.
func addSelectionFlags(flags *flagSet) *pipeline.Selection {
	s := &pipeline.Selection{}
	flags.StringArrayVar(&s.Functions, "function", nil, "only the function of this `name`, as in split or Bucket.take (repeatable)")
	return s
}

// addJobsFlag adds --jobs, and returns how to get its value.
func addJobsFlag(flags *flagSet) func() int {
	jobs := flags.Uint("jobs", 0, "the `number` of workers (default one for each core)")
	flags.abbreviate("jobs", "j")
	return func() int {
		if *jobs == 0 {
			return runtime.GOMAXPROCS(0)
		}
		return int(min(*jobs, 1024))
	}
}

// moduleFlags are how the Bazel rules name sources: by module, with no search path.
type moduleFlags struct {
	*configFlags
	files [3][]string // by pipeline.Use
}

func addModuleFlags(flags *flagSet, settings *configFlags) *moduleFlags {
	m := &moduleFlags{configFlags: settings}
	flags.StringArrayVar(&m.files[pipeline.Own], "src", nil, "`MODULE=PATH` of a source or sidecar of this target (repeatable)")
	flags.StringArrayVar(&m.files[pipeline.Dependency], "dep", nil, "`MODULE=PATH` of one that its own target proves (repeatable)")
	flags.StringArrayVar(&m.files[pipeline.External], "external", nil, "`MODULE=PATH` of one that no target proves (repeatable)")
	return m
}

// project returns the project of exactly the files named.
func (m *moduleFlags) project() (*pipeline.Project, error) {
	var files []pipeline.ModuleFile
	for use, list := range m.files {
		for _, arg := range list {
			module, path, _ := strings.Cut(arg, "=")
			if module == "" || path == "" {
				return nil, usagef("%q is not MODULE=PATH", arg)
			}
			files = append(files, pipeline.ModuleFile{Module: module, Path: path, Use: pipeline.Use(use)})
		}
	}
	cfg, err := m.load("")
	return pipeline.FromModules(files, cfg, os.ReadFile), err
}

func addCrossCheckFlag(flags *flagSet) *bool {
	return flags.Bool("cross-check", false, "also search for counterexamples to what is proved, as a check on veripy itself")
}
