package selection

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

// Applied forgets changes by name that have been sent. What was staged since then stays.
func (s *Stage) Applied(sent Changes) { s.Sent(Edit{Names: sent}) }

// Selection names what each tool will be after apply, where the user has chosen that.
func (s *Stage) Selection(tools []Tool) Changes {
	selection := Changes{}
	for i := range tools {
		if choice := s.Decision(&tools[i]).Choice; choice != "" {
			selection[tools[i].Name] = choice
		}
	}
	return selection
}
