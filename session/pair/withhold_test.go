package pair

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/marker"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

func (s scene) plan() *plan.Plan { return must(s.project.Plan(s.Context(), terms())) }

// round runs a checkpoint that finds nothing, and gives its prompt.
func (s scene) round() string {
	s.Helper()
	s.fake.Will(ct.Lists(".."), ct.Answers(pt.Review()))
	if _, err := s.next(); err != nil {
		s.Fatal(err)
	}
	return s.fake.Prompt(s.fake.Calls())
}

func TestNoLineOfAKeyIsSentWhereverAHunkCutsIt(t *testing.T) {
	var body []string
	for i := range 12 {
		sum := sha512.Sum512([]byte{byte(i)})
		body = append(body, "K"+base64.StdEncoding.EncodeToString(sum[:])[:63])
	}
	body[11] = body[11][:24]
	file := "above\nconst key = `\n-----BEGIN RSA PRIVATE KEY-----\n" + strings.Join(body, "\n") + "\n-----END RSA PRIVATE KEY-----\n`\n1\n2\n3\n4\n5\n6\n7\nbelow\n"
	s := newScene(t)
	s.Write("key.go", file).Commit()
	for name, edit := range map[string][]string{
		"its start":   {"const key", "const pem"},
		"its middle":  {body[6], body[6][:60] + "edit"},
		"its end":     {"`\n1\n", "` + x\n1\n"},
		"the heading": {"above", "above"},
	} {
		s.Write("key.go", strings.NewReplacer(edit[0], edit[1], "below", "a fault").Replace(file))
		plan := s.plan()
		for _, line := range body {
			if strings.Contains(plan.Requests[0].Prompt, line[:20]) {
				t.Errorf("%s: %s is sent", name, line)
			}
		}
		has(t, plan.Requests[0].Prompt+plan.Sheet(), "+a fault", " masked)")
	}
}

func TestAWithheldFileStaysSoUnderANewName(t *testing.T) {
	s := newScene(t)
	s.Write(".env", "topsecret one\n", "mine.go", "topsecret two\n", "caf\xe9.go", "").Commit()
	chosen := terms()
	chosen.LeftOut = []string{"mine.go", "caf\xe9.go"}
	s.Write("other.go", "0\n")
	s.start(chosen)
	for round, names := range [][]string{{".env", "a.txt", "mine.go", "b.go"}, nil, {"a.txt", "c.txt", "b.go", "d.go"}} {
		for i := 0; i < len(names); i += 2 {
			must(0, os.Rename(s.Path(names[i]), s.Path(names[i+1])))
		}
		if names == nil {
			s.Write("a.txt", "topsecret one\nmore\n", "b.go", "topsecret two\nmore\n", "caf\xe9.go", "topsecret three\n")
		}
		s.Write("other.go", fmt.Sprintln(round+1))
		has(t, s.round(), "!topsecret")
	}
	has(t, s.fake.Saw(4), "other.go", "!.txt", "!b.go", "!d.go", "!caf")
}

func TestAFileRenamedFromAnIgnoredPathIsWithheld(t *testing.T) {
	s := newScene(t)
	s.Write("a.log", "1\n2\n3\ntopsecret\n").Git("add", "--force", "a.log")
	s.Git("commit", "-qm", "Track a log")
	s.Git("mv", "a.log", "a.txt")
	s.Write("a.txt", "1\n2\n3\ntopsecret\n4\n")
	has(t, s.plan().Requests[0].Prompt, "!topsecret")
}

func TestEveryIgnoreFileAboveAFileHolds(t *testing.T) {
	s := newScene(t)
	s.Write(marker.File, "Root.\n", withhold.SettingsFolder+"/ignore", "*.csv\n", "cart/"+marker.File, "Cart.\n", "cart/"+withhold.SettingsFolder+"/ignore", "/own.txt\n",
		"cart/people.csv", "topsecret\n", "cart/own.txt", "topsecret\n", "own.txt", "not the cart's\n")
	for _, dir := range []string{".", "cart"} {
		s.project = Open(s.Path(dir))
		has(t, s.plan().Requests[0].Prompt, "!topsecret", "not the cart's")
	}
}

