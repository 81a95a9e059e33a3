package pairconsole

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const (
	widestCard = 100
	// A card's two edges, and the two lines of code that show above it.
	rowsAroundCard = 4
)

// cardRoom is the space for a card.
type cardRoom struct {
	width  int
	height int  // The pane's.
	folded bool // Shorten a long explanation, so that the recommendation stays in view.
}

// card is a finding as it is set into the code.
func card(th *kit.Theme, f *pair.Finding, room cardRoom) []string {
	style, level := severity(th, f)
	inner := max(min(room.width, widestCard)-4, 1)
	title := kit.Inline(th, th.Bold, f.Title, inner)
	if f.Comment {
		// Its title is only the first line of its text.
		title = nil
	}
	body := kit.Markdown(th, f.Body, inner, nil)
	foot := cardFoot(th, f, inner)
	if room.folded {
		body = fold(th, body, room.height-rowsAroundCard-len(title)-len(foot))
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

func cardFoot(th *kit.Theme, f *pair.Finding, width int) (lines []string) {
	if f.Recommendation != "" {
		lines = labelled(th, th.Good.Render("Fix:"), f.Recommendation, width)
	}
	if quoteIsGone(f) {
		lines = append(lines, kit.Styled(th.Muted, "Quoted: "+f.Quote, width)...)
	}
	if f.Earlier != nil {
		lines = append(lines, kit.Styled(th.Warn, "Earlier: "+f.Earlier.String(), width)...)
	}
	if f.Decision != pair.Undecided {
		lines = append(lines, kit.Field(th, decisionMark(th, f.Decision), f.Label.String(), 2, width)...)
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

func replies(th *kit.Theme, f *pair.Finding, width int) (lines []string) {
	for _, reply := range f.Replies {
		lines = slices.Concat(lines, kit.Styled(th.Accent, "\nYou: "+reply.Question, width), kit.Markdown(th, reply.Answer, width, nil))
	}
	return lines
}

// settled findings need no more work, and are drawn muted.
func settled(f *pair.Finding) bool { return f.Resolved || f.Decision == pair.Rejected }

func severity(th *kit.Theme, f *pair.Finding) (kit.Style, string) {
	level := max(f.Severity.Rank(), 0)
	style := [...]kit.Style{th.Accent, th.Warn, th.Bad}[level]
	word := [...]string{"LOW", "MED", "HIGH"}[level]
	if f.Comment {
		style = th.Pending
		word = "you"
	}
	if settled(f) {
		style = th.Muted
	}
	return style, word
}

func mark(th *kit.Theme, f *pair.Finding) string {
	if f.Resolved {
		return th.Good.Render("=")
	}
	return decisionMark(th, f.Decision)
}

// savingMark stands in for a decision until it is on disk.
func savingMark(th *kit.Theme) string { return th.Muted.Render("◌") }

func decisionMark(th *kit.Theme, decision pair.Decision) string {
	switch decision {
	case pair.Accepted:
		return th.Good.Render("✓")
	case pair.Rejected:
		return th.Bad.Render("✗")
	case pair.Deferred:
		return th.Pending.Render("…")
	case pair.Fixed:
		return th.Accent.Render("F")
	default:
		return " "
	}
}
