// Package stage holds the changes that wait for apply on the Tools screen. It says what
// each tool will become, takes steps back, and gives the edit to send.
package stage

import (
	"slices"

	"pairhelm/session/selection"
)

// Tool is a tool of the catalog, with what is staged for it.
type Tool struct {
	*selection.Tool
	byName naming
	change selection.Choice // The choice that will change its state, if any will.
}

// After is the state that the tool will have after apply.
func (t *Tool) After() selection.State { return t.Under(t.change) }

// naming is what is staged for a tool by name: nothing, a choice, or forgetName.
type naming selection.Choice

// forgetName takes back the choice by name that the tool has now.
const forgetName naming = "forget"

func (n naming) isChoice() bool { return n != "" && n != forgetName }

// choice is empty for a name that is to be forgotten.
func (n naming) choice() selection.Choice {
	if n == forgetName {
		return ""
	}
	return selection.Choice(n)
}

func without[T any](items []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

// Stage is the staged changes to one catalog. The zero value is empty.
type Stage struct {
	current selection.Choices // What the target has now.
	// draft is the staged preset and rules. Its slices are replaced and never changed, so
	// that undo can keep earlier ones.
	draft selection.Edit
	// drafted decides by the current choices and the draft, without what is staged by name.
	drafted *selection.Decider

	tools    []*Tool
	byName   map[string]*Tool
	changing int // How many tools will change their state.
	undo     []step
}

// Tools gives the catalog's tools, which are made anew by each Follow.
func (s *Stage) Tools() []*Tool { return s.tools }

// Decision is the choice that will hold for a tool after apply.
func (s *Stage) Decision(tool *Tool) selection.Decision {
	switch {
	case tool.byName != "":
		return s.drafted.DecideIfNamed(tool.Tool, tool.byName.choice())
	case !s.hasDraft():
		return tool.Decision
	}
	return s.drafted.Decide(tool.Tool)
}

// Len counts the tools that will change. A choice that changes none today, such as a
// new rule, counts as one.
func (s *Stage) Len() int {
	if s.changing > 0 {
		return s.changing
	}
	if s.hasDraft() || slices.ContainsFunc(s.tools, func(tool *Tool) bool { return tool.byName != "" }) {
		return 1
	}
	return 0
}

// Changes gives, by name, what will become of each tool whose state changes.
func (s *Stage) Changes() selection.Changes {
	changes := selection.Changes{}
	for _, tool := range s.tools {
		if tool.change != "" {
			changes[tool.Name] = tool.change
		}
	}
	return changes
}

// Edit gives what apply is to send.
func (s *Stage) Edit() selection.Edit {
	edit := s.draft
	edit.Names = selection.Changes{}
	for _, tool := range s.tools {
		if tool.byName == forgetName {
			edit.Forget = append(edit.Forget, tool.Name)
		} else if tool.byName != "" {
			edit.Names[tool.Name] = tool.byName.choice()
		}
	}
	return edit
}

// Choices gives all that will be chosen after apply.
func (s *Stage) Choices() selection.Choices { return s.current.With(s.Edit()) }

// Follow takes up the target's latest catalog. It forgets changes that this has made
// pointless or impossible, also where undo could bring them back.
func (s *Stage) Follow(catalog selection.Catalog) {
	earlier := s.byName
	s.current = catalog.Choices
	s.tools = make([]*Tool, len(catalog.Tools))
	s.byName = make(map[string]*Tool, len(catalog.Tools))
	s.changing = 0
	// One allocation keeps the tools together in memory, for the keys that visit them all.
	tools := make([]Tool, len(catalog.Tools))
	for i := range tools {
		tool := &tools[i]
		tool.Tool = &catalog.Tools[i]
		if then := earlier[tool.Name]; then != nil {
			tool.byName = stillWanted(then.byName, then, tool)
		}
		s.tools[i] = tool
		s.byName[tool.Name] = tool
	}
	s.followDraft()
	s.updateAll()
}

// stillWanted drops what was staged for a tool if that has since happened, or no longer can.
func stillWanted(staged naming, then, now *Tool) naming {
	if !staged.isChoice() || then == now {
		return staged
	}
	happened := now.Under(staged.choice()) == now.State && then.State != now.State
	if happened || !now.Allows(staged.choice()) {
		return ""
	}
	return staged
}

// Sent forgets an edit that has been applied. What was staged since then stays.
func (s *Stage) Sent(edit selection.Edit) {
	if s.draft.Preset == edit.Preset {
		s.draft.Preset = nil
	}
	s.draft.Drop = without(s.draft.Drop, func(rule selection.Rule) bool { return slices.ContainsFunc(edit.Drop, rule.SameSubject) })
	s.draft.Rules = without(s.draft.Rules, func(rule selection.Rule) bool { return slices.Contains(edit.Rules, rule) })
	for _, name := range edit.Forget {
		if tool := s.byName[name]; tool != nil && tool.byName == forgetName {
			tool.byName = ""
		}
	}
	for name, choice := range edit.Names {
		if tool := s.byName[name]; tool != nil && tool.byName == naming(choice) {
			tool.byName = ""
		}
	}
	s.updateAll()
	s.undo = nil
}

func (s *Stage) hasDraft() bool {
	return s.draft.Preset != nil || len(s.draft.Drop)+len(s.draft.Rules) > 0
}

// unstage takes back whatever is staged for a rule's subject.
func (s *Stage) unstage(rule selection.Rule) {
	s.draft.Rules = without(s.draft.Rules, rule.SameSubject)
	s.draft.Drop = without(s.draft.Drop, rule.SameSubject)
}

// followDraft must follow any change to the staged rules or preset.
func (s *Stage) followDraft() { s.drafted = s.current.With(s.draft).Decider() }

// put stages something by name, and works out what becomes of the tool.
func (s *Stage) put(tool *Tool, staged naming) {
	tool.byName = staged
	var choice selection.Choice
	if staged.isChoice() {
		choice = s.Decision(tool).Choice
	} else if staged == forgetName || s.hasDraft() {
		choice = s.draft.ChoiceFor(tool.Tool, s.Decision(tool))
	}
	choice = tool.Possible(choice)

	if tool.change != "" {
		s.changing--
	}
	tool.change = ""
	if tool.Under(choice) != tool.State {
		tool.change = choice
		s.changing++
	}
}

func (s *Stage) updateAll() {
	for _, tool := range s.tools {
		s.put(tool, tool.byName)
	}
}
