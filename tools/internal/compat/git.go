package compat

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// git runs a command that only reads, in the working directory.
func git(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

func gitList(ctx context.Context, args ...string) ([]string, error) {
	out, err := git(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// mergeBase returns the commit at which HEAD left rev.
func mergeBase(ctx context.Context, rev string) (string, error) {
	shallow, err := git(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	problem := fmt.Sprintf("there is no commit %s", rev)
	commit, err := git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err == nil {
		problem = fmt.Sprintf("%s and HEAD have no common ancestor", rev)
		if commit, err = git(ctx, "merge-base", strings.TrimSpace(commit), "HEAD"); err == nil {
			return strings.TrimSpace(commit), nil
		}
	}
	if strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("%s in this shallow clone; fetch the history with `git fetch --unshallow`, and the branch itself, "+
			"or set `fetch-depth: 0` on actions/checkout", problem)
	}
	return "", fmt.Errorf("%s; if it is a remote's branch, fetch it first", problem)
}

// SinceBase returns the changes from the merge base of rev and HEAD to the work
// tree, for the modules at or under paths. There is one for each package root.
func SinceBase(ctx context.Context, rev string, paths []string, cfg config.Config) ([]*Change, error) {
	base, err := mergeBase(ctx, rev)
	if err != nil {
		return nil, err
	}
	top, err := git(ctx, "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	python := []string{"--", ":(top)*.py", ":(top)*.pyi"}
	differing, err := gitList(ctx, slices.Concat([]string{"-c", "diff.autoRefreshIndex=false", "diff", "--name-status", "-z", "--no-renames", "--no-relative", base}, python)...)
	if err != nil {
		return nil, err
	}
	untracked, err := gitList(ctx, slices.Concat([]string{"ls-files", "-z", "--others", "--exclude-standard", "--full-name"}, python)...)
	if err != nil {
		return nil, err
	}
	// Files are keyed by their absolute paths, since an import may spell one in another way.
	absolute := func(path string) string {
		abs, _ := filepath.Abs(path)
		return abs
	}
	inTree := func(path string) string { return absolute(filepath.Join(strings.TrimSpace(top), path)) }
	before := map[string][]byte{} // nil for a file that did not exist
	for _, path := range untracked {
		before[inTree(path)] = nil
	}
	for entry := range slices.Chunk(differing, 2) {
		if before[inTree(entry[1])] = nil; entry[0] != "A" {
			text, err := git(ctx, "cat-file", "blob", base+":"+entry[1])
			if err != nil {
				return nil, err
			}
			before[inTree(entry[1])] = append([]byte{}, text...)
		}
	}
	behind := map[string]string{} // the keys of before, by their paths with no link in them
	for path := range before {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			behind[filepath.Join(dir, filepath.Base(path))] = path
		}
	}
	readOld := func(path string) ([]byte, error) {
		text, changed := before[absolute(path)]
		if target, err := filepath.EvalSymlinks(absolute(path)); err == nil && !changed {
			text, changed = before[behind[target]] // a link that is unchanged may lead to a file that is not
		}
		if !changed {
			return os.ReadFile(path)
		} else if text == nil {
			return nil, fs.ErrNotExist
		}
		return text, nil
	}
	everything, err := gitList(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", base)
	if err != nil {
		return nil, err
	}
	files, err := gitList(ctx, slices.Concat([]string{"ls-tree", "-r", "-z", "--name-only", base, "--"}, paths)...)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		within := func(file string) bool {
			return strings.HasPrefix(absolute(file)+string(filepath.Separator), absolute(path)+string(filepath.Separator))
		}
		if _, err := os.Stat(path); err != nil && !slices.ContainsFunc(files, within) {
			return nil, err
		}
	}
	texts, overlay, changed := map[string][]byte{}, map[string][]byte{}, slices.Collect(maps.Keys(before))
	for _, path := range everything {
		if len(before) > 0 && strings.HasSuffix(path, ".py") && pipeline.Role(path) == pb.Source_CODE {
			if text, err := readOld(inTree(path)); err == nil { // a sparse checkout leaves some out
				texts[inTree(path)] = text
			}
			if info, err := os.Lstat(inTree(path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				changed = append(changed, inTree(path))
			}
		}
	}
	suspect := affected(texts, changed)
	files = slices.DeleteFunc(files, func(path string) bool { return !suspect[absolute(path)] })
	for _, path := range files {
		overlay[filepath.Clean(path)] = texts[absolute(path)]
	}
	projects, err := pipeline.Open(files, cfg, overlay)
	var changes []*Change
	for _, p := range projects {
		c := &Change{Files: [2]*closure.Files{reopened(p.Files), reopened(p.Files)}, OldLabel: base[:12] + ":", OnlyChanged: true}
		c.Files[0].ReadFile, c.Files[0].Overlay, c.Files[1].Overlay = readOld, nil, nil
		for _, name := range p.Modules {
			c.Modules = append(c.Modules, [2]string{name, name})
		}
		changes = append(changes, c)
	}
	return changes, err
}

// affected returns the files that are among changed, or may import one at any
// depth. It goes by which words occur in a file, and so need not parse it.
func affected(texts map[string][]byte, changed []string) map[string]bool {
	hit, tried := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(changed); i++ {
		dir, file := filepath.Split(changed[i])
		word, _, _ := strings.Cut(file, ".")
		reach := dir + word + ".py" // the module itself
		if word == "__init__" {
			word, reach = filepath.Base(dir), dir // `from . import x` does not spell it
		}
		for path, text := range texts {
			if !hit[path] && (strings.HasPrefix(path, reach) || !tried[word] && bytes.Contains(text, []byte(word))) {
				hit[path], changed = true, append(changed, path)
			}
		}
		tried[word] = true
	}
	return hit
}
