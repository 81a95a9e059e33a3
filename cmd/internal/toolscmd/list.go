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

// rows gives the catalog's tools or its skills, and then the names that have a choice but no row.
func rows(catalog selection.Catalog, skills bool) []listedTool {
	listed := []listedTool{}
	unseen := catalog.Choices.AllNames()
	for _, tool := range catalog.Tools {
		delete(unseen, tool.Name)
		if tool.IsSkill() != skills {
			continue
		}
		row := listedTool{Name: tool.Name, State: tool.State.Choice().Word(), Source: tool.Source, Tokens: tool.Tokens, why: decidedBy(tool)}
		if skills {
			row.Source = tool.Provider
		}
		listed = append(listed, row)
	}
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		if selection.IsSkillName(name) == skills {
			decision := selection.Decision{Choice: unseen[name], FromDefault: catalog.Choices.Names[name] != unseen[name]}
			listed = append(listed, listedTool{Name: name, State: unseen[name].Word(), Source: "not seen", why: decision.String()})
		}
	}
	return listed
}

func decidedBy(tool selection.Tool) string {
	choice := tool.Decision.Choice
	switch {
	case tool.Locked != "" && choice != selection.Block:
		return tool.Locked
	case tool.OffElsewhere && tool.State == selection.Inactive && choice != selection.Off:
		return "Pi's settings or another extension"
	case tool.Loaded && tool.Decision.PutsOnDemand():
		return "the model, which loaded it on demand"
	case tool.State == selection.Inactive && choice == selection.Ask:
		return "Pi, which has it off; it asks if it is switched on"
	case tool.State == selection.AskOnDemand:
		return tool.Decision.String() + "; it stays on demand"
	case !tool.Decision.NoWrites && !tool.Satisfies(tool.State, choice):
		return "Pi or another extension, over " + tool.Decision.String()
	}
	return tool.Decision.String()
}

func listCommand() *cobra.Command {
	var to target
	var asJSON, skills bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools, with their states and costs",
		Example: `  pairhelm tools list
  pairhelm tools list --default --json
  pairhelm tools list --skills`,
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
			if !asJSON {
				return printRows(cmd, catalog, skills)
			}
			key := "tools"
			if skills {
				key = "skills"
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{key: rows(catalog, skills)})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&skills, "skills", false, "list the skills instead")
	return to.addFlags(cmd)
}

func printRows(cmd *cobra.Command, catalog selection.Catalog, skills bool) error {
	lines := []string{"NAME\tSTATE\tSOURCE\tTOKENS\tDECIDED BY"}
	for _, row := range rows(catalog, skills) {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%d\t%s", kit.Line(row.Name), row.State, kit.Line(row.Source), row.Tokens, kit.Line(row.why)))
	}
	lines = append(lines, ruleLines(catalog, skills)...)
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return errors.Join(err, table.Flush())
}

// ruleLines lists the rules on names, and then those on arguments.
func ruleLines(catalog selection.Catalog, skills bool) (lines []string) {
	var onNames, onArguments []string
	for i, rule := range catalog.Choices.AllRules() {
		line := "  " + kit.Line(rule.String())
		if i >= len(catalog.Choices.Rules) {
			line += "  (from the default)"
		}
		switch {
		case selection.IsSkillName(rule.Glob) != skills:
		case rule.Call == "":
			onNames = append(onNames, line)
		case catalog.Fired[rule.Call] > 0:
			onArguments = append(onArguments, fmt.Sprintf("%s  ×%d", line, catalog.Fired[rule.Call]))
		default:
			onArguments = append(onArguments, line)
		}
	}
	if len(onNames) > 0 {
		lines = slices.Concat([]string{"", "Rules (a later one wins):"}, onNames)
	}
	if len(onArguments) > 0 {
		lines = slices.Concat(lines, []string{"", "Rules on arguments (block wins over ask, and ask over allow):"}, onArguments)
	}
	return lines
}
