package post

import (
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/github"
)

// Diff holds the lines that can carry a comment: those in a hunk, context included.
type Diff struct {
	hunks   map[line]int      // Which hunk of its file a line is in, from 1.
	renamed map[string]string // New paths by old ones.
	files   map[string]bool
}

type line struct {
	path   string
	side   github.Side
	number int
}

// NewDiff reads the files' hunks.
func NewDiff(files []github.File) Diff {
	d := Diff{hunks: map[line]int{}, renamed: map[string]string{}, files: map[string]bool{}}
	for _, file := range files {
		d.files[file.Path] = true
		if file.OldPath != "" {
			d.renamed[file.OldPath] = file.Path
		}
		hunk := 0
		for _, l := range (git.Change{Patch: file.Patch}).Lines() {
			if l.Mark == '@' {
				hunk++
			}
			if l.Old > 0 {
				d.hunks[line{path: file.Path, side: github.OldSide, number: l.Old}] = hunk
			}
			if l.New > 0 {
				d.hunks[line{path: file.Path, side: github.NewSide, number: l.New}] = hunk
			}
		}
	}
	return d
}

// oldPath is the name that a file had before the pull request.
func (d Diff) oldPath(path string) string {
	for old, renamed := range d.renamed {
		if renamed == path {
			return old
		}
	}
	return path
}

// isOnChangedFile reports a comment on a whole file that every diff has.
func isOnChangedFile(item Item, diffs []Diff) bool {
	lacksFile := func(diff Diff) bool { return !diff.files[item.File] }
	return item.isOnFile() && len(diffs) > 0 && !slices.ContainsFunc(diffs, lacksFile)
}

// anchor places a comment on the first run of an item's lines that lies in one hunk of
// every diff. GitHub refuses the whole review for one comment that does not.
func anchor(item Item, diffs []Diff) (comment github.Comment, ok bool) {
	if !item.Located || len(diffs) == 0 {
		return comment, false
	}
	comment = github.Comment{Path: item.File, Side: github.NewSide}
	if item.OldSide {
		comment.Side = github.OldSide
		if path, ok := diffs[0].renamed[item.File]; ok {
			comment.Path = path
		}
	}
	hunksAt := func(number int) []int {
		hunks := make([]int, len(diffs))
		for i, diff := range diffs {
			hunks[i] = diff.hunks[line{path: comment.Path, side: comment.Side, number: number}]
		}
		return hunks
	}
	// A model chose the last line, so it may be far beyond the file's end.
	const longestRange = 1000
	end := min(max(item.Last, item.First), item.First+longestRange)
	first := item.First
	for first <= end && slices.Contains(hunksAt(first), 0) {
		first++
	}
	if first > end {
		return comment, false
	}
	comment.Line = first
	for comment.Line < end && slices.Equal(hunksAt(comment.Line+1), hunksAt(first)) {
		comment.Line++
	}
	// The user chose their lines, and a suggestion would replace just those that it is on.
	if item.Comment && (first != item.First || comment.Line < item.Last) {
		return comment, false
	}
	if comment.Line > first {
		comment.StartLine = first
		comment.StartSide = comment.Side
	}
	return comment, true
}
