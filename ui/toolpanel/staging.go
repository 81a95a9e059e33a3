package toolpanel

import (
	"fmt"
	"slices"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

// stager stages what a key means for the selected row. Each method gives what to tell the user.
type stager struct {
	stage *stage.Stage
	list  *list
}

func (s stager) anyChosen(holds func(*stage.Tool) bool) bool {
	return slices.ContainsFunc(s.list.chosen(), holds)
}

// toggle switches off what will be declared, and else switches on. A second press takes back the first.
func (s stager) toggle() kit.Notice {
	if rule := s.list.selected().rule; rule != nil {
		return s.toggleRule(rule)
	}
	if !s.anyChosen(func(tool *stage.Tool) bool { return tool.After().Declared() }) {
		return s.stageAll(selection.On)
	}
	if !s.anyChosen(func(tool *stage.Tool) bool {
		return tool.State != selection.OnDemand && tool.State != selection.Blocked
	}) {
		return s.stageAll(selection.Demand)
	}
	return s.stageAll(selection.Off)
}

// toggleRule removes a rule, or brings back one that is about to be removed.
func (s stager) toggleRule(rule *stage.Rule) kit.Notice {
	if rule.After == "" {
		return s.setRule(rule, rule.Now)
	}
	return s.setRule(rule, selection.Off)
}

// setRule takes On for allow, and Off for removing the rule.
func (s stager) setRule(rule *stage.Rule, choice selection.Choice) kit.Notice {
	if choice == selection.On {
		choice = selection.Allow
	}
	switch {
	case choice == selection.Demand:
		return kit.Notice{Text: "A rule can allow (a), ask (!) or block (b)"}
	case choice == rule.After, choice == selection.Off && rule.After == "":
		return kit.Notice{Text: "Nothing to change in this rule"}
	case choice == selection.Off:
		s.stage.Drop(rule.With(rule.After))
	default:
		s.stage.Replace(nil, []selection.Rule{rule.With(choice)})
	}
	return kit.Notice{}
}

func (s stager) set(choice selection.Choice) kit.Notice {
	selected := s.list.selected()
	if selected.rule != nil {
		return s.setRule(selected.rule, choice)
	}
	if tool := selected.tool; choice == selection.On && tool != nil && wouldRefuseToWrite(s.stage, tool) {
		s.stage.Name(tool, selection.On)
		return kit.Notice{Text: tool.Label + " will write even while edit and write are off"}
	}
	return s.stageAll(choice)
}

func wouldRefuseToWrite(staged *stage.Stage, tool *stage.Tool) bool {
	byName := staged.Decision(tool) == selection.Decision{Choice: selection.On}
	return tool.RefusesToWrite && tool.After() == selection.Active && !byName
}

// leavesAlone reports whether a key passes over a tool. No key but b lifts a block. A key on a
// group leaves alone a tool that follows a block, and its ask switches nothing on.
func (s stager) leavesAlone(tool *stage.Tool, choice selection.Choice) bool {
	onGroup := s.list.selected().isHeading()
	switch tool.After() {
	case selection.Blocked:
		return choice != selection.Block
	case selection.NoWrites:
		return onGroup && choice != selection.Block && choice != selection.Off
	case selection.Inactive:
		return onGroup && choice == selection.Ask
	default:
		return false
	}
}

func (s stager) stageAll(choice selection.Choice) kit.Notice {
	choose := func(tool *stage.Tool) selection.Choice {
		if s.leavesAlone(tool, choice) {
			return ""
		}
		return choice
	}
	if server := s.list.chosenServer(); server != "" {
		return s.outcome(s.stage.SetServer(selection.Rule{Server: server, Choice: choice}, s.list.chosen(), choose))
	}
	return s.outcome(s.stage.Set(s.list.chosen(), choose))
}

// flip stages a block or an ask, or lifts it if every chosen tool that can have it has it.
func (s stager) flip(choice selection.Choice) kit.Notice {
	if rule := s.list.selected().rule; rule != nil {
		return s.setRule(rule, choice)
	}
	lacksIt := func(tool *stage.Tool) bool {
		return !tool.WillBe(choice) && !s.leavesAlone(tool, choice) && tool.Allows(choice)
	}
	if s.anyChosen(lacksIt) {
		return s.stageAll(choice)
	}
	return s.outcome(s.stage.Lift(s.list.chosenServer(), s.list.chosen(), func(tool *stage.Tool) selection.Choice {
		switch {
		case !tool.WillBe(choice):
			return ""
		case !tool.Is(choice) && tool.State != selection.NoWrites:
			return tool.State.Choice()
		case choice == selection.Block:
			return tool.Unblocked()
		case tool.After() == selection.AskOnDemand:
			return selection.Demand
		}
		return selection.On
	}))
}

// outcome says why a step changed no tool, and nothing if it changed some.
func (s stager) outcome(changed int) kit.Notice {
	chosen := s.list.chosen()
	if changed > 0 {
		return kit.Notice{}
	}
	if len(chosen) != 1 {
		return kit.Notice{Text: "Nothing to change in this group"}
	}
	switch tool := chosen[0]; {
	case tool.After() == selection.Blocked:
		return kit.Notice{Text: tool.Label + " is blocked; b lifts that", Tone: kit.Warning}
	case tool.Locked != "":
		return kit.Notice{Text: fmt.Sprintf("%s is %s", tool.Label, tool.Locked), Tone: kit.Warning}
	case tool.IsSkill():
		return kit.Notice{Text: fmt.Sprintf("%s is %s; a skill is only active or inactive", tool.Label, tool.After())}
	case tool.ProxyOnly:
		return kit.Notice{Text: fmt.Sprintf("Only the adapter's proxy reaches %s; o puts it on demand, d switches it off", tool.Label)}
	default:
		return kit.Notice{Text: fmt.Sprintf("%s is already %s", tool.Label, tool.After())}
	}
}

func (s stager) forget() kit.Notice {
	if rule := s.list.selected().rule; rule != nil {
		return s.setRule(rule, selection.Off)
	}
	forgotten := s.stage.Forget(s.list.chosen())
	return kit.Notice{Text: kit.When(forgotten == 0, "Nothing is chosen by name here; p removes a rule")}
}

func (s stager) undo() kit.Notice {
	undone := s.stage.Undo()
	return kit.Notice{Text: kit.When(!undone, "Nothing to undo")}
}
