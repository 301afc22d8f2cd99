package main

import (
	"fmt"
	"strings"
)

func repeat(n int, format string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i+1), "LAST", fmt.Sprint(i)).Replace(format))
	}
	return out.String()
}

// scale compares each shape of input with one ten times as large.
func scale(b *bench) {
	const head = "#@ requires x >= 0\n#@ ensures result >= x\ndef f(x: int, y: int) -> int:\n    a = x\n"
	shapes := []struct {
		name  string
		small int
		make  func(n int) string
	}{
		{"functions", 30, func(n int) string { return source(".py", 0, n) }},
		{"lines", 300, func(n int) string { return head + repeat(n, "    a = a + (y + THIS) % 7\n") + "    return a\n" }},
		{"sequential branches", 40, func(n int) string {
			return head + repeat(n, "    if y > THIS:\n        a = a + THIS\n") + "    return a\n"
		}},
		{"call depth", 30, func(n int) string {
			return "#@ ensures result >= x\ndef f0(x: int) -> int:\n    return x\n" +
				repeat(n, "#@ ensures result >= x\ndef fTHIS(x: int) -> int:\n    return fLAST(x + 1)\n")
		}},
		{"depth of plain helpers", 15, func(n int) string {
			return "def f0(x: int) -> int:\n    return x\n" + repeat(n, "def fTHIS(x: int) -> int:\n    return fLAST(x + 1)\n") +
				fmt.Sprintf("#@ ensures result >= x\ndef top(x: int) -> int:\n    return f%d(x)\n", n)
		}},
	}
	header("Ten times the", "From", "Time", "At ten times", "Time ratio", "Memory ratio")
	for _, s := range shapes {
		c := b.race(b.tool("verify", b.write("small.py", s.make(s.small))), b.tool("verify", b.write("large.py", s.make(10*s.small))))
		row(s.name, s.small, c[0], c[1], ratio(c[1], c[0]), fmt.Sprintf("%.2f", float64(c[1].memory)/float64(c[0].memory)))
	}
}
