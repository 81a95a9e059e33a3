package sandbox

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/git/repotest"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

var benchFiles = flag.Int("files", 10_000, "how many files of 10 KB the benchmarks copy")

// largeProject has files that compress about as code does.
func largeProject(b *testing.B) *repotest.Repo {
	words := strings.Fields("user order total price count index name path result err ctx request response value item list key token config state")
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	project := repotest.New(b)
	for i := range *benchFiles {
		var text strings.Builder
		for text.Len() < 10_000 {
			fmt.Fprintf(&text, "\t%s := %s.Get(%s, %d) // The %s of a %s.\n", word(), word(), word(), random.IntN(1000), word(), word())
		}
		project.Write(fmt.Sprintf("pkg%d/file%d.go", i/20, i), text.String())
	}
	return project.Commit()
}

// cpuTime includes git's. It says more than the clock on a busy machine.
func cpuTime() time.Duration {
	var own, children syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own)
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children)
	return time.Duration(own.Utime.Nano() + own.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
}

func keepAndSync(b *testing.B, repo *snapshot.Repo, c *Copy, before, tree string) {
	began := cpuTime()
	defer func() { b.ReportMetric(float64((cpuTime() - began).Milliseconds()), "last-cpu-ms") }()
	must(0, repo.Store.Keep(b.Context(), before, tree))
	changed := []string{"pkg0/file0.go"}
	want := Want{Tree: tree, BeforeTree: before, Changed: changed, BeforePaths: changed, Withheld: redact.IsCredentialFile}
	result := must(c.sync(b.Context(), repo, want, withhold.Masker{}))
	if result.Files != *benchFiles {
		b.Fatal(result)
	}
}

// BenchmarkCopy times what Keep and sync add to a first round and to a later checkpoint,
// with git's objects loose, as after a first commit, and packed, as after a clone.
func BenchmarkCopy(b *testing.B) {
	project := largeProject(b)
	head := project.Git("rev-parse", "HEAD")
	edits := 0
	edit := func(b *testing.B, repo *snapshot.Repo) string {
		b.StopTimer()
		defer b.StartTimer()
		edits++
		project.Write("pkg0/file0.go", fmt.Sprintln("edit", edits))
		return must(repo.Snapshot(b.Context()))
	}
	for _, objects := range []string{"loose", "packed"} {
		if objects == "packed" {
			project.Git("repack", "-qad", "--window=0")
		}
		b.Run("first/"+objects, func(b *testing.B) {
			for b.Loop() {
				repo := must(snapshot.Open(b.Context(), project.Root, b.TempDir()))
				keepAndSync(b, repo, newCopy(b.TempDir()+"/copy"), head, edit(b, repo))
			}
		})
		b.Run("later/"+objects, func(b *testing.B) {
			repo, c := must(snapshot.Open(b.Context(), project.Root, b.TempDir())), newCopy(b.TempDir()+"/copy")
			before := edit(b, repo)
			keepAndSync(b, repo, c, head, before)
			for b.Loop() {
				tree := edit(b, repo)
				keepAndSync(b, repo, c, before, tree)
				before = tree
			}
		})
	}
}
