// Ruledoc writes docs/rules.md from the doc strings of the Starlark rules.
// Run it from the top of the repository.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const (
	page   = "docs/rules.md"
	header = `# Rule reference

<!-- Generated from the rules' doc strings by tools/generate. -->

[install.md](install.md) sets the rules up, and [monorepo.md](monorepo.md) is the guide to using them.
`
)

// publicFiles are documented symbol by symbol, in this order.
var publicFiles = []string{
	"rules/defs.bzl",
	"rules/providers.bzl",
	"toolchains/extensions.bzl",
	"toolchains/workspace.bzl",
	"toolchains/defs.bzl",
}

func main() {
	text, err := render(".")
	if err == nil {
		err = os.WriteFile(page, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// An entry documents one rule, macro, provider or tag.
type entry struct {
	name, doc string
	rows      []row
}

// A row is one attribute, parameter or field.
type row struct{ name, value, doc string }

func render(root string) (string, error) {
	var out strings.Builder
	out.WriteString(header)
	for _, path := range publicFiles {
		entries, err := read(root, path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "\n## `@rules_veripy//%s:%s`\n", filepath.Dir(path), filepath.Base(path))
		for _, e := range entries {
			if e.doc == "" {
				return "", fmt.Errorf("%s: %s has no doc string", path, e.name)
			}
			fmt.Fprintf(&out, "\n### %s\n\n%s\n", e.name, e.doc)
			if len(e.rows) > 0 {
				out.WriteString("\n| Name | Default | Meaning |\n|---|---|---|\n")
			}
			for _, r := range e.rows {
				if r.doc == "" {
					return "", fmt.Errorf("%s: %s does not document %s", path, e.name, r.name)
				}
				fmt.Fprintf(&out, "| `%s` | %s | %s |\n", r.name, r.value, r.doc)
			}
		}
	}
	return out.String(), nil
}

// read returns the public symbols of a file, following re-exports.
func read(root, path string) ([]entry, error) {
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		return nil, err
	}
	file, err := build.ParseBzl(path, text)
	if err != nil {
		return nil, err
	}
	loadedFrom := map[string]string{}
	var entries []entry
	for _, stmt := range file.Stmt {
		switch stmt := stmt.(type) {
		case *build.LoadStmt:
			for _, name := range stmt.To {
				loadedFrom[name.Name] = strings.Replace(strings.TrimPrefix(stmt.Module.Value, "//"), ":", "/", 1)
			}
		case *build.DefStmt:
			entries = append(entries, macro(stmt))
		case *build.AssignExpr:
			name := build.FormatString(stmt.LHS)
			if call, ok := stmt.RHS.(*build.CallExpr); ok {
				entries = append(entries, definition(name, call))
			} else if from := loadedFrom[build.FormatString(stmt.RHS)]; from != "" {
				loaded, err := read(root, from)
				if err != nil {
					return nil, err
				}
				entries = append(entries, keep(loaded, func(e entry) bool { return e.name == name })...)
			}
		}
	}
	return keep(entries, func(e entry) bool { return !strings.HasPrefix(e.name, "_") }), nil
}

func keep(entries []entry, wanted func(entry) bool) (kept []entry) {
	for _, e := range entries {
		if wanted(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func code(e build.Expr) string { return "`" + build.FormatString(e) + "`" }

// definition documents a call such as rule() or provider().
func definition(name string, call *build.CallExpr) entry {
	r := build.NewRule(call)
	e := entry{name: name, doc: r.AttrString("doc")}
	for _, key := range []string{"attrs", "fields"} {
		dict, ok := r.Attr(key).(*build.DictExpr)
		if !ok {
			continue
		}
		for _, item := range dict.List {
			member := row{name: strings.Trim(build.FormatString(item.Key), `"`)}
			switch value := item.Value.(type) {
			case *build.StringExpr:
				member.doc = value.Value
			case *build.CallExpr:
				attr := build.NewRule(value)
				member.doc = attr.AttrString("doc")
				if attr.AttrLiteral("mandatory") == "True" {
					member.value = "required"
				} else if fallback := attr.Attr("default"); fallback != nil {
					member.value = code(fallback)
				}
			}
			e.rows = append(e.rows, member)
		}
	}
	return e
}

// macro documents a def from its doc string, which ends in an "Args:" section.
func macro(def *build.DefStmt) entry {
	e := entry{name: def.Name}
	docstring, ok := def.Body[0].(*build.StringExpr)
	if !ok {
		return e
	}
	doc, args, _ := strings.Cut(strings.ReplaceAll(docstring.Value, "\n    ", "\n"), "\nArgs:")
	e.doc = strings.TrimSpace(doc)
	args = strings.ReplaceAll(args, "\n    ", " ")
	for _, param := range def.Params {
		member := row{name: build.FormatString(param)}
		switch param := param.(type) {
		case *build.Ident:
			member.value = "required"
		case *build.AssignExpr:
			member = row{name: build.FormatString(param.LHS), value: code(param.RHS)}
		}
		if m := regexp.MustCompile(`\n  ` + regexp.QuoteMeta(member.name) + `: (.*)`).FindStringSubmatch(args); m != nil {
			member.doc = m[1]
		}
		e.rows = append(e.rows, member)
	}
	return e
}
