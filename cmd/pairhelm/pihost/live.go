package pihost

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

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
	load(ctx context.Context) (view, error)
	apply(ctx context.Context, asked staged) (view, error)
	wait(ctx context.Context, seen int) error
	send(ctx context.Context, text string) error
}

// Title tells the session from others.
func (l *Live) Title() string { return *l.title.Load() }

// Load gives the tools of the session's branch.
func (l *Live) Load(ctx context.Context) (selection.Catalog, error) {
	now, err := l.link.load(ctx)
	if err == nil {
		l.seen.Store(int64(now.Version))
		l.title.Store(new(cmp.Or(now.Title, l.Title())))
	}
	return now.Catalog, err
}

// Edit changes the user's choices, unless the session has left the branch.
func (l *Live) Edit(ctx context.Context, branch string, edit selection.Edit) (selection.Catalog, error) {
	now, err := l.link.apply(ctx, staged{Branch: branch, Edit: edit})
	return now.Catalog, err
}

// Apply is Edit for choices by name.
func (l *Live) Apply(ctx context.Context, branch string, changes selection.Changes) (selection.Catalog, error) {
	return l.Edit(ctx, branch, selection.Edit{Names: changes})
}

// Wait returns when the tools may have changed since Load, or an error once Pi has gone.
func (l *Live) Wait(ctx context.Context) error { return l.link.wait(ctx, int(l.seen.Load())) }

// Send gives the session's model a text to act on.
func (l *Live) Send(ctx context.Context, text string) error { return l.link.send(ctx, text) }

// direct is the link from a session to itself.
type direct struct {
	*branch
	session *session
}

func (d direct) send(ctx context.Context, text string) error {
	return d.session.message(ctx, text, true)
}

func (s *session) link() link { return direct{branch: &s.branch, session: s} }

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
	branch *branch
	used   atomic.Bool
}

func (h *headStart) load(ctx context.Context) (view, error) {
	ready := h.branch.ready.Load()
	version, _, _ := h.branch.state()
	if h.used.Swap(true) || ready == nil || ready.Version != version {
		return h.link.load(ctx)
	}
	return view{Catalog: ready.Catalog, Version: unconfirmed}, nil
}

func (h *headStart) wait(ctx context.Context, seen int) error {
	if seen == unconfirmed {
		time.Sleep(firstFrameTime)
	}
	return h.link.wait(ctx, seen)
}

// self is this session, for a screen in its own overlay.
func (s *session) self() *Live {
	return newLive("Pi · this branch", &headStart{link: s.link(), branch: &s.branch})
}
