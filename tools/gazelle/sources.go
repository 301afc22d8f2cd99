package gazelle

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

var sidecarSuffixes = []string{".contracts.pyi", ".proofs.lean", ".proofs.py"}

// contents is what the srcs of one Python rule hold.
type contents struct {
	contracts bool
	sidecars  []string
	// opaque is set if some source is generated, computed or unreadable, so
	// that only the user knows whether it has contracts.
	opaque bool
}

func scan(args language.GenerateArgs, srcs bzl.Expr) contents {
	dir := os.DirFS(args.Dir)
	files, complete := expand(dir, args.Config.ValidBuildFileNames, srcs)
	found := contents{opaque: !complete}
	for _, file := range files {
		stem, isPython := strings.CutSuffix(file, ".py")
		text, err := fs.ReadFile(dir, file)
		if !isPython || err != nil {
			found.opaque = true
			continue
		}
		found.contracts = found.contracts || syntax.HasContracts(text)
		for _, suffix := range sidecarSuffixes {
			if exists(dir, stem+suffix) {
				found.sidecars = append(found.sidecars, stem+suffix)
			}
		}
	}
	slices.Sort(found.sidecars)
	return found
}

// expand lists the files of a srcs attribute, and says whether that is all.
func expand(dir fs.FS, buildNames []string, srcs bzl.Expr) (files []string, complete bool) {
	switch e := srcs.(type) {
	case nil:
		return nil, true
	case *bzl.ListExpr:
		for _, item := range e.List {
			if s, ok := item.(*bzl.StringExpr); ok {
				files = append(files, strings.TrimPrefix(s.Value, ":"))
			}
		}
		return files, len(files) == len(e.List)
	case *bzl.BinaryExpr:
		left, leftComplete := expand(dir, buildNames, e.X)
		right, rightComplete := expand(dir, buildNames, e.Y)
		return append(left, right...), leftComplete && rightComplete
	}
	glob, complete := rule.ParseGlobExpr(srcs)
	for _, pattern := range glob.Patterns {
		matches, err := doublestar.Glob(dir, pattern, doublestar.WithFilesOnly())
		complete = complete && err == nil
		for _, file := range matches {
			excludes := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
			if !slices.ContainsFunc(glob.Excludes, excludes) && !inSubpackage(dir, buildNames, file) {
				files = append(files, file)
			}
		}
	}
	return files, complete
}

func inSubpackage(dir fs.FS, buildNames []string, file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if slices.ContainsFunc(buildNames, func(name string) bool { return exists(dir, folder+"/"+name) }) {
			return true
		}
	}
	return false
}

func exists(dir fs.FS, file string) bool {
	_, err := fs.Stat(dir, file)
	return err == nil
}
