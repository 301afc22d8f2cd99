package tools

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestWrapperRewritesOnlyTheVerifyPattern(t *testing.T) {
	const filter = "--test_tag_filters=veripy --build_tests_only"
	for args, want := range map[string]string{
		"":                                     "",
		"test //...:verify":                    "test " + filter + " //...",
		"--batch test -k //a/...:verify":       "--batch test " + filter + " -k //a/...",
		"test -- //...:verify -//a/...":        "test " + filter + " -- //... -//a/...",
		"test -- //...:verify -//a/...:verify": "test " + filter + " -- //... -//a/...",
		"test --platforms=//:p //...:verify":   "test " + filter + " --platforms=//:p //...",
		"build ...:verify":                     "build --build_tag_filters=veripy ...",
		"test //a:verify //b/...":              "test //a:verify //b/...",
		"run //:x -- test //...:verify":        "run //:x -- test //...:verify",
		// The filter would silently drop the other tests.
		"test //...:verify //a:unit":                 "cannot be combined with //a:unit",
		"test --keep_going //a:unit //...:verify":    "cannot be combined with //a:unit",
		"test //...:verify a/...":                    "cannot be combined with a/...",
		"test //...:verify --test_tag_filters=-slow": "cannot be combined with --test_tag_filters=-slow",
	} {
		cmd := exec.Command("./bazel", strings.Fields(args)...)
		cmd.Env = append(os.Environ(), "BAZEL_REAL=echo")
		out, err := cmd.CombinedOutput()
		got := strings.TrimSpace(string(out))
		if refused := strings.HasPrefix(want, "cannot"); refused != (err != nil) || !strings.Contains(got, want) || !refused && got != want {
			t.Errorf("bazel %s: got %q, %v; want %q", args, got, err, want)
		}
	}
}
