package pairconsole

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
)

func (s *scene) eachFile(folder string, visit func(path string, size int64)) {
	s.t.Helper()
	s.check(filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			visit(path, info.Size())
		}
		return nil
	}))
}

func (s *scene) journal() (found string) {
	s.t.Helper()
	s.eachFile(os.Getenv("HOME"), func(path string, _ int64) {
		if filepath.Base(path) == "journal.jsonl" {
			found = path
		}
	})
	if found == "" {
		s.t.Fatal("there is no journal")
	}
	return found
}

// holdJournal takes the journal's lock as another process would.
func (s *scene) holdJournal() (release func()) {
	lock := flock.New(s.journal() + ".lock")
	s.check(lock.Lock())
	return func() { s.check(lock.Unlock()) }
}

func TestKeysAnswerWhileASaveWaits(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	release := s.holdJournal()
	d.Press("a", "d", "u", "x").Type("never empty").Press("enter").Sees("◌ HIGH", "› ◌ MED", "2 open", "saving").Inspect("saving")
	s.has(d.Screen(), "!✓ HIGH", "!rejected by")
	d.Press("]").Sees("[Changes").Press("[", "q").Sees("Closing once your changes are saved")
	release()
	d.Closes()
	if saved := s.saved(); finding.Count(saved.Findings, finding.Accepted) != 1 || finding.Count(saved.Findings, finding.Rejected) != 1 {
		t.Errorf("the journal has %v", saved.Findings)
	}
}

func TestLeavingTwiceOffersToDiscardASave(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	defer s.holdJournal()()
	d.Press("a", "q", "q").Sees("discards 1 unsaved change")
}

func TestAFailedSaveIsSaidAndKeepsTheScreenOpen(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	lock := s.journal() + ".lock"
	s.check(os.Remove(lock))
	s.check(os.Symlink(lock, lock))
	d.Press("a", "q").Sees("✗ Not saved: ", "    HIGH", "2 open").Press("u").Sees("Nothing to undo")
}

func TestACheckpointWaitsForTheDecisionsBeforeIt(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	s.Write("more.go", "package shop\n")
	s.codex.Will(ct.Answers(pt.Review()))
	release := s.holdJournal()
	d.Press("x").Type("we round later").Press("enter", "r").Sees("◌ HIGH")
	release()
	d.Sees("Checkpoint 2 is reviewed")
	s.has(s.codex.Prompt(2), "we round later")
}

func TestTheRecommendationStaysInViewAtEightyColumns(t *testing.T) {
	body := "`Total` sums **dollars**:\n\n```go\nsum += it.Price.Dollars()\n```\n\n- one item at $0.29 totals 28 cents\n" + strings.Repeat("- so does every cart like it, whatever it holds\n", 6) + "\nThe last word."
	long := f("high", "`Total` loses cents", "cart/total.go", 5, "var sum float64", body, "Sum in `Cents`, and divide only to show the price.")
	d := newScene(t).review(pt.Review(long)).open(80, 24)
	d.Sees("HIGH Total loses cents", "Total sums dollars:", "│ sum += it.Price.Dollars()", "• one item", "more lines", "Fix: Sum in Cents", "the price.", "5▌+").Inspect("long-finding")
	d.Press("tab", "pgdown").Sees("The last word.", "Fix: Sum in Cents").Lacks("more lines").Inspect("long-finding-open")
}

func TestCodeGetsItsColours(t *testing.T) {
	s := newScene(t)
	s.Write("a.py", "'''\nreturn\n'''\nreturn 1\n")
	d := s.open(80, 24).Sees("return 1")
	th := s.console.theme
	d.Until("colours", func() bool { return strings.Contains(d.View(), th.Keyword.Render("return")) })
	s.has(d.View(), th.String.Render("return"))
}
