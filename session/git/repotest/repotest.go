// Package repotest makes git repositories for tests.
package repotest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Repo is a project in a temp folder.
type Repo struct {
	t    testing.TB
	Root string
}

// Folder is a project outside git.
func Folder(t testing.TB) *Repo {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	r := &Repo{t: t, Root: filepath.Join(parent, "shop")}
	r.check(err)
	r.check(os.Mkdir(r.Root, 0o755))
	return r
}

// At is a folder that already exists.
func At(t testing.TB, root string) *Repo { return &Repo{t: t, Root: root} }

// New is a repository on the branch main, with pairs of a path and its text committed.
func New(t testing.TB, files ...string) *Repo {
	t.Helper()
	r := Folder(t)
	r.Git("init", "--quiet", "--initial-branch=main")
	if len(files) > 0 {
		r.Write(files...).Commit()
	}
	return r
}

// Large is a repository of many small files, a hundred to a folder.
func Large(t testing.TB, count int) *Repo {
	r := New(t)
	for i := range count {
		r.Write(fmt.Sprintf("pkg%d/file%d.go", i/100, i), fmt.Sprintf("package pkg\n\nconst n%d = %[1]d\n", i))
	}
	return r.Commit()
}

// Write takes pairs of a path and its text.
func (r *Repo) Write(files ...string) *Repo {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		r.check(os.MkdirAll(filepath.Dir(r.Path(files[i])), 0o755))
		err := os.WriteFile(r.Path(files[i]), []byte(files[i+1]), 0o644)
		if errors.Is(err, syscall.EILSEQ) {
			r.t.Skipf("%q is not UTF-8, and this disk takes no such name, as on macOS", files[i])
		}
		r.check(err)
	}
	return r
}

// Path is the absolute path of a file.
func (r *Repo) Path(name string) string { return filepath.Join(r.Root, name) }

// Read gives a file's text, or "(absent)".
func (r *Repo) Read(name string) string {
	data, err := os.ReadFile(r.Path(name))
	if err != nil {
		return "(absent)"
	}
	return string(data)
}

// Commit commits everything.
func (r *Repo) Commit() *Repo {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change")
	return r
}

// Git runs git and gives its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Env = r.Root, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
