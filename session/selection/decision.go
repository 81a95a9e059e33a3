package selection

import "fmt"

// Decision is the choice that holds for one tool, and where it comes from.
type Decision struct {
	Choice Choice `json:"choice,omitempty"`
	// Beneath says how a tool that asks is offered: On, Demand, or "" for as Pi has it.
	Beneath Choice `json:"beneath,omitempty"`
	// StillAsks is set on a tool that is off or stopped by read-only, and asks if something else switches it on.
	StillAsks bool `json:"stillAsks,omitempty"`
	// NoWrites is set on one of our writers that may change no file.
	NoWrites bool `json:"noWrites,omitempty"`

	Rule        Rule   `json:"rule,omitzero"`
	WasOn       bool   `json:"wasOn,omitempty"`       // See Choices.WereOn.
	FromDefault bool   `json:"fromDefault,omitempty"` // See Choices.Default.
	Follows     string `json:"follows,omitempty"`     // The tool whose block or ask this one takes.
}

// ByName reports whether the user chose for this very tool, in these very choices.
func (d Decision) ByName() bool {
	return d.Choice != "" && d.Rule == Rule{} && !d.WasOn && !d.FromDefault && d.Follows == ""
}

// Asks reports whether each call waits for the user.
func (d Decision) Asks() bool { return d.Choice == Ask || d.StillAsks }

// PutsOnDemand reports whether the user put the tool on demand, whether or not it also asks.
func (d Decision) PutsOnDemand() bool { return d.offer() == Demand }

// offer says how the tool is offered to the model, or "" for as Pi has it.
func (d Decision) offer() Choice {
	if d.Choice == Ask {
		return d.Beneath
	}
	return d.Choice
}

// limit says what the decision does to calls: Block, Ask or nothing.
func (d Decision) limit() Choice {
	switch {
	case d.Choice == Block:
		return Block
	case d.Asks():
		return Ask
	}
	return ""
}

// asking adds an ask to the decision, and leaves the tool offered as it is.
func (d Decision) asking(ask Decision) Decision {
	switch {
	case ask.Choice == "":
		return d
	case d.Choice == Off, d.Choice == Block && d.Rule.ReadOnly:
		d.StillAsks = true
		return d
	case d.Choice.StopsCalls():
		return d
	}
	ask.Beneath = d.Choice
	return ask
}

func (d Decision) String() string {
	switch {
	case d.NoWrites:
		return fmt.Sprintf("your choice for %s, which leaves it only what changes no file", d.Follows)
	case d.Choice == "":
		return ""
	case d.Follows != "":
		return fmt.Sprintf("the %s on %s", d.Choice.Word(), d.Follows)
	case d.WasOn:
		return "a default or preset saved while it was on"
	case d.ByName():
		return "your choice by name: " + d.Choice.Word()
	case d.FromDefault && d.Rule == Rule{}:
		return "the default: " + d.Choice.Word()
	case d.FromDefault:
		return "the default's rule: " + d.Rule.String()
	}
	return "the rule: " + d.Rule.String()
}
