package toolpanel

import (
	"cmp"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/trytool"
)

// keymap is made afresh for each use, since its hints follow what can be done now.
func (p *Panel) keymap() kit.Keymap {
	keys := kit.Keys
	do := kit.Just
	when := kit.When
	panes, list, stager := &p.panes, &p.panes.list, p.stager()
	staging := func(step func() kit.Notice) func() tea.Cmd {
		return do(func() { p.afterStaging(step()) })
	}
	choosing := func(step func(selection.Choice) kit.Notice, choice selection.Choice) func() tea.Cmd {
		return do(func() { p.afterStaging(step(choice)) })
	}
	prompts := rulePrompts{stage: &p.stage, list: list, staged: p.afterStaging}
	selected := list.selected()
	onTool, onRule := selected.tool != nil, selected.rule != nil
	takesRules := onRule || onTool && rules.Kinds(selected.tool.Name) != nil
	needTools := func() string { return when(len(p.catalog.Tools) == 0, "There are no tools here") }
	whyNotTry := func() string {
		return when(!onTool || !selected.tool.Own, "Only pairhelm's own tools can be tried, such as web_fetch")
	}
	whyNotLeave := func() string { return when(p.stage.Len() > 0 && !p.link.gone, "Apply or undo what is staged first") }
	whyNotApply := func() string {
		return cmp.Or(p.link.whyNotApply(), when(p.stage.Len() == 0, "Nothing is staged; space stages a change"))
	}
	canStop := !list.onSkills()
	return kit.Keymap{
		{Keys: keys("up down k j"), Help: "Move, or scroll Details"},
		{Keys: keys("pgup pgdown home end"), Help: "Move by a page, or to either end"},
		{Keys: keys("space"), Help: "Stage the opposite state; on a group, for all its tools", Hint: when(!onRule, "toggle"), Do: staging(stager.toggle), Blocked: panes.needRow},
		{Keys: keys("a"), Help: "Stage the tool, or the group's matching tools, as active", Do: choosing(stager.set, selection.On), Blocked: panes.needRow},
		{Keys: keys("d"), Help: "Stage them as inactive", Do: choosing(stager.set, selection.Off), Blocked: panes.needRow},
		{Keys: keys("b"), Help: "Stage a block, or lift one", Hint: when(canStop, "block"), Do: choosing(stager.flip, selection.Block), Blocked: panes.needRow},
		{Keys: keys("u"), Help: "Undo the last staging step", Hint: when(p.stage.Len() > 0, "undo"), Do: staging(stager.undo)},
		{Keys: keys("t"), Help: "Try one of pairhelm's own tools", Hint: "try", Do: p.try, Blocked: whyNotTry},
		{Keys: keys("/"), Help: "Filter by name; Tab adds descriptions, Enter keeps the filter", Hint: "filter", Do: do(panes.startFilter)},
		{Keys: keys("!"), Help: "Stage ask first, or lift it", Hint: when(canStop, "ask"), Do: choosing(stager.flip, selection.Ask), Blocked: panes.needRow},
		{Keys: keys("o"), Help: "Stage on demand", Hint: when(canStop && !onRule, "demand"), Do: choosing(stager.set, selection.Demand), Blocked: panes.needRow},
		{Keys: keys("x"), Help: "Forget choices made by name, or remove the selected rule", Hint: when(onRule, "remove"), Do: staging(stager.forget), Blocked: panes.needRow},
		{Keys: keys("enter"), Help: "Fold or unfold the group, or open Details", Hint: when(onTool && !panes.wide() && panes.focus == onList, "details"), Do: do(panes.enter), Blocked: panes.needRow},
		{Keys: keys("left h"), Help: "Fold the group, or go back to the list", Do: do(func() { panes.sideways(true) })},
		{Keys: keys("right l"), Help: "Unfold the group, or go to Details", Do: do(func() { panes.sideways(false) })},
		{Keys: keys("tab shift+tab"), Help: "Switch panes", Do: do(panes.switchPane)},
		{Keys: keys("["), Help: "Previous source tab", Hint: "tabs", HintKey: "[ ]", Do: do(func() { list.stepTab(-1) })},
		{Keys: keys("]"), Help: "Next source tab", Do: do(func() { list.stepTab(1) })},
		{Keys: keys("s"), Help: "Sort by name, by cost, by use (least first) or as registered", Hint: "sort", Do: do(list.nextOrder)},
		{Keys: keys("p"), Help: "Presets, defaults and rules", Hint: "presets", Do: func() tea.Cmd { return p.presets.open(p.catalog.Tools) }, Blocked: needTools},
		{Keys: keys("r"), Help: "Add a rule on a command, a path or a site", Hint: when(takesRules, "rule"), Do: do(func() { p.dialogs.Show(prompts.add()) }), Blocked: needTools},
		{Keys: keys("e"), Help: "Edit the selected rule", Hint: "edit", Do: do(func() { p.dialogs.Show(prompts.edit()) }), Blocked: panes.needRule},
		{Keys: keys("c"), Help: "Choose another Pi session, or the project default", Do: func() tea.Cmd { return p.findTargets(true) }, Blocked: whyNotLeave},
		{Keys: keys("esc"), Help: "Go back from narrow Details, clear the filter, or close", Hint: string(panes.escapeAction()), Pinned: panes.escapeAction() != escapeCloses, Do: panes.escape},
		{Keys: keys(p.ApplyKey), Help: "Apply and save every staged change", Hint: "apply", Pinned: true, Do: p.apply, Blocked: whyNotApply},
		{Keys: keys("?"), Help: "Show the guide", Hint: "help", Pinned: true, Do: do(func() { p.dialogs.Show(&kit.Pager{Title: "Guide", Lines: p.guide}) })},
		{Keys: keys("q ctrl+c"), Help: "Close, asking first if anything is staged"},
	}
}

func (p *Panel) try() tea.Cmd {
	tool, err := p.Registry.Find(p.panes.list.selected().tool.Name)
	if err != nil {
		p.notice = kit.Failed(err)
		return nil
	}
	p.trial = trytool.New(p.Registry, tool, p.Dir, p.work)
	p.trial.Update(kit.ThemeMsg{Theme: p.theme})
	return p.trial.Update(tea.WindowSizeMsg{Width: p.panes.layout.Width, Height: p.panes.layout.Height})
}

func (p *Panel) guide(th *kit.Theme, width int) (lines []string) {
	for _, state := range [][2]string{
		{mark(th, selection.Active), "Active: declared to the model."},
		{mark(th, selection.Inactive), "Inactive: the model cannot call it, unless something switches it on."},
		{mark(th, selection.OnDemand), "On demand: not declared, but the model can find and run it."},
		{mark(th, selection.AskFirst), "Ask first: each call waits for your answer."},
		{mark(th, selection.Blocked), "Blocked: never declared and never run."},
		{th.Pending.Render("●→○"), "Staged: the state now, and after " + p.ApplyKey + ". △ counts these."},
		{th.Good.Render("✓"), "A rule that allows calls of a tool that asks."},
		{"×3", "Calls on this branch, or how often a rule fired."},
		{"180", fmt.Sprintf("Tokens added to each request while active, at %d bytes a token.", selection.BytesPerToken)},
	} {
		lines = append(lines, kit.Field(th, state[0], state[1], 4, width)...)
	}
	return slices.Concat(lines, []string{""}, p.keymap().Guide(th, width), p.remarks(width))
}
