package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindTakesTheNearestTable(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/pyproject.toml", "\ufeff[tool.black]\r\nx = 1\r\n[tool.veripy]\r\npython-version = \"3.14\"\r\ndigit-limit = 0\r\npath = [\"src\"]\r\n")
	write(t, root+"/a/pyproject.toml", "[project]\nname = \"uses-veripy\"\n")
	got, err := Find(write(t, root+"/a/b/m.py", ""))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Config{PythonVersion: "3.14", Path: []string{root + "/src"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadSettings(t *testing.T) {
	for text, want := range map[string]string{
		"python_version = \"3.12\"":   `pyproject.toml:2:1: unknown setting "python_version"`,
		"python-version = 3.12":       "pyproject.toml:2:",
		"python-version = \"3.9\"":    `python-version "3.9" is not one of`,
		"python-version = \"12\"":     `python-version "12" is not one of`,
		"python-version = \"3.12.1\"": `python-version "3.12.1" is not one of`,
		"digit-limit = 10":            "digit-limit 10",
		"budget = -1":                 "budget -1",
		"budget = ":                   "pyproject.toml:2:",
	} {
		_, err := Load(write(t, t.TempDir()+"/pyproject.toml", "[tool.veripy]\n"+text+"\n"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
