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

func (s stager) toggle() kit.Notice {
	if s.anyChosen(func(tool *stage.Tool) bool { return tool.After().Declared() }) {
		return s.stageAll(selection.Off)
	}
	return s.stageAll(selection.On)
}

func (s stager) set(choice selection.Choice) kit.Notice {
	if tool := s.list.selected().tool; choice == selection.On && tool != nil && wouldRefuseToWrite(s.stage, tool) {
		s.stage.Name(tool, selection.On)
		return kit.Notice{Text: tool.Label + " will write even while edit and write are off"}
	}
	notice := s.stageAll(choice)
	onDemand := func(tool *stage.Tool) bool { return tool.After() == selection.OnDemand }
	if choice == selection.Off && s.anyChosen(onDemand) {
		return kit.Notice{Text: "◌ stays within the model's reach; only b stops it", Tone: kit.Warning}
	}
	return notice
}

func wouldRefuseToWrite(staged *stage.Stage, tool *stage.Tool) bool {
	byName := staged.Decision(tool) == selection.Decision{Choice: selection.On}
	return tool.RefusesToWrite && tool.After() == selection.Active && !byName
}

// stageAll leaves blocks alone, so that no key but b can lift one.
func (s stager) stageAll(choice selection.Choice) kit.Notice {
	choose := func(tool *stage.Tool) selection.Choice {
		if choice != selection.Block && tool.After() == selection.Blocked {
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
	lacksIt := func(tool *stage.Tool) bool {
		after := tool.After()
		return after != tool.Under(choice) && after != selection.Blocked && tool.Allows(choice)
	}
	if s.anyChosen(lacksIt) {
		return s.stageAll(choice)
	}
	return s.outcome(s.stage.Lift(s.list.chosenServer(), s.list.chosen(), func(tool *stage.Tool) selection.Choice {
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

// outcome says why a step changed no tool, and nothing if it changed some.
func (s stager) outcome(changed int) kit.Notice {
	chosen := s.list.chosen()
	switch tool := chosen[0]; {
	case changed > 0:
		return kit.Notice{}
	case len(chosen) > 1:
		return kit.Notice{Text: "Nothing to change in this group"}
	case tool.After() == selection.Blocked:
		return kit.Notice{Text: tool.Label + " is blocked; b lifts that", Tone: kit.Warning}
	case tool.Locked != "":
		return kit.Notice{Text: fmt.Sprintf("%s is %s", tool.Label, tool.Locked), Tone: kit.Warning}
	case tool.ProxyOnly:
		return kit.Notice{Text: fmt.Sprintf("Only the adapter's proxy reaches %s; b blocks it and ! asks first", tool.Label)}
	default:
		return kit.Notice{Text: fmt.Sprintf("%s is already %s", tool.Label, tool.After())}
	}
}

func (s stager) forget() kit.Notice {
	forgotten := s.stage.Forget(s.list.chosen())
	return kit.Notice{Text: kit.When(forgotten == 0, "Nothing is chosen by name here; p removes a rule")}
}

func (s stager) undo() kit.Notice {
	undone := s.stage.Undo()
	return kit.Notice{Text: kit.When(!undone, "Nothing to undo")}
}
