package pi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pairhelm/cmd/internal/pi/peer"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/tools"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// child starts a session with a stand-in for the extension, and waits for its socket.
func child(t *testing.T, root string) (pi *peer.Peer, end func()) {
	here, there := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = Serve(context.Background(), there, there) })
	answer := func(value any) peer.Handler {
		return peer.Takes(func(context.Context, any) (any, error) { return value, nil })
	}
	pi = peer.New(here)
	methods := peer.Methods{"select": answer(nil), "defaultsSeen": answer(nil), "status": answer(nil), "say": answer(nil), "title": answer("mend\x1b[2J it"),
		"snapshot": answer(ct.Object{"revision": 1, "tools": []ct.Object{{"name": "read"}}})}
	go func() { _ = pi.Serve(t.Context(), here, methods) }()
	end = func() {
		here.Close()
		serving.Wait()
	}
	t.Cleanup(end)
	check(t, pi.Call(t.Context(), "start", greeting{Build: newManifest(tools.New()).Build, Dir: root, Mode: "rpc", Session: "s", Trusted: true}, nil))
	for len(liveSockets(root)) == 0 {
		time.Sleep(time.Millisecond)
	}
	return pi, end
}

func TestParallelCallsGetTheirOwnAnswers(t *testing.T) {
	ct.Isolate(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "page %s.", r.URL.RawQuery) }))
	defer server.Close()
	t.Setenv("PAIRHELM_ALLOW_HOSTS", server.Listener.Addr().String())
	pi, _ := child(t, repotest.New(t).Root)
	var calls sync.WaitGroup
	for i := range 200 {
		calls.Go(func() {
			var result struct{ Text string }
			err := pi.Call(t.Context(), "call", ct.Object{"name": "web_fetch", "args": ct.Object{"url": fmt.Sprint(server.URL, "/?", i)}}, &result)
			if err != nil || !strings.Contains(result.Text, fmt.Sprintf("page %d.", i)) {
				t.Errorf("call %d gave %q, %v", i, result.Text, err)
			}
		})
	}
	calls.Wait()
}

func TestTheSocketIsPrivateAndOutlastsGarbage(t *testing.T) {
	ct.Isolate(t)
	root := repotest.New(t).Root
	_, end := child(t, root)
	for _, path := range liveSockets(root) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the socket is %v (%v)", info, err)
		}
		conn, err := net.Dial("unix", path)
		check(t, err)
		fmt.Fprint(conn, "\x00garbage\n", `{"id":1,"method":"call","body":{"name":"codex_task"}}`+"\n", `{"id":2,"method":"edit","body":[]}`+"\n")
		check(t, conn.(*net.UnixConn).CloseWrite())
		out, _ := io.ReadAll(conn)
		if conn.Close(); strings.Count(string(out), `"error"`) != 3 {
			t.Errorf("want three refusals:\n%s", out)
		}
	}
	live := Sessions(t.Context(), root)[0]
	if catalog, err := live.Load(t.Context()); err != nil || len(catalog.Tools) != 1 || !strings.HasSuffix(live.Title(), "mend␛[2J it") {
		t.Errorf("%q has %v (%v)", live.Title(), catalog, err)
	}
	waited := make(chan error)
	go func() { waited <- live.Wait(t.Context()) }()
	if end(); <-waited == nil || len(Sessions(t.Context(), root)) > 0 {
		t.Error("the session does not seem to have ended")
	}
}

func TestStaleSocketsAreCleared(t *testing.T) {
	ct.Isolate(t)
	root, dead, file := repotest.New(t).Root, filepath.Join(os.TempDir(), "dead.sock"), filepath.Join(os.TempDir(), "file")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: dead})
	check(t, err)
	listener.SetUnlinkOnClose(false)
	check(t, errors.Join(listener.Close(), os.WriteFile(file, nil, 0o600), os.MkdirAll(liveDir(root), 0o700),
		os.Symlink(dead, liveDir(root)+"/a"), os.Symlink(file, liveDir(root)+"/b"), os.Symlink("gone", liveDir(root)+"/c")))
	sessions := Sessions(t.Context(), root)
	_, deadErr := os.Lstat(dead)
	_, linkErr := os.Lstat(liveDir(root) + "/c")
	if _, fileErr := os.Lstat(file); len(sessions) > 0 || deadErr == nil || linkErr == nil || fileErr != nil {
		t.Errorf("sessions %v; socket %v; link %v; file %v", sessions, deadErr, linkErr, fileErr)
	}
}

func TestALeadingAtMeansWhatItDoesToTheRunningPi(t *testing.T) {
	dir := t.TempDir()
	for version, want := range map[string]string{"1.10.3": "types/a.ts", "1.5.0": "types/a.ts", "1.11.0": "@types/a.ts", "2.0.0": "@types/a.ts"} {
		hello := greeting{Dir: dir, PiVersion: version}
		if got := hello.paths().Existing("@types/a.ts"); got != filepath.Join(dir, want) {
			t.Errorf("in Pi %s it is %s", version, got)
		}
	}
}
