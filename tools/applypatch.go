package tools

import (
	"context"
	"errors"
	"fmt"

	"pairhelm/session/patch"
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
		err = details.applyExactly(w, plan)
	default:
		err = details.adapt(ctx, w, args, parsed, err)
	}
	details.Applied = err == nil && !args.DryRun
	label := "Files changed"
	if args.DryRun {
		label = "Dry run; files that would change"
	}
	job.headline = fmt.Sprintf("%s: %d · %s engine", label, len(details.FilesChanged), details.Engine)
	if details.Engine == "exact" && !args.DryRun {
		// The caller wrote this diff, and need not read it again.
		return (&outcome{Summary: details.Summary, FilesChanged: details.FilesChanged, Notes: details.Notes}).text(label, "Engine: exact"), err
	}
	return details.text(label, "Engine: "+details.Engine), err
}

func (d *patchDetails) applyExactly(w workspace, plan *patch.Plan) error {
	notes := plan.Notes()
	how := " as written"
	if len(notes) > 0 {
		how = ""
	}
	summary := "The patch fits" + how + "."
	if !d.DryRun {
		if err := w.intend(intent{Patch: plan.Goal()}); err != nil {
			return err
		}
		if err := plan.Apply(); err != nil {
			return err
		}
		summary = "Applied" + how + ", with no model call."
	}
	d.Summary = summary
	d.Notes = append(d.Notes, notes...)
	d.record(plan.Files(), plan.Diff())
	return nil
}
