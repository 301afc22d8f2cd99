package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var packageCounts = flag.String("packages", "100,1000", "sizes of the monorepo in BenchmarkMonorepo")

const chainDepth = 20

// shapes are the functions of a generated package, each used twice. NAME is
// the function, K a constant that no other has, and BELOW a call into the
// package below.
var shapes = []string{`
# @ requires n >= 0
# @ ensures result >= n
def NAME(n: int) -> int:
    return BELOW + K
`, `
# @ ensures -K <= result <= K
def NAME(n: int) -> int:
    return max(-K, min(n, K))
`, `
# @ requires n >= 0
# @ ensures result == n * K
def NAME(n: int) -> int:
    total = 0
    for i in range(n):
        # @ invariant total == i * K
        total += K
    return total
`, `
# @ ensures result == -1 or xs[result] == K
def NAME(xs: list[int]) -> int:
    for i in range(len(xs)):
        if xs[i] == K:
            return i
    return -1
`, `
# @ ensures result[0] * K + result[1] == n
def NAME(n: int) -> tuple[int, int]:
    return n // K, n % K
`}

func generatePackage(w *workspace, i int) {
	var source strings.Builder
	below, deps := "n", ""
	if i%chainDepth > 0 {
		fmt.Fprintf(&source, "from p%d import lib as below\n", i-1)
		below, deps = "below.f0(n)", fmt.Sprintf(`"//p%d"`, i-1)
	}
	for f := range 10 {
		fill := strings.NewReplacer("NAME", fmt.Sprint("f", f), "K", fmt.Sprint(2+i*10+f), "BELOW", below)
		source.WriteString("\n" + fill.Replace(shapes[f%len(shapes)]))
	}
	dir := w.path(fmt.Sprint("p", i))
	check(os.Mkdir(dir, 0o755))
	check(os.WriteFile(dir+"/lib.py", []byte(source.String()), 0o644))
	check(os.WriteFile(dir+"/BUILD.bazel", fmt.Appendf(nil, `load("@rules_python//python:py_library.bzl", "py_library")
load("@rules_veripy//rules:defs.bzl", "veripy_test")
py_library(name = "p%[1]d", srcs = ["lib.py"], deps = [%[2]s], visibility = ["//visibility:public"])
veripy_test(name = "verify", deps = [":p%[1]d"])
`, i, deps), 0o644))
}

// monorepo returns a workspace of generated packages, with its server started
// and its toolchains fetched, but nothing built.
func monorepo(b *testing.B, packages int, tool string) *workspace {
	w := fresh(b)
	w.longLived = true
	w.setModule(localCheckout(), fmt.Sprintf(`local = {"veripy": %q}`, tool))
	for i := range packages {
		generatePackage(w, i)
	}
	expect(b, 0, exec.Command("go", "build", "-o", w.path("bin/noop"), "./testdata/noop"))
	w.seconds(b, "//p0:verify")
	expect(b, success, w.launcher("clean"))
	return w
}

func (w *workspace) seconds(b *testing.B, pattern string) float64 {
	start := time.Now()
	expect(b, success, w.launcher("test", "--noenable_workspace", "--disk_cache=", "--test_summary=terse", pattern))
	return time.Since(start).Seconds()
}

func median(measure func() float64) float64 {
	samples := make([]float64, 5)
	for i := range samples {
		samples[i] = measure()
	}
	slices.Sort(samples)
	return samples[len(samples)/2]
}

// BenchmarkMonorepo proves packages of ten functions, in chains twenty deep:
//
//	tools/test ./e2e -run=NONE -bench=Monorepo
func BenchmarkMonorepo(b *testing.B) {
	const all = "//...:verify"
	for size := range strings.SplitSeq(*packageCounts, ",") {
		packages := must(strconv.Atoi(size))
		b.Run(size, func(b *testing.B) {
			idle := monorepo(b, packages, "bin/noop")
			floor := idle.seconds(b, all)
			expect(b, success, idle.launcher("shutdown"))

			w := monorepo(b, packages, "bin/veripy")
			cold := w.seconds(b, all)
			unchanged := median(func() float64 { return w.seconds(b, all) })
			// At the bottom of a chain, where the most targets depend on it.
			edit := median(func() float64 {
				w.edit(b, "p0/lib.py", "return n + ", "return n + 1 + ")
				return w.seconds(b, all)
			})
			heap := regexp.MustCompile(`(\d+)MB`).FindStringSubmatch(expect(b, success, w.launcher("info", "--noenable_workspace", "used-heap-size-after-gc")))

			for unit, value := range map[string]float64{
				"ns/op":           0,
				"cold-s":          cold,
				"cold/noop":       cold / floor,
				"cold-ms/package": 1000 * cold / float64(packages),
				"unchanged-s":     unchanged,
				"edit/unchanged":  edit / unchanged,
				"heap-kB/package": 1000 * float64(must(strconv.Atoi(heap[1]))) / float64(packages),
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
