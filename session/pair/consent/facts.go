package consent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair/marker"
)

// Fact is a line of the consent sheet.
type Fact struct {
	Name, Text string
	Detail     bool // It says how, and not what or to whom, so it comes last or is a key away.
}

// Facts are the lines of a sheet.
type Facts []Fact

// Main leaves out the details.
func (facts Facts) Main() Facts {
	return slices.DeleteFunc(slices.Clone(facts), func(fact Fact) bool { return fact.Detail })
}

// InOrder puts the details last.
func (facts Facts) InOrder() Facts {
	details := slices.DeleteFunc(slices.Clone(facts), func(fact Fact) bool { return !fact.Detail })
	return append(facts.Main(), details...)
}

func (facts Facts) String() string {
	lines := make([]string, len(facts))
	for i, fact := range facts.InOrder() {
		lines[i] = fmt.Sprintf("%-10s %s", fact.Name, strings.Join(strings.Fields(fact.Text), " "))
	}
	return strings.Join(lines, "\n")
}

// Factf makes a fact.
func Factf(name, format string, args ...any) Fact {
	return Fact{Name: name, Text: fmt.Sprintf(format, args...)}
}

// Detailf makes a fact that is a detail.
func Detailf(name, format string, args ...any) Fact {
	fact := Factf(name, format, args...)
	fact.Detail = true
	return fact
}

// ReviewerFacts say who gets the code, and what they can do.
func ReviewerFacts(t Terms) Facts {
	theirs, _ := codex.ReadConfig()
	facts := Facts{
		Factf("Reviewer", "%s, effort %s, read-only, at %s through Codex", t.Model, t.Effort, theirs.Provider),
		Factf("Quota", "your Codex account pays"),
		Factf("May read", "a copy of the project's text files, with secrets masked; "+
			"not withheld or ignored files, git history, or your other folders"),
		Detailf("Route", "host %s, provider codex (%s), transport codex exec", t.Host, theirs.Provider),
		Detailf("Thread", "Codex keeps the conversation, with all that was sent"),
	}
	if len(t.Includes) > 0 {
		facts = append(facts, Factf("Includes", "%s (copied even if git ignores them)", strings.Join(t.Includes, ", ")))
	}
	return facts
}

// MarkerFacts say what the marker switches on, and pass on remarks.
func MarkerFacts(m marker.Marker, remarks []string) Facts {
	var facts Facts
	if m.BlockOnHigh {
		facts = append(facts, Factf("blockOn", "HIGH: Pi waits up to 120 s for an automatic review, and goes on working if it has high findings"))
	}
	for _, remark := range remarks {
		facts = append(facts, Factf("Notice", "%s", remark))
	}
	return facts
}

// StandingFacts are what the user must know before they allow automatic reviews.
func (s Store) StandingFacts(terms Terms, root string) (Facts, error) {
	m, markerErr := s.Markers.Nearest()
	leftOut, leftOutErr := s.LeftOut.Read()
	facts := append(ReviewerFacts(terms),
		Factf("Covers", "every later change in %s, sent without asking after Pi edits it, when an agent calls codex_pair, "+
			"or from a git hook (review --hook), until you revoke this", root),
		Factf("With it", "the project's instructions, commit messages, your earlier rejections, and your own requests to Pi that led to the edits"))
	if len(leftOut) > 0 {
		facts = append(facts, Factf("Left out", "%s", strings.Join(leftOut, ", ")))
	}
	if m.Path == "" {
		facts = append(facts, Factf("Marker", "Pi reviews by itself only once %s exists", marker.File))
	}
	if model, effort := m.Prefers(terms.reviewer()); model != terms.Model || effort != terms.Effort {
		facts = append(facts, Factf("Marker", "it names %s %s, so no automatic review runs until the two agree", model, effort))
	}
	return append(facts, MarkerFacts(m, m.Remarks)...), cmp.Or(markerErr, leftOutErr)
}
