package pi

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/cmd/internal/pi/peer"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/selection"
	"pairhelm/tools"
)

// standIn plays the extension for a child: it carries out plans, and notes what it is told.
type standIn struct {
	*peer.Peer
	t    *testing.T
	repo *repotest.Repo
	mode string
	told chan string // Notices, footers and frames.

	mu     sync.Mutex
	now    branch.Reading
	guards func(paths []string) ct.Object
}

func newStandIn(t *testing.T) *standIn {
	ct.Isolate(t)
	t.Setenv("PAIRHELM_CODEX", "/no/such/codex")
	pi := &standIn{t: t, repo: repotest.New(t), mode: "rpc", told: make(chan string, 100)}
	pi.now.Revision = 1
	pi.now.Branch = "first"
	pi.now.Fresh = true
	pi.now.Own = []string{"apply_patch_codex", "codex_task"}
	pi.now.Active = []string{"bash", "edit", "write", "apply_patch_codex", "codex_task"}
	for _, name := range pi.now.Active {
		pi.now.Tools = append(pi.now.Tools, selection.PiTool{Name: name})
	}
	return pi
}

func (pi *standIn) start() *standIn {
	here, there := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = Serve(context.Background(), there, there) })
	pi.t.Cleanup(func() {
		here.Close()
		serving.Wait()
	})
	note := func(_ context.Context, body json.RawMessage) (any, error) {
		pi.told <- string(body)
		return nil, nil
	}
	nothing := peer.Does(func(context.Context) error { return nil })
	methods := peer.Methods{
		"say": note, "toolStatus": note, "status": note, "title": note, "defaultsSeen": nothing, "frame": note,
		"open":     peer.Does(pi.openOverlay),
		"snapshot": peer.Takes(pi.snapshot), "select": peer.Takes(pi.carryOut),
		"guards": peer.Takes(func(_ context.Context, asked struct{ Paths []string }) (any, error) {
			return pi.guards(asked.Paths), nil
		}),
	}
	pi.Peer = peer.New(here)
	go func() { _ = pi.Serve(pi.t.Context(), here, methods) }()
	hello := greeting{Build: newManifest(tools.New()).Build, Dir: pi.repo.Root, Mode: pi.mode, Session: "abc"}
	check(pi.t, pi.Call(pi.t.Context(), "start", hello, nil))
	for len(liveSockets(pi.repo.Root)) == 0 {
		time.Sleep(time.Millisecond)
	}
	return pi
}

func (pi *standIn) openOverlay(ctx context.Context) error {
	pi.Notify("view", ct.Object{"width": 120, "rows": 30})
	<-ctx.Done()
	return nil
}

func (pi *standIn) snapshot(context.Context, int) (any, error) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	return pi.now, nil
}

func (pi *standIn) carryOut(_ context.Context, plan selection.Plan) (any, error) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	if plan.Branch != pi.now.Branch {
		return nil, fmt.Errorf("on another branch than %s", plan.Branch)
	}
	off := slices.Concat(plan.Remove, plan.Unusable)
	pi.now.Active = slices.DeleteFunc(slices.Concat(pi.now.Active, plan.Add), func(name string) bool { return slices.Contains(off, name) })
	if plan.Save != nil {
		pi.now.Entry = plan.Save
	}
	return nil, nil
}

func (pi *standIn) has(want string) {
	pi.t.Helper()
	pi.mu.Lock()
	defer pi.mu.Unlock()
	if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(pi.now.Active))), " "); got != want {
		pi.t.Errorf("the active tools are %q, want %q", got, want)
	}
}

func (pi *standIn) hears(text string) {
	pi.t.Helper()
	for {
		select {
		case said := <-pi.told:
			if strings.Contains(said, text) {
				return
			}
		case <-time.After(20 * time.Second):
			pi.t.Fatalf("Pi was never told %q", text)
		}
	}
}

func (pi *standIn) patch(path, wantText, wantFile string) {
	pi.t.Helper()
	var result struct{ Text string }
	args := ct.Object{"patch": "--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+text\n"}
	check(pi.t, pi.Call(pi.t.Context(), "call", ct.Object{"name": "apply_patch_codex", "args": args}, &result))
	if got := pi.repo.Read(path); !strings.Contains(result.Text, wantText) || got != wantFile {
		pi.t.Errorf("%s holds %q after %q", path, got, result.Text)
	}
}

func TestANewSessionTakesTheDefaultAndThenThePresetFlag(t *testing.T) {
	pi := newStandIn(t)
	check(t, selection.ProjectDefault(pi.repo.Root).Change(selection.Edit{Names: selection.Changes{"bash": selection.Block, "write": selection.Ask}}))
	pi.now.PresetFlag = "read-only"
	pi.start().has("")
	pi.Notify("changed", 1)
	pi.hears(`tools: read-only · 1 blocked"`)
}

