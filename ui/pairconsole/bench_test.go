package pairconsole

import (
	"fmt"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/kit"
)

// BenchmarkConsole times one key, update and view, on a 160x50 terminal, with 500
// findings on a diff of 50,000 lines.
func BenchmarkConsole(b *testing.B) {
	for _, files := range []int{1, 20} {
		s := large(b, files)
		for _, action := range []struct {
			name, setup, forth, back string
			span                     int
		}{
			{"findings", "", "j", "k", 499},
			{"code", "tab", "j", "k", 2000},
			{"diff", "] tab", "pgdown", "pgup", 50},
			{"report", "[", "j", "k", 2000},
		} {
			b.Run(fmt.Sprint(action.name, "/", kit.Count(files, "file")), func(b *testing.B) {
				s.t = b
				d := s.open(160, 50).Sees("500 open", "MED · ").Press(kit.Keys(action.setup)...)
				for i := 0; b.Loop(); i++ {
					d.Press([]string{action.forth, action.back}[i/action.span%2]).Drain().View()
				}
			})
		}
	}
}

// BenchmarkReading times one key, update and view, with wrap and word emphasis on: in 25,000
// edited lines, and in a minified line of 1 MB.
func BenchmarkReading(b *testing.B) {
	var edited strings.Builder
	for line := range 50_000 {
		fmt.Fprintf(&edited, "\tif err := store.Put(ctx, %q, items[%d]); err != nil { // Keep it, whatever the length of the line that it is on.\n", []string{"old", "same"}[line/4%2], line)
	}
	half := strings.Repeat("f(a,b);", 75_000)
	for name, text := range map[string]string{"edited": edited.String(), "minified": half + "old" + half + "\n"} {
		s := newScene(b)
		s.Write("a.go", text).Commit().Write("a.go", strings.ReplaceAll(text, "old", "new"))
		for _, width := range []int{120, 200} {
			for _, keys := range [][2]string{{"j", "k"}, {"pgdown", "pgup"}, {"n", "N"}} {
				b.Run(fmt.Sprint(name, "/", width, "/", keys[0]), func(b *testing.B) {
					s.t = b
					d := s.open(width, 50).Sees("1 file changed")
					for i := 0; b.Loop(); i++ {
						d.Press(keys[i/500%2]).Drain().View()
					}
				})
			}
		}
	}
}

func large(b *testing.B, files int) *scene {
	s := newScene(b)
	var pathsAndTexts []string
	var findings []ct.Object
	for file := range files {
		name := fmt.Sprintf("api/file%d.go", file)
		var text strings.Builder
		for line := 1; line <= 50_000/files; line++ {
			code := fmt.Sprintf(`if err := store.Put(ctx, "key%d", items[%d]); err != nil { // Keep it.`, line, file)
			fmt.Fprintln(&text, "\t"+code)
			if line%100 == 0 {
				findings = append(findings, pt.Finding("medium", fmt.Sprint("The error of write ", line, " is dropped without a word"), name, line, code))
			}
		}
		pathsAndTexts = append(pathsAndTexts, name, text.String())
	}
	// No round can hold so many lines, so the files are written after it.
	s.review(pt.Review(findings...)).Write(pathsAndTexts...)
	return s
}
