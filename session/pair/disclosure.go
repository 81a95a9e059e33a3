package pair

import (
	"cmp"
	"fmt"
	"strings"

	"pairhelm/codex"
)

// Fact is a line of the consent sheet.
type Fact struct{ Name, Text string }

// Facts are the lines of a sheet.
type Facts []Fact

func (facts Facts) String() string {
	lines := make([]string, len(facts))
	for i, fact := range facts {
		lines[i] = fmt.Sprintf("%-10s %s", fact.Name, squeeze(fact.Text))
	}
	return strings.Join(lines, "\n")
}

// Facts are what the user must know before anything is sent, besides the files.
func (plan *Plan) Facts() Facts {
	facts := append(plan.Terms.facts(), Fact{"Scope", plan.Scope.String()})
	if plan.Note != "" {
		facts = append(facts, Fact{"Note", plan.Note})
	}
	if len(plan.Requests) > 1 {
		facts = append(facts, Fact{"Requests", fmt.Sprintf("%d, on one thread, since the change is over 100 KB", len(plan.Requests))})
	}
	facts = append(facts, Fact{"Covers", "this pairing's later checkpoints, questions and watch mode too"})
	return append(facts, plan.Marker.facts(plan.Remarks)...)
}

// Sheet is the consent sheet as plain text.
func (plan *Plan) Sheet() string {
	facts := plan.Facts()
	for _, file := range plan.Files {
		facts = append(facts, Fact{"Send", fmt.Sprintf("%s (%s)", file.Path, file.About())})
	}
	for _, w := range plan.Withheld {
		facts = append(facts, Fact{"Withhold", fmt.Sprintf("%s (%s)", w.Path, w.Reason)})
	}
	return facts.String()
}

// StandingFacts are what the user must know before they allow automatic reviews.
func (p *Project) StandingFacts(terms Terms) (Facts, error) {
	marker, err := p.Marker()
	facts := append(terms.facts(), Fact{"Covers", fmt.Sprintf("every later change in %s, with its instructions and related tests, sent without asking "+
		"after Pi edits it or when an agent calls codex_pair, until you revoke this", p.Root)})
	standing, standingErr := p.Standing()
	if len(standing.LeftOut) > 0 {
		facts = append(facts, Fact{"Left out", strings.Join(standing.LeftOut, ", ")})
	}
	if marker.Path == "" {
		facts = append(facts, Fact{"Marker", "Pi reviews by itself only once " + markerFile + " exists"})
	}
	if model, effort, agreed := marker.choice(terms); !agreed {
		facts = append(facts, Fact{"Marker", fmt.Sprintf("it names %s %s, so no automatic review runs until the two agree", model, effort)})
	}
	return append(facts, marker.facts(marker.Remarks)...), cmp.Or(err, standingErr, p.checkIncludes(terms.Includes))
}

func (t Terms) facts() []Fact {
	theirs, _ := codex.ReadConfig()
	return []Fact{
		{"Reviewer", fmt.Sprintf("%s, effort %s, read-only", t.Model, t.Effort)},
		{"Route", fmt.Sprintf("host %s, provider codex (%s), transport codex exec", t.Host, theirs.Provider)},
		{"Quota", "your Codex account pays, and Codex keeps the thread"},
		{"Includes", cmp.Or(strings.Join(t.Includes, ", "), "none")},
		{"May read", "the rest of this project and its git history, with ignored files and masked tokens as they are on disk; " +
			"not credential files, files you leave out, or your other folders"},
	}
}

func (m *Marker) facts(remarks []string) (facts []Fact) {
	if m.BlockOnHigh {
		facts = append(facts, Fact{"blockOn", "HIGH: Pi waits up to 120 s for an automatic review, and goes on working if it has high findings"})
	}
	for _, remark := range remarks {
		facts = append(facts, Fact{"Notice", remark})
	}
	return facts
}

// About words a file's role and size.
func (f File) About() string {
	about := fmt.Sprintf("%s, %d bytes", f.Role, f.Bytes)
	if f.Masked > 0 {
		about += fmt.Sprintf(", %d masked", f.Masked)
	}
	return about
}
