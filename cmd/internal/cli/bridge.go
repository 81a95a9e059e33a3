package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/pi"
)

// bridgeCommand and those under it are run by the Pi extension and the Pi package, not by people.
func bridgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "pi-bridge",
		Short:  "Serve the Pi extension, which starts this by itself",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// If Pi is killed, a write to it must not end us before we have cleaned up.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return pi.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:    "build CHECKOUT",
		Short:  "Write the extension and this program into a checkout",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(_ *cobra.Command, args []string) error { return pi.Extension().BuildCheckout(args[0]) },
	}, &cobra.Command{
		Use:    "twice PROJECT SOURCE-IN-USE SPARE-FOLDER",
		Short:  "Print the notice for an extension that is installed twice",
		Hidden: true,
		Args:   cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			notice, err := install.TwiceNotice(args[0], args[1], args[2])
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), notice)
			return err
		},
	})
	return cmd
}
