// Package adopt sets a Bazel workspace up to use rules_veripy.
package adopt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bazelbuild/buildtools/build"
	"github.com/bazelbuild/buildtools/labels"
	"github.com/google/renameio/v2"

	"github.com/veripy/rules_veripy/tools"
	"github.com/veripy/rules_veripy/tools/internal/config"
)

const (
	moduleName = "rules_veripy"
	moduleFile = "MODULE.bazel"
	configFile = "pyproject.toml"
)

// Options say what to set up beside the dependency itself.
type Options struct {
	// Remote and Commit, or else LocalPath, say where the module comes from in place of a registry.
	Remote, Commit, LocalPath string
	Wrapper                   bool // install tools/bazel
}

// Init sets up the workspace at or above dir, and returns a line on each thing
// that it did or left alone. It adds to what is there, and replaces nothing.
func Init(dir string, o Options) (notes []string, err error) {
	root, err := workspaceRoot(dir)
	if err != nil {
		return nil, err
	}
	w := &workspace{root: root}
	if err := w.editModule(o); err != nil {
		return nil, err
	}
	if o.Wrapper {
		err = w.installWrapper()
	}
	return w.notes, err
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func workspaceRoot(start string) (string, error) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", err
	}
	for ; !exists(dir, moduleFile); dir = filepath.Dir(dir) {
		if exists(dir, "WORKSPACE") || exists(dir, "WORKSPACE.bazel") {
			return "", fmt.Errorf("%s has a WORKSPACE file and no %s; docs/install.md has the lines to add to it", dir, moduleFile)
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("no %s is at or above %s; to start a workspace, create an empty one", moduleFile, start)
		}
	}
	return dir, nil
}

type workspace struct {
	root  string
	notes []string
}

func (w *workspace) notef(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

// calls returns the calls at the top of a module file and of those that it includes.
func (w *workspace) calls(path string, seen map[string]bool) (calls []*build.Rule, err error) {
	if seen[path] {
		return nil, nil
	}
	seen[path] = true
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := build.ParseModule(path, data)
	if err != nil {
		return nil, err
	}
	for _, call := range f.Rules("") {
		calls = append(calls, call)
		if label := firstArgument(call); call.Kind() == "include" && label != "" {
			l := labels.Parse(label)
			included, err := w.calls(filepath.Join(w.root, l.Package, l.Target), seen)
			if err != nil {
				return nil, err
			}
			calls = append(calls, included...)
		}
	}
	return calls, nil
}

func firstArgument(call *build.Rule) string {
	if len(call.Call.List) > 0 {
		if s, ok := call.Call.List[0].(*build.StringExpr); ok {
			return s.Value
		}
	}
	return ""
}

// editModule appends to MODULE.bazel, so that the rest of it stays byte for byte.
func (w *workspace) editModule(o Options) error {
	path, err := filepath.EvalSymlinks(filepath.Join(w.root, moduleFile))
	if err != nil {
		return err
	}
	calls, err := w.calls(path, map[string]bool{})
	if err != nil {
		return err
	}
	find := func(match func(*build.Rule) bool) *build.Rule {
		if i := slices.IndexFunc(calls, match); i >= 0 {
			return calls[i]
		}
		return nil
	}
	if find(func(c *build.Rule) bool { return c.Kind() == "module" && c.AttrString("name") == moduleName }) != nil {
		return fmt.Errorf("%s is %s itself", w.root, moduleName)
	}

	text, repo := "", moduleName
	add := func(what, format string, args ...any) {
		text += fmt.Sprintf(format, args...) + "\n"
		w.notef("%s: added %s", moduleFile, what)
	}
	quote := func(s string) string { return build.FormatString(&build.StringExpr{Value: s}) }
	if dep := find(func(c *build.Rule) bool { return c.Kind() == "bazel_dep" && c.AttrString("name") == moduleName }); dep != nil {
		repo = cmp.Or(dep.AttrString("repo_name"), repo)
		w.notef("%s: already depends on %s", moduleFile, moduleName)
	} else {
		add("the dependency on "+moduleName, "bazel_dep(name = %q, version = %q)", moduleName, config.Version)
	}

	override := find(func(c *build.Rule) bool { return c.AttrString("module_name") == moduleName })
	switch asked := o.Remote != "" || o.LocalPath != ""; {
	case override != nil && asked:
		w.notef("%s: left its %s as it is", moduleFile, override.Kind())
	case o.Remote != "":
		add("a git_override", "git_override(module_name = %q, commit = %s, remote = %s)", moduleName, quote(o.Commit), quote(o.Remote))
	case o.LocalPath != "":
		add("a local_path_override", "local_path_override(module_name = %q, path = %s)", moduleName, quote(o.LocalPath))
	case override == nil:
		w.notef("note: unless your registry has %s, add an override: run this again with --git URL --commit COMMIT", moduleName)
	}

	extension := "@" + repo + "//toolchains:extensions.bzl"
	if exists(w.root, configFile) && find(func(c *build.Rule) bool { return firstArgument(c) == extension }) == nil {
		if _, err := config.Load(filepath.Join(w.root, configFile)); err != nil {
			return err
		}
		add("the settings in "+configFile, "\nveripy = use_extension(%q, \"veripy\")\nveripy.configure(config = \"//:%s\")", extension, configFile)
		if !exists(w.root, "BUILD") && !exists(w.root, "BUILD.bazel") {
			if err := create(filepath.Join(w.root, "BUILD.bazel"), "", 0o666); err != nil {
				return err
			}
			w.notef("BUILD.bazel: created, empty, so that //:%s is a label", configFile)
		}
	}
	return appendStatements(path, text)
}

func appendStatements(path, text string) error {
	if text == "" {
		return nil
	}
	added, err := build.ParseModule(path, []byte(text))
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tail := build.Format(added)
	if len(data) > 0 {
		tail = append([]byte("\n"), tail...)
		if !bytes.HasSuffix(data, []byte("\n")) {
			tail = append([]byte("\n"), tail...)
		}
	}
	if bytes.Contains(data, []byte("\r\n")) {
		tail = bytes.ReplaceAll(tail, []byte("\n"), []byte("\r\n"))
	}
	return renameio.WriteFile(path, append(data, tail...), 0o666)
}

func (w *workspace) installWrapper() error {
	path := filepath.Join(w.root, "tools", "bazel")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	err := create(path, tools.BazelWrapper, 0o777)
	if errors.Is(err, fs.ErrExist) {
		if data, _ := os.ReadFile(path); string(data) == tools.BazelWrapper { // one that cannot be read is not ours
			w.notef("tools/bazel: already installed")
		} else {
			w.notef("tools/bazel: exists, and was left as it is; in place of //...:verify, pass --test_tag_filters=veripy --build_tests_only //...")
		}
		return nil
	}
	if err == nil {
		w.notef("tools/bazel: installed, so that `bazel test //...:verify` works under Bazelisk")
	}
	return err
}

// create writes a new file whole, or fails and leaves none.
func create(path, text string, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
