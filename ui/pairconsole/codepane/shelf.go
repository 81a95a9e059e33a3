// Package codepane is the pane beside the console's lists: a file with its change and its
// cards, or a fix that waits for the user's word. Package diffview does the drawing.
package codepane

import (
	"maps"

	"pairhelm/session/git"
	"pairhelm/session/pair/view"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
)

// From this width of the screen, old and new stand side by side unless the user says otherwise.
const sideBySideWidth = 160

// Room is the space for code, on a screen of some width.
type Room struct {
	Theme         *kit.Theme
	Width, Height int
	Screen        int
}

// Shelf holds the documents of the work that is shown, and how the user likes to read them.
// Every pane of code shares it.
type Shelf struct {
	NoWrap    bool
	HideSpace bool
	Query     diffview.Query

	sideBySide *bool // Set once the user has chosen.
	changes    map[string]git.Change
	sources    map[string]string
	documents  map[documentKey]*diffview.Document
}

type documentKey struct {
	path      string
	hideSpace bool
}

// NewShelf makes an empty shelf.
func NewShelf() *Shelf { return &Shelf{documents: map[documentKey]*diffview.Document{}} }

// Stock takes the work as it is now. A file that is the same keeps its colours and its
// opened gaps.
func (s *Shelf) Stock(work view.Work) {
	s.sources = work.Sources
	s.changes = make(map[string]git.Change, len(work.Changes))
	for _, change := range work.Changes {
		s.changes[change.Path] = change
	}
	maps.DeleteFunc(s.documents, func(key documentKey, doc *diffview.Document) bool {
		return !doc.Holds(s.changes[key.path], s.sources[key.path])
	})
}

// Document gives any file's, changed or not.
func (s *Shelf) Document(path string) *diffview.Document {
	key := documentKey{path: path, hideSpace: s.HideSpace}
	if s.documents[key] == nil {
		change := s.changes[path]
		change.Path = path
		s.documents[key] = diffview.NewDocument(change, s.sources[path], s.HideSpace)
	}
	return s.documents[key]
}

// Source is a file's text.
func (s *Shelf) Source(path string) string { return s.sources[path] }

// Matches reports whether a file has a match of the query. Most have none, and need no document.
func (s *Shelf) Matches(path string) bool {
	return (s.Query.In(s.sources[path]) || s.Query.In(s.changes[path].Patch)) && s.Document(path).Has(s.Query)
}

// SideBySide reports whether old and new stand side by side on a screen of some width.
func (s *Shelf) SideBySide(screen int) bool {
	if s.sideBySide != nil {
		return *s.sideBySide
	}
	return screen >= sideBySideWidth
}

// SwitchSides goes between one column and two.
func (s *Shelf) SwitchSides(screen int) { s.sideBySide = new(!s.SideBySide(screen)) }

func (s *Shelf) look(room Room) diffview.Look {
	return diffview.Look{
		Theme:      room.Theme,
		Width:      room.Width,
		Height:     room.Height,
		NoWrap:     s.NoWrap,
		SideBySide: s.SideBySide(room.Screen),
		Query:      s.Query,
	}
}
