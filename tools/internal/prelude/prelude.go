// Package prelude holds Python's built-ins, written in the admitted Python, and
// an index of them that is built without parsing, so that a run reads only the
// files that it uses.
package prelude

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/closure"
)

//go:embed py/*.py
var sources embed.FS

// order lists the lowest-ranked files. The others follow by name.
const order = "base ints arithmetic divisibility powers bits seqs folds filters maps ordering heaps library " +
	"chars search pieces cases numerals transcoding floats libm formats"

// File is one module of the prelude.
type File struct {
	Name   string // without ".py"
	Rank   int
	Source []byte
	// Python returns the file, which is parsed at most once in a process.
	Python func() *closure.File
}

// Def is a top-level def of the prelude.
type Def struct {
	File *File
	Name string
	// Primitive says that its body is not its meaning: it is native, an intrinsic or a decorator.
	Primitive bool
	// Triggers holds, for each trigger of a lemma, the defs that it calls.
	Triggers [][]string
}

// Index says where things are defined.
type Index struct {
	Files  []*File // by rank
	Defs   map[string]*Def
	Models map[string][]*Def // by the built-in that they model, in order of rank
	All    []*Def            // by rank
	Lemmas []*Def            // the defs that have triggers
}

var index struct {
	sync.Once
	Index
}

// Load returns the index.
func Load() *Index {
	index.Do(func() {
		index.Defs, index.Models = map[string]*Def{}, map[string][]*Def{}
		entries, _ := sources.ReadDir("py") // the pattern above matched, so it exists
		first := strings.Fields(order)
		for _, e := range entries {
			source, _ := sources.ReadFile("py/" + e.Name())
			index.Files = append(index.Files, &File{Name: strings.TrimSuffix(e.Name(), ".py"), Source: source})
		}
		// A file that is not listed has index -1, which is the greatest unsigned.
		place := func(f *File) uint { return uint(slices.Index(first, f.Name)) }
		slices.SortStableFunc(index.Files, func(a, b *File) int { return cmp.Compare(place(a), place(b)) })
		for rank, f := range index.Files {
			f.Rank = rank
			f.Python = sync.OnceValue(func() *closure.File { return closure.NewFile("<prelude>/"+f.Name+".py", f.Source) })
			index.scan(f)
		}
	})
	return &index.Index
}

// File returns the file of that name, or nil.
func (x *Index) File(name string) *File {
	if i := slices.IndexFunc(x.Files, func(f *File) bool { return f.Name == name }); i >= 0 {
		return x.Files[i]
	}
	return nil
}

func (x *Index) scan(f *File) {
	def := &Def{File: f}
	for line := range strings.Lines(string(f.Source)) {
		if rest, ok := strings.CutPrefix(line, `@models("`); ok {
			name, _, _ := strings.Cut(rest, `"`)
			x.Models[name] = append(x.Models[name], def)
		} else if rest, ok := strings.CutPrefix(line, "def "); ok {
			def.Name = rest[:strings.IndexAny(rest, "([")]
			def.Primitive = def.Primitive || f.Rank == 0
			x.Defs[def.Name], x.All = def, append(x.All, def)
			if def.Triggers != nil {
				x.Lemmas = append(x.Lemmas, def)
			}
			def = &Def{File: f}
		} else if strings.HasPrefix(line, "@native") || strings.HasPrefix(line, "@intrinsic") {
			def.Primitive = true
		} else if line[0] == '#' {
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, "# "), "@ trigger "); ok {
				def.Triggers = append(def.Triggers, x.called(rest))
			}
		}
	}
}

// called returns the defs so far, other than primitives, that a trigger calls.
func (x *Index) called(trigger string) (names []string) {
	for _, before := range strings.Split(trigger, "(") {
		name := before[strings.LastIndexAny(before, " [,)-")+1:]
		if def := x.Defs[name]; def != nil && !def.Primitive {
			names = append(names, name)
		}
	}
	return names
}
