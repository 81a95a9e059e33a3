package selection

// Entry is the data of a tool-control-selection entry in a Pi session. Its three lists
// are all that tool-control and the first release wrote. Inactive also has what Pi left off at its start.
type Entry struct {
	Version  int      `json:"version"`
	Inactive []string `json:"inactiveToolNames"`
	Blocked  []string `json:"blockedToolNames,omitempty"`
	Active   []string `json:"activeToolNames,omitempty"` // Managed tools that the user switched on.
	Choices  *Choices `json:"choices,omitempty"`         // Nil in the entries of older writers.
}

// saved is the branch's entry, or else the baseline.
func (s Snapshot) saved() Entry {
	if s.Entry != nil {
		return *s.Entry
	}
	return Entry{Version: 1, Inactive: s.baseline()}
}

// choices gives what the user chose in an entry. An older entry does not say, so there
// each name counts, except where it agrees with a bare Pi.
func (s Snapshot) choices(entry *Entry) Choices {
	switch {
	case entry == nil || entry.Version == 0 && entry.Inactive == nil:
		return Choices{}
	case entry.Choices != nil:
		return *entry.Choices
	}
	choices := Choices{Names: Changes{}}
	for _, name := range entry.Active {
		choices.Names[name] = On
	}
	for _, name := range entry.Inactive {
		choices.Names[name] = Off
	}
	for _, tool := range s.Tools {
		// These writers listed a tool as inactive while it was merely on demand.
		if tool.isDeferred() && choices.Names[tool.Name] == Off {
			delete(choices.Names, tool.Name)
		}
		if tool.source() != BuiltIn || onInBarePi(tool.Name) || isGatewayName(tool.Name) {
			continue
		}
		if choices.Names[tool.Name] == Off {
			delete(choices.Names, tool.Name)
		} else {
			choices.WereOn = append(choices.WereOn, tool.Name)
		}
	}
	for _, name := range entry.Blocked {
		choices.Names[name] = Block
	}
	return choices
}

// entryFor makes the entry that holds new choices. Names whose tools are missing are kept.
func (s Snapshot) entryFor(catalog Catalog, choices Choices) *Entry {
	inactive := setOf(s.saved().Inactive)
	for name := range catalog.Choices.Names {
		if choices.Names[name] == "" {
			inactive[name] = false
		}
	}
	ordinary := map[string]bool{}
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		// Consent alone brings the pairing tool back.
		ordinary[tool.Name] = !tool.Managed || tool.Name == PairTool
		if tool.Decision.offer() != "" && choices.Names[tool.Name] == "" {
			inactive[tool.Name] = tool.StartsOff && !tool.Managed
		}
	}
	blocked, active := map[string]bool{}, map[string]bool{}
	for _, name := range choices.WereOn {
		inactive[name] = false
	}
	for name, choice := range choices.AllNames() {
		if IsSkillName(name) {
			continue
		}
		blocked[name] = choice == Block
		active[name] = choice == On && !ordinary[name]
		// A block leaves what is under it, for when it is lifted.
		if choice != Block && choices.Names[name] != "" {
			inactive[name] = choice == Off
		}
	}
	return &Entry{Version: 1, Inactive: members(inactive), Blocked: members(blocked), Active: members(active), Choices: &choices}
}
