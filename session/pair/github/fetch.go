package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pairhelm/session/snapshot"
)

// Fetch asks for a pull request, and brings its head and its base into our own store.
// The user's refs, index and files stay as they are.
func Fetch(ctx context.Context, repo *snapshot.Repo, root string, number int) (PullRequest, error) {
	pr, err := View(ctx, root, number)
	if err != nil {
		return pr, err
	}
	return pr, pr.FetchCommits(ctx, repo)
}

// FetchCommits is the second half of Fetch. It fetches even commits that the store has,
// since the store does not keep their history.
func (pr PullRequest) FetchCommits(ctx context.Context, repo *snapshot.Repo) error {
	remotes, err := repo.History.Remotes(ctx)
	if err != nil {
		return err
	}
	remote := pr.remoteAmong(remotes)
	sources := []snapshot.Source{{Remote: remote}, {Remote: remote, CredentialHelper: ghCredentials}}
	if isSSH(remotes[remote]) {
		// gh's token is of no use over SSH.
		sources = append(sources, snapshot.Source{Remote: pr.cloneURL(), CredentialHelper: ghCredentials})
	}
	var first error
	for _, source := range sources {
		err := pr.fetchFrom(ctx, repo, source)
		if err == nil || ctx.Err() != nil {
			return err
		}
		first = cmp.Or(first, err)
		if errors.Is(err, snapshot.ErrSlowFetch) {
			break
		}
	}
	return fmt.Errorf("fetch %s from %s, with git's credentials and with gh's: %w", pr.Name(), remote, first)
}

const ghCredentials = "!gh auth git-credential"

func isSSH(address string) bool {
	return strings.HasPrefix(address, "ssh://") || strings.Contains(address, ":") && !strings.Contains(address, "://")
}

func (pr PullRequest) cloneURL() string {
	return fmt.Sprintf("https://%s/%s.git", pr.host, pr.repository)
}

func (pr PullRequest) fetchFrom(ctx context.Context, repo *snapshot.Repo, source snapshot.Source) error {
	hasBoth := func() bool { return repo.Trees.Has(ctx, pr.HeadCommit) && repo.Trees.Has(ctx, pr.BaseCommit) }
	// The base repository has the first ref for a fork's pull request too.
	refErr := repo.Store.Fetch(ctx, source, fmt.Sprintf("refs/pull/%d/head", pr.Number), "refs/heads/"+pr.BaseRef)
	if refErr == nil && hasBoth() {
		return nil
	}
	// A ref may lag behind the API, or its branch may be gone.
	err := repo.Store.Fetch(ctx, source, pr.HeadCommit, pr.BaseCommit)
	if err != nil && !hasBoth() {
		return cmp.Or(refErr, err)
	}
	return nil
}

// remoteAmong picks the remote that is the base repository, so that the user's own way of
// signing in to it is used. A remote's host may be an alias, so only its path must agree.
func (pr PullRequest) remoteAmong(remotes map[string]string) string {
	repository := strings.ToLower(pr.repository)
	byPath, local := "", ""
	for _, name := range slices.Sorted(maps.Keys(remotes)) {
		address := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(remotes[name]), "/"), ".git")
		samePath := strings.HasSuffix(address, "/"+repository) || strings.HasSuffix(address, ":"+repository)
		switch {
		case samePath && strings.Contains(address, strings.ToLower(pr.host)):
			return name
		case samePath:
			byPath = cmp.Or(byPath, name)
		case strings.HasPrefix(address, "/") || strings.HasPrefix(address, "file://"):
			// A mirror on disk can have any name.
			local = cmp.Or(local, name)
		}
	}
	return cmp.Or(byPath, local, pr.cloneURL())
}
