package codepane

import (
	"fmt"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/fix"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// Preview is a fix that Codex has written, as one diff of all its files. It never hides
// changes of white space, since the user is about to have them written.
type Preview struct {
	View     diffview.View
	Fix      *fix.Fix
	Applying bool

	shown bool
}

// NewPreview starts at the top of the fix.
func NewPreview(written *fix.Fix) *Preview { return &Preview{Fix: written} }

// Settle lays the fix out for the room that it has.
func (p *Preview) Settle(shelf *Shelf, room Room) {
	if !p.shown {
		p.shown = true
		p.View.Show(shelf.look(room), p.files()...)
	}
	p.View.Fit(shelf.look(room))
}

func (p *Preview) files() (files []diffview.File) {
	for i, change := range p.Fix.Changes {
		draw := func(th *kit.Theme, width int) (rows []string) {
			if i == 0 {
				rows = kit.Markdown(th, p.Fix.Summary, width, nil)
			}
			return slices.Concat(rows, []string{""}, fileHeadingRows(th, change, width))
		}
		files = append(files, diffview.File{
			Document: diffview.NewDocument(change, p.Fix.Sources[change.Path], false),
			Cards:    []diffview.Card{{Draw: draw}},
		})
	}
	return files
}

// fileHeadingRows names a file in full, since the user is about to have it written.
func fileHeadingRows(th *kit.Theme, change git.Change, width int) []string {
	name := change.Path
	if change.Status != "modified" {
		name += " (" + change.Status + ")"
	}
	return kit.Styled(th.Bold, kit.Line(name), width)
}

// Draw gives the rows in view, under a title that says what is fixed.
func (p *Preview) Draw(width int) kit.Pane {
	state := " · not applied"
	if p.Applying {
		state = " · applying…"
	}
	note := p.Fix.Size() + kit.When(!p.View.AtEnd(), " · more below")
	subject := card.Count(p.Fix.Findings)
	if len(p.Fix.Findings) == 1 {
		// The title gives way to the state and the size.
		room := max(width-len(`Fix for ""`)-kit.Width(state+note)-5, 8)
		title := kit.Line(p.Fix.Findings[0].Title)
		subject = fmt.Sprintf(`"%s"`, kit.Fit(title, min(kit.Width(title), room)))
	}
	return kit.Pane{Title: "Fix for " + subject + state, Note: note, Width: width, Lines: p.View.Draw(false), Focused: true}
}
