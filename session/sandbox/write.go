package sandbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

// pending is a file that remains to be written.
type pending struct {
	file
	masked []byte // Set if it is known without reading and masking the blob.
}

func (f file) treePath() string {
	_, path, _ := strings.Cut(f.Name, "/")
	return path
}

// write reads each blob once, and masks and writes on all cores. It gives the files that
// it wrote, also after a failure, and the ids of the blobs that proved not to be text.
func (c *Copy) write(ctx context.Context, repo *snapshot.Repo, missing []pending, masker masker) (written []file, notText []string, err error) {
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0), 8) + 1)
	var mu sync.Mutex
	start := func(f file, text func() string) {
		workers.Go(func() (err error) {
			f.Stamp, err = c.writeFile(f, text())
			if hasImpossibleName(err) {
				return nil
			}
			if err != nil {
				return c.failure(err)
			}
			mu.Lock()
			defer mu.Unlock()
			written = append(written, f)
			return nil
		})
	}
	var ids []string
	filesOf := map[string][]file{}
	for _, f := range missing {
		if f.masked != nil {
			start(f.file, func() string { return string(f.masked) })
			continue
		}
		if filesOf[f.ID] == nil {
			ids = append(ids, f.ID)
		}
		filesOf[f.ID] = append(filesOf[f.ID], f.file)
	}
	readErr := repo.Trees.Blobs(running, ids, func(id string, size int64, blob io.Reader) error {
		data := make([]byte, size)
		if _, err := io.ReadFull(blob, data); err != nil {
			return err
		}
		if !git.IsText(data) {
			notText = append(notText, id)
			return nil
		}
		text := string(data)
		for _, f := range filesOf[id] {
			start(f, func() string {
				masked, _ := masker.File(f.treePath(), text)
				return masked
			})
		}
		return running.Err()
	})
	// A failed write is why the reading stopped.
	if err := workers.Wait(); err != nil {
		return written, notText, err
	}
	return written, notText, readErr
}

// hasImpossibleName reports a name that this file system cannot hold, or not beside another
// of the tree, as with README and readme on macOS. No checkout here has that file either.
func hasImpossibleName(err error) bool {
	return errors.Is(err, fs.ErrExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ENAMETOOLONG) || errors.Is(err, unix.EILSEQ)
}

func (c *Copy) writeFile(f file, text string) (stamp, error) {
	path := c.path(f.Name)
	mode := fs.FileMode(0o600)
	if f.Executable {
		mode = 0o700
	}
	create := func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode) }
	out, err := create()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(parentOf(path), 0o700); err != nil {
			return stamp{}, err
		}
		out, err = create()
	}
	if err != nil {
		return stamp{}, err
	}
	_, err = out.WriteString(text)
	// Dated back, so that even an edit within the same tick of the clock changes the stamp.
	earlier := time.Now().Add(-time.Minute)
	var stat unix.Stat_t
	err = errors.Join(err, out.Close(), os.Chtimes(path, earlier, earlier), unix.Lstat(path, &stat))
	return stampOf(&stat), err
}
