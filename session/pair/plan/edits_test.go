package plan

import (
	"slices"
	"testing"

	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
)

func TestChangedLinesAreGatheredIntoRunsNumberedOnBothSides(t *testing.T) {
	patch := "--- a/f\n+++ b/f\n@@ -1,3 +1,5 @@\n a\n+b\n+c\n d\n-e\n+E\n@@ -20,3 +22,2 @@\n x\n-y\n z\n"
	want := []brief.Edit{
		{Old: 2, New: 2, Added: 2},
		{Old: 3, New: 5, Removed: 1, Added: 1},
		{Old: 21, New: 23, Removed: 1},
	}
	if got := editsOf(git.Change{Patch: patch}); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
