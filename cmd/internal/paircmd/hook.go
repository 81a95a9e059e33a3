package paircmd

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/withhold"
)

// hookVerdict gives the error that stops a commit, if it is to be stopped.
func hookVerdict(cmd *cobra.Command, summary report.Report, failure error, threshold finding.Severity) error {
	counts := func(f finding.Finding) bool { return f.Counts(threshold) }
	switch {
	case slices.ContainsFunc(summary.Findings, counts):
		// An outage in a later request does not take back what an earlier one found.
		note(cmd, "pairhelm stops this commit until those findings are fixed, rejected or deferred. `git commit --no-verify` skips the review.")
		return ErrBlocked
	case summary.Outcome != report.NotReviewed:
		return nil
	case letsCommitThrough(summary, failure):
		note(cmd, "pairhelm did not review this commit, and lets it through.")
		return nil
	}
	note(cmd, "pairhelm could not review this commit, and stops it. `git commit --no-verify` skips the review.")
	return ErrNotReviewed
}

// letsCommitThrough lists the only excuses for an unreviewed commit. Any other failure would
// last, and so would switch the hook off without anybody having chosen that.
func letsCommitThrough(summary report.Report, failure error) bool {
	if summary.Error == nil || summary.Error.Kind == codex.KindIncomplete || slices.ContainsFunc(summary.Withheld, withhold.Withheld.Missed) {
		return false
	}
	return summary.Error.Kind == codex.KindConsent || summary.Error.Passing ||
		errors.Is(failure, consent.ErrPaused) || errors.Is(failure, plan.ErrNothingNew)
}
