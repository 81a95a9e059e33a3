package pihost

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/cmd/pairhelm/pihost/peer"
	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

// socketProtocol rises when a method of the socket changes its meaning.
const socketProtocol = 1

// A socket's path must be short, so it lies in the private temp folder, and a symlink in
// the project's state folder leads to it. The link's name starts with its session's tag.
func liveDir(root string) string { return filepath.Join(config.ProjectDir(root), "live") }

func tag(session string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(session))) }

type introduction struct {
	Protocol int    `json:"protocol"`
	Title    string `json:"title"`
}

// listen serves second terminals until the session ends.
func (s *session) listen() error {
	scratch, err := config.ScratchDir()
	if err != nil {
		return err
	}
	liveSockets(s.project.Root)
	name := fmt.Sprintf("%s-%d", tag(s.Session), os.Getpid())
	path, symlink := filepath.Join(scratch, name+".sock"), filepath.Join(liveDir(s.project.Root), name)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder with a short path", err)
	}
	hangUp := func() { _, _ = os.Remove(symlink), listener.Close() }
	defer hangUp()
	defer context.AfterFunc(s.ctx, hangUp)()
	if err := cmp.Or(os.Chmod(path, 0o600), os.MkdirAll(filepath.Dir(symlink), 0o700), os.Symlink(path, symlink)); err != nil {
		return err
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		s.workers.Go(func() {
			defer func() { _ = conn.Close() }()
			// Closing also frees a write to a client that has stopped reading.
			defer context.AfterFunc(s.ctx, func() { _ = conn.Close() })()
			_ = peer.New(conn).Serve(s.ctx, conn, s.socketMethods())
		})
	}
}

func (s *session) socketMethods() peer.Methods {
	link := s.link()
	return peer.Methods{
		"introduce": func(ctx context.Context, _ json.RawMessage) (any, error) {
			var title string
			err := s.pi.Call(ctx, "title", nil, &title)
			title = ansi.Truncate(kit.Line(cmp.Or(strings.TrimSpace(title), "new session")), 32, "…")
			return introduction{socketProtocol, fmt.Sprintf("Pi %d · %s", os.Getppid(), title)}, err
		},
		"load":  func(ctx context.Context, _ json.RawMessage) (any, error) { return link.load(ctx) },
		"apply": peer.Takes(func(ctx context.Context, asked staged) (any, error) { return link.apply(ctx, asked) }),
		"wait":  peer.Takes(func(ctx context.Context, seen int) (any, error) { return nil, link.wait(ctx, seen) }),
		"send":  peer.Takes(func(ctx context.Context, text string) (any, error) { return nil, link.send(ctx, text) }),
	}
}

// liveSockets gives a project's sockets by the names of their links, and clears those
// that nobody listens on.
func liveSockets(root string) map[string]string {
	entries, _ := os.ReadDir(liveDir(root))
	sockets := map[string]string{}
	for _, entry := range entries {
		symlink := filepath.Join(liveDir(root), entry.Name())
		path, _ := os.Readlink(symlink)
		conn, err := net.Dial("unix", path)
		if err == nil {
			_, sockets[entry.Name()] = conn.Close(), path
		} else if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, fs.ErrNotExist) {
			if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
				_ = os.Remove(path)
			}
			_ = os.Remove(symlink)
		}
	}
	return sockets
}

// Sessions finds the Pi sessions that run in a project.
func Sessions(ctx context.Context, root string) (sessions []*Live) {
	for _, path := range liveSockets(root) {
		// A Pi that has been suspended still has its socket.
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		var hello introduction
		link := socket{path: path}
		err := link.call(ctx, "introduce", nil, &hello)
		cancel()
		if hello.Protocol != socketProtocol {
			link.fault = errors.New("that Pi runs another version of pairhelm; run `pairhelm install pi`, then /reload there")
		}
		if err == nil {
			sessions = append(sessions, &Live{title: hello.Title, link: link})
		}
	}
	slices.SortFunc(sessions, func(a, b *Live) int { return cmp.Compare(a.title, b.title) })
	return sessions
}

// socket is the link from a second terminal. Each call has a connection of its own.
type socket struct {
	path  string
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

func (s socket) load(ctx context.Context) (now view, err error) {
	err = s.call(ctx, "load", nil, &now)
	return now, err
}

func (s socket) apply(ctx context.Context, asked staged) (now view, err error) {
	err = s.call(ctx, "apply", asked, &now)
	return now, err
}

func (s socket) wait(ctx context.Context, seen int) error { return s.call(ctx, "wait", seen, nil) }

func (s socket) send(ctx context.Context, text string) error { return s.call(ctx, "send", text, nil) }
