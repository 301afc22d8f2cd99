// Package gazelle is a Gazelle extension that keeps the veripy_test and
// veripy_proofs targets of each package that has contracts.
//
// It writes no Python rules. It reads those that are in the BUILD file and
// those that an extension listed before it, such as rules_python's, has just
// generated.
package gazelle

import (
	"log"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	languageName = "veripy"
	// directive is "# gazelle:veripy on" or "off", for a folder and those below.
	directive = "veripy"
)

type extension struct{ language.BaseLang }

// NewLanguage is what gazelle_binary calls to get the extension.
func NewLanguage() language.Language { return &extension{} }

func (*extension) Name() string { return languageName }

func (*extension) KnownDirectives() []string { return []string{directive} }

func (*extension) Configure(c *config.Config, _ string, f *rule.File) {
	if f == nil {
		return
	}
	for _, d := range f.Directives {
		switch {
		case d.Key != directive:
		case d.Value == "on" || d.Value == "off":
			c.Exts[languageName] = d.Value
		default:
			log.Printf("%s: gazelle:%s must be on or off, not %q", f.Path, directive, d.Value)
		}
	}
}

func enabled(c *config.Config) bool { return c.Exts[languageName] != "off" }
