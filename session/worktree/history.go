package worktree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Head is where the work tree stands. Commit is empty before the first commit and
// outside git, and Branch is empty when HEAD is detached.
type Head struct {
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Head reads HEAD.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	if !r.inGit {
		return Head{}, nil
	}
	out, err := r.line(ctx, "rev-parse", "HEAD", "--abbrev-ref", "HEAD", "--")
	if err != nil {
		branch, err := r.line(ctx, "symbolic-ref", "--short", "HEAD")
		return Head{Branch: branch}, err
	}
	fields := strings.Fields(out)
	if fields[1] == "HEAD" {
		return Head{Commit: fields[0]}, nil
	}
	return Head{Commit: fields[0], Branch: fields[1]}, nil
}

// Resolve gives the commit for a name that the user gave.
func (r *Repo) Resolve(ctx context.Context, name string) (string, error) {
	if !r.inGit {
		return "", r.notInGit()
	}
	commit, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%q names no commit here; give a branch, tag or commit id that `git log` knows", name))
	}
	return commit, nil
}

// Parent gives a commit's first parent, or nothing for the first commit. It refuses one
// whose parent a shallow clone lacks, which would seem to add the whole repository.
func (r *Repo) Parent(ctx context.Context, commit string) (string, error) {
	parent, err := r.line(ctx, "rev-parse", "--verify", "--quiet", commit+"^")
	if !saidNo(err) {
		return parent, err
	}
	object, err := r.git(ctx, "", "cat-file", "commit", commit)
	header, _, _ := strings.Cut(object, "\n\n")
	if strings.Contains(header, "\nparent ") {
		return "", fmt.Errorf("this clone is shallow and lacks the parent of %.12s, so its change cannot be told; run `git fetch --deepen=1`, or `git fetch --unshallow`", commit)
	}
	return "", err
}

// ForkPoint is the commit at which the second of two named commits left the first.
func (r *Repo) ForkPoint(ctx context.Context, base, tip string) (string, error) {
	baseCommit, baseErr := r.Resolve(ctx, base)
	tipCommit, tipErr := r.Resolve(ctx, tip)
	if err := cmp.Or(baseErr, tipErr); err != nil {
		return "", err
	}
	fork, err := r.line(ctx, "merge-base", baseCommit, tipCommit)
	if !saidNo(err) {
		return fork, err
	}
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this clone is shallow and lacks the commit at which %s left %q; run `git fetch --unshallow`", tip, base)
	}
	return "", fmt.Errorf("%q shares no history with %s; name the branch that this one started from", base, tip)
}

// IsAncestor reports whether the history of tip holds a commit.
func (r *Repo) IsAncestor(ctx context.Context, commit, tip string) bool {
	if commit == "" || tip == "" {
		return commit == ""
	}
	_, err := r.git(ctx, "", "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// Has reports whether a tree or commit can still be read.
func (r *Repo) Has(ctx context.Context, tree string) bool {
	if tree == "" {
		return true
	}
	_, err := r.git(ctx, "", "cat-file", "-e", tree)
	return err == nil
}

// LogEntry is a commit with its message.
type LogEntry struct{ ID, Message string }

// String is the short id and the subject.
func (e LogEntry) String() string {
	subject, _, _ := strings.Cut(e.Message, "\n")
	return fmt.Sprintf("%.7s %.72q", e.ID, subject)
}

// Log lists, the newest first, at most limit commits that the tips have and the others
// lack. It passes over names that are empty or gone, and gives nothing if git fails.
func (r *Repo) Log(ctx context.Context, tips, others []string, limit int) []LogEntry {
	revisions := slices.DeleteFunc(slices.Clone(tips), func(id string) bool { return id == "" })
	if !r.inGit || len(revisions) == 0 {
		return nil
	}
	for _, other := range others {
		if other != "" {
			revisions = append(revisions, "^"+other)
		}
	}
	out, _ := r.git(ctx, terminated(revisions, "\n"), "log", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
		"-z", "--format=%H %B", "-n", strconv.Itoa(limit), "--stdin")
	var entries []LogEntry
	for _, entry := range splitNUL(out) {
		id, message, _ := strings.Cut(entry, " ")
		entries = append(entries, LogEntry{ID: id, Message: strings.TrimSpace(message)})
	}
	return entries
}

// BaseBranch names the branch that this one most likely started from, or nothing.
func (r *Repo) BaseBranch(ctx context.Context) string {
	if !r.inGit {
		return ""
	}
	remoteDefault, _ := r.line(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	names := []string{"main", "master", "trunk", "develop", "origin/main", "origin/master"}
	if remoteDefault != "" {
		names = []string{strings.TrimPrefix(remoteDefault, "origin/"), remoteDefault}
	}
	// The nearest wins, since a local branch may lag behind its remote.
	base := ""
	fewest := 0
	for _, name := range names {
		out, _ := r.line(ctx, "rev-list", "--count", "--end-of-options", name+"..HEAD", "--")
		ahead, _ := strconv.Atoi(out)
		if ahead > 0 && (base == "" || ahead < fewest) {
			base = name
			fewest = ahead
		}
	}
	return base
}
