package undo

import "pairhelm/session/patch"

const (
	// A diff leaves out any larger file, and the files past its own limit.
	maxShownFileBytes = 8 << 20
	maxShownBytes     = 64 << 20
)

// Diff shows the entry as a git diff. It may go to a model, so it leaves out ignored files
// and credentials.
func (e Entry) Diff() (string, error) {
	if len(e.Changes) == 0 {
		return "", nil
	}
	contents, err := openPack(e.file(packFile))
	if err != nil {
		return "", err
	}
	defer contents.Close()
	var shown shownFiles
	for _, c := range e.Changes {
		if c.Ignored || c.Secret || !shown.takes(c.Before, c.After) {
			continue
		}
		before, err := contents.side(c.Before)
		if err != nil {
			return "", err
		}
		after, err := contents.side(c.After)
		if err != nil {
			return "", err
		}
		shown.rewrites = append(shown.rewrites, patch.Rewrite{Path: c.Path, Before: before, After: after})
	}
	return patch.Diff(shown.rewrites), nil
}

// side gives a version as a diff has it, in which a folder is nothing.
func (p pack) side(v *Version) (*patch.Content, error) {
	if !v.hasContent() {
		return nil, nil
	}
	text, err := p.content(v)
	return &patch.Content{Text: text, Mode: v.Mode}, err
}

// shownFiles gathers the files of a diff, within its limits.
type shownFiles struct {
	rewrites []patch.Rewrite
	size     int64
}

// takes reports whether there is room for both sides of a file, and counts them if so.
func (s *shownFiles) takes(before, after *Version) bool {
	size := s.size
	for _, side := range []*Version{before, after} {
		if side.hasContent() && (side.Unsaved || side.Size > maxShownFileBytes) {
			return false
		}
		if side.hasContent() {
			size += side.Size
		}
	}
	if size > maxShownBytes {
		return false
	}
	s.size = size
	return before.hasContent() || after.hasContent()
}
