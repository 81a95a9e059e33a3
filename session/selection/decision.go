package selection

import "slices"

// Decision is the choice that holds for one tool, and where it comes from.
type Decision struct {
	Choice Choice `json:"choice,omitempty"`
	Rule   Rule   `json:"rule,omitzero"`
	WasOn  bool   `json:"wasOn,omitempty"` // See Choices.WereOn.
}

// ByName reports whether the user chose for this very tool.
func (d Decision) ByName() bool { return d.Choice != "" && d.Rule == Rule{} && !d.WasOn }

func (d Decision) String() string {
	switch {
	case d.Choice == "":
		return ""
	case d.WasOn:
		return "a default or preset saved while it was on"
	case d.ByName():
		return "your choice by name: " + d.Choice.Word()
	}
	return "the rule: " + d.Rule.String()
}

// Decider finds the choice that holds for each tool. The Pi extension's policy.ts does the
// same for tools that Go has not seen yet.
type Decider struct {
	names    Changes
	rules    []matcher
	wereOn   map[string]bool
	readOnly bool // One of the rules is read-only.
}

// Decider makes the choices ready for thousands of tools.
func (c Choices) Decider() *Decider {
	d := &Decider{names: c.Names, wereOn: setOf(c.WereOn)}
	for _, rule := range c.Rules {
		d.rules = append(d.rules, newMatcher(rule))
		d.readOnly = d.readOnly || rule.ReadOnly
	}
	return d
}

// Names reports whether the choices have anything under a tool's name.
func (d *Decider) Names(name string) bool { return d.names[name] != "" || d.wereOn[name] }

// Decide goes by the tool's name, then by the rules, and last by Choices.WereOn.
func (d *Decider) Decide(tool *Tool) Decision {
	decision := d.DecideIfNamed(tool, d.names[tool.Name])
	if decision.Choice == "" && d.wereOn[tool.Name] {
		return Decision{Choice: On, WasOn: true}
	}
	return decision
}

// DecideIfNamed gives what would hold if the tool had this choice by name, which may be none.
func (d *Decider) DecideIfNamed(tool *Tool, byName Choice) Decision {
	decision := Decision{Choice: byName}
	if byName == "" {
		decision = d.byRule(tool)
	}
	// Off leaves some tools within the model's reach, and must not undo read-only that way.
	if decision.Choice == Off && d.readOnly && readOnlyChoice(tool) == Block {
		return Decision{Choice: Block, Rule: Rule{ReadOnly: true}}
	}
	return decision
}

func (d *Decider) byRule(tool *Tool) Decision {
	var found Decision
	for i := len(d.rules) - 1; i >= 0; i-- {
		rule := &d.rules[i]
		choice := rule.choose(tool)
		if choice == "" {
			continue
		}
		found = Decision{Choice: choice, Rule: rule.Rule}
		// Read-only switches Pi's readers on only where no other rule is about them.
		if !rule.ReadOnly || choice != On {
			break
		}
	}
	return found
}

// ChoiceFor gives what an edit does to a tool now, given the decision that holds after it.
// It is "" for a tool that the edit is not about, so that others' changes to it stay.
func (e *Edit) ChoiceFor(tool *Tool, after Decision) Choice {
	if after.Choice == "" && tool.Decision.Choice == "" {
		return ""
	}
	if after.Choice == "" || after.WasOn && tool.OffElsewhere {
		return tool.unchosen()
	}
	// A rule that asks first, or puts on demand, does not bring back what plan mode switched off.
	if tool.OffElsewhere && !after.ByName() && (after.Choice == Ask || after.Choice == Demand) {
		return Off
	}
	chosenAgain := e.Preset != nil || e.Names[tool.Name] != "" || slices.Contains(e.Rules, after.Rule)
	if chosenAgain || after != tool.Decision {
		return after.Choice
	}
	return ""
}
