package selection

import (
	"cmp"
	"maps"
)

// These keep the first release's API, which knew only choices by name.

// Start is Begin for defaults by name.
func (s Snapshot) Start(defaults Changes) Plan { return s.Begin(Choices{Names: defaults}) }

// Apply is Change for choices by name.
func (s Snapshot) Apply(changes Changes) Plan { return s.Change(Edit{Names: changes}) }

// Merge is Change for choices by name.
func (d Default) Merge(changes Changes) error { return d.Change(Edit{Names: changes}) }

// Defaults gives what DefaultChoices has by name.
func Defaults(root string) (Changes, error) {
	choices, err := DefaultChoices(root)
	return toFile(choices).Tools, err
}

// SavePreset adds or replaces a preset of choices by name. A nil selection deletes it.
func SavePreset(name string, selection Changes) error {
	if selection == nil {
		return DeletePreset(name)
	}
	return SaveAsPreset(name, Choices{Names: selection})
}

// Stage holds the changes by name that wait for apply. The zero value is empty.
type Stage struct {
	changes Changes
	undo    [][]earlier
}

// earlier is what a tool had staged before a step; "" is nothing.
type earlier struct {
	name   string
	choice Choice
}

// After is the state that a tool will have after apply.
func (s *Stage) After(tool *Tool) State { return tool.Under(s.changes[tool.Name]) }

// Len counts the pending changes.
func (s *Stage) Len() int { return len(s.changes) }

// Changes gives a copy of the pending changes.
func (s *Stage) Changes() Changes { return maps.Clone(s.changes) }

// Set stages what choose says for each tool, as one step, and counts the tools that
// changed. An empty choice leaves a tool alone.
func (s *Stage) Set(tools []*Tool, choose func(*Tool) Choice) int {
	before := make([]earlier, 0, len(tools))
	for _, tool := range tools {
		choice := choose(tool)
		had := s.changes[tool.Name]
		if choice == "" || !tool.Allows(choice) || tool.Under(choice) == tool.Under(had) {
			continue
		}
		if tool.Under(choice) == tool.State {
			choice = ""
		}
		before = append(before, earlier{name: tool.Name, choice: had})
		s.put(tool.Name, choice)
	}
	if len(before) > 0 {
		s.undo = append(s.undo, before)
	}
	return len(before)
}

// Undo takes back the latest step, and reports whether there was one.
func (s *Stage) Undo() bool {
	if len(s.undo) == 0 {
		return false
	}
	for _, was := range s.undo[len(s.undo)-1] {
		s.put(was.name, was.choice)
	}
	s.undo = s.undo[:len(s.undo)-1]
	return true
}

// Refresh forgets changes that a new catalog has made pointless or impossible, also
// where undo could bring them back.
func (s *Stage) Refresh(tools []Tool) {
	byName := make(map[string]*Tool, len(tools))
	for i := range tools {
		byName[tools[i].Name] = &tools[i]
	}
	stale := func(name string, choice Choice) bool {
		tool := byName[name]
		return tool == nil || !tool.Allows(choice) || tool.Under(choice) == tool.State
	}
	maps.DeleteFunc(s.changes, stale)
	for _, step := range s.undo {
		for i, was := range step {
			if stale(was.name, was.choice) {
				step[i].choice = ""
			}
		}
	}
}

// Applied forgets changes that have been sent. What was staged since then stays.
func (s *Stage) Applied(sent Changes) {
	maps.DeleteFunc(s.changes, func(name string, choice Choice) bool { return sent[name] == choice })
	s.undo = nil
}

func (s *Stage) put(name string, choice Choice) {
	if s.changes == nil {
		s.changes = Changes{}
	}
	if choice == "" {
		delete(s.changes, name)
	} else {
		s.changes[name] = choice
	}
}

// Selection names what each tool will be after apply, where the user has chosen that.
func (s *Stage) Selection(tools []Tool) Changes {
	selection := Changes{}
	for i := range tools {
		if choice := cmp.Or(s.changes[tools[i].Name], tools[i].Decision.Choice); choice != "" {
			selection[tools[i].Name] = choice
		}
	}
	return selection
}
