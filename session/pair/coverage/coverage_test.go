package coverage

import (
	"strings"
	"testing"

	"pairhelm/session/withhold"
)

func TestEachLineIsReviewedExemptOrMissed(t *testing.T) {
	files := []File{
		{Lines: 10}, // Reviewed in an earlier round.
		{Lines: 100, Parts: []Part{{Request: 0, Lines: 60}, {Request: 1, Lines: 40}}},
		{Lines: 7, Reason: withhold.LockFile},
		{Lines: 5, Reason: withhold.LongLines, TooLong: 1, Parts: []Part{{Request: 1, Lines: 4}}},
		{Reason: withhold.Unreadable},
	}
	for answered, reviewed := range []int{10, 70, 114} {
		want := Coverage{Changed: 123, Reviewed: reviewed, Exempt: 7}
		if got := Count(files, answered); got != want {
			t.Errorf("after %d answers: got %+v", answered, got)
		}
	}
}

func TestOnlyAMissedFileMakesAReviewIncomplete(t *testing.T) {
	exempt := []withhold.Withheld{withhold.File("go.sum", withhold.LockFile)}
	if err := Incomplete(exempt); err != nil {
		t.Error(err)
	}
	err := Incomplete(append(exempt, withhold.File("a.js", withhold.LongLines)))
	if err == nil || !strings.Contains(err.Error(), "a.js") || !strings.Contains(err.Error(), "break the line up") || strings.Contains(err.Error(), "go.sum") {
		t.Errorf("got %v", err)
	}
}

func TestAMissedLineIsNeverCleanAlsoIfNoFileIsNamed(t *testing.T) {
	if err := (Coverage{Changed: 5, Reviewed: 3, Exempt: 2}).Check(nil); err != nil {
		t.Error(err)
	}
	if err := (Coverage{Changed: 5, Reviewed: 3, Exempt: 1}).Check(nil); err == nil {
		t.Error("a missed line passed")
	}
}
