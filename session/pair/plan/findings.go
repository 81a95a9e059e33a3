package plan

import (
	"context"
	"slices"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/follow"
	"pairhelm/session/withhold"
)

// addFindings follows the project's findings into the code under review. It tells the reviewer
// of the pairing's own, and of those in the files under review, whoever raised them.
func (d *draft) addFindings(ctx context.Context) error {
	reviewed := withhold.Set{}
	code := follow.Tree{Repo: d.work.repo, ID: d.work.span.Target, Head: d.work.span.Head, Reviewed: map[string]string{}}
	for _, e := range d.work.entries {
		if e.reason == withhold.None {
			reviewed[e.change.Path] = true
			reviewed[e.change.PathBefore()] = true
		}
		if e.reason == withhold.None && e.after != "" {
			code.Reviewed[e.change.Path] = e.after
		}
	}
	d.Round.Follower = follow.Into(code, d.work.planner.Checkout, d.work.planner.Journal)
	findings, err := d.work.planner.Journal.Findings(d.pairing.MayMeet)
	if err != nil {
		return err
	}
	if err := d.Round.Follower.Follow(ctx, findings); err != nil {
		return err
	}
	// If there are more than a request has room for, the gravest are told.
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	for _, f := range findings {
		switch {
		case d.pairing.Has(f.ID), f.Open() && !f.Now.Absent && slices.ContainsFunc(f.Files(), reviewed.Has):
			d.takeUp(f)
		case f.Decision.SetsAside() && f.By != finding.Agent && f.Evidence != finding.Changed && reviewed.Has(f.File):
			d.input.Rejections = append(d.input.Rejections, d.maskedFinding(f))
		}
	}
	return nil
}

// takeUp has the round answer for a finding.
func (d *draft) takeUp(f finding.Finding) {
	if !d.pairing.Has(f.ID) || f.Open() && f.Origin.Inherited {
		d.Round.Concerns = append(d.Round.Concerns, f.ID)
	}
	// An old commit that has the fault says nothing about the user's files.
	if f.Now.Back && (d.Scope.FollowsHead() || d.Scope.IsForeign()) {
		d.Round.Back = append(d.Round.Back, f.ID)
	}
	// A file that has since been left out is not the reviewer's to judge.
	if d.work.rules.Private(f.File) == withhold.None {
		d.input.Findings = append(d.input.Findings, d.maskedFinding(f))
	}
}

// maskedFinding masks the one text in a finding that a person typed.
func (d *draft) maskedFinding(f finding.Finding) finding.Finding {
	if f.Reason != "" {
		f.Reason = d.work.masker.Prose(f.Reason)
	}
	return f
}

func (d *draft) listFindingsOnSheet() {
	if len(d.Round.Concerns) > 0 {
		d.listOnSheet("Open", "the findings that earlier reviews left open in these files: %s", some(d.Round.Concerns))
	}
	var decided []string
	for _, f := range d.input.Rejections {
		if d.pairing.Heard.Labels[f.ID] != f.Label {
			decided = append(decided, f.ID)
		}
	}
	if len(decided) > 0 {
		d.listOnSheet("Rejected", "earlier rejections and deferrals in these files, with their reasons: %s", some(decided))
	}
}

// hasFixToConfirm reports a finding that was labelled fixed since the last round. That
// is worth a call by itself, unless the fix may lie outside the scope.
func (d *draft) hasFixToConfirm() bool {
	isNewlyFixed := func(f finding.Finding) bool {
		return f.Decision == finding.Fixed && !f.Resolved && d.pairing.Heard.Labels[f.ID] != f.Label
	}
	return len(d.Outside) == 0 && slices.ContainsFunc(d.input.Findings, isNewlyFixed)
}
