package selection

import "slices"

// Stage holds the changes that wait for apply. The zero value is empty.
type Stage struct {
	current Choices // What the target has now.
	draft   ruleDraft
	unnamed decider // The choices after apply, less what is staged by name.

	slots     []slot
	positions map[string]int // Of the slots, by their tools' names.
	changing  int            // How many tools will change their state.
	undo      []step
}

// After is the state that a tool will have after apply.
func (s *Stage) After(tool *Tool) State { return tool.Under(s.slot(tool).change) }

// Decision is the choice that will hold for a tool after apply.
func (s *Stage) Decision(tool *Tool) Decision {
	switch named := s.slot(tool).named; {
	case named == forgetName:
		return s.unnamed.byRule(tool)
	case named != "":
		return Decision{Choice: Choice(named)}
	case s.draft.empty():
		return tool.Decision
	}
	return s.unnamed.decide(tool)
}

// Len counts the tools that will change. A choice that changes none today, such as a
// new rule, counts as one.
func (s *Stage) Len() int {
	if s.changing > 0 {
		return s.changing
	}
	if !s.draft.empty() || slices.ContainsFunc(s.slots, func(slot slot) bool { return slot.named != "" }) {
		return 1
	}
	return 0
}

// Changes gives, by name, what will become of each tool whose state changes.
func (s *Stage) Changes() Changes {
	changes := Changes{}
	for _, slot := range s.slots {
		if slot.change != "" {
			changes[slot.tool.Name] = slot.change
		}
	}
	return changes
}

// Edit gives what apply is to send.
func (s *Stage) Edit() Edit {
	edit := s.draft.edit()
	edit.Names = Changes{}
	for _, slot := range s.slots {
		if slot.named == forgetName {
			edit.Forget = append(edit.Forget, slot.tool.Name)
		} else if slot.named != "" {
			edit.Names[slot.tool.Name] = Choice(slot.named)
		}
	}
	return edit
}

// Choices gives all that will be chosen after apply.
func (s *Stage) Choices() Choices { return s.current.With(s.Edit()) }

// wanted gives choose's answers, less the impossible, and counts those that change a tool.
func (s *Stage) wanted(tools []*Tool, choose func(*Tool) Choice) (wanted []Choice, changed int) {
	wanted = make([]Choice, len(tools))
	for i, tool := range tools {
		choice := choose(tool)
		if choice == "" || !tool.Allows(choice) {
			continue
		}
		wanted[i] = choice
		if tool.Under(choice) != s.After(tool) {
			changed++
		}
	}
	return wanted, changed
}

// Set stages what choose says for each tool, by name and as one step, and counts the
// tools that changed. An empty choice leaves a tool alone.
func (s *Stage) Set(tools []*Tool, choose func(*Tool) Choice) int {
	wanted, changed := s.wanted(tools, choose)
	if changed == 0 {
		return 0
	}
	s.begin(tools)
	for i, tool := range tools {
		if wanted[i] != "" && tool.Under(wanted[i]) != s.After(tool) {
			s.name(tool, wanted[i])
		}
	}
	return changed
}

// SetServer is Set for all the tools of an MCP server, kept as a rule. A rule with no
// choice ends the server's rule. Only tools that the rules do not bring to the wanted
// state keep or get a choice by name.
func (s *Stage) SetServer(rule Rule, tools []*Tool, choose func(*Tool) Choice) int {
	wanted, changed := s.wanted(tools, choose)
	if changed == 0 {
		return 0
	}
	asNow := true
	for i, tool := range tools {
		if wanted[i] == "" {
			wanted[i] = s.After(tool).Choice()
		}
		asNow = asNow && tool.Under(wanted[i]) == tool.State
	}
	s.begin(tools)
	if asNow {
		// A second press takes back the first, and leaves no rule behind.
		s.draft.unstage(rule)
		s.rebase()
		for i, tool := range tools {
			s.name(tool, wanted[i])
		}
		return changed
	}
	if rule.Choice != "" {
		s.putRule(rule)
	} else if rule.Server != "" {
		s.dropRule(rule)
	}
	for i, tool := range tools {
		// A block by name stays one, so that it outlasts the rule.
		if wanted[i] == Block && s.After(tool) == Blocked && s.Decision(tool).ByName() {
			continue
		}
		s.unname(tool)
		if s.After(tool) != tool.Under(wanted[i]) {
			s.name(tool, wanted[i])
		}
	}
	return changed
}

