package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pairhelm/session/git/repotest"
	"pairhelm/session/patch"
)

type project struct {
	*repotest.Repo
	t       testing.TB
	history History
}

func in(t testing.TB, repo *repotest.Repo) project {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return project{Repo: repo, t: t, history: Open(repo.Root)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p project) sh(script string) {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// task runs a script as a task would be run.
func (p project) task(script string) (*Point, Outcome) {
	p.t.Helper()
	turn := must(p.history.Take(p.t.Context(), Wait{}))
	defer turn.End()
	point := must(turn.Save(p.t.Context(), "A task.", false))
	p.sh(script)
	return point, must(point.Finish(p.t.Context()))
}

func (p project) patch(kind Kind, body string) Entry {
	turn := must(p.history.Take(p.t.Context(), Wait{}))
	defer turn.End()
	plan := must(must(patch.Parse("*** Begin Patch\n"+body+"*** End Patch\n")).Plan(p.Root, "."))
	return must(turn.Apply(p.t.Context(), plan, About{Kind: kind}))
}

func (p project) reverse(request Request) *Reversal {
	p.t.Helper()
	reversal, err := p.history.Plan(p.t.Context(), request)
	if err == nil {
		err = reversal.Apply(p.t.Context())
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return reversal
}

func (p project) refuses(request Request, says string) {
	p.t.Helper()
	if _, err := p.history.Plan(p.t.Context(), request); err == nil || !strings.Contains(err.Error(), says) {
		p.t.Errorf("got %v, want %q", err, says)
	}
}

// state is the mode and content of everything but the repository.
func (p project) state() map[string]string {
	all := map[string]string{}
	_ = filepath.Walk(p.Root, func(path string, info fs.FileInfo, _ error) error {
		name := strings.TrimPrefix(path, p.Root)
		if name == "/.git" {
			return filepath.SkipDir
		}
		content, err := os.Readlink(path)
		if err != nil && info.Mode().IsRegular() {
			content = p.Read(name)
		}
		all[name] = fmt.Sprintf("%v %.200q", info.Mode(), content)
		return nil
	})
	return all
}

func (p project) is(want map[string]string) {
	p.t.Helper()
	if got := p.state(); !maps.Equal(got, want) {
		p.t.Errorf("got  %v\nwant %v", got, want)
	}
}

func (p project) holds(pairs ...string) {
	p.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := p.Read(pairs[i]); got != pairs[i+1] {
			p.t.Errorf("%s holds %.200q, want %q", pairs[i], got, pairs[i+1])
		}
	}
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATaskIsUndoneAndRedoneToTheByteInAndOutOfGit(t *testing.T) {
	files := []string{".gitignore", ".env\ndata/\n", ".gitattributes", "*.bat eol=crlf\n", "a.txt", "a\n", "run.bat", "one\r\ntwo\n", "src/deep/b.go", "b\n", "tool", "t\n", "lib/x", "x\n"}
	for name, repo := range map[string]*repotest.Repo{"git": repotest.New(t, files...), "folder": repotest.Folder(t).Write(files...)} {
		t.Run(name, func(t *testing.T) {
			p := in(t, repo.Write(".env", "KEY=secret\n", "data/app.db", "\x00rows", "a.txt", "dirty\n", ":odd name\n", "x"))
			p.sh("chmod 600 .env; chmod 750 src; mkdir empty; ln -s a.txt link")
			before := p.state()
			_, outcome := p.task(`rm -r .env data src empty run.bat link tool lib :odd*; ln -s /etc lib; mkdir -p tool/in new/empty
				printf '\0\1' > tool/in/bin; chmod 555 tool/in; echo edited > a.txt; chmod 755 a.txt; echo > link`)
			after := p.state()
			same(t, outcome.Entry.IgnoredFiles(), ".env", "data/app.db")
			if diff := must(outcome.Entry.Diff()); strings.Contains(diff, "secret") || strings.Contains(diff, "app.db") || !strings.Contains(diff, "-dirty\n+edited\n") {
				t.Error(diff)
			}
			if r := p.reverse(Request{}); strings.Contains(r.Diff, "secret") || !strings.Contains(r.Describe(), "restore  .env") {
				t.Error(r.Diff, r.Describe())
			}
			p.is(before)
			p.refuses(Request{}, "nothing to undo")
			p.reverse(Request{Redo: true})
			p.is(after)
			p.reverse(Request{ID: 1})
			p.is(before)
		})
	}
}

func TestWhatATaskMadeUnreadableIsRestored(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("file", "f\n", "dir/in", "in\n"))
	before := p.state()
	p.task("chmod 0 file dir")
	p.reverse(Request{})
	p.is(before)
}

func TestANameThatIsNotUTF8Survives(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("caf\xe9", "x"))
	p.task("rm caf*")
	p.reverse(Request{})
	p.holds("caf\xe9", "x")
}

func TestOnlyWhatChangedIsKeptAndOnlyForItsOwner(t *testing.T) {
	p := in(t, repotest.New(t, "a", "a\n").Write(".env", "KEY=secret\n"))
	if _, outcome := p.task("touch a .env; cp a b; mv b a"); outcome.Entry.ID != 0 || p.history.ids() != nil {
		t.Errorf("a task that changed nothing left %v", outcome.Entry)
	}
	p.task("echo b > a")
	_ = filepath.Walk(p.history.state, func(path string, info fs.FileInfo, _ error) error {
		if text, _ := os.ReadFile(path); info.Mode()&0o077 != 0 || strings.Contains(string(text), "secret") {
			t.Errorf("%s is %v, with %q", path, info.Mode(), text)
		}
		return nil
	})
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := in(t, repotest.New(t, "a", "one\n"))
	_, outcome := p.task("cp -p a ../old; echo two > a; touch -r ../old a")
	same(t, outcome.Entry.Files(), "a")
}

func TestLaterEditsStayAndNothingJams(t *testing.T) {
	const lines = "1\n2\n3\n4\n5\n6\n"
	p := in(t, repotest.Folder(t).Write("old", "old\n", "both", lines, "same", lines))
	p.patch(Fix, "*** Update File: old\n-old\n+older\n")
	p.patch(Patch, "*** Update File: both\n-1\n+one\n*** Update File: same\n-1\n+one\n*** Add File: dir/new\n+new\n")
	p.patch(Fix, "*** Add File: last\n+last\n")
	p.Write("last", "mine\n", "both", p.Read("both")+"7\n", "same", "uno\n", "dir/mine", "mine\n")

	p.refuses(Request{}, "last (changed since). Do this again")
	r := p.reverse(Request{})
	if r.Entry.ID != 2 || fmt.Sprint(r.Conflicts) != "[same (changed since)]" || !strings.Contains(r.Describe(), "Passed over") {
		t.Error(r.Describe())
	}
	p.holds("both", lines+"7\n", "same", "uno\n", "dir/new", "(absent)", "dir/mine", "mine\n", "last", "mine\n")
	p.reverse(Request{Only: Fix})
	p.holds("old", "old\n")

	// What conflicted can be undone once the later edit is gone.
	p.Write("last", "last\n", "same", "one"+lines[1:])
	p.reverse(Request{})
	p.reverse(Request{ID: 2})
	p.holds("last", "(absent)", "same", lines)
}

func TestAnUndoStaysOutOfFilesThatNeverHadTheChange(t *testing.T) {
	const committed = "good\n2\n3\n4\n"
	p := in(t, repotest.New(t, "f", committed))
	p.Write("f", "bad\n2\n3\n4\nmore\n")
	p.patch(Fix, "*** Update File: f\n-bad\n+good\n")
	p.Git("stash")
	p.refuses(Request{}, "do not have the last fix")
	p.Git("stash", "pop")
	p.Git("switch", "--create", "topic")
	p.reverse(Request{})

	p.Write("f", "bad\n2\n3\n4\n").Commit()
	p.patch(Fix, "*** Update File: f\n-bad\n+good\n")
	p.Commit().Git("switch", "main")
	p.refuses(Request{}, "do not have the last fix")
	p.holds("f", committed)
	p.Git("switch", "topic")
	p.reverse(Request{})
	p.holds("f", "bad\n2\n3\n4\n")
}

func TestRedoGoesBackThroughTheUndos(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("f", "0\n"))
	before := p.state()
	p.patch(Patch, "*** Update File: f\n-0\n+1\n")
	p.patch(Patch, "*** Delete File: f\n*** Add File: f/g/h\n+2\n")
	after := p.state()
	p.refuses(Request{Only: Fix}, "nothing to undo")
	p.refuses(Request{Redo: true}, "nothing to redo")
	p.refuses(Request{ID: 9}, "no change 9")
	p.reverse(Request{})
	p.reverse(Request{})
	p.is(before)
	p.reverse(Request{Redo: true})
	p.holds("f", "1\n")
	p.reverse(Request{Redo: true})
	p.is(after)
}

