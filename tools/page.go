package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/withhold"
	"pairhelm/tools/excerpt"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/lean"
	"pairhelm/tools/page"
)

// pageRequest says which page a tool wants, and in what form.
type pageRequest struct {
	url      string
	raw      bool
	mayReuse bool // A copy from the last few minutes will do.
}

// load is how every tool gets a page. It gives what it learned of it also when it fails.
func load(ctx context.Context, job *job, request pageRequest) (p *page.Page, err error) {
	if err := withhold.CheckURL(git.Root(job.dir), request.url); err != nil {
		return &page.Page{}, err
	}
	job.progress("fetching " + request.url)
	p, err = job.loadPermitted(ctx, page.Loader{Allow: job.settings.AllowHosts, Raw: request.raw}, request)
	if err != nil {
		return p, err
	}
	job.warnings = append(job.warnings, p.Warnings...)
	job.headline = strings.TrimPrefix(fmt.Sprintf("%.100s · %s", p.Title, size(len(p.Content.Text))), " · ")
	return p, nil
}

func finalURL(p *page.Page) string {
	if p.URL == nil {
		return ""
	}
	return p.URL.String()
}

// header says what was fetched. A title is the page's own text, so its length is bounded.
func header(p *page.Page) string {
	var b strings.Builder
	fmt.Fprintf(&b, "URL: %s\n", finalURL(p))
	if p.Title != "" {
		fmt.Fprintf(&b, "Title: %.300s\n", p.Title)
	}
	mediaType, _, _ := strings.Cut(p.ContentType, ";")
	fmt.Fprintf(&b, "Content-Type: %.100s (read as %s)\n", mediaType, p.Charset)
	if p.Origin != "" {
		fmt.Fprintf(&b, "Shown: %.300s\n", p.Origin)
	}
	return b.String() + "\n"
}

// forModel shortens a part of a page. Only HTML has marked links, so a file stays as it is.
func forModel(p *page.Page, part markdown.Marked) string {
	return lean.Excerpt{Markdown: part, Page: p.URL}.Shorten()
}

// withNotes ends a text with remarks of our own, each in brackets.
func withNotes(text string, notes []string) string {
	if len(notes) == 0 {
		return text
	}
	return strings.TrimRight(text, "\n") + "\n\n[" + strings.Join(notes, "]\n[") + "]"
}

func reusedNote(p *page.Page) string {
	age := count(int(time.Since(p.Fetched)/time.Second), "second")
	return fmt.Sprintf("Reused from the cache: fetched %s ago. A call with only the URL is always fresh.", age)
}

// callFrom words the call of web_fetch that reads a page from a line on.
func callFrom(request pageRequest, line int) string {
	address, _, _ := strings.Cut(strings.TrimSpace(request.url), "#")
	var call strings.Builder
	encoder := json.NewEncoder(&call)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fetchArgs{URL: address, Raw: request.raw, Offset: float64(line)})
	return "web_fetch " + strings.TrimSpace(call.String())
}

// fragmentLine gives the line at which the URL's fragment starts a page.
func fragmentLine(job *job, p *page.Page, text *excerpt.Text) int {
	// What follows :~: only tells a browser which words to highlight.
	fragment, _, _ := strings.Cut(p.URL.Fragment, ":~:")
	if fragment == "" {
		return 1
	}
	line := text.FragmentLine(fragment, p.Anchors)
	if line == 0 && fragment != "top" {
		job.warn("the page has no section #%.100s, so it is shown from its start", fragment)
	}
	return max(line, 1)
}

// labelled joins sections, each under its lines and its trail of headings.
func labelled(text *excerpt.Text, sections []excerpt.Section) (all markdown.Marked) {
	for _, section := range sections {
		if all.Text != "" {
			all.Text = strings.TrimRight(all.Text, "\n") + "\n\n"
		}
		all.Text += "[" + place(text, section) + "]\n"
		all.Append(text.Slice(section.Start, section.End))
	}
	return all
}

// place says where a section is, as "Lines 40-52: Client > Retries".
func place(text *excerpt.Text, section excerpt.Section) string {
	words := fmt.Sprintf("Lines %d-%d", section.First, section.Last)
	trail := strings.Join(text.Trail(section), " > ")
	switch {
	case trail == "":
		return words
	case section.IsPart:
		return words + ", a part of: " + trail
	}
	return words + ": " + trail
}
