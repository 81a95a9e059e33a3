package pi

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
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

// socketProtocol rises when a method of the socket changes its meaning.
const socketProtocol = 2

// A socket's path must be short, so it lies in the private temp folder, and a symlink in
// the project's state folder leads to it. The link's name starts with its session's tag.
func liveDir(root string) string { return filepath.Join(config.ProjectDir(root), "live") }

func tag(name string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(name))) }

type introduction struct {
	Protocol int    `json:"protocol"`
	Title    string `json:"title"`
	Pi       int    `json:"pi"` // Its process id.
	Session  string `json:"session"`
	SubAgent bool   `json:"subAgent"`
}

// socketServer lets a second terminal reach a session.
type socketServer struct{ session *session }

// listen serves second terminals until the session ends.
func (server socketServer) listen() error {
	s := server.session
	scratch, err := config.ScratchDir()
	if err != nil {
		return err
	}
	liveSockets(s.project.Root) // This clears those of sessions that crashed.
	// The path is the same for this Pi's next session here, so that a panel can follow it.
	path := filepath.Join(scratch, fmt.Sprintf("%s-%d.sock", tag(s.project.Root), os.Getppid()))
	symlink := filepath.Join(liveDir(s.project.Root), fmt.Sprintf("%s-%d", tag(s.Session), os.Getppid()))
	listener, err := net.Listen("unix", path)
	if errors.Is(err, syscall.EADDRINUSE) {
		// A program that embeds Pi may run several sessions at once.
		path = filepath.Join(scratch, fmt.Sprintf("child-%d.sock", os.Getpid()))
		listener, err = net.Listen("unix", path)
	}
	if err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder with a short path", err)
	}
	hangUp := func() {
		_ = os.Remove(symlink)
		_ = listener.Close()
	}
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
			_ = peer.New(conn).Serve(s.ctx, conn, server.socketMethods())
		})
	}
}

func (server socketServer) socketMethods() peer.Methods {
	s := server.session
	link := s.link()
	return peer.Methods{
		"introduce": func(ctx context.Context, _ json.RawMessage) (any, error) {
			title, err := server.title(ctx)
			return introduction{Protocol: socketProtocol, Title: title, Pi: os.Getppid(), Session: s.Session, SubAgent: s.branch.Latest().SubAgent}, err
		},
		"load": func(ctx context.Context, _ json.RawMessage) (any, error) {
			now, err := link.Load(ctx)
			now.Title, _ = server.title(ctx)
			return now, err
		},
		"edit": peer.Takes(func(ctx context.Context, asked branch.Staged) (any, error) { return link.Apply(ctx, asked) }),
		"wait": peer.Takes(func(ctx context.Context, seen int) (any, error) { return nil, link.Wait(ctx, seen) }),
		"send": peer.Takes(func(ctx context.Context, text string) (any, error) { return nil, link.Send(ctx, text) }),
	}
}

func (server socketServer) title(ctx context.Context) (string, error) {
	var about string
	err := server.session.pi.Call(ctx, "title", nil, &about)
	return fmt.Sprintf("Pi %d · %s", os.Getppid(), ansi.Truncate(kit.Line(cmp.Or(strings.TrimSpace(about), "new session")), 32, "…")), err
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
			_ = conn.Close()
			sockets[entry.Name()] = path
		} else if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, fs.ErrNotExist) {
			if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
				_ = os.Remove(path)
			}
			_ = os.Remove(symlink)
		}
	}
	return sockets
}
