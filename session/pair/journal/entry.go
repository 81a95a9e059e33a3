package journal

import (
	"cmp"
	"time"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
)

// Entry is a finding or a comment as it is stored.
type Entry struct {
	ID             string           `json:"id"`
	Severity       finding.Severity `json:"severity"`
	Title          string           `json:"title"`
	Body           string           `json:"body"`
	File           string           `json:"file"`
	LineStart      int              `json:"line_start"`
	LineEnd        int              `json:"line_end"`
	Quote          string           `json:"quote"`
	Recommendation string           `json:"recommendation"`
	Evidence       finding.Evidence `json:"evidence"`
	Places         int              `json:"places,omitempty"`

	finding.Label
	Resolved     bool             `json:"resolved"`
	Sent         bool             `json:"sent,omitempty"`
	Replies      []finding.Reply  `json:"replies,omitempty"`
	FormerTitles []string         `json:"former_titles,omitempty"`
	Earlier      *finding.Earlier `json:"earlier,omitempty"`
	Comment      bool             `json:"comment,omitempty"`
	Question     bool             `json:"question,omitempty"`

	PR             int    `json:"pr,omitempty"`
	Branch         string `json:"branch,omitempty"`
	UserReview     bool   `json:"user_review,omitempty"`
	Inherited      bool   `json:"inherited,omitempty"`
	EarlierRelease bool   `json:"earlier_release,omitempty"`

	Anchor    anchor.Anchor   `json:"anchor,omitzero"`
	Causes    []anchor.Anchor `json:"causes,omitempty"`
	FixedIn   []string        `json:"fixed_in,omitempty"`
	Remaining int             `json:"remaining,omitempty"`
	ChangedAt time.Time       `json:"changed_at,omitzero"`
}

// EntryOf gives the stored form.
func EntryOf(f finding.Finding) *Entry {
	return &Entry{
		ID:             f.ID,
		Severity:       f.Severity,
		Title:          f.Title,
		Body:           f.Body,
		File:           f.File,
		LineStart:      f.LineStart,
		LineEnd:        f.LineEnd,
		Quote:          f.Quote,
		Recommendation: f.Recommendation,
		Evidence:       f.Evidence,
		Places:         f.Places,
		Label:          f.Label,
		Resolved:       f.Resolved,
		Sent:           f.Sent,
		Replies:        f.Replies,
		FormerTitles:   f.FormerTitles,
		Earlier:        f.Earlier,
		Comment:        f.Comment,
		Question:       f.Question,
		PR:             f.Origin.PR,
		Branch:         f.Origin.Branch,
		UserReview:     f.Origin.UserReview,
		Inherited:      f.Origin.Inherited,
		EarlierRelease: f.Origin.EarlierRelease,
		Anchor:         f.Trail.Anchor,
		Causes:         f.Trail.Causes,
		FixedIn:        f.Trail.FixedIn,
		Remaining:      f.Trail.Remaining,
		ChangedAt:      f.Trail.ChangedAt,
	}
}

func (e *Entry) finding() finding.Finding {
	label := e.Label
	// Version 1 stored a new finding with no decision.
	label.Decision = cmp.Or(label.Decision, finding.Undecided)
	return finding.Finding{
		ID:             e.ID,
		Severity:       e.Severity,
		Title:          e.Title,
		Body:           e.Body,
		File:           e.File,
		LineStart:      e.LineStart,
		LineEnd:        e.LineEnd,
		Quote:          e.Quote,
		Recommendation: e.Recommendation,
		Evidence:       e.Evidence,
		Places:         e.Places,
		Label:          label,
		Resolved:       e.Resolved,
		Sent:           e.Sent,
		Replies:        e.Replies,
		FormerTitles:   e.FormerTitles,
		Earlier:        e.Earlier,
		Comment:        e.Comment,
		Question:       e.Question,
		Origin:         finding.Origin{PR: e.PR, Branch: e.Branch, UserReview: e.UserReview, Inherited: e.Inherited, EarlierRelease: e.EarlierRelease},
		Trail:          finding.Trail{Anchor: e.Anchor, Causes: e.Causes, FixedIn: e.FixedIn, Remaining: e.Remaining, ChangedAt: e.ChangedAt},
	}
}
