package pihost

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"pairhelm/cmd/pairhelm/pihost/peer"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// branch reads and changes the tools of the branch that Pi is on.
type branch struct {
	pi        *peer.Peer
	consented func() bool
	unusable  map[string]string // See selection.Snapshot.Unusable.
	// Plans take turns, since each new entry builds on the one before.
	planning sync.Mutex
	known    atomic.Pointer[reading]
	ready    atomic.Pointer[view] // What follow last saw, for a panel's first frame.

	mu       sync.Mutex
	version  int
	arrivals int           // It rises whenever Pi or the MCP adapter may have new tools.
	next     chan struct{} // Closed at the next change.
}

// reading comes without the tools' definitions when we have that revision of them.
type reading struct {
	selection.Snapshot
	Revision   int
	SubAgent   bool
	PresetFlag string // The value of --tools-preset, if it is for this session.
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
	Edit    selection.Edit    `json:"edit"`
	Changes selection.Changes `json:"changes,omitempty"` // The first release sends this instead.
}

// latest gives the last reading, without asking Pi.
func (b *branch) latest() *reading { return cmp.Or(b.known.Load(), new(reading)) }

func (b *branch) snapshot(ctx context.Context) (selection.Snapshot, error) {
	known := b.latest()
	var now reading
	if err := b.pi.Call(ctx, "snapshot", known.Revision, &now); err != nil {
		return selection.Snapshot{}, err
	}
	if now.Revision == known.Revision {
		now.Tools = known.Tools
		now.AdapterTools = known.AdapterTools
	}
	now.Consented = b.consented()
	now.Unusable = b.unusable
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
	b.ready.Store(nil)
	return b.pi.Call(ctx, "select", plan(now), nil)
}

func (b *branch) apply(ctx context.Context, asked staged) (view, error) {
	if asked.Changes != nil {
		asked.Edit.Names = asked.Changes
	}
	err := b.change(ctx, func(now selection.Snapshot) selection.Plan {
		now.Branch = asked.Branch
		return now.Change(asked.Edit)
	})
	if err != nil {
		return view{}, err
	}
	return b.load(ctx)
}

func (b *branch) changed(arrivals int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
	}
	b.next = nil
	b.version++
	b.arrivals = arrivals
}

func (b *branch) state() (version, arrivals int, next <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.version, b.arrivals, b.next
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

// follow keeps Pi's footer up to date, has a catalog ready for /tools, and saves one for
// a panel that opens while Pi is not running.
func (b *branch) follow(ctx context.Context, root string) {
	var version, arrivals, remembered int
	var footer string
	for b.wait(ctx, version) == nil {
		version, arrivals, _ = b.state()
		now, err := b.snapshot(ctx)
		if err != nil {
			continue
		}
		catalog := now.Catalog()
		b.ready.Store(&view{Catalog: catalog, Version: version})
		if text := footerText(catalog); text != footer {
			footer = text
			b.pi.Notify("toolStatus", footer)
		}
		// The panel shows the age of what it finds, so a failure here misleads nobody.
		if arrivals != remembered && !b.latest().SubAgent && now.Remember(root) == nil {
			remembered = arrivals
		}
	}
}

// footerText names the preset, and counts the blocked and ask-first tools.
func footerText(catalog selection.Catalog) string {
	counts := map[selection.State]int{}
	overruled := false
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		counts[tool.State]++
		if tool.Decision.Rule.ReadOnly && !tool.ReadOnly && tool.State.Declared() {
			overruled = true
		}
	}
	var parts []string
	if preset := catalog.Choices.Preset; preset != "" {
		parts = append(parts, kit.Line(preset)+kit.When(catalog.Choices.Edited, " (edited)"))
	}
	if overruled {
		parts = append(parts, "--tools keeps writers on")
	}
	for _, state := range []selection.State{selection.Blocked, selection.AskFirst} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", state))
		}
	}
	return kit.When(len(parts) > 0, "tools: "+strings.Join(parts, " · "))
}
