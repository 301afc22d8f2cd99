// Package tools exposes the Bazel wrapper in this folder to Go.
package tools

import _ "embed" // for the wrapper

// BazelWrapper is the script tools/bazel, which makes Bazel accept
// //...:verify. It stands alone, so it can be copied into any workspace.
//
//go:embed bazel
var BazelWrapper string
