package pi

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
)

// open runs a command that opens the overlay. What it gives waits for the command's end.
func (pi *standIn) open(name, args string) (closed func()) {
	done := make(chan error, 1)
	go func() { done <- pi.Call(pi.t.Context(), "command", ct.Object{"name": name, "args": args}, nil) }()
	return func() { check(pi.t, <-done) }
}

func (pi *standIn) press(keys ...string) {
	for _, key := range keys {
		pi.Notify("key", ct.Object{"name": key})
	}
}

func TestTheToolsScreenChangesPisTools(t *testing.T) {
	pi := newStandIn(t)
	pi.mode = "tui"
	closed := pi.start().open("tools", "")
	pi.hears("apply_patch_codex")
	pi.press("down", "space", "ctrl+s")
	pi.hears("Applied 1 change")
	pi.has("apply_patch_codex bash write")

	pi.press("end")
	pi.hears("It is not declared, since")
	pi.press("q")
	closed()
}

func TestASearchKeyIsSavedAndNeverDrawn(t *testing.T) {
	const key = "BSA0123456789abcdefghij"
	pi := newStandIn(t)
	pi.mode = "tui"
	closed := pi.start().open("web-search-config", "brave")
	pi.hears("Brave")
	pi.Notify("key", ct.Object{"text": key, "paste": true})
	pi.hears(strings.Repeat("•", len(key)))
	pi.press("enter")
	closed()
	pi.hears("Saved. Search uses Brave")
	if settings, err := config.Load(); settings.BraveAPIKey != key {
		t.Errorf("the key is %q (%v)", settings.BraveAPIKey, err)
	}
}

func TestCommandsAnswerWithoutTheTUI(t *testing.T) {
	pi := newStandIn(t).start()
	for _, c := range []struct{ name, args, says, fails string }{
		{name: "tools", fails: "run `pairhelm tools` in a terminal"},
		{name: "web-search-config", fails: "only Pi's TUI can take a key unseen"},
		{name: "web-search-config", args: "a-key", fails: "takes only --show or a provider's name"},
		{name: "web-search-config", args: "--show", says: "Search uses"},
		{name: "codex-pair", args: "REVOKE", says: "Consent is revoked"},
		{name: "codex-pair", args: "help", says: "/codex-pair"},
		{name: "codex-pair", args: "viewed --undo", fails: "--undo needs a file"},
		{name: "pairhelm", says: "pairhelm's program is"},
		{name: "nonsense", fails: `no command "nonsense"`},
	} {
		err := pi.Call(t.Context(), "command", ct.Object{"name": c.name, "args": c.args}, nil)
		if c.fails == "" {
			check(t, err)
			pi.hears(c.says)
		} else if err == nil || !strings.Contains(err.Error(), c.fails) {
			t.Errorf("/%s %s gave %v, want %q", c.name, c.args, err, c.fails)
		}
	}
}
