package toolpanel

import (
	"fmt"
	"slices"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

func (p *Panel) anyChosen(holds func(*stage.Tool) bool) bool {
	return slices.ContainsFunc(p.list.chosen(), holds)
}

func (p *Panel) toggle() {
	if p.anyChosen(func(tool *stage.Tool) bool { return tool.After().Declared() }) {
		p.stageAll(selection.Off)
	} else {
		p.stageAll(selection.On)
	}
}

func (p *Panel) set(choice selection.Choice) {
	if tool := p.list.selected().tool; choice == selection.On && tool != nil && p.wouldRefuseToWrite(tool) {
		p.stage.Name(tool, selection.On)
		p.notice.Text = tool.Label + " will write even while edit and write are off"
		return
	}
	p.stageAll(choice)
	onDemand := func(tool *stage.Tool) bool { return tool.After() == selection.OnDemand }
	if choice == selection.Off && p.anyChosen(onDemand) {
		p.notice = kit.Notice{Text: "◌ stays within the model's reach; only b stops it", Tone: kit.Warning}
	}
}

func (p *Panel) wouldRefuseToWrite(tool *stage.Tool) bool {
	byName := p.stage.Decision(tool) == selection.Decision{Choice: selection.On}
	return tool.RefusesToWrite && tool.After() == selection.Active && !byName
}

// stageAll leaves blocks alone, so that no key but b can lift one.
func (p *Panel) stageAll(choice selection.Choice) {
	choose := func(tool *stage.Tool) selection.Choice {
		if choice != selection.Block && tool.After() == selection.Blocked {
			return ""
		}
		return choice
	}
	if server := p.list.chosenServer(); server != "" {
		p.afterStaging(p.stage.SetServer(selection.Rule{Server: server, Choice: choice}, p.list.chosen(), choose))
	} else {
		p.afterStaging(p.stage.Set(p.list.chosen(), choose))
	}
}

// flip stages a block or an ask, or lifts it if every chosen tool that can have it has it.
func (p *Panel) flip(choice selection.Choice) {
	lacksIt := func(tool *stage.Tool) bool {
		after := tool.After()
		return after != tool.Under(choice) && after != selection.Blocked && tool.Allows(choice)
	}
	if p.anyChosen(lacksIt) {
		p.stageAll(choice)
		return
	}
	p.afterStaging(p.stage.Lift(p.list.chosenServer(), p.list.chosen(), func(tool *stage.Tool) selection.Choice {
		switch {
		case tool.After() != tool.Under(choice):
			return ""
		case tool.State != tool.Under(choice):
			return tool.State.Choice()
		case choice == selection.Block || tool.Deferred:
			return tool.Unblocked()
		}
		return selection.On
	}))
}

// afterStaging follows a step that changed some tools, or says why it changed none.
func (p *Panel) afterStaging(changed int) {
	if changed > 0 {
		p.list.recount()
		return
	}
	chosen := p.list.chosen()
	switch tool := chosen[0]; {
	case len(chosen) > 1:
		p.notice.Text = "Nothing to change in this group"
	case tool.After() == selection.Blocked:
		p.notice = kit.Notice{Text: tool.Label + " is blocked; b lifts that", Tone: kit.Warning}
	case tool.Locked != "":
		p.notice = kit.Notice{Text: fmt.Sprintf("%s is %s", tool.Label, tool.Locked), Tone: kit.Warning}
	case tool.ProxyOnly:
		p.notice.Text = fmt.Sprintf("Only the adapter's proxy reaches %s; b blocks it and ! asks first", tool.Label)
	default:
		p.notice.Text = fmt.Sprintf("%s is already %s", tool.Label, tool.After())
	}
}

func (p *Panel) forget() {
	if p.stage.Forget(p.list.chosen()) == 0 {
		p.notice.Text = "Nothing is chosen by name here; p removes a rule"
	}
	p.list.recount()
}

func (p *Panel) undo() {
	if !p.stage.Undo() {
		p.notice.Text = "Nothing to undo"
	}
	p.list.recount()
}

// cacheNotice says what apply costs once. A request starts with the tools, so a change to
// them voids the provider's cache of all that follows.
func (p *Panel) cacheNotice() string {
	if p.catalog.ContextTokens == 0 || !p.list.totals.changesRequest {
		return ""
	}
	return fmt.Sprintf("Applying makes the provider read ~%s tokens of context again, uncached", kit.Thousands(p.catalog.ContextTokens))
}
