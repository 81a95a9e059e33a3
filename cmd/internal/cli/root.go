package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in release archives.
var release string

// version names this build: the release, else what Go recorded from the checkout.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pairhelm",
		Short: "Control Pi's tools, and pair with Codex as a read-only reviewer",
		Long: `pairhelm is a companion for the Pi agent and Codex.

Alone, it opens the app. Tools (1) decides what the model may use, and Pair (2)
has Codex review your work while you triage its findings.`,
		Example: `  pairhelm              open the app
  pairhelm install pi   add /tools, /codex-pair and the web and Codex tools to Pi
  pairhelm doctor       check that everything needed is there`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return runApp(cmd, opening{screen: toolsScreen}) },
	}
	root.SetVersionTemplate("pairhelm {{.Version}}\n")
	root.AddCommand(toolsCommand(), pairCommand(), reviewCommand(), shell().UndoCommand(nil), bridgeCommand())
	root.AddCommand(callCommand(), searchCommand(), fetchCommand(), extractCommand(), mcpCommand())
	root.AddCommand(installCommand(), uninstallCommand(), configCommand(), doctorCommand())
	return root
}
