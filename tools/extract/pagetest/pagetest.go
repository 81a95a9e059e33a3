// Package pagetest builds small pages, and checks what package extract makes of them.
package pagetest

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pairhelm/tools/extract"
)

// Case is a page with what its Markdown must have, in this order, and must not have.
type Case struct {
	Name, HTML string
	Keep, Drop []string
	Warning    string // a part of the only warning, or "" for none
}

// Check runs each case as a subtest.
func Check(t *testing.T, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			page := extract.HTML([]byte(c.HTML), nil)
			rest := page.Markdown
			for _, text := range c.Keep {
				at := strings.Index(rest, text)
				if at < 0 {
					t.Fatalf("lost or misplaced %q in:\n%.1500s", text, page.Markdown)
				}
				rest = rest[at+1:]
			}
			for _, text := range c.Drop {
				if strings.Contains(page.Markdown+page.Text, text) {
					t.Errorf("kept %q", text)
				}
			}
			got := strings.Join(page.Warnings, " ")
			if !strings.Contains(got, c.Warning) || c.Warning == "" && got != "" || len(page.Warnings) > 1 {
				t.Errorf("warnings are %q, want %q", got, c.Warning)
			}
		})
	}
}

// Parts to build pages from.
const (
	Social   = `<meta property="og:type" content="article">`
	Menu     = `<ul><li><a href=/>Home page</a><li><a href=/about>About us</a></ul>`
	Sentence = "The council met on Tuesday, and after a long debate, it voted to repair the old bridge. "
)

// Story is five long paragraphs, enough to pass for an article.
func Story() string { return strings.Repeat("<p>"+strings.Repeat(Sentence, 3)+"</p>", 5) }

// Numbered fills in a template count times, with 1 and up.
func Numbered(template string, count int) string {
	var page strings.Builder
	for i := range count {
		fmt.Fprintf(&page, template, i+1)
	}
	return page.String()
}

// Address is where the pages of CheckMarkdown come from.
func Address() *url.URL {
	return &url.URL{Scheme: "https", Host: "example.com", Path: "/docs/page"}
}

// MarkdownCase is a body and its Markdown, where ´ stands for a backtick.
type MarkdownCase struct{ Name, HTML, Want string }

// CheckMarkdown runs each case as a subtest.
func CheckMarkdown(t *testing.T, cases []MarkdownCase) {
	t.Helper()
	ticks := strings.NewReplacer("´", "`")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			got := extract.HTML([]byte(ticks.Replace(c.HTML)), Address()).Markdown
			if want := ticks.Replace(c.Want) + "\n"; got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
