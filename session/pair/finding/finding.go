// Package finding says what a finding is: its label, the evidence for its quote, and when
// two findings are one. It knows nothing of storage.
package finding

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/anchor"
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

// Finding is one fault that a reviewer reported, whose texts come from a model, or one of
// the user's own comments. It belongs to the project, and outlives the review that raised it.
type Finding struct {
	ID             string
	Severity       Severity
	Title          string
	Body           string
	Quote          string
	Recommendation string

	// File and the lines are where it is shown. A comment on a whole file has no lines.
	File      string
	LineStart int
	LineEnd   int
	Evidence  Evidence
	// Places is how many places the quote fits, when it fits several and not the lines named.
	Places int

	Label
	Resolved bool // By the reviewer's account.
	Sent     bool // The user has sent it to Pi, as it is now.
	Replies  []Reply
	// FormerTitles are those that it had before the reviewer reworded it.
	FormerTitles []string
	// Earlier is a decision on another finding on the same code.
	Earlier *Earlier

	// Comment marks the user's own comment, which has no severity.
	Comment bool
	// Question marks a comment that was put to the reviewer. It is neither sent nor posted.
	Question bool

	Origin Origin
	Trail  Trail
	Now    Presence
}

// Origin is where a finding or a comment came from.
type Origin struct {
	PR     int    // The pull request that it stays with, if any.
	Branch string // The one that was checked out.
	// UserReview says that a review of the user's own reported it, so the agent cannot label it.
	UserReview bool
	// Inherited says that it was stored with no anchor, and that no review has taken it up.
	Inherited bool
	// EarlierRelease says that its first reviewer was not told what had been posted.
	EarlierRelease bool
}

// Trail is what it takes to follow a finding through later edits.
type Trail struct {
	Anchor anchor.Anchor
	// Causes are the reviewed files, if the finding lies in none of them, as a broken caller does.
	Causes []anchor.Anchor
	// FixedIn has the versions of the anchor's file and the causes in which it was resolved.
	FixedIn []string
	// Remaining is how many copies of removed code the file still had. It stands in for an anchor
	// that cannot be had: one more copy means that the code has come back.
	Remaining int
	// ChangedAt is when it was last reported, resolved or decided.
	ChangedAt time.Time
}

// Anchors gives the finding's own, and then those of its causes.
func (t Trail) Anchors() []anchor.Anchor { return append([]anchor.Anchor{t.Anchor}, t.Causes...) }

// Presence is what following a finding into some state of the code has shown.
type Presence struct {
	Code   anchor.Range // The lines of its quote.
	Causes []string     // The names of its causes.
	Absent bool         // It is another branch's, whose code is not here.
	Lapsed bool         // It is inherited, and its lines have changed.
	Back   bool         // It was resolved, and its code is back.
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

// Open reports a finding that is unsettled: neither resolved, rejected nor deferred. A
// comment never is.
func (f *Finding) Open() bool {
	return !f.Comment && !f.Resolved && !f.Decision.SetsAside() && !f.Now.Lapsed
}

// Counts reports an open finding that reaches the threshold.
func (f *Finding) Counts(threshold Severity) bool {
	return f.Open() && f.Severity.Rank() >= threshold.Rank()
}

// Files are those that a followed finding is about: its own, and its causes.
func (f *Finding) Files() []string { return append([]string{f.File}, f.Now.Causes...) }

// Reopen takes back the reviewer's word that a finding is resolved.
func (f *Finding) Reopen() {
	f.Resolved = false
	if f.Decision == Fixed {
		f.Label = Label{Decision: Undecided}
	}
}

// Place is the file and its lines.
func (f *Finding) Place() string {
	switch {
	case f.LineStart == 0:
		return f.File
	case f.LineEnd > f.LineStart:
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
	case f.Now.Lapsed && !f.Decision.SetsAside():
		return "code changed since, so it no longer counts"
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
		f := &findings[i]
		if f.Decision == decision && (f.Open() || !f.Comment && !f.Resolved && decision.SetsAside()) {
			n++
		}
	}
	return n
}

// CountOpen gives the number of findings that are unsettled.
func CountOpen(findings []Finding) int {
	return Count(findings, Undecided) + Count(findings, Accepted) + Count(findings, Fixed)
}

// Tally words the open findings, as in "3 open (1 accepted)".
func Tally(findings []Finding) string {
	var decided []string
	for _, decision := range []Decision{Accepted, Fixed} {
		if n := Count(findings, decision); n > 0 {
			decided = append(decided, fmt.Sprint(n, " ", decision))
		}
	}
	if len(decided) == 0 {
		return fmt.Sprint(CountOpen(findings), " open")
	}
	return fmt.Sprintf("%d open (%s)", CountOpen(findings), strings.Join(decided, ", "))
}

// squeeze leaves one space between words, and none around them.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
