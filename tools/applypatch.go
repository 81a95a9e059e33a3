package tools

import (
	"context"
	"errors"
	"fmt"

	"pairhelm/session/patch"
	"pairhelm/session/undo"
)

type patchArgs struct {
	Patch          string `json:"patch" jsonschema:"A unified diff or *** Begin Patch envelope"`
	DryRun         bool   `json:"dry_run,omitempty"`
	Engine         string `json:"engine,omitempty" default:"auto" enum:"auto,exact,codex"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty" default:"180" range:"5-1800"`
	Cwd            string `json:"cwd,omitempty" jsonschema:"Where the paths start"`
}

type patchDetails struct {
	Applied bool   `json:"applied"`
	DryRun  bool   `json:"dry_run"`
	Engine  string `json:"engine"` // The one that ran: exact or codex.
	outcome
}

func (d patchDetails) changed() []string {
	if d.DryRun {
		return nil
	}
	return d.outcome.changed()
}

func applyPatch() Tool {
	return define(Tool{
		Name: "apply_patch_codex", Title: "Apply a patch, adapted by Codex if need be", Destructive: true, OpenWorld: true,
		Description: "Apply a patch, all or nothing. Codex adapts one that does not fit, unless engine is exact.",
	}, runPatch)
}

func runPatch(ctx context.Context, job *job, args patchArgs, details *patchDetails) (string, error) {
	details.DryRun = args.DryRun
	details.Engine = "exact"
	w, err := job.workspace(args.Cwd)
	if err != nil {
		return "", err
	}
	parsed, err := patch.Parse(args.Patch)
	if err != nil {
		return "", err
	}
	if !args.DryRun {
		paths, err := parsed.Paths(w.root, w.dir)
		if err != nil {
			return "", err
		}
		if err := job.askToWrite(paths); err != nil {
			return "", err
		}
		done, err := w.takeTurn(ctx, seconds(args.TimeoutSeconds))
		if err != nil {
			return "", err
		}
		defer done()
	}
	details.Root = w.root
	plan, err := parsed.Plan(w.root, w.dir)
	switch fits := err == nil; {
	case !fits && (!errors.Is(err, patch.ErrNoFit) || args.Engine == "exact"):
		return "", err
	case fits && args.Engine != "codex":
		err = details.applyExactly(ctx, w, plan)
	default:
		err = details.adapt(ctx, w, args, parsed, err)
	}
	details.Applied = err == nil && !args.DryRun
	label := "Files changed"
	if args.DryRun {
		label = "Dry run; files that would change"
	}
	job.headline = fmt.Sprintf("%s: %d · %s engine", label, len(details.FilesChanged), details.Engine)
	if details.Engine == "codex" {
		return details.text(details.aboutAdapting(err)+details.codexSays(), label, "Engine: codex"), err
	}
	if args.DryRun {
		return details.text(details.Summary, label, "Engine: exact"), err
	}
	// The caller wrote this diff, and need not read it again.
	brief := outcome{FilesChanged: details.FilesChanged, Notes: details.Notes}
	return brief.text(details.Summary, label, "Engine: exact"), err
}

// aboutAdapting says what came of a patch that Codex adapted, whatever Codex says of it.
func (d *patchDetails) aboutAdapting(err error) string {
	switch {
	case err != nil || len(d.FilesChanged) == 0:
		return d.filesChanged() + "."
	case d.DryRun:
		return "The patch fits as Codex adapted it."
	}
	return d.filesChanged() + ", by the patch as Codex adapted it."
}

func (d *patchDetails) applyExactly(ctx context.Context, w workspace, plan *patch.Plan) error {
	notes := plan.Notes()
	how := " as written"
	if len(notes) > 0 {
		how = ""
	}
	summary := "The patch fits" + how + "."
	switch {
	case len(plan.Files()) == 0:
		summary = "The patch fits, but changes no file."
	case !d.DryRun:
		entry, err := w.turn.Apply(ctx, plan, undo.About{Kind: undo.Patch})
		d.UndoID = entry.ID
		if err != nil {
			d.FilesChanged = entry.Files()
			return err
		}
		summary = "Applied" + how + ", with no model call."
	}
	d.Summary = summary
	d.Notes = append(d.Notes, notes...)
	d.record(plan.Files(), plan.Diff())
	return nil
}
