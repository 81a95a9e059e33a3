package pi

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pairhelm/session/selection"
)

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
