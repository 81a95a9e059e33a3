package reviewer

import (
	"testing"

	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
)

func TestAnAnswerCannotDecideItsOwnFindings(t *testing.T) {
	f := asReported(finding.Finding{
		ID: "abc", Title: "Race", LineStart: -3, Evidence: finding.Verified, Resolved: true,
		Label: finding.Label{Decision: finding.Rejected},
	})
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
