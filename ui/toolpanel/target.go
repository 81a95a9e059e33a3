package toolpanel

import (
	"context"

	"pairhelm/session/selection"
	"pairhelm/tools"
)

// Target is what the panel shows, and what apply changes.
type Target interface {
	Title() string
	Load(ctx context.Context) (selection.Catalog, error)
	// Apply changes nothing unless the target is still on the branch. It gives the
	// catalog as it really is afterwards.
	Apply(ctx context.Context, branch string, changes selection.Changes) (selection.Catalog, error)
	// Wait returns when the catalog may have changed, or an error once the target is gone.
	Wait(ctx context.Context) error
}

// ProjectDefault is the Target for new Pi sessions and the MCP server of a project.
type ProjectDefault struct {
	Root     string
	Registry *tools.Registry
}

// Title implements Target.
func (ProjectDefault) Title() string { return "project default" }

// Load implements Target.
func (d ProjectDefault) Load(context.Context) (selection.Catalog, error) {
	return d.Registry.DefaultCatalog(d.Root)
}

// Apply implements Target.
func (d ProjectDefault) Apply(ctx context.Context, _ string, changes selection.Changes) (selection.Catalog, error) {
	if err := selection.ProjectDefault(d.Root).Merge(changes); err != nil {
		return selection.Catalog{}, err
	}
	return d.Load(ctx)
}

// Wait implements Target. Apply merges, so another writer's changes are safe unseen.
func (ProjectDefault) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
