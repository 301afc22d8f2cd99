package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// verbs times each verb on a small file and on a large one.
func verbs(b *bench) {
	lines := func(n int) map[string]command {
		dir := fmt.Sprint("verbs", n)
		text := source(".py", 0, n)
		file, same := b.write(dir+"/m.py", text), b.write(dir+"/same/m.py", text)
		changed := b.write(dir+"/changed/m.py", strings.NewReplacer("(lo + hi) // 2", "lo + (hi - lo) // 2", "r = r - b", "r = -b + r").Replace(text))
		archive, stored := filepath.Join(b.dir, dir, "sealed"), b.write(dir+"/report.json", "")
		b.tool("seal", "-o", archive, file).run()
		report, _ := b.tool("verify", "--json", file).output()
		b.write(dir+"/report.json", report)
		return map[string]command{
			"check": b.tool("check", file), "verify": b.tool("verify", file), "verify --json": b.tool("verify", "--json", file),
			"explain": b.tool("explain", file), "difftest": b.tool("difftest", file), "strength": b.tool("strength", file),
			"compat, unchanged": b.tool("compat", file, same), "compat, changed": b.tool("compat", file, changed),
			"guard": b.tool("guard", file), "seal": b.tool("seal", "-o", archive, file),
			"audit": b.tool("audit", "--no-tree", archive), "report --html": b.tool("report", "--html", stored+".html", stored),
		}
	}
	small, large := lines(1), lines(60)
	header("Verb", "1 function", "60 functions")
	for _, verb := range slices.Sorted(maps.Keys(small)) {
		c := b.race(small[verb], large[verb])
		row(verb, c[0], c[1])
	}
}

// packages runs the Go benchmarks: the parser, the editor, guards against
// typeguard, which must be on PYTHONPATH, and the rules on a generated monorepo.
func packages(*bench) {
	out, _ := command{args: []string{"tools/test", "-run", "^$", "-bench", ".", "-timeout", "0", "-p", "1", "./..."}}.output()
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "Benchmark") {
			fmt.Print("    ", line)
		}
	}
}
