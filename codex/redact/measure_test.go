package redact

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var tree = flag.String("tree", "", "the folder that BenchmarkTree masks")

// BenchmarkTree masks every text file under -tree. With -v it prints each line that changed.
func BenchmarkTree(b *testing.B) {
	if *tree == "" {
		b.Skip("needs -args -tree FOLDER")
	}
	texts := map[string]string{}
	var size, lines, masks int
	err := filepath.WalkDir(*tree+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if text := string(data); !strings.Contains(text, "\x00") && !IsCredentialFile(path) {
			texts[path] = text
			size += len(text)
			lines += strings.Count(text, "\n")
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for path, text := range texts {
		masked, count := (Masker{}).File(path, text)
		masks += count
		if count > 0 && testing.Verbose() {
			printChanges(path, text, masked)
		}
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for path, text := range texts {
			(Masker{}).File(path, text)
		}
	}
	b.ReportMetric(float64(masks), "masks")
	b.ReportMetric(float64(lines), "lines")
	b.ReportMetric(float64(len(texts)), "files")
}

// printChanges shows each line around its first mask.
func printChanges(path, text, masked string) {
	after := strings.Split(masked, "\n")
	for n, line := range strings.Split(text, "\n") {
		if i := strings.Index(after[n], keyedMaskStart); line != after[n] {
			i = min(i, len(line))
			fmt.Printf("%s:%d: %s«%s\n", path, n+1, strings.TrimSpace(line[max(i-50, 0):i]), line[i:min(i+50, len(line))])
		}
	}
}

// BenchmarkLongLine shows that the time for a byte is the same at ten times the length.
func BenchmarkLongLine(b *testing.B) {
	for _, piece := range []string{"password=", "password=a1b2c3d4 ", `password="`, "key", "sk-", "eyJ-", "://", "bearer ", "token: ", "mysql -p", `"kind":"Secret",`,
		"kind: Secret\n", "password: |\n", "<password>", "-BEGIN PRIVATE KEY---", "password=a:", "secret ", "sl.", "t1.", "glc_", "dp.pt.", "a_key_", "EAA ", "pul-", "-us1"} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					(Masker{}).File("a.yml", text)
					(Masker{}).File("a.js", text)
				}
			})
		}
	}
}

func BenchmarkIsCredentialFile(b *testing.B) {
	for b.Loop() {
		IsCredentialFile("services/billing/internal/invoice/total_test.go")
	}
}
