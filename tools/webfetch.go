package tools

import (
	"context"
	"fmt"
	"strings"

	"pairhelm/tools/fetch"
)

type fetchArgs struct {
	URL string `json:"url"`
	Raw bool   `json:"raw,omitempty" jsonschema:"Give the body as sent, not Markdown"`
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
	Content        string      `json:"content,omitempty"` // The part that the text has, without its header.
	Truncation     *truncation `json:"truncation,omitempty"`
	FullOutputPath string      `json:"fullOutputPath,omitempty"`
	Warnings       []string    `json:"warnings,omitempty"`
}

func (d *FetchDetails) report(warnings []string, _ error) { d.Warnings = warnings }

func webFetch() Tool {
	return define(Tool{
		Name: "web_fetch", Title: "Read a web page", ReadOnly: true, OpenWorld: true,
		Description: "Read an http(s) URL as Markdown, with code and tables intact. Also reads JSON, source, PDF and GitHub files. " +
			"A long page is cut, saved whole and outlined; a #fragment starts at its section.",
	}, func(ctx context.Context, job *job, args fetchArgs, details *FetchDetails) (string, error) {
		p, err := load(ctx, job, args.URL, args.Raw)
		*details = FetchDetails{URL: args.URL, FinalURL: p.finalURL(), Status: p.Status, Title: p.Title, ContentType: p.ContentType,
			ContentLength: max(p.ContentLength, 0), Charset: p.charset, Content: p.Markdown}
		if err != nil {
			return "", err
		}
		if job.headline = p.headline(); job.uncut || !cut(p.header()+p.Markdown, inlineBytes, inlineLines).Truncated {
			return p.header() + p.Markdown, nil
		}
		return p.header() + excerpt(job, &p, details), nil
	})
}

// excerpt gives the part of a long page that was asked for, and how to find the rest.
func excerpt(job *job, p *page, details *FetchDetails) string {
	// Source code has comments that look like headings.
	var headings []heading
	if p.source != nil || p.Kind == fetch.Text && (strings.Contains(p.ContentType, "markdown") || isMarkdownFile(p.URL.Path)) {
		headings = headingsOf(p.Markdown)
	}
	first := sectionLine(p.URL.Fragment, p.Anchors, headings)
	rest := fromLine(p.Markdown, first)
	if p.URL.Fragment != "" && (first == 0 || rest == "") {
		job.warn("the page has no section #%.100s, so it is shown from its start", p.URL.Fragment)
		first, rest = 1, p.Markdown
	}
	first = max(first, 1)
	shown := cut(rest, inlineBytes-outlineBytes-1024, inlineLines-outlineLines-20)
	shown.Truncated, shown.MaxBytes, shown.MaxLines = true, inlineBytes, inlineLines
	shown.TotalBytes, shown.TotalLines = len(p.Markdown), shown.TotalLines+first-1
	if shown.TruncatedBy == "" {
		shown.TruncatedBy = "lines"
	}
	last := first + shown.OutputLines - 1
	path, where := spill("page-*.md", p.Markdown)
	details.Content, details.Truncation, details.FullOutputPath = shown.Content, &shown, path
	return fmt.Sprintf("%s\n\n[Lines %d-%d are shown. %s]%s", strings.TrimRight(shown.Content, "\n"), first, last, where, outline(headings, first, last))
}

// fromLine is empty if the text has no such line.
func fromLine(text string, line int) string {
	for ; line > 1 && text != ""; line-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}
