// Package codepane is the pane beside the console's lists: a finding in its file, a file's
// diff with its findings, or a fix that waits for the user's word.
package codepane

import (
	"maps"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/state"
)

// Pane shows the selected finding or file. It keeps what it has made of each file.
type Pane struct {
	diffview.Pane

	documents map[documentKey]*diffview.Document
	sources   map[string]*diffview.Source
	showing   subject
	room      card.Room
	stale     bool // The cards must be made again.
	toCardEnd bool // An answer has come, which may lie below the view.
}

type documentKey struct {
	path  string
	whole bool
}

// subject is what the pane is about. The view starts afresh when that changes.
type subject struct {
	path, finding string
	line, replies int
	width         int
}

// New makes an empty pane.
func New() *Pane {
	return &Pane{documents: map[documentKey]*diffview.Document{}, sources: map[string]*diffview.Source{}}
}

// Path is the file that is shown.
func (p *Pane) Path() string { return p.showing.path }

// Redraw has the cards made again, after a change to the findings or the theme.
func (p *Pane) Redraw() { p.stale = true }

// RevealAnswer scrolls to the end of a finding's card, if that finding is shown.
func (p *Pane) RevealAnswer(id string) { p.toCardEnd = p.showing.finding == id }

// Forget drops what was made of the work before it changed. A file that is the same
// keeps its colours.
func (p *Pane) Forget(work view.Work) {
	p.documents = map[documentKey]*diffview.Document{}
	maps.DeleteFunc(p.sources, func(path string, source *diffview.Source) bool { return !source.Holds(work.Sources[path]) })
}

func (p *Pane) document(work view.Work, key documentKey) *diffview.Document {
	if doc := p.documents[key]; doc != nil {
		return doc
	}
	if p.sources[key.path] == nil {
		p.sources[key.path] = diffview.NewSource(key.path, work.Sources[key.path])
	}
	var hunks []git.Line
	if i := slices.IndexFunc(work.Changes, func(c git.Change) bool { return c.Path == key.path }); i >= 0 {
		hunks = work.Changes[i].Lines()
	}
	build := diffview.Hunks
	if key.whole {
		build = diffview.Whole
	}
	p.documents[key] = build(hunks, p.sources[key.path])
	return p.documents[key]
}

// ShowFinding sets one finding into its whole file.
func (p *Pane) ShowFinding(th *kit.Theme, work view.Work, f *finding.Finding, room card.Room) {
	about := subject{path: f.File, finding: f.ID, line: f.LineEnd, replies: len(f.Replies), width: room.Width}
	resized := room != p.room
	if about != p.showing || p.stale || resized {
		doc := p.document(work, documentKey{path: f.File, whole: true})
		p.setCards(doc, cardsFor(th, doc, []*finding.Finding{f}, room), room)
	}
	// While the list has the focus, the user is not reading the code further on.
	if p.turnTo(about) || resized && room.Folded && len(f.Replies) == 0 {
		p.CentreCard(room.Height)
	}
	p.Quote = quoteOf(f)
	p.Fit(room.Height)
	if p.toCardEnd {
		p.toCardEnd = false
		p.ShowCardEnd()
	}
}

// ShowFile sets a file's findings into its diff.
func (p *Pane) ShowFile(th *kit.Theme, work view.Work, file state.File, findings []*finding.Finding, room card.Room) {
	about := subject{path: file.Path}
	if about != p.showing || p.stale || room != p.room {
		doc := p.document(work, documentKey{path: file.Path})
		var cards []diffview.Card
		if rows := banner(th, file, room.Width); rows != nil {
			cards = []diffview.Card{{Rows: rows}}
		}
		p.setCards(doc, append(cards, cardsFor(th, doc, findings, room)...), room)
	}
	p.turnTo(about)
	p.Quote = diffview.Quote{}
	p.Fit(room.Height)
}

func cardsFor(th *kit.Theme, doc *diffview.Document, findings []*finding.Finding, room card.Room) (cards []diffview.Card) {
	for _, f := range findings {
		place := diffview.Place{Line: f.LineEnd, OldSide: card.OnOldSide(f)}
		room.Apart = !doc.Has(place) && !card.QuoteIsGone(f)
		cards = append(cards, diffview.Card{ID: f.ID, After: doc.Through(place), Rows: card.Draw(th, f, room)})
	}
	return cards
}

func (p *Pane) setCards(doc *diffview.Document, cards []diffview.Card, room card.Room) {
	p.Show(doc, cards)
	p.room = room
	p.stale = false
}

func (p *Pane) turnTo(about subject) (isNew bool) {
	if about == p.showing {
		return false
	}
	p.showing = about
	p.Rewind()
	return true
}

func quoteOf(f *finding.Finding) diffview.Quote {
	if card.QuoteIsGone(f) {
		return diffview.Quote{}
	}
	return diffview.Quote{First: f.LineStart, Last: f.LineEnd, OldSide: card.OnOldSide(f)}
}

// banner says, above the diff, why the reviewer did not see the file.
func banner(th *kit.Theme, f state.File, width int) []string {
	switch {
	case f.Missed:
		return kit.Styled(th.Bad, "✗ Not covered: "+f.Reason, width)
	case f.Exempt:
		return kit.Styled(th.Muted, "Exempt: "+f.Reason, width)
	}
	return nil
}
