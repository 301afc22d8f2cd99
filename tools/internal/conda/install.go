package conda

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/veripy/rules_veripy/toolchains/pins"
	"github.com/veripy/rules_veripy/tools/internal/model"
)

// Home returns the folder that tools are installed in: $VERIPY_HOME, or veripy in
// the user's cache.
func Home() (string, error) {
	if dir := os.Getenv("VERIPY_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "veripy"), err
}

func folder(home, name string, tool pins.Tool) string {
	return filepath.Join(home, name+"-"+tool.Version)
}

// Binary returns where Install puts the program of a tool.
func Binary(home, name string, tool pins.Tool) string {
	return filepath.Join(folder(home, name, tool), tool.Binary)
}

// Install downloads the packages of a tool for a conda platform, checks their
// digests and unpacks them under home. The tool appears whole or not at all.
func Install(ctx context.Context, home, name string, tool pins.Tool, mirror, platform string) error {
	if _, err := os.Stat(Binary(home, name, tool)); err == nil {
		return nil
	}
	packages := tool.Packages[platform]
	if len(packages) == 0 {
		return fmt.Errorf("no build of %s is pinned for this platform; install %[1]s %s yourself and put it on PATH", name, tool.Version)
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(home, ".install-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	tree, archive := filepath.Join(scratch, "tree"), filepath.Join(scratch, "package.conda")
	if err := os.Mkdir(tree, 0o777); err != nil {
		return err
	}
	for _, p := range packages {
		if err := download(ctx, strings.TrimSuffix(mirror, "/")+"/"+platform+"/"+p.File, archive, p.SHA256); err != nil {
			return err
		}
		if err := Unpack(ctx, archive, tree, append([]string{tool.Binary}, tool.Files...)); err != nil {
			return err
		}
	}
	return os.Rename(tree, folder(home, name, tool))
}

// download uses curl, which knows the machine's proxies and certificates.
// Linking net/http instead would slow the start of every other verb.
func download(ctx context.Context, url, file, digest string) error {
	curl := exec.CommandContext(ctx, "curl", "--fail", "--silent", "--show-error", "--location", "--globoff", "--retry", "2", "--output", file, "--url", url)
	if said, err := curl.CombinedOutput(); err != nil {
		return fmt.Errorf("downloading %s: %w\n%s", url, err, bytes.TrimSpace(said))
	}
	got, err := model.FileDigest(file)
	if err == nil && got != digest {
		err = fmt.Errorf("%s has the SHA-256 %s, not the pinned %s", url, got, digest)
	}
	return err
}
