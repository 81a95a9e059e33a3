package pair

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"pairhelm/session/pair/choice"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/report"
	"pairhelm/session/storage"
)

// The files in testdata/v1 were written by a release, so they are never edited.
func TestVersion1Opens(t *testing.T) {
	s := newScene(t)
	must(0, os.CopyFS(s.project.state, os.DirFS("testdata/v1")))
	must(0, os.Rename(filepath.Join(s.project.state, "reviewer.json"), choice.Path()))
	old, standing := s.current(), must(s.project.Consent.Read())
	has(t, report.Of(old).Markdown(), "failed (partial)", "quota is spent", "Include directories: cart", ".env (credential file)", "reuses: 1",
		"verified · rejected by the user: we round later", "Reviewer: It divides by zero.")
	if model, effort := new(marker.Marker).Suggest(); !old.Closed || len(old.Activity) != 4 || old.Deliveries[old.Findings[1].ID] != (journal.Delivery{Editor: "session-1", Pending: true}) ||
		must(s.project.Consent.LeftOut.Read())[0] != "notes.txt" || standing.Pause == nil || model+effort != "gpt-5.5high" {
		t.Errorf("got %+v, %+v and %s %s", old, standing, model, effort)
	}
}

func TestANewerFileIsRefusedAndKept(t *testing.T) {
	s := newScene(t)
	const newer = `{"version":2}` + "\n"
	must(0, os.MkdirAll(s.project.state, 0o700))
	for path, change := range map[string]func() error{
		s.project.Journal.Path: func() error { return s.project.Pairings.Finish("a") },
		s.project.Consent.Path: s.project.Pause,
		choice.Path():          terms().Remember,
	} {
		must(0, os.WriteFile(path, []byte(newer), 0o600))
		if err := change(); !errors.Is(err, storage.ErrNewer) || string(must(os.ReadFile(path))) != newer {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
