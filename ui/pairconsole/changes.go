package pairconsole

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/session/worktree"
	"pairhelm/ui/kit"
)

// changedFile is a row of the Changes tab.
type changedFile struct {
	path, status   string
	added, removed int
	withheld       bool
}

// changedFiles puts last what the review does not cover.
func changedFiles(changes []worktree.Change, pairing *pair.Pairing) []changedFile {
	withheld := map[string]bool{}
	if pairing != nil {
		for _, w := range pairing.Withheld {
			withheld[w.Path] = true
		}
	}
	var covered, rest []changedFile
	for _, change := range changes {
		_, hunks, _ := strings.Cut(change.Patch, "\n@@ ")
		file := changedFile{path: change.Path, status: change.Status, added: strings.Count(hunks, "\n+"), removed: strings.Count(hunks, "\n-"), withheld: withheld[change.Path]}
		if file.withheld {
			rest = append(rest, file)
		} else {
			covered = append(covered, file)
		}
	}
	return append(covered, rest...)
}

// follow keeps the cursor on its file as others come and go.
func (s *scroller) follow(before, after []changedFile) {
	if s.cursor < len(before) {
		if i := slices.IndexFunc(after, func(f changedFile) bool { return f.path == before[s.cursor].path }); i >= 0 {
			s.cursor = i
		}
	}
}

// fileLines draws the Changes tab's list.
func (c *Console) fileLines(width int) (lines []string) {
	th, found := c.theme, map[string]int{}
	for _, f := range c.findings.shown {
		found[f.File]++
	}
	for i, file := range kit.Window(c.files, c.fileList.top, c.layout.BodyRows) {
		count := func(style kit.Style, sign string, n int) string {
			return style.Render(kit.When(n > 0, fmt.Sprint(sign, n)))
		}
		about := count(th.Warn, " ●", found[file.path])
		if file.withheld {
			about += th.Muted.Render(" not covered")
		} else if sizes := count(th.Good, " +", file.added) + count(th.Bad, " -", file.removed); kit.Width(file.path+about+sizes)+4 <= width {
			about += sizes
		}
		room := width - 4 - kit.Width(about)
		lines = append(lines, kit.Row(th, letter(th, file.status)+" "+kit.Fit(kit.Tail(file.path, room), room)+about, width, c.fileList.top+i == c.fileList.cursor))
	}
	return lines
}

func letter(th *kit.Theme, status string) string {
	switch status {
	case "added":
		return th.Good.Render("A")
	case "deleted":
		return th.Bad.Render("D")
	case "renamed":
		return th.Accent.Render("R")
	}
	return th.Warn.Render("M")
}
