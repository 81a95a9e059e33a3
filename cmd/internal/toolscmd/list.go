package toolscmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// listedTool is a row of 'tools list'.
type listedTool struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Source string `json:"source"`
	Tokens int    `json:"tokens"`
	why    string
}

// toolRows gives the catalog's tools, and then the names that have a choice but no tool.
func toolRows(catalog selection.Catalog) []listedTool {
	rows := make([]listedTool, 0, len(catalog.Tools))
	unseen := maps.Clone(catalog.Choices.Names)
	for _, tool := range catalog.Tools {
		delete(unseen, tool.Name)
		rows = append(rows, listedTool{Name: tool.Name, State: tool.State.Choice().Word(), Source: tool.Source, Tokens: tool.Tokens, why: decidedBy(tool)})
	}
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		rows = append(rows, listedTool{Name: name, State: unseen[name].Word(), Source: "not seen", why: selection.Decision{Choice: unseen[name]}.String()})
	}
	return rows
}

func decidedBy(tool selection.Tool) string {
	choice := tool.Decision.Choice
	switch {
	case tool.Locked != "" && choice != selection.Block:
		return tool.Locked
	case tool.OffElsewhere && tool.State == selection.Inactive && choice != selection.Off:
		return "Pi's settings or another extension"
	case tool.Loaded && choice == selection.Demand:
		return "the model, which loaded it on demand"
	case tool.Under(choice) != tool.State:
		return "Pi or another extension, over " + tool.Decision.String()
	}
	return tool.Decision.String()
}

func listCommand() *cobra.Command {
	var to target
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools, with their states and costs",
		Example: `  pairhelm tools list
  pairhelm tools list --default --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := to.find(cmd.Context())
			if err != nil {
				return err
			}
			catalog, err := found.Load(cmd.Context())
			if err != nil {
				return err
			}
			printNotes(cmd, remarks(catalog))
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"tools": toolRows(catalog)})
			}
			return printTools(cmd, catalog)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return to.addFlags(cmd)
}

func printTools(cmd *cobra.Command, catalog selection.Catalog) error {
	lines := []string{"NAME\tSTATE\tSOURCE\tTOKENS\tDECIDED BY"}
	for _, row := range toolRows(catalog) {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%d\t%s", kit.Line(row.Name), row.State, kit.Line(row.Source), row.Tokens, kit.Line(row.why)))
	}
	if len(catalog.Choices.Rules) > 0 {
		lines = append(lines, "", "Rules (a later one wins):")
	}
	for _, rule := range catalog.Choices.Rules {
		lines = append(lines, "  "+kit.Line(rule.String()))
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return errors.Join(err, table.Flush())
}
