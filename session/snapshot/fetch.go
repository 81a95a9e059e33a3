package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
	"unicode"

	"pairhelm/session/git"
)

const fetchLimit = 5 * time.Minute

// ErrSlowFetch marks a fetch that was given up for the time that it took.
var ErrSlowFetch = errors.New("git fetch did not end")

// Source is where a fetch goes.
type Source struct {
	Remote string // A name or a URL.
	// CredentialHelper, if set, takes the place of the user's own, which would store what it gives.
	CredentialHelper string
}

// Fetch downloads refs, such as refs/pull/7/head, or commits into our store. Afterwards
// they are known by their ids only: no ref is made, and the user's repository is not
// written.
func (s Store) Fetch(ctx context.Context, source Source, refs ...string) error {
	if err := s.history.Require(); err != nil {
		return err
	}
	if err := checkFetch(source.Remote, refs); err != nil {
		return err
	}
	unlock, err := s.lockForWriting(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	limited, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	args := []string{
		"-c", "fetch.unpackLimit=1", "-c", "credential.interactive=false", "-c", "fetch.bundleURI=",
		"fetch", "--quiet", "--refmap=", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-prune-tags",
		"--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph", "--no-filter", "--", source.Remote,
	}
	if source.CredentialHelper != "" {
		args = append([]string{"-c", "credential.helper=", "-c", "credential.helper=" + source.CredentialHelper}, args...)
	}
	cmd := s.trees.Git.With("GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never").Command(limited, append(args, refs...)...)
	// With no terminal, neither git nor ssh can ask for a password.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		// A shared ssh connection may outlive git, and hold its output open.
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("%w within %.0f minutes; check the connection, or run `git fetch` first so that less is left", ErrSlowFetch, fetchLimit.Minutes())
	}
	return fmt.Errorf("%w; check that `git fetch` works here without asking for a password", git.Failure(ctx, "fetch", string(out), err))
}

// checkFetch refuses what git would take for a flag, a pattern, or a ref of the user's to write.
func checkFetch(remote string, refs []string) error {
	if remote == "" || remote[0] == '-' || strings.ContainsFunc(remote, unicode.IsControl) {
		return fmt.Errorf("%q is not a remote; give its name or URL", remote)
	}
	if len(refs) == 0 {
		return errors.New("nothing to fetch; give a ref or a commit id")
	}
	for _, ref := range refs {
		// "tag" would make git store the next ref as a tag.
		if ref == "" || ref == "tag" || strings.ContainsAny(ref[:1], "-+") || strings.ContainsAny(ref, ":*^ ") || strings.ContainsFunc(ref, unicode.IsControl) {
			return fmt.Errorf("%q cannot be fetched; give a full ref or a commit id", ref)
		}
	}
	return nil
}
