package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// Changed signals whenever any process writes the journal or a JSON file beside it, until
// ctx ends.
func (j *Journal) Changed(ctx context.Context) (<-chan struct{}, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch the pairing journal: %w", err)
	}
	folder := filepath.Dir(j.Path)
	if err := errors.Join(os.MkdirAll(folder, 0o700), watcher.Add(folder)); err != nil {
		_ = watcher.Close()
		return nil, fmt.Errorf("watch the pairing journal: %w", err)
	}
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		defer func() { _ = watcher.Close() }()
		for awaitWrite(ctx, watcher) {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed, nil
}

// awaitWrite reports false when ctx has ended.
func awaitWrite(ctx context.Context, watcher *fsnotify.Watcher) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-watcher.Errors: //nolint:errcheck // Events were lost, and one may have mattered.
			return true
		case event := <-watcher.Events:
			if ending := filepath.Ext(event.Name); ending == ".json" || ending == ".jsonl" {
				return true
			}
		}
	}
}
