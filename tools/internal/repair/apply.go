package repair

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// ErrChanged is matched by the error of [Apply] when the files are not as they were.
var ErrChanged = errors.New("changed while the repair ran, so nothing was applied")

// Apply changes the files under root from before to after: all of them, or on
// an error none. It refuses if any file of before has changed, or if a sidecar
// or stub has appeared beside one, since the proof was not of those files.
//
// Every new text is written and synced before the first rename, and each rename
// is atomic. Only a crash between two renames can leave a part of the change.
func Apply(root string, before, after Tree) error {
	changed := Changed(before, after)
	pending := map[string]*renameio.PendingFile{}
	for _, path := range changed {
		if !hasKey(after, path) {
			continue
		}
		target := resolve(root, path)
		f, err := renameio.NewPendingFile(target,
			renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
		if err != nil {
			return err
		}
		defer func() { _ = f.Cleanup() }() // nothing is left to remove after a rename
		if _, err := f.Write(after[path]); err != nil {
			return err
		}
		if err := f.Sync(); err != nil {
			return err
		}
		pending[path] = f
	}
	if err := unchanged(root, before); err != nil {
		return err
	}
	for i, path := range changed {
		var err error
		if f := pending[path]; f != nil {
			err = f.CloseAtomicallyReplace()
		} else {
			err = os.Remove(filepath.Join(root, path))
		}
		if err != nil {
			return errors.Join(err, restore(root, before, changed[:i]))
		}
	}
	return nil
}

// resolve returns the file to write, so that a symbolic link stays one.
func resolve(root, path string) string {
	path = filepath.Join(root, path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func unchanged(root string, before Tree) error {
	for _, path := range slices.Sorted(maps.Keys(before)) {
		for _, file := range moduleFiles(path) {
			data, err := ReadFile(filepath.Join(root, file))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			if (err == nil) != hasKey(before, file) || !bytes.Equal(data, before[file]) {
				return fmt.Errorf("%s %w", file, ErrChanged)
			}
		}
	}
	return nil
}

func restore(root string, before Tree, paths []string) (err error) {
	for _, path := range paths {
		if hasKey(before, path) {
			err = errors.Join(err, renameio.WriteFile(resolve(root, path), before[path], 0o666))
		} else {
			err = errors.Join(err, os.Remove(filepath.Join(root, path)))
		}
	}
	return err
}
