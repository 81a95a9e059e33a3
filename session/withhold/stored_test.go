package withhold

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"pairhelm/session/config"
)

// newRoot makes an empty project with a state folder of its own.
func newRoot(t *testing.T) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return config.RealPath(t.TempDir())
}

// The files in testdata/aa5a0f5 were written by that release, so they are never edited.
func TestAReleasedKeyGivesTheSameMasks(t *testing.T) {
	root := newRoot(t)
	if err := os.CopyFS(config.ProjectDir(root), os.DirFS("testdata/aa5a0f5")); err != nil {
		t.Fatal(err)
	}
	masker, err := LoadMasker(root)
	if got := masker.Prose(`password = "hunter2-x9Kq"`); err != nil || got != `password = "[masked:c69318]"` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEachReasonIsStoredAsItsWords(t *testing.T) {
	for reason := Credential; reason < reasonCount; reason++ {
		stored, _ := json.Marshal(File("a", reason))
		var got Withheld
		if err := json.Unmarshal(stored, &got); err != nil || got != File("a", reason) {
			t.Errorf("%s reads back as %+v, %v", stored, got, err)
		}
	}
	const cut = `{"path":"a","reason":"cut: only the first 19900 of 60000 bytes are sent"}`
	var old Withheld
	err := json.Unmarshal([]byte(cut), &old)
	if again, _ := json.Marshal(old); err != nil || old.Reason != Cut || string(again) != cut {
		t.Errorf("a file that version 1 cut is %+v, stored as %s", old, again)
	}
}

func TestLeftOutFilesAreWithheldUntilTakenBackIn(t *testing.T) {
	root := newRoot(t)
	list := LeftOutOf(root)
	if err := list.Add("b.txt", "caf\xe9.txt", "a.txt", "b.txt"); err != nil {
		t.Fatal(err)
	}
	rules, err := LoadRules(root)
	if err != nil || rules.Private("caf\xe9.txt") != LeftOut || rules.Private("c.txt") != None {
		t.Errorf("got %+v, %v", rules.LeftOut, err)
	}
	if err := list.Remove("caf\xe9.txt", "a.txt"); err != nil {
		t.Fatal(err)
	}
	if paths, err := list.Read(); err != nil || !slices.Equal(paths, []string{"b.txt"}) {
		t.Errorf("got %q, %v", paths, err)
	}
}
