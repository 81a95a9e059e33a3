// Package branch reads and changes the tools of the branch that a Pi session is on.
// Package selection makes the plans, and the extension's selection.ts carries them out.
package branch

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/selection"
)

// Branch is the tools of one Pi session. Set its exported fields before the first call to Pi.
type Branch struct {
	Pi        *peer.Peer
	Root      string            // The project, whose defaults the branch follows.
	Warn      func(error)       // It is also called with nil.
	Consented func() bool       // See selection.Snapshot.Consented.
	Unusable  map[string]string // See selection.Snapshot.Unusable.

	// Plans take turns, since each new entry builds on the one before.
	planning sync.Mutex
	defaults atomic.Pointer[defaults] // Those that the branch last took up.
	known    atomic.Pointer[Reading]
	ready    atomic.Pointer[View] // What Follow last saw.

	mu       sync.Mutex
	version  int
	arrivals int           // It rises whenever Pi or the MCP adapter may have new tools.
	next     chan struct{} // Closed at the next change.
}

// Reading is the extension's answer when asked for a snapshot. It comes without the tools'
// definitions when we have that revision of them.
type Reading struct {
	selection.Snapshot
	Revision   int
	SubAgent   bool
	PresetFlag string // The value of --tools-preset, if it is for this session.
}

// View is a catalog, and the version after which it may be out of date.
type View struct {
	Catalog selection.Catalog `json:"catalog"`
	Version int               `json:"version"`
	Title   string            `json:"title"`
}

// Staged is what a panel asks to have applied.
type Staged struct {
	Branch string         `json:"branch"`
	Edit   selection.Edit `json:"edit"`
}

// Latest gives the last reading, without asking Pi.
func (b *Branch) Latest() *Reading { return cmp.Or(b.known.Load(), new(Reading)) }

// Snapshot asks Pi how its tools are now.
func (b *Branch) Snapshot(ctx context.Context) (selection.Snapshot, error) {
	known := b.Latest()
	var now Reading
	if err := b.Pi.Call(ctx, "snapshot", known.Revision, &now); err != nil {
		return selection.Snapshot{}, err
	}
	if now.Revision == known.Revision {
		now.Tools = known.Tools
		now.AdapterTools = known.AdapterTools
	}
	now.Consented = b.Consented()
	now.Unusable = b.Unusable
	b.known.Store(&now)
	return now.Snapshot, nil
}

// Load gives the catalog as it is now.
func (b *Branch) Load(ctx context.Context) (View, error) {
	if err := b.catchUp(ctx); err != nil {
		return View{}, err
	}
	version, _, _ := b.state()
	now, err := b.Snapshot(ctx)
	if err != nil {
		return View{}, err
	}
	return View{Catalog: now.Catalog(), Version: version}, nil
}

// Change has Pi carry out a plan, which it refuses if it has left the branch meanwhile.
func (b *Branch) Change(ctx context.Context, plan func(selection.Snapshot) selection.Plan) error {
	b.planning.Lock()
	defer b.planning.Unlock()
	now, err := b.Snapshot(ctx)
	if err != nil {
		return err
	}
	now.Defaults = readDefaults(b.Root).orSeenBy(now)
	b.ready.Store(nil)
	return b.Pi.Call(ctx, "select", plan(now), nil)
}

// Apply makes the user's edit, and gives the catalog as it then is.
func (b *Branch) Apply(ctx context.Context, asked Staged) (View, error) {
	if err := b.edit(ctx, asked); err != nil {
		return View{}, err
	}
	return b.Load(ctx)
}

// Edit makes the user's edit on whichever branch Pi is on.
func (b *Branch) Edit(ctx context.Context, edit selection.Edit) error {
	return b.edit(ctx, Staged{Edit: edit})
}

func (b *Branch) edit(ctx context.Context, asked Staged) error {
	if asked.Edit.Reset {
		if _, err := selection.DefaultChoices(b.Root); err != nil {
			return err
		}
	}
	return b.Change(ctx, func(now selection.Snapshot) selection.Plan {
		now.Branch = cmp.Or(asked.Branch, now.Branch)
		return now.Change(asked.Edit)
	})
}

// Changed takes Pi's word that its tools may have changed.
func (b *Branch) Changed(arrivals int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
	}
	b.next = nil
	b.version++
	b.arrivals = arrivals
}

func (b *Branch) state() (version, arrivals int, next <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.version, b.arrivals, b.next
}

// Wait returns once the tools may differ from those of a version.
func (b *Branch) Wait(ctx context.Context, seen int) error {
	version, _, next := b.state()
	if version != seen {
		return nil
	}
	select {
	case <-next:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
