package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func TestWhoeverWaitsIsToldTheHolderAndGivesUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "review.lock")
	unlock, err := Lock(t.Context(), path, Wait{})
	if err != nil {
		t.Fatal(err)
	}
	var told Holder
	_, err = Lock(t.Context(), path, Wait{Limit: 30 * time.Millisecond, Notify: func(h Holder) { told = h }})
	if !errors.Is(err, ErrBusy) || int(told) != os.Getpid() || !strings.Contains(err.Error(), fmt.Sprint("process ", os.Getpid())) {
		t.Errorf("told of %s, and got %v", told, err)
	}
	unlock()
	if Locked(path) {
		t.Error("the lock is still held")
	}
}

func TestASuspendedHolderIsNamedWithTheCure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "review.lock")
	silent := flock.New(path)
	if err := errors.Join(silent.Lock(), os.WriteFile(path, []byte("4242"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = silent.Unlock() }()
	_, err := Lock(t.Context(), path, Wait{Stalled: 30 * time.Millisecond})
	if !errors.Is(err, ErrBusy) || !strings.Contains(err.Error(), "process 4242, which seems to be suspended") {
		t.Errorf("got %v", err)
	}
}
