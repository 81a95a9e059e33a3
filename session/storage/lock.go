package storage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	retryEvery = 10 * time.Millisecond
	// A holder touches its lock this often, which a suspended process cannot do.
	pulseEvery = time.Second
)

// ErrBusy marks a lock that was not given up in time.
var ErrBusy = errors.New("is held")

// Holder is the id of the process that has a lock, or 0 if that is not known.
type Holder int

func (h Holder) String() string {
	if h == 0 {
		return "another pairhelm process"
	}
	return fmt.Sprint("process ", int(h))
}

// Wait says how long to wait for a lock. A zero duration sets no limit.
type Wait struct {
	Limit time.Duration
	// Stalled is how long the holder may show no sign of life.
	Stalled time.Duration
	// Notify is called once, if the lock is not free at first.
	Notify func(Holder)
}

// Lock takes a lock that all of this user's processes share, and that the system frees
// when its holder dies.
func Lock(ctx context.Context, path string, wait Wait) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("%w; make room, or set XDG_STATE_HOME to a folder that you can write to", err)
	}
	lock := flock.New(path)
	if err := acquire(ctx, lock, wait); err != nil {
		return nil, err
	}
	// The id only improves a message, so a full disk may lose it.
	_ = os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())), 0o600)
	released := make(chan struct{})
	go pulse(path, released)
	return func() {
		close(released)
		_ = os.Truncate(path, 0)
		_ = lock.Unlock()
	}, nil
}

func acquire(ctx context.Context, lock *flock.Flock, wait Wait) error {
	began := time.Now()
	var pulseSeen, pulseSeenAt time.Time
	for first := true; ; first = false {
		held, err := lock.TryLock()
		if err != nil {
			return fmt.Errorf("lock %s: %w", lock.Path(), err)
		}
		if held {
			return nil
		}
		holder, lastPulse := holderOf(lock.Path())
		if first && wait.Notify != nil {
			wait.Notify(holder)
		}
		if first || !lastPulse.Equal(pulseSeen) {
			pulseSeen = lastPulse
			pulseSeenAt = time.Now()
		}
		if holder != 0 && wait.Stalled > 0 && time.Since(pulseSeenAt) > wait.Stalled {
			return fmt.Errorf("%s %w by %s, which seems to be suspended; bring it back with `fg`, or end it with `kill -9 %d`",
				lock.Path(), ErrBusy, holder, int(holder))
		}
		if wait.Limit > 0 && time.Since(began) > wait.Limit {
			return fmt.Errorf("%s %w by %s, and was not given up in %s; let that finish or end it, and try again",
				lock.Path(), ErrBusy, holder, wait.Limit)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("lock %s: %w", lock.Path(), ctx.Err())
		case <-time.After(retryEvery):
		}
	}
}

func holderOf(path string) (holder Holder, lastPulse time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, time.Time{}
	}
	text, _ := os.ReadFile(path)
	id, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return Holder(id), info.ModTime()
}

func pulse(path string, released <-chan struct{}) {
	for {
		select {
		case <-released:
			return
		case now := <-time.After(pulseEvery):
			_ = os.Chtimes(path, now, now)
		}
	}
}

// Locked reports whether someone holds the lock at path.
func Locked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}
