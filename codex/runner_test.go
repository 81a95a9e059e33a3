package codex

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	ct "pairhelm/codex/codextest"
)

func runner(t *testing.T, fake *ct.Fake) Runner {
	dir := t.TempDir()
	return Runner{Program: fake.Program(), Private: t.TempDir(), Scratch: func() (string, error) { return dir, nil }, SaveLog: func(_ string, data []byte) (string, error) {
		path := filepath.Join(dir, "log.json")
		return path, os.WriteFile(path, data, 0o600)
	}}
}

func TestARunReportsWhatHappened(t *testing.T) {
	token := "ghp_" + strings.Repeat("x1", 18)
	fake := ct.NewFake(t).Will("echo not json", ct.Ran("go test ./...", 1), "head -c 3000000 /dev/zero | tr '\\0' x; echo", ct.Answers("done"))
	var events []Event
	result, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{Prompt: "--use " + token, OnEvent: func(e Event) { events = append(events, e) }})
	if err != nil || result.Answer != "done" || result.Usage.Input != 300 || !slices.Equal(result.Commands, []Command{{"go test ./...", 1}}) {
		t.Fatalf("got %+v, %v", result, err)
	}
	if fmt.Sprint(events) != "[ran: go test ./... (exit 1)]" || fake.Prompt(1) != "--use "+token {
		t.Errorf("events %v, prompt %q", events, fake.Prompt(1))
	}
	for _, want := range []string{`default_permissions="pairhelm_confined"`, `{"."="read"}`, "--ignore-rules", "--ephemeral", `mcp_servers={"docs"={"enabled"=false}}`} {
		if !strings.Contains(fake.Args(1), want) {
			t.Errorf("%q is not in %s", want, fake.Args(1))
		}
	}
	log, _ := os.ReadFile(result.LogPath)
	if strings.Contains(string(log), token) || !strings.Contains(string(log), "bytes left out") || len(log) > 1<<20 {
		t.Errorf("the log has %d bytes, or a secret", len(log))
	}
}

func TestEachFailureHasItsKind(t *testing.T) {
	for _, c := range []struct {
		turn string
		req  Request
		want Kind
	}{
		{ct.Fails("You’ve hit your usage limit."), Request{}, KindQuota},
		{ct.Fails("unexpected status 401 Unauthorized"), Request{}, KindAuth},
		{ct.Fails("The model `x` does not exist"), Request{}, KindModel},
		{ct.Fails("stream disconnected before completion"), Request{}, KindUnavailable},
		{"echo 'Error: no rollout found for thread' >&2; exit 1", Request{Thread: ct.Thread}, KindSession},
		{"echo 'Error: failed to load bootstrap configuration: model = = 1' >&2; exit 1", Request{}, KindUnavailable},
		{"exit 0", Request{}, KindUnavailable},
		{ct.Hangs, Request{Timeout: 200 * time.Millisecond}, KindTimeout},
		{ct.Answers(`{"a":1}`), Request{Schema: `{"required":["b"]}`}, KindMalformed},
		{ct.Answers(""), Request{}, KindMalformed},
		{ct.Answers("hi"), Request{Thread: "11111111-1111-4111-8111-111111111111"}, KindSession},
		{ct.Answers("hi"), Request{Thread: "--last"}, KindSession},
		{ct.Answers("hi"), Request{Model: "--oss"}, KindModel},
	} {
		if _, err := runner(t, ct.NewFake(t).Will(c.turn)).Run(t.Context(), Access{Dir: t.TempDir()}, c.req); err == nil || Describe(err).Kind != c.want {
			t.Errorf("%s: got %v, want kind %s", c.turn, Describe(err), c.want)
		}
	}
	if _, err := (Runner{Program: "no-such-codex"}).Run(t.Context(), Access{Dir: t.TempDir()}, Request{}); Describe(err).Kind != KindMissing {
		t.Errorf("got %v", err)
	}
}

// stubborn starts a process that ignores SIGTERM, and leaves a placeholder folder.
const stubborn = `mkdir .agents; sh -c 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 600' & wait`

