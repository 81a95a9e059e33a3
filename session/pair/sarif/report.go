package sarif

import (
	"fmt"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/report"
	"pairhelm/session/withhold"
)

// Of gives the log of a report. It has the findings that are neither rejected nor resolved, and
// the files in which lines were missed.
func Of(summary report.Report) ([]byte, error) {
	var r review
	for _, f := range summary.Findings {
		if !f.Resolved && f.Decision != finding.Rejected {
			r.alerts = append(r.alerts, alertFor(f))
		}
	}
	switch {
	case summary.OnlyMissedFiles:
		// GitHub shows no result of a log that is marked as failed.
		_, missedFiles := withhold.Split(summary.Withheld)
		for _, file := range missedFiles {
			text := fmt.Sprintf("Changed lines in this file were not reviewed: %s.\n\nFix: %s, or exempt it in .codex-pair/ignore.", file.Words(), file.Reason.Cure())
			r.alerts = append(r.alerts, alert{severity: missed, text: text, file: file.Path})
		}
	case summary.Outcome == report.NotReviewed:
		r.failure = summary.Verdict()
	}
	return encode(r)
}

func alertFor(f finding.Finding) alert {
	paragraphs := []string{f.Title, f.Body}
	if f.Recommendation != "" {
		paragraphs = append(paragraphs, "Fix: "+f.Recommendation)
	}
	if f.Evidence == finding.Removed {
		paragraphs = append(paragraphs, "The change removed this code, so the lines are those from before it:\n"+f.Quote)
	}
	if doubt := f.Doubt(); doubt != "" {
		paragraphs = append(paragraphs, "Note: "+doubt+".")
	}
	return alert{
		id:       f.ID,
		severity: string(f.Severity),
		text:     strings.Join(append(paragraphs, "Finding "+f.ID+"."), "\n\n"),
		file:     f.File,
		first:    f.LineStart,
		last:     f.LineEnd,
	}
}
