package gazelle

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/merger"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil && (name != "BUILD.python" || !os.IsNotExist(err)) {
		t.Fatal(err)
	}
	return text
}

// update does to one BUILD file what Gazelle does. BUILD.python, if there is
// one, holds the rules that rules_python's extension has just generated.
func update(t *testing.T, dir string, build []byte) string {
	t.Helper()
	load := func(text []byte) *rule.File {
		file, err := rule.LoadData(filepath.Join(dir, "BUILD.bazel"), "pkg", text)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	file := load(build)
	var python []*rule.Rule
	for _, r := range load(read(t, dir, "BUILD.python")).Rules {
		generated := rule.NewRule(r.Kind(), r.Name())
		generated.SetAttr("srcs", r.AttrStrings("srcs"))
		python = append(python, generated)
	}
	lang, c := NewLanguage(), config.New()
	(&config.CommonConfigurer{}).Configure(c, "pkg", file)
	lang.Configure(c, "pkg", file)
	result := lang.GenerateRules(language.GenerateArgs{
		Config: c, Dir: dir, Rel: "pkg", File: file, OtherGen: python,
		// The Go extension does this in every folder that has no Go files.
		OtherEmpty: []*rule.Rule{rule.NewRule("go_library", "a")},
	})
	kinds := lang.Kinds()
	kinds["py_library"] = rule.KindInfo{MergeableAttrs: map[string]bool{"srcs": true}}
	merger.MergeFile(file, result.Empty, append(python, result.Gen...), merger.PreResolve, kinds, c.AliasMap)
	merger.FixLoads(file, (&extension{}).Loads())
	return string(file.Format())
}

func TestGenerate(t *testing.T) {
	cases, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			dir := filepath.Join("testdata", c.Name())
			want := read(t, dir, "BUILD.out")
			if diff := cmp.Diff(string(want), update(t, dir, read(t, dir, "BUILD.in"))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(string(want), update(t, dir, want)); diff != "" {
				t.Errorf("a second run changed the file:\n%s", diff)
			}
		})
	}
}
