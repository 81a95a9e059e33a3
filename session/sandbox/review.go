package sandbox

import (
	"context"
	"os"

	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// ForReview brings the project's review copy to what is wanted, and confines Codex to it.
// The caller holds the project's review lock.
func ForReview(ctx context.Context, root string, repo *snapshot.Repo, want Want) (*Sandbox, error) {
	if want.Masker == nil {
		masker, err := withhold.LoadMasker(root)
		if err != nil {
			return nil, err
		}
		want.Masker = &masker
	}
	s, _, err := openWith(*want.Masker)
	if err != nil {
		return nil, err
	}
	c := ReviewCopy(root)
	s.confineTo(c, root)
	s.maskPrompt = s.masker.Certain
	// If this fails, the next sync does it or says why not.
	s.cleanUps = append(s.cleanUps, func() { _ = c.emptyScratch() })
	_, err = c.sync(ctx, repo, want, s.masker)
	return s.closeOn(err)
}

// ProveReview makes the checks with which a review begins, on the copy as it is, or on empty
// folders in its place. It needs no lock.
func ProveReview(ctx context.Context, root string) error {
	s, _, err := open(root)
	if err != nil {
		return err
	}
	c := ReviewCopy(root)
	for _, folder := range []string{c.Project, c.Before, c.scratch} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return c.failure(err)
		}
	}
	s.confineTo(c, root)
	return s.Prove(ctx)
}

func (s *Sandbox) confineTo(c *Copy, root string) {
	s.access.Dir = c.Project
	s.access.Readable = []string{c.Project, c.Before}
	s.access.Temp = c.scratch
	s.access.Hidden = append(s.access.Hidden, root)
}
