package reviewer

import (
	"encoding/json"
	"testing"

	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
)

func TestAnAnswerCannotDecideItsOwnFindings(t *testing.T) {
	var claim brief.Claim
	text := `{"id":"abc","title":"Race","line_start":-3,"evidence":"verified","resolved":true,"decision":"rejected"}`
	if err := json.Unmarshal([]byte(text), &claim); err != nil {
		t.Fatal(err)
	}
	f := findingOf(claim)
	if f.ID != "" || f.Evidence != "" || f.Resolved || f.Decision != "" {
		t.Errorf("kept too much: %+v", f)
	}
	if f.Title != "Race" || f.LineStart != 1 || f.LineEnd != 1 {
		t.Errorf("got %+v", f)
	}
}

func TestAnOldNameLeadsToTheNewOneUnlessAnotherFileHasIt(t *testing.T) {
	change := Change{All: []git.Change{{Path: "b", OldPath: "a"}, {Path: "d", OldPath: "c"}, {Path: "c"}}}
	for named, want := range map[string]string{"a": "b", "b": "b", "c": "c", "": ""} {
		if got := change.newName(named); got != want {
			t.Errorf("%q leads to %q", named, got)
		}
	}
}