func awaitPid(dir string) string {
	for {
		if pid, err := os.ReadFile(filepath.Join(dir, "pid")); err == nil {
			return strings.TrimSpace(string(pid))
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func leavesNothing(t *testing.T, dir, pid string) {
	t.Helper()
	for range 2000 {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
		if _, err := os.Stat(filepath.Join(dir, ".agents")); err != nil && (len(state) == 0 || state[0] == 'Z') {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("a process or a placeholder is left")
}

func TestCancellingLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	go func() { awaitPid(dir); cancel() }()
	if _, err := runner(t, ct.NewFake(t).Will(stubborn)).Run(ctx, Access{Dir: dir, Writes: true}, Request{}); Describe(err).Kind != KindCancelled {
		t.Fatal(err)
	}
	leavesNothing(t, dir, awaitPid(dir))
}

func TestBeingKilledLeavesNothing(t *testing.T) {
	if dir := os.Getenv("VICTIM_DIR"); dir != "" {
		_, err := Runner{Program: os.Getenv("PAIRHELM_CODEX"), Private: t.TempDir()}.Run(t.Context(), Access{Dir: dir, Writes: true}, Request{})
		t.Fatal(err)
	}
	ct.NewFake(t).Will(stubborn)
	dir := t.TempDir()
	victim := exec.Command(os.Args[0], "-test.run", t.Name())
	victim.Env = append(os.Environ(), "VICTIM_DIR="+dir)
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	pid := awaitPid(dir)
	_ = victim.Process.Kill()
	_ = victim.Wait()
	leavesNothing(t, dir, pid)
}

func TestIncludeDirsStayInside(t *testing.T) {
	if got, err := CleanIncludeDirs([]string{" src/ ", `docs\api`, "./src", "a..b"}); err != nil || fmt.Sprint(got) != "[src docs/api a..b]" {
		t.Errorf("got %v, %v", got, err)
	}
	for _, dirs := range [][]string{{"/etc"}, {"~/x"}, {"a/../b"}, {""}, {"a\nb"}, {`C:\x`}, slices.Repeat([]string{"a"}, 33)} {
		if _, err := CleanIncludeDirs(dirs); err == nil {
			t.Errorf("%q passed", dirs)
		}
	}
}

func TestTheDefaultModelIsTheUsersOrTheFirstListed(t *testing.T) {
	r := runner(t, ct.NewFake(t))
	if model, err := r.DefaultModel(t.Context()); model != "gpt-6" {
		t.Errorf("got %q, %v", model, err)
	}
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	_ = os.WriteFile(filepath.Join(home, "config.toml"), []byte("# model = \"old\"\r\nreview_model = \"r\"\r\nmodel = 'mine'\r\n[x]\r\nmodel = \"no\""), 0o600)
	if model, _ := r.DefaultModel(t.Context()); model != "mine" {
		t.Errorf("got %q", model)
	}
}

func FuzzStreamIsTheSameInAnyPieces(f *testing.F) {
	f.Add(`{"type":"item.completed","item":{"type":"command_execution","command":"sh -c '"}}`+"\n"+`{"type":"thread.started","thread_id":"a"}`, 7)
	f.Fuzz(func(t *testing.T, text string, size int) {
		read := func(size int) string {
			s := stream{result: &Result{}, onEvent: func(Event) {}, running: map[string]int{}}
			for piece := range slices.Chunk([]byte(text), max(size, 1)) {
				_, _ = s.Write(piece)
			}
			s.flush()
			return fmt.Sprint(*s.result) + strconv.FormatBool(s.completed)
		}
		if whole, pieces := read(len(text)), read(size); whole != pieces {
			t.Errorf("%s != %s", whole, pieces)
		}
	})
}

func TestOnlyTheProjectsOwnSettingsAreDistrusted(t *testing.T) {
	ct.Isolate(t)
	user, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	for _, dir := range []string{".codex", "plain", "shop/.codex", "shop/sub"} {
		_ = os.MkdirAll(filepath.Join(user, dir), 0o700)
		_ = os.WriteFile(filepath.Join(user, dir, "config.toml"), nil, 0o600)
	}
	got := toml(withoutProjectSettings(user+"/plain")) + toml(withoutProjectSettings(user+"/shop/sub"))
	if want := `{}{"` + user + `/shop"={"trust_level"="untrusted"}}`; got != want {
		t.Errorf("got %s", got)
	}
}
