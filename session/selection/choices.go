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
	// Beneath has, by subject, the choice that an ask replaced. It still says how the tools are offered.
	Beneath Changes `json:"beneath,omitempty"`

	Preset string `json:"preset,omitempty"` // The last one applied.
	Edited bool   `json:"edited,omitempty"` // Something was chosen after the preset.
	// FromPreset has the names and the rules' subjects that the next preset takes away.
	FromPreset []string `json:"fromPreset,omitempty"`
	// Kept names the asks that are older than the preset, and so do not open what it stops.
	Kept []string `json:"kept,omitempty"`

	// Default is the default as a session last saw it, if it has any block, ask or rule on
	// arguments. Those hold over the session's own choices.
	Default *Choices `json:"default,omitempty"`
	// Lifted has the subjects for which the session has since overruled the default.
	Lifted []string `json:"lifted,omitempty"`
}

// Edit is a change to a set of choices. Its parts take effect in this order.
type Edit struct {
	Reset  bool     `json:"reset,omitempty"` // A session goes back to the defaults, and a default is cleared.
	Preset *Choices `json:"preset,omitempty"`
	Drop   []Rule   `json:"drop,omitempty"`
	Rules  []Rule   `json:"rules,omitempty"`
	Forget []string `json:"forget,omitempty"`
	Names  Changes  `json:"names,omitempty"`
}

// Empty reports whether nothing is chosen.
func (c Choices) Empty() bool { return len(c.Names)+len(c.Rules)+len(c.WereOn) == 0 }

// Repeats reports whether the edit itself makes the decision for a tool.
func (e *Edit) Repeats(tool *Tool, decision Decision) bool {
	return e.Reset || e.Preset != nil || e.Names[tool.Name] != "" || slices.Contains(e.Rules, decision.Rule)
}

// chosen gives the edit's new choices by their subjects.
func (e *Edit) chosen() Changes { return Choices{Names: e.Names, Rules: e.Rules}.bySubject() }

// Removed gives the subjects whose choices the edit takes back.
func (e *Edit) Removed() []string { return slices.Concat(e.Forget, subjects(e.Drop)) }

// bySubject gives the choices by name, and those of the rules.
func (c Choices) bySubject() Changes {
	all := merged(c.Names, nil)
	for _, rule := range c.Rules {
		all[rule.Subject()] = rule.Choice
	}
	return all
}

// With gives the choices after an edit, less its Reset, which needs the defaults.
func (c Choices) With(edit Edit) Choices {
	if edit.Preset != nil {
		c = c.withPreset(*edit.Preset)
	}
	touched := setOf(slices.Concat(edit.Removed(), slices.Collect(maps.Keys(edit.chosen()))))
	c.Lifted = c.liftedAfter(edit)
	c.Beneath = c.beneathAfter(edit)
	c.Rules = append(withoutSubjects(c.Rules, touched), edit.Rules...)
	c.WereOn = without(c.WereOn, touched)
	c.FromPreset = without(c.FromPreset, touched)
	c.Kept = without(c.Kept, touched)
	c.Names = merged(c.Names, nil)
	for subject := range touched {
		delete(c.Names, subject)
	}
	maps.Copy(c.Names, edit.Names)
	c.Edited = c.Preset != "" && (c.Edited || len(touched) > 0)
	if c.Empty() && c.Edited {
		return Choices{Default: c.Default, Lifted: c.Lifted}
	}
	return c
}

func (c Choices) beneathAfter(edit Edit) Changes {
	beneath, before := merged(c.Beneath, nil), c.bySubject()
	for _, subject := range edit.Removed() {
		delete(beneath, subject)
		delete(before, subject)
	}
	for subject, choice := range edit.chosen() {
		switch was := before[subject]; {
		case choice == Ask && was == Ask:
		case choice == Ask && (was == On || was == Off || was == Demand):
			beneath[subject] = was
		default:
			delete(beneath, subject)
		}
	}
	return beneath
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
	next := Choices{
		Names: merged(preset.Names, nil), WereOn: preset.WereOn, Beneath: merged(c.Beneath, nil),
		Preset: preset.Preset, FromPreset: brought, Kept: slices.Clone(preset.Kept), Default: c.Default,
	}
	maps.DeleteFunc(next.Beneath, func(subject string, _ Choice) bool { return replaced[subject] })
	maps.Copy(next.Beneath, preset.Beneath)
	for _, name := range slices.Sorted(maps.Keys(c.Names)) {
		choice := c.Names[name]
		if !preset.Leaves(name, choice) || replaced[name] {
			replaced[name] = true
			continue
		}
		next.Names[name] = choice
		if choice == Ask {
			next.Kept = append(next.Kept, name)
		}
	}
	// A preset never lifts a block or an ask of the default.
	next.Lifted = without(c.Lifted, replaced)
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
	both.Beneath = merged(both.Beneath, top.Beneath)
	both.Kept = slices.Concat(both.Kept, top.Kept)
	if top.Preset == "" {
		return both
	}
	both.Preset = top.Preset
	both.Edited = top.Edited
	for name, choice := range c.Names {
		if choice == Ask && top.Names[name] == "" {
			both.Kept = append(both.Kept, name)
		}
	}
	both.Kept = members(setOf(both.Kept))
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
