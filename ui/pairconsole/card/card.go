// Package card draws one finding or comment: its card in the code, and its marks.
package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
)

const (
	widestCard = 100
	// A card's two edges, and the two lines of code that show above it.
	rowsAroundCard = 4
)

// Of sets a finding under its lines of a source. With foldTo, a long explanation is shortened so that
// the recommendation stays in view in a pane of so many rows.
func Of(f *finding.Finding, source string, foldTo int) diffview.Card {
	return diffview.Card{
		ID:    f.ID,
		At:    diffview.Place{Line: f.LineEnd, OldSide: OnOldSide(f)},
		Lines: f.LineEnd - f.LineStart + 1,
		Draw:  func(th *kit.Theme, width int) []string { return draw(th, f, source, width, foldTo) },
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

func draw(th *kit.Theme, f *finding.Finding, source string, width, foldTo int) []string {
	style, _ := Severity(th, f)
	inner := max(min(width, widestCard)-4, 1)
	var title, body []string
	if !f.Comment {
		// A comment's title is only the first line of its text.
		title = kit.Inline(th, th.Bold, f.Title, inner)
	}
	if !f.Question {
		// A question's text is in its reply.
		body = kit.Markdown(th, f.Body, inner, nil)
	}
	foot := footer(th, f, source, inner)
	if foldTo > 0 {
		body = fold(th, body, foldTo-rowsAroundCard-len(title)-len(foot))
	}
	lines := slices.Concat(title, body, foot)
	for _, reply := range f.Replies {
		question := kit.When(len(lines) > 0, "\n") + "You: " + reply.Question
		lines = slices.Concat(lines, kit.Styled(th.Accent, question, inner), kit.Markdown(th, reply.Answer, inner, nil))
	}
	return kit.Card(style, heading(th, f), f.ID, lines, inner)
}

func heading(th *kit.Theme, f *finding.Finding) string {
	_, level := Severity(th, f)
	parts := []string{level}
	switch {
	case !f.Comment:
		parts = append(parts, cmp.Or(f.Doubt(), string(f.Evidence)))
	case f.Doubt() != "":
		parts = append(parts, f.Doubt())
	case f.LineStart == 0:
		parts = append(parts, "whole file")
	case f.LineEnd > f.LineStart:
		parts = append(parts, fmt.Sprintf("lines %d-%d", f.LineStart, f.LineEnd))
	}
	if f.Sent {
		parts = append(parts, "sent")
	}
	return strings.Join(parts, " · ")
}

// beforeAndAfter shows what a comment was about, and what stands there now.
func beforeAndAfter(th *kit.Theme, f *finding.Finding, source string, width int) []string {
	const column, mostLines = 8, 8
	field := func(style kit.Style, label string, lines []string) []string {
		if len(lines) > mostLines {
			lines = append(lines[:mostLines-1:mostLines-1], "…")
		}
		text := strings.Join(lines, "\n")
		if len(lines) == 1 {
			text = strings.TrimSpace(text)
		}
		return kit.Field(th, style.Render(label), text, column, width)
	}
	now := []string{"(the lines are gone)"}
	if lines := strings.Split(source, "\n"); source != "" && f.LineStart > 0 && f.LineStart <= f.LineEnd && f.LineEnd <= len(lines) {
		now = lines[f.LineStart-1 : f.LineEnd]
	}
	return slices.Concat(field(th.Bad, "Before:", strings.Split(f.Quote, "\n")), field(th.Good, "After:", now))
}

func fold(th *kit.Theme, body []string, rows int) []string {
	if len(body) <= max(rows, 1) {
		return body
	}
	kept := max(rows-1, 0)
	return append(body[:kept], th.Muted.Render(fmt.Sprintf("… tab shows %s", kit.Count(len(body)-kept, "more line"))))
}

func footer(th *kit.Theme, f *finding.Finding, source string, width int) (lines []string) {
	if f.Recommendation != "" {
		lines = labelled(th, th.Good.Render("Fix:"), f.Recommendation, width)
	}
	if f.Comment && f.Evidence == finding.Changed && f.Quote != "" {
		lines = append(lines, beforeAndAfter(th, f, source, width)...)
	} else if QuoteIsGone(f) && f.Quote != "" {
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
