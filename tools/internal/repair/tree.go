package repair

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// ReadTree returns the files under dir, by their paths from there, for [Check].
// It passes over .git and __pycache__.
func ReadTree(dir string) (Tree, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, cmp.Or(err, fmt.Errorf("%s is not a folder", dir))
	}
	return readTree(dir, func(name string, isDir bool) bool { return name != ".git" && (!isDir || name != "__pycache__") })
}

func readTree(dir string, wanted func(name string, isDir bool) bool) (Tree, error) {
	tree := Tree{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case !wanted(entry.Name(), entry.IsDir()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			tree[path], err = ReadFile(filepath.Join(dir, path))
		}
		return err
	})
	return tree, err
}

// ReadFile returns what a [Tree] holds for a file: the contents of Python or
// Lean, and for anything else only enough to tell whether it has changed.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // reading a pipe would hang
		if info, err = os.Lstat(path); err != nil {
			return nil, err
		}
		target, _ := os.Readlink(path) // empty unless it is a link
		return fmt.Appendf(nil, "\x00%v %s", info.Mode().Type(), target), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	if isPython(path) && info.Size() <= syntax.MaxFileSize {
		return io.ReadAll(io.LimitReader(f, syntax.MaxFileSize+1))
	}
	digest := sha256.New()
	_, err = io.Copy(digest, f)
	return digest.Sum([]byte{0}), err
}

// ReadRevision returns, for [Check], the git repository around dir as it was at
// rev and as it is in the working tree, untracked files included.
func ReadRevision(ctx context.Context, dir, rev string) (before, after Tree, err error) {
	git := func(args ...string) string {
		if err != nil {
			return ""
		}
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = dir
		out, failure := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](failure); ok {
			failure = errors.New(string(bytes.TrimSpace(exit.Stderr)))
		}
		if failure != nil {
			err = fmt.Errorf("git %s: %w", strings.Join(args, " "), failure)
		}
		return string(out)
	}
	split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == 0 }) }
	dir = strings.TrimSuffix(git("rev-parse", "--show-toplevel"), "\n")
	commit := strings.TrimSpace(git("rev-parse", "--verify", "--end-of-options", rev+"^{commit}"))

	after = Tree{}
	for _, path := range split(git("ls-files", "-z", "--cached", "--others", "--exclude-standard")) {
		if !isPython(path) {
			continue
		}
		if data, failure := ReadFile(filepath.Join(dir, path)); failure == nil {
			after[path] = data
		} else if !errors.Is(failure, fs.ErrNotExist) {
			return nil, nil, failure
		}
	}
	before = maps.Clone(after)
	for _, path := range split(git("ls-files", "-z", "--others", "--exclude-standard")) {
		if delete(before, path); !isPython(path) {
			after[path] = nil
		}
	}
	changes := split(git("diff", "--raw", "-z", "--no-renames", "--ignore-submodules=none", commit, "--"))
	for ; len(changes) >= 2; changes = changes[2:] {
		fields, path := strings.Fields(changes[0][1:]), changes[1] // old mode, new mode, ...
		was, is := fields[0] != "000000", fields[1] != "000000"
		switch delete(before, path); {
		case isPython(path) && (!was || strings.HasPrefix(fields[0], "100")):
			if was {
				before[path] = []byte(git("cat-file", "--filters", commit+":"+path))
			}
		default: // that it differs is all that matters
			if was {
				before[path] = []byte("\x00old")
			}
			if is {
				after[path] = []byte("\x00new")
			}
		}
	}
	return before, after, err
}

// Diff returns the change from before to after as a patch for `patch -p1`.
func Diff(before, after Tree) string {
	var b strings.Builder
	for _, path := range Changed(before, after) {
		label := func(t Tree, prefix string) string {
			if !hasKey(t, path) {
				return "/dev/null"
			}
			if strings.Contains(path, " ") {
				return prefix + path + "\t" // or patch would end the name at the space
			}
			return prefix + path
		}
		b.WriteString(udiff.Unified(label(before, "a/"), label(after, "b/"), string(before[path]), string(after[path])))
	}
	return b.String()
}
