package toolscmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/git"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

func checkCommand() *cobra.Command {
	var to target
	return to.addFlags(&cobra.Command{
		Use:   "check TOOL [COMMAND|PATH|URL]",
		Short: "Say whether a call would run, ask or be blocked",
		Long: `Print allow, ask or block for a call, and on the next line the rule that decides,
if one does. Nothing is run. It exits 0 whichever it prints.`,
		Example: `  pairhelm tools check bash 'cd api && git push'
  pairhelm tools check --default read .env`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 || len(args) > 2 || rules.IsRule(args[0]):
				return errors.New("give a tool, and then its command, path or URL as one quoted argument, as in: bash 'git push'")
			case len(args) == 1 && rules.Kinds(args[0]) != nil:
				return fmt.Errorf("give the command, path or URL to check %s with", args[0])
			}
			return nil
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return to.toolNames(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return to.check(cmd, args[0], strings.Join(args[1:], ""))
		},
	})
}

func (t *target) check(cmd *cobra.Command, name, argument string) error {
	found, err := t.find(cmd.Context())
	if err != nil {
		return err
	}
	catalog, err := found.Load(cmd.Context())
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	tool := toolNamed(catalog, name)
	set := rules.Set{Rules: catalog.Choices.CallRules(), Tools: wholeLimits(catalog, tool), Guarded: stopsAnyTool(catalog.Choices), Dir: dir, Roots: []string{git.Root(dir)}}
	verdict := set.Judge(name, argument)

	lines := []string{string(verdict.Action)}
	if len(verdict.Reasons) > 0 {
		lines = append(lines, kit.Line(decider(catalog, verdict.Reasons[0])))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n"))
	switch {
	case tool.Decision.Choice == selection.Off:
		printNotes(cmd, []string{name + " is off, so the model cannot call it."})
	case len(verdict.Reasons) > 0 && verdict.Reasons[0].Cause == rules.MayFit:
		printNotes(cmd, []string{verdict.Reasons[0].String() + "."})
	case catalog.Find(name).Name == "" && rules.Kinds(name) == nil:
		printNotes(cmd, []string{fmt.Sprintf("no tool is called %q now.", name)})
	}
	return err
}

// toolNamed also decides on a tool that Pi has not shown yet.
func toolNamed(catalog selection.Catalog, name string) selection.Tool {
	tool := catalog.Find(name)
	if tool.Name == "" {
		tool = selection.Tool{Name: name, ReadOnly: slices.Equal(rules.Kinds(name), []string{rules.Read})}
		tool.Decision = catalog.Choices.Decider().Decide(&tool)
	}
	return tool
}

// wholeLimits gives rules.Set.Tools for a call of the tool.
func wholeLimits(catalog selection.Catalog, tool selection.Tool) map[string]rules.Action {
	limited := []selection.Tool{tool}
	if tool.Name == rules.Bash {
		limited = append(limited, toolNamed(catalog, "edit"), toolNamed(catalog, "write"))
	}
	limits := map[string]rules.Action{}
	for _, one := range limited {
		isOff := one.Decision.Choice == selection.Off && one.Name == tool.Name
		switch {
		case one.Decision.Choice == selection.Block, one.Decision.NoWrites, isOff:
			limits[one.Name] = rules.Block
		case one.Decision.Asks() && !one.Allowed:
			limits[one.Name] = rules.Ask
		}
	}
	return limits
}

func stopsAnyTool(choices selection.Choices) bool {
	for _, choice := range choices.AllNames() {
		if choice.StopsCalls() {
			return true
		}
	}
	return slices.ContainsFunc(choices.AllRules(), func(rule selection.Rule) bool { return rule.ReadOnly || rule.Choice.StopsCalls() })
}

// decider spells a reason as the user typed it.
func decider(catalog selection.Catalog, reason rules.Reason) string {
	switch {
	case reason.IsRule():
		return reason.Rule.Text
	case reason.Cause != rules.WholeTool:
		return reason.String()
	}
	decision := toolNamed(catalog, reason.Rule.Text).Decision
	return cmp.Or(decision.Follows, decision.Rule.Subject(), reason.Rule.Text)
}
