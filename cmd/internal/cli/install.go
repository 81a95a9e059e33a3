package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/mcp"
	"pairhelm/cmd/internal/pi"
	"pairhelm/ui/kit"
)

// setUp changes a host's files and returns lines that say what it did. An empty
// project means the user's own set-up; otherwise it is the project's folder.
type setUp func(project string) (report []string, err error)

type host struct{ install, uninstall setUp }

func hosts() map[string]host {
	return map[string]host{
		"pi":     {install: func(project string) ([]string, error) { return pi.Extension().Install(project) }, uninstall: install.Uninstall},
		"cursor": {install: mcp.Install, uninstall: mcp.Uninstall},
	}
}

func installCommand() *cobra.Command {
	return hostCommand(&cobra.Command{
		Use:   "install pi|cursor",
		Short: "Add pairhelm to Pi or Cursor",
		Long:  "Add pairhelm to a host, keeping everything else in its files. Run it again after an upgrade.",
		Example: `  pairhelm install pi
  pairhelm install cursor --project`,
	}, func(h host) setUp { return h.install })
}

func uninstallCommand() *cobra.Command {
	return hostCommand(&cobra.Command{
		Use:   "uninstall pi|cursor",
		Short: "Take out what install added",
		Long:  "Take out exactly what install added, and from Pi also a pairhelm that `pi install` added.\nSettings and pairing history stay.",
		Example: `  pairhelm uninstall pi
  pairhelm uninstall cursor --project`,
	}, func(h host) setUp { return h.uninstall })
}

func hostCommand(cmd *cobra.Command, action func(host) setUp) *cobra.Command {
	forProject := cmd.Flags().Bool("project", false, "only for the project in the current folder")
	cmd.ValidArgs = slices.Sorted(maps.Keys(hosts()))
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		host, ok := hosts()[strings.ToLower(strings.Join(args, ""))]
		if !ok {
			return usagef("name the host: %s", strings.Join(cmd.ValidArgs, " or "))
		}
		project := ""
		if *forProject {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			project = dir
		}
		report, err := action(host)(project)
		for _, line := range report {
			fmt.Fprintln(cmd.OutOrStdout(), kit.Line(line))
		}
		return err
	}
	return cmd
}
