package pi

// This file judges calls for the extension's rules.ts, which knows the limits and has the dialog.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/git"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/tools"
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

// allowance is what the user has chosen to allow always.
type allowance struct {
	Rules   string // One to a line, as the user has left them.
	Tool    string // Set instead for a tool that has no rules on arguments.
	Project bool
}

func (s *session) allowAlways(ctx context.Context, allowed allowance) (any, error) {
	now, err := s.branch.Load(ctx)
	if err != nil {
		return nil, err
	}
	edit, err := allowed.edit(now.Catalog)
	if err != nil {
		return nil, err
	}
	if !allowed.Project {
		return nil, s.branch.Edit(ctx, edit)
	}
	if err := selection.ProjectDefault(s.project.Root).Change(edit); err != nil {
		return nil, err
	}
	if err := s.branch.FollowDefaults(ctx); err != nil {
		return nil, err
	}
	// The session follows the default's rules, but its own would go on asking.
	edit.Rules = slices.DeleteFunc(edit.Rules, func(rule selection.Rule) bool {
		return !slices.ContainsFunc(now.Catalog.Choices.Rules, rule.SameSubject)
	})
	if len(edit.Rules)+len(edit.Names) == 0 {
		return nil, nil
	}
	return nil, s.branch.Edit(ctx, edit)
}

func (a allowance) edit(catalog selection.Catalog) (selection.Edit, error) {
	var edit selection.Edit
	if a.Tool != "" {
		staysOnDemand := slices.ContainsFunc(catalog.Tools, func(tool selection.Tool) bool {
			return tool.Name == a.Tool && tool.Decision.Beneath != selection.On && (tool.Deferred || tool.ProxyOnly || tool.Decision.PutsOnDemand())
		})
		edit.Names = selection.Changes{a.Tool: selection.On}
		if staysOnDemand {
			edit.Names[a.Tool] = selection.Demand
		}
		return edit, nil
	}
	for line := range strings.Lines(a.Rules) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := edit.Add(selection.Allow, line); err != nil {
			return edit, err
		}
	}
	if len(edit.Rules) == 0 {
		return edit, errors.New("there is no rule to save; write one, or press Escape")
	}
	return edit, nil
}

// permission holds one call of our own tools to the rules, and asks about nothing twice.
type permission struct {
	session *session
	call    toolCall
	set     rules.Set
	asked   bool
	agreed  []rules.Rule
	counted []string
}

func (p *permission) permit(ctx context.Context, step tools.Step) error {
	verdict := step(p.set)
	if !p.isOpen(verdict) {
		return p.settle(verdict)
	}
	// The answer to an earlier call's question may settle this one's.
	select {
	case p.session.asking <- struct{}{}:
		defer func() { <-p.session.asking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var now limits
	if err := p.session.pi.Call(ctx, "limits", p.call.Name, &now); err != nil {
		return err
	}
	p.set = now.set()
	verdict = step(p.set)
	if !p.isOpen(verdict) {
		return p.settle(verdict)
	}
	return p.ask(ctx, verdict)
}

// isOpen reports whether a verdict asks what the user has not yet agreed to.
func (p *permission) isOpen(verdict rules.Verdict) bool {
	return verdict.Action == rules.Ask && slices.ContainsFunc(verdict.Reasons, func(reason rules.Reason) bool {
		if reason.Cause == rules.WholeTool {
			return !p.asked
		}
		return !slices.Contains(p.agreed, reason.Rule)
	})
}

func (p *permission) settle(verdict rules.Verdict) error {
	p.count(verdict)
	if verdict.Action == rules.Block {
		return verdict.Refusal()
	}
	return nil
}

func (p *permission) ask(ctx context.Context, verdict rules.Verdict) error {
	p.count(verdict)
	var refusal string
	question := map[string]any{"id": p.call.ID, "name": p.call.Name, "args": p.call.Args, "ruling": newRuling(verdict)}
	if err := p.session.pi.Call(ctx, "askAboutCall", question, &refusal); err != nil {
		return err
	}
	if refusal != "" {
		return errors.New(refusal)
	}
	p.asked = true
	for _, reason := range verdict.Reasons {
		p.agreed = append(p.agreed, reason.Rule)
	}
	return nil
}

func (p *permission) count(verdict rules.Verdict) {
	for _, rule := range newRuling(verdict).Fired {
		if !slices.Contains(p.counted, rule) {
			p.counted = append(p.counted, rule)
			p.session.pi.Notify("fired", rule)
		}
	}
}
