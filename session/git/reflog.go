package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxReflogEntries = 1000
	// A mark covers several entries, since one may be repeated within a second.
	markEntries = 5
)

// Reflog is how HEAD has moved in this work tree, the newest entry first.
type Reflog []string

// Position reads HEAD and its reflog, which is empty where git keeps none.
func (h History) Position(ctx context.Context) (Head, Reflog, error) {
	if !h.Exists {
		return Head{}, nil, nil
	}
	out, _ := h.Git.Run(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "-n", fmt.Sprint(maxReflogEntries),
		"--decorate=short", "--decorate-refs=HEAD", "--decorate-refs=refs/heads/", "-z", "--format=%D%n%H %gd %gs", "HEAD", "--")
	var (
		head Head
		log  Reflog
	)
	for _, entry := range SplitNUL(out) {
		names, entry, _ := strings.Cut(entry, "\n")
		log = append(log, entry)
		// The commit that HEAD is at has "HEAD" or "HEAD -> branch" first among its names.
		if first, _, _ := strings.Cut(names, ", "); first == "HEAD" || strings.HasPrefix(first, "HEAD -> ") {
			head.Commit, _, _ = strings.Cut(entry, " ")
			_, head.Branch, _ = strings.Cut(first, " -> ")
		}
	}
	if head.Commit != "" {
		return head, log, nil
	}
	head, err := h.Head(ctx)
	return head, log, err
}

// Reflog is Position for the reflog alone.
func (h History) Reflog(ctx context.Context) Reflog {
	_, log, _ := h.Position(ctx)
	return log
}

// Mark names the newest entry, so that Since can find it again.
func (log Reflog) Mark() string {
	if len(log) == 0 {
		return ""
	}
	newest := log[:min(len(log), markEntries)]
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(newest, "\n"))))
}

// Visited reports whether HEAD has been at a commit.
func (log Reflog) Visited(commit string) bool {
	return slices.ContainsFunc(log, func(entry string) bool { return strings.HasPrefix(entry, commit) })
}

func (log Reflog) entry(i int) (commit, subject string) {
	commit, rest, _ := strings.Cut(log[i], " ")
	_, subject, _ = strings.Cut(rest, " ")
	return commit, subject
}

// Moves is what happened to HEAD over some time.
type Moves struct {
	// Made are the commits that were made here: also by a cherry-pick or a rebase.
	Made []string
	// Jump names the latest move to a commit that was not, such as "pull". It is empty if
	// there was none, or if the reflog does not tell.
	Jump string
}

var (
	makesCommit = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(commit|cherry-pick|revert|am)\b|^(rebase|pull)\b.*\((pick|reword|edit|squash|fixup|continue|merge)\): `)
	})
	jumpVerb = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(checkout|pull|merge|rebase|reset|clone|fetch)\b`)
	})
)

// Since tells what has happened since a mark. Without one, or if the mark is gone, it
// goes by the last time that HEAD was at the commit.
func (log Reflog) Since(commit, mark string) Moves {
	var moves Moves
	for i := range log.position(commit, mark) {
		here, subject := log.entry(i)
		if makesCommit().MatchString(subject) {
			moves.Made = append(moves.Made, here)
			if strings.HasPrefix(subject, "commit (merge)") {
				moves.Jump = cmp.Or(moves.Jump, "merge")
			}
			continue
		}
		// A stash, a new branch and a renamed one leave HEAD where it was.
		if i+1 < len(log) && strings.HasPrefix(log[i+1], here) {
			continue
		}
		jump := jumpVerb().FindString(subject)
		if jump == "" {
			// Another tool has moved HEAD, perhaps to a commit that it has just made.
			moves.Made = append(moves.Made, here)
			continue
		}
		moves.Jump = cmp.Or(moves.Jump, strings.Replace(jump, "checkout", "branch switch", 1))
	}
	return moves
}

// position counts the entries that are newer than a reading. It is 0 if that is not there.
func (log Reflog) position(commit, mark string) int {
	if commit == "" {
		return len(log)
	}
	for i := 0; i < len(log) && mark != ""; i++ {
		if log[i:].Mark() == mark {
			return i
		}
	}
	return max(0, slices.IndexFunc(log, func(entry string) bool { return strings.HasPrefix(entry, commit) }))
}

// Below goes down from tip over the given commits, and gives the first commit that is not
// one of them, or that is a merge. That is nothing if they reach the first commit.
func (h History) Below(ctx context.Context, tip string, commits []string) (string, error) {
	if !slices.Contains(commits, tip) {
		return tip, nil
	}
	out, err := h.Git.Run(ctx, "", "rev-list", "--first-parent", "--parents", "-n", fmt.Sprint(len(commits)+1), tip, "--")
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		if !slices.Contains(commits, ids[0]) || len(ids) > 2 {
			return ids[0], err
		}
	}
	return "", err
}

// Split parts commits into those that the history of tip holds, and the rest. It drops
// those that git no longer has.
func (h History) Split(ctx context.Context, commits []string, tip string) (inside, outside []string, err error) {
	if len(commits) == 0 {
		return nil, nil, nil
	}
	input := Terminated(commits, "\n")
	existing, err := h.Git.Run(ctx, input, "rev-list", "--ignore-missing", "--no-walk", "--stdin")
	if err != nil {
		return nil, nil, err
	}
	if tip != "" {
		input += "^" + tip + "\n"
	}
	beyond, err := h.Git.Run(ctx, input, "rev-list", "--ignore-missing", "--stdin")
	for commit := range strings.FieldsSeq(existing) {
		if strings.Contains(beyond, commit) {
			outside = append(outside, commit)
		} else {
			inside = append(inside, commit)
		}
	}
	return inside, outside, err
}

// OnBranches picks out the commits that a branch holds, unlike those that an amend or a
// rebase has replaced.
func (h History) OnBranches(ctx context.Context, commits []string) []LogEntry {
	if len(commits) == 0 {
		return nil
	}
	replaced, _ := h.Git.Run(ctx, Terminated(commits, "\n"), "rev-list", "--stdin", "--not", "--branches")
	var entries []LogEntry
	for _, commit := range commits {
		if !strings.Contains(replaced, commit) {
			entries = append(entries, h.Log(ctx, []string{commit}, nil, 1)...)
		}
	}
	return entries
}

// Touched lists the files that commits change. For a merge, those are the files that
// differ from all of its parents.
func (h History) Touched(ctx context.Context, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := h.Git.Run(ctx, Terminated(commits, "\n"), "diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id", "--name-only", "-z")
	return SplitNUL(out), err
}
