package pairconsole

import (
	"context"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/session/worktree"
	"pairhelm/ui/internal/syntax"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/internal/codeview"
)

// codePane is the pane beside a list: the selected finding in its file, or the selected
// file's diff with all its findings.
type codePane struct {
	codeview.Pane
	path string

	documents map[documentKey]*codeview.Document
	sources   map[string]*codeview.Source
	showing   codeSubject
	room      cardRoom
	stale     bool // The cards must be made again.
	toCardEnd bool // An answer has come, which may lie below the view.
}

type documentKey struct {
	path  string
	whole bool
}

// codeSubject is what the pane is about. The view starts afresh when that changes.
type codeSubject struct {
	path, finding string
	line, replies int
	width         int
}

// forget drops what was made of the work before it changed. A file that is the same
// keeps its colours.
func (p *codePane) forget(work pair.Work) {
	p.documents = map[documentKey]*codeview.Document{}
	maps.DeleteFunc(p.sources, func(path string, source *codeview.Source) bool { return !source.Holds(work.Sources[path]) })
}

func (p *codePane) document(work pair.Work, key documentKey) *codeview.Document {
	if doc := p.documents[key]; doc != nil {
		return doc
	}
	if p.sources[key.path] == nil {
		p.sources[key.path] = codeview.NewSource(key.path, work.Sources[key.path])
	}
	var hunks []worktree.Line
	if i := slices.IndexFunc(work.Changes, func(c worktree.Change) bool { return c.Path == key.path }); i >= 0 {
		hunks = work.Changes[i].Lines()
	}
	build := codeview.Hunks
	if key.whole {
		build = codeview.Whole
	}
	p.documents[key] = build(hunks, p.sources[key.path])
	return p.documents[key]
}

// showFinding sets one finding into its whole file.
func (p *codePane) showFinding(th *kit.Theme, work pair.Work, f *pair.Finding, room cardRoom) {
	subject := codeSubject{path: f.File, finding: f.ID, line: f.LineEnd, replies: len(f.Replies), width: room.width}
	resized := room != p.room
	if subject != p.showing || p.stale || resized {
		doc := p.document(work, documentKey{path: f.File, whole: true})
		p.setCards(doc, cardsFor(th, doc, []*pair.Finding{f}, room), room)
	}
	// While the list has the focus, the user is not reading the code further on.
	if p.turnTo(subject) || resized && room.folded && len(f.Replies) == 0 {
		p.CentreCard(room.height)
	}
	p.Quote = quoteOf(f)
	p.Fit(room.height)
	if p.toCardEnd {
		p.toCardEnd = false
		p.ShowCardEnd()
	}
}

// showFile sets a file's findings into its diff.
func (p *codePane) showFile(th *kit.Theme, work pair.Work, file changedFile, findings *findingList, room cardRoom) {
	subject := codeSubject{path: file.path}
	if subject != p.showing || p.stale || room != p.room {
		doc := p.document(work, documentKey{path: file.path})
		var cards []codeview.Card
		if banner := file.banner(th, room.width); banner != nil {
			cards = []codeview.Card{{Rows: banner}}
		}
		p.setCards(doc, append(cards, cardsFor(th, doc, findings.in(file.path), room)...), room)
	}
	p.turnTo(subject)
	p.Quote = codeview.Quote{}
	p.Fit(room.height)
}

func cardsFor(th *kit.Theme, doc *codeview.Document, findings []*pair.Finding, room cardRoom) (cards []codeview.Card) {
	for _, f := range findings {
		after := doc.Through(codeview.Place{Line: f.LineEnd, OldSide: onOldSide(f)})
		cards = append(cards, codeview.Card{ID: f.ID, After: after, Rows: card(th, f, room)})
	}
	return cards
}

func (p *codePane) setCards(doc *codeview.Document, cards []codeview.Card, room cardRoom) {
	p.Show(doc, cards)
	p.room = room
	p.stale = false
}

func (p *codePane) turnTo(subject codeSubject) (isNew bool) {
	if subject == p.showing {
		return false
	}
	p.showing = subject
	p.path = subject.path
	p.Rewind()
	return true
}

// onOldSide reports a finding about code that the change removed.
func onOldSide(f *pair.Finding) bool { return f.Evidence == pair.Removed }

func quoteIsGone(f *pair.Finding) bool {
	return f.Evidence == pair.Changed || f.Evidence == pair.NotFound
}

func quoteOf(f *pair.Finding) codeview.Quote {
	if quoteIsGone(f) {
		return codeview.Quote{}
	}
	return codeview.Quote{First: f.LineStart, Last: f.LineEnd, OldSide: onOldSide(f)}
}

// colourist lexes one part of a file at a time.
type colourist struct {
	lexers syntax.Lexers
	busy   bool
}

// colour finds the colours that the code in view still lacks.
func (c *Console) colour() tea.Cmd {
	part, found := c.paneInView().Uncoloured()
	if !found || c.colourist.busy {
		return nil
	}
	c.colourist.busy = true
	lexers := &c.colourist.lexers
	return c.do(func(context.Context) then {
		keep := part.Lex(lexers)
		return func(c *Console) tea.Cmd {
			keep()
			c.colourist.busy = false
			return nil
		}
	})
}

func (c *Console) paneInView() *codeview.Pane {
	if c.preview != nil {
		return &c.preview.Pane
	}
	return &c.code.Pane
}
