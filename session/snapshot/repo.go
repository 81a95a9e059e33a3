// Package snapshot records a project's uncommitted work. A snapshot is a git tree in a
// store of our own, so the user's index, refs and objects stay as they are.
package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/git"
)

// Repo is a project, in git or not, with its snapshots. It is safe for parallel use.
type Repo struct {
	History git.History
	Trees   git.Trees // Reads the project's commits and its snapshots alike.
	Store   Store
	Disk    Disk

	index string // Where a snapshot starts from; never written when it is the user's.
}

// Open prepares to keep snapshots of the project at root in the folder dir.
func Open(ctx context.Context, root, dir string) (*Repo, error) {
	store := Store{dir: dir, gitDir: dir, pins: filepath.Join(dir, "objects", pinsFolder)}
	if err := os.MkdirAll(store.objects(), 0o700); err != nil {
		return nil, git.StoreError(err)
	}
	run := git.In(root)
	if !git.IsTop(root) {
		history := git.History{Git: run.With("GIT_DIR="+dir, "GIT_WORK_TREE="+root)}
		var err error
		if !isFile(filepath.Join(dir, "HEAD")) {
			_, err = history.Git.Run(ctx, "", "init", "--quiet", "--template=")
		}
		return assemble(root, history, store, filepath.Join(dir, "index")), err
	}
	gitDir, index, err := locate(ctx, run, root)
	if err != nil {
		return nil, err
	}
	store.gitDir = gitDir
	store.borrowed = []string{filepath.Join(gitDir, "objects")}
	return assemble(root, git.History{Git: run, Exists: true}, store, indexInUse(index)), nil
}

// locate finds the folder with a repository's objects, and the work tree's index.
func locate(ctx context.Context, run git.Runner, root string) (gitDir, index string, err error) {
	gitDir = filepath.Join(root, ".git")
	if isFile(filepath.Join(gitDir, "config")) {
		return gitDir, filepath.Join(gitDir, "index"), nil
	}
	out, err := run.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-path", "index")
	gitDir, index, _ = strings.Cut(out, "\n")
	return gitDir, index, err
}

// indexInUse gives the index that git commit, or the user, has named in place of the usual
// one. A hook of another repository names that repository's, which is not meant.
func indexInUse(usual string) string {
	named := config.RealPath(os.Getenv("GIT_INDEX_FILE"))
	folder := filepath.Dir(named)
	isAnothers := isFile(filepath.Join(folder, "HEAD")) && folder != config.RealPath(filepath.Dir(usual))
	if !isFile(named) || isAnothers {
		return usual
	}
	return named
}

// assemble points git at the store and the index, and hands it to each part.
func assemble(root string, history git.History, store Store, index string) *Repo {
	// Quoted, since a path may hold the colon that divides them.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var alternates []string
	for _, objects := range store.borrowed {
		alternates = append(alternates, `"`+escape.Replace(objects)+`"`)
	}
	history.Git = history.Git.With(
		"GIT_OBJECT_DIRECTORY="+store.objects(),
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strings.Join(alternates, ":"),
		"GIT_INDEX_FILE="+index,
	)
	store.history = history
	store.trees = git.NewTrees(history.Git, store.gitDir, store.dir)
	return &Repo{
		History: history,
		Trees:   store.trees,
		Store:   store,
		Disk:    Disk{root: root, git: history.Git},
		index:   index,
	}
}

// Temporary gives a Repo that reads all that r can, and writes to a store that discard
// removes. Its snapshots can be read only through it.
func (r *Repo) Temporary() (repo *Repo, discard func(), err error) {
	dir, err := os.MkdirTemp(r.Store.dir, temporaryPrefix)
	if err != nil {
		return nil, nil, git.StoreError(err)
	}
	discard = func() { _ = os.RemoveAll(dir) }
	store := r.Store
	store.dir = dir
	store.borrowed = append([]string{r.Store.objects()}, r.Store.borrowed...)
	index := r.index
	err = os.Mkdir(store.objects(), 0o700)
	if err == nil && !r.History.Exists {
		index = filepath.Join(dir, "index")
		err = git.CopyIndex(r.index, index)
	}
	if err != nil {
		discard()
		return nil, nil, git.StoreError(err)
	}
	return assemble(r.Disk.root, r.History, store, index), discard, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
