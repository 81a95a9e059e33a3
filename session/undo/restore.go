package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"
	"time"

	"pairhelm/session/patch"
)

// Apply writes the reversal. It refuses if a file has changed since Plan. If it fails half
// way, the same request finishes the job.
func (r *Reversal) Apply(ctx context.Context) error {
	turn, err := r.history.Take(ctx, Wait{})
	if err != nil {
		return err
	}
	defer turn.End()
	entry, err := r.history.entry(r.Entry.ID)
	if err != nil {
		return err
	}
	files, err := openDisk(r.history.root)
	if err != nil {
		return err
	}
	defer files.Close()
	contents, err := openPack(entry.file(packFile))
	if err != nil {
		return err
	}
	defer contents.Close()
	for _, s := range r.steps {
		if !s.isAsPlanned(files) {
			return fmt.Errorf("%s changed just now, so nothing was changed; try again", s.path)
		}
	}
	patch.Sweep(r.history.root, r.Files())
	if err := restore(files, contents, r.steps); err != nil {
		return fmt.Errorf("%w; mend that and ask again, which does the rest", err)
	}
	r.mark(&entry)
	return entry.save()
}

func (s step) isAsPlanned(files disk) bool {
	now, err := files.look(s.path)
	switch {
	case err != nil:
		return false
	case s.now == nil:
		// Whatever has come since is found when the path is written, after the removals.
		return true
	case now == nil:
		return false
	}
	return now.Mode == s.now.Mode && (now.Mode.IsDir() || now.Stamp == s.now.Stamp)
}

func (r *Reversal) mark(entry *Entry) {
	reversed := map[string]bool{}
	for _, s := range r.steps {
		reversed[s.path] = true
	}
	for _, settled := range r.settled {
		reversed[settled] = true
	}
	for i, c := range entry.Changes {
		if reversed[c.Path] {
			entry.Changes[i].Undone = !r.Redo
		}
	}
	entry.Stuck = false
	entry.UndoneAt = time.Now()
	if r.Redo {
		entry.UndoneAt = time.Time{}
	}
}

// restore clears the way from the inside out, and then builds from the outside in. Folders are
// writable meanwhile, and get their modes last.
func restore(files disk, contents pack, steps []step) error {
	for _, s := range steps {
		if s.now != nil && s.now.Mode.IsDir() {
			_ = files.Chmod(s.path, s.now.Mode|0o700)
		}
	}
	for _, s := range slices.Backward(steps) {
		if s.clearsTheWay() {
			if err := files.Remove(s.path); err != nil {
				return err
			}
		}
	}
	for _, s := range steps {
		if err := s.write(files, contents); err != nil {
			return fmt.Errorf("write %s: %w", s.path, err)
		}
	}
	for _, s := range slices.Backward(steps) {
		if s.to.isFolder() {
			if err := files.Chmod(s.path, s.mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// clearsTheWay reports a step that begins by removing what is there. A file is replaced in one
// move, so that a kill leaves the old one or the new.
func (s step) clearsTheWay() bool {
	return s.now != nil && (s.to == nil || s.now.Mode.IsDir() != s.to.Mode.IsDir())
}

func (s step) write(files disk, contents pack) error {
	if s.to == nil {
		return nil
	}
	if err := files.MkdirAll(path.Dir(s.path), 0o777); err != nil {
		return err
	}
	if s.to.isFolder() {
		return files.MkdirAll(s.path, 0o700)
	}
	content, err := s.content(contents)
	if err != nil {
		return err
	}
	existing, err := files.Lstat(s.path)
	if err == nil && s.now == nil {
		return errors.New("it was made just now")
	}
	temp := patch.TempName(path.Dir(s.path))
	if s.mode.Type() == fs.ModeSymlink {
		err = files.Symlink(string(content), temp)
	} else {
		err = s.writeFile(files, temp, content, existing)
	}
	if err == nil {
		err = files.Rename(temp, s.path)
	}
	if err != nil {
		_ = files.Remove(temp)
	}
	return err
}

// writeFile keeps the owner of the file that it is to replace, if there is one and it may.
func (s step) writeFile(files disk, name string, content []byte, replaced fs.FileInfo) error {
	out, err := files.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	if replaced != nil {
		if stat, ok := replaced.Sys().(*syscall.Stat_t); ok {
			_ = out.Chown(int(stat.Uid), int(stat.Gid))
		}
	}
	// Any other content is safe in the history, and thousands of files would be slow to sync.
	if s.merged != nil {
		err = cmp.Or(err, out.Sync())
	}
	return cmp.Or(err, out.Chmod(s.mode), out.Close())
}