// Lift is Set for taking a choice back: it forgets names where that has the same effect.
// If the tools are all those of an MCP server, server names it, and its rule goes too.
func (s *Stage) Lift(server string, tools []*Tool, choose func(*Tool) Choice) int {
	return s.SetServer(Rule{Server: server}, tools, choose)
}

// Name stages a choice by name even if the tool is in that state already.
func (s *Stage) Name(tool *Tool, choice Choice) {
	s.begin([]*Tool{tool})
	s.put(tool, naming(choice))
}

// Forget stages the end of the tools' choices by name, and counts them.
func (s *Stage) Forget(tools []*Tool) int {
	chosen := slices.DeleteFunc(slices.Clone(tools), func(tool *Tool) bool {
		decision := s.Decision(tool)
		return !decision.ByName() && !decision.WasOn
	})
	if len(chosen) > 0 {
		s.begin(chosen)
	}
	for _, tool := range chosen {
		s.unname(tool)
	}
	return len(chosen)
}

// Drop stages the end of a rule.
func (s *Stage) Drop(rule Rule) {
	all := s.allTools()
	s.begin(all)
	s.dropRule(rule)
	s.update(all)
}

// SetPreset stages a preset, and counts the tools that this changes. Of what was staged
// before, blocks and asks stay, as they would once applied.
func (s *Stage) SetPreset(preset Preset) (changed int) {
	all := s.allTools()
	s.begin(all)
	s.draft.preset = &preset.Choices
	s.draft.rules = slices.DeleteFunc(slices.Clone(s.draft.rules), func(rule Rule) bool { return !rule.Choice.guards() })
	s.rebase()
	for _, tool := range all {
		before := s.After(tool)
		named := s.slot(tool).named
		if !Choice(named).guards() || preset.Choices.Names[tool.Name] != "" {
			named = ""
		}
		s.put(tool, named)
		if s.After(tool) != before {
			changed++
		}
	}
	return changed
}

// Undo takes back the latest step, and reports whether there was one.
func (s *Stage) Undo() bool {
	if len(s.undo) == 0 {
		return false
	}
	last := s.undo[len(s.undo)-1]
	s.undo = s.undo[:len(s.undo)-1]
	s.draft = last.draft
	s.rebase()
	refreshed := false
	for i, then := range last.touched {
		at, still := s.positions[then.Name]
		if still {
			s.put(s.slots[at].tool, stillWanted(last.named[i], then, s.slots[at].tool))
		}
		refreshed = refreshed || !still || s.slots[at].tool != then
	}
	// The step's rule may have reached tools that came after it.
	if refreshed {
		s.update(s.allTools())
	}
	return true
}

// stillWanted drops what was staged for a tool if that has since happened, or no longer can.
func stillWanted(named naming, then, now *Tool) naming {
	if named == "" || named == forgetName {
		return named
	}
	choice := Choice(named)
	if !now.Allows(choice) || now.Under(choice) == now.State && then.State != now.State {
		return ""
	}
	return named
}

// Follow takes up the target's latest catalog.
func (s *Stage) Follow(catalog Catalog) {
	s.current = catalog.Choices
	s.Refresh(catalog.Tools)
}

// Refresh forgets changes that new tools have made pointless or impossible, also where
// undo could bring them back.
func (s *Stage) Refresh(tools []Tool) {
	earlier := s.slots
	s.slots = make([]slot, 0, len(tools))
	s.positions = make(map[string]int, len(tools))
	s.changing = 0
	for i := range tools {
		s.add(&tools[i])
	}
	for _, then := range earlier {
		if at, still := s.positions[then.tool.Name]; still {
			s.slots[at].named = stillWanted(then.named, then.tool, s.slots[at].tool)
		}
	}
	s.rebase()
	s.update(s.allTools())
}

// Sent forgets an edit that has been applied. What was staged since then stays.
func (s *Stage) Sent(edit Edit) {
	if s.draft.preset == edit.Preset {
		s.draft.preset = nil
	}
	s.draft.drop = withoutSubjects(s.draft.drop, setOf(subjects(edit.Drop)))
	s.draft.rules = slices.DeleteFunc(slices.Clone(s.draft.rules), func(rule Rule) bool { return slices.Contains(edit.Rules, rule) })
	forgotten := setOf(edit.Forget)
	for _, tool := range s.allTools() {
		named := s.slot(tool).named
		if named == naming(edit.Names[tool.Name]) || named == forgetName && forgotten[tool.Name] {
			named = ""
		}
		s.put(tool, named)
	}
	s.undo = nil
}
