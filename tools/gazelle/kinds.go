package gazelle

import (
	"cmp"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	testKind   = "veripy_test"
	proofsKind = "veripy_proofs"
	moduleName = "rules_veripy"
)

func (*extension) Kinds() map[string]rule.KindInfo {
	return map[string]rule.KindInfo{
		testKind: {
			NonEmptyAttrs:  map[string]bool{"deps": true},
			MergeableAttrs: map[string]bool{"deps": true},
		},
		proofsKind: {
			NonEmptyAttrs:  map[string]bool{"srcs": true, "shards": true},
			MergeableAttrs: map[string]bool{"srcs": true},
		},
	}
}

func (e *extension) Loads() []rule.LoadInfo {
	return e.ApparentLoads(func(string) string { return "" })
}

func (*extension) ApparentLoads(apparentName func(string) string) []rule.LoadInfo {
	return []rule.LoadInfo{{
		Name:    "@" + cmp.Or(apparentName(moduleName), moduleName) + "//rules:defs.bzl",
		Symbols: []string{proofsKind, testKind},
	}}
}

// kindOf sees through the map_kind and alias_kind directives.
func kindOf(c *config.Config, r *rule.Rule) string {
	for _, mapped := range c.KindMap {
		if mapped.KindName == r.Kind() {
			return mapped.FromKind
		}
	}
	return cmp.Or(c.AliasMap[r.Kind()], r.Kind())
}
