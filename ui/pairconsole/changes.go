package pairconsole

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// changedFile is a row of the Changes tab.
type changedFile struct {
	path, status   string
	added, removed int
	viewed         bool
	missed, exempt bool
	reason         string // Why it is missed or exempt.
}

// changedFiles puts the exempt files last.
func changedFiles(work pair.Work, pairing *pair.Pairing) []changedFile {
	withheld := map[string]pair.Withheld{}
	if pairing != nil {
		for _, w := range pairing.Withheld {
			withheld[w.Path] = w
		}
	}
	var files, exempt []changedFile
	for _, change := range work.Changes {
		_, hunks, _ := strings.Cut(change.Patch, "\n@@ ")
		file := changedFile{path: change.Path, status: change.Status, added: strings.Count(hunks, "\n+"), removed: strings.Count(hunks, "\n-"), viewed: work.Viewed[change.Path]}
		if w, found := withheld[change.Path]; found {
			file.reason = w.Reason
			file.missed = w.Missed()
			file.exempt = !w.Missed()
		}
		if file.exempt {
			exempt = append(exempt, file)
		} else {
			files = append(files, file)
		}
	}
	return append(files, exempt...)
}

// tally counts files for the header.
type tally struct{ viewed, missed, exempt int }

func tallyOf(files []changedFile, pairing *pair.Pairing) (t tally) {
	for _, file := range files {
		if file.viewed {
			t.viewed++
		}
		if file.exempt {
			t.exempt++
		}
	}
	if pairing != nil {
		t.missed = countMissed(pairing.Withheld)
	}
	return t
}

func countMissed(withheld []pair.Withheld) (count int) {
	for _, w := range withheld {
		if w.Missed() {
			count++
		}
	}
	return count
}

// followFile keeps the cursor on its file as others come and go.
func (s *scroller) followFile(before, after []changedFile) {
	if s.cursor < len(before) {
		if i := slices.IndexFunc(after, func(f changedFile) bool { return f.path == before[s.cursor].path }); i >= 0 {
			s.cursor = i
		}
	}
}

func (c *Console) needFile() string {
	return kit.When(c.tab != changesTab || !c.hasList(), "Select a file first, on the Changes tab")
}

// toggleViewed marks the version of the file that is on the screen, whatever it has
// become by the time of the save.
func (c *Console) toggleViewed() tea.Cmd {
	project, work := c.Project, c.changes
	path := c.files[c.fileList.cursor].path
	return c.enqueue(turn{begin: func() (*save, tea.Cmd) {
		isFile := func(f changedFile) bool { return f.path == path }
		viewed := !slices.ContainsFunc(c.files, func(f changedFile) bool { return isFile(f) && f.viewed })
		return &save{
			write: func(context.Context) error { return project.MarkViewed(work, path, viewed) },
			saved: kit.Just(func() {
				if i := slices.IndexFunc(c.files, isFile); i >= 0 {
					c.files[i].viewed = viewed
				}
				c.tally = tallyOf(c.files, c.pairing)
			}),
		}, nil
	}})
}

// fileLines draws the Changes tab's list.
func (c *Console) fileLines(width int) (lines []string) {
	found := map[string]int{}
	for _, f := range c.findings.shown {
		found[f.File]++
	}
	for i, file := range kit.Window(c.files, c.fileList.top, c.layout.BodyRows) {
		lines = append(lines, kit.Row(c.theme, file.line(c.theme, found[file.path], width-2), width, c.fileList.top+i == c.fileList.cursor))
	}
	return lines
}

func (f changedFile) line(th *kit.Theme, findings, width int) string {
	count := func(style kit.Style, sign string, n int) string {
		return style.Render(kit.When(n > 0, fmt.Sprint(sign, n)))
	}
	about := count(th.Warn, " ●", findings)
	sizes := count(th.Good, " +", f.added) + count(th.Bad, " -", f.removed)
	switch {
	case f.missed:
		about += th.Bad.Render(" not covered")
	case f.exempt:
		about += th.Muted.Render(" exempt")
	case kit.Width(f.path+about+sizes)+2 <= width:
		about += sizes
	}
	room := width - 2 - kit.Width(about)
	sign, name := letter(th, f.status), kit.Fit(kit.Tail(f.path, room), room)
	if f.viewed {
		sign = th.Good.Render("✓")
	}
	if f.viewed || f.exempt {
		name = th.Muted.Render(name)
	}
	return sign + " " + name + about
}

// banner says, above the diff, why the reviewer did not see the file.
func (f changedFile) banner(th *kit.Theme, width int) []string {
	switch {
	case f.missed:
		return kit.Styled(th.Bad, "✗ Not covered: "+f.reason, width)
	case f.exempt:
		return kit.Styled(th.Muted, "Exempt: "+f.reason, width)
	}
	return nil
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
