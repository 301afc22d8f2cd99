// Package closure finds and parses the modules that a function depends on, and
// says what each of their top-level names is bound to. It imports and runs nothing.
package closure

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// The suffixes that replace ".py" in the names of a module's sidecars.
const (
	ProofsSuffix    = ".proofs.py"
	LeanSuffix      = ".proofs.lean"
	ContractsSuffix = ".contracts.pyi"
)

// Paths says where the files of one module are. Any may be empty.
type Paths struct {
	Source, Proofs, Lean, Contracts string
}

// Files maps module names to their files. Set its fields before the first use;
// after that it is safe for concurrent use.
type Files struct {
	// Explicit is consulted first. A sandboxed action sets nothing else.
	Explicit map[string]Paths
	// Roots is the search path. Sidecars are found beside their source.
	Roots []string
	// ContractRoots are folders that hold only sidecars, for code that cannot be edited.
	ContractRoots []string
	// Overlay holds contents that replace those on disk, by cleaned path.
	Overlay map[string][]byte
	// ReadFile replaces os.ReadFile, as for a git revision. For a missing file
	// its error must match fs.ErrNotExist.
	ReadFile func(path string) ([]byte, error)

	modules sync.Map // name -> func() *Module
}

// Module is the files of one module. Any of them may be nil.
type Module struct {
	Name                            string
	IsPackage                       bool
	Source, Proofs, Lean, Contracts *File
}

// File is one file that has been read.
type File struct {
	Path string
	Data []byte
	// Parse returns the tree, or a *syntax.Error, or why the file cannot be read.
	Parse func() (*syntax.Module, error)
	// Digest returns the SHA-256 of Data in hexadecimal.
	Digest func() string

	once    struct{ effects, scope sync.Once }
	effects *Effects
	scope   *Scope
}

// NewFile returns a file with the given contents.
func NewFile(path string, data []byte) *File {
	return &File{
		Path:  path,
		Data:  data,
		Parse: sync.OnceValues(func() (*syntax.Module, error) { return syntax.Parse(data) }),
		Digest: sync.OnceValue(func() string {
			sum := sha256.Sum256(data)
			return hex.EncodeToString(sum[:])
		}),
	}
}

// Effects returns those of a file that parses. Every session shares them.
func (f *File) Effects() *Effects {
	f.once.effects.Do(func() {
		tree, _ := f.Parse()
		f.effects = EffectsOf(tree)
	})
	return f.effects
}

// ScopeOf returns the top-level names of f, a file of m that parses. Every session shares them.
func (fs *Files) ScopeOf(m *Module, f *File) *Scope {
	f.once.scope.Do(func() {
		tree, _ := f.Parse()
		f.scope = fs.Scope(m, tree.Body)
	})
	return f.scope
}

// Files returns those files of m that exist.
func (m *Module) Files() []*File {
	var files []*File
	for _, f := range []*File{m.Source, m.Proofs, m.Lean, m.Contracts} {
		if f != nil {
			files = append(files, f)
		}
	}
	return files
}

// Loaded returns the modules that have been found so far, by name.
func (fs *Files) Loaded() []*Module {
	var found []*Module
	for _, load := range fs.modules.Range {
		if m := load.(func() *Module)(); m != nil {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, func(a, b *Module) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Module returns the module with this dotted name, or nil if it has no file.
func (fs *Files) Module(name string) *Module {
	load, ok := fs.modules.Load(name)
	if !ok {
		load, _ = fs.modules.LoadOrStore(name, sync.OnceValue(func() *Module { return fs.find(name) }))
	}
	return load.(func() *Module)()
}

func (fs *Files) find(name string) *Module {
	m := &Module{Name: name}
	if p, ok := fs.Explicit[name]; ok {
		m.Source, m.Proofs = fs.read(p.Source, true), fs.read(p.Proofs, true)
		m.Lean, m.Contracts = fs.read(p.Lean, true), fs.read(p.Contracts, true)
	} else {
		fs.search(m)
	}
	for _, stem := range stems(fs.ContractRoots, name) {
		if m.Contracts == nil {
			m.Contracts = fs.read(stem+ContractsSuffix, false)
		}
		if m.Proofs == nil {
			m.Proofs = fs.read(stem+ProofsSuffix, false)
		}
		if m.Lean == nil {
			m.Lean = fs.read(stem+LeanSuffix, false)
		}
	}
	if m.Source == nil && m.Contracts == nil {
		return nil
	}
	m.IsPackage = strings.HasPrefix(filepath.Base(cmp.Or(m.Source, m.Contracts).Path), "__init__.")
	return m
}

func (fs *Files) search(m *Module) {
	for _, stem := range stems(fs.Roots, m.Name) {
		if m.Contracts == nil {
			m.Contracts = fs.read(stem+ContractsSuffix, false)
		}
		if m.Source = fs.read(stem+".py", false); m.Source != nil {
			m.Proofs, m.Lean = fs.read(stem+ProofsSuffix, false), fs.read(stem+LeanSuffix, false)
			return
		}
	}
}

// stems returns the paths, less their suffix, at which a module can be, in the
// order in which Python tries them.
func stems(roots []string, name string) []string {
	var out []string
	for _, root := range roots {
		stem := filepath.Join(root, strings.ReplaceAll(name, ".", "/"))
		out = append(out, filepath.Join(stem, "__init__"), stem)
	}
	return out
}

// read returns nil for a file that is absent and not required.
func (fs *Files) read(path string, required bool) *File {
	if path == "" {
		return nil
	}
	if data, ok := fs.Overlay[filepath.Clean(path)]; ok {
		return NewFile(path, data)
	}
	readFile := fs.ReadFile
	if readFile == nil {
		readFile = os.ReadFile
	}
	data, err := readFile(path)
	if !required && absent(err) {
		return nil
	}
	f := NewFile(path, data)
	if err != nil {
		f.Parse = func() (*syntax.Module, error) { return nil, err }
	}
	return f
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Beside returns the paths of a source file and of the sidecars that exist beside it.
func Beside(source string) Paths {
	existing := func(suffix string) string {
		path := strings.TrimSuffix(source, ".py") + suffix
		if _, err := os.Stat(path); err != nil {
			return ""
		}
		return path
	}
	return Paths{source, existing(ProofsSuffix), existing(LeanSuffix), existing(ContractsSuffix)}
}

// Locate returns the package root of a source file or sidecar, which is the
// nearest folder above it with no __init__.py, and its module's name under that.
func Locate(path string) (root, module string) {
	root, module = filepath.Dir(path), filepath.Base(path)
	for _, suffix := range []string{ProofsSuffix, LeanSuffix, ContractsSuffix, ".py"} {
		if stem, ok := strings.CutSuffix(module, suffix); ok {
			module = stem
			break
		}
	}
	for {
		abs, err := filepath.Abs(root)
		if _, missing := os.Stat(filepath.Join(root, "__init__.py")); err != nil || missing != nil || filepath.Dir(abs) == abs {
			return root, strings.TrimSuffix(module, ".__init__")
		}
		root, module = filepath.Join(root, ".."), filepath.Base(abs)+"."+module
	}
}
