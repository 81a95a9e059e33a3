package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
	"pairhelm/session/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// fixture is a project with its copy. It masks the word hunter2, and withholds .env.
type fixture struct {
	t       *testing.T
	project *repotest.Repo
	repo    *snapshot.Repo
	copy    *Copy
	want    Want
	version string
	masked  atomic.Int64
}

func newFixture(t *testing.T, files ...string) *fixture {
	f := &fixture{t: t, project: repotest.New(t, files...), copy: newCopy(t.TempDir() + "/projects/sh[op/" + reviewFolder)}
	f.repo = must(snapshot.Open(t.Context(), f.project.Root, t.TempDir()))
	f.want.Withheld = func(path string) bool { return path == ".env" }
	return f
}

func (f *fixture) File(_, text string) (string, int) {
	f.masked.Add(1)
	return strings.ReplaceAll(text, "hunter2", "***"), 0
}

func (f *fixture) Version() string { return f.version }

// sync copies the working files, and gives how many were masked.
func (f *fixture) sync() int64 {
	f.masked.Store(0)
	f.want.Tree = must(f.repo.Snapshot(f.t.Context()))
	must(f.copy.sync(f.t.Context(), f.repo, f.want, f))
	return f.masked.Load()
}

// holds gives each file of the copy with its text, and each folder that is empty.
func (f *fixture) holds() string {
	var all []string
	must(0, filepath.WalkDir(f.copy.dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, f.copy.dir+"/")
		if mode := must(entry.Info()).Mode(); mode.Perm()&0o077 != 0 || mode.Perm()&0o600 != 0o600 {
			f.t.Errorf("%s has the mode %s", name, mode)
		}
		if !entry.IsDir() {
			all = append(all, name+"="+string(must(os.ReadFile(path))))
		} else if len(must(os.ReadDir(path))) == 0 {
			all = append(all, name+"/")
		}
		return err
	}))
	return strings.Join(all, " ")
}

