package selection

import (
	"maps"
	"slices"
)

// Stage holds the changes that wait for apply. The zero value is empty.
type Stage struct {
	current Choices          // What the target has now.
	tools   map[string]*Tool // By name.
	draft   draft
	undo    []step

	// These follow from the fields above.
	underNames decider // The choices after apply, less draft.names.
	changes    Changes // For each tool whose state will change, the choice that does it.
}

// draft is an Edit in the making.
type draft struct {
	preset      *Choices
	drop, rules []Rule
	names       Changes // An empty choice forgets the name.
}

// step is what undo goes back to.
type step struct {
	before  draft
	touched []*Tool // Nil when it may have changed any tool.
}

// After is the state that a tool will have after apply.
func (s *Stage) After(tool *Tool) State { return tool.Under(s.changes[tool.Name]) }

// Decision is the choice that will hold for a tool after apply.
func (s *Stage) Decision(tool *Tool) Decision {
	choice, staged := s.draft.names[tool.Name]
	switch {
	case choice != "":
		return Decision{Choice: choice}
	case staged:
		return s.underNames.byRule(tool)
	case !s.draft.hasRules():
		return tool.Decision
	}
	return s.underNames.decide(tool)
}

// Len counts the pending changes. One that changes no tool today, such as a new rule,
// still counts.
func (s *Stage) Len() int {
	if len(s.changes) == 0 && (s.draft.hasRules() || len(s.draft.names) > 0) {
		return max(len(s.draft.names), 1)
	}
	return len(s.changes)
}

// Changes gives, by name, what will become of each tool whose state changes.
func (s *Stage) Changes() Changes { return maps.Clone(s.changes) }

// Edit gives what apply is to send.
func (s *Stage) Edit() Edit {
	edit := Edit{Preset: s.draft.preset, Drop: s.draft.drop, Rules: s.draft.rules, Names: Changes{}}
	for name, choice := range s.draft.names {
		if choice == "" {
			edit.Forget = append(edit.Forget, name)
		} else {
			edit.Names[name] = choice
		}
	}
	return edit
}

// Choices gives all that will be chosen after apply.
func (s *Stage) Choices() Choices { return s.current.With(s.Edit()) }

// Set stages what choose says for each tool, by name and as one step, and counts the
// tools that changed. An empty choice leaves a tool alone.
func (s *Stage) Set(tools []*Tool, choose func(*Tool) Choice) int {
	wanted, changing := s.wanted(tools, choose)
	if changing == 0 {
		return 0
	}
	s.begin(tools)
	for i, tool := range tools {
		if wanted[i] != "" && tool.Under(wanted[i]) != s.After(tool) {
			s.name(tool, wanted[i])
		}
	}
	return changing
}

// SetServer is Set for all the tools of an MCP server, kept as a rule. A tool that choose
// leaves alone keeps its state.
func (s *Stage) SetServer(rule Rule, tools []*Tool, choose func(*Tool) Choice) int {
	return s.setWithFewNames(rule, tools, choose)
}

// Lift is Set for taking a choice back: it forgets names where that has the same effect.
// If the tools are all those of an MCP server, server names it, and its rule goes too.
func (s *Stage) Lift(server string, tools []*Tool, choose func(*Tool) Choice) int {
	return s.setWithFewNames(Rule{Server: server}, tools, choose)
}

// setWithFewNames stages a server's rule, or its end if it has no choice. It then names
// only the tools that the rules do not bring to the state that choose wants.
func (s *Stage) setWithFewNames(rule Rule, tools []*Tool, choose func(*Tool) Choice) int {
	wanted, changing := s.wanted(tools, choose)
	if changing == 0 {
		return 0
	}
	for i, tool := range tools {
		if wanted[i] == "" {
			wanted[i] = s.After(tool).Choice()
		}
	}
	s.begin(tools)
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
		s.forget(tool)
		if s.After(tool) != tool.Under(wanted[i]) {
			s.name(tool, wanted[i])
		}
	}
	s.cancelIfPointless(rule, tools)
	return changing
}

// cancelIfPointless unstages a server's rule once its tools are all back where they are now.
func (s *Stage) cancelIfPointless(rule Rule, tools []*Tool) {
	if s.draft.preset != nil || slices.ContainsFunc(tools, func(tool *Tool) bool { return s.After(tool) != tool.State }) {
		return
	}
	subject := map[string]bool{rule.Subject(): true}
	s.draft.rules = withoutSubjects(s.draft.rules, subject)
	s.draft.drop = withoutSubjects(s.draft.drop, subject)
	s.rebase()
	for _, tool := range tools {
		s.name(tool, tool.State.Choice())
	}
}

// Name stages a choice by name even if the tool is in that state already.
func (s *Stage) Name(tool *Tool, choice Choice) {
	s.begin([]*Tool{tool})
	s.draft.names[tool.Name] = choice
	s.update(tool)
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
		s.forget(tool)
	}
	return len(chosen)
}

// Drop stages the end of a rule.
func (s *Stage) Drop(rule Rule) {
	s.begin(nil)
	s.dropRule(rule)
	s.updateAll()
}

