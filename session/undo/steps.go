package undo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/patch"
)

// step leads one path from what it is now to a version.
type step struct {
	path     string
	now      *status
	from, to *Version // The two sides of the change, in the order of this reversal.
	mode     fs.FileMode
	// merged is set if the file keeps a later edit, and so gets other content than to has.
	merged []byte
}

// planner decides what a reversal does with each path.
type planner struct {
	*Reversal
	files         disk
	contents      pack
	shown         shownFiles
	onOtherBranch bool
}

func (r *Reversal) plan(ctx context.Context) (err error) {
	p := planner{Reversal: r, onOtherBranch: r.Entry.Checkout.isLeft(ctx, r.history.root)}
	p.files, err = openDisk(r.history.root)
	if err != nil {
		return err
	}
	defer p.files.Close()
	p.contents, err = openPack(r.Entry.file(packFile))
	if err != nil {
		return err
	}
	defer p.contents.Close()

	spellings := map[string]int{}
	for _, c := range r.Entry.Changes {
		spellings[strings.ToLower(c.Path)]++
	}
	for _, c := range r.Entry.Changes {
		if c.Undone != r.Redo {
			continue
		}
		if err := p.decide(ctx, c, spellings[strings.ToLower(c.Path)] > 1); err != nil {
			return err
		}
	}
	p.keepFoldersInUse()
	p.dropBlockedPaths()
	slices.SortFunc(r.Conflicts, func(a, b Conflict) int { return strings.Compare(a.Path, b.Path) })
	return p.show()
}

// decide makes a change a step, a conflict, or settled. Respelt is set if the entry also has
// its path in another case.
func (p *planner) decide(ctx context.Context, c Change, respelt bool) error {
	s := step{path: c.Path, from: c.After, to: c.Before}
	if p.Redo {
		s.from, s.to = c.Before, c.After
	}
	now, err := p.files.look(c.Path)
	if now != nil && respelt {
		// On a disk that ignores case, both spellings would find the one file.
		if names, _ := p.files.names(path.Dir(c.Path)); !slices.Contains(names, path.Base(c.Path)) {
			now = nil
		}
	}
	s.now = now
	switch {
	case p.onOtherBranch && !c.Ignored:
		p.conflict(s, Elsewhere)
	case c.Later:
		p.conflict(s, EditedAfterKill)
	case s.to != nil && s.to.Unsaved:
		p.conflict(s, NotSaved)
	case err != nil:
		p.conflict(s, Edited)
	default:
		return p.compare(ctx, s)
	}
	return nil
}

func (p *planner) conflict(s step, cause Cause) {
	p.Conflicts = append(p.Conflicts, Conflict{Path: s.path, Cause: cause})
}

