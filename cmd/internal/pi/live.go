package pi

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/session/selection"
)

// Live is a running Pi session, as a panel or a console sees it.
type Live struct {
	// ID is Pi's id for the session, and PID its process's. Sessions sets them.
	ID  string
	PID int

	title atomic.Pointer[string]
	link  link
	seen  atomic.Int64
}

func newLive(title string, link link) *Live {
	l := &Live{link: link}
	l.title.Store(&title)
	return l
}

// link is the way to a session: direct from its own overlay, else through its socket.
type link interface {
	Load(ctx context.Context) (branch.View, error)
	Apply(ctx context.Context, asked branch.Staged) (branch.View, error)
	Wait(ctx context.Context, seen int) error
	Send(ctx context.Context, text string) error
}

// Title tells the session from others.
func (l *Live) Title() string { return *l.title.Load() }

// Load gives the tools of the session's branch.
func (l *Live) Load(ctx context.Context) (selection.Catalog, error) {
	now, err := l.link.Load(ctx)
	if err == nil {
		l.seen.Store(int64(now.Version))
		l.title.Store(new(cmp.Or(now.Title, l.Title())))
	}
	return now.Catalog, err
}

// Edit changes the user's choices, unless the session has left the branch.
func (l *Live) Edit(ctx context.Context, onBranch string, edit selection.Edit) (selection.Catalog, error) {
	now, err := l.link.Apply(ctx, branch.Staged{Branch: onBranch, Edit: edit})
	return now.Catalog, err
}

// Wait returns when the tools may have changed since Load, or an error once Pi has gone.
func (l *Live) Wait(ctx context.Context) error { return l.link.Wait(ctx, int(l.seen.Load())) }

// Send gives the session's model a text to act on.
func (l *Live) Send(ctx context.Context, text string) error { return l.link.Send(ctx, text) }

// direct is the link from a session to itself.
type direct struct {
	*branch.Branch
	session *session
}

func (d direct) Send(ctx context.Context, text string) error {
	return d.session.message(ctx, text, true)
}

func (s *session) link() link { return direct{Branch: &s.branch, session: s} }

const (
	// unconfirmed is the version of a catalog that was ready before it was asked for.
	unconfirmed = -1
	// firstFrameTime is left to Pi for drawing, before it is asked for its tools.
	firstFrameTime = 50 * time.Millisecond
)

// headStart is the link of /tools. Reading thousands of tools from Pi takes longer than
// drawing them, so its first load gives the catalog that is ready, and a fresh one follows.
type headStart struct {
	link
	ready func() (selection.Catalog, bool)
	used  atomic.Bool
}

func (h *headStart) Load(ctx context.Context) (branch.View, error) {
	usedBefore := h.used.Swap(true)
	catalog, isReady := h.ready()
	if usedBefore || !isReady {
		return h.link.Load(ctx)
	}
	return branch.View{Catalog: catalog, Version: unconfirmed}, nil
}

func (h *headStart) Wait(ctx context.Context, seen int) error {
	if seen == unconfirmed {
		time.Sleep(firstFrameTime)
	}
	return h.link.Wait(ctx, seen)
}

// self is this session, for a screen in its own overlay.
func (s *session) self() *Live {
	return newLive("Pi · this branch of the session", &headStart{link: s.link(), ready: s.branch.Ready})
}
