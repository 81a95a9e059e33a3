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
	defer s.updateFollowers()
	for i, tool := range tools {
		if wanted[i] != "" && !tool.WillBe(wanted[i]) {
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
		backToNow = backToNow && tool.Is(wanted[i])
	}
	s.begin(tools)
	defer s.updateFollowers()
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
	if wanted == selection.Block && s.Decision(tool) == (selection.Decision{Choice: selection.Block}) {
		s.put(tool, tool.byName)
		return
	}
	wasOnDemand := tool.After().IsOnDemand()
	s.unname(tool)
	askingDeclaresIt := wanted == selection.Ask && wasOnDemand && tool.After().Declared()
	if !tool.WillBe(wanted) || askingDeclaresIt {
		s.name(tool, wanted)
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
		if !tool.WillBe(choice) {
			changed++
		}
	}
	return wanted, changed
}

// Name stages a choice by name even if the tool is in that state already.
func (s *Stage) Name(tool *Tool, choice selection.Choice) {
	s.begin([]*Tool{tool})
	s.put(tool, naming(choice))
	s.updateFollowers()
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
	s.updateFollowers()
	return len(named)
}

// Drop stages the end of a rule.
func (s *Stage) Drop(rule selection.Rule) { s.Replace([]selection.Rule{rule}, nil) }

// Replace stages the end of some rules, and others in their place.
func (s *Stage) Replace(dropped, added []selection.Rule) {
	s.begin(s.tools)
	for _, rule := range dropped {
		s.dropRule(rule)
	}
	for _, rule := range added {
		s.unstage(rule)
		s.followDraft()
		// A rule on arguments that is back as it was needs no change.
		if !slices.ContainsFunc(s.rules, func(held Rule) bool { return held.With(held.After) == rule }) {
			s.putRule(rule)
		}
	}
	s.updateAll()
}

// SetPreset stages a preset, and counts the tools that this changes. Of what was staged
// before, it leaves what it would leave once applied.
func (s *Stage) SetPreset(preset selection.Choices) (changed int) {
	s.begin(s.tools)
	s.draft.Preset = &preset
	s.draft.Rules = without(s.draft.Rules, func(rule selection.Rule) bool { return rule.Call == "" && !rule.Choice.StopsCalls() })
	s.followDraft()
	before := make([]selection.State, len(s.tools))
	ofPreset := preset.Decider()
	for i, tool := range s.tools {
		before[i] = tool.After()
		staged := tool.byName.choice()
		// An ask that is sent with the preset would count as the later choice, and open the tool again.
		stopped := staged == selection.Ask && slices.Contains([]selection.Choice{selection.Off, selection.Block}, ofPreset.Decide(tool.Tool).Choice)
		if stopped || !preset.Leaves(tool.Name, staged) {
			tool.byName = ""
		}
	}
	s.updateAll()
	for i, tool := range s.tools {
		if tool.After() != before[i] {
			changed++
		}
	}
	return changed
}

// name stages a choice by name, unless the tool gets that state by staying as it is.
func (s *Stage) name(tool *Tool, choice selection.Choice) {
	if tool.Is(choice) {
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
	if slices.ContainsFunc(s.current.With(s.draft).AllRules(), rule.SameSubject) {
		s.draft.Drop = append(s.draft.Drop, rule)
	}
	s.followDraft()
}
