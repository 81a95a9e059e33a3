// Package card draws one finding or comment: its card in the code, and its marks.
package card

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
)

const (
	widestCard = 100
	// A card's two edges, and the two lines of code that show above it.
	rowsAroundCard = 4
)

// Of sets a finding under its lines. With foldTo, a long explanation is shortened so that
// the recommendation stays in view in a pane of so many rows.
func Of(f *finding.Finding, foldTo int) diffview.Card {
	return diffview.Card{
		ID:    f.ID,
		At:    diffview.Place{Line: f.LineEnd, OldSide: OnOldSide(f)},
		Lines: f.LineEnd - f.LineStart + 1,
		Draw:  func(th *kit.Theme, width int) []string { return draw(th, f, width, foldTo) },
	}
}

// Quote gives the lines that a finding quotes, if they are still there.
func Quote(f *finding.Finding) diffview.Range {
	if QuoteIsGone(f) {
		return diffview.Range{}
	}
	return diffview.Range{First: f.LineStart, Last: f.LineEnd, OldSide: OnOldSide(f)}
}

// Withheld says, above a file, why the reviewer did not see it.
func Withheld(missed bool, reason string) diffview.Card {
	return diffview.Card{Draw: func(th *kit.Theme, width int) []string {
		if missed {
			return kit.Styled(th.Bad, "✗ Not covered: "+reason, width)
		}
		return kit.Styled(th.Muted, "Exempt: "+reason, width)
	}}
}

func draw(th *kit.Theme, f *finding.Finding, width, foldTo int) []string {
	style, level := Severity(th, f)
	inner := max(min(width, widestCard)-4, 1)
	title := kit.Inline(th, th.Bold, f.Title, inner)
	if f.Comment {
		// Its title is only the first line of its text.
		title = nil
	}
	body := kit.Markdown(th, f.Body, inner, nil)
	foot := footer(th, f, inner)
	if foldTo > 0 {
		body = fold(th, body, foldTo-rowsAroundCard-len(title)-len(foot))
	}
	heading := level + " · " + cmp.Or(f.Doubt(), string(f.Evidence)) + " · " + f.ID
	if f.Comment && f.Doubt() == "" {
		heading = level + " · " + f.ID
	}
	return kit.Card(style, heading, "", slices.Concat(title, body, foot, replies(th, f, inner)), inner)
}

func fold(th *kit.Theme, body []string, rows int) []string {
	if len(body) <= max(rows, 1) {
		return body
	}
	kept := max(rows-1, 0)
	return append(body[:kept], th.Muted.Render(fmt.Sprintf("… tab shows %s", kit.Count(len(body)-kept, "more line"))))
}

func footer(th *kit.Theme, f *finding.Finding, width int) (lines []string) {
	if f.Recommendation != "" {
		lines = labelled(th, th.Good.Render("Fix:"), f.Recommendation, width)
	}
	if QuoteIsGone(f) {
		lines = append(lines, kit.Styled(th.Muted, "Quoted: "+f.Quote, width)...)
	}
	if f.Earlier != nil {
		lines = append(lines, kit.Styled(th.Warn, "Earlier: "+f.Earlier.String(), width)...)
	}
	if f.Decision != finding.Undecided {
		lines = append(lines, kit.Field(th, DecisionMark(th, f.Decision), f.Label.String(), 2, width)...)
	}
	return lines
}

// labelled draws Markdown with a label before it, and its later rows set in as far.
func labelled(th *kit.Theme, label, text string, width int) []string {
	column := kit.Width(label) + 1
	lines := kit.Markdown(th, text, max(width-column, 1), nil)
	for i, line := range lines {
		lines[i] = kit.Fit(label, column) + line
		label = ""
	}
	return lines
}

func replies(th *kit.Theme, f *finding.Finding, width int) (lines []string) {
	for _, reply := range f.Replies {
		lines = slices.Concat(lines, kit.Styled(th.Accent, "\nYou: "+reply.Question, width), kit.Markdown(th, reply.Answer, width, nil))
	}
	return lines
}
