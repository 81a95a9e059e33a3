package stage

// This file has what the keys stage. Each exported method is one step for Undo.

import (
	"slices"

	"pairhelm/session/selection"
)

// Chooser gives the choice to stage for a tool. An empty one leaves the tool alone.
type Chooser func(*Tool) selection.Choice

// Set stages a choice by name for each tool, and counts the tools that changed.
func (s *Stage) Set(tools []*Tool, choose Chooser) (changed int) {
	wanted, changed := possibleChoices(tools, choose)
	if changed == 0 {
		return 0
	}
	s.begin(tools)
	for i, tool := range tools {
		if wanted[i] != "" && tool.Under(wanted[i]) != tool.After() {
			s.name(tool, wanted[i])
		}
	}
	return changed
}

// SetServer is Set for all the tools of an MCP server, kept as a rule. Only tools that the
// rule does not bring to the wanted state keep or get a choice by name.
func (s *Stage) SetServer(rule selection.Rule, tools []*Tool, choose Chooser) (changed int) {
	return s.setByRule(rule, s.putRule, tools, choose)
}

// Lift is Set for taking a block or an ask back: it forgets names where that is enough.
// If the tools are all those of an MCP server, server names it, and its rule goes too.
func (s *Stage) Lift(server string, tools []*Tool, choose Chooser) (changed int) {
	return s.setByRule(selection.Rule{Server: server}, s.dropRule, tools, choose)
}

func (s *Stage) setByRule(rule selection.Rule, stageRule func(selection.Rule), tools []*Tool, choose Chooser) (changed int) {
	wanted, changed := possibleChoices(tools, choose)
	if changed == 0 {
		return 0
	}
	backToNow := true
	for i, tool := range tools {
		if wanted[i] == "" {
			wanted[i] = tool.After().Choice()
		}
		backToNow = backToNow && tool.Under(wanted[i]) == tool.State
	}
	s.begin(tools)
	if backToNow {
		// A second press takes back the first, and leaves no rule behind.
		s.unstage(rule)
		s.followDraft()
		for i, tool := range tools {
			s.name(tool, wanted[i])
		}
		return changed
	}
	stageRule(rule)
	for i, tool := range tools {
		s.leaveToRules(tool, wanted[i])
	}
	return changed
}

// leaveToRules brings a tool to the wanted state, by name only if the rules do not.
func (s *Stage) leaveToRules(tool *Tool, wanted selection.Choice) {
	// A block by name stays one, so that it outlasts the rule.
	if wanted == selection.Block && tool.After() == selection.Blocked && s.Decision(tool).ByName() {
		return
	}
	s.unname(tool)
	if tool.After() != tool.Under(wanted) {
		s.name(tool, wanted)
	}
	// Off does not lift the block of read-only, so the state that was meant is named.
	if tool.After() == selection.Blocked && tool.Under(wanted) == selection.OnDemand {
		s.name(tool, selection.Demand)
	}
}

// possibleChoices gives choose's answers, less the impossible, and counts those that change a tool.
func possibleChoices(tools []*Tool, choose Chooser) (wanted []selection.Choice, changed int) {
	wanted = make([]selection.Choice, len(tools))
	for i, tool := range tools {
		choice := choose(tool)
		if choice == "" || !tool.Allows(choice) {
			continue
		}
		wanted[i] = choice
		if tool.Under(choice) != tool.After() {
			changed++
		}
	}
	return wanted, changed
}

// Name stages a choice by name even if the tool is in that state already.
func (s *Stage) Name(tool *Tool, choice selection.Choice) {
	s.begin([]*Tool{tool})
	s.put(tool, naming(choice))
}

// Forget stages the end of the tools' choices by name, and counts them.
func (s *Stage) Forget(tools []*Tool) int {
	named := without(tools, func(tool *Tool) bool {
		if tool.byName != "" {
			return tool.byName == forgetName
		}
		return !s.drafted.Names(tool.Name)
	})
	if len(named) > 0 {
		s.begin(named)
	}
	for _, tool := range named {
		s.unname(tool)
	}
	return len(named)
}

// Drop stages the end of a rule.
func (s *Stage) Drop(rule selection.Rule) {
	s.begin(s.tools)
	s.dropRule(rule)
	s.updateAll()
}

// SetPreset stages a preset, and counts the tools that this changes. Of what was staged
// before, it leaves what it would leave once applied.
func (s *Stage) SetPreset(preset selection.Choices) (changed int) {
	s.begin(s.tools)
	s.draft.Preset = &preset
	s.draft.Rules = without(s.draft.Rules, func(rule selection.Rule) bool { return !rule.Choice.StopsCalls() })
	s.followDraft()
	for _, tool := range s.tools {
		before := tool.After()
		if preset.Leaves(tool.Name, tool.byName.choice()) {
			s.put(tool, tool.byName)
		} else {
			s.put(tool, "")
		}
		if tool.After() != before {
			changed++
		}
	}
	return changed
}

// name stages a choice by name, unless the tool gets that state by staying as it is.
func (s *Stage) name(tool *Tool, choice selection.Choice) {
	if tool.Under(choice) == tool.State {
		s.put(tool, "")
		if tool.After() == tool.State {
			return
		}
	}
	s.put(tool, naming(choice))
}

// unname leaves a tool to the rules.
func (s *Stage) unname(tool *Tool) {
	if s.drafted.Names(tool.Name) {
		s.put(tool, forgetName)
	} else {
		s.put(tool, "")
	}
}

func (s *Stage) putRule(rule selection.Rule) {
	s.unstage(rule)
	s.draft.Rules = append(s.draft.Rules, rule)
	s.followDraft()
}

func (s *Stage) dropRule(rule selection.Rule) {
	s.unstage(rule)
	if slices.ContainsFunc(s.current.With(s.draft).Rules, rule.SameSubject) {
		s.draft.Drop = append(s.draft.Drop, rule)
	}
	s.followDraft()
}
