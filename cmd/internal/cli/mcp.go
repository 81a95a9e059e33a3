package cli

import (
	"os"
	"os/signal"
	"syscall"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/mcp"
	"pairhelm/ui/kit"
)

func mcpCommand() *cobra.Command {
	opts := mcp.Options{Version: version()}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to an MCP client over stdio",
		Long: `Serve the web and Codex tools over stdin and stdout, until stdin closes. An MCP client
starts this command; 'pairhelm install cursor' sets that up for Cursor.

It offers what the project default allows, which 'pairhelm tools --default' edits.

Use --compact with Codex, Claude Code and VS Code. They show their model a structured result
in place of the text, which is longer, and Codex then drops an image.`,
		Example: `  pairhelm mcp --dir ~/src/shop
  # In a client's settings:
  {"mcpServers":{"pairhelm":{"command":"pairhelm","args":["mcp","--compact"]}}}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				cmd.PrintErrln("Waiting for an MCP client's messages on stdin. Ctrl+D ends this.")
			}
			// Writing to a client that has gone must not kill us in the middle of a patch.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			opts.Warn = func(err error) { cmd.PrintErrln("warning:", kit.Text(err.Error())) }
			return mcp.Serve(cmd.Context(), &sdk.StdioTransport{}, opts)
		},
	}
	cmd.Flags().StringVar(&opts.Dir, "dir", "", "the project's `folder`, for a client that starts servers elsewhere")
	cmd.Flags().BoolVar(&opts.Compact, "compact", false, "have the web tools send their text alone, with no structured result")
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}
