package closure

import (
	"os"
	"path/filepath"
	"testing"
)

func tree(t *testing.T, paths ...string) string {
	root := t.TempDir()
	for _, path := range paths {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestLocateClimbsToThePackageRoot(t *testing.T) {
	root := tree(t, "a/__init__.py", "a/b/__init__.py", "a/b/c.py", "top.py")
	for path, want := range map[string]string{"a/b/c.py": "a.b.c", "a/b/c.proofs.py": "a.b.c", "a/b/__init__.py": "a.b", "top.py": "top"} {
		if gotRoot, got := Locate(filepath.Join(root, path)); got != want || gotRoot != root {
			t.Errorf("Locate(%s) = %s, %s; want %s, %s", path, gotRoot, got, root, want)
		}
	}
}

func TestSearchFollowsPythonsOrder(t *testing.T) {
	root := tree(t, "one/m.py", "one/m/__init__.py", "one/n.py", "one/n.proofs.py", "two/n.py", "stubs/n.contracts.pyi", "stubs/only.contracts.pyi")
	in := func(path string) string { return filepath.Join(root, path) }
	files := &Files{Roots: []string{in("one"), in("two")}, ContractRoots: []string{in("stubs")}, Overlay: map[string][]byte{in("one/n.py"): []byte("x = 1")}}
	if m := files.Module("m"); !m.IsPackage {
		t.Errorf("m is %s, not the package", m.Source.Path)
	}
	if n := files.Module("n"); string(n.Source.Data) != "x = 1" || n.Proofs == nil || n.Contracts == nil {
		t.Errorf("n is %+v", n)
	}
	if only := files.Module("only"); only == nil || only.Source != nil {
		t.Errorf("only is %+v", only)
	}
	if m := files.Module("n.inside"); m != nil {
		t.Errorf("found %+v", m)
	}
}

func TestAnExplicitFileThatIsMissingIsAnError(t *testing.T) {
	files := &Files{Explicit: map[string]Paths{"m": {Source: filepath.Join(t.TempDir(), "m.py")}}}
	if _, err := files.Module("m").Source.Parse(); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}
