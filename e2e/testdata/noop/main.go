// Noop stands in for veripy in the benchmark's baseline. It creates the outputs
// of each action and does nothing else.
package main

import (
	"os"
	"strings"
)

func main() {
	outputs := map[string][]string{"encode": {"--model", "--source-map"}, "prove": {"--result"}}[os.Args[1]]
	for _, arg := range os.Args[2:] {
		for _, flag := range outputs {
			if path, ok := strings.CutPrefix(arg, flag+"="); ok {
				write(path, "")
			}
		}
	}
	// Bazel starts another process for a test that writes no XML.
	if os.Args[1] == "test" {
		write(os.Getenv("XML_OUTPUT_FILE"), "<testsuites/>")
	}
}

func write(path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		panic(err)
	}
}