func TestTheCopyHoldsOnlyMaskedText(t *testing.T) {
	f := newFixture(t, "a.go", "old hunter2", "gone.go", "bye", ".env", "hunter2", ".gitignore", "*.log", "empty", "")
	must(0, os.Remove(f.project.Path("gone.go")))
	must(0, os.Symlink(".env", f.project.Path("link")))
	f.project.Git("clone", "-q", ".", "sub")
	f.project.Git("add", "sub")
	f.project.Write("a.go", "new hunter2", ".env", "hunter2!", "run.log", "x", "deep/er/run.sh", "go", "img/logo", "\x00hunter2", "wide", "\xff\xfeh\x00",
		"huge", strings.Repeat("x", git.MaxFileBytes+1), "lfs", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
	must(0, os.Chmod(f.project.Path("deep/er/run.sh"), 0o755))
	f.want.BeforeTree = "HEAD"
	f.want.BeforePaths = []string{"a.go", "gone.go", ".env", "never", "../out"}
	f.sync()
	expect(t, f.holds(), "before/a.go=old *** before/gone.go=bye project/.gitignore=*.log project/a.go=new *** project/deep/er/run.sh=go project/empty= scratch/")
	expect(t, must(os.Stat(f.copy.Project+"/deep/er/run.sh")).Mode(), "-rwx------")
	expect(t, must(f.copy.sync(t.Context(), f.repo, f.want, f)), Held{Files: 4})
}

func TestOnlyWhatChangedIsMaskedAgain(t *testing.T) {
	f := newFixture(t, "a", "1 hunter2", "b", "2", "dir/c", "3", "file", "4", "logo", "\x00")
	expect(t, f.sync(), 4)
	expect(t, f.sync(), 0)

	f.want.BeforeTree = f.want.Tree
	f.want.BeforePaths = []string{"a"}
	f.project.Git("rm", "-q", "dir/c", "file")
	f.project.Write("a", "one", "dir", "now a file", "file/in", "now a folder")
	expect(t, f.sync(), 3)
	expect(t, f.holds(), "before/a=1 *** project/a=one project/b=2 project/dir=now a file project/file/in=now a folder scratch/")

	f.want.Withheld = func(path string) bool { return path == "a" || path == "file/in" }
	expect(t, f.sync(), 0)
	expect(t, f.holds(), "before/ project/b=2 project/dir=now a file scratch/")

	f.version = "stricter"
	expect(t, f.sync(), 2)
}

func TestDamageIsMended(t *testing.T) {
	f := newFixture(t, "a", "hunter2", "dir/b", "b")
	outside := repotest.Folder(t).Write("b", "theirs")
	on := repotest.At(t, f.copy.dir)
	replaceWithLink := func(path string) { must(0, errors.Join(os.RemoveAll(path), os.Symlink(outside.Root, path))) }
	f.sync()
	for name, damage := range map[string]func(){
		"a missing file":            func() { must(0, os.Remove(on.Path("project/a"))) },
		"an edit of the same size":  func() { on.Write("project/a", "xxx") },
		"extra files":               func() { on.Write("project/.git/HEAD", "x", "before/x", "x", "x", "x", "scratch/x", "x") },
		"an empty folder":           func() { must(0, os.MkdirAll(on.Path("project/x/y"), 0o700)) },
		"a pipe":                    func() { must(0, syscall.Mkfifo(on.Path("project/pipe"), 0o600)) },
		"a link for a folder":       func() { replaceWithLink(on.Path("project/dir")) },
		"a link for the project":    func() { replaceWithLink(f.copy.Project) },
		"a link for the scratch":    func() { replaceWithLink(f.copy.scratch) },
		"a link for the whole copy": func() { replaceWithLink(f.copy.dir) },
		"a closed folder":           func() { must(0, os.Chmod(on.Path("project/dir"), 0)) },
		"an open folder":            func() { must(0, errors.Join(os.Chmod(f.copy.dir, 0o777), os.Chmod(on.Path("project/a"), 0o666))) },
		"no copy":                   func() { must(0, os.RemoveAll(f.copy.dir)) },
		"no manifest":               func() { must(0, os.Remove(f.copy.manifestPath())) },
		"half a manifest":           func() { must(0, os.Truncate(f.copy.manifestPath(), 100)) },
		"a sync killed before it saved": func() {
			manifest := must(os.ReadFile(f.copy.manifestPath()))
			f.project.Write("a", "new")
			f.sync()
			f.project.Write("a", "hunter2")
			must(0, os.WriteFile(f.copy.manifestPath(), manifest, 0o600))
		},
	} {
		damage()
		f.sync()
		expect(t, name+": "+f.holds(), name+": before/ project/a=*** project/dir/b=b scratch/")
		expect(t, outside.Read("b")+outside.Read("a"), "theirs(absent)")
	}
}

func TestACancelledSyncIsFinishedByTheNext(t *testing.T) {
	f := newFixture(t, "a", "1", "b", "2", "c", "3")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f.want.Tree = "HEAD"
	if _, err := f.copy.sync(ctx, f.repo, f.want, f); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	f.sync()
	expect(t, f.holds(), "before/ project/a=1 project/b=2 project/c=3 scratch/")
}

func TestNoNameInATreeLeadsOutOfTheCopyOrMakesItARepository(t *testing.T) {
	f := newFixture(t, "a", "text")
	makeTree := func(entries ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", "mktree")
		cmd.Dir = f.project.Root
		cmd.Stdin = strings.NewReader(strings.Join(entries, "\n") + "\n")
		return strings.TrimSpace(string(must(cmd.Output())))
	}
	file := "100644 blob " + f.project.Git("rev-parse", "HEAD:a") + "\t"
	folder := "040000 tree " + makeTree(file+"config") + "\t"
	f.want.Tree = makeTree(folder+"..", folder+".", folder+".git", folder+".GiT", folder+".g\u200cit", file+"HEAD", file+strings.Repeat("n", 300),
		"040000 tree "+makeTree(file+".Git", file+"HEAD")+"\tsub", file+"twice", file+"twice")
	must(f.copy.sync(t.Context(), f.repo, f.want, f))
	expect(t, f.holds(), "before/ project/sub/HEAD=text project/twice=text scratch/")
}

func TestScratchIsEmptiedWhateverItsModes(t *testing.T) {
	f := newFixture(t, "a", "a")
	f.sync()
	scratch := repotest.At(t, f.copy.scratch).Write("cache/mod/x", "x")
	must(0, os.Symlink(f.project.Root, scratch.Path("cache/link")))
	mode := must(os.Stat(f.project.Root)).Mode()
	for _, dir := range []string{"cache/mod", "cache", "."} {
		must(0, os.Chmod(scratch.Path(dir), 0))
	}
	must(0, f.copy.emptyScratch())
	expect(t, f.holds(), "before/ project/a=a scratch/")
	expect(t, must(os.Stat(f.project.Root)).Mode(), mode)
}

func TestCopiesAreRemovedWithAge(t *testing.T) {
	f := newFixture(t, "a", "a")
	project := filepath.Dir(f.copy.dir)
	state := filepath.Dir(filepath.Dir(project))
	age := func() { must(0, os.Chtimes(f.copy.dir, time.Time{}, time.Now().Add(-MaxAge-time.Hour))) }
	f.sync()
	age()
	f.sync()
	RemoveOld(state, MaxAge)
	expect(t, f.holds(), "before/ project/a=a scratch/")
	age()
	RemoveOld(state, MaxAge)
	expect(t, must(os.ReadDir(project)), "[]")
}

func TestALargeTreeIsCopiedAroundTheChange(t *testing.T) {
	var entries []git.Entry
	for _, path := range strings.Fields("README app/api/a app/api/b app/api/v2/c app/main app/ui/d app/ui/e assets/1 assets/2 assets/3 assets/4 assets/5 lib/f") {
		entries = append(entries, git.Entry{Path: path, Size: 10})
	}
	for _, c := range []struct {
		changed string
		limit   size
		want    string
	}{
		{"app/api/a", size{files: 13, bytes: 130}, "{false [] 13}"},
		{"app/api/a", size{files: 12, bytes: 130}, "{true [app lib] 8}"},
		{"app/api/a", size{files: 13, bytes: 60}, "{true [app/api app/ui] 6}"},
		{"app/api/a", size{files: 2, bytes: 130}, "{true [] 2}"},
		{"assets/1 app/ui/d", size{files: 8, bytes: 130}, "{true [app/ui assets] 8}"},
		{"lib/ gone/x", size{files: 2, bytes: 130}, "{true [lib] 2}"},
	} {
		changed := strings.Fields(c.changed)
		chosen, result := choose(entries, changed, c.limit)
		expect(t, result, c.want)
		expect(t, len(chosen), result.Files)
		if !slices.ContainsFunc(chosen, func(entry git.Entry) bool { return strings.HasPrefix(entry.Path, changed[0]) }) {
			t.Errorf("%s is not among %v", changed[0], chosen)
		}
	}
}

func TestALookThatAnotherSyncHasOvertakenIsTakenAgain(t *testing.T) {
	f := newFixture(t, "a", "a\n")
	f.sync()
	look := f.copy.Look(f)
	look.taking.Wait()
	f.want.Withheld = func(string) bool { return true }
	f.sync()
	f.want.Withheld = nil
	f.want.Look = look
	expect(t, f.sync(), 1)
}
