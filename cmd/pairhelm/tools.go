package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pairhelm/cmd/pairhelm/pihost"
	"pairhelm/session/selection"
	"pairhelm/session/worktree"
	"pairhelm/tools"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel"
)

// toolsTarget is what the flags of a tools subcommand point at.
type toolsTarget struct {
	projectDefault bool
	session        string
}

func (t *toolsTarget) addFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&t.projectDefault, "default", false, "use the project default, not the running Pi session")
	cmd.Flags().StringVar(&t.session, "session", "", "which Pi session, by its `ID` (the start is enough) or its process id")
	cmd.MarkFlagsMutuallyExclusive("default", "session")
	return cmd
}

func (t *toolsTarget) find(ctx context.Context) (toolpanel.Editor, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	root := worktree.Root(dir)
	if t.projectDefault {
		return toolpanel.ProjectDefault{Root: root, Registry: tools.New()}, nil
	}
	running := pihost.Sessions(ctx, root)
	if len(running) == 0 {
		return nil, fmt.Errorf("no Pi session is running in %s; add --default for the project default, which new sessions start from", root)
	}
	matching := slices.DeleteFunc(slices.Clone(running), func(session *pihost.Live) bool { return strconv.Itoa(session.PID) != t.session })
	if len(matching) == 0 {
		matching = slices.DeleteFunc(slices.Clone(running), func(session *pihost.Live) bool { return !strings.HasPrefix(session.ID, t.session) })
	}
	if len(matching) == 1 {
		return matching[0], nil
	}
	problem := "several Pi sessions are running here"
	if len(matching) == 0 {
		problem = fmt.Sprintf("no Pi session here has the id %q", t.session)
	}
	lines := []string{problem + "; choose with --session ID:"}
	for _, session := range running {
		lines = append(lines, "  "+session.ID+"  "+session.Title())
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

// edit applies an edit, and prints what became of the tools.
func (t *toolsTarget) edit(cmd *cobra.Command, edit selection.Edit) error {
	target, err := t.find(cmd.Context())
	if err != nil {
		return err
	}
	before, err := target.Load(cmd.Context())
	if err != nil {
		return err
	}
	if err := checkRemovals(before.Choices, edit); err != nil {
		return err
	}
	after, err := target.Edit(cmd.Context(), before.Branch, edit)
	if err != nil {
		return err
	}
	changes := selection.Differences(before, after)
	if len(changes) == 0 {
		changes = []string{"No tool changes now."}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved for %s.\n%s\n", target.Title(), kit.Text(strings.Join(changes, "\n")))
	printNotes(cmd, slices.Concat(surprises(edit, after), after.Remarks))
	return err
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.PrintErrln("Note:", kit.Line(note))
	}
}

// checkRemovals refuses to take back what was never chosen, which is most likely a typo.
func checkRemovals(choices selection.Choices, edit selection.Edit) error {
	chosen := slices.Concat(slices.Sorted(maps.Keys(choices.Names)), choices.WereOn)
	for _, rule := range choices.Rules {
		chosen = append(chosen, rule.Subject())
	}
	removed := slices.Clone(edit.Forget)
	for _, rule := range edit.Drop {
		removed = append(removed, rule.Subject())
	}
	for _, subject := range removed {
		if !slices.Contains(chosen, subject) {
			return fmt.Errorf("nothing is chosen for %q; there are choices for: %s", subject, selection.ListNames(chosen)+kit.When(len(chosen) == 0, "nothing"))
		}
	}
	return nil
}

// surprises names the tools that an edit did not bring to the state that it asked for.
func surprises(edit selection.Edit, after selection.Catalog) (notes []string) {
	unknown := maps.Clone(edit.Names)
	unmatched := slices.Clone(edit.Rules)
	byReason := map[string][]string{}
	for i := range after.Tools {
		tool := &after.Tools[i]
		asked := edit.Names[tool.Name]
		delete(unknown, tool.Name)
		for _, rule := range edit.Rules {
			if rule.Fits(tool) {
				asked = rule.Choice
				unmatched = slices.DeleteFunc(unmatched, func(other selection.Rule) bool { return other == rule })
			}
		}
		if asked != "" && tool.State.Choice() != asked {
			reason := whyNotAsAsked(tool, asked)
			byReason[reason] = append(byReason[reason], tool.Name)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		notes = append(notes, selection.ListNames(byReason[reason])+": "+reason)
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		notes = append(notes, fmt.Sprintf("no tool is called %q now; the choice holds if one appears.", name))
	}
	for _, rule := range unmatched {
		notes = append(notes, fmt.Sprintf("no tool matches %q now; the rule holds for any that appears.", rule.Glob))
	}
	return notes
}

func whyNotAsAsked(tool *selection.Tool, asked selection.Choice) string {
	switch {
	case tool.Decision.Choice != asked:
		return "a choice by name wins over a rule; 'pairhelm tools unset NAME' takes it back."
	case tool.Locked != "":
		return tool.Locked + "."
	case tool.State == selection.OnDemand && asked == selection.Off:
		return "off leaves it on demand, where the model can still run it; block stops it."
	case tool.ProxyOnly:
		return "only pi-mcp-adapter's proxy reaches it, so it stays on demand."
	}
	return fmt.Sprintf("Pi's flags, its settings or another extension keep it %s.", tool.State)
}

// toolsSubcommands are the Tools screen's work, for scripts.
func toolsSubcommands() []*cobra.Command {
	return []*cobra.Command{toolsListCommand(), toolsSetCommand(), toolsUnsetCommand(), toolsPresetCommand()}
}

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
		rows = append(rows, listedTool{Name: tool.Name, State: tool.State.Choice().Word(), Source: tool.Source, Tokens: tool.Tokens, why: tool.Decision.String()})
	}
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		rows = append(rows, listedTool{Name: name, State: unseen[name].Word(), Source: "not seen", why: selection.Decision{Choice: unseen[name]}.String()})
	}
	return rows
}

