package sandbox

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A look that is older than this is taken again, as when the user has stopped to read the sheet.
const lookLasts = 3 * time.Second

// Look is what a copy holds. To find that out is most of the time of a sync, so it can be done
// while a round is still being planned.
type Look struct {
	began       time.Time
	synced      [2]stamp // Each sync changes one of these when it starts, and the other when it ends.
	taking      sync.WaitGroup
	maskVersion string
	manifest    manifest
	disk        onDisk
	err         error
}

// Look starts to look at the copy, for a sync with the same masker. It changes nothing, and so needs no lock.
func (c *Copy) Look(masker masker) *Look {
	look := &Look{began: time.Now(), synced: c.syncStamps()}
	// The steps take turns, since more at once would keep the caller from starting git.
	look.taking.Go(func() {
		look.maskVersion = masker.Version()
		look.manifest = c.readManifest(look.maskVersion)
		look.disk, look.err = c.inspect()
	})
	return look
}

func (c *Copy) syncStamps() (stamps [2]stamp) {
	for i, path := range []string{c.dir, c.manifestPath()} {
		var stat unix.Stat_t
		if unix.Lstat(path, &stat) == nil {
			stamps[i] = stampOf(&stat)
		}
	}
	return stamps
}

// isFresh reports a look that is as good as a new one.
func (l *Look) isFresh(c *Copy) bool {
	if time.Since(l.began) > lookLasts || l.synced != c.syncStamps() {
		return false
	}
	l.taking.Wait()
	return l.err == nil
}
