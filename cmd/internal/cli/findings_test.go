package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/journal"
	pt "pairhelm/session/pair/pairtest"
)

// The two functions end in the same line: it is right on line 5, and wrong on line 10.
const (
	mayRead   = "def may_read(user):\n    log(user)\n    return True\n"
	mayDelete = "def may_delete(user):\n    audit(user)\n    return True\n"
	access    = "import acl\n\n" + mayRead + "\n\n" + mayDelete
	mended    = "import acl\n\n" + mayRead + "\n\ndef may_delete(user):\n    audit(user)\n    return user.admin\n"
	stopped   = "stops this commit until"
)

func letsAnyoneIn(file string, line int) ct.Object {
	return pt.Finding("high", "Anyone is let in", file, line, "return True")
}

func helpers(count int) (code string) {
	for i := range count {
		code += fmt.Sprintf("def helper%d():\n    return %d\n\n", i, i)
	}
	return code
}

// newAccessShop has a hook, and the fault in access.py as its only uncommitted work.
func newAccessShop(t *testing.T) shop {
	s := newHookedShop(t)
	s.Write("access.py", "import acl\n\n"+mayRead).Commit().Write("access.py", access)
	return s
}

// finds scripts the next review.
func (s shop) finds(findings ...ct.Object) shop {
	s.codex.Will(ct.Answers(pt.Review(findings...)))
	return s
}

func (s shop) resolves(id string) shop {
	answer := pt.Review()
	answer["resolved"] = []string{id}
	s.codex.Will(ct.Answers(answer))
	return s
}

// stoppedFor has the hook stop a commit for a finding, and gives its id.
func (s shop) stoppedFor(line string, finding ct.Object) string {
	s.t.Helper()
	s.finds(finding).git(line, false, stopped)
	return s.report("pair show", 0).Findings[0].ID
}

func TestTheHookStopsACommitUntilItsFindingIsSettled(t *testing.T) {
	s := newAccessShop(t)
	s.Git("switch", "--quiet", "--detach")
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
	s.finds().git("git commit -m Delete access.py", false, stopped, id)
	s.codex.Will(ct.Fails("stream disconnected before completion"))
	s.git("git switch -qc topic && git commit -am Delete", false, stopped, id)
	s.Write("notes.txt", "Unrelated.\n")
	s.finds().git("git add notes.txt && git commit -m Notes", true, "does not count: "+id)

	s.run("pair decide "+id+" accept", 0)
	s.run("pair status", 0, "(access.py:10) · accepted")
	s.run("pair list", 0, "1 (1 high)")
	s.finds().git("git commit -am Delete", false, stopped)
	s.run("pair decide "+id+" defer", 0)
	s.run("pair status", 0, "No open findings")
	s.run("pair show --json", 0, `"outcome":"clean"`)
	s.Write("access.py", helpers(2)+access)
	s.finds(letsAnyoneIn("access.py", 16)).git("git commit -am Delete", true, "deferred")
}

func TestAFixIsCheckedAsItIsAndOnlyCountsOnceItIsStaged(t *testing.T) {
	for _, commit := range []string{"git commit -am Delete", "git commit -m Delete access.py", "git add . && git commit -m Delete"} {
		t.Run(commit, func(t *testing.T) {
			s := newAccessShop(t)
			id := s.stoppedFor(commit, letsAnyoneIn("access.py", 10))
			s.run("review --continue --yes", 1, "No call was made", "access.py:10")
			s.Git("add", "access.py")
			s.Write("access.py", mended)
			s.resolves(id).run("review --continue --yes", 0)
			if prompt := s.codex.Prompt(2); !strings.Contains(prompt, "return user.admin") {
				t.Error(prompt)
			}
			s.finds().git("git commit -m 'Without the fix'", false, stopped, id)
			s.resolves(id).git("git commit -am 'With the fix'", true)
			s.run("pair status", 0, "No open findings")
		})
	}
}

func TestACommitIsNotStoppedByAFaultThatItLeavesOut(t *testing.T) {
	s := newAccessShop(t)
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
	s.Write("access.py", mended).Git("add", "access.py")
	s.Write("access.py", access)
	s.resolves(id).git("git commit -m 'Only what is staged'", true)
	s.finds().git("git commit -am 'The rest'", false, stopped, id)
}

func TestAStashedFaultIsOpenAgainInAFileWithCRLF(t *testing.T) {
	s := newAccessShop(t)
	s.Git("config", "core.autocrlf", "true")
	s.Write("access.py", strings.ReplaceAll(access, "\n", "\r\n"))
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
	s.Git("stash", "--quiet")
	s.resolves(id).run("review --continue --yes", 0)
	s.Git("stash", "pop", "--quiet")
	s.run("pair status", 0, "Findings remain", "access.py:10")
	s.finds().run("review --continue --yes", 1, id)
	s.finds().git("git commit -am Delete", false, stopped, id)
}

