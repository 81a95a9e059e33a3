package storage

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
)

func TestALockIsTakenInTurn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "turn.lock")
	unlock, err := Lock(t.Context(), path, Wait{Notify: func(Holder) { t.Error("waited for a free lock") }})
	if err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithCancel(t.Context())
	if _, err := Lock(ctx, path, Wait{Notify: func(Holder) { giveUp() }}); !errors.Is(err, context.Canceled) || !Locked(path) {
		t.Errorf("a second taker got %v", err)
	}
	unlockSecond, err := Lock(t.Context(), path, Wait{Notify: func(Holder) { unlock() }})
	if err != nil {
		t.Fatal(err)
	}
	unlockSecond()
	if Locked(path) {
		t.Error("the lock is still held")
	}
}
