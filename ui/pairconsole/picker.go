package pairconsole

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// chooseReviewer asks for the model and then the effort. There is no default for either.
func (c *Console) chooseReviewer(terms pair.Terms, next func(pair.Terms) tea.Cmd) tea.Cmd {
	runner, marker := c.Runner, c.marker
	return c.do(func(ctx context.Context) then {
		models, err := runner.Models(ctx)
		terms.Model, terms.Effort = marker.Suggest()
		return func(c *Console) tea.Cmd {
			// Without a catalogue an id can still be typed, but not without Codex.
			if c.fail(err); err == nil || codex.Describe(err).Kind != codex.KindMissing {
				c.pickModel(terms, models, next)
			}
			return nil
		}
	})
}

func (c *Console) pickModel(terms pair.Terms, models []codex.Model, next func(pair.Terms) tea.Cmd) {
	pick := func(model codex.Model) tea.Cmd {
		terms.Model = model.ID
		c.pickEffort(terms, model.Efforts, next)
		return nil
	}
	menu, listed := &kit.Menu{Title: "Which model reviews?"}, terms.Model == ""
	for _, model := range models {
		listed = listed || model.ID == terms.Model
		menu.Add(model.ID, model.About, func() tea.Cmd { return pick(model) })
	}
	if !listed {
		menu.Add(terms.Model, "not in Codex's catalogue", func() tea.Cmd { return pick(codex.Model{ID: terms.Model}) })
	}
	menu.Add("Another…", "type an exact id", kit.Just(func() {
		c.dialogs.Show(&kit.Prompt{Title: "Exact model id", Input: kit.NewInput("", "such as gpt-5.5"),
			Check: func(id string) error {
				_, err := pair.Terms{Model: id, Effort: "low"}.Checked()
				return err
			},
			OnEnter: func(id string) tea.Cmd { return pick(codex.Model{ID: id}) }})
	}))
	menu.Preselect(terms.Model)
	c.dialogs.Show(menu)
}

func (c *Console) pickEffort(terms pair.Terms, efforts []string, next func(pair.Terms) tea.Cmd) {
	if efforts == nil {
		efforts = strings.Fields("low medium high xhigh max")
	}
	menu := &kit.Menu{Title: "How much effort from " + terms.Model + "?"}
	for _, effort := range efforts {
		menu.Add(effort, "", func() tea.Cmd {
			terms.Effort = effort
			c.fail(terms.Remember())
			return next(terms)
		})
	}
	menu.Preselect(terms.Effort)
	c.dialogs.Show(menu)
}

func (c *Console) pickScope() {
	terms := c.sheet.terms
	choose := func(scope pair.Scope) tea.Cmd {
		terms.Scope = scope
		return c.askConsent(terms)
	}
	named := func(title, preset string, scope func(string) pair.Scope) func() tea.Cmd {
		return kit.Just(func() {
			c.dialogs.Show(&kit.Prompt{Title: title, Input: kit.NewInput(preset, ""), Check: notEmpty, OnEnter: func(name string) tea.Cmd { return choose(scope(name)) }})
		})
	}
	menu := &kit.Menu{Title: "What is to be reviewed?"}
	menu.Add("Uncommitted work", "with new files", func() tea.Cmd { return choose(pair.Scope{}) })
	menu.Add("Staged work", "", func() tea.Cmd { return choose(pair.Scope{Staged: true}) })
	menu.Add("This branch…", "its commits, against a base", named("Base branch", "main", func(name string) pair.Scope { return pair.Scope{Base: name} }))
	menu.Add("One commit…", "", named("Commit", "HEAD", func(name string) pair.Scope { return pair.Scope{Commit: name} }))
	c.dialogs.Show(menu)
}
