// Package cli is the command line. It wires the parts together, with one file for each
// command, and alone picks exit codes.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"pairhelm/cmd/internal/quietstart"
	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

// Main runs the process's command line, and gives its exit code.
func Main() int {
	quietstart.Done()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets the command clean up; a second one ends it at once.
	context.AfterFunc(ctx, stop)
	if err := config.AdoptState("."); err != nil {
		fmt.Fprintln(os.Stderr, "pairhelm:", kit.Line(err.Error()))
	}
	return execute(ctx, rootCommand())
}
