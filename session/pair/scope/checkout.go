package scope

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

// Checkout is the user's folder, whose repository is opened at first need. It is safe for
// parallel use.
type Checkout struct {
	Root  string
	Run   Run // The agent's, if this process has one.
	store string

	mu   sync.Mutex
	repo *snapshot.Repo
}

// NewCheckout will keep the snapshots of the project at root in the folder store.
func NewCheckout(root, store string) *Checkout {
	c := &Checkout{Root: root, store: store}
	c.Run.checkout = c
	return c
}

// Repo opens the repository.
func (c *Checkout) Repo(ctx context.Context) (*snapshot.Repo, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.repo != nil {
		return c.repo, nil
	}
	if c.isHome() {
		return nil, fmt.Errorf("%s is not a project, and all of it would count as new work; go to a project's folder", c.Root)
	}
	repo, err := snapshot.Open(ctx, c.Root, c.store)
	if err != nil {
		return nil, err
	}
	c.repo = repo
	return repo, nil
}

// Glance is Repo for looking only: its snapshots are gone once done is called.
func (c *Checkout) Glance(ctx context.Context) (repo *snapshot.Repo, done func(), err error) {
	repo, err = c.Repo(ctx)
	if err != nil {
		return nil, nil, err
	}
	return repo.Temporary()
}

// isHome reports the home folder or the root, unless that is a repository.
func (c *Checkout) isHome() bool {
	if _, err := os.Lstat(filepath.Join(c.Root, ".git")); err == nil {
		return false
	}
	home := os.Getenv("HOME")
	return c.Root == "/" || home != "" && c.Root == config.RealPath(home)
}

// Relative gives a path from the root, and whether it lies inside the project.
func (c *Checkout) Relative(path string) (string, bool) {
	inside, err := filepath.Rel(c.Root, config.RealPath(path))
	return inside, err == nil && filepath.IsLocal(inside)
}

// RelativeName is Relative for a file that may be gone, with its folders.
func (c *Checkout) RelativeName(path string) (string, bool) {
	existing, _ := filepath.Abs(path)
	gone := ""
	for {
		if _, err := os.Stat(existing); err == nil || existing == "/" {
			break
		}
		gone = filepath.Join(filepath.Base(existing), gone)
		existing = filepath.Dir(existing)
	}
	name, inside := c.Relative(existing)
	return filepath.Join(name, gone), inside
}

// CheckFolders refuses include directories that are not folders of the project.
func (c *Checkout) CheckFolders(dirs []string) error {
	for _, dir := range dirs {
		full := filepath.Join(c.Root, dir)
		info, err := os.Stat(full)
		_, inside := c.Relative(full)
		if err != nil || !inside || !info.IsDir() {
			return fmt.Errorf("the include directory %q is not a folder inside %s; name it from there, or leave it out", dir, c.Root)
		}
	}
	return nil
}

// Default is the scope to offer: the uncommitted work, or the branch if none of that counts.
func (c *Checkout) Default(ctx context.Context, counts func(git.Change) bool) Scope {
	repo, done, err := c.Glance(ctx)
	if err != nil {
		return Scope{}
	}
	defer done()
	span, err := Scope{}.Resolve(ctx, repo, ResolveInput{})
	if err != nil {
		return Scope{}
	}
	changes, err := repo.Trees.DiffWithin(ctx, span.Origin, span.Target, git.CountOnly)
	if err != nil || slices.ContainsFunc(changes, counts) {
		return Scope{}
	}
	if base := repo.History.BaseBranch(ctx); base != "" {
		return Scope{Kind: Branch, Ref: base}
	}
	return Scope{}
}
