package undo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // It is how git names a file.
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"slices"
	"time"
)

const (
	// A point's two files last only until its task's changes are known.
	pointFile     = "point"
	pointPackFile = "point-contents"

	maxFileBytes = 64 << 20
	// maxPointBytes bounds the copies made before a task, and again those made after it.
	maxPointBytes = 256 << 20

	// A running task touches its point this often, which tells when it was killed.
	pulseEvery = 100 * time.Millisecond
)

// Point is the whole project as it was before a task.
type Point struct {
	// Unsaved is what was too large to save, or unreadable. The task must not be able to write it.
	Unsaved []string

	history History
	entry   Entry
	nodes   []node
	stop    func()
}

// Save makes an undo point, which the caller must Finish. A file that git has is not copied,
// unless the task is unconfined and so could destroy the repository too.
func (t *Turn) Save(ctx context.Context, summary string, unconfined bool) (*Point, error) {
	entry, err := t.history.newEntry(About{Kind: Task, Summary: summary})
	p := &Point{history: t.history, entry: entry}
	if err == nil {
		err = p.save(ctx, unconfined)
	}
	if err != nil {
		_ = entry.discard()
		return nil, cmp.Or(ctx.Err(), notSaved(err))
	}
	p.stop = pulse(entry.file(pointFile))
	return p, nil
}

func (p *Point) save(ctx context.Context, unconfined bool) error {
	root := p.history.root
	p.entry.Checkout = checkoutOf(ctx, root)
	blobs, err := trackedBlobs(ctx, root)
	if err != nil {
		return err
	}
	s := scanner{root: root, known: foldersOf(blobs)}
	p.nodes, err = s.scan(ctx)
	if err != nil {
		return err
	}
	var untracked []*node
	for i := range p.nodes {
		n := &p.nodes[i]
		_, hasTracked := s.known[n.Path]
		n.Tracked = hasTracked || blobs[n.Path] != ""
		if !n.Tracked {
			untracked = append(untracked, n)
		}
	}
	if err := markIgnored(ctx, root, p.entry.dir, untracked); err != nil {
		return err
	}
	if unconfined {
		blobs = nil
	}
	if err := p.copyFiles(ctx, blobs); err != nil {
		return err
	}
	p.Unsaved, err = unsaved(p.nodes)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(p.nodes); err != nil {
		return err
	}
	if err := os.WriteFile(p.entry.file(pointFile), encoded.Bytes(), 0o600); err != nil {
		return err
	}
	return p.entry.save()
}

// foldersOf gives the folders that hold tracked files. Those are never dependencies.
func foldersOf(blobs map[string]string) map[string]closure {
	folders := map[string]closure{}
	for file := range blobs {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if _, seen := folders[dir]; seen {
				break
			}
			folders[dir] = open
		}
	}
	return folders
}

// copyFiles saves the files whose bytes git does not have, as far as there is room.
func (p *Point) copyFiles(ctx context.Context, blobs map[string]string) error {
	files, err := openDisk(p.history.root)
	if err != nil {
		return err
	}
	defer files.Close()
	var wanted []*node
	for i := range p.nodes {
		n := &p.nodes[i]
		if n.Status.Mode.IsDir() || n.Status.Stamp.Size > maxFileBytes || ctx.Err() != nil {
			continue
		}
		if id := blobs[n.Path]; id != "" && n.Status.Stamp.Size > 0 {
			content, err := files.content(n.Path, n.Status.Mode)
			if err == nil && isBlob(id, content) {
				n.Blob = id
				continue
			}
		}
		wanted = append(wanted, n)
	}
	contents, err := createPack(p.entry.file(pointPackFile))
	if err != nil {
		return err
	}
	slices.SortStableFunc(wanted, byWorth)
	for _, n := range wanted {
		if contents.size+n.Status.Stamp.Size > maxPointBytes || ctx.Err() != nil {
			continue
		}
		if content, err := files.content(n.Path, n.Status.Mode); err == nil {
			n.Saved = contents.add(n.Status.Mode, content)
		}
	}
	return cmp.Or(contents.close(), ctx.Err())
}

// isBlob reports whether git's id is that of exactly these bytes. With a filter or converted
// line endings it is not, though git calls the file unchanged.
func isBlob(id string, content []byte) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New() //nolint:gosec // It is how git names a file.
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

func pulse(file string) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case now := <-time.After(pulseEvery):
				_ = os.Chtimes(file, now, now)
			}
		}
	}()
	return stop
}

// Outcome is what a task did.
type Outcome struct {
	Entry Entry // Its ID is 0 if nothing changed.
	// Unwatched are the folders, neither ignored nor looked into, in which more may have changed.
	Unwatched []string
	// Removed are the folders that are gone and were not saved, such as node_modules.
	Removed []string
}

// Finish records what has changed since the point. If it fails, the next writer tries again.
func (p *Point) Finish(ctx context.Context) (Outcome, error) {
	defer p.stop()
	c := comparison{point: p}
	if err := c.run(ctx); err != nil {
		return Outcome{}, err
	}
	p.entry.Changes = c.changes
	entry, err := p.history.finish(p.entry)
	return Outcome{Entry: entry, Unwatched: c.unwatched, Removed: c.removed}, err
}

// changesOfKilledTask compares the project with a point that was never finished.
func (h History) changesOfKilledTask(ctx context.Context, entry Entry) ([]Change, error) {
	// Codex is stopped within about this time of our last sign of life.
	const grace = 600 * time.Millisecond
	file, err := os.Open(entry.file(pointFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &Point{history: h, entry: entry}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := gob.NewDecoder(file).Decode(&p.nodes); err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	c := comparison{point: p, ended: info.ModTime().Add(grace)}
	time.Sleep(min(time.Until(c.ended), grace))
	err = c.run(ctx)
	return c.changes, err
}
