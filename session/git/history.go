package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// History reads a project's commits and branches.
type History struct {
	Git    Runner
	Exists bool // False for a project outside git.
}

// Require is the error for a project that has no history.
func (h History) Require() error {
	if h.Exists {
		return nil
	}
	return fmt.Errorf("%s is not in a git repository, so it has no staged work, branches or commits; review its uncommitted work", h.Git.dir)
}

// Head is where the work tree stands. Commit is empty before the first commit and
// outside git, and Branch is empty when HEAD is detached.
type Head struct {
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Head reads HEAD.
func (h History) Head(ctx context.Context) (Head, error) {
	if !h.Exists {
		return Head{}, nil
	}
	out, err := h.Git.Line(ctx, "rev-parse", "HEAD", "--abbrev-ref", "HEAD", "--")
	if err != nil {
		branch, err := h.Git.Line(ctx, "symbolic-ref", "--short", "HEAD")
		return Head{Branch: branch}, err
	}
	fields := strings.Fields(out)
	if fields[1] == "HEAD" {
		return Head{Commit: fields[0]}, nil
	}
	return Head{Commit: fields[0], Branch: fields[1]}, nil
}

// Resolve gives the commit for a name that the user gave.
func (h History) Resolve(ctx context.Context, name string) (string, error) {
	if err := h.Require(); err != nil {
		return "", err
	}
	commit, err := h.Git.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%q names no commit here; give a branch, tag or commit id that `git log` knows", name))
	}
	return commit, nil
}

// Parent gives a commit's first parent, or nothing for the first commit. It refuses one
// whose parent a shallow clone lacks, which would seem to add the whole repository.
func (h History) Parent(ctx context.Context, commit string) (string, error) {
	parent, err := h.Git.Line(ctx, "rev-parse", "--verify", "--quiet", commit+"^")
	if !SaidNo(err) {
		return parent, err
	}
	object, err := h.Git.Run(ctx, "", "cat-file", "commit", commit)
	header, _, _ := strings.Cut(object, "\n\n")
	if strings.Contains(header, "\nparent ") {
		return "", fmt.Errorf("this clone is shallow and lacks the parent of %.12s, so its change cannot be told; run `git fetch --deepen=1`, or `git fetch --unshallow`", commit)
	}
	return "", err
}

// ForkPoint is the commit at which the second of two named commits left the first.
func (h History) ForkPoint(ctx context.Context, base, tip string) (string, error) {
	baseCommit, baseErr := h.Resolve(ctx, base)
	tipCommit, tipErr := h.Resolve(ctx, tip)
	if err := cmp.Or(baseErr, tipErr); err != nil {
		return "", err
	}
	fork, err := h.Git.Line(ctx, "merge-base", baseCommit, tipCommit)
	if !SaidNo(err) {
		return fork, err
	}
	if shallow, _ := h.Git.Line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this clone is shallow and lacks the commit at which %s left %q; run `git fetch --unshallow`", tip, base)
	}
	return "", fmt.Errorf("%q shares no history with %s; name the branch that this one started from", base, tip)
}

// IsAncestor reports whether the history of tip holds a commit.
func (h History) IsAncestor(ctx context.Context, commit, tip string) bool {
	if commit == "" || tip == "" {
		return commit == ""
	}
	_, err := h.Git.Run(ctx, "", "merge-base", "--is-ancestor", commit, tip)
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
func (h History) Log(ctx context.Context, tips, others []string, limit int) []LogEntry {
	revisions := slices.DeleteFunc(slices.Clone(tips), func(id string) bool { return id == "" })
	if !h.Exists || len(revisions) == 0 {
		return nil
	}
	for _, other := range others {
		if other != "" {
			revisions = append(revisions, "^"+other)
		}
	}
	out, _ := h.Git.Run(ctx, Terminated(revisions, "\n"), "log", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
		"-z", "--format=%H %B", "-n", strconv.Itoa(limit), "--stdin")
	var entries []LogEntry
	for _, entry := range SplitNUL(out) {
		id, message, _ := strings.Cut(entry, " ")
		entries = append(entries, LogEntry{ID: id, Message: strings.TrimSpace(message)})
	}
	return entries
}

// BaseBranch names the branch that this one most likely started from, or nothing.
func (h History) BaseBranch(ctx context.Context) string {
	if !h.Exists {
		return ""
	}
	remoteDefault, _ := h.Git.Line(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	names := []string{"main", "master", "trunk", "develop", "origin/main", "origin/master"}
	if remoteDefault != "" {
		names = []string{strings.TrimPrefix(remoteDefault, "origin/"), remoteDefault}
	}
	// The nearest wins, since a local branch may lag behind its remote.
	base := ""
	fewest := 0
	for _, name := range names {
		out, _ := h.Git.Line(ctx, "rev-list", "--count", "--end-of-options", name+"..HEAD", "--")
		ahead, _ := strconv.Atoi(out)
		if ahead > 0 && (base == "" || ahead < fewest) {
			base = name
			fewest = ahead
		}
	}
	return base
}

// RemoteCopies names the branches of the same name that a local branch follows, or that the
// usual remotes have.
func (h History) RemoteCopies(ctx context.Context, branch string) []string {
	const remotes = "refs/remotes/"
	out, _ := h.Git.Line(ctx, "for-each-ref", "--format=%(refname) %(upstream)",
		"refs/heads/"+branch, remotes+"origin/"+branch, remotes+"upstream/"+branch)
	refs := strings.Fields(out)
	if !slices.Contains(refs, "refs/heads/"+branch) {
		return nil
	}
	var copies []string
	for _, ref := range refs {
		if name, isRemote := strings.CutPrefix(ref, remotes); isRemote && strings.HasSuffix(name, "/"+branch) && !slices.Contains(copies, name) {
			copies = append(copies, name)
		}
	}
	return copies
}

// Remotes gives the URL of each remote by its name, as configured: url.insteadOf is not applied.
func (h History) Remotes(ctx context.Context) (map[string]string, error) {
	remotes := map[string]string{}
	if !h.Exists {
		return remotes, nil
	}
	out, err := h.Git.Run(ctx, "", "config", "-z", "--get-regexp", `^remote\..*\.url$`)
	if err != nil && !SaidNo(err) {
		return nil, err
	}
	for _, entry := range SplitNUL(out) {
		key, url, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		// Git fetches from the first of several.
		if remotes[name] == "" {
			remotes[name] = url
		}
	}
	return remotes, nil
}
