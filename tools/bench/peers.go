package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var programs = []string{"search", "peak", "divide"}

// source returns n functions in one tool's language, taking the programs in
// turn from first. A constant in each makes it differ from every other.
func source(extension string, first, n int) string {
	var out strings.Builder
	for i := range n {
		text, err := os.ReadFile(filepath.Join("tools/bench/testdata", programs[(first+i)%len(programs)]+extension))
		must(err)
		out.WriteString(strings.ReplaceAll(string(text), "SALT", strconv.Itoa(1+i/len(programs))) + "\n\n")
	}
	return out.String()
}

// eachFile visits the files of one function, and then one of 50.
func eachFile(visit func(label string, first, n int)) {
	for i, name := range programs {
		visit(name, i, 1)
	}
	visit("50 functions", 0, 50)
}

// peers needs why3 and dafny. Why3 is given the Z3 that veripy uses.
func peers(b *bench) {
	config := b.write("why3.conf", "[main]\nmagic = 14\nrunning_provers_max = 2\n[prover]\nname = \"Z3\"\nversion = \"5\"\n"+
		"driver = \"z3_471\"\ncommand = \"z3 -smt2 -T:%t sat.random_seed=42 nlsat.randomize=false smt.random_seed=42 -st %f\"\n")
	header("Program", "veripy", "Why3", "Dafny", "Why3 / veripy", "Dafny / veripy")
	eachFile(func(label string, first, n int) {
		// Why3 makes one goal of a file, which Z3 cannot prove for 50 functions, and
		// splitting it is twenty times slower than giving each function a file.
		why3 := command{args: []string{"why3", "-C", config, "prove", "-P", "Z3"}}
		for i, text := range strings.Split(strings.TrimSpace(source(".why3", first, n)), "\n\n\n") {
			why3.args = append(why3.args, b.write(fmt.Sprintf("why3/m%d.py", i), text+"\n"))
		}
		if out, _ := why3.output(); strings.Count(out, "Valid") < n {
			log.Fatalf("Why3 did not prove %s:\n%s", label, out)
		}
		dafny := command{args: []string{"dafny", "/compile:0", b.write("m.dfy", source(".dfy", first, n))}}
		c := b.race(b.tool("verify", b.write("m.py", source(".py", first, n))), why3, dafny)
		row(label, c[0], c[1], c[2], ratio(c[1], c[0]), ratio(c[2], c[0]))
	})
}

// bareSolver compares one worker with Z3 reading the same queries from a file.
func bareSolver(b *bench) {
	header("Program", "veripy --jobs 1", "Z3 alone", "Ratio")
	eachFile(func(label string, first, n int) {
		verify, queries := b.tool("verify", "--jobs", "1", b.write("m.py", source(".py", first, n))), b.write("queries.smt2", "")
		command{args: verify.args, env: "VERIPY_SMT_LOG=" + queries}.run()
		c := b.race(verify, command{args: []string{"z3", queries}})
		row(label, c[0], c[1], ratio(c[0], c[1]))
	})
}

// backends compares the other back ends with Lean's start-up on an empty file. It needs lean and cvc5.
func backends(b *bench) {
	header("Program", "z3", "cvc5", "lean", "Lean on an empty file", "Ratio of those two")
	empty := command{args: []string{"lean", b.write("empty.lean", "")}}
	eachFile(func(label string, first, n int) {
		file := b.write("m.py", source(".py", first, n))
		c := b.race(b.tool("verify", file), b.tool("verify", "--backend", "cvc5", file), b.tool("verify", "--backend", "lean", file), empty)
		row(label, c[0], c[1], c[2], c[3], ratio(c[2], c[3]))
	})
	fmt.Println()
	costs, base := b.eachInferred(empty, "lean", "root_by_halving")
	quick := slices.DeleteFunc(slices.Clone(costs), func(c cost) bool { return c.time >= 3*base.time })
	header("Inferred loops on Lean", "Median / empty file", "Slowest / empty file", "Under 3")
	row(len(costs), ratio(median(costs), base), ratio(costs[len(costs)-1], base), len(quick))
}

// stdlib compares admission with CPython's parser, on its standard library.
func stdlib(b *bench) {
	out, _ := command{args: []string{"python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'), end='')"}}.output()
	parse := "import ast, pathlib, sys\nfor p in pathlib.Path(sys.argv[1]).rglob('*.py'): ast.parse(p.read_bytes())"
	copied := filepath.Join(b.dir, "stdlib")
	command{args: []string{"cp", "-r", out, copied}}.run()
	for _, skipped := range []string{"site-packages", "test", "lib2to3/tests"} {
		must(os.RemoveAll(filepath.Join(copied, skipped)))
	}
	check := b.tool("check", "--all", "--quiet", copied)
	check.status = 1
	c := b.race(check, command{args: []string{"python3", "-W", "ignore", "-c", parse, copied}})
	header("veripy check --all", "ast.parse", "Ratio")
	row(c[0], c[1], ratio(c[1], c[0]))
}

// eachInferred races each function that has no invariant, but those that the back end
// leaves open, against another command. It returns their costs in order, and the median of the other's.
func (b *bench) eachInferred(other command, backend string, open ...string) (costs []cost, base cost) {
	const file = "tools/internal/prove/testdata/inference.py"
	text, err := os.ReadFile(file)
	must(err)
	few := *b
	few.runs = 3
	var others []cost
	for _, name := range regexp.MustCompile(`(?m)^def (\w+)`).FindAllStringSubmatch(string(text), -1) {
		if slices.Contains(open, name[1]) {
			continue
		}
		c := few.race(b.tool("verify", "--backend", backend, "--function", name[1], file), other)
		costs, others = append(costs, c[0]), append(others, c[1])
	}
	median(costs) // sorts them
	return costs, median(others)
}

// inference compares functions with no invariant against one with them written.
func inference(b *bench) {
	costs, base := b.eachInferred(b.tool("verify", b.write("m.py", source(".py", 0, 1))), "z3")
	header("Functions", "Median", "Slowest", "One with written invariants", "Ratio of medians")
	row(len(costs), median(costs), costs[len(costs)-1], base, ratio(median(costs), base))
}
