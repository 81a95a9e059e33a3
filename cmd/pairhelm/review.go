package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const exitNotReviewed exitCode = 3

// review is one run of the review command.
type review struct {
	cmd                         *cobra.Command
	project                     *pair.Project
	terms                       pair.Terms
	yes, dryRun, asJSON, resume bool
}

func reviewCommand() *cobra.Command {
	r := &review{}
	r.cmd = &cobra.Command{
		Use:   "review --model ID --effort EFFORT",
		Short: "Have Codex review your work once, with no UI",
		Long: `Start a pairing and review once: uncommitted work, unless a flag names another scope.
--continue sends what has changed since, with your decisions, on the same thread.

Exits 1 when an open or accepted finding reaches the surface threshold, 3 when the work
was not reviewed, and otherwise 0.`,
		Example: `  pairhelm review --model gpt-5.5 --effort high
  pairhelm review --model gpt-5.5 --effort high --base main --dry-run
  pairhelm review --model gpt-5.5 --effort low --staged --yes     # in a pre-commit hook
  pairhelm review --continue --yes --json`,
		RunE: func(_ *cobra.Command, args []string) error { return r.run(args) },
	}
	reviewerFlags(r.cmd, &r.terms)
	flags := r.cmd.Flags()
	flags.BoolVar(&r.terms.Scope.Staged, "staged", false, "review the staged work")
	flags.StringVar(&r.terms.Scope.Base, "base", "", "review this branch's commits since it left `REF`")
	flags.StringVar(&r.terms.Scope.Commit, "commit", "", "review the one commit `SHA`")
	flags.StringVar(&r.terms.Note, "note", "", "tell the reviewer what the change is for")
	flags.BoolVar(&r.resume, "continue", false, "run the next checkpoint of the latest pairing")
	flags.BoolVarP(&r.yes, "yes", "y", false, "agree to send without being asked")
	flags.BoolVar(&r.dryRun, "dry-run", false, "show what would be sent, and send nothing")
	flags.BoolVar(&r.asJSON, "json", false, "print the report as JSON")
	r.cmd.MarkFlagsMutuallyExclusive("staged", "base", "commit", "continue")
	r.cmd.MarkFlagsMutuallyExclusive("note", "continue")
	return r.cmd
}

func (r *review) run(args []string) (err error) {
	for _, name := range []string{"base", "commit"} {
		if flag := r.cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty; name a branch or a commit", name)
		}
	}
	ctx := r.cmd.Context()
	r.project = pair.Open(".")
	pairing, plan, err := r.plan(ctx, args)
	if _, ok := errors.AsType[usageError](err); ok {
		return err
	}
	if err == nil && r.dryRun {
		return r.preview(plan)
	}
	if err == nil {
		pairing, err = r.send(ctx, pairing, plan)
	}
	return r.report(pairing, err)
}

// plan gives a pairing to report on, also when it fails.
func (r *review) plan(ctx context.Context, args []string) (*pair.Pairing, *pair.Plan, error) {
	if !r.resume {
		terms, err := checkedTerms(r.terms, args)
		if err != nil {
			return nil, nil, err
		}
		plan, err := r.project.Plan(ctx, terms)
		return &pair.Pairing{Terms: terms}, plan, err
	}
	if len(r.terms.Includes)+len(args) > 0 {
		return nil, nil, usagef("include directories are given on the first call only; start a new review to change them")
	}
	pairing, err := r.project.Resumable(ctx, "")
	if err != nil {
		return &pair.Pairing{Terms: pair.Terms{Host: commandLine}}, nil, err
	}
	if r.terms.Model != "" && r.terms.Model != pairing.Model || r.terms.Effort != "" && !strings.EqualFold(r.terms.Effort, pairing.Effort) {
		return nil, nil, usagef("this pairing's reviewer is %s %s, and a checkpoint keeps that; leave out --continue to start another", pairing.Model, pairing.Effort)
	}
	plan, err := r.project.PlanNext(ctx, pairing)
	return pairing, plan, err
}

func (r *review) send(ctx context.Context, pairing *pair.Pairing, plan *pair.Plan) (*pair.Pairing, error) {
	if err := plan.Nothing(); err != nil && !r.resume {
		return pairing.Lacking(plan), err
	} else if err == nil {
		question := fmt.Sprintf("Send %s to %s for review?", kit.Count(len(plan.Files), "file"), plan.Model)
		if err := askConsent(r.cmd, r.yes, plan.Sheet(), question); err != nil {
			return pairing, err
		}
	}
	progress := newProgressLine(r.cmd)
	defer progress.clear()
	var (
		id, trigger = pairing.ID, pair.Trigger{Progress: progress.show}
		err         error
	)
	if r.resume {
		err = r.project.Checkpoint(ctx, id, trigger)
	} else {
		id, err = r.project.Start(ctx, plan, trigger)
	}
	if errors.Is(err, pair.ErrNothingNew) {
		r.cmd.PrintErrf("No call was made: %s.\n", kit.Line(err.Error()))
		err = nil
	}
	if id == "" {
		return pairing, err
	}
	// An interrupted round is still reported.
	saved, readErr := r.project.Pairing(context.WithoutCancel(ctx), id)
	return cmp.Or(saved, pairing).Lacking(plan), cmp.Or(err, readErr)
}

func (r *review) preview(plan *pair.Plan) error {
	prompts := []string{}
	for _, request := range plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	if r.asJSON {
		// It has the report's shape, so that one script can read both.
		report := (&pair.Pairing{Terms: plan.Terms, Withheld: plan.Withheld, Remarks: plan.Remarks}).Report()
		for _, file := range plan.Files {
			report.Files = append(report.Files, file.Path)
		}
		return printJSON(r.cmd, struct {
			pair.Report
			DryRun  bool     `json:"dry_run"`
			Prompts []string `json:"prompts"`
		}{report, true, prompts})
	}
	text := plan.Sheet()
	for i, prompt := range prompts {
		text += fmt.Sprintf("\n\n──── request %d of %d ────\n%s", i+1, len(prompts), prompt)
	}
	if err := plan.Nothing(); err != nil {
		text += "\n\nThere is " + err.Error() + "."
	}
	return confirm(r.cmd, text+"\n\nThis was a dry run; nothing was sent.", nil)
}

func (r *review) report(pairing *pair.Pairing, failure error) (err error) {
	report := pairing.Report()
	if failure != nil {
		report.Fail(failure)
		r.cmd.PrintErrln("pairhelm: not reviewed:", kit.Text(codex.Describe(failure).Message))
	}
	if r.asJSON {
		err = printJSON(r.cmd, report)
	} else if pairing.ID != "" {
		err = confirm(r.cmd, report.Markdown(), nil)
	}
	marker, _ := r.project.Marker()
	switch {
	case report.Outcome == pair.OutcomeNotReviewed:
		return exitNotReviewed
	case slices.ContainsFunc(report.Findings, func(f pair.Finding) bool { return f.Counts(marker.Threshold) }):
		return exitFailed
	}
	return err
}