func TestAnEditWhileTheUserIsAskedStopsTheUndo(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("f", "0\n"))
	p.patch(Patch, "*** Update File: f\n-0\n+1\n*** Add File: a\n+a\n")
	reversal := must(p.history.Plan(t.Context(), Request{}))
	p.Write("f", "mine\n")
	if err := reversal.Apply(t.Context()); err == nil {
		t.Error("it was undone")
	}
	p.holds("f", "mine\n", "a", "a\n")
}

func TestAnUndoDoesNotWriteThroughALaterLink(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("dir/f", "f\n", "other/keep", ""))
	p.patch(Patch, "*** Delete File: dir/f\n")
	p.sh("rmdir dir; ln -s other dir")
	p.refuses(Request{}, "dir/f (changed since)")
}

func TestAPatchThatFailsLeavesNoEntry(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("f", "0\n"))
	plan := must(must(patch.Parse("--- a/f\n+++ b/f\n@@\n-0\n+1\n--- /dev/null\n+++ b/d/a\n@@\n+a\n")).Plan(p.Root, "."))
	p.Write("f", "mine\n")
	turn := must(p.history.Take(t.Context(), Wait{}))
	if _, err := turn.Apply(t.Context(), plan, About{Kind: Fix}); !errors.Is(err, patch.ErrNoFit) || p.history.ids() != nil {
		t.Errorf("%v, and the history has %v", err, p.history.ids())
	}
	turn.End()
}

