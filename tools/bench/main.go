// Bench times veripy beside what it is compared with, and prints Markdown.
//
//	go run ./tools/bench [-runs N] [SECTION...]
//
// The commands of one row take turns, so that load falls on all alike, and the
// median is shown. Each section names the programs that it needs on PATH.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

type section struct {
	name string
	run  func(*bench)
}

type bench struct {
	dir, veripy string
	runs        int
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 15, "how often to run each command")
	flag.Parse()
	sections := []section{
		{"peers", peers}, {"solver", bareSolver}, {"backends", backends}, {"stdlib", stdlib}, {"inference", inference},
		{"scale", scale}, {"verbs", verbs}, {"packages", packages},
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			log.Fatalf("there is no section %q", name)
		}
	}
	dir, err := os.MkdirTemp("", "veripy-bench")
	must(err)
	b := &bench{dir, filepath.Join(dir, "veripy"), *runs}
	command{args: []string{"go", "build", "-o", b.veripy, "./tools/veripy"}, env: "CGO_ENABLED=0"}.run()
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n### %s\n\n", s.name)
			s.run(b)
		}
	}
	must(os.RemoveAll(dir))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// command is a process to time. Any other exit status than the one given ends the benchmark.
type command struct {
	args   []string
	env    string
	status int
}

type cost struct {
	time   time.Duration
	memory int64 // the peak of the largest process, in KiB
}

func (c cost) String() string { return fmt.Sprintf("%.1f ms", c.time.Seconds()*1000) }

func ratio(a, b cost) string { return fmt.Sprintf("%.2f", a.time.Seconds()/b.time.Seconds()) }

func (c command) output() (string, cost) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	if c.env != "" {
		cmd.Env = append(os.Environ(), c.env)
	}
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != c.status {
		log.Fatalf("%q: %v\n%.2000s", c.args, err, out)
	}
	return string(out), cost{time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
}

func (c command) run() cost {
	_, spent := c.output()
	return spent
}

// race returns the median cost of each command. Slow ones are run less often.
func (b *bench) race(commands ...command) []cost {
	var round time.Duration
	for _, c := range commands {
		round += c.run().time
	}
	samples := make([][]cost, len(commands))
	for range min(b.runs, max(3, int(10*time.Second/round))) {
		for i, c := range commands {
			samples[i] = append(samples[i], c.run())
		}
	}
	medians := make([]cost, len(commands))
	for i, s := range samples {
		medians[i] = median(s)
	}
	return medians
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return int(a.time - b.time) })
	return costs[len(costs)/2]
}

func (b *bench) tool(args ...string) command {
	return command{args: append([]string{b.veripy}, args...)}
}

func (b *bench) write(name, text string) string {
	path := filepath.Join(b.dir, name)
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, []byte(text), 0o666))
	return path
}

func row(cells ...any) {
	for _, c := range cells {
		fmt.Printf("| %v ", c)
	}
	fmt.Println("|")
}

func header(cells ...any) {
	row(cells...)
	row(slices.Repeat([]any{"---"}, len(cells))...)
}
