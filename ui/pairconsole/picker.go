package pairconsole

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// picker asks for a model and then an effort. There is no default for either: its terms
// only say where the cursor starts.
type picker struct {
	dialogs *kit.Dialogs
	terms   pair.Terms
	picked  func(pair.Terms) tea.Cmd
}

// chooseReviewer leads to the consent sheet.
func (c *Console) chooseReviewer(terms pair.Terms) tea.Cmd {
	return c.chooseModel("Which model reviews?", terms, c.askConsent)
}

func (c *Console) chooseModel(question string, terms pair.Terms, next func(pair.Terms) tea.Cmd) tea.Cmd {
	if c.sheet == nil {
		terms.Model, terms.Effort = c.lastReviewer()
	}
	p := &picker{dialogs: &c.dialogs, terms: terms, picked: func(terms pair.Terms) tea.Cmd {
		return tea.Batch(c.save(save{write: func(context.Context) error { return terms.Remember() }}), next(terms))
	}}
	runner, marker := c.Runner, c.marker
	c.say(kit.Info, "Asking Codex for its models…")
	return c.do(func(ctx context.Context) then {
		models, err := runner.Models(ctx)
		model, effort := marker.Suggest()
		return func(c *Console) tea.Cmd {
			// Without a catalogue an id can still be typed, but not without Codex.
			if err != nil && codex.Describe(err).Kind == codex.KindMissing {
				return c.fail(err)
			}
			c.notice = kit.Notice{}
			p.terms.Model = cmp.Or(p.terms.Model, model)
			p.terms.Effort = cmp.Or(p.terms.Effort, effort)
			p.askModel(question, models, err)
			return nil
		}
	})
}

// lastReviewer is the model and effort in use here, unless the marker suggests its own.
func (s *state) lastReviewer() (model, effort string) {
	switch {
	case s.marker.Model != "":
	case s.pairing != nil:
		return s.pairing.Model, s.pairing.Effort
	case s.standing.Consent != nil:
		return s.standing.Consent.Model, s.standing.Consent.Effort
	}
	return "", ""
}

func (p *picker) askModel(question string, models []codex.Model, listErr error) {
	menu := &kit.Menu{Title: question}
	if listErr != nil {
		menu.Remark = listErr.Error()
	}
	if p.terms.Model != "" && !slices.ContainsFunc(models, func(m codex.Model) bool { return m.ID == p.terms.Model }) {
		models = append(models, codex.Model{ID: p.terms.Model, About: "not in Codex's catalogue"})
	}
	for _, model := range models {
		about := model.About
		if model.Upgrade != "" {
			about = "on its way out; try " + model.Upgrade
		}
		menu.Add(model.ID, about, func() tea.Cmd { return p.askEffort(model) })
	}
	menu.Add("Another…", "type an exact id", kit.Just(p.askExactModel))
	menu.Preselect(p.terms.Model)
	p.dialogs.Show(menu)
}

func (p *picker) askExactModel() {
	p.dialogs.Show(&kit.Prompt{Title: "Exact model id", Input: kit.NewInput("", "such as gpt-6-sol"),
		Check: func(id string) error {
			_, err := pair.Terms{Model: id, Effort: "low"}.Checked()
			return err
		},
		OnEnter: func(id string) tea.Cmd { return p.askEffort(codex.Model{ID: id}) }})
}

func (p *picker) askEffort(model codex.Model) tea.Cmd {
	efforts := model.Efforts
	if efforts == nil {
		efforts = strings.Fields("low medium high xhigh max")
	}
	menu := &kit.Menu{Title: "How much effort from " + model.ID + "?", Remark: model.Notice()}
	for _, effort := range efforts {
		menu.Add(effort, "", func() tea.Cmd {
			p.terms.Model, p.terms.Effort = model.ID, effort
			return p.picked(p.terms)
		})
	}
	menu.Preselect(p.terms.Effort)
	p.dialogs.Show(menu)
	return nil
}
