package selection

import (
	"maps"
	"slices"
)

// Entry is the data of a tool-control-selection entry in a Pi session.
type Entry struct {
	Version  int      `json:"version"`
	Inactive []string `json:"inactiveToolNames"`
	Blocked  []string `json:"blockedToolNames,omitempty"`
	Active   []string `json:"activeToolNames,omitempty"` // Managed tools that the user switched on.
}

// Plan is a change for the extension to make in one step. It is a difference, so that
// whatever else has changed Pi's tools meanwhile stays.
type Plan struct {
	Branch string   `json:"branch"`
	Add    []string `json:"add"`
	Remove []string `json:"remove"`
	Save   *Entry   `json:"save,omitempty"`
	// Off and On are to be done to a tool when it appears or is offered anew.
	Off []string `json:"off"`
	On  []string `json:"on"`
}

// saved is the branch's entry, or else the baseline.
func (s Snapshot) saved() Entry {
	if s.Entry != nil {
		return *s.Entry
	}
	return Entry{Version: 1, Inactive: s.baseline()}
}

// baseline names the ordinary tools that Pi left inactive at its start. A session that
// started on a branch with an entry shows that entry's doing, which is taken back.
func (s Snapshot) baseline() []string {
	inactive, names := setOf(s.Startup.Inactive), []string{}
	var chosen map[string]bool
	if entry := s.Startup.Entry; entry != nil {
		chosen = setOf(slices.Concat(entry.Inactive, entry.Blocked))
	}
	for _, tool := range s.Tools {
		off := inactive[tool.Name] && !chosen[tool.Name]
		if tool.source() == BuiltIn && (chosen != nil || s.Flags.decide(tool.Name, BuiltIn)) {
			off = !slices.Contains([]string{"read", "bash", "edit", "write"}, tool.Name)
		}
		managed := slices.Contains([]string{"codemode", "tool_search", PairTool}, tool.Name) ||
			slices.Contains([]string{"codemode", "deferred", "hidden"}, tool.Exposure)
		if off && !managed && (tool.source() == BuiltIn || !s.Flags.decide(tool.Name, "")) {
			names = append(names, tool.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Start is the plan for a session that has just started. Without an entry, a new session
// takes the defaults, and any other keeps Pi's own selection.
func (s Snapshot) Start(defaults Changes) Plan {
	switch {
	case s.Entry != nil:
		return s.Restore()
	case !s.Fresh || len(defaults) == 0:
		return s.FollowConsent()
	}
	entry := s.with(defaults)
	s.Entry = &entry
	plan := s.Restore()
	plan.Save = &entry
	return plan
}

// Restore is the plan for arriving on a branch: ordinary tools are the registered ones
// less the inactive, and managed ones stay as Pi has them unless the user chose.
func (s Snapshot) Restore() Plan {
	entry, plan := s.saved(), s.FollowConsent()
	off, on := setOf(entry.Inactive), setOf(entry.Active)
	for _, tool := range s.Catalog().Tools {
		switch {
		case tool.State == Blocked:
			plan.Remove = append(plan.Remove, tool.Name)
		case tool.Locked != "" || s.Flags.decide(tool.Name, tool.Source):
		case off[tool.Name] && tool.State == Active:
			plan.Remove = append(plan.Remove, tool.Name)
		case !off[tool.Name] && tool.State != Active && (!tool.Managed || on[tool.Name]):
			plan.Add = append(plan.Add, tool.Name)
		}
	}
	return plan
}

// FollowConsent is the plan that offers the pairing tool only while it has consent.
func (s Snapshot) FollowConsent() Plan {
	entry := s.saved()
	plan := s.standing(s.Entry)
	switch {
	case !slices.Contains(s.Own, PairTool):
	case !s.Consented:
		plan.Remove = append(plan.Remove, PairTool)
	case !slices.Contains(slices.Concat(entry.Inactive, entry.Blocked), PairTool) && !s.Flags.decide(PairTool, Extension):
		plan.Add = append(plan.Add, PairTool)
	}
	return plan
}

// Reconnect is the plan for a new MCP inventory. It only removes.
func (s Snapshot) Reconnect() Plan {
	plan, inventory := s.standing(s.Entry), latestInventory(s.Inventories)
	for _, name := range plan.Off {
		if item, listed := inventory[name]; listed && *item.Available {
			plan.Remove = append(plan.Remove, name)
		}
	}
	return plan
}

// Apply is the plan for the user's staged changes.
func (s Snapshot) Apply(changes Changes) Plan {
	entry := s.with(changes)
	plan := s.standing(&entry)
	plan.Save = &entry
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if changes[name] == On {
			plan.Add = append(plan.Add, name)
		} else {
			plan.Remove = append(plan.Remove, name)
		}
	}
	return plan
}

// standing is the plan that changes nothing now, and holds an entry for tools to come.
func (s Snapshot) standing(entry *Entry) Plan {
	plan := Plan{Branch: s.Branch, Add: []string{}, Remove: []string{}, Off: []string{}, On: []string{}}
	if entry != nil {
		flagged := func(name string) bool { return s.Flags.decide(name, "") }
		plan.Off = slices.DeleteFunc(append(plan.Off, entry.Inactive...), flagged)
		plan.On = slices.DeleteFunc(append(plan.On, entry.Active...), flagged)
	}
	return plan
}

// with lays changes over the saved entry. Names whose tools are missing are kept.
func (s Snapshot) with(changes Changes) Entry {
	entry, ordinary := s.saved(), map[string]bool{}
	for _, tool := range s.Catalog().Tools {
		// Consent alone brings the pairing tool back.
		ordinary[tool.Name] = !tool.Managed || tool.Name == PairTool
	}
	inactive, blocked, active := setOf(entry.Inactive), setOf(entry.Blocked), setOf(entry.Active)
	for name, choice := range changes {
		blocked[name], active[name] = choice == Block, choice == On && !ordinary[name]
		if choice != Block {
			inactive[name] = choice == Off
		}
	}
	return Entry{1, members(inactive), members(blocked), members(active)}
}

func members(set map[string]bool) []string {
	names := []string{}
	for name, in := range set {
		if in {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
