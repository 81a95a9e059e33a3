package lists

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
)

// Folders deeper than this are set in no further, so that names keep their room.
const deepestIndent = 5

// Files is the changed files, as a tree.
type Files struct {
	cursor Cursor // Its index counts files, and its top counts rows.
	All    []state.File
	rows   []fileRow
	rowOf  []int // Each file's row.
	widest int
}

type fileRow struct {
	file   int    // For a folder, the first file in it.
	folder string // Empty for a file.
	depth  int
}

// Load takes files that are sorted by path, and keeps the cursor on its file as others come and go.
func (l *Files) Load(files []state.File) {
	selected := ""
	if len(l.All) > 0 {
		selected = l.Selected().Path
	}
	*l = Files{cursor: l.cursor, All: files}
	l.addFolder(0, len(files), "", 0)
	l.Move(0)
	l.Select(selected)
}

// addFolder adds the files from first up to end, which are those under a folder.
func (l *Files) addFolder(first, end int, folder string, depth int) {
	for i := first; i < end; {
		file := l.All[i]
		name, _, isFolder := strings.Cut(file.Path[len(folder):], "/")
		if !isFolder {
			l.rowOf = append(l.rowOf, len(l.rows))
			l.rows = append(l.rows, fileRow{file: i, depth: depth})
			l.widest = max(l.widest, 2*depth+kit.Width(kit.Line(name)+about(&kit.Theme{}, file, 0)))
			i++
			continue
		}
		next := i + 1
		for next < end && strings.HasPrefix(l.All[next].Path, folder+name+"/") {
			next++
		}
		// A folder that holds only one other shares its row.
		inner := sharedFolder(file.Path, l.All[next-1].Path)
		l.rows = append(l.rows, fileRow{file: i, folder: inner[len(folder):], depth: depth})
		l.widest = max(l.widest, 2*depth+kit.Width(kit.Line(inner[len(folder):]))-2)
		l.addFolder(i, next, inner, min(depth+1, deepestIndent))
		i = next
	}
}

func sharedFolder(a, b string) string {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return a[:strings.LastIndexByte(a[:same], '/')+1]
}

// Width is what the list needs to show every name whole.
func (l *Files) Width() int {
	const cursorSignAndFindings = 8
	return l.widest + cursorSignAndFindings
}

// Index is that of the file under the cursor.
func (l *Files) Index() int { return l.cursor.Index }

// Selected is the file under the cursor. The list must not be empty.
func (l *Files) Selected() state.File { return l.All[l.cursor.Index] }

// Move goes by a number of files.
func (l *Files) Move(by int) { l.cursor.Move(by, len(l.All)) }

// Select puts the cursor on a file, and reports whether it is in the list.
func (l *Files) Select(path string) bool {
	i := slices.IndexFunc(l.All, func(f state.File) bool { return f.Path == path })
	if i >= 0 {
		l.cursor.Index = i
	}
	return i >= 0
}

// Click selects the file in a row of the window.
func (l *Files) Click(row int) {
	if l.cursor.Top+row < len(l.rows) {
		l.cursor.Index = l.rows[l.cursor.Top+row].file
	}
}

// Reveal shows the selected file, and the folders that it is the first of.
func (l *Files) Reveal(page int) {
	row := l.rowOf[l.cursor.Index]
	first := row
	for first > 0 && l.rows[first-1].folder != "" {
		first--
	}
	l.cursor.Top = kit.Reveal(l.cursor.Top, first, page, len(l.rows))
	l.cursor.Top = kit.Reveal(l.cursor.Top, row, page, len(l.rows))
}

// Lines draws the rows in view, each file with the number of its findings.
func (l *Files) Lines(th *kit.Theme, findings *Findings, width, page int) (lines []string) {
	found := map[string]int{}
	for _, f := range findings.Shown {
		found[f.File]++
	}
	for _, row := range kit.Window(l.rows, l.cursor.Top, page) {
		indent := strings.Repeat("  ", row.depth)
		room := width - 2 - len(indent)
		if row.folder != "" {
			lines = append(lines, "  "+indent+th.Accent.Render(kit.Tail(row.folder, room)))
			continue
		}
		file := l.All[row.file]
		lines = append(lines, kit.Row(th, indent+fileLine(th, file, found[file.Path], room), width, row.file == l.cursor.Index))
	}
	return lines
}

func fileLine(th *kit.Theme, f state.File, findings, width int) string {
	about := about(th, f, findings)
	room := width - 2 - kit.Width(about)
	sign := letter(th, f.Status)
	name := kit.Fit(kit.Line(path.Base(f.Path)), room)
	if f.Viewed {
		sign = th.Good.Render("✓")
	}
	if f.Viewed || f.Label != "" {
		name = th.Muted.Render(name)
	}
	return sign + " " + name + about
}

// about is what stands at the right of a file's name.
func about(th *kit.Theme, f state.File, findings int) string {
	count := func(style kit.Style, sign string, n int) string {
		return style.Render(kit.When(n > 0, fmt.Sprint(sign, n)))
	}
	text := count(th.Warn, " ●", findings)
	switch {
	case f.Missed:
		return text + th.Bad.Render(" not covered")
	case f.Label != "":
		return text + th.Muted.Render(" "+f.Label)
	}
	return text + count(th.Good, " +", f.Added) + count(th.Bad, " -", f.Removed)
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
