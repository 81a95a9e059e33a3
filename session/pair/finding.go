package pair

import (
	"cmp"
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

// Decision is what was made of a finding.
type Decision string

// The decisions.
const (
	Undecided Decision = "open"
	Accepted  Decision = "accepted"
	Rejected  Decision = "rejected"
	Deferred  Decision = "deferred"
)

// ParseDecision takes accept, reject or defer, in any letter case and either tense.
func ParseDecision(word string) (Decision, error) {
	verb := strings.ToLower(strings.TrimSpace(word))
	for _, decision := range []Decision{Accepted, Rejected, Deferred} {
		if len(verb) >= len("defer") && strings.HasPrefix(string(decision), verb) {
			return decision, nil
		}
	}
	return "", fmt.Errorf("%q is no decision; choose accept, reject or defer", word)
}

// Actor is who made a decision.
type Actor string

// The actors. A command run with no terminal is a script.
const (
	User   Actor = "user"
	Script Actor = "script"
	Agent  Actor = "agent"
)

func (a Actor) outranks(other Actor) bool {
	ranks := []Actor{Agent, Script, User}
	return slices.Index(ranks, a) > slices.Index(ranks, other)
}

// Label is a decision with its grounds.
type Label struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
	By       Actor    `json:"decided_by,omitempty"`
}

// Evidence is what came of looking for a finding's quote in the source.
type Evidence string

// The kinds of evidence.
const (
	Verified Evidence = "verified"
	Moved    Evidence = "moved"   // Found on other lines, which are corrected.
	Changed  Evidence = "changed" // It was there, and has been edited since.
	NotFound Evidence = "not_found"
)

// Finding is one fault that the reviewer reported. Its texts come from a model.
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

	untold bool   // The reviewer has not heard its label.
	owedTo string // The Pi session whose model has yet to hear of it.
	editor string // The Pi session whose edits it is about.
}

// Reply is the reviewer's answer to a question about a finding.
type Reply struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// key is what makes two findings the same, whatever their lines and wording.
func (f *Finding) key() string {
	return f.File + "\x00" + cmp.Or(squeeze(unmarked(f.Quote)), squeeze(f.Title))
}

// unmarked is a quote without the + that a diff puts before each line.
func unmarked(quote string) string { return strings.ReplaceAll("\n"+quote, "\n+", "\n")[1:] }

// Counts reports whether a finding still needs work and reaches the threshold.
func (f *Finding) Counts(threshold Severity) bool {
	return !f.Resolved && (f.Decision == Undecided || f.Decision == Accepted) && f.Severity.Rank() >= threshold.Rank()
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
	line := fmt.Sprintf("%s %s %s (%s)", f.ID, strings.ToUpper(string(f.Severity)), squeeze(f.Title), f.Place())
	if !f.Resolved || f.Decision != Undecided {
		line += " · " + f.Label.String()
	}
	if doubt := f.Doubt(); doubt != "" {
		line += " · " + doubt
	}
	return line
}

// Doubt says why the finding may not be about the code as it is, if there is a reason.
func (f *Finding) Doubt() string {
	switch {
	case f.Resolved:
		return "resolved, the reviewer says"
	case f.Evidence == Changed:
		return "code changed since"
	case f.Evidence == NotFound:
		return "quote not found in the file"
	}
	return ""
}

func (l Label) String() string {
	text := string(l.Decision)
	if l.By != "" {
		text += " by the " + string(l.By)
	}
	if l.Reason != "" {
		text += ": " + l.Reason
	}
	return text
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
