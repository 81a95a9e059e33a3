package codepane

import (
	"fmt"

	"pairhelm/session/git"
	"pairhelm/tools"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// Preview is a fix that Codex has written, as one diff of all its files.
type Preview struct {
	diffview.Pane
	Fix      *tools.Fix
	Applying bool

	doc    *diffview.Document
	starts []int // The line of the document at which each file starts.
	theme  *kit.Theme
	width  int
}

// NewPreview starts at the top of the fix.
func NewPreview(fix *tools.Fix) *Preview {
	p := &Preview{Fix: fix, doc: &diffview.Document{}}
	p.OldNumbers = true
	for _, change := range fix.Changes {
		p.starts = append(p.starts, p.doc.Len())
		p.doc.Append(change.Lines(), diffview.NewSource(change.Path, fix.Sources[change.Path]))
	}
	return p
}

// Settle lays the fix out for the room that it has.
func (p *Preview) Settle(th *kit.Theme, width, rows int) {
	if th != p.theme || width != p.width {
		p.theme = th
		p.width = width
		cards := []diffview.Card{{Rows: kit.Markdown(th, p.Fix.Summary, width, nil)}}
		for i, change := range p.Fix.Changes {
			cards = append(cards, diffview.Card{After: p.starts[i], Rows: append([]string{""}, fileHeadingRows(th, change, width)...)})
		}
		p.Show(p.doc, cards)
	}
	p.Fit(rows)
}

// fileHeadingRows names a file in full, since the user is about to have it written.
func fileHeadingRows(th *kit.Theme, change git.Change, width int) []string {
	name := change.Path
	if change.OldPath != "" {
		name = change.OldPath + " → " + name
	}
	if change.Status != "modified" {
		name += " (" + change.Status + ")"
	}
	return kit.Styled(th.Bold, kit.Line(name), width)
}

// Draw gives the rows in view, under a title that says what is fixed.
func (p *Preview) Draw(th *kit.Theme, width int) kit.Pane {
	state := " · not applied"
	if p.Applying {
		state = " · applying…"
	}
	note := p.Fix.Size()
	if position := p.Position(); position != "" {
		note += " · " + position
	}
	subject := card.Count(p.Fix.Findings)
	if len(p.Fix.Findings) == 1 {
		// The title gives way to the state and the size.
		room := max(width-len(`Fix for ""`)-kit.Width(state+note)-5, 8)
		title := kit.Line(p.Fix.Findings[0].Title)
		subject = fmt.Sprintf(`"%s"`, kit.Fit(title, min(kit.Width(title), room)))
	}
	return kit.Pane{Title: "Fix for " + subject + state, Note: note, Width: width, Lines: p.View(th, width, false), Focused: true}
}

// Keys are those for reading the fix.
func (p *Preview) Keys() kit.Keymap {
	const columns = 8
	return kit.Keymap{
		{Keys: kit.Keys("right l"), Hint: "pan", HintKey: "←→", Do: kit.Just(func() { p.Pan(columns) })},
		{Keys: kit.Keys("left h"), Do: kit.Just(func() { p.Pan(-columns) })},
	}
}
