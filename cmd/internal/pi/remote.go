package pi

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"syscall"
	"time"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/cmd/internal/pi/peer"
)

// Sessions finds the Pi sessions that run in a project. Sub-agents do not count.
func Sessions(ctx context.Context, root string) (sessions []*Live) {
	for _, path := range liveSockets(root) {
		// A Pi that has been suspended still has its socket.
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		var hello introduction
		link := socket{path: path}
		err := link.call(ctx, "introduce", nil, &hello)
		cancel()
		link.pi = hello.Pi
		if hello.Protocol != socketProtocol {
			link.fault = errors.New("that Pi runs another version of pairhelm; run `pairhelm install pi`, then /reload there")
		}
		if err == nil && !hello.SubAgent {
			session := newLive(hello.Title, link)
			session.ID = hello.Session
			session.PID = hello.Pi
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b *Live) int { return cmp.Compare(a.Title(), b.Title()) })
	return sessions
}

// socket is the link from a second terminal. Each call has a connection of its own.
type socket struct {
	path  string
	pi    int
	fault error
}

func (s socket) call(ctx context.Context, method string, body, result any) error {
	if s.fault != nil {
		return s.fault
	}
	conn, err := net.Dial("unix", s.path)
	if err != nil {
		return peer.ErrGone
	}
	defer func() { _ = conn.Close() }()
	child := peer.New(conn)
	go func() { _ = child.Serve(ctx, conn, nil) }()
	return child.Call(ctx, method, body, result)
}

func (s socket) Load(ctx context.Context) (now branch.View, err error) {
	err = s.call(ctx, "load", nil, &now)
	return now, err
}

func (s socket) Apply(ctx context.Context, asked branch.Staged) (now branch.View, err error) {
	err = s.call(ctx, "edit", asked, &now)
	return now, err
}

// Wait outlasts /new, /fork and /reload, after which the same Pi starts another child.
func (s socket) Wait(ctx context.Context, seen int) error {
	err := s.call(ctx, "wait", seen, nil)
	for range 60 {
		piIsRunning := syscall.Kill(s.pi, 0) == nil
		if err == nil || s.fault != nil || ctx.Err() != nil || !piIsRunning {
			break
		}
		time.Sleep(50 * time.Millisecond)
		err = s.call(ctx, "introduce", nil, nil)
	}
	return err
}

func (s socket) Send(ctx context.Context, text string) error { return s.call(ctx, "send", text, nil) }
