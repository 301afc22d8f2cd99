package adopt

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools"
)

type files = map[string]string

const (
	dep       = "bazel_dep(name = \"rules_veripy\", version = \"0.1.0\")\n"
	configure = "veripy = use_extension(\"@rules_veripy//toolchains:extensions.bzl\", \"veripy\")\nveripy.configure(config = \"//:pyproject.toml\")\n"
)

func TestInit(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		in      files
		changed files
		says    string
	}{
		"empty": {in: files{moduleFile: ""}, changed: files{moduleFile: dep}, says: "add an override"},
		"keeps the layout": {
			in:      files{moduleFile: "# Mine.\r\nmodule( name='m' )"},
			changed: files{moduleFile: "# Mine.\r\nmodule( name='m' )\r\n\r\n" + strings.ReplaceAll(dep, "\n", "\r\n")},
		},
		"settings": {
			in:      files{moduleFile: "", configFile: "[project]\n"},
			changed: files{moduleFile: dep + "\n" + configure, "BUILD.bazel": ""},
		},
		"renamed, in an included file": {
			in: files{
				moduleFile: "include(\"//x:d.MODULE.bazel\")\n", configFile: "", "BUILD": "",
				"x/d.MODULE.bazel": `bazel_dep(name = "rules_veripy", repo_name = "v")`,
			},
			changed: files{moduleFile: "include(\"//x:d.MODULE.bazel\")\n\n" + strings.Replace(configure, "@rules_veripy", "@v", 1)},
		},
		"git": {
			options: Options{Remote: "file:///a \"b\"", Commit: "c"}, in: files{moduleFile: dep},
			changed: files{moduleFile: dep + "\ngit_override(\n    module_name = \"rules_veripy\",\n    commit = \"c\",\n    remote = \"file:///a \\\"b\\\"\",\n)\n"},
		},
		"one override": {
			options: Options{LocalPath: "b"}, says: "left its archive_override",
			in: files{moduleFile: dep + `archive_override(module_name = "rules_veripy")`},
		},
		"wrapper":         {options: Options{Wrapper: true}, in: files{moduleFile: dep}, changed: files{"tools/bazel": tools.BazelWrapper}},
		"another wrapper": {options: Options{Wrapper: true}, in: files{moduleFile: dep, "tools/bazel": "mine"}, says: "left as it is"},
		"syntax error":    {options: Options{Wrapper: true}, in: files{moduleFile: "\nmodule("}, says: "MODULE.bazel:3:1: syntax"},
		"bad settings":    {in: files{moduleFile: "", configFile: "[tool.veripy]\nbudget = 'x'"}, says: configFile},
		"no module":       {in: files{"WORKSPACE": ""}, says: "docs/install.md"},
		"itself":          {in: files{moduleFile: `module(name = "rules_veripy")`}, says: "itself"},
	} {
		t.Run(name, func(t *testing.T) {
			root, want := t.TempDir(), files{}
			c.in["sub/a.py"] = ""
			for path, text := range c.in {
				want[path] = text
				must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o777))
				must(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o666))
			}
			maps.Copy(want, c.changed)
			for range 2 { // the second run must change nothing
				notes, err := Init(filepath.Join(root, "sub"), c.options)
				if said := fmt.Sprint(notes, err); !strings.Contains(said, c.says) {
					t.Errorf("said %s, want %s", said, c.says)
				}
				got := files{}
				must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
					if err == nil && !entry.IsDir() {
						var data []byte
						data, err = os.ReadFile(filepath.Join(root, path))
						got[path] = string(data)
					}
					return err
				}))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatal(diff)
				}
			}
			if _, installed := c.changed["tools/bazel"]; installed {
				_, err := exec.LookPath(filepath.Join(root, "tools/bazel"))
				must(t, err)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
