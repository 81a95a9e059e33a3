package branch

import (
	"context"
	"fmt"
	"maps"
	"os"

	"pairhelm/session/selection"
)

// defaults is one reading of a project's defaults.
type defaults struct {
	// stamps tell the extension, by the files' paths, when to ask for another reading.
	stamps  map[string]string
	choices selection.Choices
	fault   error
}

// stampDefaults makes the same stamps as the extension's defaults.ts.
func stampDefaults(root string) map[string]string {
	stamps := map[string]string{}
	for _, file := range selection.DefaultFiles(root) {
		stamps[string(file)] = ""
		if info, err := os.Stat(string(file)); err == nil {
			stamps[string(file)] = fmt.Sprint(info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamps
}

// readDefaults stamps first, so that a change made meanwhile leads to another reading.
func readDefaults(root string) defaults {
	read := defaults{stamps: stampDefaults(root)}
	read.choices, read.fault = selection.DefaultChoices(root)
	return read
}

// orSeenBy gives the defaults, or what a branch last saw of them while a file is damaged.
// A slip in a file must not lift its blocks.
func (d defaults) orSeenBy(now selection.Snapshot) selection.Choices {
	if d.fault == nil || now.Entry == nil || now.Entry.Choices == nil || now.Entry.Choices.Default == nil {
		return d.choices
	}
	return *now.Entry.Choices.Default
}

// FollowDefaults holds the branch to the blocks and asks that the defaults have now. What
// is wrong with their files goes to Warn.
func (b *Branch) FollowDefaults(ctx context.Context) error {
	b.planning.Lock()
	defer b.planning.Unlock()
	now, err := b.Snapshot(ctx)
	if err != nil {
		return err
	}
	read := readDefaults(b.Root)
	b.Warn(read.fault)
	now.Defaults = read.orSeenBy(now)
	if plan := now.FollowDefaults(); plan.Save != nil {
		b.ready.Store(nil)
		if err := b.Pi.Call(ctx, "select", plan, nil); err != nil {
			return err
		}
	}
	b.defaults.Store(&read)
	return b.Pi.Call(ctx, "defaultsSeen", read.stamps, nil)
}

// Restore brings Pi's tools in line with the branch that it has arrived on.
func (b *Branch) Restore(ctx context.Context) error {
	if err := b.Change(ctx, selection.Snapshot.Restore); err != nil {
		return err
	}
	return b.FollowDefaults(ctx)
}

// catchUp is FollowDefaults, if a default has changed since the last.
func (b *Branch) catchUp(ctx context.Context) error {
	if last := b.defaults.Load(); last == nil || maps.Equal(last.stamps, stampDefaults(b.Root)) {
		return nil
	}
	return b.FollowDefaults(ctx)
}
