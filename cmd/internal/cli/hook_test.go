package cli

import (
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/marker"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/withhold"
)

func newHookedShop(t *testing.T) shop {
	s := newShop(t)
	s.Write(".git/hooks/pre-commit", "#!/bin/sh\nexec pairhelm review --hook\n", ".git/hooks/pre-merge-commit", "#!/bin/sh\nexec pairhelm review --hook\n")
	s.run("pair allow --model gpt-5.5 --effort low --yes", 0)
	s.Git("add", "--all")
	return s
}

// git runs a git command line with the hooks on, and checks whether it succeeds.
func (s shop) git(line string, succeeds bool, says ...string) {
	s.t.Helper()
	hooks := []string{s.Path(".git/hooks/pre-commit"), s.Path(".git/hooks/pre-merge-commit")}
	setMode := func(mode os.FileMode) {
		for _, hook := range hooks {
			_ = os.Chmod(hook, mode)
		}
	}
	setMode(0o700)
	defer setMode(0o600)
	out, err := s.command("export GIT_AUTHOR_NAME=T GIT_COMMITTER_NAME=T EMAIL=t@example.com; " + line).CombinedOutput()
	for _, want := range append(says, "") {
		if (err == nil) != succeeds || !strings.Contains(string(out), want) {
			s.t.Fatalf("%s: want success %t and %q; got %v:\n%s", line, succeeds, want, err, out)
		}
	}
}

func TestTheHookPassesOnlyWhatWillPass(t *testing.T) {
	s := newHookedShop(t)
	for failure, code := range map[string]int{
		"exceeded retry limit, last status: 429 Too Many Requests": 0,
		"You’ve hit your usage limit. Try again at 3 PM.":          0,
		"stream disconnected before completion":                    0,
		"The model `gpt-5.5` does not exist":                       3,
		"Your access token could not be refreshed":                 3,
		"Your workspace is out of credits":                         3,
		"something that nobody has seen":                           3,
	} {
		s.codex.Will(ct.Fails(failure))
		s.run("review --hook", code, map[int]string{0: "lets it through", 3: "--no-verify"}[code])
	}
	s.codex.Will(ct.Answers("not JSON"))
	s.run("review --hook", 3, "--no-verify")
	s.run("pair pause", 0)
	s.run("review --hook", 0, "paused", "lets it through")
}

func TestTheHookStopsForABrokenSetup(t *testing.T) {
	s := newHookedShop(t)
	s.codex.BreakSandbox("bwrap: no permissions")
	s.run("review --hook", 3, "bwrap", "--no-verify")
	s.codex.BreakSandbox("")
	t.Setenv("PAIRHELM_CODEX", s.Path("no-codex"))
	s.run("review --hook", 3, "--no-verify")
	t.Setenv("PAIRHELM_CODEX", s.codex.Program())
	s.Write(withhold.SettingsFolder+"/ignore", "[\n")
	s.run("review --hook", 3, "not a valid glob", "--no-verify")
	s.Write(withhold.SettingsFolder+"/ignore", "", marker.File, "---\nsurfaceThreshold: hgih\n---\n").Git("add", "--all")
	s.git("git commit -m Break", false, "must be high, med or low", "--no-verify")
	s.wantCalls(0)

	s.Commit().Write(marker.File, "---\nsurfaceThreshold: high\n---\n", "cart/total.go", pt.Total+"// More.\n")
	s.codex.Will(ct.Answers(pt.Review(pt.EmptyCart())))
	s.git("git commit -am Mend", true, "Empty cart panics")
}

func TestACommitCannotRaiseItsOwnThreshold(t *testing.T) {
	s := newHookedShop(t)
	s.Write(marker.File, "---\nsurfaceThreshold: high\n---\n").Git("add", "--all")
	s.codex.Will(ct.Answers(pt.Review(pt.EmptyCart())))
	s.git("git commit -m Both", false, "judged by the settings from before", "Empty cart panics")
	s.git("git commit -m Rule .codex-pair", true, "This change edits .codex-pair/context.md")
}

func TestTheHookReviewsTheIndexThatIsCommitted(t *testing.T) {
	s := newHookedShop(t)
	s.Write("named.go", "in the named index\n")
	s.codex.Will(ct.Answers(pt.Review()))
	s.git("export GIT_INDEX_FILE=$HOME/index; git read-tree HEAD && git add named.go && git commit -m Named", true)
	if prompt := s.codex.Prompt(1); !strings.Contains(prompt, "in the named index") || strings.Contains(prompt, "float64") {
		t.Error(prompt)
	}
}

func TestAMergeWithNoConflictSendsNothing(t *testing.T) {
	s := newHookedShop(t)
	s.Commit()
	for _, branch := range []string{"one", "two", "three"} {
		s.Git("checkout", "-qb", branch, "main")
		s.Write(branch+".go", branch+"\n").Commit()
	}
	s.Git("checkout", "-q", "main")
	s.Write("ours.go", "ours\n").Commit()
	s.git("git merge --no-edit one", true, "This commit is a merge")
	s.git("git merge --no-commit two three && git commit -m Octopus", true, "This commit is a merge")
	s.wantCalls(0)
}

func TestACommitThatOnlyDeletesALargeFileGoesThrough(t *testing.T) {
	s := newHookedShop(t)
	s.Write("data.csv", strings.Repeat("a,row\n", 200_000)).Commit()
	s.codex.Will(ct.Answers(pt.Review()))
	s.git("git rm -q data.csv && git commit -m Delete", true, "Sending the names of deleted files", "200000 exempt")
}
