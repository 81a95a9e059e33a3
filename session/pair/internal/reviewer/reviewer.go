// Package reviewer seats Codex in the reviewer's copy, where it can read nothing else of
// the project, and checks what it answers against the source.
package reviewer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair/internal/reviewcopy"
	"pairhelm/session/pair/internal/scope"
	"pairhelm/session/pair/internal/withhold"
	"pairhelm/session/worktree"
)

// Contents says what the copy must hold.
type Contents struct {
	Tree, BeforeTree string
	Includes         []string // Folders to copy even if git ignores them.
	Withheld         func(path string) bool

	changed, before []string
}

// Add notes a change under review, whose earlier version the reviewer may read too.
func (c *Contents) Add(change worktree.Change) {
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

// Desk is where a project's reviewer works. Its user must hold the project's review lock.
type Desk struct {
	Checkout *scope.Checkout
	State    string // The project's state folder.
}

// Copy is the project's one copy.
func (d Desk) Copy() *reviewcopy.Copy {
	return reviewcopy.New(filepath.Join(d.State, reviewcopy.Folder))
}

func (d Desk) sandbox() codex.Confinement {
	c := d.Copy()
	return codex.Confinement{Scratch: c.Scratch, Readable: []string{c.Before}, Hidden: []string{d.Checkout.Root}}
}

// CheckSandbox is the check that Seat makes, on the copy as it is, or on empty folders in
// its place. It needs no lock.
func (d Desk) CheckSandbox(ctx context.Context) error {
	settings, _ := config.Load() // Bad settings leave the defaults, and have a check of their own.
	c := d.Copy()
	for _, folder := range []string{c.Project, c.Before, c.Scratch} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return fmt.Errorf("make the reviewer's copy: %w; make room, or make the folder writable", err)
		}
	}
	return settings.Runner().CheckConfinement(ctx, c.Project, d.sandbox())
}

// Seat is a reviewer in a copy that is up to date, and that it has been shown to be able to read.
type Seat struct {
	runner  codex.Runner
	copy    *reviewcopy.Copy
	sandbox codex.Confinement
	root    string
	repo    *worktree.Repo
	masker  withhold.Masker
}

// Seat brings the copy up to date. It fails unless a command can run in the sandbox,
// since a reviewer whose every command fails still answers, and finds nothing.
func (d Desk) Seat(ctx context.Context, contents Contents) (*Seat, error) {
	settings, settingsErr := config.Load()
	repo, repoErr := d.Checkout.Repo(ctx)
	masker, maskerErr := withhold.LoadMasker(d.State)
	if err := cmp.Or(settingsErr, repoErr, maskerErr); err != nil {
		return nil, err
	}
	s := &Seat{runner: settings.Runner(), copy: d.Copy(), root: d.Checkout.Root, repo: repo, masker: masker}
	s.sandbox = d.sandbox()
	if _, err := s.runner.Locate(); err != nil {
		return nil, err
	}
	if err := s.fillCopy(ctx, contents); err != nil {
		return nil, err
	}
	return s, s.runner.CheckConfinement(ctx, s.copy.Project, s.sandbox)
}

func (s *Seat) fillCopy(ctx context.Context, contents Contents) error {
	tree, err := s.repo.WithFolders(ctx, contents.Tree, contents.Includes)
	if err != nil {
		return err
	}
	_, err = s.copy.Sync(ctx, s.repo, reviewcopy.Want{
		Tree:        tree,
		BeforeTree:  contents.BeforeTree,
		Changed:     contents.Focus(),
		BeforePaths: contents.before,
		Withheld:    contents.Withheld,
		MaskVersion: s.masker.Version(),
		Mask: func(path, text string) string {
			masked, _ := s.masker.File(path, text)
			return masked
		},
	})
	return err
}

// Run takes one turn, read-only and in the copy, whatever the request says.
func (s *Seat) Run(ctx context.Context, req codex.Request) (codex.Result, error) {
	req.Dir = s.copy.Project
	req.Confine = &s.sandbox
	req.Timeout = cmp.Or(req.Timeout, codex.TimeLimit(req.Effort))
	return s.runner.Run(ctx, req)
}

// Mask masks what a person or a model wrote.
func (s *Seat) Mask(text string) string { return s.masker.Prose(text) }

// Leave removes what the reviewer wrote. If that fails, the next Seat does it or says why not.
func (s *Seat) Leave() { _ = s.copy.EmptyScratch() }
