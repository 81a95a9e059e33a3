package paircmd

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pairhelm/session/pair/fix"
	"pairhelm/session/undo"
	"pairhelm/ui/kit"
)

// UndoCommand is `pairhelm undo`. If onReversed is set, it is told of each undo or redo that
// was written.
func (e Env) UndoCommand(onReversed func(*undo.Reversal)) *cobra.Command {
	var (
		request   undo.Request
		list, yes bool
	)
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back the latest task, patch or fix",
		Long: `Take back the latest task, patch or fix that changed something in this project, or the one
with the given ID. Run again, it goes one further back.

It shows the diff and asks, since what you edited during a task is in it too. A later edit is
never overwritten: a file that conflicts stays as it is, and you can undo the rest.`,
		Example: `  pairhelm undo
  pairhelm undo --list
  pairhelm undo 3 --yes
  pairhelm undo --redo`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			history := undo.Open(e.Project().Root)
			if list {
				return listChanges(cmd, history, args)
			}
			if len(args) > 0 {
				id, err := strconv.Atoi(strings.TrimSpace(args[0]))
				if err != nil || id < 1 {
					return usagef("%q is not the number of a change; `pairhelm undo --list` shows them", args[0])
				}
				request.ID = id
			}
			reversal, err := history.Plan(cmd.Context(), request)
			if err != nil {
				return err
			}
			if agreed, err := e.confirmReversal(cmd, reversal, yes); !agreed {
				return err
			}
			err = e.reverse(cmd, reversal)
			if err == nil && onReversed != nil {
				onReversed(reversal)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the changes, the latest first")
	cmd.Flags().BoolVar(&request.Redo, "redo", false, "take an undo back")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do it without being asked, but for any files that conflict")
	cmd.MarkFlagsMutuallyExclusive("list", "redo")
	return cmd
}

func listChanges(cmd *cobra.Command, history undo.History, args []string) error {
	if len(args) > 0 {
		return usagef("--list shows every change, so it takes no ID")
	}
	entries, err := history.List(cmd.Context())
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return say(cmd, "No task, patch or fix has changed this project.")
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWHEN\tKIND\tSTATE\tFILES\tWHAT")
	for _, entry := range entries {
		what := fmt.Sprintf("%.60s", kit.Line(entry.Summary))
		if files := entry.Files(); len(files) > 0 {
			what += " (" + kit.Line(someOf(files, 3)) + ")"
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%s\n",
			entry.ID, entry.Time.Local().Format("Jan 02 15:04"), entry.Kind, stateOf(entry), len(entry.Files()), strings.TrimSpace(what))
	}
	_ = table.Flush()
	return say(cmd, strings.TrimRight(text.String(), "\n"))
}

func stateOf(entry undo.Entry) string {
	switch {
	case entry.Running:
		return "running"
	case entry.PartlyUndone():
		return "partly undone"
	case !entry.UndoneAt.IsZero():
		return "undone"
	case entry.Killed:
		return "killed"
	}
	return "applied"
}

func someOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// confirmReversal shows what would change, and succeeds only on --yes or a person's yes.
func (e Env) confirmReversal(cmd *cobra.Command, reversal *undo.Reversal, yes bool) (agreed bool, err error) {
	// The list comes last, so that a long diff cannot push it out of sight.
	text := strings.TrimLeft(reversal.Diff+"\n"+reversal.Describe(), "\n")
	if yes || !e.canAsk() {
		if err := say(cmd, text); err != nil || yes {
			return err == nil, err
		}
		return false, errors.New("there is no terminal on which to ask, so nothing was changed; pass --yes to do this")
	}
	agreed, err = e.User.Confirm(cmd.Context(), text, reversal.Question())
	if err == nil && !agreed {
		err = say(cmd, "Nothing was changed.")
	}
	return agreed, err
}

func (e Env) reverse(cmd *cobra.Command, reversal *undo.Reversal) error {
	findings, err := fix.Reverse(cmd.Context(), e.Project(), reversal, e.User.Actor())
	if err != nil {
		return err
	}
	text := reversal.Done()
	if len(findings) > 0 {
		text += " It is the fix for " + strings.Join(findings, ", ") + "."
	}
	if !reversal.Redo {
		text += e.hint(" `pairhelm undo --redo` puts it back.")
	}
	return say(cmd, text)
}
