// Package conda unpacks and installs the pinned provers and interpreters, which
// are conda-forge packages.
package conda

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Unpack writes the files of a .conda archive that match patterns under dir, and
// nowhere else. A pattern is as for path.Match, or ends in /** for a whole folder.
func Unpack(ctx context.Context, archive, dir string, patterns []string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("unpacking %s: %w", archive, err)
		}
	}()
	outer, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer func() { _ = outer.Close() }()
	i := slices.IndexFunc(outer.File, func(f *zip.File) bool { return matches("pkg-*.tar.zst", f.Name) })
	if i < 0 {
		return errors.New("it holds no pkg-*.tar.zst, so it is not a conda package")
	}
	packed, err := outer.File[i].Open()
	if err != nil {
		return err
	}
	stream, err := zstd.NewReader(packed)
	if err != nil {
		return err
	}
	defer stream.Close()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return readTar(stream, func(m member, contents io.Reader) error {
		m.name = path.Clean(m.name)
		if ctx.Err() != nil || !slices.ContainsFunc(patterns, func(p string) bool { return matches(p, m.name) }) {
			return ctx.Err()
		}
		return extract(root, m, contents)
	})
}

func matches(pattern, name string) bool {
	if folder, ok := strings.CutSuffix(pattern, "/**"); ok {
		return strings.HasPrefix(name, folder+"/")
	}
	ok, _ := path.Match(pattern, name)
	return ok
}

func extract(root *os.Root, m member, contents io.Reader) error {
	if err := root.MkdirAll(path.Dir(m.name), 0o777); err != nil {
		return err
	}
	switch m.kind {
	case '0':
		f, err := root.OpenFile(m.name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, os.FileMode(m.mode).Perm())
		if err != nil {
			return err
		}
		_, err = io.Copy(f, contents)
		// Python's compiled modules are valid only while their sources keep their times.
		return errors.Join(err, f.Close(), root.Chtimes(m.name, time.Time{}, time.Unix(m.mtime, 0)))
	case '1':
		return root.Link(m.link, m.name)
	case '2':
		return root.Symlink(m.link, m.name)
	}
	return nil
}