func TestAKilledTaskIsUndoneButNotWhatCameAfterIt(t *testing.T) {
	p := in(t, repotest.New(t, "half", "old\n", "mine", "old\n", ".gitignore", "db\n").Write("db", "rows"))
	turn := must(p.history.Take(t.Context(), Wait{}))
	point := must(turn.Save(t.Context(), "A task.", false))
	p.sh("echo new > half; rm db")
	// A kill ends the pulse and frees the lock.
	point.stop()
	turn.End()
	now := time.Now()
	_ = os.Chtimes(point.entry.file(pointFile), now, now)
	time.Sleep(time.Second)
	p.Write("mine", "new\n")

	if entries := must(p.history.List(t.Context())); len(entries) != 1 || !entries[0].Killed {
		t.Errorf("the history has %+v", entries)
	}
	p.holds("half", "new\n")
	if r := p.reverse(Request{}); fmt.Sprint(r.Conflicts) != "[mine (changed after the task was killed)]" {
		t.Error(r.Conflicts)
	}
	p.holds("half", "old\n", "db", "rows", "mine", "new\n")
}

func TestWhatIsTooLargeIsNamedButBuildsAreNot(t *testing.T) {
	p := in(t, repotest.New(t, ".gitignore", "data/\nbin/\nnode_modules/\n").Write("data/big", "", "data/small", "s", "bin/app", "", "node_modules/m/i.js", ""))
	for _, file := range []string{"data/big", "bin/app"} {
		_ = os.Truncate(p.Path(file), maxFileBytes+1)
	}
	p.sh("git init -q nested")
	point, outcome := p.task("rm -r node_modules data/small; mv data/big moved; dd if=/dev/null of=made bs=1M seek=65")
	same(t, point.Unsaved, "data/big", "nested/.git")
	same(t, outcome.Removed, "node_modules/")
	same(t, outcome.Entry.LostFiles(), "data/big")
	r := p.reverse(Request{})
	if fmt.Sprint(r.Conflicts) != "[data/big (could not be saved) moved (could not be saved)]" || !strings.Contains(r.Describe(), "made (it could not be saved") {
		t.Error(r.Describe())
	}
	p.holds("data/small", "s", "made", "(absent)")
}

