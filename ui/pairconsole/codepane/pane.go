package codepane

import (
	"pairhelm/ui/diffview"
)

// Pane shows one file of a shelf at a time.
type Pane struct {
	View diffview.View

	shelf   *Shelf
	subject Subject
	doc     *diffview.Document
	stale   bool // The cards must be made again.
}

// Subject is what a pane is about. The view starts afresh when that changes.
type Subject struct {
	Path    string
	Finding string // The id of the one finding that is shown, if only one is.
}

// NewPane makes an empty pane.
func NewPane(shelf *Shelf) *Pane { return &Pane{shelf: shelf} }

// Path is the file that is shown.
func (p *Pane) Path() string { return p.subject.Path }

// Redraw has the cards made again, after a change to what they say.
func (p *Pane) Redraw() { p.stale = true }

// Show brings the pane up to date, and reports whether the subject is a new one. Furnish
// adds the cards, and runs only when they are needed.
func (p *Pane) Show(subject Subject, room Room, furnish func(*diffview.File)) (isNew bool) {
	doc := p.shelf.Document(subject.Path)
	isNew = subject != p.subject || p.doc == nil
	if isNew {
		p.View.Rewind()
	}
	if isNew || p.stale || doc != p.doc {
		file := diffview.File{Document: doc}
		furnish(&file)
		p.View.Show(p.shelf.look(room), file)
	}
	p.View.Fit(p.shelf.look(room))
	p.subject = subject
	p.doc = doc
	p.stale = false
	return isNew
}
