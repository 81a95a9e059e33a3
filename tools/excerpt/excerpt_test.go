package excerpt

import (
	"fmt"
	"strings"
	"testing"

	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/extract/pagetest"
)

func textOf(source string, isMarkdown bool) *Text {
	return New(markdown.Marked{Text: source}, isMarkdown)
}

// best gives the trail and the text of the best match.
func best(t *testing.T, text *Text, words string) (trail, content string) {
	t.Helper()
	found := text.Find(Query{Words: words, MaxSections: 1, MaxBytes: 20_000})
	if len(found.Best) == 0 {
		return "", ""
	}
	section := found.Best[0]
	return strings.Join(text.Trail(section), " > "), text.Text[section.Start:section.End]
}

func TestHeadingsAreFoundOutsideCode(t *testing.T) {
	text := textOf("---\ntitle: x\n---\n\nTop\n===\r\n\n1. ```sh\n   ls\n   ```\n## [Use](u)\n~~~~\n~~~\n# no\n~~~~\n\nEnd {#fin}\n---\n#no\n", true)
	if got := fmt.Sprint(text.Headings()); got != "[5: # Top 11: ## Use 17: ## End {#fin}]" {
		t.Errorf("got %s", got)
	}
	for fragment, want := range map[string]int{"use": 11, "fin": 17, "L3-L4": 3, "L0": 0, "L99": 0, "no": 0} {
		if got := text.FragmentLine(fragment, nil); got != want {
			t.Errorf("#%s is at %d, want %d", fragment, got, want)
		}
	}
}

func TestAnAnchorKeepsItsPlaceBelowAFoldedLine(t *testing.T) {
	text := textOf(strings.Repeat("word ", 10_000)+"\nhere\n", false)
	if got := text.line(text.FragmentLine("a", map[string]int{"a": 2})); got != "here\n" || !strings.HasSuffix(text.line(1), " ") {
		t.Errorf("got %q", got)
	}
}

func TestTheSectionThatIsAboutTheWordsWins(t *testing.T) {
	text := textOf(`# Guide
## Overview
A timeout, a timeout, a timeout and a proxy are set in many ways. Also --force-all.
## Timeouts
How long to wait.
### Reading
Set readDeadline.
## Proxy login
Give the proxy a password, or use ?? instead. ΟΔΟΣ
## Flags
**--force**

It will retry. \_\_init\_\_
## 設定
接続の待ち時間は三十秒です。
`, true)
	for words, want := range map[string]string{
		"TIMEOUT":                          "Timeouts",
		"What is the password of a proxy?": "Proxy login",
		"--force":                          "Flags",
		"retries":                          "Flags",
		"__init__":                         "Flags",
		"deadline":                         "Timeouts > Reading",
		"??":                               "Proxy login",
		"οδος":                             "Proxy login",
		"待ち時間":                             "設定",
		"待ち時間はどれくらいですか": "設定",
	} {
		if got, _ := best(t, text, words); got != "Guide > "+want {
			t.Errorf("%q found %q, want %q", words, got, want)
		}
	}
	if _, got := best(t, text, "timeouts"); !strings.HasSuffix(got, "Set readDeadline.\n") {
		t.Errorf("the subsection is missing from %q", got)
	}
	for _, absent := range []string{"the walrus", "ow"} {
		if got, _ := best(t, text, absent); got != "" {
			t.Errorf("%q found %q", absent, got)
		}
	}
}

func TestALongSectionIsSearchedInParts(t *testing.T) {
	about := strings.Repeat("It does a thing. ", 20)
	for name, c := range map[string]struct {
		source, words, trail, has string
	}{
		"definitions": {"# Options\n\n" + pagetest.Numbered("**--flag%[1]d**\n\n"+about+"\n\nEnd of %[1]d.\n\n", 200), "--flag150", "Options", "**--flag150**\n\n" + about + "\n\nEnd of 150."},
		"a table":     {"# Codes\n\n| Code | Means |\n|---|---|\n" + pagetest.Numbered("| E%d | a fault |\n", 3000), "e2500", "Codes > | Code | Means |", "| E2500 |"},
		"JSON":        {"{\n  \"users\": [\n" + pagetest.Numbered("    {\n      \"id\": %[1]d,\n      \"name\": \"u%[1]d\"\n    },\n", 3000), "u2500", `"users"`, "{\n      \"id\": 2500,\n      \"name\": \"u2500\"\n    },"},
		"one line":    {pagetest.Numbered("w%d ", 6000), "w5000", "", " w5000 "},
	} {
		trail, got := best(t, textOf(c.source, true), c.words)
		if trail != c.trail || !strings.Contains(got, c.has) || len(got) > maxPartBytes {
			t.Errorf("%s: got %q, and %d bytes:\n%s", name, trail, len(got), got)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("# [A](u)\n```\n# no\n```\n###### B\n  é b\n", "b", uint8(200))
	f.Add(strings.Repeat("é", 300), "é", uint8(250))
	f.Fuzz(func(t *testing.T, source, words string, copies uint8) {
		text := textOf(strings.Repeat(source, int(copies)), true)
		end := 0
		for _, s := range text.sections(400) {
			if s.Start != end || s.End <= s.Start || s.End-s.Start > 400 {
				t.Fatalf("after %d comes %+v", end, s)
			}
			end = s.End
		}
		if end != len(text.Text) {
			t.Errorf("the sections end at %d of %d", end, len(text.Text))
		}
		best(t, text, words)
		if entries, _ := text.Outline(Range{}); len(entries) > OutlineLines || len(strings.Join(entries, "\n")) > OutlineBytes {
			t.Errorf("the outline is too long: %s", entries)
		}
		if line := text.FragmentLine(words, nil); line < 0 || line > text.LineCount() {
			t.Errorf("#%s is at line %d", words, line)
		}
	})
}
