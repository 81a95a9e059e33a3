package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pairhelm/session/git"
)

// FirstChange gives up on a larger file, which would not be quick to show.
const maxFirstBytes = 4 << 20

// FirstChange gives the first file, by path, that differs between a tree and the disk, with
// its text. It takes no snapshot, so that a screen has something to show at once. It finds
// no rename, and gives up on all but plain text.
func (r *Repo) FirstChange(ctx context.Context, base string) (change git.Change, text string, found bool) {
	if !r.History.Exists {
		return change, "", false
	}
	var (
		meanwhile errgroup.Group
		staged    string
	)
	meanwhile.Go(func() (err error) {
		staged, err = r.Disk.git.Run(ctx, "", "diff-index", "--cached", "-z", "--name-only", base, "--")
		return err
	})
	s, err := r.Disk.survey(ctx)
	if cmp.Or(meanwhile.Wait(), err) != nil || staged == "" && len(s.changed) == 0 {
		return change, "", false
	}
	change = git.Change{Path: slices.Min(append(git.SplitNUL(staged), s.changed...)), Status: "modified"}
	text, isText := r.Disk.plainText(change.Path)
	switch {
	case !isText:
		return change, "", false
	case slices.Contains(s.untracked, change.Path):
		change.Status = "added"
		change.Patch = additionOf(text)
	default:
		change.Patch, err = r.Disk.git.Run(ctx, "", append([]string{"diff-index", "--patch", base, "--"}, git.Literally([]string{change.Path})...)...)
	}
	return change, text, err == nil && len(change.Lines()) > 0
}

// plainText takes a deleted file for an empty one.
func (d Disk) plainText(file string) (text string, ok bool) {
	info, err := os.Lstat(d.path(file))
	if os.IsNotExist(err) {
		return "", true
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFirstBytes || d.beyondLink(file) {
		return "", false
	}
	data, err := os.ReadFile(d.path(file))
	return string(data), err == nil && git.IsText(data)
}

func additionOf(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, "+"+line)
	}
	return fmt.Sprintf("@@ -0,0 +1,%d @@\n%s", len(lines), strings.Join(lines, ""))
}
