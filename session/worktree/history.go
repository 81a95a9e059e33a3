package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Head is where the work tree stands. Commit is empty before the first commit and
// outside git, and Branch is empty when HEAD is detached.
type Head struct {
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Head reads HEAD.
func (r *Repo) Head(ctx context.Context) (head Head, err error) {
	if !r.inGit {
		return Head{}, nil
	}
	if out, err := r.line(ctx, "rev-parse", "HEAD", "--abbrev-ref", "HEAD", "--"); err == nil {
		fields := strings.Fields(out)
		if head.Commit = fields[0]; fields[1] != "HEAD" {
			head.Branch = fields[1]
		}
		return head, nil
	}
	head.Branch, err = r.line(ctx, "symbolic-ref", "--short", "HEAD")
	return head, err
}

// Jump says what moved HEAD between two readings, such as "pull". It is empty when
// nothing did but commits.
func (r *Repo) Jump(ctx context.Context, from, to Head) string {
	switch {
	case from == to:
		return ""
	case from.Branch != to.Branch:
		return "branch switch"
	}
	_, jump := r.retrace(ctx, from, to)
	return jump
}

// BeforeCommits is where the commits start that have been made here since a reading: at
// that reading, or where a later jump landed.
func (r *Repo) BeforeCommits(ctx context.Context, from, to Head) string {
	if from.Commit == to.Commit {
		return to.Commit
	}
	commit, _ := r.retrace(ctx, from, to)
	return commit
}

// retrace follows the reflog back over commits, to from or to the first jump on the way.
func (r *Repo) retrace(ctx context.Context, from, to Head) (commit, jump string) {
	log, _ := r.git(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "-n", "1000", "--format=%H %gs", "HEAD", "--")
	lines := strings.Split(strings.TrimSpace(log), "\n")
	for i, line := range lines {
		commit, subject, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(subject, ":")
		verb, _, _ := strings.Cut(action, " ")
		switch {
		case commit == "":
		case commit == from.Commit, action == "commit (initial)" && from.Commit == "":
			return from.Commit, ""
		case i+1 < len(lines) && strings.HasPrefix(lines[i+1], commit):
			// HEAD stayed where it was, as it does for a stash.
		case action == "commit (merge)":
			return commit, "merge"
		case verb != "commit":
			return commit, cmp.Or(verb, "move of HEAD")
		}
	}
	return to.Commit, "move of HEAD"
}

// Commit resolves a name that the user gave, and gives its first parent too, if any.
func (r *Repo) Commit(ctx context.Context, name string) (commit, parent string, err error) {
	if !r.inGit {
		return "", "", r.notInGit()
	}
	if commit, err = r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); err != nil {
		return "", "", cmp.Or(ctx.Err(), fmt.Errorf("%q names no commit here; give a branch, tag or commit id that `git log` knows", name))
	}
	if parent, err = r.line(ctx, "rev-parse", "--verify", "--quiet", commit+"^"); saidNo(err) {
		err = nil
	}
	return commit, parent, err
}

// MergeBase is the commit at which HEAD left the named branch.
func (r *Repo) MergeBase(ctx context.Context, name string) (string, error) {
	commit, _, err := r.Commit(ctx, name)
	if err != nil {
		return "", err
	}
	base, err := r.line(ctx, "merge-base", commit, "HEAD")
	if saidNo(err) {
		err = fmt.Errorf("%q shares no history with HEAD; name the branch that this one started from", name)
	}
	return base, err
}

// Has reports whether a tree or commit can still be read.
func (r *Repo) Has(ctx context.Context, tree string) bool {
	if tree == "" {
		return true
	}
	_, err := r.git(ctx, "", "cat-file", "-e", tree)
	return err == nil
}
