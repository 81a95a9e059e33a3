package toolpanel

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

type defaultSavedMsg struct{ notice kit.Notice }

func (p *Panel) showPresets() tea.Cmd {
	presets, err := selection.Presets()
	chosen := p.stage.Selection(p.catalog.Tools)
	menu, deletions := &kit.Menu{Title: "Presets"}, &kit.Menu{Title: "Delete which preset?"}
	if err != nil {
		menu.Remark = err.Error()
	}
	for i, preset := range presets {
		about := "stage this preset"
		if i == 0 {
			about = "stage only what does not write"
		} else {
			deletions.Add(preset.Name, "", p.save("Deleted "+preset.Name, func() error { return selection.SavePreset(preset.Name, nil) }))
		}
		menu.Add(preset.Name, about, kit.Just(func() { p.stagePreset(preset) }))
	}
	menu.Add("Save this selection as…", "staged changes included", kit.Just(func() {
		p.dialogs.Show(&kit.Prompt{Title: "Name the preset", Input: kit.NewInput("", "an existing name replaces that preset"), Verb: "save", OnEnter: func(name string) tea.Cmd {
			return p.save("Saved the preset "+name, func() error { return selection.SavePreset(name, chosen) })()
		}})
	}))
	project, user := selection.ProjectDefault(p.Root), selection.UserDefault()
	menu.Add("Make it this project's default", "for new Pi sessions and MCP", p.save("Saved as this project's default", func() error { return project.Merge(chosen) }))
	menu.Add("Make it the default everywhere", "a project's own default wins", p.save("Saved as the default for all projects", func() error { return user.Merge(chosen) }))
	menu.Add("Clear this project's default", "", p.confirmClear("this project's default", project))
	menu.Add("Clear the default everywhere", "", p.confirmClear("the default for all projects", user))
	if len(presets) > 1 {
		menu.Add("Delete a preset…", "", kit.Just(func() { p.dialogs.Show(deletions) }))
	}
	p.dialogs.Show(menu)
	return nil
}

func (p *Panel) confirmClear(name string, file selection.Default) func() tea.Cmd {
	return kit.Just(func() {
		p.dialogs.Show(kit.Confirm{Title: "Clear " + name + "?", Text: "Its choices and blocks are forgotten. Running sessions keep theirs.",
			Yes: "clear", OnYes: p.save("Cleared "+name, file.Clear)})
	})
}

func (p *Panel) save(done string, write func() error) func() tea.Cmd {
	return func() tea.Cmd {
		return p.work.Do(func(context.Context) tea.Msg {
			if err := write(); err != nil {
				return kit.Failed(err)
			}
			return defaultSavedMsg{kit.Notice{Text: done, Tone: kit.Success}}
		})
	}
}

func (p *Panel) stagePreset(preset selection.Preset) {
	all := make([]*selection.Tool, len(p.catalog.Tools))
	for i := range all {
		all[i] = &p.catalog.Tools[i]
	}
	p.notice.Text = fmt.Sprintf("%s stages %s", preset.Name, kit.Count(p.stage.Set(all, preset.Choose), "change"))
	p.list.recount()
}
