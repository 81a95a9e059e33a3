package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/tools"
	"pairhelm/ui/kit"
)

type fetchOptions struct {
	raw            bool
	find, question string
	offset         int
}

func fetchCommand() *cobra.Command {
	var options fetchOptions
	cmd := &cobra.Command{
		Use:   "fetch URL",
		Short: "Print a web page as Markdown",
		Long: `Print a page, or the part of it that you want. HTML and notebooks become Markdown, a PDF
its text, and JSON is laid out in lines. Other text stays as it is, an image is saved,
and a GitHub file link gives the file. A #fragment starts the page at that section.
Control characters are shown as symbols, so that a page cannot act on the terminal.

This machine and private networks are refused unless PAIRHELM_ALLOW_HOSTS or the
allowHosts setting names them. For the result as JSON, use 'pairhelm call web_fetch'.`,
		Example: `  pairhelm fetch https://go.dev/ref/mem | less
  pairhelm fetch --find 'method sets' https://go.dev/ref/spec
  pairhelm fetch --question 'Can a map key be a slice?' https://go.dev/ref/spec
  pairhelm fetch --raw https://example.com > page.html
  PAIRHELM_ALLOW_HOSTS=localhost:3000 pairhelm fetch http://localhost:3000/docs`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case options.offset < 0:
				return usagef("--offset is a line number, from 1")
			case options.question == "":
				return options.print(cmd, args[0])
			case options.raw || options.find != "" || options.offset != 0:
				return usagef("--question reads the whole page, so it takes no --raw, --find or --offset")
			}
			return options.ask(cmd, args[0])
		},
	}
	cmd.Flags().StringVar(&options.find, "find", "", "print only the sections that match these `WORDS` best")
	cmd.Flags().IntVar(&options.offset, "offset", 0, "start at this `LINE`")
	cmd.Flags().StringVar(&options.question, "question", "", "have Codex answer this `QUESTION` from the page; spends quota")
	cmd.Flags().BoolVar(&options.raw, "raw", false, "print the body as it was sent, not Markdown")
	return cmd
}

func (o *fetchOptions) print(cmd *cobra.Command, url string) error {
	page, err := callForPerson[tools.FetchDetails](cmd, "web_fetch", map[string]any{"url": url, "raw": o.raw, "find": o.find, "offset": o.offset})
	if err != nil {
		return err
	}
	// An article's text often starts below its headline.
	isWhole := o.find == "" && o.offset == 0 && page.StartLine == 0
	if isWhole && page.Title != "" && !strings.HasPrefix(page.Content, "# ") {
		page.Content = "# " + page.Title + "\n\n" + page.Content
	}
	// The notes on a search are a part of its result. Others would spoil a page that is saved.
	notes := cmd.ErrOrStderr()
	if o.find != "" {
		notes = cmd.OutOrStdout()
	}
	if o.find != "" && page.Content != "" {
		page.Content = strings.TrimRight(page.Content, "\n") + "\n\n"
	}
	err = printPage(cmd.OutOrStdout(), page.Content)
	printNotes(notes, page.Notes)
	printWarnings(cmd, page.Warnings)
	return err
}

// ask prints the sections that Codex was given, and then its answer.
func (o *fetchOptions) ask(cmd *cobra.Command, url string) error {
	page, err := callForPerson[tools.FetchCodexDetails](cmd, "web_fetch_codex", map[string]any{"url": url, "question": o.question})
	if err != nil {
		return err
	}
	text := page.Markdown
	if page.Summary != nil {
		text = strings.TrimRight(text, "\n") + "\n\nAnswer by Codex, from the text above:\n" + *page.Summary + "\n"
	}
	err = printPage(cmd.OutOrStdout(), text)
	printWarnings(cmd, page.Warnings)
	return err
}

func printNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(out, kit.Text(strings.TrimSpace(note)))
	}
}

// printPage disarms outside text in a pipe too, since most pipes end in a terminal. It
// keeps tabs, which source files need.
func printPage(out io.Writer, text string) error {
	text = kit.Source(text)
	if isTerminal(out) && text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
