package consent

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/marker"
)

func newStore(t *testing.T) Store {
	t.Setenv("CODEX_PAIR_DISABLED", "")
	dir := t.TempDir()
	return Store{Path: filepath.Join(dir, "standing.json"), Markers: marker.NewFinder(dir, ".")}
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
