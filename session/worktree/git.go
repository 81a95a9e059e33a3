// Package worktree takes snapshots of a project and compares them. A snapshot is a git
// tree in a store of our own, so the user's index, refs and objects stay as they are.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Root is the top of the repository that holds dir, or dir itself outside git.
func Root(dir string) string {
	dir = realPath(dir)
	for top := dir; ; top = filepath.Dir(top) {
		if hasGit(top) {
			return top
		}
		if top == "/" {
			return dir
		}
	}
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// hasGit takes a linked work tree's file, but not the empty folder that Codex's sandbox makes.
func hasGit(dir string) bool {
	return isFile(filepath.Join(dir, ".git")) || isFile(filepath.Join(dir, ".git", "HEAD"))
}

// Repo is a project, in git or not. Trees are named by their ids, and "" is the empty
// tree. It is safe for parallel use.
type Repo struct {
	root, store string
	inGit       bool
	index       string // Where a snapshot starts from; never written when it is the user's.
	env         []string
}

// Open prepares to keep snapshots of the project at root in the folder store.
func Open(ctx context.Context, root, store string) (*Repo, error) {
	objects := filepath.Join(store, "objects")
	if err := os.MkdirAll(objects, 0o700); err != nil {
		return nil, fmt.Errorf("keep snapshots: %w; make room, or make the folder writable", err)
	}
	// A git hook runs us with variables that point at its own repository.
	r := &Repo{root: root, store: store, env: slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG") && !strings.HasPrefix(entry, "GIT_EXEC_PATH=")
	})}
	r.env = append(r.env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	if r.inGit = hasGit(root); !r.inGit {
		r.index = filepath.Join(store, "index")
		r.env = append(r.env, "GIT_DIR="+store, "GIT_WORK_TREE="+root)
		if isFile(filepath.Join(store, "HEAD")) {
			return r, nil
		}
		_, err := r.git(ctx, "", "init", "--quiet", "--template=")
		return r, err
	}
	out, err := r.git(ctx, "", "rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "index")
	if err != nil {
		return nil, err
	}
	theirs, index, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	// While git commit runs a hook, what is being committed is in an index of its own.
	if hook := realPath(os.Getenv("GIT_INDEX_FILE")); filepath.Dir(hook) == filepath.Dir(index) && isFile(hook) {
		index = hook
	}
	r.index = index
	r.env = append(r.env, "GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(theirs))
	return r, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (r *Repo) git(ctx context.Context, stdin string, args ...string) (string, error) {
	settings := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false",
		"-c", "core.quotePath=false", "-c", "core.safecrlf=false", "-c", "core.looseCompression=1", "-c", "diff.suppressBlankEmpty=false"}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.root, r.env, strings.NewReader(stdin), &stdout, &stderr
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git was not found, and pairhelm needs it to see what changed; install git 2.31 or later")
	default:
		return stdout.String(), fmt.Errorf("git %s: %s (%w)", args[0], cmp.Or(strings.TrimSpace(stderr.String()), "failed"), err)
	}
}

// line is git for a one-line answer.
func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, "", args...)
	return strings.TrimSpace(out), err
}

// saidNo reports git's exit code 1, which its queries use for "there is none".
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

func splitNUL(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}
