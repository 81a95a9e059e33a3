package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/tools"
	"pairhelm/ui/kit"
)

func fetchCommand() *cobra.Command {
	var raw bool
	cmd := &cobra.Command{
		Use:   "fetch URL",
		Short: "Print a web page as Markdown",
		Long: `Print the whole of a page. HTML becomes Markdown and a PDF its text; JSON, Markdown and
source stay as they are, and a GitHub file link gives the file. Control characters are
shown as symbols, so that a page cannot act on the terminal.

This machine and private networks are refused unless PAIRHELM_ALLOW_HOSTS or the
allowHosts setting names them. For JSON, use 'pairhelm call web_fetch'.`,
		Example: `  pairhelm fetch https://go.dev/ref/mem | less
  pairhelm fetch --raw https://example.com > page.html
  PAIRHELM_ALLOW_HOSTS=localhost:3000 pairhelm fetch http://localhost:3000/docs`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := callForPerson[tools.FetchDetails](cmd, "web_fetch", map[string]any{"url": args[0], "raw": raw})
			if err != nil {
				return err
			}
			// An article's text often starts below its headline.
			if page.Title != "" && !strings.HasPrefix(page.Content, "# ") {
				page.Content = "# " + page.Title + "\n\n" + page.Content
			}
			err = printPage(cmd.OutOrStdout(), page.Content)
			printWarnings(cmd, page.Warnings)
			return err
		},
	}
	cmd.Flags().BoolVar(&raw, "raw", false, "print the body as it was sent, not Markdown")
	return cmd
}

// printPage disarms outside text in a pipe too, since most pipes end in a terminal. It
// keeps tabs, which source files need.
func printPage(out io.Writer, text string) error {
	text = kit.Source(text)
	if isTerminal(out) && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
