package lists

import (
	"fmt"
	"slices"

	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
)

// Files is the cursor of the changed files.
type Files struct{ Cursor }

// Follow keeps the cursor on its file as others come and go.
func (l *Files) Follow(before, after []state.File) {
	if l.Index >= len(before) {
		return
	}
	path := before[l.Index].Path
	if i := slices.IndexFunc(after, func(f state.File) bool { return f.Path == path }); i >= 0 {
		l.Index = i
	}
}

// Lines draws the files in view, each with the number of its findings.
func (l *Files) Lines(th *kit.Theme, files []state.File, findings *Findings, width, page int) (lines []string) {
	found := map[string]int{}
	for _, f := range findings.Shown {
		found[f.File]++
	}
	for i, file := range kit.Window(files, l.Top, page) {
		line := fileLine(th, file, found[file.Path], width-2)
		lines = append(lines, kit.Row(th, line, width, l.Top+i == l.Index))
	}
	return lines
}

func fileLine(th *kit.Theme, f state.File, findings, width int) string {
	count := func(style kit.Style, sign string, n int) string {
		return style.Render(kit.When(n > 0, fmt.Sprint(sign, n)))
	}
	about := count(th.Warn, " ●", findings)
	sizes := count(th.Good, " +", f.Added) + count(th.Bad, " -", f.Removed)
	switch {
	case f.Missed:
		about += th.Bad.Render(" not covered")
	case f.Exempt:
		about += th.Muted.Render(" exempt")
	case kit.Width(f.Path+about+sizes)+2 <= width:
		about += sizes
	}
	room := width - 2 - kit.Width(about)
	sign := letter(th, f.Status)
	name := kit.Fit(kit.Tail(f.Path, room), room)
	if f.Viewed {
		sign = th.Good.Render("✓")
	}
	if f.Viewed || f.Exempt {
		name = th.Muted.Render(name)
	}
	return sign + " " + name + about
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
