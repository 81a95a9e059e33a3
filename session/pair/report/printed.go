package report

import (
	"pairhelm/session/pair/finding"
	"pairhelm/session/storage"
)

// Printed is a report as programs get it.
type Printed struct {
	Review
	Findings []Finding `json:"findings"`
	Comments []Finding `json:"comments"`
}

// Printed gives the form for programs.
func (r Report) Printed() Printed {
	return Printed{Review: r.Review, Findings: PrintAll(r.Findings), Comments: PrintAll(r.Comments)}
}

// MarshalJSON writes the printed form.
func (r Report) MarshalJSON() ([]byte, error) { return storage.Marshal(r.Printed()) }

// Finding is a finding or a comment as programs get it.
type Finding struct {
	ID             string           `json:"id"`
	Severity       finding.Severity `json:"severity"`
	Title          string           `json:"title"`
	Body           string           `json:"body"`
	File           string           `json:"file"`
	LineStart      int              `json:"line_start"`
	LineEnd        int              `json:"line_end"`
	Quote          string           `json:"quote"`
	Recommendation string           `json:"recommendation"`
	finding.Label
	Evidence finding.Evidence `json:"evidence"`
	Resolved bool             `json:"resolved"`
	Replies  []finding.Reply  `json:"replies,omitempty"`
	Comment  bool             `json:"comment,omitempty"`
	Sent     bool             `json:"sent,omitempty"`
	Earlier  *finding.Earlier `json:"earlier,omitempty"`
	Places   int              `json:"places,omitempty"`
}

// Print gives the form for programs.
func Print(f finding.Finding) Finding {
	return Finding{
		ID:             f.ID,
		Severity:       f.Severity,
		Title:          f.Title,
		Body:           f.Body,
		File:           f.File,
		LineStart:      f.LineStart,
		LineEnd:        f.LineEnd,
		Quote:          f.Quote,
		Recommendation: f.Recommendation,
		Label:          f.Label,
		Evidence:       f.Evidence,
		Resolved:       f.Resolved,
		Replies:        f.Replies,
		Comment:        f.Comment,
		Sent:           f.Sent,
		Earlier:        f.Earlier,
		Places:         f.Places,
	}
}

// PrintAll is Print for a list, which is never nil.
func PrintAll(findings []finding.Finding) []Finding {
	printed := make([]Finding, len(findings))
	for i, f := range findings {
		printed[i] = Print(f)
	}
	return printed
}
