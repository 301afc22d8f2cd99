// Veripy proves contracts of typed Python. Run `veripy help` for its verbs.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/veripy/rules_veripy/tools/internal/cli"
)

func main() {
	// Runs are short and most of what they allocate stays live, so collect less often.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// A signal cancels the context, so that children are ended and temporary
	// files removed. A second one ends the process at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], &cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
