package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkFirstChangedLine times `pairhelm pair` and lazygit, turn about, from the start of
// the process to the first changed line on a 120x36 terminal. It needs lazygit on the PATH.
func BenchmarkFirstChangedLine(b *testing.B) {
	lazygit, err := exec.LookPath("lazygit")
	if err != nil {
		b.Fatal("lazygit is missing; conda-forge and Homebrew have it")
	}
	for _, files := range []int{22, 1000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			d := bareDesk(b)
			d.editMany(files)
			settings := filepath.Join(b.TempDir(), "lazygit.yml")
			d.check(os.WriteFile(settings, []byte("disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\n"), 0o600))

			var ours, theirs, whole []time.Duration
			for b.Loop() {
				began := time.Now()
				term := d.tty(program, "pair")
				seen := term.answerUntil("CHANGED")
				ours = append(ours, time.Since(began))
				if !strings.Contains(seen, "files changed") {
					term.until("files changed")
				}
				whole = append(whole, time.Since(began))
				term.close()

				began = time.Now()
				term = d.tty(lazygit, "--use-config-file", settings)
				term.answerUntil("CHANGED")
				theirs = append(theirs, time.Since(began))
				term.close()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "pairhelm-ms")
			b.ReportMetric(median(theirs), "lazygit-ms")
			b.ReportMetric(median(whole), "pairhelm-all-files-ms")
		})
	}
}

// answerUntil is until for a terminal that answers, as real ones do. Lazygit waits a second
// for one that does not.
func (term *tty) answerUntil(text string) (seen string) {
	answers := map[string]string{"\x1b[c": "\x1b[?62;22c", "\x1b]11;?": "\x1b]11;rgb:1616/1818/1f1f\x07"}
	for !strings.Contains(seen, text) {
		seen += term.until("\x1b")
		for question, answer := range answers {
			if strings.Contains(seen, question) {
				_, _ = term.file.WriteString(answer)
				delete(answers, question)
			}
		}
	}
	return seen
}

// editMany leaves some files changed, by 50 lines each. The last two are new.
func (d *desk) editMany(files int) {
	write := func(count int, word string) {
		for file := range count {
			var text strings.Builder
			for line := range 100 {
				name := "kept"
				if line%4 == 0 {
					name = word
				}
				fmt.Fprintf(&text, "var v%d = store.Put(ctx, %s, %d)\n", line, name, file)
			}
			d.Write(fmt.Sprintf("pkg%02d/file%04d.go", file/25, file), text.String())
		}
	}
	write(files-2, "before")
	d.Commit()
	write(files, "CHANGED")
}
