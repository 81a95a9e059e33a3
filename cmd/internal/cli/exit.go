package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/paircmd"
	"pairhelm/ui/kit"
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitNotReviewed exitCode = 3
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
	switch {
	case ctx.Err() != nil:
		return int(exitInterrupted)
	case err == nil:
		return 0
	case errors.Is(err, paircmd.ErrBlocked):
		return int(exitFailed)
	case errors.Is(err, paircmd.ErrNotReviewed):
		return int(exitNotReviewed)
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	cmd.PrintErrln("pairhelm:", kit.Text(err.Error()))
	if !started || errors.As(err, new(usageError)) || errors.As(err, new(paircmd.UsageError)) {
		cmd.PrintErrf("Run '%s --help' for usage.\n", cmd.CommandPath())
		return int(exitUsage)
	}
	return int(exitFailed)
}
