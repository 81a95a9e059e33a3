// Package selection decides which tools the model gets.
//
// Choices are what the user chose, by name and by rule, and an Edit changes them. They are
// stored in a Pi branch's Entry, in a Default or in a Preset. A Snapshot of Pi and the
// choices give a Catalog to show, and a Plan that brings Pi's tools in line.
//
// A Decision has two parts: how a tool is offered (on, on demand, off or blocked), and
// whether its calls wait for the user. Asking never changes the first part, except that
// an ask by name switches on a tool that was off.
package selection

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// BytesPerToken is the rate at which a declaration's size becomes a cost.
const BytesPerToken = 4

// The sources, which are the panel's tabs.
const (
	BuiltIn   = "Built-in"
	MCP       = "MCP"
	Extension = "Extension"
	SDK       = "SDK"
	Skills    = "Skills"
)

// Tool is a row of the catalog: a tool, or a skill. All its texts come from outside.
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
	Deferred bool     `json:"deferred,omitempty"` // Codemode and tool search reach it while it is not active.
	Managed  bool     `json:"managed,omitempty"`  // Something else decides when it is active.
	RestsOff bool     `json:"restsOff,omitempty"` // Lifting a block leaves it off.
	Locked   string   `json:"locked,omitempty"`   // Why it cannot be switched on.
	Returns  string   `json:"returns,omitempty"`  // When Pi switches it on by itself.

	Proxied      bool `json:"proxied,omitempty"`      // pi-mcp-adapter's proxy reaches it while it is not active.
	ProxyOnly    bool `json:"proxyOnly,omitempty"`    // Only that proxy reaches it, so it is never declared.
	StartsOff    bool `json:"startsOff,omitempty"`    // With no choice it is off.
	OffElsewhere bool `json:"offElsewhere,omitempty"` // Pi's settings or another extension switched it off.
	OnElsewhere  bool `json:"onElsewhere,omitempty"`  // Another extension switched it on.
	Loaded       bool `json:"loaded,omitempty"`       // It was on demand, and the model has loaded it.
	Allowed      bool `json:"allowed,omitempty"`      // The user has allowed it for this session, so it does not ask.
	// RefusesToWrite is set on our own writers while Pi's edit and write are both off.
	RefusesToWrite bool `json:"refusesToWrite,omitempty"`
}

// Catalog is every tool and skill of one Pi branch, or of a default.
type Catalog struct {
	// Branch changes whenever staged changes would land somewhere else.
	Branch string    `json:"branch,omitempty"`
	Seen   time.Time `json:"seen,omitzero"` // When Pi last showed these tools, if it is not here now.
	Tools  []Tool    `json:"tools"`

	Choices Choices        `json:"choices,omitzero"`
	Fired   map[string]int `json:"fired,omitempty"` // How often each rule on arguments has decided a call, by its subject.
	// ContextTokens is the size of the conversation so far, which a provider has cached.
	ContextTokens int      `json:"contextTokens,omitempty"`
	Remarks       []string `json:"remarks,omitempty"` // Where a choice may not hold.
}

// Find gives the row of a name, or one with no name.
func (c Catalog) Find(name string) Tool {
	for i := range c.Tools {
		if c.Tools[i].Name == name {
			return c.Tools[i]
		}
	}
	return Tool{}
}

// Under is the state that a choice by name leads to. No choice leaves the state as it is.
func (t *Tool) Under(choice Choice) State {
	if choice == "" {
		return t.State
	}
	decision := Decision{Choice: choice, Beneath: On}
	return t.stateOf(decision.offer(), decision)
}

// Satisfies reports whether a state is what a choice asks of the tool.
func (t *Tool) Satisfies(state State, choice Choice) bool {
	return state == t.Under(choice) || choice == Ask && state == AskOnDemand
}

// After is the state that the tool will have once a decision holds. With again, the user
// has just chosen so, which overrules what others have done to the tool since the last time.
func (t *Tool) After(decision Decision, again bool) State {
	offer := cmp.Or(t.possible(t.nextOffer(decision, again)), t.State.offer())
	return t.stateOf(offer, decision)
}

// nextOffer says how to offer the tool once a decision holds. It is "" where the decision
// changes nothing about that, so that others' changes to the tool stay.
func (t *Tool) nextOffer(decision Decision, again bool) Choice {
	was, next := t.Decision.offer(), decision.offer()
	switch {
	case was == "" && next == "":
		return ""
	case next == "", decision.WasOn && t.OffElsewhere:
		return t.unchosen()
	// A rule that asks first, or puts on demand, does not bring back what plan mode switched off.
	case t.OffElsewhere && !decision.ByName() && (decision.Choice == Ask || decision.Choice == Demand):
		return Off
	case again, next != was:
		return next
	}
	return ""
}

// stateOf combines how the tool is offered, where Off stands for not active, with what the
// decision does to its calls.
func (t *Tool) stateOf(offer Choice, decision Decision) State {
	declared := offer == On && !t.ProxyOnly
	switch {
	case offer == Block:
		return Blocked
	case offer == Off && (decision.Choice == Off || !t.reachableWhenInactive()):
		return Inactive
	case declared && decision.NoWrites:
		return NoWrites
	case declared && decision.Asks():
		return AskFirst
	case declared:
		return Active
	case decision.Asks():
		return AskOnDemand
	}
	return OnDemand
}

func (t *Tool) reachableWhenInactive() bool { return t.Deferred || t.Proxied }

// isGateway reports whether it is one of Pi's two ways to the tools that are not declared.
func (t *Tool) isGateway() bool {
	return t.Source == BuiltIn && isGatewayName(t.Name)
}

func isGatewayName(name string) bool { return name == "codemode" || name == "tool_search" }

// Allows reports whether a choice can be staged. A locked tool that codemode can still
// reach may be blocked, and any block may be lifted.
func (t *Tool) Allows(choice Choice) bool {
	switch {
	case t.IsSkill() && choice != On && choice != Off:
		return false
	case t.Locked == "", t.Satisfies(t.State, choice):
		return true
	case t.Deferred:
		return choice != On
	}
	return t.State == Blocked && choice == Off
}

// possible is the choice itself, or Off where that would switch a locked tool on.
func (t *Tool) possible(choice Choice) Choice {
	if t.Locked != "" && choice != "" && choice != Block && (choice == On || !t.Deferred) {
		return Off
	}
	return choice
}

// Unblocked is the choice that lifts a block.
func (t *Tool) Unblocked() Choice {
	switch {
	case t.RestsOff:
		return Off
	case t.Deferred, t.ProxyOnly:
		return Demand
	case t.Locked != "":
		return Off
	}
	return On
}

// unchosen says whether Pi would have the tool active by itself.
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
