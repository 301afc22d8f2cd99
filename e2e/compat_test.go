package e2e

import (
	"regexp"
	"testing"
)

func TestCompat(t *testing.T) {
	w := shared()
	w.bazel(t, success, "test", "//compat")
	wantVerdicts(t, w.report(t, "compat/compat"), "COMPATIBLE billing.tax.net", "COMPATIBLE billing.tax.refund")

	// Each version calls its own helper.
	w.edit(t, "money/cents.py", "amount // 2", "(amount + 1) // 2")
	r := w.bazel(t, testsFailed, "test", "//compat")
	wantText(t, r.output, "DIFFERENT", "net(1)")

	entry := regexp.MustCompile(`billing\.tax\.net\W+([\w:]{12,})`).FindStringSubmatch(r.output)
	if entry == nil {
		t.Fatalf("the log does not say what to put in accept:\n%s", r.output)
	}
	w.edit(t, "compat/BUILD.bazel", "accept = {}", `accept = {"billing.tax.net": "`+entry[1]+`"}`)
	w.bazel(t, success, "test", "//compat").wantExecuted(t, "VeripyCompare")

	w.edit(t, "money/cents.py", "(amount + 1) // 2", "amount // 3")
	w.bazel(t, testsFailed, "test", "//compat")
}
