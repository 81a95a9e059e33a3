package pi

import (
	"context"
	"errors"
	"slices"

	"pairhelm/session/rules"
	"pairhelm/tools"
)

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
