package undo

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
)

// coarsestClock is the longest that a disk may give two writes the same time.
const coarsestClock = 2 * time.Second

// comparison works out what has changed since a point, and saves both sides of it.
type comparison struct {
	point *Point
	ended time.Time // Set if the task was killed. What was written later is not its work.

	changes   []Change
	unwatched []string
	removed   []string

	files    disk
	saved    pack // The point's.
	contents *packWriter
	// fromGit has the old versions whose content is still to be fetched, by blob.
	fromGit map[string][]*Version
	room    int64 // For new versions.
}

func (c *comparison) run(ctx context.Context) (err error) {
	before, after, err := c.scanAgain(ctx)
	if err != nil {
		return err
	}
	entry := c.point.entry
	c.files, err = openDisk(c.point.history.root)
	if err != nil {
		return err
	}
	defer c.files.Close()
	c.saved, err = openPack(entry.file(pointPackFile))
	if err != nil {
		return err
	}
	defer c.saved.Close()
	c.contents, err = createPack(entry.file(packFile))
	if err != nil {
		return err
	}
	c.fromGit = map[string][]*Version{}
	c.room = maxPointBytes

	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)
	for _, file := range slices.Compact(paths) {
		if after[file] == nil && isHidden(file, after) {
			continue
		}
		err = cmp.Or(err, c.compare(file, before[file], after[file]))
	}
	c.fetchFromGit(ctx)
	return cmp.Or(err, c.contents.close(), ctx.Err())
}

// scanAgain gives the project then and now, by path. Each folder is treated as it was then.
func (c *comparison) scanAgain(ctx context.Context) (before, after map[string]*node, _ error) {
	root := c.point.history.root
	s := scanner{root: root, known: map[string]closure{}, again: true}
	before = map[string]*node{}
	for i := range c.point.nodes {
		n := &c.point.nodes[i]
		before[n.Path] = n
		if n.Status.Mode.IsDir() {
			s.known[n.Path] = n.Closed
		}
	}
	nodes, err := s.scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	after = map[string]*node{}
	var added []*node
	for i := range nodes {
		n := &nodes[i]
		after[n.Path] = n
		if old := before[n.Path]; old != nil {
			n.Ignored = old.Ignored
			n.Tracked = old.Tracked
		} else {
			added = append(added, n)
		}
	}
	return before, after, markIgnored(ctx, root, c.point.entry.dir, added)
}

// isHidden reports a path in a folder that can no longer be read. It may well be there.
func isHidden(file string, after map[string]*node) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if n := after[dir]; n != nil {
			return n.Closed == unreadable
		}
	}
	return false
}

// lessClosedFolders takes a closed folder for nothing. What it holds is not known, so it can
// be neither made again nor removed. One that has only become unreadable still has a mode to restore.
func (c *comparison) lessClosedFolders(old, now *node) (_, _ *node) {
	wasClosed := old != nil && old.Closed != open
	isFolder := now != nil && now.Status.Mode.IsDir()
	isClosed := isFolder && now.Closed != open && now.Closed != unreadable
	if wasClosed && !isFolder {
		c.removed = append(c.removed, old.Path+"/")
	}
	if isClosed && !now.Ignored && (now.Closed == dependencies || !wasClosed) {
		c.unwatched = append(c.unwatched, now.Path+"/")
	}
	if isClosed || wasClosed && isFolder {
		now = nil
	}
	if wasClosed {
		old = nil
	}
	return old, now
}

func (c *comparison) compare(file string, old, now *node) error {
	old, now = c.lessClosedFolders(old, now)
	if c.isSame(old, now) {
		return nil
	}
	either := cmp.Or(now, old)
	change := Change{
		Path:    file,
		After:   c.saveNew(old, now),
		Ignored: either.Ignored,
		Secret:  !either.Tracked && redact.IsCredentialFile(file),
		Later:   now != nil && !c.ended.IsZero() && now.Status.changedAfter(c.ended),
	}
	var err error
	change.Before, err = c.saveOld(old)
	c.changes = append(c.changes, change)
	return err
}

func (c *comparison) isSame(old, now *node) bool {
	switch {
	case old == nil || now == nil:
		return old == now
	case old.Status.Mode != now.Status.Mode:
		return false
	case old.Status.Mode.IsDir():
		return true
	case old.Status.Stamp.Size != now.Status.Stamp.Size:
		return false
	}
	isSaved := old.Blob != "" || old.Saved != nil
	wasFresh := old.Status.changedAfter(c.point.entry.Time.Add(-coarsestClock))
	if sameStamp := old.Status.Stamp == now.Status.Stamp; !isSaved || sameStamp && !wasFresh {
		return sameStamp
	}
	content, err := c.files.content(now.Path, now.Status.Mode)
	if err != nil {
		return false
	}
	if old.Blob != "" {
		return isBlob(old.Blob, content)
	}
	saved, err := c.saved.content(old.Saved)
	return err == nil && bytes.Equal(saved, content)
}

func (c *comparison) saveOld(n *node) (*Version, error) {
	switch {
	case n == nil:
		return nil, nil
	case n.Status.Mode.IsDir():
		return &Version{Mode: n.Status.Mode}, nil
	case n.Saved != nil:
		content, err := c.saved.content(n.Saved)
		return c.contents.add(n.Status.Mode, content), err
	}
	version := &Version{Mode: n.Status.Mode, Unsaved: true}
	if n.Blob != "" {
		c.fromGit[n.Blob] = append(c.fromGit[n.Blob], version)
	}
	return version, nil
}

func (c *comparison) saveNew(old, now *node) *Version {
	if now == nil {
		return nil
	}
	is := now.Status
	if is.Stamp.Size <= min(maxFileBytes, c.room) || is.Mode.IsDir() {
		if content, err := c.files.content(now.Path, is.Mode); err == nil {
			c.room -= int64(len(content))
			return c.contents.add(is.Mode, content)
		}
	}
	version := &Version{Mode: is.Mode, Unsaved: true}
	// With its stamp, an undo may replace it. A file that the task only moved here is the
	// user's only copy, so it gets none.
	wasHere := old != nil && old.Status.Stamp.Inode == is.Stamp.Inode
	if wasHere || is.Modified >= c.point.entry.Time.UnixNano() {
		version.Stamp = is.Stamp
	}
	return version
}

// fetchFromGit copies the old contents that were left to git, which may forget them. Any that
// it cannot give stay marked as unsaved.
func (c *comparison) fetchFromGit(ctx context.Context) {
	root := c.point.history.root
	trees := git.NewTrees(git.In(root), path.Join(root, ".git"), c.point.entry.dir)
	_ = trees.Blobs(ctx, slices.Sorted(maps.Keys(c.fromGit)), func(id string, _ int64, blob io.Reader) error {
		content, err := io.ReadAll(blob)
		if err != nil {
			return err
		}
		saved := c.contents.add(0, content)
		for _, version := range c.fromGit[id] {
			*version = Version{Mode: version.Mode, Offset: saved.Offset, Size: saved.Size}
		}
		return nil
	})
}
