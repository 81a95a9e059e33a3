package selection

import (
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

// stored is a project with the files in testdata/v1, which a release wrote and nobody edits.
func stored(t *testing.T) (root string) {
	codextest.Isolate(t)
	root = t.TempDir()
	dir := config.ProjectDir(root)
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/v1")), os.Rename(filepath.Join(dir, "presets.json"), presetsPath())); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestVersion1Opens(t *testing.T) {
	catalog, err := DefaultCatalog(stored(t), nil)
	presets, presetsErr := Presets()
	got := fmt.Sprint(errors.Join(err, presetsErr), " ", catalog.Seen.Year(), " ", presets[1].Name, " ", presets[1].Choose(&Tool{Name: "write"}))
	for _, tool := range catalog.Tools {
		got += fmt.Sprintf(", %s %s", tool.Name, tool.State)
	}
	for _, want := range []string{"<nil> 2026 Careful blocked, read active, write inactive", "lint blocked", "on demand"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func TestANewerFileIsRefusedAndKept(t *testing.T) {
	const newer = `{"version":2}`
	root := stored(t)
	for path, change := range map[string]func() error{
		string(ProjectDefault(root)): ProjectDefault(root).Clear,
		lastSeenPath(root):           func() error { return started().Remember(root) },
		presetsPath():                func() error { return SavePreset("a", Changes{}) },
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
		if got := fmt.Sprint(Defaults(root)); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", word, got)
		}
	}
}
