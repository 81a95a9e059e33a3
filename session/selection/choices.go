package selection

import (
	"maps"
	"slices"
)

// Choices are what the user chose, and nothing else. A branch, a default and a preset
// each hold one set.
type Choices struct {
	Names Changes `json:"names,omitempty"` // These win over every rule.
	Rules []Rule  `json:"rules,omitempty"` // Of two that fit a tool, the later wins.
	// WereOn names the tools that were on when the first release saved a default or a
	// preset. It stored every tool, so these may never have been chosen.
	WereOn []string `json:"wereOn,omitempty"`

	Preset string `json:"preset,omitempty"` // The last one applied.
	Edited bool   `json:"edited,omitempty"` // Something was chosen after the preset.
	// FromPreset has the names and the rules' subjects that the next preset takes away.
	FromPreset []string `json:"fromPreset,omitempty"`
}

// Edit is a change to a set of choices. Its parts take effect in this order.
type Edit struct {
	Preset *Choices `json:"preset,omitempty"`
	Drop   []Rule   `json:"drop,omitempty"`
	Rules  []Rule   `json:"rules,omitempty"`
	Forget []string `json:"forget,omitempty"`
	Names  Changes  `json:"names,omitempty"`
}

// Empty reports whether nothing is chosen.
func (c Choices) Empty() bool { return len(c.Names)+len(c.Rules)+len(c.WereOn) == 0 }

// With gives the choices after an edit.
func (c Choices) With(edit Edit) Choices {
	if edit.Preset != nil {
		c = c.withPreset(*edit.Preset)
	}
	touched := setOf(slices.Concat(edit.Forget, slices.Collect(maps.Keys(edit.Names)), subjects(edit.Drop), subjects(edit.Rules)))
	c.Rules = append(withoutSubjects(c.Rules, touched), edit.Rules...)
	c.WereOn = without(c.WereOn, touched)
	c.FromPreset = without(c.FromPreset, touched)
	c.Names = merged(c.Names, nil)
	for _, name := range edit.Forget {
		delete(c.Names, name)
	}
	maps.Copy(c.Names, edit.Names)
	c.Edited = c.Preset != "" && (c.Edited || len(touched) > 0)
	if c.Empty() && c.Edited {
		return Choices{}
	}
	return c
}

// Leaves reports whether these choices, applied as a preset, leave one that the user made by
// name. Blocks and asks stay. Read-only brings back nothing that is off but Pi's own readers.
func (c Choices) Leaves(name string, choice Choice) bool {
	if c.Names[name] != "" {
		return false
	}
	return choice.StopsCalls() || choice == Off && c.Preset == ReadOnlyPreset && !isReader(name)
}

// withPreset takes away the last preset, and the choices by name that this one does not leave.
// The user's own rules stay, unless the preset has one for the same subject.
func (c Choices) withPreset(preset Choices) Choices {
	brought := slices.Concat(slices.Sorted(maps.Keys(preset.Names)), subjects(preset.Rules))
	replaced := setOf(slices.Concat(c.FromPreset, brought, preset.WereOn))
	next := Choices{Names: merged(preset.Names, nil), WereOn: preset.WereOn, Preset: preset.Preset, FromPreset: brought}
	for name, choice := range c.Names {
		if preset.Leaves(name, choice) && !replaced[name] {
			next.Names[name] = choice
		}
	}
	// The preset's rules come after the user's, and so win. But the user's blocks stay on top,
	// and so do their asks unless those would open what the preset blocks.
	presetBlocks := slices.ContainsFunc(preset.Rules, func(rule Rule) bool { return rule.ReadOnly || rule.Choice == Block })
	var weaker, stronger []Rule
	for _, rule := range withoutSubjects(c.Rules, replaced) {
		if rule.Choice == Block || rule.Choice == Ask && !presetBlocks {
			stronger = append(stronger, rule)
		} else {
			weaker = append(weaker, rule)
		}
	}
	next.Rules = slices.Concat(weaker, preset.Rules, stronger)
	return next
}

// under lays other choices over these, as a project's default lies over the user's.
func (c Choices) under(top Choices) Choices {
	if top.Empty() {
		return c
	}
	// The first release let a project's "on" win over the user's "off" or "blocked".
	overruled := slices.DeleteFunc(slices.Clone(top.WereOn), func(name string) bool {
		return c.Names[name] != Off && c.Names[name] != Block
	})
	both := c.With(Edit{Rules: top.Rules, Forget: overruled, Names: top.Names})
	both.WereOn = members(setOf(slices.Concat(both.WereOn, top.WereOn)))
	both.FromPreset = slices.Concat(both.FromPreset, top.FromPreset)
	if top.Preset != "" {
		both.Preset, both.Edited = top.Preset, top.Edited
	}
	return both
}

func subjects(rules []Rule) []string {
	all := make([]string, len(rules))
	for i, rule := range rules {
		all[i] = rule.Subject()
	}
	return all
}

func withoutSubjects(rules []Rule, unwanted map[string]bool) []Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return unwanted[rule.Subject()] })
}

func without(names []string, unwanted map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return unwanted[name] })
}

// merged gives a new map, in which the second argument wins.
func merged(bottom, top Changes) Changes {
	both := make(Changes, len(bottom)+len(top))
	maps.Copy(both, bottom)
	maps.Copy(both, top)
	return both
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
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
