package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestAssuranceNamesRealTests(t *testing.T) {
	t.Parallel()
	root, exists := os.DirFS("../.."), map[string]bool{}
	declared := regexp.MustCompile(`(?m)^func (Test\w+)\(`)
	check(fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") {
			for _, m := range declared.FindAllSubmatch(must(fs.ReadFile(root, name)), -1) {
				exists[path.Base(path.Dir(name))+"."+string(m[1])] = true
			}
		}
		return err
	}))
	named := regexp.MustCompile("`(\\w+\\.Test\\w+)`").FindAllSubmatch(must(fs.ReadFile(root, "docs/assurance.md")), -1)
	if len(named) == 0 {
		t.Error("docs/assurance.md names no test")
	}
	for _, m := range named {
		if !exists[string(m[1])] {
			t.Errorf("docs/assurance.md names %s, which does not exist", m[1])
		}
	}
}

// TestPagesAreListed keeps the README's table of pages whole.
func TestPagesAreListed(t *testing.T) {
	t.Parallel()
	root := os.DirFS("../..")
	for _, page := range must(fs.Glob(root, "docs/*.md")) {
		if !strings.Contains(string(must(fs.ReadFile(root, "README.md"))), "("+page+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
