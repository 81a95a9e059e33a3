package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/tasks"
)

// Ask puts the user's questions to the reviewer.
type Ask struct {
	Env *Env
	// OnAnswer gets the id of the finding whose card has the answer.
	OnAnswer func(id string)
}

// About asks about a finding, on the pairing's thread.
func (a *Ask) About(f finding.Finding) {
	env := a.Env
	pairing := env.State.Pairing.ID
	answered := func(err error) tea.Cmd {
		if err == nil {
			a.OnAnswer(f.ID)
		}
		return env.Status.Show(tasks.Outcome("The reviewer has answered", err))
	}
	env.Dialogs.Show(&kit.Prompt{
		Title:    "Ask the reviewer",
		Text:     f.Title,
		Lines:    kit.NewTextArea("", "your question"),
		Precious: true,
		Verb:     "ask",
		Check:    picker.NotEmpty,
		OnEnter: func(question string) tea.Cmd {
			ask := func(ctx context.Context) error { return env.Project.Ask(ctx, pairing, f, question) }
			return env.Jobs.Begin(tasks.Asking, ask, answered)
		},
	})
}
