package pihost

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"pairhelm/cmd/pairhelm/pihost/peer"
	"pairhelm/session/selection"
)

// branch reads and changes the tools of the branch that Pi is on.
type branch struct {
	pi        *peer.Peer
	consented func() bool
	// Plans take turns, since each new entry builds on the one before.
	planning sync.Mutex
	known    atomic.Pointer[reading]

	mu      sync.Mutex
	version int
	offered int           // How many tools Pi has.
	next    chan struct{} // Closed at the next change.
}

// reading comes without the tools' definitions when we have that revision of them.
type reading struct {
	selection.Snapshot
	Revision int
}

// view is a catalog, and the version after which it may be out of date.
type view struct {
	Catalog selection.Catalog `json:"catalog"`
	Version int               `json:"version"`
	Title   string            `json:"title"`
}

// staged is what a panel asks to have applied.
type staged struct {
	Branch  string            `json:"branch"`
	Changes selection.Changes `json:"changes"`
}

func (b *branch) snapshot(ctx context.Context) (selection.Snapshot, error) {
	known := cmp.Or(b.known.Load(), new(reading))
	var now reading
	if err := b.pi.Call(ctx, "snapshot", known.Revision, &now); err != nil {
		return selection.Snapshot{}, err
	}
	if now.Revision == known.Revision {
		now.Tools = known.Tools
	}
	now.Consented = b.consented()
	b.known.Store(&now)
	return now.Snapshot, nil
}

func (b *branch) load(ctx context.Context) (view, error) {
	version, _, _ := b.state()
	now, err := b.snapshot(ctx)
	if err != nil {
		return view{}, err
	}
	return view{Catalog: now.Catalog(), Version: version}, nil
}

// change has Pi carry out a plan, which it refuses if it has left the branch meanwhile.
func (b *branch) change(ctx context.Context, plan func(selection.Snapshot) selection.Plan) error {
	b.planning.Lock()
	defer b.planning.Unlock()
	now, err := b.snapshot(ctx)
	if err != nil {
		return err
	}
	return b.pi.Call(ctx, "select", plan(now), nil)
}

func (b *branch) apply(ctx context.Context, asked staged) (view, error) {
	err := b.change(ctx, func(now selection.Snapshot) selection.Plan {
		now.Branch = asked.Branch
		return now.Apply(asked.Changes)
	})
	if err != nil {
		return view{}, err
	}
	return b.load(ctx)
}

func (b *branch) changed(offered int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
	}
	b.version, b.offered, b.next = b.version+1, offered, nil
}

func (b *branch) state() (version, offered int, next <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.version, b.offered, b.next
}

// wait returns once the tools may differ from those of a version.
func (b *branch) wait(ctx context.Context, seen int) error {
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

// remember keeps the catalog for a panel that opens while Pi is not running.
func (b *branch) remember(ctx context.Context, root string) {
	for version, kept := 0, 0; b.wait(ctx, version) == nil; {
		var offered int
		if version, offered, _ = b.state(); offered == kept {
			continue
		}
		// The panel shows the age of what it finds, so a failure here misleads nobody.
		if now, err := b.snapshot(ctx); err == nil && now.Remember(root) == nil {
			kept = offered
		}
	}
}
