package consent

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/marker"
	"pairhelm/session/withhold"
)

func newStore(t *testing.T) Store {
	t.Setenv("CODEX_PAIR_DISABLED", "")
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	root := t.TempDir()
	state := config.ProjectDir(root)
	if err := os.MkdirAll(state, 0o700); err != nil {
		t.Fatal(err)
	}
	return Store{Path: filepath.Join(state, "standing.json"), Markers: marker.NewFinder(root, "."), LeftOut: withhold.LeftOutOf(root)}
}

// The file in testdata/aa5a0f5 was written by that release, so it is never edited.
func TestAReleasedConsentOpensAndItsLeftOutListOutlastsIt(t *testing.T) {
	store := newStore(t)
	if err := os.CopyFS(filepath.Dir(store.Path), os.DirFS("testdata/aa5a0f5")); err != nil {
		t.Fatal(err)
	}
	got, err := store.Read()
	want := Standing{
		Consent: &Terms{Model: "gpt-6.2-sol", Effort: "high", Includes: []string{"gen"}, Standing: true, AgentRequests: true},
		By:      finding.User,
		Pause:   &Pause{Reason: "this checkpoint needs 9 requests", ForSize: true},
		Resumed: time.Date(2026, 12, 31, 9, 11, 20, 309615041, time.UTC),
		Hooks:   true,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}

	if err := store.Revoke(); err != nil {
		t.Fatal(err)
	}
	if paths, err := store.LeftOut.Read(); err != nil || !slices.Equal(paths, []string{"data/clients.csv", "notes.txt"}) {
		t.Errorf("after revoking, these are left out: %q, %v", paths, err)
	}
}

func TestTermsThatNoReviewCouldRunOn(t *testing.T) {
	for name, terms := range map[string]Terms{
		"no model":              {Effort: "high"},
		"a model that's a flag": {Model: "--yolo", Effort: "high"},
		"a path outside":        {Model: "gpt-6.2-sol", Effort: "high", Paths: []string{"../a"}},
		"an include outside":    {Model: "gpt-6.2-sol", Effort: "high", Includes: []string{"~/a"}},
	} {
		if _, err := terms.Checked(); err == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func TestTheFirstReleasesConsentCoversNeitherHooksNorRequests(t *testing.T) {
	store := newStore(t)
	saved := `{"version":1,"consent":{"model":"gpt-5.5","effort":"low","standing":true}}`
	if err := os.WriteFile(store.Path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	terms, err := store.Allowed()
	if _, hookErr := store.ForHook(); err != nil || terms.AgentRequests || hookErr == nil {
		t.Fatalf("got %+v, %v, and for a hook %v", terms, err, hookErr)
	}

	if err := store.Allow(terms, finding.User); err != nil {
		t.Fatal(err)
	}
	terms, err = store.Allowed()
	if _, hookErr := store.ForHook(); err != nil || !terms.AgentRequests || hookErr != nil {
		t.Errorf("got %+v, %v, and for a hook %v", terms, err, hookErr)
	}
}

func TestAPauseThatExpiresDoesNotReplaceOneThatWaitsForTheUser(t *testing.T) {
	store := newStore(t)
	expired := Pause{Reason: "quota", Until: time.Now().Add(-time.Second)}
	for _, c := range []struct {
		pause  Pause
		paused bool
	}{{expired, false}, {Pause{Reason: "by hand"}, true}, {expired, true}} {
		_ = store.Pause(c.pause)
		standing, err := store.Read()
		if err != nil || errors.Is(Paused(standing), ErrPaused) != c.paused {
			t.Errorf("after %q: %+v, %v", c.pause.Reason, standing.Pause, err)
		}
	}
}
