// Package selection decides which tools the model gets.
//
// Choices are what the user chose, by name and by rule, and an Edit changes them. They are
// stored in a Pi branch's Entry, in a Default or in a Preset. A Snapshot of Pi and the
// choices give a Catalog to show, and a Plan that brings Pi's tools in line.
package selection

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// BytesPerToken is the rate at which a declaration's size becomes a cost.
const BytesPerToken = 4

// State says what the model can do with a tool.
type State string

// The states.
const (
	Active   State = "active"
	Inactive State = "inactive"
	OnDemand State = "on demand" // Not declared, but the model can find and run it.
	AskFirst State = "ask first" // Declared, but each call needs the user's leave.
	Blocked  State = "blocked"
)

// Declared reports whether requests carry a tool in this state.
func (s State) Declared() bool { return s == Active || s == AskFirst }

// Choice is the choice that leads to the state.
func (s State) Choice() Choice {
	switch s {
	case Active:
		return On
	case OnDemand:
		return Demand
	case AskFirst:
		return Ask
	case Blocked:
		return Block
	default:
		return Off
	}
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
)

// Word is the choice as commands spell it.
func (c Choice) Word() string {
	if c == Block {
		return "block"
	}
	return string(c)
}

// Words are all the choices, as commands spell them.
func Words() []string { return []string{"on", "off", "demand", "ask", "block"} }

// UnmarshalText refuses any other word, since passing over it could leave a tool on.
func (c *Choice) UnmarshalText(text []byte) error {
	word := Choice(strings.ToLower(strings.TrimSpace(string(text))))
	switch word {
	case On, Off, Demand, Ask, Block:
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

// Changes are choices by registered tool name.
type Changes map[string]Choice

// The sources, which are the panel's tabs.
const (
	BuiltIn   = "Built-in"
	MCP       = "MCP"
	Extension = "Extension"
	SDK       = "SDK"
)

// Tool is a row of the catalog. All its texts come from outside.
type Tool struct {
	Name        string          `json:"name"`  // As registered.
	Label       string          `json:"label"` // As displayed.
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Guidelines  []string        `json:"guidelines,omitempty"`

	Source    string `json:"source"`
	Group     string `json:"group"`
	Server    string `json:"server,omitempty"` // The MCP server's name.
	Registrar string `json:"registrar,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Scope     string `json:"scope,omitempty"`
	Path      string `json:"path,omitempty"`
	Own       bool   `json:"own,omitempty"` // One of pairhelm's.

	ReadOnly    bool `json:"readOnly,omitempty"`
	Destructive bool `json:"destructive,omitempty"`
	Tokens      int  `json:"tokens"`
	Calls       int  `json:"calls,omitempty"`

	State    State    `json:"state"`
	Decision Decision `json:"decision,omitzero"`
	Deferred bool     `json:"deferred,omitempty"` // Off leaves it within reach of codemode and tool search.
	Managed  bool     `json:"managed,omitempty"`  // Something else decides when it is active.
	RestsOff bool     `json:"restsOff,omitempty"` // Lifting a block leaves it off.
	Locked   string   `json:"locked,omitempty"`   // Why it cannot be switched on.
	Returns  string   `json:"returns,omitempty"`  // When Pi switches it on by itself.

	Proxied      bool `json:"proxied,omitempty"`      // Off leaves it within reach of pi-mcp-adapter's proxy.
	ProxyOnly    bool `json:"proxyOnly,omitempty"`    // Only that proxy reaches it, so it is never declared.
	StartsOff    bool `json:"startsOff,omitempty"`    // With no choice it is off.
	OffElsewhere bool `json:"offElsewhere,omitempty"` // Pi's settings or another extension switched it off.
	OnElsewhere  bool `json:"onElsewhere,omitempty"`  // Another extension switched it on.
	Loaded       bool `json:"loaded,omitempty"`       // It was on demand, and the model has loaded it.
	Allowed      bool `json:"allowed,omitempty"`      // The user has allowed it for this session, so it does not ask.
	// RefusesToWrite is set on our own writers while Pi's edit and write are both off.
	RefusesToWrite bool `json:"refusesToWrite,omitempty"`
}

// Catalog is every tool of one Pi branch, or of the project default.
type Catalog struct {
	// Branch changes whenever staged changes would land somewhere else.
	Branch string    `json:"branch,omitempty"`
	Seen   time.Time `json:"seen,omitzero"` // When Pi last showed these tools, if it is not here now.
	Tools  []Tool    `json:"tools"`

	Choices Choices `json:"choices,omitzero"`
	// ContextTokens is the size of the conversation so far, which a provider has cached.
	ContextTokens int      `json:"contextTokens,omitempty"`
	Remarks       []string `json:"remarks,omitempty"` // Where a choice may not hold.
}

// Under is the state that a choice leads to. No choice leaves the state as it is.
func (t *Tool) Under(choice Choice) State {
	switch {
	case choice == "":
		return t.State
	case choice == Block:
		return Blocked
	case choice == Ask:
		return AskFirst
	case choice == On && !t.ProxyOnly:
		return Active
	case choice == Demand, t.reachableWhenOff():
		return OnDemand
	}
	return Inactive
}

func (t *Tool) reachableWhenOff() bool { return t.Deferred || t.Proxied }

// isGateway reports whether it is one of Pi's two ways to the tools that are not declared.
func (t *Tool) isGateway() bool {
	return t.Source == BuiltIn && isGatewayName(t.Name)
}

func isGatewayName(name string) bool { return name == "codemode" || name == "tool_search" }

// Allows reports whether a choice can be staged. A locked tool that codemode can still
// reach may be blocked, and any block may be lifted.
func (t *Tool) Allows(choice Choice) bool {
	switch {
	case t.Locked == "", t.Under(choice) == t.State:
		return true
	case t.Deferred:
		return choice != On
	}
	return t.State == Blocked && choice == Off
}

// Possible is the choice itself, or Off where that would switch a locked tool on.
func (t *Tool) Possible(choice Choice) Choice {
	if t.Locked != "" && choice != "" && choice != Block && (choice == On || !t.Deferred) {
		return Off
	}
	return choice
}

// Unblocked is the choice that lifts a block.
func (t *Tool) Unblocked() Choice {
	if t.RestsOff || t.Deferred || t.ProxyOnly || t.Locked != "" {
		return Off
	}
	return On
}

// unchosen is the choice that leaves the tool as Pi would have it.
func (t *Tool) unchosen() Choice {
	if t.StartsOff && !t.OnElsewhere || t.OffElsewhere || t.Deferred || t.ProxyOnly || t.Locked != "" {
		return Off
	}
	return On
}

// Estimate is the cost of declaring a tool in a request, with its prompt guidelines.
func (t *Tool) Estimate() int {
	const envelope = len(`{"type":"function","function":{"name":"","description":"","parameters":}},`)
	escapes := strings.Count(t.Description, "\n") + strings.Count(t.Description, `"`) + strings.Count(t.Description, `\`)
	return t.tokens(envelope + len(t.Name) + len(t.Description) + escapes + len(t.Parameters))
}

func (t *Tool) tokens(declarationBytes int) int {
	for _, guideline := range t.Guidelines {
		declarationBytes += len(guideline) + len(`- \n`)
	}
	return (declarationBytes + BytesPerToken/2) / BytesPerToken
}
