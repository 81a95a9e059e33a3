package toolscmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/selection"
)

func setCommand() *cobra.Command {
	var to target
	var edit selection.Edit
	return to.addFlags(&cobra.Command{
		Use:   "set STATE PATTERN...",
		Short: "Switch tools on or off, put them on demand, ask first, or block them",
		Long: `Give tools a state: on, off, demand, ask or block.

A pattern is a tool's name, a glob with *, ? or [a-z], or 'server NAME' for all the
tools of an MCP server. A glob or a server is kept as a rule, so it also holds for tools
that appear later. A choice by name wins over a rule, and a later rule over an earlier one.

A rule on arguments, such as 'bash(git push *)', 'read(**/.env)', 'edit(migrations/**)' or
'web_fetch(*.example.com)', takes allow, ask or block. A skill, 'skill:NAME', is on or off.`,
		Example: `  pairhelm tools set ask bash
  pairhelm tools set allow 'bash(go test *)'
  pairhelm tools set --default block 'mcp__tracker__delete_*'
  pairhelm tools set --everywhere off skill:pdf`,
		Args: func(_ *cobra.Command, args []string) (err error) {
			edit, err = parseSet(args)
			return err
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return states(), cobra.ShellCompDirectiveNoFileComp
			}
			return to.toolNames(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return to.edit(cmd, edit) },
	})
}

func states() []string { return append(selection.Words(), selection.Allow.Word()) }

func parseSet(args []string) (edit selection.Edit, err error) {
	known := strings.Join(selection.Words(), ", ")
	if len(args) < 2 {
		return edit, fmt.Errorf("give a state (%s) and then one or more names or globs", known)
	}
	state, patterns := args[0], args[1:]
	var choice selection.Choice
	if choice.UnmarshalText([]byte(state)) != nil {
		return edit, fmt.Errorf("there is no state %q; choose from %s, or allow for a rule on arguments", state, known)
	}
	for _, pattern := range patterns {
		if err := edit.Add(choice, pattern); err != nil {
			return edit, err
		}
	}
	return edit, nil
}

func unsetCommand() *cobra.Command {
	var to target
	return to.addFlags(&cobra.Command{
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
			return to.edit(cmd, edit)
		},
	})
}

func presetCommand() *cobra.Command {
	var to target
	var preset selection.Preset
	var readErr error
	return to.addFlags(&cobra.Command{
		Use:   "preset NAME",
		Short: "Apply a preset, such as read-only",
		Long:  "Apply a preset. read-only is built in; p on the Tools screen saves your own.",
		Example: `  pairhelm tools preset read-only
  pairhelm tools preset read-only --default`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), func(_ *cobra.Command, args []string) error {
			// An unknown name is a mistake in the arguments, and a damaged file is not.
			preset, readErr = selection.FindPreset(args[0])
			if errors.Is(readErr, selection.ErrNoPreset) {
				return readErr
			}
			return nil
		}),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			names, _ := selection.PresetNames()
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if readErr != nil {
				return readErr
			}
			return to.edit(cmd, selection.Edit{Preset: &preset.Choices})
		},
	})
}

func resetCommand() *cobra.Command {
	var to target
	return to.addFlags(&cobra.Command{
		Use:   "reset",
		Short: "Put a session back to the defaults",
		Long: `Put a session back to the defaults, and forget its own choices, rules and preset.

With --default or --everywhere, clear that default.`,
		Example: `  pairhelm tools reset
  pairhelm tools reset --default`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return to.edit(cmd, selection.Edit{Reset: true}) },
	})
}
