package gazelle

import (
	"log"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

const testName = "verify"

// A library is a py_library, py_binary or py_test, as it will be after this run.
type library struct {
	// rule is the one that ends up in the file, and so takes aspect_hints.
	rule *rule.Rule
	contents
}

// A generator works out the rules of one package.
type generator struct {
	args     language.GenerateArgs
	existing []*rule.Rule
	result   language.GenerateResult
}

func (*extension) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	if !enabled(args.Config) {
		return language.GenerateResult{}
	}
	g := &generator{args: args}
	if args.File != nil {
		g.existing = args.File.Rules
	}
	libraries := g.libraries()
	g.generateProofs(libraries)
	g.generateTest(libraries)
	g.result.Imports = make([]any, len(g.result.Gen))
	return g.result
}

func named(rules []*rule.Rule, name string) *rule.Rule {
	if i := slices.IndexFunc(rules, func(r *rule.Rule) bool { return r.Name() == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

// local returns the rule of this BUILD file that a label names, or nil.
func (g *generator) local(label string) *rule.Rule {
	return named(g.existing, g.localName(label))
}

// localName returns a label's name if it is in this package, or else the label.
func (g *generator) localName(label string) string {
	return strings.TrimPrefix(strings.TrimPrefix(label, "//"+g.args.Rel+":"), ":")
}

func (g *generator) is(r *rule.Rule, kinds ...string) bool {
	return r != nil && slices.Contains(kinds, kindOf(g.args.Config, r))
}

func (g *generator) isPython(r *rule.Rule) bool {
	return g.is(r, "py_library", "py_binary", "py_test")
}

func (g *generator) libraries() []library {
	var libraries []library
	for _, r := range slices.Concat(g.existing, g.args.OtherGen) {
		name := r.Name()
		old, generated := named(g.existing, name), named(g.args.OtherGen, name)
		if !g.isPython(r) || old != nil && old != r {
			continue
		}
		srcs := r.Attr("srcs")
		switch {
		case r.ShouldKeep():
		case g.isPython(generated):
			srcs = generated.Attr("srcs")
		case slices.ContainsFunc(g.args.OtherEmpty, func(e *rule.Rule) bool { return e.Name() == name && g.isPython(e) }):
			continue
		}
		libraries = append(libraries, library{r, scan(g.args, srcs)})
	}
	return libraries
}

// emit adds a rule with one list attribute, or has it deleted if that is empty.
func (g *generator) emit(kind, name, attr string, values []string) {
	r := rule.NewRule(kind, name)
	if len(values) == 0 {
		g.result.Empty = append(g.result.Empty, r)
		return
	}
	r.SetAttr(attr, values)
	g.result.Gen = append(g.result.Gen, r)
}

// hints returns the veripy_proofs rules that a library names in this file.
func (g *generator) hints(lib library) (hints []*rule.Rule) {
	for _, label := range lib.rule.AttrStrings("aspect_hints") {
		if r := g.local(label); g.is(r, proofsKind) {
			hints = append(hints, r)
		}
	}
	return hints
}

func (g *generator) generateProofs(libraries []library) {
	for _, lib := range libraries {
		// A rule with a root holds contracts for other code: it is the user's.
		hints := slices.DeleteFunc(g.hints(lib), func(r *rule.Rule) bool { return r.Attr("root") != nil })
		switch {
		case len(hints) == 0 && len(lib.sidecars) > 0:
			name := "proofs"
			if named(slices.Concat(g.existing, g.args.OtherGen, g.result.Gen), name) != nil {
				name = lib.rule.Name() + "_proofs"
			}
			if g.addHint(lib.rule, name) {
				g.emit(proofsKind, name, "srcs", lib.sidecars)
			}
		case len(hints) != 1 || lib.opaque || g.shared(hints[0], libraries):
		case len(lib.sidecars) > 0 || hints[0].Attr("shards") != nil || hasKeep(hints[0]):
			g.emit(proofsKind, hints[0].Name(), "srcs", lib.sidecars)
		case g.removeHint(lib.rule, hints[0]):
			g.emit(proofsKind, hints[0].Name(), "srcs", nil)
		}
	}
}

// shared reports whether the user has given one hint to several libraries.
func (g *generator) shared(hint *rule.Rule, libraries []library) bool {
	users := 0
	for _, lib := range libraries {
		if slices.Contains(g.hints(lib), hint) {
			users++
		}
	}
	return users > 1
}

// hasKeep reports whether a "# keep" comment holds a rule or any of its srcs.
func hasKeep(r *rule.Rule) bool {
	keep := r.ShouldKeep()
	if srcs := r.Attr("srcs"); srcs != nil {
		keep = keep || rule.ShouldKeep(&bzl.Ident{Comments: *r.AttrComments("srcs")})
		bzl.Walk(srcs, func(e bzl.Expr, _ []bzl.Expr) { keep = keep || rule.ShouldKeep(e) })
	}
	return keep
}

func (g *generator) addHint(r *rule.Rule, name string) bool {
	list, isList := r.Attr("aspect_hints").(*bzl.ListExpr)
	if r.Attr("aspect_hints") == nil {
		list, isList = &bzl.ListExpr{}, true
	}
	if !isList || r.ShouldKeep() {
		log.Printf("//%s:%s has sidecars, but its aspect_hints cannot be edited: add a %s by hand", g.args.Rel, r.Name(), proofsKind)
		return false
	}
	list.List = append(list.List, &bzl.StringExpr{Value: ":" + name})
	r.SetAttr("aspect_hints", list)
	return true
}

func (g *generator) removeHint(r, hint *rule.Rule) bool {
	list := r.Attr("aspect_hints").(*bzl.ListExpr)
	i := slices.IndexFunc(list.List, func(e bzl.Expr) bool { return g.local(e.(*bzl.StringExpr).Value) == hint })
	if r.ShouldKeep() || rule.ShouldKeep(list.List[i]) {
		return false
	}
	if list.List = slices.Delete(list.List, i, i+1); len(list.List) == 0 {
		r.DelAttr("aspect_hints")
	}
	return true
}

func (g *generator) generateTest(libraries []library) {
	old := named(g.existing, testName)
	listed := map[string]bool{}    // by the verify target
	elsewhere := map[string]bool{} // by tests that the user wrote
	var deps []string
	for _, r := range g.existing {
		if !g.is(r, testKind) {
			continue
		}
		for _, label := range r.AttrStrings("deps") {
			name := g.localName(label)
			if r != old {
				elsewhere[name] = true
				continue
			}
			listed[name] = true
			// A target of another package, or of a kind that is not read here,
			// is the user's choice.
			other := g.local(label)
			if strings.Contains(name, "//") || strings.HasPrefix(name, "@") || other != nil && !g.isPython(other) {
				deps = append(deps, label)
			}
		}
	}
	for _, lib := range libraries {
		name := lib.rule.Name()
		// With a baseline, the test has to stay and report the lost contracts.
		stays := listed[name] && (lib.opaque || old.Attr("baseline") != nil)
		if stays || (lib.contracts || len(lib.sidecars) > 0) && (listed[name] || !elsewhere[name]) {
			deps = append(deps, ":"+name)
		}
	}
	if len(deps) > 0 && old != nil && !g.is(old, testKind) {
		log.Printf("//%s has contracts, but its target %q is a %s: add a %s by hand", g.args.Rel, testName, old.Kind(), testKind)
		return
	}
	g.emit(testKind, testName, "deps", deps)
}