func TestGlobsOnlyNarrow(t *testing.T) {
	for _, c := range []struct{ file, lines, sent string }{
		{"ignore", "*\n!*/\n!*.go", "[e.go a/d.go a/b/c.go]"},
		{"ignore", "*.md\n!a/", "[e.go a/d.go a/b/c.go]"},
		{"ignore", "a/b/\n!*.go", "[e.go a/d.go a/f.md]"},
		{"include", "a/\n!a/b/", "[a/d.go a/f.md]"},
		{"include", "*.go\n!b/", "[e.go a/d.go]"},
	} {
		s := newScene(t)
		s.Commit().Write(withhold.SettingsFolder+"/"+c.file, c.lines, "a/b/c.go", "1", "a/d.go", "2", "a/f.md", "3", "e.go", "4")
		if got := fmt.Sprint(s.plan().Requests[0].Files); got != c.sent {
			t.Errorf("%s %q sends %s", c.file, c.lines, got)
		}
	}
}

func TestLinkedFoldersAreNotFollowedAndStopNothing(t *testing.T) {
	s, outside := newScene(t), t.TempDir()
	must(0, os.WriteFile(outside+"/total_test.go", []byte("topsecret\n"), 0o600))
	s.Write("old/a.go", "package old\n").Git("add", "old")
	s.Git("commit", "-qm", "Add a folder")
	must(0, os.RemoveAll(s.Path("old")))
	for _, name := range []string{"tests", "old"} {
		must(0, os.Symlink(outside, s.Path(name)))
	}
	plan, err := s.project.Plan(t.Context(), terms())
	if err != nil {
		t.Fatal(err)
	}
	has(t, plan.Requests[0].Prompt+plan.Sheet(), "!topsecret", "-package old", "tests (symbolic link")
}

func TestBackgroundThatIsNotTextIsListed(t *testing.T) {
	s := newScene(t)
	s.Write(marker.File, "A shop.\x00\n")
	has(t, s.plan().Sheet(), marker.File+" (binary)")
}

func TestARenameIsRememberedByACheckpointThatSendsNothing(t *testing.T) {
	s := newScene(t)
	s.Write(".env", "topsecret one\n").Commit().Write("other.go", "0\n")
	s.start(terms())
	must(0, os.Rename(s.Path(".env"), s.Path("a.txt")))
	has(t, s.checkpoint(plan.Next{}), "!a.txt")
	// Git no longer sees a rename in this.
	s.Write("a.txt", "topsecret one\n"+lines("a", 20), "other.go", "1\n")
	has(t, s.round()+s.fake.Saw(2), "other.go", "!topsecret")
	has(t, s.fake.Saw(2), "!a.txt")
}

func TestAnOldCommitsCopyLacksWhatGitIgnoresNow(t *testing.T) {
	s := newScene(t)
	s.Write("local.txt", "topsecret\n").Commit()
	s.Write("other.go", "0\n")
	chosen := terms()
	chosen.Scope = scope.OfCommits(s.commit("Add other"))
	s.Git("rm", "-q", "--cached", "local.txt")
	s.Write(".gitignore", "local.txt\n").Commit()
	s.fake.Will(ct.Lists(".."), ct.Answers(pt.Review(pt.Float())))
	id := must(s.project.Start(t.Context(), must(s.project.Plan(t.Context(), chosen)), Trigger{}))
	s.fake.Will(ct.Lists(".."), ct.Answers("Yes."))
	must(0, s.project.Ask(t.Context(), id, finding.Finding{}, "Sure?"))
	for call := 1; call <= 2; call++ {
		has(t, s.fake.Saw(call), "total.go", "!local.txt")
	}
}

func TestAnOvertakenPlanStillLeavesOutItsFiles(t *testing.T) {
	s := newScene(t)
	s.start(terms())
	s.Write("other.go", "0\n")
	pairing := s.current()
	must(0, s.project.Consent.LeftOut.Add("mine.go"))
	overtaken := must(s.project.PlanNext(t.Context(), pairing))
	s.round()
	s.Write("other.go", "1\n", "mine.go", "topsecret\n")
	s.run(overtaken)
	has(t, s.fake.Prompt(3), "other.go", "!topsecret")
}
