// Pairhelm is a companion for the Pi agent and Codex. This package wires the parts
// together, with one file for each command, and alone prints and picks exit codes.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"pairhelm/cmd/pairhelm/quietstart"
	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

func main() {
	quietstart.Done()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets the command clean up; a second one ends it at once.
	context.AfterFunc(ctx, stop)
	if err := config.AdoptState("."); err != nil {
		fmt.Fprintln(os.Stderr, "pairhelm:", kit.Line(err.Error()))
	}
	os.Exit(execute(ctx, rootCommand()))
}