func toolsListCommand() *cobra.Command {
	var target toolsTarget
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools, with their states and costs",
		Example: `  pairhelm tools list
  pairhelm tools list --default --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := target.find(cmd.Context())
			if err != nil {
				return err
			}
			catalog, err := found.Load(cmd.Context())
			if err != nil {
				return err
			}
			printNotes(cmd, catalog.Remarks)
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"tools": toolRows(catalog)})
			}
			return printTools(cmd, catalog)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return target.addFlags(cmd)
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

func toolsSetCommand() *cobra.Command {
	var target toolsTarget
	return target.addFlags(&cobra.Command{
		Use:   "set STATE PATTERN...",
		Short: "Switch tools on or off, put them on demand, ask first, or block them",
		Long: `Give tools a state: on, off, demand, ask or block.

A pattern is a tool's name, or a glob with *, ? or [a-z]. A glob is kept as a rule, so
it also holds for tools that appear later. A choice by name wins over a rule, and a
later rule wins over an earlier one.`,
		Example: `  pairhelm tools set ask bash
  pairhelm tools set --default block 'mcp__tracker__delete_*'`,
		Args: cobra.MinimumNArgs(2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return selection.Words(), cobra.ShellCompDirectiveNoFileComp
			}
			return target.toolNames(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			edit, err := setting(args[0], args[1:])
			if err != nil {
				return usagef("%w", err)
			}
			return target.edit(cmd, edit)
		},
	})
}

// toolNames is for completion, which has nowhere to show an error.
func (t *toolsTarget) toolNames(ctx context.Context) (names []string) {
	found, err := t.find(ctx)
	if err != nil {
		return nil
	}
	catalog, _ := found.Load(ctx)
	for _, row := range toolRows(catalog) {
		names = append(names, kit.Line(row.Name))
	}
	return names
}

// setting reads the arguments of 'tools set'.
func setting(state string, patterns []string) (selection.Edit, error) {
	edit := selection.Edit{Names: selection.Changes{}}
	var choice selection.Choice
	if choice.UnmarshalText([]byte(state)) != nil {
		return edit, fmt.Errorf("there is no state %q; choose from %s", state, strings.Join(selection.Words(), ", "))
	}
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		if pattern == "" || strings.ContainsAny(pattern, ", \t\n") {
			return edit, fmt.Errorf("%q is not a name or a glob; give each as an argument of its own", pattern)
		}
		if !selection.IsGlob(pattern) {
			edit.Names[pattern] = choice
			continue
		}
		rule, err := selection.GlobRule(pattern, choice)
		if err != nil {
			return edit, err
		}
		if !slices.Contains(edit.Rules, rule) {
			edit.Rules = append(edit.Rules, rule)
		}
	}
	return edit, nil
}

func toolsUnsetCommand() *cobra.Command {
	var target toolsTarget
	return target.addFlags(&cobra.Command{
		Use:   "unset PATTERN...",
		Short: "Take back a choice by name, or a rule",
		Example: `  pairhelm tools unset bash 'mcp__tracker__delete_*'
  pairhelm tools unset --default read-only 'server tracker'`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var edit selection.Edit
			for _, subject := range args {
				if rule, isRule := selection.RuleAbout(subject); isRule {
					edit.Drop = append(edit.Drop, rule)
				} else {
					edit.Forget = append(edit.Forget, subject)
				}
			}
			return target.edit(cmd, edit)
		},
	})
}

func toolsPresetCommand() *cobra.Command {
	var target toolsTarget
	return target.addFlags(&cobra.Command{
		Use:   "preset NAME",
		Short: "Apply a preset, such as read-only",
		Long:  "Apply a preset. read-only is built in; p on the Tools screen saves your own.",
		Example: `  pairhelm tools preset read-only
  pairhelm tools preset read-only --default`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			names, _ := selection.PresetNames()
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			preset, err := selection.FindPreset(args[0])
			if errors.Is(err, selection.ErrNoPreset) {
				return usagef("%w", err)
			}
			if err != nil {
				return err
			}
			return target.edit(cmd, selection.Edit{Preset: &preset.Choices})
		},
	})
}