func TestAFaultInIndentationIsOpenAgainWhenItIsBack(t *testing.T) {
	const faulty = "def total(items):\n    sum = 0\n    for item in items:\n        sum += item\n        return sum\n"
	s := newAccessShop(t)
	s.Write("access.py", faulty)
	id := s.stoppedFor("git commit -am Total", pt.Finding("high", "Returns in the loop", "access.py", 5, "return sum"))
	s.Write("access.py", strings.Replace(faulty, "    return", "return", 1))
	s.resolves(id).git("git commit -am Total", true)
	s.Write("access.py", faulty+"\n"+helpers(1))
	s.finds().git("git commit -am 'From a stale editor'", false, stopped, id)
}

func TestAFindingGoesWithItsCodeToAnotherFile(t *testing.T) {
	for name, c := range map[string]struct{ left, arrived, place string }{
		"a rename with an edit":        {arrived: "# Who may do what.\n" + access, place: "auth.py:11"},
		"a rename of a file that grew": {arrived: helpers(10) + access, place: "auth.py:40"},
		"a function that was moved":    {left: "import acl\n\n" + mayRead, arrived: mayDelete + "\n" + helpers(3), place: "auth.py:3"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newAccessShop(t)
			id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
			s.Write("access.py", c.left, "auth.py", c.arrived)
			if c.left == "" {
				s.Git("rm", "--quiet", "--force", "access.py")
			}
			s.finds().git("git add . && git commit -m Move", false, stopped, id, c.place)
			s.run("pair status", 0, c.place)
		})
	}
}

func TestAFindingDoesNotPassToACopyThatWasAlreadyThere(t *testing.T) {
	s := newHookedShop(t)
	s.Write("access.py", "import acl\n", "demo.py", mayDelete).Commit().Write("access.py", access)
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
	s.Write("access.py", "import acl\n", "demo.py", mayDelete+helpers(1))
	s.finds().git("git commit -am Demo", true, "does not count: "+id)
}

func TestACommentFollowsTheRenameOfAFileThatHasGrown(t *testing.T) {
	s := newAccessShop(t)
	s.run("pair comment access.py:10 Why?", 0)
	s.run("pair comment access.py Split this", 0)
	s.Write("access.py", helpers(10)+access).Commit().Git("mv", "access.py", "auth.py")
	if out := s.run("pair comment", 0, "auth.py:40"); strings.Contains(out, "access.py") {
		t.Error(out)
	}
}

func TestARejectionStaysOnItsOwnTwinLine(t *testing.T) {
	s := newAccessShop(t)
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 5))
	s.run("pair decide "+id+" reject all may read", 0)
	// The wrong line now has the rejected one's number.
	s.Write("access.py", "import acl\n\n"+mayDelete+"\n\n"+mayRead)
	s.finds(letsAnyoneIn("access.py", 10)).run("review --model gpt-5.5 --effort low --yes", 0, id, "rejected")
	wrong := letsAnyoneIn("access.py", 5)
	wrong["repeats"] = id
	s.finds(wrong).git("git commit -am Swap", false, stopped)
	s.Write("access.py", "import acl\n\n"+mayDelete)
	other := s.report("pair show", 0).Findings[0].ID
	s.resolves(other).git("git commit -am 'No reading'", true)
	s.run("pair show "+id, 0, "rejected", "code changed since")
}

func TestARejectionDoesNotPassToTheFunctionThatTakesItsPlace(t *testing.T) {
	s := newAccessShop(t)
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 5))
	s.run("pair decide "+id+" reject all may read", 0)
	s.Write("access.py", "import acl\n\n"+mayDelete)
	wrong := letsAnyoneIn("access.py", 5)
	wrong["line_start"] = 3
	wrong["repeats"] = id
	s.finds(wrong).run("review --continue --yes", 1)
}

func TestAFixLabelsOnlyWhatItsPatchDealsWith(t *testing.T) {
	s := newAccessShop(t)
	s.Write("cart/total.go", pt.Total+"// More.\n")
	s.finds(pt.Float(), letsAnyoneIn("access.py", 10)).git("git commit -am Both", false, stopped)
	found := s.report("pair show", 0).Findings
	s.codex.Will(proposes(totalPatch))
	s.run("pair fix "+found[0].ID+" "+found[1].ID+" --apply --yes", 0)
	s.run("pair status", 0, "(cart/total.go:5) · fixed", "(access.py:10) · open")
}

func TestAFindingAndACommentOutlastEveryPairing(t *testing.T) {
	s := newAccessShop(t)
	id := s.stoppedFor("git commit -am Delete", letsAnyoneIn("access.py", 10))
	s.run("pair comment access.py:5 Why?", 0)
	s.Write("count.txt", "").Git("add", "count.txt")
	for range journal.KeepPairings {
		s.finds().git("echo one more >>count.txt && git commit -m Count count.txt", true)
	}
	if err := os.Rename(s.Path("access.py"), s.Path("auth.py")); err != nil {
		t.Fatal(err)
	}
	s.finds().git("git add . && git commit -m Delete", false, stopped, id, "auth.py:10")
	s.run("pair comment", 0, "auth.py:5", "Why?")
}
