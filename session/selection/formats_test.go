package selection

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/storage"
)

func stored(t *testing.T) (root string) { return storedBy(t, "v1") }

// storedBy gives a project with the files that a release wrote, which nobody edits.
func storedBy(t *testing.T, release string) (root string) {
	codextest.Isolate(t)
	root = t.TempDir()
	dir := config.ProjectDir(root)
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/"+release)), os.Rename(filepath.Join(dir, "presets.json"), presetsPath())); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestVersion1Opens(t *testing.T) {
	catalog, err := DefaultCatalog(stored(t), nil)
	presets, presetsErr := Presets()
	got := fmt.Sprint(errors.Join(err, presetsErr), " ", catalog.Seen.Year(), " ", presets[1].Name, " ", presets[1].Choices.Names["write"])
	for _, tool := range catalog.Tools {
		got += fmt.Sprintf(", %s %s", tool.Name, tool.State)
	}
	for _, want := range []string{"<nil> 2026 Careful blocked, read active, write inactive", "lint blocked", "on demand"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func TestWhatTheSecondReleaseWroteOpens(t *testing.T) {
	root := storedBy(t, "aa5a0f5")
	must(t, os.Rename(filepath.Join(config.ProjectDir(root), "user-default.json"), string(UserDefault())))
	catalog, err := DefaultCatalog(root, nil)
	careful, presetErr := FindPreset("careful")
	var entry Entry
	text, readErr := os.ReadFile("testdata/aa5a0f5/entry.json")
	must(t, err, presetErr, readErr, json.Unmarshal(text, &entry))

	show := func(c Choices) string {
		return fmt.Sprint(c.Names, c.Rules, c.WereOn, c.FromPreset, " ", c.Preset, " ", c.Edited)
	}
	const rest = " [off *_codex ask web_* ask server tracker] [read] [grep write web_*] Careful true"
	for got, want := range map[string]string{
		show(catalog.Choices): "map[grep:on ls:on mcp_search:demand write:blocked]" + rest,
		show(careful.Choices): "map[grep:on write:blocked] [ask web_*] [read] [] Careful false",
		show(Snapshot{Entry: &entry}.Catalog().Choices): "map[bash:ask edit:off grep:on ls:on mcp__tracker__delete_issue:blocked " +
			"mcp__tracker__list_issues:on mcp__tracker__report_0:off mcp_search:demand write:blocked]" + rest,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	var words []string
	for _, tool := range catalog.Tools {
		words = append(words, tool.Name+":"+tool.State.Choice().Word())
	}
	const want = "read:on bash:on powershell:off edit:on write:block grep:on find:off ls:on mcp_search:demand codemode:off tool_search:on " +
		"mcp__tracker__list_issues:ask mcp__tracker__delete_issue:ask mcp__tracker__report_0:ask"
	if got := strings.Join(words, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestANewerFileIsRefusedAndKept(t *testing.T) {
	const newer = `{"version":2}`
	root := stored(t)
	for path, change := range map[string]func() error{
		string(ProjectDefault(root)): ProjectDefault(root).Clear,
		lastSeenPath(root):           func() error { return started().Remember(root) },
		presetsPath():                func() error { return SaveAsPreset("a", Choices{}) },
	} {
		_ = os.WriteFile(path, []byte(newer), 0o600)
		err := change()
		if kept, _ := os.ReadFile(path); !errors.Is(err, storage.ErrNewer) || string(kept) != newer {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAMistypedChoiceLeavesNoToolOn(t *testing.T) {
	root := stored(t)
	for word, want := range map[string]string{" Off": "map[write:off]", "disabled": `on, off or blocked, not "disabled"`} {
		_ = os.WriteFile(string(ProjectDefault(root)), []byte(`{"version":1,"tools":{"write":"`+word+`"}}`), 0o600)
		choices, err := DefaultChoices(root)
		if got := fmt.Sprint(choices.Names, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", word, got)
		}
	}
}
