package e2e

import "testing"

func TestGuard(t *testing.T) {
	w := shared()
	// The py_test takes python3 from PATH, which is the version that was proved.
	w.bazel(t, success, "test", "--test_env=PATH", "//guard:ledger_test")
	wantText(t, w.testlog(t, "guard/ledger_test", "test.log"), "Ran 8 tests")

	w.edit(t, "guard/ledger.py", "result >= 3", "result >= 4")
	wantText(t, w.bazel(t, buildFailed, "build", "--test_env=PATH", "//guard:guarded").output, "deposit", "REFUTED")

	w.edit(t, "guard/BUILD.bazel", "postconditions = True", "allow_unproved = True")
	w.bazel(t, success, "build", "--test_env=PATH", "//guard:guarded")
	wantText(t, w.read(t, "bazel-bin/guard/ledger_guarded.py"), "REFUTED")
}
