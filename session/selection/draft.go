package selection

import "slices"

// ruleDraft is the part of a staged edit that is not by name. Its slices are replaced
// and never changed, so that undo can keep earlier ones.
type ruleDraft struct {
	preset      *Choices
	drop, rules []Rule
}

func (d *ruleDraft) empty() bool { return d.preset == nil && len(d.drop)+len(d.rules) == 0 }

func (d *ruleDraft) edit() Edit { return Edit{Preset: d.preset, Drop: d.drop, Rules: d.rules} }

// unstage takes back whatever is staged for a rule's subject.
func (d *ruleDraft) unstage(rule Rule) {
	subject := map[string]bool{rule.Subject(): true}
	d.rules = withoutSubjects(d.rules, subject)
	d.drop = withoutSubjects(d.drop, subject)
}

// naming is what is staged for a tool by name: nothing, a choice, or forgetName.
type naming Choice

const forgetName naming = "forget"

// slot is what the stage knows of one tool.
type slot struct {
	tool   *Tool
	named  naming
	change Choice // The choice that will change its state, if any will.
}

// slot finds a tool's slot, and makes one for a tool that Refresh has not shown. Keys on
// a group visit thousands of tools, for which a lookup by name takes most of a frame.
func (s *Stage) slot(tool *Tool) *slot {
	if at := tool.stagePosition; at < len(s.slots) && s.slots[at].tool == tool {
		return &s.slots[at]
	}
	at, known := s.positions[tool.Name]
	if !known {
		at = s.add(tool)
	}
	return &s.slots[at]
}

func (s *Stage) add(tool *Tool) (position int) {
	if s.positions == nil {
		s.positions = map[string]int{}
	}
	tool.stagePosition = len(s.slots)
	s.positions[tool.Name] = tool.stagePosition
	s.slots = append(s.slots, slot{tool: tool})
	return tool.stagePosition
}

// step is what undo goes back to.
type step struct {
	draft   ruleDraft
	touched []*Tool
	named   map[int]naming // What was staged by name, by its place in touched.
}

// begin starts a step that changes no other tools than these.
func (s *Stage) begin(tools []*Tool) {
	named := map[int]naming{}
	for i, tool := range tools {
		if staged := s.slot(tool).named; staged != "" {
			named[i] = staged
		}
	}
	s.undo = append(s.undo, step{draft: s.draft, touched: slices.Clone(tools), named: named})
}

func (s *Stage) allTools() []*Tool {
	tools := make([]*Tool, len(s.slots))
	for i := range s.slots {
		tools[i] = s.slots[i].tool
	}
	return tools
}

// put stages something by name, and works out what becomes of the tool.
func (s *Stage) put(tool *Tool, named naming) {
	slot := s.slot(tool)
	slot.named = named
	if slot.change != "" {
		s.changing--
	}
	switch {
	case named != "" && named != forgetName:
		slot.change = Choice(named)
	case named == "" && s.draft.empty():
		slot.change = ""
	default:
		edit := s.draft.edit()
		slot.change = edit.asks(tool, s.Decision(tool))
	}
	slot.change = tool.possible(slot.change)
	if tool.Under(slot.change) == tool.State {
		slot.change = ""
	} else {
		s.changing++
	}
}

// name stages a choice by name, unless the tool gets that state by staying as it is.
func (s *Stage) name(tool *Tool, choice Choice) {
	if tool.Under(choice) == tool.State {
		s.put(tool, "")
		if s.After(tool) == tool.State {
			return
		}
	}
	s.put(tool, naming(choice))
}

// unname leaves a tool to the rules.
func (s *Stage) unname(tool *Tool) {
	if s.unnamed.names[tool.Name] != "" || s.unnamed.wereOn[tool.Name] {
		s.put(tool, forgetName)
	} else {
		s.put(tool, "")
	}
}

func (s *Stage) putRule(rule Rule) {
	s.draft.unstage(rule)
	s.draft.rules = append(s.draft.rules, rule)
	s.rebase()
}

func (s *Stage) dropRule(rule Rule) {
	s.draft.unstage(rule)
	s.rebase()
	if slices.ContainsFunc(s.unnamed.rules, func(m matcher) bool { return m.Subject() == rule.Subject() }) {
		s.draft.drop = append(s.draft.drop, rule)
		s.rebase()
	}
}

// rebase follows a change to the staged rules or preset.
func (s *Stage) rebase() { s.unnamed = *s.current.With(s.draft.edit()).decider() }

// update works out anew what becomes of some tools.
func (s *Stage) update(tools []*Tool) {
	for _, tool := range tools {
		s.put(tool, s.slot(tool).named)
	}
}
