package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pairhelm/ui/kit"
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// usageError is a mistake on the command line that only the command itself can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// execute runs a command line, reports its error and returns the exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	// Whatever fails before a command starts is a mistake in its flags or arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if ctx.Err() != nil {
		return int(exitInterrupted)
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	cmd.PrintErrln("pairhelm:", kit.Text(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok || !started {
		cmd.PrintErrf("Run '%s --help' for usage.\n", cmd.CommandPath())
		return int(exitUsage)
	}
	return int(exitFailed)
}
