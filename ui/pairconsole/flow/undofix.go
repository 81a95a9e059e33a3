package flow

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/fix"
	"pairhelm/session/undo"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/tasks"
)

const notTakenBack = "Not taken back"

// Undo takes the last fix back. It asks only if some of the fix must stay.
func (f *Fix) Undo() tea.Cmd {
	env := f.Env
	var reversal *undo.Reversal
	plan := func(ctx context.Context) (err error) {
		reversal, err = undo.Open(env.Project.Root).Plan(ctx, undo.Request{Only: undo.Fix})
		if errors.Is(err, undo.ErrNone) {
			return nil
		}
		if err != nil || len(reversal.Conflicts) > 0 {
			return err
		}
		_, err = fix.Reverse(ctx, env.Project, reversal, finding.User)
		return err
	}
	planned := func() tea.Cmd {
		switch {
		case reversal == nil:
			return env.Status.Say(kit.Warning, "There is no fix to take back")
		case len(reversal.Conflicts) == 0:
			return f.sayUndone(reversal)
		}
		env.Dialogs.Show(&kit.Pager{
			Title: reversal.Question(),
			Yes:   "undo the rest",
			Lines: func(_ *kit.Theme, width int) []string {
				return kit.Wrap(reversal.Describe()+"\n\n"+reversal.Diff, width)
			},
			OnYes: func() tea.Cmd { return f.undoTheRest(reversal) },
		})
		return nil
	}
	return env.Saves.Add(tasks.Save{Write: plan, Failure: notTakenBack, Saved: planned})
}

func (f *Fix) undoTheRest(reversal *undo.Reversal) tea.Cmd {
	project := f.Env.Project
	return f.Env.Saves.Add(tasks.Save{
		Write: func(ctx context.Context) error {
			_, err := fix.Reverse(ctx, project, reversal, finding.User)
			return err
		},
		Failure: notTakenBack,
		Saved:   func() tea.Cmd { return f.sayUndone(reversal) },
	})
}

func (f *Fix) sayUndone(reversal *undo.Reversal) tea.Cmd {
	return f.Env.Feed.OnceRead(func() tea.Cmd { return f.Env.Status.Say(kit.Success, reversal.Done()) })
}
