// Package report sums pairings up, for programs and for people.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/withhold"
)

// The outcomes of a review.
const (
	Clean       = "clean"
	HasFindings = "findings"
	NotReviewed = "not_reviewed"
)

// Report is a pairing with its view of the project's findings.
type Report struct {
	Review
	Findings []finding.Finding
	Comments []finding.Finding
	// OnlyMissedFiles says that the review ran to its end, and falls short by its missed files alone.
	OnlyMissedFiles bool
}

// Review is what a report says besides the findings.
type Review struct {
	Pairing           string              `json:"pairing"`
	Status            journal.Status      `json:"status"`
	Partial           bool                `json:"partial"`
	Outcome           string              `json:"outcome"`
	Coverage          coverage.Coverage   `json:"coverage"`
	Host              string              `json:"host"`
	Provider          string              `json:"provider"`
	RequestedModel    string              `json:"requested_model"`
	ActualModel       string              `json:"actual_model"`
	Effort            string              `json:"effort"`
	ThreadID          string              `json:"thread_id"`
	SessionReuseCount int                 `json:"session_reuse_count"`
	Scope             string              `json:"scope"`
	Files             []string            `json:"files"`
	IncludeDirs       []string            `json:"include_dirs"`
	Withheld          []withhold.Withheld `json:"withheld"`
	Summary           string              `json:"summary"`
	Usage             codex.Usage         `json:"usage"`
	Notes             []string            `json:"notes"`
	DebugLog          string              `json:"debug_log"`
	Error             *codex.Error        `json:"error"`
}

// Of sums a pairing up. Only a round that completed and missed nothing can be clean.
func Of(p *journal.Pairing) Report {
	review := Review{
		Pairing:           p.ID,
		Status:            cmp.Or(p.Status, journal.Idle),
		Partial:           p.Partial(),
		Outcome:           Clean,
		Coverage:          p.Coverage,
		Host:              p.Host,
		Provider:          "codex",
		RequestedModel:    p.Model,
		ActualModel:       p.ActualModel,
		Effort:            p.Effort,
		ThreadID:          p.Thread,
		SessionReuseCount: max(p.Calls-1, 0),
		Scope:             p.Work(),
		Files:             notNil(p.Files),
		IncludeDirs:       notNil(p.Includes),
		Withheld:          notNil(p.Withheld),
		Summary:           p.Summary,
		Usage:             p.Usage,
		Notes:             notNil(p.Remarks),
		DebugLog:          p.LogPath,
		Error:             Failure(p),
	}
	r := Report{Review: review, Findings: p.Findings}
	r.OnlyMissedFiles = p.Status == journal.Completed && p.Error == nil && p.Damage == nil && coverage.Incomplete(p.Withheld) != nil
	switch {
	case p.Status != journal.Completed || r.Error != nil:
		r.Outcome = NotReviewed
	case finding.CountOpen(p.Findings) > 0:
		r.Outcome = HasFindings
	}
	return r
}

// Failure says why a pairing's verdict cannot be clean, whatever its findings. It is nil
// if it can.
func Failure(p *journal.Pairing) *codex.Error {
	switch {
	case p.Damage != nil:
		return codex.Describe(codex.Errorf(codex.KindIncomplete,
			"%s, so this pairing may have lost findings and cannot be clean; the file is kept, and a new review can be", p.Damage))
	case p.Error != nil || p.Status != journal.Completed:
		return p.Error
	}
	return codex.Describe(p.Coverage.Check(p.Withheld))
}

func notNil[T any](list []T) []T { return append([]T{}, list...) }

// Mention notes the open findings that do not count here, since they are in other files.
func (r *Report) Mention(others []finding.Finding) {
	const maxNamed = 5
	others = slices.DeleteFunc(slices.Clone(others), func(f finding.Finding) bool { return !f.Open() })
	slices.SortStableFunc(others, func(a, b finding.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	var named []string
	for _, f := range others[:min(len(others), maxNamed)] {
		named = append(named, fmt.Sprintf("%s (%s, %s)", f.ID, f.Severity, f.Place()))
	}
	if len(others) > maxNamed {
		named = append(named, fmt.Sprintf("and %d more", len(others)-maxNamed))
	}
	if len(others) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Other open findings, which this review does not count: %s. `pairhelm pair status` lists them.", list(named)))
	}
}

// Fail marks a report with a failure that kept its round from starting.
func (r *Report) Fail(err error) {
	r.Outcome = NotReviewed
	r.OnlyMissedFiles = false
	r.Error = codex.Describe(err)
	r.Status = journal.Failed
	r.Partial = r.ThreadID != ""
	if r.Error.Kind == codex.KindCancelled {
		r.Status = journal.Cancelled
		r.Partial = false
	}
}

// Blocks reports a review that ran, and has a finding which counts at the threshold.
func (r Report) Blocks(threshold finding.Severity) bool {
	ran := r.Outcome != NotReviewed || r.Error != nil && r.Error.Kind == codex.KindIncomplete
	return ran && slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Counts(threshold) })
}

// Verdict is the outcome in a sentence.
func (r Report) Verdict() string {
	switch {
	case r.Error != nil:
		return "Not reviewed: " + r.Error.Message
	case r.Status == journal.Active:
		return "Not reviewed yet: the round is still running"
	case r.Outcome == NotReviewed:
		return "Not reviewed"
	case r.Outcome == HasFindings:
		return "Findings remain"
	}
	return "No open findings"
}

// State words a status.
func State(status journal.Status, partial bool) string {
	if partial {
		return string(status) + " (partial)"
	}
	return string(status)
}
