package view

import (
	"fmt"
	"testing"

	"pairhelm/session/git"
)

func TestAFileStaysViewedUntilItChanges(t *testing.T) {
	viewer := Viewer{State: t.TempDir()}
	work := Work{
		Changes: []git.Change{{Path: "a.go"}, {Path: "b.go"}, {Path: "logo.png", Patch: "index 1..2"}},
		Sources: map[string]string{"a.go": "a", "b.go": "b"},
	}
	for _, change := range work.Changes {
		if err := viewer.MarkViewed(work, change.Path, true); err != nil {
			t.Fatal(err)
		}
	}
	work.Sources["b.go"] = "edited"
	work.Changes[2].Patch = "index 1..3"
	marks, err := viewer.readMarks()
	if got := fmt.Sprint(marks.holding(work)); err != nil || got != "map[a.go:true]" {
		t.Errorf("got %s, %v", got, err)
	}
	if viewer.MarkViewed(work, "unchanged.go", true) == nil {
		t.Error("a file outside the change was marked")
	}
}
