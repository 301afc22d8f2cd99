// Package config reads the [tool.veripy] table of pyproject.toml: the one
// setting that the command line, the editor and Bazel share.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Version is the version of veripy.
const Version = "0.1.0"

// The supported versions of Python 3.
const (
	OldestMinor = 11
	NewestMinor = 14
)

// Config is the [tool.veripy] table.
type Config struct {
	// PythonVersion is as in "3.12".
	PythonVersion string `toml:"python-version"`
	// DigitLimit is sys.get_int_max_str_digits(); 0 is no limit.
	DigitLimit int32 `toml:"digit-limit"`
	// Budget is the solver steps that one obligation may take; 0 is the prover's default.
	Budget int64 `toml:"budget"`
	// Seed is the solver's random seed.
	Seed int32 `toml:"seed"`
	// Path lists folders that imports resolve from, and Contracts folders of
	// .contracts.pyi files. Bazel takes both from the build graph instead.
	Path      []string `toml:"path"`
	Contracts []string `toml:"contracts"`
}

// Default returns the configuration of a project that has none.
func Default() Config { return Config{PythonVersion: "3.12", DigitLimit: 4300} }

// Find returns the configuration in the nearest pyproject.toml with a
// [tool.veripy] table, at or above the file or folder start.
func Find(start string) (Config, error) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return Config{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	for {
		c, found, err := read(filepath.Join(dir, "pyproject.toml"))
		if found || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
		if dir == filepath.Dir(dir) {
			return Default(), nil
		}
		dir = filepath.Dir(dir)
	}
}

// Load returns the configuration in the TOML file at path.
func Load(path string) (Config, error) {
	c, _, err := read(path)
	return c, err
}

func read(path string) (c Config, found bool, err error) {
	text, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(text, []byte("veripy")) {
		return Default(), false, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var present struct {
		Tool struct{ Veripy *struct{} }
	}
	var file struct {
		Tool struct{ Veripy Config }
	}
	file.Tool.Veripy = Default()
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if err := ours(path, err); err != nil {
		return Config{}, false, err
	}
	if err := toml.Unmarshal(text, &present); err != nil || present.Tool.Veripy == nil {
		return Default(), false, err
	}
	c = file.Tool.Veripy
	for _, dirs := range [][]string{c.Path, c.Contracts} {
		for i, dir := range dirs {
			if !filepath.IsAbs(dir) {
				dirs[i] = filepath.Join(filepath.Dir(path), dir)
			}
		}
	}
	if err := c.Validate(); err != nil {
		return Config{}, false, fmt.Errorf("%s: %w", path, err)
	}
	return c, true, nil
}

// ours gives a decoding error its position, and drops those that only say that
// the file has other tables too.
func ours(path string, err error) error {
	var unknown *toml.StrictMissingError
	var bad *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		for _, e := range unknown.Errors {
			if key := e.Key(); len(key) > 2 && slices.Equal(key[:2], toml.Key{"tool", "veripy"}) {
				line, column := e.Position()
				return fmt.Errorf("%s:%d:%d: unknown setting %q; the settings are python-version, digit-limit, budget, seed, path and contracts",
					path, line, column, key[2])
			}
		}
		return nil
	case errors.As(err, &bad):
		line, column := bad.Position()
		return fmt.Errorf("%s:%d:%d: %w", path, line, column, err)
	}
	return err
}

// Validate returns an error if a setting is out of range.
func (c Config) Validate() error {
	switch minor := c.Python().Minor; {
	case minor < OldestMinor || minor > NewestMinor || c.PythonVersion != "3."+strconv.Itoa(minor):
		return fmt.Errorf(`python-version %q is not one of "3.%d" to "3.%d"`, c.PythonVersion, OldestMinor, NewestMinor)
	case c.DigitLimit != 0 && c.DigitLimit < 640:
		return fmt.Errorf("digit-limit %d is neither 0 nor at least 640, as CPython requires", c.DigitLimit)
	case c.Budget < 0:
		return fmt.Errorf("budget %d is negative", c.Budget)
	case c.Seed < 0:
		return fmt.Errorf("seed %d is negative", c.Seed)
	}
	return nil
}

// Python returns the interpreter that a valid configuration models.
func (c Config) Python() ir.Python {
	minor, _ := strconv.Atoi(strings.TrimPrefix(c.PythonVersion, "3."))
	return ir.Python{Minor: minor, DigitLimit: int(c.DigitLimit)}
}

// Settings returns the part of c that proofs depend on.
func (c Config) Settings() *pb.Settings {
	return &pb.Settings{PythonVersion: c.PythonVersion, DigitLimit: c.DigitLimit, Budget: c.Budget, Seed: c.Seed}
}

// FromSettings returns the configuration that a model or report was made with.
func FromSettings(s *pb.Settings) (Config, error) {
	c := Config{PythonVersion: s.GetPythonVersion(), DigitLimit: s.GetDigitLimit(), Budget: s.GetBudget(), Seed: s.GetSeed()}
	return c, c.Validate()
}
