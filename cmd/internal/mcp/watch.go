package mcp

import (
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"pairhelm/session/config"
	"pairhelm/session/selection"
)

// watch follows the files that decide the offer: both defaults, standing consent, and
// the marker, which voids consent when it names another model.
type watch struct {
	events *fsnotify.Watcher // Nil when the system has none to give.
	root   string
	done   chan struct{}
}

// watchOffer calls changed after each change. With an error, the watch is still safe to use.
func watchOffer(root string, changed func()) (*watch, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return &watch{}, err
	}
	w := &watch{events: events, root: root, done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for {
			select {
			case <-events.Errors: //nolint:errcheck // Events were lost, and one may have mattered.
			case event, open := <-events.Events:
				if !open {
					return
				}
				if ext := filepath.Ext(event.Name); ext != ".json" && ext != ".md" {
					continue
				}
			}
			changed()
		}
	}()
	return w, w.add()
}

// add watches folders, since a save replaces the file.
func (w *watch) add() error {
	_ = w.events.Add(filepath.Join(w.root, ".codex-pair")) // Most projects have none.
	// Linked worktrees share their project's default, so it may lie apart from their other state.
	for _, dir := range []string{config.ProjectDir(w.root), filepath.Dir(string(selection.ProjectDefault(w.root))), config.StateDir()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if err := w.events.Add(dir); err != nil {
			return err
		}
	}
	return nil
}

// renew takes up folders that are new, or were deleted and took their watch along.
func (w *watch) renew() {
	if w.events != nil {
		_ = w.add()
	}
}

func (w *watch) stop() {
	if w.events != nil {
		_ = w.events.Close()
		<-w.done
	}
}
