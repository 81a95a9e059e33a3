package toolpanel

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

// presetsMsg is the presets as they are on disk.
type presetsMsg struct {
	presets []selection.Preset
	err     error
}

// savedMsg says that a preset or a default has been written.
type savedMsg struct {
	notice  kit.Notice
	presets presetsMsg
}

func readPresets() presetsMsg {
	presets, err := selection.Presets()
	return presetsMsg{presets: presets, err: err}
}

// presetsDialog is the menu that stages and saves presets, and makes and clears defaults.
type presetsDialog struct {
	root    string
	work    *kit.Work
	dialogs *kit.Dialogs
	stage   *stage.Stage
	staged  func(kit.Notice) // Called after each change to the stage.

	read  presetsMsg
	tools []selection.Tool
	menu  kit.Menu
}

// open shows the menu at once on the presets last read, so that keys typed after p reach
// it. Then it looks for those that another terminal has saved since.
func (p *presetsDialog) open(tools []selection.Tool) tea.Cmd {
	p.tools = tools
	p.menu = p.newMenu()
	p.dialogs.Show(&p.menu)
	return p.work.Do(func(context.Context) tea.Msg { return readPresets() })
}

func (p *presetsDialog) take(read presetsMsg) {
	sameChoices := func(a, b selection.Preset) bool { return reflect.DeepEqual(a.Choices, b.Choices) }
	changed := !slices.EqualFunc(read.presets, p.read.presets, sameChoices) || (read.err == nil) != (p.read.err == nil)
	p.read = read
	if changed {
		p.menu = p.newMenu()
	}
}

func (p *presetsDialog) newMenu() kit.Menu {
	choices, tools := p.stage.Choices(), p.tools
	chosen := func() selection.Choices { return choices.Standalone(tools) }
	menu := kit.Menu{Title: "Presets"}
	if p.read.err != nil {
		menu.Remark = p.read.err.Error()
	}
	builtIn, saved := p.read.presets[0], p.read.presets[1:]
	menu.Add(builtIn.Name, "stage only what does not write", kit.Just(func() { p.stagePreset(builtIn) }))
	for _, preset := range saved {
		menu.Add(preset.Name, "stage this preset", kit.Just(func() { p.stagePreset(preset) }))
	}
	menu.Add("Save this selection as…", "staged changes included", kit.Just(func() { p.askPresetName(chosen) }))

	root := p.root
	menu.Add("Make it this project's default", "for new Pi sessions and MCP",
		p.save("Saved as this project's default", func() error { return selection.ProjectDefault(root).Replace(chosen(), tools) }))
	menu.Add("Make it the default everywhere", "a project's own default wins",
		p.save("Saved as the default for all projects", func() error { return selection.UserDefault().Replace(chosen(), tools) }))
	menu.Add("Clear this project's default", "", p.confirmClear("this project's default", func() error { return selection.ProjectDefault(root).Clear() }))
	menu.Add("Clear the default everywhere", "", p.confirmClear("the default for all projects", selection.UserDefault().Clear))
	if rules := choices.AllRules(); len(rules) > 0 {
		menu.Add("Remove a rule…", kit.Count(len(rules), "rule"), kit.Just(func() { p.showRules(rules) }))
	}
	if len(saved) > 0 {
		menu.Add("Delete a preset…", "", kit.Just(func() { p.showDeletions(saved) }))
	}
	return menu
}

func (p *presetsDialog) askPresetName(chosen func() selection.Choices) {
	p.dialogs.Show(&kit.Prompt{
		Title: "Name the preset", Input: kit.NewInput("", "an existing name replaces that preset"), Verb: "save",
		OnEnter: func(name string) tea.Cmd {
			return p.save("Saved the preset "+name, func() error { return selection.SaveAsPreset(name, chosen()) })()
		},
	})
}

func (p *presetsDialog) showRules(rules []selection.Rule) {
	menu := &kit.Menu{Title: "Remove which rule?", Remark: "Of two that fit a tool, the upper one wins."}
	for _, rule := range slices.Backward(rules) {
		menu.Add(rule.String(), "", kit.Just(func() {
			p.stage.Drop(rule)
			p.staged(kit.Notice{})
		}))
	}
	p.dialogs.Show(menu)
}

func (p *presetsDialog) showDeletions(saved []selection.Preset) {
	menu := &kit.Menu{Title: "Delete which preset?"}
	for _, preset := range saved {
		menu.Add(preset.Name, "", p.save("Deleted "+preset.Name, func() error { return selection.DeletePreset(preset.Name) }))
	}
	p.dialogs.Show(menu)
}

func (p *presetsDialog) confirmClear(name string, clearIt func() error) func() tea.Cmd {
	return kit.Just(func() {
		p.dialogs.Show(kit.Confirm{Title: "Clear " + name + "?", Text: "Its choices are forgotten. Its blocks, asks and rules on arguments end in every session.",
			Yes: "clear", OnYes: p.save("Cleared "+name, clearIt)})
	})
}

func (p *presetsDialog) save(done string, write func() error) func() tea.Cmd {
	return func() tea.Cmd {
		return p.work.Do(func(context.Context) tea.Msg {
			if err := write(); err != nil {
				return kit.Failed(err)
			}
			return savedMsg{notice: kit.Notice{Text: done, Tone: kit.Success}, presets: readPresets()}
		})
	}
}

func (p *presetsDialog) stagePreset(preset selection.Preset) {
	changed := p.stage.SetPreset(preset.Choices)
	p.staged(kit.Notice{Text: fmt.Sprintf("%s stages %s", preset.Name, kit.Count(changed, "change"))})
}
