// Package pipeline runs the stages from source files to verdicts.
//
// [Open] or [FromModules] gives a [Project]: the modules to report on, and where
// their imports are. [Project.Admit] lowers it to IR, and a [Verifier] proves
// that, replays what seems to fail, and decides. verdict.go is the one place
// where a verdict is decided, for the command line, the editor and Bazel alike.
package pipeline

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/config"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Project is a set of modules whose imports resolve in one way.
type Project struct {
	Config  config.Config
	Files   *closure.Files
	Modules []string // those to report on

	named map[string]string // by module: the path that the user gave
	deps  map[string]bool   // the modules that other Bazel targets prove
}

// Open returns the Python files at or under paths, as one project for each
// package root. Overlay, which may be nil, holds contents that replace those on
// disk or stand for files not yet saved. Its keys are cleaned paths, absolute if
// paths are.
func Open(paths []string, c config.Config, overlay map[string][]byte) ([]*Project, error) {
	var projects []*Project
	byRoot, seen := map[string]*Project{}, map[[2]string]bool{}
	for _, arg := range paths {
		files, err := pythonFiles(filepath.Clean(arg), overlay)
		if err != nil {
			return nil, err
		}
		search, contracts := spelledLike(arg, c.Path), spelledLike(arg, c.Contracts)
		for _, file := range files {
			root, module := locate(file, search, contracts)
			create := func() *Project {
				roots := search
				if !slices.Contains(roots, root) {
					roots = slices.Concat([]string{root}, roots)
				}
				p := &Project{Config: c, Files: &closure.Files{Roots: roots, ContractRoots: contracts, Overlay: overlay}, named: map[string]string{}}
				projects = append(projects, p)
				return p
			}
			key := absolute(root)
			if byRoot[key] == nil {
				byRoot[key] = create()
			}
			p := byRoot[key]
			if Role(file) == pb.Source_CODE && !holds(p.Files.Module(module), file) {
				// No import reaches the file: it is shadowed, or its name is no module's.
				p, key = nil, absolute(file)
			}
			if seen[[2]string{key, module}] {
				continue
			}
			seen[[2]string{key, module}] = true
			if p == nil {
				p = create()
				p.Files.Explicit = map[string]closure.Paths{module: closure.Beside(file)}
			}
			p.Modules, p.named[module] = append(p.Modules, module), file
		}
	}
	return projects, nil
}

func holds(m *closure.Module, path string) bool {
	return m != nil && m.Source != nil && (m.Source.Path == path || absolute(m.Source.Path) == absolute(path))
}

// absolute returns path itself if the working directory is gone.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// spelledLike returns dirs as absolute paths if path is one, and else as relative ones.
func spelledLike(path string, dirs []string) []string {
	out := make([]string, len(dirs))
	for i, dir := range dirs {
		out[i] = absolute(dir)
		if rel, err := filepath.Rel(absolute("."), out[i]); err == nil && !filepath.IsAbs(path) {
			out[i] = rel
		}
	}
	return out
}

// locate returns the folder that file is imported from, and its module's name:
// the innermost of the configured folders that holds it, or else its package root.
func locate(file string, search, contracts []string) (root, module string) {
	root, module = closure.Locate(file)
	best := ""
	if Role(file) == pb.Source_CONTRACTS {
		search = slices.Concat(search, contracts)
	}
	for _, dir := range search {
		rel, err := filepath.Rel(absolute(dir), absolute(file))
		if err == nil && filepath.IsLocal(rel) && (best == "" || len(rel) < len(best)) {
			root, best = dir, rel
		}
	}
	if best != "" {
		stem := strings.TrimSuffix(best, Suffix(Role(file)))
		module = strings.TrimSuffix(strings.ReplaceAll(filepath.ToSlash(stem), "/", "."), ".__init__")
	}
	return root, module
}

// pythonFiles returns path, or the sources and sidecars under it. Hidden folders
// and virtual environments are passed over.
func pythonFiles(path string, overlay map[string][]byte) ([]string, error) {
	if _, ok := overlay[path]; ok {
		return []string{path}, nil
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	top := path + string(filepath.Separator) // so that a link to a folder is followed
	err := filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == top:
			return err
		case entry.IsDir():
			if _, err := os.Stat(filepath.Join(file, "pyvenv.cfg")); err == nil || entry.Name()[0] == '.' {
				return fs.SkipDir
			}
		case entry.Name()[0] != '.' && strings.HasSuffix(file, Suffix(Role(file))):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// Suffix returns how the name of a file with this role ends.
func Suffix(role pb.Source_Role) string {
	switch role {
	case pb.Source_PROOFS:
		return closure.ProofsSuffix
	case pb.Source_LEAN_PROOFS:
		return closure.LeanSuffix
	case pb.Source_CONTRACTS:
		return closure.ContractsSuffix
	}
	return ".py"
}

// Role tells a module's source from its sidecars, by name.
func Role(path string) pb.Source_Role {
	for _, role := range []pb.Source_Role{pb.Source_PROOFS, pb.Source_LEAN_PROOFS, pb.Source_CONTRACTS} {
		if strings.HasSuffix(path, Suffix(role)) {
			return role
		}
	}
	return pb.Source_CODE
}

// Use says what a module is to a Bazel target.
type Use uint8

// The uses. If a module is given more than one, the earliest holds.
const (
	Own        Use = iota // proved and reported here
	Dependency            // proved by its own target
	External              // of no target that proves, so what is needed of it is proved here
)

// ModuleFile is a source file or sidecar of a module.
type ModuleFile struct {
	Module, Path string
	Use          Use
}

// FromModules returns the project of exactly these files, which read returns the
// contents of. A module that two files claim cannot be read, unless they are
// equal __init__.py files, as those of a generated and a source package are.
func FromModules(files []ModuleFile, c config.Config, read func(path string) ([]byte, error)) *Project {
	p := &Project{Config: c, named: map[string]string{}, deps: map[string]bool{}}
	explicit, uses, rivals := map[string]closure.Paths{}, map[string]Use{}, map[string][]ModuleFile{}
	for _, f := range files {
		if use, ok := uses[f.Module]; !ok || f.Use < use {
			uses[f.Module] = f.Use
		}
		paths := explicit[f.Module]
		slot := [...]*string{
			pb.Source_CODE: &paths.Source, pb.Source_PROOFS: &paths.Proofs, pb.Source_LEAN_PROOFS: &paths.Lean, pb.Source_CONTRACTS: &paths.Contracts,
		}[Role(f.Path)]
		if *slot == "" {
			*slot = f.Path
		} else if *slot != f.Path {
			rivals[*slot] = append(rivals[*slot], f)
		}
		if explicit[f.Module] = paths; f.Use == Own {
			p.named[f.Module] = f.Path
		}
	}
	for module, use := range uses {
		p.deps[module] = use == Dependency
	}
	p.Modules = slices.Sorted(maps.Keys(p.named))
	p.Files = &closure.Files{Explicit: explicit, ReadFile: func(path string) ([]byte, error) {
		data, err := read(path)
		for _, rival := range rivals[path] {
			other, otherErr := read(rival.Path)
			same := otherErr == nil && bytes.Equal(data, other) && filepath.Base(path) == "__init__.py" && filepath.Base(rival.Path) == "__init__.py"
			if err == nil && !same {
				return nil, fmt.Errorf("two files claim the module %s: %s and %s", rival.Module, path, rival.Path)
			}
		}
		return data, err
	}}
	return p
}
