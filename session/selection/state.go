package selection

import (
	"fmt"
	"slices"
	"strings"
)

// State says what the model can do with a tool.
type State string

// The states.
const (
	Active      State = "active"
	Inactive    State = "inactive"
	OnDemand    State = "on demand"            // Not declared, but the model can find and run it.
	AskFirst    State = "ask first"            // Declared, but each call waits for the user.
	AskOnDemand State = "on demand, ask first" // Not declared, and each call waits for the user.
	Blocked     State = "blocked"
	NoWrites    State = "blocked from writing" // One of our writers, declared for what changes no file.
)

// Declared reports whether requests carry a tool in this state.
func (s State) Declared() bool { return s == Active || s == AskFirst || s == NoWrites }

// IsOnDemand reports whether the model must find a tool in this state before it can run it.
func (s State) IsOnDemand() bool { return s == OnDemand || s == AskOnDemand }

// Choice is the choice that leads to the state.
func (s State) Choice() Choice {
	switch s {
	case Active:
		return On
	case OnDemand:
		return Demand
	case AskFirst, AskOnDemand:
		return Ask
	case Blocked, NoWrites:
		return Block
	default:
		return Off
	}
}

// offer says how a tool in this state is offered to the model, whatever becomes of its calls.
func (s State) offer() Choice {
	switch {
	case s.Declared():
		return On
	case s.IsOnDemand():
		return Demand
	}
	return s.Choice()
}

// Choice is what the user asks of a tool.
type Choice string

// The choices, as files spell them.
const (
	On     Choice = "on"
	Off    Choice = "off"
	Demand Choice = "demand"
	Ask    Choice = "ask"
	Block  Choice = "blocked"
	Allow  Choice = "allow" // Only a rule on arguments has it.
)

// Word is the choice as commands spell it.
func (c Choice) Word() string {
	if c == Block {
		return "block"
	}
	return string(c)
}

// Words are the choices for a whole tool, as commands spell them.
func Words() []string { return []string{"on", "off", "demand", "ask", "block"} }

// UnmarshalText refuses any other word, since passing over it could leave a tool on.
func (c *Choice) UnmarshalText(text []byte) error {
	word := Choice(strings.ToLower(strings.TrimSpace(string(text))))
	switch word {
	case On, Off, Demand, Ask, Block, Allow:
		*c = word
	case "block":
		*c = Block
	default:
		return fmt.Errorf("a tool must be demand, ask, on, off or blocked, not %q", text)
	}
	return nil
}

// StopsCalls reports whether the choice holds calls back, whoever switches the tool on.
func (c Choice) StopsCalls() bool { return c == Block || c == Ask }

// strictness orders the choices by how much they hold calls back.
func (c Choice) strictness() int { return slices.Index([]Choice{Ask, Block}, c) + 1 }

// Stricter gives the choice that holds calls back more, and of two equals the second.
func Stricter(a, b Choice) Choice {
	if a.strictness() > b.strictness() {
		return a
	}
	return b
}

// Changes are choices by registered tool name.
type Changes map[string]Choice
