package toolpanel

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pairhelm/session/selection"
)

func TestLoadingEmptyAndUnreadableLookDifferent(t *testing.T) {
	pi := newPi("Pi")
	d := drive(t, 80, 24, options(t, pi)).Sees("Reading the tools…").Inspect("loading")
	d.Sees("No tools are registered").Inspect("empty").Press("p").Sees("There are no tools here").Press("enter", "h", "l", "esc", "]", "s")
	pi.change(func() { pi.err = errors.New("Pi did not answer") })
	d.Sees("✗ The tools could not be read: Pi did not answer").Lacks("No tools").Lacks("Tools 0").Inspect("unreadable")
	pi.quietly(func() { pi.err, pi.catalog.Tools = nil, session() })
	d.Press("c").Sees("●    read").Lacks("✗")
}

func TestThePanelFollowsPi(t *testing.T) {
	d, pi := open(t, 100, 30)
	d.Press("space", "j", "space").Sees("△ 2")
	pi.change(func() {
		pi.catalog.Tools[0].State = selection.Inactive
		pi.catalog.Tools = append(pi.catalog.Tools, selection.Tool{Name: "late", Label: "late", Source: selection.SDK, Group: "SDK", State: selection.Active})
	})
	d.Sees("●    late", "SDK 1", "○    read", "›   ●→○  bash", "△ 1")
	pi.change(func() { pi.catalog.Branch = "second" })
	d.Sees("Pi is on another branch now; dropped 1 staged change", "△ 0").Press("u", "ctrl+s").Sees("Nothing is staged")
	pi.received(t)
}

func TestApplyShowsWhatReallyHappened(t *testing.T) {
	d, pi := open(t, 100, 30)
	pi.quietly(func() { pi.keeps = "read" })
	d.Press("space", "ctrl+s").Sees("Saved, but Pi keeps read active", "●    read")
	pi.quietly(func() { pi.catalog.Branch = "second" })
	d.Press("j", "space", "ctrl+s").Sees("✗ not applied: the branch has changed", "●→○  bash").Inspect("not-applied")
	pi.received(t, selection.Changes{"read": selection.Off})
}

func TestChoosingATargetAndLosingIt(t *testing.T) {
	one, two, fallback := newPi("Pi · cart", session()...), newPi("Pi · checkout", session()...), newPi("project default", session()[:2]...)
	fallback.catalog.Seen = time.Now().Add(-3 * time.Hour)
	d := drive(t, 100, 30, options(t, one, two, fallback)).Sees("Which tools do you want to edit?", "project default · Pi seen 3 hours ago").Inspect("targets")
	d.Press("down", "enter").Sees("Pi · checkout", "Tools 16").Press("space", "c").Sees("Apply or undo what is staged first")
	d.Press("ctrl+s").Sees("Applied").Press("space")
	close(two.changed)
	d.Sees("Pi · checkout · ended").Press("ctrl+s", "j").Sees("That Pi has ended").Inspect("ended")
	d.Press("c").Sees("› Pi · checkout").Press("up", "enter").Sees("Pi · cart", "Tools 16", "△ 0").Lacks("ended")
	one.received(t)
	two.received(t, selection.Changes{"read": selection.Off})
}

func TestOnePiIsTakenWithoutAsking(t *testing.T) {
	drive(t, 100, 30, options(t, newPi("Pi · cart", session()...), newPi("project default"))).Sees("Pi · cart", "Tools 16").Lacks("Which tools")
}

func defaultsAre(t *testing.T, root string, want selection.Changes) {
	t.Helper()
	if got, err := selection.DefaultChoices(root); err != nil || !maps.Equal(got.Names, want) {
		t.Errorf("the defaults are %v (%v), want %v", got, err, want)
	}
}

func TestTheProjectDefault(t *testing.T) {
	o := options(t)
	o.Remarks = []string{"Pi was not found. Install it with npm, then run `pairhelm install pi` to get /tools and /codex-pair."}
	d := openDefault(t, o).Sees("ask-codex", "! Pi was not found").Lacks("on this branch").Inspect("default")
	d.Press("c").Sees("There is nothing else to edit")
	d.Press("space", "j", "b", "ctrl+s").Sees("⊘    web_fetch_codex", "Applied 3 changes, for new Pi sessions")
	defaultsAre(t, o.Root, selection.Changes{"web_search": selection.Off, "web_fetch": selection.Block})
	openDefault(t, o).Sees("○    web_search", "⊘    web_fetch")
}

func TestABrokenDefaultIsNotOverwritten(t *testing.T) {
	o := options(t)
	path := string(selection.ProjectDefault(o.Root))
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("{"), 0o600)); err != nil {
		t.Fatal(err)
	}
	openDefault(t, o).Press("j").Sees("✗", "default.json").Inspect("broken-default").Press("space", "ctrl+s").Sees("not applied", "△ 1")
}

func TestPresets(t *testing.T) {
	d, _ := open(t, 100, 30)
	d.Press("p").Inspect("presets").Press("enter").Sees("●→○  bash", "○→●  grep", "◌→⊘  delete_issue", "●    web_fetch", "●→○  codex_task").Press("u").Sees("△ 0")
	d.Press("space", "p", "down", "enter", "enter").Sees("needs a name")
	d.Press("p", "down", "enter").Type("no reads").Inspect("preset-name").Press("enter").Sees("Saved the preset no reads").Press("u").Sees("△ 0")
	d.Press("p").Click("no reads").Sees("no reads stages 1 change", "●→○  read")
	d.Press("p", "end", "enter").Sees("Delete which preset?").Press("enter").Sees("Deleted no reads").Press("p").Lacks("Delete a preset")
}

func TestMakingAndClearingDefaults(t *testing.T) {
	o := options(t)
	o.Targets = func(context.Context) []Target { return []Target{newPi("Pi", session()[:2]...)} }
	d := drive(t, 100, 30, o).Sees("read").Press("space", "p").Click("this project's default").Sees("Saved as this project's default", "△ 1")
	d.Press("u", "j", "b", "p").Click("the default everywhere").Sees("Saved as the default for all")
	defaultsAre(t, o.Root, selection.Changes{"read": selection.Off, "bash": selection.Block})
	d.Press("p").Click("Clear this project's").Press("y").Sees("Cleared this project's default")
	defaultsAre(t, o.Root, selection.Changes{"bash": selection.Block})
	d.Press("p").Click("Clear the default everywhere").Press("y").Sees("Cleared the default for all")
	defaultsAre(t, o.Root, selection.Changes{})
}

func TestThePresetMenuCatchesUpWithAnotherTerminal(t *testing.T) {
	d, _ := open(t, 100, 30)
	if err := selection.SaveAsPreset("from elsewhere", selection.Choices{Names: selection.Changes{"bash": selection.Off}}); err != nil {
		t.Fatal(err)
	}
	d.Press("p").Sees("from elsewhere").Press("down", "enter").Sees("●→○  bash")
}