func TestTheFooterSaysWhenFlagsOverruleReadOnly(t *testing.T) {
	pi := newStandIn(t)
	preset, err := selection.FindPreset("read-only")
	check(t, err)
	check(t, selection.ProjectDefault(pi.repo.Root).Change(selection.Edit{Preset: &preset.Choices}))
	pi.now.Flags.Tools = []string{"+bash"}
	pi.start().has("bash")
	pi.Notify("changed", 1)
	pi.hears("read-only · --tools keeps writers on")
}

func TestAnUnknownPresetChangesNothing(t *testing.T) {
	pi := newStandIn(t)
	pi.now.PresetFlag = "readonly"
	pi.start().hears("choose from read-only")
	if err := pi.Call(t.Context(), "command", ct.Object{"name": "tools", "args": "none"}, nil); !strings.Contains(fmt.Sprint(err), "choose from read-only") {
		t.Errorf("got %v", err)
	}
	// Only the tool that needs Codex is gone.
	pi.has("apply_patch_codex bash edit write")
}

func TestPresetsCompleteAndApply(t *testing.T) {
	pi := newStandIn(t).start()
	check(t, selection.SaveAsPreset("Review", selection.Choices{Names: selection.Changes{"bash": selection.Off}}))
	for typed, want := range map[string]string{"r": "[{read-only read-only} {Review Review} {reset reset}]", "rev": "[{Review Review}]", "": "[]", "Review": "[]", "x": "[]"} {
		var items []completion
		check(t, pi.Call(t.Context(), "presets", typed, &items))
		if fmt.Sprint(items) != want {
			t.Errorf("%q completes to %v", typed, items)
		}
	}
	check(t, pi.Call(t.Context(), "command", ct.Object{"name": "tools", "args": " review "}, nil))
	pi.hears("off: bash")
	pi.has("apply_patch_codex edit write")
}

func TestAPatchFollowsEditAndItsGuards(t *testing.T) {
	pi := newStandIn(t)
	pi.guards = func(paths []string) ct.Object {
		return map[string]ct.Object{"secret/key": {"refusal": "secret/key: protected"}, "unasked": {"unasked": true}}[paths[0]]
	}
	pi.start().patch("secret/key", "secret/key: protected", "(absent)")
	pi.patch("unasked", "were not asked", "text\n")
	live := Sessions(t.Context(), pi.repo.Root)[0]
	_, err := live.Edit(t.Context(), "first", selection.Edit{Names: selection.Changes{"edit": selection.Off, "write": selection.Off}})
	check(t, err)
	pi.patch("plain", "edit and write are both off", "(absent)")
	_, err = live.Edit(t.Context(), "first", selection.Edit{Names: selection.Changes{"apply_patch_codex": selection.On}})
	check(t, err)
	pi.patch("plain", "Applied", "text\n")
}

func TestASecondTerminalFollowsAndEditsOneBranch(t *testing.T) {
	pi := newStandIn(t).start()
	live := Sessions(t.Context(), pi.repo.Root)[0]
	_, err := live.Load(t.Context())
	check(t, err)
	pi.Notify("changed", 1)
	check(t, live.Wait(t.Context()))
	edit := selection.Edit{Rules: []selection.Rule{{Glob: "*i*", Choice: selection.Off}}}
	if _, err := live.Edit(t.Context(), "earlier", edit); err == nil || live.ID != "abc" {
		t.Errorf("session %q took an edit for another branch", live.ID)
	}
	_, err = live.Edit(t.Context(), "first", edit)
	check(t, err)
	pi.has("apply_patch_codex bash")
}

func TestAFreshCatalogFollowsTheOneThatWasReady(t *testing.T) {
	pi := newStandIn(t).start()
	session := Sessions(t.Context(), pi.repo.Root)[0]
	earlier := func() (selection.Catalog, bool) { return selection.Catalog{Branch: "earlier"}, true }
	live := newLive("", &headStart{link: session.link, ready: earlier})
	ready, readyErr := live.Load(t.Context())
	check(t, live.Wait(t.Context()))
	fresh, freshErr := live.Load(t.Context())
	if ready.Branch != "earlier" || fresh.Branch != "first" || readyErr != nil || freshErr != nil {
		t.Errorf("got %q (%v), then %q (%v)", ready.Branch, readyErr, fresh.Branch, freshErr)
	}
}

func TestASubAgentIsNotListed(t *testing.T) {
	pi := newStandIn(t)
	pi.now.SubAgent = true
	if sessions := Sessions(t.Context(), pi.start().repo.Root); len(sessions) > 0 {
		t.Errorf("found %s", sessions[0].Title())
	}
}

func TestGuardsGetPathsAsAModelSpellsThem(t *testing.T) {
	root := repotest.New(t).Root
	outside := filepath.Join(root, "other/.env")
	if got := relativeTo(filepath.Join(root, "app"), []string{filepath.Join(root, "app/.env"), outside}); !slices.Equal(got, []string{".env", outside}) {
		t.Errorf("got %q", got)
	}
}