// SetPreset stages a preset, and counts the tools that this changes.
func (s *Stage) SetPreset(preset Preset) (changed int) {
	before := s.Changes()
	s.begin(nil)
	s.draft.preset = &preset.Choices
	s.draft.rules = slices.DeleteFunc(slices.Clone(s.draft.rules), func(rule Rule) bool { return !rule.Choice.guards() })
	maps.DeleteFunc(s.draft.names, func(name string, choice Choice) bool { return !choice.guards() || preset.Choices.Names[name] != "" })
	s.rebase()
	s.updateAll()
	for name, tool := range s.tools {
		if s.After(tool) != tool.Under(before[name]) {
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
	s.draft = last.before
	s.rebase()
	if last.touched == nil {
		s.updateAll()
	}
	for _, tool := range last.touched {
		s.update(tool)
	}
	return true
}

// Follow takes up the target's latest catalog.
func (s *Stage) Follow(catalog Catalog) {
	s.current = catalog.Choices
	s.Refresh(catalog.Tools)
}

// Refresh forgets changes that new tools have made pointless or impossible, also where
// undo could bring them back.
func (s *Stage) Refresh(tools []Tool) {
	earlier := s.tools
	s.tools = make(map[string]*Tool, len(tools))
	for i := range tools {
		s.tools[tools[i].Name] = &tools[i]
	}
	stale := func(name string, choice Choice) bool {
		tool := s.tools[name]
		if tool == nil || !tool.Allows(choice) {
			return true
		}
		return choice != "" && tool.Under(choice) == tool.State && earlier[name] != nil && earlier[name].State != tool.State
	}
	maps.DeleteFunc(s.draft.names, stale)
	for i := range s.undo {
		maps.DeleteFunc(s.undo[i].before.names, stale)
		s.undo[i].touched = nil
	}
	s.rebase()
	s.updateAll()
}

// Sent forgets an edit that has been applied. What was staged since then stays.
func (s *Stage) Sent(edit Edit) {
	forgotten := setOf(edit.Forget)
	maps.DeleteFunc(s.draft.names, func(name string, choice Choice) bool {
		return edit.Names[name] == choice && (choice != "" || forgotten[name])
	})
	if s.draft.preset == edit.Preset {
		s.draft.preset = nil
	}
	s.draft.drop = withoutSubjects(s.draft.drop, setOf(subjects(edit.Drop)))
	s.draft.rules = slices.DeleteFunc(slices.Clone(s.draft.rules), func(rule Rule) bool { return slices.Contains(edit.Rules, rule) })
	s.undo = nil
}

func (d draft) hasRules() bool { return d.preset != nil || len(d.drop)+len(d.rules) > 0 }

// wanted gives choose's answers, less the impossible, and counts those that change a tool.
func (s *Stage) wanted(tools []*Tool, choose func(*Tool) Choice) (wanted []Choice, changing int) {
	wanted = make([]Choice, len(tools))
	for i, tool := range tools {
		choice := choose(tool)
		if choice == "" || !tool.Allows(choice) {
			continue
		}
		wanted[i] = choice
		if tool.Under(choice) != s.After(tool) {
			changing++
		}
	}
	return wanted, changing
}

// begin starts a step that changes no other tools than these, or any if they are nil.
func (s *Stage) begin(tools []*Tool) {
	s.undo = append(s.undo, step{before: s.draft, touched: tools})
	s.draft.names = merged(s.draft.names, nil)
	if s.changes == nil {
		s.changes = Changes{}
	}
}

// name stages a choice by name, unless the tool gets that state by staying as it is.
func (s *Stage) name(tool *Tool, choice Choice) {
	if tool.Under(choice) == tool.State {
		delete(s.draft.names, tool.Name)
		s.update(tool)
		if s.After(tool) == tool.State {
			return
		}
	}
	s.draft.names[tool.Name] = choice
	s.update(tool)
}

func (s *Stage) forget(tool *Tool) {
	delete(s.draft.names, tool.Name)
	if s.underNames.names[tool.Name] != "" || s.underNames.wereOn[tool.Name] {
		s.draft.names[tool.Name] = ""
	}
	s.update(tool)
}

func (s *Stage) putRule(rule Rule) {
	s.draft.rules = append(withoutSubjects(s.draft.rules, map[string]bool{rule.Subject(): true}), rule)
	s.rebase()
}

func (s *Stage) dropRule(rule Rule) {
	subject := map[string]bool{rule.Subject(): true}
	s.draft.rules = withoutSubjects(s.draft.rules, subject)
	s.rebase()
	if slices.ContainsFunc(s.underNames.rules, func(m matcher) bool { return subject[m.Subject()] }) {
		s.draft.drop = append(slices.Clone(s.draft.drop), rule)
		s.rebase()
	}
}

// rebase follows a change to the rules or the preset.
func (s *Stage) rebase() {
	s.underNames = s.current.With(Edit{Preset: s.draft.preset, Drop: s.draft.drop, Rules: s.draft.rules}).decider()
}

func (s *Stage) updateAll() {
	s.changes = Changes{}
	if !s.draft.hasRules() && len(s.draft.names) == 0 {
		return
	}
	for _, tool := range s.tools {
		s.update(tool)
	}
}

// update works out what the draft does to a tool.
func (s *Stage) update(tool *Tool) {
	edit := Edit{Preset: s.draft.preset, Rules: s.draft.rules, Names: s.draft.names}
	choice := tool.possible(edit.asks(tool, s.Decision(tool)))
	if tool.Under(choice) == tool.State {
		delete(s.changes, tool.Name)
	} else {
		s.changes[tool.Name] = choice
	}
}
