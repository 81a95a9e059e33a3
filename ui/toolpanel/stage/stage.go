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
	after  selection.State
}

// After is the state that the tool will have after apply.
func (t *Tool) After() selection.State { return t.after }

// WillBe reports whether the tool will be as a choice asks, after apply.
func (t *Tool) WillBe(choice selection.Choice) bool { return t.Satisfies(t.after, choice) }

// Is reports whether the tool is as a choice asks, now.
func (t *Tool) Is(choice selection.Choice) bool { return t.Satisfies(t.State, choice) }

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
	rules   []Rule
	fired   map[string]int

	tools     []*Tool
	byName    map[string]*Tool
	followers []*Tool // Those whose state a choice for another tool can change.
	changing  int     // How many tools will change their state.
	undo      []step
}

// Tools gives the catalog's tools, which are made anew by each Follow.
func (s *Stage) Tools() []*Tool { return s.tools }

// Has reports whether the catalog has a tool.
func (s *Stage) Has(name string) bool { return s.byName[name] != nil }

// Decision is the choice that will hold for a tool after apply.
func (s *Stage) Decision(tool *Tool) selection.Decision {
	if !s.reaches(tool) {
		return tool.Decision
	}
	return s.drafted.DecideWith(tool.Tool, func(name string) (selection.Choice, bool) {
		named := tool
		if name != tool.Name {
			named = s.byName[name]
		}
		if named == nil {
			return "", false
		}
		return named.byName.choice(), named.byName != ""
	})
}

// reaches reports whether anything that is staged could change the tool.
func (s *Stage) reaches(tool *Tool) bool {
	return tool.byName != "" || s.hasDraft() || tool.IsFollower()
}

// Len counts the tools and the rules on arguments that will change. A choice that changes
// none today, such as a glob that fits no tool, counts as one.
func (s *Stage) Len() int {
	if changes := s.changing + s.changingRules(); changes > 0 {
		return changes
	}
	if s.hasDraft() || slices.ContainsFunc(s.tools, func(tool *Tool) bool { return tool.byName != "" }) {
		return 1
	}
	return 0
}

// Changes gives, by name, what will become of each tool whose state changes.
func (s *Stage) Changes() map[string]selection.State {
	changes := map[string]selection.State{}
	for _, tool := range s.tools {
		if tool.after != tool.State {
			changes[tool.Name] = tool.after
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
	s.fired = catalog.Fired
	s.tools = make([]*Tool, len(catalog.Tools))
	s.byName = make(map[string]*Tool, len(catalog.Tools))
	s.followers = nil
	s.changing = 0
	// One allocation keeps the tools together in memory, for the keys that visit them all.
	tools := make([]Tool, len(catalog.Tools))
	for i := range tools {
		tool := &tools[i]
		tool.Tool = &catalog.Tools[i]
		tool.after = tool.State
		if tool.IsFollower() {
			s.followers = append(s.followers, tool)
		}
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
	happened := now.Is(staged.choice()) && then.State != now.State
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
	s.followDraft()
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
func (s *Stage) followDraft() {
	choices := s.current.With(s.draft)
	s.drafted = choices.Decider()
	s.rules = s.listRules(choices)
}

// put stages something by name, and works out what becomes of the tool.
func (s *Stage) put(tool *Tool, staged naming) {
	tool.byName = staged
	if tool.after != tool.State {
		s.changing--
	}
	tool.after = tool.State
	if s.reaches(tool) {
		decision := s.Decision(tool)
		tool.after = tool.Tool.After(decision, staged.isChoice() || s.draft.Repeats(tool.Tool, decision))
	}
	if tool.after != tool.State {
		s.changing++
	}
}

// updateFollowers must end each step that does not update every tool.
func (s *Stage) updateFollowers() {
	for _, tool := range s.followers {
		s.put(tool, tool.byName)
	}
}

func (s *Stage) updateAll() {
	for _, tool := range s.tools {
		s.put(tool, tool.byName)
	}
}
