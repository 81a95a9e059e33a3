package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Decision is what was made of a finding.
type Decision string

// The decisions.
const (
	Undecided Decision = "open"
	Accepted  Decision = "accepted"
	Rejected  Decision = "rejected"
	Deferred  Decision = "deferred"
	Fixed     Decision = "fixed" // Until the reviewer confirms it, or reports the fault again.
)

// ParseDecision takes accept, reject, defer, fixed or reopen, in any letter case and tense.
func ParseDecision(word string) (Decision, error) {
	verb := strings.ToLower(strings.TrimSpace(word))
	switch verb {
	case "fix", "fixed":
		return Fixed, nil
	case "reopen", "reopened":
		return Undecided, nil
	}
	for _, decision := range []Decision{Accepted, Rejected, Deferred} {
		if len(verb) >= len("defer") && strings.HasPrefix(string(decision), verb) {
			return decision, nil
		}
	}
	return "", fmt.Errorf("%q is no decision; choose accept, reject or defer, or else fixed or reopen", word)
}

// SetsAside reports a decision after which a finding no longer counts.
func (d Decision) SetsAside() bool { return d == Rejected || d == Deferred }

// Actor is who made a decision.
type Actor string

// The actors. A command run with no terminal is a script.
const (
	User   Actor = "user"
	Script Actor = "script"
	Agent  Actor = "agent"
)

// Outranks reports whether a decision of this actor's stands against the other.
func (a Actor) Outranks(other Actor) bool {
	ranks := []Actor{Agent, Script, User}
	return slices.Index(ranks, a) > slices.Index(ranks, other)
}

// Label is a decision with its grounds.
type Label struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
	By       Actor    `json:"decided_by,omitempty"`
}

func (l Label) String() string {
	text := string(l.Decision)
	if l.By != "" {
		text += " by the " + string(l.By)
	}
	if l.Reason != "" {
		text += ": " + l.Reason
	}
	return text
}
