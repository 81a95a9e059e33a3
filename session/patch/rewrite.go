package patch

import (
	"bytes"

	"io/fs"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Content is a whole file.
type Content struct {
	Text []byte      `json:"text"`
	Mode fs.FileMode `json:"mode"`
}

// Rewrite is what a plan does to one path. A nil side does not exist.
type Rewrite struct {
	Path   string   `json:"path"`
	Before *Content `json:"before"`
	After  *Content `json:"after"`
}

// Rewrites gives both sides of each file that will change, sorted by path.
func (pl *Plan) Rewrites() []Rewrite {
	rewrites := make([]Rewrite, len(pl.changes))
	for i, c := range pl.changes {
		rewrites[i] = Rewrite{Path: c.path, Before: c.before.content(), After: c.after.content()}
	}
	return rewrites
}

func (f *file) content() *Content {
	if f == nil {
		return nil
	}
	return &Content{Text: []byte(joinLines(f.lines)), Mode: f.mode}
}

// Diff shows whole files' changes as a git diff. A file that only moved is a rename.
func Diff(rewrites []Rewrite) string {
	deleted := map[string][]Rewrite{} // By their text.
	for _, r := range rewrites {
		if r.After == nil && len(r.Before.Text) > 0 {
			deleted[string(r.Before.Text)] = append(deleted[string(r.Before.Text)], r)
		}
	}
	renamedFrom := map[string]Rewrite{}
	moved := map[string]bool{}
	for _, r := range rewrites {
		if r.Before != nil {
			continue
		}
		if same := deleted[string(r.After.Text)]; len(same) > 0 {
			renamedFrom[r.Path] = same[0]
			moved[same[0].Path] = true
			deleted[string(r.After.Text)] = same[1:]
		}
	}
	var b strings.Builder
	for _, r := range rewrites {
		from, isRename := renamedFrom[r.Path]
		if !isRename {
			from = r
		}
		if moved[r.Path] || !writeHeader(&b, from.Path, r.Path, from.Before.file(), r.After.file()) {
			continue
		}
		// Nothing tells which lines were kept, as a patch does, so they are matched up.
		_, hunks, _ := bytes.Cut(diff.Diff("a", from.Before.text(), "b", r.After.text()), []byte("+++ b\n"))
		b.Write(hunks)
	}
	return b.String()
}

func (c *Content) text() []byte {
	if c == nil {
		return nil
	}
	return c.Text
}

// file is the content as one line, which is all that a diff's header needs.
func (c *Content) file() *file {
	if c == nil {
		return nil
	}
	return &file{lines: []line{{text: string(c.Text)}}, mode: c.Mode}
}