func TestManyUnsavedFilesBecomeTheirFolder(t *testing.T) {
	nodes := []node{{Path: "src/model.bin"}}
	for i := range 3000 {
		nodes = append(nodes, node{Path: fmt.Sprintf("data/class%d/%d.png", i%120, i)})
	}
	same(t, must(unsaved(nodes)), "data", "src/model.bin")
}

func TestTheOldestEntriesAreForgotten(t *testing.T) {
	p := in(t, repotest.Folder(t))
	for id := 1; id <= maxEntries; id++ {
		_ = os.MkdirAll(p.history.dirOf(id), 0o700)
	}
	// The last folder has no record, as after a kill, so its number is used again.
	p.patch(Patch, "*** Add File: a\n")
	p.patch(Patch, "*** Add File: b\n")
	if ids := p.history.ids(); len(ids) != maxEntries || ids[0] != maxEntries+1 {
		t.Errorf("the history has %v", ids)
	}
	_ = os.Truncate(filepath.Join(p.history.dirOf(maxEntries+1), packFile), maxHistoryBytes+1)
	p.patch(Patch, "*** Add File: c\n")
	if ids := p.history.ids(); len(ids) != 1 {
		t.Errorf("the history has %v", ids)
	}
}

func (p project) stored(sample string) {
	if err := os.CopyFS(p.history.state, os.DirFS("testdata/aa5a0f5/"+sample)); err != nil {
		p.t.Fatal(err)
	}
}

func TestFixesOfAnEarlierReleaseAreUndone(t *testing.T) {
	p := in(t, repotest.Folder(t).Write("total.py", "sum = 0\ntax = 1\n", "tests/total_test.py", "assert sum == 0\n", "start.sh", "echo new\n"))
	p.stored("fixes")
	p.patch(Patch, "*** Add File: later\n")
	p.reverse(Request{Only: Fix})
	first := p.reverse(Request{Only: Fix}).Entry
	if first.Summary != "Sums in cents." || !strings.Contains(string(first.Memo), "It loses cents") {
		t.Errorf("%+v", first)
	}
	p.holds("total.py", "sum = 0.0\ntax = 1\n", "tests/total_test.py", "(absent)", "run.sh", "echo old\n", "start.sh", "(absent)", "later", "")
	if mode := must(os.Stat(p.Path("run.sh"))).Mode(); mode != 0o755 {
		t.Errorf("run.sh is %v", mode)
	}
	p.refuses(Request{Only: Fix}, "nothing to undo")
}

func TestKilledWritersOfAnEarlierReleaseAreReportedOnce(t *testing.T) {
	for sample, want := range map[string]string{"killed-patch": "patch [done.txt start.sh] [undone.txt] <nil>", "killed-task": "task [done.txt] [] <nil>"} {
		p := in(t, repotest.New(t, "a.txt", "a\n").Write("done.txt", "x\n"))
		p.stored(sample)
		turn := must(p.history.Take(t.Context(), Wait{}))
		turn.End()
		if k := turn.Killed; fmt.Sprint(k.Entry.Kind, " ", k.Changed, k.Missed, k.Unknown) != want {
			t.Errorf("%s: %+v", sample, k)
		}
		turn = must(p.history.Take(t.Context(), Wait{}))
		turn.End()
		if turn.Killed != nil {
			t.Errorf("%s is reported again", sample)
		}
	}
}

// BenchmarkSmallPatch changes one line among 10,000 files, with and without an undo point.
func BenchmarkSmallPatch(b *testing.B) {
	p := in(b, repotest.Large(b, 10_000))
	const addition = "*** Update File: pkg0/file0.go\n+// More.\n"
	b.Run("unsaved", func(b *testing.B) {
		for b.Loop() {
			if err := must(must(patch.Parse("*** Begin Patch\n"+addition+"*** End Patch\n")).Plan(p.Root, ".")).Apply(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("saved", func(b *testing.B) {
		for b.Loop() {
			p.patch(Patch, addition)
		}
	})
}

// BenchmarkTaskPoint saves and finishes the undo point of a task that edits one of 10,000 files.
func BenchmarkTaskPoint(b *testing.B) {
	p := in(b, repotest.Large(b, 10_000))
	// Files that were only just written are compared by content, which a real project's are not.
	time.Sleep(coarsestClock)
	for b.Loop() {
		p.task("echo '// More.' >> pkg0/file0.go")
	}
}
