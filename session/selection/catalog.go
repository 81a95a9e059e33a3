// Package selection holds the rules of tool control: the catalog, staging and undo, what
// a branch of a Pi session saves and restores, and defaults and presets.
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
	OnDemand State = "on demand" // Not declared, but reachable through codemode or tool search.
	Blocked  State = "blocked"
)

// Choice is what the user asks of a tool.
type Choice string

// The choices, as files spell them.
const (
	On    Choice = "on"
	Off   Choice = "off"
	Block Choice = "blocked"
)

// UnmarshalText refuses any other word, since passing over it could leave a tool on.
func (c *Choice) UnmarshalText(text []byte) error {
	if *c = Choice(strings.ToLower(strings.TrimSpace(string(text)))); *c != On && *c != Off && *c != Block {
		return fmt.Errorf("a tool must be on, off or blocked, not %q", text)
	}
	return nil
}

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
	Registrar string `json:"registrar,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Scope     string `json:"scope,omitempty"`
	Path      string `json:"path,omitempty"`
	Own       bool   `json:"own,omitempty"` // One of pairhelm's.

	ReadOnly    bool `json:"readOnly,omitempty"`
	Destructive bool `json:"destructive,omitempty"`
	Tokens      int  `json:"tokens"`
	Calls       int  `json:"calls,omitempty"`

	State    State  `json:"state"`
	Deferred bool   `json:"deferred,omitempty"` // Off leaves it on demand.
	Managed  bool   `json:"managed,omitempty"`  // Something else decides when it is active.
	RestsOff bool   `json:"restsOff,omitempty"` // Lifting a block leaves it off.
	Locked   string `json:"locked,omitempty"`   // Why it cannot be switched on.
	Returns  string `json:"returns,omitempty"`  // When Pi switches it on by itself.
}

// Catalog is every tool of one Pi branch, or of the project default.
type Catalog struct {
	// Branch changes whenever staged changes would land somewhere else.
	Branch string    `json:"branch,omitempty"`
	Seen   time.Time `json:"seen,omitzero"` // When Pi last showed these tools, if it is not here now.
	Tools  []Tool    `json:"tools"`
}

// Under is the state that a choice leads to. No choice leaves the state as it is.
func (t *Tool) Under(choice Choice) State {
	switch {
	case choice == On:
		return Active
	case choice == Block:
		return Blocked
	case choice == Off && t.Deferred:
		return OnDemand
	case choice == Off:
		return Inactive
	}
	return t.State
}

// Allows reports whether a choice can be staged. A locked tool that codemode can still
// reach may be blocked, and any block may be lifted.
func (t *Tool) Allows(choice Choice) bool {
	return t.Locked == "" || t.Under(choice) == t.State || choice != On && (t.Deferred || t.State == Blocked)
}

// Unblocked is the choice that lifts a block.
func (t *Tool) Unblocked() Choice {
	if t.RestsOff || t.Deferred || t.Locked != "" {
		return Off
	}
	return On
}

// Estimate is the cost of declaring a tool in a request, with its prompt guidelines.
func (t *Tool) Estimate() int {
	const envelope = len(`{"type":"function","function":{"name":"","description":,"parameters":}},`)
	description, _ := json.Marshal(t.Description)
	return t.tokens(envelope + len(t.Name) + len(description) + len(t.Parameters))
}

func (t *Tool) tokens(declarationBytes int) int {
	for _, guideline := range t.Guidelines {
		declarationBytes += len(guideline) + len(`- \n`)
	}
	return (declarationBytes + BytesPerToken/2) / BytesPerToken
}
