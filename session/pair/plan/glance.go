package plan

import (
	"context"

	"pairhelm/session/snapshot"
)

// glance takes a snapshot of the user's files that only repo can read, and that done removes.
func glance(ctx context.Context, base *snapshot.Repo) (repo *snapshot.Repo, tree string, done func(), err error) {
	repo, done, err = base.Temporary()
	if err != nil {
		return nil, "", nil, err
	}
	tree, err = repo.Snapshot(ctx)
	if err != nil {
		done()
		return nil, "", nil, err
	}
	return repo, tree, done, nil
}
