package pairconsole

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// chooseReviewer asks for the model and then the effort, and opens the consent sheet.
// There is no default for either.
func (c *Console) chooseReviewer(terms pair.Terms) tea.Cmd {
	runner, marker := c.Runner, c.marker
	if c.sheet == nil {
		terms.Model, terms.Effort = "", ""
		if c.pairing != nil && marker.Model == "" {
			terms.Model, terms.Effort = c.pairing.Model, c.pairing.Effort
		} else if consent := c.standing.Consent; consent != nil && marker.Model == "" {
			terms.Model, terms.Effort = consent.Model, consent.Effort
		}
	}
	c.notice = kit.Notice{Text: "Asking Codex for its models…"}
	return c.do(func(ctx context.Context) then {
		models, err := runner.Models(ctx)
		model, effort := marker.Suggest()
		terms.Model, terms.Effort = cmp.Or(terms.Model, model), cmp.Or(terms.Effort, effort)
		return func(c *Console) tea.Cmd {
			// Without a catalogue an id can still be typed, but not without Codex.
			if c.notice = (kit.Notice{}); err != nil && codex.Describe(err).Kind == codex.KindMissing {
				return c.fail(err)
			}
			menu := c.modelMenu(terms, models)
			if err != nil {
				menu.Remark = err.Error()
			}
			c.dialogs.Show(menu)
			return nil
		}
	})
}

func (c *Console) modelMenu(terms pair.Terms, models []codex.Model) *kit.Menu {
	pick := func(model codex.Model) tea.Cmd {
		terms.Model = model.ID
		c.pickEffort(terms, model.Efforts)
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
	return menu
}

func (c *Console) pickEffort(terms pair.Terms, efforts []string) {
	if efforts == nil {
		efforts = strings.Fields("low medium high xhigh max")
	}
	menu := &kit.Menu{Title: "How much effort from " + terms.Model + "?"}
	for _, effort := range efforts {
		menu.Add(effort, "", func() tea.Cmd {
			terms.Effort = effort
			return tea.Batch(c.save(save{write: func(context.Context) error { return terms.Remember() }}), c.askConsent(terms))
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
