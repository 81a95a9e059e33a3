package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pairhelm/session/rules"
	"pairhelm/tools"
	"pairhelm/ui/kit"
)

// commandLine is the host of whatever a command starts.
const commandLine = "command line"

func callCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "call [TOOL [JSON|-]]",
		Short: "Run any tool and print its result as JSON",
		Long: `Run a tool as a model would. The arguments are one JSON object; - reads it from stdin.

Prints {"content":[{"type":"text","text":…}],"details":{…},"isError":…} and exits 1
when isError is true. Alone, lists the tools.`,
		Example: `  pairhelm call
  pairhelm call web_fetch '{"url":"https://go.dev/doc/effective_go"}'
  jq -Rs '{patch: ., dry_run: true}' fix.diff | pairhelm call apply_patch_codex -`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeTool,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listTools(cmd.OutOrStdout())
			}
			return callTool(cmd, args[0], args[1:])
		},
	}
}

func callTool(cmd *cobra.Command, name string, rest []string) (err error) {
	registry := tools.New()
	if _, err := registry.Find(name); err != nil {
		return usageError{err}
	}
	progress := newProgressLine(cmd)
	call := tools.Call{Name: name, Host: commandLine, Progress: progress.show}
	switch {
	case len(rest) == 0:
	case rest[0] == "-":
		call.Args, err = readStdin(cmd)
		if err != nil {
			return err
		}
	default:
		call.Args = []byte(rest[0])
	}
	result := registry.Call(cmd.Context(), call)
	progress.clear()
	if err := printJSON(cmd, result); err != nil || !result.IsError {
		return err
	}
	return exitFailed
}

// callForPerson runs a tool for a command that prints the details in its own way.
// Rules are limits on models, so none holds here.
func callForPerson[Details any](cmd *cobra.Command, name string, args map[string]any) (details Details, err error) {
	call := tools.Call{Name: name, Host: commandLine, Uncut: true, Rules: &rules.Set{}}
	call.Args, err = json.Marshal(args)
	if err != nil {
		return details, err
	}
	if isTerminal(cmd.ErrOrStderr()) {
		progress := newProgressLine(cmd)
		defer progress.clear()
		call.Progress = progress.show
	}
	result := tools.New().Call(cmd.Context(), call)
	if result.IsError {
		return details, errors.New(result.Text)
	}
	return result.Details.(Details), nil
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", kit.Line(warning))
	}
}

// readStdin reads all of stdin as text, or stops at an interrupt.
func readStdin(cmd *cobra.Command) ([]byte, error) {
	return untilInterrupt(cmd, func() ([]byte, error) {
		return io.ReadAll(transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop)))
	})
}

// untilInterrupt abandons a read that waits for the user when they press Ctrl+C.
func untilInterrupt(cmd *cobra.Command, read func() ([]byte, error)) ([]byte, error) {
	var (
		data []byte
		done = make(chan error, 1)
	)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

func listTools(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, tool := range tools.New().List() {
		fmt.Fprintf(table, "%s\t%s\n", tool.Name, tool.Title)
	}
	return table.Flush()
}

func completeTool(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if len(args) == 0 {
		for _, tool := range tools.New().List() {
			names = append(names, cobra.CompletionWithDesc(tool.Name, tool.Title))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
