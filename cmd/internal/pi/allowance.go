package pi

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/session/selection"
)

// allowance is what the user has chosen to allow always.
type allowance struct {
	Rules   string // One to a line, as the user has left them.
	Tool    string // Set instead for a tool that has no rules on arguments.
	Project bool
}

func (a allowance) save(ctx context.Context, b *branch.Branch) error {
	now, err := b.Load(ctx)
	if err != nil {
		return err
	}
	edit, err := a.edit(now.Catalog)
	if err != nil {
		return err
	}
	if !a.Project {
		return b.Edit(ctx, edit)
	}
	if err := selection.ProjectDefault(b.Root).Change(edit); err != nil {
		return err
	}
	if err := b.FollowDefaults(ctx); err != nil {
		return err
	}
	// The session follows the default's rules, but its own would go on asking.
	edit.Rules = slices.DeleteFunc(edit.Rules, func(rule selection.Rule) bool {
		return !slices.ContainsFunc(now.Catalog.Choices.Rules, rule.SameSubject)
	})
	if len(edit.Rules)+len(edit.Names) == 0 {
		return nil
	}
	return b.Edit(ctx, edit)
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
