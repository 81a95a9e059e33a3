package brief

import (
	"fmt"

	"pairhelm/session/pair/coverage"
)

const (
	// closingRoom is kept in each request for the line that numbers it.
	closingRoom        = 100
	maxBackgroundBytes = 45_000
	// Background may push the context down to this many lines, and no further.
	usualWidth = 3
)

// layout is one way to share a change out over requests.
type layout struct {
	requests   []*draft
	placements map[string]Placement
	background map[string]int
}

// draft is a request without its opening.
type draft struct {
	room       int
	background []string
	changes    []string
	files      []string
}

// document is background, ready to send.
type document struct {
	path, part string
	bytes      int
}

func (in Input) documents(tag string) []document {
	var docs []document
	room := maxBackgroundBytes
	for _, doc := range in.Background {
		text := Clip(doc.Text, in.MaxFileBytes-tagRoom)
		if len(text) <= room {
			room -= len(text)
			part := tagged(tag, fmt.Sprintf("role=%q path=%q", doc.Role, doc.Path), text)
			docs = append(docs, document{path: doc.Path, part: part, bytes: len(text)})
		}
	}
	return docs
}

// arrange finds the layout with the fewest requests, and among those the one with the most
// context. Background never adds a request.
func arrange(files []File, docs []document, tag string, opening, maxFileBytes int) layout {
	renderers := make([]*renderer, len(files))
	for i, file := range files {
		renderers[i] = newRenderer(file, maxFileBytes)
	}
	best := place(renderers, 0, tag, opening)
	if len(best.requests) > MaxRequests {
		return best
	}
	fewest := len(best.requests)
	for _, width := range widths() {
		wider := place(renderers, width, tag, opening)
		if len(wider.requests) > fewest {
			continue
		}
		best = wider
		best.addBackground(docs)
		if len(best.background) == len(docs) || width <= usualWidth {
			break
		}
	}
	return best
}

// place puts each file, in order, in the latest request that has begun to fill, and each
// further piece of it in a later one.
func place(renderers []*renderer, width int, tag string, opening int) layout {
	l := layout{placements: map[string]Placement{}, background: map[string]int{}}
	l.requests = []*draft{{room: MaxRequestBytes - closingRoom - opening}}
	current := 0
	for _, r := range renderers {
		drawn := r.upTo(width)
		if len(drawn.pieces) > MaxRequests {
			l.placements[r.Path] = Placement{TooLarge: true}
			continue
		}
		placement := Placement{TooLong: drawn.tooLong}
		attributes := r.attributes()
		from := current
		for i, p := range drawn.pieces {
			numbered := attributes
			if len(drawn.pieces) > 1 {
				numbered += fmt.Sprintf(` part="%d of %d"`, i+1, len(drawn.pieces))
			}
			request := l.add(r.Path, tagged(tag, numbered, p.text), from)
			if i == 0 {
				current = request
			}
			from = request + 1
			placement.Bytes += len(p.text)
			placement.Parts = append(placement.Parts, coverage.Part{Request: request, Lines: p.lines})
		}
		l.placements[r.Path] = placement
	}
	return l
}

// add puts a part in the first request with room, starting at from, and gives its index.
func (l *layout) add(path, part string, from int) int {
	i := from
	for i < len(l.requests) && l.requests[i].room < len(part) {
		i++
	}
	if i == len(l.requests) {
		l.requests = append(l.requests, &draft{room: MaxRequestBytes - closingRoom - len(moreRules)})
	}
	request := l.requests[i]
	request.room -= len(part)
	request.changes = append(request.changes, part)
	request.files = append(request.files, path)
	return i
}

// addBackground puts each document in the first request that has room left for it.
func (l *layout) addBackground(docs []document) {
	for _, doc := range docs {
		for _, request := range l.requests {
			if len(doc.part) <= request.room {
				request.room -= len(doc.part)
				request.background = append(request.background, doc.part)
				request.files = append(request.files, doc.path)
				l.background[doc.path] = doc.bytes
				break
			}
		}
	}
}
