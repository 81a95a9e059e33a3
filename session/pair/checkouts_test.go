package pair

import (
	"fmt"
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/consent"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
)

// reviewsCleanly runs a first round, and gives what the reviewer was sent and found in its copy.
func (s scene) reviewsCleanly(terms consent.Terms) (summary report.Report, prompt, copied string) {
	s.Helper()
	s.fake.Will(ct.Lists(".."), ct.Answers(pt.Review()))
	must(s.project.Start(s.Context(), must(s.project.Plan(s.Context(), terms)), Trigger{}))
	summary = report.Of(s.current())
	if summary.Outcome != "clean" {
		s.Errorf("got %+v", summary)
	}
	return summary, s.fake.Prompt(s.fake.Calls()), s.fake.Saw(s.fake.Calls())
}

func TestAChangedLFSFileIsExemptAndNothingIsWritten(t *testing.T) {
	s := newScene(t)
	s.LFSFilter().Write(".gitattributes", "*.dat filter=lfs -text\n", "model.dat", "one\n").Commit()
	must(0, os.RemoveAll(s.Path(".git/lfs")))
	s.Write("model.dat", "two\n", "a.go", "package a\n")
	before, _ := repotest.Listing(s.Path(".git"))
	summary, prompt, copied := s.reviewsCleanly(terms())
	has(t, fmt.Sprint(summary.Withheld), "model.dat", "LFS")
	has(t, prompt, "+package a", "!sha256")
	has(t, copied, "a.go", "!model.dat")
	if after, _ := repotest.Listing(s.Path(".git")); after != before {
		t.Errorf(".git now holds:\n%s", after)
	}
}

func TestNoSettingOfGitsHidesAnEdit(t *testing.T) {
	s := newScene(t)
	s.Write("assumed.go", "a\n", "skipped.go", "a\n", "undiffed.go", "a\n").Commit()
	s.Git("update-index", "--assume-unchanged", "assumed.go")
	s.Git("update-index", "--skip-worktree", "skipped.go")
	s.Write("assumed.go", "first edit\n", "skipped.go", "second edit\n", "undiffed.go", "third edit\n", "moved.go", "fourth edit\n",
		".gitattributes", "undiffed.go -diff\nmoved.go filter=lfs\n")
	_, prompt, _ := s.reviewsCleanly(terms())
	has(t, prompt, "+first edit", "+second edit", "+third edit", "+fourth edit")
}

func TestAFileThatWasNotReadIsNeverClean(t *testing.T) {
	for name, text := range map[string]string{"dump.sql": strings.Repeat("row\n", git.MaxFileBytes/4+1), "run.ps1": "\xff\xfeh\x00i\x00"} {
		s := newScene(t)
		s.Write(name, text)
		s.fake.Will(ct.Answers(pt.Review()))
		_, _ = s.project.Start(t.Context(), must(s.project.Plan(t.Context(), terms())), Trigger{})
		if summary := report.Of(s.current()); summary.Outcome != report.NotReviewed || !strings.Contains(fmt.Sprint(summary.Error), name) {
			t.Errorf("got %+v", summary)
		}
		must(0, os.Remove(s.Path(name)))
		// All else has been reviewed, so there may be nothing to send.
		pairing, _ := s.next()
		if summary := report.Of(pairing); summary.Outcome != "clean" {
			t.Errorf("with %s removed: %+v", name, summary)
		}
	}
}

func TestDependenciesAndAKilledPatchAreNotOffered(t *testing.T) {
	s := newScene(t)
	s.Write("node_modules/a/index.js", "a dependency\n", ".pairhelm-patch-1-0", "half a patch\n", "build/plan.go", "package build\n")
	summary, prompt, copied := s.reviewsCleanly(terms())
	has(t, fmt.Sprint(summary.Withheld), "node_modules/")
	has(t, prompt, "+package build", "!a dependency", "!half a patch")
	has(t, copied, "plan.go", "!node_modules", "!pairhelm-patch")
}

func TestAMergeWithARenameConflictCanBeReviewed(t *testing.T) {
	for _, scope := range []scope.Scope{{}, {Kind: scope.Staged}} {
		s := newScene(t)
		s.Commit().RenameConflict("cart/total.go").Write("a.go", "package a\n").Git("add", "a.go")
		chosen := terms()
		chosen.Scope = scope
		_, prompt, _ := s.reviewsCleanly(chosen)
		has(t, prompt, "+package a")
	}
}

func TestAPairingOutlivesWhatGitDrops(t *testing.T) {
	s := newScene(t)
	s.Git("add", "--all")
	s.start(terms())
	for i, step := range [][]string{{"add", "--all"}, {"commit", "-qa", "--amend", "-m", "Again"}} {
		s.Write("cart/total.go", pt.Total+fmt.Sprintln("// Edit", i))
		s.Git(step...)
		s.Git("reflog", "expire", "--expire=now", "--all")
		s.Git("gc", "--quiet", "--prune=now")
		s.fake.Will(ct.Answers(pt.Review()))
		if summary := report.Of(must(s.next())); summary.Outcome != "clean" {
			t.Errorf("after git %s: %+v", step[0], summary)
		}
		has(t, s.fake.Prompt(i+2), fmt.Sprint("+// Edit ", i))
	}
	has(t, s.fake.Prompt(2), "!+\tvar sum float64")
}

func TestLookingAtAGrowingFileStoresNothing(t *testing.T) {
	s := newScene(t)
	look := func() {
		must(s.project.Fingerprint(t.Context(), scope.Scope{}))
		must(s.project.Viewer.Work(t.Context(), nil, view.Work{}))
	}
	look()
	before, _ := repotest.Listing(config.StateDir())
	for i := range 3 {
		s.Write("output.txt", strings.Repeat("a line\n", i+1))
		look()
	}
	if after, _ := repotest.Listing(config.StateDir()); after != before {
		t.Errorf("the state folder now holds:\n%s", after)
	}
}

func TestDeclinedSheetsDoNotGrowTheStore(t *testing.T) {
	s := newScene(t)
	plans := func(from, to int) int {
		for i := from; i < to; i++ {
			s.Write("output.txt", fmt.Sprintln(i))
			must(s.project.Plan(t.Context(), terms()))
		}
		files, _ := repotest.Listing(config.StateDir())
		return strings.Count(files, "\n")
	}
	if first, later := plans(0, 17), plans(17, 27); later > first+5 {
		t.Errorf("the state folder went from %d to %d files", first, later)
	}
}

func TestTheCopyHoldsTheScopesCodeAndTheIncludedFolder(t *testing.T) {
	s := newScene(t)
	s.Write(".gitignore", "gen/\n", "gen/api.go", "generated api\n", "gen/.env", "PASSWORD=x\n", "a.go", "staged text\n").Git("add", "--all")
	s.Write("a.go", "unstaged text\n", "untracked.go", "x\n")
	chosen := terms()
	chosen.Scope = scope.Scope{Kind: scope.Staged}
	chosen.Includes = []string{"gen"}
	s.fake.Will(ct.Lists("."), ct.Reads("a.go"), ct.Reads("gen/api.go"), ct.Answers(pt.Review()))
	must(s.project.Start(t.Context(), must(s.project.Plan(t.Context(), chosen)), Trigger{}))
	has(t, s.fake.Saw(1), "staged text", "generated api", "!unstaged text", "!untracked.go", "!.env")
	has(t, s.fake.Prompt(1), "!generated api")

	must(0, s.project.Revoke())
	if _, err := os.Stat(s.fake.Dir(1)); err == nil {
		t.Error("the copy outlived a revoke")
	}
}
