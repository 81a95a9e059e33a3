package flow

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/tasks"
)

// Ask puts the user's questions to the reviewer.
type Ask struct {
	Env *Env
	// OnAnswer gets the id of the finding or the question whose card has the answer.
	OnAnswer func(id string)

	draft string // A question that has had no answer.
}

// About asks about a finding, on the pairing's thread.
func (a *Ask) About(f finding.Finding) {
	env := a.Env
	pairing := env.State.Pairing.ID
	a.prompt("Ask the reviewer", f.Title, func(question string) tea.Cmd {
		ask := func(ctx context.Context) error { return env.Project.Ask(ctx, pairing, f, question) }
		return env.Jobs.Try(tasks.Asking, ask, func() tea.Cmd { return a.answered(f.ID) })
	})
}

// AboutLines asks about any code. An open pairing's consent covers that; without one, the
// user picks a model and agrees first. Any text that the lines have starts the question.
func (a *Ask) AboutLines(lines view.Comment, code string) {
	env := a.Env
	source := env.State.Changes.Sources[lines.File]
	a.prompt("Ask the reviewer about "+placeOf(lines), code, func(question string) tea.Cmd {
		lines.Text += question
		send := func(terms consent.Terms) tea.Cmd { return a.send(terms, lines, source) }
		if env.State.Open() {
			return send(env.State.Pairing.Terms)
		}
		return chooseModel(env, "Which model answers?", newTerms(env), func(terms consent.Terms) tea.Cmd {
			return a.askConsent(terms, lines, func() tea.Cmd { return send(terms) })
		})
	})
}

func (a *Ask) prompt(title, about string, asked func(question string) tea.Cmd) {
	a.Env.Dialogs.Show(&kit.Prompt{
		Title:    title,
		Text:     unindented(about),
		Lines:    kit.NewTextArea(a.draft, "your question"),
		Precious: true,
		Verb:     "ask",
		Check:    picker.NotEmpty,
		OnEnter: func(question string) tea.Cmd {
			a.draft = question
			return asked(question)
		},
	})
}

func (a *Ask) askConsent(terms consent.Terms, question view.Comment, agreed func() tea.Cmd) tea.Cmd {
	env := a.Env
	var facts consent.Facts
	prepare := func(context.Context) error {
		sends := consent.Factf("Sends", "your question and the lines of %s, with secrets masked", placeOf(question))
		facts = append(consent.Facts{sends}, consent.ReviewerFacts(terms)...)
		return nil
	}
	return env.Jobs.Try(tasks.Preparing, prepare, func() tea.Cmd {
		env.Dialogs.Show(&kit.Pager{
			Title: "Send this question to " + terms.Model + "?",
			Yes:   "agree",
			Lines: func(th *kit.Theme, width int) []string {
				return slices.Concat(sheet.FactLines(th, facts, width), []string{""}, kit.Wrap(question.Text, width))
			},
			OnYes: agreed,
		})
		return nil
	})
}

func (a *Ask) send(terms consent.Terms, question view.Comment, source string) tea.Cmd {
	env := a.Env
	subject := env.State.Subject()
	question, err := followed(question, source, env.State.Changes.Sources[question.File])
	ask := func(ctx context.Context) error {
		if err != nil {
			return err
		}
		return env.Project.AskAbout(ctx, terms, subject, question, env.Jobs.Report)
	}
	return env.Jobs.Try(tasks.Asking, ask, func() tea.Cmd {
		questions := env.State.Questions
		if len(questions) == 0 {
			return a.answered("")
		}
		return a.answered(questions[len(questions)-1].ID)
	})
}

func (a *Ask) answered(id string) tea.Cmd {
	a.draft = ""
	a.OnAnswer(id)
	return a.Env.Status.Say(kit.Success, "The reviewer has answered")
}
