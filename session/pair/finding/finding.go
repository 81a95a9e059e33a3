// Package finding says what a finding is: its label, the evidence for its quote, and when
// two findings are one. It knows nothing of storage.
package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
)

// Rank orders severities from 0 for Low. It is -1 for an unknown one.
func (s Severity) Rank() int { return slices.Index([]Severity{Low, Medium, High}, s) }

// Finding is one fault that the reviewer reported, whose texts come from a model, or one
// of the user's own comments.
type Finding struct {
	ID             string   `json:"id"`
	Severity       Severity `json:"severity"`
	Title          string   `json:"title"`
	Body           string   `json:"body"`
	File           string   `json:"file"`
	LineStart      int      `json:"line_start"`
	LineEnd        int      `json:"line_end"`
	Quote          string   `json:"quote"`
	Recommendation string   `json:"recommendation"`

	Label
	Evidence Evidence `json:"evidence"`
	Resolved bool     `json:"resolved"` // By the reviewer's account.
	Replies  []Reply  `json:"replies,omitempty"`

	// Comment marks the user's own comment, which has no severity.
	Comment bool `json:"comment,omitempty"`
	// Earlier is a decision on another finding with the same quote.
	Earlier *Earlier `json:"earlier,omitempty"`
	// Places is how many places the quote fits, when it fits several and not the lines named.
	Places int `json:"places,omitempty"`
	// Remaining is how many copies of removed code the file still had. One more means
	// that the code has come back.
	Remaining int `json:"remaining,omitempty"`
}

// Earlier is a decision to show beside a finding that it does not bind.
type Earlier struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	Label
}

func (e Earlier) String() string {
	if e.Title == "" {
		return fmt.Sprintf("%s, on the same code, was %s", e.ID, e.Label)
	}
	return fmt.Sprintf("%s (%s, %q), on the same code, was %s", e.ID, e.Severity, squeeze(e.Title), e.Label)
}

// Reply is the reviewer's answer to a question about a finding.
type Reply struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Counts reports whether a finding still needs work and reaches the threshold.
// A comment never does.
func (f *Finding) Counts(threshold Severity) bool {
	if f.Comment || f.Resolved || f.Decision.SetsAside() {
		return false
	}
	return f.Severity.Rank() >= threshold.Rank()
}

// Place is the file and its lines.
func (f *Finding) Place() string {
	if f.LineEnd > f.LineStart {
		return fmt.Sprintf("%s:%d-%d", f.File, f.LineStart, f.LineEnd)
	}
	return fmt.Sprintf("%s:%d", f.File, f.LineStart)
}

// Line is a finding in brief, starting with its id.
func (f *Finding) Line() string {
	line := fmt.Sprintf("%s %s (%s)", f.ID, f.heading(" "), f.Place())
	if !f.Resolved || f.Decision != Undecided {
		line += " · " + f.Label.String()
	}
	if doubt := f.Doubt(); doubt != "" {
		line += " · " + doubt
	}
	if f.Earlier != nil {
		line += " · " + f.Earlier.String()
	}
	return line
}

func (f *Finding) heading(separator string) string {
	kind := strings.ToUpper(string(f.Severity))
	if f.Comment {
		kind = "COMMENT"
	}
	return kind + separator + squeeze(f.Title)
}

// Doubt says why the finding may not be about the code as it is, if there is a reason.
func (f *Finding) Doubt() string {
	switch {
	case f.Resolved:
		return "resolved, the reviewer says"
	case f.Evidence == Changed:
		return "code changed since"
	case f.Evidence == NotFound && f.Places > 1:
		return fmt.Sprintf("quote fits %d places, and not the lines named", f.Places)
	case f.Evidence == NotFound:
		return "quote not found in the file"
	case f.Places > 1:
		return fmt.Sprintf("quote fits %d places; this is the nearest", f.Places)
	}
	return ""
}

// Count gives the number of unresolved findings that have a decision.
func Count(findings []Finding, decision Decision) int {
	n := 0
	for i := range findings {
		if findings[i].Decision == decision && !findings[i].Resolved {
			n++
		}
	}
	return n
}

// Paths lists the findings' files, once each.
func Paths(findings []Finding) []string {
	paths := make([]string, len(findings))
	for i := range findings {
		paths[i] = findings[i].File
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// squeeze leaves one space between words, and none around them.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
