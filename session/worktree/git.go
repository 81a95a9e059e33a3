// Package worktree takes snapshots of a project and compares them. A snapshot is a git
// tree in a store of our own, so the user's index, refs and objects stay as they are.
package worktree

import (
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
	"sync/atomic"
	"time"

	"pairhelm/session/config"
)

// Root is the top of the repository that holds dir, or dir itself outside git.
func Root(dir string) string {
	dir = config.RealPath(dir)
	for top := dir; ; top = filepath.Dir(top) {
		if hasGit(top) {
			return top
		}
		if top == "/" {
			return dir
		}
	}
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
	index       string   // Where a snapshot starts from; never written when it is the user's.
	borrowed    []string // The object folders that are read but never written.
	env         []string
	latest      *atomic.Pointer[snapshotSurvey]
}

// Open prepares to keep snapshots of the project at root in the folder store.
func Open(ctx context.Context, root, store string) (*Repo, error) {
	r := &Repo{root: root, store: store, inGit: hasGit(root), env: cleanEnv(), latest: new(atomic.Pointer[snapshotSurvey])}
	if err := os.MkdirAll(r.objects(), 0o700); err != nil {
		return nil, storeError(err)
	}
	if !r.inGit {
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
	if hook := config.RealPath(os.Getenv("GIT_INDEX_FILE")); isFile(hook) && filepath.Dir(hook) == config.RealPath(filepath.Dir(index)) {
		index = hook
	}
	r.index = index
	r.borrowed = []string{theirs}
	return r.with(append(r.objectEnv(), "GIT_INDEX_FILE="+index)...), nil
}

// Temporary gives a Repo that reads all that r can, and writes to a store that discard
// removes. Its snapshots can be read only through it.
func (r *Repo) Temporary() (repo *Repo, discard func(), err error) {
	dir, err := os.MkdirTemp(r.store, temporaryPrefix)
	if err != nil {
		return nil, nil, storeError(err)
	}
	discard = func() { _ = os.RemoveAll(dir) }
	temp := *r
	temp.store = dir
	temp.borrowed = append([]string{r.objects()}, r.borrowed...)
	err = os.Mkdir(temp.objects(), 0o700)
	if err == nil && !r.inGit {
		temp.index = filepath.Join(dir, "index")
		err = copyIndex(r.index, temp.index)
	}
	if err != nil {
		discard()
		return nil, nil, storeError(err)
	}
	return temp.with(temp.objectEnv()...), discard, nil
}

func storeError(err error) error {
	return fmt.Errorf("keep snapshots: %w; make room, or make the folder writable", err)
}

// cleanEnv drops git's variables, since a git hook runs us with some that point at its
// own repository. Those that say how to reach a remote stay.
func cleanEnv() []string {
	wanted := []string{"GIT_CONFIG", "GIT_EXEC_PATH=", "GIT_SSH", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_ALLOW_PROTOCOL="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		isWanted := slices.ContainsFunc(wanted, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
		return strings.HasPrefix(entry, "GIT_") && !isWanted
	})
	// A replace ref would show other content than a commit holds.
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0")
}

func (r *Repo) objects() string { return filepath.Join(r.store, "objects") }

func (r *Repo) objectEnv() []string {
	// Quoted, since a path may hold the colon that divides them.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var quoted []string
	for _, dir := range r.borrowed {
		quoted = append(quoted, `"`+escape.Replace(dir)+`"`)
	}
	return []string{"GIT_OBJECT_DIRECTORY=" + r.objects(), "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(quoted, ":")}
}

// with gives a Repo that runs git with more variables.
func (r *Repo) with(variables ...string) *Repo {
	other := *r
	other.env = slices.Concat(r.env, variables)
	return &other
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// command prepares git, with the user's settings overruled where they would write to the
// repository or change what we parse.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	var settings []string
	for _, setting := range []string{
		"core.fsmonitor=false", "core.hooksPath=/dev/null", "core.splitIndex=false", "index.sparse=false",
		"core.quotePath=false", "core.safecrlf=false", "core.looseCompression=1", "core.ignoreStat=false",
		"diff.suppressBlankEmpty=false", "pack.packSizeLimit=0", "core.bigFileThreshold=" + strconv.Itoa(MaxFileBytes),
		// The LFS filter would copy each file that it sees to .git/lfs.
		"filter.lfs.process=", "filter.lfs.clean=", "filter.lfs.required=false",
	} {
		settings = append(settings, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = r.root
	cmd.Env = r.env
	cmd.WaitDelay = time.Second
	return cmd
}

func (r *Repo) git(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return stdout.String(), gitError(ctx, args[0], stderr.String(), err)
}

func gitError(ctx context.Context, verb, stderr string, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git was not found, and pairhelm needs it to see what changed; install git 2.31 or later")
	}
	return fmt.Errorf("git %s: %s (%w)", verb, cmp.Or(strings.TrimSpace(stderr), "failed"), err)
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
	return slices.DeleteFunc(strings.Split(text, "\x00"), func(field string) bool { return field == "" })
}

// terminated joins the items of git's input, each followed by end.
func terminated(items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, end) + end
}

// literally makes pathspecs in which no character of a path is a wildcard.
func literally(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

// treeOrEmpty turns "" into the id of the empty tree, which depends on the repository's hash.
func (r *Repo) treeOrEmpty(ctx context.Context, tree string) (string, error) {
	if tree != "" {
		return tree, nil
	}
	return r.line(ctx, "hash-object", "-t", "tree", "--stdin")
}
