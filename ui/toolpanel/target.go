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
	// Edit changes nothing unless the target is still on the branch. It gives the
	// catalog as it really is afterwards.
	Edit(ctx context.Context, branch string, edit selection.Edit) (selection.Catalog, error)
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

// Edit implements Target.
func (d ProjectDefault) Edit(ctx context.Context, _ string, edit selection.Edit) (selection.Catalog, error) {
	if err := selection.ProjectDefault(d.Root).Change(edit); err != nil {
		return selection.Catalog{}, err
	}
	return d.Load(ctx)
}

// Wait implements Target. Edit merges, so another writer's changes are safe unseen.
func (ProjectDefault) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

// UserDefault is the Target for every project. It is shown over one project's tools.
type UserDefault struct{ ProjectDefault }

// Title implements Target.
func (UserDefault) Title() string { return "the default everywhere" }

// Load implements Target.
func (d UserDefault) Load(context.Context) (selection.Catalog, error) {
	return selection.UserDefaultCatalog(d.Root, d.Registry.Rows(d.Root))
}

// Edit implements Target.
func (d UserDefault) Edit(ctx context.Context, _ string, edit selection.Edit) (selection.Catalog, error) {
	if err := selection.UserDefault().Change(edit); err != nil {
		return selection.Catalog{}, err
	}
	return d.Load(ctx)
}
