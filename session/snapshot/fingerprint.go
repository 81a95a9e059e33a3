package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"pairhelm/session/git"
)

// Fingerprint changes whenever Snapshot or Head would, and stores nothing. It may also
// change when they would not, as when a file is staged.
func (r *Repo) Fingerprint(ctx context.Context) (string, error) {
	// A file system's clock can miss a second edit in the same instant, so the content
	// is read too, as far as that is cheap.
	const (
		maxReadFiles = 200
		maxReadBytes = 256 << 10
	)
	head, err := r.History.Head(ctx)
	if err != nil {
		return "", err
	}
	disk := r.Disk
	if !r.History.Exists {
		// Our own index moves with each snapshot, which is no edit.
		disk = disk.beside(filepath.Join(r.Store.dir, "no-index"))
	}
	s, err := disk.survey(ctx)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, _ = io.WriteString(sum, head.Commit+" "+head.Branch+"\x00"+git.Terminated(s.tracked, "\x00"))
	for i, file := range slices.Concat(s.changed, s.assumed, s.skipped) {
		var stat unix.Stat_t
		err := unix.Lstat(disk.path(file), &stat)
		_, _ = fmt.Fprintln(sum, file, err, stat.Mode)
		switch fileType := stat.Mode & unix.S_IFMT; {
		case fileType == unix.S_IFDIR:
			_, _ = io.WriteString(sum, disk.commitOf(ctx, file))
		case fileType == unix.S_IFREG && i < maxReadFiles && stat.Size <= maxReadBytes && hashFile(sum, disk.path(file)):
			// The content says it all.
		default:
			_, _ = fmt.Fprintln(sum, stat.Size, stat.Ino, stat.Mtim, stat.Ctim)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), ctx.Err()
}

// StagedFingerprint changes whenever Staged or Head would, and stores nothing.
func (r *Repo) StagedFingerprint(ctx context.Context) (string, error) {
	if err := r.History.Require(); err != nil {
		return "", err
	}
	head, err := r.History.Head(ctx)
	if err != nil {
		return "", err
	}
	base, err := r.Trees.OrEmpty(ctx, head.Commit)
	if err != nil {
		return "", err
	}
	staged, err := r.Trees.Git.Run(ctx, "", "diff-index", "--cached", "-z", "--raw", "--ita-invisible-in-index", "--ignore-submodules=none", base, "--")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(head.Commit + " " + head.Branch + "\x00" + staged))
	return hex.EncodeToString(sum[:]), nil
}

func hashFile(sum io.Writer, file string) bool {
	data, err := os.ReadFile(file)
	_, _ = sum.Write(data)
	return err == nil
}
