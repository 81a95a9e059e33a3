package pi

// This file judges calls for the extension's rules.ts, which knows the limits and has the dialog.

import (
	"context"
	"slices"

	"golang.org/x/mod/semver"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/git"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
)

// limits are what holds for one call, in its own Pi and in those that started that one.
type limits struct {
	Rules     []selection.Rule
	Tools     map[string]rules.Action
	Guarded   bool
	Dirs      []string // The working directory of each of them, the call's own first.
	OwnFiles  []string
	PiVersion string
}

func (l limits) set() rules.Set {
	set := rules.Set{Tools: l.Tools, Guarded: l.Guarded, OwnFiles: l.OwnFiles, StripsAt: stripsAt(l.PiVersion)}
	for _, rule := range l.Rules {
		set.Rules = append(set.Rules, rule.OnCalls())
	}
	for _, dir := range slices.Compact(l.Dirs) {
		set.Roots = append(set.Roots, git.Root(dir))
	}
	if len(l.Dirs) > 0 {
		set.Dir = l.Dirs[0]
	}
	return set
}

func stripsAt(piVersion string) bool { return semver.Compare("v"+piVersion, "v1.11.0") < 0 }

func callRules(entry *selection.Entry) []rules.Rule {
	if entry == nil || entry.Choices == nil {
		return nil
	}
	return entry.Choices.CallRules()
}

// ruling is a verdict, with all that the dialog needs.
type ruling struct {
	Action  rules.Action `json:"action"`
	Refusal string       `json:"refusal,omitempty"` // For an ask, it is what to say where nobody can answer.
	Why     string       `json:"why,omitempty"`
	Fired   []string     `json:"fired,omitempty"`
	// WholeTool says that no rule asks. Always then has the rules to add, and otherwise those to lift.
	WholeTool bool     `json:"wholeTool,omitempty"`
	Always    []string `json:"always,omitempty"`
	File      string   `json:"file,omitempty"` // The one that an edit or a write changes.
}

func newRuling(verdict rules.Verdict) ruling {
	r := ruling{Action: verdict.Action, Why: verdict.Why(), Always: verdict.Proposal}
	if err := verdict.Refusal(); err != nil {
		r.Refusal = err.Error()
	}
	liftable := verdict.Action == rules.Ask
	for _, reason := range verdict.Reasons {
		r.WholeTool = reason.Cause == rules.WholeTool
		liftable = liftable && reason.IsRule() && reason.Rule.Action == rules.Ask
		if reason.IsRule() {
			r.Fired = append(r.Fired, reason.Rule.Text)
		}
	}
	if liftable {
		r.Always = r.Fired
	}
	return r
}

// judged is a call of a tool that is not ours.
type judged struct {
	Tool, Argument string
	Limits         limits
	Output         string // What grep found.
}

// judgingMethods need no session, so a process that is started for one question can answer them.
func judgingMethods() peer.Methods {
	return peer.Methods{"judge": peer.Takes(judge), "filterGrep": peer.Takes(filterGrep)}
}

func judge(_ context.Context, call judged) (any, error) {
	set := call.Limits.set()
	r := newRuling(set.Judge(call.Tool, call.Argument))
	switch call.Tool {
	case "write":
		r.File = set.Place(call.Argument)
	case "edit":
		r.File = set.Existing(call.Argument)
	}
	return r, nil
}

func filterGrep(_ context.Context, call judged) (any, error) {
	output, stoppedBy := call.Limits.set().FilterGrep(call.Argument, call.Output)
	fired := make([]string, len(stoppedBy))
	for i, rule := range stoppedBy {
		fired[i] = rule.Text
	}
	return map[string]any{"output": output, "fired": fired}, nil
}
