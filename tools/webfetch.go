package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pairhelm/tools/fetch"
	"pairhelm/tools/lean"
)

type fetchArgs struct {
	URL string `json:"url"`
	Raw bool   `json:"raw,omitempty" jsonschema:"The body as sent"`
}

// FetchDetails are the details of web_fetch.
type FetchDetails struct {
	URL            string      `json:"url"`
	FinalURL       string      `json:"finalUrl,omitempty"`
	Status         int         `json:"status,omitempty"`
	Title          string      `json:"title,omitempty"`
	ContentType    string      `json:"contentType,omitempty"`
	ContentLength  int64       `json:"contentLength,omitempty"`
	Charset        string      `json:"charset,omitempty"`
	Content        string      `json:"content,omitempty"` // The part that the text has, with all its links and images.
	Truncation     *truncation `json:"truncation,omitempty"`
	FullOutputPath string      `json:"fullOutputPath,omitempty"`
	StartLine      int         `json:"startLine,omitempty"` // Of Content, in the file at FullOutputPath.
	Outline        []string    `json:"outline,omitempty"`   // The headings outside Content, as "120: ## Usage".
	Warnings       []string    `json:"warnings,omitempty"`
}

func (d *FetchDetails) report(warnings []string, _ error) { d.Warnings = warnings }

func webFetch() Tool {
	return define(Tool{
		Name: "web_fetch", Title: "Read a web page", ReadOnly: true, OpenWorld: true,
		Description: "Read a URL (page, PDF, JSON, source) as Markdown. A long page is cut and outlined; a #fragment starts at its section.",
	}, runFetch)
}

func runFetch(ctx context.Context, job *job, args fetchArgs, details *FetchDetails) (string, error) {
	p, err := load(ctx, job, args.URL, args.Raw)
	*details = FetchDetails{
		URL: args.URL, FinalURL: p.finalURL(), Status: p.Status, Title: p.Title,
		ContentType: p.ContentType, ContentLength: max(p.ContentLength, 0), Charset: p.charset, Content: p.Markdown,
	}
	if err != nil {
		return "", err
	}
	job.headline = p.headline()
	if job.uncut {
		return p.header() + p.Markdown, nil
	}
	if !cut(p.header()+p.Markdown, inlineBytes, inlineLines).Truncated {
		return p.header() + p.forModel(lean.Excerpt{Markdown: p.Markdown}), nil
	}
	return p.header() + excerpt(job, &p, details), nil
}

// excerpt gives the part of a long page that was asked for, and how to find the rest.
func excerpt(job *job, p *page, details *FetchDetails) string {
	headings := p.headings()
	first := sectionLine(p.URL.Fragment, p.Anchors, headings)
	if p.URL.Fragment != "" && (first == 0 || fromLine(p.Markdown, first) == "") {
		job.warn("the page has no section #%.100s, so it is shown from its start", p.URL.Fragment)
		first = 1
	}
	first = max(first, 1)
	rest := fromLine(p.Markdown, first)

	// The cut leaves room for the header and the outline, but is reported against the whole page.
	shown := cut(rest, inlineBytes-outlineBytes-1024, inlineLines-outlineLines-20)
	shown.Truncated = true
	shown.TruncatedBy = cmp.Or(shown.TruncatedBy, "lines")
	shown.MaxBytes, shown.MaxLines = inlineBytes, inlineLines
	shown.TotalBytes = len(p.Markdown)
	shown.TotalLines += first - 1
	last := first + shown.OutputLines - 1

	path, where := spill("page-*.md", p.Markdown)
	details.Content = shown.Content
	details.Truncation = &shown
	details.FullOutputPath = path
	details.StartLine = first
	details.Outline, _ = outlineEntries(headings, first, last)

	text := p.forModel(lean.Excerpt{Before: p.Markdown[:len(p.Markdown)-len(rest)], Markdown: shown.Content})
	return fmt.Sprintf("%s\n\n[Lines %d-%d are shown. %s]%s", strings.TrimRight(text, "\n"), first, last, where, outline(headings, first, last))
}

// headings is empty for source code, whose comments may look like headings.
func (p *page) headings() []heading {
	isMarkdown := p.Kind == fetch.Text && (strings.Contains(p.ContentType, "markdown") || isMarkdownFile(p.URL.Path))
	if p.source == nil && !isMarkdown {
		return nil
	}
	return headingsOf(p.Markdown)
}

// fromLine is empty if the text has no such line.
func fromLine(text string, line int) string {
	for ; line > 1 && text != ""; line-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}
