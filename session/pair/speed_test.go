package pair

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/withhold"
)

func TestACheckpointRunsGitAtMost12Times(t *testing.T) {
	fake, repo := ct.NewFake(t), repotest.Large(t, 150)
	s := scene{t, repo.Write("pkg1/file100.go", "first\nsecond\n"), fake, Open(repo.Root)}
	s.start(terms(), pt.Finding("high", "Earlier", "pkg1/file100.go", 1, "first"))
	s.Write("pkg1/file100.go", "edited\nfirst\nsecond\n")
	s.fake.Will(ct.Answers(pt.Review(pt.Finding("low", "Later", "pkg1/file100.go", 1, "edited"))))

	// Each run of git writes a file of its own there.
	traces := t.TempDir()
	settings := filepath.Join(t.TempDir(), "gitconfig")
	must(0, os.WriteFile(settings, []byte("[trace2]\nnormalTarget = "+traces+"\n"), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	must(0, Open(s.Root).Checkpoint(t.Context(), "", Trigger{}))
	if runs := len(must(os.ReadDir(traces))); runs < 5 || runs > 12 {
		t.Errorf("git ran %d times", runs)
	}
}

func TestAFileThatItsNameWithholdsIsNeverHeld(t *testing.T) {
	s := newScene(t)
	const size = 3 << 20
	row := func(name string) string { return strings.Repeat(strings.Repeat(name, 1023)+"\n", size/1024) }
	s.Write(withhold.SettingsFolder+"/ignore", "*.csv\n", "old.csv", row("a"), "yarn.lock", row("b")).Commit()
	s.Write("old.csv", row("c"), "yarn.lock", row("d"), "new.csv", row("e"), "a.go", "a\n")
	s.fake.Will(ct.Answers(pt.Review()))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	planned := must(s.project.Plan(t.Context(), terms()))
	must(s.project.Start(t.Context(), planned, Trigger{}))
	runtime.ReadMemStats(&after)
	has(t, s.current().Coverage.String(), "1 of 15361 lines reviewed, 15360 exempt")
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 3*size {
		t.Errorf("%d bytes were allocated, for five texts of %d", allocated, size)
	}
}
