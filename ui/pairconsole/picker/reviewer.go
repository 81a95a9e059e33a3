// Package picker has the console's menus for choosing a reviewer and a scope.
package picker

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
)

// Reviewer asks for a model and then an effort. There is no default for either: its terms
// only say where the cursor starts.
type Reviewer struct {
	Dialogs *kit.Dialogs
	Terms   consent.Terms
	Picked  func(consent.Terms) tea.Cmd
}

// Ask offers the models. If listing them failed, it says so, and an id can still be typed.
func (p Reviewer) Ask(question string, models []codex.Model, listErr error) {
	menu := &kit.Menu{Title: question}
	if listErr != nil {
		menu.Remark = listErr.Error()
	}
	if p.Terms.Model != "" && !slices.ContainsFunc(models, func(m codex.Model) bool { return m.ID == p.Terms.Model }) {
		models = append(models, codex.Model{ID: p.Terms.Model, About: "not in Codex's catalogue"})
	}
	for _, model := range models {
		about := model.About
		if model.Upgrade != "" {
			about = "on its way out; try " + model.Upgrade
		}
		menu.Add(model.ID, about, func() tea.Cmd { return p.askEffort(model) })
	}
	menu.Add("Another…", "type an exact id", kit.Just(p.askExactModel))
	menu.Preselect(p.Terms.Model)
	p.Dialogs.Show(menu)
}

func (p Reviewer) askExactModel() {
	p.Dialogs.Show(&kit.Prompt{
		Title: "Exact model id",
		Input: kit.NewInput("", "such as gpt-6.2-sol"),
		Check: func(id string) error {
			_, err := consent.Terms{Model: id, Effort: "low"}.Checked()
			return err
		},
		OnEnter: func(id string) tea.Cmd { return p.askEffort(codex.Model{ID: id}) },
	})
}

func (p Reviewer) askEffort(model codex.Model) tea.Cmd {
	efforts := model.Efforts
	if efforts == nil {
		efforts = strings.Fields("low medium high xhigh max")
	}
	menu := &kit.Menu{Title: "How much effort from " + model.ID + "?", Remark: model.Notice()}
	for _, effort := range efforts {
		menu.Add(effort, "", func() tea.Cmd {
			p.Terms.Model, p.Terms.Effort = model.ID, effort
			return p.Picked(p.Terms)
		})
	}
	menu.Preselect(p.Terms.Effort)
	p.Dialogs.Show(menu)
	return nil
}
