package tools

import (
	"fmt"
	"strings"

	"pairhelm/session/config"
)

// These are Pi's own limits on a tool's inline text.
const (
	inlineBytes = 50 * 1024
	inlineLines = 2000
)

// truncation has the shape of Pi's TruncationResult.
type truncation struct {
	Content               string `json:"content"`
	Truncated             bool   `json:"truncated"`
	TruncatedBy           string `json:"truncatedBy"` // "lines" or "bytes".
	TotalLines            int    `json:"totalLines"`
	TotalBytes            int    `json:"totalBytes"`
	OutputLines           int    `json:"outputLines"`
	OutputBytes           int    `json:"outputBytes"`
	LastLinePartial       bool   `json:"lastLinePartial"`
	FirstLineExceedsLimit bool   `json:"firstLineExceedsLimit"`
	MaxLines              int    `json:"maxLines"`
	MaxBytes              int    `json:"maxBytes"`
}

// cut keeps the whole lines at the start of text that fit the limits. It cuts inside a
// line only when that line could never fit, as in minified JSON.
func cut(text string, maxBytes, maxLines int) truncation {
	t := truncation{TotalBytes: len(text), MaxBytes: maxBytes, MaxLines: maxLines}
	for line := range strings.Lines(text) {
		t.TotalLines++
		switch {
		case t.Truncated:
		case t.OutputLines == maxLines:
			t.Truncated = true
			t.TruncatedBy = "lines"
		case t.OutputBytes+len(line) <= maxBytes:
			t.OutputLines++
			t.OutputBytes += len(line)
		default:
			t.Truncated = true
			t.TruncatedBy = "bytes"
			if len(line) > maxBytes {
				t.FirstLineExceedsLimit = t.OutputLines == 0
				t.LastLinePartial = true
				t.OutputLines++
				t.OutputBytes = maxBytes
			}
		}
	}
	t.Content = strings.ToValidUTF8(text[:t.OutputBytes], "")
	t.OutputBytes = len(t.Content)
	return t
}

// spill saves all of a text that was cut. It returns the file, named as by
// os.CreateTemp, and a sentence that tells the model where the rest is, or why it is lost.
func spill(pattern, text string) (path, note string) {
	total := count(strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1, "line") + ", " + size(len(text))
	path, err := config.SaveScratch(pattern, []byte(text))
	if err != nil {
		return "", fmt.Sprintf("The whole text (%s) could not be saved: %v", total, err)
	}
	return path, fmt.Sprintf("The whole text (%s) is in %s", total, path)
}

// shorten gives a text that fits the limits, or its start and where the whole of it is.
func shorten(pattern, text string, maxBytes, maxLines int) (shown, path string) {
	start := cut(text, maxBytes, maxLines)
	if !start.Truncated {
		return text, ""
	}
	path, where := spill(pattern, text)
	return strings.TrimSuffix(start.Content, "\n") + "\n[Cut. " + where + "]", path
}

func size(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}
