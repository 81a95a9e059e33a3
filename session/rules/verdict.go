package rules

import (
	"fmt"
	"slices"
	"strings"
)

// Cause says how a reason came to count.
type Cause int

// The causes.
const (
	Fits       Cause = iota // The call fits the rule.
	MayFit                  // Only running the call would tell whether it fits the rule.
	WholeTool               // The user has limited the tool, whatever its arguments.
	OwnCommand              // The call can lift the user's limits.
	OwnFile                 // The call changes one of pairhelm's files.
)

// Reason is one ground for a verdict.
type Reason struct {
	Cause Cause
	// Rule has the tool's name as its text for WholeTool, and no text for OwnCommand and OwnFile.
	Rule    Rule
	Subject string // The command, path or host that it is about.
}

// IsRule reports whether one of the user's rules on arguments is the reason.
func (r Reason) IsRule() bool { return r.Cause == Fits || r.Cause == MayFit }

func (r Reason) String() string {
	switch r.Cause {
	case Fits:
		return fmt.Sprintf("the rule `%s` covers %.200s", r.Rule, r.Subject)
	case MayFit:
		return fmt.Sprintf("the rule `%s` may cover %.200s, which cannot be known without running it", r.Rule, r.Subject)
	case OwnCommand:
		return fmt.Sprintf("%.200s can lift the user's limits", r.Subject)
	case OwnFile:
		return fmt.Sprintf("%.200s is pairhelm's own, and is guarded while any block or ask stands", r.Subject)
	}
	return fmt.Sprintf("the whole of %s is set to %s", r.Rule.Text, r.Rule.Action)
}

// Verdict is what becomes of a call.
type Verdict struct {
	Action  Action
	Reasons []Reason // The first is the one that decides. A call that nothing limits has none.
	// Proposal has the allow rules that would let such calls run, where only the whole tool asks.
	Proposal []string
}

// Why gives the reasons in words.
func (v Verdict) Why() string {
	words := make([]string, len(v.Reasons))
	for i, reason := range v.Reasons {
		words[i] = reason.String()
	}
	return strings.Join(words, "; ")
}

// Refusal is the error for a call that is blocked, or that asks where nobody can answer.
func (v Verdict) Refusal() error {
	switch v.Action {
	case Block:
		return fmt.Errorf("this call is blocked: %s. Do not try another way to the same end; go on without it, or ask the user", v.Why())
	case Ask:
		return fmt.Errorf("the user must allow this call, and there is no UI to ask in, so it was refused: %s. Go on without it", v.Why())
	}
	return nil
}

// tally gathers what the rules say of each part of a call.
type tally struct {
	reasons   []Reason
	proposals []string // For the parts that no allow rule covers.
	hopeless  bool     // No allow rule could cover one of the parts.
}

// add keeps a rule's first reason, or its first sure one.
func (t *tally) add(reason Reason) {
	at := slices.IndexFunc(t.reasons, func(other Reason) bool { return other.Rule == reason.Rule && other.IsRule() == reason.IsRule() })
	switch {
	case at < 0:
		t.reasons = append(t.reasons, reason)
	case reason.Cause < t.reasons[at].Cause:
		t.reasons[at] = reason
	}
}

// needs notes a part that no allow rule covers, with one that would.
func (t *tally) needs(proposal string) {
	const maxProposals = 8
	if slices.Contains(t.proposals, proposal) {
		return
	}
	if _, err := Parse(Allow, proposal); err != nil || len(t.proposals) == maxProposals {
		t.cannotAllow()
		return
	}
	t.proposals = append(t.proposals, proposal)
}

func (t *tally) cannotAllow() { t.hopeless = true }

// calling gives the reasons that call for an action, the sure ones first.
func (t *tally) calling(action Action) []Reason {
	var sure, unsure []Reason
	for _, reason := range t.reasons {
		switch {
		case reason.Cause == MayFit && action == Ask:
			unsure = append(unsure, reason)
		case reason.Cause != MayFit && reason.Rule.Action == action:
			sure = append(sure, reason)
		}
	}
	return append(sure, unsure...)
}

// verdict takes the limit on the whole tool.
func (t *tally) verdict(limit Rule) Verdict {
	whole := []Reason{{Cause: WholeTool, Rule: limit}}
	if limit.Action == Block {
		return Verdict{Action: Block, Reasons: whole}
	}
	for _, action := range []Action{Block, Ask} {
		if reasons := t.calling(action); len(reasons) > 0 {
			return Verdict{Action: action, Reasons: reasons}
		}
	}
	allowed := !t.hopeless && len(t.proposals) == 0
	switch {
	case allowed:
		return Verdict{Action: Allow, Reasons: t.calling(Allow)}
	case limit.Action != Ask:
		return Verdict{Action: Allow}
	case t.hopeless:
		return Verdict{Action: Ask, Reasons: whole}
	}
	return Verdict{Action: Ask, Reasons: whole, Proposal: t.proposals}
}