// compare decides by what the path holds now.
func (p *planner) compare(ctx context.Context, s step) error {
	now := p.read(s)
	from, fromErr := p.contents.side(s.from)
	to, toErr := p.contents.side(s.to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	s.mode = s.targetMode()
	switch {
	case s.isNow(s.to, to, now):
		p.add(s, true)
	case s.isNow(s.from, from, now):
		p.add(s, false)
	case s.from != nil && s.from.Unsaved:
		p.conflict(s, NotSaved)
	case now == nil || !s.isBetweenFiles():
		p.conflict(s, Edited)
	case !p.Redo && p.Entry.Checkout.had(ctx, p.history.root, s.path, now.Text):
		p.conflict(s, Elsewhere)
	default:
		merged, err := merge(ctx, p.Entry.dir, now.Text, from.Text, to.Text)
		if errors.Is(err, errConflict) {
			p.conflict(s, Edited)
			return nil
		}
		s.merged = append([]byte{}, merged...)
		p.add(s, bytes.Equal(merged, now.Text))
		return err
	}
	return nil
}

// add takes a step, unless the path has its content and its mode already.
func (p *planner) add(s step, hasContent bool) {
	if hasContent && (s.now == nil || s.now.Mode == s.mode) {
		p.settled = append(p.settled, s.path)
	} else {
		p.steps = append(p.steps, s)
	}
}

// read gives the file or link that is at a step's path, or nil if there is none that it can read.
func (p *planner) read(s step) *patch.Content {
	if s.now == nil || s.now.Mode&(fs.ModeDir|fs.ModeIrregular) != 0 || s.now.Stamp.Size > maxFileBytes {
		return nil
	}
	text, err := p.files.content(s.path, s.now.Mode)
	if err != nil {
		return nil
	}
	return &patch.Content{Text: text, Mode: s.now.Mode}
}

// isNow reports whether the path holds a version, whatever its permissions.
func (s step) isNow(v *Version, saved, now *patch.Content) bool {
	switch {
	case v == nil || s.now == nil:
		return v == nil && s.now == nil
	case v.Unsaved:
		return v.Stamp == s.now.Stamp
	case v.Mode.Type() != s.now.Mode.Type():
		return false
	}
	return v.Mode.IsDir() || now != nil && bytes.Equal(saved.Text, now.Text)
}

// targetMode keeps a mode that the user has set since.
func (s step) targetMode() fs.FileMode {
	switch {
	case s.to == nil:
		return 0
	case s.now != nil && s.now.Mode.Type() == s.to.Mode.Type() && (s.from == nil || s.from.Mode != s.now.Mode):
		return s.now.Mode
	}
	return s.to.Mode
}

func (s step) isBetweenFiles() bool {
	isFile := func(v *Version) bool { return v != nil && v.Mode.IsRegular() && !v.Unsaved }
	return s.now.Mode.IsRegular() && isFile(s.from) && isFile(s.to)
}

// keepFoldersInUse drops the removal of a folder that will still hold something.
func (p *planner) keepFoldersInUse() {
	removed := map[string]bool{}
	var kept []step
	for _, s := range slices.Backward(p.steps) {
		if s.now != nil && s.now.Mode.IsDir() && !s.to.isFolder() {
			names, err := p.files.names(s.path)
			inUse := err != nil || slices.ContainsFunc(names, func(name string) bool { return !removed[s.path+"/"+name] })
			if inUse && s.to == nil {
				p.settled = append(p.settled, s.path)
				continue
			}
			if inUse {
				p.conflict(s, Edited)
				continue
			}
		}
		removed[s.path] = s.to == nil
		kept = append(kept, s)
	}
	slices.Reverse(kept)
	p.steps = kept
}

// dropBlockedPaths makes a conflict of a path that needs a folder where a file or a link stays.
func (p *planner) dropBlockedPaths() {
	willBeFolder := map[string]bool{}
	p.steps = slices.DeleteFunc(p.steps, func(s step) bool {
		for dir := path.Dir(s.path); s.to != nil && dir != "." && !willBeFolder[dir]; dir = path.Dir(dir) {
			if now, err := p.files.look(dir); err != nil || now != nil && !now.Mode.IsDir() {
				p.conflict(s, Edited)
				return true
			}
		}
		willBeFolder[s.path] = s.to.isFolder()
		return false
	})
}

// show writes the diff.
func (p *planner) show() error {
	secret := map[string]bool{}
	for _, c := range p.Entry.Changes {
		secret[c.Path] = c.Secret
	}
	for _, s := range p.steps {
		var now *Version
		if s.now != nil {
			now = &Version{Mode: s.now.Mode, Size: s.now.Stamp.Size}
		}
		if secret[s.path] || !p.shown.takes(now, s.to) {
			continue
		}
		rewrite := patch.Rewrite{Path: s.path, Before: p.read(s)}
		if now.hasContent() && rewrite.Before == nil {
			continue
		}
		if s.to.hasContent() {
			text, err := s.content(p.contents)
			if err != nil {
				return err
			}
			rewrite.After = &patch.Content{Text: text, Mode: s.mode}
		}
		p.shown.rewrites = append(p.shown.rewrites, rewrite)
	}
	p.Diff = patch.Diff(p.shown.rewrites)
	return nil
}

// content is what the step writes.
func (s step) content(contents pack) ([]byte, error) {
	if s.merged != nil {
		return s.merged, nil
	}
	return contents.content(s.to)
}

var errConflict = errors.New("the same lines were changed twice")

// merge makes in ours the change that leads from base to theirs. Unlike a reversed patch, it
// never takes similar lines elsewhere for the ones that were changed.
func merge(ctx context.Context, scratch string, ours, base, theirs []byte) ([]byte, error) {
	if bytes.Equal(base, theirs) {
		return ours, nil
	}
	dir, err := os.MkdirTemp(scratch, "merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return nil, err
		}
	}
	merged, err := git.In(dir).Run(ctx, "", "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	// Git fails in the same way for a binary file.
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, errConflict
	}
	return []byte(merged), err
}
