package undo

import (
	"context"
	"strings"

	"pairhelm/session/git"
)

// Checkout is where HEAD was when a change was made. It is zero where there is no commit.
// Lines alone cannot tell a file that has a change from one that reads the same by itself.
type Checkout struct {
	Commit string `json:"commit"`
	Branch string `json:"branch"` // A full ref, or HEAD if that was detached.
}

func checkoutOf(ctx context.Context, root string) Checkout {
	if !git.IsTop(root) {
		return Checkout{}
	}
	out, err := git.In(root).Line(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	commit, branch, found := strings.Cut(out, "\n")
	if err != nil || !found {
		return Checkout{}
	}
	return Checkout{Commit: commit, Branch: branch}
}

// isLeft reports that another branch is checked out, which did not grow from this one. A branch
// that is gone may have been renamed or squashed, so then the files alone decide.
func (c Checkout) isLeft(ctx context.Context, root string) bool {
	if c.Commit == "" || checkoutOf(ctx, root).Branch == c.Branch {
		return false
	}
	_, goneErr := git.In(root).Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", c.Branch)
	_, err := git.In(root).Line(ctx, "merge-base", "--is-ancestor", "--end-of-options", c.Commit, "HEAD")
	return goneErr == nil && git.SaidNo(err)
}

// had reports whether a file had exactly this content in the commit, as it has again after a stash.
func (c Checkout) had(ctx context.Context, root, path string, content []byte) bool {
	if c.Commit == "" {
		return false
	}
	id, err := git.In(root).Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", c.Commit+":"+path)
	return err == nil && isBlob(id, content)
}
