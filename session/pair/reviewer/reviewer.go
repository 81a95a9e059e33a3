// Package reviewer runs Codex in the reviewer's copy, where it can read nothing else of
// the project, and checks what it answers against the source.
package reviewer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/pair/scope"
	"pairhelm/session/sandbox"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// Contents says what the copy must hold.
type Contents struct {
	Tree, BeforeTree string
	Includes         []string // Folders to copy even if git ignores them.
	Withheld         func(path string) bool

	changed, before []string
}

// Add notes a change under review, whose earlier version the reviewer may read too.
func (c *Contents) Add(change git.Change) {
	c.changed = append(c.changed, change.Path)
	c.before = append(c.before, cmp.Or(change.OldPath, change.Path))
}

// Focus is what a partial copy is made around.
func (c Contents) Focus() []string {
	focus := slices.Clone(c.changed)
	for _, folder := range c.Includes {
		focus = append(focus, folder+"/")
	}
	return focus
}

// Workspace is where a project's reviewer works. Its user must hold the project's review lock.
type Workspace struct {
	Checkout *scope.Checkout
	State    string // The project's state folder.
}

// Copy is the project's one copy.
func (w Workspace) Copy() *sandbox.Copy {
	return sandbox.New(filepath.Join(w.State, sandbox.Folder))
}

func (w Workspace) sandbox() codex.Confinement {
	c := w.Copy()
	return codex.Confinement{Scratch: c.Scratch, Readable: []string{c.Before}, Hidden: []string{w.Checkout.Root}}
}

// CheckSandbox is the check that Prepare makes, on the copy as it is, or on empty folders in
// its place. It needs no lock.
func (w Workspace) CheckSandbox(ctx context.Context) error {
	settings, _ := config.Load() // Bad settings leave the defaults, and have a check of their own.
	c := w.Copy()
	for _, folder := range []string{c.Project, c.Before, c.Scratch} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return fmt.Errorf("make the reviewer's copy: %w; make room, or make the folder writable", err)
		}
	}
	return settings.Runner().CheckConfinement(ctx, c.Project, w.sandbox())
}

// Reviewer is Codex in a copy that is up to date, and that it has been shown to be able to read.
type Reviewer struct {
	runner  codex.Runner
	copy    *sandbox.Copy
	sandbox codex.Confinement
	root    string
	repo    *snapshot.Repo
	masker  withhold.Masker
}

// Prepare brings the copy up to date. It fails unless a command can run in the sandbox,
// since a reviewer whose every command fails still answers, and finds nothing.
func (w Workspace) Prepare(ctx context.Context, contents Contents) (*Reviewer, error) {
	settings, settingsErr := config.Load()
	repo, repoErr := w.Checkout.Repo(ctx)
	masker, maskerErr := withhold.LoadMasker(w.Checkout.Root)
	if err := cmp.Or(settingsErr, repoErr, maskerErr); err != nil {
		return nil, err
	}
	r := &Reviewer{
		runner:  settings.Runner(),
		copy:    w.Copy(),
		sandbox: w.sandbox(),
		root:    w.Checkout.Root,
		repo:    repo,
		masker:  masker,
	}
	if _, err := r.runner.Locate(); err != nil {
		return nil, err
	}
	if err := r.copy.MakeFolders(); err != nil {
		return nil, err
	}
	// The check needs only the folders, so it runs while they are filled.
	var check errgroup.Group
	check.Go(func() error { return r.checkSandbox(ctx) })
	return r, cmp.Or(r.fillCopy(ctx, contents), check.Wait())
}

func (r *Reviewer) checkSandbox(ctx context.Context) (err error) {
	r.sandbox, err = r.runner.WithInstallation(ctx, r.sandbox)
	if err != nil {
		return err
	}
	return r.runner.CheckConfinement(ctx, r.copy.Project, r.sandbox)
}

func (r *Reviewer) fillCopy(ctx context.Context, contents Contents) error {
	tree, err := r.repo.WithFolders(ctx, contents.Tree, contents.Includes)
	if err != nil {
		return err
	}
	_, err = r.copy.Sync(ctx, r.repo, sandbox.Want{
		Tree:        tree,
		BeforeTree:  contents.BeforeTree,
		Changed:     contents.Focus(),
		BeforePaths: contents.before,
		Withheld:    contents.Withheld,
		MaskVersion: r.masker.Version(),
		Mask: func(path, text string) string {
			masked, _ := r.masker.File(path, text)
			return masked
		},
	})
	return err
}

// Run takes one turn, read-only and in the copy, whatever the request says.
func (r *Reviewer) Run(ctx context.Context, req codex.Request) (codex.Result, error) {
	req.Dir = r.copy.Project
	req.Confine = &r.sandbox
	req.Timeout = cmp.Or(req.Timeout, codex.TimeLimit(req.Effort))
	return r.runner.Run(ctx, req)
}

// Mask masks what a person or a model wrote.
func (r *Reviewer) Mask(text string) string { return r.masker.Prose(text) }

// CleanUp removes what the reviewer wrote. If that fails, the next Prepare does it or says why not.
func (r *Reviewer) CleanUp() { _ = r.copy.EmptyScratch() }
