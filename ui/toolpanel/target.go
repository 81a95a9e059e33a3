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

// Editor is a Target that also keeps rules and presets. Any other is sent, by name, what
// they mean for today's tools.
type Editor interface {
	Target
	// Edit is Apply for any edit.
	Edit(ctx context.Context, branch string, edit selection.Edit) (selection.Catalog, error)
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
	return d.Edit(ctx, "", selection.Edit{Names: changes})
}

// Edit implements Editor.
func (d ProjectDefault) Edit(ctx context.Context, _ string, edit selection.Edit) (selection.Catalog, error) {
	if err := selection.ProjectDefault(d.Root).Change(edit); err != nil {
		return selection.Catalog{}, err
	}
	return d.Load(ctx)
}

// Wait implements Target. Apply merges, so another writer's changes are safe unseen.
func (ProjectDefault) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
