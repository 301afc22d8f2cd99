package compat

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/compat/source"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Change is two versions of some modules. Arrays hold the old, then the new.
type Change struct {
	Files   [2]*closure.Files
	Modules [][2]string
	// OldLabel goes before the path of an old file, if a new one may have that path.
	OldLabel string
	// OnlyChanged leaves out of the verdicts the functions whose source has not changed.
	OnlyChanged bool

	versions [2]*version
	homes    map[source.Name]bool // see publicHomes
}

// reopened returns files with nothing yet read.
func reopened(files *closure.Files) *closure.Files {
	return &closure.Files{
		Explicit: maps.Clone(files.Explicit), Roots: files.Roots, ContractRoots: files.ContractRoots,
		Overlay: files.Overlay, ReadFile: files.ReadFile,
	}
}

// Between returns the changes from one file to another, or from one folder to another.
func Between(old, updated string, cfg config.Config) ([]*Change, error) {
	var projects [2][]*pipeline.Project
	var folder [2]bool
	for i, path := range []string{old, updated} {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		folder[i] = info.IsDir()
		if projects[i], err = pipeline.Open([]string{path}, cfg, nil); err != nil {
			return nil, err
		}
	}
	if folder[0] != folder[1] {
		return nil, errors.New("OLD and NEW must both be files, or both be folders")
	}
	if !folder[0] {
		return []*Change{Pair(projects[0][0], projects[1][0])}, nil
	}
	// Files are paired by their paths within the folders.
	type place struct {
		files  *closure.Files
		module string
	}
	within := func(folder string, files *closure.Files, module string) string {
		if m := files.Module(module); m != nil && m.Source != nil {
			rel, _ := filepath.Rel(folder, m.Source.Path)
			return strings.TrimSuffix(strings.TrimSuffix(rel, ".py"), string(filepath.Separator)+"__init__")
		}
		return ""
	}
	places := map[string]place{}
	for _, p := range projects[1] {
		for _, module := range p.Modules {
			places[within(updated, p.Files, module)] = place{p.Files, module}
		}
	}
	var changes []*Change
	nowhere := &closure.Files{}
	for _, p := range projects[0] {
		for _, module := range p.Modules {
			path := within(old, p.Files, module)
			to, ok := places[path]
			if path == "" {
				continue
			} else if !ok {
				to = place{nowhere, module}
			}
			i := slices.IndexFunc(changes, func(c *Change) bool { return c.Files == [2]*closure.Files{p.Files, to.files} })
			if i < 0 {
				i, changes = len(changes), append(changes, &Change{Files: [2]*closure.Files{p.Files, to.files}})
			}
			changes[i].Modules = append(changes[i].Modules, [2]string{module, to.module})
		}
	}
	return changes, nil
}

// Pair returns the change from one project to another. Modules are paired by
// name, or with each other if each project has just one.
func Pair(old, updated *pipeline.Project) *Change {
	c := &Change{Files: [2]*closure.Files{old.Files, updated.Files}}
	if len(old.Modules) != 1 || len(updated.Modules) != 1 {
		for _, name := range old.Modules {
			c.Modules = append(c.Modules, [2]string{name, name})
		}
		return c
	}
	// Under one name, the classes that both versions declare are the same classes.
	from, to := old.Modules[0], updated.Modules[0]
	if m := old.Files.Module(from); m != nil && from != to && canRename(m, to) {
		c.Files[0] = reopened(old.Files)
		if c.Files[0].Explicit == nil {
			c.Files[0].Explicit = map[string]closure.Paths{}
		}
		c.Files[0].Explicit[to], from = pathsOf(m, func(f *closure.File) string { return f.Path }), to
	}
	c.Modules = [][2]string{{from, to}}
	return c
}

// canRename reports whether the imports of m would mean the same if it had another name.
func canRename(m *closure.Module, name string) bool {
	if m.Source == nil {
		return false
	}
	tree, err := m.Source.Parse()
	if err != nil {
		return true
	}
	same, renamed := true, &closure.Module{Name: name, IsPackage: m.IsPackage}
	if !bytes.Contains(m.Source.Data, []byte("import")) {
		return true
	}
	syntax.Walk(tree, func(n syntax.Node) {
		if from, ok := n.(*syntax.ImportFrom); ok {
			same = same && m.Absolute(from) == renamed.Absolute(from)
		}
		if s, ok := n.(syntax.Stmt); ok {
			for _, b := range m.ImportBindings(s) {
				same = same && b.Origin != name && b.Origin+"."+b.Alias.Name != name
			}
		}
	})
	return same
}

// pathsOf names each file of m.
func pathsOf(m *closure.Module, name func(*closure.File) string) closure.Paths {
	path := func(f *closure.File) string {
		if f == nil {
			return ""
		}
		return name(f)
	}
	return closure.Paths{Source: path(m.Source), Proofs: path(m.Proofs), Lean: path(m.Lean), Contracts: path(m.Contracts)}
}

// Lines returns the text of the files that the verdicts on changes point into.
func Lines(changes []*Change) report.Lines {
	return pipeline.CacheLines(func(path string) []byte {
		read := os.ReadFile
		for _, c := range changes {
			if rest, old := strings.CutPrefix(path, c.OldLabel); old && c.OldLabel != "" {
				path, read = rest, c.Files[0].ReadFile
				break
			}
		}
		data, _ := read(path)
		return data
	})
}
