package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"
)

// macDisk opens a folder by any spelling, and lists it by the one that it was made with.
type macDisk []string

func (d macDisk) Open(name string) (fs.File, error) {
	disk := fstest.MapFS{}
	for _, folder := range d {
		disk[folder] = &fstest.MapFile{Mode: fs.ModeDir}
		if strings.EqualFold(norm.NFD.String(folder), norm.NFD.String(name)) {
			name = folder
		}
	}
	return disk.Open(name)
}

func TestAPathIsSpelledAsOnDisk(t *testing.T) {
	const composed, decomposed = "Caf\u00e9", "Cafe\u0301"
	mac := macDisk{"Users", "Users/Shop", "Users/Shop/2024", "Users/" + decomposed}
	linux := fstest.MapFS{"shop/a": {}, "SHOP/a": {}, "Shop/a": {}, composed + "/a": {}, decomposed + "/a": {}}
	for _, c := range []struct {
		disk        fs.FS
		typed, want string
	}{
		{disk: mac, typed: "users/SHOP/2024", want: "Users/Shop/2024"},
		{disk: mac, typed: "Users/Shop", want: "Users/Shop"},
		{disk: mac, typed: "Users/" + strings.ToLower(composed), want: "Users/" + decomposed},
		{disk: mac, typed: "users/shop/New/file", want: "Users/Shop/New/file"},
		{disk: mac, typed: "", want: ""},
		{disk: linux, typed: "shop", want: "shop"},
		{disk: linux, typed: "sHOP", want: "sHOP"},
		{disk: linux, typed: composed, want: composed},
		{disk: linux, typed: decomposed, want: decomposed},
	} {
		if got := spelledAsStored(c.disk, c.typed); got != c.want {
			t.Errorf("%q is spelled %q, want %q", c.typed, got, c.want)
		}
	}
}

// On macOS the two spellings are one folder, and on Linux they are two.
func TestSpellingsAreOneProjectOnlyIfTheyAreOneFolder(t *testing.T) {
	parent := t.TempDir()
	made, typed := filepath.Join(parent, "Shop"), filepath.Join(parent, "shop")
	if err := os.Mkdir(made, 0o700); err != nil {
		t.Fatal(err)
	}
	oneFolder := errors.Is(os.Mkdir(typed, 0o700), fs.ErrExist)
	if oneProject := ProjectDir(made) == ProjectDir(typed); oneProject != oneFolder {
		t.Errorf("one folder: %v; one project: %v", oneFolder, oneProject)
	}
}

func putState(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(stateOf(root), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantState(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s has %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestStateUnderAnotherSpellingIsAdoptedFromASubfolder(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	files := map[string]string{"journal.jsonl": "old\n", "snapshots/objects/ab/cd": "tree"}
	putState(t, "/Users/me/code/shop", files)
	if err := adoptState("/Users/me/code/shop/cart", "/Users/me/Code/Shop/cart"); err != nil {
		t.Fatal(err)
	}
	wantState(t, stateOf("/Users/me/Code/Shop"), files)
	if left, _ := os.ReadDir(filepath.Join(StateDir(), "projects")); len(left) != 1 {
		t.Errorf("the state folders are %v, want one", left)
	}
}

func TestTheStateOfTwoSpellingsIsJoinedOnceAndNothingIsLost(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	putState(t, "/shop", map[string]string{"journal.jsonl": "typed\n", "default.json": "typed", "standing.json": "typed", "snapshots/objects/ab/1": "1"})
	putState(t, "/Shop", map[string]string{"journal.jsonl": "stored\n", "default.json": "stored", "snapshots/objects/ab/2": "2"})
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() {
			if err := adoptState("/shop", "/Shop"); err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	wantState(t, stateOf("/Shop"), map[string]string{
		"journal.jsonl": "stored\n\ntyped\n", "default.json": "stored", "standing.json": "typed", "snapshots/objects/ab/1": "1", "snapshots/objects/ab/2": "2",
	})
	wantState(t, stateOf("/shop")+".superseded", map[string]string{"default.json": "typed"})
}
