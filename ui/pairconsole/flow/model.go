package flow

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/tasks"
)

const whichReviewer = "Which model reviews?"

// newTerms preselect the model that is in use here.
func newTerms(env *Env) consent.Terms {
	terms := env.Terms
	terms.Model, terms.Effort = env.State.LastReviewer()
	return terms
}

// chooseModel has the user pick from the account's models, and remembers the choice.
func chooseModel(env *Env, question string, terms consent.Terms, next func(consent.Terms) tea.Cmd) tea.Cmd {
	picked := func(terms consent.Terms) tea.Cmd {
		remember := env.Saves.Add(tasks.Save{Write: func(context.Context) error { return terms.Remember() }})
		return tea.Batch(remember, next(terms))
	}
	marker := env.State.Marker
	env.Status.Say(kit.Info, "Asking Codex for its models…")
	return tasks.Do(env.Work, func(ctx context.Context) tasks.Then {
		ready := make(chan error, 1)
		go func() { ready <- env.Runner.Ready(ctx) }()
		// Without a catalogue an id can still be typed.
		models, err := env.Runner.Models(ctx)
		notReady := <-ready
		model, effort := marker.Suggest()
		return func() tea.Cmd {
			if notReady != nil {
				return env.Status.Show(kit.Failed(notReady))
			}
			env.Status.Clear()
			if env.Dialogs.Open() {
				// The user has turned to something else, and may be typing.
				return nil
			}
			terms.Model = cmp.Or(terms.Model, model)
			terms.Effort = cmp.Or(terms.Effort, effort)
			picker.Reviewer{Dialogs: env.Dialogs, Terms: terms, Picked: picked}.Ask(question, models, err)
			return nil
		}
	})
}
