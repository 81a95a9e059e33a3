package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/html/charset"

	"pairhelm/tools/extract"
	"pairhelm/ui/kit"
)

type extractOptions struct {
	format, charset, out string
}

func extractCommand() *cobra.Command {
	var options extractOptions
	cmd := &cobra.Command{
		Use:   "extract FILE...",
		Short: "Turn saved HTML pages into Markdown or text",
		Long: `Print the main content of saved HTML pages, as fetch would give it. - reads stdin.

With --out, NAME.html becomes DIR/NAME.md or DIR/NAME.txt. Warnings go to stderr.
A file that fails is reported, the others are still done, and the exit code is 1.`,
		Example: `  pairhelm extract page.html
  curl -s https://go.dev/ref/mem | pairhelm extract --format text -
  pairhelm extract --charset utf-8 --out markdown saved/*.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: options.run,
	}
	cmd.Flags().StringVar(&options.format, "format", "markdown", "markdown or text")
	cmd.Flags().StringVar(&options.charset, "charset", "", "read the files in the charset `NAME`, whatever they declare")
	cmd.Flags().StringVar(&options.out, "out", "", "write one file for each page into `DIR`")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"markdown", "text"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func (o *extractOptions) run(cmd *cobra.Command, files []string) (result error) {
	if err := o.check(files); err != nil {
		return err
	}
	if o.out != "" {
		if err := os.MkdirAll(o.out, 0o777); err != nil {
			return err
		}
	}
	// Next to nothing outlives a page, so the collector would run several times for each. Memory
	// that is never touched makes it wait longer, and unlike a higher GOGC costs a huge page nothing.
	defer runtime.KeepAlive(make([]byte, 24<<20))
	for i, file := range files {
		content, err := o.convert(cmd, file)
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case err != nil:
		case o.out != "":
			err = os.WriteFile(o.destination(file), []byte(content), 0o666)
		case i > 0:
			err = printPage(cmd.OutOrStdout(), "\n"+content)
		default:
			err = printPage(cmd.OutOrStdout(), content)
		}
		if err != nil {
			cmd.PrintErrln("pairhelm:", kit.Text(err.Error()))
			result = exitFailed
		}
	}
	return result
}

// check finds mistakes before anything is written.
func (o *extractOptions) check(files []string) error {
	if o.format != "markdown" && o.format != "text" {
		return usagef("--format is markdown or text, not %q", o.format)
	}
	if encoding, _ := charset.Lookup(o.charset); o.charset != "" && encoding == nil {
		return usagef("there is no charset %q; try utf-8, windows-1252 or shift_jis", o.charset)
	}
	if o.out == "" {
		return nil
	}
	sources := map[string]string{}
	for _, file := range files {
		destination := o.destination(file)
		if other, taken := sources[destination]; taken && other != file {
			return usagef("%s and %s would both be written to %s", other, file, destination)
		}
		sources[destination] = file
	}
	return nil
}

// destination replaces only an HTML extension, so that no input is ever overwritten.
func (o *extractOptions) destination(file string) string {
	name := filepath.Base(file)
	switch ext := filepath.Ext(name); strings.ToLower(ext) {
	case ".html", ".htm", ".xhtml":
		name = strings.TrimSuffix(name, ext)
	}
	if file == "-" {
		name = "stdin"
	}
	if o.format == "text" {
		return filepath.Join(o.out, name+".txt")
	}
	return filepath.Join(o.out, name+".md")
}

func (o *extractOptions) convert(cmd *cobra.Command, file string) (string, error) {
	body, err := untilInterrupt(cmd, func() ([]byte, error) {
		if file == "-" {
			return io.ReadAll(cmd.InOrStdin())
		}
		return os.ReadFile(file)
	})
	if err != nil {
		return "", err
	}
	contentType := "text/html"
	if _, name := charset.Lookup(o.charset); name != "" {
		contentType += "; charset=" + name
	}
	body, _, err = extract.Decode(body, contentType)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	page := extract.HTML(body, nil)
	for _, warning := range page.Warnings {
		cmd.PrintErrf("%s: %s\n", kit.Line(file), warning)
	}
	if o.format == "text" {
		return page.Text, nil
	}
	return page.Markdown, nil
}
