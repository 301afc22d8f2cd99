// Package pins gives Go the pinned provers and interpreters that the
// Bazel toolchains use, so that both install the same bytes.
package pins

import (
	_ "embed" // for lock.json
	"encoding/json"
	"fmt"
)

//go:embed lock.json
var lockJSON string

// Lock is the content of lock.json.
type Lock struct {
	// Mirror is the default base URL. A package is at MIRROR/PLATFORM/FILE.
	Mirror string `json:"mirror"`
	// Tools is keyed by "z3", "lean", and "python3.11" to "python3.14".
	Tools map[string]Tool `json:"tools"`
}

// Tool is one pinned program. Its packages are all unpacked into one tree.
type Tool struct {
	Version string `json:"version"`
	// Binary is the path of the program in the tree.
	Binary string `json:"binary"`
	// Files are Bazel globs for the rest of the tree that the program needs.
	Files []string `json:"files"`
	// Packages is keyed by conda platform, such as "linux-64".
	Packages map[string][]Package `json:"packages"`
}

// Package is one conda-forge archive: a zip that holds pkg-*.tar.zst.
type Package struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// Load returns the lock file that was built into the program.
func Load() (*Lock, error) {
	var lock Lock
	if err := json.Unmarshal([]byte(lockJSON), &lock); err != nil {
		return nil, fmt.Errorf("reading lock.json: %w", err)
	}
	return &lock, nil
}

// Platform returns conda's name for a GOOS and GOARCH, or "" if it has none.
func Platform(goos, goarch string) string {
	return map[string]string{
		"linux/amd64":  "linux-64",
		"linux/arm64":  "linux-aarch64",
		"darwin/amd64": "osx-64",
		"darwin/arm64": "osx-arm64",
	}[goos+"/"+goarch]
}
