package card

import (
	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
)

// Wanted reports whether the user wants a finding acted on.
func Wanted(f *finding.Finding) bool {
	return !f.Resolved && !f.Question && (f.Decision == finding.Accepted || f.Comment && f.Decision == finding.Undecided)
}

// Undecided reports a reviewer's finding that waits for the user's decision.
func Undecided(f *finding.Finding) bool {
	return !f.Comment && !f.Resolved && f.Decision == finding.Undecided
}

// Outdated reports a comment whose lines have changed, and that the user has not settled.
func Outdated(f *finding.Finding) bool {
	return f.Comment && Wanted(f) && f.Evidence == finding.Changed
}

// Unsettled reports a reviewer's finding that is undecided, or accepted and not yet fixed.
func Unsettled(f *finding.Finding) bool { return Undecided(f) || !f.Comment && Wanted(f) }

// OnOldSide reports a finding about code that the change removed.
func OnOldSide(f *finding.Finding) bool { return f.Evidence == finding.Removed }

// QuoteIsGone reports a finding whose quote is on no line.
func QuoteIsGone(f *finding.Finding) bool {
	return f.Evidence == finding.Changed || f.Evidence == finding.NotFound
}

// Settled findings need no more work, and are drawn muted.
func Settled(f *finding.Finding) bool { return f.Resolved || f.Decision == finding.Rejected }

// Severity gives the colour and the word for a finding's severity, or for a comment.
func Severity(th *kit.Theme, f *finding.Finding) (kit.Style, string) {
	level := max(f.Severity.Rank(), 0)
	style := [...]kit.Style{th.Accent, th.Warn, th.Bad}[level]
	word := [...]string{"LOW", "MED", "HIGH"}[level]
	if f.Comment {
		style = th.Pending
		word = "you"
	}
	if f.Question {
		word = "ask"
	}
	if Settled(f) {
		style = th.Muted
	}
	return style, word
}

// Mark is the one cell that says what became of a finding.
func Mark(th *kit.Theme, f *finding.Finding) string {
	if f.Resolved {
		return th.Good.Render("=")
	}
	if f.Sent && f.Decision == finding.Undecided {
		return th.Muted.Render("→")
	}
	return DecisionMark(th, f.Decision)
}

// SavingMark stands in for a decision until it is on disk.
func SavingMark(th *kit.Theme) string { return th.Muted.Render("◌") }

// DecisionMark is a blank for no decision.
func DecisionMark(th *kit.Theme, decision finding.Decision) string {
	switch decision {
	case finding.Accepted:
		return th.Good.Render("✓")
	case finding.Rejected:
		return th.Bad.Render("✗")
	case finding.Deferred:
		return th.Pending.Render("…")
	case finding.Fixed:
		return th.Accent.Render("F")
	default:
		return " "
	}
}

// Count words a number of findings and comments: "2 findings and 1 comment".
func Count(findings []finding.Finding) string {
	comments := 0
	for _, f := range findings {
		if f.Comment {
			comments++
		}
	}
	switch comments {
	case 0:
		return kit.Count(len(findings), "finding")
	case len(findings):
		return kit.Count(comments, "comment")
	}
	return kit.Count(len(findings)-comments, "finding") + " and " + kit.Count(comments, "comment")
}
