package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pairhelm/cmd/pairhelm/pihost"
)

func bridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "pi-bridge",
		Short:  "Serve the Pi extension, which starts this by itself",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// If Pi is killed, a write to it must not end us before we have cleaned up.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return pihost.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
